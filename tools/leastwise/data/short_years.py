"""Years written with two digits: 97, 98, 99, 00, and seasons such as 99/00."""

import re
from dataclasses import replace

import numpy as np

from leastwise.data.cells import Cells
from leastwise.data.column import Column, Integers
from leastwise.data.cycles import after_widest_gap, century_too_late, laps_in_sequence, steps_evenly
from leastwise.data.sorts import Sort, unmarked
from leastwise.data.table import Series
from leastwise.data.variable import Variable
from leastwise.data.vocabulary import is_word_for
from leastwise.problems import LeastwiseError

_CENTURY = 100
_SEASON = re.compile(r"['’]?([0-9]{2}) ?([-/–]) ?['’]?([0-9]{2})")
_FEWEST_UNNAMED = 3
_WIDE_GAP = 75
_LATEST_UNNAMED = 30


def across_centuries(cells: Cells, series: Series) -> Series | None:
    """Years within one century stay as they were written, since their differences are right."""
    known = series.known
    if known.step != 1 or known.low > 30 or not 70 <= known.high < _CENTURY:
        return None
    years, rows = known.integers, np.flatnonzero(series.present)
    lowest = unmarked(cells.texts[rows[years.argmin()]])
    is_marked, is_padded = lowest.startswith(("'", "’")), len(lowest) == 2 and lowest.startswith("0")
    is_named = is_word_for("year", series.variable.label)
    if not (is_named or is_marked or (is_padded and steps_evenly(years, _CENTURY))):
        return None
    later = laps_in_sequence(years, _CENTURY)
    if later.max() != 1:
        first, gap = after_widest_gap(years)
        if gap <= 2 * (known.low + _CENTURY - known.high):
            return None
        if not is_padded and not is_marked:
            if gap < _WIDE_GAP or known.high < 90:
                return None
            raise LeastwiseError("ambiguous_table", "which_century", column=cells.name, text=lowest)
        later = years < first
    return _in_full(cells, series.variable, rows, 1900 + years + _CENTURY * later)


def short_seasons(cells: Cells) -> Series | None:
    """Each counts as its first year. With a dash, 18-19 could be a band of ages, so the name must say."""
    if not _SEASON.fullmatch(unmarked(cells.first(Sort.NUMBER) or cells.first(Sort.WORD))):
        return None
    found = cells.distinct(Sort.NUMBER if cells.counts[Sort.NUMBER] else Sort.WORD)
    spans = [span for text in found.texts if (span := _SEASON.fullmatch(unmarked(text)))]
    if len(spans) < len(found.texts) or any((int(span[1]) + 1) % _CENTURY != int(span[3]) for span in spans):
        return None
    firsts = np.array([int(span[1]) for span in spans])
    if not any(is_word_for(kind, cells.name) for kind in ("year", "season")):
        are_successive = len(spans) >= _FEWEST_UNNAMED and (np.diff(np.sort(firsts)) == 1).any()
        if ((firsts > _LATEST_UNNAMED) & (firsts < 50)).any():  # sizes, such as 36/37
            return None
        if spans[0][2] != "/" or not are_successive or (firsts.max() <= 12 and is_word_for("date", cells.name)):
            return None
    years = 1950 + (firsts[found.codes] + 50) % _CENTURY
    return _in_full(cells, Variable(cells.name), found.rows, years - _CENTURY * century_too_late(years))


def _in_full(cells: Cells, variable: Variable, rows: Integers, years: Integers) -> Series:
    cells.note("century", year=int(years.min()))
    return cells.series(replace(variable, cycle=_CENTURY), rows, Column(years))
