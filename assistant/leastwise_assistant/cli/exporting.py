"""The commands that write files: `report` and `predict`."""

from argparse import Namespace
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path

from leastwise.data.reader import UNDECIDED
from leastwise.data.table import Series, Table
from leastwise.data.text import one_line
from leastwise.document.sheets import as_csv
from leastwise.figures.finding import find
from leastwise.figures.request import Request
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.problems import LeastwiseError
from leastwise.render.figures.teller import source_of
from leastwise.render.plots import PlotSettings, refuse_impossible
from leastwise.render.voice import voice_of
from leastwise.report.dossier import Dossier
from leastwise.report.export import files_of
from leastwise.report.forms import Content
from leastwise.report.new_rows import NewRows, reading_for
from leastwise.report.tables import new_rows_sheet
from leastwise.report.writing import write_files
from leastwise.toolbox import inputs
from leastwise.toolbox.figure_arguments import request_of
from leastwise.toolbox.figure_shapes import FiguresArguments
from leastwise.toolbox.settings import Settings
from leastwise.toolbox.validation import validate
from leastwise_assistant.cli.figures import wanted_figure
from leastwise_assistant.cli.tables import path_of, read_named


def _write(files: Mapping[str, bytes], options: Namespace, *sources: str) -> str:
    write_files({Path(name): content for name, content in files.items()}, options.force, list(map(path_of, sources)))
    return "\n".join(files)


def report(options: Namespace, table: Table, analysis: Analysis, estimates: Sequence[Estimate]) -> str:
    plot = PlotSettings(**{field.name: getattr(options, field.name) for field in fields(PlotSettings)})
    refuse_impossible(plot, analysis.data, analysis.fit)
    columns = [column for column in table.columns if isinstance(column, Series)]
    dossier = Dossier(
        analysis,
        estimates,
        lettering=options.lettering,
        plot=plot,
        figures=_requests(options.report_figures or (), analysis, columns),
        columns=columns,
        source="" if options.file == "-" else one_line(Path(options.file).name),
        with_derivation=options.derivation,
    )
    # A CSV holds one table, and questions that were asked are never passed over.
    asked_for: Content | None = "predictions" if estimates and options.output.suffix.lower() == ".csv" else None
    return _write(files_of(dossier, str(options.output), options.content or asked_for), options, options.file)


def _requests(texts: Sequence[str], analysis: Analysis, columns: Sequence[Series]) -> list[Request]:
    if not texts:
        return []
    arguments = validate(FiguresArguments, {"figures": list(map(wanted_figure, texts))})
    source = source_of(analysis, columns)
    requests = [request_of(wanted, source, UNDECIDED) for wanted in arguments.figures]
    for request in requests:
        find(request, source)  # raises where there is no such figure for this fit
    return requests


def predict(options: Namespace, settings: Settings, analysis: Analysis, remarks: str) -> tuple[str, str]:
    """What was read, for standard error; and the table, or the name of its file."""
    if options.file == options.new_rows == "-":
        raise LeastwiseError("invalid_arguments", "both_from_input")
    reading = reading_for(analysis.data, replace(inputs.read_options(settings), sheet=options.new_sheet))
    new_rows, voice = NewRows(analysis, read_named(options.new_rows, reading)), voice_of(analysis.fit)
    sought = [*voice.xs, voice.y][new_rows.sought].label
    remarks = "\n".join([remarks, voice.say("report.new_rows", name=sought, n=new_rows.table.size)])
    if options.predictions is None:
        return remarks, as_csv(new_rows_sheet(new_rows)).replace("\r\n", "\n").removesuffix("\n")
    files = files_of(Dossier(analysis, new_rows=new_rows), str(options.predictions), "predictions")
    return remarks, _write(files, options, options.file, options.new_rows)
