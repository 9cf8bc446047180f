"""Splitting text into words, and forgiving how they are spelt."""

import math
import re
from functools import cache, lru_cache

from leastwise.data.units import unit_spellings
from leastwise_prompts import learnt, lookup

_NUMBER = r"(?<![\w)])-?[$€£¥₹]?-?\d*\.?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?|\d+(?:\.\d+)?"
_SYMBOL = r"km/h|m/s|°[cf]?|pm2\.5|[a-z]+\d(?![^\W_])"
WORD = re.compile(rf"""{_NUMBER}|{_SYMBOL}|[^\W\d_]+²?|[^\s'"]""", re.IGNORECASE)
KEYBOARD_FORMS = str.maketrans("’‘“”−–₀₁₂ₐₑₓᵧᵢ", "''\"\"--012aexyi")
_SHORTEST_TERM_TO_RESPELL = 7  # letters; shorter ones lie too near to everyday words
_ROWS_OF_KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
# Letters that are typed for one another: neighbours on the keyboard, and those that sound alike.
_CONFUSED = [*(row[at : at + 2] for row in _ROWS_OF_KEYS for at in range(len(row) - 1)), "aeiouy", "sz", "cs", "ck"]
_SUFFIXES = re.compile(r"(?:ations?|ings?|ers?|est|ed|es|ly|s|e|y|ies|ied|iest)$")


def plain(text: str) -> str:
    """Lower case, with contractions and shorthand written out."""
    text = " ".join(text.lower().replace("\n", " . ").translate(KEYBOARD_FORMS).split())
    for short, full in _rewrites():
        if short.search(text):  # several times quicker than a `sub` that finds nothing
            text = short.sub(full, text)
    return text


@cache
def _rewrites() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(short), full) for short, full in lookup("lexicon.rewrites")]


def split(text: str) -> list[str]:
    return WORD.findall(text)


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    word = lookup("lexicon.forms").get(word, word)
    cut = _SUFFIXES.sub("", re.sub("men$", "man", word))
    return re.sub(r"(.)\1$", r"\1", cut) if len(cut) >= 3 else word


def is_slip(typed: str, word: str, leniency: int = 0) -> bool:
    """Whether one slip of the fingers turns the word into what was typed. Short words forgive less."""
    if len(word) < 4 or abs(len(typed) - len(word)) > 1 or typed[:1] != word[:1]:
        return False
    length = len(word) + leniency if len(word) > 4 else len(word)
    at = next((i for i, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), min(len(typed), len(word)))
    if len(typed) < len(word):
        return length > 5 and typed[at:] == word[at + 1 :]
    if len(typed) > len(word):
        return typed[at + 1 :] == word[at:] and (length > 5 or typed[at] == typed[at - 1])
    swapped = typed[at : at + 2] == word[at : at + 2][::-1] and typed[at + 2 :] == word[at + 2 :]
    is_near = any({typed[at : at + 1], word[at : at + 1]} <= set(keys) for keys in _CONFUSED)
    return swapped or (length > 6 and is_near and typed[at + 1 :] == word[at + 1 :])


@cache
def general_words() -> dict[str, int]:
    """The words that people use on many subjects, each with its rank, the commonest first."""
    return {word: rank for rank, word in enumerate(learnt()["words"].split())}


def words_in(*entries: object) -> frozenset[str]:
    """Every word that these entries of the lexicon hold, however they are nested."""
    found: set[str] = set()
    for entry in entries:
        if isinstance(entry, dict):
            found |= words_in(*entry.values())
        else:
            found.update(re.findall(r"(?<![\\a-z])[a-z]++(?!\\+w)", str(entry)))  # and no stem, as in "increas\w+"
    return frozenset(found)


def _term_words() -> frozenset[str]:
    entries = [*lookup("figures").values(), *lookup("glossary").values()]
    names = str([[entry.get(field, "") for field in ("name", "called", "written")] for entry in entries])
    return words_in(lookup("lexicon.terms"), names.lower())


@cache
def request_words() -> frozenset[str]:
    return words_in(lookup("lexicon.classes"), lookup("lexicon.cues"))


@cache
def vocabulary() -> frozenset[str]:
    """Those, and the words of requests, numbers, units and statistics."""
    amounts = words_in(*lookup("lexicon.numbers"), *lookup("units.scales"), *(u for u in unit_spellings() if u[4:]))
    terms = {word for word in _term_words() if len(word) >= _SHORTEST_TERM_TO_RESPELL}
    return request_words() | amounts | terms | general_words().keys()


@cache
def _real_words() -> frozenset[str]:
    """Words that are never taken for slips."""
    tables = (lookup(f"lexicon.{name}") for name in ("patterns", "related", "words"))
    return vocabulary() | _term_words() | words_in(*tables, *lookup("lexicon.forms"), *lookup("lexicon.ordinals"))


@lru_cache(maxsize=4096)
def respelt(word: str) -> str:
    if not word.isalpha() or {word, word.removesuffix("s"), f"{word}s", f"{word}d"} & _real_words():
        return word
    meant = (known for known in vocabulary() if is_slip(word, known))
    return min(meant, key=lambda known: (general_words().get(known, math.inf), known), default=word)
