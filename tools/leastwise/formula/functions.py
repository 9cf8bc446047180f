"""The functions that a formula may call."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from leastwise.arithmetic.exact import exp, ln, root
from leastwise.data.column import Floats


class Function(NamedTuple):
    on_floats: Callable[[Floats], Floats]
    on_fraction: Callable[[Fraction], Fraction]  # raises ValueError or ArithmeticError where it has no value


def _through_floats(function: Callable[[float], float]) -> Callable[[Fraction], Fraction]:
    return lambda value: Fraction(function(float(value)))


def _exp(power: Fraction) -> Fraction:
    if (value := exp(power)) is None:
        raise OverflowError
    return value


FUNCTIONS = {
    "exp": Function(np.exp, _exp),
    "log": Function(np.log, ln),
    "log10": Function(np.log10, lambda value: ln(value) / ln(Fraction(10))),
    "log2": Function(np.log2, lambda value: ln(value) / ln(Fraction(2))),
    "sqrt": Function(np.sqrt, root),
    "abs": Function(np.abs, abs),
    "sin": Function(np.sin, _through_floats(math.sin)),
    "cos": Function(np.cos, _through_floats(math.cos)),
    "tan": Function(np.tan, _through_floats(math.tan)),
    "atan": Function(np.arctan, _through_floats(math.atan)),
    "month": Function(
        lambda months: (np.floor(months) - 1) % 12 + 1, lambda months: Fraction((months // 1 - 1) % 12 + 1)
    ),
}
LOGARITHMS = ("log", "log10", "log2")
# `factor` says how a term is meant, and has no value. `month` serves it, and cannot be typed.
SPELLINGS = {name: name for name in [*FUNCTIONS, "factor"] if name != "month"} | {
    "ln": "log",
    "arctan": "atan",
    "√": "sqrt",
    "as.factor": "factor",
}
