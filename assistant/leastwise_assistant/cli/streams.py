"""Standard input, output and error, for any terminal, pipe or locale."""

import codecs
import io
import locale
import shutil
import sys
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from leastwise.limits import MOST
from leastwise.progress import watching
from leastwise_assistant.pace import Pace

_ASCII = {
    "−": "-", "–": "-", "×": "*", "·": ".", "Σ": "Sum ", "∂": "d", "≈": "~", "√": "sqrt", "±": "+/-", "…": "...",
    "⚠": "!!", "△": "!", "✓": "+", "★": "*", "●": "o", "•": "o", "▲": "^", "◆": "#", "€": "EUR", "£": "GBP",
    "─": "-", "│": "|", "┤": "+", "┬": "+", "└": "+", "ŷ": "yhat", "ȳ": "ybar", "\u0304": "bar", "ᵧ": "y",
    **{sign: f"^{power}" for power, sign in enumerate("²³⁴⁵⁶⁷⁸⁹", 2)},
}  # fmt: skip


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    sign = error.object[error.start]
    bare = unicodedata.normalize("NFKD", sign).encode("ascii", "ignore").decode()
    return _ASCII.get(sign) or ("." if "⠀" <= sign <= "⣿" else bare or "?"), error.start + 1


def prepare_streams() -> None:
    """Output never fails on a sign that the terminal lacks, and the locale may set the decimal mark."""
    with suppress(locale.Error):
        locale.setlocale(locale.LC_NUMERIC, "")
    codecs.register_error("stand_in", _stand_in)
    for stream, errors in ((sys.stdout, "stand_in"), (sys.stderr, "stand_in"), (sys.stdin, "replace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)


def text_width() -> int | None:
    """None in a pipe, where lines are best left whole."""
    return max(min(shutil.get_terminal_size().columns - 1, 100), 20) if sys.stdout.isatty() else None


def read_line() -> bytes:
    """One line of input. Of one past the limit, only enough is kept to show that it is."""
    line = rest = sys.stdin.buffer.readline(MOST["message_bytes"] + 2)
    while rest and not rest.endswith(b"\n"):
        rest = sys.stdin.buffer.readline(2**20)
    return line


@contextmanager
def progress() -> Iterator[None]:
    """On a terminal, says how far the work has got once it has taken half a second."""
    finished, pace = threading.Event(), Pace()

    def tick() -> None:
        has_shown = False
        while not finished.wait(0.2 if has_shown else 0.5):
            has_shown = True
            print(f"\r{pace.text()}\x1b[K", end="", file=sys.stderr, flush=True)
        if has_shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    ticker = threading.Thread(target=tick if sys.stderr.isatty() else None)
    ticker.start()
    try:
        with watching(pace.hear):
            yield
    finally:
        finished.set()
        ticker.join()
