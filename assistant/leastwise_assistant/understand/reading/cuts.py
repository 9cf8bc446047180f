"""Where to cut a message into requests: the fewest that leave least unused."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from leastwise_assistant.commands import (
    Choose,
    Confirm,
    Reading,
    Unanswered,
    deeds,
)
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.gate.accounting import Unused
from leastwise_assistant.understand.reading.lost import lost
from leastwise_assistant.understand.reading.message import REFUSED, Message
from leastwise_assistant.understand.reading.options import edits
from leastwise_assistant.understand.reading.outcome import Outcome
from leastwise_assistant.understand.spans.sentence import Sentence

_LONGEST_RUN = 7  # pieces in one request of several
_UNFINISHED = 0.5  # what it costs to withhold an answer, give none, or guess at an edit


@dataclass(frozen=True)
class Cut:
    cost: float
    outcomes: tuple[Outcome, ...] = ()

    @property
    def done(self) -> Reading:
        return tuple(command for own in self.outcomes for command in deeds(own.frame.reading))

    @property
    def is_doubtful(self) -> bool:
        asks_back = any(isinstance(step, Confirm | Choose) for own in self.outcomes for step in own.frame.reading)
        return bool(self.cost) or asks_back


def _run(message: Message, start: int, stop: int) -> Cut:
    """Some pieces as one request, which owns up to any other that is among them."""
    outcome, passed_over = message.read(start, stop), lost(message, start, stop)
    supposed = [span for modifier in outcome.modifiers for span in modifier.claimed]
    # "Keep only these rows, then predict" is not for one answer alone.
    lasting = [piece.extent for piece in message.pieces[start:stop] if piece.has("lasting_order")]
    is_cut_short = any(span.meets(own) for span in lasting for own in supposed)
    is_a_guess = edits(outcome.frame.reading) and not outcome.clause.sentence.has("edit_words")
    is_unfinished = outcome.is_withheld or is_a_guess or not outcome.is_sure
    is_unfinished |= len(message.heads) > 1 and any(isinstance(step, Unanswered) for step in outcome.frame.reading)
    cost = len(outcome.left) + len(passed_over) + (1 if is_cut_short else 0) + (_UNFINISHED if is_unfinished else 0)

    wanted = (head for head in passed_over if message.alone(head).frame.reading != REFUSED)
    extents = (message.words(head, head + 1).extent for head in wanted)
    spans = [span for span in extents if not any(map(span.meets, supposed))]
    left = [item for item in outcome.left if item.is_asked_for or not item.span.lies_in(spans)]
    asked = [head for head in message.heads if start <= head < stop]
    if len(spans) == len(asked) > 1:  # so its frame answers none of them
        outcome = replace(outcome, frame=Frame(()), is_sure=True)
    return Cut(cost, (replace(outcome, left=[*left, *(Unused(span, "request") for span in spans)]),))


def _only_tells(pieces: Sequence[Sentence]) -> bool:
    """As "my cousin is nine" does, which alone could be taken to ask about 9."""
    asks = any(piece.has(form) for piece in pieces for form in ("request_form", "edit_words", "refusal"))
    return any(piece.has("remark") for piece in pieces) and not asks


def _can_stand(message: Message, start: int, stop: int) -> bool:
    if not any(start <= head < stop for head in message.heads) or message.pieces[start].has("points_back"):
        return False
    if message.is_surely_one_request(0, len(message.pieces)) and _only_tells(message.pieces[start:stop]):
        return False
    if start and stop > start + 1 and (message.pieces[start].has("goes_on") or message.opens_later(start, stop)):
        return False
    if start and message.is_all_of_a_piece(start):
        return False
    outcome = message.read(start, stop)
    words = outcome.clause.sentence
    follows_a_question = words.has("an_order") and message.clause.sentence.before(words.extent, "question_mark")
    is_apart = message.surely_opens(start, start + 1) or follows_a_question
    if start and is_apart and words.has("leans_on_the_last"):
        return True  # it is read again in its turn, when there is something for it to point to
    if not outcome.is_sure:
        return bool(outcome.nearest and words.has("request_form"))
    return bool(deeds(outcome.frame.reading) or outcome.left or outcome.frame.claimed)


def best_cut(message: Message) -> Cut:
    size = len(message.pieces)
    whole = _run(message, 0, size)

    @cache
    def from_piece(start: int) -> Cut | None:
        if start == size:
            return Cut(0)
        cuts = []
        for stop in range(start + 1, min(start + _LONGEST_RUN, size) + 1):
            if (rest := from_piece(stop)) and _can_stand(message, start, stop):
                first = _run(message, start, stop)
                cuts.append(Cut(first.cost + rest.cost, first.outcomes + rest.outcomes))
        return min(cuts, key=lambda cut: (cut.cost, len(cut.outcomes)), default=None)

    sentence = message.clause.sentence
    is_all_one = sentence.has("taken_back") or (sentence.has("every_value_changed") and sentence.has("opens_with_if"))
    if not whole.cost or len(message.heads) < 2 or is_all_one:
        return whole
    cut = from_piece(0)
    # A later part is read again in its turn, when it may make more sense; so on a tie nothing need be lost.
    return cut if cut and (cut.cost < whole.cost or (cut.cost == whole.cost and lost(message, 0, size))) else whole
