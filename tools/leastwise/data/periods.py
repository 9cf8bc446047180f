"""A column of years beside one of months or quarters. Together they are one column of time, which is added."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from leastwise.data.column import Column, Integers
from leastwise.data.table import Series, Table, Unusable
from leastwise.data.text import match_key
from leastwise.data.variable import Variable
from leastwise.data.vocabulary import is_word_for
from leastwise_prompts import lookup

Columns = Sequence[Series | Unusable]

_NAME: str = lookup("words.joined_period")
_QUARTER = re.compile(r"(?:q|qtr|quarter)\.? ?([1-4])", re.IGNORECASE)


def with_period(table: Table, wanted: Collection[str]) -> Table:
    """Within one year the months need no help, unless the rows are to join others that have the column."""
    columns = table.columns
    is_dated = any(isinstance(c, Series) and c.variable.kind in ("date", "month_year") for c in columns)
    if is_dated or _place_of_period(columns) is not None or not (parts := _parts(columns)):
        return table
    year, season = (columns[place].usable() for place in parts)
    is_needed = year.known.span or match_key(_NAME) in map(match_key, wanted)
    if not is_needed or not (period := _joined(year, season)):
        return table
    note = ("joined", {"year": year.name, "season": season.name, "name": _NAME})
    return replace(table, columns=(*columns, period), notes=(*table.notes, note))


def joined_places(columns: Columns) -> tuple[int, tuple[int, int]] | None:
    """Where the column of time is, and the two that it was made from."""
    place = _place_of_period(columns)
    if place is None or not isinstance(period := columns[place], Series) or period.variable.kind != "month_year":
        return None
    return (place, parts) if (parts := _parts(columns)) else None


def as_one_time(columns: Columns, xs: Sequence[int]) -> list[int]:
    """The predictors, with the column of time in place of any two that tell the time between them."""
    if joined := joined_places(columns):
        period, parts = joined
        if len({period, *parts} & set(xs)) > 1:
            return list(dict.fromkeys(period if x in parts else x for x in xs))
    return list(xs)


def are_side_by_side(columns: Columns, xs: Sequence[int]) -> bool:
    """Whether nothing stands between the year and the season, so that a case's values for them can be joined."""
    joined = joined_places(columns)
    places = [place for place, x in enumerate(xs) if joined and x in joined[1]]
    return len(places) != 2 or places[1] - places[0] == 1


def joined_case(case: Sequence[str], variables: Sequence[Variable]) -> Sequence[str]:
    """A case that gives the year and the season apart, with the two as one value."""
    place = next((place for place, variable in enumerate(variables) if variable.name == _NAME), None)
    if place is None or len(case) != len(variables) + 1:
        return case
    year, season = sorted(map(str.strip, case[place : place + 2]), key=lambda text: not re.fullmatch(r"\d{4}", text))
    prefix = "Q" if variables[place].in_quarters else "M"
    period = f"{year} {prefix}{season}" if season.isdecimal() else f"{season} {year}"
    return [*case[:place], period, *case[place + 2 :]]


def _place_of_period(columns: Columns) -> int | None:
    return next((place for place, column in enumerate(columns) if match_key(column.name) == match_key(_NAME)), None)


def _parts(columns: Columns) -> tuple[int, int] | None:
    """The one column of years, and the one of months or else of quarters."""
    held = {place: series for place, c in enumerate(columns) if (series := c if isinstance(c, Series) else c.cells)}
    years = [place for place, series in held.items() if _counts(series, "year", 1500, 2500)]
    if len(years) != 1:
        return None
    months = [p for p, series in held.items() if series.variable.kind == "month" or _counts(series, "month", 1, 12)]
    seasons = months or [place for place, series in held.items() if _holds_quarters(series)]
    is_of_one_thing = len(seasons) == 1 and _subject(held[years[0]]) in ("", _subject(held[seasons[0]]))
    return (years[0], seasons[0]) if is_of_one_thing else None


def _subject(series: Series) -> str:
    """The "model" of "Model year", which has nothing to do with a "Sale month"."""
    return " ".join(re.split(r"[ _]", series.name.lower())[:-1])


def _counts(series: Series, kind: str, low: int, high: int) -> bool:
    if series.variable.kind != "number" or not is_word_for(kind, series.name) or not (known := series.known):
        return False
    return known.step == 1 and low <= known.low and known.high <= high


def _holds_quarters(series: Series) -> bool:
    levels = series.variable.levels
    return all(map(_QUARTER.fullmatch, levels)) if levels else _counts(series, "quarter", 1, 4)


def _joined(year: Series, season: Series) -> Series | None:
    in_quarters = season.variable.kind != "month" and _holds_quarters(season)
    counts = np.where(season.present, season.column.integers, 0)
    if levels := season.variable.levels:
        counts = np.array([int(level[-1]) for level in levels])[counts]
    months = counts * 3 - 2 if in_quarters else (counts - 1) % 12 + 1
    # A year that is written only beside its first season holds until the next.
    latest = np.maximum.accumulate(np.where(year.present, np.arange(len(year)), 0))
    values, present = year.column.integers[latest] * 12 + months, season.present & year.present[latest]
    if not (np.diff(values[present]) > 0).all():
        present &= year.present
    if np.count_nonzero(present) * 2 <= len(season.known) or _is_fiscal(values[present], 3 if in_quarters else 1):
        return None
    variable = Variable(_NAME, "month_year", in_quarters=in_quarters)
    return Series(variable, Column(values), present, {**season.unread, **year.unread})


def _is_fiscal(values: Integers, step: int) -> bool:
    """Whether the rows run from December to January under one year, and change year at another month."""
    steps = np.unique(np.diff(values)).tolist()
    return steps in ([step - 12, step, step + 12], [-step - 12, -step, -step + 12])
