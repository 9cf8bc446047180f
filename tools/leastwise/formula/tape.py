"""Expressions laid out as a list of steps, for working them out in floats many times over."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np

from leastwise.data.column import Floats
from leastwise.formula.functions import FUNCTIONS
from leastwise.formula.tree import ZERO, Call, Expression, Input, Negative, Number, Operation, Unknown
from leastwise.formula.values import OPERATIONS, floats_of

Step = tuple[Callable[..., Floats], tuple[int, ...]]  # a function, and the slots of its operands


def _is_equal(left: Floats, right: Floats) -> Floats:
    return np.asarray(left == right, dtype=np.float64)


class Tape:
    """A part that several of the expressions share is worked out once."""

    def __init__(self, expressions: Iterable[Expression]) -> None:
        self._slots: dict[Expression | Step, int] = {}
        self._visited: dict[int, int] = {}
        # Held in a list, so that no node's id is used again while they are walked.
        wanted = list(expressions)
        self._wanted = [self._slot(expression) for expression in wanted]
        self._steps = [(slot, *key) for key, slot in self._slots.items() if isinstance(key, tuple)]
        self._inputs = [(slot, key.place) for key, slot in self._slots.items() if isinstance(key, Input)]
        self._unknowns = [(slot, key.name) for key, slot in self._slots.items() if isinstance(key, Unknown)]
        self._constants = [
            floats_of(ZERO if isinstance(key, tuple | Input | Unknown) else key, []) for key in self._slots
        ]

    def _slot(self, node: Expression) -> int:
        if id(node) not in self._visited:
            self._visited[id(node)] = self._slots.setdefault(self._key(node), len(self._slots))
        return self._visited[id(node)]

    def _key(self, node: Expression) -> Expression | Step:
        match node:
            case Negative(operand):
                return np.negative, (self._slot(operand),)
            case Call(function, operand):
                return FUNCTIONS[function].on_floats, (self._slot(operand),)
            case Operation("^", base, Number(2)):
                return np.square, (self._slot(base),)
            case Operation("=", left, right):
                return _is_equal, (self._slot(left), self._slot(right))
            case Operation(sign, left, right):
                return OPERATIONS[sign], (self._slot(left), self._slot(right))
        return node

    def __call__(self, columns: Mapping[int, Floats], unknowns: Mapping[str, Floats]) -> list[Floats]:
        """NaN or infinite where there is no value. The arrays broadcast."""
        values = self._constants.copy()
        for slot, place in self._inputs:
            values[slot] = columns[place]
        for slot, name in self._unknowns:
            values[slot] = unknowns[name]
        with np.errstate(all="ignore"):
            for slot, function, operands in self._steps:
                values[slot] = function(*[values[operand] for operand in operands])
        return [values[slot] for slot in self._wanted]
