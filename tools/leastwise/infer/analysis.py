"""A dataset and a model, fitted and checked once, and then asked any number of questions."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property

from leastwise.data.dataset import Dataset
from leastwise.fitting.fitted import Case, Fitted
from leastwise.fitting.methods import fit_model
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.fitting.yes_no import YesNoFit
from leastwise.infer import estimates
from leastwise.infer.checks import Check, run_checks
from leastwise.infer.choosing import model_for
from leastwise.infer.coefficients import Coefficient, coefficients
from leastwise.infer.compare import each_smaller, without_terms
from leastwise.infer.comparison import Comparison, advised, among_shapes, among_terms, has_one_shape, remedies
from leastwise.infer.estimates import Estimate
from leastwise.infer.findings import Finding, data_findings, fit_findings, strongest_first
from leastwise.infer.forecasts import reaching, season_findings
from leastwise.infer.groups import possible_codes, unused_groups
from leastwise.infer.odds import outcome_findings
from leastwise.infer.unknowns import poorly_determined
from leastwise.model.choice import LINE, Model
from leastwise.model.outcomes import counted_for
from leastwise.model.scales import Interval
from leastwise.model.terms import Term
from leastwise.problems import LeastwiseError

__all__ = ["Analysis", "Comparison"]


class Analysis:
    def __init__(self, data: Dataset, model: Model = LINE, confidence: float = 0.95) -> None:
        self.model, self.confidence = model_for(data, model), confidence
        self.was_chosen = model.is_open and self.model.name != model.name  # by the data
        self.data = counted_for(data, self.model)
        self.fit: Fitted = fit_model(self.data, self.model)

    @cached_property
    def coefficients(self) -> list[Coefficient]:
        return coefficients(self.fit, self.confidence)

    @cached_property
    def checks(self) -> list[Check]:
        return advised(self.fit, run_checks(self.fit))

    @cached_property
    def findings(self) -> list[Finding]:
        fit, concerns = self.fit, [check.finding for check in self.checks if check.finding]
        match fit:
            case YesNoFit():
                own = [*outcome_findings(fit, self.confidence)]
            case SeasonalFit():
                own = [*fit_findings(fit, self.confidence), *season_findings(fit, self.confidence)]
            case _:
                misses_pattern = any(c.code in ("curved", "seasonal") and c.severity == "warning" for c in concerns)
                own = [*fit_findings(fit, self.confidence, misses_pattern)]
        chosen = [Finding("model_chosen", "note", (self.model.name,))] if self.was_chosen else []
        return strongest_first(
            [
                *poorly_determined(fit, self.confidence),
                *unused_groups(fit),
                *concerns,
                *own,
                *data_findings(fit),
                *chosen,
                *possible_codes(fit),
            ]
        )

    @cached_property
    def flagged_rows(self) -> set[int]:
        return {row for check in self.checks if check.finding for row in check.finding.rows}

    def bands(self, case: Case) -> tuple[Interval | None, Interval | None]:
        return estimates.bands(self.fit, case, self.confidence)

    def predict(self, case: tuple[Fraction, ...]) -> Estimate:
        return estimates.predict(self.fit, case, self.confidence)

    def solve(
        self, target: Fraction, held: Mapping[int, Fraction] | None = None, readings: int = 1, is_bare: bool = False
    ) -> list[Estimate]:
        """A bare solution lacks its intervals, which take a search."""
        if isinstance(self.fit, SeasonalFit) and self.fit.clock.place not in (held or {}):
            return [reaching(self.fit, target, self.confidence, held or {})]
        return estimates.solve(self.fit, target, None if is_bare else self.confidence, held or {}, readings)

    def under(self, model: Model) -> "Analysis":
        return self if model == self.model else Analysis(self.data, model, self.confidence)

    @cached_property
    def comparison(self) -> Comparison:
        """Of shapes, for one number; otherwise of the model with each term dropped."""
        if has_one_shape(self.fit):
            return among_shapes(self.fit)
        return among_terms(self.fit, each_smaller(self.fit), self.confidence, list(remedies(self.fit)))

    def against(self, dropped: tuple[Term, ...]) -> Comparison:
        """With the smaller model that lacks these terms."""
        if not dropped or len(dropped) == len(self.fit.specification.terms):
            raise LeastwiseError("invalid_arguments", "not_nested")
        return among_terms(self.fit, [without_terms(self.fit, dropped)], self.confidence)
