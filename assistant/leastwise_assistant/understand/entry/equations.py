"""A typed line. It is parsed by pattern, and never evaluated."""

import re
from fractions import Fraction
from operator import sub

from leastwise.data.numbers import read_number
from leastwise.data.text import one_line
from leastwise.problems import LeastwiseError

NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?(?:e[-+]?\d+)?"
_RATIO = rf"{NUMBER}(?:/{NUMBER})?"
_TERM = re.compile(rf"([-+]*)(?:\((-?{_RATIO})\)|({_RATIO}))?\*?([xy]|\(x\))?(?(4)(?:\*({NUMBER})|/({NUMBER}))?)")
_PLACE_OF = {None: 0, "x": 1, "(x)": 1, "y": 2}
EQUATION = re.compile(
    r"(?:(?<![\wσ∑])(?:y ?(?:'|\^|-? ?hat)?|ŷ|f\(x\)) ?=|^guess) ?"
    r"(?P<right>(?:[-+*/().\dex^²³ ]|,\d{3})*x(?:[-+*/().\dex^²³ ]|,\d{3})*)(?!\w)"
)
_SIDE = r"(?:[-+*/().\dxy^²³]|,\d{3}| (?=[-+*/=])|(?<=[-+*/]) (?![-+*/=])){1,80}"
_UNSOLVED = re.compile(rf"(?<!\S)(?<!= )(?!y ?=)(?P<left>{_SIDE})= ?(?P<right>{_SIDE})(?![\w=])")
_IN_WORDS = re.compile(
    rf"(?P<y>[a-z]{{2,30}}) ?= ?(?:-?{NUMBER} ?[-+] ?{NUMBER} ?\*? ?(?P<x>[a-z]{{2,30}})"
    rf"|-?{NUMBER} ?\*? ?(?P<first>[a-z]{{2,30}}) ?[-+] ?\d)"
)


def in_x_and_y(text: str) -> str:
    """With "cost = 50 + 12 hours" or "3x + 2y = 12" rewritten as y in terms of x."""
    if found := _IN_WORDS.search(text):
        for word, letter in ((found["y"], "y"), (found["x"] or found["first"], "x")):
            text = re.sub(rf"(?<![a-z]){word}\b", letter, text)
    for found in _UNSOLVED.finditer(text) if "=" in text else ():
        if "y" in found["left"] and "x" in found[0]:
            constant, x, y = map(sub, _totals(found["right"]), _totals(found["left"]))
            if not y:
                raise _refusal(found[0])
            return text.replace(found[0], f"y = {-x / y}*x + {-constant / y};")
    return text


def read_ratio(text: str) -> Fraction:
    top, *bottom = (written.value() for part in text.split("/") if (written := read_number(part)))
    return top / bottom[0] if bottom else top


def read_line(text: str) -> tuple[Fraction, Fraction]:
    """The constant and the slope of a right-hand side such as "0.55x + 2.05"."""
    constant, slope, y = _totals(text)
    if y:
        raise _refusal(text)
    return constant, slope


def _refusal(text: str) -> LeastwiseError:
    return LeastwiseError("invalid_arguments", "bad_equation", text=one_line(text, 40))


def _totals(text: str) -> list[Fraction]:
    """The constant, and the multiples of x and of y."""
    refusal = _refusal(text)
    if re.search(r"\d \d", text):
        raise refusal
    packed, place, totals = text.replace(" ", "").rstrip("."), 0, [Fraction(0)] * 3
    while place < len(packed) or not place:
        term = _TERM.match(packed, place)
        if not term or not any(term.group(2, 3, 4)) or (place and not term[1]):
            raise refusal
        try:
            size = read_ratio(term[2] or term[3] or "1") * read_ratio(term[5] or "1") / read_ratio(term[6] or "1")
        except ZeroDivisionError:
            raise refusal from None
        totals[_PLACE_OF[term[4]]] += size * (-1) ** term[1].count("-")
        place = term.end()
    return totals
