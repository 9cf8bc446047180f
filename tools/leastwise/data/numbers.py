"""Numbers as people write them: with thousands marks, either decimal mark, currency, units and brackets."""

import locale
import re
import unicodedata
from fractions import Fraction
from typing import Literal, NamedTuple

from leastwise.data.text import one_line, plain_signs
from leastwise.limits import LARGEST_EXPONENT, enforce
from leastwise.problems import LeastwiseError

Mark = Literal[".", ","]

CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽]|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|Rs\.?|kr\.?)"
_CELL = re.compile(
    rf"(?P<sign>[-+])? ?(?P<currency>{CURRENCY})? ?(?P<open>\()?(?P<late_sign>[-+])?"
    r"(?P<digits>[.,]?\d++(?:[.,]\d++|[ ']\d{3}(?!\d))*+\.?)"
    r"(?:(?:[eE]|[dD](?=[-+])| ?[x×*·] ?10(?:\^|\*\*))(?P<exponent>[-+]?\d+))?(?(open)\))"
    r"(?P<trailing_sign>-)? ?(?P<suffix>(?:[^\W\d_]|[%°$€£¥₹₩₽])(?:[^\W\d_]|[ /°.$€£²³·]|(?<=m)[23]){0,19})?"
)
_RAISED = re.compile(r"(?<=10)[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+|(?<=10)\^[({][-+]?\d+[)}]")
_LOWERED = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789", "^(){}")
_FRACTION = re.compile(r"(-)?(?:(\d{1,9})[- ])?(\d{1,5})[/⁄](\d{1,5})(?: ?(?:\"|in\.?|inch|cups?))?")
_SPACED = re.compile(r"\d{1,3}(?:[ ']\d{3})+(?:[.,]\d*)?")
_VALID: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?"),
}


class Stored(str):
    """A program's or a workbook's own number. Its point says nothing of how the text cells beside it are written."""


class Written(NamedTuple):
    """A number whose decimal mark may still be in doubt."""

    negative: bool
    digits: str
    exponent: str
    currency: str
    suffix: str
    marks: tuple[Mark, ...]  # the decimal marks under which it is well formed
    is_stored: bool = False

    @property
    def in_doubt(self) -> bool:
        return len(self.marks) == 2 and not self.digits.isdigit() and not self.is_stored

    def scaled(self, mark: Mark) -> tuple[int, int]:
        """The value as an integer and a power of ten."""
        mark = "." if self.is_stored else mark
        whole, _, decimals = self.digits.replace("," if mark == "." else ".", "").partition(mark)
        padded = (whole + decimals).lstrip("0")
        significant = padded.rstrip("0")
        if not significant:
            return 0, 0
        enforce("digits", len(significant))
        exponent = int(self.exponent or 0) if len(self.exponent) < 9 else 10**9
        power = exponent - len(decimals) + len(padded) - len(significant)
        size = power + len(significant) - 1
        if abs(size) > LARGEST_EXPONENT or (size == LARGEST_EXPONENT and significant != "1"):
            shown = self.digits + (f"e{self.exponent}" if self.exponent else "")
            raise LeastwiseError("too_large", "number_size", text=one_line(shown, 24))
        return -int(significant) if self.negative else int(significant), power

    def value(self, mark: Mark = ".") -> Fraction:
        """The value, with `mark` deciding only where the digits do not."""
        integer, power = self.scaled(mark if mark in self.marks else self.marks[0])
        return integer * Fraction(10) ** power


def read_number(cell: str) -> Written | None:
    text = plain_signs(cell).strip().removeprefix("'")
    if text.startswith('="'):  # so that a spreadsheet keeps it as written
        text = text.strip('="')
    if "10" in text:
        text = _RAISED.sub(lambda raised: "^" + raised[0].translate(_LOWERED), text)
        text = f"1×{text}" if text.startswith("10^") else text
    bracketed = text.startswith("(") and text.endswith(")")
    found = _CELL.fullmatch(text[1:-1].strip() if bracketed else text)
    if not found:
        return None
    digits = found["digits"]
    spaced = " " in digits or "'" in digits
    if spaced:
        if not _SPACED.fullmatch(digits):
            return None
        digits = digits.replace(" ", "").replace("'", "")
    is_stored = isinstance(cell, Stored)
    marks = tuple(mark for mark, valid in _VALID.items() if is_stored or valid.fullmatch(digits))
    if not marks:
        return None
    negative = bracketed or bool(found["open"] or found["trailing_sign"]) or "-" in found.group("sign", "late_sign")
    exponent, currency, suffix = (found[part] or "" for part in ("exponent", "currency", "suffix"))
    return Written(negative, digits, exponent, currency, suffix, marks, is_stored)


def read_fraction(cell: str) -> Fraction | None:
    """3/8, 1 1/2 or 1½."""
    text = re.sub(r" ?([¼-¾⅐-⅞])", lambda sign: " " + unicodedata.normalize("NFKC", sign[1]), plain_signs(cell))
    if not (found := _FRACTION.fullmatch(text.strip())) or not int(found[4]):
        return None
    size = int(found[2] or 0) + Fraction(int(found[3]), int(found[4]))
    return -size if found[1] else size


def spell(number: object) -> str:
    """A program's value as a cell. The added zero keeps 1.234 apart from a text cell that may be a German thousand."""
    text = str(number)
    text += "0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else ""
    return Stored(text) if re.fullmatch(r"-?\d+\.\d+(?:[eE][-+]?\d+)?", text) else text


def local_mark() -> Mark:
    return "," if locale.localeconv()["decimal_point"] == "," else "."
