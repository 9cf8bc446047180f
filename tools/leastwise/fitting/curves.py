"""A curve that is not linear in its unknowns, fitted to all the rows or to each group's."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from leastwise.arithmetic.exact import Matrix, Vector
from leastwise.data.column import Column, Floats, Mask
from leastwise.data.dataset import Dataset
from leastwise.fitting.axes import axis_of, groups_of
from leastwise.fitting.fitted import Case, Ends, Fitted, Form, Gain, RowFit, Rows
from leastwise.fitting.search.equation import Equation, prepared
from leastwise.fitting.search.found import Found
from leastwise.fitting.search.mirrors import origin_of
from leastwise.fitting.search.points import Points
from leastwise.fitting.search.profile import Profile, has_rival
from leastwise.fitting.search.rounds import continued, search
from leastwise.fitting.search.sharing import cost_of_sharing
from leastwise.formula.tree import (
    Expression,
    Input,
    Number,
    Operation,
    Unknown,
    inputs_of,
    substituted,
    sum_of,
    times,
)
from leastwise.formula.values import UndefinedError
from leastwise.limits import LARGEST_EXPONENT, enforce
from leastwise.memo import remembered
from leastwise.model.choice import Family, Model, family_of
from leastwise.model.direct import direct_specification
from leastwise.model.specification import Specification
from leastwise.model.terms import Grouping, Term
from leastwise.problems import LeastwiseError


@dataclass(frozen=True, eq=False)
class CurveFit(Fitted):
    """The coefficients are the first group's unknowns, then the next's. All groups share one variance."""

    curves: list[Found]
    origin: Fraction

    @property
    def equation(self) -> Equation:
        return self.curves[0].equation

    @property
    def names(self) -> list[str]:
        return self.equation.names

    @cached_property
    def terms(self) -> list[Term]:
        return [Term(unknown=name) for _ in self.curves for name in self.names]

    @cached_property
    def labels(self) -> Mapping[int, list[Fraction]]:
        place = self.specification.curve_groups
        return {} if place is None else {place: groups_of(self.data, Input(place)).levels}

    @property
    def x_origin(self) -> Fraction:
        return self.origin

    @property
    def least_x(self) -> Fraction | None:
        return family_of(self.model).least_x

    def values_in(self, group: int) -> dict[str, Fraction]:
        return dict(zip(self.names, map(Fraction, self.curves[group].values.tolist()), strict=True))

    def _group_of(self, case: Case | Mapping[int, Fraction]) -> int:
        for place, levels in self.labels.items():
            if case[place] not in levels:
                raise UndefinedError(Input(place))
            return levels.index(case[place])
        return 0

    def _columns_at(self, case: Case) -> dict[int, Floats]:
        if self.least_x is not None and case[self.numbers[0]] < self.least_x:
            raise UndefinedError(Input(self.numbers[0]))
        return {place: np.array([float(case[place])]) for place in self.numbers}

    def scaled_at(self, case: Case) -> Fraction:
        values = self.curves[self._group_of(case)].values
        height = float(self.equation.heights(self._columns_at(case), values[None]).item())
        if not math.isfinite(height):
            raise self.equation.fault_at(case, values)
        return Fraction(height)

    @np.errstate(all="ignore")
    def _whitened_slopes(self, group: int, columns: Mapping[int, Floats]) -> Floats:
        tangent = self.curves[group].tangent
        slopes = self.equation.slopes(columns, tangent.values[None])[0]
        return np.asarray(tangent.whitening @ (slopes / tangent.lengths[:, None]))

    def gradient_at(self, case: Case) -> Vector:
        gradient, group = np.zeros((len(self.curves), len(self.names))), self._group_of(case)
        gradient[group] = self._whitened_slopes(group, self._columns_at(case))[:, 0]
        if not np.isfinite(gradient).all():
            raise OverflowError
        return list(map(Fraction, gradient.ravel().tolist()))

    @cached_property
    def leverages(self) -> Matrix:
        return [[Fraction(i == j) for j in range(len(self.solution))] for i in range(len(self.solution))]

    def leverage(self, case: Case) -> Fraction:
        return sum((part * part for part in self.gradient_at(case) if part), Fraction(0))

    def _by_group(self, rows: Rows) -> Iterator[tuple[int, Mask, Points]]:
        points = _points_of(self.data, self.specification, self.weights, rows)
        for group, members in enumerate(_memberships(self.data, self.specification, rows)):
            yield group, members, points.taken(members)

    def gradients(self, rows: Rows) -> Floats:
        gradients = np.zeros((len(self.curves), len(self.names), len(self.data.y.integers[rows])))
        for group, members, points in self._by_group(rows):
            gradients[group][:, members] = self._whitened_slopes(group, points.columns)
        return gradients.reshape(len(self.solution), -1)

    def row_fit(self, rows: Rows) -> RowFit:
        errors, slack = np.empty((2, len(self.data.y.integers[rows])))
        for group, members, points in self._by_group(rows):
            heights = self.equation.heights(points.columns, self.curves[group].values[None])[0]
            errors[members] = points.weighted(points.y - heights)
            slack[members] = 1 - (points.weighted(self._whitened_slopes(group, points.columns)) ** 2).sum(axis=0)
        return RowFit(errors / float(self.residual_unit or math.inf), np.where(slack > 1e-10, slack, 0))

    def form(self, held: Mapping[int, Fraction] | None = None, shifted: bool = False) -> Form:
        if (held := held or {}).keys() >= self.labels.keys():
            return Form(self.equation.expression, self.values_in(self._group_of(held)))
        summands, values = [], dict[str, Fraction]()
        ((place, levels),) = self.labels.items()
        for group, level in enumerate(levels):
            renamed: dict[Expression, Expression] = {Unknown(name): Unknown(f"{name} {group}") for name in self.names}
            values |= {f"{name} {group}": value for name, value in self.values_in(group).items()}
            is_member = Operation("=", Input(place), Number(level))
            summands.append(times(is_member, substituted(self.equation.expression, renamed)))
        return Form(sum_of(summands), values)

    def refit(self, data: Dataset, weights: Column | None) -> Fitted:
        return _fitted(data, self.model, self.specification, weights, self.origin, self)

    @cached_property
    def p(self) -> float | None:
        """Some wave fits any noise, so the p-value allows for each period that could have been chosen."""
        if self.f is None:
            return None
        tried = max(math.prod(map(curve.points.most_cycles, self.equation.free_waves)) for curve in self.curves)
        return min(self.tail(self.f, self.model_df) * max(tried, 1), 1.0)

    def allowance(self, confidence: float) -> float:
        """The extra squared error at the ends of a profile interval."""
        return float(self.critical(confidence) ** 2 * self.variance)

    @remembered
    def interval_of(self, index: int, confidence: float) -> Ends:
        group, place = divmod(index, len(self.names))
        profile = Profile(self.curves[group], place, self.allowance(confidence))
        low, high = (None if end is None else Fraction(end) for end in map(profile.end, (-1, 1)))
        return low, high

    def is_open(self, index: int, confidence: float) -> bool:
        if self.has_scatter:
            return None in self.interval_of(index, confidence)
        group, place = divmod(index, len(self.names))
        return place in self.curves[group].loose

    def has_rival(self, confidence: float) -> bool:
        return self.has_scatter and any(has_rival(curve, self.allowance(confidence)) for curve in self.curves)

    @remembered
    def is_poorly_determined(self, confidence: float) -> bool:
        # The least certain unknown comes first, since one open interval settles the matter.
        doubts = np.concatenate([c.tangent.spreads / np.maximum(np.abs(c.values), 1e-300) for c in self.curves])
        return any(self.is_open(i, confidence) for i in np.argsort(-doubts).tolist()) or self.has_rival(confidence)

    @cached_property
    def group_gains(self) -> Mapping[Term, Gain]:
        if len(self.curves) < 2:
            return {}
        grouping, others = Grouping(Input(next(iter(self.labels)))), len(self.curves) - 1
        points = _points_of(self.data, self.specification, self.weights, slice(None))
        one_for_all = search(self.equation, points, hint=self.curves[0].values).tangent.error
        costs = {"": (one_for_all - float(self.squared_error), others * len(self.names))}
        if len(self.names) > 1:
            costs |= {name: (cost_of_sharing(self.curves, i), others) for i, name in enumerate(self.names)}
        return {Term((grouping,), name): Gain(Fraction(max(cost, 0)), df) for name, (cost, df) in costs.items()}


def fit_curve(data: Dataset, model: Model, specification: Specification, weights: Column | None) -> CurveFit:
    if specification.curve is None:
        return _fitted_directly(data, model, specification, weights)
    origin = Fraction(0)
    if family_of(model).tells_of_start:
        x = data.xs[inputs_of(specification.curve)[0]]
        origin = x.low if origin_of(float(x.low), float(x.high)) else origin
    return _fitted(data, model, _counted_from(origin, specification), weights, origin)


def _counted_from(origin: Fraction, specification: Specification) -> Specification:
    assert specification.curve is not None
    x = Input(inputs_of(specification.curve)[0])
    moved = substituted(specification.curve, {x: Operation("-", x, Number(origin))})
    return replace(specification, curve=moved) if origin else specification


def _fitted_directly(data: Dataset, model: Model, logged: Specification, weights: Column | None) -> CurveFit:
    """An exponential counts x from its smallest value only where the multiplier would otherwise be out of range."""
    for term in logged.terms:
        for factor in term.powers:
            axis_of(data, factor.base)  # refuses a row that has no logarithm
    specification = direct_specification(logged, data.x_variables)
    if logged.sole_base == Input(0) and data.x.low:
        moved = _fitted(data, model, _counted_from(data.x.low, specification), weights, data.x.low)
        multiplier, rate = map(float, moved.solution)
        if abs(math.log(abs(multiplier) or 1) - rate * data.x.low) > LARGEST_EXPONENT * math.log(10):
            return moved
    return _fitted(data, model, specification, weights, Fraction(0))


def _fitted(
    data: Dataset,
    model: Model,
    specification: Specification,
    weights: Column | None,
    origin: Fraction,
    earlier: CurveFit | None = None,
) -> CurveFit:
    assert specification.curve is not None
    family, points = family_of(model), _points_of(data, specification, weights, slice(None))
    equation = prepared(specification.curve, frozenset(family.positive))
    memberships = _memberships(data, specification, slice(None))
    _admit(data, specification, equation, family, memberships)
    curves = []
    for group, members in enumerate(memberships):
        own = points if len(memberships) == 1 else points.taken(members)
        before = earlier.curves[group] if earlier and len(earlier.curves) == len(memberships) else None
        if before and earlier and earlier.data is data:
            curves.append(continued(before, own))
        else:
            curves.append(search(equation, own, family.order, before.values if before else None))
    error = sum(curve.tangent.error for curve in curves if curve.tangent.error > curve.tangent.rounding**2)
    solution = [Fraction(value) for curve in curves for value in curve.values.tolist()]
    variation = Fraction(points.variation) if data.y.span else Fraction(0)
    fit = CurveFit(
        data, model, specification, weights, solution, _inverse(curves), Fraction(error), variation, curves, origin
    )
    _refuse_unsettled(fit)
    return fit


def _points_of(data: Dataset, specification: Specification, weights: Column | None, rows: Rows) -> Points:
    response = axis_of(data, specification.scale.of(Input(len(data.xs)))).column
    columns = {place: x.floats(rows) for place, x in enumerate(data.xs) if place != specification.curve_groups}
    return Points(columns, response.floats(rows), np.sqrt(weights.floats(rows)) if weights else None)


def _memberships(data: Dataset, specification: Specification, rows: Rows) -> list[Mask]:
    if specification.curve_groups is None:
        return [np.ones(len(data.y.integers[rows]), dtype=bool)]
    groups = groups_of(data, Input(specification.curve_groups))
    return [groups.codes[rows] == code for code in range(len(groups.levels))]


def _admit(
    data: Dataset, specification: Specification, equation: Equation, family: Family, memberships: list[Mask]
) -> None:
    needed, (place, *others) = len(equation.names), inputs_of(equation.expression)
    enforce("coefficients", needed * len(memberships))
    x, name = data.xs[place], data.x_variables[place].label
    if family.least_x is not None and x.low < family.least_x:
        row = data.row_number(int(x.beyond(family.least_x, -1).argmax()))
        raise LeastwiseError("outside_domain", "negative_x", row=row, name=name)
    if data.n < needed:
        raise LeastwiseError("too_few_points", "too_few_points", needed=needed, n=data.n)
    for members in memberships:
        count = int(members.sum()) if others else x.take(members).distinct(needed)
        if count < needed and (grouping := specification.curve_groups) is not None:
            variable = data.x_variables[grouping]
            group = f"{variable.label} = {variable.level_name(data.xs[grouping][int(members.argmax())])}"
            raise LeastwiseError(
                "too_few_points", "group_too_small", group=group, name=name, needed=needed, count=count
            )
        if count < needed:
            raise LeastwiseError("too_few_points", "too_few_distinct", name=name, needed=needed, count=count)


def _inverse(curves: list[Found]) -> Matrix:
    """The slopes' lengths are taken out in fractions, where their squares cannot overflow."""
    size, rows = len(curves[0].values), []
    for group, curve in enumerate(curves):
        lengths = list(map(Fraction, curve.tangent.lengths.tolist()))
        before, after = ([Fraction(0)] * (size * count) for count in (group, len(curves) - group - 1))
        for line, own in zip((curve.tangent.whitening.T @ curve.tangent.whitening).tolist(), lengths, strict=True):
            rows.append(
                [*before, *(Fraction(e) / (own * other) for e, other in zip(line, lengths, strict=True)), *after]
            )
    return rows


def _refuse_unsettled(fit: CurveFit) -> None:
    """A search that runs on because an unknown has no bound gives a fit, with a warning. Any other gives none."""
    if not family_of(fit.model).equation and any(curve.tangent.is_out_of_range for curve in fit.curves):
        raise LeastwiseError("no_convergence", "out_of_range")
    if any(curve.is_still_falling for curve in fit.curves) and not fit.is_poorly_determined(0.95):
        raise LeastwiseError("no_convergence", "no_convergence")
