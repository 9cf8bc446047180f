"""What becomes of a reading that the second opinion doubts."""

from dataclasses import replace

from leastwise_assistant.commands import Choose, Reading, Unsure
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.gate.accounting import Unused
from leastwise_assistant.understand.gate.second_opinion import bears_on_the_rest, doubts_of
from leastwise_assistant.understand.gate.unknown_words import heeding_unknown_words
from leastwise_assistant.understand.reading.deciding import follows_on
from leastwise_assistant.understand.reading.options import offers_of
from leastwise_assistant.understand.reading.outcome import Outcome
from leastwise_assistant.understand.spans.clause import Clause


def reviewed(clause: Clause, outcome: Outcome) -> Reading:
    return heeding_unknown_words(clause, _heeding_doubts(clause, outcome).reading, outcome.whole_frame.phrases)


def _heeding_doubts(clause: Clause, outcome: Outcome) -> Outcome:
    is_open = any(isinstance(command, Choose) for command in outcome.frame.reading)
    if not outcome.is_sure or outcome.is_withheld or is_open:
        return outcome
    doubts = doubts_of(clause, outcome.whole_frame)
    if not doubts or follows_on(outcome):
        return outcome

    undone = {doubt.words for doubt in doubts if doubt.words and not bears_on_the_rest(doubt)}
    is_only_short = all(doubt.words and not bears_on_the_rest(doubt) for doubt in doubts)
    if outcome.left:
        left = [replace(item, is_a_missing_part=not is_only_short) for item in outcome.left]
        return replace(outcome, left=left)
    if is_only_short and not any(span.meets(claim) for span in undone for claim in outcome.frame.claimed):
        return replace(outcome, left=[Unused(span, "request") for span in sorted(undone, key=lambda own: own.start)])
    return Outcome(clause, Frame((Unsure(clause.typed, offers_of([outcome.reading])),)), is_sure=False)
