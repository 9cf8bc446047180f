"""The rows."""

from collections.abc import Mapping
from dataclasses import dataclass

from leastwise_assistant.commands.base import Command, Edit, Reading
from leastwise_assistant.study import Asked, Value


@dataclass(frozen=True)
class AddRows(Edit):
    rows: tuple[tuple[Value, ...], ...]


@dataclass(frozen=True)
class AddValues(Edit):
    """One column's part of one or more rows; the next such command gives the next column's."""

    values: tuple[Value, ...]


@dataclass(frozen=True)
class Change(Edit):
    row: int
    values: Mapping[int, Value]  # by column


@dataclass(frozen=True)
class Remove(Edit):
    rows: tuple[int, ...]


@dataclass(frozen=True)
class Story(Command):
    """A word problem, to be confirmed before it becomes a study."""

    names: tuple[str, str]
    rows: tuple[tuple[Value, ...], ...]
    questions: tuple[Asked, ...]
    unused: tuple[str, ...]
    then: Reading = ()  # its parts, where it asks for more than estimates
