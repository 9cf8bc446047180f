"""Every word that leastwise says or listens for, kept as TOML beside this loader."""

import json
import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def _file(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def learnt() -> dict[str, Any]:
    """The words and weights that training/learn.py drew from the phrasings."""
    return dict(json.loads((Path(__file__).parent / "learnt.json").read_text(encoding="utf-8")))


def lookup(key: str) -> Any:
    """The entry at a dotted key, whose first part names the file."""
    name, *path = key.split(".")
    entry: Any = _file(name)
    for part in path:
        entry = entry[part]
    return entry


def say(key: str, /, **slots: object) -> str:
    """The sentence at a key, with its named slots filled."""
    template: str = lookup(key)
    return template.format(**slots)


def listing(items: list[str], last: str = "and") -> str:
    """Items as a sentence lists them: "a, b and c"."""
    if len(items) < 2:
        return "".join(items)
    return say(f"words.list_{last}", first=", ".join(items[:-1]), last=items[-1])
