"""Bringing in a table, from a file or a paste: as more rows of this study, or as a study of its own."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import PurePath
from typing import Any

from leastwise.data.column import Column
from leastwise.data.outcomes import says_yes_or_no
from leastwise.data.reader import read_text
from leastwise.data.roles import choose
from leastwise.data.table import Series, Table, Unusable
from leastwise.data.text import match_key, one_line
from leastwise.document.parts import Part
from leastwise.infer.findings import rows_skipped
from leastwise.problems import AmbiguityError, LeastwiseError
from leastwise.render.voice import Voice
from leastwise.toolbox.remarks import describe_reading, reading_notes, worded
from leastwise_assistant import commands
from leastwise_assistant.commands import Context, Tell, Value
from leastwise_assistant.dialogue.editing import append, continued, rows_table
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.study import Study
from leastwise_prompts import lookup

Placement = dict[int, Series]  # the table's series, by the study's column that each belongs in

_OTHER_SCALE = 50  # values this many times the size of the earlier ones were probably not meant


@handler
def load(turn: Turn, command: commands.Load) -> None:
    source, options, before = command.source, command.options, turn.study
    if isinstance(source, str) and before.size:
        options = replace(options, columns=tuple(series.name for series in before.columns))
    try:
        table = read_text(source, options) if isinstance(source, str) else turn.files.read(source.text, options)
        problems = [column.problem for column in table.candidates if isinstance(column, Unusable)]
        for problem in problems:
            if isinstance(problem, AmbiguityError):
                raise problem
        _take(turn, command, table)
    except AmbiguityError as doubt:
        settings: list[dict[str, Any]] = [{doubt.option: choice} for choice in doubt.choices]
        readings = tuple((replace(command, options=replace(command.options, **setting)),) for setting in settings)
        labels = tuple(one_line(c) if doubt.option == "sheet" else Tell(f"formats.{c}") for c in doubt.choices)
        turn.do(commands.Choose(readings, Tell("which_reading", {"cause": doubt.message("chat")}), labels))
    else:
        if not isinstance(source, str) and turn.study is not before:
            turn.study = replace(
                turn.study, sources=(*turn.study.sources, *map(PurePath, turn.files.sources_of(source.text)))
            )
        for problem in problems:
            turn.show("text", problem.message("chat"))
        if unkept := [column.name for column in table.columns if _has_too_many_words(column)]:
            turn.say("too_many_words", names=unkept)


def _has_too_many_words(column: Series | Unusable) -> bool:
    return (
        isinstance(column, Unusable) and column.is_text and column.cells is None and bool(column.problem.facts["text"])
    )


def _take(turn: Turn, command: commands.Load, table: Table) -> None:
    study, is_paste = turn.study, isinstance(command.source, str)
    columns = [column for column in table.candidates if isinstance(column, Series)]
    if is_paste and len(table.columns) == len(columns) == 1 and columns[0].present.all():
        turn.do(commands.AddValues(tuple(Value(value, columns[0].variable.kind) for value in columns[0].column)))
        return
    if len(columns) < 2:
        _refuse_unless_grouped(table)
    in_order = dict(zip(study.chosen, columns, strict=True)) if len(columns) == len(study.chosen) else None
    has_spare_numbers = len(columns) > len(study.chosen)
    columns = [column.usable() for column in table.columns if isinstance(column, Series) or column.cells]
    by_name = _placed_by_name(study, columns) if table.has_header else None
    disagrees = table.has_header and by_name is None
    placement = by_name or in_order
    if (
        placement is None
        or command.into == "new"
        or (study.unnamed and not study.size)
        or (study.size and not is_paste)
    ):
        _start_from(turn, table, columns)
    elif disagrees and study.size and command.into is None:
        readings = ((replace(command, into="this"),), (replace(command, into="new"),))
        turn.do(commands.Choose(readings, Tell("other_headings"), (Tell("into_this"), Tell("into_new"))))
    elif not is_paste and (disagrees or has_spare_numbers or len(columns) > len(placement)):
        _start_from(turn, table, columns, by_name)
    else:
        _append(turn, table, placement, decimal_given=command.options.decimal is not None)
        if not is_paste and turn.study.analysis_if_any():
            turn.do(commands.Show("fit"))


def _refuse_unless_grouped(table: Table) -> None:
    """With fewer than two columns of numbers, a study needs one of groups."""
    for column in table.candidates:
        column.usable()
    try:
        choose(table)
    except AmbiguityError:
        return


def _placed_by_name(study: Study, columns: list[Series]) -> Placement | None:
    """Of two columns, one name is enough to tell which is which."""
    by_key = {match_key(series.variable.label): series for series in columns}
    keys = {place: match_key(series.variable.label) for place, series in enumerate(study.columns)}
    placed = {place: by_key[key] for place, key in keys.items() if key in by_key}
    numbers = [series for series in columns if series.variable.kind != "category"]
    if len(placed) == 1 and len(numbers) == len(study.columns) == 2 and set(placed.values()) < set(numbers):
        ((place, series),) = placed.items()
        placed[1 - place] = numbers[1 - numbers.index(series)]
    return placed if set(study.chosen) <= placed.keys() else None


def _is_far_larger(series: Series, than: Column, factor: Fraction | int = _OTHER_SCALE) -> bool:
    return bool(than and series.known) and abs(series.known.low) > factor * max(abs(than.low), abs(than.high)) > 0


def _in_terms_of(mine: Series, theirs: Series, was_scaled: bool) -> Series:
    """The new cells as more of the study's column: under its name, on its scale, and running on from its months."""
    own, other = mine.variable, theirs.variable
    if mine.known and own.kind != other.kind:
        raise LeastwiseError(
            "invalid_arguments", "other_kind", name=own.label, kind=lookup(f"dialogue.kinds.{own.kind}")
        )
    if other.measure.unit and own.unit and other.unit != own.unit:
        raise LeastwiseError("invalid_arguments", "other_unit", text=other.name, name=own.name)
    if other.kind == "category":
        return replace(theirs, variable=replace(other, name=own.name))
    gains_unit = own.label == own.name and not own.unit and not mine.known
    name = own.name + other.name.removeprefix(other.label) if gains_unit else own.name
    variable = replace(own, name=name, kind=other.kind, date_order=other.date_order or own.date_order)
    variable = replace(variable, in_quarters=other.in_quarters and (own.in_quarters or not mine.known))
    if other.kind == "month" and mine.known:
        months = [Value((month - 1) % 12 + 1, "month") for month in theirs.known]
        run_on = iter(continued(mine, months, mine.known[-1]).column)
        return Series.of(variable, [next(run_on) if present else None for present in theirs.present])
    in_full = was_scaled or other.measure.scale > 1 or _is_far_larger(theirs, mine.known)
    factor = Fraction(other.measure.scale, variable.measure.scale) if in_full else 1
    return replace(theirs, variable=variable, column=Column(theirs.column.integers, theirs.column.step * factor))


def _append(turn: Turn, table: Table, placement: Placement, decimal_given: bool) -> None:
    noted = {(key, facts.get("column")): facts for key, facts in table.notes}
    added = {}
    for place, theirs in placement.items():
        mine, names = turn.study.columns[place], (theirs.name, theirs.variable.label)
        added[place] = _in_terms_of(mine, theirs, was_scaled=any(("scaled", name) in noted for name in names))
        guess = next((noted["read_as", name] for name in names if ("read_as", name) in noted), None)
        if guess and not decimal_given and _is_far_larger(added[place], mine.known):
            raise AmbiguityError("which_mark", "decimal", ["point", "comma"], column=mine.name, text=guess["text"])
    append(turn, added)
    _tell_reading(turn, reading_notes(table))


def _tell_reading(turn: Turn, notes: list[str]) -> None:
    """Rows that were left out are named now, unless a fit is about to name them."""
    study = turn.study
    skipped = rows_skipped(study.dataset()) if turn.context.entering and study.has_roles else []
    parts: list[Part] = [*notes, *worded(skipped, Voice([study.amounts(0)], study.amounts(1)))]
    if parts:
        turn.show("text", *parts)


def _start_from(turn: Turn, table: Table, columns: list[Series], roles: Placement | None = None) -> None:
    """The table becomes the study. `roles` says which of its columns the person has already named."""
    old = turn.study
    if old.size:
        turn.say("new_after_old")
    study = replace(Study() if old.size else old, columns=tuple(columns), xs=(), y=None, unnamed=())
    if roles:
        study = replace(
            study, xs=tuple(columns.index(roles[x]) for x in old.xs), y=columns.index(roles[old.chosen[-1]])
        )
    else:
        # With a choice of columns, the person is asked.
        with suppress(AmbiguityError):
            xs, y = choose(Table(tuple(columns), table.size))
            study = replace(study, xs=tuple(xs), y=y)
    if study.has_roles and not table.has_header:
        study = replace(study, unnamed=("x", "y") if old.size else old.unnamed)
        if "x" not in study.unnamed:
            study = study.with_column(study.xs[0], study.columns[study.xs[0]].named(old.columns[old.chosen[0]].name))
    turn.study, turn.context = study, Context()
    turn.show("text", " ".join(describe_reading(table)), rows_table(study, range(study.size)))
    if not study.unnamed and study.analysis_if_any():
        turn.say("roles")
        turn.do(commands.Show("fit"))
        spare = [variable for place, variable in enumerate(study.variables) if place not in study.chosen]
        if len(answers := [variable.label for variable in spare if says_yes_or_no(variable)]) == 1:
            turn.say("another_outcome", name=answers[0])
    else:
        _tell_reading(turn, [])
