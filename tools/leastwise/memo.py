"""Results that are kept on the object they were worked out from, and so go when it does."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def remembered(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Keeps each result on the first argument, which must not change. Nothing is shared between people's studies."""

    @wraps(function)
    def recall(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        owner, *others = arguments
        kept: dict[Any, Result] = vars(owner).setdefault("_remembered", {})
        key = (function, *others, *named.items())
        if key not in kept:
            kept[key] = function(*arguments, **named)
        return kept[key]

    return recall
