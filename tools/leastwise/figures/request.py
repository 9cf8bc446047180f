"""What is asked of the sheet, and the figures that can stand in for data."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from leastwise.document.numbers import Rounding

Tail = Literal["two", "less", "greater"]
# "largest" and "smallest" go by size; "highest" and "lowest" heed the sign.
Pick = Literal["all", "largest", "smallest", "highest", "lowest"]
Scale = Literal["plain", "ln", "log10", "sqrt", "reciprocal", "logit"]
Case = tuple[Fraction | str, ...]  # a value for each predictor; a category's is its level


@dataclass(frozen=True)
class Recoding:
    """The new x is (x − x_shift) / x_scale, and the new y likewise."""

    x_shift: Fraction = Fraction(0)
    x_scale: Fraction = Fraction(1)
    y_shift: Fraction = Fraction(0)
    y_scale: Fraction = Fraction(1)

    def undone(self) -> "Recoding":
        """The way back, for a line that was fitted to coded values."""
        return Recoding(-self.x_shift / self.x_scale, 1 / self.x_scale, -self.y_shift / self.y_scale, 1 / self.y_scale)


@dataclass(frozen=True)
class Request:
    """One figure or test. `FIGURES[figure].takes` names the fields that bear on it, and `.needs` those it must have."""

    figure: str
    called: str = ""  # the person's own name for it
    coefficient: str = ""  # "slope", "intercept", or a predictor's, level's or unknown's name; empty for the slope
    columns: tuple[str, ...] = ()  # "x", "y" or names: those to summarise, or the pair to correlate
    rows: tuple[int, ...] | Pick = ()  # counted from 1, as the person does
    x: Case = ()  # dates count from 1970
    y: Fraction | None = None
    residual: Fraction | None = None
    change: Fraction | None = None
    to_x: Case = ()  # with x, the two ends of a change
    level: Fraction | None = None  # the confidence, which is 1 − α
    tail: Tail = "two"
    null: Fraction = Fraction(0)  # the value under H₀
    line: tuple[Fraction, Fraction] | None = None  # somebody else's constant and slope
    recoding: Recoding | None = None
    readings: int = 1  # of the unknown in a calibration, whose mean is y
    rounding: Rounding | None = None
    p_rounding: Rounding | None = None  # where a test's p is to be rounded otherwise than its statistic
    as_percent: bool = False


@dataclass(frozen=True)
class Given:
    figure: str  # any figure that is one number
    value: Fraction
    places: int | None = None  # the decimal places that it was written to; None if it is exact
    of: str = ""  # the coefficient's term, or the column, for a figure that is about one
    level: Fraction | None = None  # of an interval's end, a margin or a critical value
    at: Case = ()  # the x of a fitted value, its standard error or its leverage

    @property
    def doubt(self) -> Fraction:
        """How far rounding may have moved it."""
        return Fraction(0) if self.places is None else Fraction(1, 2) / Fraction(10) ** self.places

    @property
    def subject(self) -> tuple[str, str, Fraction | None, Case]:
        return self.figure, self.of, self.level, self.at


@dataclass(frozen=True)
class Known:
    """Figures in place of data. A coefficient's term is a name, or is built from names: `age^2`, `ln(x)`, `wt:hp`."""

    figures: tuple[Given, ...] = ()
    x_name: str = ""
    y_name: str = ""
    y_scale: Scale = "plain"  # what the equation gives: y itself, or ln y and so on

    def __bool__(self) -> bool:
        return bool(self.figures)

    def updated(self, more: "Known") -> "Known":
        """These figures and more. One that is given again takes its new value."""
        figures = {given.subject: given for given in (*self.figures, *more.figures)}
        return replace(
            self,
            figures=tuple(figures.values()),
            x_name=more.x_name or self.x_name,
            y_name=more.y_name or self.y_name,
            y_scale=self.y_scale if more.y_scale == "plain" else more.y_scale,
        )
