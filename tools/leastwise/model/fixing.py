"""The unknowns that someone has given values."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from leastwise.data.text import match_key
from leastwise.formula.tree import Expression, Negative, Number, Operation, filled_in, rebuilt
from leastwise.model.choice import Model, family_of
from leastwise.problems import LeastwiseError
from leastwise_prompts import listing, lookup


def fixed_values(model: Model, unknowns: Sequence[str]) -> dict[str, Fraction]:
    """By the names that the equation uses."""
    fixed: dict[str, Fraction] = {}
    for spelling, value in model.fixed:
        if (name := unknown_called(spelling, model, unknowns)) is None:
            raise LeastwiseError("invalid_arguments", "no_such_unknown", name=spelling, unknowns=listing([*unknowns]))
        if fixed.setdefault(name, value) != value:
            raise LeastwiseError("invalid_arguments", "fixed_twice", name=name)
        if value <= 0 and name in family_of(model).positive:
            raise LeastwiseError("invalid_arguments", "fixed_sign", name=name)
    if len(fixed) == len(unknowns):
        raise LeastwiseError("invalid_arguments", "all_fixed")
    return fixed


def with_values(equation: Expression, fixed: Mapping[str, Fraction]) -> Expression:
    """Without the zeros and ones that change nothing."""
    return rebuilt(filled_in(equation, fixed), _shortened) if fixed else equation


def _shortened(node: Expression) -> Expression:
    match node:
        case Operation("+" | "-", kept, Number(0)) | Operation("*" | "/" | "^", kept, Number(1)):
            return kept
        case Operation("+", Number(0), kept) | Operation("*", Number(1), kept):
            return kept
        case Operation("-", Number(0), right):
            return Negative(right)
        case Operation("-", Number(left), Number(right)):
            return Number(left - right)
    return node


def curve_words(model: Model) -> dict[str, Any]:
    """Empty unless it is a named curve that has words of its own."""
    return dict(lookup("sentences.curves").get(model.name, {}))


def words_of(model: Model) -> dict[str, Any]:
    """For each of its unknowns."""
    return dict(curve_words(model).get("unknowns", {}))


def unknown_called(spelling: str, model: Model, unknowns: Sequence[str]) -> str | None:
    """Case counts only where two unknowns differ by nothing else."""
    if spelling in unknowns:
        return spelling
    words = words_of(model)
    found = [
        name
        for name in unknowns
        if match_key(spelling) in map(match_key, [name, *words.get(name, {}).get("spellings", [])])
    ]
    return found[0] if len(found) == 1 else None
