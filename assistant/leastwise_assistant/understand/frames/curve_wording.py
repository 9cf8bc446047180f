"""What a clause says of a curve, for the frames that ask about one."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from leastwise.formula.tree import inputs_of, unknowns_of
from leastwise.infer.levelling import best_levelling
from leastwise.model.choice import TYPED, Model, family_of
from leastwise.model.fixing import curve_words, unknown_called, words_of
from leastwise.model.specification import equation_of
from leastwise_assistant.commands import Command
from leastwise_assistant.commands.curves import Curve
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.frames.models import named_model
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Found
from leastwise_assistant.understand.spans.span import Span, stretch
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_prompts import lookup

_MOST_GROUPS = 50


class CurveWording:
    """Which curve, its groups, and which unknowns it fixes, frees or asks for."""

    def __init__(self, clause: Clause) -> None:
        self.clause, self.sentence, self.study = clause, clause.sentence, clause.study
        self.claimed: list[Span] = []
        self.asked: list[str] = []
        self.is_described = False  # as in "it should level off", which names no one curve
        self.base = self._model_meant()
        self.fixed = dict(self.base.fixed)
        for span, name in self._mentions():
            self._take(span, name)

    def _model_meant(self) -> Model:
        current, sentence = self.study.model, self.sentence
        terms = sentence.of_kind("model")
        # Of a curve in use, "the plateau" is a part and no new model.
        is_part = family_of(current).levels_off and terms and all(map(self._is_the_plateau, terms))
        named, spans = (None, terms) if is_part else named_model(self.clause)
        if named and family_of(named).equation:
            self.claimed += spans
            self.is_described = all(map(self._is_a_description, spans))
            return current if named.name == current.name and not self.is_described else named
        if named:
            return named
        self.claimed += spans
        own = self._unknowns_of(current)
        for term in sentence.of_kind("parameter"):
            if term.value in lookup("lexicon.curve_for") and not unknown_called(str(term.value), current, own):
                return Model.of(lookup("lexicon.curve_for")[term.value], weights=current.weights)
        return current

    def _is_a_description(self, term: Span) -> bool:
        return bool(pattern("curves_described").search(self.sentence.quote(term).lower()))

    def _is_the_plateau(self, term: Span) -> bool:
        is_asked_for = self.sentence.before(term, "curves_before_model") or self.sentence.after(term, "after_a_model")
        return term.value == "plateau" and (self._is_a_description(term) or (term.length == 1 and not is_asked_for))

    def _unknowns_of(self, model: Model) -> list[str]:
        equation = equation_of(model, [self.study.variable(place) for place in self.study.chosen])
        return [*unknowns_of(equation), *dict(family_of(model).also)] if equation else []

    @cached_property
    def unknowns(self) -> list[str]:
        return self._unknowns_of(self.base)

    def _mentions(self) -> list[tuple[Span, str]]:
        """The terms and the plain words that name an unknown, longest first."""
        sentence, found = self.sentence, list[tuple[Span, str]]()
        terms = sentence.of_kind("parameter", "figure", "model", "hint")
        words = [token.span for token in sentence.tokens if token.is_word or token.rows]  # as "the bottom" can be
        pairs = [stretch(one, other) for one, other in pairwise(words) if one.stop == other.start]
        for span in sorted([*terms, *pairs, *words], key=lambda span: -span.length) if self.unknowns else ():
            spellings = [sentence.quote(span).removeprefix("the ")]
            spellings += [str(span.value)] if span.kind in ("parameter", "figure") else []
            if span.value == "plateau" and (end := curve_words(self.base).get("end")):
                spellings.append(end)
            name = next(filter(None, (unknown_called(text, self.base, self.unknowns) for text in spellings)), None)
            is_inside = any(term.covers(span) and term.length > span.length for term in sentence.terms)
            if name and not is_inside and not any(span.meets(other) for other, _ in found):
                found.append((span, name))
        return sorted(found, key=lambda pair: pair[0].start)

    def _take(self, span: Span, name: str) -> None:
        sentence = self.sentence
        lead, setting = sentence.before(span, "curves_before_fixed"), sentence.after(span, "curves_fixed_at")
        freeing = sentence.before(span, "curves_before_freed") or sentence.after(span, "curves_after_freed")
        is_told = lead or span.kind == "model" or not sentence.has("wanting")
        if setting and (is_told or setting["firm"]):
            if (value := self._value(setting, name)) is not None and name not in dict(family_of(self.base).also):
                self.fixed[name] = value
                self.claimed += [span, stretch(span, setting.span(), *([lead.span()] if lead else []))]
        elif freeing:
            self.fixed.pop(name, None)
            self.claimed.append(stretch(span, freeing.span()))
        elif span.kind != "model" and (span.kind in ("parameter", "figure") or self._is_sought(span)):
            self.asked.append(name)
            self.claimed.append(span)

    def _is_sought(self, span: Span) -> bool:
        """A plain word such as "top" or "a" asks for an unknown only where nothing else could follow."""
        is_last = span.stop >= self.sentence.extent.stop or self.sentence.after(span, "curves_after_asked")
        return bool(is_last and self.sentence.before(span, "curves_before_asked"))

    def _value(self, setting: Found, name: str) -> Fraction | None:
        """In the unit of the column that the unknown shares."""
        (place,) = setting.numbers()
        kind, quantity = words_of(self.base).get(name, {}).get("kind"), self.sentence.numbers[place]
        if kind is None or not (quantity.unit or quantity.moment):
            return quantity.amount
        column = self.study.xs[0] if kind.startswith("x") else self.study.chosen[-1]
        if not (placed := self.clause.value(place, column)):
            return None
        return placed.amount - (self.study.dataset().x_variable.origin if kind == "x" and quantity.moment else 0)

    @property
    def model(self) -> Model:
        if self.is_described and not self.fixed and self.study.analysis_if_any():
            return best_levelling(self.study.dataset(), self.base.weights, self.study.confidence)
        return replace(self.base, fixed=tuple(self.fixed.items()))

    @property
    def other_curve(self) -> Curve | None:
        """None if it is the one in use."""
        return None if self.model == self.study.model else Curve(self.model, self.study.xs)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.asked))

    @property
    def changes_fixed(self) -> bool:
        return self.fixed != dict(self.base.fixed)

    @property
    def speaks_of_the_level(self) -> bool:
        return any(term.value == "plateau" and term.lies_in(self.claimed) for term in self.sentence.of_kind("model"))

    @property
    def own_xs(self) -> tuple[int, ...]:
        """The predictors in use, without one that gives the groups."""
        study = self.study
        if self.base.name == TYPED and (equation := equation_of(self.base, [*map(study.variable, study.chosen)])):
            return tuple(study.xs[place] for place in sorted(inputs_of(equation)))
        return tuple(place for place in study.xs if not study.variable(place).levels)[:1]

    def grouping(self) -> int | None:
        """The column that is named, or whose levels are; else the only one that could be meant."""
        study, sentence, taken = self.study, self.sentence, (*self.own_xs, self.study.y)
        levels = sentence.of_kind("level")
        owners = [column for column, _ in (span.value for span in levels if isinstance(span.value, tuple))]
        named = [column for column in [*sentence.columns, *owners] if column not in taken]
        spare = [place for place, v in enumerate(study.variables) if 1 < len(v.levels) <= _MOST_GROUPS]
        choices = (list(dict.fromkeys(named)), [x for x in study.xs if x not in taken], spare)
        column = next((choice[0] for choice in choices if len(choice) == 1), None)
        if column is not None:
            self.claimed += [span for span in sentence.of_kind("column") if span.value == column]
            # Two levels of several are another question, which the gate then declines.
            self.claimed += levels if len({s.value for s in levels}) == len(study.variable(column).levels) else []
        return column

    def frame(self, command: Command, *more: Found | None) -> Frame:
        return Frame((command,), (*self.claimed, *(found.span() for found in more if found)))
