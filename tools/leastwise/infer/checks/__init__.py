"""The six checks, by rules that hold on small samples. Patterns that imitate one another are told apart here."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from leastwise.fitting.fitted import Fitted
from leastwise.fitting.methods import fit_model, fit_specification
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.fitting.yes_no import YesNoFit
from leastwise.infer.checks.bends import curved, most_helpful
from leastwise.infer.checks.spread import uneven_spread
from leastwise.infer.checks.strays import Strays
from leastwise.infer.checks.time import is_in_a_run, seasonal, serial_correlation
from leastwise.infer.checks.verdict import LEAST_POINTS, Check, Status, not_checked, verdict
from leastwise.infer.contest import closest_curve, far_better_in_logs, with_seasons
from leastwise.infer.findings import Finding
from leastwise.memo import remembered
from leastwise.model.terms import Power, Term
from leastwise.problems import LeastwiseError

__all__ = ["LEAST_POINTS", "Check", "Status", "most_helpful", "run_checks"]


@remembered
def run_checks(fit: Fitted) -> list[Check]:
    found = _of_yes_no(fit) if isinstance(fit, YesNoFit) else _of_amounts(fit)
    by_code = {check.code: check for check in found}
    return [by_code.get(code) or not_checked(code, "not_applicable") for code in LEAST_POINTS]


def _of_yes_no(fit: YesNoFit) -> list[Check]:
    """A yes is never a typo for a no, and its scatter is set by its chance."""
    if fit.is_separated:
        return []
    # In a table of counts, every row is a large part of the data.
    return [curved(fit)] if fit.weights else [curved(fit), Strays(fit).influential_point()]


def _of_amounts(fit: Fitted) -> list[Check]:
    strays = Strays(fit)
    rows, bend = [strays.outlier(), strays.influential_point()], curved(fit)
    is_flagged = any(check.finding for check in rows)
    if bend.finding and is_flagged:
        others = strays.without(strays.most_influential)
        if others is None or not curved(others).finding:
            bend = verdict("curved")
        else:
            rows = _only_if_shared(rows, lambda: _bent(fit, searches=False))
            rows = _only_if_shared(rows, lambda: _bent(fit, searches=True))
            rows[:1] = _only_if_shared(rows[:1], lambda: _bent_and_evened(fit))
    if not bend.finding and (in_logs := far_better_in_logs(fit)):
        bend = verdict("curved", Finding("curved", "warning", ("wide",)))
        rows = _only_if_shared(rows, lambda: in_logs)
    if isinstance(fit, SeasonalFit):
        allowed = [not_checked(code, "allowed_for") for code in ("seasonal", "serial_correlation")]
        return [*rows, bend, uneven_spread(fit), *allowed]
    seasons = seasonal(fit)
    if seasons.finding:
        rows = _only_if_shared(rows, lambda: with_seasons(fit))
    spread = uneven_spread(fit)
    rows[:1] = _only_if_shared(rows[:1], lambda: _evened(fit, spread))
    runs = serial_correlation(fit, strays.rows.residuals)
    if bend.finding:
        if spread.finding and bend.finding.severity == "warning":
            # Weights are no cure for the wrong shape.
            told = tuple(key for key in spread.finding.sentences if key != "weights")
            spread = verdict(spread.code, replace(spread.finding, sentences=told))
        return [*rows, bend, seasons, spread, runs if runs.why_not else not_checked(runs.code, "behind_bend")]
    if runs.finding and (stray := rows[0].finding) and is_in_a_run(fit, strays.rows.residuals, stray.rows[0]):
        rows[0] = verdict("outlier")
    return [*rows, bend, seasons, spread, runs]


def _evened(fit: Fitted, spread: Check) -> Fitted | None:
    """With the weights that suit the scatter: where that is wide, a large error is no surprise."""
    if spread.finding and isinstance(rule := spread.finding.facts["rule"], str) and not fit.weights:
        with suppress(LeastwiseError):
            return fit_model(fit.data, replace(fit.model, weights=rule))
    return None


def _bent_and_evened(fit: Fitted) -> Fitted | None:
    """A bend can hide how uneven the scatter is."""
    bent = _bent(fit, searches=True)
    return bent and _evened(bent, uneven_spread(bent))


def _bent(fit: Fitted, searches: bool) -> Fitted | None:
    """A model that follows the bend."""
    specification = fit.specification
    if not fit.data.several and not specification.grouped and (closest := closest_curve(fit, searches)):
        return closest
    base = specification.sole_base
    term = most_helpful(fit) if base is None else Term((Power(base, specification.degree + 1),))
    if term is None or searches or isinstance(fit, SeasonalFit):
        return None
    with suppress(LeastwiseError):
        return fit_specification(fit.data, fit.model, specification.with_terms(term))
    return None


def _only_if_shared(checks: list[Check], better: Callable[[], Fitted | None]) -> list[Check]:
    """A row that a better model accounts for is no stray."""
    if not any(check.finding for check in checks) or (fit := better()) is None:
        return checks
    strays = Strays(fit)
    again = {"outlier": strays.outlier, "influential_point": strays.influential_point}
    return [_shared(check.finding, again[check.code]().finding) if check.finding else check for check in checks]


def _shared(finding: Finding, again: Finding | None) -> Check:
    if again is None or finding.rows[0] not in again.rows:
        return verdict(finding.code)
    rows = tuple(row for row in finding.rows if row in again.rows)
    sentences = tuple(key for key in finding.sentences if key != "others" or len(rows) > 1)
    facts = {**finding.facts, "others": rows[1:]}
    return verdict(finding.code, replace(finding, sentences=sentences, facts=facts, rows=rows))
