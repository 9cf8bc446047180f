"""Which rows pass a filter such as `Species = setosa and Year >= 2000`."""

import operator
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from leastwise.data.cells import MOST_QUOTED_GAPS
from leastwise.data.column import Column, Mask
from leastwise.data.dates import first_day, read_moment
from leastwise.data.table import Series, Unusable, variables_of
from leastwise.data.text import level_key, one_line
from leastwise.data.values import level_of
from leastwise.data.variable import Variable
from leastwise.formula.computed import computed, refuse_unknowns
from leastwise.formula.parsing import bound, parse
from leastwise.formula.tree import COMPARISONS, Call, Expression, Input, Operation, Unknown, Words, nodes, substituted
from leastwise.problems import LeastwiseError

_RELATIONS = dict(
    zip(COMPARISONS, (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge), strict=True)
)
_ROW = "row"


class _Verdict(NamedTuple):
    """A row with a blank where the filter looks neither passes nor fails, so "not" cannot bring it back."""

    passes: Mask
    fails: Mask


def rows_where(text: str, columns: Sequence[Series | Unusable], x: int | None = None, y: int | None = None) -> Mask:
    variables = variables_of(columns)
    size = next(len(column) for column in columns if isinstance(column, Series))
    numbers = Series(Variable(_ROW), Column(np.arange(1, size + 1)), np.ones(size, dtype=bool))
    names: dict[Expression, Expression] = {Unknown(name): Input(len(columns)) for name in (_ROW, _ROW.title(), "rows")}
    condition = substituted(bound(parse(text, variables), x, y), names)
    strays = {level_key(word) for column in columns if isinstance(column, Series) for word in column.unread.values()}
    words = [node for node in nodes(condition) if isinstance(node, Unknown) and level_key(node.name) in strays]
    condition = substituted(condition, {word: Words(word.name) for word in words})
    refuse_unknowns(condition, text, variables)
    return _judged(condition, text, [*columns, numbers]).passes


def _judged(condition: Expression, text: str, columns: Sequence[Series | Unusable]) -> _Verdict:
    match condition:
        case Call("not", operand):
            return _Verdict(*reversed(_judged(operand, text, columns)))
        case Operation("and" | "or" as sign, left, right):
            first, second = _judged(left, text, columns), _judged(right, text, columns)
            if sign == "and":
                return _Verdict(first.passes & second.passes, first.fails | second.fails)
            return _Verdict(first.passes | second.passes, first.fails & second.fails)
        case Operation(sign, Input(place), Words(words)) if sign in COMPARISONS:
            series = columns[place].usable()
            if sign in ("=", "!=") and (verdict := _verdict_on_stray(sign, series, words)):
                return verdict
            return _verdict(sign, _sides_of_words(series, words, sign), series.present)
        case Operation(sign, left, right) if sign in COMPARISONS:
            gap = computed(Operation("-", left, right), text, columns, "")
            return _verdict(sign, _sides(gap.column, Fraction(0), None), gap.present)
    raise LeastwiseError("invalid_arguments", "filter_kind", text=one_line(text, 120))


def _verdict(sign: str, sides: Mask, present: Mask) -> _Verdict:
    holds = _RELATIONS[sign](sides, 0)
    return _Verdict(holds & present, ~holds & present)


def _verdict_on_stray(sign: str, series: Series, word: str) -> _Verdict | None:
    """For a word among numbers, such as "rotary" among counts of cylinders. None if the column never holds it."""
    rows = [row for row, text in series.unread.items() if level_key(text) == level_key(word)]
    if not rows:
        return None
    if sign == "=" and np.count_nonzero(~series.present) > MOST_QUOTED_GAPS:
        raise LeastwiseError("invalid_arguments", "filter_stray", name=series.variable.label, text=one_line(word))
    differs, is_filled = np.ones(len(series), dtype=bool), series.present.copy()
    differs[rows], is_filled[list(series.unread)] = False, True
    return _verdict(sign, differs, is_filled)


def _sides(column: Column, start: Fraction, stop: Fraction | None) -> Mask:
    """−1, 0 or 1 for each row: before, within or after a value, or a period that ends just before `stop`."""
    after = column.beyond(start, 1) if stop is None else ~column.beyond(stop, -1)
    return np.asarray(after.astype(np.int8) - column.beyond(start, -1))


def _sides_of_words(series: Series, words: str, sign: str) -> Mask:
    variable, column = series.variable, series.column
    if variable.kind == "category":
        if sign not in ("=", "!="):
            raise LeastwiseError("invalid_arguments", "filter_order", name=variable.label)
        return _sides(column, level_of(words, variable), None)
    if re.fullmatch(r"\d{4}", words) and variable.kind in ("date", "month_year"):
        return _sides_of_months(series, Fraction(int(words) * 12 + 1), 12)
    moment = read_moment(words)
    moment = moment and moment.settled(variable.date_order)
    if moment and not moment.in_doubt:
        value = moment.value("dmy")
        if moment.kind == "month" and variable.kind != "number":
            return _sides(Column(_months_of_year(series)), value, None)
        if moment.kind == "month_year" and variable.kind in ("date", "month_year"):
            return _sides_of_months(series, value, 3 if moment.is_quarter else 1)
        if moment.kind == variable.kind == "date":
            return _sides(column, value, value + 1 if value.denominator == 1 else None)
    raise LeastwiseError("invalid_arguments", f"not_a_{variable.kind}", text=one_line(words), name=variable.label)


def _sides_of_months(series: Series, first: Fraction, count: int) -> Mask:
    if series.variable.kind == "date":
        return _sides(series.column, first_day(first), first_day(first + count))
    return _sides(series.column, first, first + count)


def _months_of_year(series: Series) -> Mask:
    counted = np.floor(series.column.floats()).astype(np.int64)
    if series.variable.kind == "date":
        counted = counted.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) + 1
    return np.asarray((counted - 1) % 12 + 1)
