"""What the assistant asks, or says that it cannot do."""

from dataclasses import dataclass, field

from leastwise.problems import LeastwiseError
from leastwise_assistant.commands.base import Command, Reading, Tell


@dataclass(frozen=True)
class Refuse(Command):
    problem: LeastwiseError


@dataclass(frozen=True)
class Choose(Command):
    readings: tuple[Reading, ...]
    prompt: Tell = field(default_factory=lambda: Tell("choose"))
    labels: tuple[str | Tell, ...] = ()  # where the commands' own descriptions will not do


@dataclass(frozen=True)
class Confirm(Command):
    reading: Reading
    prompt: Tell = field(default_factory=lambda: Tell("confirm"))


@dataclass(frozen=True)
class Vouch(Command):
    """The person has said that these words are only their way of talking about the study."""

    stems: frozenset[str]


@dataclass(frozen=True)
class Unsure(Command):
    """Text that was not understood, with the nearest things that could be done."""

    text: str
    nearest: tuple[Reading, ...]
    hint: str = ""  # names a sentence on how to say it, where the kind of request is clear


@dataclass(frozen=True)
class Unanswered(Command):
    """What could not be used, and why. It is shown before all else in the reply."""

    reasons: tuple[Tell, ...]
    offers: tuple[Reading, ...] = ()  # what could be done instead
