"""From a tool's settings to a table, a model and an analysis."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain

from leastwise.data.numbers import local_mark, read_number
from leastwise.data.reader import ReadOptions, read_file, read_text, read_values
from leastwise.data.table import Series, Table, Unusable, variables_of
from leastwise.data.text import one_line
from leastwise.data.values import read_asked, read_value
from leastwise.data.variable import Limits, Variable
from leastwise.formula.computed import defined, stacked
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.limits import enforce
from leastwise.model.choice import Model
from leastwise.model.formulas import read_formula
from leastwise.model.rows import dataset_of, is_category
from leastwise.problems import LeastwiseError
from leastwise.toolbox.headings import chosen_columns
from leastwise.toolbox.roots import Roots, allowed_path
from leastwise.toolbox.settings import Settings
from leastwise_prompts import listing

_CELLS_SEEN = 50
_LIKELY_NAME = re.compile(r"`[^`]+`|[^\W\d][\w. ]*")
_BETWEEN_SETTINGS = re.compile(r"(?:[,;]| and ) *(?=[^\W\d])")


def has_data(settings: Settings) -> bool:
    return any((settings.x, settings.y, settings.table, settings.file))


def read_options(settings: Settings) -> ReadOptions:
    named = [*settings.x_columns, settings.y_column, settings.x_name, settings.y_name]
    # Names help to find the table, so they are needed before any formula can be parsed.
    texts = filter(None, (settings.formula, settings.where, settings.weights))
    named += [name.strip("` ") for text in texts for name in _LIKELY_NAME.findall(text)]
    columns = tuple(name for name in named if name)
    return ReadOptions(settings.decimal, settings.date_order, settings.sheet, settings.missing_codes, columns)


def asking_options(settings: Settings, table: Table) -> ReadOptions:
    """How to read the values that are asked about: with a decimal comma, if the data is written with one."""
    options = read_options(settings)
    cells = chain(*table.preview, (settings.x or [])[:_CELLS_SEEN], (settings.y or [])[:_CELLS_SEEN])
    has_commas = any((number := read_number(cell)) and number.marks == (",",) for cell in cells)
    if options.decimal is None and (has_commas or local_mark() == ","):
        return replace(options, decimal="comma")
    return options


def load_table(settings: Settings, roots: Roots) -> Table:
    options = read_options(settings)
    match settings.x, settings.y, settings.table, settings.file:
        case None | [], None | [], str(text), None:
            return read_text(text, options)
        case None | [], None | [], None, str(file):
            return read_file(allowed_path(file, roots), options)
        case list(x), list(y), None, None:
            if settings.x_columns or settings.y_column or settings.sheet:
                raise LeastwiseError("invalid_arguments", "columns_need_table")
            if len(x) != len(y):
                raise LeastwiseError("length_mismatch", "length_mismatch", x=len(x), y=len(y))
            if not x:
                raise LeastwiseError("too_few_points", "too_few_points", needed=2, n=0)
            columns = (
                read_values(settings.x_name or "x", x, options),
                read_values(settings.y_name or "y", y, options),
            )
            return Table(columns, len(x))
    names_columns = any(read_number(cell) is None for cell in [*(settings.x or [])[:1], *(settings.y or [])[:1]])
    if names_columns and len(settings.y or []) < 2 and (settings.table or settings.file):
        raise LeastwiseError("invalid_arguments", "names_in_arrays")
    raise LeastwiseError("invalid_arguments", "one_source")


def model_of(settings: Settings) -> Model:
    return Model.of(
        settings.model,
        settings.degree,
        settings.intercept,
        settings.method,
        settings.formula,
        settings.weights,
        tuple(_fixed(text) for texts in settings.fixed for text in _BETWEEN_SETTINGS.split(texts)),
    )


def _fixed(text: str) -> tuple[str, Fraction]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not name or not value:
        raise LeastwiseError("invalid_arguments", "fixed_kind", text=one_line(text))
    return one_line(name), read_value(value.removesuffix("%"), Variable(one_line(name)), None)


def numbers_of(name: str, texts: Sequence[str]) -> list[Fraction]:
    """Plain numbers, which may be percentages or come as a list in one string."""
    numbers = []
    enforce("estimates", len(texts))
    for text in texts:
        numbers += [number_of(name, text)] if text.endswith("%") else read_asked([text], Variable(name), None)
    return numbers


def number_of(name: str, text: str) -> Fraction:
    if text.endswith("%"):
        return read_value(text.removesuffix("%"), Variable(name), None) / 100
    return read_value(text, Variable(name), None)


def confidence_of(level: Fraction) -> float:
    """A share, or a percentage from 50 up."""
    share = float(level / 100 if level >= 50 else level)
    if not 1e-6 < share < 1:
        raise LeastwiseError("invalid_arguments", "bad_confidence")
    return share


def analyse(settings: Settings, table: Table) -> Analysis:
    if settings.x:
        return analyse_columns(settings, table, table.columns[:1], table.columns[1])
    for definition in settings.computed:
        table = replace(table, columns=(*table.columns, defined(definition, table.columns)))
    if settings.replicates:
        table = _stacked(table, settings.replicates)
        settings = replace(settings, y_column=table.columns[-1].name)
    return _analysis(settings, *chosen_columns(settings, table))


def analyse_columns(
    settings: Settings, table: Table, xs: Sequence[Series | Unusable], y: Series | Unusable
) -> Analysis:
    """For columns that came one by one, and so need no choosing unless a formula does it."""
    if settings.computed or settings.replicates:
        raise LeastwiseError("invalid_arguments", "columns_need_table")
    x_places, y_place = [table.columns.index(x) for x in xs], table.columns.index(y)
    if settings.formula:
        formula = read_formula(settings.formula, variables_of(table.columns), x_places[0], y_place)
        groups = [place for place in x_places if formula.equation and is_category(table.columns[place])]
        x_places, y_place = [*formula.xs, *groups], formula.y
    return _analysis(settings, list(table.columns), x_places, y_place)


def _stacked(table: Table, names: Sequence[str]) -> Table:
    replicates = [table.find(name).usable() for name in names]
    usable = [column.usable() for column in table.columns if isinstance(column, Series) or column.cells]
    columns = stacked(usable, [usable.index(series) for series in replicates])
    return Table(tuple(columns), len(columns[0]))


def _analysis(settings: Settings, columns: list[Series | Unusable], xs: Sequence[int], y: int) -> Analysis:
    model, confidence = model_of(settings), confidence_of(number_of("confidence", settings.confidence))
    if settings.y_min or settings.y_max:
        series = columns[y].usable()
        low, high = (
            None if end is None else read_value(end, series.variable, None) for end in (settings.y_min, settings.y_max)
        )
        columns[y] = replace(series, variable=replace(series.variable, limits=Limits(low, high)))
    return Analysis(dataset_of(columns, xs, y, model.weights, settings.where), model, confidence)


def predictions(analysis: Analysis, cases: Sequence[Sequence[str]], options: ReadOptions) -> list[Estimate]:
    enforce("estimates", len(cases))
    data = analysis.data
    if any(len(case) != len(data.xs) for case in cases):
        raise LeastwiseError("invalid_arguments", "case_size", names=listing([v.label for v in data.x_variables]))
    columns = [
        read_asked([case[place] for case in cases], variable, x, options.date_order, options.mark, not data.several)
        for place, (variable, x) in enumerate(zip(data.x_variables, data.xs, strict=True))
    ]
    return [analysis.predict(case) for case in zip(*columns, strict=True)]


def solutions(
    analysis: Analysis,
    targets: Sequence[str],
    options: ReadOptions,
    readings: Sequence[str] = (),
    case: Sequence[str] = (),
) -> list[Estimate]:
    """For each target, and then for the mean of the readings. `case` is blank where x is to be found."""
    data = analysis.data
    if case and len(case) != len(data.xs):
        raise LeastwiseError("invalid_arguments", "case_size", names=listing([v.label for v in data.x_variables]))
    held = {
        place: read_value(text, data.x_variables[place], data.xs[place], options.date_order, options.mark)
        for place, text in enumerate(case)
        if text.strip() not in ("", "?")
    }
    values, read = (
        read_asked(texts, data.y_variable, data.y, options.date_order, options.mark) for texts in (targets, readings)
    )
    estimates = [estimate for value in values for estimate in analysis.solve(value, held)]
    return estimates + analysis.solve(sum(read, Fraction(0)) / len(read), held, len(read)) if read else estimates
