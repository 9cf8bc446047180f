"""Rows that sum up the others, and so are not data."""

import re
from collections.abc import Sequence

import numpy as np

from leastwise.data.cells import MOST_SHAPES, Cells
from leastwise.data.column import Integers, Mask
from leastwise.data.sorts import Sort
from leastwise.data.table import Series
from leastwise.data.vocabulary import has_word_for, is_word_for
from leastwise_prompts import say

_QUALIFIER = re.compile(r"(?:[ ,]+(?:\(.*\)|(?:of |for )?all\b.*))? ?[:*]?$", re.IGNORECASE)  # as in "Total (n = 6)"
_LAST_ROWS = 10
_FEWEST_SUMMED = 4
_MOST_CHECKED = 1000


def mentions_total(cell: str) -> bool:
    return len(cell) < 80 and (has_word_for("total", cell) or cell.lower().split()[:1] == ["all"])


def find_totals(columns: Sequence[Cells], series: Sequence[Series], holds_words: Sequence[bool]) -> dict[int, str]:
    """The rows, each with its label."""
    numbers = [column for column in series if column.variable.kind == "number"]
    labels: dict[int, str] = {}
    for cells, is_text in zip(columns, holds_words, strict=True):
        if cells.counts[Sort.WORD]:
            labels |= _named_totals(cells, numbers, is_text) | _statistics(cells, numbers, is_text)
    times = [column for column in series if column.variable.kind != "number"]
    unlabelled = {} if labels else _unlabelled(columns, numbers)
    return labels | {row: label for row, label in unlabelled.items() if not any(time.present[row] for time in times)}


def _named_totals(cells: Cells, numbers: list[Series], is_text: bool) -> dict[int, str]:
    """Among other words, "Total" may be a name or part of one, so its place or its numbers must bear it out."""
    shapes = cells.alike(Sort.WORD) if len(cells.shape_sorts) <= MOST_SHAPES else _last_rows(cells)
    found = [rows for rows in shapes if mentions_total(cells.texts[rows[0]])]
    labels = {row: cells.texts[row] for rows in found for row in rows.tolist()}
    if not is_text:
        return labels
    plain = {row for row, text in labels.items() if is_word_for("total", _QUALIFIER.sub("", text[:80]))}
    if len(plain) * 2 > len(cells):
        return {}
    is_at_edge = any(row == 0 or row >= len(cells) - 1 for row in plain)
    totals = plain if is_at_edge or len(plain) > 1 else set()
    is_summed = np.ones(len(cells), dtype=bool)
    is_summed[list(labels)] = False
    checked = sorted(labels)[-_MOST_CHECKED:]
    for start, row, stop in zip([0, *checked], checked, [*checked[1:], len(cells)], strict=False):
        spans = [slice(start, row), slice(row, stop), *([slice(None)] if row in (checked[0], checked[-1]) else [])]
        is_last_figure = row in plain and not any(column.present[row + 1 :].any() for column in numbers)
        if is_last_figure or any(_sums_up(numbers, row, span, is_summed) for span in spans):
            totals.add(row)
    return {row: labels[row] for row in totals}


def _last_rows(cells: Cells) -> list[Integers]:
    return [np.array([row]) for row in range(max(len(cells) - _LAST_ROWS, 0), len(cells))]


def _sums_up(numbers: list[Series], row: int, span: slice, is_summed: Mask) -> bool:
    """Whether some of the row's values are sums of those rows, and the others could be their means."""
    has_sum = False
    for series in numbers:
        parts = series.column.integers[span][is_summed[span] & series.present[span]].tolist()
        total = int(series.column.integers[row])
        if len(parts) < 2 or not series.present[row]:
            continue
        if total and abs(sum(parts) - total) <= min(len(parts) / 2, abs(total) / 100):
            has_sum = True
        elif not min(parts) <= total <= max(parts):
            return False
    return has_sum


def _statistics(cells: Cells, numbers: list[Series], is_text: bool) -> dict[int, str]:
    """ "Average" is also a rating, so among words it counts only once, at the foot of the table."""
    foot = [row for row in range(max(len(cells) - _LAST_ROWS, 0), len(cells)) if cells.sorts[row] == Sort.WORD]
    labels = {}
    for row in reversed(foot):
        text = cells.texts[row]
        # Max is also a name, but a maximum repeats a value from above.
        is_name = text.lower() in ("max", "min") and not all(_repeats(column, row) for column in numbers)
        if is_word_for("statistic", text.rstrip(".:")) and not is_name and _comes_once(cells, row):
            labels[row] = text
        elif is_text and len(text) < 20 and not mentions_total(text):
            break
    return labels


def _comes_once(cells: Cells, row: int) -> bool:
    return int(np.count_nonzero(cells.shapes == cells.shapes[row])) == 1


def _repeats(series: Series, row: int) -> bool:
    return (value := series[row]) is None or series.rows_holding(value)[0] < row


def _unlabelled(columns: Sequence[Cells], numbers: list[Series]) -> dict[int, str]:
    """A row of sums at the foot, with any row of means after it; or one such as "World" at either end."""
    size, label = len(columns[0]), say("words.unlabelled_total")
    for row in (size - 2, size - 1, 0) if size > _FEWEST_SUMMED else ():
        summed = slice(0, row) if row else slice(1, size)
        filled = [column for column in numbers if column.present[row]]
        is_unnamed = any(cells.sorts[row] == Sort.BLANK for cells in columns)
        if len(filled) < (1 if is_unnamed or len(numbers) == 1 else 2) or (not row and len(columns) == len(numbers)):
            continue
        is_exact = len(filled) == 1 and not is_unnamed
        if all(_is_sum(column, row, summed, is_exact) for column in filled):
            has_means = row == size - 2 and all(_is_mean(column, row) for column in filled)
            return dict.fromkeys([row, row + 1] if has_means else [row], label)
    return {}


def _is_sum(series: Series, row: int, summed: slice, is_exact: bool) -> bool:
    parts, value = series.column.integers[summed], int(series.column.integers[row])
    if len(parts) < _FEWEST_SUMMED or abs(value) <= np.abs(parts[:1000]).max():
        return False
    gap = abs(sum(parts.tolist()) - value)
    # A total may be off by rounding; but in a doubling series, each value is nearly the sum of those before.
    is_far_larger = abs(value) > 2.5 * np.abs(parts).max()
    if is_exact:
        return not gap and (is_far_larger or abs(value) > 100)
    return not gap or (gap <= min(len(parts) / 2, abs(value) / 100) and is_far_larger)


def _is_mean(series: Series, total_row: int) -> bool:
    total, mean = map(int, series.column.integers[total_row : total_row + 2])
    return abs(mean * total_row - total) * 20 <= abs(total)
