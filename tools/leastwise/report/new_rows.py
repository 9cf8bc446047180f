"""A table of new rows, matched to a fit by its columns' names, and each row's estimates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from leastwise.data.dataset import Dataset
from leastwise.data.listings import label_key
from leastwise.data.reader import ReadOptions
from leastwise.data.table import Series, Table, Unusable, names
from leastwise.data.text import match_key, one_line
from leastwise.data.values import read_value
from leastwise.data.variable import Variable
from leastwise.document.parts import Part
from leastwise.document.table import TextTable
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.problems import LeastwiseError
from leastwise.progress import advance
from leastwise.render.cells import NOTHING
from leastwise.render.estimates import describe_estimates
from leastwise.render.voice import voice_of
from leastwise_prompts import listing, say

_RELATIVE = ("month", "category")
_LONGEST_NAME = 30


class RowAnswer(NamedTuple):
    cells: Sequence[str]  # as they were written
    estimates: Sequence[Estimate]  # several, where a curve reaches a value more than once
    problem: LeastwiseError | None = None


def reading_for(data: Dataset, options: ReadOptions) -> ReadOptions:
    """How to read new rows: with their cells kept as written, and their dates in the data's order."""
    orders = (variable.date_order for variable in data.variables if variable.date_order)
    headings = tuple(variable.name for variable in data.variables)
    return replace(options, headings=headings, date_order=options.date_order or next(orders, None))


@dataclass(frozen=True)
class NewRows:
    """y is predicted if the table has every predictor. If it has y and lacks one, that one is solved for."""

    analysis: Analysis
    table: Table  # read with `reading_for`

    @cached_property
    def _places(self) -> dict[int, int]:
        """For each of the fit's variables that the table has, its column there."""
        variables, columns = self.analysis.data.variables, self.table.columns
        if not self.table.has_header:
            return dict(enumerate(range(len(columns)))) if len(columns) == len(variables) - 1 else {}
        found = {place: _column_for(variable, columns) for place, variable in enumerate(variables)}
        return {place: at for place, at in found.items() if at is not None and any(r[at] for r in self.table.preview)}

    @cached_property
    def sought(self) -> int:
        """The place among the fit's variables of the one to estimate."""
        data, fit = self.analysis.data, self.analysis.fit
        lacking, y = [place for place in range(len(data.xs)) if place not in self._places], len(data.xs)
        if not lacking:
            return y
        if len(lacking) == 1 and lacking[0] in fit.numbers and y in self._places:
            return lacking[0]
        needed = listing([f'"{variable.name}"' for variable in data.x_variables])
        reason = "new_rows_lack" if self.table.has_header else "new_rows_unnamed"
        raise LeastwiseError(
            "invalid_arguments", reason, needed=needed, y=data.y_variable.name, columns=names(self.table.columns)
        )

    @property
    def is_forward(self) -> bool:
        return self.sought == len(self.analysis.data.xs)

    @property
    def lacks_the_answers(self) -> bool:
        """If it has them, it could as well be data to fit."""
        return self.sought not in self._places

    @cached_property
    def _given(self) -> dict[int, int]:
        given = {place: at for place, at in self._places.items() if place != self.sought}
        for place, at in given.items():
            _refuse_doubt(self.analysis.data.variables[place], self.table.columns[at])
        return given

    @property
    def label_column(self) -> int | None:
        """The first of the table's columns that the fit has no use for, which probably names the rows."""
        return next((at for at in range(len(self.table.columns)) if at not in self._places.values()), None)

    def name_of(self, row: RowAnswer) -> str:
        return "" if self.label_column is None else one_line(row.cells[self.label_column], _LONGEST_NAME)

    def described(self, rows: Sequence[RowAnswer]) -> list[Part]:
        """The usual account of their estimates, with each row's name if the table has one."""
        labels = [self.name_of(row) or NOTHING for row in rows for _ in row.estimates]
        estimates, voice = [estimate for row in rows for estimate in row.estimates], voice_of(self.analysis.fit)
        parts = describe_estimates(self.analysis, estimates, voice)
        if self.label_column is None:
            return parts
        heading = self.table.columns[self.label_column].name
        match parts:
            case [opening, TextTable() as table, *closing]:
                lines = [[name, *line] for name, line in zip(labels, table.rows, strict=True)]
                return [opening, TextTable([heading, *table.header], lines), *closing]
        told = (describe_estimates(self.analysis, [one], voice, with_terms=one is estimates[0]) for one in estimates)
        return [
            say("report.named_row", heading=heading, name=name, told=" ".join(map(str, each)))
            for name, each in zip(labels, told, strict=True)
        ]

    def answers(self) -> Iterator[RowAnswer]:
        """A row that cannot be answered says why, and does not stop the others."""
        given = self._given
        for row, cells in enumerate(self.table.preview):
            advance("writing", row / self.table.size)
            try:
                yield RowAnswer(cells, self._estimates({place: self._value(place, row) for place in given}))
            except LeastwiseError as problem:
                yield RowAnswer(cells, (), problem)

    def _estimates(self, values: dict[int, Fraction]) -> list[Estimate]:
        if self.is_forward:
            return [self.analysis.predict(tuple(values.values()))]
        return self.analysis.solve(values.pop(len(self.analysis.data.xs)), values)

    def _value(self, place: int, row: int) -> Fraction:
        data, at = self.analysis.data, self._given[place]
        variable, column, text = data.variables[place], self.table.columns[at], self.table.preview[row][at]
        if not text:
            raise LeastwiseError("invalid_arguments", "new_row_blank", name=variable.label)
        # A month's name and a group are read against the data. The rest is read as its whole column is.
        if isinstance(column, Unusable) or column.variable.kind != variable.kind or variable.kind in _RELATIVE:
            return read_value(text, variable, data.columns[place])
        if (value := column[row]) is None:
            raise LeastwiseError("invalid_arguments", "new_row_unread", text=text, name=variable.label)
        return value - variable.origin


def _column_for(variable: Variable, columns: Sequence[Series | Unusable]) -> int | None:
    """By the whole name, or else without the units."""
    whole = [place for place, column in enumerate(columns) if match_key(column.name) == match_key(variable.name)]
    bare = [place for place, c in enumerate(columns) if label_key(c.name) == label_key(variable.name)]
    return next(iter(whole or bare), None)


def _refuse_doubt(variable: Variable, column: Series | Unusable) -> None:
    if isinstance(column, Unusable) and not column.is_text and variable.kind != "category":
        raise column.problem
    theirs, ours = Variable(column.name).measure, variable.measure
    has_units = all(measure.text or measure.scale > 1 for measure in (theirs, ours))
    if has_units and ((theirs.unit or theirs.text), theirs.scale) != ((ours.unit or ours.text), ours.scale):
        raise LeastwiseError("invalid_arguments", "new_rows_unit", theirs=column.name, ours=variable.name)
