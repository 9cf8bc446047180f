"""One clause, with all that is needed to turn it into commands."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from leastwise_assistant.commands import Context, Reading
from leastwise_assistant.study import Study
from leastwise_assistant.understand.roles import Evidence, Placed, weigh
from leastwise_assistant.understand.sentence import Sentence


@dataclass(frozen=True)
class Request:
    typed: str
    sentence: Sentence
    study: Study
    context: Context

    @cached_property
    def options(self) -> dict[int, dict[int, tuple[Placed, Evidence]]]:
        """For each number's place in the sentence, the columns that it could belong to."""
        return {place: weigh(self.sentence, place, self.study) for place in self.sentence.numbers}


# Gives no commands where the sentence lacks what the request needs.
Binder = Callable[[Request], Reading]


def notes(placed: Iterable[Placed]) -> Reading:
    return tuple(item.note for item in placed if item.note)
