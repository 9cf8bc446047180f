"""Questions of the fit. Predicting and solving are one request: the number's variable sets the direction."""

import re
from fractions import Fraction
from itertools import islice

from leastwise.data.units import find_unit
from leastwise.data.values import month_after
from leastwise.document.numbers import number
from leastwise.figures.request import Request
from leastwise_assistant.commands import Ask, Choose, Confirm, Tell
from leastwise_assistant.commands.figures import FindFigures
from leastwise_assistant.study import Asked, Study
from leastwise_assistant.understand.frames.cases import read_case
from leastwise_assistant.understand.frames.frame import Frame, binder, cannot, used_by
from leastwise_assistant.understand.frames.relative import NO_START, as_a_change, counted_on
from leastwise_assistant.understand.ranking.parses import Parse
from leastwise_assistant.understand.spans.clause import Clause, notes
from leastwise_assistant.understand.spans.sentence import Found
from leastwise_assistant.understand.spans.values import Placed, dimension, likely_conversions
from leastwise_assistant.understand.text.patterns import pattern

_MOST_WITHOUT_A_WORD = 12  # values; more are likelier to be data than questions


def asked_of(study: Study, column: int, amount: Fraction) -> Asked:
    return Asked("y" if column == study.y else "x", (amount,))


def _of_a_spare_column(clause: Clause) -> Frame | None:
    for candidates in clause.stated.values():
        for column, (_, evidence) in candidates.items():
            if column not in clause.study.chosen and evidence.is_firm:
                return cannot("not_in_use", clause.sentence.extent, name=clause.study.variable(column).label)
    return None


@binder("ask")
def bind_ask(clause: Clause, parse: Parse) -> Frame | None:
    study = clause.study
    if spare := _of_a_spare_column(clause):
        return spare
    if not study.has_roles:
        return None
    if len(study.xs) > 1 and not clause.context.pending and _names_a_year_alone(clause):
        return cannot("not_over_time", clause.sentence.extent)
    is_plain = parse.uses and not any(clause.sentence.has_at("a_difference", use.place) for use in parse.uses)
    if not (is_plain and len(clause.stated) > 1) and (change := as_a_change(clause)):
        return change
    if len(study.xs) > 1:
        return read_case(clause)
    return counted_on(clause) or _at_values(clause, parse)


def _at_values(clause: Clause, parse: Parse) -> Frame:
    if not parse.uses or (column := parse.uses[0].column) is None:
        return cannot("which_value")
    if len(parse.uses) > _MOST_WITHOUT_A_WORD and not any(token.is_word for token in clause.sentence.tokens):
        return cannot("which_value")
    if all(clause.sentence.has_at("so_many_of_them", use.place) for use in parse.uses):
        return cannot("which_value")
    lengths = (clause.sentence.numbers.get(use.place) for use in parse.uses)
    if clause.study.amounts(column).is_year and any(
        length and length.unit and length.amount < 1000 for length in lengths
    ):
        return NO_START  # among calendar years, "10 years" is no year
    if any(_is_a_time_alone(clause, use.place, column) for use in parse.uses):
        return cannot("not_over_time", clause.sentence.extent)
    # The three of "three packages: 10, 25 and 45" is none of them.
    uses = [use for use in parse.uses if use.place not in clause.stated or not clause.is_mere_count(use.place)]
    placed = {use.place: clause.possible[use.place][column].placed for use in (uses if uses[1:] else parse.uses)}
    claimed = used_by(clause, parse)
    for place, value in placed.items():
        if value.foreign and value.converted is None:
            return cannot("other_unit", *claimed, **_about_units(clause, place, column))
        if doubt := _doubt(clause, place, column, value, is_alone=len(placed) == 1):
            return Frame((doubt,), (clause.sentence.tokens[place].span,))
    questions = dict.fromkeys(asked_of(clause.study, column, amount) for amount in _in_order(clause, column, placed))
    if column == clause.study.y and (line := _other_line(clause)):
        requests = (Request("x_on_y_estimate", y=value.amount) for value in placed.values())
        return Frame((*notes(placed.values()), FindFigures(tuple(requests))), (*claimed, line[0].span()))
    reading = (*notes(placed.values()), Ask(tuple(questions)))
    is_at_odds = any(pattern("asks_for_itself").search(clause.sentence.around(place, column)) for place in placed)
    return Frame((Confirm(reading),) if is_at_odds else reading, claimed)


def _in_order(clause: Clause, column: int, placed: dict[int, Placed]) -> list[Fraction]:
    """After data for January to June, the March of "September and March" is next year's."""
    amounts, known = list[Fraction](), clause.study.columns[column].known
    for place, value in placed.items():
        moment = clause.sentence.numbers[place].moment if place in clause.stated else None
        runs_on = amounts and known and moment and moment.kind == clause.study.variable(column).kind == "month"
        amounts.append(month_after(amounts[-1], value.amount, known) if runs_on else value.amount)
    return amounts


def _names_a_year_alone(clause: Clause) -> bool:
    return any(all(_is_a_time_alone(clause, place, x) for x in clause.study.xs) for place in clause.stated)


def _is_a_time_alone(clause: Clause, place: int, column: int) -> bool:
    """ "In 2024" names no value of ad spend."""
    study, text = clause.study, clause.sentence.tokens[place].text
    is_a_year = re.fullmatch(r"(?:19|20)\d\d", text) and clause.sentence.has_at("during_a_year", place)
    has_a_calendar = any(study.amounts(other).is_calendar for other in range(len(study.columns)))
    is_no_time = has_a_calendar or dimension(study, column) not in (None, "time")
    return bool(is_a_year) and is_no_time and column in study.xs and not study.amounts(column).is_calendar


def _other_line(clause: Clause) -> list[Found]:
    """The words that call for the line of x on y: by its fitness, or as the one that was just found."""
    last = clause.context.homework.last
    was_found = last and last.requests[-1].figure == "x_on_y"
    return clause.sentence.find("the_appropriate_line") or (clause.sentence.find("by_that_line") if was_found else [])


def _about_units(clause: Clause, place: int, column: int) -> dict[str, str]:
    variable = clause.study.variable(column)
    text = clause.sentence.quote(clause.sentence.tokens[place].span)
    return {"text": text, "name": variable.label, "unit": variable.unit_text}


def _from_its_start(clause: Clause, place: int, value: Placed) -> Fraction | None:
    """The y that "kills 75%" or "down to 10%" would mean, where y falls. Where it rises, it is the loss itself."""
    study, sentence, quantity = clause.study, clause.sentence, clause.sentence.numbers.get(place)
    if not (quantity and quantity.unit == find_unit("%") and 0 < quantity.amount < 100):
        return None
    is_lost, analysis = sentence.has_at("a_share_lost", place), study.analysis_if_any()
    if not (analysis and (is_lost or sentence.has_at("a_share_left", place))):
        return None
    start, end = (analysis.fit.at((x,)) or Fraction(0) for x in (analysis.data.xs[0].low, analysis.data.xs[0].high))
    if start <= end:
        return None
    is_a_share = study.variable(study.chosen[-1]).is_percentage or value.amount != quantity.amount
    whole = 100 * value.amount / quantity.amount if is_a_share else Fraction(f"{float(start):.4g}")
    return whole * (100 - quantity.amount if is_lost else quantity.amount) / 100


def _doubt(clause: Clause, place: int, column: int, value: Placed, is_alone: bool) -> Confirm | Choose | None:
    """The question to ask first, where a number's unit or the order of a date is in doubt."""
    study, token = clause.study, clause.sentence.tokens[place]

    def ask(amount: Fraction) -> tuple[Ask]:
        return (Ask((asked_of(study, column, amount),)),)

    if value.foreign:
        facts = _about_units(clause, place, column) | {
            "value": study.amounts(column).to_four_digits(value.amount).amount(value.amount)
        }
        return Confirm(ask(value.amount), Tell("convert", facts))
    known = study.columns[column].known
    if is_alone and known and known.low < 0 < value.amount and clause.sentence.has_at("a_fall_of", place):
        return Choose((ask(-value.amount), ask(value.amount)))  # "the market drops 3%", of returns
    other = _from_its_start(clause, place, value) if is_alone and column == study.y else None
    if other and other != value.amount:
        return Choose((ask(other), ask(value.amount)))
    if not (quantity := token.quantity or token.implied):
        return None
    if (moment := quantity.moment) and moment.in_doubt:
        return Choose(tuple(ask(moment.value(order)) for order in moment.readings))
    if not (is_alone and quantity.unit and (others := likely_conversions(study, column, quantity))):
        return None
    amounts = dict(islice(others.items(), 2)) | {quantity.unit: quantity.amount}
    return Choose(
        tuple(map(ask, amounts.values())),
        Tell("counted_in_what", {"name": study.variable(column).label}),
        tuple(Tell("counted_in", {"unit": unit.name, "value": number(amount)}) for unit, amount in amounts.items()),
    )


@binder("turn_round")
def bind_turned(clause: Clause, parse: Parse) -> Frame | None:
    """ "No, I meant the other one": the last number, the other way round."""
    study, asked = clause.study, clause.context.last_asked
    if not (asked and clause.repeats_the_question) or len(study.xs) > 1:
        return None
    column = study.chosen[-1] if asked[-1].given == "x" else study.xs[0]
    questions = tuple(asked_of(study, column, question.values[0]) for question in asked)
    return Frame((Ask(questions),), clause.sentence.spans_at(clause.stated))
