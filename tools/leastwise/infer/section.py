"""A fit along one predictor, with the others held: where it crosses a height, and where it turns."""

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
from leastwise.formula.values import floats_of
from leastwise.infer.effects import typical_case, with_value

_MOST_FAR_CROSSINGS = 4  # a curve with more is a wave, whose crossings are listed only near the data
_NOISE = 1e-12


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

    @cached_property
    def limits(self) -> list[Fraction]:
        """The values of y that it levels off at, far out on either side; and its value at 0, if it starts there."""
        x, found = self.fit.data.xs[self.place], []
        for direction in (-1, 1):
            far, farther = (self.fit.at(self.case_at(x.low + direction * x.span * 10**power)) for power in (30, 60))
            if far is not None and farther is not None and abs(far - farther) <= self.fit.data.y.span / 10**6:
                found.append(farther)
        start = self.fit.at(self.case_at(Fraction(0)))
        return found if start is None or self.height(-x.span / 10**9) is not None else [*found, start]

    @cached_property
    def _heights(self) -> Callable[[Floats], Floats]:
        held = {place: value for place, value in enumerate(self.case) if place != self.place}
        expression = self.fit.form(held, shifted=True).expression
        columns = {place: np.asarray(float(value)) for place, value in held.items()}
        return lambda xs: np.broadcast_to(floats_of(expression, columns | {self.place: xs}), xs.shape)

    @cached_property
    def _near(self) -> Floats:
        x = self.fit.data.xs[self.place]
        even = np.linspace(float(x.low - x.span), float(x.high + x.span), 3001)
        small = np.geomspace(1e-30, 1, 1500) * float(max(abs(x.low), abs(x.high)))
        return np.unique(np.concatenate([even, [0], small, -small]) if even[0] < 0 < even[-1] else even)

    def _scanned_crossings(self, height: Fraction) -> list[Fraction]:
        near, span = self._near, float(self.fit.data.xs[self.place].span)
        distances = np.geomspace(1e-3, 1e30, 1500) * span
        far = [np.unique(np.concatenate([[end], end + way * distances])) for end, way in ((near[0], -1), (near[-1], 1))]
        if near[0] > 0:
            far[0] = np.unique(np.concatenate([far[0], [0], near[0] * np.geomspace(1e-30, 1, 300)]))
        before, after = (self._brackets(side, height) for side in far)
        brackets = self._brackets(near, height)
        if len(before) + len(after) <= _MOST_FAR_CROSSINGS:
            brackets = [*before, *brackets, *after]

        def gap(x: Fraction) -> Fraction | None:
            return None if (found := self.height(x)) is None else found - height

        roots = {root_between(gap, Fraction(start), Fraction(stop)) for start, stop in brackets}
        if gap(Fraction(0)) == 0 and not any(start < 0 < stop for start, stop in brackets):
            roots.add(Fraction(0))
        return sorted(root for root in roots if root is not None)

    def _brackets(self, xs: Floats, height: Fraction) -> list[tuple[float, float]]:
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
        signs, found = np.sign(steps[moving]), []
        for i in np.flatnonzero(signs[1:] != signs[:-1]).tolist()[:200]:
            first, last = moving[i], moving[i + 1] + 1
            start, stop = xs[first], xs[last]
            for _ in range(6):
                finer = np.linspace(start, stop, 41)
                best = int(np.argmax(np.nan_to_num(self._heights(finer) * signs[i], nan=-np.inf)))
                start, stop = finer[max(best - 1, 0)], finer[min(best + 1, 40)]
            # At a pole the height runs away from its neighbours'.
            if abs(self._heights(finer)[best] - heights[first + 1]) <= np.ptp(heights[first : last + 1]):
                found.append(Fraction(f"{finer[best]:.12g}"))
        return found


def section_of(fit: Fitted, place: int, case: Case) -> Section:
    return Section(fit, place, with_value(case, place, typical_case(fit)[place]))
