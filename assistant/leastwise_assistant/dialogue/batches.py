"""Estimates for every row of another file."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from leastwise.data.dataset import Dataset
from leastwise.data.reader import UNDECIDED
from leastwise.data.text import one_line
from leastwise.infer.estimates import Estimate
from leastwise.limits import MOST
from leastwise.problems import AmbiguityError, LeastwiseError
from leastwise.report.new_rows import NewRows, reading_for
from leastwise.toolbox import answers
from leastwise_assistant import commands
from leastwise_assistant.commands.reports import PredictFrom, Receive
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.study import Asked, Batch

_MOST_SHOWN = 60
_MOST_PROBLEMS = 5


@handler
def predict_from(turn: Turn, command: PredictFrom) -> None:
    """The first rows are shown. An export has them all, since it works from the table that is kept here."""
    study, name = turn.study, command.file.text
    analysis = study.analysis()
    try:
        new_rows = NewRows(analysis, turn.files.read(name, reading_for(analysis.data, command.options)))
        rows = list(islice(new_rows.answers(), _MOST_SHOWN))
    except AmbiguityError as doubt:
        _ask_which(turn, command, doubt)
        return
    size, estimates = new_rows.table.size, [estimate for row in rows for estimate in row.estimates]
    problems = [
        turn.words("reports.row_problem", row=number, cause=row.problem.message("chat"))
        for number, row in enumerate(rows, 1)
        if row.problem
    ]
    if problems:
        turn.show("unanswered", *problems[:_MOST_PROBLEMS])
    if not estimates:
        return
    result = answers.estimates_result(analysis, estimates)
    closing = turn.words(
        "reports.more_new_rows" if size > len(rows) else "reports.export_them", shown=len(rows), n=size
    )
    turn.show("estimates", *new_rows.described(rows), *result.findings, closing, data=result.model_dump())
    questions = tuple(dict.fromkeys(_as_asked(estimate, analysis.data) for estimate in estimates))
    # A report that listed only some of the rows would mislead.
    kept = (*(q for q in study.asked if q not in questions), *questions) if size == len(rows) else study.asked
    asked = kept[-MOST["estimates"] :]
    turn.study = replace(study, asked=asked, batch=Batch(new_rows.table, turn.files.sources_of(name), asked))
    turn.note(last_asked=questions, last_was=None, entering=False)


@handler
def receive(turn: Turn, command: Receive) -> None:
    """A table of unknowns must not take the place of the study that it was to be read against."""
    if (sought := _left_to_estimate(turn, command.file.text)) is None:
        turn.do(commands.Load(command.file))
        return
    facts = {"name": command.file.text, "sought": sought}
    readings = ((PredictFrom(command.file),), (commands.Load(command.file, into="new"),))
    labels = (commands.Tell("reports.for_estimates", facts), commands.Tell("into_new"))
    turn.do(commands.Choose(readings, commands.Tell("reports.which_use", facts), labels))


def _left_to_estimate(turn: Turn, name: str) -> str | None:
    """The name of the fit's one column that the file lacks."""
    with suppress(LeastwiseError):
        analysis = turn.study.analysis()
        new_rows = NewRows(analysis, turn.files.read(name, reading_for(analysis.data, UNDECIDED)))
        if new_rows.lacks_the_answers:
            return analysis.data.variables[new_rows.sought].label
    return None


def _ask_which(turn: Turn, command: PredictFrom, doubt: AmbiguityError) -> None:
    settings: list[dict[str, Any]] = [{doubt.option: choice} for choice in doubt.choices]
    readings = tuple((replace(command, options=replace(command.options, **setting)),) for setting in settings)
    labels = tuple(one_line(c) if doubt.option == "sheet" else commands.Tell(f"formats.{c}") for c in doubt.choices)
    turn.do(commands.Choose(readings, commands.Tell("which_reading", {"cause": doubt.message("chat")}), labels))


def _as_asked(estimate: Estimate, data: Dataset) -> Asked:
    if estimate.given == "x":
        return Asked("x", tuple(value + x.origin for value, x in zip(estimate.case, data.x_variables, strict=True)))
    assert estimate.y is not None
    held = tuple((place, value + data.x_variables[place].origin) for place, value in estimate.held.items())
    return Asked("y", (estimate.y + data.y_variable.origin,), held)
