"""What a script must say, with each piece already spelt in its language. The templates put the pieces in order."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from leastwise.data.column import Floats
from leastwise.data.text import one_line
from leastwise.document.numbers import is_short, order_of, round_to, significant
from leastwise.document.sheets import Heading, Sheet, as_csv
from leastwise.fitting.fitted import Case
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.fitting.yes_no import YesNoFit
from leastwise.formula.printing import written_out
from leastwise.formula.tree import (
    Call,
    Expression,
    Input,
    Number,
    Operation,
    Unknown,
    inputs_of,
    product_of,
    rebuilt,
    substituted,
    sum_of,
    unknowns_of,
)
from leastwise.formula.values import floats_of, value_at
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.model.terms import Factor, Grouping, Term
from leastwise.render.voice import model_name, voice_of
from leastwise.report.scripts.languages import Language, Namer, quoted
from leastwise_prompts import say


class DataColumn(NamedTuple):
    name: str
    expression: Expression  # of the predictors and y
    values: Floats
    remark: str = ""
    levels: dict[float, str] | None = None  # a grouping's values, in order, with their names

    def cells(self, values: Sequence[float] | None = None) -> list[str]:
        chosen = self.values.tolist() if values is None else values
        return [quoted(self.levels[value]) if self.levels else f"{value:.15g}" for value in chosen]

    @property
    def level_names(self) -> list[str]:
        return [quoted(name) for name in (self.levels or {}).values()]


class Runs(NamedTuple):
    """Errors that run on: each keeps a share of the one a period before."""

    time: str
    period: str
    share: float


class Target(NamedTuple):
    """An x to solve for, near which the script looks."""

    y: str
    low: str
    high: str
    cells: dict[str, list[str]]


@dataclass(frozen=True, eq=False)
class Recipe:
    analysis: Analysis
    estimates: Sequence[Estimate]
    language: Language

    @cached_property
    def _namer(self) -> Namer:
        return Namer()

    @cached_property
    def _names(self) -> list[str]:
        """Of the predictors, and then y."""
        *xs, y = self.analysis.data.variables
        return [*(self._namer(x.label, "x") for x in xs), self._namer(y.label, "y")]

    @property
    def heading(self) -> str:
        voice = voice_of(self.analysis.fit)
        return one_line(voice.say("report.script.heading", model=model_name(self.analysis.fit.model)), 300)

    @property
    def kind(self) -> str:
        fit = self.analysis.fit
        if isinstance(fit, YesNoFit):
            return "firth" if fit.is_separated else "yes_no"
        if isinstance(fit, SeasonalFit) and fit.persistence:
            return "runs"
        return "curve" if fit.terms[0].unknown or not fit.specification.terms else "terms"

    @property
    def runs(self) -> Runs:
        fit = self.analysis.fit
        assert isinstance(fit, SeasonalFit)
        return Runs(self._names[fit.clock.place], f"{float(fit.clock.period):.15g}", float(fit.persistence))

    @property
    def level(self) -> float:
        return self.analysis.confidence

    @property
    def alpha(self) -> str:
        return f"{1 - self.level:.10g}"

    @property
    def y(self) -> str:
        return self._names[-1]

    # The data

    @cached_property
    def _groupings(self) -> list[Grouping]:
        fit = self.analysis.fit
        of_terms = (grouping for term in fit.specification.terms for grouping in term.groupings)
        return list(dict.fromkeys(of_terms)) or [Grouping(Input(place)) for place in fit.labels]

    @cached_property
    def columns(self) -> list[DataColumn]:
        data, fit, voice = self.analysis.data, self.analysis.fit, voice_of(self.analysis.fit)
        floats = [column.floats() for column in data.columns]
        columns = []
        for place in [*fit.numbers, len(data.xs)]:
            amounts = [*voice.xs, voice.y][place]
            meaning = amounts.variable.name if amounts.variable.kind == "number" else amounts.symbol
            meaning = voice.say("report.script.event") if amounts.variable.levels else meaning
            remark = "" if meaning == self._names[place] else one_line(meaning, 200)
            columns.append(DataColumn(self._names[place], Input(place), floats[place], remark))
        return [*columns, *(self._group_column(grouping, floats) for grouping in self._groupings)]

    def _group_column(self, grouping: Grouping, floats: list[Floats]) -> DataColumn:
        place = inputs_of(grouping.expression)[0]
        variable, values = self.analysis.data.x_variables[place], floats_of(grouping.expression, floats)
        is_own = place in self.analysis.fit.labels
        name = self._names[place] if is_own else self._namer(f"{grouping.label or variable.label} group", "group")
        levels = {
            value: grouping.names[int(value) - 1] if grouping.names else variable.level_name(Fraction(value))
            for value in np.unique(values).tolist()
        }
        return DataColumn(name, grouping.expression, values, levels=levels)

    @property
    def weight_column(self) -> DataColumn | None:
        weights = self.analysis.data.weights
        return None if weights is None else DataColumn("weight", Unknown("weight"), weights.floats())

    @property
    def all_columns(self) -> list[DataColumn]:
        return [*self.columns, *filter(None, [self.weight_column])]

    def csv(self) -> str:
        """Groups are numbered, so that the file holds none of the person's text."""
        cells = [
            [f"{value:.15g}" for value in (np.searchsorted(list(c.levels), c.values) + 1 if c.levels else c.values)]
            for c in self.all_columns
        ]
        return as_csv(Sheet("", [Heading(column.name) for column in self.all_columns], zip(*cells, strict=True)))

    # The model

    def _spelt(self, expression: Expression, names: Sequence[str] = ()) -> str:
        return written_out(rebuilt(expression, _exactly), names or self._names, self.language.notation)

    def _in_frame(self, expression: Expression, frame: str, y: str = "") -> str:
        names = [self.language.column.format(frame=frame, name=name) for name in self._names]
        return self._spelt(expression, [*names[:-1], y or names[-1]])

    def _in_formula(self, expression: Expression) -> str:
        return self._spelt(expression) if isinstance(expression, Input | Call) else f"I({self._spelt(expression)})"

    def _factor(self, factor: Factor) -> str:
        if isinstance(factor, Grouping):
            return next(c.name for c in self.columns if c.levels and c.expression == factor.expression)
        return self._in_formula(factor.expression)

    @property
    def _response(self) -> Expression:
        fit, y = self.analysis.fit, Input(len(self.analysis.data.xs))
        return y if isinstance(fit, YesNoFit) else fit.specification.scale.of(y)

    @property
    def response(self) -> str:
        return self._in_formula(self._response)

    def response_in(self, frame: str) -> str:
        return self._in_frame(self._response, frame)

    @property
    def terms(self) -> str:
        specification = self.analysis.fit.specification
        terms = [":".join(map(self._factor, term.factors)) for term in specification.terms if term.factors]
        return " + ".join(terms if specification.has_constant else ["0", *terms])

    @property
    def is_delicate(self) -> bool:
        """Whether R would take the terms for dependent, as it does the powers of a year."""
        return self.analysis.fit.specification.degree > 1 and voice_of(self.analysis.fit).printed.is_shifted

    def back(self, scaled: str) -> str:
        """From the fitted scale to y's own."""
        return self._spelt(self.analysis.fit.specification.scale.backward, ["\0"]).replace("\0", scaled)

    @property
    def weight_rule(self) -> str | None:
        rule = self.analysis.fit.specification.weights
        return None if rule is None else self._in_frame(rule, "data", "fitted")

    @property
    def is_reweighted(self) -> bool:
        rule = self.analysis.fit.specification.weights
        return rule is not None and len(self.analysis.data.xs) in inputs_of(rule)

    @property
    def is_weighted(self) -> bool:
        return self.analysis.fit.weights is not None

    @property
    def least_positive_y(self) -> str:
        y = self.analysis.data.y.floats()
        return f"{y[y > 0].min():.15g}"

    @cached_property
    def _curve(self) -> Expression:
        specification = self.analysis.fit.specification
        if specification.curve is not None:
            return specification.curve
        return sum_of(_product(term) for term in [*specification.terms, *filter(None, [specification.known])])

    @cached_property
    def _unknown_names(self) -> dict[str, str]:
        assert self.columns  # which are named first
        return {name: self._namer(name, "b") for name in unknowns_of(self._curve)}

    @property
    def starts(self) -> dict[str, list[str]]:
        """Each unknown's value in each group, to a hundredth of its standard error."""
        starts: dict[str, list[str]] = {}
        fit = self.analysis.fit
        for place, (term, value) in enumerate(zip(fit.terms, fit.solution, strict=True)):
            variance = fit.variance * fit.inverse[place][place]
            rounded = round_to(value, min(order_of(variance) // 2, order_of(value)) - 2) if variance > 0 else value
            starts.setdefault(self._unknown_names[term.unknown], []).append(f"{float(rounded):.15g}")
        return starts

    @property
    def coefficient_names(self) -> list[str]:
        """In the order of `starts`."""
        groups = next((list(column.levels.values()) for column in self.columns if column.levels), [""])
        return [quoted(f"{name} {group}".strip()) for name in self.starts for group in groups]

    @property
    def curve_groups(self) -> str | None:
        return next((column.name for column in self.columns if column.levels), None)

    def curve(self, frame: str, unknown: str = "{}") -> str:
        """`unknown` is how one is written, around its name."""
        renamed: dict[Expression, Expression] = {
            Unknown(name): Unknown(unknown.format(own)) for name, own in self._unknown_names.items()
        }
        return self._in_frame(substituted(self._curve, renamed), frame)

    # The questions

    @property
    def inputs(self) -> list[DataColumn]:
        return [column for column in self.columns if column.name != self._names[-1]]

    def _cells_at(self, column: DataColumn, cases: Sequence[Case]) -> list[str]:
        return column.cells([float(value_at(column.expression, case)) for case in cases])

    @property
    def new_cells(self) -> dict[str, list[str]]:
        """The rows to predict at, column by column."""
        cases = [estimate.case for estimate in self.estimates if estimate.given == "x"]
        return {column.name: self._cells_at(column, cases) for column in self.inputs} if cases else {}

    @property
    def targets(self) -> list[Target]:
        """Those at which the fit crosses its target: a script's solver needs a value on each side."""
        fit, targets = self.analysis.fit, []
        for estimate in self.estimates:
            if estimate.given == "x" or not estimate.case or estimate.y is None or isinstance(fit, SeasonalFit):
                continue
            place, x = estimate.place, estimate.case[estimate.place]
            reach = min(abs(x), fit.data.xs[place].span) / 20 or fit.data.xs[place].span / 20
            ends = [significant(end, 3 if reach * 20 == abs(x) else 9) for end in (x - reach, x + reach)]
            low, high = (fit.at((*estimate.case[:place], end, *estimate.case[place + 1 :])) for end in ends)
            if low is not None and high is not None and (low - estimate.y) * (high - estimate.y) < 0:
                cells = {
                    c.name: ["x"] if c.expression == Input(place) else self._cells_at(c, [estimate.case])
                    for c in self.inputs
                }
                targets.append(
                    Target(f"{float(estimate.y):.15g}", f"{float(ends[0]):.15g}", f"{float(ends[1]):.15g}", cells)
                )
        return targets

    @property
    def rows_remark(self) -> str:
        data = self.analysis.data
        return one_line(say("report.script.rows_where", where=data.where), 300) if data.where else ""


def _product(term: Term) -> Expression:
    unknown: list[Expression] = [Unknown(term.unknown)] if term.unknown else []
    return product_of([Number(term.multiple), *unknown, *(factor.expression for factor in term.factors)])


def _exactly(node: Expression) -> Expression:
    """A third is written as a division, since it has no last digit."""
    if isinstance(node, Number) and not is_short(node.value, 40):
        return Operation("/", Number(Fraction(node.value.numerator)), Number(Fraction(node.value.denominator)))
    return node
