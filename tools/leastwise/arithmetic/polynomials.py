"""The real roots of a polynomial with exact coefficients, lowest power first."""

import math
from fractions import Fraction
from itertools import pairwise

from leastwise.arithmetic.exact import Vector, over_one_denominator

_BITS = 110  # of a root's position, and of its size


def evaluate(polynomial: Vector, at: Fraction) -> Fraction:
    total = Fraction(0)
    for coefficient in reversed(polynomial):
        total = total * at + coefficient
    return total


def derivative(polynomial: Vector) -> Vector:
    return [power * coefficient for power, coefficient in enumerate(polynomial)][1:]


def real_roots(polynomial: Vector) -> Vector:
    """In rising order. Between two turning points there is at most one, which bisection finds."""
    while polynomial and not polynomial[-1]:
        polynomial = polynomial[:-1]
    if len(polynomial) <= 2:
        return [-polynomial[0] / polynomial[1]] if len(polynomial) == 2 else []
    (whole,), _ = over_one_denominator([polynomial])
    bound = Fraction(2 + max(map(abs, whole)) // abs(whole[-1]))
    stops = [-bound, *real_roots(derivative(polynomial)), bound]
    signs = [_sign(whole, stop.numerator, stop.denominator) for stop in stops]
    touching = [stop for stop, sign in zip(stops, signs, strict=True) if not sign]
    spans = zip(pairwise(stops), pairwise(signs), strict=True)
    return sorted(touching + [_bisect(whole, *ends, first) for ends, (first, last) in spans if first * last < 0])


def _sign(whole: list[int], numerator: int, denominator: int) -> int:
    total, scale = 0, 1
    for coefficient in reversed(whole):
        total, scale = total * numerator + coefficient * scale, scale * denominator
    return (total > 0) - (total < 0)


def _bisect(whole: list[int], start: Fraction, stop: Fraction, start_sign: int) -> Fraction:
    low, high = math.floor(start * 2**_BITS), math.ceil(stop * 2**_BITS)
    while high - low > max(1, min(abs(low), abs(high)) >> _BITS):
        middle = (low + high) // 2
        low, high = (middle, high) if _sign(whole, middle, 2**_BITS) == start_sign else (low, middle)
    found = Fraction(high, 2**_BITS)
    simple = found.limit_denominator(10**15)
    return simple if start < simple < stop and not _sign(whole, simple.numerator, simple.denominator) else found
