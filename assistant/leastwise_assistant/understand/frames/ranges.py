"""A range asks for each step in it: "January to June", "the next 12 months", "from 10 to 50 in fives"."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import count, takewhile

import numpy as np

from leastwise.data.dates import month_of, months_later
from leastwise.data.units import conversion, find_unit
from leastwise.limits import MOST, enforce
from leastwise_assistant.commands import Ask, Reading, Tell, Unanswered
from leastwise_assistant.study import Study
from leastwise_assistant.understand.frames.asking import asked_of
from leastwise_assistant.understand.frames.frame import Frame, cannot, frame
from leastwise_assistant.understand.frames.relative import later
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.quantities import Quantity
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.spans.values import dimension
from leastwise_prompts import lookup

_MOST_UNASKED = 36  # steps, where the person gives no size for them
_SHORTEST_MONTH = 28

Walk = Callable[[Fraction, int], Fraction]  # from a start, and a count of steps, to a value


def _by(size: Fraction) -> Walk:
    return lambda start, steps: start + steps * size


def _pace(study: Study, column: int) -> Walk:
    """The data's own step, where it has one; else a step of one."""
    series = study.columns[column]
    if not (series.known and series.known.span and study.amounts(column).is_calendar):
        return _by(Fraction(1))
    gaps = np.diff(np.unique(series.known.floats()))
    usual = Fraction(float(np.median(gaps))).limit_denominator(1000)
    if series.variable.kind == "date" and usual >= _SHORTEST_MONTH:
        months = round((month_of(series.known.high) - month_of(series.known.low)) / len(gaps))
        return lambda start, steps: months_later(start, steps * max(months, 1))
    return _by(usual if np.ptp(gaps) == 0 or series.variable.kind == "date" else Fraction(1))


def _stated_step(clause: Clause, column: int) -> tuple[Walk, Span] | None:
    study, sentence = clause.study, clause.sentence
    for found in sentence.find("step_size"):
        word = sentence.tokens[found.places()[-1]].text
        sizes = [sentence.numbers[place] for place in found.numbers()]
        size = sizes[0] if sizes else Quantity(Fraction(lookup("lexicon.steps").get(word, 1)), find_unit(word))
        own = study.variable(column).unit
        if (unit := size.unit) and own and column in study.xs and conversion(unit, own):
            return (lambda start, steps: later(study, start, steps * size.amount, unit)), found.span()  # noqa: B023
        if sizes and study.variable(column).measure.scale > 1 and (placed := clause.value(found.numbers()[0], column)):
            size = Quantity(placed.amount)
        if size.amount > 0 and (sizes or word in lookup("lexicon.steps")):
            return _by(size.amount), found.span()
    return None


def _up_to(walk: Walk, start: Fraction, end: Fraction, first: int = 0) -> list[Fraction]:
    values = (walk(start, steps) for steps in range(first, first + MOST["estimates"] + 1))
    return list(takewhile(lambda value: value <= end, values))


def _in_round_steps(study: Study, column: int, low: Fraction, high: Fraction) -> list[Fraction]:
    """Both ends, and between them the data's own steps, or else round ones."""
    values = _up_to(_pace(study, column), low, high)
    if study.variable(column).kind == "number" and (len(values) > _MOST_UNASKED or values[-1] != high):
        finest = Fraction(1, 10 ** len(str(max(low.denominator, high.denominator) - 1)))
        sizes = (finest * 10**power * factor for power in count() for factor in (1, 5))
        values = _up_to(_by(next(size for size in sizes if (high - low) / size <= _MOST_UNASKED / 2)), low, high)
    return list(dict.fromkeys([*values, high]))


def _each(clause: Clause, column: int, values: Sequence[Fraction]) -> Reading:
    enforce("estimates", len(values))
    ask = Ask(tuple(asked_of(clause.study, column, value) for value in values))
    return (Unanswered((Tell("unanswered.total"),)), ask) if clause.sentence.has("in_total") else (ask,)


def _can_range(clause: Clause) -> bool:
    return len(clause.study.xs) == 1 and clause.study.size > 1 and not clause.sentence.has("orders_an_edit")


@frame(yields_to=("limit", "derive", "remove", "keep_only"))
def from_one_to_another(clause: Clause) -> Frame | None:
    study, sentence = clause.study, clause.sentence
    found = next(iter(sentence.find("value_range")), None)
    if not (found and _can_range(clause)) or sentence.before(found.span(), "moving"):
        return None
    if sentence.has("onwards_to") or sentence.has("asks_for_a_change_outright"):
        return None
    ends, y = found.numbers(), study.chosen[-1]
    firm = {column for end in ends for column, found in clause.stated[end].items() if found.evidence.is_firm}
    is_y = firm == {y}
    column = y if is_y else study.xs[0]
    first, last = (clause.value(end, column) for end in ends)
    step = _stated_step(clause, column)
    is_timed = study.amounts(column).is_calendar or dimension(study, column) == "time"
    is_a_period = (
        is_timed
        and not sentence.has("edit_words")
        and (study.amounts(column).is_calendar or sentence.columns == [column])
    )
    if not (first and last and (step or ((is_a_period or sentence.has("wants_values")) and not found["between"]))):
        return None
    start, end = first.amount, last.amount
    if end < start and sentence.numbers[ends[1]].moment and study.variable(column).kind != "date":
        end += 12  # "November to February"
    low, high = sorted((start, end))
    values = _up_to(step[0], low, high) if step else _in_round_steps(study, column, low, high)
    claimed = (found.span(), step[1]) if step else (found.span(),)
    return Frame(_each(clause, column, values if start <= end else values[::-1]), claimed)


@frame()
def onwards_to(clause: Clause) -> Frame | None:
    """ "Every five years up to 2050" goes back from there to the end of the data."""
    study, found = clause.study, next(iter(clause.sentence.find("onwards_to")), None)
    if not (found and _can_range(clause) and (known := study.columns[study.xs[0]].known)):
        return None
    step, end = _stated_step(clause, study.xs[0]), clause.value(found.numbers()[-1], study.xs[0])
    if not (step and end and end.amount > known.high):
        return None
    back = (step[0](end.amount, -steps) for steps in range(MOST["estimates"] + 1))
    values = list(takewhile(lambda value: value > known.high, back))
    return Frame(_each(clause, study.xs[0], values[::-1]), (found.span(),))


@frame(yields_to=("add", "derive"))
def the_next_few(clause: Clause) -> Frame | None:
    study, sentence = clause.study, clause.sentence
    found = next(iter(sentence.find("next_few")), None)
    if not (found and _can_range(clause) and (known := study.columns[study.xs[0]].known)):
        return None
    x, length = study.xs[0], sentence.numbers[found.numbers()[0]]
    if length.moment:
        return None
    if (
        length.unit
        and length.unit.dimension == "time"
        and not (study.amounts(x).is_calendar or dimension(study, x) == "time")
    ):
        return cannot("not_over_time", sentence.extent)
    step, own = _stated_step(clause, x), study.variable(x).unit
    walk = step[0] if step else _pace(study, x)
    if length.unit and own and conversion(length.unit, own):
        end = later(study, known.high, length.amount, length.unit)
        values = _up_to(walk, known.high, end, first=1) or [end]
    elif length.amount.denominator == 1 and length.amount > 0 and not (length.unit and own):
        enforce("estimates", int(length.amount))
        values = [walk(known.high, steps + 1) for steps in range(int(length.amount))]
    else:
        return None
    return Frame(_each(clause, x, values), (found.span(), step[1]) if step else (found.span(),))
