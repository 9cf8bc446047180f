"""A formula of the sheet, laid out in letters or with its numbers put in."""

from collections.abc import Callable
from fractions import Fraction

from leastwise.document.maths import Formula, Group, Over, Raised, Root, flat, subscript
from leastwise.document.numbers import written
from leastwise.figures.expression import Constant, Expression, Operation, Quantity

Leaf = Callable[[Quantity], Formula]

_SUM, _PRODUCT, _ATOM = range(3)
_BINDING = {"add": _SUM, "subtract": _SUM, "negate": _SUM, "signed": _SUM, "one_tail": _SUM, "multiply": _PRODUCT}
_BINDING |= {"divide": _PRODUCT, "squared": _PRODUCT, "power": _PRODUCT, "exp": _PRODUCT, "ten_to": _PRODUCT}
_CRITICAL = {"t_above": "t", "z_above": "z", "f_above": "F", "chi_square_above": "χ²", "rank_above": "rs"}


class Layout:
    """`values` has the side of a test and the direction of a link, which choose a formula's shape."""

    def __init__(self, leaf: Leaf, values: dict[Quantity, Fraction]) -> None:
        self.leaf, self.values = leaf, values

    def __call__(self, expression: Expression) -> Formula:
        if isinstance(expression, Quantity):
            return self.leaf(expression)
        if isinstance(expression, Constant):
            return [
                written(expression.value)
                if expression.value.denominator < 10**6
                else written(round(expression.value, 6))
            ]
        assert isinstance(expression, Operation)
        return self._operation(expression.operator.name, *expression.operands)

    def _operation(self, name: str, first: Expression, *rest: Expression) -> Formula:
        match name:
            case "add":
                return [*self(first), " + ", *self._tight(rest[0], _SUM)]
            case "subtract":
                return [*self(first), " − ", *self._tight(rest[0], _PRODUCT)]
            case "multiply":
                return [*self._tight(first, _PRODUCT, is_first=True), " × ", *self._tight(rest[0], _PRODUCT)]
            case "divide":
                return [Over(self(first), self(rest[0]))]
            case "negate":
                return ["−", *self._tight(first, _PRODUCT)]
            case "squared" | "power":
                base = self._tight(first, _ATOM)
                return [
                    *([Group(base)] if _is_compound(base) else base),
                    Raised(self(rest[0]) if rest else ["2"]),
                ]
            case "sqrt":
                return [Root(self(first))]
            case "size":
                return ["|", *self(first), "|"]
            case "signed":
                return ["−" if self._value(first) < 0 else "+", *self._tight(rest[0], _PRODUCT)]
            case "exp" | "ten_to":
                return ["e" if name == "exp" else "10", Raised(self(first))]
            case "t_tail" | "z_tail" | "f_tail" | "rank_tail":
                return self._tail(name, first, *rest)
            case "chi_square_tail":
                return ["P", Group(["χ²", Group(self(rest[0])), " > ", *self(first)])]
            case "one_tail":
                half: Formula = [Over(self(first), ["2"])]
                return half if self._value(rest[0]) * self._value(rest[1]) > 0 else ["1", " − ", *half]
        arguments = [
            part for operand in (first, *rest[: 1 if name == "rank_above" else None]) for part in (", ", *self(operand))
        ]
        return [_CRITICAL.get(name, name), Group(arguments[1:])]

    def _tail(self, name: str, statistic: Expression, *rest: Expression) -> Formula:
        """Such as 2 × P(T₈ > 5.03)."""
        if name == "f_tail":
            return ["P", Group(["F", Group([*self(rest[0]), ", ", *self(rest[1])]), " > ", *self(statistic)])]
        variable = {"z_tail": "Z", "rank_tail": "Rs"}.get(name) or "T" + subscript(int(self._value(rest[0])))
        side = self._value(rest[0] if name == "z_tail" else rest[1])
        above, below = (" ≥ ", " ≤ ") if name == "rank_tail" else (" > ", " < ")
        if side:
            return ["P", Group([variable, above if side > 0 else below, *self(statistic)])]
        return ["2", " × ", "P", Group([variable, above, "|", *self(statistic), "|"])]

    def _value(self, expression: Expression) -> Fraction:
        if isinstance(expression, Constant):
            return expression.value
        assert isinstance(expression, Quantity)
        return self.values[expression]

    def _tight(self, expression: Expression, least: int, is_first: bool = False) -> Formula:
        """In brackets, if it binds more loosely than its place calls for, or if a minus would follow a sign."""
        formula = self(expression)
        binding = _BINDING.get(expression.operator.name, _ATOM) if isinstance(expression, Operation) else _ATOM
        is_negative = flat(formula).startswith("−") and not is_first
        return [Group(formula)] if binding < least or is_negative else formula


def _is_compound(base: Formula) -> bool:
    """(Σx)² is not Σx², and t*² is hard to read."""
    return isinstance(base[0], str) and (base[0].startswith("Σ") or base[0].endswith(("²", "*")))
