"""Everything that a person can ask for, and what the conversation remembers between turns.

Rows and columns are places, counted from 0.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Literal

from leastwise.data.reader import UNDECIDED, ReadOptions
from leastwise.model.choice import Model
from leastwise.problems import LeastwiseError
from leastwise.render.lettering import Lettering
from leastwise_assistant.study import Asked, BegunRows, Role
from leastwise_assistant.study import Value as Value

View = Literal[
    "fit", "trust", "statistics", "data", "plot", "residuals", "comparison", "formula", "help", "examples", "glossary"
]
Topic = Literal["fit", "r", "r_squared", "standard_error", "t", "prediction"]


@dataclass(frozen=True)
class Command:
    pass


@dataclass(frozen=True)
class Name(Command):
    column: int
    name: str


@dataclass(frozen=True)
class AddRows(Command):
    rows: tuple[tuple[Value, ...], ...]


@dataclass(frozen=True)
class AddValues(Command):
    """One column's part of one or more rows; the next such command gives the next column's."""

    values: tuple[Value, ...]


@dataclass(frozen=True)
class Load(Command):
    source: Path | str  # a file, or the text of a table
    options: ReadOptions = UNDECIDED
    into: Literal["this", "new", None] = None  # which study, once the person has been asked


@dataclass(frozen=True)
class Change(Command):
    row: int
    values: Mapping[int, Value]  # by column


@dataclass(frozen=True)
class Remove(Command):
    rows: tuple[int, ...]


@dataclass(frozen=True)
class Swap(Command):
    pass


@dataclass(frozen=True)
class UseColumns(Command):
    xs: tuple[int, ...]
    y: int | None


@dataclass(frozen=True)
class UseModel(Command):
    model: Model


@dataclass(frozen=True)
class SetConfidence(Command):
    level: Fraction


@dataclass(frozen=True)
class SetLimit(Command):
    column: int
    side: Literal["low", "high"]
    value: Fraction | None  # None lifts the limit, and the guess too


@dataclass(frozen=True)
class SetLettering(Command):
    lettering: Lettering


@dataclass(frozen=True)
class Ask(Command):
    questions: tuple[Asked, ...]


@dataclass(frozen=True)
class AskCase(Command):
    """An estimate, some of whose values may still be missing."""

    values: Mapping[int, Fraction]
    given: Role = "x"


@dataclass(frozen=True)
class Show(Command):
    view: View


@dataclass(frozen=True)
class ShowWithout(Command):
    row: int


@dataclass(frozen=True)
class ShowResiduals(Command):
    rows: tuple[int, ...]


@dataclass(frozen=True)
class Define(Command):
    term: str


@dataclass(frozen=True)
class Derive(Command):
    topic: Topic = "fit"
    model: Model | None = None
    case: tuple[Fraction, ...] = ()


@dataclass(frozen=True)
class FromSummary(Command):
    given: Mapping[str, Fraction]
    at: tuple[Fraction, ...] = ()
    targets: tuple[Fraction, ...] = ()


@dataclass(frozen=True)
class Guess(Command):
    line: tuple[Fraction, Fraction] | None = None  # its constant and slope; None starts the game
    reveal: bool = False


@dataclass(frozen=True)
class Quiz(Command):
    move: Literal["start", "answer", "hint", "skip", "stop"] = "start"
    answer: Fraction = Fraction(0)


@dataclass(frozen=True)
class Export(Command):
    path: Path
    replace: bool = False


@dataclass(frozen=True)
class New(Command):
    example: str | None = None


@dataclass(frozen=True)
class Retitle(Command):
    title: str


@dataclass(frozen=True)
class Undo(Command):
    forwards: bool = False


@dataclass(frozen=True)
class Saved(Command):
    """About the saved studies. `which` is a place in their list, a title or a folder; empty means the latest."""

    action: Literal["list", "open", "delete", "delete_confirmed", "erase_confirmed"]
    which: str = ""


@dataclass(frozen=True)
class Quit(Command):
    pass


@dataclass(frozen=True)
class Then(Command):
    """More of the person's text, to be understood once the commands before it have been carried out."""

    text: str


@dataclass(frozen=True)
class Tell(Command):
    """Something to say that changes nothing, such as how a unit was converted."""

    key: str
    facts: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Refuse(Command):
    problem: LeastwiseError


@dataclass(frozen=True)
class Answered(Command):
    """A language model's prose, whose figures have been checked."""

    prose: str


Reading = tuple[Command, ...]


@dataclass(frozen=True)
class Choose(Command):
    readings: tuple[Reading, ...]
    prompt: Tell = Tell("choose")
    labels: tuple[str | Tell, ...] = ()  # where the commands' own descriptions will not do


@dataclass(frozen=True)
class Confirm(Command):
    reading: Reading
    prompt: Tell = Tell("confirm")


@dataclass(frozen=True)
class Suppose(Command):
    """A reading carried out under another model or without some rows, on a copy of the study."""

    reading: Reading
    model: Model | None = None
    rows_left_out: tuple[int, ...] = ()


@dataclass(frozen=True)
class Story(Command):
    """A word problem, to be confirmed before it becomes a study."""

    names: tuple[str, str]
    rows: tuple[tuple[Value, ...], ...]
    questions: tuple[Asked, ...]
    unused: tuple[str, ...]


@dataclass(frozen=True)
class Unsure(Command):
    """Text that was not understood, with the nearest things that could be done."""

    text: str
    nearest: tuple[Reading, ...]


@dataclass(frozen=True)
class Context:
    pending: Choose | Confirm | AskCase | None = None
    begun_rows: BegunRows = ()
    just_deleted: tuple[str, ...] = ()  # the folders of studies deleted since the last change, for undo
    last_asked: tuple[Asked, ...] = ()
    last_row: int | None = None
    last_was: Role | Literal["edit", "removal", None] = None
    entering: bool = True  # whether pairs are still being collected, before the first look at the fit
    summary: Mapping[str, Fraction] = field(default_factory=dict)  # homework figures, perhaps not yet all
    guess_error: Fraction | None = None  # of the last guessed line, while that game is on
    guessing: bool = False
    quiz_item: int | None = None
    quiz_tries: int = 0
