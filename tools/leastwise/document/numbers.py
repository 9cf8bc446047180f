"""Exact numbers, rounded once for reading."""

import math
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction

from leastwise.arithmetic.distributions import SMALLEST_P

Real = Fraction | float | int

_WIDE = Context(prec=400)
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def order_of(value: Real) -> int:
    """The power of ten of a value's first digit."""
    if not value:
        return 0
    top, bottom = _in_units(value, 0)
    guess = math.floor(math.log10(top) - math.log10(bottom) + 1e-9)
    top, bottom = _in_units(value, guess)
    return guess - 1 if top < bottom else guess


def _in_units(value: Real, place: int) -> tuple[int, int]:
    """The value's size over 10**place, as two whole numbers, which are far quicker than a fraction."""
    top, bottom = map(int, (value if isinstance(value, Fraction) else Fraction(value)).as_integer_ratio())
    return (abs(top), bottom * 10**place) if place >= 0 else (abs(top) * 10**-place, bottom)


def round_to(value: Real, place: int) -> Fraction:
    """To the nearest multiple of 10**place, halves away from zero, as taught in school."""
    top, bottom = _in_units(value, place)
    units = (2 * top + bottom) // (2 * bottom) * (-1 if value < 0 else 1)
    return Fraction(units * 10**place) if place >= 0 else Fraction(units, 10**-place)


def significant(value: Real, digits: int) -> Fraction:
    return round_to(value, order_of(value) - digits + 1)


def written(value: Fraction, group: bool = True) -> str:
    """A value that has already been rounded, in full."""
    size = _WIDE.normalize(_WIDE.divide(Decimal(abs(value.numerator)), Decimal(value.denominator)))
    if size and not -6 <= size.adjusted() < max(15, len(size.as_tuple().digits)):
        text = f"{size:e}".replace("e+", "e")
    else:
        text = f"{size:,f}" if group else f"{size:f}"
    return "−" + text if value < 0 else text


def number(value: Real, digits: int = 4, group: bool = True) -> str:
    """To so many significant digits, but keeping whole numbers whole up to millions."""
    order = order_of(value)
    return written(round_to(value, min(order - digits + 1, 0) if order < 7 else order - max(digits, 7) + 1), group)


@dataclass(frozen=True)
class Rounding:
    """As someone asked for it: decimal places (negative for tens and hundreds), or significant figures."""

    digits: int
    significant: bool = False

    def place(self, value: Real) -> int:
        return order_of(significant(value, self.digits)) - self.digits + 1 if self.significant else -self.digits

    def text(self, value: Real, group: bool = True) -> str:
        """With its trailing zeros, which show how finely it was rounded."""
        place = self.place(value)
        rounded = round_to(value, place)
        digits = Decimal(f"{abs(rounded) / Fraction(10) ** place}e{place}")
        text = f"{digits:,f}" if group else f"{digits:f}"
        return "−" + text if rounded < 0 else text


def is_short(value: Fraction, digits: int = 12) -> bool:
    return significant(value, digits) == value


def in_full(value: Fraction, group: bool = True) -> str:
    """Every digit of a typed value; six of one that has no end."""
    return written(value, group) if is_short(value, 40) else number(value, 6, group)


def percent(share: Real) -> str:
    """Whole, unless that would pass off a value as 0%, 70% or 100% when it is not."""
    value = Fraction(share) * 100
    landmarks = (0, 70, 100)
    for place in range(0, -13, -1):
        shown = round_to(value, place)
        if shown == value or abs(shown) not in landmarks:
            return written(shown) + "%"
    return written(Fraction(math.trunc(value * 10**12), 10**12)) + "%"


def level_text(confidence: float) -> str:
    return number(Fraction(str(confidence)) * 100, 8) + "%"


def p_digits(p: float) -> str:
    """Three digits, or more where those would pass it off as 0.05 or 0.01."""
    digits = next(d for d in range(3, 18) if significant(p, d) not in (Fraction(1, 20), Fraction(1, 100)) or d == 17)
    return Rounding(digits, significant=True).text(p) if p >= 1e-4 else f"{p:.2e}".replace("e-0", "e-")


def p_value(p: float) -> str:
    return "p < 1e-300" if p <= SMALLEST_P else f"p = {p_digits(p)}"
