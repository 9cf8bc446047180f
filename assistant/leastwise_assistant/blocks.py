"""What can be shown to a person. Each front end draws the same parts in its own way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from leastwise.document.parts import Part, plain_text
from leastwise.fitting.linear import LinearFit

Kind = Literal[
    "text",
    "question",
    "unanswered",
    "fit",
    "estimates",
    "figures",
    "comparison",
    "derivation",
    "table",
    "plot",
    "definition",
]
Pane = Literal["plot", "residuals", "data"]


@dataclass(frozen=True)
class Block:
    kind: Kind
    parts: Sequence[Part]
    data: Mapping[str, Any] = field(default_factory=dict)

    def text(self, width: int | None = None) -> str:
        return "\n".join(plain_text(part, width) for part in self.parts)


@dataclass
class Cues:
    """What a full screen can do beyond showing the blocks."""

    pane: Pane | None = None
    guess: LinearFit | None = None  # the best line, for one that is moved with the arrow keys to be judged by
    list_studies: bool = False
