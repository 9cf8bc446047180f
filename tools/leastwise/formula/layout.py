"""An expression laid out for typesetting, with stacked fractions and raised powers."""

from collections.abc import Sequence

from leastwise.document.maths import Formula, Group, Over, Raised, Root
from leastwise.formula.printing import READING, LevelNamer, without_minus, written_out
from leastwise.formula.tree import Call, Expression, Negative, Number, Operation


def laid_out(expression: Expression, names: Sequence[str], level: LevelNamer | None = None) -> Formula:
    """It holds the person's names as they are, so it is for MathML, which escapes them."""

    def whole(node: Expression) -> Formula:
        if (positive := without_minus(node)) is not None:
            return ["−", *factor(positive)]
        match node:
            case Operation("+" | "-" as sign, left, right):
                positive = without_minus(right)
                is_added = (sign == "+") == (positive is None)
                after = whole(positive or right) if is_added else factor(positive or right)
                return [*whole(left), " + " if is_added else " − ", *after]
            case Operation("*", left, right):
                return [*factor(left), " × ", *factor(right)]
            case Operation("/", left, right):
                return [Over(whole(left), whole(right))]
            case Operation("^", left, right):
                is_bare = not isinstance(left, Operation | Negative | Call) and without_minus(left) is None
                return [*(whole(left) if is_bare else [Group(whole(left))]), Raised(whole(right))]
            case Call("exp", operand):
                return ["e", Raised(whole(operand))]
            case Call("sqrt", operand):
                return [Root(whole(operand))]
            case Call("month", operand):
                return whole(operand)
            case Call(function, operand):
                return ["ln" if function == "log" else function, Group(whole(operand))]
            case Number(value) if "e" in READING.number(value):
                digits, power = READING.number(value).split("e")
                return [digits, " × ", "10", Raised([power.replace("-", "−")])]
        return [written_out(node, names, level=level)]

    def factor(node: Expression) -> Formula:
        is_sum = isinstance(node, Operation) and node.sign in ("+", "-")
        return [Group(whole(node))] if is_sum or without_minus(node) is not None else whole(node)

    return whole(expression)
