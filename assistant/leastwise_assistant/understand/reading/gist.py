"""A message read again without the talk around it."""

from collections.abc import Sequence
from itertools import pairwise

from leastwise_assistant.commands import (
    Ask,
    Command,
    Define,
    Export,
    Question,
    Quiz,
    Reading,
    Show,
)
from leastwise_assistant.commands.figures import DefineFigure, FindFigures
from leastwise_assistant.commands.reports import ShowCode
from leastwise_assistant.understand.frames.figures.mentions import takes
from leastwise_assistant.understand.reading.asides import asides_of, own_news
from leastwise_assistant.understand.reading.cuts import Cut, best_cut
from leastwise_assistant.understand.reading.message import Message
from leastwise_assistant.understand.reading.options import edits
from leastwise_assistant.understand.spans.clause import Clause, clause_of
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.shapes import has_strange_words
from leastwise_assistant.understand.spans.span import Span


def _gist(clause: Clause, asides: Sequence[Span], may_ask: bool = False) -> tuple[Message, Cut] | None:
    """The message without them, if that is wholly understood, or may be put to the person as a question."""
    rest = clause.sentence.without(asides)
    if not any(token.tag[0].isalnum() for token in rest.tokens) or len(rest.tokens) == len(clause.sentence.tokens):
        return None
    gist = Message(clause_of(" ".join(rest.quote(piece.extent) for piece in _runs(rest)), clause.study, clause.context))
    cut = best_cut(gist) if gist.pieces else None
    is_clear = cut and (not cut.is_doubtful or (may_ask and all(own.is_sure and not own.left for own in cut.outcomes)))
    return (gist, cut) if cut and cut.done and is_clear else None


def _no_asides(message: Message, cut: Cut) -> list[Span]:
    """What the answer was seen to ignore, and each short request in plain words: "…, and a chart"."""
    ignored = [item.span for own in cut.outcomes if own.is_sure for item in own.left if item.reason != "request"]
    plain = (head for head in message.heads if not has_strange_words(message.clause, message.pieces[head]))
    alone = (message.alone(head) for head in plain if not message.pieces[head].has("remark"))
    return [*ignored, *(own.clause.sentence.extent for own in alone if own.is_sure and _only_shows(own.frame.reading))]


def _only_shows(reading: Reading) -> bool:
    return bool(reading) and all(isinstance(command, Show | Export) and command != Show("help") for command in reading)


def _takes_no_value(command: Command) -> bool:
    if isinstance(command, FindFigures):
        return all(takes(request.figure) <= {"columns"} for request in command.requests)
    return isinstance(command, Show | Define | DefineFigure | Quiz | ShowCode) and command != Show("fit")


def without_asides(message: Message, cut: Cut) -> tuple[Message, Cut] | None:
    """Only if that changes nothing beside a "don't", nor any row on hearsay."""
    clause = message.clause
    if clause.sentence.has("taken_back") or not (cut.is_doubtful or (cut.done and not edits(cut.done))):
        return None
    asides = asides_of(clause, _no_asides(message, cut))
    news = [span for span in own_news(clause) if any(map(span.meets, clause.sentence.of_kind("number", "figure")))]
    is_an_estimate = not cut.is_doubtful and any(isinstance(command, Ask) for command in cut.done)
    found = _gist(clause, [*asides, *news]) if news and not is_an_estimate else None
    if not (found and all(map(_takes_no_value, found[1].done))) and not (found := _gist(clause, asides, not cut.done)):
        return None
    is_harmless = all(isinstance(command, Question) for command in found[1].done)
    is_hearsay = clause.sentence.has("musing") or clause.sentence.has("on_behalf")
    is_unbidden = edits(found[1].done) and (is_hearsay or not cut.is_doubtful)
    return None if is_unbidden or (clause.sentence.has("refusal") and not is_harmless) else found


def _runs(words: Sentence) -> list[Sentence]:
    """The stretches of tokens that stood side by side."""
    breaks = [place for place, (one, other) in enumerate(pairwise(words.tokens), 1) if other.start > one.stop]
    return [words.only(range(start, stop)) for start, stop in pairwise([0, *breaks, len(words.tokens)])]
