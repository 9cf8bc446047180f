"""Made-up figures, laid out as real publishers and programs lay theirs out. The cases are in layouts/*.txt.

A case starts with "=== title". Its next line is "x | y | outcome", where either name may be empty. The outcome is the
pairs that are fitted, with dates as days and months from the first, or else "!" and the reason for a refusal.
"""

import re
from fractions import Fraction
from pathlib import Path

import pytest

from leastwise.data.reader import ReadOptions, read_text
from leastwise.problems import LeastwiseError
from support import chosen


def cases():
    for path in sorted(Path(__file__).with_name("layouts").glob("*.txt")):
        for case in re.split(r"^=== ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            title, asked, text = case.split("\n", 2)
            yield pytest.param(text.replace("→", "\t"), *map(str.strip, asked.split("|")), id=title)


@pytest.mark.parametrize(("text", "x", "y", "outcome"), list(cases()))
def test_a_published_table_gives_its_own_figures(text, x, y, outcome):
    try:
        table = read_text(text, ReadOptions(columns=tuple(filter(None, (x, y)))))
        data = chosen(table, [x] if x else [], y or None)
    except LeastwiseError as problem:
        assert f"!{problem.reason}" == outcome, problem.message()
    else:
        found = "; ".join(f"{a} {b}" for a, b in zip(data.x, data.y, strict=True))
        assert found == re.sub(r"[-\d./]+", lambda number: str(Fraction(number[0])), outcome)
