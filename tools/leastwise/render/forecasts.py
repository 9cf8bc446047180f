"""Forecasts in words: the trend, each season's effect, the coming periods, totals, and how the last cycle went."""

from collections.abc import Collection, Iterator
from fractions import Fraction

from leastwise.document.numbers import significant
from leastwise.document.parts import Part
from leastwise.document.table import TextTable
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.infer.analysis import Analysis
from leastwise.infer.forecasts import Backtest, Summary, Total, backtest, clock_for, next_cycle, seasons_p
from leastwise.model.scales import PLAIN
from leastwise.model.seasons import Cycle, clock_of
from leastwise.render.cells import NOTHING
from leastwise.render.meaning import effects_beside, steady_change
from leastwise.render.typesetting import typeset_equation
from leastwise.render.voice import FitVoice
from leastwise_prompts import listing, say


def describe_seasonal(analysis: Analysis, fit: SeasonalFit, voice: FitVoice) -> list[Part]:
    told = [*_trend(fit, voice), *effects_beside(analysis, fit.clock.place, voice)]
    tried = backtest(fit, analysis.confidence)
    return [
        " ".join(told),
        typeset_equation(voice),
        *describe_seasons(fit, voice),
        " ".join([*_runs(fit, voice), *describe_held(analysis, voice), voice.say("seasonal.coming")]),
        _coming_table(analysis, fit, voice),
        describe_backtest(analysis, tried, voice),
    ]


def _trend(fit: SeasonalFit, voice: FitVoice) -> Iterator[str]:
    """For the same step as the table of coefficients has."""
    if (trend := fit.straight_trend) is None:
        return
    (step, name), slope = voice.step(fit.clock.place), fit.solution[trend]
    is_clear = not fit.has_scatter or fit.tail(fit.wald_gain([trend]) / fit.variance) < 0.05
    yield voice.say("seasonal.trend", step=name, change=steady_change(fit, slope * step, voice))
    if not is_clear:
        yield voice.say("seasonal.unclear_trend")


def season_effects(fit: SeasonalFit, cycle: Cycle) -> dict[str, Fraction]:
    """By name: an amount of y where the seasons are added, and a factor where they multiply."""
    scale = fit.specification.scale
    effects = fit.average_effects[cycle].items()
    return {cycle.grouping.names[int(level) - 1]: scale.back(effect) or Fraction(0) for level, effect in effects}


def _each_season(fit: SeasonalFit, effects: dict[str, Fraction], voice: FitVoice) -> str:
    way, neutral = ("added", 0) if fit.specification.scale == PLAIN else ("multiplied", 1)
    sides = {name: "above" if effect > neutral else "below" for name, effect in effects.items()}
    return listing(
        [voice.say(f"seasonal.{way}.{sides[name]}", season=name, size=abs(effects[name] - neutral)) for name in effects]
    )


def describe_seasons(fit: SeasonalFit, voice: FitVoice) -> Iterator[str]:
    for cycle in fit.cycles:
        effects = season_effects(fit, cycle)
        ends = {"high": max(effects, key=effects.__getitem__), "low": min(effects, key=effects.__getitem__)}
        yield voice.say("seasonal.effects", noun=cycle.grouping.label, each=_each_season(fit, effects, voice), **ends)


def describe_evidence(fit: SeasonalFit, voice: FitVoice, confidence: float, names: Collection[str]) -> list[str]:
    """The effects of the seasons that are named, or of all; and whether they could be chance."""
    effects = {name: size for cycle in fit.cycles for name, size in season_effects(fit, cycle).items() if name in names}
    told = [voice.say("seasonal.named_effects", each=_each_season(fit, effects, voice))] if effects else []
    told = told or list(describe_seasons(fit, voice))
    if (p := seasons_p(fit)) is None:
        return told
    return (
        [*told, voice.say("seasonal.real", p=p)]
        if p <= 1 - confidence
        else [voice.say("seasonal.not_shown", p=p), *told]
    )


def _runs(fit: SeasonalFit, voice: FitVoice) -> Iterator[str]:
    if not fit.persistence:
        return
    way = "added" if fit.specification.scale == PLAIN else "multiplied"
    size = abs(fit.latest_error if way == "added" else (fit.specification.scale.back(fit.latest_error) or 1) - 1)
    side = "above" if fit.latest_error > 0 else "below"
    last = voice.xs[fit.clock.place].amount(fit.clock.column.high)
    yield voice.say(f"seasonal.{way}.latest_{side}", last=last, size=size)
    yield voice.say("seasonal.carried", kept=fit.persistence)


def describe_held(analysis: Analysis, voice: FitVoice, stated: Collection[int] = ()) -> Iterator[str]:
    """What the coming periods assume of the other predictors."""
    if len(analysis.data.xs) > len(stated) + 1:
        clock = clock_for(analysis.fit)
        latest = analysis.data.case(int(clock.column.integers.argmax()))
        values = [
            x.named(latest[place], exact=True)
            for place, x in enumerate(voice.xs)
            if place not in (clock.place, *stated)
        ]
        yield voice.say("seasonal.held", values=values)


def _coming_table(analysis: Analysis, fit: SeasonalFit, voice: FitVoice) -> TextTable:
    x, rows = voice.xs[fit.clock.place], []
    for case in next_cycle(fit):
        value, (_, ends) = fit.at(case), analysis.bands(case)
        between = say("sentences.range", low=voice.y.bare(ends[0]), high=voice.y.bare(ends[1])) if ends else NOTHING
        rows.append([x.bare(case[fit.clock.place]), NOTHING if value is None else voice.y.bare(value), between])
    return TextTable([x.heading, voice.y.heading, voice.say("seasonal.range", level=analysis.confidence)], rows)


def describe_backtest(analysis: Analysis, tried: Backtest | None, voice: FitVoice) -> str:
    if tried is None:
        return voice.say("seasonal.backtest.too_short")
    place = clock_for(analysis.fit).place
    span = voice.xs[place].between(tried.cases[0][place], tried.cases[-1][place])
    sentences = [voice.say("seasonal.backtest.miss", span=span, miss=significant(tried.miss, 3))]
    if tried.repeating_miss is not None:
        key = "better" if tried.miss <= tried.repeating_miss else "worse"
        sentences.append(voice.say(f"seasonal.backtest.{key}", miss=significant(tried.repeating_miss, 3)))
    if analysis.fit.has_scatter:
        facts = {"inside": tried.inside, "count": len(tried.cases), "level": analysis.confidence}
        sentences.append(voice.say("seasonal.backtest.inside", **facts))
    return " ".join(sentences)


def backtest_table(analysis: Analysis, tried: Backtest, voice: FitVoice) -> TextTable:
    place, y = clock_for(analysis.fit).place, voice.y
    rows = [
        [voice.xs[place].bare(case[place]), y.bare(forecast), y.cell(observed), y.bare(observed - forecast)]
        for case, forecast, observed in zip(tried.cases, tried.forecasts, tried.observed, strict=True)
    ]
    return TextTable(
        [voice.xs[place].heading, *(say(f"seasonal.backtest.{k}") for k in ("forecast", "came", "error"))], rows
    )


def describe_total(analysis: Analysis, total: Total, voice: FitVoice, summary: Summary = "total") -> str:
    count, known = len(total.cases), len(total.known)
    divisor = count if summary == "average" else 1
    facts = {"count": count, "value": total.value / divisor, "summary": say(f"seasonal.total.{summary}")}
    if clock := clock_for(analysis.fit) if isinstance(analysis.fit, SeasonalFit) else clock_of(analysis.data):
        times = [case[clock.place] for case in total.cases]
        span = voice.xs[clock.place].between(min(times), max(times))
        sentences = [voice.say(f"seasonal.total.{'span' if known < count else 'past'}", span=span, **facts)]
    else:
        sentences = [voice.say("seasonal.total.cases", **facts)]
    if 0 < known < count:
        sentences.append(voice.say("seasonal.total.partly_known", known=known, forecast=count - known))
    if total.interval:
        ends = [end / divisor for end in total.interval]
        sentences.append(voice.say("seasonal.total.range", range=ends, level=analysis.confidence))
    return " ".join(sentences)
