"""Answering about periods and seasons."""

from operator import add

from leastwise.fitting.seasonal import SeasonalFit
from leastwise.infer.forecasts import backtest, cases_at, clock_for, total_of
from leastwise.model.choice import SEASONAL, Model
from leastwise.render import forecasts
from leastwise.render.voice import voice_of
from leastwise_assistant.commands import Ask
from leastwise_assistant.commands.forecasts import Forecast, ShowBacktest, ShowSeasons
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.kept import AskedTotal
from leastwise_assistant.study import Asked

_MOST_LISTED = 60  # periods; a total of more is given with only its first and last


@handler
def forecast(turn: Turn, command: Forecast) -> None:
    study, analysis = turn.study, turn.study.analysis()
    origins, place = [variable.origin for variable in analysis.data.x_variables], clock_for(analysis.fit).place
    stated = {study.xs.index(column): value for column, value in command.others.items()}
    held = {other: value - origins[other] for other, value in stated.items()}
    cases = cases_at(analysis.fit, [time - origins[place] for time in command.times], held)
    voice = voice_of(analysis.fit, turn.rounding)
    told = list(forecasts.describe_held(analysis, voice, stated))
    if command.summary:
        total = total_of(analysis.fit, cases, analysis.confidence)
        told.insert(0, forecasts.describe_total(analysis, total, voice, command.summary))
        turn.study = study.with_extra(AskedTotal(tuple(tuple(map(add, c, origins)) for c in cases), command.summary))
        cases = [case for case in cases if case not in total.known]
        cases = cases if len(cases) <= _MOST_LISTED else [cases[0], cases[-1]]
    if told:
        turn.show("text", " ".join(told))
    if cases and command.lists_each:
        questions = (Asked("x", tuple(map(add, case, origins))) for case in cases)
        turn.do(Ask(tuple(questions)))


@handler
def show_seasons(turn: Turn, command: ShowSeasons) -> None:
    analysis = turn.study.analysis()
    is_in_use = isinstance(analysis.fit, SeasonalFit)
    fit = (analysis if is_in_use else analysis.under(Model(SEASONAL))).fit
    assert isinstance(fit, SeasonalFit)
    parts = forecasts.describe_evidence(fit, voice_of(fit), analysis.confidence, command.names)
    turn.show("text", *parts, *([] if is_in_use else [turn.words("seasons_not_in_use")]))


@handler
def show_backtest(turn: Turn, command: ShowBacktest) -> None:
    analysis = turn.study.analysis()
    voice, tried = voice_of(analysis.fit), backtest(analysis.fit, analysis.confidence, command.length)
    table = [forecasts.backtest_table(analysis, tried, voice)] if tried else []
    turn.show("table" if tried else "text", forecasts.describe_backtest(analysis, tried, voice), *table)
