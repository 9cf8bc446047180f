"""A fit along one predictor, with the others held: where it crosses a height, and where it turns."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from leastwise.arithmetic.polynomials import derivative, evaluate, real_roots
from leastwise.arithmetic.roots import root_between
from leastwise.data.column import Floats
from leastwise.fitting.fitted import Case, Fitted, Polynomial
from leastwise.formula.tree import Expression
from leastwise.formula.values import floats_of
from leastwise.formula.waves import phases_of
from leastwise.infer.effects import typical_case, with_value

_MOST_FAR_CROSSINGS = 4  # a curve with more is a wave, whose crossings are listed only near the data
_MOST_WAVE_CROSSINGS = 24
_MOST_POINTS = 10**6
_NOISE = 1e-12
Bracket = tuple[float, float]


class Turn(NamedTuple):
    x: Fraction
    y: Fraction
    is_peak: bool


@dataclass(frozen=True, eq=False)
class Section:
    fit: Fitted
    place: int
    case: Case

    def case_at(self, x: Fraction) -> tuple[Fraction, ...]:
        return with_value(self.case, self.place, x)

    def height(self, x: Fraction) -> Fraction | None:
        """On y's fitted scale."""
        try:
            return self.fit.scaled_at(self.case_at(x))
        except ArithmeticError:
            return None

    @cached_property
    def polynomial(self) -> Polynomial | None:
        return self.fit.polynomial_in(self.place, self.case)

    @property
    def is_flat(self) -> bool:
        if self.polynomial:
            return not any(self.polynomial.coefficients[1:])
        heights = self._heights(self._near)
        return not np.ptp(heights[np.isfinite(heights)])

    def crossings(self, y: Fraction) -> list[Fraction | None]:
        """Every x at which the fit is y, rising; None for one that is too large to hold."""
        if (height := self.fit.specification.scale.to(y)) is None:
            return []
        if not (polynomial := self.polynomial):
            return list(self._scanned_crossings(height))
        constant, *others = polynomial.coefficients
        return [polynomial.x_at(position) for position in real_roots([constant - height, *others])]

    @cached_property
    def turns(self) -> list[Turn]:
        if polynomial := self.polynomial:
            slope = derivative(polynomial.coefficients)
            places = [polynomial.x_at(p) for p in real_roots(slope) if evaluate(derivative(slope), p)]
        else:
            places = list(self._scanned_turns())
        found = [self._turn(x) for x in places if x is not None]
        return [turn for turn in found if turn]

    def _turn(self, x: Fraction) -> Turn | None:
        nudge = self.fit.data.xs[self.place].span / 10**4
        y, beside = self.fit.at(self.case_at(x)), self.fit.at(self.case_at(x + nudge))
        return None if y is None or beside is None else Turn(x, y, beside < y)

    def limit(self, direction: int) -> Fraction | None:
        """The y that it levels off at, far out on one side."""
        x = self.fit.data.xs[self.place]
        far, farther = (self.fit.at(self.case_at(x.low + direction * x.span * 10**power)) for power in (30, 60))
        is_level = far is not None and farther is not None and abs(far - farther) <= self.fit.data.y.span / 10**6
        return farther if is_level else None

    @cached_property
    def limits(self) -> list[Fraction]:
        """On either side; and its value at 0, if it starts there."""
        x, found = self.fit.data.xs[self.place], [level for level in map(self.limit, (-1, 1)) if level is not None]
        start = self.fit.at(self.case_at(Fraction(0)))
        return found if start is None or self.height(-x.span / 10**9) is not None else [*found, start]

    @cached_property
    def _expression(self) -> Expression:
        held = {place: value for place, value in enumerate(self.case) if place != self.place}
        return self.fit.form(held, shifted=True).expression

    @cached_property
    def _heights(self) -> Callable[[Floats], Floats]:
        expression = self._expression
        columns = {place: np.asarray(float(value)) for place, value in enumerate(self.case)}
        least = -np.inf if self.fit.least_x is None else float(self.fit.least_x)
        return lambda xs: np.where(xs < least, np.nan, floats_of(expression, columns | {self.place: xs}))

    @cached_property
    def cycles(self) -> list[float]:
        """For each wave in the fit, how many times it swings across the data."""
        x, columns = self.fit.data.xs[self.place], [np.asarray(float(value)) for value in self.case]
        columns[self.place] = np.array([float(x.low), float(x.high)])
        sweeps = (float(np.ptp(floats_of(phase, columns))) for phase in phases_of(self._expression))
        return [sweep / math.tau for sweep in sweeps if 0 < sweep < math.inf]

    @cached_property
    def _near(self) -> Floats:
        x = self.fit.data.xs[self.place]
        reach = float(x.span) / min([1.0, *self.cycles])
        count = min(3000 + 50 * int(max(self.cycles, default=0)), _MOST_POINTS)
        even = np.linspace(float(x.low) - reach, float(x.high) + reach, count + 1)
        small = np.geomspace(1e-30, 1, 1500) * float(max(abs(x.low), abs(x.high)))
        return np.unique(np.concatenate([even, [0], small, -small]) if even[0] < 0 < even[-1] else even)

    def _scanned_crossings(self, height: Fraction) -> list[Fraction]:
        near, span = self._near, float(self.fit.data.xs[self.place].span)
        distances = np.geomspace(1e-3, 1e30, 1500) * span
        far = [np.unique(np.concatenate([[end], end + way * distances])) for end, way in ((near[0], -1), (near[-1], 1))]
        if near[0] > 0:
            far[0] = np.unique(np.concatenate([far[0], [0], near[0] * np.geomspace(1e-30, 1, 300)]))
        before, after = (self._brackets(side, height) for side in far)
        # Just below a peak, both crossings may lie between two points of the grid.
        brackets = self._brackets(np.union1d(near, [float(turn.x) for turn in self.turns]), height)
        if len(before) + len(after) <= _MOST_FAR_CROSSINGS:
            brackets = [*before, *brackets, *after]
        elif self.cycles:
            brackets = self._of_note(brackets or [*before[-1:], *after[:1]], _MOST_WAVE_CROSSINGS)

        def gap(x: Fraction) -> Fraction | None:
            return None if (found := self.height(x)) is None else found - height

        roots = {root_between(gap, Fraction(start), Fraction(stop)) for start, stop in brackets}
        if gap(Fraction(0)) == 0 and not any(start < 0 < stop for start, stop in brackets):
            roots.add(Fraction(0))
        return sorted(root for root in roots if root is not None)

    def _of_note(self, brackets: list[Bracket], most: int) -> list[Bracket]:
        """Of a wave's endless crossings or turns: the latest within the data, and the next two."""
        x = self.fit.data.xs[self.place]
        before = [bracket for bracket in brackets if bracket[1] < float(x.low)]
        after = [bracket for bracket in brackets if bracket[0] > float(x.high)]
        within = brackets[len(before) : len(brackets) - len(after)]
        return [*(within[-most:] or before[-2:]), *after[:2]]

    def _brackets(self, xs: Floats, height: Fraction) -> list[Bracket]:
        gaps = self._heights(xs) - float(height)
        # Far out, a curve's floats sit on its plateau and flicker about it.
        telling = np.isfinite(gaps) & (np.abs(gaps) > abs(float(height)) * _NOISE)
        xs, signs = xs[telling], np.sign(gaps[telling])
        return [(xs[i], xs[i + 1]) for i in np.flatnonzero(signs[1:] != signs[:-1]).tolist()]

    def _scanned_turns(self) -> list[Fraction]:
        heights = self._heights(self._near)
        xs, heights = self._near[np.isfinite(heights)], heights[np.isfinite(heights)]
        steps = np.diff(heights)
        moving = np.flatnonzero(np.abs(steps) > np.abs(heights[1:]) * _NOISE)
        changes = np.flatnonzero(np.diff(np.sign(steps[moving])))
        brackets = [(xs[moving[i]], xs[moving[i + 1] + 1]) for i in changes.tolist()]
        chosen = self._of_note(brackets, _MOST_WAVE_CROSSINGS + 2) if self.cycles else brackets[:200]
        return [x for x in map(self._turn_within, chosen) if x is not None]

    @np.errstate(all="ignore")
    def _turn_within(self, bracket: Bracket) -> Fraction | None:
        finer = np.linspace(*bracket, 41)
        rough = self._heights(finer)
        ends, middle = rough[[0, -1]], rough[20]
        way = 1 if np.nanmax(rough) - ends.max() >= ends.min() - np.nanmin(rough) else -1
        for _ in range(6):
            best = int(np.argmax(np.nan_to_num(self._heights(finer) * way, nan=-np.inf)))
            top, finer = finer[best], np.linspace(finer[max(best - 1, 0)], finer[min(best + 1, 40)], 41)
        # At a pole the height runs away from its neighbours'.
        is_turn = abs(self._heights(np.asarray(top)) - middle) <= 2 * (np.nanmax(rough) - np.nanmin(rough))
        return Fraction(f"{top:.12g}") if is_turn else None


def section_of(fit: Fitted, place: int, case: Case) -> Section:
    return Section(fit, place, with_value(case, place, typical_case(fit)[place]))
