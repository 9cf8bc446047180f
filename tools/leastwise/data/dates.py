"""Dates, months with years, and month names."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, timedelta
from fractions import Fraction
from typing import Literal, NamedTuple, TypeVar

from leastwise.data.column import Integers
from leastwise.data.text import plain_signs
from leastwise_prompts import lookup

DateOrder = Literal["dmy", "mdy", "ymd"]
Kind = Literal["number", "month", "month_year", "date", "category"]

_Count = TypeVar("_Count", int, Integers)

DAY_SECONDS = 86_400
MONTH_NAMES: list[str] = lookup("words.months")
MONTHS = {name.lower()[:size]: number for number, name in enumerate(MONTH_NAMES, 1) for size in (3, 9)} | {"sept": 9}

_EPOCH = datetime(1970, 1, 1)
_ZONES: dict[str | None, int] = lookup("words.time_zones")
_CLOCK = re.compile(
    r"(?:t|,? +(?:at )?|(?<=[a-z]\d{4}):)(?P<hour>\d{1,2}):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:[.,](?P<decimals>\d{1,6})\d*)?)? ?(?:(?P<half>[ap])\.?m\.?)?"
    rf" ?(?P<zone>{'|'.join(map(str, _ZONES))})?(?:(?P<sign>[-+])(?P<zone_hours>\d\d?):?(?P<zone_minutes>\d\d)?)?$"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +")
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_OTHER_FORMS = (
    (re.compile(r"^([a-z]{3} \d\d?) (\d\d:\d\d:\d\d(?: [a-z]{3,4})?) (\d{4})$"), r"\1 \3 \2"),
    (re.compile(r"^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)"), r"\1-\2-\3t\4:\5:\6"),
    (re.compile(r"^(\d{4})年(\d\d?)月(\d\d?)日"), r"\1-\2-\3"),
)
_NUMERIC = re.compile(r"(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})")
_NUMERIC_MONTH = re.compile(r"([12]\d{3})(?:[-/](?=\d\d)|[- :]?m)(\d\d?)|(\d\d?)[-/]([12]\d{3})")
_PART = r"(?:(?P<letter>[qhs])(?:tr|uarter)?\.? ?(?P<count>\d)|(?P<ordinal>\d)(?:st|nd|rd|th)? ?q(?:tr|uarter)?)"
_PARTS_OF_YEARS = (
    re.compile(rf"(?:fy ?)?(?P<year>[12]\d{{3}})[-/:._ ]?{_PART}"),
    re.compile(rf"{_PART}(?:[-/ ]|, | of )(?:fy ?)?(?P<year>[12]\d{{3}})"),
    re.compile(rf"(?![hs]){_PART}(?:[-/ ]| ?'| ?fy ?|(?<=q))(?P<year>\d\d|(?<=q)[12]\d{{3}})"),
)
_WEEK_OF_YEAR = re.compile(r"([12]\d{3})[- ]?w(?:eek|k)? ?(\d\d?)|w(?:eek|k)? ?(\d\d?),?[-/ ]([12]\d{3})")
_RUN_OF_MONTHS = re.compile(r"([a-z]{3,9})(?: ?- ?| to )([a-z]{3,9}) ([12]\d{3})")


class Moment(NamedTuple):
    """A date counts seconds from 1970; a month with a year counts months from year 0; a month name is 1 to 12."""

    kind: Kind
    readings: dict[DateOrder, Fraction | int]  # by each order of day and month that makes sense of it
    is_quarter: bool = False  # written as a quarter, and counted as its first month

    @property
    def in_doubt(self) -> bool:
        return len(set(self.readings.values())) > 1

    def settled(self, order: DateOrder | None) -> "Moment":
        """With its doubt resolved, if the order of the person's dates is known."""
        return _certain(self.kind, self.readings[order]) if order in self.readings and order else self

    def value(self, order: DateOrder) -> Fraction:
        """In days for a date, else in months. The order decides only where the digits do not."""
        count = self.readings.get(order, next(iter(self.readings.values())))
        return Fraction(count, DAY_SECONDS if self.kind == "date" else 1)


def read_moment(cell: str) -> Moment | None:
    if len(cell) > 60:
        return None
    if _ISO.fullmatch(cell):  # much the commonest form, so spared the search through the others
        with suppress(ValueError):
            return _certain("date", (date.fromisoformat(cell).toordinal() - _EPOCH.toordinal()) * DAY_SECONDS)
    text = _WEEKDAY.sub("", _plain(cell))
    for written, usual in _OTHER_FORMS:
        text = written.sub(usual, text)
    if month := MONTHS.get(text.rstrip(".")):
        return _certain("month", month)
    seconds: Fraction | int = 0
    if clock := _CLOCK.search(text):
        text = text[: clock.start()]
        seconds = Fraction(clock_microseconds(clock, lambda part: int(clock[part] or 0)), 10**6)
    if found := _NUMERIC.fullmatch(text):
        first, mark, second, third = found.groups()
        if len(first) == 4:
            return _dated(seconds, dmy=(first, second, third), mdy=(first, second, third))
        if len(third) not in (2, 4):
            return None
        either = _dated(seconds, dmy=(third, second, first), mdy=(third, first, second))
        # No country writes the month first with dots.
        return _certain("date", either.readings["dmy"]) if mark == "." and either and either.in_doubt else either
    if found := _NUMERIC_MONTH.fullmatch(text):
        year, month = int(found[1] or found[4]), int(found[2] or found[3])
        return _certain("month_year", year * 12 + month) if 1 <= month <= 12 else None
    return _part_of_year(text) or _with_month_name(text, seconds)


def _part_of_year(text: str) -> Moment | None:
    """A quarter, a half, a run of months or a week of a named year, by its start."""
    if found := next(filter(None, (form.fullmatch(text) for form in _PARTS_OF_YEARS)), None):
        months = 6 if found["letter"] in ("h", "s") else 3
        first = (int(found["count"] or found["ordinal"]) - 1) * months + 1
        if not 1 <= first <= 12:
            return None
        return _certain("month_year", _year(found["year"]) * 12 + first)._replace(is_quarter=months == 3)
    if found := _WEEK_OF_YEAR.fullmatch(text):
        try:
            monday = date.fromisocalendar(int(found[1] or found[4]), int(found[2] or found[3]), 1)
        except ValueError:
            return None
        return _certain("date", (monday.toordinal() - _EPOCH.toordinal()) * DAY_SECONDS)
    if (found := _RUN_OF_MONTHS.fullmatch(text)) and found[1] in MONTHS and found[2] in MONTHS:
        first, last = MONTHS[found[1]], MONTHS[found[2]]
        start = int(found[3]) * 12 + last - (last - first) % 12
        return _certain("month_year", start)._replace(is_quarter=last - first == 2 and last % 3 == 0)
    return None


def _with_month_name(text: str, seconds: Fraction | int) -> Moment | None:
    parts = re.findall(r"[a-z]+|\d+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b", "", text))
    names = [part for part in parts if not part.isdigit()]
    numbers = [part for part in parts if part.isdigit()]
    if len(names) != 1 or names[0] not in MONTHS or re.search(r"[^\w ,./'’-]", text):
        return None
    month = MONTHS[names[0]]
    # A spreadsheet shows a month as Jan-24, but "Jan 24" could be a day.
    if len(numbers) == 1 and (len(numbers[0]) == 4 or re.fullmatch(r"[a-z]+(?:-| ?['’])\d\d", text)):
        return _certain("month_year", _year(numbers[0]) * 12 + month)
    if len(numbers) != 2 or (parts[0] == names[0] and len(numbers[0]) == 4):
        return None
    year, day = numbers if len(numbers[0]) == 4 else numbers[::-1]
    return _dated(seconds, dmy=(year, str(month), day), mdy=(year, str(month), day)) if len(year) in (2, 4) else None


def _certain(kind: Kind, count: Fraction | int) -> Moment:
    return Moment(kind, {"dmy": count, "mdy": count})


def _year(digits: str) -> int:
    """Two-digit years mean 1950 to 2049."""
    return int(digits) if len(digits) > 2 else 1950 + (int(digits) + 50) % 100


def find_clock(cell: str) -> re.Match[str] | None:
    """The time of day that follows a date."""
    return _CLOCK.search(_plain(cell))


def clock_microseconds(clock: re.Match[str], number: Callable[[str], _Count]) -> _Count:
    """Since midnight in UTC. `number` gives each named part, for one cell or for all the cells of its shape."""
    hours = number("hour")
    if clock["half"]:
        hours = hours % 12 + (12 if clock["half"] == "p" else 0)
    zone = number("zone_hours") * 60 + number("zone_minutes")
    ahead = (-zone if clock["sign"] == "-" else zone) + _ZONES.get(clock["zone"], 0) * 60
    seconds = (hours * 60 + number("minute") - ahead) * 60 + number("second")
    scale: int = 10 ** (6 - len(clock["decimals"] or ""))
    microseconds: _Count = seconds * 1_000_000 + number("decimals") * scale
    return microseconds


def _plain(cell: str) -> str:
    return " ".join(plain_signs(cell).lower().split()).removeprefix("'")


def read_yearless(cell: str) -> tuple[int, int] | None:
    """The month and the day of "15 Jan", "Jan 15th" or "15.1."."""
    text = _WEEKDAY.sub("", _plain(cell))
    if found := re.fullmatch(r"(\d\d?)\.(\d\d?)\.", text):
        month, day = int(found[2]), found[1]
    elif found := re.fullmatch(r"(\d\d?)(?:st|nd|rd|th)?(?: of |[-./ ]{0,2})([a-z]{3,9})\.?", text):
        month, day = MONTHS.get(found[2], 0), found[1]
    elif found := re.fullmatch(r"([a-z]{3,9})\.?[- ](\d\d?)(?:st|nd|rd|th)?", text):
        month, day = MONTHS.get(found[1], 0), found[2]
    else:
        return None
    return (month, int(day)) if 1 <= month <= 12 and 1 <= int(day) <= 31 else None


def _dated(seconds: Fraction | int, dmy: tuple[str, str, str], mdy: tuple[str, str, str]) -> Moment | None:
    candidates: dict[DateOrder, tuple[str, str, str]] = {"dmy": dmy, "mdy": mdy}
    readings: dict[DateOrder, Fraction | int] = {}
    for order, (year, month, day) in candidates.items():
        try:
            days = date(_year(year), int(month), int(day)).toordinal() - _EPOCH.toordinal()
        except (ValueError, OverflowError):
            continue
        readings[order] = days * DAY_SECONDS + seconds
    return Moment("date", readings) if readings else None


def to_datetime(days: Fraction) -> datetime | None:
    """The moment that many days after 1970 began, to the second, unless it is off the calendar."""
    try:
        return _EPOCH + timedelta(seconds=round(days * DAY_SECONDS))
    except OverflowError:
        return None


def first_day(month_year: Fraction) -> Fraction:
    """The day on which a month with its year begins."""
    year, month = divmod(int(month_year) - 1, 12)
    return Fraction(date(min(max(year, 1), 9999), month + 1, 1).toordinal() - _EPOCH.toordinal())


def month_of(days: Fraction) -> Fraction:
    """The month with its year in which a day falls."""
    moment = to_datetime(days) or (datetime.max if days > 0 else datetime.min)
    return Fraction(moment.year * 12 + moment.month)


def months_later(days: Fraction, months: int) -> Fraction:
    """The same day of a later month, or that month's last."""
    month = month_of(days)
    return min(first_day(month + months) + days - first_day(month), first_day(month + months + 1) - 1 + days % 1)
