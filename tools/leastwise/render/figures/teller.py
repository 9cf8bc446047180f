"""The symbols, digits and names in which one source's answers are told."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from leastwise.arithmetic.distributions import SMALLEST_P
from leastwise.data.table import Series
from leastwise.document.maths import subscript
from leastwise.document.numbers import Rounding, is_short, order_of, round_to, significant, written
from leastwise.figures.expression import Quantity
from leastwise.figures.from_fit import FitSource
from leastwise.figures.names import words_of
from leastwise.figures.registry import INTERCEPT, SLOPE, When, X, Y
from leastwise.figures.sheet import FIGURES, SHEET
from leastwise.figures.solver import Worked
from leastwise.figures.source import Period, Source
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.infer.analysis import Analysis
from leastwise.render.amounts import Amounts
from leastwise.render.coefficient_names import term_names
from leastwise.render.lettering import Lettering, letters
from leastwise.render.voice import Voice, voice_of
from leastwise_prompts import lookup, say

DIGITS = 4
_SHORT = 8  # a value of so few digits is shown whole
_SMALL, _LARGE = Fraction(1, 10**4), 10**15
_CENTS_BELOW, _HALF_A_CENT = 10**6, Fraction(1, 200)
_DUST = 13  # digits; past these a value that came through floats is noise


def digits_of(value: Fraction, rounding: Rounding | None = None, place: int = 0) -> str:
    """As asked, or to four significant digits; `place` asks for finer ones. Trailing zeros are kept."""
    if rounding:
        text = rounding.text(value)
        rounded = round_to(value, rounding.place(value))
        is_lost = rounded != value and abs(rounded) < 10 * Fraction(10) ** rounding.place(value) and abs(rounded) < 1
        return say("sentences.figures.unrounded", rounded=text, value=digits_of(value)) if is_lost else text
    if not value or (is_short(value, _SHORT) and abs(value) >= _SMALL):
        return written(value)
    if not _SMALL <= abs(value) < _LARGE:
        order = order_of(significant(value, DIGITS))
        mantissa = value / Fraction(10) ** order
        return f"{written(mantissa) if is_short(mantissa, _SHORT) else Rounding(DIGITS - 1).text(mantissa)}e{order}"
    last = order_of(significant(value, DIGITS)) - DIGITS + 1
    return Rounding(-min(last, place)).text(value)


def last_place(worked: Worked) -> int:
    """Four significant digits; and two decimals, as for money, where the known figures are fine enough."""
    value = worked.value
    place = min(order_of(value) - DIGITS + 1, 0)
    if FIGURES[worked.quantity.figure].domain in ("share", "correlation") and 0 < 1 - abs(value) < Fraction(1, 1000):
        return max(order_of(1 - abs(value)) - 1, -_DUST)  # so that nearly 1 is not passed off as 1
    return min(place, -2) if worked.doubt < _HALF_A_CENT and abs(value) < _CENTS_BELOW else place


def shown(worked: Worked, rounding: Rounding | None = None, place: int = 0) -> str:
    """`place` asks for digits at least as fine as that."""
    value = worked.value
    if FIGURES[worked.quantity.figure].domain == "count":
        return written(value)
    if worked.origin == "given" and not rounding and is_short(value, _DUST) and abs(value) >= _SMALL:
        return written(value)
    return digits_of(value, rounding, min(place, last_place(worked)))


def percent_of(share: Fraction, rounding: Rounding | None = None) -> str:
    return (rounding.text(100 * share) if rounding else digits_of(100 * share, place=_clear_of_whole(share))) + "%"


def _clear_of_whole(share: Fraction) -> int:
    return max(order_of(1 - share) + 1, -_DUST) if 0 < 1 - share < Fraction(1, 1000) else 0


def p_text(worked: Worked, rounding: Rounding | None, alpha: Fraction) -> str:
    """With its sign, since it may be only a bound; and with enough digits to show which side of α it lies."""
    if worked.value <= Fraction(SMALLEST_P):
        return "< 1e-300"
    gap = abs(worked.value - alpha)
    return "= " + shown(worked, rounding, max(order_of(gap), -_DUST) if gap else 0)


@dataclass(frozen=True)
class Teller:
    source: Source
    lettering: Lettering = "a+bx"

    @property
    def voice(self) -> Voice:
        source = self.source
        if isinstance(source, FitSource):
            return voice_of(source.fit)
        xs = [Amounts(variable) for variable in source.x_variables]
        curve = "line" if When.LINE in source.model_holds else "model"
        return Voice(xs, Amounts(source.y_variable), curve)

    def words(self, key: str, /, **facts: object) -> str:
        return self.voice.say(f"sentences.figures.{key}", **facts)

    def letter(self, subject: str) -> str:
        """A coefficient's letter, or a column's."""
        if subject in (X, Y):
            return subject
        subjects = [term.subject for term in self.source.terms]
        if set(subjects) <= {INTERCEPT, SLOPE}:
            constant, slope = letters(self.lettering, 1, 1, True)[0]
            return constant if subject == INTERCEPT else slope
        others = [other for other in subjects if other != INTERCEPT]
        return "b" + subscript(others.index(subject) + 1 if subject in others else 0)

    def symbol(self, quantity: Quantity) -> str:
        if quantity.figure in SHEET.settings:
            return str(lookup(f"sentences.figures.settings.{quantity.figure}"))
        symbol: str = words_of(quantity)["symbol"].format(of=quantity.of and self.letter(quantity.of))
        return symbol.replace("t", "z") if symbol in ("t", "t*") and When.NORMAL in self.source.model_holds else symbol

    def subject_name(self, subject: str) -> str:
        """As a sentence names a coefficient: "the slope", or "the coefficient of age"."""
        term = self.source.term(subject)
        is_slope = subject == SLOPE and (term is None or term.is_slope)
        if subject == INTERCEPT or is_slope or term is None:
            return self.words(f"subjects.{INTERCEPT if subject == INTERCEPT else SLOPE}")
        return self.words("subjects.unknown" if term.is_unknown else "subjects.term", name=bracketed(term.label))

    def parameter(self, subject: str) -> str:
        """As a hypothesis names it."""
        return self.subject_name(subject).removeprefix("the ")


def source_of(analysis: Analysis, table: Sequence[Series] = ()) -> FitSource:
    fit = analysis.fit
    period = Period(*voice_of(fit).step(fit.clock.place)) if isinstance(fit, SeasonalFit) else None
    return FitSource(analysis, term_names(fit), table, period)


def bracketed(label: str) -> str:
    """So that a group's coefficient, such as that of "wool = B", can stand in an equation."""
    return f"[{label}]" if " = " in label else label
