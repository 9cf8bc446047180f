"""What can be shown to a person. Each front end draws the same parts in its own way."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from leastwise.fitting.linear import Fit
from leastwise.render.scene import Scene
from leastwise.render.sketch import sketch_text
from leastwise.render.steps import Step, as_text
from leastwise.render.tables import TextTable
from leastwise.toolbox.results import Finding
from leastwise_prompts import say

Kind = Literal["text", "question", "fit", "estimates", "comparison", "derivation", "table", "plot", "definition"]
Pane = Literal["plot", "residuals", "data"]


@dataclass(frozen=True)
class Walkthrough:
    steps: Sequence[Step]


# A string is a paragraph, or an equation if it is indented.
Part = str | Finding | TextTable | Scene | Walkthrough


@dataclass(frozen=True)
class Block:
    kind: Kind
    parts: Sequence[Part]
    data: Mapping[str, Any] = field(default_factory=dict)

    def text(self, width: int | None = None) -> str:
        return "\n".join(plain_text(part, width) for part in self.parts)


def plain_text(part: Part, width: int | None = None) -> str:
    match part:
        case TextTable():
            return part.text(width)
        case Scene():
            return sketch_text(part, min(width or 64, 72))
        case Walkthrough():
            return as_text(part.steps)
        case Finding():
            text, indent = say(f"sentences.signs.{part.severity}") + part.message, "  "
        case _:
            text, indent = part, "      " * part.startswith(" ")
    return (
        textwrap.fill(text, width, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False)
        if width
        else text
    )


@dataclass
class Cues:
    """What a full screen can do beyond showing the blocks."""

    pane: Pane | None = None
    guess: Fit | None = None  # the best line, for one that is moved with the arrow keys to be judged by
    list_studies: bool = False
