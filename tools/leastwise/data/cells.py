"""One column of cells, grouped by shape: each shape is read once, however many cells have it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

from leastwise.data.column import Column, Integers, Mask
from leastwise.data.dates import DateOrder, Moment, read_moment
from leastwise.data.grid import Texts
from leastwise.data.numbers import Mark, Written, read_number
from leastwise.data.sorts import Sort, sort_of
from leastwise.data.table import Series
from leastwise.data.text import one_line
from leastwise.data.variable import Variable

Note = tuple[str, Mapping[str, object]]  # a key of sentences/reading.toml, with its facts
MissingCodes = Literal["skip", "keep"]

MOST_SHAPES = 5000  # a column with more is one of names or remarks, and its rarer shapes are taken for words
MOST_QUOTED_GAPS = 1000


def read_cell(cell: str) -> Written | Moment | None:
    number = read_number(cell)
    return number if number and not number.suffix else read_moment(cell) or number


@dataclass(frozen=True)
class Formats:
    """What decides a column's format when its own cells do not."""

    decimal: Mark | None = None
    date_order: DateOrder | None = None
    missing_codes: MissingCodes | None = None
    usual_mark: Mark = "."
    mark_elsewhere: Mark | None = None  # the one mark that the table's other columns insist on
    doubts_points: bool = False  # a workbook would have stored 1.210 as a number, had it taken the point for a decimal


class Distinct(NamedTuple):
    """Some of a column's cells, with each different text given once."""

    rows: Integers
    texts: list[str]
    codes: Integers  # for each of the rows, its place among the texts


@dataclass(eq=False)
class Cells:
    texts: Texts
    shapes: Integers  # each cell's place in `shape_sorts`
    shape_sorts: Integers
    name: str = ""
    notes: list[Note] = field(default_factory=list)

    @classmethod
    def of(cls, texts: Texts, name: str = "") -> Self:
        groups = texts.by_shape()
        sorts = np.full(len(groups.firsts), Sort.WORD, dtype=np.int8)
        read = np.arange(len(sorts))
        if len(sorts) > MOST_SHAPES:
            read = np.lexsort((groups.firsts, -np.bincount(groups.codes)))[:MOST_SHAPES]
        sorts[read] = [sort_of(texts[first]) for first in groups.firsts[read].tolist()]
        return cls(texts, groups.codes, sorts, name)

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def sorts(self) -> Integers:
        return self.shape_sorts.take(self.shapes)

    @cached_property
    def counts(self) -> list[int]:
        """How many cells there are of each sort."""
        return [int(np.count_nonzero(self.sorts == int(sort))) for sort in Sort]

    def holding(self, *sorts: Sort) -> Mask:
        return np.asarray(np.logical_or.reduce([self.sorts == int(sort) for sort in sorts]))

    def take(self, rows: Mask | slice) -> "Cells":
        return replace(self, texts=self.texts.take(rows), shapes=self.shapes[rows], notes=[])

    def blanked(self, rows: Integers) -> "Cells":
        """With these rows' cells counted as empty."""
        shapes = self.shapes.astype(np.min_scalar_type(len(self.shape_sorts)))
        shapes[rows] = len(self.shape_sorts)
        return replace(self, shapes=shapes, shape_sorts=np.append(self.shape_sorts, np.int8(Sort.BLANK)))

    def with_words_as(self, sort: Sort) -> "Cells":
        are_words = np.isin(self.shape_sorts, [Sort.WORD, Sort.PHRASE])
        return replace(self, shape_sorts=np.where(are_words, np.int8(sort), self.shape_sorts))

    def alike(self, *sorts: Sort) -> list[Integers]:
        """The rows of each shape of these sorts, in the order in which the shapes first appear."""
        rows = np.flatnonzero(self.holding(*sorts)).astype(np.int32)
        shapes = self.shapes[rows]
        order = np.argsort(shapes, kind="stable")
        groups = np.split(rows[order], np.flatnonzero(np.diff(shapes[order])) + 1) if len(rows) else []
        return sorted(groups, key=lambda group: int(group[0]))

    def count_shapes(self, *sorts: Sort) -> int:
        return int(np.count_nonzero(np.bincount(self.shapes[self.holding(*sorts)])))

    def distinct(self, *sorts: Sort) -> Distinct:
        rows = np.flatnonzero(self.holding(*sorts))
        return distinct_texts(self.texts.take(rows), rows)

    def first(self, *sorts: Sort) -> str:
        """The first cell of these sorts, fit to be quoted."""
        found = self.holding(*sorts)
        return one_line(self.texts[int(found.argmax())], 30) if found.any() else ""

    def note(self, key: str, **facts: object) -> None:
        self.notes.append((key, {"column": self.name, **facts}))

    def series(self, variable: Variable, rows: Integers, values: Column) -> Series:
        """The column with these values in these rows, and gaps in the others."""
        integers, present = np.zeros(len(self), dtype=values.integers.dtype), np.zeros(len(self), dtype=bool)
        integers[rows], present[rows] = values.integers, True
        return self.with_gaps(variable, Column(integers, values.step), present)

    def with_gaps(self, variable: Variable, column: Column, present: Mask) -> Series:
        gaps = np.flatnonzero(~present)[:MOST_QUOTED_GAPS].tolist()
        unread = {row: one_line(text, 30) for row in gaps if (text := self.texts[row])}
        return Series(variable, column, present, unread)


def distinct_texts(texts: Texts, rows: Integers) -> Distinct:
    """The texts come in the order in which they first appear."""
    groups = texts.by_text()
    order = np.argsort(groups.firsts)
    return Distinct(rows, [texts[first] for first in groups.firsts[order].tolist()], np.argsort(order)[groups.codes])
