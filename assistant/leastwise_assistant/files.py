"""The conversation's only way to a file. The front end hands one in, so that it decides what a name can reach."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from leastwise.data.reader import ReadOptions
from leastwise.data.table import Table


@dataclass(frozen=True)
class FileName:
    """As the person gave it. Only `Files` can make anything of it."""

    text: str

    def __str__(self) -> str:
        return self.text


class Files(Protocol):
    def holds(self, name: str) -> bool:
        """Whether there is a file of this name to read."""

    def read(self, name: str, options: ReadOptions) -> Table: ...

    def sources_of(self, name: str) -> tuple[str, ...]:
        """What a study that came from this file must remember, so that `write` never replaces the file."""

    def write(self, contents: Mapping[str, bytes], replace: bool, sources: Sequence[str]) -> list[str]:
        """Returns where the person will find them. Raises `file_exists` where it needs leave to replace one."""

    def mention(self, place: object) -> str:
        """What a message may call a path of the program's own, such as the folder of saved studies."""
