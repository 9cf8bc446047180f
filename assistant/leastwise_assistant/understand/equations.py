"""A typed line. It is parsed by pattern, and never evaluated."""

import re
from fractions import Fraction

from leastwise.data.numbers import read_number
from leastwise.data.text import one_line
from leastwise.problems import LeastwiseError

NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?(?:e[-+]?\d+)?"
_RATIO = rf"{NUMBER}(?:/{NUMBER})?"
_TERM = re.compile(rf"([-+]*)(?:\((-?{_RATIO})\)|({_RATIO}))?\*?(x|\(x\))?(?(4)(?:\*({NUMBER})|/({NUMBER}))?)")
EQUATION = re.compile(
    r"(?:(?<![\wσ∑])(?:y ?(?:'|\^|-? ?hat)?|ŷ|f\(x\)) ?=|^guess) ?"
    r"(?P<right>[-+*/().\dex^²³ ]*x(?:[-+*/().\dex^²³ ]|,\d{3})*)(?!\w)"
)


def read_ratio(text: str) -> Fraction:
    top, *bottom = (written.value() for part in text.split("/") if (written := read_number(part)))
    return top / bottom[0] if bottom else top


def read_line(text: str) -> tuple[Fraction, Fraction]:
    """The constant and the slope of a right-hand side such as "0.55x + 2.05"."""
    refusal = LeastwiseError("invalid_arguments", "bad_equation", text=one_line(text, 40))
    if re.search(r"\d \d", text):
        raise refusal
    packed, place, totals = text.replace(" ", "").rstrip("."), 0, [Fraction(0), Fraction(0)]
    while place < len(packed) or not place:
        term = _TERM.match(packed, place)
        if not term or not any(term.group(2, 3, 4)) or (place and not term[1]):
            raise refusal
        try:
            size = read_ratio(term[2] or term[3] or "1") * read_ratio(term[5] or "1") / read_ratio(term[6] or "1")
        except ZeroDivisionError:
            raise refusal from None
        totals[bool(term[4])] += size * (-1) ** term[1].count("-")
        place = term.end()
    return totals[0], totals[1]
