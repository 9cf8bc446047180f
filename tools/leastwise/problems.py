"""The one kind of error that reaches people and agents."""

from typing import Literal

from leastwise_prompts import lookup, say

Code = Literal[
    "invalid_arguments",
    "length_mismatch",
    "too_few_points",
    "constant_x",
    "dependent_predictors",
    "outside_domain",
    "no_convergence",
    "unreadable_table",
    "ambiguous_table",
    "file_not_allowed",
    "too_large",
]
Audience = Literal["tool", "shell", "chat"]


class LeastwiseError(ValueError):
    """Input that cannot be used. `code` is public; `reason` picks the sentence under errors/."""

    def __init__(self, code: Code, reason: str, /, **facts: object) -> None:
        super().__init__(code, reason)
        self.code = code
        self.reason = reason
        self.facts = facts

    def message(self, audience: Audience = "tool") -> str:
        """The cause, then the way forward in the audience's own terms: an argument, a flag or a phrase."""
        cause = say(f"errors.cause.{self.reason}", **self.facts)
        if self.reason not in lookup(f"errors.{audience}"):
            return cause
        return f"{cause} {say(f'errors.{audience}.{self.reason}', **self.facts)}"

    def __str__(self) -> str:
        return self.message()


class AmbiguityError(LeastwiseError):
    """A table with several readings. Setting `option` to one of `choices` settles it."""

    def __init__(self, reason: str, option: str, choices: list[str], /, **facts: object) -> None:
        super().__init__("ambiguous_table", reason, **facts)
        self.option = option
        self.choices = choices
