"""What a fit means: each predictor's effect, in the person's own names and units."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

import numpy as np

from leastwise.document.parts import Part
from leastwise.fitting.fitted import Case, Fitted
from leastwise.formula.tree import Call, Input, inputs_of
from leastwise.infer.analysis import Analysis
from leastwise.infer.effects import Contrast, contrast, joint_test, predictor_test, typical_case, with_value
from leastwise.infer.section import section_of
from leastwise.model.scales import PLAIN
from leastwise.model.terms import Power
from leastwise.render.tables import group_means
from leastwise.render.typesetting import typeset_equation
from leastwise.render.voice import FitVoice
from leastwise_prompts import listing

_MOST_GROUPS = 12  # with more, the table of coefficients says it better
_MOST_EFFECTS = 12


def describe_meaning(analysis: Analysis, voice: FitVoice) -> list[Part]:
    """The effects in words, and then the equation, or each group's."""
    fit = analysis.fit
    groups = list(product(*fit.labels.values())) if math.prod(map(len, fit.labels.values())) <= _MOST_GROUPS else []
    told = " ".join(_effects(analysis, voice))
    if fit.labels and not fit.numbers:
        return [*filter(None, [told]), group_means(analysis)]
    if not fit.labels or not groups:
        return [told, typeset_equation(voice)]
    return [told, *(typeset_equation(voice, tuple(zip(fit.labels, levels, strict=True))) for levels in groups)]


def _effects(analysis: Analysis, voice: FitVoice) -> Iterator[str]:
    fit = analysis.fit
    slopes = [value for value, term in zip(fit.solution, fit.terms, strict=True) if term.factors or term.unknown]
    if not any(slopes) or (not fit.variation and fit.is_centred):
        yield voice.say("sentences.meaning.flat")
        return
    if not fit.data.several and fit.numbers:
        yield from _effect(fit, 0, voice)
        return
    yield from effects_beside(analysis, None, voice)


def effects_beside(analysis: Analysis, told: int | None, voice: FitVoice) -> Iterator[str]:
    """Of each predictor but one that is told elsewhere."""
    fit = analysis.fit
    places = [place for place in range(len(fit.data.xs)) if place != told]
    unclear = [place for place in places if not _is_clear(analysis, place) and not partners(fit, place)]
    clear = [place for place in places if place not in unclear]
    for place in clear[:_MOST_EFFECTS]:
        yield from _interaction(analysis, place, voice) if partners(fit, place) else _effect(fit, place, voice)
    if len(clear) > _MOST_EFFECTS:
        yield voice.say("sentences.meaning.more", count=len(clear) - _MOST_EFFECTS)
    if clear and any(set(range(len(fit.data.xs))) - {place, *partners(fit, place)} for place in clear):
        yield voice.say("sentences.meaning.held" if len(clear) > 1 else "sentences.meaning.held_one")
    if unclear:
        key = "unclear" if fit.data.several else "groups_alike"
        yield voice.say(f"sentences.meaning.{key}", names=[voice.xs[place].label for place in unclear])


def _is_clear(analysis: Analysis, place: int) -> bool:
    test = predictor_test(analysis.fit, place)
    return test is None or test.p is None or test.p <= 1 - analysis.confidence


def partners(fit: Fitted, place: int) -> list[int]:
    """The predictors that this one's effect depends on."""
    shared = (other for term in fit.terms if place in term.inputs for other in term.inputs)
    return [other for other in dict.fromkeys(shared) if other != place]


def steady_step(fit: Fitted, place: int) -> str | None:
    """`added` or `doubled`, if doing that to this predictor has the same effect from wherever it starts."""
    scale = fit.specification.scale
    factors = {factor for term in fit.terms for factor in term.factors if place in inputs_of(factor.expression)}
    match list(factors) if scale == PLAIN or scale.has_ratios else []:
        case [Power(Input(), 1)]:
            return "added"
        case [Power(Call("log" | "log10" | "log2", Input()), 1)]:
            return "doubled"
    return None


def told_step(fit: Fitted, place: int, voice: FitVoice) -> str | None:
    """The same, but `switched` for a predictor that is only 0 or 1, which has no units to add."""
    x, way = fit.data.xs[place], steady_step(fit, place)
    is_switch = x.low == 0 and x.high == x.grain == 1 and not voice.xs[place].is_calendar
    return "switched" if way == "added" and is_switch else way


def _step_effect(fit: Fitted, place: int, case: Case, voice: FitVoice) -> Contrast:
    step, _ = voice.step(place)
    moved = case[place] * 2 if steady_step(fit, place) == "doubled" else case[place] + step
    return contrast(fit, case, with_value(case, place, moved))


def steady_change(fit: Fitted, difference: Fraction, voice: FitVoice) -> str:
    """A difference on the fitted scale, as "a rise of 3 kg" or "a fall of 12%"."""
    if not fit.specification.scale.has_ratios:
        return voice.say(f"sentences.meaning.change.{_direction(difference)}", change=abs(difference))
    factor = _factor(fit, difference)
    return voice.say(f"sentences.meaning.growth.{_direction(difference)}", growth=abs(factor - 1), factor=factor)


def _factor(fit: Fitted, difference: Fraction) -> Fraction:
    return fit.specification.scale.ratio(difference) or Fraction(10) ** 304


def _direction(change: Fraction) -> str:
    return "rise" if change > 0 else "fall"


def _effect(fit: Fitted, place: int, voice: FitVoice) -> Iterator[str]:
    if place in fit.labels:
        yield _differences(fit, place, voice)
        return
    if (way := told_step(fit, place, voice)) is None:
        yield from _shape(fit, place, voice)
        return
    x, is_relative = voice.xs[place], fit.specification.scale.is_logarithmic
    difference = _step_effect(fit, place, typical_case(fit), voice).estimate
    step, step_name = voice.step(place)
    facts = {"name": x.label, "step": step_name, "change": steady_change(fit, difference, voice)}
    if way == "doubled" and is_relative:
        yield voice.say("sentences.meaning.power", factor=_factor(fit, difference), **facts)
    elif way == "doubled" and not fit.data.several:
        yield voice.say(f"sentences.meaning.slowing.{_direction(difference)}", **facts)
    else:
        yield voice.say(f"sentences.meaning.{way}", **facts)
    if way == "added" and is_relative and difference and not fit.data.several:
        doubling = abs((fit.specification.scale.to(Fraction(2)) or 0) * step / difference)
        yield voice.say(f"sentences.meaning.doubling.{_direction(difference)}", doubling=doubling)


def _differences(fit: Fitted, place: int, voice: FitVoice) -> str:
    (first, *others), x, typical = fit.labels[place], voice.xs[place], typical_case(fit)
    test = predictor_test(fit, place)
    if len(others) >= _MOST_GROUPS or not (fit.specification.scale == PLAIN or fit.specification.scale.has_ratios):
        return voice.say("sentences.meaning.many_groups", name=x.label, count=len(others) + 1)
    kind, changes = "level" if fit.specification.scale == PLAIN else "relative_level", []
    for level in others:
        difference = contrast(fit, typical, with_value(typical, place, level)).estimate
        factor = _factor(fit, difference)
        sizes = {"change": abs(difference), "growth": abs(factor - 1), "factor": factor}
        changes.append(
            voice.say(f"sentences.meaning.{kind}.{_direction(difference)}", level=x.variable.level_name(level), **sizes)
        )
    facts = {"name": x.label, "first": x.variable.level_name(first), "changes": listing(changes)}
    if test and test.p is not None:
        return voice.say("sentences.meaning.tested_groups", p=test.p, **facts)
    return voice.say("sentences.meaning.groups", **facts)


def _shape(fit: Fitted, place: int, voice: FitVoice) -> Iterator[str]:
    x, section = fit.data.xs[place], section_of(fit, place, typical_case(fit))
    inside = [turn for turn in section.turns if x.low <= turn.x <= x.high]
    ends = [fit.at(section.case_at(end)) or Fraction(0) for end in (x.low, x.high)]
    alone = "several" if fit.data.several else "alone"
    amounts = voice.xs[place]
    if not inside:
        facts = {"name": amounts.label, "change": abs(ends[1] - ends[0]), "range": amounts.between(x.low, x.high, True)}
        yield voice.say(f"sentences.meaning.bend.{alone}.{_direction(ends[1] - ends[0])}", **facts)
    is_parabola = section.polynomial and len(section.polynomial.coefficients) == 3 and not fit.data.several
    nearby = [turn for turn in section.turns if is_parabola and x.low - 3 * x.span <= turn.x <= x.high + 3 * x.span]
    for turn in inside[:6] or nearby:
        key = ("peak" if turn.is_peak else "trough") + ("" if inside else "_outside")
        yield voice.say(f"sentences.meaning.bend.{key}", turn_at=amounts.at(turn.x), turn_y=turn.y)


def _interaction(analysis: Analysis, place: int, voice: FitVoice) -> Iterator[str]:
    """Told once for each pair: as the first number's slope at a few values of the other."""
    fit = analysis.fit
    for partner in partners(fit, place):
        if (place in fit.labels, place) > (partner in fit.labels, partner):
            continue
        names = {"name": voice.xs[place].label, "other": voice.xs[partner].label}
        values = fit.labels.get(partner) or _low_middle_high(fit, partner)
        if place in fit.numbers and (way := told_step(fit, place, voice)) and len(values) <= _MOST_GROUPS:
            cases = {value: with_value(typical_case(fit), partner, value) for value in values}
            changes = [
                voice.say(
                    "sentences.meaning.slope_at",
                    change=steady_change(fit, _step_effect(fit, place, case, voice).estimate, voice),
                    place=voice.at_value(partner, value),
                )
                for value, case in cases.items()
            ]
            yield voice.say(
                f"sentences.meaning.slopes.{way}", step=voice.step(place)[1], changes=listing(changes), **names
            )
        shared = [i for i, term in enumerate(fit.terms) if {place, partner} <= set(term.inputs)]
        if _are_differences(fit, shared) and (p := joint_test(fit, shared).p) is not None:
            yield voice.say(
                f"sentences.meaning.{'depends' if p <= 1 - analysis.confidence else 'may_depend'}", p=p, **names
            )


def _are_differences(fit: Fitted, places: list[int]) -> bool:
    """Without the terms that it holds, an interaction's coefficients are each group's own effect."""
    present = [set(term.factors) for term in fit.terms]
    terms = {fit.terms[place] for place in places}
    return all(set(term.factors) - {grouping} in present for term in terms for grouping in term.groupings)


def _low_middle_high(fit: Fitted, place: int) -> list[Fraction]:
    """Values that the data really holds, a tenth, half and nine tenths of the way along."""
    x = fit.data.xs[place]
    order = np.argsort(x.integers, kind="stable")
    return list(dict.fromkeys(x[int(order[(len(x) - 1) * tenths // 10])] for tenths in (1, 5, 9)))
