"""One value that is asked about, read on a variable's own scale."""

import math
import re
from fractions import Fraction

from leastwise.data.column import Column
from leastwise.data.dates import DateOrder, first_day, month_of, read_moment
from leastwise.data.numbers import Mark, read_number
from leastwise.data.text import one_line
from leastwise.data.units import conversion, find_unit, scale_word
from leastwise.data.variable import Variable
from leastwise.problems import AmbiguityError, LeastwiseError


def read_value(
    text: str, variable: Variable, column: Column | None, order: DateOrder | None = None, mark: Mark | None = None
) -> Fraction:
    """One value to predict at or solve for, on the variable's own scale."""
    if moment := read_moment(text):
        moment = moment.settled(order or variable.date_order)
    if moment and moment.kind == "month" and variable.kind in ("month", "month_year") and column:
        return next_month(int(moment.value("dmy")), column)
    if moment and moment.kind == variable.kind:
        if moment.in_doubt:
            raise AmbiguityError("date_order", "date_order", ["dmy", "mdy"], column=variable.label, text=text)
        return moment.value(order or "dmy") - variable.origin
    if moment and (moment.kind, variable.kind) == ("month_year", "date"):
        return first_day(moment.value("dmy")) - variable.origin
    written = None if moment else read_number(text)
    # A bare number counts days or months, but one that is a year near the data's was hardly meant so.
    if not written or _is_its_year(text, variable, column):
        raise LeastwiseError("invalid_arguments", f"not_a_{variable.kind}", text=one_line(text), name=variable.label)
    value = written.value(mark or ".")
    near = [column and abs(written.value(either) - column.low) < 20 * column.span for either in written.marks]
    if not mark and near == [False, True]:
        raise AmbiguityError("which_mark", "decimal", ["point", "comma"], column=variable.label, text=text)
    if scale := scale_word(written.suffix):
        return value * scale / variable.measure.scale
    unit = find_unit(written.suffix)
    if written.suffix == "%" and holds_shares(variable, column):
        return value / 100
    if (
        not written.suffix
        or unit == variable.unit is not None
        or written.suffix.lower() in re.split(r"[ ()\[\]]", variable.name.lower())
    ):
        return value
    if unit and variable.unit and unit.dimension == "time" and (factor := conversion(unit, variable.unit)):
        return value * factor
    raise LeastwiseError("invalid_arguments", "other_unit", text=one_line(text), name=variable.name)


def _is_its_year(text: str, variable: Variable, column: Column | None) -> bool:
    if variable.kind not in ("date", "month_year") or not column or not re.fullmatch(r"\d{4}", text.strip()):
        return False
    end = column.high + variable.origin
    year = (month_of(end) if variable.kind == "date" else end) // 12
    return abs(int(text) - year) <= 30 and int(text) > 2 * column.high


def holds_shares(variable: Variable, column: Column | None) -> bool:
    """Whether 20% would be 0.2 here, as it is in a spreadsheet's percentage cells."""
    return not variable.measure.text and bool(column and max(column.high, -column.low) <= 1)


def next_month(month: int, column: Column) -> Fraction:
    """A bare month name: its first turn since the data began or, with over a year of data, in its last year."""
    start = math.floor(column.low) if column.span < 12 else (math.floor(column.high) - 1) // 12 * 12 + 1
    return Fraction(start + (month - start) % 12)
