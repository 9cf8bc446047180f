"""A study's rows as a grid shows them, and what typing into one asks for."""

from collections.abc import Sequence
from typing import NamedTuple

from leastwise.data.numbers import local_mark
from leastwise.data.reader import read_values
from leastwise.data.table import Series
from leastwise.data.values import read_value
from leastwise.formula.rows_aside import split_filter
from leastwise.infer.analysis import Analysis
from leastwise.problems import LeastwiseError
from leastwise.render.row_tables import row_estimates
from leastwise_assistant.commands import AddRows, Change, Command, Refuse, Value
from leastwise_assistant.study import Study


class Row(NamedTuple):
    number: int  # from 1
    cells: list[str]
    estimates: list[str]  # none for a row that is not in the fit
    is_flagged: bool
    is_set_aside: bool


def rows_of(study: Study, analysis: Analysis | None, rows: range, places: Sequence[int]) -> list[Row]:
    columns = [(study.amounts(place), study.columns[place]) for place in places]
    estimates, flagged = (_estimates(analysis, rows), analysis.flagged_rows) if analysis else ({}, set())
    aside = split_filter(study.where, study.variables).rows
    if study.where and analysis:
        aside = frozenset(rows) - estimates.keys()

    def cells(row: int) -> list[str]:
        return ["" if (value := series[row]) is None else amounts.cell(value) for amounts, series in columns]

    return [Row(row + 1, cells(row), estimates.get(row, []), row + 1 in flagged, row in aside) for row in rows]


def _estimates(analysis: Analysis, rows: range) -> dict[int, list[str]]:
    data = analysis.data
    span = range(data.index_of(rows.start), data.index_of(rows.stop))
    values = row_estimates(analysis.fit, slice(span.start, span.stop)) if span else []
    return {data.row_number(index) - 1: cells for index, cells in zip(span, values, strict=True)}


def edit(study: Study, row: int, place: int, text: str) -> Command:
    try:
        return Change(row, {place: _value(study.columns[place], text)})
    except LeastwiseError as problem:
        return Refuse(problem)


def addition(study: Study, cells: Sequence[str]) -> Command:
    """One cell for each column in use."""
    try:
        values = [_value(study.columns[place], text) for place, text in zip(study.chosen, cells, strict=True)]
    except LeastwiseError as problem:
        return Refuse(problem)
    return AddRows((tuple(values),))


def _value(series: Series, text: str) -> Value:
    if not series.known:
        # The first value decides what kind of column it is.
        alone = read_values(series.name, [text])
        if isinstance(alone, Series) and alone.known:
            return Value(alone.known[0], alone.variable.kind)
    return Value(read_value(text, series.variable, series.known, mark=local_mark()), series.variable.kind)
