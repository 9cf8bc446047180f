"""Figures from a fit. A plain line needs only its columns' sums; other models supply more."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial, reduce
from operator import add

import numpy as np

from leastwise.arithmetic.exact import dot, ln, root
from leastwise.data.table import Series
from leastwise.data.variable import Variable
from leastwise.figures import sheet
from leastwise.figures.expression import Expression, Quantity
from leastwise.figures.from_columns import Measure, PairSource, measured
from leastwise.figures.functions import exp
from leastwise.figures.registry import INTERCEPT, SLOPE, Relation, When, X, Y
from leastwise.figures.request import Case, Request
from leastwise.figures.residuals import Residuals
from leastwise.figures.sheet import FIGURES
from leastwise.figures.solver import Solver, rules_for
from leastwise.figures.source import MOST_LISTED, Focus, Listed, Listing, Source, Term, cannot, undefined
from leastwise.fitting.linear import LinearFit
from leastwise.formula.tree import Input
from leastwise.infer import estimates
from leastwise.infer.analysis import Analysis
from leastwise.infer.coefficients import coefficients
from leastwise.infer.effects import contrast, joint_test, typical_case
from leastwise.infer.findings import Finding
from leastwise.infer.section import section_of
from leastwise.limits import enforce
from leastwise.model.scales import LOG, PLAIN
from leastwise.model.terms import Power
from leastwise.problems import LeastwiseError
from leastwise_prompts import listing

MOST_ROWS_TOLD = 200
_MOST_WRITTEN_TERMS = 12
_WITHOUT_SCATTER = ("yes_no",)  # models whose tests use z, and which have no sums of squares


class FitSource(Source):
    """`labels` name the coefficients. `table` has the columns that can be asked about besides the model's own."""

    def __init__(self, analysis: Analysis, labels: Sequence[str], table: Sequence[Series] = ()) -> None:
        self.analysis, self.fit, self.data, self.table = analysis, analysis.fit, analysis.data, table
        self.x_variables, self.y_variable = self.data.x_variables, self.data.y_variable
        self.level = Fraction(str(analysis.confidence))
        self.terms = [self._term(place, label) for place, label in enumerate(labels)]
        self.residuals = Residuals(self.fit)

    # The model's shape

    @property
    def _has_scatter_model(self) -> bool:
        return self.fit.model.name not in _WITHOUT_SCATTER

    @property
    def _is_in_y(self) -> bool:
        return self.fit.specification.scale == PLAIN and self._has_scatter_model

    def _is_constant(self, place: int) -> bool:
        return self.fit.specification.curve is None and not self.fit.terms[place].factors

    def _term(self, place: int, label: str) -> Term:
        terms, term = self.fit.terms, self.fit.terms[place]
        if self._is_constant(place):
            return Term(INTERCEPT, label, ("constant",), is_unknown=bool(term.unknown))
        others = [i for i in range(len(terms)) if not self._is_constant(i)]
        names = [
            label.rpartition(" = ")[2],
            *(self.x_variables[i].label for i in term.inputs if len(term.factors) == 1),
        ]
        names += [self.x_variables[i].name for i in term.inputs if len(term.factors) == 1]
        predictor = None
        if self._is_in_y and len(term.inputs) == 1 and term.factors == (Power(Input(term.inputs[0])),):
            is_alone = sum(term.inputs[0] in other.inputs for other in terms) == 1
            predictor = term.inputs[0] if is_alone and term.multiple == 1 and not self.fit.specification.known else None
        subject = SLOPE if len(others) == 1 and self.fit.specification.curve is None else f"b{others.index(place) + 1}"
        return Term(subject, label, tuple(names), predictor, bool(term.unknown))

    @cached_property
    def model_holds(self) -> frozenset[When]:
        fit, specification = self.fit, self.fit.specification
        is_linear, is_plain = isinstance(fit, LinearFit), self._is_in_y and fit.weights is None
        has_constant = is_linear and specification.has_constant
        slope = self.term(SLOPE)
        is_straight = slope is not None and slope.predictor is not None
        conditions = {
            When.LINE: has_constant and is_plain and is_straight and not self.data.several,
            When.SIMPLE: has_constant and isinstance(fit, LinearFit) and fit.is_simple,
            When.SEVERAL: slope is None,
            When.CONSTANT: has_constant,
            When.ORIGIN: is_linear and not has_constant,
            When.PLAIN: is_plain,
            When.EXPONENTIAL: slope is not None and specification.scale == LOG and specification.sole_base == Input(0),
            When.NEAR_ZERO: is_straight and self.data.x.low - self.data.x.span / 2 <= 0 <= self.data.x.high,
            When.STUDENT: self._has_scatter_model,
            When.NORMAL: not self._has_scatter_model,
        }
        return frozenset(when for when, is_so in conditions.items() if is_so)

    def _place(self, subject: str) -> int:
        return [term.subject for term in self.terms].index(subject)

    def _places_of_term(self, subject: str) -> list[int]:
        return [i for i, term in enumerate(self.fit.terms) if term == self.fit.terms[self._place(subject)]]

    def whole_terms(self, name: str) -> list[str]:
        firsts = (self._places_of_term(term.subject)[0] for term in self.terms_named(name))
        return [self.terms[place].subject for place in dict.fromkeys(firsts)]

    def whole_term_name(self, subject: str) -> str:
        term = self.fit.terms[self._place(subject)]
        if term.groupings:
            return " × ".join(self.x_variables[place].label for place in term.inputs)
        return super().whole_term_name(subject)

    # Columns

    @cached_property
    def _own_pair(self) -> PairSource | None:
        is_pair = not (self.data.several or self.fit.labels or self.y_variable.kind == "category")
        return PairSource(self.data) if is_pair else None

    def _pair_of(self, across: str, up: str) -> PairSource:
        data = self.data
        for name in (across, up):
            if not self.uses([name]):
                data = data.with_predictor(self._other_column(name))
        x, y = (self._place_among(name, data.variables) for name in (across, up))
        pair = replace(data, x_variables=(data.variables[x],), xs=(data.columns[x],))
        return PairSource(replace(pair, y_variable=data.variables[y], y=data.columns[y]))

    def _other_column(self, name: str) -> Series:
        for series in self.table:
            if name.casefold() in (series.variable.name.casefold(), series.variable.label.casefold()):
                return series
        names = [variable.label for variable in (*self.data.variables, *(series.variable for series in self.table))]
        raise cannot("no_such_figure_column", name=name, names=listing(list(dict.fromkeys(names))))

    def _place_among(self, name: str, variables: Sequence[Variable]) -> int:
        for place, variable in enumerate(variables):
            if name.casefold() in (variable.name.casefold(), variable.label.casefold()):
                return place
        return 0 if name.casefold() == X else len(variables) - 1

    def columns(self, names: Sequence[str]) -> list[tuple[Source, str]]:
        predictors = [self.x_variables[place].name for place in self.fit.numbers]
        found: list[tuple[Source, str]] = []
        for name in names or (X, Y):
            for one in predictors if name == X and self.data.several else [name]:
                is_y = self.uses([one]) and self._place_among(one, self.data.variables) == len(self.data.xs)
                is_own = self._own_pair and self.uses([one])
                found.append(
                    (self._own_pair if is_own and self._own_pair else self._pair_of(one, one), Y if is_y else X)
                )
        return found

    def pair(self, names: Sequence[str]) -> Source:
        if len(names) > 2:
            raise cannot("needs_pair", names=listing(list(names)))
        if self._own_pair and self.uses(names):
            return self if When.LINE in self.model_holds else self._own_pair
        return self._pair_of(names[0], names[1] if len(names) == 2 else self.y_variable.name)

    # Points

    def from_origin(self, request: Request) -> Request:
        y = None if request.y is None else request.y - self.y_variable.origin
        return replace(request, x=self._counted(request.x), to_x=self._counted(request.to_x), y=y)

    def _counted(self, case: Case) -> Case:
        if len(case) != len(self.x_variables):
            return case
        return tuple(_amount(value, variable) for value, variable in zip(case, self.x_variables, strict=True))

    def points(self, focus: Focus, quantity: Quantity) -> list[Focus]:
        request, figure = focus.request, FIGURES[focus.request.figure]
        if request.rows or ("rows" in figure.takes and not request.x and request.y is None):
            return [self._row(focus, index) for index in self._chosen(request, quantity)]
        if "rows" not in figure.takes or (request.x and "y" not in figure.takes):
            return [focus]
        alike = np.ones(self.data.n, dtype=bool)
        for column, value in (*zip(self.data.xs, request.x, strict=False), (self.data.y, request.y)):
            if isinstance(value, Fraction):
                alike &= column.matches(value)
        indices = np.flatnonzero(alike).tolist()
        if request.x and request.y is not None:
            return [self._row(focus, indices[0]) if indices else focus]
        if not indices:
            raise cannot("no_row_at" if request.x else "no_row_with", name=self.y_variable.label)
        enforce("estimates", len(indices))
        return [self._row(focus, index) for index in indices]

    def _chosen(self, request: Request, quantity: Quantity) -> Sequence[int]:
        if request.rows in ((), "all"):
            if self.data.n > MOST_ROWS_TOLD:
                raise cannot("too_many_to_list", most=MOST_ROWS_TOLD)
            return range(self.data.n)
        if isinstance(request.rows, str):
            if (index := self.residuals.picked(quantity.figure, request.rows)) is None:
                raise cannot("not_ranked")
            return [index]
        enforce("estimates", len(request.rows))
        indices = [self.data.index_of(max(row, 1) - 1) for row in request.rows]
        for row, index in zip(request.rows, indices, strict=True):
            if index >= self.data.n or self.data.row_number(index) != row:
                raise cannot("row_not_fitted", row=row)
        return indices

    def _row(self, focus: Focus, index: int) -> Focus:
        return replace(focus.but(x=self.data.case(index), y=self.data.y[index]), row=self.data.row_number(index))

    # What the fit supplies

    def solver(self, focus: Focus) -> Solver:
        measures: dict[Quantity, Measure] = {sheet.n: lambda: self.fit.n}
        if self._own_pair:
            measures |= self._own_pair.measures()
        elif self.y_variable.kind != "category":
            measures |= {q: measure for q, measure in self._y_alone.measures().items() if q.of == Y}
        if self._has_scatter_model:
            measures |= self.residuals.measures() | self._likelihood()
            measures[sheet.df_regression] = lambda: self.fit.model_df
        if self.term(focus.subject) and isinstance(self.fit, LinearFit):
            measures |= self._of_linear_term(self.fit, focus.subject)
        equation: list[Relation] = []
        if When.LINE not in self.model_holds:
            measures |= self._totals() | self._coefficients(focus) | self._along_curve(focus)
            if case := _numbers(focus.request.x, len(self.x_variables)):
                equation = list(self._equation(case))
                measures |= self._at_point(focus, case, has_formula=bool(equation))
        roots = measured(measures) | self.settings(focus) | self.change_between(focus)
        return Solver(roots, rules_for(focus.subject, self.holds(focus), backwards=False, more=equation))

    @cached_property
    def _y_alone(self) -> PairSource:
        return self._pair_of(self.y_variable.name, self.y_variable.name)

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
        if not self._has_scatter_model:
            return {}
        totals: dict[Quantity, Measure] = {sheet.sse: lambda: fit.squared_error, sheet.r: lambda: fit.r}
        totals[sheet.sst] = lambda: fit.baseline
        if When.CONSTANT not in self.model_holds or not {When.SIMPLE, When.SEVERAL} & self.model_holds:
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
            if is_multiplier:
                measures[sheet.t[subject]] = partial(_refuse, "multiplier_untested")
        return measures

    def _told(self, place: int, field: str) -> Fraction | None:
        value: Fraction | None = getattr(self.analysis.coefficients[place], field)
        return value if value or field == "estimate" else None

    def _end(self, place: int, field: str, focus: Focus) -> Fraction | None:
        end: Fraction | None = getattr(coefficients(self.fit, _two_sided_level(focus))[place], field)
        return _refuse("interval_open") if end is None and self.fit.has_scatter else end

    def _of_linear_term(self, fit: LinearFit, subject: str) -> dict[Quantity, Measure]:
        if subject == INTERCEPT:
            return {}
        place, places = self._place(subject), self._places_of_term(subject)
        measures: dict[Quantity, Measure] = {
            sheet.reduced_sse[subject]: lambda: fit.squared_error + joint_test(fit, places).gain,
            sheet.df_dropped[subject]: lambda: len(places),
        }
        if When.CONSTANT in self.model_holds:
            sums, one = fit.matrix, self._place(INTERCEPT)
            spread = sums[place][place] - sums[one][place] ** 2 / sums[one][one]
            measures[sheet.vif[subject]] = lambda: spread * fit.inverse[place][place]
            if When.LINE not in self.model_holds:
                measures[sheet.predictor_sd[subject]] = lambda: root(spread / (fit.n - 1))
        return measures

    def _along_curve(self, focus: Focus) -> dict[Quantity, Measure]:
        fit, request = self.fit, focus.request
        measures: dict[Quantity, Measure] = {}
        start, end = (_numbers(case, len(self.x_variables)) for case in (request.x, request.to_x))
        if start and end and self._is_in_y and When.STRAIGHT not in self.holds(focus):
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

        if request.y is not None:
            measures[sheet.solved_x] = partial(only_crossing, request.y)
        return measures | {sheet.turning_x: partial(only_turn, "x"), sheet.turning_y: partial(only_turn, "y")}

    def _equation(self, case: tuple[Fraction, ...]) -> Iterator[Relation]:
        """So that a prediction has working, where the equation is short enough to write out."""
        fit = self.fit
        self.analysis.predict(case)  # which refuses a case outside the model's domain
        if When.EXPONENTIAL in self.model_holds and self.term(INTERCEPT) and not fit.x_origin:
            yield Relation(sheet.fitted, sheet.intercept * exp(sheet.slope * sheet.x))
        elif (
            isinstance(fit, LinearFit)
            and self._is_in_y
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
        if scatter is not None and self._has_scatter_model:
            own = scatter
            measures[sheet.leverage] = lambda: fit.leverage(case) / own
            scaled = None if y is None else fit.specification.scale.to(y)
            if scaled is not None and When.PLAIN not in self.model_holds:
                measures[sheet.scaled_residual] = lambda: (scaled - fit.scaled_at(case)) / root(own)
        if When.PLAIN in self.model_holds or not fit.has_scatter:
            return measures
        if self._is_in_y:
            measures[sheet.mean_se] = lambda: root(fit.variance * fit.leverage(case))
            measures[sheet.prediction_se] = lambda: scatter and root(fit.variance * (fit.leverage(case) + scatter))
            return measures
        bands = estimates.bands(fit, case, _two_sided_level(focus))
        for name, band in zip(("mean_interval", "prediction_interval"), bands, strict=True):
            measures |= {q: partial(Fraction, end) for q, end in zip(FIGURES[name].shows, band or (), strict=False)}
        return measures

    def listing(self, kind: Listed) -> Listing | None:
        if kind != "residuals":
            return self._own_pair.listing(kind) if self._own_pair else None
        if When.PLAIN not in self.model_holds:
            return None
        data, rows = self.data, {}
        for index in range(min(data.n, MOST_LISTED)):
            y, fitted = data.y[index], self.fit.scaled_at(data.case(index))
            rows[data.row_number(index)] = [y, fitted, y - fitted, (y - fitted) ** 2]
        return Listing(rows, [None, None, None, self.fit.squared_error], data.n <= MOST_LISTED)

    def why_not(self, focus: Focus, solver: Solver, wanted: Sequence[Quantity]) -> LeastwiseError:
        figure = FIGURES[focus.request.figure]
        if all(solver.has_route(quantity) for quantity in wanted):
            if wanted[0] in (sheet.doubling_time, sheet.half_life):
                return cannot("not_growing" if wanted[0] == sheet.doubling_time else "not_decaying")
            return undefined(solver)
        if "columns" in figure.takes and self.data.several:
            return cannot("needs_pair", names=listing([variable.label for variable in self.data.variables]))
        if figure.name in ("change", "change_interval") and not focus.request.to_x:
            return cannot("needs_start", name=listing([variable.label for variable in self.x_variables]))
        return cannot("no_meaning")

    def findings(self, foci: Sequence[Focus]) -> list[Finding]:
        found = list(self.analysis.findings)
        for focus in foci:
            for case in () if focus.row else (focus.request.x, focus.request.to_x):
                if numbers := _numbers(case, len(self.x_variables)):
                    found += self.analysis.predict(numbers).findings
            if focus.request.figure.startswith("solved_x") and focus.request.y is not None:
                found += [finding for estimate in self.analysis.solve(focus.request.y) for finding in estimate.findings]
        return found


def _refuse(reason: str, **facts: object) -> Fraction:
    raise cannot(reason, **facts)


def _two_sided_level(focus: Focus) -> float:
    """Of the interval whose ends are the one-sided limits."""
    level = focus.level if focus.request.tail == "two" else 2 * focus.level - 1
    return float(level) if level > 0 else float(_refuse("bad_level"))


def _numbers(case: Case, count: int) -> tuple[Fraction, ...]:
    numbers = tuple(value for value in case if isinstance(value, Fraction))
    return numbers if len(numbers) == count else ()


def _amount(value: Fraction | str, variable: Variable) -> Fraction:
    if isinstance(value, Fraction):
        return value - variable.origin
    levels = [level.casefold() for level in variable.levels]
    if value.casefold() not in levels:
        raise cannot("not_a_level", name=value, column=variable.label)
    return Fraction(levels.index(value.casefold()))
