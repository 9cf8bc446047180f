"""The change in y that goes with a change in x: "for 3 more hours", "from 2016 to 2022", "per decade"."""

from fractions import Fraction

from leastwise.data.units import conversion, find_unit
from leastwise.figures.request import Request
from leastwise_assistant.commands.figures import FindFigures
from leastwise_assistant.understand.frames.figures.slots import Slots, in_steps_of_x
from leastwise_assistant.understand.frames.frame import Frame, binder
from leastwise_assistant.understand.frames.relative import NO_START, as_a_change, with_comparatives
from leastwise_assistant.understand.hearing.chances import CLEAR, heard
from leastwise_assistant.understand.ranking.parses import Parse
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Found
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_prompts import lookup

_EARLIEST_YEAR = 1500
_OF_A_CHANGE = ("slope", "change", "change_interval", "percent_change", "x_change")


def predictor_name(clause: Clause, column: int) -> str:
    """A lone predictor's coefficient needs no name."""
    return clause.study.variable(column).name if len(clause.study.xs) > 1 else ""


def _moved_column(clause: Clause, place: int) -> int | None:
    """x, unless the number's unit or neighbours say y. Nearness tells nothing about a difference."""
    study, stated = clause.study, {column: found.evidence.stated for column, found in clause.stated[place].items()}
    for column in stated:
        if pattern("moved_by").search(clause.sentence.around(place, column)):
            return column
    named = [column for column in clause.sentence.columns if column in study.xs]
    firmest = max((column for column in stated if column in study.chosen), key=stated.__getitem__, default=None)
    if firmest is not None and clause.stated[place][firmest].evidence.is_firm:
        return firmest
    return study.xs[0] if len(study.xs) == 1 else named[0] if len(named) == 1 else None


def _size(slots: Slots, place: int, column: int) -> Fraction | None:
    clause = slots.clause
    quantity, variable = clause.sentence.numbers[place], clause.study.variable(column)
    if quantity.moment or (quantity.unit == find_unit("%") and not variable.is_percentage):
        return None
    if clause.study.amounts(column).is_calendar and not quantity.unit and quantity.amount > _EARLIEST_YEAR:
        return None  # "by 2030"
    if quantity.unit and quantity.unit.name in lookup("units.only_spoken") and not variable.unit:
        return None  # "a decade" is not 1 of anything
    if variable.kind == "number":
        return slots.take(place, column)
    factor = conversion(quantity.unit, variable.unit) if quantity.unit and variable.unit else None
    slots.claimed += [clause.sentence.tokens[place].span] if factor else []
    return factor and quantity.amount * factor


def _asking_words(clause: Clause) -> list[Span]:
    return [found.span() for found in clause.sentence.find("asks_a_change")]


def _by_a_step(slots: Slots, found: Found) -> Request | None:
    clause, (place,) = slots.clause, found.numbers()
    rest = clause.sentence.without([found.span()])
    is_a_rate = rest.has("asks_a_rate") and clause.sentence.before(clause.sentence.tokens[place].span, "for_each")
    is_asked = is_a_rate or rest.has("asks_a_change") or any(t.value in _OF_A_CHANGE for t in rest.of_kind("figure"))
    # After an estimate, "adding 4" counts on from there.
    is_a_step = clause.context.last_was != "x" and pattern("only_a_step").search(found.match[0])
    if found["span"] and not (rest.has("asks_by_how_much") and clause.sentence.numbers[place].unit):
        return None  # "in 5 years" mostly says when
    is_a_period = found["span"] and clause.study.amounts(clause.study.xs[0]).is_calendar
    column = clause.study.xs[0] if is_a_period else _moved_column(clause, place)
    if not (is_asked or is_a_step) or column is None:
        return None
    if column == clause.study.y and not rest.has("asks_how_much_more"):
        return None  # "when has it dropped by 30?" asks for an x, and not for a change in x
    if column == clause.study.y and heard(clause)["figure.change"] > CLEAR > heard(clause)["other"]:
        return None  # a change in y is asked for, so the step cannot be one
    if (size := _size(slots, place, column)) is None:
        return None
    slots.claimed += [found.span(), *_asking_words(clause)]
    change = -size if clause.sentence.has_at("a_step_down", place) else size
    if column == clause.study.y:
        return Request("x_change", change=change)
    name = predictor_name(clause, column)
    return (
        Request("slope", coefficient=name)
        if found["worth"] and size == 1
        else Request("change", change=change, coefficient=name)
    )


def _by_a_lone_number(slots: Slots, found: Found) -> Request | None:
    """Where a change in y is asked for outright, the one amount of x is the change in x."""
    clause, (place,) = slots.clause, found.numbers()
    if slots.free != [place] or not clause.sentence.has("asks_by_how_much") or len(clause.study.xs) > 1:
        return None
    x = clause.stated[place].get(clause.study.xs[0])
    if not (x and x.evidence.is_firm) or (size := _size(slots, place, clause.study.xs[0])) is None:
        return None
    slots.claimed += _asking_words(clause)
    return Request("change", change=-size if clause.sentence.has_at("a_step_down", place) else size)


def _between_two(slots: Slots, found: Found) -> Request | None:
    clause, x = slots.clause, slots.clause.study.xs[0]
    if len(clause.study.xs) > 1 or not clause.sentence.has("asks_a_change") or any(map(slots.is_of_y, found.numbers())):
        return None
    slots.claimed += _asking_words(clause)
    start, end = (slots.take(place, x) for place in found.numbers()[:: -1 if found["than"] else 1])
    figure = "percent_change" if clause.sentence.has("by_what_percent") else "change"
    return None if start is None or end is None else Request(figure, x=(start,), to_x=(end,))


def _for_one_unit(slots: Slots, found: Found) -> Request | None:
    clause, sentence = slots.clause, slots.clause.sentence
    token = sentence.tokens[found.places("unit")[0]]
    is_a_rate = found["extra"].strip() not in ("", "single") or sentence.has("a_rate_verb")
    if not sentence.has("asks_a_rate") or (found["weak"] and not is_a_rate):
        return None
    if not is_a_rate and (found.match[0].startswith(("each", "every")) or sentence.has("a_summary_per")):
        return None
    column = token.column if token.column is not None else clause.study.xs[0]
    size = in_steps_of_x(clause, column, token.text)
    is_of_x = bool(found["extra"]) and len(clause.study.xs) == 1 and not clause.study.variable(column).unit
    if column not in clause.study.xs or not (token.column is not None or size or token.text == "unit" or is_of_x):
        return None
    slots.claimed.append(found.span())
    name = predictor_name(clause, column)
    return Request("slope", coefficient=name) if size in (None, 1) else Request("change", coefficient=name, change=size)


@binder("relative")
def bind_relative(clause: Clause, parse: Parse) -> Frame | None:
    """A change in x is counted from the last question if there was one, and else asks how much y changes."""
    if clause.sentence.has("bids_a_removal"):
        return None
    counted, slots = as_a_change(clause), Slots(clause)
    if counted and counted is not NO_START:
        return counted
    column = _moved_column(clause, slots.free[0]) if len(slots.free) == 1 and clause.study.has_roles else None
    is_heard = column is not None and heard(clause)["figure.change"] > CLEAR
    if column is None or column not in clause.study.xs or not (is_heard or clause.sentence.has("asks_what_it_adds")):
        return NO_START
    (place,) = slots.free
    is_a_value = clause.sentence.has_at("a_point_in_time", place) or not with_comparatives(clause.sentence).has(
        "of_a_difference"
    )
    if is_a_value or (size := _size(slots, place, column)) is None:
        return None
    change = -size if clause.sentence.has_at("a_step_down", place) else size
    request = Request("change", change=change, coefficient=predictor_name(clause, column))
    terms = (term for term in clause.sentence.terms if term.value in _OF_A_CHANGE)
    return Frame((*slots.told, FindFigures((request,))), (*slots.claimed, *terms))


def _names_a_predictor(clause: Clause, found: Found) -> bool:
    units = [clause.study.variable(x).unit for x in clause.study.xs]
    return any(unit and find_unit(found.tokens[place].text) == unit for place in found.places() for unit in units)


def read_change(slots: Slots) -> Request | None:
    sentence = with_comparatives(slots.clause.sentence)
    ways = {"a_step": _by_a_step, "two_ends": _between_two, "per_unit": _for_one_unit, "an_amount": _by_a_lone_number}
    for name, read in ways.items():
        # Of "words per minute" and "each week", the one in x's own unit is meant.
        for found in sorted(sentence.find(name), key=lambda own: not _names_a_predictor(slots.clause, own)):
            if set(found.numbers()) <= set(slots.free) and (request := read(slots, found)):
                return request
    return None
