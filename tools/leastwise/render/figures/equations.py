"""An equation, with its coefficients rounded as asked, or finely enough to give back its predictions."""

from collections.abc import Sequence
from fractions import Fraction

from leastwise.arithmetic.exact import exp
from leastwise.document.numbers import Rounding, in_full, order_of
from leastwise.document.parts import Equation, Part
from leastwise.document.table import TextTable
from leastwise.figures import sheet
from leastwise.figures.finding import Answer
from leastwise.figures.from_fit import FitSource
from leastwise.figures.from_known import KnownSource
from leastwise.figures.registry import INTERCEPT, When
from leastwise.figures.solver import Worked
from leastwise.render.figures.tables import row_label
from leastwise.render.figures.teller import DIGITS, Teller, bracketed, digits_of, shown
from leastwise.render.voice import voice_of
from leastwise_prompts import listing, lookup


def told_equation(answer: Answer, teller: Teller) -> list[Part]:
    coefficients = [worked for worked in answer.all_worked if worked]
    voice, rounding, source = teller.voice, answer.focus.request.rounding, answer.source
    if answer.figure.name == "x_on_y":
        equation = _sum(voice.x.symbol, ["", voice.y.symbol], _line_digits(answer, coefficients), teller)
        return [equation, teller.voice.say("figures.x_on_y.definition")]
    if recoding := answer.focus.request.recoding:
        new_x = _recoded(voice.x.symbol, recoding.x_shift, recoding.x_scale)
        new_y = _recoded(voice.y.symbol, recoding.y_shift, recoding.y_scale)
        digits = [shown(worked, rounding) for worked in coefficients]
        return [_sum(new_y, ["", new_x], digits, teller), _intercept_and_slope(digits, teller)]
    if When.LINE in source.model_holds:
        if source.terms[0].subject != INTERCEPT:
            coefficients.reverse()
        digits = _line_digits(answer, coefficients)
        return [_sum(voice.y.symbol, ["", voice.x.symbol], digits, teller), _intercept_and_slope(digits, teller)]
    digits = [shown(worked, rounding) for worked in coefficients]
    factors = ["" if term.subject == INTERCEPT else bracketed(term.label) for term in source.terms]
    if isinstance(source, KnownSource):
        left = teller.words(f"equation.scales.{source.known.y_scale}")
        return [*_unlogged(source, coefficients, rounding, teller), _sum(left, factors, digits, teller)]
    assert isinstance(source, FitSource)
    if When.SEASONS in source.model_holds:
        return [Equation(voice_of(source.fit).equation), *_seasons_listed(source, digits, teller)]
    parts = [
        teller.words("lead.part", symbol=term.label, value=text)
        for term, text in zip(source.terms, digits, strict=True)
    ]
    listed = teller.words("equation.coefficients", parts=listing(parts))
    if (
        When.EXPONENTIAL in source.model_holds
        and not source.fit.x_origin
        and (base := answer.solver.find(sheet.growth_factor))
    ):
        growth = _growth(digits[0], shown(base, rounding), teller)
        return [growth, Equation(voice_of(source.fit).equation), listed]
    if rounding and When.PLAIN in source.model_holds and not any(term.is_unknown for term in source.terms):
        return [_sum(voice.y.symbol, factors, digits, teller)]
    return [Equation(voice_of(source.fit).equation), listed]


def _seasons_listed(source: FitSource, digits: Sequence[str], teller: Teller) -> list[Part]:
    """Too many coefficients for a sentence."""
    rows = [[row_label(term, teller), text] for term, text in zip(source.terms, digits, strict=True)]
    return [
        TextTable(list(lookup("sentences.figures.tables.coefficients"))[:2], rows),
        teller.words("seasons.constant"),
    ]


def _line_digits(answer: Answer, coefficients: Sequence[Worked]) -> list[str]:
    """Where x lies far from zero, as years do, the two terms nearly cancel, and both need more digits."""
    rounding, (_, slope) = answer.focus.request.rounding, coefficients
    across, up = (answer.solver.value(mean) for mean in (sheet.mean_x, sheet.mean_y))
    if answer.figure.name == "x_on_y":
        across, up = up, across
    spread = answer.solver.value(sheet.sd_x if answer.figure.name == "x_on_y" else sheet.sd_y)
    scale = max(abs(up or Fraction(0)), spread or Fraction(0))
    if not (across and scale and slope.value) or abs(slope.value * across) < 3 * scale:
        return [shown(worked, rounding) for worked in coefficients]
    place = order_of(scale) - DIGITS
    return [shown(coefficients[0], rounding, place), shown(slope, rounding, place - order_of(across))]


def _intercept_and_slope(digits: Sequence[str], teller: Teller) -> str:
    return teller.words("equation.line", intercept=digits[0], slope=digits[1])


def _sum(left: str, factors: Sequence[str], digits: Sequence[str], teller: Teller) -> Equation:
    # A coefficient that rounding has hidden is told in full beside the equation, not inside it.
    summands = [
        f"{text.split(' (')[0]} × {factor}".removesuffix(" × ") for factor, text in zip(factors, digits, strict=True)
    ]
    if teller.lettering in ("ax+b", "mx+b") and not factors[0]:
        summands = [*summands[1:], summands[0]]
    return Equation(f"{left} = {' + '.join(summands)}".replace(" + −", " − "))


def _recoded(symbol: str, shift: Fraction, scale: Fraction) -> str:
    moved = f"({symbol} {'−' if shift > 0 else '+'} {in_full(abs(shift), group=False)})" if shift else symbol
    if scale == 1:
        return moved
    return f"({moved} / {in_full(scale)})" if abs(scale) > 1 else f"({moved} × {in_full(1 / scale)})"


def _growth(multiplier: str, base: str, teller: Teller) -> Equation:
    return Equation(f"{teller.voice.y.symbol} = {multiplier} × {base}^{teller.voice.x.symbol}")


def _unlogged(
    source: KnownSource, coefficients: Sequence[Worked], rounding: Rounding | None, teller: Teller
) -> list[Part]:
    """A line in ln y, as the exponential or the power that it stands for."""
    if source.known.y_scale != "ln" or len(coefficients) != 2:
        return []
    multiplier, base = (exp(worked.value) for worked in coefficients)
    if multiplier and base and When.EXPONENTIAL in source.model_holds:
        return [_growth(digits_of(multiplier, rounding), digits_of(base, rounding), teller)]
    if multiplier and source.terms[1].label == f"ln({source.x_variables[0].name})":
        power = shown(coefficients[1], rounding)
        return [
            Equation(f"{teller.voice.y.symbol} = {digits_of(multiplier, rounding)} × {teller.voice.x.symbol}^({power})")
        ]
    return []
