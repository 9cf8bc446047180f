"""The nodes of an expression, and ways to walk and rebuild it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction


@dataclass(frozen=True)
class Number:
    value: Fraction


@dataclass(frozen=True)
class Pi:
    pass


@dataclass(frozen=True)
class Input:
    """A column, by its place among those that the text was read against."""

    place: int


@dataclass(frozen=True)
class Unknown:
    """A name that is no column."""

    name: str
    offset: int = field(default=0, compare=False)  # where it stands in the text


@dataclass(frozen=True)
class Words:
    """A level or a date that a filter compares with."""

    text: str


@dataclass(frozen=True)
class Negative:
    operand: "Expression"


@dataclass(frozen=True)
class Call:
    function: str
    operand: "Expression"


@dataclass(frozen=True)
class Operation:
    sign: str  # + - * / ^ : ~, a comparison, "and" or "or"
    left: "Expression"
    right: "Expression"
    offset: int = field(default=0, compare=False)


Expression = Number | Pi | Input | Unknown | Words | Negative | Call | Operation
COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
ZERO, ONE = Number(Fraction(0)), Number(Fraction(1))


def nodes(expression: Expression) -> Iterator[Expression]:
    """Every node, from left to right."""
    yield expression
    match expression:
        case Negative(operand) | Call(_, operand):
            yield from nodes(operand)
        case Operation(_, left, right):
            yield from nodes(left)
            yield from nodes(right)


def inputs_of(expression: Expression) -> list[int]:
    return list(dict.fromkeys(node.place for node in nodes(expression) if isinstance(node, Input)))


def unknowns_of(expression: Expression) -> list[str]:
    return list(dict.fromkeys(node.name for node in nodes(expression) if isinstance(node, Unknown)))


def rebuilt(expression: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """With `change` applied to every node, from the leaves up."""
    match expression:
        case Negative(operand) | Call(_, operand):
            expression = replace(expression, operand=rebuilt(operand, change))
        case Operation(_, left, right):
            expression = replace(expression, left=rebuilt(left, change), right=rebuilt(right, change))
    return change(expression)


def substituted(expression: Expression, replacements: Mapping[Expression, Expression]) -> Expression:
    """With these inputs or unknowns replaced."""
    return rebuilt(expression, lambda node: replacements.get(node, node) if isinstance(node, Input | Unknown) else node)


def filled_in(expression: Expression, values: Mapping[str, Fraction]) -> Expression:
    return substituted(expression, {Unknown(name): Number(value) for name, value in values.items()})


# These leave out what changes nothing, so that a built expression reads as a person would write it.


def plus(left: Expression, right: Expression) -> Expression:
    if ZERO in (left, right):
        return right if left == ZERO else left
    return Operation("+", left, right)


def times(left: Expression, right: Expression) -> Expression:
    if ZERO in (left, right):
        return ZERO
    if isinstance(left, Number) and isinstance(right, Number):
        return Number(left.value * right.value)
    if ONE in (left, right):
        return right if left == ONE else left
    return Operation("*", left, right)


def over(top: Expression, bottom: Expression) -> Expression:
    return top if top == ZERO or bottom == ONE else Operation("/", top, bottom)


def raised(base: Expression, power: int) -> Expression:
    return base if power == 1 else Operation("^", base, Number(Fraction(power)))


def sum_of(summands: Iterable[Expression]) -> Expression:
    total: Expression = ZERO
    for summand in summands:
        total = plus(total, summand)
    return total


def product_of(factors: Iterable[Expression]) -> Expression:
    total: Expression = ONE
    for factor in factors:
        total = times(total, factor)
    return total
