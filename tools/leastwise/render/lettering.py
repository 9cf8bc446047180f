"""The letters that different textbooks give the coefficients."""

from typing import Literal

from leastwise.document.maths import subscript

Lettering = Literal["a+bx", "ax+b", "mx+b", "b0+b1x"]

_ALPHABET = "abcdfghjkpqvm"  # without e, n and the others that mean something else here


def letters(lettering: Lettering, predictors: int, degree: int, intercept: bool) -> tuple[list[str], list[int]]:
    """The letters in coefficient order (constant first), and the order in which the terms are written."""
    count = predictors * degree + 1
    order = list(range(count))
    if lettering in ("ax+b", "mx+b"):
        order = order[::-1] if degree > 1 else [*order[1:], 0]
    if lettering == "b0+b1x":
        names = ["b" + subscript(place) for place in range(count)]
    elif lettering == "mx+b" and degree == 1:
        names = ["b", *("m" + subscript(place) if predictors > 1 else "m" for place in range(1, count))]
    else:
        names = [_ALPHABET[order.index(place)] for place in range(count)]
    return (names, order) if intercept else (names[1:], [place - 1 for place in order if place])
