"""An equation whose coefficients are all given, such as "ŷ = 96.4 − 2.35x". It is read by pattern, never evaluated."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from leastwise.data.numbers import read_number
from leastwise.figures.request import Scale
from leastwise_assistant.understand.text.patterns import word_list

CONSTANT = ""
_SIGNS = str.maketrans("−–×·’′", "--**''")
_NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,40}|(?=\.\d))(?:\.\d{1,40})?(?:[eE][-+]?\d\d?(?![\w.]))?"
_RATIO = rf"{_NUMBER}(?:/{_NUMBER})?"
_WORD = r"[^\W\d²³][^\W²³]{0,30}"
_NAME = rf"(?:ln|log10|log|sqrt) ?(?:\({_WORD}\)|x\b)|\((?:{_WORD} ?){{1,4}}\)|{_WORD}"
_TERM = re.compile(
    rf" *(?P<sign>[-+](?: *[-+])?)? *(?:\((?P<bracketed>-?{_RATIO})\)|(?P<size>{_RATIO}))?"
    rf"(?:(?P<gap>[ *]{{0,3}})(?P<name>{_NAME})(?P<power>[²³]|\^\d(?![.\d]))?(?:(?P<by>[*/])(?P<factor>{_NUMBER}))?)?"
)
_HAT = r"(?: ?(?:'|\^|\u0302|-? ?hat\b))?"
_LEFT = re.compile(
    rf"(?<![\wΣ∑])(?:(?P<scale>ln|log10|log|sqrt) ?\(?(?P<inner>{_WORD}){_HAT}\)?|[fF]\(x\)|(?P<y>{_WORD}){_HAT}) *= *"
)
_GROWTH = re.compile(rf"(?P<start>{_NUMBER})[ *]*\(?(?P<factor>{_NUMBER})\)? ?\^ ?\(?(?P<name>{_WORD})\)?")
_NATURAL = re.compile(
    rf"(?P<start>{_NUMBER})[ *]*(?:e ?\^ ?|exp)[({{]?(?P<rate>-?{_NUMBER})[ *]*(?P<name>{_WORD})[)}}]?"
)
_POWER = re.compile(rf"(?P<start>{_NUMBER})[ *]*(?P<name>{_WORD}) ?\^ ?\(?(?P<rate>-?\d{{0,9}}\.\d{{1,20}})\)?")
_PLAIN_TERM = rf"(?:{_NUMBER}\*?[xy]?|[xy])"
_SIDE = rf"-?{_PLAIN_TERM}(?: ?[-+] ?{_PLAIN_TERM}){{0,2}}"
_UNSOLVED = re.compile(rf"(?<![\w.=+-])(?<![=+-] )(?P<left>{_SIDE}) ?= ?(?P<right>{_SIDE})(?![\w^]| ?=)")
_SCALES: dict[str, Scale] = {"ln": "ln", "log": "log10", "log10": "log10", "sqrt": "sqrt"}


class Coefficient(NamedTuple):
    value: Fraction
    places: int | None = None  # as it was written


@dataclass(frozen=True)
class Written:
    y_name: str
    terms: Mapping[str, Coefficient]  # by name, such as "x" or "age^2"; the constant's is empty
    start: int
    end: int
    scale: Scale = "plain"

    @property
    def line(self) -> tuple[Fraction, Fraction] | None:
        """The constant and the slope, if that is all there is."""
        slopes = [coefficient.value for name, coefficient in self.terms.items() if name != CONSTANT]
        is_straight = self.scale == "plain" and all(re.fullmatch(r"[\w ]*", name) for name in self.terms)
        constant = self.terms[CONSTANT].value if CONSTANT in self.terms else Fraction(0)
        return (constant, slopes[0]) if is_straight and len(slopes) == 1 else None


def places_of(text: str) -> int | None:
    """The decimal places of a number as written. A whole number or a fraction is taken to be exact."""
    found = re.search(r"\.(\d+)(?![\deE])", text)
    return len(found[1]) if found and "/" not in text else None


def _ratio(text: str) -> Fraction | None:
    top, *bottom = (written.value() if (written := read_number(part)) else Fraction(0) for part in text.split("/"))
    return top if not bottom else top / bottom[0] if bottom[0] else None


def _is_a_name(term: re.Match[str], earlier: Mapping[str, Coefficient]) -> bool:
    """The words after the last number of "y = 2x + 1 at x = 6" are no part of it."""
    name, has_size = term["name"], term["size"] or term["bracketed"]
    if term.string[term.end() :].lstrip().startswith("="):
        return False
    if re.fullmatch(r"x\d?|\(x\)", name, re.IGNORECASE):
        return True
    is_apart = term["gap"] == " " and (name.lower() in word_list("grammar") or "x" in earlier)
    return bool(has_size) and not is_apart and (len(name) > 1 or not term["gap"].strip() or name.isalpha())


def _sum(text: str, start: int) -> tuple[dict[str, Coefficient], int]:
    """The terms from here on, and where they end."""
    terms: dict[str, Coefficient] = {}
    while (term := _TERM.match(text, start)) and (term["sign"] or not terms):
        written = term["bracketed"] or term["size"]
        is_named = bool(term["name"]) and _is_a_name(term, terms)
        size = _ratio(written or "1") if written or is_named else None
        if is_named and term["by"] and size is not None:
            factor = _ratio(term["factor"] if term["by"] == "*" else f"1/{term['factor']}")
            size = None if factor is None else size * factor
        if size is None:
            break
        name = _term_name(term) if is_named else CONSTANT
        signed = -size if (term["sign"] or "").count("-") % 2 else size
        total = signed + terms[name].value if name in terms else signed
        terms[name] = Coefficient(total, places_of(written or ""))
        start = term.end() if is_named else term.end("size") if term["size"] else term.end("bracketed") + 1
    return terms, start


def _term_name(term: re.Match[str]) -> str:
    name = term["name"]
    if call := re.fullmatch(r"(ln|log10|log|sqrt) ?\(?(\w+)\)?", name):
        return f"{'log10' if call[1] == 'log' else call[1]}({call[2]})"
    power = (term["power"] or "").replace("²", "^2").replace("³", "^3")
    return f"{'x' if name.strip('()') == 'X' else name.strip('() ')}{power}"


def _curve(text: str, start: int) -> tuple[dict[str, Coefficient], int] | None:
    """y = a·B^x, a·e^(bx) and a·x^b, as lines for ln y."""
    for form in (_NATURAL, _GROWTH, _POWER):
        if (found := form.match(text, start)) and (first := _ratio(found["start"])):
            rate = _ratio(found["factor"] if form is _GROWTH else found["rate"])
            if rate:
                name = f"ln({found['name']})" if form is _POWER else found["name"]
                slope = Fraction(math.log(rate)) if form is _GROWTH else rate
                return {CONSTANT: Coefficient(Fraction(math.log(first))), name: Coefficient(slope)}, found.end()
    return None


def _solved_for_y(text: str) -> Iterator[Written]:
    """From "3x + 2y = 12" or "y − 3 = 2x"."""
    for found in _UNSOLVED.finditer(text):
        sides = [_sum(re.sub(r"(?<![\d.*])y", "1y", found[side]), 0)[0] for side in ("left", "right")]
        left, right = ({name: term.value for name, term in side.items()} for side in sides)
        constant, x, y = (right.get(name, Fraction(0)) - left.get(name, 0) for name in (CONSTANT, "x", "y"))
        if x and y and found["left"] != "y":
            yield Written("", {CONSTANT: Coefficient(-constant / y), "x": Coefficient(-x / y)}, *found.span())


def equations_in(typed: str) -> Iterator[Written]:
    text = typed.translate(_SIGNS)
    yield from _solved_for_y(text)
    for left in _LEFT.finditer(text):
        name, scale = left["inner"] or left["y"] or "y", _SCALES.get(left["scale"], "plain")
        curve = _curve(text, left.end()) if scale == "plain" else None
        terms, end = curve or _sum(text, left.end())
        is_y = re.sub("(?i)hat$", "", name).lower() in ("y", "ŷ")
        is_whole = not re.match(r" ?[-+*/^] ?[\w(]|[\w(]", text[end:])
        has_x = any(term.startswith("x") for term in terms)
        if is_whole and terms.keys() - {CONSTANT} and (len(terms) > 1 or (is_y and has_x)):
            yield Written("" if is_y else name, terms, left.start(), end, "ln" if curve else scale)


def read_line(text: str) -> tuple[Fraction, Fraction] | None:
    return next((written.line for written in equations_in(text)), None)
