"""A table whose headings are known beforehand, such as rows to predict for.

Nothing is guessed from its body, so no row is lost: each one below the headings counts, whatever it holds.
"""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from leastwise.data.arrays import read_array
from leastwise.data.cells import Formats
from leastwise.data.dates import read_moment
from leastwise.data.grid import Grid
from leastwise.data.numbers import local_mark, read_number
from leastwise.data.table import Table
from leastwise.data.text import match_key, one_line
from leastwise.data.variable import Variable
from leastwise.limits import enforce
from leastwise.problems import AmbiguityError, LeastwiseError
from leastwise_prompts import say

Rows = Iterable[Sequence[str]]

_WHOLE_LINES = "\x1f"
_SEPARATORS = (",", "\t", ";", _WHOLE_LINES)
_MOST_ABOVE = 200  # lines before the headings
_LONGEST_CELL = 32_767  # as in a spreadsheet


def label_key(name: str) -> str:
    """What two headings share if they differ only in case, spacing or unit."""
    return match_key(Variable(name.strip()).label)


def _header(rows: Rows, headings: Sequence[str]) -> tuple[int, int]:
    """How many of the headings the best row has, and its place."""
    wanted = set(map(label_key, headings))
    counts = [len(wanted.intersection(map(label_key, row))) for row in islice(rows, _MOST_ABOVE)]
    return (max(counts), counts.index(max(counts))) if counts else (0, 0)


def text_listing(text: str, headings: Sequence[str], formats: Formats) -> Table:
    def rows(separator: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=separator)

    def merit(separator: str) -> tuple[int, bool, int]:
        count, place = _header(rows(separator), headings)
        width = len(next(islice(rows(separator), place, None), []))
        # Under a single heading, a comma is part of the value. With none, the line is split where it can be.
        return count, count > 0 and separator == _WHOLE_LINES, width

    try:
        separator = max(_SEPARATORS, key=merit)
        return _listing(
            rows(separator), headings, replace(formats, usual_mark="," if separator == ";" else local_mark())
        )
    except csv.Error:
        raise LeastwiseError("unreadable_table", "not_a_table") from None


def workbook_listing(grids: Mapping[str, Grid], sheet: str | None, headings: Sequence[str], formats: Formats) -> Table:
    def rows(name: str) -> Iterator[list[str]]:
        return map(grids[name].row, range(len(grids[name])))

    named = [name for name in grids if sheet is None or match_key(name) == match_key(sheet)]
    able = [name for name in named if _header(rows(name), headings)[0]] or named[:1]
    if len(able) != 1:
        raise AmbiguityError(
            "which_new_sheet", "sheet", able or list(grids), sheets=", ".join(map(one_line, able or grids))
        )
    return _listing(rows(able[0]), headings, formats)


def _listing(lines: Rows, headings: Sequence[str], formats: Formats) -> Table:
    """Its `preview` holds every cell as it was written."""
    rows = [[one_line(cell, _LONGEST_CELL) for cell in row] for row in lines if any(map(str.strip, row))]
    enforce("rows", len(rows))
    count, top = _header(rows, headings)
    has_header = bool(count) or not any(read_number(cell) or read_moment(cell) for row in rows[:1] for cell in row)
    body = rows[top + 1 :] if has_header else rows
    if not body:
        raise LeastwiseError("unreadable_table", "empty_table")
    width = len(rows[top])
    for number, row in enumerate(body, 1):
        if any(row[width:]):
            raise LeastwiseError("ambiguous_table", "new_row_too_wide", row=number, count=width)
    cells = tuple((*row[:width], *[""] * (width - len(row))) for row in body)
    names = [
        (has_header and name) or say("words.unnamed_column", place=place) for place, name in enumerate(rows[top], 1)
    ]
    columns = tuple(
        read_array(one_line(name), column, formats)
        for name, column in zip(names, zip(*cells, strict=True), strict=True)
    )
    return Table(columns, len(cells), preview=cells, has_header=has_header)
