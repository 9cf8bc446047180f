"""The range of x around a solution: where the band around the fit holds the target (Fieller's method)."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from leastwise.arithmetic.exact import root
from leastwise.arithmetic.roots import root_between
from leastwise.infer.section import Section
from leastwise.model.scales import Interval

Excess = Callable[[Fraction], Fraction | None]  # how far the target lies outside the band at an x
_FARTHEST = 10**100
_MOST_HALVINGS = 200


def x_interval(section: Section, x: Fraction, target: Fraction, confidence: float, readings: int) -> Interval | None:
    """For the mean of so many readings, or with none for the fit itself. None if the band never closes."""
    fit = section.fit
    height, critical = fit.specification.scale.to(target), fit.critical(confidence)

    def excess(at: Fraction) -> Fraction | None:
        case, fitted = section.case_at(at), section.height(at)
        if fitted is None or height is None or (scatter := fit.scatter_at(case) if readings else 0) is None:
            return None
        try:
            spread = fit.leverage(case) + Fraction(scatter) / max(readings, 1)
        except ArithmeticError:
            return None
        return abs(fitted - height) - critical * root(fit.variance * max(spread, Fraction(0)))

    if (inside := excess(x)) is None:
        return None
    if inside >= 0:
        return x, x
    low, high = (_edge(excess, x, _stops(section, x, -inside, direction)) for direction in (-1, 1))
    return None if low is None or high is None else (low, high)


def _stops(section: Section, x: Fraction, margin: Fraction, direction: int) -> Iterator[Fraction]:
    """Ever farther from the solution, starting well within the width that the slope there suggests."""
    span = section.fit.data.xs[section.place].span
    nudge = min(span, abs(x) or span) / 10**6
    here, beside = section.height(x), section.height(x + nudge)
    slope = 0 if here is None or beside is None else abs(beside - here) / nudge
    distance = Fraction(float(min(margin / slope * Fraction(3, 4) if slope else span, span / 8)))
    # Two solutions' ranges can part by a hair at a turning point, so each one is visited.
    landmarks = sorted({(at - x) * direction for at in [Fraction(0), *(turn.x for turn in section.turns)]})
    landmarks = [mark for mark in landmarks if mark > 0]
    while 0 < distance < _FARTHEST:
        while landmarks and landmarks[0] < distance:
            yield x + direction * landmarks.pop(0)
        yield x + direction * distance
        distance = Fraction(float(distance) * (1.6 if distance < 100 * span else 1000))


def _edge(excess: Excess, inner: Fraction, stops: Iterator[Fraction]) -> Fraction | None:
    for outer in stops:
        if (outside := excess(outer)) is None:
            return _edge_before(excess, inner, outer)
        if outside > 0:
            return root_between(excess, inner, outer)
        inner = outer
    return None


def _edge_before(excess: Excess, inner: Fraction, undefined: Fraction) -> Fraction | None:
    """Closes in on where the model ends. A range stops at zero if the model does."""
    for _ in range(_MOST_HALVINGS if inner else 1):
        middle = (inner + undefined) / 2
        if (outside := excess(middle)) is None:
            undefined = middle
        elif outside > 0:
            return root_between(excess, inner, middle)
        else:
            inner = middle
    return None if inner else inner
