"""A column of durations or times of day, as numbers of one unit."""

import re
from dataclasses import replace
from fractions import Fraction

import numpy as np

from leastwise.data.cells import Cells
from leastwise.data.column import Column
from leastwise.data.cycles import laps_in_sequence
from leastwise.data.dates import DAY_SECONDS
from leastwise.data.durations import Duration, read_duration
from leastwise.data.numbers import read_number
from leastwise.data.sorts import Sort, unmarked
from leastwise.data.table import Series
from leastwise.data.units import Unit, find_unit
from leastwise.data.variable import Variable
from leastwise.data.vocabulary import is_word_for
from leastwise.problems import LeastwiseError

_PICTURES = {r"\bh+:mm": "hour", r"\bm+:ss": "minute"}  # as in "pace (mm:ss)"
_LONGEST_IN = {"second": 5 * 60, "minute": 6 * 3600}


def read_durations(cells: Cells) -> Series:
    found = cells.distinct(Sort.DURATION, Sort.NUMBER)
    texts = [unmarked(text) for text in found.texts]
    read = [read_duration(text) for text in texts]
    if all(re.fullmatch(r"\d+:\d\d[.,]\d+", text) for text in texts if ":" in text) and any(":" in t for t in texts):
        read = [duration or _bare_seconds(text) for text, duration in zip(texts, read, strict=True)]
    durations = [duration for duration in read if duration]
    kept = np.array([duration is not None for duration in read])[found.codes]
    if not durations:
        return cells.series(Variable(cells.name), found.rows[kept], Column.of([]))

    variable, unit = _unit_of(cells.name, durations)
    values = Column.of([duration.in_unit(unit) if duration else Fraction(0) for duration in read])
    example = next(place for place, duration in enumerate(read) if duration)
    cells.note("read_as", text=texts[example], meant=f"{float(values[example]):.6g}")
    values = values.take(found.codes[kept])
    series = cells.series(variable, found.rows[kept], values)
    day = Duration(DAY_SECONDS, is_open=durations[0].is_open).in_unit(unit)
    if run_on := _past(cells, series, day):
        cells.note("past_midnight")
        return run_on
    lacks_halves = (unit is None or unit.name == "hour") and not any(duration.is_of_day for duration in durations)
    if lacks_halves and (run_on := _past(cells, series, day / 2, start=1)):
        is_even = len(np.unique(np.diff(run_on.known.integers))) == 1  # as readings on a clock are
        if not (is_even and any(is_word_for(kind, variable.label) for kind in ("clock", "time"))):
            raise LeastwiseError("ambiguous_table", "clock_or_length", column=cells.name, text=texts[example])
        cells.note("past_twelve")
        return run_on
    return series


def _past(cells: Cells, series: Series, cycle: Fraction, start: int = 0) -> Series | None:
    """The times counted on, if they go steadily round a clock that starts again after so long."""
    known = series.known
    steps = cycle / known.step
    if steps.denominator > 1 or not start <= known.low <= known.high < start + cycle:
        return None
    if not (rounds := laps_in_sequence(known.integers, int(steps))).any():
        return None
    values = Column(known.integers + rounds * int(steps), known.step)
    return cells.series(replace(series.variable, cycle=int(cycle)), np.flatnonzero(series.present), values)


def _bare_seconds(text: str) -> Duration | None:
    """Beside 1:02.5, a time under a minute is written 58.3."""
    number = read_number(text)
    return Duration(number.value()) if number and not number.suffix and 0 < number.value() < 60 else None


def _unit_of(name: str, durations: list[Duration]) -> tuple[Variable, Unit | None]:
    """The unit that the name states, or else one that suits the sizes. For 27:20 alone, the number needs none."""
    variable = Variable(name)
    pictured = next((unit for picture, unit in _PICTURES.items() if re.search(picture, name, re.IGNORECASE)), None)
    if variable.unit and variable.unit.dimension == "time" and not pictured:
        return variable, variable.unit
    longest = max(abs(float(duration.seconds)) for duration in durations)
    if pictured:
        unit = pictured
    elif all(duration.is_open for duration in durations):
        return variable, None
    elif any(duration.is_of_day for duration in durations):
        unit = "hour"
    elif any(duration.is_open for duration in durations):
        unit = "minute"  # beside 1:07:30, 56:40 is minutes and seconds
    else:
        unit = next((unit for unit, most in _LONGEST_IN.items() if longest < most), "hour")
    return Variable(f"{variable.label if pictured else name} ({unit}s)"), find_unit(unit)
