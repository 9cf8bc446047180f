"""What a person can choose about a plot. None of it changes the fit."""

from dataclasses import dataclass
from typing import Literal

Spread = Literal["sd", "se", "ci"]


@dataclass(frozen=True)
class PlotSettings:
    log_x: bool | None = None  # None leaves it to the data
    log_y: bool | None = None
    error_bars: Spread | None = None  # rows with the same x are drawn as their mean, with this around it
    title: str = ""
    x_label: str = ""
    y_label: str = ""


AS_IT_COMES = PlotSettings()
