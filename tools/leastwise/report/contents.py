"""What a report holds. Its first page stands alone, and all of it is written for a third person."""

from dataclasses import replace
from datetime import date
from itertools import groupby

from leastwise.data.column import Column
from leastwise.data.dates import MONTH_NAMES
from leastwise.document.parts import Notice, Walkthrough
from leastwise.document.scene import Panels
from leastwise.document.table import TextTable
from leastwise.figures.finding import find_all
from leastwise.fitting.linear import LinearFit
from leastwise.fitting.yes_no import YesNoFit
from leastwise.infer.analysis import Analysis
from leastwise.infer.findings import Finding
from leastwise.render import tables
from leastwise.render.amounts import Amounts
from leastwise.render.estimates import MOST_IN_SENTENCES, describe_estimates, said_once
from leastwise.render.figures.teller import source_of
from leastwise.render.figures.telling import told
from leastwise.render.plots import fit_plot, residual_scene
from leastwise.render.prose import describe_rows
from leastwise.render.spreadsheet import describe_formula
from leastwise.render.voice import FitVoice, voice_of
from leastwise.report.dossier import Dossier
from leastwise.report.methods import methods_paragraph
from leastwise.report.outline import Figure, Item, Report, Sections
from leastwise.report.telling import sort_out
from leastwise.toolbox.answers import derivation_result, worded
from leastwise_prompts import listing, reworded, say

_MOST_ROWS = 500
_MOST_ON_FRONT = 12  # predictions
_MOST_RANGES = 6  # columns whose range is told
_SMALL_ROWS, _SMALL_COEFFICIENTS = 20, 3  # a study that someone might work by hand
_ROWS_IN_ONE_COLUMN = 20
_PAGE_LETTERS = 105
_ABOUT_THE_DATA = ("rows_skipped",)
_FOR_THE_AUTHOR = ("model_chosen", "possible_codes")  # offers, which the reader cannot take up


def build_report(dossier: Dossier) -> Report:
    with reworded("third_person"):
        analysis, voice, today = dossier.analysis, voice_of(dossier.analysis.fit), date.today()
        fit_told = sort_out(analysis, voice)
        predictions, warnings = _predictions(dossier, voice)
        predictions = predictions or list(fit_told.forecast)
        fits_front = _lines_of(predictions) <= _MOST_ON_FRONT + 4
        elsewhere = voice.say("report.more_predictions", count=len(dossier.estimates))
        front: Sections = {
            "answer": [
                *fit_told.answer,
                _main_figure(dossier, voice),
            ],
            "predictions": [*(predictions if fits_front else [elsewhere]), *warnings],
            "trust": _trust(analysis, voice, fit_told.strength),
            "data": _data_used(dossier, voice),
        }
        details: Sections = {
            "all_predictions": [] if fits_front else predictions,
            "figures": _figures(dossier),
            "model": [*fit_told.notes, *tables.full_statistics(analysis), *describe_formula(analysis.fit)],
            "checks": _checks(dossier, voice),
            "methods": [methods_paragraph(dossier)],
            "derivation": _derivation(dossier),
            "rows": _rows(analysis, voice),
        }
        return Report(
            dossier.title or dossier.plot.title or voice.say("report.title"),
            _headed(details),
            front=_headed(front),
            byline=say("report.byline", day=today.day, month=MONTH_NAMES[today.month - 1], year=today.year),
        )


def _headed(sections: Sections) -> Sections:
    return {say(f"report.headings.{key}"): items for key, items in sections.items() if items}


def _main_figure(dossier: Dossier, voice: FitVoice) -> Figure:
    # Without a title of its own, the report takes the plot's.
    settings = dossier.plot if dossier.title else replace(dossier.plot, title="")
    plot = fit_plot(dossier.analysis, dossier.estimates, settings)
    if isinstance(plot, Panels):
        return Figure(
            "fit",
            " ".join(
                [
                    plot.subtitle,
                    voice.say(
                        "report.captions.panels" if plot.scenes[0].y.kind != "chance" else "report.captions.bands"
                    ),
                ]
            ),
            replace(plot, subtitle=""),
        )
    curves = [layer.curve for layer in plot.layers if layer.curve]
    logs = "".join(name for name, ruler in (("x", plot.x), ("y", plot.y)) if ruler.is_log)
    shown = {
        "fit" if curves else "means": True,
        "mean_band": any(curve.mean_band for curve in curves),
        "single_band": any(curve.single_band for curve in curves),
        "shares": plot.y.kind == "chance" and bool(plot.curves and plot.error_bars),
        f"log_{logs}": bool(logs),
    }
    caption = " ".join(voice.say(f"report.captions.{key}") for key, is_shown in shown.items() if is_shown)
    return Figure("fit", caption, plot)


def _predictions(dossier: Dossier, voice: FitVoice) -> tuple[list[Item], list[Notice]]:
    """Those in one direction go together; and their warnings, each said once."""
    items: list[Item] = []
    ordered = sorted(dossier.estimates, key=lambda estimate: (estimate.given, estimate.readings, estimate.place))
    for _, alike in groupby(ordered, key=lambda estimate: (estimate.given, estimate.readings, estimate.place)):
        parts = describe_estimates(dossier.analysis, list(alike), voice, with_terms=not items)
        items += [" ".join(map(str, parts))] if all(isinstance(part, str) for part in parts) else parts
    findings: list[Finding] = [finding for estimate in ordered for finding in estimate.findings]
    return items, worded(said_once(findings).values() if len(ordered) > MOST_IN_SENTENCES else findings, voice)


def _lines_of(items: list[Item]) -> int:
    """Roughly, in print."""
    return sum(
        len(item.rows) + 1 if isinstance(item, TextTable) else len(str(item)) // _PAGE_LETTERS + 1 for item in items
    )


def _trust(analysis: Analysis, voice: FitVoice, strength: str) -> list[Item]:
    fit, statuses = analysis.fit, [check.status for check in analysis.checks]
    sentences = [strength]
    if fit.p is not None and fit.p <= 1 - analysis.confidence and fit.is_centred:
        sentences.append(voice.say("report.no_accident", p=fit.p))
    if passed := [say(f"report.checked.{check.code}") for check in analysis.checks if check.status == "passed"]:
        sentences.append(say("report.passed", faults=listing(passed, "or")))
    elif "concern" not in statuses:
        sentences.append(say("report.unchecked"))
    doubts = [finding for finding in analysis.findings if finding.code not in (*_ABOUT_THE_DATA, *_FOR_THE_AUTHOR)]
    return [" ".join(filter(None, sentences)), *worded(doubts, voice)]


def _data_used(dossier: Dossier, voice: FitVoice) -> list[Item]:
    analysis, data = dossier.analysis, dossier.analysis.data
    ranges = [
        _groups_in(amounts, column)
        if amounts.names_groups or amounts.variable.levels
        else say("report.range", name=amounts.label, range=amounts.between(column.low, column.high, exact=True))
        for amounts, column in zip([voice.y, *voice.xs], [data.y, *data.xs], strict=True)
    ]
    if len(ranges) > _MOST_RANGES:
        ranges[_MOST_RANGES - 1 :] = [say("report.more_columns", count=len(ranges) - _MOST_RANGES + 1)]
    sentences = [
        say(
            "report.used_from" if dossier.source else "report.used",
            n=data.n,
            source=dossier.source,
            ranges=listing(ranges),
        )
    ]
    sentences += describe_rows(analysis, voice)
    if data.filtered_out and data.filtered_out.n:
        sentences.append(say("report.filtered", count=data.filtered_out.n))
    sentences += [voice.message(finding) for finding in analysis.findings if finding.code in _ABOUT_THE_DATA]
    if not data.skipped and not data.where:
        sentences.append(say("report.none_left_out"))
    return [" ".join(sentences)]


def _groups_in(amounts: Amounts, column: Column) -> str:
    variable = amounts.variable
    if amounts.names_groups:
        return say("report.groups", name=variable.label, count=column.distinct(len(column)))
    return say(
        "report.events", name=variable.label, event=variable.levels[1], count=int(column.matches(column.high).sum())
    )


def _figures(dossier: Dossier) -> list[Item]:
    """One that the present model cannot give is left out."""
    if not dossier.figures:
        return []
    outcomes = find_all(dossier.figures, source_of(dossier.analysis, dossier.columns))
    return [part for outcome in outcomes for part in told([outcome], dossier.lettering)]


def _checks(dossier: Dossier, voice: FitVoice) -> list[Item]:
    if isinstance(dossier.analysis.fit, YesNoFit):
        return [tables.report_card(dossier.analysis)]  # its residuals always lie on two curves
    scene = residual_scene(dossier.analysis, dossier.plot)
    return [
        tables.report_card(dossier.analysis),
        Figure("residuals", voice.say("report.captions.residuals"), scene, 2.6),
    ]


def _derivation(dossier: Dossier) -> list[Item]:
    analysis, fit = dossier.analysis, dossier.analysis.fit
    is_small = isinstance(fit, LinearFit) and fit.n <= _SMALL_ROWS and len(fit.solution) <= _SMALL_COEFFICIENTS
    if not (is_small if dossier.with_derivation is None else dossier.with_derivation):
        return []
    return [Walkthrough(derivation_result(analysis.model, analysis, dossier.lettering)[1])]


def _rows(analysis: Analysis, voice: FitVoice) -> list[Item]:
    table = _side_by_side(tables.data_table(analysis, _MOST_ROWS))
    return (
        [say("report.first_rows", shown=_MOST_ROWS, n=analysis.data.n), table]
        if analysis.data.n > _MOST_ROWS
        else [table]
    )


def _side_by_side(table: TextTable) -> TextTable:
    """A long, narrow table in two halves, which saves half its pages."""
    if len(table.rows) <= _ROWS_IN_ONE_COLUMN or len(table.split(_PAGE_LETTERS // 2)) > 1:
        return table
    half, width = (len(table.rows) + 1) // 2, len(table.header)
    right = [*table.rows[half:], [""] * width]
    rows = [[*first, "", *second] for first, second in zip(table.rows[:half], right, strict=False)]
    return TextTable([*table.header, "", *table.header], rows, ())
