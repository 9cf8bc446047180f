"""Rows that are left out one by one: the last clause of a filter such as `year > 2000 and row not in (3, 7)`."""

import re
from bisect import bisect_left
from collections.abc import Collection, Sequence
from typing import NamedTuple

from leastwise.data.variable import Variable
from leastwise.formula.tokens import tokens_of
from leastwise.problems import LeastwiseError

_SPELLINGS = ("row", "rows")
ENCLOSED = re.compile(r'`[^`]*`|"[^"]*"|\([^()`"]*\)')
_OPENING = ["NAME", "NOT", "IN", "OPEN"]


class Split(NamedTuple):
    rest: str | None
    rows: frozenset[int]  # counted from 0


def split_filter(where: str | None, variables: Sequence[Variable]) -> Split:
    tokens = tokens_of(where, variables) if where else []
    kinds = [token.kind for token in tokens]
    start = max((place + 1 for place, kind in enumerate(kinds) if kind == "AND"), default=0)
    clause, listed = tokens[start:], tokens[start + len(_OPENING) : -1 : 2]
    is_list = (
        [token.kind for token in clause[: len(_OPENING)]] == _OPENING
        and clause[0].value in _SPELLINGS
        and kinds[start + len(_OPENING) :] == [*["NUMBER", "COMMA"] * (len(listed) - 1), "NUMBER", "CLOSE"]
        and all(token.value.isdecimal() for token in listed)
    )
    if not (where and is_list) or _has_loose_or(kinds):
        return Split(where, frozenset())
    rest = where[: tokens[start - 1].start].strip() if start else None
    return Split(rest, frozenset(int(token.value) - 1 for token in listed))


def joined_filter(rest: str | None, rows: Collection[int], variables: Sequence[Variable]) -> str | None:
    if not rows:
        return rest
    # A column may have taken the word.
    word = next((word for word in _SPELLINGS if tokens_of(word, variables)[0].kind == "NAME"), None)
    if word is None:
        raise LeastwiseError("invalid_arguments", "row_is_a_column")
    clause = f"{word} not in ({', '.join(str(row + 1) for row in sorted(rows))})"
    if rest is None:
        return clause
    is_loose = _has_loose_or([token.kind for token in tokens_of(rest, variables)])
    return f"({rest}) and {clause}" if is_loose else f"{rest} and {clause}"


def conditions_in(where: str) -> list[str]:
    """Those that must all hold."""
    outside = where
    while enclosed := ENCLOSED.search(outside):
        outside = outside.replace(enclosed[0], "_" * len(enclosed[0]))
    if " or " in outside:
        return [where]
    return [where[slice(*found.span(1))] for found in re.finditer("(.+?)(?: and |$)", outside)]


def after_removal(where: str | None, removed: Sequence[int], variables: Sequence[Variable]) -> str | None:
    """The filter that leaves out the same rows, once these have gone and the later ones have moved up."""
    rest, rows = split_filter(where, variables)
    gone = sorted(set(removed))
    return joined_filter(rest, [row - bisect_left(gone, row) for row in rows.difference(gone)], variables)


def _has_loose_or(kinds: Sequence[str]) -> bool:
    """Whether an "or" stands outside every bracket."""
    return any(kind == "OR" and kinds[:at].count("OPEN") == kinds[:at].count("CLOSE") for at, kind in enumerate(kinds))
