"""What a figure's value means for these variables."""

import math
from fractions import Fraction

from leastwise.document.numbers import Rounding
from leastwise.figures import sheet
from leastwise.figures.finding import Answer
from leastwise.figures.registry import INTERCEPT, SLOPE, When
from leastwise.figures.request import Request
from leastwise.render.amounts import Amounts
from leastwise.render.figures.seasons import trend_meaning
from leastwise.render.figures.teller import Teller, percent_of
from leastwise.render.figures.titles import entry_of
from leastwise_prompts import lookup

_STRONG, _MODERATE = Fraction(7, 10), Fraction(4, 10)
_ON_THE_FITTED_SCALE = {sheet.sse, sheet.sst, sheet.r, sheet.press}


_LARGEST_LOGARITHM = 20


def strength_of(r: Fraction) -> str:
    size = abs(r)
    grade = "perfect" if size == 1 else "strong" if size >= _STRONG else "moderate" if size >= _MODERATE else "weak"
    return str(lookup(f"sentences.figures.strengths.{grade}"))


def meaning(answer: Answer, teller: Teller) -> str:
    """In terms of these variables where the entry says how, and that holds for the model; otherwise its definition."""
    holds = answer.source.holds(answer.focus)
    if (trend := trend_meaning(answer, teller)) is not None:
        return trend
    if (sentence := _in_context(answer, teller, holds)) is None:
        return " ".join([lookup(f"figures.{entry_of(answer)}.definition"), *_caveats(answer, teller, holds)])
    is_one_of_several = When.STRAIGHT in holds and answer.figure.about and len(answer.source.x_variables) > 1
    is_an_effect = answer.figure.family in ("line", "changes") or answer.figure.name == "interval"
    if is_one_of_several and is_an_effect:
        sentence = f"{sentence} {teller.words('others_fixed')}"
    is_seasons_apart = When.SEASONS in holds and is_an_effect and not answer.focus.request.to_x
    return f"{sentence} {teller.words('seasons.apart')}" if is_seasons_apart else sentence


def _in_context(answer: Answer, teller: Teller, holds: frozenset[When]) -> str | None:
    entry, value = entry_of(answer), answer.value
    if entry == "interval" and {When.STRAIGHT, When.TWO_SIDED} <= holds:
        return _of_slope_interval(answer, teller)
    words = lookup(f"figures.{entry}")
    key = "meaning" if value > 0 or "falling" not in words else "falling" if value else "zero"
    if key not in words or not {When[name] for name in words.get("holds", "").split()} <= holds:
        return None
    try:
        return teller.voice.say(f"figures.{entry}.{key}", **_slots(answer, teller))
    except KeyError:  # known figures can lack something that the sentence uses
        return None


def _caveats(answer: Answer, teller: Teller, holds: frozenset[When]) -> list[str]:
    is_an_effect = answer.figure.name in ("coefficient", SLOPE) and answer.focus.subject != INTERCEPT
    if is_an_effect and When.LOGGED in holds and abs(answer.value) < _LARGEST_LOGARITHM:
        return [teller.words("in_logs", factor=math.exp(answer.value))]
    if answer.figure.family not in ("scatter", "strength"):
        return []
    rests_on = {earlier.quantity for worked in answer.worked if worked for earlier in worked.trail()}
    if When.ORIGIN in holds and sheet.sst in rests_on:
        return [teller.words("uncentred")]
    return [teller.words("on_fitted_scale")] if When.PLAIN not in holds and rests_on & _ON_THE_FITTED_SCALE else []


def _predictor(answer: Answer, teller: Teller) -> Amounts:
    return teller.voice.xs[answer.source.predictor_of(answer.focus.subject or SLOPE)]


def _step(answer: Answer, teller: Teller) -> tuple[Fraction, str]:
    """The step that a slope is told for, in the units that it is counted in."""
    term = answer.source.term(answer.focus.subject or SLOPE)
    return (Fraction(1), term.period.name) if term and term.period else _predictor(answer, teller).step


def _of_slope_interval(answer: Answer, teller: Teller) -> str:
    low, high = (worked.value for worked in answer.worked if worked)
    step_size, step = _step(answer, teller)
    key = "rises" if low > 0 else "falls" if high < 0 else "either"
    least, most = sorted([abs(low) * step_size, abs(high) * step_size])
    return teller.words(f"slope_interval.{key}", level=float(answer.focus.level), low=least, high=most, step=step)


def _slots(answer: Answer, teller: Teller) -> dict[str, object]:
    """All that a figure's sentence may use."""
    request, level, value = answer.focus.request, answer.focus.level, answer.value
    predictor = _predictor(answer, teller)
    step_size, step = _step(answer, teller)
    slots: dict[str, object] = {
        "value": value,
        "size": abs(value) * step_size if answer.first.quantity.figure == "coefficient" else abs(value),
        "share": percent_of(abs(value), _for_percent(request)),
        "strength": strength_of(value),
        "step": step,
        "predictor": predictor.label,
        "x_change": None if request.change is None else predictor.difference(request.change),
        "case": request.x or None,
        "point_y": request.y,
        "null": request.null,
        "level": float(level),
        "alpha": 1 - level,
        "tail_area": (1 - level) / 2 if request.tail == "two" else 1 - level,
    }
    for quantity in (sheet.n, sheet.df, sheet.df_regression, sheet.fitted):
        slots[quantity.figure] = answer.solver.value(quantity)
    return {name: slot for name, slot in slots.items() if slot is not None}


def _for_percent(request: Request) -> Rounding | None:
    """A share to 3 places is a percentage to 1. Fewer places than 2 can only be meant for the percentage."""
    rounding = request.rounding
    if not rounding or request.as_percent or rounding.significant or rounding.digits < 2:
        return rounding
    return Rounding(rounding.digits - 2) if rounding.digits > 2 else None
