"""Sharing one process among many conversations: each turn has a time limit, and a long one gives way to short ones."""

import asyncio
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property

from leastwise.progress import Stage, Stopped, watching
from leastwise_assistant.background import in_background
from leastwise_assistant.pace import Pace

_SHORT_SECONDS = 0.25
_LANES = 2  # so that one can work while the other waits for the disk
_LANE_SECONDS = 0.1
_NAP_SECONDS = 0.005


class Turns:
    def __init__(self, most_seconds: float) -> None:
        self.most_seconds = most_seconds
        self._running: list[Pace] = []
        self._lanes = asyncio.Semaphore(_LANES)

    async def take(self, work: Callable[[], None]) -> None:
        """Short turns go in order, since many at once would all finish late. A long one leaves its lane."""
        async with self._lanes:
            task = asyncio.create_task(in_background(work))
            await asyncio.wait([task], timeout=_LANE_SECONDS)
        await task

    @contextmanager
    def running(self, pace: Pace) -> Iterator[None]:
        """Long work inside this stops with `Stopped` once it is unwanted or out of time."""
        last_heard = time.monotonic()

        def hear(stage: Stage, share: float) -> None:
            nonlocal last_heard
            if self.is_overdue(pace):
                raise Stopped
            pace.hear(stage, share)
            if pace.seconds > _SHORT_SECONDS:
                self._give_way(time.monotonic() - last_heard)
            last_heard = time.monotonic()

        self._running.append(pace)
        try:
            with watching(hear):
                yield
        finally:
            self._running.remove(pace)

    def is_overdue(self, pace: Pace) -> bool:
        return pace.seconds > self.most_seconds

    def _give_way(self, worked: float) -> None:
        """Threads share one processor. A long turn rests for a few times its last stint, so it never starves."""
        until = time.monotonic() + min(4 * worked, _SHORT_SECONDS)
        while time.monotonic() < until and any(pace.seconds < _SHORT_SECONDS for pace in [*self._running]):
            time.sleep(_NAP_SECONDS)


def keep_threads_apart() -> None:
    """Settings of the whole process, without which one person's slow fit would hold up everyone's."""
    # A short turn hands the interpreter back at every read and write, and then waits this long for it.
    sys.setswitchinterval(0.001)
    if sys.version_info < (3, 12):
        # Python 3.11 holds one lock for all of a class's objects while it works out a cached property of any.
        cached_property.lock = property(lambda _: nullcontext(), lambda _, lock: None)  # type: ignore[attr-defined]
