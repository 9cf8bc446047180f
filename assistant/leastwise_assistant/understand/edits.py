"""Adding, changing and removing rows by word of mouth."""

import math
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from leastwise.problems import LeastwiseError
from leastwise_assistant.commands import AddRows, Change, Choose, Confirm, Reading, Remove, ShowWithout, Tell, Value
from leastwise_assistant.understand.request import Request, notes
from leastwise_assistant.understand.roles import Placed
from leastwise_assistant.understand.tagging import Sentence
from leastwise_assistant.understand.words import pattern

_ORDER = 2.5  # the evidence that x coming first is worth
_NEAR = -2.0  # nearness above this is within a few spans of the data


def _value(request: Request, place: int, column: int) -> Value:
    """A month name stays one, so that it runs on from its neighbour."""
    moment = request.sentence.numbers[place].moment
    is_month = moment and moment.kind == "month"
    return Value(moment.value("dmy"), "month") if moment and is_month else request.options[place][column][0].value


def _assign(request: Request, places: Sequence[int]) -> tuple[dict[int, int], float] | None:
    """Which number goes in which column, and by what margin. The order of the columns counts for a little."""
    chosen = request.study.chosen
    orders = permutations(places) if len(places) <= 3 else [tuple(places)]
    scored = [
        (
            sum((e := request.options[p][c][1]).stated + e.nearness * 0.6 for c, p in zip(chosen, order, strict=True))
            + _ORDER * (rank == 0),
            order,
        )
        for rank, order in enumerate(orders)
        if all(column in request.options[place] for column, place in zip(chosen, order, strict=True))
    ]
    if not scored:
        return None
    (best, order), *others = sorted(scored, key=lambda item: -item[0])
    return dict(zip(chosen, order, strict=True)), best - (others[0][0] if others else -99)


def _refuse_foreign(request: Request, cells: dict[int, int]) -> list[Placed]:
    for column, place in cells.items():
        text, moment = request.sentence.tokens[place].text, request.sentence.numbers[place].moment
        if request.options[place][column][0].foreign:
            raise LeastwiseError("invalid_arguments", "other_unit", text=text, name=request.study.variable(column).name)
        if moment and moment.in_doubt:
            raise LeastwiseError("ambiguous_table", "doubtful_date", text=text)
    return [request.options[place][column][0] for column, place in cells.items()]


def _in_lists(request: Request, places: list[int]) -> bool:
    """Whether all of one variable's values come first, as in "10 and 11 give 290 and 322"."""
    likeliest = [next(iter(request.options[place]), None) for place in places]
    half = len(places) // 2
    sorted_out = len(set(likeliest[:half])) == len(set(likeliest[half:])) == 1 and likeliest[0] != likeliest[-1]
    return sorted_out and not request.sentence.has("bare_pairs")


def bind_add(request: Request) -> Reading:
    sentence, width = request.sentence, len(request.study.chosen)
    places = [place for place in sentence.numbers if not pattern("counts_rows").search(sentence.around(place))]
    if (
        not places
        or len(places) % width
        or (sentence.rows and not sentence.has("adding"))
        or not set(sentence.columns) <= set(request.study.chosen)
    ):
        return ()
    if sentence.has("respectively") or (len(places) > width and _in_lists(request, places)):
        count = len(places) // width
        # A list's unit or name comes after its last number, which therefore settles the order for them all.
        last = _assign(request, places[count - 1 :: count])
        firsts = [places.index(place) - count + 1 for place in last[0].values()] if last else []
        lists = [
            {column: places[first + row] for column, first in zip(request.study.chosen, firsts, strict=True)}
            for row in range(count)
            if last
        ]
        return (
            _adding(request, lists)
            if lists and all(c in request.options[p] for cells in lists for c, p in cells.items())
            else ()
        )
    assigned = [_assign(request, places[start : start + width]) for start in range(0, len(places), width)]
    rows = [found[0] for found in assigned if found]
    return _adding(request, rows) if len(rows) == len(assigned) else ()


def _adding(request: Request, rows: list[dict[int, int]]) -> Reading:
    """`rows` gives each column's number, by its place in the sentence."""
    sentence = request.sentence
    placed = [item for cells in rows for item in _refuse_foreign(request, cells)]
    adding = (*notes(placed), AddRows(tuple(tuple(_value(request, p, c) for c, p in cells.items()) for cells in rows)))
    evidence = [request.options[place][column][1] for cells in rows for column, place in cells.items()]
    named, near = sum(e.stated >= 2 for e in evidence), all(e.nearness > _NEAR for e in evidence)
    if (
        sentence.has("add_verb")
        or (sentence.has("adding") and near)
        or (named == len(evidence) and near and request.context.entering)
    ):
        return adding
    if len(rows) > 1:
        return (Confirm(adding),) if near else ()
    # It may be the correction of a row that shares a value with it, or have its numbers the other way round.
    places = list(rows[0].values())
    others = [
        reading
        for old, new in permutations(places, 2)
        for row in sorted(_holding(request, old))[:1]
        for reading in _changes(request, row, [new], [old])[:1]
    ]
    if (
        len(places) == 2
        and (found := _assign(request, places))
        and found[1] < _ORDER + 1
        and not sentence.has("pair_of_numbers")
    ):
        turned = zip(request.study.chosen, reversed(places), strict=True)
        others.append((AddRows((tuple(_value(request, p, c) for c, p in turned),)),))
    if others:
        return (Choose((adding, *others[:2])),)
    return (Confirm(adding),) if near or named == len(evidence) else ()


def _matches(request: Request, place: int, column: int) -> set[int]:
    """The rows that hold this number in this column, unless the words give it to another."""
    options = request.options[place]
    holders = {c: set(request.study.columns[c].rows_holding(placed.value.amount)) for c, (placed, _) in options.items()}
    firmest = max((options[c][1].stated for c in options if holders[c]), default=0)
    fits = column in options and options[column][1].unit > -3 and options[column][1].stated > firmest - 2
    return holders[column] if fits else set()


def _holding(request: Request, place: int) -> set[int]:
    return {row for column in request.study.chosen for row in _matches(request, place, column)}


def _described_rows(request: Request) -> list[int]:
    """Rows named by number, as the outlier, as the highest or lowest, or as "that one"."""
    sentence, study = request.sentence, request.study
    if sentence.rows or not study.size:
        return sentence.rows
    if sentence.has("flagged_row") and (analysis := study.analysis_if_any()) and analysis.flagged_rows:
        return sorted(row - 1 for row in analysis.flagged_rows)
    for name, pick in (("highest", max), ("lowest", min)):
        if pattern(name).search(sentence.text) and not any(_holding(request, place) for place in sentence.numbers):
            # With no variable named, it counts only where every column points to the same row.
            columns = [study.columns[place] for place in sentence.columns[-1:] or study.chosen]
            ends = [set(s.rows_holding(pick(s.known.low, s.known.high))) for s in columns if s.known]
            return sorted(set.intersection(*ends)) if ends else []
    return []


def _located(request: Request) -> list[list[int]]:
    """Each set of rows that the sentence could mean."""
    sentence = request.sentence
    if rows := _described_rows(request):
        return [rows]
    holders = [_holding(request, place) for place in sentence.numbers]
    if not holders:
        last = request.context.last_row
        return [[last]] if last is not None and sentence.has("that_row") else []
    if len(holders) == 1 and sentence.has("bare_number"):
        amount = next(iter(sentence.numbers.values())).amount
        holders[0] |= {int(amount) - 1} if amount.denominator == 1 and 1 <= amount <= request.study.size else set()
    if not any(holders):
        raise LeastwiseError(
            "invalid_arguments", "no_such_value", value=sentence.tokens[next(iter(sentence.numbers))].text
        )
    if common := set.intersection(*filter(None, holders)):
        # A number that no row holds may be a correction, so then even one match is only offered.
        return [[row] for row in sorted(common)[:3]] + [[]] * (not all(holders))
    in_one_column = any(all(len(_matches(request, p, c)) == 1 for p in sentence.numbers) for c in request.study.chosen)
    return [sorted(set.union(*holders))] if in_one_column else [[row] for row in sorted(set.union(*holders))[:3]] + [[]]


def _one_or_ask(readings: list[Reading], prompt: str = "choose") -> Reading:
    return (
        readings[0]
        if len(readings) == 1
        else (Choose(tuple(filter(None, readings[:3])), Tell(prompt)),)
        if readings
        else ()
    )


def bind_remove(request: Request) -> Reading:
    sentence = request.sentence
    if len(sentence.numbers) == 1 and (sentence.has("all_above") or sentence.has("all_below")):
        return _remove_beyond(request, 1 if sentence.has("all_above") else -1)
    readings: list[Reading] = [(Remove(tuple(rows)),) if rows else () for rows in _located(request)]
    if readings and sentence.has("all_but"):
        kept = set(sentence.rows)
        return (Confirm((Remove(tuple(row for row in range(request.study.size) if row not in kept)),)),) if kept else ()
    return _one_or_ask(readings, "which_row")


def _remove_beyond(request: Request, direction: int) -> Reading:
    ((place, options),) = request.options.items()
    firmest = max((evidence.stated for _, evidence in options.values()), default=0)
    readings: list[Reading] = []
    for column, (placed, evidence) in options.items():
        series = request.study.columns[column]
        beyond = series.column.beyond(placed.value.amount, direction)
        if request.sentence.has("or_equal"):
            beyond |= series.column.matches(placed.value.amount)
        rows = np.flatnonzero(beyond & series.present).tolist()
        if evidence.stated > firmest - 2 and 0 < len(rows) < request.study.size:
            readings.append((Remove(tuple(rows)),))
    if not readings:
        raise LeastwiseError("invalid_arguments", "none_beyond", value=request.sentence.tokens[place].text)
    return (Confirm(readings[0]) if len(readings) == 1 else Choose(tuple(readings[:3])),)


def bind_without(request: Request) -> Reading:
    return _one_or_ask([(ShowWithout(rows[0]),) for rows in _located(request) if len(rows) == 1], "which_row")


def _new_numbers(request: Request) -> list[int]:
    """The numbers that are to go in, as against those that say where."""
    sentence = request.sentence
    places = [place for place in sentence.numbers if not pattern("how_many_more").search(sentence.around(place))]
    old = [place for place in places if pattern("old_value").search(sentence.around(place))]
    new = [place for place in places if place not in old and pattern("new_value").search(sentence.around(place))]
    rest = [place for place in places if place not in old] or places[-1:]
    unseen = [place for place in rest if not _holding(request, place)]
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
        p for p in locators if pattern("old_value").search(sentence.around(p)) or _holding(request, p)
    ] or locators
    rows = set(_described_rows(request))
    if not rows and locators:
        rows = set.intersection(*(_holding(request, place) for place in locators))
        if not rows and (absent := [place for place in locators if not _holding(request, place)]):
            raise LeastwiseError("invalid_arguments", "no_such_value", value=sentence.tokens[absent[0]].text)
    elif not rows and len(new) == len(study.chosen) and (found := _assign(request, new)):
        rows = _matches(request, found[0][study.chosen[0]], study.chosen[0])
    if not rows and not locators and request.context.last_row is not None and _is_second_thought(sentence):
        rows = {request.context.last_row}
    if not new or not rows:
        return ()
    readings = [reading for row in sorted(rows)[:3] for reading in _changes(request, row, new, locators)]
    # A statement that only happens to hold "first" and a number is checked before it changes anything.
    return (Confirm(readings[0]),) if len(readings) == 1 and not sentence.has("correcting") else _one_or_ask(readings)


def _adjust(request: Request, place: int) -> Reading:
    """ "Row 4 is 10 too high": y, unless another column is named. The outcome is shown before it is made."""
    study, sentence = request.study, request.sentence
    holders = [_holding(request, other) for other in sentence.numbers if other != place]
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


def _changes(request: Request, row: int, new: list[int], locators: list[int]) -> list[Reading]:
    study = request.study
    if not 0 <= row < study.size:
        return [(Change(row, {}),)]
    if len(new) == len(study.chosen):
        choices = [found[0]] if (found := _assign(request, new)) else []
    else:
        choices = [{column: new[0]} for column in _columns_to_change(request, row, new[0], locators)] * (len(new) == 1)
    return [
        (*notes(_refuse_foreign(request, cells)), Change(row, {c: _value(request, p, c) for c, p in cells.items()}))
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
        for place in (place for place in locators if row in _matches(request, place, column)):
            view = sentence.around(place, column)
            signs = (("replaced_value", 6), ("subject_value", 3.5), ("naming_value", -3.5))
            score += next((weight for name, weight in signs if pattern(name).search(view)), 1.5)
        score += 3 * (sentence.columns == [column] and not locators)
        scores[column] = score
    best = max(scores.values(), default=0)
    return [column for column, score in scores.items() if score > best - 1]
