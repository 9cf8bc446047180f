"""Whether the rows follow a bend that the fit misses."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from leastwise.arithmetic.distributions import f_tail
from leastwise.data.column import Floats, Integers
from leastwise.fitting.additions import Additions, Gain, indicators
from leastwise.fitting.designed import DesignedFit
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.rows import rounding_scatter
from leastwise.infer.checks.verdict import ALARM, FIRM, LEAST_SHARE, Check, firmness, not_checked, unfit_for, verdict
from leastwise.infer.contest import far_better_than_line
from leastwise.infer.findings import Finding
from leastwise.model.scales import LOG_ODDS
from leastwise.model.terms import Factor, Power, Term
from leastwise.progress import advance

_MOST_PRODUCT_CELLS = 2**21  # tried at once
_MOST_SLOPES = 60


class _Test(NamedTuple):
    gain: Gain
    most_p: float


def curved(fit: Fitted) -> Check:
    if not fit.numbers and len(fit.labels) < 2:
        return not_checked("curved", "not_applicable")
    if unfit := unfit_for("curved", fit):
        return unfit
    additions = Additions(fit)
    tests = [test for test in _tests(additions) if test.gain.df]
    can_compete = fit.specification.is_line and not fit.weights and fit.data.x.distinct(4) == 4
    if not (tests or can_compete):
        return not_checked("curved", "too_few")
    p = min((test.gain.p for test in tests if test.gain.is_clear(test.most_p, LEAST_SHARE)), default=None)
    if p is None and can_compete and far_better_than_line(fit):
        p = min((test.gain.p for test in tests), default=1.0)
    if p is None:
        return verdict("curved")
    severity, wording = firmness(p)
    return verdict("curved", Finding("curved", severity, (wording,)))


def slight_bend_p(fit: Fitted) -> float | None:
    """The p of a bend that chance does not explain, however little of the error it accounts for."""
    tests = (test for test in _tests(Additions(fit)) if test.gain.df)
    return min((test.gain.p for test in tests if test.gain.is_clear(test.most_p, 0)), default=None)


def _tests(additions: Additions) -> Iterator[_Test]:
    fit = additions.fit
    # Three values of x can show a bend only through their repeats, and a yes or no has no scatter within those.
    has_repeats_test = fit.specification.scale != LOG_ODDS
    if fit.data.several:
        yield _Test(additions.gain(_squared_fitted(additions)), FIRM)
        yield _Test(_own_slopes(additions), FIRM)
    elif fit.n >= 5 and fit.data.x.distinct(4) >= (4 if has_repeats_test else 3):
        yield _Test(_next_power(additions), ALARM)
    if has_repeats_test and fit.numbers:
        yield _Test(_lack_of_fit(additions), FIRM)


def _next_power(additions: Additions) -> Gain:
    fit, rows = additions.fit, additions.rows
    if isinstance(fit, DesignedFit) and len(fit.design.axes) == 1 and not fit.design.known:
        degree = max(power for part in fit.design.basis for _, power in part.powers)
        return additions.gain(_powers(fit.design.axes[0].positions(rows), degree + 1))
    # Any other curve gets the smoothest shapes that it cannot make. Ranks keep crowded values of x apart.
    places = np.unique(fit.data.x.integers[rows], return_inverse=True)[1]
    count = 2 if additions.df > 5 else 1
    shapes = _powers(2 * places / max(places.max(), 1) - 1, len(additions.known) + count - 1)
    return additions.gain(shapes, most=count)


def _powers(positions: Floats, degree: int) -> Floats:
    return np.asarray(np.polynomial.legendre.legvander(positions, degree).T, dtype=np.float64)


def _squared_fitted(additions: Additions) -> Floats:
    fitted = additions.fit.scaled_rows(additions.rows)
    centred = (fitted - fitted.mean()) / (np.ptp(fitted) or 1)
    return np.asarray(centred[None] ** 2)


def _own_slopes(additions: Additions) -> Gain:
    """Would each group do better with slopes of its own?"""
    fit, rows = additions.fit, additions.rows
    levels = sum(map(len, fit.labels.values()))
    if not isinstance(fit, DesignedFit) or not 0 < levels * len(fit.design.axes) <= _MOST_SLOPES:
        return Gain()
    groups = np.vstack([indicators(fit.data.xs[place].integers[rows]) for place in fit.labels])
    return additions.gain(np.vstack([groups * axis.positions(rows) for axis in fit.design.axes]))


def _cells(fit: Fitted, rows: Integers) -> Integers:
    """The same number for rows that agree in every predictor."""
    cells = np.zeros(len(rows), dtype=np.int64)
    for x in fit.data.xs:
        places = np.unique(x.integers[rows], return_inverse=True)[1]
        cells = np.unique(cells * len(rows) + places, return_inverse=True)[1]
        if cells.max() == len(rows) - 1:
            break
    return cells


def _lack_of_fit(additions: Additions) -> Gain:
    """Do the repeats of each x lie closer to one another than to the fit?"""
    fit, cells = additions.fit, _cells(additions.fit, additions.rows)
    within_df = len(cells) - int(cells.max()) - 1
    df = additions.df - within_df
    if within_df < 2 or df < 1 or not additions.total:
        return Gain()
    sizes = additions.whitened(np.ones(len(cells)))
    means = np.bincount(cells, additions.errors * sizes) / np.bincount(cells, sizes * sizes)
    within = float(np.sum((additions.errors - means[cells] * sizes) ** 2))
    if within < additions.total * 1e-20 and df > 1:
        return Gain()  # copies of rows, and no true repeats
    scatter = max(within / within_df, float(np.mean(rounding_scatter(fit, additions.rows) ** 2)), 1e-200)
    between = additions.total - within
    return Gain(between / additions.total, f_tail(between / df / scatter, df, within_df), df)


def most_helpful(fit: Fitted) -> Term | None:
    """The square or interaction that would remove the most error."""
    if not isinstance(fit, DesignedFit) or fit.terms[0].unknown:
        return None
    additions, shares = Additions(fit), dict[Term, float]()
    rows, own = additions.rows, {frozenset(term.factors) for term in fit.terms}
    numbers = {Power(axis.expression): axis.positions(rows) for axis in fit.design.axes}
    factors = {factor for term in fit.terms for factor in term.groupings if not factor.label}
    groups = {f: indicators(g.codes[rows]) for g in fit.design.groups for f in factors if f.expression == g.expression}
    pairs = [(factor, factor) for factor in numbers] + list(combinations(numbers, 2))
    batch = max(_MOST_PRODUCT_CELLS // len(rows), 1)
    for start in range(0, len(pairs), batch):
        advance("checking", start / len(pairs))
        some = pairs[start : start + batch]
        found = additions.each_share(np.array([numbers[one] * numbers[other] for one, other in some]))
        terms = [Term((Power(one.base, 2),) if one == other else (one, other)) for one, other in some]
        shares |= dict(zip(terms, found.tolist(), strict=True))
    # A grouping brings several coefficients, so its share is counted for each.
    others: list[tuple[Factor, Floats]] = [*((f, line[None]) for f, line in numbers.items()), *groups.items()]
    for (one, first), (other, second) in combinations(others, 2):
        if other in groups and len(first) * len(second) <= 100:
            gain = additions.gain((first[:, None] * second).reshape(-1, len(rows)))
            shares[Term((one, other))] = gain.share - max(gain.df - 1, 0) * 2 / additions.df
    fresh = {term: share for term, share in shares.items() if frozenset(term.factors) not in own and share > 0}
    return max(fresh, key=fresh.__getitem__, default=None)
