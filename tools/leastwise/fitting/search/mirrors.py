"""Of several sets of values that give the very same curve, the one that a person would expect."""

import math
from itertools import combinations, product

import numpy as np

from leastwise.data.column import Floats
from leastwise.fitting.search.descent import screened
from leastwise.fitting.search.equation import Columns, Equation
from leastwise.fitting.search.points import Points
from leastwise.formula.derivatives import derivative
from leastwise.formula.tree import Expression, inputs_of, unknowns_of
from leastwise.formula.values import floats_of
from leastwise.memo import remembered

Order = tuple[str, str] | None  # two unknowns, of which the first should be the smaller
_FAR = 4  # spans of x from zero


def origin_of(low: float, high: float) -> float:
    """Where x is counted from: zero, unless that is far from the data, as it is for years."""
    return low if min(abs(low), abs(high)) > _FAR * (high - low) else 0.0


@np.errstate(all="ignore")
def plainest(equation: Equation, points: Points, values: Floats, order: Order) -> Floats:
    """The fewest minus signs, each wave's phase near zero, and like terms in rising order."""
    curve = Points(points.columns, equation.heights(points.columns, values[None])[0])

    def oddness(trial: Floats) -> tuple[object, ...]:
        named = dict(zip(equation.names, trial, strict=True))
        is_upside_down = order is not None and named.get(order[0], -math.inf) > named.get(order[1], math.inf)
        signed = [named[name] < 0 for name in equation.names if name not in _phase_shifts(equation)]
        return is_upside_down, sum(signed), signed, *(float(f"{abs(trial[i]):.6g}") for i in equation.searched)

    values = _wrapped(equation, points, values)
    while len(variants := _variants(equation, points, values)):
        tried = screened(equation, curve, variants)
        plainer = min([values, *tried.values[tried.errors <= 1e-13 * curve.size**2]], key=oddness)
        if plainer is values:
            break
        values = plainer
    return values


def _variants(equation: Equation, points: Points, values: Floats) -> Floats:
    """With one or two signs turned, with one or two pairs exchanged, or with a wave moved by half a turn."""
    free = [i for i in equation.searched if not equation.is_positive[i]]
    variants = []
    for turned in [*combinations(free, 1), *combinations(free, 2)]:
        variants.append(values.copy())
        variants[-1][list(turned)] *= -1
    for (i, j), width in product(combinations(range(len(equation.searched)), 2), (1, 2, 3)):
        first, second = equation.searched[i : i + width], equation.searched[j : j + width]
        if i + width <= j and len(second) == width:
            variants.append(values.copy())
            variants[-1][first + second] = values[second + first]
    for name, phase in _phase_shifts(equation).items():
        variants.append(values.copy())
        variants[-1][equation.names.index(name)] += math.pi / _value(derivative(phase, name), equation, {}, values)
    allowed = [variant for variant in variants if (variant[equation.is_positive] > 0).all()]
    return np.array([_wrapped(equation, points, variant) for variant in allowed])


@remembered
def _phase_shifts(equation: Equation) -> dict[str, Expression]:
    """The unknowns that only slide a wave along, each with its wave's phase."""
    return {
        name: phase
        for phase in equation.phases
        for name in unknowns_of(phase)
        if not inputs_of(rate := derivative(phase, name)) and name not in unknowns_of(rate)
    }


def _wrapped(equation: Equation, points: Points, values: Floats) -> Floats:
    """Whole turns are taken off each phase. A shift in x's own units is kept near where x is counted from."""
    wrapped = values.copy()
    for name, phase in _phase_shifts(equation).items():
        i, rate = equation.names.index(name), _value(derivative(phase, name), equation, {}, values)
        is_in_x = bool(unknowns_of(derivative(phase, name)))
        origin = {place: np.asarray(origin_of(*ends) if is_in_x else 0.0) for place, ends in points.ends.items()}
        angle = _value(phase, equation, origin, wrapped)
        wrapped[i] -= 2 * math.pi * np.round(angle / (2 * math.pi) - 1e-9) / rate
    before, after = equation.heights(points.columns, np.array([values, wrapped]))
    return wrapped if np.allclose(before, after, rtol=0, atol=1e-8 * np.abs(before).max()) else values


def _value(expression: Expression, equation: Equation, case: Columns, values: Floats) -> np.float64:
    return np.float64(floats_of(expression, case, dict(zip(equation.names, values, strict=True))))
