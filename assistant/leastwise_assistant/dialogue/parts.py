"""A message of several parts, and what could not be answered in it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from leastwise.data.text import one_line
from leastwise.problems import LeastwiseError
from leastwise_assistant import commands
from leastwise_assistant.blocks import Block
from leastwise_assistant.commands import Choose, Command, Confirm, Tell, deeds
from leastwise_assistant.dialogue.turn import Turn, handler

_NO_QUESTION = ("instead", "not_understood", "hesitant")  # offers, which the rest of a message does not wait for
_LONGEST_QUOTE = 80


@handler
def unanswered(turn: Turn, command: commands.Unanswered) -> None:
    sentences = dict.fromkeys(turn.words(reason.key, **reason.facts) for reason in command.reasons)
    unused = [reason.facts["text"] for reason in command.reasons if "text" in reason.facts]
    turn.show("unanswered", *sentences, data={"unused": unused})
    if command.offers:
        turn.note(pending=Choose(command.offers, Tell("instead")))


def _is_an_offer(pending: object) -> bool:
    return isinstance(pending, Choose) and pending.prompt.key in _NO_QUESTION


def _under_label(turn: Turn, block: Block, label: str) -> Block:
    parts = [turn.words("parts.labelled", label=label, text=p) if isinstance(p, str) else p for p in block.parts[:1]]
    return replace(block, parts=[*parts, *block.parts[1:]])


def answer_part(turn: Turn, part: commands.Part, carry_out: Callable[[Turn, Sequence[Command]], None]) -> None:
    """A part that fails changes nothing, and only one part in a message may ask the person something."""
    own = Turn(turn.study, replace(turn.context, pending=None), turn.files, cues=turn.cues, rounding=turn.rounding)
    try:
        carry_out(own, part.reading)
    except LeastwiseError as problem:
        own = Turn(turn.study, replace(turn.context, pending=None), turn.files)
        own.show("unanswered", problem.message("chat"))
    if own.context.pending and (turn.context.pending or (_is_an_offer(own.context.pending) and not part.is_alone)):
        own.note(pending=None)
        if not own.blocks:
            worded = (command for command in part.reading if isinstance(command, commands.Then | commands.Unsure))
            text = " ".join(command.text for command in worded)
            own.do(commands.Unanswered((Tell("unanswered.unclear", {"text": one_line(text, _LONGEST_QUOTE)}),)))
    if part.label and any(block.kind != "unanswered" for block in own.blocks):
        turn.show("text", part.label, data={"label": part.label})
    for block in own.blocks:
        turn.blocks.append(
            _under_label(turn, block, part.label) if part.label and block.kind == "unanswered" else block
        )
    if turn.context.pending and own.study.chosen != turn.study.chosen:  # the question was about other columns
        turn.do(commands.Unanswered((Tell("unanswered.overtaken"),)))
        turn.note(pending=None)
    own.note(pending=turn.context.pending or own.context.pending)
    turn.study, turn.context, turn.is_last = own.study, own.context, own.is_last


def waits_for_an_answer(turn: Turn, rest: Sequence[Command]) -> bool:
    """Where a part asks before it changes the study, the parts after it are carried out once that is answered."""
    pending = turn.context.pending
    ways = pending.readings if isinstance(pending, Choose) else [(pending,) if pending else ()]
    changes = all(any(isinstance(deed, commands.Edit | commands.Setting) for deed in deeds(way)) for way in ways)
    if not (changes and any(isinstance(command, commands.Part) for command in rest)) or _is_an_offer(pending):
        return False
    match pending:
        case Confirm(reading):
            turn.note(pending=replace(pending, reading=(*reading, *rest)))
        case Choose(readings):
            turn.note(pending=replace(pending, readings=tuple((*reading, *rest) for reading in readings)))
    return isinstance(pending, Confirm | Choose)


def own_up_first(turn: Turn) -> None:
    """All that was not answered comes first, as one block, and whatever follows is set apart from it."""
    owned = [block for block in turn.blocks if block.kind == "unanswered"]
    rest = [block for block in turn.blocks if block.kind != "unanswered"]
    if not owned:
        return
    parts = [part for block in owned for part in block.parts]
    parts = [part for place, part in enumerate(parts) if part not in parts[:place]]
    if rest:
        parts.append(turn.words("parts.leaving_aside"))
    unused = [text for block in owned for text in block.data.get("unused", ())]
    turn.blocks = [Block("unanswered", parts, {"unused": unused}), *rest]
