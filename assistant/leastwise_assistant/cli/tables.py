"""A table that is named on the command line, where - is standard input."""

import sys
from pathlib import Path

from leastwise.data.reader import ReadOptions, read_bytes, read_file
from leastwise.data.table import Table
from leastwise.limits import MOST


def read_named(file: str, options: ReadOptions) -> Table:
    if file == "-":
        return read_bytes(sys.stdin.buffer.read(MOST["file_bytes"] + 1), options)
    return read_file(Path(file), options)


def path_of(file: str) -> Path:
    return Path("/dev/stdin" if file == "-" else file)
