"""Python's own containers as columns and cases: lists, arrays, mappings and data frames."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from leastwise.data.text import match_key
from leastwise.data.variable import Variable
from leastwise.problems import LeastwiseError
from leastwise_prompts import listing


def named_columns(values: Any) -> dict[str, Any]:
    """The columns of a mapping or a data frame, by name. Anything else has none."""
    names = values if isinstance(values, Mapping) else getattr(values, "columns", ())
    return {str(name): values[name] for name in names}


def one_column(values: Any, letter: str) -> tuple[Any, str | None]:
    """A column's values, and its own name if it has one. It may come as a frame or an array one column wide."""
    columns = named_columns(values)
    if len(columns) == 1:
        ((name, column),) = columns.items()
        return one_column(column, letter)[0], name
    if not columns and getattr(values, "ndim", 1) == 2 and values.shape[1] == 1:
        return values[:, 0], None
    # A set has no order, so its values cannot be paired with another column's.
    if columns or not _is_several(values) or isinstance(values, set | frozenset):
        raise LeastwiseError("invalid_arguments", "not_a_column", name=letter, kind=type(values).__name__)
    own_name = getattr(values, "name", None)
    return values, str(own_name) if own_name else None


def cases_of(asked: Any, names: Sequence[str], are_named: bool) -> list[list[object]]:
    """One list of values for each case, in the order of `names`. Labels are matched, wherever there are any."""
    if _is_labelled_row(asked, names):
        asked = dict(asked.items())
    if columns := named_columns(asked):
        chosen = [_each(column) for column in _matched(columns, names, are_named)]
        size = max(map(len, chosen))
        if any(len(column) not in (1, size) for column in chosen):
            raise LeastwiseError("invalid_arguments", "case_size", names=listing(list(names)))
        held = [column * size if len(column) == 1 else column for column in chosen]
        return [list(case) for case in zip(*held, strict=True)]
    cases = []
    for case in _each(asked):
        has_labels = isinstance(case, Mapping) or _is_labelled_row(case, names)
        cases += cases_of(case, names, are_named) if has_labels else [_each(case)]
    return cases


def _matched(columns: dict[str, Any], names: Sequence[str], are_named: bool) -> list[Any]:
    by_key = {_key(name): column for name, column in columns.items()}
    if all(name in columns or _key(name) in by_key for name in names):
        return [columns[name] if name in columns else by_key[_key(name)] for name in names]
    if not are_named and len(columns) == len(names):
        return list(columns.values())
    raise LeastwiseError("invalid_arguments", "other_labels", names=listing(list(names)), given=listing(list(columns)))


def _is_labelled_row(values: Any, names: Sequence[str]) -> bool:
    """One row of a pandas frame is a series whose labels are the columns' names."""
    if getattr(values, "ndim", None) != 1 or not hasattr(values, "keys"):
        return False
    return not {_key(str(label)) for label in values.keys()}.isdisjoint(map(_key, names))  # noqa: SIM118


def _key(name: str) -> str:
    return match_key(Variable(name).label)


def _is_several(values: object) -> bool:
    return isinstance(values, Iterable) and not isinstance(values, str | bytes) and getattr(values, "ndim", 1) > 0


def _each(values: Any) -> list[object]:
    return list(values) if _is_several(values) else [values]
