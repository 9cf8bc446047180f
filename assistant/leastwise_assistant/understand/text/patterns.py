"""The lexicon's patterns: regular expressions over whole words, in which `<name>` stands for a class of words."""

import re
from functools import cache

from leastwise_prompts import lookup

Source = str | list[str]  # a list holds alternatives


@cache
def pattern(name: str) -> re.Pattern[str]:
    return compiled(lookup(f"lexicon.patterns.{name}"))


def compiled(source: Source) -> re.Pattern[str]:
    return _compiled(_joined(source))


def _joined(source: Source) -> str:
    return source if isinstance(source, str) else "|".join(source)


@cache
def _compiled(source: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{_expanded(source)})(?!\w)")


def _expanded(source: str) -> str:
    def spelt_out(found: re.Match[str]) -> str:
        return f"(?:{_expanded(_joined(lookup(f'lexicon.classes.{found[1]}')))})"

    return re.sub(r"(?<!\?P)<(\w+)>", spelt_out, source)


@cache
def word_list(*names: str) -> frozenset[str]:
    return frozenset(word for name in names for line in lookup(f"lexicon.words.{name}") for word in line.split())
