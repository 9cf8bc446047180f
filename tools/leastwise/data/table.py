"""A table of exact columns, with gaps where cells could not be read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Self

import numpy as np

from leastwise.data.column import Column, Mask
from leastwise.data.text import match_key, one_line
from leastwise.data.variable import Variable
from leastwise.problems import LeastwiseError
from leastwise_prompts import listing


@dataclass(frozen=True, eq=False)
class Series:
    """A named column. Where `present` is false, the column's entry means nothing."""

    variable: Variable
    column: Column
    present: Mask
    unread: Mapping[int, str] = field(default_factory=dict)  # what the first few gaps held

    @classmethod
    def of(cls, variable: Variable, values: Sequence[Fraction | None] = ()) -> Self:
        present = np.array([value is not None for value in values], dtype=bool)
        return cls(variable, Column.of([value or Fraction(0) for value in values]), present)

    @property
    def name(self) -> str:
        return self.variable.name

    def usable(self) -> "Series":
        return self

    def __len__(self) -> int:
        return len(self.present)

    def __getitem__(self, row: int) -> Fraction | None:
        return self.column[row] if self.present[row] else None

    @cached_property
    def known(self) -> Column:
        """The values, without the gaps."""
        return self.column if self.present.all() else self.column.take(self.present)

    def values(self) -> list[Fraction | None]:
        return [self[row] for row in range(len(self))]

    def rows_holding(self, value: Fraction, most: int = 50) -> list[int]:
        return [int(row) for row in np.flatnonzero(self.column.matches(value) & self.present)[:most]]

    def named(self, name: str) -> "Series":
        return replace(self, variable=replace(self.variable, name=one_line(name)))

    def take(self, kept: Mask) -> "Series":
        gone = np.flatnonzero(~kept)
        unread = {row - int(np.searchsorted(gone, row)): text for row, text in self.unread.items() if kept[row]}
        return Series(self.variable, self.column.take(kept), self.present[kept], unread)

    def splice(self, start: int, stop: int, other: "Series") -> "Series":
        present = np.concatenate([self.present[:start], other.present, self.present[stop:]])
        unread = {row: text for row, text in self.unread.items() if row < start}
        unread |= {start + row: text for row, text in other.unread.items()}
        unread |= {row + len(present) - len(self): text for row, text in self.unread.items() if row >= stop}
        return replace(self, column=self.column.splice(start, stop, other.column), present=present, unread=unread)


@dataclass(frozen=True, eq=False)
class Unusable:
    """A column of text, or one whose reading is in doubt. It matters only if someone picks it."""

    name: str
    problem: LeastwiseError
    blanks: int = 0
    cells: Series | None = None  # its words, as a category

    def usable(self) -> Series:
        """Its words as a category, if it is one."""
        if self.cells is None:
            raise self.problem
        return self.cells

    @property
    def is_text(self) -> bool:
        return self.problem.reason == "text_column"


@dataclass(frozen=True)
class Table:
    columns: tuple[Series | Unusable, ...]
    size: int
    notes: tuple[tuple[str, Mapping[str, object]], ...] = ()  # how it was read: keys of reading.toml, with facts
    preview: tuple[tuple[str, ...], ...] = ()  # the first rows, as they were written
    has_header: bool = True

    @property
    def candidates(self) -> list[Series | Unusable]:
        """The columns that could be x or y."""
        return [column for column in self.columns if isinstance(column, Series) or not column.is_text]

    def find(self, name: str) -> Series | Unusable:
        return self.columns[self.place_of(name)]

    def place_of(self, name: str) -> int:
        """The column of that name, with or without its unit, or else at that position."""
        for key, spelling in ((name, str), (match_key(name), match_key), (match_key(name), _label_key)):
            found = [place for place, column in enumerate(self.columns) if spelling(column.name) == key]
            if len(found) == 1:
                return found[0]
        if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= len(self.columns):
            return int(name) - 1
        raise LeastwiseError("invalid_arguments", "no_such_column", name=one_line(name), columns=names(self.columns))


def variables_of(columns: Sequence[Series | Unusable]) -> list[Variable]:
    held = [column if isinstance(column, Series) else column.cells for column in columns]
    return [Variable(c.name) if series is None else series.variable for c, series in zip(columns, held, strict=True)]


def names(columns: Sequence[Series | Unusable]) -> str:
    quoted = [f'"{column.name}"' for column in columns[:30]]
    return listing(quoted) if len(columns) <= 30 else ", ".join([*quoted, "…"])


def _label_key(name: str) -> str:
    return match_key(Variable(name).label)
