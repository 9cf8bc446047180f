"""What becomes of a reading that the network doubts."""

from dataclasses import replace

from leastwise_assistant.commands import Choose, Reading, Unsure
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.gate.accounting import Unused
from leastwise_assistant.understand.gate.second_opinion import is_mistaken, left_undone
from leastwise_assistant.understand.gate.unknown_words import heeding_unknown_words
from leastwise_assistant.understand.reading.deciding import follows_on
from leastwise_assistant.understand.reading.options import offers_of
from leastwise_assistant.understand.reading.outcome import Outcome
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_prompts import lookup


def reviewed(clause: Clause, outcome: Outcome) -> Reading:
    return heeding_unknown_words(clause, _heeding_doubts(clause, outcome).reading, outcome.whole_frame.phrases)


def _bears_on_the_rest(kind: str) -> bool:
    return kind.partition(".")[0] in lookup("lexicon.kinds.bearing_on_the_rest")


def _heeding_doubts(clause: Clause, outcome: Outcome) -> Outcome:
    """One that only falls short is given, after a word on what it lacks. Any other is only offered."""
    is_open = any(isinstance(command, Choose) for command in outcome.frame.reading)
    if not outcome.is_sure or outcome.is_withheld or is_open:
        return outcome
    is_wrong, undone = is_mistaken(clause, outcome.whole_frame), left_undone(clause, outcome.whole_frame)
    if not (is_wrong or undone) or follows_on(outcome):
        return outcome
    is_only_short = not (is_wrong or any(map(_bears_on_the_rest, undone)))
    if outcome.left:
        return replace(outcome, left=[replace(item, is_a_missing_part=not is_only_short) for item in outcome.left])
    pieces = sorted(set(undone.values()), key=lambda span: span.start)
    if is_only_short and not any(span.meets(claim) for span in pieces for claim in outcome.frame.claimed):
        return replace(outcome, left=[Unused(span, "request") for span in pieces])
    return Outcome(clause, Frame((Unsure(clause.typed, offers_of([outcome.reading])),)), is_sure=False)
