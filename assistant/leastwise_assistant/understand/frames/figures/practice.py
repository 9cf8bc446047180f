"""Quizzes on named figures, fresh problems, and worksheets."""

import re
from pathlib import PurePath

from leastwise.figures.request import Request
from leastwise_assistant.commands.figures import (
    ExportWorksheets,
    QuizOn,
    SetProblem,
)
from leastwise_assistant.files import FileName
from leastwise_assistant.understand.frames.figures.mentions import mentions_in
from leastwise_assistant.understand.frames.frame import Frame, cannot, frame
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.span import Span
from leastwise_prompts import say


def _file_named(clause: Clause) -> tuple[FileName | None, tuple[Span, ...]]:
    if not (found := re.search(r"(?<!\S)\S+\.(?:html?|md|tex)\b", clause.sentence.wording.typed, re.IGNORECASE)):
        forms = clause.sentence.find("worksheet_form")
        ending = "" if not forms else ".tex" if forms[0]["tex"] else ".md"
        name = PurePath(say("practice.worksheet.file")).with_suffix(ending).name
        return (FileName(name), (forms[0].span(),)) if forms else (None, ())
    return FileName(found[0].strip("'\"")), (clause.sentence.typed_stretch(*found.span()),)


@frame()
def practice(clause: Clause) -> Frame | None:
    sentence = clause.sentence
    terms = sentence.of_kind("practice")
    if not (terms or sentence.has("on_figures")):
        return None
    name, words = _file_named(clause)
    named = [mention for mention in mentions_in(sentence.without(words)) if not mention.is_described]
    requests, claimed = tuple(Request(mention.figure) for mention in named), [*terms, *(m.span for m in named)]
    if not terms:
        # The quiz picks its own rows and values, and no other frame may give the answer away.
        claimed += [sentence.extent] if sentence.has("quiz_me_on") else []
        return Frame((QuizOn(requests),), tuple(claimed)) if requests else None
    seeds = [found.numbers()[0] for found in sentence.find("a_seed")]
    seed = int(sentence.numbers[seeds[0]].amount) if seeds else None
    if all(term.value == "problem" for term in terms):
        return Frame((SetProblem(requests, seed),), (*claimed, *sentence.spans_at(seeds)))
    if sentence.has("from_this_data"):
        return cannot("quiz.own_data", sentence.extent)
    counts = [p for p in sentence.numbers if p not in seeds and not sentence.tokens[p].span.lies_in(words)][:1]
    count = int(sentence.numbers[counts[0]].amount) if counts else 1
    command = ExportWorksheets(count, name, seed, requests)
    return Frame((command,), (*claimed, *words, *sentence.spans_at([*seeds, *counts])))
