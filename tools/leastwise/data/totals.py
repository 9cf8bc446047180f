"""Rows that sum up the others, and so are not data."""

import re
from collections.abc import Sequence
from dataclasses import replace

from leastwise.data.cells import Cells
from leastwise.data.table import Series, Unusable
from leastwise.data.text import one_line
from leastwise_prompts import lookup, say

_TOTAL = re.compile(lookup("words.total_pattern"), re.IGNORECASE)
_STATISTIC = re.compile(lookup("words.statistic_pattern"), re.IGNORECASE)
_LAST_ROWS = 8


def blank_totals(columns: list[Series | Unusable], cells: Sequence[Cells]) -> list[Series | Unusable]:
    labels = {row: label for column in cells for row, label in _labels(column).items()}
    series = [column for column in columns if isinstance(column, Series)]
    if not labels and len(series) > 1 and all(map(_ends_with_its_sum, series)):
        labels = {len(series[0]) - 1: say("words.unlabelled_total")}
    return [_blanked(column, labels) if labels and isinstance(column, Series) else column for column in columns]


def _labels(cells: Cells) -> dict[int, str]:
    words = {row: text for row, text in cells.texts.items() if row not in cells.values}
    totals = {text for text in set(words.values()) if len(text) < 60 and _TOTAL.fullmatch(text)}
    labels = {row: text for row, text in words.items() if text in totals}
    # "Average" is also a rating, so it counts only once, at the foot of the table.
    foot = {row: words[row] for row in range(max(cells.size - _LAST_ROWS, 0), cells.size) if row in words}
    for row, text in reversed(foot.items()):
        if _STATISTIC.fullmatch(text) and list(words.values()).count(text) == 1:
            labels[row] = text
        elif row not in labels and cells.kind is None and len(text) < 20:
            break
    return labels


def _ends_with_its_sum(series: Series) -> bool:
    integers = series.column.integers
    if len(series) < 5 or not series.present.all() or abs(integers[-1]) <= abs(integers[:-1][:1000]).max():
        return False
    return bool(sum(integers[:-1].tolist()) == integers[-1])


def _blanked(series: Series, labels: dict[int, str]) -> Series:
    present = series.present.copy()
    present[list(labels)] = False
    return replace(series, present=present, unread={**series.unread, **{r: one_line(t, 30) for r, t in labels.items()}})
