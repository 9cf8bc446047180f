"""What a person can choose about a plot. None of it changes the fit."""

from dataclasses import dataclass
from typing import Literal

from leastwise.data.text import one_line

_LONGEST_TEXT = 120

Spread = Literal["sd", "se", "ci"]


@dataclass(frozen=True)
class PlotSettings:
    log_x: bool | None = None  # None leaves it to the data
    log_y: bool | None = None
    error_bars: Spread | None = None  # rows with the same x are drawn as their mean, with this around it
    title: str = ""
    x_label: str = ""
    y_label: str = ""

    def __post_init__(self) -> None:
        for name in ("title", "x_label", "y_label"):
            object.__setattr__(self, name, one_line(getattr(self, name), _LONGEST_TEXT))


AS_IT_COMES = PlotSettings()
