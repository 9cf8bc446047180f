"""The terms of an equation that is known only by its coefficients: `age`, `age^2`, `ln(x)`, `wt:hp`."""

import re
from collections.abc import Callable, Mapping
from functools import reduce
from operator import mul
from typing import NamedTuple

from leastwise.figures.expression import Expression
from leastwise.figures.functions import exp, ln, log10, power, sqrt, squared, ten_to
from leastwise.figures.request import Scale

Change = Callable[[Expression], Expression]

_FUNCTIONS: dict[str, Change] = {"ln": ln, "log": ln, "log10": log10, "sqrt": sqrt}
_CALL = re.compile(r"(?P<function>ln|log|log10|sqrt) ?\((?P<name>.+)\)", re.IGNORECASE)
_RAISED = re.compile(r"(?P<name>.+?) ?\^ ?(?P<power>\d\d?)")

# From the equation's own scale back to y.
TURNED_BACK: dict[Scale, Change] = {
    "plain": lambda value: value,
    "ln": exp,
    "log10": ten_to,
    "sqrt": squared,
    "reciprocal": lambda value: 1 / value,
    "logit": lambda value: 1 / (1 + exp(-value)),
}


class Factor(NamedTuple):
    predictor: str
    function: str = ""
    power: int = 1

    def of(self, value: Expression) -> Expression:
        if self.function:
            return _FUNCTIONS[self.function](value)
        if self.power == -1:
            return 1 / value
        return value if self.power == 1 else squared(value) if self.power == 2 else power(value, self.power)


def factors(term: str) -> list[Factor]:
    plain = term.replace("**", "^")
    found = [_factor(text.strip()) for text in re.split("[:*]", plain)]
    if len(found) > 1 and set(found) == {Factor(found[0].predictor)}:
        return [Factor(found[0].predictor, power=len(found))]  # Minitab writes x*x
    return found


def _factor(text: str) -> Factor:
    if text.startswith("I(") and text.endswith(")"):
        text = text[2:-1]
    if text.endswith(("²", "³")):  # and not within a name, as in "area (m²)"
        return Factor(text[:-1].strip(), power=2 if text.endswith("²") else 3)
    if call := _CALL.fullmatch(text):
        return Factor(call["name"], call["function"].lower())
    if raised := _RAISED.fullmatch(text):
        return Factor(raised["name"], power=int(raised["power"]))
    return Factor(text[2:], power=-1) if text.startswith("1/") else Factor(text)


def is_plain(term: str) -> bool:
    return factors(term) == [Factor(term)]


def term_formula(term: str, values: Mapping[str, Expression]) -> Expression:
    return reduce(mul, (factor.of(values[factor.predictor]) for factor in factors(term)))
