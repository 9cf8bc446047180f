"""The readings that get no second opinion, since the frames know them better than the network does."""

from leastwise_assistant.commands import Ask, deeds
from leastwise_assistant.commands.figures import FindFigures
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.gate.kinds import deeds_in
from leastwise_assistant.understand.hearing.chances import heard
from leastwise_assistant.understand.hearing.network import network
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.shapes import content_words

_FAINT = 0.5  # a chance


def claims_any(clause: Clause, frame: Frame, *kinds_of_span: str) -> bool:
    return any(span.meets(claim) for span in clause.sentence.of_kind(*kinds_of_span) for claim in frame.claimed)


def _is_rare(clause: Clause, frame: Frame) -> bool:
    """To recode every value is asked in the words of a change, which is all that the network hears in them."""
    return not all(deed.answers for deed in deeds_in(frame.reading)) or clause.sentence.has("every_value_changed")


def _is_spelt_out(clause: Clause, frame: Frame) -> bool:
    words = content_words(clause.sentence)
    # An estimate needs no word, and can still take a column the wrong way round.
    may_be_turned = clause.sentence.columns and any(isinstance(command, Ask) for command in deeds(frame.reading))
    uses_every_word = not may_be_turned and all(token.span.lies_in(frame.phrases) for token in words)
    return uses_every_word or claims_any(clause, frame, "formula", "filter")


def _has_no_rival(clause: Clause, frame: Frame) -> bool:
    """Where nothing at all is heard, a number is still estimated at, and a figure that is asked for is given."""
    trusted = (Ask, FindFigures) if clause.addressed else (Ask,)
    is_trusted = all(isinstance(command, trusted) for command in deeds(frame.reading))
    return is_trusted and all(heard(clause)[kind] < _FAINT for kind in ("other", "worked_out", *network().kinds))


def is_beyond_doubt(clause: Clause, frame: Frame) -> bool:
    if not (deeds(frame.reading) and clause.study.has_roles):
        return True
    return _is_rare(clause, frame) or _is_spelt_out(clause, frame) or _has_no_rival(clause, frame)


def gives_figures_as_ordered(clause: Clause, frame: Frame) -> bool:
    """The lexicon knows more names for them than the network has heard: "calculate TSS and ESS"."""
    gives_figures = all(isinstance(command, FindFigures) for command in deeds(frame.reading))
    return gives_figures and clause.sentence.has("orders_figures")
