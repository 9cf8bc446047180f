"""What a fit, an estimate and a comparison say in plain language."""

import math
from collections.abc import Iterator
from fractions import Fraction

from leastwise.arithmetic.exact import exp, root
from leastwise.document.numbers import number, order_of, significant, written
from leastwise.document.parts import Equation, Part
from leastwise.infer.analysis import Analysis, Estimate
from leastwise.infer.findings import WEAK_R
from leastwise.infer.inversion import turning_points
from leastwise.render.tables import strength
from leastwise.render.voice import FitVoice, model_name, voice_of
from leastwise_prompts import listing, say

_LN_2 = Fraction(math.log(2))


def describe_fit(analysis: Analysis) -> list[Part]:
    """Paragraphs: what the fit means, its equation, and how well it holds."""
    voice = voice_of(analysis.fit)
    paragraphs: list[Part] = [
        " ".join(_meaning(analysis, voice)),
        Equation(voice.equation),
        " ".join(_notes(analysis, voice)),
    ]
    return [paragraph for paragraph in [*paragraphs, describe_strength(analysis)] if paragraph]


def _meaning(analysis: Analysis, voice: FitVoice) -> Iterator[str]:
    fit = analysis.fit
    slopes = fit.solution[fit.model.intercept :]
    if not any(slopes) or (not fit.variation and fit.model.intercept):
        yield voice.say("sentences.meaning.flat")
    elif fit.data.several:
        for x, slope in zip(voice.xs, slopes, strict=True):
            change = slope * x.step[0]
            yield voice.say(f"sentences.meaning.linear.{_direction(change)}", step=x.step[1], change=abs(change))
        yield voice.say("sentences.meaning.held")
    elif fit.model.degree > 1:
        yield from _turns(analysis, voice)
    else:
        yield _effect(slopes[0], voice)


def _direction(change: Fraction) -> str:
    return "rise" if change > 0 else "fall"


def _effect(slope: Fraction, voice: FitVoice) -> str:
    """What a step of x (or doubling it, on a log scale) adds to y (or multiplies it by, on a log scale)."""
    model, (step, step_name) = voice.fit.model, voice.x.step
    change = slope * (_LN_2 if model.log_x else step)
    factor = exp(change) or Fraction(10) ** 304
    facts = {"step": step_name, "change": abs(change), "factor": factor, "growth": abs(factor - 1)}
    key = f"sentences.meaning.{'linear' if model.is_line else model.name}.{_direction(slope)}"
    return voice.say(key, **facts, doubling=_LN_2 / abs(slope))


def _turns(analysis: Analysis, voice: FitVoice) -> Iterator[str]:
    x, fit = analysis.data.x, analysis.fit
    turns = turning_points(fit)
    inside = [turn for turn in turns if x.low <= turn[0] <= x.high]
    if not inside:
        rise = fit.scaled_at((x.high,)) - fit.scaled_at((x.low,))
        yield voice.say(f"sentences.meaning.bend.{_direction(rise)}")
    for turn_x, turn_y, is_peak in inside or (turns if fit.model.degree == 2 else []):
        key = ("peak" if is_peak else "trough") + ("" if inside else "_outside")
        yield voice.say(f"sentences.meaning.bend.{key}", turn_x=turn_x, turn_y=turn_y)


def _notes(analysis: Analysis, voice: FitVoice) -> Iterator[str]:
    fit, model, x = analysis.fit, analysis.model, analysis.data.x
    if scaled := [a.variable for a in [*voice.xs, voice.y] if a.variable.measure.scale > 1]:
        units = [say("sentences.notes.unit", name=variable.label, unit=variable.unit_text) for variable in scaled]
        yield voice.say("sentences.notes.scaled", units=units)
    if model.log_y and not model.log_x and (base := exp(fit.solution[1])):
        printed = voice.printed
        digits = (
            len(written(abs(printed.weights[1]), group=False).lstrip("0.")) + max(-order_of(fit.solution[1]), 0) + 1
        )
        power = voice.equation.partition("e^(")[2].partition(" × ")[2][:-1]
        multiplier, shown = (written(value, group=False) for value in (printed.weights[0], significant(base, digits)))
        yield voice.say(
            "sentences.notes.as_power", a=multiplier, base=shown, power=power if power[0] == "(" else f"({power})"
        )
    if model.log_y:
        yield voice.say(f"sentences.notes.{model.method}")
    if not model.intercept:
        yield voice.say("sentences.notes.origin")
    elif (
        model.is_line and not analysis.data.several and not any(voice.printed.shifts) and any(voice.printed.weights[1:])
    ):
        near_zero = x.low - x.span / 4 <= 0 <= x.high + x.span / 4 and voice.x.variable.kind in ("number", "date")
        if constant := voice.printed.weights[0]:
            key = "start" if near_zero else "position"
            yield voice.say(
                f"sentences.notes.{key}",
                constant=written(constant, group=False),
                zero=Fraction(0),
                value=constant,
            )


def describe_strength(analysis: Analysis) -> str:
    fit, voice = analysis.fit, voice_of(analysis.fit)
    if fit.explained_share is None:
        return ""
    if not fit.has_scatter:
        return voice.say("sentences.strength.exact", figures=strength(fit), n=fit.n)
    grade = (
        "weak" if fit.explained_share < WEAK_R**2 else "fair" if fit.explained_share < Fraction(81, 100) else "strong"
    )
    sentences = [voice.say(f"sentences.strength.{grade}", figures=strength(fit))]
    if fit.model.intercept:
        key = "log_share" if fit.model.fits_log_y else "share"
        sentences.append(voice.say(f"sentences.strength.{key}", share=fit.explained_share))
    scatter = root(fit.variance)
    if fit.model.fits_log_y:
        sentences.append(voice.say("sentences.strength.log_miss", miss=(exp(min(scatter, Fraction(600))) or 1) - 1))
    else:
        sentences.append(voice.say("sentences.strength.miss", miss=significant(scatter, 3)))
    return " ".join(sentences)


def describe_estimate(analysis: Analysis, estimate: Estimate) -> list[str]:
    """Paragraphs: the answer, then how sure it is."""
    voice = voice_of(analysis.fit)
    answer = _prediction if estimate.given == "x" else _solution
    paragraphs = [" ".join(answer(analysis, estimate, voice)), " ".join(_ranges(analysis, estimate, voice))]
    return [paragraph for paragraph in paragraphs if paragraph]


def _prediction(analysis: Analysis, estimate: Estimate, voice: FitVoice) -> Iterator[str]:
    yield voice.say("sentences.predict.answer", case=estimate.case, value=estimate.y)
    if estimate.y is not None and voice.y.variable.kind == "number":
        mean = analysis.fit.mean_y
        same = voice.y.digits(estimate.y) == voice.y.digits(mean)
        key = "at_average" if same else "above_average" if estimate.y > mean else "below_average"
        gap = round(abs(estimate.y - mean), -voice.y.place(max(abs(estimate.y), abs(mean))))
        yield voice.say(f"sentences.predict.{key}", gap=voice.y.with_unit(number(gap, 12)), mean=mean)


def _solution(analysis: Analysis, estimate: Estimate, voice: FitVoice) -> Iterator[str]:
    if not estimate.case:
        yield voice.say("sentences.solve.none", target=estimate.y)
        return
    (x,) = estimate.case
    whole = x.denominator == 1
    if voice.x.is_year and not whole:
        key = "early_in" if x % 1 < Fraction(1, 2) else "late_in"
        yield voice.say(f"sentences.solve.{key}", target=estimate.y, year=number(math.floor(x), group=False), value=x)
    elif voice.x.variable.kind != "number" and not whole:
        yield voice.say(
            f"sentences.solve.{'date' if voice.x.variable.kind == 'date' else 'month'}", target=estimate.y, value=x
        )
    else:
        yield voice.say("sentences.solve.answer", target=estimate.y, value=x)
    if voice.x.is_count and not whole and x > 0 and analysis.model.degree == 1:
        yield voice.say("sentences.solve.count", whole=Fraction(math.ceil(x)))


def _ranges(analysis: Analysis, estimate: Estimate, voice: FitVoice) -> Iterator[str]:
    centre = "typical" if analysis.model.fits_log_y else "mean"
    for key, interval in ((centre, estimate.mean_interval), ("single", estimate.single_interval)):
        if interval and interval[0] != interval[1]:
            topic = "predict" if estimate.given == "x" else "solve"
            yield voice.say(f"sentences.{topic}.{key}", range=interval, level=analysis.confidence)


def describe_comparison(analysis: Analysis) -> list[Part]:
    """Paragraphs: the recommendation and its reason, then what the table shows."""
    comparison, voice = analysis.comparison, voice_of(analysis.fit)
    best, chosen = comparison.candidates[0], comparison.recommended
    line = next(candidate for candidate in comparison.candidates if candidate.fit.model == comparison.line.model)
    curved = next(check for check in comparison.line.checks if check.code == "curved")
    if analysis.data.several:
        return [voice.say("sentences.compare.several")]
    if chosen is not line:
        key = "curve"
    elif curved.status == "not_checked":
        key = "exact" if curved.why_not == "exact" else "too_few"
    else:
        key = "no_better_curve" if curved.finding else "line" if best is line else "line_is_enough"
    errors = {"error": Fraction(min(best.error, 1e300)), "line_error": Fraction(min(line.error, 1e300))}
    paragraphs: list[Part] = [
        voice.say(f"sentences.compare.{key}", best=best.fit, **errors),
        Equation(FitVoice(chosen.fit).equation),
    ]
    notes = [voice.say("sentences.compare.method")]
    far = [] if comparison.far_x is None else [c.fit.at((comparison.far_x,)) for c in comparison.candidates]
    if len(values := [value for value in far if value is not None]) > 1:
        notes.append(voice.say("sentences.compare.apart", far=comparison.far_x, low=min(values), high=max(values)))
    if comparison.refused:
        notes.append(say("sentences.compare.refused", models=listing([model_name(m) for m in comparison.refused])))
    return [*paragraphs, " ".join(notes)]
