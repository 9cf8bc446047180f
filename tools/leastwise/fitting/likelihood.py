"""The log-odds under which a column of yeses and noes is likeliest, by Newton's method."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from leastwise.data.column import Floats, Integers, chunks
from leastwise.fitting.rows import SAMPLE_ROWS, sample_of
from leastwise.problems import LeastwiseError
from leastwise.progress import advance

_MOST_STEPS = 200
_SETTLED = 1e-18  # of the deviance, still to gain
_FLAT = 1e-9  # a gain so small that a long step for it can only be a run to infinity
_MOST_PENALISED_STEPS, _PENALISED_SETTLED = 1000, 1e-12


class Peak(NamedTuple):
    coefficients: Floats
    information: Floats  # the inverse of their covariance
    deviance: float


class _Slope(NamedTuple):
    score: Floats
    information: Floats
    deviance: float


def chances(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.maximum(log_odds, -700))))


def spreads(log_odds: Floats) -> Floats:
    """p(1 − p), with its digits kept where p is nearly 1."""
    odds = np.exp(-np.minimum(np.abs(log_odds), 700))
    return np.asarray(odds / (1 + odds) ** 2)


@dataclass(frozen=True, eq=False)
class Trials:
    lines: Floats  # one for each coefficient
    signs: Floats  # 1 for a yes and −1 for a no
    counts: Floats | None = None  # how many cases each row stands for

    def taken(self, rows: Integers) -> "Trials":
        return Trials(self.lines[:, rows], self.signs[rows], None if self.counts is None else self.counts[rows])

    def slope(self, coefficients: Floats, covariance: Floats | None = None) -> _Slope:
        """Given the covariance, the score is that of Firth's penalised likelihood."""
        size, deviance = len(coefficients), 0.0
        score, information = np.zeros(size), np.zeros((size, size))
        for rows in chunks(len(self.signs)):
            advance("fitting", rows.start / len(self.signs))
            lines, signs = self.lines[:, rows], self.signs[rows]
            counts = 1.0 if self.counts is None else self.counts[rows]
            margins = coefficients @ lines * signs
            odds = np.exp(-np.abs(margins))
            likelier = 1 / (1 + odds)
            weights = odds * likelier * likelier * counts
            misses = np.where(margins > 0, odds, 1.0) * likelier
            pulls = misses * counts
            if covariance is not None:
                pulls += weights * np.einsum("ij,ij->j", covariance @ lines, lines) * (misses - 0.5)
            score += lines @ (pulls * signs)
            information += (lines * weights) @ lines.T
            deviance += 2 * float(((np.log1p(odds) - np.minimum(margins, 0)) * counts).sum())
        return _Slope(score, information, deviance)

    def likeliest(self, start: Floats | None = None, settled: float = _SETTLED) -> Peak | None:
        """None where the predictors split yes from no, so that the likelihood has no peak."""
        coefficients = self._start(start)
        here = self.slope(coefficients)
        for _ in range(_MOST_STEPS):
            try:
                step = np.linalg.solve(here.information, here.score)
            except np.linalg.LinAlgError:
                return None
            gain = float(step @ here.score)
            if gain < max(_FLAT, settled):
                if np.abs(step @ self.lines).max() > 0.5:
                    return None
                if gain < settled or np.abs(step).max() < 1e-9 * np.abs(coefficients).max():
                    return Peak(coefficients + step, here.information, here.deviance - gain)
            while (there := self.slope(coefficients + step)).deviance > here.deviance * (1 + 1e-12):
                step /= 2
            coefficients, here = coefficients + step, there
        return None

    def _start(self, given: Floats | None) -> Floats:
        """On long data, the answer for a sample saves most of the passes."""
        start = np.zeros(len(self.lines)) if given is None else given
        if len(self.signs) < 4 * SAMPLE_ROWS:
            return start
        rough = self.taken(sample_of(len(self.signs))).likeliest(start, settled=1e-3)
        return start if rough is None else rough.coefficients

    def penalised(self) -> Peak:
        """Firth's fit, which always has a peak."""
        coefficients = np.zeros(len(self.lines))
        here = self.slope(coefficients)
        for _ in range(_MOST_PENALISED_STEPS):
            covariance = np.linalg.inv(here.information).astype(np.float64)
            score = self.slope(coefficients, covariance).score
            step = covariance @ score
            if (gain := float(step @ score)) < _PENALISED_SETTLED:
                return Peak(coefficients, here.information, here.deviance)
            # A full step can leap to and fro across this peak, so each must gain a fair part of what it promises.
            cost = _penalised_deviance(here)
            while _penalised_deviance(there := self.slope(coefficients + step)) > cost - gain / 2 + 1e-13 * abs(cost):
                step, gain = step / 2, gain / 2
            coefficients, here = coefficients + step, there
        raise LeastwiseError("no_convergence", "likelihood_unsettled")


def _penalised_deviance(slope: _Slope) -> float:
    sign, log_size = np.linalg.slogdet(slope.information)
    return slope.deviance - float(log_size) if sign > 0 else np.inf
