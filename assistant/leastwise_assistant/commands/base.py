"""The kinds of command. Rows and columns are places, counted from 0."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar


@dataclass(frozen=True)
class Command:
    pass


Reading = tuple[Command, ...]


@dataclass(frozen=True)
class Question(Command):
    """Answered from the data, and changes nothing. It can carry its own rows, model, level and rounding."""

    can_round: ClassVar[bool] = False  # whether its handler honours the turn's rounding


@dataclass(frozen=True)
class Setting(Command):
    """Changes the study, but none of its cells. What follows it in a message is read afresh."""


@dataclass(frozen=True)
class Edit(Command):
    """Changes the rows. No question leads to one."""


@dataclass(frozen=True)
class Wrapper(Command):
    """Carries out other commands in some special way."""

    reading: Reading

    def suits(self, command: Command) -> bool:
        return isinstance(command, Question)


@dataclass(frozen=True)
class Tell(Command):
    """Something to say that changes nothing, such as how a unit was converted."""

    key: str
    facts: Mapping[str, object] = field(default_factory=dict)
