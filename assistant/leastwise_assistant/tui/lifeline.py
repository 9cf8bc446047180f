"""A way out of a frozen screen.

One long call into C, such as a pattern match or a huge product, holds Python's lock, and then no thread can hear a
key. So a second process listens for the screen's heartbeat and, only while that is missing, for Ctrl+C and Ctrl+Q.
"""

import os
import re
import select
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from leastwise_prompts import say

BEAT_SECONDS = 0.5

_SILENT_SECONDS = 3
_LEAVING = re.compile(rb"[\x03\x11]|\x1b\[(?:99|113);(?:5|69|133|197)[:;u]")  # plain, or in the kitty protocol
_NO_KEY = re.compile(rb"\x1b\[(?:<[\d;]+[Mm]|[IO])")  # the mouse, and changes of focus
_MODES_OFF = (1000, 1003, 1004, 1006, 1015, 1016, 2004, 2026, 2048, 1049)  # those that Textual turns on
_RESET = "\x1b[<u" + "".join(f"\x1b[?{mode}l" for mode in _MODES_OFF) + "\x1b[?7h\x1b[?25h\x1b[0m"


@dataclass(frozen=True)
class Lifeline:
    beats: int
    missed: int

    def beat(self) -> bool:
        """Says that the screen is alive, and returns whether other keys were lost while it was not."""
        with suppress(OSError):
            os.write(self.beats, b".")
            return bool(os.read(self.missed, 4096))
        return False


@contextmanager
def lifeline() -> Iterator[Lifeline | None]:
    """None where there is no fork or no terminal. To be entered before the screen or any thread starts."""
    if sys.platform == "win32" or not os.isatty(0):
        yield None
        return
    import termios

    settings, screen = termios.tcgetattr(0), os.getpid()
    (hearing, beats), (missed, telling) = os.pipe(), os.pipe()
    if not (listener := os.fork()):
        try:
            os.close(beats)
            if _is_asked_to_leave(hearing, telling):
                termios.tcsetattr(0, termios.TCSAFLUSH, settings)
                os.write(2, f"{_RESET}{say('screen.left_early')}\n".encode())
                os.kill(screen, signal.SIGTERM)
        finally:
            os._exit(0)
    for end in (beats, missed):
        os.set_blocking(end, False)
    try:
        yield Lifeline(beats, missed)
    finally:
        os.kill(listener, signal.SIGKILL)
        os.waitpid(listener, 0)
        for end in (hearing, beats, missed, telling):
            os.close(end)


def _is_asked_to_leave(hearing: int, telling: int) -> bool:
    """Waits for that, or for the screen's end."""
    # Opened anew, so that it never blocks on a key which the screen woke up to take.
    keyboard = os.open(os.ttyname(0), os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
    while os.read(hearing, 4096):
        if select.select([hearing], [], [], _SILENT_SECONDS)[0]:
            continue
        has_missed = False
        while hearing not in select.select([hearing, keyboard], [], [])[0]:
            with suppress(BlockingIOError):
                typed = os.read(keyboard, 2**16)
                if not typed or _LEAVING.search(typed):
                    return True
                has_missed = has_missed or bool(_NO_KEY.sub(b"", typed))
        if has_missed:
            os.write(telling, b".")
    return False
