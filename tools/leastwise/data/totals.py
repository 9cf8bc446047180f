"""Rows that sum up the others, and so are not data."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from leastwise.data.cells import Cells, is_total
from leastwise.data.table import Series, Unusable
from leastwise.data.text import one_line
from leastwise_prompts import lookup, say

_STATISTIC = re.compile(lookup("words.statistic_pattern"), re.IGNORECASE)
_LAST_ROWS = 8
_FEWEST_SUMMED = 4


def blank_totals(columns: list[Series | Unusable], cells: Sequence[Cells]) -> list[Series | Unusable]:
    series = [column for column in columns if isinstance(column, Series)]
    labels = {row: label for column in cells for row, label in _labels(column, series).items()}
    if not labels and len(series) > 1:
        labels = _unlabelled(series)
    return [_blanked(column, labels) if labels and isinstance(column, Series) else column for column in columns]


def _labels(cells: Cells, series: list[Series]) -> dict[int, str]:
    words = {row: text for row, text in cells.texts.items() if row not in cells.values}
    totals = {text for text in set(words.values()) if is_total(text)}
    labels = {row: text for row, text in words.items() if text in totals}
    # "Average" is also a rating, so it counts only once, at the foot of the table.
    foot = {row: words[row] for row in range(max(cells.size - _LAST_ROWS, 0), cells.size) if row in words}
    for row, text in reversed(foot.items()):
        # Max is also a name, but a maximum repeats a value from above.
        is_name = text.lower() in ("max", "min") and not all(_repeats(column, row) for column in series)
        if _STATISTIC.fullmatch(text) and not is_name and list(words.values()).count(text) == 1:
            labels[row] = text
        elif row not in labels and cells.kind is None and len(text) < 20:
            break
    return labels


def _repeats(series: Series, row: int) -> bool:
    return (value := series[row]) is None or series.rows_holding(value)[0] < row


def _unlabelled(series: list[Series]) -> dict[int, str]:
    """A row of sums at the foot, and any row of means after it."""
    size = len(series[0])
    for row in range(max(size - 2, _FEWEST_SUMMED), size):
        if all(_is_sum(column, row) for column in series):
            means = [last for last in range(row + 1, size) if all(_is_mean(column, row) for column in series)]
            return dict.fromkeys([row, *means], say("words.unlabelled_total"))
    return {}


def _is_sum(series: Series, row: int) -> bool:
    integers = series.column.integers
    value = int(integers[row])
    if not series.present[row] or abs(value) <= np.abs(integers[:row][:1000]).max():
        return False
    gap = abs(sum(integers[:row].tolist()) - value)
    # A total may be off by rounding; but in a doubling series, each value is nearly the sum of those before.
    return not gap or (gap <= min(row / 2, abs(value) / 100) and abs(value) > 2.5 * np.abs(integers[:row]).max())


def _is_mean(series: Series, total_row: int) -> bool:
    total, mean = map(int, series.column.integers[total_row : total_row + 2])
    return abs(mean * total_row - total) * 20 <= abs(total)


def _blanked(series: Series, labels: dict[int, str]) -> Series:
    present = series.present.copy()
    present[list(labels)] = False
    return replace(series, present=present, unread={**series.unread, **{r: one_line(t, 30) for r, t in labels.items()}})
