"""What a frame left unused, and the reading that owns up to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from leastwise.data.text import one_line
from leastwise.figures.sheet import FIGURES
from leastwise.model.choice import FAMILIES, Model
from leastwise_assistant.commands import Ask, Command, Edit, Reading, Show, Tell, Unanswered, UseColumns, deeds
from leastwise_assistant.commands.figures import FindFigures
from leastwise_assistant.commands.terms import UseFormula, UseRows
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.frames.models import form_of, named_model
from leastwise_assistant.understand.gate.restrictions import restrictions
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.quantities import Quantity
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


def _is_given(clause: Clause, span: Span) -> bool:
    """Whether it only describes the study as it stands."""
    study = clause.study
    match span.kind:
        case "column":
            return span.value in study.chosen
        case "model":
            is_a_polynomial = span.value == "polynomial"  # whose degree counts too
            return (
                named_model(clause)[0] == study.model_in_use
                if is_a_polynomial
                else span.value == study.model_in_use.name
            )
        case "formula":
            return form_of(str(span.value), study) == study.model_in_use.name
        case "method" if span.value == "control":
            named = set(clause.sentence.only(clause.sentence.places_of(replace(span, stop=span.stop + 3))).columns)
            return len(study.xs) > 1 and bool(named) and named <= set(study.xs)
        case "unadjusted":
            return len(study.xs) == 1
        case "fitting":
            return span.value in ("constant" if study.model.intercept else "origin", "logs")
    return not {span.kind, f"{span.kind}.{span.value}"}.isdisjoint(lookup("lexicon.idle"))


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


def _names_the_cases(clause: Clause, span: Span, place: int) -> bool:
    """ "A runner who trains 38 km" is any row, though a column of names is headed "runner"."""
    levels = clause.study.variable(int(str(span.value))).levels
    return bool(levels) and (len(levels) == clause.study.size or clause.sentence.has_at("any_case", place))


def _is_through_the_origin(sentence: Sentence) -> bool:
    return any(term.value == "origin" for term in sentence.of_kind("fitting"))


def _is_excused(clause: Clause, span: Span, frame: Frame) -> bool:
    sentence, is_edit = clause.sentence, any(isinstance(command, Edit) for command in deeds(frame.reading))
    place, is_background = sentence.places_of(span)[0], clause.is_background(span, frame.claimed)
    if span.kind == "figure" and sentence.before(span, "not_wanted"):
        return True
    if span.kind == "figure" and (value := sentence.after(span, "given_a_value")):
        return value.span().stop in (claim.stop for claim in frame.claimed)  # the t of "at t = 5" is a variable
    used = [*frame.claimed, *(other for other in sentence.of_kind("column") if other.lies_in(frame.claimed))]
    is_repeated = any(_same_value(span, other) for other in used)
    if span.kind not in ("number", "row", "column"):
        always_counts = span.kind in ("rounding", "dilution")
        is_an_aside = is_background and not always_counts and not sentence.before(span, "wished_for")
        return is_an_aside or (is_repeated and bool(sentence.before(span, "in_other_words")))
    if is_repeated or sentence.has_at("disowned", place) or sentence.has_at("only_a_heading", place):
        return True
    if span.kind == "column" and clause.study.amounts(int(str(span.value))).is_calendar and not is_edit:
        return is_background or sentence.has_at("one_period", place)  # "a cold month" is a case, and not that column
    if isinstance(span.value, Quantity) and not span.value.amount and _is_through_the_origin(sentence):
        return True  # "zero staff close zero tickets, so…"
    if span.kind == "column" and not is_edit and _names_the_cases(clause, span, place):
        return True
    if span.kind != "number":
        return is_background or (span.kind == "row" and span.length == 1)  # "last" alone is seldom a row
    if (
        not clause.is_addressed(span)
        and sentence.has_at("only_a_label", place)
        and any(claim.kind == "number" for claim in frame.claimed)
    ):
        return True
    is_tied = any(candidate.evidence.is_firm for candidate in clause.stated[place].values())
    describes_the_case = not is_edit and sentence.has_at("of_the_case", place)
    return clause.is_mere_count(place) or (is_background and not is_tied and not describes_the_case)


def _same_value(span: Span, other: Span) -> bool:
    if isinstance(span.value, Quantity) and isinstance(other.value, Quantity):
        return span.value.amount == other.value.amount and (
            span.value.unit in (None, other.value.unit) or not other.value.unit
        )
    return (span.kind, span.value) == (other.kind, other.value)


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


def _is_a_missing_part(clause: Clause, span: Span, frame: Frame) -> bool:
    """Half a filter picks other rows, and half a list of predictors is another model."""
    piece = next(piece.extent for piece in clause.sentences if piece.extent.stop > span.start)
    is_beside = any(map(piece.meets, frame.claimed))
    is_chosen = any(isinstance(command, UseRows | UseColumns | UseFormula) for command in deeds(frame.reading))
    return is_chosen and is_beside and span.kind in ("number", "column", "level")


def _left_over(clause: Clause, frame: Frame) -> Iterator[Unused]:
    sentence, commands = clause.sentence, deeds(frame.reading)
    accounted = [span for span in sentence.spans if any(is_shown_by(span, command) for command in commands)]
    used = [*frame.claimed, *accounted]
    for span in sentence.spans:
        is_wanted = _asks_for_the_equation(clause, span, commands) or _is_set_aside(clause, span, commands)
        is_given = _is_given(clause, span) and not is_wanted
        if not (span.lies_in(used) or is_given or _is_excused(clause, span, frame)):
            yield Unused(span, _reason(span), _is_a_missing_part(clause, span, frame))
    if commands and clause.study.model_in_use == Model.of("linear"):
        logged = (found.span() for found in sentence.find("a_logged_column"))
        yield from (Unused(replace(span, kind="method"), "other") for span in logged if not _is_heeded(span, frame))
    if commands and all(isinstance(command, Show) for command in commands):
        yield from (Unused(replace(span, kind="figure"), "figure") for span in _column_figures(sentence, used))
    if commands and not any(is_shown_by(sentence.extent, command) for command in commands):
        yield from (Unused(span, reason) for span, reason in restrictions(clause, frame))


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
