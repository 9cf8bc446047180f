"""The sheet's formulas: small trees that can be evaluated, and turned round to give any one of their quantities."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

EACH = "each"  # stands for every coefficient, or every column, until the sheet is laid out for one model


class Expression:
    def __add__(self, other: "Operand") -> "Operation":
        return ADD(self, other)

    def __radd__(self, other: "Operand") -> "Operation":
        return ADD(other, self)

    def __sub__(self, other: "Operand") -> "Operation":
        return SUBTRACT(self, other)

    def __rsub__(self, other: "Operand") -> "Operation":
        return SUBTRACT(other, self)

    def __mul__(self, other: "Operand") -> "Operation":
        return MULTIPLY(self, other)

    def __rmul__(self, other: "Operand") -> "Operation":
        return MULTIPLY(other, self)

    def __truediv__(self, other: "Operand") -> "Operation":
        return DIVIDE(self, other)

    def __rtruediv__(self, other: "Operand") -> "Operation":
        return DIVIDE(other, self)

    def __neg__(self) -> "Operation":
        return NEGATE(self)


Operand = Expression | Fraction | int


@dataclass(frozen=True)
class Constant(Expression):
    value: Fraction


@dataclass(frozen=True)
class Quantity(Expression):
    """A figure, and the coefficient or column that it is of."""

    figure: str
    of: str = ""

    def __getitem__(self, subject: str) -> "Quantity":
        return Quantity(self.figure, subject)

    @cached_property
    def key(self) -> str:
        """Far quicker to look up than the quantity itself."""
        return f"{self.figure}:{self.of}"


@dataclass(frozen=True, eq=False)
class Operator:
    """`inverses` gives, for each operand, its formula from the result and the other operands."""

    name: str
    apply: Callable[..., Fraction | float | None]
    inverses: tuple[Callable[..., Expression] | None, ...] = ()

    def __call__(self, *operands: Operand) -> "Operation":
        return Operation(self, tuple(o if isinstance(o, Expression) else Constant(Fraction(o)) for o in operands))


@dataclass(frozen=True)
class Operation(Expression):
    operator: Operator
    operands: tuple[Expression, ...]


ADD = Operator("add", lambda a, b: a + b, (lambda total, b: total - b, lambda total, a: total - a))
SUBTRACT = Operator("subtract", lambda a, b: a - b, (lambda gap, b: gap + b, lambda gap, a: a - gap))
MULTIPLY = Operator("multiply", lambda a, b: a * b, (lambda product, b: product / b, lambda product, a: product / a))
DIVIDE = Operator("divide", lambda a, b: a / b if b else None, (lambda ratio, b: ratio * b, lambda ratio, a: a / ratio))
NEGATE = Operator("negate", lambda a: -a, (lambda result: -result,))


def quantities(expression: Expression) -> Iterator[Quantity]:
    """In order of appearance, with repeats."""
    if isinstance(expression, Quantity):
        yield expression
    elif isinstance(expression, Operation):
        for operand in expression.operands:
            yield from quantities(operand)


def evaluate(expression: Expression, values: Mapping[Quantity, Fraction]) -> Fraction | None:
    """None where the formula has no value, as after a division by zero."""
    if isinstance(expression, Operation):
        operands = [evaluate(operand, values) for operand in expression.operands]
        result = None if None in operands else expression.operator.apply(*operands)
        return None if result is None else Fraction(result)
    if isinstance(expression, Quantity):
        return values[expression]
    assert isinstance(expression, Constant)
    return expression.value


def for_subject(expression: Expression, subject: str) -> Expression:
    if isinstance(expression, Operation):
        return Operation(expression.operator, tuple(for_subject(operand, subject) for operand in expression.operands))
    if isinstance(expression, Quantity) and expression.of == EACH:
        return expression[subject]
    return expression


def turned_round(result: Expression, formula: Expression) -> Iterator[tuple[Quantity, Expression]]:
    """From `result = formula`, the formula for each quantity that it holds just once and that can be reached."""
    if isinstance(formula, Quantity):
        yield formula, result
    elif isinstance(formula, Operation):
        for place, inverse in enumerate(formula.operator.inverses):
            if inverse is None:
                continue
            others = formula.operands[:place] + formula.operands[place + 1 :]
            for unknown, solved in turned_round(inverse(result, *others), formula.operands[place]):
                if unknown not in quantities(solved):
                    yield unknown, solved
