"""A curve in words: its shape, its unknowns in the person's units, and whether the groups differ."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from leastwise.arithmetic.exact import exp, ln
from leastwise.document.numbers import in_full, is_short, number, order_of, significant
from leastwise.document.parts import Part
from leastwise.document.table import TextTable
from leastwise.fitting.fitted import Fitted
from leastwise.formula.parsing import parse
from leastwise.formula.printing import written_out
from leastwise.formula.tree import Input, Unknown, filled_in, substituted
from leastwise.formula.values import value_at
from leastwise.infer.analysis import Analysis
from leastwise.infer.effects import term_tests, typical_case, with_value
from leastwise.infer.unknowns import Group, Quantity, groups_in, quantities
from leastwise.model.choice import Model, family_of
from leastwise.model.fixing import curve_words, words_of
from leastwise.render.equation import printed_equation
from leastwise.render.meaning import describe_meaning
from leastwise.render.typesetting import typeset_equation
from leastwise.render.voice import FitVoice, model_name
from leastwise_prompts import listing, say

_MOST_EQUATIONS = 12


def _growth(fit: Fitted, voice: FitVoice) -> Iterator[str]:
    """A direct exponential or power law, told as its log fit is."""
    rate, (step, step_name) = fit.solution[1], voice.step(0)
    is_power, way = bool(family_of(fit.model).of_x), "rise" if rate > 0 else "fall"
    factor = exp(rate * (ln(Fraction(2)) if is_power else step)) or Fraction(10) ** 304
    change = voice.say(f"sentences.meaning.growth.{way}", growth=abs(factor - 1))
    facts = {"name": voice.x.label, "step": step_name, "change": change, "factor": factor}
    yield voice.say("sentences.meaning.power" if is_power else "sentences.meaning.added", **facts)
    if not is_power:
        yield voice.say(f"sentences.meaning.doubling.{way}", doubling=abs(ln(Fraction(2)) / rate))


def describe_curve(analysis: Analysis, voice: FitVoice) -> list[Part]:
    fit, teller = analysis.fit, CurveTeller(analysis, voice)
    if fit.labels:
        equations = [typeset_equation(voice, group) for group in groups_in(fit)[:_MOST_EQUATIONS]]
        opening = voice.say("sentences.curve.each", model=model_name(fit.model), name=teller.grouping)
        return [" ".join([opening, *teller.differences()]), *equations, teller.table(), " ".join(teller.notes())]
    if not teller.words and not fit.is_poorly_determined(analysis.confidence):
        if fit.model.method == "direct" and not fit.data.several and fit.variation and fit.solution[1]:
            return [" ".join(_growth(fit, voice)), typeset_equation(voice)]
        return [*describe_meaning(analysis, voice), teller.table()]
    return [teller.story(), typeset_equation(voice), teller.table(), " ".join(teller.notes())]


class UnknownWords:
    """A named curve's words for one of its unknowns. Those of a typed equation have only their names."""

    def __init__(self, model: Model, name: str) -> None:
        self._entry: Mapping[str, str] = words_of(model).get(name, {})
        self.kind, self.label = self._entry.get("kind"), self._entry.get("label", name)
        is_a_word = bool(self._entry) and self.label.islower() and len(self.label) > 1
        # As it opens a sentence: "The plateau", but "Km" and "k".
        plain = say("sentences.curve.the", name=self.label) if is_a_word else self.label
        self.spoken = self._entry.get("spoken", plain)

    def meaning(self, x: str, y: str, start: str) -> str:
        return self._entry.get("meaning", "").format(x=x, y=y, start=start)


class CurveTeller:
    def __init__(self, analysis: Analysis, voice: FitVoice) -> None:
        self.analysis, self.fit, self.voice = analysis, analysis.fit, voice
        # An unknown near zero deserves its digits as much as any other.
        self.x, self.y = (replace(amounts, relative=True) for amounts in (voice.xs[self.fit.numbers[0]], voice.y))
        self.quantities = quantities(self.fit, analysis.confidence)
        self.words = curve_words(self.fit.model)

    @property
    def grouping(self) -> str:
        return listing([self.voice.xs[place].label for place in self.fit.labels])

    def words_for(self, name: str) -> UnknownWords:
        return UnknownWords(self.fit.model, name)

    def source_of(self, name: str) -> str:
        return next((q.source for q in self.quantities if q.name == name and q.source), name)

    def meaning(self, name: str) -> str:
        return self.words_for(name).meaning(self.x.label, self.y.label, self.x.at(self.fit.x_origin))

    def amount(self, name: str, value: Fraction) -> str:
        """In the units that this unknown has."""
        match self.words_for(name).kind:
            case "y":
                return self.y.amount(value)
            case "y_change":
                return self.y.difference(value)
            case "x":
                return self.x.amount(value)
            case "x_change":
                return self.x.difference(value)
        if self.voice.y.rounding:
            return self.voice.y.rounding.text(value)
        return in_full(value) if is_short(value, 8) else number(value, 4 if self.words else 5)

    def range(self, quantity: Quantity) -> str:
        if quantity.is_fixed:
            return say("sentences.curve.range.fixed")
        low, high = quantity.ends or (None, None)
        if low is None or high is None:
            known = [self.amount(quantity.name, end) for end in (low, high) if end is not None]
            key = "at_least" if low is not None else "at_most" if known else "open" if quantity.is_open else "none"
            return say(f"sentences.curve.range.{key}", end="".join(known))
        if (kind := self.words_for(quantity.name).kind) in ("x", "y"):
            return (self.x if kind == "x" else self.y).between(low, high)
        digits = max(order_of(high) - order_of(high - low) + 2, 4)
        first, last = (self.amount(quantity.name, significant(end, digits)) for end in (low, high))
        return say("sentences.range", low=first, high=last)

    def group_name(self, group: Group) -> str:
        return listing([self.voice.xs[place].bare(level) for place, level in group])

    def story(self) -> str:
        """Values that the data does not settle are no part of it."""
        fit, model = self.fit, model_name(self.fit.model)
        if not fit.variation:
            return self.voice.say("sentences.meaning.flat")
        if fit.is_poorly_determined(self.analysis.confidence):
            return self.voice.say("sentences.curve.unsettled", model=model)
        place = fit.numbers[0]
        ends = (fit.data.xs[place].low, fit.data.xs[place].high)
        first, last = (fit.at(with_value(typical_case(fit), place, end)) or 0 for end in ends)
        key = "story" if "story" in self.words else "rise" if last >= first else "fall"
        return self.voice.say(f"sentences.curves.{fit.model.name}.{key}", **{q.name: q.value for q in self.quantities})

    def table(self, names: Sequence[str] = ()) -> TextTable:
        """Of these unknowns, or of all."""
        names = names or list(dict.fromkeys([*words_of(self.fit.model), *(q.name for q in self.quantities)]))
        columns = {
            "unknown": True,
            "group": bool(self.fit.labels),
            "value": True,
            "range": any(self.range(quantity) for quantity in self.quantities),
            "meaning": bool(self.words),
        }
        rows = []
        for name in names:
            for place, quantity in enumerate(q for q in self.quantities if q.name == name):
                cells = {
                    "unknown": self.words_for(name).label,
                    "group": self.group_name(quantity.group),
                    "value": self.amount(name, quantity.value),
                    "range": self.range(quantity),
                    "meaning": "" if place else self.meaning(name),
                }
                rows.append([cells[key] for key, is_shown in columns.items() if is_shown])
        shown, facts = [k for k in columns if columns[k]], {"name": self.grouping, "level": self.analysis.confidence}
        header = [self.voice.say(f"sentences.curve.headings.{key}", **facts) for key in shown]
        return TextTable(header, rows, tuple(place for place, key in enumerate(shown) if key != "value"))

    def differences(self) -> Iterator[str]:
        """Whether the groups' curves differ, and in which unknowns."""
        level = 1 - self.analysis.confidence
        ps = {term.unknown: test.p for term, test in term_tests(self.fit).items() if test.p is not None}
        if (p := ps.pop("", None)) is None:
            return
        yield self.voice.say(f"sentences.curve.{'differ' if p <= level else 'alike'}", p=p)
        if p <= level:
            for key, wanted in (("differ_in", True), ("alike_in", False)):
                if tested := [self.tested(name, own) for name, own in ps.items() if (own <= level) == wanted]:
                    yield self.voice.say(f"sentences.curve.{key}", unknowns=listing(tested, "and" if wanted else "or"))

    def tested(self, name: str, p: float) -> str:
        return self.voice.say("sentences.curve.tested", name=self.words_for(name).label, p=p)

    def notes(self) -> Iterator[str]:
        if (form := family_of(self.fit.model).other_form) and not self.fit.labels:
            yield from self._other_form(form)

    def _other_form(self, form: tuple[tuple[str, str], ...]) -> Iterator[str]:
        """From the printed numbers, so that both forms give the same predictions."""
        printed = {**dict(self.fit.specification.fixed), **printed_equation(self.fit).form.values}
        digits = max(next((d for d in range(4, 15) if is_short(value, d)), 15) for value in printed.values())
        (_, text), *parts = form
        try:
            values = {name: value_at(filled_in(parse(part, []), printed), ()) for name, part in parts}
        except OverflowError:
            return
        rounded = {name: significant(value, digits + 1) for name, value in values.items()}
        expression = substituted(filled_in(parse(text, []), rounded), {Unknown("x"): Input(0)})
        yield say(
            f"sentences.curves.{self.fit.model.name}.other_form", equation=written_out(expression, [self.x.symbol])
        )
