"""What sort of thing one cell holds, judged by its shape, before its column's format is known."""

import re
from enum import IntEnum
from functools import lru_cache

from leastwise.data.dates import read_moment, read_yearless
from leastwise.data.durations import read_duration
from leastwise.data.numbers import Written, read_fraction, read_number
from leastwise.data.units import find_unit, read_measure
from leastwise_prompts import lookup

_MISSING = frozenset(lookup("words.missing"))
# Strokes and dots, a spreadsheet's error, and the statistical offices' ": c", "[x]" and "(D)".
_NO_VALUE = re.compile(r"[-–—*.…?_]+|##+|#[A-Z/0]+[!?]|: ?[a-z@]{0,3}|\[(?:[cuwxz]|low)\]|\((?:NA|[DSXZ])\)")
_FOOTNOTE = (
    r"[*†‡§#]{1,3}|[¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵉᵖʳ]{1,2}\)?|\[[^\[\]]{1,20}\]|\((?:[a-fpr]|[\d.,]{1,12}|est\w*\.?|prov\w*\.?)\)"
)
_MARKED = re.compile(rf"(.*?[\d%])(?: ?(?:{_FOOTNOTE}|(?<=% )[bepr]|(?:±|\+/-) ?[\d.,]{{1,12}})){{1,3}}", re.IGNORECASE)
_ALL_ONES = str.maketrans("023456789", "1" * 9)
_LONGEST_VALUE = 400

ORDINALS = frozenset({"st", "nd", "rd", "th"})
SEASON = re.compile(r"(?:FY ?)?(\d{4}) ?[-/–] ?(?:\d\d)?(\d\d)")
_COUNTED = re.compile(r"([^\W\d_]{2,}|W)\.?[ _]?(\d{1,9})")


class Sort(IntEnum):
    BLANK = 0
    MISSING = 1
    WORD = 2
    PHRASE = 3  # a number and then a word that is no unit: "5 apples", but also "2024 sales"
    NUMBER = 4
    TIME = 5  # a date or a period
    DURATION = 6  # or a time of day

    @property
    def is_value(self) -> bool:
        return self >= Sort.NUMBER

    @property
    def is_text(self) -> bool:
        return self in (Sort.WORD, Sort.PHRASE)


def shape_of(text: str) -> str:
    """With every digit a 1, which leaves a date a date and a number a number."""
    return text.translate(_ALL_ONES)


def sort_of(cell: str) -> Sort:
    if len(cell) > _LONGEST_VALUE:
        return Sort.WORD
    sort = _sort_of_shape(shape_of(cell))
    # A few digits are part of the spelling, as in m2, ×10^ and #DIV/0!.
    if sort == Sort.WORD and re.search(r"m[23]|10|/0", cell):
        return _sort_of_shape(cell)
    return sort


@lru_cache(maxsize=4096)
def _sort_of_shape(cell: str) -> Sort:
    if not cell:
        return Sort.BLANK
    if cell.lower() in _MISSING or _NO_VALUE.fullmatch(cell):
        return Sort.MISSING
    cell = unmarked(cell)
    number = read_number(cell)
    if number and not number.suffix:
        return Sort.NUMBER
    if read_moment(cell) or read_yearless(cell) or SEASON.fullmatch(cell) or read_counted(cell):
        return Sort.TIME
    if number and number.suffix.lower().replace(".", "") not in ("am", "pm"):
        return Sort.NUMBER if _has_known_suffix(number) else Sort.PHRASE
    if read_fraction(cell) is not None:
        return Sort.NUMBER
    return Sort.DURATION if read_duration(cell) else Sort.WORD


def _has_known_suffix(number: Written) -> bool:
    suffix = number.suffix
    return len(suffix) == 1 or is_flag(suffix) or bool(find_unit(suffix)) or read_measure(suffix).scale > 1


def is_flag(suffix: str) -> bool:
    """Letters that a statistical office puts after a value: a break, an estimate, a provisional figure."""
    return bool(re.fullmatch(lookup("words.flag_pattern"), suffix))


def is_value(cell: str) -> bool:
    return sort_of(cell).is_value


def unmarked(cell: str) -> str:
    """The cell without any footnote mark or margin of error after its value."""
    found = _MARKED.fullmatch(cell) if len(cell) < 80 else None
    return found[1] if found and not re.search(r"(?:^|[x×*·] ?)10$", found[1]) else cell


def read_counted(cell: str) -> tuple[str, int] | None:
    """The unit and the count in "Week 3"."""
    if not (found := _COUNTED.fullmatch(cell)):
        return None
    if found[1] == "FY":
        return ("year", int(found[2])) if len(found[2]) == 4 else None
    unit = find_unit("week" if found[1] in ("W", "KW") else found[1])
    is_spelt_out = len(found[1]) > 2 or (unit and unit.name in ("week", "year"))
    return (unit.name, int(found[2])) if unit and unit.dimension == "time" and is_spelt_out else None
