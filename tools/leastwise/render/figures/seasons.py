"""What the figures of a seasonal model mean."""

from collections.abc import Iterator
from fractions import Fraction

from leastwise.figures import sheet
from leastwise.figures.finding import Answer
from leastwise.figures.from_fit import FitSource
from leastwise.figures.registry import SLOPE, X, Y
from leastwise.render.figures.teller import Teller, percent_of, shown
from leastwise.render.figures.titles import entry_of
from leastwise.render.meaning import steady_change
from leastwise.render.voice import voice_of


def trend_meaning(answer: Answer, teller: Teller) -> str | None:
    """In the words that describe the fit."""
    source, trend, request = answer.source, answer.source.term(SLOPE), answer.focus.request
    if not (isinstance(source, FitSource) and trend and trend.period) or request.to_x:
        return None
    voice = voice_of(source.fit)
    if (entry := entry_of(answer)) in ("slope", "growth_rate", "growth_factor"):
        change = steady_change(source.fit, answer.solver.value(sheet.slope) or Fraction(0), voice)
        sentence = voice.say("seasonal.trend", step=trend.period.name, change=change)
        is_in_logs = entry == SLOPE and trend.predictor is None
        return f"{sentence} {teller.words('seasons.in_logs')}" if is_in_logs else sentence
    if answer.figure.name == "percent_change" and request.change is not None:
        x, share = voice.xs[source.predictor_of(SLOPE)], percent_of(abs(answer.value), request.rounding)
        key = "seasons.falls" if answer.value < 0 else "seasons.rises"
        return teller.words(key, predictor=x.label, x_change=x.difference(request.change), share=share)
    return None


def beside_seasons(answer: Answer, teller: Teller) -> Iterator[str]:
    """For figures that could be taken for another of the same name."""
    source, first = answer.source, answer.quantities[:1]
    if first == [sheet.intercept] and answer.figure.form != "equation":
        yield teller.words("seasons.constant")
    has_one_pair = first == [sheet.r] and len(source.x_variables) == 1
    if has_one_pair and (r := source.pair((X, Y)).solver(answer.focus).find(sheet.r)):
        yield teller.words("seasons.own_r", r=shown(r))
