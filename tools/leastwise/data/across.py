"""Tables whose variables run along the rows, such as a series for each country with the years across."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from leastwise.data.body import is_year
from leastwise.data.cells import Cells
from leastwise.data.dates import read_moment
from leastwise.data.grid import Grid
from leastwise.data.header import Header, named_as_wanted
from leastwise.data.layout import Layout
from leastwise.data.sorts import Sort, is_value, read_counted, sort_of, unmarked
from leastwise.data.text import one_line
from leastwise_prompts import lookup

_MOST_VARIABLES = 2000
_FEWEST_POINTS = 3


def upright(layout: Layout, wanted: Sequence[str]) -> Layout:
    """The table turned, if the names that are asked for are then found or, failing names, if it looks meant so."""
    if layout.size > _MOST_VARIABLES or len(layout.columns) < _FEWEST_POINTS:
        return layout
    headings = [_heading(cells.name) for cells in layout.columns]
    valued = [
        place
        for place, cells in enumerate(layout.columns)
        if sum(cells.counts[Sort.NUMBER :]) > cells.counts[Sort.WORD]
    ]
    numbered = [place for place, heading in enumerate(headings) if is_value(heading)]
    has_series = len(numbered) >= _FEWEST_POINTS
    points = numbered if has_series else valued
    if len(points) < _FEWEST_POINTS:
        return layout
    labels = [cells for cells in layout.columns[: points[0]] if cells.counts[Sort.WORD] * 2 > layout.size]
    if has_series:
        looks_turned = layout.size < len(points) and (bool(labels) or layout.size == 1)
    elif layout.header.names:
        are_numbered = len({re.sub(r"\d+", "", headings[place]) for place in points}) == 1
        looks_turned = bool(labels) and 1 < layout.size < len(points) and layout.size <= (3 if are_numbered else 2)
    else:
        looks_turned = 1 < layout.size <= len(points) if labels else layout.size == 2 < len(points) - 1
    found = layout.count_named(wanted)
    if (not looks_turned and not (labels and found < len(wanted))) or 0 < found == len(wanted):
        return layout

    others = [_names_of_row(labels, row) for row in range(layout.size)]
    label = _naming_column(labels, layout.size)
    names = [one_line(label.texts[row]) if label else "" for row in range(layout.size)]
    rows = [[layout.columns[place].texts[row] for row in range(layout.size)] for place in points]
    if has_series:
        corner = labels[-1].name.rpartition("\\")[2] if labels else ""
        names.insert(0, _name_of_headings([headings[place] for place in points], corner))
        others.insert(0, [corner, *lookup("words.names_for_time")])
        rows = [[headings[place], *row] for place, row in zip(points, rows, strict=True)]
    names = named_as_wanted(names, others, wanted)
    grid = Grid.of(rows)
    columns = [Cells.of(grid.column(place), name) for place, name in enumerate(names)]
    header = Header(names if any(names) else [], 0, [])
    turned = replace(layout, header=header, columns=columns, rows=np.arange(len(rows)), is_turned=True)
    return turned if (turned.count_named(wanted), looks_turned) > (found, False) else layout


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
    measures = [cells for cells in telling if re.match(lookup("words.measure_pattern"), cells.name, re.IGNORECASE)]
    return next(iter(measures + telling + labels), None)


def _name_of_headings(headings: list[str], corner: str) -> str:
    """The corner cell names the headings, unless they are times and it names the rows."""
    is_time = sort_of(headings[0]) == Sort.TIME or all(map(is_year, headings))
    if re.fullmatch(lookup("words.time_names.any"), corner, re.IGNORECASE):
        return corner
    if not is_time:
        return "" if re.fullmatch(lookup("words.label_pattern"), corner, re.IGNORECASE) else corner
    if counted := read_counted(headings[0]):
        return counted[0]
    moment = read_moment(headings[0])
    kind = ("quarter" if moment.is_quarter else moment.kind) if moment else "year"
    return str(lookup(f"words.period.{kind}"))
