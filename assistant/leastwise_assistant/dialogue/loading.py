"""Bringing data in: files, pasted tables, examples and word problems."""

from dataclasses import replace
from typing import Any

from leastwise.data.dataset import choose, usable
from leastwise.data.reader import read_file, read_text, read_values
from leastwise.data.table import Series, Table, Unusable
from leastwise.data.text import match_key, one_line
from leastwise.problems import AmbiguityError, LeastwiseError
from leastwise.render.voice import Voice
from leastwise.stats.findings import rows_skipped
from leastwise.toolbox.answers import describe_reading, reading_notes, worded
from leastwise_assistant import commands
from leastwise_assistant.blocks import Part
from leastwise_assistant.commands import Context, Tell, Value
from leastwise_assistant.dialogue.editing import append, rows_table
from leastwise_assistant.dialogue.questions import describe
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.study import Study
from leastwise_prompts import lookup


@handler
def new(turn: Turn, command: commands.New) -> None:
    had_rows = bool(turn.study.size)
    turn.study, turn.context = Study(), Context()
    if command.example is None:
        turn.say("new_after_old" if had_rows else "new")
        return
    example = lookup(f"examples.{command.example}")
    columns = tuple(usable(read_values(example[f"{role}_name"], example[role])) for role in "xy")
    turn.study = Study(columns, unnamed=(), title=example["title"])
    turn.show("text", example["story"])
    turn.do(commands.Show("fit"))
    turn.say("try_asking", question=example["questions"][0])


@handler
def load(turn: Turn, command: commands.Load) -> None:
    source, study = command.source, turn.study
    try:
        table = read_text(source, command.options) if isinstance(source, str) else read_file(source, command.options)
        for column in table.candidates:
            if isinstance(column, Unusable) and isinstance(column.problem, AmbiguityError):
                raise column.problem
    except AmbiguityError as doubt:
        _ask_how_to_read(turn, command, doubt)
        return
    columns = [column for column in table.candidates if isinstance(column, Series)]
    if len(columns) == 1 and isinstance(source, str) and columns[0].present.all() and len(table.candidates) == 1:
        turn.do(commands.AddValues(tuple(Value(value, columns[0].variable.kind) for value in columns[0].column)))
        return
    if len(columns) < 2:
        choose(table, [column.name for column in table.candidates[:1]])
    matched = _matched(study, columns, table)
    if matched and isinstance(source, str) and (study.size or not study.unnamed):
        _paste(turn, table, matched)
    else:
        _start_from(turn, table, columns, None if study.size or study.unnamed else matched)
    for column in table.candidates:
        if isinstance(column, Unusable):
            turn.show("text", column.problem.message("chat"))


def _ask_how_to_read(turn: Turn, command: commands.Load, doubt: AmbiguityError) -> None:
    settings: list[dict[str, Any]] = [{doubt.option: choice} for choice in doubt.choices]
    readings = tuple((commands.Load(command.source, replace(command.options, **setting)),) for setting in settings)
    labels = [one_line(c) if doubt.option == "sheet" else Tell(f"formats.{c}") for c in doubt.choices]
    turn.do(commands.Choose(readings, Tell("which_reading", {"cause": doubt.message("chat")}), tuple(labels)))


def _matched(study: Study, columns: list[Series], table: Table) -> list[Series] | None:
    """The table's columns in the study's order: by name where the names agree, else by place."""
    by_name = {match_key(series.variable.label): series for series in columns}
    keys = [match_key(study.variable(place).label) for place in study.chosen]
    if table.has_header and all(key in by_name for key in keys):
        return [by_name[key] for key in keys]
    if len(columns) != len(keys):
        return None
    crossed = (
        table.has_header
        and len(keys) == 2
        and any(by_name.get(k) is c for k, c in zip(keys, columns[::-1], strict=True))
    )
    return columns[::-1] if crossed else columns


def _named_as(study: Study, place: int, series: Series) -> Series:
    """The series under the study's name for it, which gains the cells' unit if it has none."""
    mine, theirs = study.variable(place), series.variable
    if study.columns[place].known and mine.kind != theirs.kind:
        raise LeastwiseError(
            "invalid_arguments", "other_kind", name=mine.label, kind=lookup(f"dialogue.kinds.{mine.kind}")
        )
    if theirs.measure.unit and mine.unit and (theirs.unit, theirs.measure.scale) != (mine.unit, mine.measure.scale):
        raise LeastwiseError("invalid_arguments", "other_unit", text=theirs.name, name=mine.name)
    gains_unit = mine.label == mine.name and not mine.unit and not study.size
    name = mine.name + theirs.name.removeprefix(theirs.label) * gains_unit
    return replace(
        series, variable=replace(mine, name=name, kind=theirs.kind, date_order=theirs.date_order or mine.date_order)
    )


def _paste(turn: Turn, table: Table, matched: list[Series]) -> None:
    study = turn.study
    added = [_named_as(study, place, series) for place, series in zip(study.chosen, matched, strict=True)]
    first = study.columns[study.chosen[0]]
    if first.variable.kind == "month" and first.known:
        years = (first.known[-1] + (added[0].known[0] - first.known[-1]) % 12 - added[0].known[0]) // 12
        added[0] = Series.of(added[0].variable, [None if v is None else v + 12 * years for v in added[0].values()])
    append(turn, added)
    _tell_reading(turn, reading_notes(table), gaps=not all(series.present.all() for series in added))


def _tell_reading(turn: Turn, notes: list[str], gaps: bool) -> None:
    skipped = rows_skipped(turn.study.dataset()) if gaps and turn.context.entering else []
    voice = Voice([turn.study.amounts(0)], turn.study.amounts(1))
    parts: list[Part] = [*notes, *worded(skipped, voice)]
    if parts:
        turn.show("text", *parts)


def _start_from(turn: Turn, table: Table, columns: list[Series], matched: list[Series] | None) -> None:
    old = turn.study
    if old.size:
        turn.say("new_after_old")
    study = (
        Study(tuple(columns), (), None, ())
        if old.size
        else replace(old, columns=tuple(columns), xs=(), y=None, unnamed=())
    )
    if matched:
        *xs, y = places = [columns.index(series) for series in matched]
        study = replace(study, xs=tuple(xs), y=y)
        for place, own_place in zip(places, old.chosen, strict=True):
            if not table.has_header or not columns[place].variable.measure.text:
                study = study.with_column(place, _named_as(old, own_place, columns[place]))
    elif len(columns) == 2:
        (x,), y_series = choose(Table(tuple(columns), table.size))
        study = replace(study, xs=(columns.index(x),), y=columns.index(y_series))
        if not table.has_header:
            study = replace(study, unnamed=("x", "y"))
            if old.unnamed == ("y",) and not old.size:
                study = replace(study.with_column(study.xs[0], _named_as(old, old.chosen[0], x)), unnamed=("y",))
    turn.study, turn.context = study, Context()
    turn.show("text", " ".join(describe_reading(table)), rows_table(study, range(study.size)))
    if study.has_roles and not study.unnamed and study.analysis_if_any():
        turn.say("roles")
        turn.do(commands.Show("fit"))
    elif study.has_roles:
        _tell_reading(turn, [], gaps=True)


@handler
def story(turn: Turn, command: commands.Story) -> None:
    """Shows what was found, and leaves the study alone until the person says yes."""
    study = turn.study
    fresh = bool(study.size or study.unnamed)
    naming = [commands.Name(place, name) for place, name in enumerate(command.names)] * fresh
    starting = [commands.New()] * (fresh and not study.is_blank)
    trial = Turn(Study() if fresh else study, Context())
    trial.do(*naming, adding := commands.AddRows(command.rows))
    asking = [commands.Ask(command.questions)] if command.questions else []
    found = [turn.words("story.question", question=describe(trial, (commands.Ask((q,)),))) for q in command.questions]
    found += [turn.words("story.unused", numbers=command.unused)] * bool(command.unused)
    turn.show(
        "table", turn.words("story.found"), rows_table(trial.study, range(trial.study.size), abridge=False), *found
    )
    turn.do(commands.Confirm((*starting, *naming, adding, commands.Show("fit"), *asking), Tell("story.confirm")))
