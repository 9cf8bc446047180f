"""A textbook's sums, means or equation, and questions of the line that they give."""

import re
from fractions import Fraction

from leastwise_assistant.commands import Context, FromSummary, Guess, Reading
from leastwise_assistant.study import Study
from leastwise_assistant.understand.entry.equations import EQUATION, NUMBER, in_x_and_y, read_line, read_ratio
from leastwise_assistant.understand.text.patterns import compiled, pattern
from leastwise_prompts import lookup

_SIGNS = str.maketrans("−–×·’′", "--**''")


def _values(name: str, text: str) -> tuple[Fraction, ...]:
    found = pattern(name).search(text)
    return tuple(map(read_ratio, re.findall(rf"-?{NUMBER}", found["values"]))) if found else ()


def _questions(text: str) -> tuple[tuple[Fraction, ...], tuple[Fraction, ...]]:
    """The values of x to predict at, and of y to solve for."""
    return _values("at_x", pattern("at_y").sub(";", text)), _values("at_y", text)


def _figures(text: str) -> tuple[dict[str, Fraction], str]:
    """The named figures, and the text without them."""
    given = {}
    for name, source in lookup("lexicon.summaries").items():
        stated = compiled(rf"(?:{source}) ?<figure_link>? ?(?P<value>-?{NUMBER})(?P<percent> ?%)?")
        if found := stated.search(text):
            given[name] = read_ratio(found["value"]) / (100 if found["percent"] else 1)
            text = text.replace(found[0], ";", 1)
    return given, text


def read_homework(typed: str, study: Study, context: Context) -> Reading:
    text = " ".join(typed.lower().translate(_SIGNS).replace("\n", " ; ").split())
    given, rest = _figures(text)
    earlier = {} if study.size else context.summary
    if len(given) >= 3 or given.keys() == {"slope", "constant"}:
        return (FromSummary(given, *_questions(rest)),)
    if given and (earlier or (not study.size and "=" in text)):
        return (FromSummary({**earlier, **given}, *_questions(rest)),)
    for place, letter in zip(study.chosen, "xy", strict=False) if len(study.chosen) == 2 else ():
        text = re.sub(rf"(?<![^\W\d]){re.escape(study.variable(place).label.lower())}(?!\w)", letter, text)
    if found := EQUATION.search(text := in_x_and_y(text)):
        # In "y = 2x + 1 x = 6", the last x begins the question.
        runs_on = text[found.end() :].startswith("=")
        constant, slope = read_line(found["right"].strip().removesuffix("x" * runs_on))
        at, targets = _questions(f"{text[: found.start()]}; {'x ' * runs_on}{text[found.end() :]}")
        if runs_on and not slope:
            return ()  # "y = 290 x = 6" names two values
        if study.size > 1 and not (at or targets):
            return (Guess((constant, slope)),)
        return (FromSummary({"slope": slope, "constant": constant}, at, targets),)
    if context.guessing and (found := re.fullmatch(rf"y ?= ?(-?{NUMBER})", text)):
        return (Guess((read_ratio(found[1]), Fraction(0))),)
    if earlier and any(questions := _questions(f"at {text}" if re.fullmatch(rf"-?{NUMBER}", text) else text)):
        return (FromSummary(earlier, *questions),)
    return ()
