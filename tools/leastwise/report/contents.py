"""What a report holds. Its first page stands alone, and all of it is written for a third person."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date

from leastwise.data.column import Column
from leastwise.data.dates import MONTH_NAMES
from leastwise.document.parts import Code, Part, Walkthrough
from leastwise.document.scene import Panels
from leastwise.document.table import TextTable
from leastwise.fitting.linear import LinearFit
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.fitting.yes_no import YesNoFit
from leastwise.infer.analysis import Analysis
from leastwise.problems import LeastwiseError
from leastwise.render import row_tables, tables
from leastwise.render.amounts import Amounts
from leastwise.render.figures.plots import histogram_scene, normal_scene
from leastwise.render.forecasts import describe_total
from leastwise.render.plots import fit_plot, residual_scene
from leastwise.render.prose import describe_rows
from leastwise.render.rows_used import rows_used
from leastwise.render.spreadsheet import describe_formula
from leastwise.render.voice import FitVoice, voice_of
from leastwise.report.dossier import Dossier
from leastwise.report.figures import describe_aside, describe_figures
from leastwise.report.methods import methods_paragraph, removal_sentence
from leastwise.report.outline import Figure, Item, Report, Sections
from leastwise.report.paper import inches_of, room_for_a_plot, side_by_side, type_that_fits
from leastwise.report.predictions import describe_predictions
from leastwise.report.telling import Told, sort_out
from leastwise.toolbox.answers import derivation_result
from leastwise.toolbox.remarks import worded
from leastwise_prompts import listing, reworded, say

_MOST_ROWS = 500
_LONGEST_FORMULA = 400  # letters
_TINY_P = 0.0001
_MOST_PREDICTION_INCHES = 2.4  # on the first page
_MOST_RANGES = 6  # columns whose range is told
_SMALL_ROWS, _SMALL_COEFFICIENTS = 20, 3  # a study that someone might work by hand
_ABOUT_THE_DATA = ("rows_skipped",)
_FOR_THE_AUTHOR = ("model_chosen", "possible_codes")  # offers, which the reader cannot take up


def build_report(dossier: Dossier) -> Report:
    with reworded("third_person"):
        analysis, voice, today = dossier.analysis, voice_of(dossier.analysis.fit), date.today()
        fit_told = sort_out(analysis, voice)
        front, later_predictions, type_size = _first_page(dossier, voice, fit_told)
        details: Sections = {
            "all_predictions": later_predictions,
            "figures": describe_figures(dossier),
            "asides": [item for aside in dossier.asides for item in describe_aside(aside)],
            "model": [*map(side_by_side, [*fit_told.notes, *tables.full_statistics(analysis)]), *_formula(analysis)],
            "checks": [*_checks(dossier, voice), *_residual_plots(dossier)],
            "methods": [methods_paragraph(dossier)],
            "derivation": _derivation(dossier),
            "rows": _rows(analysis, voice),
        }
        usual_title = "report.forecast_title" if fit_told.forecast else "report.title"
        return Report(
            dossier.title or dossier.plot.title or voice.say(usual_title, name=analysis.data.y_variable.label),
            _headed(details),
            front=_headed(front),
            front_type=type_size,
            byline=say("report.byline", day=today.day, month=MONTH_NAMES[today.month - 1], year=today.year),
        )


def _first_page(dossier: Dossier, voice: FitVoice, fit_told: Told) -> tuple[Sections, list[Item], float]:
    """With the predictions that must wait for a later page, and the size of type at which the rest fits."""
    analysis, figure = dossier.analysis, _main_figure(dossier, voice)
    predictions, warnings = describe_predictions(dossier, voice)
    totals = [describe_total(analysis, total, voice, summary) for total, summary in dossier.totals]
    trust, data = _trust(analysis, voice, fit_told.strength), _data_used(dossier, voice)

    def page(answer: list[Part], first: list[Item], plot: Figure = figure) -> Sections:
        return {"answer": [*answer, plot], "predictions": [*totals, *first, *warnings], "trust": trust, "data": data}

    answers = [fit_told.answer]
    if analysis.fit.specification.curve and not analysis.fit.labels:  # its table comes again with the model
        answers.append([part for part in fit_told.answer if not isinstance(part, TextTable)])
    layouts = [(answer, *placing) for placing in _placings(predictions, fit_told.forecast) for answer in answers]
    answer, first, later = next((each for each in layouts if type_that_fits(page(*each[:2]))), layouts[-1])
    type_size = type_that_fits(page(answer, first)) or 1
    sized = replace(figure, height=room_for_a_plot(page(answer, first), type_size))
    return page(answer, first, sized), later, type_size


def _placings(asked: list[Part], forecast: list[Part]) -> Iterator[tuple[list[Item], list[Item]]]:
    """For the first page and for later, best first. A forecast can show its next cycle in place of those asked for."""
    every, brief = [*map(side_by_side, asked or forecast)], [*map(side_by_side, forecast)]
    if inches_of(every) <= _MOST_PREDICTION_INCHES:
        yield every, []
    if brief and inches_of(brief) <= _MOST_PREDICTION_INCHES:
        yield [*brief, say("report.more_predictions")], every
    if every:
        yield [say("report.more_predictions")], every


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
        "means" if not curves else "fit" if any(layer.points for layer in plot.layers) else "replicates": True,
        "mean_band": any(curve.mean_band for curve in curves),
        "single_band": any(curve.single_band for curve in curves),
        "shares": plot.y.kind == "chance" and bool(plot.curves and plot.error_bars),
        f"log_{logs}": bool(logs),
    }
    caption = " ".join(voice.say(f"report.captions.{key}") for key, is_shown in shown.items() if is_shown)
    return Figure("fit", caption, plot)


def _trust(analysis: Analysis, voice: FitVoice, strength: str) -> list[Item]:
    fit, statuses = analysis.fit, [check.status for check in analysis.checks]
    sentences = [strength]
    if fit.p is not None and fit.p <= 1 - analysis.confidence and fit.is_centred and not isinstance(fit, SeasonalFit):
        sentences.append(voice.say("report.no_accident" if fit.p >= _TINY_P else "report.surely_no_accident", p=fit.p))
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
    if data.filtered_out and data.filtered_out.n and rows_used(data).condition:
        sentences.append(say("report.filtered", count=data.filtered_out.n))
    sentences += [voice.message(finding) for finding in analysis.findings if finding.code in _ABOUT_THE_DATA]
    if dossier.removed_rows:
        sentences.append(removal_sentence(dossier.removed_rows))
    elif not data.skipped and not data.where:
        sentences.append(say("report.none_left_out"))
    if dossier.changed_cells and dossier.source:  # in typed data, a change only mends the typing
        sentences.append(
            say(f"report.changed.{'one' if dossier.changed_cells == 1 else 'many'}", count=dossier.changed_cells)
        )
    return [" ".join(sentences)]


def _groups_in(amounts: Amounts, column: Column) -> str:
    variable = amounts.variable
    if amounts.names_groups:
        return say("report.groups", name=variable.label, count=column.distinct(len(column)))
    return say(
        "report.events", name=variable.label, event=variable.levels[1], count=int(column.matches(column.high).sum())
    )


def _formula(analysis: Analysis) -> list[Item]:
    parts = describe_formula(analysis.fit)
    return [] if any(isinstance(part, Code) and len(part.text) > _LONGEST_FORMULA for part in parts) else list(parts)


def _checks(dossier: Dossier, voice: FitVoice) -> list[Item]:
    analysis, card = dossier.analysis, tables.report_card(dossier.analysis)
    rows = [row for row, check in zip(card.rows, analysis.checks, strict=True) if check.why_not != "not_applicable"]
    items: list[Item] = [replace(card, rows=rows)] if rows else []
    if isinstance(analysis.fit, YesNoFit):
        return items  # its residuals always lie on two curves
    scene = residual_scene(analysis, dossier.plot)
    return [*items, Figure("residuals", voice.say("report.captions.residuals"), scene, 2.4)]


def _residual_plots(dossier: Dossier) -> Iterator[Figure]:
    for kind in dossier.residual_plots:
        with suppress(LeastwiseError):  # the present fit may leave no scatter to draw
            scene = (histogram_scene if kind == "histogram" else normal_scene)(dossier.analysis.fit)
            yield Figure(kind, say(f"sentences.figures.plots.{kind}"), scene, 2.4)


def _derivation(dossier: Dossier) -> list[Item]:
    analysis, fit = dossier.analysis, dossier.analysis.fit
    is_small = isinstance(fit, LinearFit) and fit.n <= _SMALL_ROWS and len(fit.solution) <= _SMALL_COEFFICIENTS
    if not (is_small if dossier.with_derivation is None else dossier.with_derivation):
        return []
    return [Walkthrough(derivation_result(analysis.model, analysis, dossier.lettering)[1])]


def _rows(analysis: Analysis, voice: FitVoice) -> list[Item]:
    table = side_by_side(row_tables.data_table(analysis, _MOST_ROWS))
    return (
        [say("report.first_rows", shown=_MOST_ROWS, n=analysis.data.n), table]
        if analysis.data.n > _MOST_ROWS
        else [table]
    )
