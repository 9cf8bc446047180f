"""The functions that a formula may call."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from leastwise.arithmetic.exact import exp, ln, root
from leastwise.data.column import Floats
from leastwise.data.dates import month_of


class Function(NamedTuple):
    on_floats: Callable[[Floats], Floats]
    on_fraction: Callable[[Fraction], Fraction]  # raises ValueError or ArithmeticError where it has no value


def _through_floats(function: Callable[[float], float]) -> Callable[[Fraction], Fraction]:
    return lambda value: Fraction(function(float(value)))


def _exp(power: Fraction) -> Fraction:
    if (value := exp(power)) is None:
        raise OverflowError
    return value


def _counting_to(last: int) -> Function:
    # Floats can leave the very start of a day a hair short of it.
    return Function(
        lambda counts: (np.floor(counts + 1e-7) - 1) % last + 1, lambda count: Fraction((count // 1 - 1) % last + 1)
    )


def _months_of(days: Floats) -> Floats:
    whole = np.floor(np.clip(np.nan_to_num(days), -1e9, 1e9) + 1e-7).astype(np.int64)
    return whole.astype("datetime64[D]").astype("datetime64[M]").astype(np.float64) + (1970 * 12 + 1)


_SEASONS = {
    "month": _counting_to(12),
    "quarter": _counting_to(4),
    "weekday": _counting_to(7),
    "month_of": Function(_months_of, month_of),  # a day's month, running on from year to year
}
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
    **_SEASONS,
}
WAVES = ("sin", "cos", "tan")
LOGARITHMS = ("log", "log10", "log2")
# `factor` says how a term is meant, and has no value. The seasons serve it, and cannot be typed.
SPELLINGS = {name: name for name in [*FUNCTIONS, "factor"] if name not in _SEASONS} | {
    "ln": "log",
    "arctan": "atan",
    "√": "sqrt",
    "as.factor": "factor",
}
