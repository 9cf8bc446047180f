"""Asking for a curve by what it does or by what it gives, fixing its unknowns, and fitting one to each group."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from leastwise.formula.tree import inputs_of, unknowns_of
from leastwise.infer.levelling import best_levelling
from leastwise.model.choice import TYPED, Model, family_of
from leastwise.model.fixing import curve_words, unknown_called, words_of
from leastwise.model.specification import equation_of
from leastwise_assistant.commands import Choose, Command, Suppose, Tell, UseModel
from leastwise_assistant.commands.curves import CompareCurves, Curve, DefineUnknowns, ShowEnd, ShowUnknowns, UseCurve
from leastwise_assistant.understand.frames.frame import Frame, Modifier, cannot, frame, modifier
from leastwise_assistant.understand.frames.models import named_model
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Found
from leastwise_assistant.understand.spans.span import Span, stretch
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_prompts import lookup

_MOST_GROUPS = 50


class _Asking:
    """What a clause says of a curve: which one, its groups, and which unknowns it fixes, frees or asks for."""

    def __init__(self, clause: Clause) -> None:
        self.clause, self.sentence, self.study = clause, clause.sentence, clause.study
        self.claimed: list[Span] = []
        self.asked: list[str] = []
        self.is_described = False  # as in "it should level off", which names no one curve
        self.base = self._model_meant()
        self.fixed = {unknown_called(name, self.base, self.unknowns) or name: v for name, v in self.base.fixed}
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
        return self._unknowns_of(self.base) if self.study.has_roles else []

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

    def frame(self, command: Command, *more: Found) -> Frame:
        return Frame((command,), (*self.claimed, *(found.span() for found in more)))


@frame(yields_to=("define",))
def about_a_curve(clause: Clause) -> Frame | None:
    if not clause.study.has_roles:
        return None
    asking, sentence, study = _Asking(clause), clause.sentence, clause.study
    ending = next(iter(sentence.find("curves_ending")), None)
    if not asking.unknowns:
        is_bare = ending and not sentence.numbers and not sentence.of_kind("model")
        return asking.frame(ShowEnd(), ending) if is_bare and ending else None
    if frame := _with_groups(asking):
        return frame
    is_same = not asking.is_described and asking.model == study.model
    if asking.asked:
        return _for_unknowns(asking, is_same)
    is_about_the_level = any(term.value == "plateau" for term in sentence.of_kind("model"))
    if ending or (is_about_the_level and sentence.has("curves_asking_where")):
        curve = None if is_same or (asking.is_described and not asking.fixed) else Curve(asking.model, study.xs)
        return None if sentence.numbers and not asking.fixed else asking.frame(ShowEnd(curve), *filter(None, [ending]))
    is_changed = asking.fixed != dict(asking.base.fixed)
    if (asking.is_described or is_changed or (is_same and is_about_the_level)) and not clause.is_question:
        return asking.frame(UseCurve(Curve(asking.model, study.xs)))
    return None


def _for_unknowns(asking: _Asking, is_same: bool) -> Frame:
    clause, model, names = asking.clause, asking.model, tuple(dict.fromkeys(asking.asked))
    if family_of(model).equation and clause.sentence.has("curves_defining"):
        return asking.frame(DefineUnknowns(model, names))
    if not is_same and len(clause.addressed) > 1 and clause.sentence.of_kind("model"):
        return Frame((UseModel(model), ShowUnknowns(None, names)), tuple(asking.claimed))
    return asking.frame(ShowUnknowns(None if is_same else Curve(model, clause.study.xs), names))


@frame(yields_to=("define",))
def half_life_of_a_line(clause: Clause) -> Frame | None:
    """A line has none, and the decay may be towards zero or towards some other level."""
    study, sentence = clause.study, clause.sentence
    terms = [term for term in sentence.of_kind("figure") if term.value == "half_life"]
    if not terms or study.model.name != "linear" or sentence.numbers or sentence.of_kind("model") or not study.size:
        return None
    models = (Model.of(name, weights=study.model.weights) for name in lookup("lexicon.curves_that_halve"))
    choices = tuple((UseModel(model),) for model in models)
    return Frame((Choose(choices, Tell("curves.which_decay")),), tuple(terms))


def _with_groups(asking: _Asking) -> Frame | None:
    sentence = asking.sentence
    together, differing, apiece = (
        next(iter(sentence.find(f"curves_{name}")), None) for name in ("together", "differing", "apiece")
    )
    if together:
        return asking.frame(UseCurve(Curve(asking.model, asking.own_xs)), together)
    is_of_curves = asking.asked or sentence.has("curves_meant") or sentence.of_kind("level")
    if not (found := (differing if is_of_curves else None) or apiece):
        return None
    if (column := asking.grouping()) is None:
        is_plain = (
            found is differing
            or set(sentence.columns) - {*asking.own_xs, asking.study.y}
            or sentence.has("curves_meant")
        )
        return cannot("curves.which_groups", sentence.extent) if is_plain else None
    curve, names = Curve(asking.model, (*asking.own_xs, column)), tuple(asking.asked)
    if found is differing:
        return asking.frame(CompareCurves(curve, names), found, *filter(None, [apiece]))
    return asking.frame(ShowUnknowns(curve, names) if names else UseCurve(curve), found)


@modifier
def with_fixed_unknowns(clause: Clause) -> Modifier | None:
    """ "Predict at 5, with the bottom at 0"."""
    if not clause.study.has_roles or (asking := _Asking(clause)).fixed == dict(asking.base.fixed) or asking.asked:
        return None
    return Modifier(Suppose((), asking.model), tuple(asking.claimed))
