"""What the conversation remembers between turns."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from leastwise.model.choice import Model
from leastwise_assistant.commands.asking import AskCase
from leastwise_assistant.commands.base import Reading
from leastwise_assistant.commands.choices import Choose, Confirm
from leastwise_assistant.homework import Homework
from leastwise_assistant.study import Asked, BegunRows, Role

Job = tuple[tuple[int, ...], int | None, Model]  # the predictors, the response and the model


@dataclass(frozen=True)
class Context:
    pending: Choose | Confirm | AskCase | None = None
    begun_rows: BegunRows = ()
    just_deleted: tuple[str, ...] = ()  # the folders of studies deleted since the last change, for undo
    last_asked: tuple[Asked, ...] = ()
    last_question: Reading = ()  # for "and to two places?"
    last_words: str = ""  # those of the last turn, if it only asked, for "and in 2024?"
    subject: frozenset[str] = frozenset()  # the stems of the words in the exercise that is being worked
    vouched: frozenset[str] = frozenset()  # those of the words that the person has said make no difference
    last_row: int | None = None
    last_was: Role | Literal["edit", "removal", None] = None
    entering: bool = True  # whether pairs are still being collected, before the first look at the fit
    homework: Homework = field(default_factory=Homework)
    guess_error: Fraction | None = None  # of the last guessed line, while that game is on
    guessing: bool = False
    extended: tuple[str, str] = ("", "")  # the formula before and after terms were last added
    simplified: tuple[Job, Job] | None = None  # before and after a filter took a predictor out

    @property
    def awaited(self) -> int:
        """How many values would finish the rows that have been begun."""
        return len(self.begun_rows[0]) if self.begun_rows else 0
