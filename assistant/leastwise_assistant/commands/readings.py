"""Looking into a reading, whose commands may hold readings of their own."""

from collections.abc import Callable
from dataclasses import replace

from leastwise_assistant.commands.base import Command, Reading, Tell, Wrapper
from leastwise_assistant.commands.choices import Choose, Confirm, Refuse, Unanswered, Unsure, Vouch


def deeds(reading: Reading) -> Reading:
    """What it would do once any question of its own is answered, without what it would only say."""
    return tuple(deed for command in reading for deed in _deeds_of(command))


def _deeds_of(command: Command) -> Reading:
    match command:
        case Wrapper(reading) | Confirm(reading):
            return deeds(reading)
        case Choose(readings):
            return tuple(deed for reading in readings for deed in deeds(reading))
        case Tell() | Unanswered() | Unsure() | Refuse() | Vouch():
            return ()
    return (command,)


def wrapped(reading: Reading, wrapper: Wrapper) -> Reading:
    """The reading inside the wrapper, which goes within any question that comes first; empty if it does not suit."""
    match reading:
        case (*said, Confirm() as question):
            inner = wrapped(question.reading, wrapper)
            return (*said, replace(question, reading=inner)) if inner else ()
        case (*said, Choose() as question):
            choices = tuple(inner for choice in question.readings if (inner := wrapped(choice, wrapper)))
            is_whole = len(choices) == len(question.readings)
            return (*said, replace(question, readings=choices)) if is_whole or (choices and not question.labels) else ()
    done = deeds(reading)
    return (replace(wrapper, reading=reading),) if done and all(map(wrapper.suits, done)) else ()


def mapped(reading: Reading, change: Callable[[Command], Command]) -> Reading:
    """With each command changed, and then those within it."""

    def whole(command: Command) -> Command:
        match changed := change(command):
            case Wrapper(inner) | Confirm(inner):
                return replace(changed, reading=mapped(inner, change))
            case Choose(readings):
                return replace(changed, readings=tuple(mapped(inner, change) for inner in readings))
        return changed

    return tuple(map(whole, reading))
