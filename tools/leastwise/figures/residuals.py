"""Figures that need every row's residual."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property

import numpy as np

from leastwise.data.column import Floats
from leastwise.figures import sheet
from leastwise.figures.expression import Quantity
from leastwise.figures.from_columns import Measure
from leastwise.figures.request import Pick
from leastwise.figures.source import cannot
from leastwise.fitting.fitted import Fitted, RowFit
from leastwise.fitting.rows import every_row

MOST_FOR_SHAPIRO = 5000  # its p is not tabulated beyond this
_PICKS: dict[Pick, Callable[[Floats], np.intp]] = {
    "largest": lambda values: np.nanargmax(np.abs(values)),
    "smallest": lambda values: np.nanargmin(np.abs(values)),
    "highest": np.nanargmax,
    "lowest": np.nanargmin,
}


def _settled(value: float) -> Fraction | None:
    """Without the last digits, which floats leave to chance."""
    return Fraction(f"{value:.13g}") if math.isfinite(value) else None


class Residuals:
    def __init__(self, fit: Fitted) -> None:
        self.fit = fit

    @cached_property
    def _rows(self) -> RowFit:
        return every_row(self.fit)

    @cached_property
    def in_y(self) -> Floats:
        return self.fit.errors_in_y(slice(None))

    @property
    def as_fitted(self) -> Floats:
        """On the fitted scale and weighted: those that the conditions are about."""
        return self._rows.residuals * float(self.fit.residual_unit)

    def measures(self) -> dict[Quantity, Measure]:
        return {
            sheet.mae: lambda: _settled(float(np.abs(self.in_y).mean())),
            sheet.mape: self._percentage_error,
            sheet.residual_sum: self._sum,
            sheet.durbin_watson: self._durbin_watson,
            sheet.press: self._press,
            sheet.distinct_x: lambda: int(self._groups.max()) + 1,
            sheet.pure_error: self._pure_error,
            sheet.shapiro_w: lambda: self.shapiro and self.shapiro[0],
            sheet.shapiro_p: lambda: self.shapiro and self.shapiro[1],
        }

    def _percentage_error(self) -> Fraction | None:
        y = self.fit.data.y.floats()
        return _settled(float(np.abs(self.in_y / y).mean())) if y.all() else None

    def _sum(self) -> Fraction | None:
        total = float(self.in_y.sum())
        return _settled(total) if abs(total) > 1e-9 * np.abs(self.in_y).sum() else Fraction(0)

    def _durbin_watson(self) -> Fraction | None:
        residuals = self._rows.residuals
        return _settled(float((np.diff(residuals) ** 2).sum() / (residuals @ residuals))) if residuals.any() else None

    def _press(self) -> Fraction | None:
        rows = self._rows
        total = _settled(float(((rows.residuals / rows.slack) ** 2).mean())) if rows.slack.all() else None
        return None if total is None else total * self.fit.squared_error

    @cached_property
    def _groups(self) -> np.ndarray:
        """Rows with the same predictors share a number."""
        codes = [np.unique(x.integers, return_inverse=True)[1] for x in self.fit.data.xs]
        return np.unique(np.stack(codes), axis=1, return_inverse=True)[1].ravel()

    def _pure_error(self) -> Fraction | None:
        fit, groups = self.fit, self._groups
        if not len(fit.solution) < groups.max() + 1 < fit.n:
            raise cannot("no_repeats")
        weights = fit.weights.floats() if fit.weights else np.ones(fit.n)
        errors = self.as_fitted / np.sqrt(weights)
        means = np.bincount(groups, weights * errors) / np.bincount(groups, weights)
        total = _settled(float(weights @ (errors - means[groups]) ** 2))
        if total is None or total < fit.squared_error / 10**20:
            return Fraction(0)
        return min(total, fit.squared_error)

    @cached_property
    def shapiro(self) -> tuple[float, float] | None:
        if not 3 <= self.fit.n <= MOST_FOR_SHAPIRO:
            raise cannot("too_many_for_shapiro", most=MOST_FOR_SHAPIRO)
        if not self.fit.has_scatter:
            return None
        from scipy.stats import shapiro

        statistic, p = shapiro(self._rows.residuals)
        return float(statistic), float(p)

    def picked(self, figure: str, pick: Pick) -> int | None:
        """The index of the row whose figure is largest, or the like; None if rows are not ranked by that figure."""
        rows, df = self._rows, self.fit.df
        with np.errstate(all="ignore"):
            standardised = rows.residuals / np.sqrt(rows.slack * self.fit.n / max(df, 1))
            odds = (1 - rows.slack) / rows.slack
            # Each need only rise with its figure.
            scores: dict[str, Callable[[], Floats]] = {
                "fitted": lambda: self.fit.data.y.floats() - self.in_y,
                "residual": lambda: self.in_y,
                "leverage": lambda: 1 - rows.slack,
                "standardised_residual": lambda: standardised,
                "studentised_residual": lambda: standardised,
                "cooks_d": lambda: standardised**2 * odds,
                "dffits": lambda: standardised * np.sqrt(odds / (df - standardised**2)),
            }
            values = scores[figure]() if figure in scores else None
        return None if values is None or np.isnan(values).all() else int(_PICKS[pick](values))
