"""An equation made ready for fitting. Its methods take a line of values for each of many trials at once."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TypeGuard

import numpy as np

from leastwise.data.column import Floats
from leastwise.document.numbers import significant
from leastwise.formula.derivatives import derivative
from leastwise.formula.linearity import Split, split_linear
from leastwise.formula.tape import Tape
from leastwise.formula.tree import (
    ZERO,
    Call,
    Expression,
    Negative,
    Number,
    Operation,
    Unknown,
    filled_in,
    inputs_of,
    nodes,
    rebuilt,
    unknowns_of,
)
from leastwise.formula.values import UndefinedError, value_at
from leastwise.formula.waves import phases_of

Columns = Mapping[int, Floats]


class Equation:
    """Unknowns are `linear`, and solved for directly; or `searched`; or the one that is `held` where it is put."""

    def __init__(self, expression: Expression, positive: frozenset[str], held: str | None) -> None:
        self.expression, self.positive = expression, positive
        self.names = unknowns_of(expression)
        # The base of a power of x, as in a·b^x, can only be positive; it may be as near to 0 as 1e-100.
        bases = [node.left for node in nodes(expression) if _is_power_of_data(node)]
        self.is_positive = np.array([name in positive or Unknown(name) in bases for name in self.names])
        self.is_size = np.array([name in positive for name in self.names])  # as a named curve's Km or width is
        multiplied, rest = _linear_part(expression, [n for n in self.names if n != held and n not in positive])
        self.linear = [self.names.index(name) for name in multiplied]
        self.searched = [i for i, name in enumerate(self.names) if name != held and name not in multiplied]
        self._parts = Tape([*multiplied.values(), rest])

    def holding(self, index: int) -> "Equation":
        return prepared(self.expression, self.positive, self.names[index])

    @cached_property
    def _derivatives(self) -> list[Expression]:
        return [derivative(self.expression, name) for name in self.names]

    @cached_property
    def _height(self) -> Tape:
        return Tape([self.expression])

    @cached_property
    def _bulk(self) -> Tape:
        return Tape([_uncancelled(self.expression)])

    @cached_property
    def _slopes(self) -> Tape:
        return Tape(self._derivatives)

    @cached_property
    def _searched_slopes(self) -> Tape:
        return Tape(self._derivatives[i] for i in self.searched)

    @cached_property
    def phases(self) -> list[Expression]:
        """What each wave that has something to fit is the sine of."""
        angles = dict.fromkeys(phases_of(self.expression))
        return [angle for angle in angles if unknowns_of(angle) and inputs_of(angle)]

    @cached_property
    def free_waves(self) -> list[int]:
        """For each wave whose period is fitted, the place of what it runs along."""
        rates = (derivative(phase, name) for phase in self.phases for name in unknowns_of(phase))
        return [inputs_of(rate)[0] for rate in rates if inputs_of(rate)]

    def named(self, trials: Floats) -> dict[str, Floats]:
        return {name: trials[:, i, None] for i, name in enumerate(self.names)}

    def heights(self, columns: Columns, trials: Floats) -> Floats:
        """By trial and row."""
        return self._stacked(self._height, columns, trials)[:, 0]

    def bulks(self, columns: Columns, trials: Floats) -> Floats:
        """What the heights would be if nothing cancelled. Their rounding is in proportion to this."""
        return np.nan_to_num(self._stacked(self._bulk, columns, trials)[:, 0], posinf=0)

    def parts(self, columns: Columns, trials: Floats) -> Floats:
        """What each linear unknown multiplies, and last the rest: by trial, part and row."""
        return self._stacked(self._parts, columns, trials)

    def slopes(self, columns: Columns, trials: Floats, searched_only: bool = False) -> Floats:
        """By trial, unknown and row."""
        slopes = self._stacked(self._searched_slopes if searched_only else self._slopes, columns, trials)
        # Such as 0 × ln 0 for x^b at x = 0, or ∞/∞ far out on a plateau: there the curve does not move.
        slopes[~np.isfinite(slopes)] = 0
        return slopes

    def fault_at(self, case: Sequence[Fraction], values: Floats) -> ArithmeticError:
        """Why there is no height at this case."""
        try:
            value_at(filled_in(self.expression, dict(zip(self.names, map(Fraction, values), strict=True))), case)
        except UndefinedError as undefined:
            return UndefinedError(rebuilt(undefined.expression, _shortened))
        except OverflowError as overflow:
            return overflow
        return OverflowError()

    def _stacked(self, tape: Tape, columns: Columns, trials: Floats) -> Floats:
        lines = tape(columns, self.named(trials))
        stacked = np.empty((len(trials), len(lines), max(np.size(column) for column in columns.values())))
        for place, line in enumerate(lines):
            stacked[:, place] = line
        return stacked


@lru_cache(maxsize=64)
def prepared(expression: Expression, positive: frozenset[str] = frozenset(), held: str | None = None) -> Equation:
    return Equation(expression, positive, held)


def _uncancelled(node: Expression) -> Expression:
    match node:
        case Negative(operand):
            return _uncancelled(operand)
        case Operation("+" | "-" | "*" as sign, left, right):
            return Operation("*" if sign == "*" else "+", _uncancelled(left), _uncancelled(right))
        case Operation("/", left, right):
            return Operation("/", _uncancelled(left), Call("abs", right))
    return Call("abs", node)


def _is_power_of_data(node: Expression) -> TypeGuard[Operation]:
    return isinstance(node, Operation) and node.sign == "^" and bool(inputs_of(node.right))


def _shortened(node: Expression) -> Expression:
    return Number(significant(node.value, 6)) if isinstance(node, Number) else node


def _linear_part(expression: Expression, names: Sequence[str]) -> Split:
    """As many unknowns as enter linearly together; of equal choices, those that leave nothing over."""
    alone = [name for name in names if split_linear(expression, [name])]
    splits = [split_linear(expression, alone)]
    if not splits[0]:
        splits = [_grown(expression, first, alone) for first in alone]
    return max(filter(None, splits), key=lambda split: (len(split[0]), split[1] == ZERO))


def _grown(expression: Expression, first: str, others: Sequence[str]) -> Split | None:
    chosen = [first]
    for name in others:
        if split_linear(expression, [*chosen, name]):
            chosen.append(name)
    return split_linear(expression, chosen)
