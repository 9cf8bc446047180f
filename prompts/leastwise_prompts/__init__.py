"""Every word that leastwise says or listens for, kept as TOML beside this loader."""

import json
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

HOME = Path(__file__).parent
_REWORDING: ContextVar[str | None] = ContextVar("rewording", default=None)


@cache
def _subject(name: str) -> dict[str, Any]:
    """One file, or a folder with a file for each topic, whose tables are merged and whose lists are joined."""
    home = HOME / name
    merged: dict[str, Any] = {}
    for path in sorted(home.glob("*.toml")) or [home.with_suffix(".toml")]:
        _merge(merged, tomllib.loads(path.read_text(encoding="utf-8")))
    return merged


def _merge(merged: dict[str, Any], more: dict[str, Any]) -> None:
    for key, entry in more.items():
        if key not in merged:
            merged[key] = entry
        elif isinstance(entry, dict):
            _merge(merged[key], entry)
        elif isinstance(entry, list):
            merged[key] += entry
        else:
            raise ValueError(f"two files define {key}")


@cache
def learnt() -> dict[str, Any]:
    """The words and weights that training/learn.py drew from its phrasings."""
    return dict(json.loads((HOME / "learnt.json").read_text(encoding="utf-8")))


@contextmanager
def reworded(subject: str) -> Iterator[None]:
    """Meanwhile, each phrase that this file lists is replaced in every sentence that is looked up."""
    before = _REWORDING.set(subject)
    try:
        yield
    finally:
        _REWORDING.reset(before)


def lookup(key: str) -> Any:
    """The entry at a dotted key, whose first part names the file or folder."""
    name, *path = key.split(".")
    entry: Any = _subject(name)
    for part in path:
        entry = entry[part]
    subject = _REWORDING.get()
    return _with_phrases(subject, entry) if subject else entry


def _with_phrases(subject: str, entry: Any) -> Any:
    if isinstance(entry, dict):
        return {key: _with_phrases(subject, inner) for key, inner in entry.items()}
    return _replaced(subject, entry) if isinstance(entry, str) else entry


@cache
def _replaced(subject: str, sentence: str) -> str:
    for phrase, replacement in _subject(subject).items():
        sentence = sentence.replace(phrase, replacement)
    return sentence


def say(key: str, /, **slots: object) -> str:
    """The sentence at a key, with its named slots filled."""
    template: str = lookup(key)
    return template.format(**slots)


def listing(items: list[str], last: str = "and") -> str:
    """Items as a sentence lists them: "a, b and c"."""
    if len(items) < 2:
        return "".join(items)
    return say(f"words.list_{last}", first=", ".join(items[:-1]), last=items[-1])
