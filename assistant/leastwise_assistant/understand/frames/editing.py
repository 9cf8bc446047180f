"""Adding, correcting and removing rows by word of mouth."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from leastwise.data.column import Mask
from leastwise.model.choice import YES_NO
from leastwise.problems import LeastwiseError
from leastwise_assistant.commands import (
    AddRows,
    Ask,
    Change,
    Choose,
    Command,
    Confirm,
    Reading,
    Remove,
    ShowWithout,
    Value,
)
from leastwise_assistant.commands.figures import FindFigures
from leastwise_assistant.understand.frames.corrections import ask_again
from leastwise_assistant.understand.frames.frame import Frame, binder, cannot, used_by
from leastwise_assistant.understand.frames.selection import compared_rows
from leastwise_assistant.understand.ranking.parses import Job, Parse
from leastwise_assistant.understand.spans.clause import Clause, notes

Cell = tuple[int, int]  # a number's place in the sentence, and its column

_AS_FIRM = 2  # evidence within this of the firmest leaves the column in doubt


def _cells(parse: Parse, job: Job) -> list[Cell]:
    return [(use.place, use.column) for use in parse.uses if use.job == job and use.column is not None]


def _value(clause: Clause, place: int, column: int) -> Value:
    token, placed = clause.sentence.tokens[place], clause.possible[place][column].placed
    text, moment = token.text, token.quantity.moment if token.quantity else None
    if placed.foreign and placed.converted is None:
        raise LeastwiseError("invalid_arguments", "other_unit", text=text, name=clause.study.variable(column).name)
    if moment and moment.in_doubt:
        raise LeastwiseError("ambiguous_table", "doubtful_date", text=text)
    # A month name stays one, so that it runs on from its neighbour.
    is_month = moment and moment.kind == "month" and placed.value.kind != "date"
    return Value(moment.value("dmy"), "month") if moment and is_month else Value(placed.amount, placed.value.kind)


def _told(clause: Clause, cells: Sequence[Cell], edit: Command) -> Reading:
    """With how its numbers were converted; one from another unit is shown before it goes in."""
    placed = [clause.possible[place][column].placed for place, column in cells]
    reading = (*notes(placed), edit)
    return (Confirm(reading),) if any(item.foreign for item in placed) else reading


def _lacking(clause: Clause) -> Frame:
    sentence = clause.sentence
    is_held = any(rows for place in sentence.numbers for rows in clause.rows_holding[place].values())
    if sentence.numbers and not sentence.rows and not is_held:
        raise LeastwiseError("invalid_arguments", "no_such_value", value=sentence.tokens[min(sentence.numbers)].text)
    return cannot("which_edit")


@binder("add")
def bind_add(clause: Clause, parse: Parse) -> Frame:
    if not (cells := _cells(parse, "added")):
        return cannot("not_a_pair")
    answers = [clause.possible[place][own].placed.amount for place, own in cells if own == clause.study.y]
    if clause.study.model_in_use.name == YES_NO and not set(answers) <= {0, 1}:
        return cannot("not_a_pair")
    columns = ([_value(clause, place, own) for place, own in cells if own == column] for column in clause.study.chosen)
    return Frame(_told(clause, cells, AddRows(tuple(zip(*columns, strict=True)))), used_by(clause, parse))


@binder("change")
def bind_change(clause: Clause, parse: Parse) -> Frame:
    if not (cells := _cells(parse, "new")):
        return _lacking(clause)
    if "in hand" in parse.shape and clause.context.last_was in ("x", "y"):
        (place, _), *others = cells
        return (None if others else ask_again(clause, place)) or cannot("which_value")
    edit = Change(parse.rows[0], {column: _value(clause, place, column) for place, column in cells})
    columns = {column for _, column in cells}
    named = [span for span in clause.sentence.of_kind("column") if span.value in columns]
    return Frame(_told(clause, cells, edit), (*used_by(clause, parse), *named))


def _between(clause: Clause, parse: Parse) -> tuple[int, ...]:
    """In "days 2 to 4", every row from one end to the other."""
    if len(clause.stated) != 2 or not clause.sentence.has("from_one_to_another") or not parse.uses:
        return ()
    if (column := parse.uses[0].column) is None:
        return tuple(range(min(parse.rows), max(parse.rows) + 1))
    if any(column not in candidates for candidates in clause.stated.values()):
        return ()
    low, high = sorted(candidates[column].placed.amount for candidates in clause.stated.values())
    series = clause.study.columns[column]
    outside = series.column.beyond(low, -1) | series.column.beyond(high, 1)
    return tuple(np.flatnonzero(~outside & series.present).tolist())


def _is_a_whole_year(clause: Clause, place: int, column: int | None) -> bool:
    """Among months or dates, 2022 is more than its first day."""
    quantity = clause.sentence.tokens[place].quantity
    is_dated = column is not None and clause.study.variable(column).kind in ("date", "month_year")
    return is_dated and quantity is not None and not quantity.moment


@binder("remove")
def bind_remove(clause: Clause, parse: Parse) -> Frame | None:
    sentence = clause.sentence
    if any(_is_a_whole_year(clause, use.place, use.column) for use in parse.uses):
        return None
    if (rows := _between(clause, parse)) and set(rows) != set(parse.rows):
        return Frame((Confirm((Remove(rows),)),), sentence.spans_at(clause.stated))
    is_shared = any(len(rows) > 1 for place in clause.stated for rows in clause.rows_holding[place].values())
    if is_shared and len(clause.stated) == 1 and sentence.has("every_row") and not sentence.rows:
        return bind_remove_beyond(clause, parse)
    if not (parse.rows or sentence.spans) and clause.context.last_row is not None and sentence.has("edits_it"):
        return Frame((Confirm((Remove((clause.context.last_row,)),)),))
    return Frame((Remove(parse.rows),), used_by(clause, parse)) if parse.rows else _lacking(clause)


@binder("without")
def bind_without(clause: Clause, parse: Parse) -> Frame | None:
    is_after_a_value = any(isinstance(command, Ask | FindFigures) for command in clause.context.last_question)
    if is_after_a_value and clause.sentence.has("only_without"):
        return None  # it asks for that value again
    return Frame((ShowWithout(parse.rows[0]),), used_by(clause, parse)) if parse.rows else cannot("which_without")


def _adjusted_column(clause: Clause, place: int) -> int | None:
    """y, unless another column is named."""

    def likelihood(column: int) -> float:
        named_alone = 2 if clause.sentence.columns == [column] else 0
        return clause.stated[place][column].evidence.stated + named_alone + (1 if column == clause.study.y else 0)

    return max(clause.stated[place], key=likelihood, default=None)


@binder("adjust")
def bind_adjust(clause: Clause, parse: Parse) -> Frame:
    """ "Row 4 is 10 too high". The outcome is shown before it is made."""
    study, sentence = clause.study, clause.sentence
    steps = [place for place in sentence.numbers if sentence.has_at("relative_value", place)]
    if len(steps) != 1 or sentence.has("scaling"):
        return cannot("which_edit")
    keys = [] if sentence.rows else [place for place in sentence.numbers if place not in steps]
    holders = [set().union(*clause.rows_holding[place].values()) for place in keys]
    rows = set.intersection(*holders) if holders else set(sentence.rows)
    column = _adjusted_column(clause, steps[0])
    if len(rows) != 1 or column is None or not (step := clause.value(steps[0], column)):
        return cannot("which_edit")
    (row,) = rows
    claimed = (*sentence.spans_at([*steps, *keys]), *sentence.of_kind("row", "column"))
    if not 0 <= row < study.size or (current := study.columns[column][row]) is None:
        return Frame((Change(row, {}),), claimed)
    amount = current - step.amount if sentence.has("downwards") else current + step.amount
    return Frame((Confirm((Change(row, {column: Value(amount, study.variable(column).kind)}),)),), claimed)


@binder("keep_only")
def bind_keep_only(clause: Clause, parse: Parse) -> Frame | None:
    """Bare numbers are the rows' own, which the question then shows."""
    sentence, size = clause.sentence, clause.study.size
    if not sentence.has("keeping"):
        return None
    listed = {} if sentence.has("range_of_numbers") else sentence.numbers
    kept = {*sentence.rows, *(int(quantity.amount) - 1 for quantity in listed.values())}
    if not kept or not 0 <= min(kept) <= max(kept) < size or len(kept) == size:
        return cannot("which_edit")
    is_turned_round = sentence.has("keeping_all_but")
    removal = Remove(tuple(row for row in range(size) if (row in kept) == is_turned_round))
    return Frame((Confirm((removal,)),), (*sentence.of_kind("row"), *sentence.spans_at(listed)))


def _beyond(clause: Clause, place: int, column: int, directions: list[int]) -> Mask:
    series, amount = clause.study.columns[column], clause.stated[place][column].placed.amount
    masks = [series.column.beyond(amount, direction) for direction in directions]
    if not directions or clause.sentence.has("or_equal"):
        masks.append(series.column.matches(amount))
    return series.present & reduce(np.logical_or, masks)


@binder("remove_beyond")
def bind_remove_beyond(clause: Clause, parse: Parse) -> Frame:
    """All the rows above a value, below it, or at it."""
    sentence = clause.sentence
    named = [found for found in sentence.find("comparison") if found.match[0].startswith("VAR")]
    if named and (compared := compared_rows(clause, sentence.extent)) and 0 < len(compared.rows) < clause.study.size:
        return Frame((Confirm((Remove(compared.rows),)),), (compared.span,))
    directions = [way for way, name in ((1, "all_above"), (-1, "all_below")) if sentence.has(name)]
    if len(sentence.numbers) != 1 or len(directions) > 1:
        return cannot("which_edit")
    ((place, candidates),) = clause.stated.items()
    firmest = max((evidence.stated for _, evidence in candidates.values()), default=0)
    columns = [column for column, (_, evidence) in candidates.items() if evidence.stated > firmest - _AS_FIRM]
    chosen = dict.fromkeys(tuple(np.flatnonzero(_beyond(clause, place, c, directions)).tolist()) for c in columns)
    if not (readings := [(Remove(rows),) for rows in chosen if 0 < len(rows) < clause.study.size]):
        reason = "none_beyond" if directions else "no_such_value"
        raise LeastwiseError("invalid_arguments", reason, value=sentence.tokens[place].text)
    question = Confirm(readings[0]) if len(readings) == 1 else Choose(tuple(readings[:3]))
    return Frame((question,), (sentence.tokens[place].span, *sentence.of_kind("column")))
