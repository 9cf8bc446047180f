"""The spans that a frame need not claim, since they only describe the study or stand in the background."""

from dataclasses import replace
from itertools import product

from leastwise_assistant.commands import (
    Edit,
    deeds,
)
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.frames.models import form_of, named_model
from leastwise_assistant.understand.hearing.pieces import weighed_pieces
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.quantities import Quantity
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.words import is_slip, plain, split, stem
from leastwise_prompts import lookup

_NEAR = -1  # to a column's values
_NO_ASIDE = 0.2  # a piece's chance of being one


def is_given(clause: Clause, span: Span) -> bool:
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


def _names_the_cases(clause: Clause, span: Span, place: int) -> bool:
    """ "A runner who trains 38 km" is any row, though a column of names is headed "runner"."""
    levels = clause.study.variable(int(str(span.value))).levels
    return bool(levels) and (len(levels) == clause.study.size or clause.sentence.has_at("any_case", place))


def is_called_by_name(clause: Clause, column: Span) -> bool:
    said, name = clause.sentence.words_of([column]), clause.study.variable(int(str(column.value))).name
    pairs = product(said, split(plain(name).replace("_", " ")))
    return any(stem(word) == stem(known) or known.startswith(word) or is_slip(word, known) for word, known in pairs)


def _is_through_the_origin(sentence: Sentence) -> bool:
    return any(term.value == "origin" for term in sentence.of_kind("fitting"))


def _is_surely_no_aside(clause: Clause, span: Span) -> bool:
    return any(own.aside < _NO_ASIDE and own.words.extent.meets(span) for own in weighed_pieces(clause))


def is_excused(clause: Clause, span: Span, frame: Frame) -> bool:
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
    if span.kind == "column" and not is_called_by_name(clause, span) and not is_edit:
        return True  # a guess at a spare column is judged as an unknown word is
    if span.kind == "row" and any(span.meets(found.span()) for found in sentence.find("leaving_out")):
        return False
    if span.kind == "row" and span.length > 1 and _is_surely_no_aside(clause, span):
        return False
    if span.kind != "number":
        return is_background or (span.kind == "row" and span.length == 1)  # "last" alone is seldom a row
    if (
        not clause.is_addressed(span)
        and sentence.has_at("only_a_label", place)
        and any(claim.kind == "number" for claim in frame.claimed)
    ):
        return True
    evidence = [candidate.evidence for candidate in clause.stated[place].values()]
    is_tied = any(own.is_firm or (own.nearness > _NEAR and _is_surely_no_aside(clause, span)) for own in evidence)
    describes_the_case = not is_edit and sentence.has_at("of_the_case", place)
    return clause.is_mere_count(place) or (is_background and not is_tied and not describes_the_case)


def _same_value(span: Span, other: Span) -> bool:
    if isinstance(span.value, Quantity) and isinstance(other.value, Quantity):
        return span.value.amount == other.value.amount and (
            span.value.unit in (None, other.value.unit) or not other.value.unit
        )
    return (span.kind, span.value) == (other.kind, other.value)
