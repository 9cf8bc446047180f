"""Checking a caller's arguments, and saying what to send instead of those that cannot be used."""

from collections.abc import Collection, Mapping
from difflib import SequenceMatcher
from typing import Any, TypeVar

from pydantic import ValidationError

from leastwise.data.text import match_key, one_line
from leastwise.problems import LeastwiseError
from leastwise.toolbox.arguments import Arguments
from leastwise_prompts import listing, lookup

_SHORTEST_MISSPELT = 4  # in a shorter word, one letter is the meaning: sum_x and sum_xx, x_min and y_min

AnyArguments = TypeVar("AnyArguments", bound=Arguments)


def validate(kind: type[AnyArguments], sent: Mapping[str, Any]) -> AnyArguments:
    for name in sent:
        if name not in kind.model_fields:
            raise _unknown_argument(name, kind.model_fields)
    try:
        return kind.model_validate(sent)
    except ValidationError as invalid:
        raise _bad_argument(invalid, kind.model_fields) from None


def _unknown_argument(name: str, known: Collection[str]) -> LeastwiseError:
    shown = one_line(name)
    if "x_columns" in known and match_key(shown) in lookup("errors.meant.several_predictors"):
        return LeastwiseError("invalid_arguments", "several_need_table")
    for argument in known:
        others: list[str] = lookup("errors.meant.arguments").get(argument, [])
        if match_key(shown) in map(match_key, [argument, *others]) or _is_misspelling(shown.lower(), argument):
            return LeastwiseError("invalid_arguments", "misspelt_argument", name=shown, nearest=argument)
    return LeastwiseError("invalid_arguments", "unknown_argument", name=shown, known=listing(list(known)))


def _is_misspelling(name: str, argument: str) -> bool:
    sent, meant = name.split("_"), argument.split("_")
    return len(sent) == len(meant) and all(map(_is_same_word, sent, meant))


def _is_same_word(sent: str, meant: str) -> bool:
    if len(meant) < _SHORTEST_MISSPELT or not sent.isalpha():
        return sent == meant
    return sorted(sent) == sorted(meant) or SequenceMatcher(None, sent, meant).ratio() > 0.85


def _bad_argument(invalid: ValidationError, known: Collection[str]) -> LeastwiseError:
    first = invalid.errors()[0]
    name, why = str(first["loc"][0]), first["msg"].removeprefix("Value error, ")
    is_nested = isinstance(first["input"], list | dict)
    if is_nested and name == "x":
        return LeastwiseError("invalid_arguments", "several_need_table")
    if is_nested and name == "at" and "cases" in known:
        return LeastwiseError("invalid_arguments", "several_need_cases")
    facts = {"name": name, "why": why[:1].lower() + why[1:], "description": lookup(f"tools.arguments.{name}")}
    return LeastwiseError("invalid_arguments", "bad_argument", **facts)
