"""A yes-or-no fit in words: each predictor's odds ratio, and the chances that it leads to."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from leastwise.document.numbers import number
from leastwise.document.parts import Part
from leastwise.document.table import TextTable
from leastwise.fitting.fitted import Case, Fitted
from leastwise.fitting.yes_no import YesNoFit
from leastwise.infer.analysis import Analysis
from leastwise.infer.effects import typical_case, with_value
from leastwise.infer.estimates import predict
from leastwise.infer.odds import area_under_curve, odds_ratio, tally
from leastwise.infer.section import section_of
from leastwise.model.scales import Interval
from leastwise.render.cells import NOTHING, p_cell
from leastwise.render.meaning import describe_meaning, partners, steady_step, told_step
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
    elif way := told_step(fit, place, voice):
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


def describe_ratios(
    analysis: Analysis, voice: FitVoice, places: Sequence[int], step: Fraction | None, between: Interval | None
) -> list[str]:
    """For each predictor's usual change; or for one predictor's stated step, or its move between two values."""
    fit, told = analysis.fit, []
    for place in places:
        changes = list(steady_changes(fit, place, voice))
        if step is not None or between or not changes:
            changes = [_stated_change(fit, place, voice, step, between)]
        told += [_ratio_sentence(analysis, voice, *change) for change in changes[:_MOST_RATIOS]]
        if others := partners(fit, place):
            held = [voice.xs[other].named(typical_case(fit)[other]) for other in others]
            told.append(voice.say("yes_no.depends", values=held))
    if fit.data.several:
        told.append(voice.say("yes_no.held"))
    return [" ".join(told)]


def _stated_change(
    fit: Fitted, place: int, voice: FitVoice, step: Fraction | None, between: Interval | None
) -> tuple[str, Case, Case]:
    typical, x = typical_case(fit), voice.xs[place]
    if between is None and place in fit.labels:
        between = fit.labels[place][0], fit.labels[place][1]
    if between is None:
        step = voice.step(place)[0] if step is None else step
        between = typical[place], typical[place] + step
        # Where the log-odds bend, the same step counts for more in some places than in others.
        if steady_step(fit, place) == "added":
            name = say(f"yes_no.change.{'more' if step > 0 else 'less'}", step=x.difference(abs(step)), name=x.label)
            return name, typical, with_value(typical, place, between[1])
    before, after = (with_value(typical, place, value) for value in between)
    for case in (before, after):
        predict(fit, case, 0.5)  # refuses a group or a value that the model lacks
    return say("yes_no.change.level", level=x.named(between[1]), first=x.amount(between[0])), before, after


def _ratio_sentence(analysis: Analysis, voice: FitVoice, name: str, before: Case, after: Case) -> str:
    found = odds_ratio(analysis.fit, before, after, analysis.confidence)

    def text(value: Fraction | None) -> str:
        return voice.y.rounding.text(value) if voice.y.rounding and value else ratio(value)

    if not (found.value and found.interval):
        return voice.say("yes_no.ratio.bare", change=name, ratio=text(found.value))
    low, high = map(text, found.interval)
    key = "higher" if found.value > 1 else "lower"
    facts = {"ratio": text(found.value), "growth": abs(found.value - 1), "low": low, "high": high}
    return voice.say(f"yes_no.ratio.{key}", change=name, level=analysis.confidence, **facts)


def describe_guesses(fit: YesNoFit, voice: FitVoice) -> list[Part]:
    counts = tally(fit)
    shares = {
        "sensitivity": counts.yes_right / (counts.yes_right + counts.yes_wrong),
        "specificity": counts.no_right / (counts.no_right + counts.no_wrong),
    }
    cells = {"yes": (counts.yes_right, counts.yes_wrong), "no": (counts.no_wrong, counts.no_right)}
    rows = [
        [voice.say(f"yes_no.guesses.was_{side}"), *(number(count, 7) for count in row)] for side, row in cells.items()
    ]
    return [
        voice.say("yes_no.strength", right=fit.share_right, commoner=fit.share_commoner),
        TextTable(["", *(voice.say(f"yes_no.guesses.said_{side}") for side in cells)], rows),
        voice.say("yes_no.guesses.shares", area=area_under_curve(fit), **shares),
    ]
