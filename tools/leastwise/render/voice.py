"""Fills a sentence's slots in the terms of one study.

A slot's format says what it holds: `{value:y}` is an amount of y, `{case:At}` becomes "At month 40",
`{r:percent}` a percentage. `{x}`, `{y}` and `{curve}` are always available.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from string import Formatter
from typing import Any

from leastwise.data.dataset import Skipped
from leastwise.data.text import one_line
from leastwise.data.variable import Variable
from leastwise.document.numbers import Rounding, in_full, number, order_of, p_value, percent
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.formula.printing import written_out
from leastwise.infer.findings import Finding
from leastwise.model.choice import SEASONAL, TYPED, YES_NO, Model
from leastwise.model.terms import Factor, Grouping, Term
from leastwise.render.amounts import Amounts
from leastwise.render.chances import Chances
from leastwise.render.equation import Held, Printed, equation_text, printed_equation
from leastwise_prompts import listing, lookup, say


def model_name(model: Model) -> str:
    name = "linear" if model.name == "polynomial" and model.degree == 1 else model.name
    key = "origin" if name == "linear" and not model.intercept else name
    plain = say(f"sentences.models.{key}", degree=model.degree, formula=one_line(model.formula or "", 200))
    if model.formula and model.name != TYPED:
        plain = say("sentences.models.with_terms", model=plain, formula=one_line(model.formula, 200))
    if model.fixed:
        values = [say("sentences.notes.unknown", name=one_line(name), value=in_full(v)) for name, v in model.fixed]
        plain = say("sentences.models.with_fixed", model=plain, values=listing(values))
    return say("sentences.models.weighted", model=plain) if model.weights else plain


def factor_name(factor: Factor, variables: Sequence[Variable]) -> str:
    if isinstance(factor, Grouping) and factor.label:
        return str(lookup("sentences.terms.seasons").get(factor.label, factor.label))
    return written_out(factor.expression, [variable.label for variable in variables])


def term_name(term: Term, variables: Sequence[Variable]) -> str:
    name = " × ".join(factor_name(factor, variables) for factor in term.factors) or say("sentences.terms.constant")
    return (
        say("sentences.curve.by_group", name=term.unknown, grouping=name) if term.unknown and term.groupings else name
    )


class Voice:
    topic = ""  # a file whose sentences, under the same keys, come before the general ones

    def __init__(self, xs: Sequence[Amounts], y: Amounts, curve: str = "line") -> None:
        self.xs, self.x, self.y = xs, xs[0], y
        self._always = {
            "x": listing([x.label for x in xs]),
            "y": y.label,
            "curve": self.entry(f"sentences.nouns.{curve}"),
        }

    def say(self, key: str, /, **facts: object) -> str:
        return _Slots(self, facts).vformat(self.entry(key), (), self._always | facts)

    def entry(self, key: str) -> Any:
        with suppress(KeyError):
            if self.topic:
                return lookup(f"{self.topic}.{key}")
        return lookup(key)

    def message(self, finding: Finding) -> str:
        return " ".join(self.say(f"findings.{finding.code}.{key}", **finding.facts) for key in finding.sentences)

    def named(self, case: Sequence[Fraction], exact: bool = False) -> str:
        return listing([x.named(value, exact) for x, value in zip(self.xs, case, strict=True)])

    def at(self, case: Sequence[Fraction], exact: bool = False) -> str:
        if len(case) == 1:
            return self.x.at(case[0], exact)
        return say("sentences.place.at", value=self.named(case, exact))

    def at_value(self, place: int, value: Fraction) -> str:
        return self.xs[place].at(value, exact=True)


class FitVoice(Voice):
    y_amounts = Amounts

    def __init__(self, fit: Fitted, rounding: Rounding | None = None) -> None:
        data, specification = fit.data, fit.specification
        xs = [
            Amounts(variable, x, variable.kind == "number", rounding, is_label=place in fit.labels)
            for place, (variable, x) in enumerate(zip(data.x_variables, data.xs, strict=True))
        ]
        y = self.y_amounts(data.y_variable, data.y, fit.has_relative_errors, rounding)
        super().__init__(xs, y, "model" if data.several or fit.labels else "line" if specification.is_line else "curve")
        self.fit = fit

    @property
    def printed(self) -> Printed:
        return printed_equation(self.fit)

    @property
    def equation(self) -> str:
        return equation_text(self.printed, self.xs, self.y)

    @property
    def in_words(self) -> list[str]:
        """The signs and phrases that end the equation, where part of it is no formula."""
        return []

    def step(self, place: int) -> tuple[Fraction, str]:
        """The step of a predictor that its effect is told for, and its name."""
        return self.xs[place].step

    def group_equation(self, held: Held) -> str:
        group = ", ".join(self.xs[place].named(value) for place, value in held)
        return say(
            "sentences.group_equation",
            group=group,
            equation=equation_text(printed_equation(self.fit, held), self.xs, self.y),
        )


class YesNoVoice(FitVoice):
    topic = YES_NO
    y_amounts = Chances

    def __init__(self, fit: Fitted, rounding: Rounding | None = None) -> None:
        super().__init__(fit, rounding)
        other, event = fit.data.y_variable.levels
        name = fit.data.y_variable.label
        self._always |= {
            "event": say("yes_no.event", name=name, event=event),
            "yes": event,
            "no": other,
            "outcome": name,
        }

    def step(self, place: int) -> tuple[Fraction, str]:
        """Odds multiply, so a step that is tiny or huge beside the data gives a ratio that nobody can picture."""
        x, span = self.xs[place], self.fit.data.xs[place].span
        if x.is_calendar or 1 <= span < 1000:
            return x.step
        step = Fraction(10) ** (order_of(span) - 1)
        return step, say("sentences.step.measured", step=x.difference(step), name=x.label)


class SeasonalVoice(FitVoice):
    topic = SEASONAL
    fit: SeasonalFit

    @property
    def equation(self) -> str:
        """Of the trend. Each season's own number is told in words."""
        return "".join([equation_text(printed_equation(self.fit.trend), self.xs, self.y), *self.in_words])

    @property
    def in_words(self) -> list[str]:
        sign, way = (" × ", "multiplied") if self.fit.specification.multiplies else (" + ", "added")
        names = (say(f"seasonal.{way}.effect", noun=cycle.grouping.label) for cycle in self.fit.cycles)
        return [piece for name in names for piece in (sign, name)]


_VOICES: dict[str, type[FitVoice]] = {YES_NO: YesNoVoice, SEASONAL: SeasonalVoice}


def voice_of(fit: Fitted, rounding: Rounding | None = None) -> FitVoice:
    return _VOICES.get(fit.model.name, FitVoice)(fit, rounding)


def ratio(value: Fraction | None) -> str:
    """With two digits or more of its distance from 1."""
    return say("sentences.too_large") if value is None else number(value, min(max(4, 2 - order_of(value - 1)), 12))


class _Slots(Formatter):
    def __init__(self, voice: Voice, facts: Mapping[str, object]) -> None:
        self.voice = voice
        # A finding about either variable names it in its fact `of`.
        self.subject = next((a for a in [*voice.xs, voice.y] if a.variable is facts.get("of")), voice.y)

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec[:1].isupper():
            text = self.format_field(value, format_spec.lower())
            # A capital would change a symbol such as x or pH.
            return text[0].upper() + text[1:] if text[1:2].islower() and text.split()[1:2] != ["="] else text
        voice = self.voice
        exact = format_spec.startswith("given_")
        match format_spec.removeprefix("given_"):
            case "x":
                return voice.x.amount(value, exact)
            case "y":
                return say("sentences.too_large") if value is None else voice.y.amount(value, exact)
            case "answer":
                return say("sentences.too_large") if value is None else voice.y.to_four_digits(value).amount(value)
            case "of":
                return self.subject.amount(value, exact)
            case "of_named":
                return self.subject.named(value)
            case "named":
                return voice.named(value if isinstance(value, tuple) else (value,), exact)
            case "row":
                return listing([a.named(cell, exact=True) for a, cell in zip([*voice.xs, voice.y], value, strict=True)])
            case "at":
                return voice.at(value if isinstance(value, tuple) else (value,), exact)
            case "x_range":
                return voice.x.between(value[0], value[1], exact)
            case "y_range":
                return voice.y.between(value[0], value[1], exact)
            case "of_range":
                return self.subject.between(value[0], value[1], exact)
            case "x_change":
                return voice.x.difference(value)
            case "y_change":
                return voice.y.difference(value)
            case "number":
                return in_full(value) if exact else number(value)
            case "percent":
                return percent(value)
            case "odds" if isinstance(voice.y, Chances):
                return voice.y.odds(value)
            case "ratio":
                return ratio(value)
            case "rate":
                return number(value * 100, 3) + "%"
            case "level":
                return number(Fraction(str(value)) * 100, 8) + "%"
            case "p":
                return p_value(value)
            case "list":
                return listing([*map(str, value[:8]), "…"] if len(value) > 8 else list(map(str, value)))
            case "skipped":
                return listing([_skipped(skip) for skip in value[:5]])
            case "equation":
                return voice_of(value).equation
            case "term":
                return term_name(value, [x.variable for x in voice.xs])
            case "model":
                return model_name(value.model)
            case "text":
                return str(value)
        return format(value, format_spec)


def _skipped(skip: Skipped) -> str:
    return say(f"findings.rows_skipped.{'holds' if skip.text else 'blank'}", **skip._asdict())
