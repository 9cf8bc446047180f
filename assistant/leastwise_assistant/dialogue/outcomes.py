"""Answering for a yes-or-no fit."""

from dataclasses import replace
from fractions import Fraction

from leastwise.data.column import Column
from leastwise.data.table import Series
from leastwise.document.parts import Notice
from leastwise.fitting.yes_no import YesNoFit
from leastwise.problems import LeastwiseError
from leastwise.render.odds import describe_guesses, describe_ratios
from leastwise.render.voice import voice_of
from leastwise.toolbox.remarks import worded
from leastwise_assistant.commands import AskCase, Tell, Unanswered
from leastwise_assistant.commands.outcomes import OfTheOther, ShowGuesses, ShowOddsRatio
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.recent import Recent
from leastwise_assistant.study import Study


def _turned_round(study: Study) -> Study:
    """With the other outcome counted as the event."""
    y, counted = study.chosen[-1], study.analysis().data.y_variable
    series, other = study.columns[y], counted.levels[0]
    value = Fraction(series.variable.levels.index(other)) if series.variable.levels else Fraction(other)
    column = Column(series.column.matches(value).astype(int))
    turned = Series(replace(counted, levels=counted.levels[::-1]), column, series.present, series.unread)
    return replace(study.with_column(y, turned), model=study.model_in_use, recent=Recent())


@handler
def of_the_other(turn: Turn, command: OfTheOther) -> None:
    trial = Turn(_turned_round(turn.study), turn.context, turn.files, rounding=turn.rounding)
    trial.do(*command.reading)
    if isinstance(trial.context.pending, AskCase):
        turn.do(Unanswered((Tell("unanswered.whole_case"),)))
    else:
        turn.blocks += trial.blocks
        turn.note(entering=False)


def _fit(turn: Turn) -> YesNoFit:
    if not isinstance(fit := turn.study.analysis().fit, YesNoFit):
        raise LeastwiseError("invalid_arguments", "no_odds")
    return fit


def _warnings(turn: Turn) -> list[Notice]:
    analysis = turn.study.analysis()
    return worded((f for f in analysis.findings if f.severity == "warning"), voice_of(analysis.fit))


@handler
def show_odds_ratio(turn: Turn, command: ShowOddsRatio) -> None:
    study, voice = turn.study, voice_of(_fit(turn), turn.rounding)
    places = range(len(study.xs)) if command.column is None else [study.xs.index(command.column)]
    origin = 0 if command.column is None else voice.xs[places[0]].variable.origin
    between = command.between and (command.between[0] - origin, command.between[1] - origin)
    turn.show("text", *describe_ratios(study.analysis(), voice, places, command.step, between), *_warnings(turn))


@handler
def show_guesses(turn: Turn, command: ShowGuesses) -> None:
    fit = _fit(turn)
    turn.show("table", *describe_guesses(fit, voice_of(fit)), *_warnings(turn))
