"""Removing rows, or seeing the fit without one."""

import numpy as np

from leastwise.problems import LeastwiseError
from leastwise_assistant.commands import Choose, Confirm, Reading, Remove, ShowWithout
from leastwise_assistant.understand.cells import (
    described_rows,
    one_or_ask,
    rows_holding,
    rows_matching,
)
from leastwise_assistant.understand.request import Request


def _located(request: Request) -> list[list[int]]:
    """Each set of rows that the sentence could mean."""
    sentence = request.sentence
    if rows := described_rows(request):
        return [rows]
    holders = [rows_holding(request, place) for place in sentence.numbers]
    if not holders:
        last = request.context.last_row
        return [[last]] if last is not None and sentence.has("that_row") else []
    if len(holders) == 1 and sentence.has("bare_number"):
        amount = next(iter(sentence.numbers.values())).amount
        holders[0] |= {int(amount) - 1} if amount.denominator == 1 and 1 <= amount <= request.study.size else set()
    if not any(holders):
        raise LeastwiseError(
            "invalid_arguments", "no_such_value", value=sentence.tokens[next(iter(sentence.numbers))].text
        )
    if common := set.intersection(*filter(None, holders)):
        # A number that no row holds may be a correction, so then even one match is only offered.
        return [[row] for row in sorted(common)[:3]] + [[]] * (not all(holders))
    in_one_column = any(
        all(len(rows_matching(request, p, c)) == 1 for p in sentence.numbers) for c in request.study.chosen
    )
    return [sorted(set.union(*holders))] if in_one_column else [[row] for row in sorted(set.union(*holders))[:3]] + [[]]


def bind_remove(request: Request) -> Reading:
    sentence = request.sentence
    if len(sentence.numbers) == 1 and (sentence.has("all_above") or sentence.has("all_below")):
        return _remove_beyond(request, 1 if sentence.has("all_above") else -1)
    readings: list[Reading] = [(Remove(tuple(rows)),) if rows else () for rows in _located(request)]
    if readings and sentence.has("all_but"):
        kept = set(sentence.rows)
        return (Confirm((Remove(tuple(row for row in range(request.study.size) if row not in kept)),)),) if kept else ()
    return one_or_ask(readings, "which_row")


def _remove_beyond(request: Request, direction: int) -> Reading:
    ((place, options),) = request.options.items()
    firmest = max((evidence.stated for _, evidence in options.values()), default=0)
    readings: list[Reading] = []
    for column, (placed, evidence) in options.items():
        series = request.study.columns[column]
        beyond = series.column.beyond(placed.value.amount, direction)
        if request.sentence.has("or_equal"):
            beyond |= series.column.matches(placed.value.amount)
        rows = np.flatnonzero(beyond & series.present).tolist()
        if evidence.stated > firmest - 2 and 0 < len(rows) < request.study.size:
            readings.append((Remove(tuple(rows)),))
    if not readings:
        raise LeastwiseError("invalid_arguments", "none_beyond", value=request.sentence.tokens[place].text)
    return (Confirm(readings[0]) if len(readings) == 1 else Choose(tuple(readings[:3])),)


def bind_without(request: Request) -> Reading:
    return one_or_ask([(ShowWithout(rows[0]),) for rows in _located(request) if len(rows) == 1], "which_row")
