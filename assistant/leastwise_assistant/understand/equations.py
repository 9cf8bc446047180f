"""A typed line, or a textbook's sums. Both are parsed by pattern; nothing is evaluated."""

import re
from fractions import Fraction

from leastwise.data.numbers import read_number
from leastwise.data.text import one_line
from leastwise.problems import LeastwiseError
from leastwise_assistant.commands import Context, FromSummary, Guess, Reading
from leastwise_assistant.study import Study
from leastwise_assistant.understand.words import compiled, pattern
from leastwise_prompts import lookup

_NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?(?:e[-+]?\d+)?"
_RATIO = rf"{_NUMBER}(?:/{_NUMBER})?"
_TERM = re.compile(rf"([-+]*)(?:\((-?{_RATIO})\)|({_RATIO}))?\*?(x|\(x\))?(?(4)(?:\*({_NUMBER})|/({_NUMBER}))?)")
_EQUATION = re.compile(
    r"(?:(?<![\wσ∑])(?:y ?(?:'|\^|-? ?hat)?|ŷ|f\(x\)) ?=|^guess) ?"
    r"(?P<right>[-+*/().\dex^²³ ]*x(?:[-+*/().\dex^²³ ]|,\d{3})*)(?!\w)"
)


def _ratio(text: str) -> Fraction:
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
            size = _ratio(term[2] or term[3] or "1") * _ratio(term[5] or "1") / _ratio(term[6] or "1")
        except ZeroDivisionError:
            raise refusal from None
        totals[bool(term[4])] += size * (-1) ** term[1].count("-")
        place = term.end()
    return totals[0], totals[1]


def _at(text: str) -> tuple[Fraction, ...]:
    found = pattern("at_x").search(text)
    return tuple(map(_ratio, re.findall(rf"-?{_NUMBER}", found["values"]))) if found else ()


def read_algebra(typed: str, study: Study, context: Context) -> Reading:
    text = " ".join(typed.lower().translate(str.maketrans("−–×·’′", "--**''")).replace("\n", " ; ").split())
    given, rest = {}, text
    for name, source in lookup("language.summaries").items():
        if found := compiled(rf"(?:{source}) ?(?:=|:|is|of|was)? ?(?P<value>-?{_NUMBER})(?P<percent> ?%)?").search(
            rest
        ):
            given[name] = _ratio(found["value"]) / (100 if found["percent"] else 1)
            rest = rest.replace(found[0], ";", 1)
    if len(given) >= 3 or given.keys() == {"slope", "constant"}:
        return (FromSummary(given, _at(rest)),)
    for place, letter in zip(study.chosen, "xy", strict=False) if len(study.chosen) == 2 else ():
        text = re.sub(rf"(?<![^\W\d]){re.escape(study.variable(place).label.lower())}(?!\w)", letter, text)
    if found := _EQUATION.search(text):
        constant, slope = read_line(
            re.sub(r" x$", "", found["right"].strip()) if text[found.end() :].startswith("=") else found["right"]
        )
        at = _at(text[: found.start()] + ";" + text[found.end() :])
        if study.size > 1 and not at:
            return (Guess((constant, slope)),)
        return (FromSummary({"slope": slope, "constant": constant}, at),)
    if context.guessing and (found := re.fullmatch(rf"y ?= ?(-?{_NUMBER})", text)):
        return (Guess((_ratio(found[1]), Fraction(0))),)
    if context.summary and not study.size and (at := _at(text) or _at(f"at {text}")):
        return (FromSummary(context.summary.given, at),)
    return ()
