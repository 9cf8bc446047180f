"""New columns from old: arithmetic on them, or replicates stacked as rows."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile

import numpy as np

from leastwise.data.column import Column, pack
from leastwise.data.table import Series, Unusable, variables_of
from leastwise.data.text import match_key, one_line
from leastwise.data.variable import Variable
from leastwise.document.numbers import order_of
from leastwise.formula.columns import UndefinedRowError, column_of, without_offset
from leastwise.formula.functions import FUNCTIONS
from leastwise.formula.parsing import parse
from leastwise.formula.printing import written_out
from leastwise.formula.tokens import mistake
from leastwise.formula.tree import Call, Expression, Input, Operation, Unknown, Words, inputs_of, nodes
from leastwise.limits import enforce
from leastwise.problems import LeastwiseError
from leastwise_prompts import listing, say

_DIGITS = 15  # kept of a value that has no end


def refuse_unknowns(expression: Expression, text: str, variables: Sequence[Variable]) -> None:
    for node in nodes(expression):
        if isinstance(node, Unknown):
            columns = listing([f'"{variable.name}"' for variable in variables[:30]])
            raise mistake("formula_column", text, node.offset, name=one_line(node.name), columns=columns)


def refuse_all_but_arithmetic(expression: Expression, text: str, variables: Sequence[Variable]) -> None:
    for node in nodes(expression):
        if isinstance(node, Input) and variables[node.place].kind == "category":
            raise LeastwiseError("invalid_arguments", "formula_words", name=variables[node.place].label)
        is_other_sign = isinstance(node, Operation) and node.sign not in ("+", "-", "*", "/", "^")
        is_other_call = isinstance(node, Call) and node.function not in FUNCTIONS
        if is_other_sign or is_other_call or isinstance(node, Words):
            raise LeastwiseError("invalid_arguments", "formula_arithmetic", text=one_line(text, 120))


def defined(definition: str, columns: Sequence[Series | Unusable]) -> Series:
    """The column that `name = arithmetic` defines."""
    name, _, text = (part.strip() for part in definition.partition("="))
    if not (name := one_line(name.strip('`"'))) or not text:
        raise LeastwiseError("invalid_arguments", "computed_kind", text=one_line(definition, 120))
    if any(match_key(name) == match_key(column.name) for column in columns):
        raise LeastwiseError("invalid_arguments", "name_taken", name=name)
    return computed(parse(text, variables_of(columns)), text, columns, name)


def computed(expression: Expression, text: str, columns: Sequence[Series | Unusable], name: str) -> Series:
    """It has a gap wherever a column that it uses has one."""
    variables = variables_of(columns)
    refuse_unknowns(expression, text, variables)
    refuse_all_but_arithmetic(expression, text, variables)
    if not (used := {place: columns[place].usable() for place in inputs_of(expression)}):
        raise LeastwiseError("invalid_arguments", "formula_no_column", text=one_line(text, 120))
    present = np.logical_and.reduce([series.present for series in used.values()])
    if not present.any():
        return Series.of(Variable(name), [None] * len(present))
    known = {place: series.column.take(present) for place, series in used.items()}
    try:
        column, is_exact = column_of(expression, known, int(present.sum()))
    except UndefinedRowError as undefined:
        term = written_out(undefined.expression, [variable.label for variable in variables])
        row = int(np.flatnonzero(present)[undefined.index]) + 1
        raise LeastwiseError("outside_domain", "undefined_row", row=row, term=term) from None
    column = without_offset(column) if is_exact else _in_decimals(column)
    integers = np.zeros(len(present), dtype=column.integers.dtype)
    integers[present] = column.integers
    return Series(Variable(name), Column(integers, column.step), present)


def _in_decimals(column: Column) -> Column:
    floats = column.floats()
    sizes = np.abs(floats[floats != 0]) if floats.any() else np.ones(1)
    step = Fraction(10) ** (order_of(max(sizes.min(), sizes.max() * 1e-15)) - _DIGITS + 1)
    return Column(pack([int(value) for value in np.rint(floats / float(step)).tolist()]), step)


def stacked(columns: Sequence[Series], replicates: Sequence[int]) -> list[Series]:
    """Each row once for every replicate. The stacked readings are the last column."""
    for place in replicates:
        if columns[place].variable.kind != "number" or len(set(replicates)) < 2:
            raise LeastwiseError("invalid_arguments", "replicates_kind", name=columns[place].name)
    size, count = len(columns[0]), len(replicates)
    enforce("rows", size * count)
    readings = columns[replicates[0]]
    for place in replicates[1:]:
        readings = readings.splice(len(readings), len(readings), columns[place])
    by_row = np.arange(size * count).reshape(count, size).T.ravel()
    others = [series for place, series in enumerate(columns) if place not in replicates]
    name = _shared_name([columns[place].variable for place in replicates], others)
    return [
        *(Series(s.variable, s.column.take(by_row % size), s.present[by_row % size]) for s in others),
        Series(replace(readings.variable, name=name), readings.column.take(by_row), readings.present[by_row]),
    ]


def _shared_name(variables: Sequence[Variable], others: Sequence[Series]) -> str:
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*(v.label for v in variables), strict=False))
    label = re.sub(r"[\W\d_]+$", "", "".join(letters[0] for letters in shared))
    if len(label) < 2 or any(match_key(label) == match_key(series.variable.label) for series in others):
        label = say("sentences.terms.reading")
    return label + variables[0].name.removeprefix(variables[0].label)
