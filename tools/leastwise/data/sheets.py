"""What every kind of workbook's sheet comes to: cells as text, and the rows that are out of sight."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

from leastwise.data.grid import Grid, Rows
from leastwise.data.numbers import Stored

UNSAVED = "#UNSAVED!"  # a formula that the workbook holds no value for
Range = tuple[tuple[int, int], tuple[int, int]]  # the first and the last cell, each as its row and column

_DAY_ZERO = datetime(1899, 12, 31)
_LONGEST_DURATION = timedelta(days=59)


@dataclass(frozen=True)
class Sheet:
    grid: Grid
    filtered: set[int] = field(default_factory=set)  # rows that a filter hides
    folded: set[int] = field(default_factory=set)  # rows that are hidden otherwise


def cell_text(value: object) -> str:
    if isinstance(value, float):
        # Spreadsheets keep 15 significant digits; any beyond those are binary dust.
        text = f"{value:.15g}"
        return Stored(text) if "." in text else text
    if isinstance(value, date) and value.year <= 1900:
        # More than a day, in the format h:mm, is stored as a date early in 1900.
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        if timedelta(0) <= moment - _DAY_ZERO < _LONGEST_DURATION:
            value = moment - _DAY_ZERO
    return _duration_text(value) if isinstance(value, timedelta) else str(value)


def _duration_text(duration: timedelta) -> str:
    seconds, milliseconds = divmod(round(abs(duration) / timedelta(milliseconds=1)), 1000)
    sign, decimals = "-" if duration < timedelta(0) else "", f".{milliseconds:03}" if milliseconds else ""
    return f"{sign}{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}{decimals}"


def percentage(share: float) -> str:
    return Stored(f"{share * 100:.15g}%")


def is_percentage_format(code: str) -> bool:
    """A quoted or escaped % is only shown, and multiplies nothing."""
    return "%" in "".join(code.split('"')[::2]).replace("\\%", "").replace("_%", "")


def fill_merged(rows: Rows, ranges: Iterable[Range]) -> None:
    """A cell that is merged down over several rows belongs to each of them."""
    for (top, left), (bottom, _) in ranges:
        value = rows[top][left] if 0 <= top < len(rows) and 0 <= left < len(rows[top]) else ""
        for row in rows[top + 1 : bottom + 1] if value else ():
            if any(row):
                row.extend([""] * (left + 1 - len(row)))
                row[left] = value
