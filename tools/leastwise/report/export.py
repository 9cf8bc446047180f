"""What can be exported, and the bytes of each file. `writing.py` puts them on a disk."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePath

from leastwise.data.text import one_line
from leastwise.document.scene import Plot, Scene
from leastwise.document.sheets import Sheet, as_csv, as_xlsx
from leastwise.document.steps import Step, as_latex, as_markdown
from leastwise.figures.source import Source
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.problems import LeastwiseError
from leastwise.render.figures.plots import histogram_scene, normal_scene
from leastwise.render.figures.teller import source_of
from leastwise.render.plots import fit_plot, residual_scene
from leastwise.render.voice import voice_of
from leastwise.report import tables
from leastwise.report.contents import build_report
from leastwise.report.dossier import Dossier
from leastwise.report.forms import Content, content_for
from leastwise.report.markdown import as_markdown_page, picture_beside
from leastwise.report.scripts import script_for
from leastwise.toolbox.answers import derivation_result

Files = dict[PurePath, bytes]


def files_of(dossier: Dossier, name: str, content: Content | None = None) -> dict[str, bytes]:
    """By their names, the one asked for first. Without `content`, the name's ending says what to write."""
    path = PurePath(name)
    if "\0" in name:
        raise LeastwiseError("invalid_arguments", "unknown_format", path=one_line(name, 200))
    files = _WRITERS[content_for(name, content)](dossier, path)
    return {str(each): written for each, written in files.items()}


def _report(dossier: Dossier, path: PurePath) -> Files:
    from leastwise.document.picture import picture
    from leastwise.report.page import as_html

    report = build_report(dossier)
    if path.suffix.lower() != ".md":
        return {path: as_html(report).encode()}
    pictures = {picture_beside(path, each): picture(each.plot, "png", height=each.height) for each in report.figures}
    return {path: as_markdown_page(report, path).encode(), **pictures}


def _picture(plot: Plot, path: PurePath) -> Files:
    from leastwise.document.picture import Format, picture

    forms: dict[str, Format] = {".png": "png", ".svg": "svg", ".pdf": "pdf"}
    return {path: picture(plot, forms[path.suffix.lower()])}


def _plot(dossier: Dossier, path: PurePath) -> Files:
    """Away from any report, a single curve has its equation above it."""
    fit, plot = dossier.analysis.fit, fit_plot(dossier.analysis, dossier.estimates, dossier.plot)
    if isinstance(plot, Scene) and plot.curves and not fit.labels and not isinstance(fit, SeasonalFit):
        plot = replace(plot, subtitle=voice_of(fit).equation)
    return _picture(plot, path)


def _residuals(dossier: Dossier, path: PurePath) -> Files:
    return _picture(residual_scene(dossier.analysis, dossier.plot), path)


def _normal(dossier: Dossier, path: PurePath) -> Files:
    return _picture(normal_scene(dossier.analysis.fit), path)


def _histogram(dossier: Dossier, path: PurePath) -> Files:
    return _picture(histogram_scene(dossier.analysis.fit), path)


def _steps(dossier: Dossier, path: PurePath) -> Files:
    steps = derivation_result(dossier.analysis.model, dossier.analysis, dossier.lettering)[1]
    return {path: steps_file(steps, path.name)}


def steps_file(steps: Sequence[Step], name: str) -> bytes:
    return (as_markdown(steps) if name.lower().endswith(".md") else as_latex(steps)).encode()


def _sheets(path: PurePath, first: Sheet, *more: Sheet) -> Files:
    """A CSV holds only the first. Its byte-order mark tells Excel that it is UTF-8."""
    return {path: as_xlsx([first, *more]) if path.suffix.lower() == ".xlsx" else as_csv(first).encode("utf-8-sig")}


def _prediction_sheets(dossier: Dossier) -> list[Sheet]:
    if dossier.new_rows:
        return [tables.new_rows_sheet(dossier.new_rows)]
    return [tables.estimates_sheet(dossier.analysis, dossier.estimates)] if dossier.estimates else []


def _data(dossier: Dossier, path: PurePath) -> Files:
    analysis = dossier.analysis
    return _sheets(path, tables.data_sheet(analysis), tables.coefficients_sheet(analysis), *_prediction_sheets(dossier))


def _coefficients(dossier: Dossier, path: PurePath) -> Files:
    return _sheets(path, tables.coefficients_sheet(dossier.analysis))


def _anova(dossier: Dossier, path: PurePath) -> Files:
    return {path: anova_file(source_of(dossier.analysis), path.name)}


def anova_file(source: Source, name: str) -> bytes:
    path = PurePath(name)
    return _sheets(path, tables.anova_sheet(source))[path]


def _predictions(dossier: Dossier, path: PurePath) -> Files:
    if not (sheets := _prediction_sheets(dossier)):
        raise LeastwiseError("invalid_arguments", "no_predictions")
    return _sheets(path, *sheets)


def _code(dossier: Dossier, path: PurePath) -> Files:
    beside = path.with_name(f"{path.stem}-data.csv")
    script = script_for(
        dossier.analysis, dossier.estimates, "r" if path.suffix.lower() == ".r" else "python", beside.name
    )
    return {path: script.text.encode(), **({beside: script.data().encode()} if script.data else {})}


_WRITERS: dict[Content, Callable[[Dossier, PurePath], Files]] = {
    "report": _report,
    "plot": _plot,
    "residuals": _residuals,
    "normal": _normal,
    "histogram": _histogram,
    "steps": _steps,
    "data": _data,
    "coefficients": _coefficients,
    "predictions": _predictions,
    "anova": _anova,
    "r": _code,
    "python": _code,
}
