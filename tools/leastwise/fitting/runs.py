"""Errors that run on: each keeps a share of the one a period before."""

from typing import NamedTuple

import numpy as np

from leastwise.data.column import Floats
from leastwise.progress import advance

_SHARES = np.arange(50) / 50  # short of 1, at which the level would have no mean
_MOST_CELLS = 200_000  # with more, the errors' own correlation is as good as the likeliest share
_WORTH_HAVING = 1.0  # in log-likelihood, as AIC asks of one more unknown


class Links(NamedTuple):
    """For rows in order of time: the share that each error keeps of the one before, and the size of what is new."""

    kept: Floats
    fresh: Floats

    @classmethod
    def of(cls, share: float, times: Floats) -> "Links":
        """`times` counts periods, and may have gaps."""
        kept = np.concatenate([[0], share ** np.diff(times) if share else np.zeros(len(times) - 1)])
        return cls(kept, np.sqrt(1 - kept**2))

    def whitened(self, lines: Floats) -> Floats:
        return np.asarray((lines - self.kept * np.roll(lines, 1, axis=-1)) / self.fresh)

    def weighted(self, lines: Floats) -> Floats:
        """Times the inverse of the errors' correlations."""
        once = self.whitened(lines) / self.fresh
        return np.asarray(once - np.roll(once * self.kept, -1, axis=-1))

    @property
    def precision(self) -> Floats:
        """The diagonal of that inverse."""
        return np.asarray(1 / self.fresh**2 + np.roll((self.kept / self.fresh) ** 2, -1))


def likeliest_share(lines: Floats, errors: Floats, times: Floats) -> float:
    """By restricted likelihood, which allows for what fitting the lines takes out of the errors."""
    if lines.size > _MOST_CELLS:
        correlation = float(errors[1:] @ errors[:-1] / (errors @ errors))
        return float(_SHARES[np.abs(_SHARES - correlation).argmin()])
    stacked, df = np.vstack([lines, errors]), len(errors) - len(lines)
    likelihoods = []
    for share in _SHARES.tolist():
        advance("fitting", share)
        links = Links.of(share, times)
        *sizes, left = np.log(np.abs(np.diagonal(np.linalg.qr(links.whitened(stacked).T, "r"))).clip(min=1e-300))
        likelihoods.append(-np.log(links.fresh).sum() - sum(sizes) - df * left)
    best = int(np.argmax(likelihoods))
    return float(_SHARES[best]) if likelihoods[best] > likelihoods[0] + _WORTH_HAVING else 0.0
