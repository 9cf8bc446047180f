"""Asking the last figures again with one thing changed: "at 1%?", "two-sided instead", "same for the intercept"."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from leastwise.figures.request import Request
from leastwise_assistant.commands import Context
from leastwise_assistant.commands.figures import FindFigures, ShowWorking
from leastwise_assistant.understand.frames.figures.hypotheses import read_hypotheses
from leastwise_assistant.understand.frames.figures.mentions import COEFFICIENTS, mentions_in, takes
from leastwise_assistant.understand.frames.figures.slots import Slots
from leastwise_assistant.understand.frames.frame import Frame, cannot, frame
from leastwise_assistant.understand.frames.modifiers import rounding_of, with_its_words
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.patterns import pattern


def just_asked(context: Context) -> Sequence[Request]:
    is_latest = any(isinstance(command, FindFigures | ShowWorking) for command in context.last_question)
    return context.homework.last.requests if context.homework.last and is_latest else ()


def _changes(clause: Clause) -> tuple[dict[str, Any], list[Span]]:
    """By the field of a request."""
    sentence, changes, claimed = clause.sentence, dict[str, Any](), list[Span]()
    for term in sentence.of_kind("rounding")[:1]:
        changes["rounding"] = rounding_of(sentence, term)
        claimed.append(with_its_words(sentence, term))
    for term in sentence.of_kind("tail")[:1]:
        changes["tail"] = read_hypotheses(Slots(clause.with_only(sentence.only(sentence.places_of(term)))))[1]
        claimed.append(term)
    for place, quantity in sentence.numbers.items():
        is_a_percentage = quantity.unit and quantity.unit.name == "percent"
        share = quantity.amount / 100 if is_a_percentage else quantity.amount
        if 0 < share < 1 and (is_a_percentage or sentence.has_at("at_a_level", place)):
            changes["level"] = max(share, 1 - share)
            claimed.append(sentence.tokens[place].span)
    for mention in mentions_in(sentence) if sentence.has("the_same_for") else ():
        if mention.figure in COEFFICIENTS:
            changes["coefficient"] = "" if mention.figure == "slope" else mention.figure
            claimed.append(mention.span)
    return changes, claimed


@frame()
def the_same_again(clause: Clause) -> Frame | None:
    if not (requests := just_asked(clause.context)):
        return None
    changes, claimed = _changes(clause)
    if not changes or not pattern("only_an_amendment").fullmatch(clause.sentence.without(claimed).tagged):
        return None
    if "level" in changes:  # a p-value is held against a level by its test
        requests = [replace(r, figure="test", called="") if r.figure in ("p", "t") else r for r in requests]
    fields = [
        {name: value for name, value in changes.items() if name in {*takes(r.figure), "rounding"}} for r in requests
    ]
    if None in changes.values() or any(all(name not in own for own in fields) for name in changes):
        return None
    amended = (replace(request, **own) for request, own in zip(requests, fields, strict=True))
    return Frame((FindFigures(tuple(dict.fromkeys(amended))),), (clause.sentence.extent,))


@frame()
def about_a_part(clause: Clause) -> Frame | None:
    found = clause.sentence.has("about_a_part")
    return cannot("figures.which_part", clause.sentence.extent) if found else None
