"""Undo and redo. An earlier study keeps only the rows in which it differs from the next."""

from dataclasses import dataclass, replace

import numpy as np

from leastwise.data.column import Column
from leastwise.data.table import Series
from leastwise_assistant.study import Study


@dataclass(frozen=True)
class _Patch:
    """Turns a series back into an earlier one, by putting `middle` between its common start and end."""

    start: int
    end: int
    middle: Series

    @classmethod
    def between(cls, now: Series | None, earlier: Series) -> "_Patch":
        if now is None or now.column.step != earlier.column.step:
            return cls(0, 0, earlier)
        start = _common_rows(now, earlier, 1, min(len(now), len(earlier)))
        end = _common_rows(now, earlier, -1, min(len(now), len(earlier)) - start)
        rows = slice(start, len(earlier) - end)
        # Copies, since a slice would keep the whole column alive.
        column = Column(earlier.column.integers[rows].copy(), earlier.column.step)
        return cls(start, end, replace(earlier, column=column, present=earlier.present[rows].copy()))

    def apply(self, now: Series | None) -> Series:
        if now is None or not (self.start or self.end):
            return self.middle
        restored = now.splice(self.start, len(now) - self.end, self.middle)
        return replace(restored, variable=self.middle.variable, unread=self.middle.unread)


def _common_rows(one: Series, other: Series, direction: int, most: int) -> int:
    differs = one.column.integers[::direction][:most] != other.column.integers[::direction][:most]
    differs |= one.present[::direction][:most] != other.present[::direction][:most]
    return int(np.argmax(differs)) if differs.any() else most


def first_difference(one: Study, other: Study) -> int | None:
    """The first row in which two states of a study differ."""
    most = min(one.size, other.size)
    row = min(_common_rows(*_in_step(a, b), 1, most) for a, b in zip(one.columns, other.columns, strict=True))
    return None if row == one.size == other.size else row


def _in_step(one: Series, other: Series) -> tuple[Series, Series]:
    """With their integers counted in one step, so that they can be compared."""
    if one.column.step == other.column.step:
        return one, other
    both = one.splice(len(one), len(one), other).column
    return replace(one, column=both.take(slice(len(one)))), replace(other, column=both.take(slice(len(one), None)))


def _column(study: Study, place: int) -> Series | None:
    return study.columns[place] if place < len(study.columns) else None


class _Stack:
    def __init__(self) -> None:
        self.entries: list[tuple[Study, list[_Patch]]] = []

    def push(self, kept: Study, now: Study) -> None:
        patches = [_Patch.between(_column(now, place), series) for place, series in enumerate(kept.columns)]
        self.entries.append((replace(kept, columns=(), recent=now.recent), patches))

    def pop(self, now: Study) -> Study:
        kept, patches = self.entries.pop()
        return replace(kept, columns=tuple(patch.apply(_column(now, place)) for place, patch in enumerate(patches)))


class History:
    def __init__(self, present: Study) -> None:
        self.present = present
        self._past, self._future = _Stack(), _Stack()

    def copy(self) -> "History":
        other = History(self.present)
        other._past.entries, other._future.entries = [*self._past.entries], [*self._future.entries]
        return other

    def record(self, study: Study) -> None:
        """Everything since the last record is one step to undo."""
        if study != self.present:
            self._past.push(self.present, study)
            self._future.entries.clear()
        self.present = study

    def step(self, forwards: bool) -> Study | None:
        source, destination = (self._future, self._past) if forwards else (self._past, self._future)
        if not source.entries:
            return None
        now, restored = self.present, source.pop(self.present)
        destination.push(now, restored)
        # Questions are no part of a change, so they stay wherever they still make sense.
        same_variables = (restored.key, restored.xs, restored.y) == (now.key, now.xs, now.y)
        with_questions = replace(restored, asked=now.asked, figures=now.figures, extras=now.extras, batch=now.batch)
        self.present = with_questions if same_variables and restored.size else restored
        return self.present
