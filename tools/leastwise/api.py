"""Fit, predict, solve and derive on lists, arrays or data-frame columns."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict, Unpack

from leastwise.data.dataset import usable
from leastwise.data.dates import DateOrder
from leastwise.data.numbers import spell
from leastwise.data.reader import ReadOptions, read_values
from leastwise.data.table import Series
from leastwise.data.text import match_key
from leastwise.infer.analysis import Analysis
from leastwise.model.choice import Method, ModelName
from leastwise.problems import LeastwiseError
from leastwise.render.lettering import Lettering
from leastwise.toolbox import answers, frames, inputs
from leastwise.toolbox.arguments import DeriveArguments, LimitArguments
from leastwise.toolbox.dispatch import validate
from leastwise.toolbox.results import DerivationResult, EstimatesResult, FitResult
from leastwise_prompts import listing

Values = Iterable[Any]
Predictors = Values | Mapping[str, Values]  # one column; or several, as a mapping or a data frame


class Options(TypedDict, total=False):
    x_name: str
    y_name: str
    model: ModelName
    degree: int
    intercept: bool
    method: Method
    confidence: float
    y_min: float
    y_max: float
    date_order: DateOrder
    decimal: Literal["point", "comma"]


def fit(x: Predictors, y: Values, **options: Unpack[Options]) -> FitResult:
    """The fitted model, with its statistics, checks and warnings."""
    return answers.fit_result(_analysis(x, y, options))


def predict(x: Predictors, y: Values, at: Values | float | str, **options: Unpack[Options]) -> EstimatesResult:
    """y at each value in `at`; with several predictors, at each row of a frame, mapping or list of lists."""
    analysis = _analysis(x, y, options)
    names = [variable.name for variable in analysis.data.x_variables]
    are_named = names not in (["x"], _numbered(len(names)))
    cases = [list(map(spell, case)) for case in frames.cases_of(at, names, are_named)]
    return answers.estimates_result(analysis, inputs.predictions(analysis, cases, _reading(options)))


def solve(x: Values, y: Values, targets: Values | float | str, **options: Unpack[Options]) -> EstimatesResult:
    """Every x at which the fit reaches each target."""
    analysis = _analysis(x, y, options)
    name = analysis.data.y_variable.name
    values = [spell(value) for case in frames.cases_of(targets, [name], name != "y") for value in case]
    return answers.estimates_result(analysis, inputs.solutions(analysis, values, _reading(options)))


def derive(
    x: Predictors | None = None, y: Values | None = None, lettering: Lettering = "a+bx", **options: Unpack[Options]
) -> DerivationResult:
    """The derivation in symbols and, given data, in its numbers too."""
    if (x is None) != (y is None):
        raise LeastwiseError("invalid_arguments", "one_source")
    analysis = None if x is None or y is None else _analysis(x, y, options)
    model = inputs.model_of(validate(LimitArguments, options))
    return answers.derivation_result(model, analysis, validate(DeriveArguments, {"lettering": lettering}).lettering)[0]


def _reading(options: Options) -> ReadOptions:
    return inputs.read_options(validate(LimitArguments, options))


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


def _series(name: str, values: Values, options: Options) -> Series:
    return usable(read_values(name, values, _reading(options)))


def _analysis(x: Any, y: Values, options: Options) -> Analysis:
    arguments = validate(LimitArguments, options)
    predictors = _predictors(x, arguments.x_name)
    xs = [_series(name, frames.one_column(values, name)[0], options) for name, values in predictors.items()]
    values, own_name = frames.one_column(y, "y")
    response = _series(arguments.y_name or own_name or "y", values, options)
    for series in xs:
        if len(series) != len(response):
            raise LeastwiseError("length_mismatch", "length_mismatch", x=len(series), y=len(response))
    return inputs.analyse_series(arguments, xs, response)
