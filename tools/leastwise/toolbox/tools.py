"""The tools. Each is one typed function, from which its schemas and its validation follow."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar, get_type_hints

from leastwise.data.table import Table
from leastwise.document.scene import Panels
from leastwise.figures.request import Known
from leastwise.infer.analysis import Analysis
from leastwise.infer.compare import terms_lacking
from leastwise.problems import LeastwiseError
from leastwise.render.voice import voice_of
from leastwise.toolbox import answers, inputs, periods, results
from leastwise.toolbox import arguments as takes
from leastwise.toolbox.brevity import estimates_in_brief, table_in_brief
from leastwise.toolbox.figure_shapes import FiguresArguments, FiguresResult
from leastwise.toolbox.inputs import analyse, load_table
from leastwise.toolbox.remarks import reading_notes
from leastwise.toolbox.roots import Roots, tables_under
from leastwise.toolbox.settings import Settings
from leastwise_prompts import say

_MOST_FILES = 100

AnyResult = TypeVar("AnyResult", bound=results.Result)
AnyFunction = TypeVar("AnyFunction", bound=Callable[..., results.Result])


@dataclass(frozen=True)
class Tool:
    run: Callable[[Any, Roots], results.Result]
    takes: type[takes.Arguments]
    returns: type[results.Result]


TOOLS: dict[str, Tool] = {}


def tool(function: AnyFunction) -> AnyFunction:
    hints = get_type_hints(function)
    TOOLS[function.__name__] = Tool(function, hints["arguments"], hints["return"])
    return function


def _analysed(arguments: takes.FitArguments, roots: Roots) -> tuple[Analysis, Table]:
    settings = Settings.of(arguments)
    table = load_table(settings, roots)
    return analyse(settings, table), table


def _with_reading(result: AnyResult, table: Table) -> AnyResult:
    """Adds whatever the reader had to decide, so that a misreading shows."""
    return result.model_copy(update={"summary": "\n".join([result.summary, *reading_notes(table)])})


@tool
def fit_regression(arguments: takes.FitArguments, roots: Roots) -> results.FitResult:
    analysis, table = _analysed(arguments, roots)
    return _with_reading(answers.fit_result(analysis), table)


@tool
def predict_y(arguments: takes.PredictArguments, roots: Roots) -> results.EstimatesResult:
    if (arguments.at and arguments.cases) or not (arguments.at or arguments.cases or arguments.ahead):
        raise LeastwiseError("invalid_arguments", "nothing_asked")
    analysis, table = _analysed(arguments, roots)
    cases = arguments.cases or [[value] for value in arguments.at or ()]
    options = inputs.asking_options(Settings.of(arguments), table)
    estimates = periods.predictions(analysis, cases, arguments.ahead or None, options)
    result = estimates_in_brief(analysis, estimates)
    return _with_reading(answers.with_periods(result, analysis, estimates, arguments.ahead, arguments.total), table)


@tool
def solve_for_x(arguments: takes.SolveArguments, roots: Roots) -> results.EstimatesResult:
    if not (arguments.targets or arguments.readings):
        raise LeastwiseError("invalid_arguments", "no_targets")
    analysis, table = _analysed(arguments, roots)
    options = inputs.asking_options(Settings.of(arguments), table)
    estimates = inputs.solutions(
        analysis, arguments.targets or (), options, arguments.readings or (), arguments.case or ()
    )
    return _with_reading(estimates_in_brief(analysis, estimates), table)


@tool
def compare_models(arguments: takes.CompareArguments, roots: Roots) -> results.ComparisonResult:
    analysis, table = _analysed(arguments, roots)
    smaller = arguments.smaller
    comparison = analysis.against(terms_lacking(analysis.fit, smaller)) if smaller else analysis.comparison
    return _with_reading(answers.comparison_result(analysis, comparison), table)


@tool
def derive_least_squares(arguments: takes.DeriveArguments, roots: Roots) -> results.DerivationResult:
    settings = Settings.of(arguments)
    analysis = analyse(settings, load_table(settings, roots)) if inputs.has_data(settings) else None
    return answers.derivation_result(inputs.model_of(settings), analysis, arguments.lettering)[0]


@tool
def line_from_summary(arguments: takes.SummaryArguments, roots: Roots) -> results.SummaryResult:
    from leastwise.toolbox.figure_answers import summary_result
    from leastwise.toolbox.figure_arguments import given_of

    known = Known(tuple(given_of(name, text) for name, text in arguments if isinstance(text, str)))
    return summary_result(known, inputs.numbers_of("x", arguments.at or ()))


@tool
def find_figures(arguments: FiguresArguments, roots: Roots) -> FiguresResult:
    from leastwise.toolbox.figure_answers import found_for

    analysis, table = _analysed(arguments, roots) if inputs.has_data(Settings.of(arguments)) else (None, None)
    found = found_for(arguments, analysis, table)
    result = found.result(found.steps() if arguments.working else ())
    return _with_reading(result, table) if table else result


@tool
def list_tables(arguments: takes.ListArguments, roots: Roots) -> results.TablesResult:
    found = list(islice(tables_under(roots, arguments.containing or ""), _MOST_FILES + 1))
    tables = [results.TableFile(file=name, bytes=size) for name, size in found[:_MOST_FILES]]
    told = "some" if len(found) > _MOST_FILES else "all" if found else "none"
    return results.TablesResult(summary=say(f"tools.listed.{told}", count=len(tables)), findings=[], tables=tables)


@tool
def describe_table(arguments: takes.DescribeArguments, roots: Roots) -> results.TableResult:
    named = [*(arguments.x_columns or ()), *filter(None, [arguments.y_column])]
    return table_in_brief(load_table(Settings.of(arguments), roots), named, arguments.containing)


@tool
def plot_fit(arguments: takes.PlotArguments, roots: Roots) -> results.PlotResult:
    from leastwise.document.picture import SCREEN_DPI, picture
    from leastwise.render.plots import PlotSettings, fit_plot, refuse_impossible, residual_scene

    analysis, table = _analysed(arguments, roots)
    voice, fit = voice_of(analysis.fit), answers.fit_result(analysis)
    settings = PlotSettings(arguments.log_x, arguments.log_y, arguments.error_bars, arguments.title or "")
    refuse_impossible(settings, analysis.data, analysis.fit)
    plot = fit_plot(analysis, (), settings) if arguments.kind == "fit" else residual_scene(analysis, settings)
    png, shown = picture(plot, "png", SCREEN_DPI), "panels" if isinstance(plot, Panels) else arguments.kind
    caption = voice.say("sentences.plot.shown", what=voice.say(f"sentences.plot.{shown}"), n=fit.n)
    summary = f"{caption}\n{fit.summary}"
    result = results.PlotResult(summary=summary, findings=fit.findings, png_base64=base64.b64encode(png).decode())
    return _with_reading(result, table)
