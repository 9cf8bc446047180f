"""What a fit says in plain language: its meaning, its equation, and how well it holds."""

from collections.abc import Iterator
from fractions import Fraction

from leastwise.arithmetic.exact import exp, root
from leastwise.data.text import one_line
from leastwise.document.numbers import number, order_of, significant, written
from leastwise.document.parts import Part
from leastwise.fitting.linear_forms import CONSTANT_NAME
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.fitting.yes_no import YesNoFit
from leastwise.formula.printing import written_out
from leastwise.formula.tree import Call, Number, Operation
from leastwise.infer.analysis import Analysis
from leastwise.infer.findings import WEAK_R
from leastwise.model.scales import PLAIN
from leastwise.render.curves import describe_curve
from leastwise.render.forecasts import describe_seasonal
from leastwise.render.meaning import describe_meaning
from leastwise.render.odds import describe_odds
from leastwise.render.rows_used import numbers_text, rows_used
from leastwise.render.tables import strength
from leastwise.render.voice import FitVoice, voice_of
from leastwise_prompts import listing, say

_STRONG_SHARE = Fraction(81, 100)


def describe_fit(analysis: Analysis) -> list[Part]:
    voice = voice_of(analysis.fit)
    if isinstance(analysis.fit, YesNoFit):
        return [
            *describe_odds(analysis, voice),
            " ".join([*describe_rows(analysis, voice), describe_strength(analysis)]),
        ]
    if isinstance(analysis.fit, SeasonalFit):
        return [*describe_seasonal(analysis, analysis.fit, voice), *describe_rows(analysis, voice)]
    meaning = describe_meaning if analysis.fit.specification.curve is None else describe_curve
    parts = [*meaning(analysis, voice), " ".join(_notes(analysis, voice)), describe_strength(analysis)]
    return [part for part in parts if part]


def _notes(analysis: Analysis, voice: FitVoice) -> Iterator[str]:
    fit, specification = analysis.fit, analysis.fit.specification
    if scaled := [a.variable for a in [*voice.xs, voice.y] if a.variable.measure.scale > 1]:
        units = [say("sentences.notes.unit", name=variable.label, unit=variable.unit_text) for variable in scaled]
        yield voice.say("sentences.notes.scaled", units=units)
    if fit.terms[0].unknown and specification.curve is None:
        values = [
            say("sentences.notes.unknown", name=t.unknown, value=number(v))
            for t, v in zip(fit.terms, fit.solution, strict=True)
        ]
        yield voice.say("sentences.notes.unknowns", values=listing(values))
    yield from _as_power(voice)
    if specification.multiplies or fit.model.method == "direct":
        yield voice.say(f"sentences.notes.{fit.model.method}")
    yield from describe_rows(analysis, voice)
    if not fit.is_centred and not fit.terms[0].unknown and not fit.labels:
        yield voice.say("sentences.notes.origin")
    elif specification.is_line and not voice.printed.is_shifted and not fit.terms[0].unknown:
        yield from _constant(voice)


def describe_rows(analysis: Analysis, voice: FitVoice) -> Iterator[str]:
    """Which rows were used, and how they were weighted."""
    where, aside = rows_used(analysis.data)
    if aside:
        rows = "row" if len(aside) == 1 else "rows"
        key = f"where_and_{rows}" if where else f"{rows}_aside"
        yield voice.say(f"sentences.notes.{key}", where=where, rows=numbers_text(aside), n=analysis.data.n)
    elif where:
        yield voice.say("sentences.notes.where", where=where, n=analysis.data.n)
    if weights := analysis.model.weights:
        key = "weight_rule" if analysis.data.weights is None else "weight_column"
        yield voice.say(f"sentences.notes.{key}", weights=one_line(weights))


def _as_power(voice: FitVoice) -> Iterator[str]:
    """a × e^(b × x) as a × B^x."""
    match voice.printed.form.expression:
        case Operation("*", Number(multiplier), Call("exp", Operation("*", Number(rate), power))) if (
            voice.fit.model.name == "exponential"
        ):
            exact_rate = voice.fit.solution[1]
            digits = next(d for d in range(1, 41) if significant(rate, d) == rate) + max(-order_of(rate), 0) + 1
            if base := exp(exact_rate):
                same = Operation(
                    "*", Number(multiplier), Operation("^", Number(significant(base, max(digits, 5))), power)
                )
                yield voice.say("sentences.notes.as_power", equation=written_out(same, [voice.x.symbol]))


def _constant(voice: FitVoice) -> Iterator[str]:
    x, values = voice.fit.data.x, voice.printed.form.values
    if (constant := values.get(CONSTANT_NAME)) and len(values) > 1:
        near_zero = x.low - x.span / 4 <= 0 <= x.high + x.span / 4 and voice.x.variable.kind in ("number", "date")
        key = "start" if near_zero else "position"
        yield voice.say(
            f"sentences.notes.{key}", constant=written(constant, group=False), zero=Fraction(0), value=constant
        )


def describe_strength(analysis: Analysis) -> str:
    fit, voice = analysis.fit, voice_of(analysis.fit)
    if isinstance(fit, YesNoFit):
        return voice.say("yes_no.strength", right=fit.share_right, commoner=fit.share_commoner)
    share, scale = fit.explained_share, fit.specification.scale
    if share is None:
        return ""
    if not fit.has_scatter:
        return voice.say("sentences.strength.exact", figures=strength(fit), n=fit.n)
    grade = "weak" if share < WEAK_R**2 else "fair" if share < _STRONG_SHARE else "strong"
    sentences = [voice.say(f"sentences.strength.{grade}", figures=strength(fit))]
    if fit.is_centred:
        key = "share" if scale == PLAIN else "log_share" if scale.is_logarithmic else "scaled_share"
        sentences.append(
            voice.say(f"sentences.strength.{key}", share=share, scaled=written_out(scale.forward, [voice.y.symbol]))
        )
    # Under weights, and on other scales, no one miss is typical.
    if scale == PLAIN and not fit.weights:
        sentences.append(voice.say("sentences.strength.miss", miss=significant(root(fit.variance), 3)))
    elif scale.is_logarithmic and not fit.weights:
        factor = scale.back(min(root(fit.variance), Fraction(200))) or Fraction(1)
        sentences.append(voice.say("sentences.strength.log_miss", miss=factor - 1))
    return " ".join(sentences)
