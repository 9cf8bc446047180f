"""Finding the lexicon's terms. docs/understanding.md gives the form of a phrase."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from leastwise.model.choice import FAMILIES
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.patterns import word_list
from leastwise_assistant.understand.text.words import plain, split
from leastwise_prompts import lookup

_WILDCARDS = {"#": "<number>", "*": "<word>", "START": "<start>", "END": "<end>"}
_NUMBER, _ANY_WORD, _START, _END = _WILDCARDS.values()
_UNSEEN = ("-",)  # "p-value" is "p value"


@dataclass(frozen=True)
class _Phrase:
    kind: str
    key: str
    lead: Sequence[frozenset[str]]  # what must come before it
    slots: Sequence[frozenset[str]]  # each holds the words that can fill it, and "" if it may be left out


@dataclass
class Lexicon:
    by_first_word: dict[str, list[_Phrase]] = field(default_factory=dict)

    def add(self, kind: str, key: str, text: str) -> None:
        lead, _, own = text.rpartition(" : ")
        self._index(_Phrase(kind, key, _slots(lead), _slots(own)))

    def add_words(self, kind: str, key: str, words: Sequence[str]) -> None:
        self._index(_Phrase(kind, key, (), [frozenset([word]) for word in words if word not in _UNSEEN]))

    def _index(self, phrase: _Phrase) -> None:
        for slot in phrase.slots:
            for word in slot - {""}:
                self.by_first_word.setdefault(word, []).append(phrase)
            if "" not in slot:
                break

    def find(self, words: Sequence[str]) -> list[Span]:
        """Of terms that overlap, the longest; of two as long, the one with a lead, and then the earlier."""
        places = [place for place, word in enumerate(words) if word not in _UNSEEN]
        forms = [{_START}, *(_forms(words[place]) for place in places), {_END}]
        matches = [
            (stop - start, bool(phrase.lead), Span(phrase.kind, places[start - 1], places[stop - 2] + 1, phrase.key))
            for start in range(1, len(forms) - 1)
            for phrase, stop in self._matches(forms, start)
        ]
        kept: list[Span] = []
        for *_, span in sorted(matches, key=lambda match: (-match[0], -match[1])):
            if not any(span.meets(other) for other in kept):
                kept.append(span)
        return sorted(kept, key=lambda span: span.start)

    def _matches(self, forms: Sequence[set[str]], start: int) -> Iterator[tuple[_Phrase, int]]:
        for form in sorted(forms[start], key=len, reverse=True):
            for phrase in self.by_first_word.get(form, ()):
                length = _longest(phrase.slots, forms[start : start + len(phrase.slots)])
                if length and _longest(phrase.lead[::-1], forms[start - 1 :: -1][: len(phrase.lead)]) is not None:
                    yield phrase, min(start + length, len(forms) - 1)


def _slots(text: str) -> list[frozenset[str]]:
    """A slot that ends in "?" may be left out."""
    choices = ((f"{slot[:-1]}|" if slot[1:].endswith("?") else slot).split("|") for slot in text.split())
    return [frozenset(_WILDCARDS.get(word, word) for word in words) for words in choices]


def _forms(word: str) -> set[str]:
    """What a word can match: itself, its singular, and the wildcards."""
    forms = {word}
    if len(word) > 3 and word not in word_list("not_plurals"):
        forms.add(word.removesuffix("s"))
    if word[-1].isdigit() or word in lookup("lexicon.numbers"):
        forms.add(_NUMBER)
    elif word.isalpha():
        forms.add(_ANY_WORD)
    return forms


def _longest(slots: Sequence[frozenset[str]], forms: Sequence[set[str]]) -> int | None:
    """The most words that fill the slots."""
    lengths = {0}
    for slot in slots:
        filled = {length + 1 for length in lengths if length < len(forms) and not slot.isdisjoint(forms[length])}
        if not (lengths := filled | lengths if "" in slot else filled):
            return None
    return max(lengths)


def _registered() -> Iterator[tuple[str, str, str]]:
    """Whatever leastwise can fit, find or explain is known by its own names, with no entry in the lexicon."""
    named = lookup("lexicon.terms.model")
    yield from (("model", name, name.replace("_", " ")) for name in FAMILIES if name not in named)
    figures = {key: entry for key, entry in lookup("figures").items() if "called" in entry}
    for field_name in ("written", "called", "name"):
        for key, entry in figures.items():
            for name in [entry["name"]] if field_name == "name" else entry.get(field_name, ()):
                yield "hint" if name.lower().replace(" ", "-") in word_list("everyday") else "figure", key, name
    yield from (("topic", key, entry["name"]) for key, entry in lookup("glossary").items())


@cache
def lexicon() -> Lexicon:
    """Of two terms with the same words, the one that was added first is found."""
    built = Lexicon()
    for kind, entries in lookup("lexicon.terms").items():
        for key, phrases in entries.items():
            for phrase in phrases:
                built.add(kind, key, phrase)
    for kind, key, name in _registered():
        words = split(name.lower() if name.replace(" ", "").isalpha() and name.isascii() else plain(name))
        if words not in (["x"], ["y"]):
            built.add_words(kind, key, words)
    return built
