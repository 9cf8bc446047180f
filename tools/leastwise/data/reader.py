"""The one reader, for files, pastes and the tools' `table` argument."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Literal, TypeGuard

import numpy as np

from leastwise.data.cells import Cells, Formats, Plain, is_missing
from leastwise.data.dates import DateOrder
from leastwise.data.delimited import SPACE, WIDE_SPACE, find_separator, mend_spaced, refuse_swallowed_rows, rows_of
from leastwise.data.layout import Grid, Layout, find_layout
from leastwise.data.numbers import Mark, Stored, local_mark, spell
from leastwise.data.table import Series, Table, Unusable
from leastwise.data.text import match_key, one_line
from leastwise.data.totals import blank_totals
from leastwise.limits import enforce
from leastwise.problems import AmbiguityError, LeastwiseError
from leastwise_prompts import listing, lookup, say

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_HEAD_ROWS = 300
_BULK_CHARACTERS = 200_000  # below this, importing polars takes longer than it saves


@dataclass(frozen=True)
class ReadOptions:
    """Answers to the questions that a table can leave open."""

    decimal: Literal["point", "comma"] | None = None
    date_order: DateOrder | None = None
    sheet: str | None = None

    @property
    def mark(self) -> Mark | None:
        return None if self.decimal is None else "." if self.decimal == "point" else ","


UNDECIDED = ReadOptions()


def read_file(path: Path, options: ReadOptions = UNDECIDED) -> Table:
    shown = one_line(str(path), 200)
    try:
        if not path.is_file():
            raise LeastwiseError("unreadable_table", "not_a_file" if path.exists() else "no_such_file", path=shown)
        enforce("file_bytes", path.stat().st_size)
        return read_bytes(path.read_bytes(), options)
    except OSError as error:
        raise LeastwiseError("unreadable_table", "cannot_open", path=shown, why=error.strerror) from None


def read_bytes(content: bytes, options: ReadOptions = UNDECIDED) -> Table:
    enforce("file_bytes", len(content))
    if content.startswith(_WORKBOOK_SIGNATURES):
        return _read_workbook(content, options)
    from charset_normalizer import from_bytes

    matches = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    # Bytes are never valid UTF-8 by accident, though the library's own ranking can take a minus sign for three letters.
    decoded = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if decoded is None:
        raise LeastwiseError("unreadable_table", "not_text")
    text = str(decoded)
    del content, matches, decoded
    return read_text(text, options)


def read_text(text: str, options: ReadOptions = UNDECIDED) -> Table:
    text = text.removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text.count("\n") + 1
    enforce("rows", lines - 2)
    if "\x00" in text[:1000]:
        raise LeastwiseError("unreadable_table", "not_text")
    separator = find_separator(text)
    formats = Formats(options.mark, options.date_order, "," if separator == ";" else local_mark())
    if len(text) > _BULK_CHARACTERS and separator in "\t;," and lines > _HEAD_ROWS * 2:
        return _read_long(text, lines, separator, formats)
    grid = list(rows_of(io.StringIO(text), separator))
    refuse_swallowed_rows((cell for row in grid for cell in row), separator)
    if separator in (SPACE, WIDE_SPACE):
        grid = mend_spaced(grid, text.split("\n", 50))
    layout = find_layout(grid)
    return _table(layout, _cells(layout), formats, separator)


def read_values(name: str, values: Iterable[object], options: ReadOptions = UNDECIDED) -> Series | Unusable:
    """A program's list of numbers, strings or dates, as a column."""
    cells = ["" if value is None else value.strip() if _is_text(value) else spell(value) for value in values]
    enforce("rows", len(cells))
    column = Cells(one_line(name), len(cells), {row: cell for row, cell in enumerate(cells) if cell})
    return column.read(Formats(options.mark, options.date_order))


def _is_text(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and not isinstance(value, Stored)


def _read_workbook(content: bytes, options: ReadOptions) -> Table:
    from leastwise.data.workbook import read_sheets

    sheets = read_sheets(content)
    if options.sheet is not None:
        wanted = {name: grid for name, grid in sheets.items() if match_key(name) == match_key(options.sheet)}
        if not wanted:
            facts = {"name": one_line(options.sheet), "sheets": _quoted(sheets)}
            raise LeastwiseError("invalid_arguments", "no_such_sheet", **facts)
        sheets = wanted
    tables, formats = {}, Formats(options.mark, options.date_order, local_mark(), doubts_points=True)
    for name, grid in sheets.items():
        try:
            tables[name] = _read_grid(grid, formats)
        except LeastwiseError:
            if len(sheets) == 1:
                raise
    with_data = [name for name, table in tables.items() if len(table.candidates) > 1 and table.size > 1] or list(tables)
    if not with_data:
        raise LeastwiseError("unreadable_table", "no_numbers")
    if len(with_data) > 1:
        raise AmbiguityError("which_sheet", "sheet", with_data, sheets=_quoted(with_data))
    table = tables[with_data[0]]
    return (
        replace(table, notes=(("sheet", {"name": one_line(with_data[0])}), *table.notes)) if len(sheets) > 1 else table
    )


def _quoted(names: Iterable[str]) -> str:
    return listing([f'"{one_line(name)}"' for name in names])


def _read_grid(grid: Grid, formats: Formats) -> Table:
    layout = find_layout(grid)
    return _table(layout, _cells(layout), formats, None)


def _read_long(text: str, lines: int, separator: str, formats: Formats) -> Table:
    from leastwise.data.bulk import read_bulk

    taken = 0

    def head() -> Iterator[str]:
        nonlocal taken
        for line in re.finditer(r".*\n?", text):
            taken = line.end()
            yield line[0]

    layout = find_layout(list(islice(rows_of(head(), separator), _HEAD_ROWS)), may_turn=False)
    # One spare column catches rows that are longer than the header.
    columns = _cells(layout, spare=1)
    marks = [_bulk_mark(cells) for cells in columns]
    enforce("cells", (len(columns) - 1) * lines)
    size, rest = read_bulk(text, taken, separator, marks, len(layout.rows), lines)
    refuse_swallowed_rows((cell for _, texts in rest for cell in texts.values()), separator)
    whole = [
        Cells(cells.name, size, cells.texts | texts, _if_any(plain))
        for cells, (plain, texts) in zip(columns, rest, strict=True)
    ]
    return _table(layout, whole, formats, separator)


def _if_any(plain: Plain) -> Plain | None:
    return plain if plain.found.any() else None


def _bulk_mark(head: Cells) -> Mark | None:
    """None where the column's cells may be more than numbers."""
    dated = re.fullmatch(lookup("words.date_pattern"), head.name, re.IGNORECASE)
    if dated or (head.texts and head.kind != "number"):
        return None
    return "," if any(re.fullmatch(r"-?\d+,\d+", text) for text in head.texts.values()) else "."


def _cells(layout: Layout, spare: int = 0) -> list[Cells]:
    width = max(len(layout.header), *map(len, layout.rows)) + spare
    enforce("columns", width)
    enforce("cells", width * len(layout.rows))
    texts: list[dict[int, str]] = [{} for _ in range(width)]
    for number, row in enumerate(layout.rows):
        for column, cell in zip(texts, row, strict=False):
            if cell:
                column[number] = cell
    names = layout.header + [""] * (width - len(layout.header))
    size = len(layout.rows)
    return [Cells(name, size, cells) for name, cells in zip(names, texts, strict=True)]


def _table(layout: Layout, columns: list[Cells], formats: Formats, separator: str | None) -> Table:
    if separator in (",", SPACE):
        _refuse_spills(layout, columns, separator)
    places = [place for place, cells in enumerate(columns) if cells.texts or cells.plain]
    if layout.header and len(places) > 2 and _is_row_index(columns[places[0]]):
        places = places[1:]
    columns = [columns[place] for place in places]
    _name_all(columns)
    marks = {mark for cells in columns for mark in cells.mark_evidence}
    formats = replace(formats, mark_elsewhere=marks.pop() if len(marks) == 1 else None)
    read = blank_totals([cells.read(formats) for cells in columns], columns)
    notes: list[tuple[str, Mapping[str, object]]] = [("across", {})] if layout.across else []
    if layout.lines_above:
        notes.append(("lines_above", {"count": layout.lines_above}))
    notes += [note for cells in columns for note in cells.notes]
    preview = tuple(tuple(one_line(row[p], 40) if p < len(row) else "" for p in places) for row in layout.rows[:5])
    return Table(tuple(read), columns[0].size, tuple(notes), preview, bool(layout.header))


def _refuse_spills(layout: Layout, columns: list[Cells], separator: str) -> None:
    """In `3,1,250` the last cell is part of a number; dropping it would read 1,250 as 1."""
    widths = [len(row) for row in layout.rows]
    width = len(layout.header) or max(set(widths), key=widths.count)
    if not layout.header and max(widths) == min(widths) + 1 and min(widths) > 1:
        width = min(widths)
    for cells in columns[width:]:
        rows = [row for row, text in cells.texts.items() if re.match(r"\d", text)]
        rows += np.flatnonzero(cells.plain.found)[:1].tolist() if cells.plain else []
        if rows and not (separator == SPACE and len(rows) == cells.size):
            raise LeastwiseError("ambiguous_table", "spilled_row", row=min(rows) + 1, width=width)


def _is_row_index(cells: Cells) -> bool:
    """pandas and R save their row numbers as a first column with no name."""
    texts = [text for text in islice(cells.texts.values(), _HEAD_ROWS) if not is_missing(text)]
    counts = any(texts == [str(first + row) for row in range(len(texts))] for first in (0, 1))
    return counts and cells.name in ("", "Unnamed: 0", "#")


def _name_all(columns: Sequence[Cells]) -> None:
    valued = [cells for cells in columns if cells.kind or len(columns) == 2]
    if len(valued) == 2:
        for cells, letter in zip(valued, "xy", strict=True):
            cells.name = cells.name or letter
    seen: set[str] = set()
    for place, cells in enumerate(columns, 1):
        cells.name = cells.name or say("words.unnamed_column", place=place)
        if match_key(cells.name) in seen:
            cells.name = f"{cells.name} {place}"
        seen.add(match_key(cells.name))
