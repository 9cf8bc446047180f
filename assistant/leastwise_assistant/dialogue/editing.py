"""Names, rows, roles and settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from leastwise.data.categories import in_order
from leastwise.data.column import Column
from leastwise.data.dates import first_day, month_of
from leastwise.data.periods import as_one_time
from leastwise.data.table import Series
from leastwise.data.text import level_key, match_key, one_line
from leastwise.document.table import TextTable
from leastwise.limits import enforce
from leastwise.model.choice import LINE, SEASONAL, UNNAMED, YES_NO
from leastwise.model.scales import PLAIN
from leastwise.problems import LeastwiseError
from leastwise.toolbox.inputs import confidence_of
from leastwise_assistant import commands
from leastwise_assistant.commands import Value
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.study import Study
from leastwise_assistant.terms import Terms, with_formula
from leastwise_prompts import listing, say

_MOST_ECHOED = 3


@handler
def name(turn: Turn, command: commands.Name) -> None:
    study, new = turn.study, one_line(command.name)
    if (
        any(match_key(s.name) == match_key(new) for i, s in enumerate(study.columns) if i != command.column)
        and len(study.unnamed) < 2
    ):
        raise LeastwiseError("invalid_arguments", "name_taken", name=new)
    role, old = "y" if command.column == study.y else "x", study.columns[command.column]
    series = old.named(new)
    if old.variable.label != old.name and series.variable.label == new and not old.variable.name.startswith(new):
        series = old.named(new + old.name.removeprefix(old.variable.label))
    unnamed = tuple(other for other in study.unnamed if other != role)
    turn.study = replace(study.renamed(command.column, series.name), unnamed=unnamed)
    if role not in study.unnamed:
        turn.say("renamed", old=old.name, new=series.name)


def check_row(study: Study, row: int) -> None:
    if not 0 <= row < study.size:
        raise LeastwiseError("invalid_arguments", "no_such_row" if study.size else "no_rows", row=row + 1, n=study.size)


def _run_on(month: Fraction, before: Fraction) -> Fraction:
    ahead = (month - before) % 12
    return before + ahead if ahead <= 6 else (before - 1) // 12 * 12 + month


def continued(series: Series, values: Sequence[Value], before: Fraction | None) -> Series:
    """The values as more of the series. An empty one takes their kind, and month names run on past December."""
    variable = series.variable if series.known else replace(series.variable, kind=values[0].kind)
    amounts = []
    for amount, kind in values:
        if kind == "month" and variable.kind in ("month", "month_year") and before is not None:
            amount = _run_on(amount, before)
        elif (kind, variable.kind) == ("month", "date") and before is not None:
            amount = first_day(_run_on(amount, month_of(before)))
        elif (kind, variable.kind) == ("month_year", "date"):
            amount = first_day(amount)
        elif kind != variable.kind and (kind, variable.kind) != ("number", "month"):
            raise LeastwiseError(
                "invalid_arguments", "other_kind", name=variable.label, kind=say(f"dialogue.kinds.{variable.kind}")
            )
        amounts.append(before := amount)
    return Series.of(variable, amounts)


def _recoded(series: Series, levels: tuple[str, ...]) -> Series:
    keys = [level_key(level) for level in levels]
    places = np.array([keys.index(level_key(level)) for level in series.variable.levels] or [0])
    variable = replace(series.variable, kind="category", levels=levels)
    return replace(series, variable=variable, column=Column(places[series.column.integers]))


def append(turn: Turn, added: Mapping[int, Series]) -> None:
    study = turn.study
    enforce("rows", study.size + len(added[study.chosen[0]]))
    for place, series in added.items():
        if series.variable.levels != study.variable(place).levels:
            levels = in_order([*study.variable(place).levels, *series.variable.levels])
            study = replace(study.with_column(place, _recoded(study.columns[place], levels)), asked=())
            added = {**added, place: _recoded(series, levels)}
        elif series.variable != study.variable(place):
            study = study.with_variable(place, series.variable)
    first, turn.study = study.size, study.with_rows_added(added)
    rows = range(first, turn.study.size)
    turn.note(begun_rows=(), last_row=rows[-1], last_was="edit")
    if len(rows) == 1:
        turn.say("added", row=first + 1, values=turn.describe_row(first))
    else:
        turn.show("text", turn.words("added_many", count=len(rows)), rows_table(turn.study, rows))


def rows_table(study: Study, rows: Sequence[int], abridge: bool = True) -> TextTable:
    """The rows, or both ends of many."""
    amounts = [(study.amounts(place), study.columns[place]) for place in study.chosen[:12]]

    def cells(row: int) -> list[str]:
        return [
            str(row + 1),
            *(series.unread.get(row, "") if (value := series[row]) is None else a.cell(value) for a, series in amounts),
        ]

    header = [say("sentences.tables.row"), *(series.name for _, series in amounts)]
    if len(rows) <= _MOST_ECHOED * 2 or not abridge:
        return TextTable(header, [cells(row) for row in rows])
    return TextTable(header, [*map(cells, rows[:_MOST_ECHOED]), ["…"] * len(header), *map(cells, rows[-2:])])


@handler
def add_rows(turn: Turn, command: commands.AddRows) -> None:
    added = {}
    for place, values in zip(turn.study.chosen, zip(*command.rows, strict=True), strict=True):
        series = turn.study.columns[place]
        added[place] = continued(series, values, series.known[-1] if series.known else None)
    append(turn, added)


@handler
def add_values(turn: Turn, command: commands.AddValues) -> None:
    begun = turn.context.begun_rows
    if begun and len(begun[0]) != len(command.values):
        raise LeastwiseError("length_mismatch", "unequal_lists", first=len(begun[0]), second=len(command.values))
    begun = (*begun, command.values)
    if len(begun) < len(turn.study.chosen):
        continued(turn.study.columns[turn.study.chosen[len(begun) - 1]], command.values, None)
        turn.note(begun_rows=begun)
    else:
        turn.do(commands.AddRows(tuple(zip(*begun, strict=True))))


@handler
def change(turn: Turn, command: commands.Change) -> None:
    check_row(turn.study, row := command.row)
    before = []
    for place, value in command.values.items():
        series = turn.study.columns[place]
        neighbour = series[row - 1] if row else None
        if (amount := continued(series, [value], neighbour)[0]) != (old := series[row]):
            before.append(turn.words("blank") if old is None else turn.study.amounts(place).amount(old, exact=True))
            turn.study = turn.study.with_cell(row, place, amount)
    turn.note(last_row=row, last_was="edit")
    turn.say("changed" if before else "unchanged", row=row + 1, values=turn.describe_row(row), before=listing(before))


@handler
def remove(turn: Turn, command: commands.Remove) -> None:
    rows, is_alone = sorted(set(command.rows)), not turn.blocks
    for row in rows:
        check_row(turn.study, row)
    if len(rows) == 1:
        turn.say("removed", row=rows[0] + 1, values=turn.describe_row(rows[0]), left=turn.study.size - 1)
    else:
        turn.show("text", turn.words("removed_many", count=len(rows)), rows_table(turn.study, rows))
    turn.study = turn.study.without_rows(rows)
    turn.note(last_row=None, last_was="removal" if is_alone else None)


@handler
def swap(turn: Turn, command: commands.Swap) -> None:
    study = turn.study
    if len(study.xs) != 1 or study.y is None:
        raise LeastwiseError("invalid_arguments", "cannot_swap")
    turn.do(commands.UseColumns((study.y,), study.xs[0]))


def _with_roles(study: Study, xs: tuple[int, ...], y: int | None) -> Study:
    """A formula keeps the terms of the predictors that stay. Naming the same columns again gives their plain model."""
    some_stay = set(xs) & set(study.xs) and (set(xs), y) != (set(study.xs), study.y)
    if study.model.formula and some_stay and y is not None and (terms := Terms.in_use(study)):
        gone = [place for place in study.xs if place not in xs]
        terms = terms if y == study.y else replace(terms, y=y, scale=PLAIN)
        return with_formula(study, terms.without_columns(gone).with_columns(xs).formula)
    numbers = [place for place in xs if study.variable(place).kind != "category"]
    keeps_shape = not study.model.formula and (len(numbers) <= 1 or study.model.name == "linear")
    if study.model.name in (YES_NO, SEASONAL) or study.model == LINE:
        keeps_shape = not study.model.formula and y == study.y
    # Weights were chosen for this y's scatter, and a rule in x for this x.
    weights = study.model.weights if (y, xs[:1]) == (study.y, study.xs[:1]) else None
    model = replace(study.model if keeps_shape else UNNAMED, weights=weights)
    if model.is_open or model.name == SEASONAL:
        xs = tuple(as_one_time(study.columns, xs))
    return replace(study, xs=xs, y=y, model=model, asked=(), figures=())


@handler
def use_columns(turn: Turn, command: commands.UseColumns) -> None:
    study = turn.study
    enforce("predictors", len(command.xs))
    if command.y is not None and command.y in command.xs:
        raise LeastwiseError("invalid_arguments", "same_column", name=study.variable(command.y).label)
    turn.study = _with_roles(study, command.xs, command.y)
    turn.note(last_asked=(), last_was=None, begun_rows=())
    if turn.study.has_roles:
        if len(command.xs) > 1:
            turn.study.analysis()
        turn.say("roles")
        if turn.study.analysis_if_any():
            turn.do(commands.Show("fit"))


@handler
def use_model(turn: Turn, command: commands.UseModel) -> None:
    turn.study = replace(turn.study, model=replace(command.model, weights=turn.study.model.weights))
    if turn.context.entering and turn.study.size < command.model.degree + 1:
        turn.say("model_later", model=turn.study)
    else:
        turn.say("model_now", model=turn.study.analysis().fit)
        turn.do(commands.Show("fit"))


@handler
def set_confidence(turn: Turn, command: commands.SetConfidence) -> None:
    turn.study = replace(turn.study, confidence=confidence_of(command.level))
    turn.note(last_row=None, last_was=None)
    turn.say("confidence", level=turn.study.confidence)


@handler
def set_limit(turn: Turn, command: commands.SetLimit) -> None:
    variable, lifted = turn.study.variable(command.column), command.value is None
    if command.side == "low":
        limits = replace(variable.limits, low=command.value, guess_low=not lifted)
    else:
        limits = replace(variable.limits, high=command.value, guess_high=not lifted)
    turn.study = turn.study.with_variable(command.column, replace(variable, limits=limits))
    value = "" if command.value is None else turn.study.amounts(command.column).amount(command.value, exact=True)
    turn.say(f"limit.lifted_{command.side}" if lifted else f"limit.{command.side}", name=variable.label, value=value)


@handler
def set_lettering(turn: Turn, command: commands.SetLettering) -> None:
    turn.study = replace(turn.study, lettering=command.lettering)
    turn.say("lettering", lettering=command.lettering)


@handler
def retitle(turn: Turn, command: commands.Retitle) -> None:
    turn.study = replace(turn.study, title=one_line(command.title))
    turn.say("retitled", title=turn.study.title)
