"""How a number, a p-value or a gap is written in a table."""

from leastwise.arithmetic.distributions import SMALLEST_P
from leastwise.document.numbers import Real, number, p_digits

NOTHING = "–"


def shown(value: Real | None, digits: int = 4) -> str:
    return NOTHING if value is None else number(value, digits)


def p_cell(p: float | None) -> str:
    if p is None:
        return NOTHING
    return p_digits(p) if p > SMALLEST_P else f"< {SMALLEST_P}"
