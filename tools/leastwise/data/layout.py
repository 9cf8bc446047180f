"""Finding the data in a grid that was laid out for eyes: titles, headers, units, margins, rows laid across."""

import re
from dataclasses import dataclass
from itertools import pairwise

from leastwise.data.cells import is_missing, read_cell
from leastwise.data.numbers import Written
from leastwise.data.text import one_line
from leastwise.data.units import find_unit, read_measure
from leastwise.problems import LeastwiseError

Grid = list[list[str]]


@dataclass(frozen=True)
class Layout:
    header: list[str]  # empty where there is none
    rows: Grid
    lines_above: int = 0
    across: bool = False


def is_value(cell: str) -> bool:
    """Whether a cell is data. A header such as "2024 sales" or "1st try" is not."""
    value = read_cell(cell)
    if isinstance(value, Written) and value.suffix:
        return len(value.suffix) == 1 or bool(find_unit(value.suffix)) or read_measure(value.suffix).scale > 1
    return value is not None


def _is_datum(cell: str) -> bool:
    return read_cell(cell) is not None


def _filled(row: list[str]) -> list[str]:
    return [cell for cell in row if cell]


def find_layout(grid: Grid, may_turn: bool = True) -> Layout:
    rows = [row for row in grid if any(row)]
    start = _first_data_row(rows)
    if may_turn and (turned := _turned(rows, start)):
        return Layout(turned[0], turned[1:], across=True)
    value_columns = [place for place, cell in enumerate(rows[start]) if _is_datum(cell)]
    if _heads_by_year(rows, start, value_columns):
        return Layout(_names(rows[start]), rows[start + 1 :], start)
    while start and _is_damaged_data(rows, start - 1, value_columns):
        start -= 1
    above = [place for place in range(start) if len(_filled(rows[place])) > 1]
    if not above:
        # Text columns hold their header in one cell, and so does a table whose first column has no name.
        above = [start - 1] if start and rows[start - 1][0] == "" else []
    if not above:
        return Layout([], rows[start:], start)
    last = above[-1]
    # R gives its row numbers no heading. Among commas, the extra cell could be part of a number.
    numbered = all(row[0] == str(n) and len(row) == len(rows[last]) + 1 for n, row in enumerate(rows[start:], 1))
    if numbered and not all(re.fullmatch(r"\d{3}(?:\.\d+)?", row[-1]) and len(row[-2]) <= 3 for row in rows[start:]):
        return Layout(["", *_names(rows[last])], rows[start:], last)
    if last and _is_header(rows[last - 1], 2) and _is_units(rows[last], rows[last - 1]):
        return Layout(_names(rows[last - 1], rows[last]), rows[start:], last - 1)
    units = rows[last + 1] if last + 1 < start and _is_units(rows[last + 1], rows[last]) else None
    return Layout(_names(rows[last], units), rows[start:], last)


def _first_data_row(rows: Grid) -> int:
    """The first row with two values, unless it is a note such as "Printed, 2024-05-01, page, 1" above a header."""
    for counts, least in ((is_value, 2), (_is_datum, 2), (_is_datum, 1)):
        for place, row in enumerate(rows):
            if sum(map(counts, row)) < least:
                continue
            header_follows = any(_is_header(later, len(_filled(row))) for later in rows[place + 1 : place + 3])
            if not header_follows or any(_is_header(earlier, 2) for earlier in rows[:place]) or len(rows) < place + 4:
                return place
    raise LeastwiseError("unreadable_table", "no_numbers" if rows else "empty_table")


def _is_header(row: list[str], least_width: int) -> bool:
    cells = _filled(row)
    return len(cells) >= least_width and not any(_is_datum(cell) or is_missing(cell) for cell in cells)


def _is_damaged_data(rows: Grid, place: int, value_columns: list[int]) -> bool:
    """Whether a row above the first whole one is data with a gap or a stray word, and not the header."""
    cells = [rows[place][column] for column in value_columns if column < len(rows[place])]
    words = [cell for cell in cells if not is_value(cell) and not is_missing(cell)]
    has_header = any(_is_header(row, len(value_columns)) for row in rows[:place])
    if not words:
        return any(cells) and not cells[0].startswith("# ")
    return has_header and len(words) < len(cells) and any(map(is_value, cells)) and not words[0].endswith(":")


def _heads_by_year(rows: Grid, start: int, value_columns: list[int]) -> bool:
    """Whether the first row of numbers is a header, as in "region, 2023, 2024"."""

    def is_year(row: list[str], column: int) -> bool:
        return column < len(row) and bool(re.fullmatch(r"(?:19|20)\d\d", row[column]))

    headed = start and all(c < len(rows[start - 1]) and rows[start - 1][c] for c in value_columns)
    below = rows[start + 1 : start + 20]
    if headed or len(below) < 2 or not all(is_year(rows[start], column) for column in value_columns):
        return False
    years = [int(rows[start][column]) for column in value_columns]
    close = all(0 < abs(later - earlier) <= 25 for earlier, later in pairwise(years))
    return close and not any(all(is_year(row, column) for row in below) for column in value_columns)


def _is_units(row: list[str], header: list[str]) -> bool:
    cells = [cell for cell in row if not is_missing(cell)]
    known = [cell for cell in cells if cell[0] in "([" or (m := read_measure(cell)).unit or m.scale > 1]
    short = all(len(cell) <= 12 for cell in cells) and len(_filled(header)) == len(_filled(row))
    return bool(known) and (len(known) == len(cells) or short)


def _names(header: list[str], units: list[str] | None = None) -> list[str]:
    names = [one_line(cell.removeprefix("# ")) for cell in header]
    for place, unit in enumerate((units or [])[: len(names)]):
        if not is_missing(unit) and unit.lower() != names[place].lower():
            names[place] = one_line(f"{names[place]} ({unit.strip('()[]')})")
    return names


def _turned(rows: Grid, start: int) -> Grid | None:
    """The data turned upright, if each variable runs along a row."""
    body = [row for row in rows[start:] if sum(map(_is_datum, row)) > 1]
    if len(body) < 2 or len(body) > 60:
        return None
    width = max(map(len, body))
    columns = [[row[place] if place < len(row) else "" for row in body] for place in range(width)]
    columns = [column for column in columns if any(column)]
    labelled = not any(map(is_value, columns[0]))
    points = len(columns) - labelled
    headed = start > 0 and len(_filled(rows[start - 1])) >= points
    mostly_values = sum(any(map(_is_datum, column)) for column in columns) >= points
    if not mostly_values or (points < len(body) + (not labelled) * 2) or (headed and not (labelled and points > 3)):
        return None
    if headed and len(body) >= points:
        return None
    return [_names(columns[0]), *columns[1:]] if labelled else [[], *columns]
