"""One turn's work in progress: the study and context so far, and what has been said."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, get_type_hints

from leastwise.document.numbers import Rounding
from leastwise.document.parts import Part
from leastwise.render.voice import Voice
from leastwise_assistant.blocks import Block, Cues, Kind
from leastwise_assistant.commands import Command, Context
from leastwise_assistant.files import Files
from leastwise_assistant.study import Study
from leastwise_prompts import listing

AnyHandler = TypeVar("AnyHandler", bound=Callable[..., None])

_HANDLERS: dict[type, Callable[["Turn", Any], None]] = {}


def handler(function: AnyHandler) -> AnyHandler:
    """Makes the function the one that carries out its `command` argument's type."""
    _HANDLERS[get_type_hints(function)["command"]] = function
    return function


@dataclass
class Turn:
    study: Study
    context: Context
    files: Files
    blocks: list[Block] = field(default_factory=list)
    cues: Cues = field(default_factory=Cues)
    is_last: bool = False
    is_trial: bool = False  # whether the study is a copy, for one answer alone
    rounding: Rounding | None = None  # for the answer in hand

    def do(self, *commands: Command) -> None:
        for command in commands:
            _HANDLERS[type(command)](self, command)

    def words(self, key: str, /, **facts: object) -> str:
        *xs, y = (self.study.amounts(place) for place in self.study.chosen)
        curve = "model" if len(xs) > 1 else "line" if self.study.model_in_use.name == "linear" else "curve"
        return Voice(xs, y, curve).say(key if key.startswith("glossary.") else f"dialogue.{key}", **facts)

    def say(self, key: str, /, **facts: object) -> None:
        self.show("text", self.words(key, **facts))

    def show(self, kind: Kind, *parts: Part, data: dict[str, Any] | None = None) -> None:
        self.blocks.append(Block(kind, parts, data or {}))

    def note(self, **changes: Any) -> None:
        self.context = replace(self.context, **changes)

    def describe_row(self, row: int) -> str:
        study = self.study
        cells = [(study.amounts(place), study.columns[place][row]) for place in study.chosen]
        return listing(
            [
                self.words("blank_cell", name=a.label) if value is None else a.named(value, exact=True)
                for a, value in cells
            ]
        )
