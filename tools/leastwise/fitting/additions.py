"""What further columns would add to any fit. It is worked in floats, and on a sample of long data."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from leastwise.data.column import Floats, Integers
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.rows import sample_of

_DUST = 1e-9  # of a column's length: all that is left of one that the others determine


class Gain(NamedTuple):
    share: float = 0.0  # of the squared error, that is removed
    p: float = 1.0
    df: int = 0  # none where there was nothing new to add, or nothing left to judge it by

    def is_clear(self, most_p: float, least_share: float) -> bool:
        return self.p < most_p and self.share >= least_share


def directions(lines: Floats, beside: Floats | None = None) -> Floats:
    """Lines of length 1 and at right angles, that span what these add to the ones beside; the strongest first."""
    lines = lines / np.linalg.norm(lines, axis=1, keepdims=True).clip(min=1e-300)
    if beside is not None:
        lines = apart_from(beside, lines)
    found, strengths, _ = np.linalg.svd(lines.T, full_matrices=False)
    return np.asarray(found.T[strengths > _DUST])


def apart_from(known: Floats, lines: Floats) -> Floats:
    # The second time takes out what rounding left.
    for _ in range(2):
        lines = lines - lines @ known.T @ known
    return lines


class Additions:
    """A missing constant is neither a bend nor a season, so every fit that is a sum of terms is judged with one."""

    def __init__(self, fit: Fitted) -> None:
        self.fit, self.rows = fit, sample_of(fit.n)

    def whitened(self, lines: Floats) -> Floats:
        return self.fit.whitened(lines, self.rows)

    @cached_property
    def known(self) -> Floats:
        return directions(self.whitened(self.fit.own_columns(self.rows)))

    @cached_property
    def errors(self) -> Floats:
        return apart_from(self.known, self.fit.whitened_errors(self.rows))

    @cached_property
    def total(self) -> float:
        return float(self.errors @ self.errors)

    @property
    def df(self) -> int:
        return len(self.rows) - len(self.known)

    def gain(self, lines: Floats, most: int | None = None) -> Gain:
        """Of these lines together, or of the `most` directions in which they add most."""
        added = directions(self.whitened(lines), self.known)[:most]
        return self.judged(float(np.sum((added @ self.errors) ** 2)), len(added))

    def judged(self, removed: float, df: int) -> Gain:
        if not 0 < df < self.df or self.total < _DUST**2 * len(self.rows):
            return Gain()
        left = max(self.total - removed, self.total * 1e-30) / (self.df - df)
        return Gain(removed / self.total, self.fit.tail_of_gain(removed, df, left, self.df - df), df)

    def each_share(self, lines: Floats) -> Floats:
        """What each line would remove by itself."""
        whitened = self.whitened(lines)
        fresh = apart_from(self.known, whitened)
        lengths, before = (np.einsum("ij,ij->i", some, some) for some in (fresh, whitened))
        return (
            np.where(lengths > before * _DUST**2, (fresh @ self.errors) ** 2 / lengths.clip(min=1e-300), 0) / self.total
        )


def indicators(codes: Integers) -> Floats:
    """A line for each different code, which is 1 in its rows."""
    return np.asarray(np.unique(codes)[:, None] == codes, dtype=np.float64)
