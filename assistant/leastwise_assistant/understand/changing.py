"""Correcting a row."""

import math

from leastwise.problems import LeastwiseError
from leastwise_assistant.commands import Change, Confirm, Reading, Tell, Value
from leastwise_assistant.understand.cells import (
    assign,
    checked,
    described_rows,
    one_or_ask,
    rows_holding,
    rows_matching,
    value_for,
)
from leastwise_assistant.understand.request import Request, notes
from leastwise_assistant.understand.sentence import Sentence
from leastwise_assistant.understand.words import pattern


def _new_numbers(request: Request) -> list[int]:
    """The numbers that are to go in, as against those that say where."""
    sentence = request.sentence
    places = [place for place in sentence.numbers if not pattern("how_many_more").search(sentence.around(place))]
    old = [place for place in places if pattern("old_value").search(sentence.around(place))]
    new = [place for place in places if place not in old and pattern("new_value").search(sentence.around(place))]
    rest = [place for place in places if place not in old] or places[-1:]
    unseen = [place for place in rest if not rows_holding(request, place)]
    if len(new) > 1 and not sentence.has("pair_of_numbers"):
        new = [place for place in new if place in unseen] or new[-1:]
    if any(place not in new for place in unseen) and not (old and set(new) & set(unseen)):
        new = []
    return new or (rest if sentence.rows and len(rest) <= len(request.study.chosen) else unseen) or rest[-1:]


def _is_second_thought(sentence: Sentence) -> bool:
    """ "Sorry, make that 31" means the row in hand; a longer tale is about some other."""
    return sentence.has("second_thought") and len(pattern("correction_word").sub("", sentence.tagged).split()) <= 2


def bind_change(request: Request) -> Reading:
    study, sentence = request.study, request.sentence
    if not sentence.numbers or not study.size or len(set(sentence.rows)) > 1:
        return ()
    if steps := [place for place in sentence.numbers if pattern("relative_value").search(sentence.around(place))]:
        return _adjust(request, steps[0])
    new = _new_numbers(request)
    locators = [place for place in sentence.numbers if place not in new]
    # A number such as the 2 of "I swapped 2 digits" locates nothing.
    locators = [
        p for p in locators if pattern("old_value").search(sentence.around(p)) or rows_holding(request, p)
    ] or locators
    rows = set(described_rows(request))
    if not rows and locators:
        rows = set.intersection(*(rows_holding(request, place) for place in locators))
        if not rows and (absent := [place for place in locators if not rows_holding(request, place)]):
            raise LeastwiseError("invalid_arguments", "no_such_value", value=sentence.tokens[absent[0]].text)
    elif not rows and len(new) == len(study.chosen) and (found := assign(request, new)):
        rows = rows_matching(request, found[0][study.chosen[0]], study.chosen[0])
    if not rows and not locators and request.context.last_row is not None and _is_second_thought(sentence):
        rows = {request.context.last_row}
    if not new or not rows:
        return ()
    readings = [reading for row in sorted(rows)[:3] for reading in changes(request, row, new, locators)]
    # A statement that only happens to hold "first" and a number is checked before it changes anything.
    return (Confirm(readings[0]),) if len(readings) == 1 and not sentence.has("correcting") else one_or_ask(readings)


def _adjust(request: Request, place: int) -> Reading:
    """ "Row 4 is 10 too high": y, unless another column is named. The outcome is shown before it is made."""
    study, sentence = request.study, request.sentence
    holders = [rows_holding(request, other) for other in sentence.numbers if other != place]
    rows = set(sentence.rows) or (set.intersection(*holders) if holders else set())
    options = request.options[place]
    column = max(
        options, key=lambda c: options[c][1].stated + (c == study.y) + 2 * (sentence.columns == [c]), default=None
    )
    if len(rows) != 1 or column is None or sentence.has("scaling") or options[column][0].foreign:
        return (Tell("which_edit"),)
    (row,) = rows
    if not 0 <= row < study.size or (current := study.columns[column][row]) is None:
        return (Change(row, {}),)
    amount = current + options[column][0].value.amount * (-1 if sentence.has("downwards") else 1)
    return (Confirm((Change(row, {column: Value(amount, study.variable(column).kind)}),)),)


def changes(request: Request, row: int, new: list[int], locators: list[int]) -> list[Reading]:
    study = request.study
    if not 0 <= row < study.size:
        return [(Change(row, {}),)]
    if len(new) == len(study.chosen):
        choices = [found[0]] if (found := assign(request, new)) else []
    else:
        choices = [{column: new[0]} for column in _columns_to_change(request, row, new[0], locators)] * (len(new) == 1)
    return [
        (*notes(checked(request, cells)), Change(row, {c: value_for(request, p, c) for c, p in cells.items()}))
        for cells in choices
    ]


def _columns_to_change(request: Request, row: int, new: int, locators: list[int]) -> list[int]:
    study, sentence = request.study, request.sentence
    scores = {}
    for column, (placed, evidence) in request.options[new].items():
        score = (
            evidence.stated + evidence.nearness + 1.2 * (column == study.y) + 3 * (study.columns[column][row] is None)
        )
        current = study.columns[column][row]
        score -= 6 * (current == placed.value.amount)
        if current and placed.value.amount / current > 0:
            score -= min(abs(math.log(placed.value.amount / current)), 2)
        for place in (place for place in locators if row in rows_matching(request, place, column)):
            view = sentence.around(place, column)
            signs = (("replaced_value", 6), ("subject_value", 3.5), ("naming_value", -3.5))
            score += next((weight for name, weight in signs if pattern(name).search(view)), 1.5)
        score += 3 * (sentence.columns == [column] and not locators)
        scores[column] = score
    best = max(scores.values(), default=0)
    return [column for column, score in scores.items() if score > best - 1]
