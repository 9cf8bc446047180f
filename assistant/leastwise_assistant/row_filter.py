"""A study's filter as the conditions that it is made of, so that one can be added or lifted."""

from collections.abc import Sequence

from leastwise.formula.parsing import parse
from leastwise.formula.rows_aside import ENCLOSED, conditions_in
from leastwise.formula.tree import inputs_of, unknowns_of
from leastwise_assistant.study import Study


def subjects_of(condition: str, study: Study) -> set[int | str]:
    tree = parse(condition, study.variables)
    return {*inputs_of(tree), *unknowns_of(tree)}


def conditions_of(study: Study) -> list[str]:
    return conditions_in(study.where or "")


def joined(conditions: Sequence[str]) -> str | None:
    is_open = [len(conditions) > 1 and " or " in part and not ENCLOSED.fullmatch(part) for part in conditions]
    return " and ".join(f"({part})" if own else part for part, own in zip(conditions, is_open, strict=True)) or None


def narrowed(study: Study, where: str, leaves_out: bool = False) -> str | None:
    """A new condition replaces those on the same columns, and joins the others. One that leaves out only joins."""
    leaves_out = leaves_out or where.startswith("not (") or " != " in where or " not in " in where
    others = [part for part in conditions_of(study) if part != where]
    kept = [part for part in others if leaves_out or not subjects_of(part, study) & subjects_of(where, study)]
    return joined([*kept, where])
