"""Writing reports, plots, tables and code from the conversation."""

from contextlib import suppress
from dataclasses import replace

from leastwise.data.text import one_line
from leastwise.document.parts import Code
from leastwise.infer.estimates import Estimate
from leastwise.problems import LeastwiseError
from leastwise.report.dossier import Dossier
from leastwise.report.forms import content_for, usual_name
from leastwise.report.new_rows import NewRows
from leastwise_assistant import commands
from leastwise_assistant.commands.reports import Export, ShowCode, ShowMethods
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.study import Study
from leastwise_prompts import listing, say


def _estimates(study: Study) -> list[Estimate]:
    estimates = []
    for asked in study.asked:
        # A question that an earlier model could answer may have no answer under this one.
        with suppress(LeastwiseError):
            estimates += study.estimates(asked)
    return estimates


def dossier_of(study: Study) -> Dossier:
    analysis, batch = study.analysis(), study.batch
    return Dossier(
        analysis,
        _estimates(study),
        study.title,
        study.lettering,
        study.plot,
        study.figures,
        study.columns,
        listing(list(dict.fromkeys(one_line(source.name) for source in study.sources))),
        NewRows(analysis, batch.table) if batch and batch.asked == study.asked else None,
        removed_rows=study.removed_rows,
        changed_cells=study.changed_cells,
    )


@handler
def export_study(turn: Turn, command: Export) -> None:
    from leastwise.report.export import files_of, steps_file

    study, name = turn.study, command.file.text
    content = content_for(name, command.content)
    if content == "steps" and (working := turn.context.homework.explained):
        files = {name: steps_file(working, name)}
    else:
        files = files_of(replace(dossier_of(study), with_derivation=command.with_derivation), name, content)
    sources = [*map(str, study.sources), *(study.batch.sources if study.batch else ())]
    try:
        places = turn.files.write(files, command.replace, sources)
    except LeastwiseError as problem:
        if problem.reason != "file_exists":
            raise
        turn.do(commands.Confirm((replace(command, replace=True),), commands.Tell("replace_file", problem.facts)))
    else:
        turn.say("reports.exported", what=say(f"report.contents.{content}.called"), paths=listing(places))


@handler
def show_code(turn: Turn, command: ShowCode) -> None:
    from leastwise.report.scripts import script_for

    study, data_file = turn.study, usual_name(command.language, "-data.csv")
    script = script_for(study.analysis(), _estimates(study), command.language, data_file)
    closing = [turn.words(f"reports.code_data.{command.language}", name=data_file)] if script.data else []
    turn.show("text", turn.words(f"reports.code.{command.language}"), Code(command.language, script.text), *closing)


@handler
def show_methods(turn: Turn, command: ShowMethods) -> None:
    from leastwise.report.methods import methods_paragraph

    turn.show("text", methods_paragraph(dossier_of(turn.study)))
