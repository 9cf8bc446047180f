"""Choosing a model. Its name is a slot: whatever is in the registry of models can fill it."""

import re
from dataclasses import replace
from typing import cast

from leastwise.model.choice import FAMILIES, TYPED, Family, Model
from leastwise.render.lettering import Lettering
from leastwise_assistant.commands import Reading, SetLettering, UseModel
from leastwise_assistant.study import Study
from leastwise_assistant.understand.frames.frame import Frame, binder, frame
from leastwise_assistant.understand.ranking.parses import Parse
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.shapes import has_strange_words
from leastwise_assistant.understand.spans.span import Span
from leastwise_prompts import lookup

_BY_DEGREE = {1: "linear", 2: "quadratic"}


def _degree(sentence: Sentence, terms: list[Span]) -> int | None:
    """From "cubic", "degree 5" or "fourth-order"."""
    known = lookup("lexicon.degrees") | lookup("lexicon.numbers") | lookup("lexicon.ordinals")
    words = (word for term in terms for word in sentence.wording.words[term.start : term.stop])
    degrees = (int(word[:3]) if word.isdecimal() else known.get(word) for word in words)
    return next(filter(None, degrees), None)


def form_of(formula: str, study: Study) -> str | None:
    """The model whose equation this is, as textbooks write it. x may go by its name, or by a letter of that."""
    right = formula.partition("=")[2].lower()
    label = study.variable(study.xs[0]).label.lower() if study.xs else "x"
    letters = [word for word in label.split() if len(word) == 1]
    for name in (label, *(word for word in label.split() if len(word) > 3), *letters, "t"):
        if "x" not in right.replace("exp", ""):
            right = "x".join(right.rsplit(name, 1)) if len(name) == 1 else right.replace(name, "x")
    right = re.sub(r"[\s*·×(){}_]", "", right)
    return next((name for name, form in lookup("lexicon.model_forms").items() if re.fullmatch(form, right)), None)


def _name(clause: Clause, terms: list[Span], options: set[object]) -> tuple[str, int | None]:
    """The family and the degree. With options alone, as in "through the origin", the present model takes them on."""
    current = clause.study.model
    if not terms:
        is_polynomial = current.name in ("linear", "quadratic", "polynomial", TYPED)
        return (current.name, current.degree) if is_polynomial or "origin" not in options else ("linear", None)
    if terms[0].value != "polynomial":
        return str(terms[0].value), None
    usual = current.degree if current.name in ("quadratic", "polynomial") else lookup("lexicon.degrees.cubic")
    degree = _degree(clause.sentence, terms) or usual
    return _BY_DEGREE.get(degree, "polynomial"), degree


def named_model(clause: Clause) -> tuple[Model | None, tuple[Span, ...]]:
    """The model that is wanted, and the spans that say so. One that cannot be fitted is left unclaimed."""
    sentence = clause.sentence
    rejected = [term for term in sentence.of_kind("model") if sentence.before(term, "rejecting")]
    wanted = [term for term in sentence.of_kind("model") if term not in rejected]
    wanted = [term for term in wanted if clause.is_addressed(term)] or wanted
    forms = {span: name for span in sentence.of_kind("formula") if (name := form_of(str(span.value), clause.study))}
    wanted += [replace(span, value=name) for span, name in forms.items()]
    # "Linear" says least: a "log curve by linear regression" is a log curve.
    plain = [term for term in wanted if term.value == "linear"]
    terms = [term for term in wanted if term not in plain] or plain
    fittings = sentence.of_kind("fitting")
    options = {term.value for term in fittings}
    if not (terms or fittings) or any(term.value not in FAMILIES for term in terms):
        return None, ()
    name, degree = _name(clause, [term for term in terms if term.value == terms[0].value], options)
    terms = [term for term in terms if term.value in (terms[0].value, name)]  # "a second degree parabola"
    model = Model.of(
        name,
        degree if name == "polynomial" else None,
        intercept="origin" not in options,
        method="direct" if "direct" in options else "log",
        formula=None if terms else clause.study.model.formula,
        weights=clause.study.model.weights,
    )
    if not terms and options <= {"direct", "logs"} and FAMILIES.get(name, Family()).scale != "log":
        return None, ()
    return model, (*terms, *plain, *rejected, *fittings)


def rival_models(clause: Clause) -> dict[Model, Span]:
    """Those in a list, as in "r² for the linear and exponential models"."""
    sentence = clause.sentence
    terms = [
        term for term in sentence.of_kind("model") if term.lies_in(f.span() for f in sentence.find("models_listed"))
    ]
    alone = (clause.with_only(sentence.only(sentence.places_of(term))) for term in terms)
    return {model: term for term, own in zip(terms, alone, strict=True) if (model := named_model(own)[0])}


def lettering_in(clause: Clause) -> Lettering | None:
    text = re.sub(r"[\s_*]", "", clause.typed.lower()).translate(str.maketrans("₀₁β", "01b"))
    found = (name for name, source in lookup("lexicon.letterings").items() if re.search(source, text))
    return cast(Lettering | None, next(found, None))


def _in_its_letters(clause: Clause, model: Model) -> Reading:
    """After "fit y = ax + b", b is the intercept."""
    lettering = lettering_in(clause) if model.name == "linear" else None
    is_new = lettering and lettering != clause.study.lettering
    return (SetLettering(lettering), UseModel(model)) if lettering and is_new else (UseModel(model),)


@binder("model")
def bind_model(clause: Clause, parse: Parse) -> Frame | None:
    model, claimed = named_model(clause)
    is_bare = not (clause.sentence.of_kind("model", "fitting") or clause.sentence.numbers)
    if (
        model is None
        and is_bare
        and clause.sentence.has("the_plain_line")
        and not has_strange_words(clause, clause.sentence)
    ):
        model = Model.of("linear")
    return Frame(_in_its_letters(clause, model), claimed) if model else None


@frame(
    yields_to=("comparison", "derive", "define", "plot", "ask", "best_model", "columns", "model", "fit"),
    is_general=True,
)
def an_order_to_fit(clause: Clause) -> Frame | None:
    model, claimed = named_model(clause)
    sentence = clause.sentence
    is_ordered = sentence.has("fitting_verb") or any(sentence.before(span, "fitting_order") for span in claimed)
    is_bidden = not (clause.is_question or sentence.has("wanting"))
    is_ordered |= is_bidden and any(term.value == "origin" for term in sentence.of_kind("fitting"))
    has_values = any(number.amount for number in sentence.numbers.values())
    if not (model and is_ordered) or has_values or sentence.has("asks_if_it_suits"):
        return None
    return Frame(_in_its_letters(clause, model), claimed)


@binder("best_model")
def bind_best_model(clause: Clause, parse: Parse) -> Frame:
    return Frame((UseModel(clause.study.analysis().comparison.recommended.fit.model),))
