"""What a conversation remembers of figures: those given in place of data, the last ones asked for, and the quiz."""

from dataclasses import dataclass, field, replace

from leastwise.document.steps import Step
from leastwise.figures.request import Known, Request
from leastwise_assistant.study import Study


@dataclass(frozen=True)
class Asking:
    """Requests, with what they were answered from."""

    requests: tuple[Request, ...]
    study: Study
    known: Known


@dataclass(frozen=True)
class QuizState:
    requests: tuple[Request, ...]
    place: int = 0
    tries: int = 0


@dataclass(frozen=True)
class Homework:
    known: Known = field(default_factory=Known)
    beside: Study | None = None  # the study as it was when the figures were given
    last: Asking | None = None
    explained: tuple[Step, ...] = ()  # their working, once "how?" has been asked
    quiz: QuizState | None = None

    def known_in(self, study: Study) -> Known:
        """Known figures answer the questions until the data changes."""
        return self.known if self.beside and same_data(self.beside, study) else Known()

    def after_edit(self, before: "Homework") -> "Homework":
        """Answers and a quiz from before the turn that changed the data were about other data."""
        kept = replace(self, last=None, explained=()) if self.last is before.last else self
        return replace(kept, quiz=None) if self.quiz is before.quiz else kept


def same_data(first: Study, second: Study) -> bool:
    columns = [[series.column for series in study.columns] for study in (first, second)]
    return not (first.size or second.size) or columns[0] == columns[1]
