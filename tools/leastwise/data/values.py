"""Values that are asked about, read on a variable's own scale."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from leastwise.data.column import Column
from leastwise.data.dates import DateOrder, Moment, first_day, month_of, read_moment, read_yearless
from leastwise.data.durations import read_duration
from leastwise.data.numbers import Mark, read_fraction, read_number
from leastwise.data.text import level_key, one_line
from leastwise.data.units import conversion, find_unit, scale_word
from leastwise.data.variable import Variable
from leastwise.limits import enforce
from leastwise.problems import AmbiguityError, LeastwiseError
from leastwise_prompts import listing

_NEAR_SPANS = 20  # a value within this many of the data's widths could well be meant
_MONTHS_AHEAD = 6  # in a list, a month that is sooner than this after the one before follows it


def read_asked(
    texts: Sequence[str],
    variable: Variable,
    column: Column | None,
    order: DateOrder | None = None,
    mark: Mark | None = None,
    may_be_lists: bool = True,
) -> list[Fraction]:
    """The values in a list of them. Month names run on past December, and one text may hold several values."""
    enforce("estimates", len(texts))
    if may_be_lists:
        texts = [part for text in texts for part in _listed_in(text, variable, column, mark)]
        enforce("estimates", len(texts))
    values: list[Fraction] = []
    for text in texts:
        value = read_value(text, variable, column, order, mark)
        moment = read_moment(text)
        if values and column and moment and moment.kind == "month":
            value = month_after(values[-1], value, column)
        values.append(value)
    return values


def month_after(previous: Fraction, month: Fraction, column: Column) -> Fraction:
    """A month name's turn in a list. Once past the data, the list goes back into it only by counting backwards."""
    ahead = (month - previous) % 12
    if previous <= column.high:
        return previous + ahead if ahead < _MONTHS_AHEAD else month
    behind = previous + ahead - 12
    counts_back = ahead == 11 or (ahead > _MONTHS_AHEAD and behind > column.high)
    return behind if counts_back else previous + ahead


def _listed_in(text: str, variable: Variable, column: Column | None, mark: Mark | None) -> list[str]:
    """ "7, 8" is two values and "1,500" is one, but "7,8" could be either."""
    if read_moment(text) or variable.kind == "category":
        return [text]
    written = read_number(text)
    parts = [part.strip() for part in text.split(";" if ";" in text else ",") if part.strip()] or [text]
    if written is None or (written.marks == (",",) and mark == "."):
        return parts
    if written.marks == (",",):
        is_in_doubt = mark is None and "." not in written.digits
    else:
        groups = [read_number(group) for group in re.split("[, ]", text) if not group.startswith("0")]
        groups_are_near = len(groups) > 1 and all(group and _is_near(group.value(), column) for group in groups)
        is_in_doubt = groups_are_near and not any(_is_near(written.value(m), column) for m in written.marks)
    if is_in_doubt:
        raise LeastwiseError("invalid_arguments", "one_or_several", text=one_line(text), name=variable.label)
    return [text]


def _is_near(value: Fraction, column: Column | None) -> bool:
    return bool(column and abs(value - column.low) < _NEAR_SPANS * column.span)


def read_value(
    text: str, variable: Variable, column: Column | None, order: DateOrder | None = None, mark: Mark | None = None
) -> Fraction:
    """One value to predict at or solve for, on the variable's own scale."""
    if variable.kind == "category":
        return level_of(text, variable)
    if moment := read_moment(text) or _packed_moment(text, variable):
        return _moment_value(moment.settled(order or variable.date_order), text, variable, column)
    if variable.kind == "date" and column and (yearless := read_yearless(text)):
        return _next_day(*yearless, variable, column)
    if (year := _first_year(text, variable, column)) is not None:
        return year
    if (plain := _fraction_or_duration(text, variable)) is not None:
        says_its_half = variable.cycle == 12 and text.rstrip(". ").lower().endswith("m")
        return plain if says_its_half else nearest_turn(plain, variable, column)
    written = read_number(_unit_last(text, variable))
    # A bare number counts days or months, but one that is a year near the data's was hardly meant so.
    if not written or _is_its_year(text, variable, column):
        raise _wrong_kind(text, variable)
    near = [_is_near(written.value(either), column) for either in written.marks]
    if not mark and near == [False, True]:
        raise AmbiguityError("which_mark", "decimal", ["point", "comma"], column=variable.label, text=text)
    if (worth := _worth_of(written.suffix, variable, column)) is None:
        raise LeastwiseError("invalid_arguments", "other_unit", text=one_line(text), name=variable.name)
    return nearest_turn(written.value(mark or ".") * worth, variable, column)


def nearest_turn(value: Fraction, variable: Variable, column: Column | None) -> Fraction:
    """After hours 22, 23, 0 and 1, which count as 22 to 25, a 3 is 27."""
    cycle = variable.cycle
    if not cycle or not column or not 0 <= value <= cycle or value >= column.low:
        return value
    before = value + (column.low - value) // cycle * cycle
    return before if column.low - before < before + cycle - column.high else before + cycle


def _first_year(text: str, variable: Variable, column: Column | None) -> Fraction | None:
    """Among years, 2023/24 and 23/24 are no fractions."""
    season = re.fullmatch(r"(\d\d)?(\d\d) ?[-/–] ?(?:\d\d)?(\d\d)", text.strip())
    if not season or (int(season[2]) + 1) % 100 != int(season[3]) or variable.kind != "number":
        return None
    if not column or not 1500 < column.low <= column.high < 2500:
        return None
    return nearest_turn(Fraction(f"{season[1] or ''}{season[2]}"), replace(variable, cycle=100), column)


def _wrong_kind(text: str, variable: Variable) -> LeastwiseError:
    return LeastwiseError("invalid_arguments", f"not_a_{variable.kind}", text=one_line(text), name=variable.label)


def _moment_value(moment: Moment, text: str, variable: Variable, column: Column | None) -> Fraction:
    if moment.kind == "month" and variable.kind in ("month", "month_year") and column:
        return next_month(int(moment.value("dmy")), column)
    if moment.kind == variable.kind:
        if moment.in_doubt:
            raise AmbiguityError("date_order", "date_order", ["dmy", "mdy"], column=variable.label, text=text)
        return moment.value("dmy") - variable.origin
    if (moment.kind, variable.kind) == ("month_year", "date"):
        return first_day(moment.value("dmy")) - variable.origin
    raise _wrong_kind(text, variable)


def _worth_of(suffix: str, variable: Variable, column: Column | None) -> Fraction | None:
    """What the word after a number multiplies it by. None for a unit that is not the variable's."""
    if scale := scale_word(suffix):
        return Fraction(scale) / variable.measure.scale
    if suffix == "%" and holds_shares(variable, column):
        return Fraction(1, 100)
    unit = find_unit(suffix)
    is_in_name = suffix.lower() in re.split(r"[ ()\[\]]", variable.name.lower())
    if not suffix or is_in_name or (unit and unit == variable.unit):
        return Fraction(1)
    return conversion(unit, variable.unit) if unit and variable.unit and unit.dimension == "time" else None


def _fraction_or_duration(text: str, variable: Variable) -> Fraction | None:
    if variable.kind != "number":
        return None
    duration = read_duration(text) if ":" in text else None
    return duration.in_unit(variable.unit) if duration else read_fraction(text)


def level_of(text: str, variable: Variable) -> Fraction:
    keys = [level_key(level) for level in variable.levels]
    if level_key(text) not in keys:
        levels = listing([f'"{level}"' for level in variable.levels[:30]])
        raise LeastwiseError(
            "invalid_arguments", "no_such_group", text=one_line(text), name=variable.label, levels=levels
        )
    return Fraction(keys.index(level_key(text)))


def _packed_moment(text: str, variable: Variable) -> Moment | None:
    """Among dates, 202409 and 20240930 are no counts of months or days."""
    packed = re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)?", text.strip())
    if not packed or variable.kind not in ("date", "month_year"):
        return None
    if moment := read_moment("-".join(filter(None, packed.groups()))):
        return moment
    raise LeastwiseError("invalid_arguments", f"not_a_{variable.kind}", text=one_line(text), name=variable.label)


def _unit_last(text: str, variable: Variable) -> str:
    """ "Week 9" as "9 week", where that is what the variable counts."""
    counted = re.fullmatch(r"([^\W\d_]+) ?(\d+)", text.strip())
    if counted and variable.kind == "number" and (unit := find_unit(counted[1])) and unit == variable.unit:
        return f"{counted[2]} {counted[1]}"
    return text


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


def _next_day(month: int, day: int, variable: Variable, column: Column) -> Fraction:
    """A date with no year, by the same rule."""
    low, high = column.low + variable.origin, column.high + variable.origin
    start = math.floor(low) if column.span < 365 else first_day(Fraction((month_of(high) - 1) // 12 * 12 + 1))
    year = (month_of(Fraction(start)) - 1) // 12
    # The 29th of February may be eight years away.
    turns = (read_moment(f"{later}-{month:02}-{day:02}") for later in range(year, year + 9))
    days = [moment.value("dmy") for moment in turns if moment and moment.value("dmy") >= start]
    if not days:
        raise LeastwiseError("invalid_arguments", "not_a_date", text=f"{day}.{month}.", name=variable.label)
    return days[0] - variable.origin
