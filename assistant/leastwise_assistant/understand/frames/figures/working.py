"""What a figure means, and how it was found."""

from leastwise.figures.request import Request
from leastwise_assistant.commands import Ask, Define
from leastwise_assistant.commands.figures import (
    DefineFigure,
    FindFigures,
    ShowWorking,
)
from leastwise_assistant.understand.frames.figures.follow_ups import just_asked
from leastwise_assistant.understand.frames.figures.mentions import Mention, mentions_in
from leastwise_assistant.understand.frames.figures.requests import OF_THE_EQUATION, Asking
from leastwise_assistant.understand.frames.figures.slots import Slots, last_case
from leastwise_assistant.understand.frames.frame import Frame, frame
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_prompts import lookup

_OF_A_PREDICTION = ("fitted", "mean_interval", "prediction_interval")


def figures_named(sentence: Sentence) -> list[Mention]:
    """Those whose meaning the sheet of figures has."""
    named = [mention for mention in mentions_in(sentence) if not mention.is_described]
    return [mention for mention in named if mention.figure not in ("equation", "coefficient")]


@frame(is_general=True)
def meaning(clause: Clause) -> Frame | None:
    """ "What is SSE?", "what does r mean?"."""
    rest = clause.sentence.without([mention.span for mention in figures_named(clause.sentence)])
    return definitions(clause) if rest.has("asks_the_meaning") else None


def definitions(clause: Clause) -> Frame | None:
    """Of the figures that are named, unless some words call for their values."""
    sentence, mentions = clause.sentence, figures_named(clause.sentence)
    named = [mention for mention in mentions if mention.span.kind != "hint"]
    rest = sentence.without([mention.span for mention in mentions])
    if not (named and rest.tokens) or rest.has("asks_for_its_value") or rest.of_kind("column"):
        return None
    others = [term for term in rest.of_kind("topic", "hint") if term.value in lookup("glossary")]
    commands = [
        *(DefineFigure(m.figure) for m in named),
        *(Define(str(t.value)) for t in others if rest.has("difference")),
    ]
    examples = (sentence.after(mention.span, "an_example") for mention in named)  # "what does a p of 0.03 mean?"
    claimed = (*(mention.span for mention in named), *(found.span() for found in examples if found))
    return Frame(tuple(dict.fromkeys(commands)), claimed)


@frame()
def meaning_of_the_last(clause: Clause) -> Frame | None:
    """ "And what does that term mean?"."""
    sentence, asked = clause.sentence, just_asked(clause.context)
    if not (asked and sentence.has("that_term") and sentence.has("asks_the_meaning")) or figures_named(sentence):
        return None
    return Frame((DefineFigure(asked[-1].figure),), (sentence.extent,))


def _working_of_a_prediction(clause: Clause, asking: Asking) -> Frame:
    """At the value that is named, else at the last one asked about, else at the first row."""
    slots = Slots(clause)
    case = next(iter(slots.cases()), ()) or last_case(clause)
    requests = (Request(name, x=case, rows=() if case else (1,)) for name in _OF_A_PREDICTION)
    named = [mention.span for mention in (*asking.asked, *asking.setting)]
    return Frame((ShowWorking(tuple(requests), in_full=True),), (*slots.claimed, *named))


def working_of(clause: Clause, in_full: bool) -> Frame | None:
    """That of the figures which are named. The line itself has a derivation of its own, where there is data."""
    if not clause.study.has_roles:
        return None
    asking = Asking(clause, mentions_in(clause.sentence))
    requests = tuple(asking.requests())
    figures = {request.figure for request in requests}
    if clause.sentence.has("of_a_prediction") and figures <= {"interval", *_OF_A_PREDICTION}:
        return _working_of_a_prediction(clause, asking)
    if not requests:  # in "the steps for r", r is what they are of
        requests = tuple(Request(mention.figure) for mention in asking.setting)
        figures = {request.figure for request in requests}
    if not requests or (clause.study.size and figures <= OF_THE_EQUATION):
        return None
    named = [mention.span for mention in (*asking.asked, *asking.setting)]
    return Frame((ShowWorking(requests, in_full),), (*asking.claimed, *named))


@frame()
def working(clause: Clause) -> Frame | None:
    """ "How?" after an answer, and "how is r calculated?"."""
    sentence = clause.sentence
    in_full = sentence.has("all_the_way")
    follows_an_answer = any(isinstance(c, Ask | FindFigures | ShowWorking) for c in clause.context.last_question)
    is_bare = pattern("bare_how").fullmatch(sentence.tagged) or (in_full and not sentence.of_kind("figure"))
    if follows_an_answer and is_bare:
        return Frame((ShowWorking(in_full=in_full),), (sentence.extent,))
    if not sentence.has("asks_how") or any(term.value == "working" for term in sentence.of_kind("hint")):
        return None
    return working_of(clause, in_full or sentence.has("step_by_step") or not follows_an_answer)
