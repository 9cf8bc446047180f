"""What a fit supplies to the sheet, beyond the sums of its columns."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial, reduce
from operator import add

import numpy as np

from leastwise.arithmetic.exact import dot, ln, root
from leastwise.figures import sheet
from leastwise.figures.expression import Expression, Quantity
from leastwise.figures.fit_shape import conditions_of, is_in_y, is_least_squares, places_with
from leastwise.figures.from_columns import Measure
from leastwise.figures.functions import exp
from leastwise.figures.registry import INTERCEPT, Relation, When
from leastwise.figures.request import Case
from leastwise.figures.residuals import Residuals
from leastwise.figures.sheet import FIGURES
from leastwise.figures.source import Focus, Term, cannot
from leastwise.fitting.linear import LinearFit
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.fitting.yes_no import YesNoFit
from leastwise.infer import estimates
from leastwise.infer.analysis import Analysis
from leastwise.infer.coefficients import coefficients
from leastwise.infer.effects import contrast, joint_test, typical_case
from leastwise.infer.section import section_of
from leastwise.infer.unknowns import quantities
from leastwise.model.choice import family_of

_MOST_WRITTEN_TERMS = 12


class FitMeasures:
    def __init__(self, analysis: Analysis, terms: Sequence[Term], residuals: Residuals) -> None:
        self.analysis, self.fit, self.data = analysis, analysis.fit, analysis.data
        self.terms, self.residuals, self.holds = terms, residuals, conditions_of(analysis.fit, terms)

    def measures(self, focus: Focus, holds: frozenset[When]) -> dict[Quantity, Measure]:
        """For a plain line, the sheet works nearly everything out for itself."""
        measures: dict[Quantity, Measure] = {}
        if is_least_squares(self.fit):
            measures |= self.residuals.measures() | self._likelihood()
            measures[sheet.df_regression] = lambda: self.fit.model_df
        if focus.subject != INTERCEPT and any(term.subject == focus.subject for term in self.terms):
            measures |= self._without_term(focus.subject)
            if isinstance(self.fit, LinearFit):
                measures |= self._of_linear_term(self.fit, focus.subject)
        if When.LINE in self.holds:
            return measures
        measures |= self._totals() | self._coefficients(focus) | self._along_curve(focus, When.STRAIGHT in holds)
        if case := numbers_in(focus.request.x, len(self.data.xs)):
            measures |= self._at_point(focus, case, has_formula=bool(self.equation(focus)))
        return measures

    def equation(self, focus: Focus) -> list[Relation]:
        case = numbers_in(focus.request.x, len(self.data.xs))
        return list(self._equation(case)) if case and When.LINE not in self.holds else []

    def place(self, subject: str) -> int:
        return [term.subject for term in self.terms].index(subject)

    def _likelihood(self) -> dict[Quantity, Measure]:
        fit = self.fit

        def log_likelihood() -> float | None:
            if not fit.squared_error:
                return None
            weighting = float(np.log(fit.weights.floats()).sum()) if fit.weights else 0
            return (weighting - fit.n * (math.log(2 * math.pi) + float(ln(fit.squared_error / fit.n)) + 1)) / 2

        return {sheet.log_likelihood: log_likelihood, sheet.parameters: lambda: len(fit.solution) + 1}

    def _totals(self) -> dict[Quantity, Measure]:
        fit = self.fit
        if isinstance(fit, YesNoFit):
            return _of_outcomes(fit)
        if not is_least_squares(fit):
            return {
                sheet.df: lambda: fit.df,
                sheet.df_regression: lambda: fit.model_df,
                sheet.f: lambda: fit.f,
                sheet.r_squared: lambda: fit.r_squared,
                sheet.r: lambda: fit.r,
            }
        totals: dict[Quantity, Measure] = {sheet.sse: lambda: fit.squared_error, sheet.r: lambda: fit.r}
        totals[sheet.sst] = lambda: fit.baseline
        if When.CONSTANT not in self.holds or not {When.SIMPLE, When.SEVERAL} & self.holds:
            totals |= {sheet.df: lambda: fit.df, sheet.df_total: lambda: fit.df + fit.model_df}
        return totals

    def _coefficients(self, focus: Focus) -> dict[Quantity, Measure]:
        measures: dict[Quantity, Measure] = {}
        for place, term in enumerate(self.terms):
            subject, is_multiplier = term.subject, self.fit.specification.multiplies and term.subject == INTERCEPT
            measures[sheet.coefficient[subject]] = partial(self._told, place, "estimate")
            if isinstance(self.fit, LinearFit) and not is_multiplier:
                measures[sheet.inverse_diagonal[subject]] = partial(Fraction, self.fit.inverse[place][place])
                continue
            measures[sheet.se[subject]] = partial(self._told, place, "std_error")
            measures[sheet.low[subject]] = partial(self._end, place, "low", focus)
            measures[sheet.high[subject]] = partial(self._end, place, "high", focus)
            if is_multiplier or self.fit.specification.curve is not None:
                measures[sheet.margin[subject]] = partial(_refuse, "interval_lopsided")
            if is_multiplier:
                measures[sheet.t[subject]] = partial(_refuse, "multiplier_untested")
        return measures

    def _told(self, place: int, field: str) -> Fraction | None:
        value: Fraction | None = getattr(self.analysis.coefficients[place], field)
        return value and value * self.terms[place].step if value or field == "estimate" else None

    def _end(self, place: int, field: str, focus: Focus) -> Fraction | None:
        end: Fraction | None = getattr(coefficients(self.fit, _two_sided_level(focus))[place], field)
        return (
            _refuse("interval_open") if end is None and self.fit.has_scatter else end and end * self.terms[place].step
        )

    def _without_term(self, subject: str) -> dict[Quantity, Measure]:
        fit, places = self.fit, places_with(self.fit, self.place(subject))
        count: dict[Quantity, Measure] = {sheet.df_dropped[subject]: lambda: len(places)}
        match fit:
            case LinearFit():
                return count | {sheet.reduced_sse[subject]: lambda: fit.squared_error + fit.gain_from(places)}
            case YesNoFit():
                return count | {sheet.reduced_deviance[subject]: lambda: fit.squared_error + fit.gain_from(places)}
            case SeasonalFit():
                return count | {sheet.partial_f[subject]: lambda: joint_test(fit, places).f}
        return {}

    def _of_linear_term(self, fit: LinearFit, subject: str) -> dict[Quantity, Measure]:
        place, measures = self.place(subject), dict[Quantity, Measure]()
        if When.CONSTANT in self.holds:
            sums, one = fit.matrix, self.place(INTERCEPT)
            spread = sums[place][place] - sums[one][place] ** 2 / sums[one][one]
            measures[sheet.vif[subject]] = lambda: spread * fit.inverse[place][place]
            if When.LINE not in self.holds:
                measures[sheet.predictor_sd[subject]] = lambda: root(spread / (fit.n - 1))
        return measures

    def _along_curve(self, focus: Focus, is_straight: bool) -> dict[Quantity, Measure]:
        fit, request = self.fit, focus.request
        measures: dict[Quantity, Measure] = {}
        start, end = (numbers_in(case, len(self.data.xs)) for case in (request.x, request.to_x))
        if start and end and is_in_y(self.fit) and not is_straight:
            measures[sheet.change_se[focus.subject]] = lambda: contrast(fit, start, end).std_error
        if self.data.several or fit.labels:
            return measures
        section = section_of(fit, 0, typical_case(fit))

        def only_crossing(y: Fraction) -> Fraction | None:
            crossings = section.crossings(y)
            return crossings[0] if len(crossings) == 1 else _refuse("not_one_solution", count=len(crossings))

        def only_turn(field: str) -> Fraction:
            turns = section.turns
            return Fraction(getattr(turns[0], field)) if len(turns) == 1 else _refuse("not_one_turn", count=len(turns))

        if When.CONSTANT not in self.holds or When.ANY_LINE not in self.holds:
            measures[sheet.x_intercept] = partial(only_crossing, Fraction(0))
        for name, _ in family_of(fit.model).also:
            measures[Quantity(name)] = partial(self._also_told, name)
        if request.y is not None:
            measures[sheet.solved_x] = partial(only_crossing, request.y)
        return measures | {sheet.turning_x: partial(only_turn, "x"), sheet.turning_y: partial(only_turn, "y")}

    def _also_told(self, name: str) -> Fraction:
        """What a named curve is known by besides its unknowns, such as a plateau's half-life."""
        return next(told.value for told in quantities(self.fit, self.analysis.confidence) if told.name == name)

    def _equation(self, case: tuple[Fraction, ...]) -> Iterator[Relation]:
        """So that a prediction has working, where the equation is short enough to write out."""
        fit = self.fit
        self.analysis.predict(case)  # which refuses a case outside the model's domain
        if When.EXPONENTIAL in self.holds and When.CONSTANT in self.holds and not fit.x_origin:
            yield Relation(sheet.fitted, sheet.intercept * exp(sheet.slope * sheet.x))
        elif (
            isinstance(fit, LinearFit)
            and is_in_y(self.fit)
            and not fit.design.known
            and len(self.terms) <= _MOST_WRITTEN_TERMS
        ):
            point = fit.design.at(case)
            summands: list[Expression] = []
            for term, piece in zip(self.terms, fit.design.pieces, strict=True):
                coefficient = sheet.coefficient[term.subject]
                value = dot(fit.design.in_basis(piece), point)
                summands.append(coefficient if term.subject == INTERCEPT and value == 1 else coefficient * value)
            yield Relation(sheet.fitted, reduce(add, summands))

    def _at_point(self, focus: Focus, case: tuple[Fraction, ...], has_formula: bool) -> dict[Quantity, Measure]:
        fit, y = self.fit, focus.request.y
        measures: dict[Quantity, Measure] = {} if has_formula else {sheet.fitted: lambda: fit.at(case)}
        scatter = fit.scatter_at(case)
        if fit.weights and focus.row:
            scatter = 1 / fit.weights[self.data.index_of(focus.row - 1)]
        if scatter is not None and is_least_squares(self.fit):
            own = scatter
            measures[sheet.leverage] = lambda: fit.leverage(case) / own
            scaled = None if y is None else fit.specification.scale.to(y)
            if scaled is not None and When.PLAIN not in self.holds:
                measures[sheet.scaled_residual] = lambda: (scaled - fit.scaled_at(case)) / root(own)
        if When.PLAIN in self.holds or not fit.has_scatter:
            return measures
        if is_in_y(self.fit):
            measures[sheet.mean_se] = lambda: root(fit.variance * fit.leverage(case))
            measures[sheet.prediction_se] = lambda: scatter and root(fit.variance * (fit.leverage(case) + scatter))
            return measures
        bands = estimates.bands(fit, case, _two_sided_level(focus))
        for name, band in zip(("mean_interval", "prediction_interval"), bands, strict=True):
            measures |= {q: partial(Fraction, end) for q, end in zip(FIGURES[name].shows, band or (), strict=False)}
        return measures


def _of_outcomes(fit: YesNoFit) -> dict[Quantity, Measure]:
    measures: dict[Quantity, Measure] = {
        sheet.deviance: lambda: fit.squared_error,
        sheet.null_deviance: lambda: fit.baseline,
        sheet.df_regression: lambda: fit.model_df,
        sheet.parameters: lambda: len(fit.solution),
    }
    return measures if fit.weights else measures | {sheet.df: lambda: fit.df}


def _refuse(reason: str, **facts: object) -> Fraction:
    raise cannot(reason, **facts)


def _two_sided_level(focus: Focus) -> float:
    """Of the interval whose ends are the one-sided limits."""
    level = focus.level if focus.request.tail == "two" else 2 * focus.level - 1
    return float(level) if level > 0 else float(_refuse("bad_level"))


def numbers_in(case: Case, count: int) -> tuple[Fraction, ...]:
    numbers = tuple(value for value in case if isinstance(value, Fraction))
    return numbers if len(numbers) == count else ()
