"""One clause, with all that is needed to turn it into commands."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from leastwise_assistant.commands import Context, Reading
from leastwise_assistant.study import Study
from leastwise_assistant.understand.roles import Evidence, Placed, dimension, weigh
from leastwise_assistant.understand.sentence import Sentence

_MOST_IMPLIED = 4


@dataclass(frozen=True)
class Request:
    typed: str
    sentence: Sentence
    study: Study
    context: Context

    @cached_property
    def placings(self) -> dict[int, dict[int, tuple[Placed, Evidence]]]:
        """By the place of each number, stated or implied, the columns that it could belong to."""
        implied = [(place, token.implied) for place, token in enumerate(self.sentence.tokens) if token.implied]
        amounts = dict(implied[-_MOST_IMPLIED:]) | self.sentence.numbers
        return {place: weigh(self.sentence, place, amounts[place], self.study) for place in sorted(amounts)}

    @cached_property
    def options(self) -> dict[int, dict[int, tuple[Placed, Evidence]]]:
        """The same, for the stated numbers alone."""
        return {place: self.placings[place] for place in self.sentence.numbers}

    @cached_property
    def holders(self) -> dict[int, dict[int, list[int]]]:
        """By each number's place, the rows that hold it in each column."""
        return {
            place: {c: self.study.columns[c].rows_holding(placed.amount) for c, (placed, _) in options.items()}
            for place, options in self.placings.items()
        }

    @cached_property
    def dimensions(self) -> dict[int, str | None]:
        return {column: dimension(self.study, column) for column in self.study.chosen}

    def side(self, column: int | None) -> str:
        return "y" if column == self.study.y else "x" if column in self.study.xs else "spare"


def notes(placed: Iterable[Placed]) -> Reading:
    return tuple(item.note for item in placed if item.note)
