"""Which of the kinds that the network hears are answered by a reading."""

from collections.abc import Iterator
from typing import NamedTuple

from leastwise_assistant.commands import (
    Ask,
    AskCase,
    Choose,
    Command,
    Confirm,
    Reading,
    Show,
    Suppose,
    UseModel,
    Wrapper,
    deeds,
)
from leastwise_assistant.commands.figures import FindFigures
from leastwise_assistant.commands.terms import Among, UseRows, UseWeights
from leastwise_assistant.understand.hearing.network import network
from leastwise_prompts import lookup


class Deed(NamedTuple):
    """One thing that a reading does. It answers no kinds if it is too rare to be heard, as a new figure is."""

    answers: set[str]
    also_gives: set[str]


def steps_of(reading: Reading) -> Iterator[Command]:
    """Its deeds, with the wrappers around them."""
    for command in reading:
        match command:
            case Wrapper(inner) | Confirm(inner):
                yield command
                yield from steps_of(inner)
            case Choose(readings):
                yield from (step for inner in readings for step in steps_of(inner))
            case _:
                yield from deeds((command,))


def _names_of(command: Command) -> list[str]:
    match command:
        case Ask(questions):
            return [f"given {asked.given}" for asked in questions]
        case AskCase(_, given):
            return [f"given {given}"]
        case FindFigures(requests):
            return [f"figure.{request.figure}" for request in requests]
        case UseRows(None) | UseWeights(None):
            return ["back to plain"]
        case Show(view):
            return [view]
        case Suppose():
            parts = {"UseModel": command.model, "ShowWithout": command.rows_left_out, "Suppose": command.row_added}
            return [name for name, part in parts.items() if part]
        case Wrapper() | Confirm() if not isinstance(command, Among):
            return []
    return [type(command).__name__]


def deeds_in(reading: Reading) -> list[Deed]:
    answered, also = lookup("lexicon.kinds.answered_by"), lookup("lexicon.kinds.also_given_by")
    names = dict.fromkeys(name for command in steps_of(reading) for name in _names_of(command))
    return [Deed({name, *answered.get(name, ())} & network().kinds, set(also.get(name, ()))) for name in names]


def models_in(reading: Reading) -> set[str]:
    """As the network knows them."""
    models = (step.model for step in steps_of(reading) if isinstance(step, UseModel | Suppose) and step.model)
    return {"model.cubic" if model.degree == 3 else f"model.{model.name}" for model in models}
