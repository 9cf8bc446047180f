"""From a table to the rows and columns that a model is fitted to."""

from collections.abc import Sequence

from leastwise.data.dataset import Dataset
from leastwise.data.roles import choose
from leastwise.data.table import Series, Table, Unusable, variables_of
from leastwise.formula.computed import computed, refuse_unknowns
from leastwise.formula.filters import rows_where
from leastwise.formula.parsing import bound, parse
from leastwise.formula.tree import Operation, inputs_of, unknowns_of
from leastwise.model.formulas import read_formula
from leastwise.problems import LeastwiseError

Columns = Sequence[Series | Unusable]


def dataset_of(columns: Columns, xs: Sequence[int], y: int, weights: str | None, where: str | None) -> Dataset:
    spare = [column for place, column in enumerate(columns) if place not in (*xs, y)]
    words = [column if isinstance(column, Series) else column.cells for column in spare]
    return Dataset.of(
        [columns[place].usable() for place in xs],
        columns[y].usable(),
        weights=_weights(weights, columns, xs, y) if weights else None,
        where=(where, rows_where(where, columns, xs[0], y)) if where else None,
        spare_groups=[series for series in words if series and series.variable.kind == "category"],
    )


def _weights(text: str, columns: Columns, xs: Sequence[int], y: int) -> Series | None:
    """None for a rule in x or y, which the fit works out for itself."""
    variables = variables_of(columns)
    expression = bound(parse(text, variables), xs[0], y)
    refuse_unknowns(expression, text, variables)
    if set(inputs_of(expression)) <= {*xs, y}:
        return None
    return computed(expression, text, columns, text)


def roles_in(table: Table, formula: str | None, x_names: Sequence[str], y_name: str | None) -> tuple[list[int], int]:
    """The places of the predictors and of y: those that a formula names, or else those chosen."""
    if formula is None:
        return choose(table, x_names, y_name)
    variables = variables_of(table.columns)
    whole = parse(formula, variables)
    x = y = None
    if {"x", "y"} & set(unknowns_of(whole)):
        # Whichever side the formula names for itself helps to settle the other.
        left, right = (inputs_of(whole.left), inputs_of(whole.right)) if isinstance(whole, Operation) else ([], [])
        named_xs = [] if "x" in unknowns_of(whole) else [variables[place].name for place in right]
        chosen = [name for name in x_names if "~" in formula or not is_category(table.columns[table.place_of(name)])]
        (x, *_), y = choose(table, chosen or named_xs, y_name or next((variables[p].name for p in left), None))
    read = read_formula(formula, variables, x, y)
    # A category that an equation does not name asks for a curve for each group.
    groups = [p for p in map(table.place_of, x_names) if read.equation and is_category(table.columns[p])]
    for name, places in [
        *((name, (*read.xs, *groups)) for name in x_names),
        *([(y_name, (read.y,))] if y_name else []),
    ]:
        if table.place_of(name) not in places:
            raise LeastwiseError("invalid_arguments", "formula_and_columns", name=name)
    # `x` is always a dataset's first predictor.
    return [*sorted(read.xs, key=lambda place: "x" not in unknowns_of(whole) or place != x), *groups], read.y


def is_category(column: Series | Unusable) -> bool:
    return variables_of([column])[0].kind == "category"
