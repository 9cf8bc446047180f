"""The parts of an answer. The screen, line mode, reports and the browser each draw these in their own way."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from leastwise.document.maths import Formula
from leastwise.document.scene import Panels, Scene
from leastwise.document.sketch import sketch_text
from leastwise.document.steps import Step, as_text
from leastwise.document.table import TextTable
from leastwise_prompts import say


@dataclass(frozen=True)
class Equation:
    text: str
    formula: Formula | None = field(default=None, compare=False)  # its layout, where it can be typeset


@dataclass(frozen=True)
class Code:
    """For another program, and so never wrapped."""

    language: Literal["r", "python", "spreadsheet"]
    text: str


@dataclass(frozen=True)
class Notice:
    """A finding, put into words."""

    code: str
    severity: Literal["note", "caution", "warning"]
    message: str
    rows: list[int]


@dataclass(frozen=True)
class Walkthrough:
    steps: Sequence[Step]


Part = str | Equation | Code | Notice | TextTable | Scene | Panels | Walkthrough  # a string is a paragraph


def plain_text(part: Part, width: int | None = None) -> str:
    match part:
        case TextTable():
            return part.text(width)
        case Code():
            return part.text
        case Scene() | Panels():
            return sketch_text(part, min(width or 64, 72))
        case Walkthrough():
            return as_text(part.steps)
        case Notice():
            return _wrapped(say(f"sentences.signs.{part.severity}") + part.message, width, "  ")
        case Equation():
            return _wrapped("    " + part.text, width, "      ")
    return _wrapped(part, width, "")


def _wrapped(text: str, width: int | None, indent: str) -> str:
    if not width:
        return text
    return textwrap.fill(text, width, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False)
