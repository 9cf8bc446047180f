"""Definitions and derivations."""

import re

from leastwise.figures.sheet import FIGURES
from leastwise_assistant.commands import Define, Derive, SetLettering
from leastwise_assistant.understand.frames.figures.mentions import mentions_in
from leastwise_assistant.understand.frames.figures.working import definitions, figures_named, working_of
from leastwise_assistant.understand.frames.frame import Frame, binder
from leastwise_assistant.understand.frames.models import lettering_in, named_model
from leastwise_assistant.understand.ranking.parses import Parse
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.span import Span, stretch
from leastwise_assistant.understand.text.patterns import compiled
from leastwise_prompts import lookup


def _glossary_terms(sentence: Sentence) -> list[tuple[str, Span]]:
    """The longest first; none lies within another."""
    text, extents = "", []
    for token in sentence.tokens:
        if text and token.text not in "-^" and text[-1] not in "-^":
            text += " "
        extents.append((len(text), len(text := text + re.sub(r" ?([-^]) ?", r"\1", token.text))))
    matches = [(key, m) for key, entry in lookup("glossary").items() for m in compiled(entry["pattern"]).finditer(text)]
    found: list[tuple[str, Span]] = []
    for key, match in sorted(matches, key=lambda item: (len(item[1][0]), item[0]), reverse=True):
        places = (place for place, (start, end) in enumerate(extents) if start < match.end() and end > match.start())
        if not (span := stretch(*sentence.spans_at(places))).lies_in(other for _, other in found):
            found.append((key, span))
    return found


@binder("define")
def bind_define(clause: Clause, parse: Parse) -> Frame | None:
    """The longest term, and any other that the lexicon knows as a term of the field."""
    sentence = clause.sentence
    described = [mention for mention in mentions_in(sentence) if mention.is_described]
    if sentence.has("an_order_to_find") or any(FIGURES[mention.figure].form != "judgement" for mention in described):
        return None
    if any(mention.span.kind == "figure" for mention in figures_named(sentence)):
        return definitions(clause)
    if not (terms := _glossary_terms(sentence)):
        return None
    is_a_list = sentence.has("difference") or sentence.has("and")
    others = [(key, span) for key, span in terms[1:] if is_a_list and any(map(span.meets, sentence.terms))]
    wanted = sorted([terms[0], *others], key=lambda term: term[1].start)
    return Frame(tuple(dict.fromkeys(Define(key) for key, _ in wanted)), tuple(span for _, span in terms))


@binder("derive")
def bind_derive(clause: Clause, parse: Parse) -> Frame | None:
    is_of_a_figure = figures_named(clause.sentence) or any(t.value == "slope" for t in clause.sentence.of_kind("hint"))
    if clause.sentence.has("asks_an_amount") or (is_of_a_figure and not clause.sentence.has("about_the_working")):
        return None
    if working := working_of(clause, in_full=True):
        return working
    model, claimed = named_model(clause)
    lettering = bind_lettering(clause, parse) or Frame(())
    return Frame((*lettering.reading, Derive(model)), (*claimed, *lettering.claimed))


@binder("lettering")
def bind_lettering(clause: Clause, parse: Parse) -> Frame | None:
    if not (lettering := lettering_in(clause)):
        return None
    return Frame((SetLettering(lettering),), tuple(clause.sentence.of_kind("formula")))
