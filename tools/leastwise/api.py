"""Fit, predict, solve and derive on lists, arrays or data-frame columns."""

from collections.abc import Iterable, Mapping
from typing import Any, TypedDict, Unpack

from leastwise.data.dataset import usable
from leastwise.data.numbers import spell
from leastwise.data.reader import UNDECIDED, read_values
from leastwise.data.table import Series
from leastwise.infer.analysis import Analysis
from leastwise.model.choice import Method, ModelName
from leastwise.problems import LeastwiseError
from leastwise.render.lettering import Lettering
from leastwise.toolbox import answers, inputs
from leastwise.toolbox.arguments import DeriveArguments, LimitArguments
from leastwise.toolbox.dispatch import validate
from leastwise.toolbox.results import DerivationResult, EstimatesResult, FitResult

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


def fit(x: Predictors, y: Values, **options: Unpack[Options]) -> FitResult:
    """The fitted model, with its statistics, checks and warnings."""
    return answers.fit_result(_analysis(x, y, options))


def predict(x: Predictors, y: Values, at: Values | float | str, **options: Unpack[Options]) -> EstimatesResult:
    """y at each value in `at`; with several predictors, at each sequence of values."""
    analysis = _analysis(x, y, options)
    cases = [[spell(value) for value in _each(case)] for case in _each(at)]
    return answers.estimates_result(analysis, inputs.predictions(analysis, cases, UNDECIDED))


def solve(x: Values, y: Values, targets: Values | float | str, **options: Unpack[Options]) -> EstimatesResult:
    """Every x at which the fit reaches each target."""
    analysis = _analysis(x, y, options)
    return answers.estimates_result(analysis, inputs.solutions(analysis, list(map(spell, _each(targets))), UNDECIDED))


def derive(
    x: Predictors | None = None, y: Values | None = None, lettering: Lettering = "a+bx", **options: Unpack[Options]
) -> DerivationResult:
    """The derivation in symbols and, given data, in its numbers too."""
    if (x is None) != (y is None):
        raise LeastwiseError("invalid_arguments", "one_source")
    analysis = None if x is None or y is None else _analysis(x, y, options)
    model = inputs.model_of(validate(LimitArguments, options))
    return answers.derivation_result(model, analysis, validate(DeriveArguments, {"lettering": lettering}).lettering)[0]


def _each(values: object) -> list[object]:
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def _series(values: Any, given_name: str | None, letter: str) -> Series:
    return usable(read_values(given_name or str(getattr(values, "name", None) or letter), values))


def _analysis(x: Any, y: Values, options: Options) -> Analysis:
    arguments = validate(LimitArguments, options)
    if names := list(x if isinstance(x, Mapping) else getattr(x, "columns", ())):
        xs = [_series(x[name], str(name), "x") for name in names]
    elif getattr(x, "ndim", 1) == 2:
        xs = [_series(column, None, f"x{place}") for place, column in enumerate(x.T, 1)]
    else:
        xs = [_series(x, arguments.x_name, "x")]
    response = _series(y, arguments.y_name, "y")
    for series in xs:
        if len(series) != len(response):
            raise LeastwiseError("length_mismatch", "length_mismatch", x=len(series), y=len(response))
    return inputs.analyse_series(arguments, xs, response)
