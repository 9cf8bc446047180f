"""An estimate from several predictors: which number is whose."""

from leastwise_assistant.commands import Ask, AskCase
from leastwise_assistant.study import Asked
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.spans.clause import Clause, notes
from leastwise_assistant.understand.spans.values import remoteness

_NAMED = 2  # the evidence that names a column
_NEAR = 0.7  # remoteness


def _named_column(clause: Clause, place: int) -> int | None:
    stated = {column: candidate.evidence.stated for column, candidate in clause.stated[place].items()}
    firmest = [column for column, evidence in stated.items() if evidence == max(stated.values()) >= _NAMED]
    return firmest[0] if len(firmest) == 1 else None


def _is_a_target(clause: Clause, place: int, is_alone: bool) -> bool:
    """Whether a number that names no column is a value of y."""
    study, sentence = clause.study, clause.sentence
    if clause.context.pending or study.y not in clause.stated[place]:
        return False
    seeks_an_x = any(t.column in study.xs and sentence.has_at("is_sought", at) for at, t in enumerate(sentence.tokens))
    return seeks_an_x or sentence.has("aiming") or (is_alone and clause.likeliest_column(place) == study.y)


def _shared_out(clause: Clause, loose: list[int], missing: list[int]) -> dict[int, int]:
    """One number for each missing predictor go in order; a lone one goes to the only column that it lies near."""
    if len(loose) == len(missing) or isinstance(clause.context.pending, AskCase):
        return {place: column for place, column in zip(loose, missing, strict=False) if column in clause.stated[place]}
    if len(loose) != 1:
        return {}
    values = {column: value for column in missing if (value := clause.value(loose[0], column))}
    near = [column for column, value in values.items() if remoteness(clause.study, column, value.amount) < _NEAR]
    return {loose[0]: near[0]} if len(near) == 1 else {}


def read_case(clause: Clause) -> Frame:
    study, sentence, context = clause.study, clause.sentence, clause.context
    places = [place for place in clause.stated if clause.stated[place] and not sentence.has_at("at_a_level", place)]
    columns = {place: column for place in places if (column := _named_column(clause, place)) is not None}
    loose = [place for place in places if place not in columns]
    targets = [place for place, column in columns.items() if column == study.y]
    if len(loose) == 1 and _is_a_target(clause, loose[0], is_alone=not columns):
        targets += loose
    if targets:
        target = clause.stated[targets[0]][study.chosen[-1]].placed
        return Frame((Ask((Asked("y", (target.value.amount,)),)),), sentence.spans_at(targets[:1]))
    values = dict(context.pending.values) if isinstance(context.pending, AskCase) else {}
    columns |= _shared_out(clause, loose, [x for x in study.xs if x not in values and x not in columns.values()])
    # A value in another unit is left out, so that it is asked for again; so is a second value for one column.
    place_of = {column: place for place, column in reversed(columns.items())}
    placed = {column: value for column, place in place_of.items() if (value := clause.value(place, column))}
    values |= {column: value.amount for column, value in placed.items()}
    if sentence.has("follow_up") and context.last_was == "x" and placed:
        values = dict(zip(study.xs, context.last_asked[-1].values, strict=True)) | values
    return Frame((*notes(placed.values()), AskCase(values)), sentence.spans_at(place_of[column] for column in placed))
