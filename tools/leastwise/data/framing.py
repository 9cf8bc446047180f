"""Which of a table's columns are its data, and what each is called."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from leastwise.data.cells import Cells
from leastwise.data.layout import Layout
from leastwise.data.numbers import read_number
from leastwise.data.sorts import Sort
from leastwise.data.text import match_key
from leastwise.data.variable import Variable
from leastwise.data.vocabulary import is_word_for
from leastwise.problems import LeastwiseError
from leastwise_prompts import say

_SAMPLE = 300


def data_columns(layout: Layout, separator: str | None, has_row_names: bool) -> list[Cells]:
    """`has_row_names` says that the first cells are quoted and the numbers are not, as when R writes row names."""
    columns = layout.columns
    if separator and not layout.is_turned:
        columns = _under_their_names(layout, separator, has_row_names)
    columns = _without_margins(columns) or columns
    while layout.header.names and len(columns) > 2 and _is_row_index(columns[0], has_row_names):
        columns, has_row_names = columns[1:], False
    return columns


def _count_filled(cells: Cells) -> int:
    return len(cells) - cells.counts[Sort.BLANK]


def _under_their_names(layout: Layout, separator: str, has_row_names: bool) -> list[Cells]:
    """Rows may be longer than the header through row names, a last column with no name, or a number cut in two."""
    columns, named = layout.columns, len(layout.header.names)
    used = max(place + 1 for place, cells in enumerate(columns) if _count_filled(cells))
    if not named:
        widths = [len(line.cells) for line in layout.body.lines]
        named = min(widths) if max(widths) == min(widths) + 1 > 2 else max(set(widths), key=widths.count)
    lacks_one_name = layout.header.names and used == named + 1 and _count_filled(columns[named]) == layout.size
    if lacks_one_name and (has_row_names or _starts_with_row_names(columns[:used], separator)):
        names = ["", *(cells.name for cells in columns)]
        return [replace(cells, name=name) for cells, name in zip(columns, names, strict=False)]
    if separator in ", ":
        _refuse_spills(columns, named, separator, layout.size)
    return columns


def _starts_with_row_names(columns: list[Cells], separator: str) -> bool:
    """Whether the column with no heading is the first, as R leaves its row names, and not the last."""
    first, second, last = columns[0], columns[1], columns[-1]
    if len(first.texts.by_text().firsts) < len(first):
        return False
    ends_with_words, is_words = bool(last.counts[Sort.WORD]), first.counts[Sort.WORD] * 2 > len(first)
    is_key = _is_named_as(first, "label" if is_words else "counter")
    could_count = _is_named_as(first, "setting") or _is_named_as(first, "label")
    if separator == ",":
        # Here R writes "" for the heading, unless it is told not to.
        if is_key or ends_with_words or not _counts_rows(first):
            return False
    elif first.counts[Sort.TIME] or (is_key and second.counts[Sort.NUMBER] and not _whole_numbers(second)):
        return False  # moved along, a name such as "day" would stand over fractions
    elif is_key and ends_with_words and (is_words or _counts_rows(first)) and not second.counts[Sort.WORD]:
        return False
    elif not is_key and (is_words or (_counts_rows(first) and not ends_with_words and not could_count)):
        return True
    raise LeastwiseError("ambiguous_table", "unnamed_column")


def _is_named_as(cells: Cells, kind: str) -> bool:
    return is_word_for(kind, Variable(cells.name).label)


def _refuse_spills(columns: list[Cells], named: int, separator: str, size: int) -> None:
    """In `3,1,250` the last cell is part of a number; dropping it would read 1,250 as 1."""
    for cells in columns[named:]:
        rows = np.flatnonzero(cells.holding(Sort.NUMBER, Sort.PHRASE))
        is_column = len(rows) == size and not all(_could_join(columns, row, separator) for row in rows[:_SAMPLE])
        if len(rows) and not is_column:
            raise LeastwiseError("ambiguous_table", "spilled_row", row=int(rows[0]) + 1, width=named)


def _could_join(columns: list[Cells], row: int, separator: str) -> bool:
    """Whether two neighbouring cells could be one number. Beside decimal points, a comma marks only thousands."""
    texts = [cells.texts[row] for cells in columns]
    has_points = any(re.search(r"\d\.\d", text) for text in texts)
    joined = (read_number(f"{left}{separator}{right}") for left, right in pairwise(texts) if right[:1].isdigit())
    return any(number and ("." in number.marks or not has_points) for number in joined)


def _without_margins(columns: list[Cells]) -> list[Cells]:
    """Without empty columns, and without the few remarks or sums that someone has put beside the table."""
    blocks: list[list[Cells]] = [[]]
    for cells in columns:
        if _count_filled(cells):
            blocks[-1].append(cells)
        elif not cells.name:
            blocks.append([])
    fullest = max(map(_count_filled, columns))
    named = sum(bool(cells.name) for cells in columns)

    def is_sparse(cells: Cells) -> bool:
        return _count_filled(cells) * 2 <= fullest

    def is_margin(block: list[Cells]) -> bool:
        headed = [cells for cells in block if cells.name and cells.counts[Sort.NUMBER]]
        is_pairs = len(block) == 2 and block[0].counts[Sort.WORD] == _count_filled(block[0]) < fullest
        is_pairs = is_pairs and (not block[1].name or bool(read_number(block[1].name)))
        return is_pairs or (all(map(is_sparse, block)) and len(headed) < 2)

    kept = [cells for block in blocks if not is_margin(block) for cells in block]
    return [cells for cells in kept if cells.name or named < 2 or not is_sparse(cells)]


def _whole_numbers(cells: Cells) -> list[int]:
    """The first of the column's numbers, if they are all whole."""
    texts = [cells.texts[row] for row in np.flatnonzero(cells.holding(Sort.NUMBER))[:_SAMPLE].tolist()]
    return list(map(int, texts)) if all(text.isdecimal() and len(text) < 12 for text in texts) else []


def _counts_rows(cells: Cells) -> bool:
    """From 0 or 1, though a few rows may have been dropped."""
    numbers = _whole_numbers(cells)
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    return bool(numbers) and numbers[0] <= 1 and min(steps, default=1) > 0 and steps.count(1) * 3 >= len(steps) * 2


def _is_row_index(cells: Cells, has_row_names: bool) -> bool:
    """pandas and R save their row numbers as a first column with no name."""
    is_number = cells.counts[Sort.NUMBER] == len(cells)
    return cells.name in ("", "Unnamed: 0", "...1") and (_counts_rows(cells) or (has_row_names and is_number))


def name_all(columns: Sequence[Cells], has_values: Sequence[bool]) -> None:
    valued = [cells for cells, has in zip(columns, has_values, strict=True) if has or len(columns) == 2]
    if len(valued) == 2:
        for cells, letter in zip(valued, "xy", strict=True):
            cells.name = cells.name or letter
    seen: set[str] = set()
    for place, cells in enumerate(columns, 1):
        cells.name = cells.name or say("words.unnamed_column", place=place)
        if match_key(cells.name) in seen:
            cells.name = f"{cells.name} {place}"
        seen.add(match_key(cells.name))
