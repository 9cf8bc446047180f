"""What a result holds only for a yes-or-no fit, or only for a seasonal one."""

from typing import Any

from leastwise.fitting.seasonal import SeasonalFit
from leastwise.fitting.yes_no import YesNoFit
from leastwise.infer.analysis import Analysis
from leastwise.infer.forecasts import backtest
from leastwise.infer.odds import odds_ratio
from leastwise.render.forecasts import season_effects
from leastwise.render.odds import steady_changes
from leastwise.render.voice import voice_of
from leastwise.toolbox import results


def particulars(analysis: Analysis) -> dict[str, Any]:
    match analysis.fit:
        case YesNoFit() as fit:
            return {"yes_no": _of_yes_no(fit, analysis.confidence)}
        case SeasonalFit() as fit:
            return {"seasonal": _of_seasons(fit, analysis.confidence)}
    return {}


def _of_yes_no(fit: YesNoFit, confidence: float) -> results.YesNo:
    voice, ratios = voice_of(fit), []
    for place in range(len(voice.xs)):
        for name, before, after in steady_changes(fit, place, voice):
            found = odds_ratio(fit, before, after, confidence)
            low, high = found.interval or (None, None)
            ratios.append(results.OddsRatio(change=name, ratio=found.value, low=low, high=high))
    return results.YesNo(
        event=fit.data.y_variable.levels[1],
        odds_ratios=ratios,
        share_right=fit.share_right,
        share_right_by_guessing=fit.share_commoner,
    )


def _of_seasons(fit: SeasonalFit, confidence: float) -> results.Seasonal:
    effects = (pair for cycle in fit.cycles for pair in season_effects(fit, cycle).items())
    tried = backtest(fit, confidence)
    return results.Seasonal(
        multiplies=fit.specification.multiplies,
        effects=[results.SeasonEffect(season=name, effect=effect) for name, effect in effects],
        persistence=fit.persistence,
        last_cycle_miss=tried and tried.miss,
        repeating_miss=tried and tried.repeating_miss,
    )
