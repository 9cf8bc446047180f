"""The parts of a message, and what holds for one part alone."""

from dataclasses import dataclass
from fractions import Fraction

from leastwise.document.numbers import Rounding
from leastwise.model.choice import Model
from leastwise_assistant.commands.asking import Ask
from leastwise_assistant.commands.base import Command, Question, Wrapper


@dataclass(frozen=True)
class Then(Command):
    """More of the person's text, to be understood once the commands before it have been carried out."""

    text: str


@dataclass(frozen=True)
class Part(Wrapper):
    """One of several requests. If it fails, the others are still answered."""

    label: str = ""  # as it was typed, such as "(b)"
    is_alone: bool = False  # whether it is the whole message


@dataclass(frozen=True)
class Suppose(Wrapper):
    """Under another model, without some rows or with one more, on a copy of the study."""

    model: Model | None = None
    rows_left_out: tuple[int, ...] = ()
    row_added: tuple[Fraction, ...] = ()


@dataclass(frozen=True)
class AtLevel(Wrapper):
    confidence: Fraction


@dataclass(frozen=True)
class Rounded(Wrapper):
    rounding: Rounding

    def suits(self, command: Command) -> bool:
        return isinstance(command, Question) and command.can_round


@dataclass(frozen=True)
class Diluted(Wrapper):
    """Of a sample that was measured after it had been made so many times weaker."""

    times: Fraction

    def suits(self, command: Command) -> bool:
        return isinstance(command, Ask) and all(asked.given == "y" for asked in command.questions)


@dataclass(frozen=True)
class Quietly(Wrapper):
    """A change that is made on the way to an answer, so the new fit is not described."""
