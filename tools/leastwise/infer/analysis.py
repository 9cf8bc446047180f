"""A dataset and a model, fitted and checked once, and then asked any number of questions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from leastwise.data.dataset import Dataset
from leastwise.fitting.fitted import Case, Fitted
from leastwise.fitting.methods import fit_model
from leastwise.fitting.rows import left_out_error
from leastwise.infer import estimates
from leastwise.infer.checks import Check, run_checks
from leastwise.infer.coefficients import Coefficient, coefficients
from leastwise.infer.compare import CURVES, Candidate, best_first, each_smaller, rank, without_terms
from leastwise.infer.estimates import Estimate
from leastwise.infer.findings import Finding, fit_findings, strongest_first
from leastwise.infer.groups import possible_codes, unused_groups
from leastwise.model.choice import LINE, Model
from leastwise.model.scales import Interval
from leastwise.model.terms import Term
from leastwise.problems import LeastwiseError


@dataclass(frozen=True)
class Comparison:
    candidates: list[Candidate]  # best first
    recommended: Candidate
    standard: Candidate  # what the others must beat: the line or, among terms, the model in use
    curved: Check | None = None  # the line's, where shapes are compared
    far_x: Fraction | None = None  # one span beyond the data, where the shapes part
    refused: tuple[Model, ...] = ()


class Analysis:
    def __init__(self, data: Dataset, model: Model = LINE, confidence: float = 0.95) -> None:
        self.data, self.model, self.confidence = data, model, confidence
        self.fit: Fitted = fit_model(data, model)

    @cached_property
    def coefficients(self) -> list[Coefficient]:
        return coefficients(self.fit, self.confidence)

    @cached_property
    def checks(self) -> list[Check]:
        return run_checks(self.fit)

    @cached_property
    def findings(self) -> list[Finding]:
        fit, concerns = self.fit, [check.finding for check in self.checks if check.finding]
        return strongest_first(
            [*unused_groups(fit), *concerns, *fit_findings(fit, self.confidence), *possible_codes(fit)]
        )

    @cached_property
    def flagged_rows(self) -> set[int]:
        return {row for check in self.checks if check.finding for row in check.finding.rows}

    def bands(self, case: Case) -> tuple[Interval | None, Interval | None]:
        return estimates.bands(self.fit, case, self.confidence)

    def predict(self, case: tuple[Fraction, ...]) -> Estimate:
        return estimates.predict(self.fit, case, self.confidence)

    def solve(self, target: Fraction, held: Mapping[int, Fraction] | None = None, readings: int = 1) -> list[Estimate]:
        return estimates.solve(self.fit, target, self.confidence, held or {}, readings)

    def under(self, model: Model) -> "Analysis":
        return self if model == self.model else Analysis(self.data, model, self.confidence)

    @cached_property
    def comparison(self) -> Comparison:
        """Of shapes, for one number; otherwise of the model with each term dropped."""
        if self.data.several or self.fit.labels:
            return self._among(each_smaller(self.fit))
        straight = replace(LINE, weights=self.model.weights)
        line = self.under(straight)
        rivals = [straight, *(replace(curve, weights=self.model.weights) for curve in CURVES)]
        if self.model.formula or self.model.fixed or all(_shape(self.model) != _shape(rival) for rival in rivals):
            rivals.append(self.model)
        candidates, refused = rank(self.data, rivals)
        standard = next(candidate for candidate in candidates if candidate.fit.model == straight)
        curved = next(check for check in line.checks if check.code == "curved")
        best = candidates[0] if curved.finding and candidates[0].error < standard.error else standard
        return Comparison(candidates, best, standard, curved, self.data.x.high + self.data.x.span, tuple(refused))

    def against(self, dropped: tuple[Term, ...]) -> Comparison:
        """With the smaller model that lacks these terms."""
        if not dropped or len(dropped) == len(self.fit.specification.terms):
            raise LeastwiseError("invalid_arguments", "not_nested")
        return self._among([without_terms(self.fit, dropped)])

    def _among(self, smaller: list[Candidate]) -> Comparison:
        """A term goes only if the data does not show it, and the model predicts as well without."""
        own = Candidate(self.fit, left_out_error(self.fit))
        spare = [c for c in smaller if c.test and (c.test.p or 0) > 1 - self.confidence and c.error <= own.error]
        return Comparison(best_first([own, *smaller]), next(iter(best_first(spare)), own), own)


def _shape(model: Model) -> tuple[object, ...]:
    is_polynomial = model.name in ("linear", "quadratic", "polynomial")
    return (model.degree if is_polynomial else model.name), model.intercept
