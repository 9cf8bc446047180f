"""Telling whether unknowns enter an expression linearly, so that they can be solved for directly."""

from collections.abc import Callable, Collection

from leastwise.formula.tree import (
    ONE,
    ZERO,
    Expression,
    Negative,
    Operation,
    Unknown,
    over,
    plus,
    times,
    unknowns_of,
)

Split = tuple[dict[str, Expression], Expression]  # what each unknown multiplies, and the rest


def split_linear(expression: Expression, names: Collection[str]) -> Split | None:
    """None unless the expression is linear in all of these unknowns at once."""
    if not set(names) & set(unknowns_of(expression)):
        return {}, expression
    match expression:
        case Unknown(name):
            return {name: ONE}, ZERO
        case Negative(operand):
            return _changed(split_linear(operand, names), _negated)
        case Operation("+" | "-" as sign, left, right):
            first = split_linear(left, names)
            second = split_linear(right if sign == "+" else Negative(right), names)
            if first is None or second is None:
                return None
            found = {name: plus(first[0].get(name, ZERO), second[0].get(name, ZERO)) for name in first[0] | second[0]}
            return found, plus(first[1], second[1])
        case Operation("*", left, right) if not set(names) & set(unknowns_of(left)):
            return _changed(split_linear(right, names), lambda part: times(left, part))
        case Operation("*" | "/" as sign, left, right) if not set(names) & set(unknowns_of(right)):
            return _changed(split_linear(left, names), lambda part: (times if sign == "*" else over)(part, right))
    return None


def _negated(expression: Expression) -> Expression:
    return expression if expression == ZERO else Negative(expression)


def _changed(split: Split | None, change: Callable[[Expression], Expression]) -> Split | None:
    if split is None:
        return None
    multiplied, rest = split
    return {name: change(part) for name, part in multiplied.items()}, change(rest)
