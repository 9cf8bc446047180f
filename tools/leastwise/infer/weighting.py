"""How uneven the scatter is, and the rule for weights that evens it."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from leastwise.arithmetic.distributions import chi_square_tail
from leastwise.arithmetic.exact import ln
from leastwise.data.column import Floats, Integers
from leastwise.fitting.additions import Gain
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.methods import fit_specification
from leastwise.fitting.rows import SAMPLE_ROWS, sample_of
from leastwise.formula.tree import ONE, Expression, Input, Operation, raised
from leastwise.model.choice import SEASONAL
from leastwise.problems import LeastwiseError

_WORTH_WEIGHTING = 1.0  # in log-likelihood
_ROWS_A_GROUP = 5  # with fewer, a group's residuals mirror one another, and seem to share a scatter of their own
_GREAT_HELP = 0.2  # in log-likelihood for each row, which narrows a typical range by a fifth
_STILL_UNEVEN = 0.05, 0.05  # the p and the share


def unevenness(fit: Fitted) -> Gain:
    """Koenker's test: do the model's terms predict the squared residuals?"""
    rows = sample_of(fit.n)
    squares = fit.whitened_errors(rows) ** 2
    squares -= squares.mean()
    lines, count = _suspects(fit, rows)
    lines /= np.linalg.norm(lines, axis=1, keepdims=True).clip(min=1e-300)
    slopes, _, rank, _ = np.linalg.lstsq(lines @ lines.T, sums := lines @ squares, rcond=1e-13)
    total, df = float(squares @ squares), int(rank) - 1
    share = min(float(slopes @ sums) / total, 1.0) if total > len(rows) * 1e-12 else 0.0
    return Gain(share, chi_square_tail(count * share, df) if df else 1.0, df)


def _suspects(fit: Fitted, rows: Integers) -> tuple[Floats, int]:
    """What the scatter may follow, with a constant; and how many separate residuals there are to judge by."""
    is_grouped = any(term.groupings for term in fit.terms)
    if is_grouped and len(rows) < _ROWS_A_GROUP * len(fit.solution):
        fitted = fit.scaled_rows(rows)
        return np.stack([np.ones(len(rows)), fitted - fitted.mean()]), len(rows) - len(fit.solution)
    return np.vstack([np.ones(len(rows)), fit.gradients(rows)]), len(rows)


def best_weights(fit: Fitted) -> str | None:
    """The likeliest rule in x, or else in y, if it beats no weights and either evens the scatter or helps greatly."""
    if fit.model.name == SEASONAL:
        return None
    data = replace(fit.data if fit.n <= SAMPLE_ROWS else fit.data.taken(sample_of(fit.n)), weights=None)

    def fits(rules: dict[str, Expression | None]) -> dict[str, Fitted]:
        found = {}
        for text, rule in rules.items():
            with suppress(LeastwiseError):
                found[text] = fit_specification(data, fit.model, replace(fit.specification, weights=rule))
        return found

    if (plain := fits({"": None}).get("")) is None or not plain.squared_error:
        return None
    numbers = [place for place in range(len(data.xs)) if place not in fit.labels]
    uses_x = numbers == [0] and data.x.low > 0 and data.x_variable.kind == "number"
    for letter, place in [*([("x", 0)] if uses_x else []), ("y", len(data.xs))]:
        inverse, squared = (Operation("/", ONE, base) for base in (Input(place), raised(Input(place), 2)))
        weighted = fits({f"1/{letter}": inverse, f"1/{letter}^2": squared})
        text = max(weighted, key=lambda text: _log_likelihood(weighted[text]), default=None)
        if text is None or (gain := _log_likelihood(weighted[text]) - _log_likelihood(plain)) <= _WORTH_WEIGHTING:
            continue
        if gain > _GREAT_HELP * data.n or not unevenness(weighted[text]).is_clear(*_STILL_UNEVEN):
            return text
    return None


def _log_likelihood(fit: Fitted) -> float:
    if not fit.squared_error:
        return math.inf
    log_weights = float(np.log(fit.weights.floats()).sum()) if fit.weights else 0.0
    return (log_weights - fit.n * float(ln(fit.squared_error))) / 2
