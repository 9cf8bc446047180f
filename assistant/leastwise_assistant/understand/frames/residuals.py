"""The residuals of particular rows."""

from leastwise_assistant.commands import ShowResiduals
from leastwise_assistant.understand.frames.frame import Frame, cannot, frame
from leastwise_assistant.understand.frames.selection import named_rows
from leastwise_assistant.understand.spans.clause import Clause


@frame(yields_to=("define", "derive", "remove", "change"))
def residuals_of_rows(clause: Clause) -> Frame | None:
    sentence = clause.sentence
    terms = [term for term in sentence.of_kind("figure") if term.value == "residual"]
    if not (terms and (sentence.numbers or sentence.rows)):
        return None
    if chosen := named_rows(clause, sentence.extent):
        return Frame((ShowResiduals(chosen.rows),), (*terms, chosen.span))
    return cannot("which_residual", sentence.extent)
