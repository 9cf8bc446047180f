"""Files as a person at the terminal means them: any path on their own machine."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from leastwise.data.reader import ReadOptions, read_file
from leastwise.data.table import Table
from leastwise.data.text import one_line


class Disk:
    def holds(self, name: str) -> bool:
        return os.path.isfile(_path(name))  # noqa: PTH113  # pathlib's raises at a name that is too long

    def read(self, name: str, options: ReadOptions) -> Table:
        return read_file(_path(name), options)

    def sources_of(self, name: str) -> tuple[str, ...]:
        return (str(_path(name).resolve()),)

    def write(self, contents: Mapping[str, bytes], replace: bool, sources: Sequence[str]) -> list[str]:
        from leastwise.report.writing import write_files

        files = {_path(name): content for name, content in contents.items()}
        write_files(files, replace, [Path(source) for source in sources])
        return [str(path.absolute()) for path in files]

    def mention(self, place: object) -> str:
        return one_line(str(place), 200)


def _path(name: str) -> Path:
    return Path(os.path.expanduser(name))  # noqa: PTH111  # pathlib's raises at ~nobody
