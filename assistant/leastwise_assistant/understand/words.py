"""Splitting text into words, and forgiving how they are spelt."""

import math
import re
from functools import cache, lru_cache

from leastwise.data.units import unit_spellings
from leastwise_prompts import learnt, lookup

_WORD = re.compile(
    r"(?<![\w)])-?[$€£¥₹]?-?\d*\.?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?|\d+(?:\.\d+)?|(?:km/h|m/s|°[cf]?|[a-z]+\d\b)|[^\W\d_]+²?|[^\s'\"]"
)
_SUFFIXES = re.compile(r"(?:ations?|ings?|ers?|est|ed|es|ly|s|e|y|ies|ied)$")


@cache
def pattern(name: str) -> re.Pattern[str]:
    """One of language.toml's patterns."""
    return compiled(lookup(f"language.patterns.{name}"))


@cache
def compiled(source: str) -> re.Pattern[str]:
    """A pattern over whole words, in which `<name>` stands for one of language.toml's word classes."""
    return re.compile(rf"(?<!\w)(?:{_expanded(source)})(?!\w)")


def _expanded(source: str) -> str:
    return re.sub(r"(?<!\?P)<(\w+)>", lambda found: f"(?:{_expanded(lookup(f'language.classes.{found[1]}'))})", source)


def plain(text: str) -> str:
    """Lower case, with contractions and shorthand written out."""
    text = " ".join(text.lower().replace("\n", " . ").translate(str.maketrans("’‘“”−–", "''\"\"--")).split())
    for short, full in lookup("language.rewrites"):
        text = re.sub(short, full, text)
    return text


def split(text: str) -> list[str]:
    return _WORD.findall(text)


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    word = lookup("language.forms").get(word, word)
    cut = _SUFFIXES.sub("", re.sub("men$", "man", word))
    return re.sub(r"(.)\1$", r"\1", cut) if len(cut) >= 3 else word


def is_slip(typed: str, word: str, leniency: int = 0) -> bool:
    """Whether one slip of the fingers turns the word into what was typed. Short words forgive less."""
    if len(word) < 4 or abs(len(typed) - len(word)) > 1 or typed[:1] != word[:1]:
        return False
    length = len(word) + leniency * (len(word) > 4)
    at = next((i for i, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), min(len(typed), len(word)))
    if len(typed) < len(word):
        return length > 5 and typed[at:] == word[at + 1 :]
    if len(typed) > len(word):
        return typed[at + 1 :] == word[at:] and (length > 5 or typed[at] == typed[at - 1])
    swapped = typed[at : at + 2] == word[at : at + 2][::-1] and typed[at + 2 :] == word[at + 2 :]
    return swapped or (length > 6 and typed[at + 1 :] == word[at + 1 :])


@cache
def general_words() -> dict[str, int]:
    """The words that people use on many subjects, each with its rank, the commonest first."""
    return {word: rank for rank, word in enumerate(learnt()["words"].split())}


@cache
def vocabulary() -> frozenset[str]:
    """Those, and the words of requests, numbers, units and statistics."""
    sources = [
        *general_words(),
        *lookup("language.classes").values(),
        *lookup("language.models").values(),
        *(cue for cues in lookup("cues").values() for cue in cues),
        *lookup("language.numbers"),
        *lookup("units.scales"),
        *(term["name"] for term in lookup("glossary").values()),
        *(name for name in unit_spellings() if len(name) > 4),
    ]
    return frozenset(re.findall(r"[a-z]+", " ".join(sources)))


@cache
def _real_words() -> frozenset[str]:
    """Words that are never taken for slips."""
    sources = [*lookup("language.patterns").values(), *lookup("language.forms"), *lookup("language.related")]
    return vocabulary() | frozenset(re.findall(r"[a-z]+", " ".join(sources)))


@lru_cache(maxsize=4096)
def respelt(word: str) -> str:
    if not word.isalpha() or {word, word.removesuffix("s"), f"{word}s", f"{word}d"} & _real_words():
        return word
    meant = (known for known in vocabulary() if is_slip(word, known))
    return min(meant, key=lambda known: (general_words().get(known, math.inf), known), default=word)
