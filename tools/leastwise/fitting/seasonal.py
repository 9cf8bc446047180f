"""A trend and an effect for each season, with errors that run on from one period to the next."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from leastwise.arithmetic.exact import Vector, dot, sandwich, transpose
from leastwise.data.column import Column, Floats
from leastwise.data.dataset import Dataset
from leastwise.fitting.designed import DesignedFit, fractions_of, recombined
from leastwise.fitting.fitted import Case, Form, RowFit, Rows
from leastwise.fitting.linear import LinearFit, least_squares
from leastwise.fitting.rows import left_out_error
from leastwise.fitting.runs import Links, likeliest_share
from leastwise.fitting.season_evidence import is_evident, season_gain
from leastwise.formula.tree import Call, Input, Number, Operation, Unknown, over, plus, product_of
from leastwise.formula.values import floats_of
from leastwise.model.choice import Model
from leastwise.model.scales import LOG, PLAIN
from leastwise.model.seasons import Clock, Cycle, clock_of, clock_on
from leastwise.model.specification import Specification
from leastwise.model.terms import CONSTANT
from leastwise.problems import LeastwiseError

_LEAST_DF = 4  # to tell whether errors run on


@dataclass(frozen=True, eq=False)
class SeasonalFit(DesignedFit):
    """Within the data it gives the pattern alone. After it, it adds what is left of the latest period's error."""

    ordinary: LinearFit  # the same terms, with the errors taken to be independent
    clock: Clock
    cycles: tuple[Cycle, ...]
    persistence: Fraction  # the share of one period's error that the next keeps
    errors: Floats  # from the pattern, on the fitted scale and in the ordinary fit's residual unit

    def refit(self, data: Dataset, weights: Column | None) -> "SeasonalFit":
        clock = replace(self.clock, column=data.xs[self.clock.place])
        return _with_runs(self.ordinary.refit(data, weights), clock, self.cycles)

    @property
    def is_exact(self) -> bool:
        return self.ordinary.is_exact and not self.persistence

    @cached_property
    def straight_trend(self) -> int | None:
        """The place of the trend's coefficient, if it has only one."""
        own = [i for i, term in enumerate(self.terms) if self.clock.place in term.inputs and not term.is_season]
        return own[0] if len(own) == 1 and self.terms[own[0]].is_straight else None

    @cached_property
    def latest(self) -> int:
        return int(self.clock.column.integers.argmax())

    @cached_property
    def latest_error(self) -> Fraction:
        return Fraction(self.errors[self.latest]) * self.ordinary.residual_unit

    def _kept(self, start: Fraction, stop: Fraction) -> Fraction:
        periods = float(min(abs(stop - start) / self.clock.period, Fraction(10**6)))
        return Fraction(float(self.persistence) ** periods)

    def carried(self, case: Case) -> Fraction:
        """The share of the latest error that a case keeps."""
        x, last = case[self.clock.place], self.clock.column.high
        return self._kept(last, x) if x > last and self.persistence else Fraction(0)

    def pattern_at(self, case: Case) -> Fraction:
        return super().scaled_at(case)

    def scaled_at(self, case: Case) -> Fraction:
        return self.pattern_at(case) + self.carried(case) * self.latest_error

    def gradient_at(self, case: Case) -> Vector:
        carried = self.carried(case)
        return [own - carried * last for own, last in zip(self.design.at(case), self._latest_basis, strict=True)]

    @cached_property
    def _latest_basis(self) -> Vector:
        return self.design.at(self.data.case(self.latest))

    def scatter_at(self, case: Case) -> Fraction | None:
        return 1 - self.carried(case) ** 2 if self.persistence else super().scatter_at(case)

    def shared_scatter(self, cases: Sequence[Case]) -> Floats:
        if not self.persistence:
            return super().shared_scatter(cases)
        times = np.array([float(case[self.clock.place] / self.clock.period) for case in cases])
        carried = np.array([float(self.carried(case)) for case in cases])
        return np.asarray(float(self.persistence) ** np.abs(times[:, None] - times) - np.outer(carried, carried))

    def form(self, held: Mapping[int, Fraction] | None = None, shifted: bool = False) -> Form:
        pattern = super().form(held, shifted)
        if not self.persistence:
            return pattern
        x, last = Input(self.clock.place), Number(self.clock.column.high)
        periods = over(Call("abs", Operation("-", x, last)), Number(self.clock.period))
        fading = Operation("^", Number(self.persistence), periods)
        carried = product_of([Unknown("latest"), fading, Operation(">", x, last)])
        return Form(plus(pattern.template, carried), {**pattern.values, "latest": self.latest_error})

    def _links(self, rows: Rows) -> tuple[Links, Rows]:
        times = self.clock.column.floats(rows) / float(self.clock.period)
        order = np.argsort(times)
        return Links.of(float(self.persistence), times[order]), order

    def whitened(self, lines: Floats, rows: Rows) -> Floats:
        if not self.persistence:
            return super().whitened(lines, rows)
        (links, order), found = self._links(rows), np.empty_like(lines)
        found[..., order] = links.whitened(lines[..., order])
        return found

    def whitened_errors(self, rows: Rows) -> Floats:
        return self.whitened(self.errors[rows], rows) if self.persistence else self.ordinary.whitened_errors(rows)

    def row_fit(self, rows: Rows) -> RowFit:
        if not self.persistence:
            return self.ordinary.row_fit(rows)
        return RowFit(self._against_neighbours.residuals[rows], self._against_neighbours.slack[rows])

    @cached_property
    def _against_neighbours(self) -> RowFit:
        """A stray row is one that neither the pattern nor the periods on each side of it account for."""
        (links, order), whole = self._links(slice(None)), RowFit(np.empty(self.n), np.empty(self.n))
        lines = links.weighted(self.design.floats(order))
        taken = np.einsum("ij,ij->j", np.array(self.leverages, dtype=float) @ lines, lines)
        unit = float(self.ordinary.residual_unit / self.residual_unit)
        whole.residuals[order] = links.weighted(self.errors[order]) * unit / np.sqrt(links.precision)
        whole.slack[order] = np.where((slack := 1 - taken / links.precision) > 1e-9, slack, 0)
        return whole

    def errors_in_y(self, rows: Rows, left_out: bool = False) -> Floats:
        """A row that is left out gets no help from its neighbours, which no other model would have."""
        if left_out or not self.persistence:
            return self.ordinary.errors_in_y(rows, left_out)
        errors, scale = self.errors[rows] * float(self.ordinary.residual_unit), self.specification.scale
        if scale == PLAIN:
            return errors
        y = self.data.y.floats(rows)
        return y - floats_of(scale.backward, [floats_of(scale.forward, [y]) - errors])

    @cached_property
    def pattern_error(self) -> Fraction:
        """The squared error of the trend and seasons alone."""
        if not self.persistence:
            return self.squared_error
        return Fraction(float(self.errors @ self.errors)) * self.ordinary.squared_error / self.n

    @cached_property
    def explained_share(self) -> Fraction | None:
        variation = self.ordinary.variation
        return max(1 - self.pattern_error / variation, Fraction(0)) if variation else None

    @property
    def r_squared(self) -> Fraction | None:
        return self.explained_share

    @cached_property
    def average_effects(self) -> dict[Cycle, dict[Fraction, Fraction]]:
        """Each season's effect on the fitted scale, measured from the average of them all."""
        effects = {}
        for cycle in self.cycles:
            (groups,) = (groups for groups in self.design.groups if groups.expression == cycle.grouping.expression)
            own = [Fraction(0), *(b for b, term in zip(self.solution, self.terms, strict=True) if term == cycle.term)]
            effects[cycle] = {
                level: b - sum(own, Fraction(0)) / len(own) for level, b in zip(groups.levels, own, strict=True)
            }
        return effects

    @cached_property
    def trend(self) -> LinearFit:
        """The fit in an average season, for its equation. Its errors and intervals mean nothing."""
        seasons = [cycle.term for cycle in self.cycles]
        solution = [Fraction(0) if term in seasons else b for b, term in zip(self.solution, self.terms, strict=True)]
        solution[0] -= sum(next(iter(effects.values())) for effects in self.average_effects.values())
        pieces = transpose([self.design.in_basis(piece) for piece in self.design.pieces])
        model = replace(self.model, name="linear")
        return replace(self.ordinary, model=model, solution=solution, curve=[dot(row, solution) for row in pieces])


def fit_seasonal(data: Dataset, model: Model, specification: Specification, weights: Column | None) -> SeasonalFit:
    """The seasons are added or multiplied, whichever predicts better."""
    clock, cycles = _calendar(data, model, specification, weights)
    ways = [specification, *([replace(specification, scale=LOG, multiplies=True)] if data.y.low > 0 else [])]
    trends = [least_squares(data, model, way, weights) for way in ways]
    cycles = _telling(trends, clock, cycles)
    seasons = [cycle.term for cycle in cycles]
    fits = [least_squares(data, model, way.with_terms(*seasons), weights) for way in ways]
    return _with_runs(min(fits, key=left_out_error), clock, tuple(cycles))


def _calendar(
    data: Dataset, model: Model, specification: Specification, weights: Column | None
) -> tuple[Clock, list[Cycle]]:
    clock = clock_of(data) or clock_on(data, 0)
    if clock is None or clock.variable.kind == "category" or clock.place in specification.grouped:
        raise LeastwiseError("invalid_arguments", "needs_time", name=data.x_variable.label)
    if specification.terms[0] != CONSTANT:
        raise LeastwiseError("invalid_arguments", "needs_constant", model=model.name)
    offered = clock.cycles
    if not offered and clock.variable.kind == "number" and not clock.variable.unit and clock.period == 1:
        offered = [clock.counted(name) for name in ("quarter", "weekday", "month")]
        trend = least_squares(data, model, specification, weights)
        twice = [cycle for cycle in offered if clock.has_two(cycle)]
        offered = sorted(twice, key=lambda cycle: season_gain(trend, clock, cycle).p)[:1] or offered[:1]
    if not offered:
        raise LeastwiseError("invalid_arguments", "needs_time", name=clock.variable.label)
    if not (cycles := [cycle for cycle in offered if clock.has_two(cycle)]):
        raise LeastwiseError("too_few_points", f"two_cycles_of_{offered[0].name}", name=clock.variable.label)
    return clock, cycles


def _telling(trends: Sequence[LinearFit], clock: Clock, cycles: list[Cycle]) -> list[Cycle]:
    """Days can have weekdays and months. The clearer is kept, and the other if it still shows beside that."""
    if len(cycles) == 1:
        return cycles
    trend = trends[-1]
    gains = {cycle: season_gain(trend, clock, cycle) for cycle in cycles}
    first, second = sorted(cycles, key=lambda cycle: (not is_evident(gains[cycle]), gains[cycle].p))
    with suppress(LeastwiseError):
        richer = least_squares(trend.data, trend.model, trend.specification.with_terms(first.term), trend.weights)
        if is_evident(season_gain(richer, clock, second)):
            return cycles
    return [first]


def _with_runs(ordinary: LinearFit, clock: Clock, cycles: tuple[Cycle, ...]) -> SeasonalFit:
    """Generalised least squares, as a correction in floats to the exact ordinary fit."""
    errors, design = ordinary.row_fit(slice(None)).residuals, ordinary.design
    shared = {name: getattr(ordinary, name) for name in DesignedFit.__dataclass_fields__}
    plain = SeasonalFit(**shared, ordinary=ordinary, clock=clock, cycles=cycles, persistence=Fraction(0), errors=errors)
    times = clock.column.floats() / float(clock.period)
    order = np.argsort(times)
    if ordinary.weights or ordinary.df < _LEAST_DF or not ordinary.squared_error or not np.diff(times[order]).all():
        return plain
    in_basis, mixtures = recombined([design.in_basis(piece) for piece in design.pieces])
    lines = np.array(in_basis, dtype=float) @ design.floats(slice(None))
    if not (share := likeliest_share(lines[:, order], errors[order], times[order])):
        return plain
    links = Links.of(share, times[order])
    whitened, targets = links.whitened(lines[:, order]), links.whitened(errors[order])
    covariance = np.linalg.inv(whitened @ whitened.T)
    correction = covariance @ whitened @ targets
    left, moves = targets - correction @ whitened, [Fraction(move) * ordinary.residual_unit for move in correction]
    to_solution = transpose(mixtures)
    fit = replace(
        plain,
        solution=[value + dot(row, moves) for value, row in zip(ordinary.solution, to_solution, strict=True)],
        curve=[value + dot(row, moves) for value, row in zip(ordinary.curve, transpose(in_basis), strict=True)],
        inverse=sandwich(to_solution, fractions_of((covariance + covariance.T) / 2)),
        squared_error=Fraction(float(left @ left)) * ordinary.squared_error / ordinary.n,
        persistence=Fraction(share).limit_denominator(100),
        errors=errors - correction @ lines,
    )
    return replace(fit, variation=fit.squared_error + fit.wald_gain(range(1, len(fit.solution))))
