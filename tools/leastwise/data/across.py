"""Tables whose variables run along the rows, such as a series for each country with the years across."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from leastwise.data.body import is_year
from leastwise.data.cells import Cells
from leastwise.data.dates import read_moment
from leastwise.data.grid import Grid
from leastwise.data.header import Header, named_as_wanted
from leastwise.data.layout import Layout
from leastwise.data.sorts import Sort, is_value, read_counted, sort_of, unmarked
from leastwise.data.text import one_line
from leastwise.data.vocabulary import has_word_for, is_word_for
from leastwise_prompts import lookup

_MOST_VARIABLES = 2000
_FEWEST_POINTS = 3


class _Parts(NamedTuple):
    """A table's columns, as they would serve if it were turned."""

    labels: list[Cells]
    points: list[Cells]
    headings: list[str]  # of the points, if they are themselves a series, such as years


def upright(layout: Layout, wanted: Sequence[str]) -> Layout:
    """The table turned, if the names that are asked for are then found or, failing names, if it looks meant so."""
    found = layout.count_named(wanted)
    if layout.size > _MOST_VARIABLES or 0 < found == len(wanted) or not (parts := _parts(layout)):
        return layout
    looks_turned = _looks_turned(parts, layout.size, has_header=bool(layout.header.names))
    if not looks_turned and not (parts.labels and wanted):
        return layout
    turned = _turned(layout, parts, wanted)
    return turned if (turned.count_named(wanted), looks_turned) > (found, False) else layout


def _parts(layout: Layout) -> _Parts | None:
    points = [cells for cells in layout.columns if is_value(_heading(cells.name))]
    headings = [_heading(cells.name) for cells in points]
    if len(points) < _FEWEST_POINTS:
        points = [cells for cells in layout.columns if sum(cells.counts[Sort.NUMBER :]) > cells.counts[Sort.WORD]]
        headings = []
    if len(points) < _FEWEST_POINTS:
        return None
    before = layout.columns[: layout.columns.index(points[0])]
    return _Parts([cells for cells in before if cells.counts[Sort.WORD] * 2 > layout.size], points, headings)


def _looks_turned(parts: _Parts, rows: int, has_header: bool) -> bool:
    points = len(parts.points)
    if parts.headings:
        return rows < points and (bool(parts.labels) or rows == 1)
    if has_header:
        are_numbered = len({re.sub(r"\d+", "", cells.name) for cells in parts.points}) == 1
        return bool(parts.labels) and 1 < rows < points and rows <= (3 if are_numbered else 2)
    return 1 < rows <= points if parts.labels else rows == 2 and points > _FEWEST_POINTS


def _turned(layout: Layout, parts: _Parts, wanted: Sequence[str]) -> Layout:
    old_rows = range(layout.size)
    label = _naming_column(parts.labels, layout.size)
    names = [one_line(label.texts[row]) if label else "" for row in old_rows]
    others = [_names_of_row(parts.labels, row) for row in old_rows]
    rows = [[cells.texts[row] for row in old_rows] for cells in parts.points]
    if parts.headings:
        corner = parts.labels[-1].name.rpartition("\\")[2] if parts.labels else ""
        names.insert(0, _name_of_headings(parts.headings, corner))
        others.insert(0, [corner, *lookup("words.names_for_time")])
        rows = [[heading, *row] for heading, row in zip(parts.headings, rows, strict=True)]
    names = named_as_wanted(names, others, wanted)
    grid = Grid.of(rows)
    columns = [Cells.of(grid.column(place), name) for place, name in enumerate(names)]
    header = Header(names if any(names) else [], 0, [])
    return replace(layout, header=header, columns=columns, rows=np.arange(len(rows)), is_turned=True)


def _heading(name: str) -> str:
    """Programs that want a letter first write 2015 as X2015."""
    found = re.fullmatch(r"(?:[XYFy]|YR|yr)_?(\d{4})", name)
    return found[1] if found and is_year(found[1]) else unmarked(name)


def _names_of_row(labels: list[Cells], row: int) -> list[str]:
    texts = [cells.texts[row] for cells in labels]
    return [*texts, *(part for text in texts if "," in text for part in text.split(",")), "value"]


def _naming_column(labels: list[Cells], size: int) -> Cells | None:
    """The first that tells the rows apart. Of a single row, the one that says what was measured."""
    telling = [cells for cells in labels if len(cells.texts.by_text().firsts) == size]
    measures = [cells for cells in telling if has_word_for("measure", cells.name)]
    return next(iter(measures + telling + labels), None)


def _name_of_headings(headings: list[str], corner: str) -> str:
    """The corner cell names the headings, unless they are times and it names the rows."""
    is_time = sort_of(headings[0]) == Sort.TIME or all(map(is_year, headings))
    if is_word_for("time", corner):
        return corner
    if not is_time:
        return "" if is_word_for("label", corner) else corner
    if counted := read_counted(headings[0]):
        return counted[0]
    moment = read_moment(headings[0])
    kind = ("quarter" if moment.is_quarter else moment.kind) if moment else "year"
    return str(lookup(f"words.period.{kind}"))
