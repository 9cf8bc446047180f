"""Exact regression with plain-language results: for Python programs, and as tools for agents."""

from importlib import import_module
from typing import TYPE_CHECKING

from leastwise.problems import LeastwiseError

if TYPE_CHECKING:
    from leastwise.api import derive, find_figures, fit, predict, solve
    from leastwise.toolbox.dispatch import call
    from leastwise.toolbox.schemas import tool_schemas

__all__ = ["LeastwiseError", "call", "derive", "find_figures", "fit", "predict", "solve", "tool_schemas"]

_HOMES = {"call": "toolbox.dispatch", "tool_schemas": "toolbox.schemas"}


def __getattr__(name: str) -> object:
    """Loads on first use, so that the screen can open before numpy has."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"leastwise.{_HOMES.get(name, 'api')}"), name)
