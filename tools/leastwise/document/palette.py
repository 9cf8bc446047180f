"""The colours and marks of every drawing. Groups differ in shape, fill and dash too, so they survive grey print."""

from typing import Literal, NamedTuple

Shape = Literal["circle", "square", "triangle", "diamond", "wedge", "pentagon"]

INK, FAINT, GRID, SHADE = "#1f2937", "#5b6472", "#e8eaee", "#f1f2f4"
CURVE, ALERT, MARK, GREYED = "#0b62a8", "#c81e1e", "#e08a00", "#b9bec7"

# Okabe and Ito's, which people with any common kind of colour blindness can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#000000", "#e69f00", "#56b4e9")
_SHAPES: tuple[Shape, ...] = ("circle", "square", "triangle", "diamond", "wedge", "pentagon")
_DASHES = ((), (5, 2), (1.2, 1.6), (6, 1.6, 1.2, 1.6), (2.6, 2.6))


class Style(NamedTuple):
    colour: str
    shape: Shape
    is_hollow: bool
    dashes: tuple[float, ...]  # drawn and left out by turns, in line widths


def style_of(place: int) -> Style:
    """For the group or curve at this place."""
    lap, shape = divmod(place, len(_SHAPES))
    return Style(_COLOURS[place % len(_COLOURS)], _SHAPES[shape], (shape + lap) % 2 == 1, _DASHES[place % len(_DASHES)])
