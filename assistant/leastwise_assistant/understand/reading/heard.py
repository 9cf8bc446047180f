"""Where no frame is sure, what the network hears may settle it, or be put to the person."""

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
from leastwise_assistant.understand.spans.shapes import content_words

_SURE = 0.95  # the chance of the one kind of thing that is asked for


def _frames_for(kind: str, clause: Clause, options: list[Option]) -> list[Frame]:
    if not kind.startswith("figure."):
        frames = (option.frame for option in options if deeds(option.frame.reading))
        return [own for own in frames if not edits(own.reading) and is_called_for(clause, own.reading)]
    try:
        frame = figure_by_meaning(clause, kind.removeprefix("figure."))
    except LeastwiseError:
        return []
    return [frame] if frame else []


def by_hearing(clause: Clause, options: list[Option]) -> Outcome | None:
    """The one reading that is called for and leaves nothing unused, as a question."""
    if not (clause.study.has_roles and content_words(clause.sentence)) or clause.sentence.has("refusal"):
        return None
    kinds = {kind for kind in called_for(clause) if not kind.startswith("model.")}
    if len(kinds) != 1 or heard(clause)[kind := kinds.pop()] < _SURE:
        return None
    whole = [outcome for frame in _frames_for(kind, clause, options) if not (outcome := gated(clause, frame)).left]
    if len(whole) != 1:
        return None
    frame = whole[0].frame
    asks_already = isinstance(frame.reading[-1], Confirm)
    return whole[0] if asks_already else Outcome(clause, replace(frame, reading=(Confirm(frame.reading),)))
