"""Known figures after pairs are taken out of the data that they came from, or put into it."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from leastwise.figures import sheet
from leastwise.figures.from_known import known_source
from leastwise.figures.request import Given, Known, Request
from leastwise.figures.source import Focus, cannot

Pair = tuple[Fraction, Fraction]

_SUMS = {"n": sheet.n, "sum_x": sheet.sum_x, "sum_y": sheet.sum_y}
_SUMS |= {"sum_xx": sheet.sum_xx, "sum_yy": sheet.sum_yy, "sum_xy": sheet.sum_xy}


def _shares(x: Fraction, y: Fraction) -> dict[str, Fraction]:
    return dict(zip(_SUMS, (Fraction(1), x, y, x * x, y * y, x * y), strict=True))


def amended(known: Known, removed: Sequence[Pair], added: Sequence[Pair]) -> Known:
    """Only the sums can be carried over, so every other figure is dropped, and follows from them again."""
    solver = known_source(known).solver(Focus(Request("")))
    sums = {name: value for name, quantity in _SUMS.items() if (value := solver.value(quantity)) is not None}
    if not {"n", "sum_x", "sum_y"} <= sums.keys() or known.y_scale != "plain":
        raise cannot("no_sums_to_amend")
    for sign, pairs in ((-1, removed), (1, added)):
        for shares in (_shares(*pair) for pair in pairs):
            sums = {name: value + sign * shares[name] for name, value in sums.items()}
    return replace(known, figures=tuple(Given(name, value) for name, value in sums.items()))
