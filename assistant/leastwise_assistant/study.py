"""A study: its names, rows, model and limits, as a value that is never changed in place."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import PurePath
from typing import Literal, NamedTuple

import numpy as np

from leastwise.data.dataset import Dataset
from leastwise.data.dates import Kind
from leastwise.data.table import Series, Table
from leastwise.data.variable import Variable
from leastwise.figures.request import Request
from leastwise.formula.computed import computed
from leastwise.formula.parsing import parse
from leastwise.formula.rows_aside import after_removal
from leastwise.formula.tokens import renamed
from leastwise.formula.tree import inputs_of
from leastwise.infer.analysis import Analysis
from leastwise.infer.choosing import model_for
from leastwise.infer.estimates import Estimate
from leastwise.limits import MOST
from leastwise.memo import remembered
from leastwise.model.choice import UNNAMED, Model
from leastwise.model.rows import dataset_of
from leastwise.problems import LeastwiseError
from leastwise.render.amounts import Amounts
from leastwise.render.lettering import Lettering
from leastwise.render.plots.settings import AS_IT_COMES, PlotSettings
from leastwise_assistant.kept import Asked as Asked
from leastwise_assistant.kept import AskedAside, AskedPlot, AskedTotal, Extra
from leastwise_assistant.recent import Recent

Role = Literal["x", "y"]


class Value(NamedTuple):
    amount: Fraction
    kind: Kind = "number"


BegunRows = tuple[tuple[Value, ...], ...]  # the columns given so far, of rows that are not complete


class Batch(NamedTuple):
    """The last file of new rows that was predicted for. It is not saved."""

    table: Table
    sources: tuple[str, ...]
    asked: tuple[Asked, ...]  # the study's questions just then; a later one takes its place in an export


@dataclass(frozen=True)
class Study:
    """`columns` can hold more than the model uses; `xs` and `y` are places in it, empty until chosen."""

    columns: tuple[Series, ...] = (Series.of(Variable("x")), Series.of(Variable("y")))
    xs: tuple[int, ...] = (0,)
    y: int | None = 1
    unnamed: tuple[Role, ...] = ("x", "y")
    model: Model = UNNAMED
    confidence: float = 0.95
    lettering: Lettering = "a+bx"
    title: str = ""
    sources: tuple[PurePath, ...] = ()  # the files that its rows came from, which no export may replace
    asked: tuple[Asked, ...] = field(default=(), compare=False)  # asking is no change to undo
    figures: tuple[Request, ...] = field(default=(), compare=False)  # those asked for, kept for the report
    extras: tuple[Extra, ...] = field(default=(), compare=False)  # and whatever else was
    batch: Batch | None = field(default=None, compare=False, repr=False)
    plot: PlotSettings = AS_IT_COMES
    where: str | None = None  # the filter that picks the rows in use
    rows_ignored: tuple[int, ...] = ()  # only in a copy that serves one answer
    computed: tuple[str, ...] = ()  # each as `name = arithmetic`, so that its column follows the others
    # Counted, so that a report can own up to them.
    removed_rows: int = field(default=0, compare=False)
    changed_cells: int = field(default=0, compare=False)
    recent: Recent = field(default_factory=Recent, compare=False, repr=False)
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

    @property
    def variables(self) -> list[Variable]:
        return [series.variable for series in self.columns]

    def variable(self, place: int) -> Variable:
        return self.columns[place].variable

    def amounts(self, place: int) -> Amounts:
        return Amounts(self.variable(place), self.columns[place].known)

    def with_column(self, place: int, series: Series) -> "Study":
        return replace(self, columns=(*self.columns[:place], series, *self.columns[place + 1 :]))

    def with_variable(self, place: int, variable: Variable) -> "Study":
        return self.with_column(place, replace(self.columns[place], variable=variable))

    def renamed(self, place: int, name: str) -> "Study":
        """With the name changed in the formula, the weights, the filter and the computed columns too."""

        def respelt(text: str | None) -> str | None:
            return text and renamed(text, self.variables, place, name)

        definitions = [definition.partition(" = ") for definition in self.computed]
        return replace(
            self.with_column(place, self.columns[place].named(name)),
            model=replace(self.model, formula=respelt(self.model.formula), weights=respelt(self.model.weights)),
            where=respelt(self.where),
            computed=tuple(
                f"{name if own == self.columns[place].name else own} = {respelt(text)}" for own, _, text in definitions
            ),
        )

    def with_cell(self, row: int, place: int, value: Fraction | None) -> "Study":
        series = self.columns[place]
        changed = self.with_column(place, series.splice(row, row + 1, Series.of(series.variable, [value])))
        changed = replace(changed, changed_cells=self.changed_cells + int(series[row] != value))
        return changed._recomputed(row, row + 1, but=place)

    def with_rows_added(self, added: Mapping[int, Series]) -> "Study":
        """A column that is not among those added gets gaps."""
        gaps = Series.of(Variable(""), [None] * max(map(len, added.values())))
        columns = (series.splice(self.size, self.size, added.get(i, gaps)) for i, series in enumerate(self.columns))
        longer = replace(self, columns=tuple(columns))
        return longer._recomputed(self.size, longer.size)

    def _recomputed(self, start: int, stop: int, but: int | None = None) -> "Study":
        """With the computed columns up to date in these rows. A value typed straight into one stands."""
        study, rows = self, np.isin(np.arange(self.size), range(start, stop)) if self.computed else None
        for definition in self.computed:
            name, _, text = definition.partition(" = ")
            place = [series.name for series in study.columns].index(name)
            expression = parse(text, study.variables)
            if rows is not None and place != but and but in (None, *inputs_of(expression), *study._computed_places):
                fresh = computed(expression, text, [series.take(rows) for series in study.columns], name)
                if but is not None or fresh.present.any():
                    study = study.with_column(place, study.columns[place].splice(start, stop, fresh))
        return study

    @property
    def _computed_places(self) -> list[int]:
        names = [definition.partition(" = ")[0] for definition in self.computed]
        return [place for place, series in enumerate(self.columns) if series.name in names]

    def without_rows(self, rows: Sequence[int]) -> "Study":
        kept = np.ones(self.size, dtype=bool)
        kept[list(rows)] = False
        where = after_removal(self.where, rows, self.variables)
        fewer = replace(self, columns=tuple(series.take(kept) for series in self.columns), where=where)
        if not fewer.size:  # whatever comes next is a fresh start
            return replace(fewer, removed_rows=0, changed_cells=0)
        return replace(fewer, removed_rows=self.removed_rows + self.size - fewer.size)

    def with_extra(self, wanted: AskedTotal | AskedPlot | AskedAside) -> "Study":
        extras = tuple(dict.fromkeys([*self.extras, Extra(self.chosen, wanted)]))
        return replace(self, extras=extras[-MOST["estimates"] :])

    def dataset(self) -> Dataset:
        if not self.has_roles:
            raise LeastwiseError("invalid_arguments", "columns_not_chosen")
        key = (self.columns, self.xs, self.y, self.model.weights, self.where, self.rows_ignored)
        return self.recent.dataset(key, self._rows_in_use)

    def _rows_in_use(self) -> Dataset:
        data = dataset_of(self.columns, self.xs, self.chosen[-1], self.model.weights, self.where)
        if not self.rows_ignored:
            return data
        rows = np.arange(data.n) if data.source_rows is None else data.source_rows
        return data.taken(np.flatnonzero(~np.isin(rows, self.rows_ignored)))

    def rows_at_the_end(self, place: int, end: str) -> list[int]:
        """Those that hold a chosen column's "low" or "high", among the rows that the filter keeps."""
        series = self.columns[place]
        if not (self.where and self.has_roles):
            return series.rows_holding(getattr(series.known, end)) if series.known else []
        data = self.dataset()
        column = (*data.xs, data.y)[self.chosen.index(place)]
        held = column.matches(getattr(column, end)).nonzero()[0].tolist() if data.n else []
        return [data.row_number(row) - 1 for row in held]

    def analysis(self) -> Analysis:
        return self.recent.analysis(self.dataset(), self.model, self.confidence)

    def analysis_if_any(self) -> Analysis | None:
        try:
            return self.analysis()
        except LeastwiseError:
            return None

    @property
    def model_in_use(self) -> Model:
        """Which the data chooses, where none was named."""
        with suppress(LeastwiseError):
            return model_for(self.dataset(), self.model)
        return self.model

    def estimates(self, asked: Asked, is_bare: bool = False) -> list[Estimate]:
        analysis = self.analysis()
        if asked.given == "y":
            return list(_solutions(analysis, asked, is_bare))
        pairs = zip(asked.values, analysis.data.x_variables, strict=True)
        return [analysis.predict(tuple(value - variable.origin for value, variable in pairs))]


@remembered
def _solutions(analysis: Analysis, asked: Asked, is_bare: bool) -> list[Estimate]:
    """The answer and the report both want them, and their intervals take a search."""
    mean = sum(asked.values, Fraction(0)) / len(asked.values)
    held = {place: value - analysis.data.x_variables[place].origin for place, value in asked.held}
    return analysis.solve(mean - analysis.data.y_variable.origin, held, len(asked.values), is_bare)
