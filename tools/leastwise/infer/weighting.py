"""Choosing the rule for weights that suits the scatter."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from leastwise.arithmetic.exact import ln
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.methods import fit_specification
from leastwise.fitting.rows import SAMPLE_ROWS, sample_of
from leastwise.formula.tree import ONE, Input, Operation, raised
from leastwise.model.choice import SEASONAL
from leastwise.problems import LeastwiseError

_WORTH_WEIGHTING = 1.0  # in log-likelihood


def best_weights(fit: Fitted) -> str | None:
    """The rule under which the data is likeliest, if any does better than no weights."""
    if fit.model.name == SEASONAL:
        return None
    data = fit.data if fit.n <= SAMPLE_ROWS else fit.data.taken(sample_of(fit.n))
    data = replace(data, weights=None)
    numbers = [place for place in range(len(data.xs)) if place not in fit.labels]
    uses_x = numbers == [0] and data.x.low > 0 and data.x_variable.kind == "number"
    letter, base = ("x", Input(0)) if uses_x else ("y", Input(len(data.xs)))
    rules = {
        None: None,
        f"1/{letter}": Operation("/", ONE, base),
        f"1/{letter}^2": Operation("/", ONE, raised(base, 2)),
    }
    likelihoods = {}
    for text, rule in rules.items():
        with suppress(LeastwiseError):
            likelihoods[text] = _log_likelihood(
                fit_specification(data, fit.model, replace(fit.specification, weights=rule))
            )
    if None in likelihoods:
        likelihoods[None] += _WORTH_WEIGHTING
    return max(likelihoods, key=likelihoods.__getitem__, default=None)


def _log_likelihood(fit: Fitted) -> float:
    if not fit.squared_error:
        return math.inf
    log_weights = float(np.log(fit.weights.floats()).sum()) if fit.weights else 0.0
    return (log_weights - fit.n * float(ln(fit.squared_error))) / 2
