"""Lengths of time and times of day: 1:07:30, 27:20, 9:30 pm, 2 days 03:00:00, 1h 27m."""

import re
from fractions import Fraction
from typing import NamedTuple

from leastwise.data.dates import DAY_SECONDS
from leastwise.data.text import plain_signs
from leastwise.data.units import Unit, find_unit

_WITH_COLONS = re.compile(
    r"(?P<sign>-)?(?:(?P<days>\d{1,6}) days?,? )?(?P<first>\d{1,6})(?::(?P<second>[0-5]\d))?"
    r"(?::(?P<third>[0-5]\d))?(?:[.,](?P<decimals>\d{1,9}))? ?(?:(?P<half>[ap])\.?m\.?)?"
)
_AMOUNT = r"(\d{1,6}(?:\.\d{1,9})?) ?([a-z]+)\.?,? ?"
_LETTERS = {"d": "day", "m": "minute"}


class Duration(NamedTuple):
    seconds: Fraction | int  # with 1:30 taken for hours and minutes
    is_open: bool = False  # whether it could as well be minutes and seconds
    is_of_day: bool = False

    def in_unit(self, unit: Unit | None) -> Fraction:
        """1:30 is 1.5 of hours or of minutes, whichever is meant; among seconds it is 90."""
        size = unit.size if unit and unit.size else 3600
        if self.is_open and size <= 60:
            size *= 60
        return Fraction(self.seconds) / size


def read_duration(cell: str) -> Duration | None:
    text = plain_signs(cell).lower()
    if found := _WITH_COLONS.fullmatch(text):
        return _with_colons(found) if found["second"] or (found["half"] and not found["decimals"]) else None
    text = text.removeprefix("pt")
    if len(text) > 40 or not re.fullmatch(f"(?:{_AMOUNT}){{1,4}}", text):
        return None
    seconds = Fraction(0)
    for amount, word in re.findall(_AMOUNT, text):
        unit = find_unit(_LETTERS.get(word, word))
        if not unit or unit.dimension != "time" or not unit.size:
            return None
        seconds += Fraction(amount) * unit.size
    return Duration(seconds)


def _with_colons(found: re.Match[str]) -> Duration:
    days, first, second, third = (int(found[part] or 0) for part in ("days", "first", "second", "third"))
    decimals = Fraction(f"0.{found['decimals']}") if found["decimals"] else 0
    if found["half"]:
        first = first % 12 + (12 if found["half"] == "p" else 0)
    if found["decimals"] and not found["third"]:
        first, second, third = 0, first, second  # only seconds have decimals
    seconds = days * DAY_SECONDS + first * 3600 + second * 60 + third + decimals
    is_open = not (found["third"] or found["decimals"] or found["half"] or found["days"])
    return Duration(-seconds if found["sign"] else seconds, is_open, bool(found["half"]))
