"""Figures from two columns of data. Their sums are all that a straight line needs."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial

import numpy as np

from leastwise.arithmetic.exact import cross_products, root
from leastwise.data.column import Column, chunks
from leastwise.data.dataset import Dataset
from leastwise.figures import sheet
from leastwise.figures.expression import Quantity
from leastwise.figures.ranks import ranks_of
from leastwise.figures.registry import INTERCEPT, SLOPE, When, X, Y
from leastwise.figures.solver import Root, Solver, Worked, rules_for
from leastwise.figures.source import MOST_LISTED, Focus, Listed, Listing, Source, Term, cannot, undefined
from leastwise.infer.findings import Finding
from leastwise.problems import LeastwiseError

Measure = Callable[[], Fraction | float | int | None]

LINE_HOLDS = frozenset({When.LINE, When.SIMPLE, When.CONSTANT, When.PLAIN, When.STUDENT})


def measured(measures: Mapping[Quantity, Measure]) -> dict[Quantity, Root]:
    def root_of(quantity: Quantity, measure: Measure) -> Worked | None:
        try:
            value = measure()
        except ArithmeticError:  # the model has no value at this point
            return None
        return None if value is None else Worked(quantity, Fraction(value), "data")

    return {quantity: partial(root_of, quantity, measure) for quantity, measure in measures.items()}


class Sums:
    """Exact, from one pass over the rows."""

    def __init__(self, x: Column, y: Column) -> None:
        totals = np.zeros((3, 3), dtype=object)
        for rows in chunks(len(x)):
            across, up = x.integers[rows], y.integers[rows]
            totals += cross_products([np.ones(len(across), dtype=np.int64), across, up])
        self.n = len(x)

        def products(first: Column, i: int, second: Column, j: int) -> Fraction:
            mixed = first.offset * second.step * totals[0, j] + second.offset * first.step * totals[0, i]
            return Fraction(self.n * first.offset * second.offset + mixed + first.step * second.step * totals[i, j])

        self.x: Fraction = self.n * x.offset + x.step * totals[0, 1]
        self.y: Fraction = self.n * y.offset + y.step * totals[0, 2]
        self.xx, self.yy, self.xy = products(x, 1, x, 1), products(y, 2, y, 2), products(x, 1, y, 2)

    @property
    def correlation(self) -> Fraction | None:
        spreads = (self.n * self.xx - self.x**2) * (self.n * self.yy - self.y**2)
        return (self.n * self.xy - self.x * self.y) / root(spreads) if spreads else None


def _median(column: Column) -> Fraction:
    middle = [(len(column) - 1) // 2, len(column) // 2]
    return column.offset + column.step * sum(np.partition(column.integers, middle)[middle].tolist()) / Fraction(2)


class PairSource(Source):
    def __init__(self, data: Dataset) -> None:
        if not data.n:
            raise LeastwiseError("too_few_points", "too_few_points", needed=2, n=0)
        for variable in (data.x_variable, data.y_variable):
            if variable.kind == "category":
                raise cannot("column_of_words", name=variable.label)
        self.data, self.x_variables, self.y_variable = data, data.x_variables, data.y_variable
        self.terms = [Term(INTERCEPT, INTERCEPT), Term(SLOPE, data.x_variable.label, (X,), 0)]

    @property
    def model_holds(self) -> frozenset[When]:
        return LINE_HOLDS

    @cached_property
    def sums(self) -> Sums:
        return Sums(self.data.x, self.data.y)

    @cached_property
    def _ranked(self) -> tuple[Column, Column, int]:
        (x, x_ties), (y, y_ties) = ranks_of(self.data.x), ranks_of(self.data.y)
        return x, y, x_ties + y_ties

    @cached_property
    def _rank_sums(self) -> Sums:
        return Sums(*self._ranked[:2])

    @property
    def _rank_gaps(self) -> Fraction:
        return self._rank_sums.xx + self._rank_sums.yy - 2 * self._rank_sums.xy

    def _tied_spearman(self) -> Fraction | None:
        """Without ties, the formula in Σd² gives the same."""
        if not self._ranked[2]:
            return None
        if (correlation := self._rank_sums.correlation) is None:
            raise cannot("y_never_changes" if self.data.x.span else "x_never_changes")
        return correlation

    def _kendall(self) -> float | None:
        from scipy.stats import kendalltau

        x, y, _ = self._ranked
        return float(kendalltau(x.integers, y.integers).statistic) if x.span and y.span else None

    def measures(self) -> dict[Quantity, Measure]:
        data = self.data
        measures: dict[Quantity, Measure] = {
            sheet.n: lambda: data.n,
            sheet.sum_x: lambda: self.sums.x,
            sheet.sum_y: lambda: self.sums.y,
            sheet.sum_xx: lambda: self.sums.xx,
            sheet.sum_yy: lambda: self.sums.yy,
            sheet.sum_xy: lambda: self.sums.xy,
            sheet.rank_gaps: lambda: self._rank_gaps,
            sheet.ties: lambda: self._ranked[2],
            sheet.spearman: self._tied_spearman,
            sheet.kendall: self._kendall,
        }
        for role, column in ((X, data.x), (Y, data.y)):
            measures[sheet.median[role]] = partial(_median, column)
            measures[sheet.minimum[role]] = partial(getattr, column, "low")
            measures[sheet.maximum[role]] = partial(getattr, column, "high")
        return measures

    def solver(self, focus: Focus) -> Solver:
        roots = measured(self.measures() | {sheet.df_regression: lambda: 1}) | self.settings(focus)
        return Solver(roots, rules_for(focus.subject, self.holds(focus), backwards=False))

    def points(self, focus: Focus) -> list[Focus]:
        return [focus]

    def columns(self, names: Sequence[str]) -> list[tuple[Source, str]]:
        return [(self, X), (self, Y)]

    def pair(self, names: Sequence[str]) -> Source:
        return self

    def why_not(self, focus: Focus, solver: Solver, wanted: Sequence[Quantity]) -> LeastwiseError:
        return undefined(solver)

    def findings(self, foci: Sequence[Focus]) -> list[Finding]:
        return []

    def listing(self, kind: Listed) -> Listing | None:
        data, totals = self.data, list[Fraction | None]()
        shown = range(min(data.n, MOST_LISTED))
        if kind == "sums":
            rows = [[x, y, x * x, y * y, x * y] for x, y in ((data.x[i], data.y[i]) for i in shown)]
            totals += [self.sums.x, self.sums.y, self.sums.xx, self.sums.yy, self.sums.xy]
        elif kind == "ranks":
            x, y, _ = self._ranked
            rows = [[x[i], y[i], x[i] - y[i], (x[i] - y[i]) ** 2] for i in shown]
            totals += [None, None, None, self._rank_gaps]
        else:
            return None
        return Listing({data.row_number(i): row for i, row in enumerate(rows)}, totals, data.n <= MOST_LISTED)
