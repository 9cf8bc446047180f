"""Finding the tables in a grid that was laid out for eyes, with titles, notes, margins and other tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from leastwise.data.body import WIDEST_LOOK, Body, Line, find_body, find_top, heads_by_values
from leastwise.data.cells import Cells
from leastwise.data.column import Integers, Mask
from leastwise.data.dates import read_moment
from leastwise.data.grid import Grid
from leastwise.data.header import Header, find_header, is_called, named_as_wanted
from leastwise.data.sorts import Sort, unmarked
from leastwise.data.text import one_line
from leastwise.data.totals import mentions_total
from leastwise.limits import enforce
from leastwise.progress import advance
from leastwise_prompts import lookup

_HEAD_SIZES = (200, 2000)  # rows in which to look for the body; the second, where the first holds too little of it
_MOST_TABLES = 20
_MOST_NOTES = 200
_LONGEST_LABEL = 20
_MOST_EXTRA_COLUMNS = 20


@dataclass(frozen=True)
class Layout:
    header: Header
    body: Body
    columns: list[Cells]
    rows: Integers  # where each row of data is in the grid
    notes: list[str] = field(default_factory=list)  # the lines around it
    lines_above: int = 0
    lines_below: int = 0
    title: str = ""
    is_turned: bool = False

    @property
    def size(self) -> int:
        return len(self.rows)

    def count_named(self, wanted: Sequence[str]) -> int:
        return sum(any(is_called(cells.name, name) for cells in self.columns) for name in wanted)


def find_layouts(grid: Grid, wanted: Sequence[str] = ()) -> list[Layout]:
    """Every table, from the top down."""
    layouts: list[Layout] = []
    parts = [(0, len(grid))]
    while parts and len(layouts) < _MOST_TABLES:
        start, stop = parts.pop()
        if found := _main_table(grid.part(start, stop), wanted):
            layout, end = found
            layouts.append(replace(layout, rows=layout.rows + start))
            parts += [(start + end, stop), (start, start + layout.header.start)]
    return [part for layout in sorted(layouts, key=lambda layout: int(layout.rows[0])) for part in _by_period(layout)]


def find_words(grid: Grid) -> Layout | None:
    """A table with no values at all: a header over columns in which words repeat, such as a group and an outcome."""
    lines = [_line(grid, place) for place in range(min(len(grid), _HEAD_SIZES[0]))]
    widths = Counter(len(line.filled) for line in lines if len(line.filled) > 1)
    usual = max(widths, key=widths.__getitem__, default=2)
    top = next((place for place, line in enumerate(lines) if len(line.filled) >= usual), None)
    if top is None or not grid.widths[top + 1 :].any():
        return None
    header, columns = lines[top], _columns(grid.part(top + 1, len(grid)), usual=len(lines[top].cells))
    is_row = np.count_nonzero([cells.sorts for cells in columns], axis=0) > 1
    columns = [cells.take(is_row) for cells in columns]
    for cells, name in zip(columns, header.cells, strict=False):
        cells.name = one_line(name)
    named = [cells for cells in columns if cells.name]
    if sum(0 < len(cells.texts.by_text().firsts) * 2 <= len(cells) for cells in named) < 2:
        return None
    body = Body(lines[top + 1 :], top + 1, {}, header.filled)
    rows = np.flatnonzero(is_row) + top + 1
    return Layout(
        Header(header.cells, top, []), body, columns, rows, lines_above=sum(bool(line.filled) for line in lines[:top])
    )


def _line(grid: Grid, place: int) -> Line:
    return Line(grid.row(place, WIDEST_LOOK))


def _head(grid: Grid) -> tuple[list[Line], Body | None]:
    lines: list[Line] = []
    for size in _HEAD_SIZES:
        lines += [_line(grid, place) for place in range(len(lines), min(size, len(grid)))]
        body = find_body(lines)
        if body and len(body.values) > 1 and len(body.lines) * 10 > size:
            break
    return lines, body


def _main_table(grid: Grid, wanted: Sequence[str]) -> tuple[Layout, int] | None:
    """The table around the longest run of rows, and the place of the line after it."""
    lines, body = _head(grid)
    if not body:
        return None
    top = _on_first_page(lines, find_top(lines, body), body)
    above = [line if len(line.cells) < WIDEST_LOOK else Line(grid.row(place)) for place, line in enumerate(lines[:top])]
    header = find_header(above, body)
    rest = grid.part(top, len(grid))
    if not len(rest):
        return None
    columns = _columns(rest, usual=int(grid.widths[: len(lines)].max()))
    is_kept, end = _Extent(rest, columns, header, body).rows()
    if not is_kept.any():
        return None
    if not is_kept.all():
        columns = [cells.take(is_kept) for cells in columns]
    for cells, name in zip(columns, named_as_wanted(header.names, header.others, wanted), strict=False):
        cells.name = name
    below = [_line(rest, place) for place in range(end, min(end + _MOST_NOTES, len(rest)))]
    notes = [line for line in (*above[: header.start], *below) if not line.is_empty]
    lines_above = sum(not line.is_empty for line in above[: header.start])
    texts = [" ".join(line.cells) for line in (*notes, *header.lines)]
    layout = Layout(
        header,
        body,
        columns,
        np.flatnonzero(is_kept).astype(np.int32) + top,
        texts,
        lines_above,
        len(notes) - lines_above,
    )
    return layout, top + end


def _on_first_page(lines: list[Line], top: int, body: Body) -> int:
    """Where a header is repeated, the table starts under the first."""
    header = find_header(lines[:top], body)
    for place in range(header.start) if header.lines else ():
        if lines[place].cells == header.lines[-1].cells:
            return place + 1
    return top


def _columns(grid: Grid, usual: int) -> list[Cells]:
    """A sentence far down may hold any number of separators, so only a few columns past the usual are looked at."""
    width = min(int(grid.widths.max()), usual + _MOST_EXTRA_COLUMNS)
    enforce("columns", width)
    enforce("cells", width * len(grid))
    columns = []
    for place in range(width):
        advance("reading", (1 + place / width) / 3)
        columns.append(Cells.of(grid.column(place)))
    return columns


class _Extent:
    """Which of the lines under a header are its table's rows."""

    def __init__(self, grid: Grid, columns: list[Cells], header: Header, body: Body) -> None:
        self.grid, self.header, self.body = grid, header, body
        self.is_filled = np.zeros(len(grid), dtype=bool)
        has_value = np.zeros(len(grid), dtype=bool)
        for place, cells in enumerate(columns):
            self.is_filled |= cells.sorts != int(Sort.BLANK)
            if place in body.values or place >= WIDEST_LOOK:
                has_value |= cells.sorts >= int(min(body.values.get(place, Sort.NUMBER), Sort.NUMBER))
        self.is_comment = columns[0].texts.start_with("#") & columns[0].holding(Sort.WORD)
        self.is_comment &= not body.lines[0].is_comment
        self.has_value = has_value & ~self.is_comment
        self.is_data = self.has_value.copy()
        if body.key < len(columns) and body.values[body.key] != Sort.PHRASE:
            self.is_data &= ~columns[body.key].holding(Sort.WORD, Sort.PHRASE)
        self.data_rows = np.flatnonzero(self.is_data).astype(np.int32)

    def rows(self) -> tuple[Mask, int]:
        """The rows, and the place of the line after the last."""
        is_kept, stop = self.is_filled & ~self.is_comment, len(self.grid)
        for place in self._suspects():
            line = _line(self.grid, place)
            if line.is_filler or (self._repeats_header(line) and self._carries_on(place)):
                is_kept[place] = False
            elif self._repeats_header(line) or self._is_header(line, place):
                stop = place
                break
        end = self._end(stop)
        is_kept[end:] = False
        return is_kept, end

    def _suspects(self) -> Iterator[int]:
        """The lines that could be a header: those that are no data, and some that follow such a line."""
        is_suspect = self.is_filled & ~self.is_data & ~self.is_comment
        after_gap = np.flatnonzero(self.is_data[1:] & ~self.is_data[:-1]) + 1
        if not any(map(self.body.count_values, self.header.lines)):
            is_suspect[1:] &= ~(self.has_value[1:] & self.is_data[:-1])
        is_suspect[after_gap[:_MOST_NOTES]] = True
        is_suspect[: int(self.is_data.argmax()) + 1] = False
        for count, place in enumerate(np.flatnonzero(is_suspect).tolist() if len(self.data_rows) else ()):
            if count % 1000 == 999:
                advance("reading", 2 / 3)
            yield place

    def _repeats_header(self, line: Line) -> bool:
        return any(line.cells == own.cells[:WIDEST_LOOK] for own in self.header.lines)

    def _data_around(self, place: int) -> tuple[int, int | None]:
        """The row of data before this line, and the one after it."""
        index, after = np.searchsorted(self.data_rows, np.array([place, place + 1], dtype=np.int32)).tolist()
        return int(self.data_rows[index - 1]), int(self.data_rows[after]) if after < len(self.data_rows) else None

    def _carries_on(self, place: int) -> bool:
        """Whether a repeated header only starts a page. After a title, or with x starting again, it starts a table."""
        before, after = self._data_around(place)
        rows = range(before + 1, min(after or place, before + _MOST_NOTES))
        between = [_line(self.grid, row) for row in rows if row != place]
        others = [line for line in between if not self._repeats_header(line) and not line.is_filler]
        if any(line.filled and not mentions_total(" ".join(line.cells)) for line in others):
            return False
        return not others or not self._starts_again(place)

    def _starts_again(self, place: int) -> bool:
        """Whether the next row of data begins as the first one did."""
        _, after = self._data_around(place)
        corner = self.body.columns[0]
        return after is not None and _line(self.grid, after)[corner] == _line(self.grid, self.data_rows[0])[corner]

    def _is_header(self, line: Line, place: int) -> bool:
        if not line.filled or mentions_total(line[line.filled[0]]):
            return False
        if len(line.filled) == 1:
            return not self.is_filled[place - 1] and not self.body.labels and self._starts_again(place)
        follows_gap = not self.is_filled[place - 1] or len(_line(self.grid, place - 1).filled) == 1
        if not self.has_value[place]:
            words = {cell for cell, sort in zip(line.cells, line.sorts, strict=True) if sort.is_text}
            return len(words) > 1 and (follows_gap or self.body.count_words(line) == len(self.body.values) > 1)
        if not follows_gap:
            return False
        below = [_line(self.grid, row) for row in range(place + 1, min(place + 6, len(self.grid)))]
        own = find_body([line])
        return bool(own and heads_by_values(line, own, [row for row in below if row.filled]))

    def _end(self, stop: int) -> int:
        """After the last row of data, the table goes on only while lines follow at once and look like rows."""
        end = stop - int(self.is_data[:stop][::-1].argmax()) if self.is_data[:stop].any() else 0
        while end < stop and self.is_filled[end] and (self.has_value[end] or self._is_row_of_gaps(end)):
            end += 1
        return end

    def _is_row_of_gaps(self, place: int) -> bool:
        line = _line(self.grid, place)
        is_label = len(line[0]) <= _LONGEST_LABEL and ":" not in line[0]
        has_place = len(line.cells) > 1 and (len(line.filled) > 1 or 0 in self.body.labels)
        return is_label and has_place and not line.is_filler and not line.is_comment


def _period_of(text: str) -> str:
    if moment := read_moment(text):
        return "quarter" if moment.is_quarter else moment.kind
    return "year" if len(text) == 4 else ""


def _by_period(layout: Layout) -> list[Layout]:
    """One series given by years, then by quarters and then by months is three tables."""
    key = layout.columns[layout.body.key]
    if not key.counts[Sort.TIME]:
        return [layout]
    periods = np.zeros(len(key), dtype=np.int8)
    names = ["", "year", "quarter", "month_year"]
    for rows in key.alike(Sort.NUMBER, Sort.TIME):
        name = _period_of(unmarked(key.texts[rows[0]]))
        periods[rows] = names.index(name) if name in names else 0
    starts = [0, *(np.flatnonzero(np.diff(periods)) + 1)[: len(names)].tolist()]
    parts = [slice(start, stop) for start, stop in zip(starts, [*starts[1:], len(key)], strict=True)]
    if not 1 < len(parts) == len(set(periods[starts]) - {0}) or any(part.stop - part.start < 2 for part in parts):
        return [layout]
    return [
        replace(
            layout,
            columns=[cells.take(part) for cells in layout.columns],
            rows=layout.rows[part],
            title=lookup(f"words.periods.{names[periods[part.start]]}"),
        )
        for part in parts
    ]
