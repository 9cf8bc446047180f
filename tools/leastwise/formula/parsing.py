"""The one grammar, for formulas, equations, weights, computed columns and filters."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, reduce
from typing import TYPE_CHECKING, Any

from leastwise.data.numbers import read_number
from leastwise.data.variable import Variable
from leastwise.formula.handwriting import spelt_out
from leastwise.formula.tokens import Token, mistake, tokens_of
from leastwise.formula.tree import Call, Expression, Input, Negative, Number, Operation, Pi, Unknown, Words, substituted
from leastwise.limits import enforce
from leastwise.problems import LeastwiseError

if TYPE_CHECKING:
    import lark

# Things side by side bind tighter than a division, as they do by hand: a/bx is a/(bx).
_GRAMMAR = """
?start: either | either TILDE either -> operation
?either: both | either OR both -> operation
?both: denial | both AND denial -> operation
?denial: comparison | NOT denial -> denied
?comparison: sum | sum (COMPARE sum)+ -> compared | sum [NOT] IN OPEN sum (COMMA sum)* CLOSE -> listed
?sum: product | sum PLUS product -> operation | sum MINUS product -> operation
?product: crossing | product TIMES crossing -> operation | product OVER crossing -> quotient
?crossing: signed | crossing COLON signed -> operation
?signed: run | MINUS signed -> negative | PLUS signed -> last
?run: power | run power -> side_by_side
?power: atom | atom POWER exponent -> raised
?exponent: power | MINUS exponent -> negative
?atom: NUMBER -> number | NAME -> name | COLUMN -> column | WORDS -> words | PI -> pi
     | OPEN either CLOSE -> bracketed | FUNCTION atom -> call
%declare TILDE OR AND NOT COMPARE IN OPEN CLOSE COMMA PLUS MINUS TIMES OVER COLON POWER
%declare NUMBER NAME COLUMN WORDS PI FUNCTION
"""
_MOST_TOKENS = 400  # trees are walked by recursion
_EULER = Unknown("e")


def parse(text: str, variables: Sequence[Variable]) -> Expression:
    """Each column that the text names is an `Input` of its place in `variables`; any other name is an `Unknown`."""
    enforce("formula_characters", len(text))
    return _parse(text, tuple(variables))


def bound(expression: Expression, x: int | None, y: int | None) -> Expression:
    """With `x` and `y` standing for the chosen columns."""
    places = {"x": x, "y": y}
    return substituted(expression, {Unknown(name): Input(place) for name, place in places.items() if place is not None})


@lru_cache(maxsize=64)
def _parse(text: str, variables: tuple[Variable, ...]) -> Expression:
    from lark import UnexpectedToken

    tokens = spelt_out(tokens_of(text, variables))
    if len(tokens) > _MOST_TOKENS:
        raise LeastwiseError("too_large", "too_many_formula_parts", most=_MOST_TOKENS)
    try:
        tree: Any = _parser().parse(tokens)
    except UnexpectedToken as error:
        if error.token.type != "$END":
            raise mistake("formula_unexpected", text, error.token.start_pos) from None
        unclosed = sum(token.kind == "OPEN" for token in tokens) > sum(token.kind == "CLOSE" for token in tokens)
        raise mistake("formula_unclosed" if unclosed else "formula_unfinished", text, len(text)) from None
    return _expression(tree)


@cache
def _parser() -> "lark.Lark":
    import lark
    from lark.lexer import Lexer

    class Scanned(Lexer):
        def __init__(self, configuration: object) -> None:
            pass

        def lex(self, tokens: list[Token]) -> Iterator[lark.Token]:  # type: ignore[override]
            return (lark.Token(token.kind, token.value, token.start) for token in tokens)

    return lark.Lark(_GRAMMAR, parser="lalr", lexer=Scanned)


def _expression(tree: Any) -> Expression:
    first, last = tree.children[0], tree.children[-1]
    match tree.data:
        case "number":
            written = read_number(str(first))
            assert written
            return Number(written.value())
        case "name":
            return Unknown(str(first), first.start_pos)
        case "column":
            return Input(int(first))
        case "words":
            return Words(str(first))
        case "pi":
            return Pi()
        case "bracketed":
            return _expression(tree.children[1])
        case "last":
            return _expression(last)
        case "negative":
            operand = _expression(last)
            return Number(-operand.value) if isinstance(operand, Number) else Negative(operand)
        case "call" | "denied":
            return Call(str(first), _expression(last))
        case "side_by_side":
            return Operation("*", _expression(first), _expression(last))
        case "compared" | "listed":
            return _comparison(tree)
        case "quotient" if first.data == "number" and last.data == "side_by_side":
            return _after_fraction(_expression(first), last)
    left, sign, right = _expression(first), tree.children[1], _expression(last)
    if sign == "^" and left == _EULER:
        return Call("exp", right)
    return Operation(str(sign), left, right, sign.start_pos)


def _after_fraction(top: Expression, run: Any) -> Expression:
    """1/2 g t² is half of g t²."""
    factors: list[Expression] = []
    while run.data == "side_by_side":
        run, factor = run.children
        factors.insert(0, _expression(factor))
    bottom = _expression(run)
    if isinstance(bottom, Number):
        return _joined("*", [Operation("/", top, bottom), *factors])
    return Operation("/", top, _joined("*", [bottom, *factors]))


def _comparison(tree: Any) -> Expression:
    sides = [_expression(child) for child in tree.children if hasattr(child, "data")]
    if tree.data == "listed":
        found = _joined("or", [Operation("=", sides[0], option) for option in sides[1:]])
        return Call("not", found) if tree.children[1] else found
    steps = zip(tree.children[1::2], sides, sides[1:], strict=False)
    return _joined("and", [Operation(str(sign), left, right, sign.start_pos) for sign, left, right in steps])


def _joined(sign: str, parts: Sequence[Expression]) -> Expression:
    return reduce(lambda left, right: Operation(sign, left, right), parts)
