"""From a tool's arguments to a table, a model and an analysis."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from leastwise.data.dataset import Dataset, choose, usable
from leastwise.data.reader import ReadOptions, read_file, read_text, read_values
from leastwise.data.table import Series, Table
from leastwise.data.values import read_value
from leastwise.data.variable import Limits, Variable
from leastwise.infer.analysis import Analysis, Estimate
from leastwise.limits import enforce
from leastwise.model.choice import Model
from leastwise.problems import LeastwiseError
from leastwise.toolbox.arguments import FitArguments, LimitArguments, TableArguments
from leastwise_prompts import listing


def allowed_path(file: str, roots: Sequence[Path]) -> Path:
    """The file with its links resolved, if that lies inside a root. A relative path starts from a root."""
    if not roots:
        raise LeastwiseError("file_not_allowed", "no_root")
    try:
        folders = [root.resolve() for root in roots]
        paths = [(folder / file).resolve() for folder in [*folders, Path.cwd()]]
        inside = [path for path in paths if any(path.is_relative_to(folder) for folder in folders)]
        found = next((path for path in inside if path.exists()), inside[0] if inside else None)
    except (OSError, ValueError, RuntimeError):
        found = None
    if found is None:
        raise LeastwiseError("file_not_allowed", "outside_roots", roots=listing([str(root) for root in roots]))
    return found


def has_data(arguments: TableArguments) -> bool:
    return any(source is not None for source in (arguments.x, arguments.y, arguments.table, arguments.file))


def read_options(arguments: TableArguments) -> ReadOptions:
    return ReadOptions(arguments.decimal, arguments.date_order, arguments.sheet)


def load_table(arguments: TableArguments, roots: Sequence[Path]) -> Table:
    options = read_options(arguments)
    match arguments.x, arguments.y, arguments.table, arguments.file:
        case None, None, str(text), None:
            return read_text(text, options)
        case None, None, None, str(file):
            return read_file(allowed_path(file, roots), options)
        case list(x), list(y), None, None:
            if arguments.x_columns or arguments.y_column or arguments.sheet:
                raise LeastwiseError("invalid_arguments", "columns_need_table")
            if len(x) != len(y):
                raise LeastwiseError("length_mismatch", "length_mismatch", x=len(x), y=len(y))
            if not x:
                raise LeastwiseError("too_few_points", "too_few_points", needed=2, n=0)
            columns = (
                read_values(arguments.x_name or "x", x, options),
                read_values(arguments.y_name or "y", y, options),
            )
            return Table(columns, len(x))
    raise LeastwiseError("invalid_arguments", "one_source")


def model_of(arguments: FitArguments) -> Model:
    return Model.of(arguments.model, arguments.degree, arguments.intercept, arguments.method)


def number_of(name: str, text: str) -> Fraction:
    return read_value(text.removesuffix("%"), Variable(name), None) / (100 if text.endswith("%") else 1)


def confidence_of(level: Fraction) -> float:
    """A share, or a percentage from 50 up."""
    share = float(level / 100 if level >= 50 else level)
    if not 1e-6 < share < 1:
        raise LeastwiseError("invalid_arguments", "bad_confidence")
    return share


def analyse(arguments: FitArguments, table: Table) -> Analysis:
    if arguments.x is not None:
        return analyse_series(arguments, [usable(table.columns[0])], usable(table.columns[1]))
    (x, *others), y = choose(table, arguments.x_columns or (), arguments.y_column)
    return analyse_series(arguments, [_renamed(x, arguments.x_name), *others], _renamed(y, arguments.y_name))


def analyse_series(arguments: FitArguments, xs: Sequence[Series], y: Series) -> Analysis:
    model, confidence = model_of(arguments), confidence_of(number_of("confidence", arguments.confidence))
    if isinstance(arguments, LimitArguments):
        low, high = (
            None if end is None else read_value(end, y.variable, None) for end in (arguments.y_min, arguments.y_max)
        )
        y = replace(y, variable=replace(y.variable, limits=Limits(low, high)))
    return Analysis(Dataset.of(xs, y), model, confidence)


def _renamed(series: Series, name: str | None) -> Series:
    return series.named(name) if name else series


def predictions(analysis: Analysis, cases: Sequence[Sequence[str]], options: ReadOptions) -> list[Estimate]:
    enforce("estimates", len(cases))
    data = analysis.data
    if any(len(case) != len(data.xs) for case in cases):
        raise LeastwiseError("invalid_arguments", "case_size", names=listing([v.label for v in data.x_variables]))
    readers = list(zip(data.x_variables, data.xs, strict=True))
    return [
        analysis.predict(
            tuple(
                read_value(t, v, x, options.date_order, options.mark) for t, (v, x) in zip(case, readers, strict=True)
            )
        )
        for case in cases
    ]


def solutions(analysis: Analysis, targets: Sequence[str], options: ReadOptions) -> list[Estimate]:
    enforce("estimates", len(targets))
    data = analysis.data
    values = [read_value(text, data.y_variable, data.y, options.date_order, options.mark) for text in targets]
    return [estimate for value in values for estimate in analysis.solve(value)]
