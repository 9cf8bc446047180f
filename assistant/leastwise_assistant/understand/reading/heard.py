"""Where no frame is sure, what the network hears may settle it, or be put to the person."""

from collections.abc import Iterator
from dataclasses import replace

from leastwise.problems import LeastwiseError
from leastwise_assistant.commands import Confirm, deeds
from leastwise_assistant.understand.frames.figures.answers import figure_by_meaning
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.gate.second_opinion import called_for, is_called_for
from leastwise_assistant.understand.hearing.chances import heard
from leastwise_assistant.understand.reading.options import Option, edits
from leastwise_assistant.understand.reading.outcome import Outcome, gated
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.text.patterns import word_list

_SURE = 0.95  # the chance of the one kind of thing that is asked for


def _frames_for(kind: str, clause: Clause, options: list[Option]) -> Iterator[Frame]:
    seconded = [own.frame for own in options if deeds(own.frame.reading) and is_called_for(clause, own.frame.reading)]
    if kind.startswith("figure."):
        try:
            yield from filter(None, [figure_by_meaning(clause, kind.removeprefix("figure."))])
        except LeastwiseError:
            return
    else:
        yield from (frame for frame in seconded if not edits(frame.reading))


def by_hearing(clause: Clause, options: list[Option]) -> Outcome | None:
    """The one reading that is called for and leaves nothing unused, as a question."""
    kinds = {kind for kind in called_for(clause) if not kind.startswith("model.")} if clause.study.has_roles else set()
    has_words = any(token.is_word and token.text not in word_list("grammar") for token in clause.sentence.tokens)
    if not has_words or len(kinds) != 1 or heard(clause)[kind := kinds.pop()] < _SURE or clause.sentence.has("refusal"):
        return None
    whole = [outcome for frame in _frames_for(kind, clause, options) if not (outcome := gated(clause, frame)).left]
    if len(whole) != 1:
        return None
    frame = whole[0].frame
    asks_already = isinstance(frame.reading[-1], Confirm)
    return whole[0] if asks_already else Outcome(clause, replace(frame, reading=(Confirm(frame.reading),)))
