"""Writing reports, plots, tables and code from the conversation."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from operator import sub

from leastwise.data.text import one_line
from leastwise.document.parts import Code
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.infer.forecasts import Summary, Total, total_of
from leastwise.problems import LeastwiseError
from leastwise.report.dossier import Aside, Dossier
from leastwise.report.forms import Content, content_for, usual_name
from leastwise.report.new_rows import NewRows
from leastwise_assistant import commands
from leastwise_assistant.commands.reports import Export, ShowCode, ShowMethods
from leastwise_assistant.dialogue.figures import last_working, present_source
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.kept import AskedAside, AskedPlot, AskedTotal
from leastwise_assistant.recent import Recent
from leastwise_assistant.study import Study
from leastwise_prompts import listing, say


def _estimates(study: Study) -> list[Estimate]:
    estimates = []
    for asked in study.asked:
        # A question that an earlier model could answer may have no answer under this one.
        with suppress(LeastwiseError):
            estimates += study.estimates(asked)
    return estimates


def _totals(analysis: Analysis, extras: Sequence[object]) -> Iterator[tuple[Total, Summary]]:
    origins = [variable.origin for variable in analysis.data.x_variables]
    for asked in extras:
        if isinstance(asked, AskedTotal):
            with suppress(LeastwiseError):
                cases = [tuple(map(sub, case, origins)) for case in asked.cases]
                yield total_of(analysis.fit, cases, analysis.confidence), asked.summary


def _asides(study: Study, extras: Sequence[object]) -> Iterator[Aside]:
    """The questions that were asked of the same rows and model go together."""
    copies: dict[AskedAside, Study] = {}
    for aside in extras:
        if isinstance(aside, AskedAside):
            basis = replace(aside, figures=(), asked=())
            copy = copies.get(basis) or replace(study, **vars(basis), extras=(), batch=None, recent=Recent())
            figures, asked = dict.fromkeys(copy.figures + aside.figures), dict.fromkeys(copy.asked + aside.asked)
            copies[basis] = replace(copy, figures=tuple(figures), asked=tuple(asked))
    for copy in copies.values():
        with suppress(LeastwiseError):
            yield Aside(dossier_of(copy), sorted(row + 1 for row in copy.rows_ignored))


def dossier_of(study: Study) -> Dossier:
    analysis, batch = study.analysis(), study.batch
    extras = [extra.wanted for extra in study.extras if extra.chosen == study.chosen]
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
        totals=list(_totals(analysis, extras)),
        residual_plots=[asked.kind for asked in extras if isinstance(asked, AskedPlot)],
        asides=list(_asides(study, extras)),
    )


def _files(turn: Turn, command: Export, content: Content) -> dict[str, bytes]:
    from leastwise.report.export import anova_file, files_of, steps_file

    study, name, homework = turn.study, command.file.text, turn.context.homework
    known = homework.known_in(study)
    if content == "steps" and (working := homework.explained or (known and last_working(turn))):
        return {name: steps_file(working, name)}
    if content == "anova" and known:
        return {name: anova_file(present_source(turn), name)}
    if known and not study.size:
        raise LeastwiseError("invalid_arguments", "only_known_figures", what=say(f"report.contents.{content}.called"))
    return files_of(replace(dossier_of(study), with_derivation=command.with_derivation), name, content)


@handler
def export_study(turn: Turn, command: Export) -> None:
    study, content = turn.study, content_for(command.file.text, command.content)
    files = _files(turn, command, content)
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
