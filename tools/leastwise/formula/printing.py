"""An expression written out: for a person to read, or for another program to work out."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from leastwise.document.numbers import in_full, superscript
from leastwise.formula.tree import Call, Expression, Input, Negative, Number, Operation, Pi, Unknown, Words

_SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(5)  # how tightly each kind of node holds together


@dataclass(frozen=True)
class Notation:
    signs: Mapping[str, str]
    calls: Mapping[str, str] = field(default_factory=dict)  # where a call is not `name({})`
    pi: str = "pi"
    is_typeset: bool = False  # with true minus signs and small whole powers raised

    def number(self, value: Fraction) -> str:
        text = in_full(value, group=False)
        return text if self.is_typeset else text.replace("−", "-")


READING = Notation(
    {"+": " + ", "-": " − ", "*": " × ", "/": " / ", "^": "^", "=": "[{} = {}]", ">": "[{} > {}]"},
    {"log": "ln({})", "exp": "e^({})", "sqrt": "√({})", "month": "{}"},
    "π",
    is_typeset=True,
)
TYPING = Notation({"+": " + ", "-": " - ", "*": "*", "/": "/", "^": "^", "=": "({} = {})", ">": "({} > {})"})
SPREADSHEET = Notation(
    {"+": "+", "-": "-", "*": "*", "/": "/", "^": "^", "=": "({}={})", ">": "({}>{})"},
    {name: name.upper() + "({})" for name in ("exp", "log10", "sqrt", "abs", "sin", "cos", "tan", "atan")}
    | {"log": "LN({})", "log2": "LOG({},2)", "month": "(MOD({}-1,12)+1)", "month_of": "MONTH({}+25569)"}
    | {"quarter": "(MOD({}-1,4)+1)", "weekday": "(MOD(INT({})-1,7)+1)"},
    "PI()",
)
LevelNamer = Callable[[Expression, Fraction], str]


def written_out(
    expression: Expression, names: Sequence[str], notation: Notation = READING, level: LevelNamer | None = None
) -> str:
    """`level` names a group from what it is a value of, where the expression asks for one."""
    return _Printer(names, notation, level).text(expression)


@dataclass(frozen=True)
class _Printer:
    names: Sequence[str]
    notation: Notation
    level: LevelNamer | None

    def text(self, expression: Expression, at_least: int = _SUM) -> str:
        text, tightness = self._parts(expression)
        return text if tightness >= at_least else f"({text})"

    def _parts(self, expression: Expression) -> tuple[str, int]:
        notation = self.notation
        match expression:
            case Number(value):
                text = notation.number(value)
                return text, _SIGNED if value < 0 else _POWER if "e" in text else _ATOM
            case Pi():
                return notation.pi, _ATOM
            case Input(place):
                name = self.names[place]
                return name, _POWER if " " in name and name[0] not in "([`" else _ATOM
            case Unknown(name) | Words(name):
                return name, _ATOM
            case Negative(operand) if (positive := without_minus(operand)) is not None:
                return self._parts(positive)
            case Negative(Operation("*" | "/" as sign, left, right)):
                return self._parts(Operation(sign, Negative(left), right))
            case Negative(operand):
                # A spreadsheet takes -x^2 for (-x)^2.
                at_least = _ATOM if notation is SPREADSHEET else _POWER
                return notation.signs["-"].strip() + self.text(operand, at_least), _SIGNED
            case Call(function, operand):
                template = notation.calls.get(function, function + "({})")
                return template.format(self.text(operand)), _POWER if "^" in template else _ATOM
        return self._operation(expression)

    def _operation(self, operation: Operation) -> tuple[str, int]:
        sign, left, right, signs = operation.sign, operation.left, operation.right, self.notation.signs
        match sign, left, right:
            case "=", _, Number(value) if self.level:
                return signs[sign].format(self.text(left), self.level(left, value)), _ATOM
            case "=" | ">", _, _:
                return signs[sign].format(self.text(left), self.text(right)), _ATOM
            case "+" | "-", _, _ if (positive := without_minus(right)) is not None:
                return self._operation(Operation("-" if sign == "+" else "+", left, positive))
            case "+" | "-", _, _:
                return self.text(left) + signs[sign] + self.text(right, _SUM if sign == "+" else _PRODUCT), _SUM
            case "*" | "/", _, _:
                is_product = isinstance(right, Operation) and right.sign == sign == "*" and not without_minus(right)
                after = self.text(right, _PRODUCT if is_product else _POWER)
                return self.text(left, _PRODUCT) + signs[sign] + after, _PRODUCT
            case "^", _, Number(power) if self.notation.is_typeset and power.denominator == 1 and 1 < power < 100:
                return self.text(left, _ATOM) + superscript(math.floor(power)), _POWER
        return self.text(left, _ATOM) + signs["^"] + self.text(right, _ATOM), _POWER


def without_minus(expression: Expression) -> Expression | None:
    """The expression's negative, if it is written with a minus sign in front."""
    match expression:
        case Number(value) if value < 0:
            return Number(-value)
        case Negative(operand):
            return operand
        case Operation("*" | "/" as sign, left, right) if (positive := without_minus(left)) is not None:
            return Operation(sign, positive, right)
    return None
