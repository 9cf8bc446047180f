"""A column of dates or periods. Much shows only in the whole: the order of day and month, the century, a new year."""

import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from fractions import Fraction
from typing import TypeVar

import numpy as np

from leastwise.data.cells import Cells, Distinct, distinct_texts
from leastwise.data.column import Column, Integers
from leastwise.data.cycles import century_too_late, laps, run_on
from leastwise.data.dates import (
    DAY_SECONDS,
    MONTH_NAMES,
    MONTHS,
    DateOrder,
    Kind,
    Moment,
    clock_microseconds,
    find_clock,
    month_of,
    months_later,
    read_moment,
    read_yearless,
)
from leastwise.data.grid import Texts
from leastwise.data.running_counts import past_new_year
from leastwise.data.sorts import SEASON, Sort, read_counted, unmarked
from leastwise.data.table import Series
from leastwise.data.text import one_line
from leastwise.data.variable import Variable
from leastwise.data.vocabulary import has_word_for
from leastwise.problems import AmbiguityError, LeastwiseError

_Read = TypeVar("_Read")

_MILLION = 10**6
_SHORT_DATE = re.compile(r"^(\d\d)[-/.](\d\d)[-/.](\d\d)$")


def read_times(cells: Cells, order: DateOrder | None, reword: Callable[[str], str] = str) -> Series:
    found, clocks = _days_and_clocks(cells)
    texts = [reword(unmarked(text)) for text in found.texts]
    if numbered := _seasons(cells, found, texts) or _counts(cells, found, texts):
        return numbered
    if days := _without_years(cells.name, texts):
        return read_days_of_year(cells, found, days)
    return read_moments(cells, found._replace(texts=texts), order, clocks)


def _each(read: Callable[[str], _Read | None], texts: list[str]) -> list[_Read]:
    """What each text reads as; nothing, as soon as one is not of that form."""
    found = []
    for text in texts:
        if not (value := read(text)):
            return []
        found.append(value)
    return found


def _days_and_clocks(cells: Cells) -> tuple[Distinct, Integers]:
    """Far fewer days differ than moments, so each cell's time of day is read apart, in microseconds."""
    texts, clocks = cells.texts, np.zeros(len(cells), dtype=np.int64)
    lengths = texts.lengths.copy()
    for rows in cells.alike(Sort.TIME):
        clock, offsets = find_clock(unmarked(texts[rows[0]])), texts.digit_offsets(rows[0])
        if clock and not re.search(r"[^\D0-9]", clock.string):
            clocks[rows] = _clocks(texts.take(rows), clock, offsets)
            lengths[rows] = _offsets_of("hour", clock, offsets)[0]
    rows = np.flatnonzero(cells.holding(Sort.TIME))
    found = distinct_texts(replace(texts, lengths=lengths).take(rows), rows)
    return found._replace(texts=[re.sub(r"(?i)(?<=\d)t$|,? at$|[,:]$", "", text) for text in found.texts]), clocks[rows]


def _clocks(texts: Texts, clock: re.Match[str], offsets: list[int]) -> Integers:
    return clock_microseconds(clock, lambda part: texts.integers(_offsets_of(part, clock, offsets)))


def _offsets_of(part: str, clock: re.Match[str], offsets: list[int]) -> list[int]:
    digits_before = sum(map(str.isdecimal, clock.string[: clock.start(part)]))
    return offsets[digits_before : digits_before + len(clock[part] or "")]


def _seasons(cells: Cells, found: Distinct, texts: list[str]) -> Series | None:
    """2008/09 and 2010-2014 count as their first year."""
    spans = _each(SEASON.fullmatch, texts)
    follow_on = len(spans) > 1 and all((int(span[1]) + 1) % 100 == int(span[2]) for span in spans)
    if not spans or (not follow_on and any(map(read_moment, texts))):
        return None
    cells.note("read_as", text=texts[0], meant=spans[0][1])
    years = np.array([int(span[1]) for span in spans])
    return cells.series(Variable(cells.name), found.rows, Column(years[found.codes]))


def _counts(cells: Cells, found: Distinct, texts: list[str]) -> Series | None:
    """Week 1, Week 2 and so on."""
    if not (counted := _each(read_counted, texts)):
        return None
    first, *others = dict.fromkeys(unit for unit, _ in counted)
    if others:
        raise LeastwiseError("ambiguous_table", "mixed_units", column=cells.name, first=first, second=others[0])
    cells.note("read_as", text=texts[0], meant=counted[0][1])
    counts = np.array([count for _, count in counted])[found.codes]
    return past_new_year(cells, cells.series(Variable(cells.name), found.rows, Column(counts)), first)


def _without_years(name: str, texts: list[str]) -> list[tuple[int, int]] | None:
    """Each text's month and day, if they are all such as 15 Jan. Jan-15 could also be a month of 2015."""
    if not (days := _each(read_yearless, texts)):
        return None
    months, numbers = (set(part) for part in zip(*days, strict=True))
    if all(re.fullmatch(r"[^\W\d]+-\d\d", text) for text in texts):
        if len(numbers) <= len(months):
            return None
    elif len(numbers) >= len(months) or not all(re.fullmatch(r"[^\W\d]+ [1-3]\d", text) for text in texts):
        return days
    raise LeastwiseError("ambiguous_table", "day_or_year", column=name, text=one_line(texts[0]))


def read_days_of_year(cells: Cells, found: Distinct, days: list[tuple[int, int]]) -> Series:
    """Dates with no year are put in the latest years that hold a 29 February only if they do."""
    years = laps(np.array([month * 31 + day for month, day in days])[found.codes], 12 * 31)
    dated = sorted(set(zip(years.tolist(), found.codes.tolist(), strict=True)))
    for first_year in range(date.today().year - int(years.max()), 1900, -1):
        moments = {
            (year, code): read_moment(f"{days[code][1]} {MONTH_NAMES[days[code][0] - 1]} {first_year + year}")
            for year, code in dated
        }
        known = {key: int(moment.value("dmy")) for key, moment in moments.items() if moment}
        leap_day = read_moment(f"29 Feb {first_year + int(years.max())}")
        passes_leap_day = leap_day and known and min(known.values()) < leap_day.value("dmy") < max(known.values())
        if len(known) == len(dated) and (not passes_leap_day or (2, 29) in days):
            cells.note("no_year", year=first_year)
            counts = [known[key] for key in zip(years.tolist(), found.codes.tolist(), strict=True)]
            return cells.series(Variable(cells.name, "date"), found.rows, Column(np.array(counts)))
    raise LeastwiseError("ambiguous_table", "day_or_year", column=cells.name, text=one_line(found.texts[0]))


def _has_year_first(name: str, texts: list[str], order: DateOrder | None) -> bool:
    short = _each(_SHORT_DATE.fullmatch, texts)
    if order or not short:
        return order == "ymd"
    firsts, lasts = ({found[part] for found in short} for part in (1, 3))
    is_possible = all(read_moment(f"20{found[1]}-{found[2]}-{found[3]}") for found in short)
    if is_possible and not any(map(read_moment, texts)):
        return True
    if is_possible and len(firsts) < len(lasts) and firsts - {"01", "30", "31"}:
        raise AmbiguityError("year_order", "date_order", ["dmy", "mdy", "ymd"], column=name, text=texts[0])
    return False


def read_moments(cells: Cells, found: Distinct, order: DateOrder | None, clocks: Integers | None = None) -> Series:
    """Cells of the commonest kind are read, so that the quarters or years that sum up some months are left out."""
    if _has_year_first(cells.name, found.texts, order):
        found = found._replace(texts=[_SHORT_DATE.sub(r"\3.\2.\1", text) for text in found.texts])
    read = [read_moment(text) or _month_of_short_year(text) for text in found.texts]
    kinds: Counter[tuple[Kind, bool]] = Counter()
    for moment, count in zip(read, np.bincount(found.codes).tolist(), strict=True):
        if moment:
            kinds[moment.kind, moment.is_quarter] += count
    if not kinds:
        raise LeastwiseError("unreadable_table", "text_column", column=cells.name, text=one_line(found.texts[0], 30))
    # "Jan-Mar" is a quarter, but not among "Feb-Apr" and "Mar-May".
    is_rolling = all(re.match(r"[^\W\d]{3,} ?(?:-|to) ?[^\W\d]", text) for text in found.texts)
    kind, in_quarters = kinds.most_common(1)[0][0]
    moments = {
        code: moment
        for code, moment in enumerate(read)
        if moment and moment.kind == kind and (moment.is_quarter == in_quarters or is_rolling)
    }
    order = order if order in ("dmy", "mdy") else _order(cells, moments, found.texts)
    counts = {
        code: moment.readings[order or "dmy"] for code, moment in moments.items() if (order or "dmy") in moment.readings
    }
    kept = np.isin(found.codes, list(counts))
    codes = found.codes[kept]
    if kind != "month" and len(codes) and not any(re.search(r"\d{4}", found.texts[code]) for code in counts):
        counts = _in_their_century(cells, kind, counts, codes)
    fineness = _MILLION if kind == "date" else 1
    values = np.array([int(counts.get(code, 0) * fineness) for code in range(len(read))])[codes]
    if kind == "date":
        column = _in_days(values if clocks is None else values + clocks[kept])
    else:
        column = Column(np.array(run_on(values.tolist())) if kind == "month" else values)
    if kind == "month" and column.high > 12:
        cells.note("run_on", units="months")
    variable = Variable(
        cells.name, kind, date_order=order, in_quarters=in_quarters and not (is_rolling and len(kinds) > 1)
    )
    return cells.series(variable, found.rows[kept], column)


def _in_days(microseconds: Integers) -> Column:
    step = math.gcd(DAY_SECONDS * _MILLION, int(np.gcd.reduce(microseconds)))
    return Column(microseconds // step, Fraction(step, DAY_SECONDS * _MILLION))


def _month_of_short_year(text: str) -> Moment | None:
    """Jan 98, in a column that is known not to hold days."""
    month, _, year = text.partition(" ")
    return read_moment(f"{month}-{year}") if month.lower() in MONTHS and len(year) == 2 else None


def _order(cells: Cells, moments: dict[int, Moment], texts: list[str]) -> DateOrder | None:
    insisted = {next(iter(moment.readings)) for moment in moments.values() if len(moment.readings) == 1}
    doubtful = next((texts[code] for code, moment in moments.items() if moment.in_doubt), None)
    if len(insisted) == 2 or (doubtful and not insisted):
        example = one_line(doubtful or texts[next(iter(moments))])
        raise AmbiguityError("date_order", "date_order", ["dmy", "mdy"], column=cells.name, text=example)
    order = next(iter(insisted), None)
    if order and doubtful:
        cells.note(order)
    return order


def _in_their_century(
    cells: Cells, kind: Kind, counts: dict[int, Fraction | int], codes: Integers
) -> dict[int, Fraction | int]:
    """Two-digit years are 1950 to 2049, unless that would tear the column in two, or put a birth in the future."""
    years = np.zeros(codes.max() + 1, dtype=np.int64)
    for code, count in counts.items():
        years[code] = ((month_of(Fraction(count, DAY_SECONDS)) if kind == "date" else count) - 1) // 12
    too_late = century_too_late(years[codes])
    if has_word_for("birth", cells.name):
        too_late |= years[codes] > date.today().year
    if not too_late.any():
        return counts
    cells.note("century", year=int(years[codes[too_late]].min()) - 100)
    return counts | {
        code: months_later(Fraction(counts[code], DAY_SECONDS), -1200) * DAY_SECONDS
        if kind == "date"
        else counts[code] - 1200
        for code in set(codes[too_late].tolist())
    }
