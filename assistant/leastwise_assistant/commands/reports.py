"""Plots, files and code: what leaves the conversation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from leastwise.data.reader import UNDECIDED, ReadOptions
from leastwise.report.forms import Content
from leastwise_assistant.commands.base import Command, Question, Setting
from leastwise_assistant.files import FileName


@dataclass(frozen=True)
class Export(Command):
    file: FileName
    content: Content | None = None  # None leaves it to the name's ending
    with_derivation: bool | None = None
    replace: bool = False


@dataclass(frozen=True)
class PredictFrom(Setting):
    """Estimates for each row of a file."""

    file: FileName
    options: ReadOptions = UNDECIDED


@dataclass(frozen=True)
class Receive(Setting):
    """A file that came with no word on what it is for."""

    file: FileName


@dataclass(frozen=True)
class SetPlot(Setting):
    changes: Mapping[str, Any]  # to the fields of `PlotSettings`
    shows: Literal["plot", "residuals", None] = "plot"


@dataclass(frozen=True)
class ShowCode(Question):
    language: Literal["r", "python"]


@dataclass(frozen=True)
class ShowMethods(Question):
    pass
