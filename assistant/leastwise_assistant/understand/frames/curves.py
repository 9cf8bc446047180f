"""Asking for a curve by what it does or by what it gives, fixing its unknowns, and fitting one to each group."""

from leastwise.model.choice import Model
from leastwise.model.fixing import words_of
from leastwise_assistant.commands import Choose, Suppose, Tell, UseModel
from leastwise_assistant.commands.curves import CompareCurves, Curve, DefineUnknowns, ShowEnd, ShowUnknowns, UseCurve
from leastwise_assistant.understand.frames.curve_wording import CurveWording
from leastwise_assistant.understand.frames.frame import Frame, Modifier, cannot, frame, modifier
from leastwise_assistant.understand.frames.wordings import first_found
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Found, Sentence
from leastwise_prompts import lookup


def _first(sentence: Sentence, name: str) -> Found | None:
    return next(iter(sentence.find(name)), None)


@frame()
def about_a_curve(clause: Clause) -> Frame | None:
    if not clause.study.has_roles:
        return None
    wording = CurveWording(clause)
    if found := _for_groups(wording) or _for_unknowns(wording):
        return found
    return None if clause.sentence.has("curves_compared") else _for_the_end(wording) or _to_use(wording)


def _for_groups(wording: CurveWording) -> Frame | None:
    sentence = wording.sentence
    if not wording.unknowns:
        return None
    if together := _first(sentence, "curves_together"):
        return wording.frame(UseCurve(Curve(wording.model, wording.own_xs)), together)
    is_of_curves = wording.asked or sentence.has("curves_meant") or sentence.of_kind("level")
    differing = _first(sentence, "curves_differing") if is_of_curves else None
    apiece = _first(sentence, "curves_apiece") or first_found(sentence, "curves_by_levels")
    # "For each day" asks for estimates, if the days are x.
    is_along_x = apiece and any(sentence.tokens[place].column in wording.own_xs for place in apiece.places())
    if not differing and (not apiece or is_along_x):
        return None
    if (column := wording.grouping()) is None:
        return cannot("curves.which_groups", sentence.extent)
    curve, names = Curve(wording.model, (*wording.own_xs, column)), wording.names
    if differing:
        return wording.frame(CompareCurves(curve, names), differing, apiece)
    if names:
        return wording.frame(ShowUnknowns(curve, names), apiece)
    return wording.frame(UseCurve(curve), apiece) if is_of_curves or not wording.clause.is_question else None


def _for_unknowns(wording: CurveWording) -> Frame | None:
    clause, names = wording.clause, wording.names
    if not names:
        return None
    if clause.sentence.has("curves_defining"):
        return wording.frame(DefineUnknowns(wording.base, names)) if words_of(wording.base) else None
    if wording.other_curve and len(clause.addressed) > 1 and clause.sentence.of_kind("model"):
        return Frame((UseModel(wording.model), ShowUnknowns(None, names)), tuple(wording.claimed))
    return wording.frame(ShowUnknowns(wording.other_curve, names))


def _for_the_end(wording: CurveWording) -> Frame | None:
    sentence, ending = wording.sentence, _first(wording.sentence, "curves_ending")
    if not (ending or (wording.speaks_of_the_level and sentence.has("curves_asking_where"))):
        return None
    asks_otherwise = sentence.has("curves_defining") or sentence.has("fitting_verb")
    if asks_otherwise or (not wording.unknowns and sentence.of_kind("model")):
        return None
    if any(not token.span.lies_in(wording.claimed) for token in sentence.tokens if token.quantity or token.implied):
        return None  # "where will it end up next year?" asks for an estimate
    is_any = not wording.unknowns or (wording.is_described and not wording.fixed)
    return wording.frame(ShowEnd(None if is_any else wording.other_curve), ending)


def _to_use(wording: CurveWording) -> Frame | None:
    is_wanted = wording.is_described or wording.changes_fixed or (wording.speaks_of_the_level and wording.unknowns)
    if not is_wanted or wording.clause.is_question:
        return None
    return wording.frame(UseCurve(Curve(wording.model, wording.study.xs)))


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


@modifier
def with_fixed_unknowns(clause: Clause) -> Modifier | None:
    """As in "predict at 5, with the bottom at 0"."""
    if not clause.study.has_roles or not (wording := CurveWording(clause)).changes_fixed or wording.names:
        return None
    return Modifier(Suppose((), wording.model), tuple(wording.claimed))
