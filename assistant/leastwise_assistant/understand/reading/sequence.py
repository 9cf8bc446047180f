"""A message as a sequence of frames, each answered in its turn."""

from collections.abc import Sequence

from leastwise_assistant.commands import (
    Change,
    Confirm,
    Part,
    Quietly,
    Reading,
    Remove,
    Then,
    UseModel,
)
from leastwise_assistant.understand.reading.asides import without_asides
from leastwise_assistant.understand.reading.cuts import best_cut
from leastwise_assistant.understand.reading.deciding import modified, read_clause
from leastwise_assistant.understand.reading.message import REFUSED, Message
from leastwise_assistant.understand.reading.options import edits
from leastwise_assistant.understand.reading.outcome import Outcome
from leastwise_assistant.understand.reading.review import reviewed
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.span import Span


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
            groups.append([reviewed(outcome.clause, outcome)])
        is_editing = is_edit and len(groups) == 1
    return [_as_one_edit(group) if len(group) > 1 else group[0] for group in groups]


def requests_in(clause: Clause) -> tuple[Message, Sequence[Outcome]]:
    """With the message that they were cut from, which lacks the talk around them."""
    message = Message(without_asides(clause))
    if len(message.pieces) < 2:
        return message, [read_clause(message.clause)]
    cut = best_cut(message)
    return message, [outcome for outcome in cut.outcomes if outcome.frame.reading != REFUSED] or cut.outcomes[:1]


def read_message(clause: Clause) -> Reading:
    message, wanted = requests_in(clause)
    if len(wanted) == 1:
        return reviewed(message.clause, wanted[0])
    readings = _in_turn(message, wanted)
    return readings[0] if len(readings) == 1 else tuple(map(Part, readings))
