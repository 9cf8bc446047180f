"""From the cells of one table to its exact columns, with a note of each thing that was decided on the way."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction

import numpy as np

from leastwise.data.categories import category_of
from leastwise.data.cells import Cells, Formats, Note
from leastwise.data.column_reader import ColumnReader
from leastwise.data.framing import name_all
from leastwise.data.layout import Layout
from leastwise.data.missing_codes import declared_codes, without_codes
from leastwise.data.packed_times import as_times
from leastwise.data.running_counts import running_on
from leastwise.data.sorts import Sort
from leastwise.data.table import Series, Table, Unusable
from leastwise.data.text import match_key, one_line
from leastwise.data.totals import find_totals
from leastwise.data.vocabulary import has_word_for
from leastwise.problems import LeastwiseError
from leastwise.progress import advance
from leastwise_prompts import say

_PREVIEW_ROWS = 5


def tabulate(layout: Layout, columns: list[Cells], formats: Formats, filtered: Collection[int] = ()) -> Table:
    """`filtered` are the grid's rows that a workbook's filter hides."""
    hidden = np.flatnonzero(np.isin(layout.rows, [] if layout.is_turned else list(filtered)))
    if len(hidden):
        columns = [cells.blanked(hidden) for cells in columns]
    readers = [ColumnReader(cells) for cells in columns]
    holds_words = [reader.sort == Sort.WORD for reader in readers]
    name_all(columns, [not words for words in holds_words])
    marks = {mark for reader in readers for mark in reader.marks}
    formats = replace(formats, mark_elsewhere=marks.pop() if len(marks) == 1 else None)

    names = [cells.name for cells in columns]
    has_years = any("year" in match_key(name) for name in names)
    declaring = [line for line in layout.notes if has_word_for("missing_code", line)]
    read = []
    for place, cells in enumerate(columns):
        advance("reading", (2 + place / len(columns)) / 3)
        codes = declared_codes(declaring, cells.name, names)
        read.append(_as_meant(cells, readers.pop(0).read(formats), codes, formats, has_years))
    totals = find_totals(columns, [column for column in read if isinstance(column, Series)], holds_words)
    if left_out := totals | dict.fromkeys(map(int, hidden), say("words.filtered_out")):
        read = [_without_rows(column, cells, left_out) for column, cells in zip(read, columns, strict=True)]

    counts = {"lines_above": layout.lines_above, "lines_below": layout.lines_below, "filtered": len(hidden)}
    notes: list[Note] = [("across", {})] if layout.is_turned else []
    notes += [(key, {"count": count}) for key, count in counts.items() if count]
    notes += [note for cells in columns for note in cells.notes]
    shown = range(min(layout.size, _PREVIEW_ROWS))
    preview = tuple(tuple(one_line(cells.texts[row], 40) for cells in columns) for row in shown)
    return Table(tuple(read), layout.size, tuple(notes), preview, bool(layout.header.names))


def _as_meant(
    cells: Cells, column: Series | Unusable, codes: Collection[Fraction], formats: Formats, has_years: bool
) -> Series | Unusable:
    if isinstance(column, Unusable) or column.variable.kind != "number":
        return column
    try:
        cleared = without_codes(cells, column, codes, formats.missing_codes)
        if cleared is not column:  # a code may have kept dates from being seen as such
            column = as_times(cells.blanked(np.flatnonzero(~cleared.present)), cleared, formats.date_order)
        return running_on(cells, column, has_years)
    except LeastwiseError as problem:
        return Unusable(cells.name, problem, cells.counts[Sort.BLANK])


def _without_rows(column: Series | Unusable, cells: Cells, labels: Mapping[int, str]) -> Series | Unusable:
    rows = np.array(list(labels))
    if isinstance(column, Series):
        return _with_gaps(column, labels)
    words = category_of(cells.blanked(rows)) if column.cells is not None else None
    return replace(column, cells=None if words is None else _with_gaps(words, labels))


def _with_gaps(series: Series, labels: Mapping[int, str]) -> Series:
    present = series.present.copy()
    present[list(labels)] = False
    quoted = {row: one_line(labels[row], 30) for row in sorted(labels)[:1000]}
    return replace(series, present=present, unread={**series.unread, **quoted})
