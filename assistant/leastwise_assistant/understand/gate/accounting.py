"""What a frame left unused, and the reading that owns up to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from leastwise.data.text import one_line
from leastwise.figures.sheet import FIGURES
from leastwise.model.choice import FAMILIES, Model
from leastwise_assistant.commands import (
    Ask,
    Command,
    Edit,
    Reading,
    Show,
    Tell,
    Unanswered,
    UseColumns,
    UseModel,
    deeds,
)
from leastwise_assistant.commands.figures import FindFigures, figures_asked
from leastwise_assistant.commands.terms import UseFormula, UseRows
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.gate.excuses import is_excused, is_given
from leastwise_assistant.understand.gate.restrictions import restrictions
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.span import Span, stretch
from leastwise_prompts import lookup

_LONGEST_QUOTE = 80


@dataclass(frozen=True)
class Unused:
    span: Span
    reason: str  # names a sentence under [unanswered]
    is_a_missing_part: bool = False

    @property
    def is_asked_for(self) -> bool:
        """Without it, the rest is another question, whose answer may be offered but not given."""
        return self.is_a_missing_part or self.span.kind in lookup("lexicon.asked_for")


def is_shown_by(span: Span, command: Command) -> bool:
    """Whether the command's answer holds the thing anyway, as the table of statistics holds the slope."""
    name = type(command).__name__
    shown = lookup("lexicon.shows").get(getattr(command, "view", name), ())
    return "everything" in shown or span.kind in shown or f"{span.kind}.{span.value}" in shown


def _asks_for_the_equation(clause: Clause, span: Span, commands: Reading) -> bool:
    """Beside an estimate the equation is mostly the means, but it can be the thing asked for."""
    sentence = clause.sentence
    is_object = sentence.before(span, "as_an_object") and not sentence.after(span, "as_a_subject")
    is_estimate = any(isinstance(command, Ask) for command in commands)
    return span.value == "equation" and is_estimate and bool(is_object) and not sentence.after(span, "at_some_value")


def _is_set_aside(clause: Clause, span: Span, commands: Reading) -> bool:
    """An outlier is mostly a mere topic, but "without the outlier" says which rows an answer is from."""
    is_an_answer = any(isinstance(command, Ask | FindFigures) for command in commands)
    return span.value == "outlier" and is_an_answer and bool(clause.sentence.before(span, "setting_aside"))


def chooses(reading: Reading) -> bool:
    """Rows or terms, of which a part is not worth having."""
    return any(isinstance(command, UseRows | UseColumns | UseFormula) for command in deeds(reading))


def _reason(span: Span) -> str:
    if span.kind == "model" and span.value in FAMILIES:
        return "other"
    return span.kind if span.kind in lookup("dialogue.unanswered") else "other"


def _column_figures(sentence: Sentence, used: Sequence[Span]) -> Iterator[Span]:
    """An everyday word that stands in a figure's place, as in "the average price", is not answered by a view."""
    for hint in sentence.of_kind("hint"):
        is_of_a_column = hint.value in FIGURES and FIGURES[str(hint.value)].about == "column"
        if is_of_a_column and sentence.after(hint, "of_a_column") and not hint.lies_in(used):
            yield hint


def _is_heeded(logged: Span, frame: Frame) -> bool:
    """Whether the logarithm of a column is claimed, or plays no part in an answer."""
    is_answered = any(
        isinstance(command, Ask | FindFigures) or command == Show("fit") for command in deeds(frame.reading)
    )
    return not is_answered or replace(logged, stop=logged.start + 1).lies_in(frame.claimed)


def _answers_at_no_value(clause: Clause, frame: Frame) -> bool:
    is_an_answer = any(isinstance(own, FindFigures) or own == Show("fit") for own in deeds(frame.reading))
    return is_an_answer and not any(span.lies_in(frame.claimed) for span in clause.sentence.of_kind("number"))


def _turns_on_every_amount(clause: Clause, frame: Frame) -> bool:
    """A test does, as does a figure of data that has been supposed otherwise."""
    requests = figures_asked(deeds(frame.reading))
    is_a_test = any(FIGURES[request.figure].form == "test" and request.null for request in requests)
    is_recoded = any(request.recoding for request in requests)
    return is_a_test or is_recoded or (bool(requests) and clause.sentence.has("of_other_data"))


def _is_a_missing_part(clause: Clause, span: Span, frame: Frame) -> bool:
    """Half a filter picks other rows, and half a list of predictors is another model."""
    piece = next(piece.extent for piece in clause.sentences if piece.extent.stop > span.start)
    is_beside = any(map(piece.meets, frame.claimed))
    if span.kind == "number" and _turns_on_every_amount(clause, frame):
        return True
    if span.kind == "number" and _answers_at_no_value(clause, frame):
        return clause.is_addressed(span)  # "r at 40" asks for no r
    if span.kind == "level" and any(isinstance(command, Edit) for command in deeds(frame.reading)):
        return is_beside  # "the first zeolite row" is not the first row
    is_a_term = span.kind == "column" and any(isinstance(command, UseModel) for command in deeds(frame.reading))
    return is_beside and (is_a_term or (chooses(frame.reading) and span.kind in ("number", "column", "level")))


def _left_over(clause: Clause, frame: Frame) -> Iterator[Unused]:
    sentence, commands = clause.sentence, deeds(frame.reading)
    accounted = [span for span in sentence.spans if any(is_shown_by(span, command) for command in commands)]
    used = [*frame.claimed, *accounted]
    for span in sentence.spans:
        is_wanted = _asks_for_the_equation(clause, span, commands) or _is_set_aside(clause, span, commands)
        is_idle = is_given(clause, span) and not is_wanted
        if not (span.lies_in(used) or is_idle or is_excused(clause, span, frame)):
            yield Unused(span, _reason(span), _is_a_missing_part(clause, span, frame))
    if commands and clause.study.model_in_use == Model.of("linear"):
        logged = (found.span() for found in sentence.find("a_logged_column"))
        yield from (Unused(replace(span, kind="method"), "other") for span in logged if not _is_heeded(span, frame))
    if commands and all(isinstance(command, Show) for command in commands):
        yield from (Unused(replace(span, kind="figure"), "figure") for span in _column_figures(sentence, used))
    if commands and not any(is_shown_by(sentence.extent, command) for command in commands):
        is_needed = _turns_on_every_amount(clause, frame)
        yield from (Unused(span, reason, is_needed) for span, reason in restrictions(clause, frame))


def unused(clause: Clause, frame: Frame) -> list[Unused]:
    """In the order of the text. Of two that overlap, the one that was asked for, or else the longer."""
    kept: list[Unused] = []
    for item in sorted(_left_over(clause, frame), key=lambda item: (not item.is_asked_for, -item.span.length)):
        if not any(item.span.meets(other.span) for other in kept):
            kept.append(item)
    return sorted(kept, key=lambda item: item.span.start)


def _quote(clause: Clause, span: Span) -> str:
    """A number is quoted with the word that says what it counts, and with any that compares it."""
    if span.kind == "number":
        edges = (clause.sentence.before(span, "comparing"), clause.sentence.after(span, "counted_word"))
        span = stretch(span, *(edge.span() for edge in edges if edge))
    return one_line(clause.sentence.quote(span), _LONGEST_QUOTE)


def reasons(clause: Clause, left: Sequence[Unused]) -> tuple[Tell, ...]:
    return tuple(Tell(f"unanswered.{item.reason}", {"text": _quote(clause, item.span)}) for item in left)


def owned_up(clause: Clause, reading: Reading, left: Sequence[Unused]) -> Reading:
    """The reading, after a word on what it left unused; or only offered, if that was the thing asked for."""
    if not left:
        return reading
    if any(item.is_asked_for for item in left):
        return (Unanswered(reasons(clause, left), offers=(reading,) if deeds(reading) else ()),)
    return (Unanswered(reasons(clause, left)), *reading)


def checked(clause: Clause, frame: Frame) -> Reading:
    return owned_up(clause, frame.reading, unused(clause, frame))
