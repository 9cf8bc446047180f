"""Arithmetic that never rounds, and the one place where its results become floats."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from leastwise.data.column import CHUNK_ROWS, Column, Integers, chunks, magnitude
from leastwise.memo import remembered
from leastwise.progress import advance

Vector = list[Fraction]
Matrix = list[Vector]

_LIMB_BITS = (53 - CHUNK_ROWS.bit_length()) // 2  # a chunk's sum of limb products then fits a float's 53 bits
_LIMB_MASK = 2**_LIMB_BITS - 1
_LOGARITHMS = Context(prec=40, Emin=MIN_EMIN, Emax=MAX_EMAX)
_MOST_WORK = 3e11  # about a fifth of a second of exact elimination
_MOST_INVERTED_EXACTLY = 6


class SingularError(ArithmeticError):
    def __init__(self, index: int) -> None:
        self.index = index  # the first row that the earlier ones determine


def cross_products(columns: Sequence[Integers], weights: Integers | None = None) -> Integers:
    """Every pair's sum of products, over one chunk of rows.

    Each integer is cut into limbs so short that floats add up their products without any rounding.
    """
    right = [
        _Limb(i, _LIMB_BITS * k, limb) for i, column in enumerate(columns) for k, limb in enumerate(_limbs(column))
    ]
    left = right if weights is None else _weighted(right, weights)
    stacked = np.array([limb.integers for limb in right], dtype=np.float64)
    others = stacked if left is right else np.array([limb.integers for limb in left], dtype=np.float64)
    sums = (others @ stacked.T).astype(np.int64).astype(object)
    for limbs in (left, right):
        shifted = sums << np.array([[limb.shift] for limb in limbs], dtype=object)
        firsts = np.flatnonzero(np.diff([limb.column for limb in limbs], prepend=-1))
        sums = np.add.reduceat(shifted, firsts).T
    return sums


class _Limb(NamedTuple):
    column: int
    shift: int
    integers: Integers


def _weighted(limbs: list[_Limb], weights: Integers) -> list[_Limb]:
    parts = _limbs(weights)
    return [
        _Limb(limb.column, limb.shift + _LIMB_BITS * (j + k), piece)
        for limb in limbs
        for j, part in enumerate(parts)
        for k, piece in enumerate(_limbs(limb.integers * part))
    ]


@remembered
def mean_of(column: Column) -> Fraction:
    total = sum(_total(column.integers[rows]) for rows in chunks(len(column)))
    return column.offset + total * column.step / len(column)


def _total(integers: Integers) -> int:
    if integers.dtype == object:  # Python's own integers cannot overflow
        return int(integers.sum())
    return sum(int(limb.sum()) << (_LIMB_BITS * place) for place, limb in enumerate(_limbs(integers)))


def _limbs(integers: Integers) -> list[Integers]:
    """Lowest first; only the last has a sign."""
    limbs: list[Integers] = []
    while (short := _as_words(integers)) is None:
        word = (integers & (2 ** (3 * _LIMB_BITS) - 1)).astype(np.int64)
        limbs += [word >> (_LIMB_BITS * place) & _LIMB_MASK for place in range(3)]
        integers = integers >> (3 * _LIMB_BITS)
    for _ in range((magnitude(short).bit_length() - 1) // _LIMB_BITS):
        limbs.append(short & _LIMB_MASK)
        short = short >> _LIMB_BITS
    return [*limbs, short]


def _as_words(integers: Integers) -> Integers | None:
    try:
        return integers.astype(np.int64, copy=False)
    except OverflowError:
        return None


def dot(left: Sequence[Fraction], right: Sequence[Fraction]) -> Fraction:
    """Reduced once at the end, which is several times quicker than after each term."""
    pairs = zip(left, right, strict=True)
    terms = [(a.numerator * b.numerator, a.denominator * b.denominator) for a, b in pairs if a and b]
    common = math.lcm(*(denominator for _, denominator in terms))
    return Fraction(sum(numerator * (common // denominator) for numerator, denominator in terms), common)


def transpose(matrix: Matrix) -> Matrix:
    return [list(column) for column in zip(*matrix, strict=True)]


def quadratic_form(matrix: Matrix, vector: Vector) -> Fraction:
    return sandwich([vector], matrix)[0][0]


def sandwich(outer: Matrix, inner: Matrix) -> Matrix:
    """outer × inner × outerᵀ, worked in whole numbers. Most entries of `outer` are zero."""
    held = [[place for place, entry in enumerate(row) if entry] for row in outer]
    used = sorted({place for places in held for place in places})
    whole, denominator = over_one_denominator([[inner[i][j] for j in used] for i in used])
    rows = [over_one_denominator([[row[place] for place in places]]) for row, places in zip(outer, held, strict=True)]
    held = [[bisect_left(used, place) for place in places] for places in held]

    def applied(matrix: Integers) -> Integers:
        pairs = zip(rows, held, strict=True)
        return np.array([np.array(weights, dtype=object) @ matrix[places] for ((weights,), _), places in pairs], object)

    square = np.array(whole, dtype=object).reshape(len(used), len(used))
    totals = applied(applied(square).T).tolist()
    return [
        [Fraction(total, denominator * first * second) for total, (_, second) in zip(line, rows, strict=True)]
        for line, (_, first) in zip(totals, rows, strict=True)
    ]


def over_one_denominator(matrix: Matrix) -> tuple[list[list[int]], int]:
    denominator = math.lcm(*{entry.denominator for row in matrix for entry in row})
    return [[e.numerator * (denominator // e.denominator) for e in row] for row in matrix], denominator


def _bits(whole: list[list[int]]) -> int:
    return max(abs(entry) for row in whole for entry in row).bit_length()


def inverts_exactly(matrix: Matrix) -> bool:
    return len(matrix) ** 5 * _bits(over_one_denominator(matrix)[0]) ** 2 <= _MOST_WORK


def invert(matrix: Matrix) -> Matrix:
    """The inverse of a matrix of sums of products: exact, unless its fractions would run to thousands of digits."""
    return _by_bareiss(matrix) if inverts_exactly(matrix) else _in_decimals(matrix)


def _in_decimals(matrix: Matrix) -> Matrix:
    """With twice the entries' own digits and fifty more, which no data's conditioning uses up."""
    digits = _bits(over_one_denominator(matrix)[0]) // 3
    with localcontext(Context(prec=2 * digits + 50, Emin=MIN_EMIN, Emax=MAX_EMAX)):
        swept = np.array([[Decimal(entry.numerator) / entry.denominator for entry in row] for row in matrix])
        for k, least in enumerate(swept.diagonal() * Decimal(10) ** -(digits + 25)):
            advance("fitting", k / len(matrix))
            if (pivot := swept[k, k]) <= least:
                raise SingularError(k)
            row, column = swept[k].copy(), swept[k] / pivot
            for i in range(len(matrix)):
                if i != k and row[i]:
                    swept[i, i:] -= row[i] * column[i:]
                    swept[i:, i] = swept[i, i:]
            swept[k], swept[:, k], swept[k, k] = column, column, -1 / pivot
        return [[-Fraction(entry) for entry in row] for row in swept.tolist()]


def _by_bareiss(matrix: Matrix) -> Matrix:
    """This elimination stays in whole numbers."""
    size = len(matrix)
    whole, denominator = over_one_denominator(matrix)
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
    places = math.ceil(shift * math.log10(2))
    up, down = 10 ** max(places, 0), 10 ** max(-places, 0)
    return Fraction(math.isqrt(value.numerator * up**2 // (value.denominator * down**2)) * down, up)


@lru_cache(maxsize=256)
def ln(value: Fraction) -> Fraction:
    """To 40 digits, so that the logarithms of large, close values keep their differences."""
    if value <= 0:
        raise ValueError("no logarithm")
    return Fraction(_LOGARITHMS.ln(_LOGARITHMS.divide(value.numerator, value.denominator)))


def exp(power: Fraction) -> Fraction | None:
    """e to a power, to the 15 digits that survive a logarithm; None where it is too large to hold."""
    return None if power > 700 else Fraction(f"{math.exp(max(power, Fraction(-700))):.15g}")


def to_float(value: Fraction | float | None) -> float | None:
    try:
        return None if value is None or not math.isfinite(value) else float(value)
    except OverflowError:
        return None


def inverse_form(covariance: Matrix, values: Vector) -> Fraction:
    """vᵀC⁻¹v. A large C is inverted in floats, which is far quicker, where they keep ten digits."""
    sizes = [root(row[i]) for i, row in enumerate(covariance)]
    if len(values) > _MOST_INVERTED_EXACTLY and all(1e-100 < size < 1e100 for size in sizes):
        scale = np.array(sizes, dtype=float)
        correlations = np.array(covariance, dtype=float) / np.outer(scale, scale)
        scores = np.array(values, dtype=float) / scale
        if np.linalg.cond(correlations) < 1e5:
            return Fraction(float(scores @ np.linalg.solve(correlations, scores)))
    return quadratic_form(invert(covariance), values)
