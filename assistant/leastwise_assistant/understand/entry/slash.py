"""A slash command, or a bare word that stands for one."""

from typing import Any, NamedTuple

from leastwise_prompts import lookup


class Slash(NamedTuple):
    name: str
    entry: dict[str, Any]  # of commands.toml; empty if there is no such command
    argument: str = ""

    @property
    def phrase(self) -> str:
        """The argument, set into the words that it stands for."""
        return str(self.entry.get("phrase", "{}")).format(self.argument).strip()

    @property
    def lacks_argument(self) -> bool:
        return not self.argument and not self.entry.get("usage", "[").startswith("[")


def find_slash(text: str) -> Slash | None:
    known = lookup("commands")
    if text.startswith("/"):
        name, _, argument = text[1:].partition(" ")
        return Slash(name.lower(), known.get(name.lower(), {}), argument) if name.isalpha() else None
    bare = text.lower().replace(",", "").strip(" .!") or text
    return next((Slash(name, entry) for name, entry in known.items() if bare in entry.get("words", [])), None)
