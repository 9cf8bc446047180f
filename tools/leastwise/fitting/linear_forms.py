"""A linear fit as an expression: whole, for one group, or with x counted from its smallest value."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction

from leastwise.arithmetic.exact import Vector
from leastwise.data.dataset import Dataset
from leastwise.fitting.axes import Axis
from leastwise.fitting.design import Design, Product, expanded
from leastwise.fitting.fitted import Form
from leastwise.formula.tree import (
    ONE,
    Call,
    Expression,
    Input,
    Number,
    Operation,
    Unknown,
    inputs_of,
    raised,
    sum_of,
    times,
)
from leastwise.formula.values import value_at

CONSTANT_NAME = "constant"


def linear_form(data: Dataset, design: Design, solution: Vector, held: Mapping[int, Fraction], shifted: bool) -> Form:
    case = [held.get(place, column.low) for place, column in enumerate(data.xs)]
    moves: dict[Axis, tuple[Fraction, Fraction]] = {}
    bases: dict[Axis, Expression] = {}
    for axis in design.axes:
        is_held = held.keys() >= set(inputs_of(axis.expression))
        moved = _from_smallest(axis.expression, data) if shifted else None
        start = value_at(axis.expression, case) if is_held or moved else Fraction(0)
        moves[axis], bases[axis] = (start, Fraction(0 if is_held else 1)), moved or axis.expression

    weights: dict[Product, Fraction] = defaultdict(Fraction)
    coefficients = [
        *zip(design.pieces, solution, strict=True),
        *([(design.known, Fraction(1))] if design.known else []),
    ]
    for piece, coefficient in coefficients:
        settled = [(g, level) for g, level in piece.product.levels if held.keys() >= set(inputs_of(g.expression))]
        if all(value_at(groups.expression, case) == groups.levels[level] for groups, level in settled):
            open_levels = tuple(pair for pair in piece.product.levels if pair not in settled)
            for part, weight in expanded(Product(piece.product.powers, open_levels), moves):
                if weight:
                    weights[part] += weight * coefficient * piece.term.multiple

    names = {part: CONSTANT_NAME if part == Product() else f"c{place}" for place, part in enumerate(weights)}
    summands = [_summand(Unknown(names[part]), part, bases) for part, weight in weights.items() if weight]
    return Form(sum_of(summands), {names[part]: weight for part, weight in weights.items()})


def _from_smallest(expression: Expression, data: Dataset) -> Expression | None:
    match expression:
        case Input(place) if low := data.xs[place].low:
            return Operation("-", expression, Number(low))
        case Call("log" | "log10" | "log2" as logarithm, Input(place)):
            return Call(logarithm, Operation("/", Input(place), Number(data.xs[place].low)))
    return None


def _summand(coefficient: Expression, part: Product, bases: Mapping[Axis, Expression]) -> Expression:
    factors = [raised(bases[axis], power) for axis, power in part.powers]
    factors += [Operation("=", groups.expression, Number(groups.levels[level])) for groups, level in part.levels]
    for factor in factors:
        if isinstance(factor, Operation) and (factor.sign, factor.left) == ("/", ONE):
            coefficient = Operation("/", coefficient, factor.right)
        else:
            coefficient = times(coefficient, factor)
    return coefficient
