"""A dataset and a model, fitted and checked once, and then asked any number of questions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from leastwise.arithmetic.distributions import t_critical
from leastwise.arithmetic.exact import root, to_float
from leastwise.data.dataset import Dataset
from leastwise.fitting.direct import fit_model
from leastwise.fitting.linear import Fit
from leastwise.fitting.rows import RowEvaluator
from leastwise.infer.checks import Check, run_checks
from leastwise.infer.coefficients import Coefficient, coefficients
from leastwise.infer.compare import Candidate, rank
from leastwise.infer.findings import Finding, fit_findings, strongest_first
from leastwise.infer.inversion import Interval, solutions, turning_points, x_interval
from leastwise.infer.plausibility import beyond_the_data, impossible_x, impossible_y
from leastwise.model.choice import CURVES, LINE, Model
from leastwise.problems import LeastwiseError

Case = tuple[Fraction, ...]


@dataclass(frozen=True)
class Estimate:
    given: Literal["x", "y"]
    case: Case  # empty where no x gives the target
    y: Fraction | None
    mean_interval: Interval | None = None
    single_interval: Interval | None = None
    findings: tuple[Finding, ...] = ()  # its own, without the fit's


@dataclass(frozen=True)
class Comparison:
    candidates: list[Candidate]
    refused: dict[Model, LeastwiseError]
    recommended: Candidate
    line: "Analysis"
    far_x: Fraction | None  # one span beyond the data, where the models part


class Analysis:
    def __init__(self, data: Dataset, model: Model = LINE, confidence: float = 0.95) -> None:
        self.data, self.model, self.confidence = data, model, confidence
        self.fit: Fit = fit_model(data, model)

    @cached_property
    def coefficients(self) -> list[Coefficient]:
        return coefficients(self.fit, self.confidence)

    @cached_property
    def checks(self) -> list[Check]:
        return run_checks(self.fit)

    @cached_property
    def findings(self) -> list[Finding]:
        concerns = [check.finding for check in self.checks if check.finding]
        return strongest_first([*concerns, *fit_findings(self.fit, self.confidence)])

    @cached_property
    def flagged_rows(self) -> set[int]:
        return {row for check in self.checks if check.finding for row in check.finding.rows}

    def bands(self, case: Sequence[Fraction]) -> tuple[Interval | None, Interval | None]:
        """The intervals for the mean of y and for a single y."""
        fit = self.fit
        if not fit.has_scatter:
            return None, None
        centre, leverage = fit.scaled_at(case), fit.leverage(case)
        if fit.model.direct:
            if (y := fit.at(case)) is None:
                return None, None
            centre, leverage = y, leverage * y * y

        def band(spread: Fraction) -> Interval | None:
            margin = t_critical(self.confidence, fit.df) * root(fit.variance * spread)
            ends = [
                end if fit.model.direct else fit.response.unscaled(end) for end in (centre - margin, centre + margin)
            ]
            low, high = map(_if_held, ends)
            return None if low is None or high is None else (low, high)

        return band(leverage), band(leverage + 1)

    def predict(self, case: Case) -> Estimate:
        if self.model.log_x and case[0] <= 0:
            raise LeastwiseError("outside_domain", "log_at", name=self.data.x_variable.label, model=self.model.name)
        y = _if_held(self.fit.at(case))
        beyond = list(beyond_the_data(self.fit, case)) or list(self._unseen_combination(case))
        return Estimate("x", case, y, *self.bands(case), findings=(*impossible_y(self.fit, y, case[0]), *beyond))

    def _unseen_combination(self, case: Case) -> Iterator[Finding]:
        if self.data.several and self.fit.leverage(case) > self._largest_leverage:
            yield Finding("extrapolation", "caution", ("combination",))

    @cached_property
    def _largest_leverage(self) -> Fraction:
        # A hair over, so that no row of the data counts as outside it.
        return Fraction(1 - RowEvaluator(self.fit).everything().slack.min() + 1e-9)

    def solve(self, target: Fraction) -> list[Estimate]:
        fit = self.fit
        if self.data.several:
            raise LeastwiseError("invalid_arguments", "no_single_x", name=self.data.y_variable.label)
        estimates = [self._solution(position, target) for position in solutions(fit, target)]
        return estimates or [
            Estimate("y", (), target, findings=(self._no_solution(target), *impossible_y(fit, target, None)))
        ]

    def _solution(self, position: Fraction, target: Fraction) -> Estimate:
        fit = self.fit
        x = _if_held(fit.basis.axes[0].value(position))
        findings = [*impossible_y(fit, target, None), *impossible_x(fit, x)]
        if x is None:
            return Estimate("y", (), target, findings=tuple(findings))
        findings += beyond_the_data(fit, (x,))
        mean = single = None
        if fit.has_scatter:
            mean, single = (x_interval(fit, position, target, self.confidence, one) for one in (False, True))
            if not (mean and single):
                findings.append(Finding("unbounded_interval", "warning", ("single" if mean else "plain",)))
        return Estimate("y", (x,), target, mean, single, tuple(findings))

    def _no_solution(self, target: Fraction) -> Finding:
        fit = self.fit
        if not any(fit.curve[1:]):
            level = fit.at(self.data.case(0)) if fit.variation else self.data.y[0]
            if level == target:
                return Finding("unbounded_interval", "warning", ("everywhere",), {"level": level})
            return Finding("never_reached", "warning", ("flat",), {"level": level, "target": target})
        if not (turns := turning_points(fit)):
            return Finding("never_reached", "warning", ("above_zero",), {"target": target})
        x, y, is_peak = min(turns, key=lambda turn: abs(turn[1] - target))
        facts = {"target": target, "turn_x": x, "turn_y": y}
        return Finding("never_reached", "warning", ("peak" if is_peak else "trough",), facts)

    @cached_property
    def comparison(self) -> Comparison:
        line = self if self.model == LINE else Analysis(self.data, LINE, self.confidence)
        own = replace(self.model, method="log")
        models = {(m.degree, m.intercept, m.log_x, m.log_y): m for m in (own, *CURVES, LINE)}
        candidates, refused = rank(self.data, [LINE] if self.data.several else reversed(models.values()))
        straight = next(candidate for candidate in candidates if candidate.fit.model == LINE)
        bends = any(check.code == "curved" and check.finding for check in line.checks)
        best = candidates[0] if bends and candidates[0].error < straight.error else straight
        far_x = None if self.data.several else self.data.x.high + self.data.x.span
        return Comparison(candidates, refused, best, line, far_x)


def _if_held(value: Fraction | None) -> Fraction | None:
    return None if to_float(value) is None else value
