"""Files as a browser has them: uploads and downloads, held in memory. No name means anything on the server."""

import io
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from leastwise.data.reader import ReadOptions, read_bytes
from leastwise.data.table import Table
from leastwise.data.text import one_line
from leastwise.problems import LeastwiseError
from leastwise_prompts import say

_MOST_UPLOADS = 3


class File(NamedTuple):
    name: str
    content: bytes


def bare_name(name: str) -> str:
    """Without any folders."""
    return one_line(name.replace("\\", "/").rpartition("/")[2][-120:])


class Tray:
    def __init__(self) -> None:
        self.missed: str | None = None  # the last name that was asked for in vain
        self._uploads: dict[str, bytes] = {}
        self._written: list[File] = []

    def receive(self, file: File) -> None:
        self._uploads.pop(file.name, None)
        self._uploads = dict([*self._uploads.items(), file][-_MOST_UPLOADS:])

    def collect(self) -> list[File]:
        """What has been written since the last time."""
        written, self._written = self._written, []
        return written

    def holds(self, name: str) -> bool:
        return bare_name(name) in self._uploads

    def read(self, name: str, options: ReadOptions) -> Table:
        if not self.holds(name):
            self.missed = bare_name(name)
            raise LeastwiseError("file_not_allowed", "not_uploaded", name=self.missed)
        return read_bytes(self._uploads[bare_name(name)], options)

    def sources_of(self, name: str) -> tuple[str, ...]:
        return (bare_name(name),)

    def write(self, contents: Mapping[str, bytes], replace: bool, sources: Sequence[str]) -> list[str]:
        files = [File(bare_name(name), content) for name, content in contents.items()]
        self._written.append(download := files[0] if len(files) == 1 else _zipped(files))
        return [download.name]

    def mention(self, place: object) -> str:
        return say("web.own_folder")


def _zipped(files: Sequence[File]) -> File:
    """A report and its pictures must land in one folder, under the names that link them."""
    archive = io.BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED) as packing:
        for name, content in files:
            packing.writestr(name, content)
    return File(files[0].name.rpartition(".")[0] + ".zip", archive.getvalue())
