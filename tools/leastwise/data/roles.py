"""Which of a table's columns are x, and which is y."""

import re
from collections.abc import Sequence

from leastwise.data.outcomes import says_yes_or_no
from leastwise.data.periods import joined_places
from leastwise.data.table import Series, Table, Unusable, names
from leastwise.limits import enforce
from leastwise.problems import AmbiguityError, LeastwiseError


def choose(table: Table, x_names: Sequence[str] = (), y_name: str | None = None) -> tuple[list[int], int]:
    """The places of the named columns. Whatever is not named must follow: of two usable columns, the first is x."""
    enforce("predictors", len(x_names))
    xs = [table.place_of(name) for name in x_names]
    y = [] if y_name is None else [table.place_of(y_name)]
    if set(xs) & set(y):
        raise LeastwiseError("invalid_arguments", "same_column", name=table.columns[y[0]].name)
    return (xs, y[0]) if xs and y else _completed(table, xs, y)


def _completed(table: Table, xs: list[int], y: list[int]) -> tuple[list[int], int]:
    """With x, y or both taken from the columns that were not named."""
    wanted = 1 if xs or y else 2
    unused = {place: column for place, column in enumerate(table.columns) if place not in (*xs, *y)}
    spare = [place for place, column in unused.items() if not _is_words(column)]
    spare = _with_one_time(table, spare, xs, y)
    varying = [place for place in spare if _varies(unused[place])]
    if len(varying) == wanted:
        spare = varying
    if not y and len(spare) == wanted - 1:
        answers = [place for place, column in unused.items() if _is_answer(column, xs)]
        if len(answers) == 1:
            return xs or spare, answers[0]
        if answers:
            raise _which_columns(table, sorted({*spare, *xs, *answers}))
    if len(spare) < wanted and not xs:
        spare = [place for place, column in unused.items() if _holds_groups(column)] + spare
    if len(spare) < wanted:
        raise _too_few_columns(table)
    if len(spare) > wanted:
        raise _which_columns(table, spare, named=[*xs, *y])
    if wanted == 2 and _is_calendar(unused[spare[1]]) and not _is_calendar(unused[spare[0]]):
        spare.reverse()
    if not y and _holds_groups(unused[spare[-1]]):
        raise LeastwiseError("unreadable_table", "too_few_columns", columns=names(table.columns))
    return xs or spare[:1], (y or spare)[-1]


def _with_one_time(table: Table, spare: list[int], xs: list[int], y: list[int]) -> list[int]:
    """A year and a season stand aside for the column that joins them, unless one of them was named."""
    if not (joined := joined_places(table.columns)):
        return spare
    period, parts = joined
    others = [place for place in spare if place not in (period, *parts)]
    if period in xs or set(parts) <= set(xs):
        return others
    if xs or {period, *parts} & set(y):
        return [place for place in spare if place != period]
    return [period, *others] if len(others) + len(y) <= 1 else spare


def _which_columns(table: Table, choices: list[int], named: Sequence[int] = ()) -> AmbiguityError:
    listed = names([table.columns[place] for place in sorted({*choices, *named})])
    return AmbiguityError("which_columns", "columns", [table.columns[place].name for place in choices], columns=listed)


def _too_few_columns(table: Table) -> LeastwiseError:
    """A column that holds digits but could not be read is the likelier cause."""
    for column in table.columns:
        if isinstance(column, Unusable) and re.search(r"\d", str(column.problem.facts.get("text"))):
            return column.problem
    return LeastwiseError("unreadable_table", "too_few_columns", columns=names(table.columns))


def _is_words(column: Series | Unusable) -> bool:
    return column.is_text if isinstance(column, Unusable) else column.variable.kind == "category"


def _holds_groups(column: Series | Unusable) -> bool:
    """Words that repeat, unlike the names of rows."""
    words = column.cells if isinstance(column, Unusable) else column
    return words is not None and _is_words(words) and 2 <= words.known.distinct(len(words)) <= len(words.known) * 2 // 3


def _is_answer(column: Series | Unusable, xs: Sequence[int]) -> bool:
    """A yes or no; or, once x is named, any two words."""
    words = column.cells if isinstance(column, Unusable) else column
    if words is None or not _is_words(words):
        return False
    return says_yes_or_no(words.variable) or (bool(xs) and len(words.variable.levels) == 2 and _holds_groups(words))


def _varies(column: Series | Unusable) -> bool:
    return isinstance(column, Unusable) or bool(column.known and column.known.span)


def _is_calendar(column: Series | Unusable) -> bool:
    return isinstance(column, Series) and column.variable.kind not in ("number", "category")
