"""The sines, cosines and tangents in an expression."""

from leastwise.formula.functions import WAVES
from leastwise.formula.tree import Call, Expression, Negative, Operation


def phases_of(expression: Expression) -> list[Expression]:
    """What each wave is a wave of. Of one wave inside another, it is the inner that repeats."""
    match expression:
        case Call(function, operand) if function in WAVES:
            return phases_of(operand) or [operand]
        case Call(_, operand) | Negative(operand):
            return phases_of(operand)
        case Operation(_, left, right):
            return [*phases_of(left), *phases_of(right)]
    return []
