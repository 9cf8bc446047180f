"""Fit, predict, solve, derive and find figures on lists, arrays or data-frame columns."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict, Unpack

from leastwise import notebook
from leastwise.data.dates import DateOrder
from leastwise.data.numbers import spell
from leastwise.data.reader import ReadOptions, read_values
from leastwise.data.table import Table
from leastwise.data.text import match_key
from leastwise.document.parts import Walkthrough
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.model.choice import Method
from leastwise.problems import LeastwiseError
from leastwise.render.lettering import Lettering
from leastwise.toolbox import answers, frames, inputs, periods
from leastwise.toolbox.arguments import DeriveArguments, LimitArguments, PredictArguments
from leastwise.toolbox.figure_answers import found_for
from leastwise.toolbox.figure_shapes import FiguresArguments, FiguresResult
from leastwise.toolbox.results import DerivationResult, EstimatesResult, FitResult
from leastwise.toolbox.settings import Settings
from leastwise.toolbox.validation import validate
from leastwise_prompts import listing

Values = Iterable[Any]
Predictors = Values | Mapping[str, Values]  # one column; or several, as a mapping or a data frame
Asked = Values | float | str
_WEIGHTS = "`given weights`"  # the column for those that come as values


class Options(TypedDict, total=False):
    x_name: str
    y_name: str
    x_columns: list[str]
    y_column: str
    formula: str
    where: str
    weights: str | Values
    fixed: dict[str, float] | list[str]
    computed: list[str]
    replicates: list[str]
    model: str
    degree: int
    intercept: bool
    method: Method
    confidence: float
    y_min: float
    y_max: float
    date_order: DateOrder
    decimal: Literal["point", "comma"]


def fit(x: Predictors, y: Values | None = None, **options: Unpack[Options]) -> FitResult:
    """The fitted model, with its statistics, checks and warnings. Without `y`, x is a whole table."""
    analysis = _analysis(x, y, options)
    result = answers.fit_result(analysis)
    return result.shown_as(lambda: notebook.fit_parts(analysis, result))


def predict(
    x: Predictors,
    y: Values | None = None,
    at: Asked = (),
    ahead: int | None = None,
    total: bool = False,
    **options: Unpack[Options],
) -> EstimatesResult:
    """y at each value in `at`; with several predictors, at each row of a frame, mapping or list of lists.

    `ahead` adds so many coming periods, and `total` sums them all.
    """
    analysis = _analysis(x, y, options)
    names = [variable.name for variable in analysis.data.x_variables]
    are_named = names not in (["x"], _numbered(len(names)))
    cases = [list(map(spell, case)) for case in frames.cases_of(at, names, are_named)]
    ahead = validate(PredictArguments, {"ahead": ahead}).ahead
    estimates = periods.predictions(analysis, cases, ahead, _reading(options))
    return answers.with_periods(_estimates_result(analysis, estimates), analysis, estimates, ahead, total)


def solve(
    x: Predictors,
    y: Values | None = None,
    targets: Asked = (),
    readings: Values = (),
    case: Values = (),
    **options: Unpack[Options],
) -> EstimatesResult:
    """Every x at which the fit reaches each target, or the mean of the readings. `case` has None for the x to find."""
    analysis = _analysis(x, y, options)
    name = analysis.data.y_variable.name
    values = [spell(value) for asked in frames.cases_of(targets, [name], name != "y") for value in asked]
    held = ["" if value is None else spell(value) for value in case]
    estimates = inputs.solutions(analysis, values, _reading(options), list(map(spell, readings)), held)
    return _estimates_result(analysis, estimates)


def _estimates_result(analysis: Analysis, estimates: Sequence[Estimate]) -> EstimatesResult:
    result = answers.estimates_result(analysis, estimates)
    return result.shown_as(lambda: notebook.estimates_parts(analysis, estimates, result))


def derive(
    x: Predictors | None = None, y: Values | None = None, lettering: Lettering = "a+bx", **options: Unpack[Options]
) -> DerivationResult:
    """The derivation in symbols and, given data, in its numbers too."""
    if x is None and y is not None:
        raise LeastwiseError("invalid_arguments", "one_source")
    analysis = None if x is None else _analysis(x, y, options)
    model = inputs.model_of(_settings(options))
    lettering = validate(DeriveArguments, {"lettering": lettering}).lettering
    result, steps = answers.derivation_result(model, analysis, lettering)
    return result.shown_as(lambda: [Walkthrough(steps), *result.findings])


def find_figures(
    figures: str | Iterable[str | Mapping[str, Any]],
    x: Predictors | None = None,
    y: Values | None = None,
    known: Mapping[str, Any] | Iterable[Mapping[str, Any]] | None = None,
    printout: str | None = None,
    working: bool = False,
    **options: Unpack[Options],
) -> FiguresResult:
    """Named figures and tests: of the data, or else of `known` figures or a printout."""
    if x is None and y is not None:
        raise LeastwiseError("invalid_arguments", "one_source")
    shared = {
        name: value for name, value in options.items() if name in ("x_name", "y_name", "confidence", "date_order")
    }
    asked = {"figures": figures, "known": known, "printout": printout, **shared}
    analysis, table = (None, None) if x is None else _analysed(x, y, options)
    found = found_for(validate(FiguresArguments, asked), analysis, table)
    steps = found.steps() if working else []
    result = found.result(steps)
    return result.shown_as(lambda: [*result.unanswered, *found.parts, *found.notices, Walkthrough(steps)])


def _settings(options: Options) -> Settings:
    is_named = isinstance(options.get("weights"), str | None)
    return Settings.of(validate(LimitArguments, options if is_named else {**options, "weights": _WEIGHTS}))


def _reading(options: Options) -> ReadOptions:
    return inputs.read_options(_settings(options))


def _numbered(count: int) -> list[str]:
    return [f"x{place}" for place in range(1, count + 1)]


def _predictors(x: Any, name: str | None) -> dict[str, Any]:
    """Each predictor's values, by its name. A name that is one of a frame's columns selects it."""
    columns = frames.named_columns(x)
    if not columns and getattr(x, "ndim", 1) == 2:
        columns = dict(zip(_numbered(x.shape[1]), x.T, strict=True))
    if len(columns) < 2:
        values, own_name = frames.one_column(columns or x, "x")
        return {name or own_name or "x": values}
    if name is None:
        return columns
    for heading, values in columns.items():
        if match_key(heading) == match_key(name):
            return {heading: values}
    raise LeastwiseError("invalid_arguments", "no_such_column", name=name, columns=listing(list(columns)))


def _analysis(x: Any, y: Values | None, options: Options) -> Analysis:
    return _analysed(x, y, options)[0]


def _analysed(x: Any, y: Values | None, options: Options) -> tuple[Analysis, Table]:
    settings = _settings(options)
    given = list((frames.named_columns(x) if y is None else _predictors(x, settings.x_name)).items())
    if not given:
        raise LeastwiseError("invalid_arguments", "one_source")
    count = len(given)
    if y is not None:
        given.append((settings.y_name or frames.one_column(y, "y")[1] or "y", y))
    if settings.weights == _WEIGHTS:
        given.append((_WEIGHTS.strip("`"), options["weights"]))
    columns = [(name, frames.one_column(values, name)[0]) for name, values in given]
    read = [(name, values if isinstance(values, Collection) else list(values)) for name, values in columns]
    size = len(read[min(count, len(read) - 1)][1])
    for _, values in read:
        if len(values) != size:
            raise LeastwiseError("length_mismatch", "length_mismatch", x=len(values), y=size)
    table = Table(tuple(read_values(name, values, _reading(options)) for name, values in read), size)
    if y is None:
        return inputs.analyse(settings, table), table
    return inputs.analyse_columns(settings, table, table.columns[:count], table.columns[count]), table
