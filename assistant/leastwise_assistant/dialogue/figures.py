"""Giving figures and tests, from the data or from figures that stand in for it, and showing how they were found."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from leastwise.document.parts import Notice, Part, Walkthrough
from leastwise.document.steps import Step
from leastwise.figures.finding import Outcome, find_all
from leastwise.figures.from_fit import FitSource
from leastwise.figures.from_known import KnownSource, known_source
from leastwise.figures.request import Known, Request
from leastwise.figures.sheet import FIGURES
from leastwise.figures.source import USUAL_LEVEL, Source, cannot
from leastwise.limits import MOST
from leastwise.problems import LeastwiseError
from leastwise.render.figures.plots import histogram_scene, normal_scene
from leastwise.render.figures.teller import source_of
from leastwise.render.figures.telling import known_figures
from leastwise.render.figures.working import lines_of
from leastwise.render.prose import describe_rows
from leastwise.render.voice import voice_of
from leastwise.toolbox.answers import step_records
from leastwise.toolbox.figure_answers import Found
from leastwise.toolbox.results import DerivationResult
from leastwise_assistant import commands
from leastwise_assistant.commands.figures import DefineFigure, FindFigures, NameRoles, PlotResiduals, ShowWorking
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.homework import Asking, Homework
from leastwise_assistant.kept import AskedPlot
from leastwise_assistant.study import Study
from leastwise_prompts import say

_THE_LINE = (Request("equation"), Request("r"), Request("r_squared"))


def source_for(study: Study, known: Known) -> Source:
    return known_source(known) if known or not study.size else source_of(study.analysis(), study.columns)


def present_source(turn: Turn) -> Source:
    return source_for(turn.study, turn.context.homework.known_in(turn.study))


def remember(turn: Turn, **changes: Any) -> None:
    turn.note(homework=replace(turn.context.homework, **changes))


def _found(asking: Asking) -> Found:
    source = source_for(asking.study, asking.known)
    outcomes = find_all(asking.requests, source)
    if not (asking.known or asking.study.size):
        outcomes = [o if o.answers else Outcome(o.request, problem=cannot("nothing_to_work_from")) for o in outcomes]
    return Found(source, outcomes, asking.study.lettering)


def _asking(turn: Turn, requests: Sequence[Request]) -> Asking:
    """A request that names no rounding or level takes the turn's and the study's."""
    level = Fraction(str(turn.study.confidence))

    def completed(request: Request) -> Request:
        lacks_level = not request.level and level != USUAL_LEVEL and "level" in FIGURES[request.figure].takes
        return replace(
            request, rounding=request.rounding or turn.rounding, level=level if lacks_level else request.level
        )

    return Asking(tuple(map(completed, requests)), turn.study, turn.context.homework.known_in(turn.study))


@handler
def find_figures(turn: Turn, command: FindFigures) -> None:
    is_new = command.known is not None and command.known != turn.context.homework.known_in(turn.study)
    if command.known is not None and is_new:
        turn.note(homework=Homework(command.known, turn.study))
    if not command.requests:
        _acknowledge(turn)
        return
    found = _found(asking := _asking(turn, command.requests))
    if refusals := found.refusals("chat"):
        turn.show("unanswered", *refusals)
    if found.answers:
        parts = [*found.parts, *_basis(turn, found.source, is_new)]
        turn.show("figures", *parts, *_unsaid(turn, found), data=found.result().model_dump())
        remember(turn, last=asking, explained=())
        _keep_for_the_report(turn, found)
        turn.note(last_asked=(), last_was=None, entering=turn.context.entering and not turn.study.size)
        _take_in_hand(turn, found)


def _take_in_hand(turn: Turn, found: Found) -> None:
    """So that "that row" is the one that the answer was about, and none if it was about several."""
    rows = {row for outcome in found.outcomes for answer in outcome.answers if (row := answer.focus.row)}
    if rows:
        turn.note(last_row=min(rows) - 1 if len(rows) == 1 else None)


def _keep_for_the_report(turn: Turn, found: Found) -> None:
    if isinstance(found.source, FitSource):
        answered = [outcome.request for outcome in found.outcomes if outcome.answers]
        kept = tuple(dict.fromkeys([*turn.study.figures, *answered]))
        turn.study = replace(turn.study, figures=kept[-MOST["estimates"] :])


def _acknowledge(turn: Turn) -> None:
    """Figures that come with no question give their line, or say what it still lacks."""
    source = present_source(turn)
    if not isinstance(source, KnownSource) or not source.known:
        turn.say("figures.back_to_data")
        return
    turn.show("text", known_figures(source, turn.study.lettering))
    found = _found(asking := _asking(turn, _THE_LINE))
    found = replace(found, outcomes=[outcome for outcome in found.outcomes if outcome.answers])
    if found.answers:
        turn.show("figures", *found.parts, *_unsaid(turn, found), data=found.result().model_dump())
        remember(turn, last=replace(asking, requests=tuple(outcome.request for outcome in found.outcomes)))
    elif lack := find_all(_THE_LINE[:1], source)[0].problem:
        turn.say("figures.line_lacks", lack=lack.message("chat"))


def _basis(turn: Turn, source: Source, is_new: bool) -> list[Part]:
    """What the answer rests on, where that is not simply the data on show."""
    if isinstance(source, FitSource):
        return list(describe_rows(source.analysis, voice_of(source.fit)))
    assert isinstance(source, KnownSource)
    if is_new:
        return [known_figures(source, turn.study.lettering)]
    return [turn.words("figures.not_from_data")] if turn.study.size else []


def _unsaid(turn: Turn, found: Found) -> list[Notice]:
    """A warning comes once in each reply, and a caution about the fit once until the fit changes."""
    said = {part.message for block in turn.blocks for part in block.parts if isinstance(part, Notice)}
    source = found.source
    if isinstance(source, FitSource) and turn.study.recent.cautioned is source.analysis:
        voice = voice_of(source.fit)
        said |= {voice.message(finding) for finding in source.analysis.findings if finding.severity != "warning"}
    return [notice for notice in found.notices if notice.message not in said]


@handler
def show_working(turn: Turn, command: ShowWorking) -> None:
    """Briefly at first. Asked again, it goes back to the data."""
    homework = turn.context.homework
    requests = command.requests or _last_estimates(turn)
    asking = _asking(turn, requests) if requests else homework.last
    if asking is None:
        turn.do(commands.Derive())
        return
    found = _found(asking)
    if refusals := found.refusals("chat"):
        turn.show("unanswered", *refusals)
    if not found.answers:
        return
    in_full, every_step = command.in_full or (bool(homework.explained) and asking == homework.last), found.steps()
    steps = every_step if in_full else found.steps(in_full=False)
    if not steps:
        turn.say("figures.no_working")
        return
    parts: list[Part] = [Walkthrough(steps)] if in_full else [*lines_of(steps)]
    if len(steps) < len(every_step):
        parts.append(turn.words("figures.further_back"))
    result = DerivationResult(summary=turn.words("working"), findings=found.notices, steps=step_records(steps))
    turn.show("derivation", *parts, *_unsaid(turn, found), data=result.model_dump())
    remember(turn, last=asking, explained=tuple(every_step))
    turn.note(last_asked=())


def last_working(turn: Turn) -> list[Step]:
    """Of the last figures that were given; or of the line, if none has been."""
    return _found(turn.context.homework.last or _asking(turn, _THE_LINE)).steps()


def _last_estimates(turn: Turn) -> list[Request]:
    requests = []
    for asked in turn.context.last_asked:
        if asked.given == "y":
            requests.append(Request("solved_x", y=asked.values[0]))
        else:
            requests.append(Request("fitted", x=asked.values))
    if len(requests) == 1 and requests[0].x and turn.study.analysis().fit.has_scatter:
        requests += [replace(requests[0], figure=name) for name in ("mean_interval", "prediction_interval")]
    return requests


@handler
def define_figure(turn: Turn, command: DefineFigure) -> None:
    figure, definition = FIGURES[command.figure], say(f"figures.{command.figure}.definition")
    parts: list[Part] = []
    # A figure of one row or at one x has no value of its own, so the first row stands as its example.
    request = Request(figure.name, rows=(1,) if "x" in figure.needs and figure.about is None else ())
    try:
        found = _found(asking := _asking(turn, [request]))
    except LeastwiseError:
        pass
    else:
        if found.answers and figure.form != "judgement":
            parts = [part for part in found.parts if part != definition]
            remember(turn, last=asking, explained=())
    ordered = [definition, *parts] if request.rows else [*parts, definition]
    turn.show("definition", *ordered, data={"term": say(f"figures.{figure.name}.name")})


@handler
def plot_residuals(turn: Turn, command: PlotResiduals) -> None:
    fit = turn.study.analysis().fit
    scene = histogram_scene(fit) if command.kind == "histogram" else normal_scene(fit)
    turn.show("plot", say(f"sentences.figures.plots.{command.kind}"), scene)
    turn.study = turn.study.with_extra(AskedPlot(command.kind))
    turn.note(entering=False)


@handler
def name_roles(turn: Turn, command: NameRoles) -> None:
    source = present_source(turn)
    turn.say("figures.roles", xs=[variable.label for variable in source.x_variables], response=source.y_variable.label)
