"""A study's filter as the conditions that it is made of, so that one can be added or lifted."""

import re
from collections.abc import Sequence

from leastwise.formula.parsing import parse
from leastwise.formula.tree import inputs_of, unknowns_of
from leastwise_assistant.study import Study

_ENCLOSED = re.compile(r'`[^`]*`|"[^"]*"|\([^()`"]*\)')


def subjects_of(condition: str, study: Study) -> set[int | str]:
    tree = parse(condition, study.variables)
    return {*inputs_of(tree), *unknowns_of(tree)}


def conditions_of(study: Study) -> list[str]:
    """Those that must all hold."""
    where = outside = study.where or ""
    while enclosed := _ENCLOSED.search(outside):
        outside = outside.replace(enclosed[0], "_" * len(enclosed[0]))
    if " or " in outside:
        return [where]
    return [where[slice(*found.span(1))] for found in re.finditer("(.+?)(?: and |$)", outside)]


def joined(conditions: Sequence[str]) -> str | None:
    is_open = [len(conditions) > 1 and " or " in part and not _ENCLOSED.fullmatch(part) for part in conditions]
    return " and ".join(f"({part})" if own else part for part, own in zip(conditions, is_open, strict=True)) or None


def narrowed(study: Study, where: str, leaves_out: bool = False) -> str | None:
    """A new condition replaces those on the same columns, and joins the others. One that leaves out only joins."""
    leaves_out = leaves_out or where.startswith("not (") or " != " in where or " not in " in where
    others = [part for part in conditions_of(study) if part != where]
    kept = [part for part in others if leaves_out or not subjects_of(part, study) & subjects_of(where, study)]
    return joined([*kept, where])
