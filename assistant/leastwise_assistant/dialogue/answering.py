"""Showing the fit, answering questions of it, and explaining its terms."""

from contextlib import suppress
from dataclasses import replace

from leastwise.document.parts import Part
from leastwise.document.scene import Panels
from leastwise.document.table import TextTable
from leastwise.infer.analysis import Analysis, Comparison
from leastwise.limits import MOST, enforce
from leastwise.problems import LeastwiseError
from leastwise.render import row_tables, tables
from leastwise.render.comparing import describe_comparison
from leastwise.render.estimates import describe_estimates
from leastwise.render.plots import comparison_scene, data_scene, fit_plot, residual_scene
from leastwise.render.prose import describe_fit, describe_rows, describe_strength
from leastwise.render.spreadsheet import describe_formula
from leastwise.render.trust import describe_trust
from leastwise.render.typesetting import typeset_equation
from leastwise.render.voice import term_name, voice_of
from leastwise.toolbox import answers
from leastwise.toolbox.remarks import worded
from leastwise_assistant import commands
from leastwise_assistant.dialogue.editing import check_row, rows_table
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.study import Asked
from leastwise_prompts import listing, lookup

_MOST_LISTED_ROWS = 60


def show_fit(turn: Turn, *parts: Part) -> None:
    result = answers.fit_result(turn.study.analysis())
    flagged = [check.finding.rows[0] for check in turn.study.analysis().checks if check.finding and check.finding.rows]
    offers = [turn.words("check_row", row=row) for row in flagged[:1]]
    turn.show("fit", *parts, *result.findings, *offers, data=result.model_dump())
    turn.study.recent.cautioned = turn.study.analysis()
    turn.note(entering=False)


def show_refit(turn: Turn) -> None:
    """The short form, after a change."""
    try:
        analysis = turn.study.analysis()
    except LeastwiseError as problem:
        turn.say("no_fit_now", cause=problem.message("chat"))
    else:
        voice, opening = voice_of(analysis.fit), turn.words("refit", figures=tables.strength(analysis.fit))
        show_fit(turn, opening, typeset_equation(voice), *describe_rows(analysis, voice))


@handler
def show(turn: Turn, command: commands.Show) -> None:
    match command.view:
        case "help":
            rows = [
                [f"/{name} {entry.get('usage', '')}".strip(), entry["help"]]
                for name, entry in lookup("commands").items()
            ]
            turn.show("text", *lookup("dialogue.help"), TextTable(["", ""], rows, text_columns=(0, 1)))
        case "examples":
            keys = list(lookup("examples"))
            turn.do(commands.Choose(tuple((commands.New(key),) for key in keys), commands.Tell("which_example")))
        case "glossary":
            turn.say("glossary", terms=listing([entry["name"] for entry in lookup("glossary").values()]))
        case "data":
            _show_data(turn)
        case "plot" if not turn.study.analysis_if_any() and turn.study.dataset().n:
            turn.show("plot", data_scene(turn.study.dataset(), turn.study.plot))
        case _:
            _show_analysis(turn, command.view, turn.study.analysis())


def _show_analysis(turn: Turn, view: commands.ViewName, analysis: Analysis) -> None:
    voice = voice_of(analysis.fit)
    match view:
        case "fit":
            show_fit(turn, *describe_fit(analysis))
        case "trust":
            verdict = describe_trust(analysis)
            show_fit(turn, " ".join([verdict, describe_strength(analysis)]).strip(), tables.report_card(analysis))
        case "statistics":
            show_fit(turn, typeset_equation(voice), *tables.full_statistics(analysis))
        case "plot" | "residuals":
            turn.cues.pane = "plot" if view == "plot" else "residuals"
            settings = turn.study.plot
            plot = fit_plot(analysis, (), settings) if view == "plot" else residual_scene(analysis, settings)
            turn.show("plot", turn.words("caption.panels" if isinstance(plot, Panels) else f"caption.{view}"), plot)
        case "formula":
            turn.show("text", *describe_formula(analysis.fit))
        case _:
            show_comparison(turn, analysis, analysis.comparison)


def show_comparison(turn: Turn, analysis: Analysis, comparison: Comparison) -> None:
    result, turn.cues.pane = answers.comparison_result(analysis, comparison), "plot"
    parts = [*describe_comparison(analysis, comparison), comparison_scene(analysis, comparison, turn.study.plot)]
    chosen = comparison.recommended
    if chosen.dropped:
        names = [term_name(term, analysis.data.x_variables) for term in chosen.dropped]
        parts.append(turn.words("drop_terms", terms=names))
    elif chosen.fit.model != analysis.model:
        parts.append(turn.words("switch_model", model=chosen.fit))
    turn.show("comparison", *parts, *result.findings, data=result.model_dump())
    turn.note(entering=False)


def _show_data(turn: Turn) -> None:
    study, analysis = turn.study, turn.study.analysis_if_any()
    check_row(study, 0)
    turn.cues.pane = "data"
    if analysis and analysis.data.n == study.size:
        parts: list[Part] = [row_tables.data_table(analysis, _MOST_LISTED_ROWS)]
    else:
        parts = [rows_table(study, range(min(study.size, _MOST_LISTED_ROWS)), abridge=False)]
    if study.size > _MOST_LISTED_ROWS:
        parts.append(turn.words("more_rows", shown=_MOST_LISTED_ROWS, n=study.size))
    turn.show("table", *parts)


@handler
def show_without(turn: Turn, command: commands.ShowWithout) -> None:
    check_row(turn.study, command.row)
    trial = turn.study.without_rows([command.row]).analysis().fit
    opening = turn.words("without.fit", row=command.row + 1, figures=tables.strength(trial))
    closing = turn.words("without.unchanged", row=command.row + 1, figures=tables.strength(turn.study.analysis().fit))
    turn.show("text", opening, typeset_equation(voice_of(trial)), closing)
    turn.note(last_row=command.row)


@handler
def ask(turn: Turn, command: commands.Ask) -> None:
    enforce("estimates", len(command.questions))
    analysis = turn.study.analysis()
    estimates = [estimate for question in command.questions for estimate in turn.study.estimates(question)]
    result, voice = answers.estimates_result(analysis, estimates, turn.rounding), voice_of(analysis.fit, turn.rounding)
    parts = describe_estimates(analysis, estimates, voice, with_terms=not turn.study.asked)
    about_the_fit = {notice.message for notice in worded(analysis.findings, voice) if notice.severity != "warning"}
    already_said = about_the_fit if turn.study.recent.cautioned is analysis else set()
    notices = [notice for notice in result.findings if notice.message not in already_said]
    turn.show("estimates", *parts, *describe_rows(analysis, voice), *notices, data=result.model_dump())
    turn.study.recent.cautioned = analysis
    earlier = [question for question in turn.study.asked if question not in command.questions]
    turn.study = replace(turn.study, asked=(*earlier, *command.questions)[-MOST["estimates"] :])
    turn.note(last_asked=command.questions, last_was=command.questions[-1].given, entering=False)


@handler
def ask_case(turn: Turn, command: commands.AskCase) -> None:
    turn.study.analysis()
    if all(place in command.values for place in turn.study.xs):
        turn.do(commands.Ask((Asked("x", tuple(command.values[place] for place in turn.study.xs)),)))
    else:
        turn.note(pending=command)


@handler
def answered(turn: Turn, command: commands.Answered) -> None:
    """The warnings follow in our own words, whatever the model made of them."""
    findings = []
    with suppress(LeastwiseError):
        analysis = turn.study.analysis()
        last = [estimate for asked in turn.study.asked[-1:] for estimate in turn.study.estimates(asked)]
        findings = answers.estimates_result(analysis, last).findings
    turn.show("text", turn.words("llm.answer", answer=command.prose), *findings)
