"""Long work says how far it has got, and whoever is watching can stop it there."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

Stage = Literal["reading", "fitting", "checking", "searching", "writing"]
Watcher = Callable[[Stage, float], None]
_WATCHER: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Stopped(BaseException):
    """Raised by a watcher. Like an interrupt, it is no `Exception`, so that nothing on the way out swallows it."""


def advance(stage: Stage, share: float) -> None:
    if watcher := _WATCHER.get():
        watcher(stage, share)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    token = _WATCHER.set(watcher)
    try:
        yield
    finally:
        _WATCHER.reset(token)
