"""Adding, correcting and removing rows by word of mouth."""

from collections.abc import Sequence

import numpy as np

from leastwise.problems import LeastwiseError
from leastwise_assistant import commands
from leastwise_assistant.commands import Change, Choose, Confirm, Reading, Remove, Tell, Value
from leastwise_assistant.understand.corrections import ask_again
from leastwise_assistant.understand.parses import Job, Parse
from leastwise_assistant.understand.request import Request, notes

Cell = tuple[int, int]  # a number's place in the sentence, and its column


def _cells(parse: Parse, job: Job) -> list[Cell]:
    return [(use.place, use.column) for use in parse.uses if use.job == job and use.column is not None]


def _value(request: Request, place: int, column: int) -> Value:
    token, placed = request.sentence.tokens[place], request.placings[place][column][0]
    text, moment = token.text, token.quantity.moment if token.quantity else None
    if placed.foreign and placed.converted is None:
        raise LeastwiseError("invalid_arguments", "other_unit", text=text, name=request.study.variable(column).name)
    if moment and moment.in_doubt:
        raise LeastwiseError("ambiguous_table", "doubtful_date", text=text)
    # A month name stays one, so that it runs on from its neighbour.
    is_month = moment and moment.kind == "month" and placed.value.kind != "date"
    return Value(moment.value("dmy"), "month") if moment and is_month else Value(placed.amount, placed.value.kind)


def _told(request: Request, cells: Sequence[Cell], edit: commands.Command) -> Reading:
    """With how its numbers were converted; one from another unit is shown before it goes in."""
    placed = [request.placings[place][column][0] for place, column in cells]
    reading = (*notes(placed), edit)
    return (Confirm(reading),) if any(item.foreign for item in placed) else reading


def _lacking(request: Request) -> Reading:
    numbers = request.sentence.numbers
    if numbers and not request.sentence.rows and not any(any(request.holders[place].values()) for place in numbers):
        value = request.sentence.tokens[next(iter(numbers))].text
        raise LeastwiseError("invalid_arguments", "no_such_value", value=value)
    return (Tell("which_edit"),)


def bind_add(request: Request, parse: Parse) -> Reading:
    if not (cells := _cells(parse, "added")):
        return (Tell("not_a_pair"),)
    columns = ([_value(request, *cell) for cell in cells if cell[1] == column] for column in request.study.chosen)
    return _told(request, cells, commands.AddRows(tuple(zip(*columns, strict=True))))


def bind_change(request: Request, parse: Parse) -> Reading:
    if not (cells := _cells(parse, "new")):
        return _lacking(request)
    if "in hand" in parse.shape and request.context.last_was in ("x", "y"):
        return (len(cells) == 1 and ask_again(request, cells[0][0])) or (Tell("which_value"),)
    return _told(request, cells, Change(parse.rows[0], {column: _value(request, p, column) for p, column in cells}))


def _between(request: Request, parse: Parse) -> tuple[int, ...]:
    """In "days 2 to 4", every row from one end to the other."""
    if len(request.options) != 2 or not request.sentence.has("from_one_to_another") or not parse.uses:
        return ()
    if (column := parse.uses[0].column) is None:
        return tuple(range(min(parse.rows), max(parse.rows) + 1))
    if any(column not in options for options in request.options.values()):
        return ()
    low, high = sorted(options[column][0].amount for options in request.options.values())
    series = request.study.columns[column]
    outside = series.column.beyond(low, -1) | series.column.beyond(high, 1)
    return tuple(np.flatnonzero(~outside & series.present).tolist())


def bind_remove(request: Request, parse: Parse) -> Reading:
    if (rows := _between(request, parse)) and set(rows) != set(parse.rows):
        return (Confirm((Remove(rows),)),)
    is_shared = any(len(rows) > 1 for place in request.options for rows in request.holders[place].values())
    if is_shared and len(request.options) == 1 and request.sentence.has("every_row") and not request.sentence.rows:
        return bind_remove_beyond(request)
    return (Remove(parse.rows),) if parse.rows else _lacking(request)


def bind_without(request: Request, parse: Parse) -> Reading:
    return (commands.ShowWithout(parse.rows[0]),) if parse.rows else (Tell("which_without"),)


def bind_adjust(request: Request) -> Reading:
    """ "Row 4 is 10 too high": y, unless another column is named. The outcome is shown before it is made."""
    study, sentence = request.study, request.sentence
    steps = [place for place in sentence.numbers if sentence.has_at("relative_value", place)]
    if len(steps) != 1 or sentence.has("scaling"):
        return (Tell("which_edit"),)
    holders = [set().union(*request.holders[place].values()) for place in sentence.numbers if place not in steps]
    rows = set(sentence.rows) or (set.intersection(*holders) if holders else set())
    options = request.options[steps[0]]
    column = max(
        options, key=lambda c: options[c][1].stated + (c == study.y) + 2 * (sentence.columns == [c]), default=None
    )
    if len(rows) != 1 or column is None or options[column][0].foreign:
        return (Tell("which_edit"),)
    (row,) = rows
    if not 0 <= row < study.size or (current := study.columns[column][row]) is None:
        return (Change(row, {}),)
    amount = current + options[column][0].amount * (-1 if sentence.has("downwards") else 1)
    return (Confirm((Change(row, {column: Value(amount, study.variable(column).kind)}),)),)


def bind_keep_only(request: Request) -> Reading:
    """Bare numbers are the rows' own, which the question then shows."""
    sentence = request.sentence
    if not sentence.has("keeping"):
        return ()
    listed = [int(q.amount) - 1 for q in sentence.numbers.values()] * (not sentence.has("range_of_numbers"))
    kept = {*sentence.rows, *listed}
    if not kept or not 0 <= min(kept) <= max(kept) < request.study.size or len(kept) == request.study.size:
        return (Tell("which_edit"),)
    return (Confirm((Remove(tuple(row for row in range(request.study.size) if row not in kept)),)),)


def bind_remove_beyond(request: Request) -> Reading:
    """All the rows above a value, below it, or at it."""
    sentence = request.sentence
    directions = [way for way, name in ((1, "all_above"), (-1, "all_below")) if sentence.has(name)]
    if len(sentence.numbers) != 1 or len(directions) > 1:
        return (Tell("which_edit"),)
    ((place, options),) = request.options.items()
    firmest = max((evidence.stated for _, evidence in options.values()), default=0)
    readings: list[Reading] = []
    for column, (placed, evidence) in options.items():
        series = request.study.columns[column]
        beyond = series.column.matches(placed.amount) & (not directions or sentence.has("or_equal"))
        for direction in directions:
            beyond |= series.column.beyond(placed.amount, direction)
        rows = np.flatnonzero(beyond & series.present).tolist()
        if evidence.stated > firmest - 2 and 0 < len(rows) < request.study.size:
            readings.append((Remove(tuple(rows)),))
    if not (readings := list(dict.fromkeys(readings))):
        raise LeastwiseError(
            "invalid_arguments", "none_beyond" if directions else "no_such_value", value=sentence.tokens[place].text
        )
    return (Confirm(readings[0]) if len(readings) == 1 else Choose(tuple(readings[:3])),)
