"""A message as a sequence of frames: the fewest that leave least unused."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from leastwise_assistant.commands import (
    Change,
    Choose,
    Confirm,
    Part,
    Question,
    Quietly,
    Reading,
    Remove,
    Then,
    UseModel,
    deeds,
)
from leastwise_assistant.understand.gate.accounting import Unused
from leastwise_assistant.understand.reading.asides import asides_of
from leastwise_assistant.understand.reading.deciding import Outcome, modified, read_clause
from leastwise_assistant.understand.reading.lost import lost
from leastwise_assistant.understand.reading.message import REFUSED, Message
from leastwise_assistant.understand.reading.options import edits
from leastwise_assistant.understand.spans.clause import Clause, clause_of
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.span import Span

_LONGEST_RUN = 7  # pieces in one request of several
_UNFINISHED = 0.5  # what it costs to withhold an answer, give none, or guess at an edit


@dataclass(frozen=True)
class _Cut:
    cost: float
    outcomes: tuple[Outcome, ...] = ()

    @property
    def is_doubtful(self) -> bool:
        asks_back = any(isinstance(step, Confirm | Choose) for own in self.outcomes for step in own.frame.reading)
        return bool(self.cost) or asks_back


def _run(message: Message, start: int, stop: int) -> _Cut:
    """Some pieces as one request, which owns up to any other that is among them."""
    outcome, passed_over = message.read(start, stop), lost(message, start, stop)
    supposed = [span for modifier in outcome.modifiers for span in modifier.claimed]
    # "Keep only these rows, then predict" is not for one answer alone.
    lasting = [piece.extent for piece in message.pieces[start:stop] if piece.has("lasting_order")]
    is_cut_short = any(span.meets(own) for span in lasting for own in supposed)
    is_a_guess = edits(outcome.frame.reading) and not outcome.clause.sentence.has("edit_words")
    is_unfinished = outcome.is_withheld or is_a_guess or not outcome.is_sure
    cost = len(outcome.left) + len(passed_over) + (1 if is_cut_short else 0) + (_UNFINISHED if is_unfinished else 0)

    wanted = (head for head in passed_over if message.alone(head).frame.reading != REFUSED)
    extents = (message.words(head, head + 1).extent for head in wanted)
    spans = [span for span in extents if not any(map(span.meets, supposed))]
    left = [item for item in outcome.left if item.is_asked_for or not item.span.lies_in(spans)]
    return _Cut(cost, (replace(outcome, left=[*left, *(Unused(span, "request") for span in spans)]),))


def _can_stand(message: Message, start: int, stop: int) -> bool:
    if not any(start <= head < stop for head in message.heads) or message.pieces[start].has("points_back"):
        return False
    outcome = message.read(start, stop)
    if not outcome.is_sure:
        return bool(outcome.nearest and outcome.clause.sentence.has("request_form"))
    return bool(deeds(outcome.frame.reading) or outcome.left or outcome.frame.claimed)


def _best_cut(message: Message) -> _Cut:
    size = len(message.pieces)
    whole = _run(message, 0, size)

    @cache
    def from_piece(start: int) -> _Cut | None:
        if start == size:
            return _Cut(0)
        cuts = []
        for stop in range(start + 1, min(start + _LONGEST_RUN, size) + 1):
            if (rest := from_piece(stop)) and _can_stand(message, start, stop):
                first = _run(message, start, stop)
                cuts.append(_Cut(first.cost + rest.cost, first.outcomes + rest.outcomes))
        return min(cuts, key=lambda cut: (cut.cost, len(cut.outcomes)), default=None)

    if not whole.cost or len(message.heads) < 2 or message.clause.sentence.has("taken_back"):
        return whole
    cut = from_piece(0)
    # A later part is read again in its turn, when it may make more sense; so on a tie nothing need be lost.
    return cut if cut and (cut.cost < whole.cost or (cut.cost == whole.cost and lost(message, 0, size))) else whole


def _as_one_edit(readings: Sequence[Reading]) -> Reading:
    """Row numbers mean the table as it stood, so removals are gathered and come after the other edits."""
    steps = [command for reading in readings for command in reading]
    if len(readings) > 1 and any(isinstance(command, Confirm) for command in steps):
        inner = [step for command in steps for step in (command.reading if isinstance(command, Confirm) else [command])]
        return (Confirm(_as_one_edit([tuple(inner)])),)
    removed = tuple(row for command in steps if isinstance(command, Remove) for row in command.rows)
    if not removed:
        return tuple(steps)
    changes = [command for command in steps if isinstance(command, Change)]
    return (*changes, Remove(removed), *(command for command in steps if not isinstance(command, Change | Remove)))


def _quoted(clause: Clause, spans: Sequence[Span]) -> str:
    return "".join(f", {clause.sentence.quote(span)}" for span in spans)


def _sets_a_model(reading: Reading) -> bool:
    return bool(reading) and all(isinstance(command, UseModel) for command in reading)


def _in_turn(message: Message, outcomes: Sequence[Outcome]) -> list[Reading]:
    """Each later part is understood in its turn, as if it had been typed then; but edits go together."""
    groups: list[list[Reading]] = []
    is_editing = False
    for outcome in outcomes:
        if groups and outcome.clause.sentence.has("uses_it"):
            groups[-1] = [(Quietly(reading),) if _sets_a_model(reading) else reading for reading in groups[-1]]
        shared, is_edit = message.shared_with(outcome), edits(outcome.frame.reading)
        if is_edit and is_editing:
            groups[-1].append(outcome.reading)
        elif groups:
            spans = [span for modifier in shared for span in modifier.claimed]
            groups.append([(Then(outcome.clause.typed + _quoted(outcome.clause, spans)),)])
        else:
            for modifier in shared:
                outcome = modified(outcome, [modifier]) or outcome
            groups.append([outcome.reading])
        is_editing = is_edit and len(groups) == 1
    return [_as_one_edit(group) if len(group) > 1 else group[0] for group in groups]


def _without_asides(message: Message, cut: _Cut) -> tuple[Message, _Cut] | None:
    """Only if that is wholly understood, and changes nothing beside a "don't", nor any row on hearsay."""
    clause, whole = message.clause, tuple(command for own in cut.outcomes for command in deeds(own.frame.reading))
    if clause.sentence.has("taken_back") or not (cut.is_doubtful or (whole and not edits(whole))):
        return None
    doubted = [item.span for own in cut.outcomes if own.is_sure for item in own.left if item.reason != "request"]
    rest = clause.sentence.without(asides_of(clause, doubted))
    if not any(token.tag[0].isalnum() for token in rest.tokens) or len(rest.tokens) == len(clause.sentence.tokens):
        return None
    gist = Message(clause_of(" ".join(rest.quote(piece.extent) for piece in _runs(rest)), clause.study, clause.context))
    plainer = _best_cut(gist) if gist.pieces else cut
    done = [command for own in plainer.outcomes for command in deeds(own.frame.reading)]
    is_harmless = all(isinstance(command, Question) for command in done)
    is_hearsay = clause.sentence.has("musing") or clause.sentence.has("on_behalf")
    is_unbidden = edits(tuple(done)) and (is_hearsay or not cut.is_doubtful)
    is_held_back = is_unbidden or (clause.sentence.has("refusal") and not is_harmless)
    return None if plainer.is_doubtful or is_held_back or not done else (gist, plainer)


def _runs(words: Sentence) -> list[Sentence]:
    """The stretches of tokens that stood side by side."""
    breaks = [place for place, (one, other) in enumerate(pairwise(words.tokens), 1) if other.start > one.stop]
    return [words.only(range(start, stop)) for start, stop in pairwise([0, *breaks, len(words.tokens)])]


def read_message(clause: Clause) -> Reading:
    if len(clause.pieces) < 2 and not clause.sentence.has("on_behalf"):
        return read_clause(clause).reading
    message = Message(clause)
    cut = _best_cut(message)
    message, cut = _without_asides(message, cut) or (message, cut)
    wanted = [outcome for outcome in cut.outcomes if outcome.frame.reading != REFUSED] or cut.outcomes[:1]
    readings = _in_turn(message, wanted) if len(wanted) > 1 else [wanted[0].reading]
    return readings[0] if len(readings) == 1 else tuple(map(Part, readings))
