"""What a yes-or-no fit implies: odds ratios, and its own findings."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from leastwise.arithmetic.exact import exp
from leastwise.fitting.fitted import Case, Fitted
from leastwise.fitting.yes_no import YesNoFit
from leastwise.infer.effects import contrast
from leastwise.infer.findings import Finding
from leastwise.model.scales import Interval

_EVENTS_PER_COEFFICIENT = 5  # with fewer, Wald's intervals and the estimates themselves are unsteady
_NO_ACCIDENT = 0.01


@dataclass(frozen=True)
class OddsRatio:
    value: Fraction | None  # None where it is too large to hold
    interval: Interval | None
    p: float | None


def odds_ratio(fit: Fitted, before: Case, after: Case, confidence: float) -> OddsRatio:
    change = contrast(fit, before, after)
    margin = fit.critical(confidence) * (change.std_error or 0)
    low, high = exp(change.estimate - margin), exp(change.estimate + margin)
    return OddsRatio(exp(change.estimate), (low, high) if margin and low and high else None, change.p)


class Tally(NamedTuple):
    """Cases, by what happened and by what was guessed when each was left out."""

    yes_right: Fraction
    yes_wrong: Fraction
    no_right: Fraction
    no_wrong: Fraction


def tally(fit: YesNoFit) -> Tally:
    is_yes, is_right = fit.trials.signs > 0, fit.guesses * fit.trials.signs > 0
    counts = np.ones(fit.n) if fit.trials.counts is None else fit.trials.counts
    return Tally(
        *(Fraction(float(counts @ (side & hit))) for side in (is_yes, ~is_yes) for hit in (is_right, ~is_right))
    )


def area_under_curve(fit: YesNoFit) -> float:
    """How often a yes has a higher fitted chance than a no, with a tie counted as half."""
    is_yes, counts = fit.trials.signs > 0, 1.0 if fit.trials.counts is None else fit.trials.counts
    places = np.unique(np.round(fit.log_odds(slice(None)), 10), return_inverse=True)[1]
    yeses, noes = (np.bincount(places, side * counts) for side in (is_yes, ~is_yes))
    return float(yeses @ (np.cumsum(noes) - noes / 2) / (yeses.sum() * noes.sum()))


def outcome_findings(fit: YesNoFit, confidence: float) -> Iterator[Finding]:
    if fit.is_separated:
        yield Finding("separated", "warning")
    if fit.p is not None and fit.p > 1 - confidence:
        yield Finding("not_significant", "warning", facts={"p": fit.p, "n": round(fit.cases)})
    if fit.share_right <= fit.share_commoner:
        is_real = fit.p is not None and fit.p < _NO_ACCIDENT
        facts = {"right": fit.share_right, "commoner": fit.share_commoner, "p": fit.p}
        yield Finding("no_better_than_guessing", "warning", ("real" if is_real else "plain",), facts)
    rarer = round((1 - fit.share_commoner) * fit.cases)
    if rarer < _EVENTS_PER_COEFFICIENT * fit.model_df:
        outcome = fit.data.y_variable.levels[0 if fit.share_yes > Fraction(1, 2) else 1]
        yield Finding("few_points", "caution", ("rare",), {"count": rarer, "rarer": outcome})
