"""The labels of an exercise's parts, and the marks that they are worth. Neither is a value."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple

from leastwise_prompts import lookup

_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"]
_SERIES: list[Sequence[str]] = [ascii_lowercase[:23], "αβγδεζ", _ROMAN, [str(count) for count in range(1, 100)]]
# "7.1 Find…", "a Find…", and "Part 2" on a line of its own, need no closing mark.
_LABEL = re.compile(
    r"(?<!\S)(?P<lead>(?:part|step|question|q) ?|(?P<number>^\d\d?\.|^(?=[a-h] )))?"
    r"(?P<open>[(\[])?(?P<name>[a-zα-ζ]|[ivx]{2,4}|\d\d?)"
    r"(?P<close>[)\].:]|(?(number)(?= +(?-i:[A-Z][a-z]*) \w)|(?(lead)(?= *$)|$^)))(?=\s)",
    re.IGNORECASE | re.MULTILINE,
)
_TIGHT_LABEL = re.compile(r"(?<!\S)\(?[a-h]\)(?=[A-Za-z]{2}|\([ivx]{1,4}\))")  # "a)find", "(a)(i)"


class Labelled(NamedTuple):
    label: str
    text: str


def without_marks(text: str) -> str:
    """And with each label set apart from what follows it."""
    text = re.sub("|".join(lookup("lexicon.marks")), "", text, flags=re.IGNORECASE | re.MULTILINE)
    return _TIGHT_LABEL.sub(r"\g<0> ", text)


def first_label(text: str) -> Labelled:
    """The "Q4." or "3 (b)" that a text opens with, if words follow it."""
    found = re.match("|".join(lookup("lexicon.opening_labels")), text, flags=re.IGNORECASE)
    if not found or not re.search(r"[^\W\d]{2}|^\w ?\?", rest := text[found.end() :]):
        return Labelled("", text)
    stem, parts = labelled_parts(text)
    if parts and not stem:
        return Labelled("", text)
    inner = first_label(rest)
    return Labelled(f"{found[0].strip()} {inner.label}".strip(), inner.text)


def _could_label(found: re.Match[str]) -> bool:
    """In brackets it can stand anywhere; "2." and "b:" only where a sentence starts."""
    before = found.string[: found.start()].rstrip(" \t")
    starts_afresh = not before or before[-1] in "\n.?!:;)]" or found.string.startswith("1. ")
    if found["open"]:
        return found["close"] in (")", "]")
    is_in_brackets = before[-40:].count("(") > before[-40:].count(")")
    return starts_afresh or (found["close"] == ")" and not is_in_brackets)


def _run(labels: list[re.Match[str]], series: Sequence[str], first: re.Match[str]) -> list[re.Match[str]]:
    """The labels of one style that count on from the first."""
    run = [first]
    for found in labels:
        following = series[series.index(run[-1]["name"].lower()) + 1 :][:1]
        is_alike = found.group("number", "open", "close") == first.group("number", "open", "close")
        if found.start() > run[-1].end() and is_alike and found["name"].lower() in following:
            run.append(found)
    return run


def labelled_parts(text: str) -> tuple[str, list[Labelled]]:
    """What comes before the first label, and the parts. Fewer than two labels in order are none."""
    labels = [found for found in _LABEL.finditer(text) if _could_label(found)][:200]
    runs = (_run(labels, series, first) for series in _SERIES for first in labels if first["name"].lower() in series)
    for run in sorted((run for run in runs if len(run) > 1), key=lambda run: (run[0].start(), -len(run))):
        ends = [*(found.start() for found in run[1:]), len(text)]
        parts = [Labelled(found[0], text[found.end() : end].strip()) for found, end in zip(run, ends, strict=True)]
        stem = text[: run[0].start()].strip()
        is_worded = all(re.search(r"[^\W\d]", part.text) for part in parts)
        if is_worded or (re.search(r"[^\W\d]{3}", stem) and "\n" not in text):
            return stem, parts
    return text, []


def without_loose_end(text: str) -> str:
    return re.sub(r"(?:[\s,;:(]|\b(?:and|then|but|so|because)\b){1,12}$", "", text)
