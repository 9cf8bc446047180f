"""Guess the line, by dragging: from the heights of two handles to a line with short numbers, and its score."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pydantic import Field

from leastwise.document.numbers import number, order_of, round_to
from leastwise.document.scene import Scene
from leastwise.figures.practice import squared_error
from leastwise.fitting.linear import LinearFit
from leastwise.render.equation import line_text
from leastwise.render.plots import guess_scene
from leastwise.render.voice import voice_of

Share = Annotated[float, Field(ge=0, le=1)]
Heights = tuple[Share, Share]  # up the plot

HANDLES = (Fraction(1, 5), Fraction(4, 5))  # across the plot
_FINENESS = 500  # rounding moves the line by less than one part in this many of the plot's height


@dataclass(frozen=True)
class Game:
    best: LinearFit

    @property
    def scene(self) -> Scene:
        return guess_scene(self.best.data, self.best.mean_y, Fraction(0))

    def line(self, heights: Heights) -> tuple[Fraction, Fraction]:
        """Its constant and its slope."""
        scene = self.scene
        width, height = Fraction(scene.x.high - scene.x.low), Fraction(scene.y.high - scene.y.low)
        left, right = (Fraction(scene.x.low) + share * width for share in HANDLES)
        first, last = (Fraction(scene.y.low) + Fraction(share) * height for share in heights)
        slope = round_to((last - first) / (right - left), order_of(height / width / _FINENESS))
        return round_to((first + last - slope * (left + right)) / 2, order_of(height / _FINENESS)), slope

    def score(self, heights: Heights) -> dict[str, str | float]:
        line, voice = self.line(heights), voice_of(self.best)
        error = squared_error(self.best, *line)
        equation = f"{voice.y.symbol} = {line_text(*line, voice.x.symbol)}"
        return {"equation": equation, "text": f"E = {number(error)}", "error": float(error)}
