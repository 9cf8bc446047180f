"""Leaving one row out of the fit, or putting it back."""

from dataclasses import dataclass

from leastwise_assistant.commands.base import Setting


@dataclass(frozen=True)
class SetAside(Setting):
    row: int
    is_out: bool = True
