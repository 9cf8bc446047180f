"""Where any smooth function crosses zero."""

from collections.abc import Callable
from fractions import Fraction

_MOST_STEPS = 200
_CLOSE = Fraction(1, 2**52)


def root_between(function: Callable[[Fraction], Fraction | None], start: Fraction, stop: Fraction) -> Fraction | None:
    """By false position, in the Illinois form. None unless the function really passes through zero there."""
    first, last = function(start), function(stop)
    if first is None or last is None or first * last > 0:
        return None
    if not first or not last:
        return stop if first else start
    widest, width = max(abs(first), abs(last)), abs(stop - start)
    for step in range(_MOST_STEPS):
        # Every fourth step halves the bracket, in case false position is creeping.
        share = 0.5 if step % 4 == 3 else min(max(float(last / (last - first)), 1e-17), 1 - 1e-16)
        middle = stop + Fraction(float((start - stop) * Fraction(share)))
        if (value := function(middle)) is None:
            return None
        moved = abs(middle - stop)
        start, first = (stop, last) if value * last < 0 else (start, first / 2)
        stop, last = middle, value
        if (
            not value
            or (abs(value) <= widest * _CLOSE and moved <= width / 2**30)
            or abs(stop - start) <= width * _CLOSE
        ):
            break
    # The sign also changes across a pole.
    return stop if abs(last) <= widest else None
