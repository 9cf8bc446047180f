"""The complete rows of the chosen columns: what a model is fitted to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, Self

import numpy as np

from leastwise.data.column import Column, Integers
from leastwise.data.table import Series, Table, Unusable, names
from leastwise.data.variable import Variable
from leastwise.limits import enforce
from leastwise.problems import AmbiguityError, LeastwiseError

MOST_NAMED_ROWS = 20


class Skipped(NamedTuple):
    row: int
    column: str
    text: str


@dataclass(frozen=True, eq=False)
class Dataset:
    x_variables: tuple[Variable, ...]
    y_variable: Variable
    xs: tuple[Column, ...]
    y: Column
    source_rows: Integers | None = None  # each row's place in the table, where some were left out
    skipped: tuple[Skipped, ...] = ()
    skipped_count: int = 0

    @classmethod
    def of(cls, xs: Sequence[Series], y: Series) -> Self:
        enforce("predictors", len(xs))
        chosen = [*xs, y]
        complete = np.logical_and.reduce([series.present for series in chosen])
        gaps = np.flatnonzero(~complete)
        columns = [series.column.take(complete) if len(gaps) else series.column for series in chosen]
        variables = [_with_origin(series.variable, column) for series, column in zip(chosen, columns, strict=True)]
        columns = [c.shifted(-v.origin) if v.origin else c for v, c in zip(variables, columns, strict=True)]
        skipped = tuple(_why_skipped(row, chosen) for row in gaps[:MOST_NAMED_ROWS].tolist())
        kept = np.flatnonzero(complete) if len(gaps) else None
        return cls(tuple(variables[:-1]), variables[-1], tuple(columns[:-1]), columns[-1], kept, skipped, len(gaps))

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def x(self) -> Column:
        return self.xs[0]

    @property
    def x_variable(self) -> Variable:
        return self.x_variables[0]

    @property
    def several(self) -> bool:
        return len(self.xs) > 1

    def case(self, index: int) -> tuple[Fraction, ...]:
        return tuple(column[index] for column in self.xs)

    def row_number(self, index: int) -> int:
        """The row as the person counts it: from 1, with the skipped rows."""
        return 1 + (index if self.source_rows is None else int(self.source_rows[index]))

    def index_of(self, row: int) -> int:
        """How many of the table's first so many rows are complete."""
        return min(row, self.n) if self.source_rows is None else int(np.searchsorted(self.source_rows, row))

    def without(self, index: int) -> "Dataset":
        kept = np.arange(self.n) != index
        source_rows = np.flatnonzero(kept) if self.source_rows is None else self.source_rows[kept]
        return replace(self, xs=tuple(x.take(kept) for x in self.xs), y=self.y.take(kept), source_rows=source_rows)


def _with_origin(variable: Variable, column: Column) -> Variable:
    if not len(column) or variable.kind in ("number", "month"):
        return variable
    return replace(variable, origin=column.low if variable.kind == "date" else Fraction((column.low - 1) // 12 * 12))


def _why_skipped(row: int, chosen: Sequence[Series]) -> Skipped:
    gaps = [Skipped(row + 1, s.variable.label, s.unread.get(row, "")) for s in chosen if not s.present[row]]
    return next((gap for gap in gaps if gap.text), gaps[0])


def choose(table: Table, x_names: Sequence[str] = (), y_name: str | None = None) -> tuple[list[Series], Series]:
    """The named columns. Whatever is not named must follow: of two usable columns, the first is x."""
    enforce("predictors", len(x_names))
    xs = [table.find(name) for name in x_names]
    y = [] if y_name is None else [table.find(y_name)]
    if any(x is other for x in xs for other in y):
        raise LeastwiseError("invalid_arguments", "same_column", name=y[0].name)
    spare = [column for column in table.candidates if not any(column is used for used in [*xs, *y])]
    wanted = (not xs) + (not y)
    if len(spare) < wanted:
        for column in table.columns:
            if isinstance(column, Unusable) and re.search(r"\d", str(column.problem.facts.get("text"))):
                raise column.problem
        raise LeastwiseError("unreadable_table", "too_few_columns", columns=names(table.columns))
    if wanted and len(spare) > wanted:
        raise AmbiguityError("which_columns", "columns", [c.name for c in spare], columns=names(table.candidates))
    if wanted == 2 and _is_calendar(spare[1]) and not _is_calendar(spare[0]):
        spare.reverse()
    return [usable(x) for x in xs or spare[:1]], usable((y or spare)[-1])


def usable(column: Series | Unusable) -> Series:
    if isinstance(column, Unusable):
        raise column.problem
    return column


def _is_calendar(column: Series | Unusable) -> bool:
    return isinstance(column, Series) and column.variable.kind != "number"
