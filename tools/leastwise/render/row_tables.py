"""The rows of the data, each beside its fitted value."""

from fractions import Fraction

from leastwise.document.numbers import number
from leastwise.document.table import TextTable
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.rows import fitted_and_errors
from leastwise.infer.analysis import Analysis
from leastwise.render.voice import voice_of
from leastwise_prompts import lookup, say

FLAG = "⚠"


def row_estimates(fit: Fitted, rows: slice) -> list[list[str]]:
    """Each row's fitted value and prediction error."""
    y = voice_of(fit).y
    fitted, errors = fitted_and_errors(fit, rows)
    place = y.place(fit.data.y.low)
    return [
        [y.estimate_cell(Fraction(f"{f:.15g}")), number(round(Fraction(e), -place), 12)]
        for f, e in zip(fitted.tolist(), errors.tolist(), strict=True)
    ]


def data_table(analysis: Analysis, most_rows: int) -> TextTable:
    data, voice = analysis.data, voice_of(analysis.fit)
    header = [say("sentences.tables.row"), *(a.variable.name for a in [*voice.xs, voice.y])]
    rows = []
    for index, estimates in enumerate(row_estimates(analysis.fit, slice(0, most_rows))):
        row = data.row_number(index)
        cells = [
            a.cell(value) for a, value in zip([*voice.xs, voice.y], [*data.case(index), data.y[index]], strict=True)
        ]
        rows.append([f"{row} {FLAG}" if row in analysis.flagged_rows else str(row), *cells, *estimates])
    return TextTable(header + lookup("sentences.tables.estimates"), rows)
