"""A yes-or-no fit in words: each predictor's odds ratio, and the chances that it leads to."""

from collections.abc import Iterator
from fractions import Fraction

from leastwise.document.parts import Part
from leastwise.document.table import TextTable
from leastwise.fitting.fitted import Case, Fitted
from leastwise.infer.analysis import Analysis
from leastwise.infer.effects import typical_case, with_value
from leastwise.infer.odds import odds_ratio
from leastwise.infer.section import section_of
from leastwise.render.meaning import describe_meaning, partners, steady_step
from leastwise.render.tables import NOTHING, p_cell
from leastwise.render.voice import FitVoice, ratio
from leastwise_prompts import say

_MOST_RATIOS = 30
_EVEN = Fraction(1, 2)


def describe_odds(analysis: Analysis, voice: FitVoice) -> list[Part]:
    effects, *equations = describe_meaning(analysis, voice)
    table = ratios_table(analysis, voice)
    parts = [effects, " ".join(_across_the_data(analysis.fit, voice)), *equations, *([table] if table.rows else [])]
    return [part for part in parts if part]


def _across_the_data(fit: Fitted, voice: FitVoice) -> Iterator[str]:
    if fit.data.several or not fit.numbers or not steady_step(fit, 0):
        return
    x = fit.data.x
    yield voice.say("yes_no.across", low=x.low, high=x.high, first=fit.at((x.low,)), last=fit.at((x.high,)))
    for even in section_of(fit, 0, (x.low,)).crossings(_EVEN):
        if even is not None and x.low < even < x.high:
            yield voice.say("yes_no.even", place=voice.x.at(even))


def steady_changes(fit: Fitted, place: int, voice: FitVoice) -> Iterator[tuple[str, Case, Case]]:
    """Each change in this predictor whose odds ratio is the same for every case: its name, before and after."""
    typical, x = typical_case(fit), voice.xs[place]
    if partners(fit, place):
        return
    if place in fit.labels:
        first, *others = fit.labels[place]
        for level in others:
            name = say("yes_no.change.level", level=x.named(level), first=x.variable.level_name(first))
            yield name, typical, with_value(typical, place, level)
    elif way := steady_step(fit, place):
        step, step_name = voice.step(place)
        moved = typical[place] * 2 if way == "doubled" else typical[place] + step
        yield say(f"yes_no.change.{way}", step=step_name, name=x.label), typical, with_value(typical, place, moved)


def ratios_table(analysis: Analysis, voice: FitVoice) -> TextTable:
    fit, rows = analysis.fit, []
    changes = [change for place in range(len(voice.xs)) for change in steady_changes(fit, place, voice)]
    for name, before, after in changes[:_MOST_RATIOS]:
        found = odds_ratio(fit, before, after, analysis.confidence)
        low, high = found.interval or (None, None)
        ends = say("sentences.range", low=ratio(low), high=ratio(high)) if found.interval else NOTHING
        rows.append([name, ratio(found.value), ends, p_cell(found.p)])
    header = [voice.say(f"yes_no.ratios.{key}", level=analysis.confidence) for key in ("change", "ratio", "range", "p")]
    return TextTable(header, rows)
