"""The tables that describe a fit."""

from fractions import Fraction

from leastwise.document.numbers import Real, number, p_value, percent, superscript
from leastwise.document.table import TextTable
from leastwise.fitting.basis import mean_of
from leastwise.fitting.linear import Fit
from leastwise.fitting.rows import fitted_and_errors
from leastwise.infer.analysis import Analysis
from leastwise.infer.coefficients import x_origin
from leastwise.render.voice import model_name, voice_of
from leastwise_prompts import lookup, say

NOTHING = "–"
FLAG = "⚠"


def term_names(fit: Fit) -> list[str]:
    """What each coefficient multiplies."""
    if fit.model.log_y:
        return [say("sentences.terms.multiplier"), say(f"sentences.terms.{'exponent' if fit.model.log_x else 'rate'}")]
    labels = [f"ln({v.label})" if fit.model.log_x else v.label for v in fit.data.x_variables]
    terms = [label + superscript(p) * (p > 1) for label in labels for p in range(1, fit.model.degree + 1)]
    return [say("sentences.terms.constant")] * fit.model.intercept + terms


def _shown(value: Real | None, digits: int = 4) -> str:
    return NOTHING if value is None else number(value, digits)


def _p(p: float | None) -> str:
    return NOTHING if p is None else p_value(p).removeprefix("p ").removeprefix("= ")


def coefficient_table(analysis: Analysis) -> TextTable:
    level = voice_of(analysis.fit).say("sentences.level", level=analysis.confidence)
    header = [heading.format(level=level) for heading in lookup("sentences.tables.coefficients")]
    rows = [
        [term, _shown(c.estimate), _shown(c.std_error), _shown(c.t), _p(c.p), _shown(c.low), _shown(c.high)]
        for term, c in zip(term_names(analysis.fit), analysis.coefficients, strict=True)
    ]
    return TextTable(header, rows)


def statistics_table(analysis: Analysis) -> TextTable:
    fit = analysis.fit
    values = {
        "n": f"{fit.n:,}",
        "df": f"{fit.df:,}",
        "r": _shown(fit.r, 6),
        "r_squared" if fit.model.intercept else "uncentred_r_squared": _shown(fit.r_squared, 6),
        "log_residual_sd" if fit.model.fits_log_y else "residual_sd": _shown(fit.residual_sd),
        "f": _shown(fit.f),
        "p": _p(fit.p),
    }
    if x_origin(fit):
        values["x_origin"] = voice_of(fit).x.amount(x_origin(fit))
    rows = [[say(f"sentences.statistics.{key}"), value] for key, value in values.items()]
    voice = voice_of(fit)
    means = [
        [say("sentences.statistics.mean", name=a.label), a.amount(mean_of(a.column))]
        for a in [*voice.xs[:5], voice.y]
        if a.column
    ]
    return TextTable(["", ""], rows + means)


def row_estimates(fit: Fit, rows: slice) -> list[list[str]]:
    """Each row's fitted value and prediction error."""
    y = voice_of(fit).y
    fitted, errors = fitted_and_errors(fit, rows)
    place = y.place(fit.data.y.low)
    return [
        [y.iso(Fraction(f)) or y.digits(Fraction(f"{f:.15g}")), number(round(Fraction(e), -place), 12)]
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


def report_card(analysis: Analysis) -> TextTable:
    rows = []
    for check in analysis.checks:
        verdict = say(f"sentences.card.{check.why_not or check.status}")
        if check.finding and check.finding.rows:
            verdict = say("sentences.card.concern_at", row=check.finding.rows[0])
        rows.append([say(f"sentences.card.signs.{check.status}"), say(f"sentences.card.checks.{check.code}"), verdict])
    return TextTable(["", "", ""], rows, text_columns=(0, 1, 2))


def comparison_table(analysis: Analysis) -> TextTable:
    comparison, voice = analysis.comparison, voice_of(analysis.fit)
    header = list(lookup("sentences.tables.comparison"))
    far = comparison.far_x
    rows = []
    for candidate in comparison.candidates:
        error = NOTHING if candidate.error == float("inf") else number(candidate.error)
        row = [model_name(candidate.fit.model) + " ★" * (candidate is comparison.recommended), error]
        value = None if far is None else candidate.fit.at((far,))
        rows.append(row + [NOTHING if value is None else number(value)] * (far is not None))
    return TextTable(header + ([] if far is None else [voice.at((far,))]), rows)


def strength(fit: Fit) -> str:
    """r and r², side by side."""
    if fit.r is None or fit.explained_share is None:
        return say("sentences.strength.undefined")
    key = "both" if fit.model.intercept else "r_alone"
    return say(f"sentences.strength.{key}", r=percent(fit.r), r_squared=percent(fit.explained_share))
