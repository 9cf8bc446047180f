"""Numbered periods that start again within a column: weeks 51, 52, 1 and hours 22, 23, 0."""

import re
from dataclasses import replace

import numpy as np

from leastwise.data.cells import Cells
from leastwise.data.column import Column, Integers
from leastwise.data.cycles import laps, laps_in_sequence, steps_evenly
from leastwise.data.table import Series
from leastwise.data.variable import Variable
from leastwise.problems import LeastwiseError

_OF_YEARS = {"week": (52, 53), "month": (12,), "quarter": (4,)}
# Each of these may as well be an amount, so it takes more to show that it goes round.
_OF_OTHERS = {"hour": (12, 24), "hr": (12, 24), "time": (12, 24), "minute": (60,), "day": (28, 29, 30, 31, 365, 366)}
_SHORT_NAMES = {"wk": "week", "kw": "week", "cw": "week"}
_QUALIFIER = re.compile(r"^(?:calendar|iso)[ _]|[ _](?:of (?:the )?(?:day|year)|number|no\.?|#)$")
_LONGEST = 366
_STEPS_TO_A_ROUND = 12


def past_new_year(cells: Cells, series: Series, unit: str) -> Series:
    """Weeks 51, 52, 1 as 51, 52, 53; and so for months and quarters."""
    counts = series.known.integers
    cycle = next((cycle for cycle in _OF_YEARS.get(unit, ()) if counts.max() <= cycle), None)
    if not cycle or counts.min() < 1 or not (years := laps(counts, cycle)).any():
        return series
    cells.note("run_on", units=f"{unit}s")
    return _counted_on(cells, series, years, cycle)


def _period_named(variable: Variable) -> str:
    """ "Week number" and "Hour (UTC)" name periods, and "time (min)" is an amount."""
    name = variable.name if variable.measure.unit else variable.label
    word = _QUALIFIER.sub("", name.lower())
    return _SHORT_NAMES.get(word, word)


def _refuse_unless_close(cells: Cells, counts: Integers, cycle: int) -> None:
    """Unsorted amounts, as of hours of study, can go round by chance; but seldom in very short steps."""
    steps = np.diff(counts) % cycle
    if np.minimum(steps, cycle - steps).max() * _STEPS_TO_A_ROUND > cycle:
        raise LeastwiseError("ambiguous_table", "round_or_amount", column=cells.name, text=int(counts.min()))


def running_on(cells: Cells, series: Series, has_years: bool) -> Series:
    """A column named for a period, whose numbers pass the end of one cycle and never come back to a value."""
    unit, known = _period_named(series.variable), series.known
    if unit not in (_OF_OTHERS if has_years else _OF_OTHERS | _OF_YEARS) or known.step != 1 or not known:
        return series
    if known.low < 0 or known.high > _LONGEST:
        return series
    counts = known.integers[np.diff(known.integers, prepend=-1) != 0]  # neighbouring rows may share a period
    if not 2 < len(counts) <= _LONGEST or len(set(counts.tolist())) < len(counts):
        return series
    falls = np.count_nonzero(np.diff(counts) < 0)
    if unit in _OF_YEARS:
        if falls not in (1, len(counts) - 2):
            return series
        if unit == "month" and known.high <= 12 and laps(counts, 12).any() and not steps_evenly(counts, 12):
            _refuse_unless_close(cells, counts, 12)
        return past_new_year(cells, series, unit)
    for cycle in _OF_OTHERS[unit]:
        is_steady = known.high <= cycle and known.span < cycle and (unit == "hour" or steps_evenly(counts, cycle))
        if is_steady and (rounds := laps_in_sequence(known.integers, cycle)).max() == 1:
            if not steps_evenly(counts, cycle):
                _refuse_unless_close(cells, counts, cycle)
            cells.note("counted_on", cycle=cycle, text=int(known.low), meant=int(known.low) + cycle)
            return _counted_on(cells, series, rounds, cycle)
    return series


def _counted_on(cells: Cells, series: Series, rounds: Integers, cycle: int) -> Series:
    counts = Column(series.known.integers + rounds * cycle)
    return cells.series(replace(series.variable, cycle=cycle), np.flatnonzero(series.present), counts)
