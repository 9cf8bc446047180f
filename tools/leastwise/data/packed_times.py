"""Numbers that are really times: 202209, 20240131, 10.2023, a spreadsheet's 45322, and years 99, 00."""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np

from leastwise.data.calendar_columns import read_moments
from leastwise.data.cells import Cells, Distinct
from leastwise.data.column import Column, multiply
from leastwise.data.cycles import laps_in_sequence
from leastwise.data.dates import DAY_SECONDS, DateOrder, read_moment, to_datetime
from leastwise.data.short_years import across_centuries
from leastwise.data.sorts import Sort
from leastwise.data.table import Series
from leastwise.data.variable import Variable
from leastwise.data.vocabulary import is_word_for

_YEAR = r"((?:1[6-9]|20)\d\d)"
_SAMPLE = 20
_FEWEST_UNNAMED = 4  # fewer numbers could look like dates by chance

# How each is written, how it would be read, and the kind of name that it needs, if it does not speak for itself.
_FORMS = (
    (rf"{_YEAR}(\d\d)", r"\1-W\2", "week"),
    (rf"{_YEAR}\.?([1-4])", r"\1-Q\2", "quarter"),
    (rf"{_YEAR}(\d\d)", r"\1-\2", None),
    (rf"{_YEAR}(\d\d)(\d\d)", r"\1-\2-\3", None),
    (rf"(\d\d)\.{_YEAR}", r"\2-\1", None),
    (rf"(\d\d?)\.{_YEAR}", r"\1/\2", "month"),
    (rf"{_YEAR}\.(\d\d)", r"\1-\2", None),
    (r"(\d\d)(\d\d)(\d\d)", r"\1/\2/\3", "date"),
)
# For a column called "date": the range of its numbers, how many make a day, and which is the start of 1970.
_COUNTS_OF_DAYS = (
    (10_000, 70_000, 1, 25_569),
    (10**8, 5 * 10**9, DAY_SECONDS, 0),
    (10**11, 5 * 10**12, 1000 * DAY_SECONDS, 0),
)


def could_be_times(series: Series) -> bool:
    """A quick test that rules out most columns of a program's numbers."""
    first = series.column[int(series.present.argmax())]
    return _is_named_as_time(series.name) or (first.denominator == 1 and bool(re.match(rf"{_YEAR}\d\d", str(first))))


def _is_named_as_time(name: str) -> bool:
    return any(is_word_for(kind, name) for kind in ("date", "month", "week", "quarter", "clock", "time"))


def as_times(cells: Cells, series: Series, order: DateOrder | None) -> Series:
    """The column as dates or months, if that is what its numbers are."""
    if not series.known or series.known.low < 0:
        return series
    return (
        _spelt_out(cells, series, order)
        or _days_with_clocks(cells, series)
        or _counted_days(cells, series)
        or _days_of_years(cells, series)
        or _clock_times(cells, series)
        or across_centuries(cells, series)
        or series
    )


def _spelt_out(cells: Cells, series: Series, order: DateOrder | None) -> Series | None:
    sample = [cells.texts[row] for row in np.flatnonzero(series.present)[:_SAMPLE].tolist()]
    is_named = _is_named_as_time(cells.name)
    for written, meant, needed in _FORMS:
        if not all(re.fullmatch(written, _with_october(text)) for text in sample):
            continue
        if needed and not is_word_for(needed, cells.name):
            continue
        found = cells.distinct(Sort.NUMBER)
        is_named_well = is_word_for("month", cells.name) if "." in sample[0] else is_named
        if (is_named_well or needed or _speak_for_themselves(found.texts)) and (
            texts := _respelt(found, written, meant, is_named)
        ):
            cells.note("read_as", text=found.texts[0], meant=texts[0])
            return read_moments(cells, found._replace(texts=texts), order)
    return None


def _speak_for_themselves(texts: list[str]) -> bool:
    """10.2023 and 2023.11 could be measurements, but not beside 01.2024, or 2023.12 and 2024.01."""
    if "." not in texts[0]:
        return len(texts) >= _FEWEST_UNNAMED
    turns_year = any(earlier.endswith(".12") and later.endswith(".01") for earlier, later in pairwise(texts))
    return turns_year or any(text.startswith("0") for text in texts)


def _with_october(text: str) -> str:
    """A spreadsheet drops the last zero of 2023.10."""
    return f"{text}0" if re.fullmatch(r"\d{4}\.1", text) else text


def _respelt(found: Distinct, written: str, meant: str, is_named: bool) -> list[str] | None:
    texts = []
    for text in found.texts:
        parts = re.fullmatch(written, text) or re.fullmatch(written, _with_october(text))
        is_year_total = is_named and bool(re.fullmatch(r"\d{4}13", text)) and "W" not in meant
        has_year_first = parts and "/" in meant and read_moment(f"20{parts.expand(meant)}")
        if not parts or not (read_moment(parts.expand(meant)) or is_year_total or has_year_first):
            return None
        texts.append(parts.expand(meant))
    return texts


def _days_with_clocks(cells: Cells, series: Series) -> Series | None:
    """20240131 followed by the hour, and perhaps the minute and the second."""
    known = series.known
    clock_digits = len(str(known.low)) - 8
    is_telling = _is_named_as_time(cells.name) or known.distinct(_FEWEST_UNNAMED) == _FEWEST_UNNAMED
    if (
        known.step != 1
        or clock_digits not in (2, 4, 6)
        or known.high >= 21 * 10 ** (6 + clock_digits)
        or not is_telling
    ):
        return None
    days, clocks = np.divmod(known.integers * 10 ** (6 - clock_digits), 10**6)
    hours, minutes, seconds = clocks // 10_000, clocks // 100 % 100, clocks % 100
    if days.min() < 19_000_000 or hours.max() > 24 or max(minutes.max(), seconds.max()) > 59:
        return None
    distinct, codes = np.unique(days, return_inverse=True)
    texts = [f"{day // 10_000}-{day // 100 % 100:02}-{day % 100:02}" for day in distinct.tolist()]
    if not all(map(read_moment, texts)):
        return None
    cells.note("read_as", text=str(known[0]), meant=f"{texts[codes[0]]} {hours[0]}:{minutes[0]:02}")
    found = Distinct(np.flatnonzero(series.present), texts, codes)
    return read_moments(cells, found, None, ((hours * 60 + minutes) * 60 + seconds) * 10**6)


def _counted_days(cells: Cells, series: Series) -> Series | None:
    known = series.known
    for low, high, per_day, at_1970 in _COUNTS_OF_DAYS if is_word_for("date", cells.name) else ():
        if low <= known.low and known.high < high:
            step = series.column.step
            integers = multiply(series.column.integers, step.numerator) - at_1970 * step.denominator
            days = Column(integers, Fraction(1, step.denominator * per_day))
            first = int(series.present.argmax())
            cells.note(
                "read_as", text=cells.texts[first], meant=str(to_datetime(days[first])).removesuffix(" 00:00:00")
            )
            return replace(series, variable=Variable(cells.name, "date"), column=days)
    return None


def _days_of_years(cells: Cells, series: Series) -> Series | None:
    """2024032 is the 32nd day of 2024."""
    known = series.known
    if known.step != 1 or not 1_800_000 < known.low <= known.high < 2_100_000 or not _is_named_as_time(cells.name):
        return None
    years, days = np.divmod(known.integers, 1000)
    if days.min() < 1 or days.max() > 366:
        return None
    values = Column((years - 1970).astype("datetime64[Y]").astype("datetime64[D]").astype(np.int64) + days - 1)
    cells.note("read_as", text=str(known[0]), meant=str(to_datetime(values[0]))[:10])
    return cells.series(Variable(cells.name, "date"), np.flatnonzero(series.present), values)


def _clock_times(cells: Cells, series: Series) -> Series | None:
    """In a column called "time", 0930 gives away that 1015 is a quarter past ten."""
    known, rows = series.known, np.flatnonzero(series.present)
    if known.step != 1 or known.high > 2400 or not is_word_for("clock", cells.name):
        return None
    hours, minutes = np.divmod(known.integers, 100)
    if (
        known.low >= 1000
        or minutes.max() > 59
        or (cells.texts.lengths[rows] != 4).any()
        or cells.texts[rows[hours.argmin()]][0] != "0"
    ):
        return None
    minutes += hours * 60
    values = Column(minutes + laps_in_sequence(minutes, 24 * 60) * 24 * 60, Fraction(1, 60))
    cells.note("read_as", text=cells.texts[rows[0]], meant=f"{float(values[0]):.6g}")
    return cells.series(Variable(f"{Variable(cells.name).label} (hours)"), rows, values)
