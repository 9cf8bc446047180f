"""The complete rows of the chosen columns: what a model is fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from leastwise.data.column import Column, Integers, Mask
from leastwise.data.table import Series
from leastwise.data.variable import Variable
from leastwise.limits import enforce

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
    weights: Column | None = None
    where: str | None = None  # the filter that chose these rows
    filtered_out: "Dataset | None" = None  # the complete rows that it did not
    spare_groups: tuple[Series, ...] = ()  # the table's other columns of words, whole

    @classmethod
    def of(
        cls,
        xs: Sequence[Series],
        y: Series,
        weights: Series | None = None,
        where: tuple[str, Mask] | None = None,
        spare_groups: Sequence[Series] = (),
    ) -> "Dataset":
        enforce("predictors", len(xs))
        chosen = [*xs, y]
        needed = chosen if weights is None else [*chosen, _without_zeros(weights)]
        complete = np.logical_and.reduce([series.present for series in needed])
        text, passes = where or (None, np.True_)
        gaps, used = np.flatnonzero(~complete & passes), complete & passes
        kept = None if used.all() else np.flatnonzero(used)

        def rows_of(series: Series) -> Column:
            return series.column if kept is None else series.column.take(kept)

        columns = [rows_of(series) for series in chosen]
        variables = [_with_origin(series.variable, column) for series, column in zip(chosen, columns, strict=True)]

        def holding(parts: Sequence[Column]) -> "Dataset":
            *x_parts, y_part = (c.shifted(-v.origin) if v.origin else c for v, c in zip(variables, parts, strict=True))
            return cls(tuple(variables[:-1]), variables[-1], tuple(x_parts), y_part)

        def left_out() -> "Dataset":
            rows = np.flatnonzero(complete & ~passes)
            return replace(holding([series.column.take(rows) for series in chosen]), source_rows=rows)

        return replace(
            holding(columns),
            source_rows=kept,
            skipped=tuple(_why_skipped(row, needed) for row in gaps[:MOST_NAMED_ROWS].tolist()),
            skipped_count=len(gaps),
            weights=None if weights is None else rows_of(weights),
            where=text,
            filtered_out=left_out() if where else None,
            spare_groups=tuple(spare_groups),
        )

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (*self.x_variables, self.y_variable)

    @property
    def columns(self) -> tuple[Column, ...]:
        return (*self.xs, self.y)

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
        return self.taken(np.flatnonzero(np.arange(self.n) != index))

    def taken(self, indices: Integers) -> "Dataset":
        return replace(
            self,
            xs=tuple(x.take(indices) for x in self.xs),
            y=self.y.take(indices),
            weights=None if self.weights is None else self.weights.take(indices),
            source_rows=indices if self.source_rows is None else self.source_rows[indices],
        )

    def with_predictor(self, series: Series) -> "Dataset":
        """With one more of the table's columns, and without the rows in which that is blank."""
        rows = slice(None) if self.source_rows is None else self.source_rows
        wider = replace(self, x_variables=(*self.x_variables, series.variable), xs=(*self.xs, series.column.take(rows)))
        return wider if series.present[rows].all() else wider.taken(np.flatnonzero(series.present[rows]))


def _without_zeros(weights: Series) -> Series:
    """A row of no weight is left out."""
    zeros = weights.column.matches(Fraction(0)) & weights.present
    unread = dict.fromkeys(np.flatnonzero(zeros)[:MOST_NAMED_ROWS].tolist(), "0")
    return replace(weights, present=weights.present & ~zeros, unread={**weights.unread, **unread})


def _with_origin(variable: Variable, column: Column) -> Variable:
    if not len(column) or variable.kind in ("number", "month", "category"):
        return variable
    return replace(variable, origin=column.low if variable.kind == "date" else Fraction((column.low - 1) // 12 * 12))


def _why_skipped(row: int, chosen: Sequence[Series]) -> Skipped:
    gaps = [Skipped(row + 1, s.variable.label, s.unread.get(row, "")) for s in chosen if not s.present[row]]
    return next((gap for gap in gaps if gap.text), gaps[0])
