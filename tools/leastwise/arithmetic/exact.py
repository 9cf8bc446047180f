"""Arithmetic that never rounds, and the one place where its results become floats."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from leastwise.data.column import CHUNK_ROWS, Integers, magnitude
from leastwise.problems import LeastwiseError

Vector = list[Fraction]
Matrix = list[Vector]

_LIMB_BITS = (53 - CHUNK_ROWS.bit_length()) // 2  # a chunk's sum of limb products then fits a float's 53 bits
_LIMB_MASK = 2**_LIMB_BITS - 1
_MOST_WORK = 5e13  # about half a minute of elimination


class SingularError(ArithmeticError):
    def __init__(self, index: int) -> None:
        self.index = index  # the first row that the earlier ones determine


def cross_products(columns: Sequence[Integers]) -> list[list[int]]:
    """Every pair's sum of products, over one chunk of rows.

    Each integer is cut into limbs so short that floats add up their products without any rounding.
    """
    limbs = [
        (i, _LIMB_BITS * place, limb) for i, column in enumerate(columns) for place, limb in enumerate(_limbs(column))
    ]
    stacked = np.array([limb for _, _, limb in limbs], dtype=np.float64)
    sums = [[0] * len(columns) for _ in columns]
    for (i, shift, _), row in zip(limbs, (stacked @ stacked.T).astype(np.int64).tolist(), strict=True):
        for (j, other_shift, _), total in zip(limbs, row, strict=True):
            sums[i][j] += total << (shift + other_shift)
    return sums


def _limbs(integers: Integers) -> list[Integers]:
    """Lowest first; only the last has a sign."""
    limbs: list[Integers] = []
    bits = magnitude(integers).bit_length()
    while integers.dtype == object and bits > 3 * _LIMB_BITS:
        word = (integers & (2 ** (3 * _LIMB_BITS) - 1)).astype(np.int64)
        limbs += [word >> (_LIMB_BITS * place) & _LIMB_MASK for place in range(3)]
        integers, bits = integers >> (3 * _LIMB_BITS), bits - 3 * _LIMB_BITS
    integers = integers.astype(np.int64, copy=False)
    for _ in range((bits - 1) // _LIMB_BITS):
        limbs.append(integers & _LIMB_MASK)
        integers = integers >> _LIMB_BITS
    return [*limbs, integers]


def dot(left: Sequence[Fraction], right: Sequence[Fraction]) -> Fraction:
    """Reduced once at the end, which is several times quicker than after each term."""
    pairs = zip(left, right, strict=True)
    terms = [(a.numerator * b.numerator, a.denominator * b.denominator) for a, b in pairs if a and b]
    common = math.lcm(*(denominator for _, denominator in terms))
    return Fraction(sum(numerator * (common // denominator) for numerator, denominator in terms), common)


def transpose(matrix: Matrix) -> Matrix:
    return [list(column) for column in zip(*matrix, strict=True)]


def sandwich(outer: Matrix, inner: Matrix) -> Matrix:
    """outer × inner × outerᵀ, for a symmetric `inner`."""
    half = [[dot(row, column) for column in inner] for row in outer]
    return [[dot(row, other) for other in outer] for row in half]


def over_one_denominator(matrix: Matrix) -> tuple[list[list[int]], int]:
    denominator = math.lcm(*{entry.denominator for row in matrix for entry in row})
    return [[e.numerator * (denominator // e.denominator) for e in row] for row in matrix], denominator


def enforce_work(size: int, bits: int) -> None:
    """Refuses equations of this many unknowns, in numbers of this many bits, that would take too long."""
    if size**5 * bits**2 > _MOST_WORK:
        raise LeastwiseError("too_large", "too_much_work")


def invert(matrix: Matrix) -> Matrix:
    """The inverse of a matrix of sums of products, by Bareiss's elimination, which stays in whole numbers."""
    size = len(matrix)
    whole, denominator = over_one_denominator(matrix)
    enforce_work(size, max(abs(entry) for row in whole for entry in row).bit_length())
    rows = [row + [int(i == j) for j in range(size)] for i, row in enumerate(whole)]
    previous = 1
    for k in range(size):
        pivot_row, pivot = rows[k], rows[k][k]
        if not pivot:
            raise SingularError(k)
        rows = [
            row if i == k else [(pivot * a - row[k] * b) // previous for a, b in zip(row, pivot_row, strict=True)]
            for i, row in enumerate(rows)
        ]
        previous = pivot
    return [[Fraction(entry * denominator, previous) for entry in row[size:]] for row in rows]


def root(value: Fraction) -> Fraction:
    """A square root to some 40 digits, at any size, and exact where a short one exists."""
    shift = 136 - (value.numerator.bit_length() - value.denominator.bit_length()) // 2
    scale = Fraction(10) ** math.ceil(shift * math.log10(2))
    return math.isqrt(math.floor(value * scale * scale)) / scale


def ln(value: Fraction) -> Fraction:
    if Fraction(1, 2) < value < 2:
        return Fraction(math.log1p(value - 1))
    size = value.numerator.bit_length() - value.denominator.bit_length()
    return Fraction(math.log(value) if abs(size) < 1000 else math.log(value.numerator) - math.log(value.denominator))


def exp(power: Fraction) -> Fraction | None:
    """e to a power, to the 15 digits that survive a logarithm; None where it is too large to hold."""
    return None if power > 700 else Fraction(f"{math.exp(max(power, Fraction(-700))):.15g}")


def to_float(value: Fraction | float | None) -> float | None:
    try:
        return None if value is None or not math.isfinite(value) else float(value)
    except OverflowError:
        return None
