"""Ranking models by how well they predict rows that they were not shown."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from leastwise.data.dataset import Dataset
from leastwise.fitting.linear import Fit, least_squares
from leastwise.fitting.rows import left_out_error
from leastwise.model.choice import CURVES, Model
from leastwise.problems import LeastwiseError


@dataclass(frozen=True, eq=False)
class Candidate:
    fit: Fit
    error: float  # infinite where it cannot be measured


def rank(data: Dataset, models: Iterable[Model]) -> tuple[list[Candidate], dict[Model, LeastwiseError]]:
    """The models that the data admits, best first and simplest among equals; and why it refuses the others."""
    candidates, refused = [], {}
    for model in models:
        try:
            fit = least_squares(data, model)
        except LeastwiseError as problem:
            refused[model] = problem
        else:
            candidates.append(Candidate(fit, left_out_error(fit)))
    return sorted(candidates, key=lambda candidate: (candidate.error, -candidate.fit.df)), refused


def best_curve(data: Dataset, error_at_most: float = math.inf) -> Fit | None:
    best = None
    for model in sorted(CURVES, key=lambda curve: curve.degree):
        with suppress(LeastwiseError):
            fit = least_squares(data, model)
            error = left_out_error(fit, give_up_above=error_at_most)
            if error < error_at_most or (error == error_at_most < math.inf and best is None):
                best, error_at_most = fit, error
    return best
