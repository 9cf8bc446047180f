"""Choosing a table's columns. x_name and y_name select a column that they name, and otherwise label the one chosen."""

import re

from leastwise.data.periods import are_side_by_side, as_one_time
from leastwise.data.table import Series, Table, Unusable
from leastwise.data.text import match_key, one_line
from leastwise.data.variable import Variable
from leastwise.model.choice import SEASONAL
from leastwise.model.rows import roles_in
from leastwise.problems import LeastwiseError
from leastwise.toolbox.settings import Settings


def chosen_columns(settings: Settings, table: Table) -> tuple[list[Series | Unusable], list[int], int]:
    """The table's columns under any names given, and the places of the predictors and of y."""
    x_heading, y_heading = (_heading_named(name, table) for name in (settings.x_name, settings.y_name))
    x_columns = settings.x_columns or ([x_heading] if x_heading else [])
    xs, y_place = roles_in(table, settings.formula, x_columns, settings.y_column or y_heading)
    if settings.model in (None, SEASONAL) and not (settings.formula or settings.degree):
        xs = as_one_time(table.columns, xs) if are_side_by_side(table.columns, xs) else xs
    columns = list(table.columns)
    x, y = columns[xs[0]].usable(), columns[y_place].usable()
    if not settings.x_columns and not x_heading:
        _refuse_crossed(settings.x_name, x, y)
    if not settings.y_column and not y_heading:
        _refuse_crossed(settings.y_name, y, x)
    columns[xs[0]], columns[y_place] = (
        _labelled(x, settings.x_name, x_heading),
        _labelled(y, settings.y_name, y_heading),
    )
    return columns, xs, y_place


def _heading_named(name: str | None, table: Table) -> str | None:
    """The heading that is this name, but for case, spacing and a unit."""
    if not name or not table.has_header:
        return None
    for key in (str, match_key, _label_key):
        found = [column.name for column in table.columns if key(column.name) == key(name)]
        if len(found) == 1:
            return found[0]
    return None


def _label_key(name: str) -> str:
    return match_key(Variable(one_line(name)).label)


def _refuse_crossed(name: str | None, own: Series, other: Series) -> None:
    """With "weight_kg,height_cm", calling the first column "height" is hardly meant."""
    words = _words(name or "")
    if len(words & _words(other.name)) > len(words & _words(own.name)):
        raise _crossed(name or "", own, other.name)


def _words(name: str) -> set[str]:
    words = re.findall(r"[^\W\d_]{3,}", Variable(one_line(name)).label.casefold())
    return {word.removesuffix("s") for word in words}


def _labelled(series: Series, name: str | None, heading: str | None) -> Series:
    if not name:
        return series
    if heading is None:
        return series.named(name)
    if heading != series.name:
        raise _crossed(name, series, heading)
    given, own = Variable(one_line(name)), series.variable
    if given.label == given.name:
        return series
    if own.label != own.name and (given.unit, given.measure.scale) != (own.unit, own.measure.scale):
        raise LeastwiseError("invalid_arguments", "other_heading_unit", name=given.name, column=own.name)
    return series.named(name)


def _crossed(name: str, chosen: Series, heading: str) -> LeastwiseError:
    return LeastwiseError("invalid_arguments", "crossed_name", name=one_line(name), chosen=chosen.name, heading=heading)
