"""What is said of a fit on screen, sorted by where it belongs in a report."""

from typing import NamedTuple

from leastwise.document.parts import Part
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.fitting.yes_no import YesNoFit
from leastwise.infer.analysis import Analysis
from leastwise.infer.forecasts import backtest
from leastwise.model.scales import PLAIN
from leastwise.model.seasons import Cycle
from leastwise.render.forecasts import (
    backtest_table,
    describe_backtest,
    describe_seasonal,
    describe_seasons,
    season_effects,
)
from leastwise.render.odds import describe_odds
from leastwise.render.prose import describe_fit, describe_strength
from leastwise.render.voice import FitVoice


class Told(NamedTuple):
    answer: list[Part]
    strength: str
    notes: list[Part]  # for after the first page
    forecast: list[Part]  # what a seasonal fit predicts unasked


def sort_out(analysis: Analysis, voice: FitVoice) -> Told:
    fit, strength = analysis.fit, describe_strength(analysis)
    if isinstance(fit, SeasonalFit):
        return _seasonal(analysis, fit, voice)
    if isinstance(fit, YesNoFit):
        return Told(_joined(describe_odds(analysis, voice)), strength, [], [])
    parts = describe_fit(analysis)
    end = max(place for place, part in enumerate(parts) if not isinstance(part, str)) + 1
    return Told(_joined(parts[:end]), strength, [part for part in parts[end:] if part != strength], [])


def _seasonal(analysis: Analysis, fit: SeasonalFit, voice: FitVoice) -> Told:
    trend, equation, *_, opening, table, _ = describe_seasonal(analysis, fit, voice)
    tried = backtest(fit, analysis.confidence)
    notes: list[Part] = [equation, *describe_seasons(fit, voice)]
    if tried:
        notes += [voice.say("report.backtest"), backtest_table(analysis, tried, voice)]
    answer = _joined([trend, *(_extremes(fit, cycle, voice) for cycle in fit.cycles)])
    return Told(answer, describe_backtest(analysis, tried, voice), notes, [opening, table])


def _extremes(fit: SeasonalFit, cycle: Cycle, voice: FitVoice) -> str:
    effects = season_effects(fit, cycle)
    high, low = max(effects, key=effects.__getitem__), min(effects, key=effects.__getitem__)
    way, neutral = ("added", 0) if fit.specification.scale == PLAIN else ("multiplied", 1)
    sizes = {"above": effects[high] - neutral, "below": neutral - effects[low]}
    return voice.say(f"report.extremes.{way}", noun=cycle.grouping.label, high=high, low=low, **sizes)


def _joined(parts: list[Part]) -> list[Part]:
    """With neighbouring paragraphs as one, and none that is empty."""
    joined: list[Part] = []
    for part in filter(None, parts):
        if isinstance(part, str) and joined and isinstance(last := joined[-1], str):
            joined[-1] = f"{last} {part}"
        else:
            joined.append(part)
    return joined
