"""A study: its names, rows, model and limits, as a value that is never changed in place."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from leastwise.data.dataset import Dataset
from leastwise.data.dates import Kind
from leastwise.data.table import Series
from leastwise.data.variable import Variable
from leastwise.infer.analysis import Analysis, Estimate
from leastwise.model.choice import LINE, Model
from leastwise.problems import LeastwiseError
from leastwise.render.amounts import Amounts
from leastwise.render.lettering import Lettering

Role = Literal["x", "y"]


class Value(NamedTuple):
    amount: Fraction
    kind: Kind = "number"


BegunRows = tuple[tuple[Value, ...], ...]  # the columns given so far, of rows that are not complete


class Asked(NamedTuple):
    """A prediction that was made, kept for the report. Dates count from 1970, not from the data's start."""

    given: Role
    values: tuple[Fraction, ...]


@dataclass(frozen=True)
class Study:
    """`columns` can hold more than the model uses; `xs` and `y` are places in it, empty until chosen."""

    columns: tuple[Series, ...] = (Series.of(Variable("x")), Series.of(Variable("y")))
    xs: tuple[int, ...] = (0,)
    y: int | None = 1
    unnamed: tuple[Role, ...] = ("x", "y")
    model: Model = LINE
    confidence: float = 0.95
    lettering: Lettering = "a+bx"
    title: str = ""
    sources: tuple[Path, ...] = ()  # the files that its rows came from, which no export may replace
    asked: tuple[Asked, ...] = field(default=(), compare=False)  # asking is no change to undo
    key: str = field(default_factory=lambda: secrets.token_hex(6))

    @property
    def size(self) -> int:
        return len(self.columns[0])

    @property
    def is_blank(self) -> bool:
        return not self.size and len(self.unnamed) == 2

    @property
    def chosen(self) -> tuple[int, ...]:
        """The columns in use, x first; until they are chosen, all of them."""
        return (*self.xs, self.y) if self.xs and self.y is not None else tuple(range(len(self.columns)))

    @property
    def has_roles(self) -> bool:
        return bool(self.xs) and self.y is not None

    def variable(self, place: int) -> Variable:
        return self.columns[place].variable

    def amounts(self, place: int) -> Amounts:
        return Amounts(self.variable(place), self.columns[place].known)

    def with_column(self, place: int, series: Series) -> "Study":
        return replace(self, columns=(*self.columns[:place], series, *self.columns[place + 1 :]))

    def with_variable(self, place: int, variable: Variable) -> "Study":
        return self.with_column(place, replace(self.columns[place], variable=variable))

    def with_cell(self, row: int, place: int, value: Fraction | None) -> "Study":
        series = self.columns[place]
        return self.with_column(place, series.splice(row, row + 1, Series.of(series.variable, [value])))

    def with_rows_added(self, added: Mapping[int, Series]) -> "Study":
        """A column that is not among those added gets gaps."""
        gaps = Series.of(Variable(""), [None] * max(map(len, added.values())))
        columns = (series.splice(self.size, self.size, added.get(i, gaps)) for i, series in enumerate(self.columns))
        return replace(self, columns=tuple(columns))

    def without_rows(self, rows: Sequence[int]) -> "Study":
        kept = np.ones(self.size, dtype=bool)
        kept[list(rows)] = False
        return replace(self, columns=tuple(series.take(kept) for series in self.columns))

    def dataset(self) -> Dataset:
        if not self.has_roles:
            raise LeastwiseError("invalid_arguments", "columns_not_chosen")
        return _dataset(tuple(self.columns[place] for place in self.chosen))

    def analysis(self) -> Analysis:
        return _analysis(self.dataset(), self.model, self.confidence)

    def analysis_if_any(self) -> Analysis | None:
        try:
            return self.analysis()
        except LeastwiseError:
            return None

    def estimates(self, asked: Asked) -> list[Estimate]:
        analysis = self.analysis()
        if asked.given == "y":
            return analysis.solve(asked.values[0] - analysis.data.y_variable.origin)
        pairs = zip(asked.values, analysis.data.x_variables, strict=True)
        return [analysis.predict(tuple(value - variable.origin for value, variable in pairs))]


@lru_cache(maxsize=2)
def _dataset(chosen: tuple[Series, ...]) -> Dataset:
    return Dataset.of(chosen[:-1], chosen[-1])


@lru_cache(maxsize=2)
def _analysis(data: Dataset, model: Model, confidence: float) -> Analysis:
    return Analysis(data, model, confidence)
