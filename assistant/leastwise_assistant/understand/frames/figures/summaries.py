"""A column's own figure over some of its rows: "the average grade of those with more than 3 absences"."""

from leastwise.figures.sheet import FIGURES
from leastwise_assistant.commands import Command
from leastwise_assistant.commands.figures import FindFigures
from leastwise_assistant.commands.terms import Among
from leastwise_assistant.study import Study
from leastwise_assistant.understand.frames.conditions import (
    Condition,
    by_comparison,
    by_level,
    by_sign,
    by_value,
    distinct,
)
from leastwise_assistant.understand.frames.figures.answers import figures
from leastwise_assistant.understand.frames.filters import all_kept
from leastwise_assistant.understand.frames.frame import Frame, frame
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.span import Span, stretch


def _with_its_lead(clause: Clause, condition: Condition) -> Span:
    lead = clause.sentence.before(condition.span, "summary_lead")
    return stretch(lead.span(), condition.span) if lead else condition.span


def _is_a_stretch(sentence: Sentence, condition: Condition) -> bool:
    """ "The mean after 5 hours" is an estimate, and "the mean rise from 2 to 5" a change."""
    return not sentence.only(sentence.places_of(condition.span)).has("summary_no_stretch")


def _picks_a_group(study: Study, condition: Condition) -> bool:
    """One value of the only predictor is a place to estimate at, and the times of a series are the forecasts' own."""
    is_a_time = condition.column in study.xs and study.amounts(condition.column).is_calendar
    return not (condition.leaves_one_x or is_a_time)


def _is_of_columns(command: Command) -> bool:
    return isinstance(command, FindFigures) and all(FIGURES[own.figure].about == "column" for own in command.requests)


@frame()
def of_some_rows(clause: Clause) -> Frame | None:
    study, sentence = clause.study, clause.sentence
    if not study.size or sentence.has("summary_is_forecast"):
        return None
    compared = [own for own in by_comparison(clause) if _is_a_stretch(sentence, own)]
    values = [own for own in by_value(clause) if _picks_a_group(study, own)]
    by_size = [*compared, *by_sign(clause), *values]
    if not by_size:
        return None
    conditions = distinct([*by_level(clause), *by_size])
    spans = [_with_its_lead(clause, condition) for condition in conditions]
    rest = sentence.without(spans)
    inner = figures(clause.with_only(rest)) if rest.tokens and not rest.numbers else None
    if not inner or not all(map(_is_of_columns, inner.reading)):
        return None
    return Frame((Among(inner.reading, all_kept(sentence, conditions)),), (*inner.claimed, *spans))
