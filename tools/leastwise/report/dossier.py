"""Everything that an export can draw on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from leastwise.data.table import Series
from leastwise.figures.request import Request
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.infer.forecasts import Summary, Total
from leastwise.render.lettering import Lettering
from leastwise.render.plots.settings import AS_IT_COMES, PlotSettings
from leastwise.report.new_rows import NewRows


@dataclass(frozen=True)
class Dossier:
    analysis: Analysis
    estimates: Sequence[Estimate] = ()
    title: str = ""
    lettering: Lettering = "a+bx"
    plot: PlotSettings = AS_IT_COMES
    figures: Sequence[Request] = ()  # those that were asked for
    columns: Sequence[Series] = ()  # the whole table, for figures about columns outside the model
    source: str = ""  # the name of the data's file
    new_rows: NewRows | None = None  # a table to predict for, in place of `estimates`
    with_derivation: bool | None = None  # None leaves it to the size of the study
    removed_rows: int = 0  # by the person, before the fit
    changed_cells: int = 0
    totals: Sequence[tuple[Total, Summary]] = ()
    residual_plots: Sequence[Literal["histogram", "normal"]] = ()  # besides the usual one
    asides: Sequence["Aside"] = ()


@dataclass(frozen=True)
class Aside:
    """What was asked of other rows, or of another model."""

    dossier: Dossier
    rows_ignored: Sequence[int] = ()  # counted from 1
