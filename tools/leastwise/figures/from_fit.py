"""Figures from a fit. A plain line needs only its columns' sums; other models supply more."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from leastwise.data.table import Series
from leastwise.data.variable import Variable
from leastwise.figures import sheet
from leastwise.figures.expression import Quantity
from leastwise.figures.fit_measures import FitMeasures, numbers_in
from leastwise.figures.fit_shape import places_with, terms_of
from leastwise.figures.from_columns import Measure, PairSource, measured
from leastwise.figures.registry import When, X, Y
from leastwise.figures.request import Case, Request
from leastwise.figures.residuals import Residuals
from leastwise.figures.sheet import FIGURES
from leastwise.figures.solver import Solver, rules_for
from leastwise.figures.source import MOST_LISTED, Focus, Listed, Listing, Period, Source, cannot, undefined
from leastwise.infer.analysis import Analysis
from leastwise.infer.findings import Finding
from leastwise.limits import enforce
from leastwise.model import terms as model_terms
from leastwise.problems import LeastwiseError
from leastwise_prompts import listing, say

MOST_ROWS_TOLD = 200


class FitSource(Source):
    """`labels` name the coefficients. `table` has the columns that can be asked about besides the model's own."""

    def __init__(
        self, analysis: Analysis, labels: Sequence[str], table: Sequence[Series] = (), period: Period | None = None
    ) -> None:
        self.analysis, self.fit, self.data, self.table = analysis, analysis.fit, analysis.data, table
        self.x_variables, self.y_variable = self.data.x_variables, self.data.y_variable
        self.level = Fraction(str(analysis.confidence))
        self.terms = terms_of(self.fit, labels, period)
        self.residuals = Residuals(self.fit)
        self._model = FitMeasures(analysis, self.terms, self.residuals)
        holds = self.model_holds
        self.is_one_effect = (
            not self.data.several and When.SEVERAL in holds and bool({When.CONSTANT, When.NORMAL} & holds)
        )

    @property
    def model_holds(self) -> frozenset[When]:
        return self._model.holds

    def is_tested_whole(self, name: str) -> bool:
        first, *others = self.terms_named(name)
        return bool(others or (self.uses([name]) and self.built_on(first.subject)))

    def built_on(self, subject: str) -> list[model_terms.Term]:
        """The other terms that are dropped along with this coefficient's."""
        place = self._model.place(subject)
        terms = (self.fit.terms[other] for other in places_with(self.fit, place))
        return [term for term in dict.fromkeys(terms) if term != self.fit.terms[place]]

    def model_term(self, subject: str) -> model_terms.Term:
        return self.fit.terms[self._model.place(subject)]

    def predictor_of(self, subject: str) -> int:
        term = self.term(subject)
        return self.model_term(subject).inputs[0] if term and term.period else super().predictor_of(subject)

    def whole_terms(self, name: str) -> list[str]:
        firsts = (self.fit.terms.index(self.model_term(term.subject)) for term in self.terms_named(name))
        return [self.terms[place].subject for place in dict.fromkeys(firsts)]

    def whole_term_name(self, subject: str) -> str:
        term = self.model_term(subject)
        if term.is_season:
            return say("sentences.figures.subjects.season", noun=term.groupings[0].label)
        if term.groupings:
            return " × ".join(self.x_variables[place].label for place in term.inputs)
        return super().whole_term_name(subject)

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
        return [self._column(one) for name in names or (X, Y) for one in (predictors if name == X else [name])]

    def _column(self, name: str) -> tuple[Source, str]:
        if not self.uses([name]):
            return self._pair_of(name, name), X
        role = Y if self._place_among(name, self.data.variables) == len(self.data.xs) else X
        return self._own_pair or self._pair_of(name, name), role

    def pair(self, names: Sequence[str]) -> Source:
        if len(names) > 2:
            raise cannot("needs_pair", names=listing(list(names)))
        if self._own_pair and self.uses(names):
            return self if When.LINE in self.model_holds else self._own_pair
        return self._pair_of(names[0], names[1] if len(names) == 2 else self.y_variable.name)

    def from_origin(self, request: Request) -> Request:
        y = None if request.y is None else request.y - self.y_variable.origin
        return replace(request, x=self._counted(request.x), to_x=self._counted(request.to_x), y=y)

    def _counted(self, case: Case) -> Case:
        if len(case) != len(self.x_variables):
            return case
        return tuple(_amount(value, variable) for value, variable in zip(case, self.x_variables, strict=True))

    def points(self, focus: Focus) -> list[Focus]:
        request, figure = focus.request, FIGURES[focus.request.figure]
        if request.rows or ("rows" in figure.takes and not request.x and request.y is None):
            return [self._row(focus, index) for index in self._chosen(request)]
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

    def _chosen(self, request: Request) -> Sequence[int]:
        if request.rows in ((), "all"):
            if self.data.n > MOST_ROWS_TOLD:
                raise cannot("too_many_to_list", most=MOST_ROWS_TOLD)
            return range(self.data.n)
        if isinstance(request.rows, str):
            if (index := self.residuals.picked(request.figure, request.rows)) is None:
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

    def solver(self, focus: Focus) -> Solver:
        measures: dict[Quantity, Measure] = {sheet.n: lambda: self.fit.n}
        if self._own_pair:
            measures |= self._own_pair.measures()
        elif self.y_variable.kind != "category":
            measures |= {q: measure for q, measure in self._y_alone.measures().items() if q.of == Y}
        measures |= self._model.measures(focus, self.holds(focus))
        equation = self._model.equation(focus)
        roots = measured(measures) | self.settings(focus) | self.change_between(focus)
        return Solver(roots, rules_for(focus.subject, self.holds(focus), backwards=False, more=equation))

    @cached_property
    def _y_alone(self) -> PairSource:
        return self._pair_of(self.y_variable.name, self.y_variable.name)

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
        if figure.name in ("change", "change_interval", "percent_change") and not focus.request.to_x:
            return cannot("needs_start", name=listing([variable.label for variable in self.x_variables]))
        return cannot("no_meaning")

    def findings(self, foci: Sequence[Focus]) -> list[Finding]:
        found = list(self.analysis.findings)
        for focus in foci:
            for case in () if focus.row else (focus.request.x, focus.request.to_x):
                if numbers := numbers_in(case, len(self.x_variables)):
                    found += self.analysis.predict(numbers).findings
            if focus.request.figure.startswith("solved_x") and focus.request.y is not None:
                found += [finding for estimate in self.analysis.solve(focus.request.y) for finding in estimate.findings]
        return found


def _amount(value: Fraction | str, variable: Variable) -> Fraction:
    if isinstance(value, Fraction):
        if variable.kind == "category" and value not in range(len(variable.levels)):
            raise cannot("not_a_level", name=str(value), column=variable.label)
        return value - variable.origin
    levels = [level.casefold() for level in variable.levels]
    if value.casefold() not in levels:
        raise cannot("not_a_level", name=value, column=variable.label)
    return Fraction(levels.index(value.casefold()))
