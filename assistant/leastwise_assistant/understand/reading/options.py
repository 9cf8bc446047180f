"""The frames of the intents that the weights rank, and what to do about the likeliest."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from leastwise.problems import LeastwiseError
from leastwise_assistant import commands
from leastwise_assistant.commands import Choose, Confirm, Edit, Reading, Refuse, Tell, deeds
from leastwise_assistant.understand.frames.frame import BINDERS, Frame
from leastwise_assistant.understand.ranking.parses import Parse
from leastwise_assistant.understand.ranking.scoring import chances
from leastwise_assistant.understand.spans.clause import Clause

_WORTH_BINDING = 0.002
_CLEAR_LEAD = 8  # times the chance of the next best action
_MOST_OFFERS = 3


@dataclass(frozen=True)
class Option:
    intent: str
    frame: Frame
    chance: float


def bind(clause: Clause, parse: Parse) -> Frame | None:
    try:
        return BINDERS[parse.intent](clause, parse)
    except LeastwiseError as problem:
        return Frame((Refuse(problem),), (clause.sentence.extent,))


def edits(reading: Reading) -> bool:
    return any(isinstance(command, Edit) for command in deeds(reading))


def _gist(reading: Reading) -> Reading:
    """Without what is only said in passing."""
    return tuple(command for command in reading if not isinstance(command, Tell)) or reading


def ranked(clause: Clause, among: list[Parse]) -> list[Option]:
    """Likeliest first. Parses that would do the same are one option."""
    options: list[Option] = []
    for parse, chance in chances(clause, among):
        if chance > _WORTH_BINDING and (frame := bind(clause, parse)):
            same = (at for at, option in enumerate(options) if _gist(option.frame.reading) == _gist(frame.reading))
            if (at := next(same, None)) is None:
                options.append(Option(parse.intent, frame, chance))
            else:
                merged = Frame(options[at].frame.reading, (*options[at].frame.claimed, *frame.claimed))
                options[at] = replace(options[at], frame=merged, chance=options[at].chance + chance)
    return sorted(options, key=lambda option: -option.chance)


def leads(options: list[Option]) -> bool:
    rivals = (option.chance for option in options[1:] if deeds(option.frame.reading))
    return options[0].chance > _CLEAR_LEAD * max(rivals, default=0)


def offers_of(readings: Iterable[Reading]) -> tuple[Reading, ...]:
    """The first few that would do something, each without a question of its own."""
    offers: list[Reading] = []
    for reading in filter(deeds, readings):
        match reading:
            case (*said, Choose(choices)):
                plain = [(*said, *choice) for choice in choices]
            case (*said, Confirm(inner)):
                plain = [(*said, *inner)]
            case _:
                plain = [reading]
        offers += [offer for offer in plain if deeds(offer) not in map(deeds, offers)]
    return tuple(offers[:_MOST_OFFERS])


def changes_nothing(reading: Reading) -> bool:
    """And gives no estimate, which is likelier than a view to be taken on trust."""
    weighty = (commands.Setting, Edit, commands.Ask, commands.AskCase, commands.Export, commands.Quit)
    return not any(isinstance(command, (*weighty, commands.Quiz, commands.Guess)) for command in deeds(reading))
