"""Times that only the whole column gives away: 45322, 10.2023, 2008/09, Q1 2023, Week 3, 24/01/15."""

import re
from collections.abc import Collection

from leastwise.data.dates import MONTHS, DateOrder, bare_date, read_moment
from leastwise.data.units import find_unit
from leastwise.problems import AmbiguityError, LeastwiseError
from leastwise_prompts import lookup

Respelt = dict[str, str]


def _all(pattern: str, cells: Collection[str]) -> list[re.Match[str]]:
    found = []
    for cell in cells:
        if not (match := re.fullmatch(pattern, cell, re.IGNORECASE)):
            return []
        found.append(match)
    return found


def respell(name: str, cells: Collection[str], order: DateOrder | None) -> Respelt:
    """Each distinct cell in a form that has one reading, if they all share one of these forms."""
    if re.fullmatch(lookup("words.date_pattern"), name, re.IGNORECASE) and all(map(bare_date, cells)):
        return {cell: bare_date(cell) or cell for cell in cells}
    _refuse_without_years(name, cells)
    dotted = _all(r"(0?[1-9]|1[0-2])\.((?:19|20)\d\d)", cells)
    if any(found[1][0] == "0" for found in dotted) or (dotted and re.search("month|monat|date|datum", name.lower())):
        return {found[0]: f"{found[1]}/{found[2]}" for found in dotted}
    seasons = _all(r"(\d{4})[-/–](?:\d\d)?(\d\d)", cells)
    if len(seasons) > 1 and all((int(found[1]) + 1) % 100 == int(found[2]) for found in seasons):
        return {found[0]: found[1] for found in seasons}
    counted = _all(r"([a-z]{3,}) ?(\d{1,9})", cells)
    if (
        len(units := {find_unit(found[1]) for found in counted}) == 1
        and (unit := units.pop())
        and unit.dimension == "time"
    ):
        return {found[0]: found[2] for found in counted}
    return _year_first(name, _all(r"(\d\d)[-/.](\d\d)[-/.](\d\d)", cells), order)


def _refuse_without_years(name: str, cells: Collection[str]) -> None:
    day_first = _all(r"(\d\d?)(?:st|nd|rd|th)?[-. ]*([a-z]{3,9})\.?", cells)
    month_first = _all(r"([a-z]{3,9})\.?([- ])(\d\d?)(?:st|nd|rd|th)?", cells)
    months = {found[2].lower() for found in day_first} | {found[1].lower() for found in month_first}
    numbers = {int(found[3]) for found in month_first}
    # Jan-24, Feb-24 are months of a year, but Jan-15, Jan-16 may well be days.
    are_days = (
        day_first
        or any(found[2] == " " for found in month_first)
        or (len(numbers) > len(months) and max(numbers) <= 31)
    )
    if months and months <= MONTHS.keys() and are_days:
        raise LeastwiseError("ambiguous_table", "no_year", column=name, text=next(iter(cells)))


def _year_first(name: str, short: list[re.Match[str]], order: DateOrder | None) -> Respelt:
    respelt = {found[0]: f"{found[3]}.{found[2]}.{found[1]}" for found in short}
    if order == "ymd":
        return respelt
    firsts, lasts = ({found[part] for found in short} for part in (1, 3))
    if (
        not order
        and len(firsts) < len(lasts)
        and firsts - {"01", "30", "31"}
        and all(map(read_moment, respelt.values()))
    ):
        raise AmbiguityError("year_order", "date_order", ["dmy", "mdy", "ymd"], column=name, text=short[0][0])
    return {}
