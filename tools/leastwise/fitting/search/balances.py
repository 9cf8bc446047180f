"""Where each unknown gets its size from, whatever the units.

In Km + x, Km is about as large as some x. In e^(−kx), kx is about 1. In 1 + a·e^(−bx), once b is chosen, a·e^(−bx)
is about 1 in some row. Each of these is a balance: a part that is a power of the unknown, and its rival.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

from leastwise.fitting.search.equation import Equation
from leastwise.formula.functions import WAVES
from leastwise.formula.linearity import split_linear
from leastwise.formula.tree import (
    ONE,
    Call,
    Expression,
    Input,
    Negative,
    Operation,
    Unknown,
    inputs_of,
    nodes,
    unknowns_of,
)

RESPONSE = -1  # y's place among the columns, as a rival
Setting = Literal["sum", "function", "wave", "base"]  # for the base of a power, the rival is the exponent


@dataclass(frozen=True)
class Balance:
    name: str
    part: Expression
    rival: Expression
    setting: Setting = "sum"
    distance: int = 0  # how many sums were passed over to reach it

    @property
    def needs(self) -> set[str]:
        return {*unknowns_of(self.part), *unknowns_of(self.rival)} - {self.name}

    @property
    def is_usable(self) -> bool:
        return [*nodes(self.part), *nodes(self.rival)].count(Unknown(self.name)) == 1

    @property
    def rank(self) -> tuple[bool, int]:
        """The nearest is best, but first those that the data has a say in."""
        return not (inputs_of(self.part) or inputs_of(self.rival)) and self.distance > 0, self.distance


class _Share(NamedTuple):
    """What is left of an expression when every summand that lacks this unknown is dropped."""

    name: str
    part: Expression
    distance: int = 0

    def against(self, rival: Expression, setting: Setting, further: int = 0) -> Balance:
        return Balance(self.name, self.part, rival, setting, self.distance + further)


@lru_cache(maxsize=64)
def balances_of(equation: Equation) -> list[Balance]:
    """One for each searched unknown, in an order in which each needs only those before it."""
    found: list[Balance] = []
    shares = _shares(equation.expression, found)
    found += [share.against(Input(RESPONSE), "sum") for share in shares]
    waiting = [equation.names[i] for i in equation.searched]
    found = [balance for balance in found if balance.name in waiting and balance.is_usable]
    ordered: list[Balance] = []
    while waiting:
        known = {balance.name for balance in ordered}
        ready = [balance for balance in found if balance.name in waiting and balance.needs <= known]
        about_one = Balance(waiting[0], Unknown(waiting[0]), ONE)
        ordered.append(min(ready, key=lambda balance: balance.rank, default=about_one))
        waiting.remove(ordered[-1].name)
    return ordered


def _shares(node: Expression, found: list[Balance]) -> list[_Share]:
    """Adds the balances that lie within the node to `found`."""
    match node:
        case Unknown(name):
            return [_Share(name, node)]
        case Negative(operand) | Call("sqrt" | "abs", operand):
            return [share._replace(part=replace(node, operand=share.part)) for share in _shares(operand, found)]
        case Call(function, operand):
            setting: Setting = "wave" if function in WAVES else "function"
            found += [share.against(ONE, setting) for share in _shares(operand, found)]
        case Operation("+" | "-"):
            return _shares_of_sum(list(_summands(node)), found)
        case Operation("*" | "/", left, right):
            return [
                *(share._replace(part=replace(node, left=share.part)) for share in _shares(left, found)),
                *(share._replace(part=replace(node, right=share.part)) for share in _shares(right, found)),
            ]
        case Operation("^", base, exponent):
            found += [share.against(ONE, "function") for share in _shares(exponent, found)]
            shares = _shares(base, found)
            if inputs_of(exponent):
                names = [name for name in unknowns_of(base) if split_linear(base, [name])]
                found += [Balance(name, base, exponent, "base", distance=-1) for name in names]
                return []
            found += [share.against(ONE, "sum", further=1) for share in shares]
            return [share._replace(part=replace(node, left=share.part)) for share in shares]
    return []


def _shares_of_sum(summands: list[Expression], found: list[Balance]) -> list[_Share]:
    shares = []
    for place, summand in enumerate(summands):
        for share in _shares(summand, found):
            found += [share.against(rival, "sum") for rival in [*summands[:place], *summands[place + 1 :]]]
            shares.append(share._replace(distance=share.distance + 1))
    return shares


def _summands(node: Expression) -> Iterator[Expression]:
    """Without their signs."""
    if isinstance(node, Operation) and node.sign in ("+", "-"):
        yield from _summands(node.left)
        yield from _summands(node.right)
    else:
        yield node
