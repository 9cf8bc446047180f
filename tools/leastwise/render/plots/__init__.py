"""The scenes that show data and fits."""

from leastwise.render.plots.fits import (
    comparison_scene,
    fit_plot,
    fit_scene,
    guess_scene,
    refuse_impossible,
    residual_scene,
)
from leastwise.render.plots.rows import data_scene
from leastwise.render.plots.settings import PlotSettings

__all__ = [
    "PlotSettings",
    "comparison_scene",
    "data_scene",
    "fit_plot",
    "fit_scene",
    "guess_scene",
    "refuse_impossible",
    "residual_scene",
]
