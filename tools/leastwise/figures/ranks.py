"""Ranks, and the exact distribution of Spearman's correlation for a few rows."""

import math
from fractions import Fraction
from functools import cache

import numpy as np

from leastwise.data.column import Column

MOST_COUNTED = 12  # rows; the work doubles with each one more


def ranks_of(column: Column) -> tuple[Column, int]:
    """From 1 for the lowest, with equal values sharing their mean rank; and how many values repeat another."""
    _, places, counts = np.unique(column.integers, return_inverse=True, return_counts=True)
    doubled = 2 * np.cumsum(counts) - counts + 1
    return Column(doubled[places], Fraction(1, 2)), len(column) - len(counts)


@cache
def _chances(n: int) -> list[tuple[Fraction, Fraction]]:
    """Each possible correlation, highest first, with the share of all orders that reach it."""
    widest = n * (n * n - 1) // 3
    # ways[taken][total]: the ways to give the first rows the ranks in the set `taken`, with that Σd².
    ways = np.zeros((1 << n, widest + 1), dtype=np.int64)
    ways[0, 0] = 1
    for taken in range((1 << n) - 1):
        row = taken.bit_count()
        for rank in range(n):
            if not taken >> rank & 1:
                gap = (rank - row) ** 2
                ways[taken | 1 << rank, gap:] += ways[taken, : widest + 1 - gap]
    reached = np.cumsum(ways[-1]).tolist()
    return [
        (1 - Fraction(2 * total, widest), Fraction(reached[total], math.factorial(n)))
        for total in np.flatnonzero(ways[-1]).tolist()
    ]


def chance_at_least(n: int, spearman: Fraction) -> Fraction:
    """Of the possible value nearest to this one, which may have been rounded."""
    return min(_chances(n), key=lambda pair: abs(pair[0] - spearman))[1]


def least_with_chance(n: int, area: Fraction) -> Fraction | None:
    return min((spearman for spearman, chance in _chances(n) if chance <= area), default=None)
