"""A filter as a reader would have it: rows that were picked by number are named, and not shown as code."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from leastwise.data.dataset import Dataset
from leastwise.data.text import one_line
from leastwise.formula.rows_aside import conditions_in
from leastwise_prompts import listing, say

_MOST_RUNS = 8
_BY_NUMBER_ALONE = re.compile(r"(?:\b(?:[Rr]ows?|and|or|not|in)\b|[\d\s(),<>=!])+")
_LISTS_ROWS = re.compile(r"rows? (?:!= \d+|not in \([\d, ]+\))|not \(rows? (?:= \d+|in \([\d, ]+\))\)")
_SIGNS = {" != ": " ≠ ", " <= ": " ≤ ", " >= ": " ≥ "}


class RowsUsed(NamedTuple):
    condition: str  # that the rows in use meet
    aside: Sequence[int]  # the rows that were left out by number, counted from 1


def rows_used(data: Dataset) -> RowsUsed:
    where, others = data.where, data.filtered_out
    if not where or others is None or others.source_rows is None:
        return RowsUsed(_readable(where or ""), [])
    left_out = others.source_rows + 1
    if any(variable.label.casefold() in ("row", "rows") for variable in data.variables) or not len(left_out):
        return RowsUsed(_readable(where), [])
    if _BY_NUMBER_ALONE.fullmatch(where):
        return RowsUsed("", left_out.tolist())
    conditions = conditions_in(where)
    lists = [condition for condition in conditions if _LISTS_ROWS.fullmatch(condition)]
    listed = [int(number) for number in re.findall(r"\d+", " ".join(lists))]
    rest = " and ".join(condition for condition in conditions if condition not in lists)
    return RowsUsed(_readable(rest), left_out[np.isin(left_out, listed)].tolist())


def _readable(condition: str) -> str:
    for typed, sign in _SIGNS.items():
        condition = condition.replace(typed, sign)
    return one_line(condition, 200)


def numbers_text(rows: Sequence[int]) -> str:
    """Such as "3, 7 and 10 to 20", from rows in rising order."""
    numbers = np.array(rows)
    pieces: list[str] = []
    for run in np.split(numbers, np.flatnonzero(np.diff(numbers) != 1)[:_MOST_RUNS] + 1):
        if len(pieces) >= _MOST_RUNS and (more := int((numbers >= run[0]).sum())) > 1:
            return listing([*pieces, say("sentences.notes.more_rows", count=more)])
        pieces += [say("sentences.notes.run", first=run[0], last=run[-1])] if len(run) > 2 else map(str, run)
    return listing(pieces)
