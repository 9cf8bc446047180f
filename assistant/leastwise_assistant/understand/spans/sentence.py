"""A sentence as tokens, which the patterns and the weights read, and as spans, which frames claim."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from leastwise_assistant.understand.spans.quantities import Quantity
from leastwise_assistant.understand.spans.span import Span, stretch
from leastwise_assistant.understand.text.offsets import Wording
from leastwise_assistant.understand.text.patterns import pattern

_LONGEST_JOINT = 2  # words between two levels in one list


@dataclass(frozen=True)
class Token:
    text: str
    quantity: Quantity | None = None
    column: int | None = None
    rows: tuple[int, ...] = ()
    is_model: bool = False
    implied: Quantity | None = None  # what it would be as a number: "nothing", "a week", "the ninth"
    start: int = 0
    stop: int = 0

    @cached_property
    def tag(self) -> str:
        if self.quantity:
            return "NUM"
        if self.column is not None:
            return "VAR"
        if self.rows:
            return "ROW"
        return "MODEL" if self.is_model else self.text.replace(" ", "_")  # patterns count tokens by their spaces

    @cached_property
    def span(self) -> Span:
        kinds = {"NUM": ("number", self.quantity), "VAR": ("column", self.column), "ROW": ("row", self.rows)}
        kind, value = kinds.get(self.tag, ("words", None))
        return Span(kind, self.start, self.stop, value)

    @property
    def is_word(self) -> bool:
        return self.tag == self.text and self.text[0].isalpha()


@dataclass(frozen=True)
class Found:
    """Where a pattern, or one of its named groups, matched a sentence's tags."""

    tokens: Sequence[Token]
    match: re.Match[str]
    offset: int = 0  # the place of the first token that was searched

    def __getitem__(self, group: str) -> str:
        """The group's tags; empty if it took no part, or the pattern has none of that name."""
        return self.match.groupdict().get(group) or ""

    def places(self, group: str | int = 0) -> range:
        if isinstance(group, str) and not self[group]:
            return range(0)
        first = self.offset + self.match.string.count(" ", 0, self.match.start(group))
        return range(first, first + len(self.match[group].split()))

    def numbers(self, group: str | int = 0) -> list[int]:
        """The places of the numbers in it."""
        return [place for place in self.places(group) if self.tokens[place].quantity]

    def span(self, group: str | int = 0) -> Span:
        return stretch(*(self.tokens[place].span for place in self.places(group)))


@dataclass(frozen=True)
class Sentence:
    """A token's place is its index in `tokens`."""

    tokens: Sequence[Token]
    wording: Wording
    terms: Sequence[Span] = ()  # the spans that are no single token; they may lie over one another's tokens

    @cached_property
    def tagged(self) -> str:
        return " ".join(token.tag for token in self.tokens)

    @cached_property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens)

    @cached_property
    def numbers(self) -> dict[int, Quantity]:
        return {place: token.quantity for place, token in enumerate(self.tokens) if token.quantity}

    @property
    def rows(self) -> list[int]:
        return [row for token in self.tokens for row in token.rows]

    @property
    def columns(self) -> list[int]:
        return list(dict.fromkeys(token.column for token in self.tokens if token.column is not None))

    @cached_property
    def spans(self) -> list[Span]:
        """In the order of the text."""
        own = [token.span for token in self.tokens if token.span.kind != "words"]
        return sorted([*own, *self.terms], key=lambda span: span.start)

    @property
    def extent(self) -> Span:
        return stretch(*(token.span for token in self.tokens))

    def of_kind(self, *kinds: str) -> list[Span]:
        return [span for span in self.spans if span.kind in kinds]

    def spans_at(self, places: Iterable[int]) -> tuple[Span, ...]:
        return tuple(self.tokens[place].span for place in places)

    def places_of(self, span: Span) -> list[int]:
        return [place for place, token in enumerate(self.tokens) if token.span.meets(span)]

    def quote(self, span: Span) -> str:
        return self.wording.quote(span.start, span.stop)

    def words_of(self, spans: Iterable[Span]) -> set[str]:
        return {word for span in spans for word in self.wording.words[span.start : span.stop]}

    def has(self, name: str) -> bool:
        return bool(pattern(name).search(self.tagged))

    def has_at(self, name: str, place: int) -> bool:
        return bool(pattern(name).search(self.around(place)))

    def find(self, name: str) -> list[Found]:
        return [Found(self.tokens, match) for match in pattern(name).finditer(self.tagged)]

    def after(self, span: Span, name: str) -> Found | None:
        """The pattern, starting just after the span."""
        first = sum(token.start < span.stop for token in self.tokens)
        match = pattern(name).match(" ".join(token.tag for token in self.tokens[first:]))
        return Found(self.tokens, match, first) if match and match[0] else None

    def before(self, span: Span, name: str) -> Found | None:
        """The pattern, ending just before the span."""
        tags = " ".join(token.tag for token in self.tokens if token.stop <= span.start)
        starts = [0, *(space.end() for space in re.finditer(" ", tags))] if tags else []
        match = next(filter(None, (pattern(name).fullmatch(tags, start) for start in starts)), None)
        return Found(self.tokens, match) if match else None

    def around(self, place: int, column: int | None = None) -> str:
        """The tags, with IT at this place; given a column, with THIS for its mentions and OTHER for the rest."""

        def tag(token: Token) -> str:
            if token.column is None or column is None:
                return token.tag
            return "THIS" if token.column == column else "OTHER"

        return " ".join("IT" if at == place else tag(token) for at, token in enumerate(self.tokens))

    def only(self, places: Iterable[int]) -> "Sentence":
        tokens = [self.tokens[place] for place in places]
        terms = [term for term in self.terms if any(token.span.meets(term) for token in tokens)]
        return replace(self, tokens=tokens, terms=terms)

    def without(self, spans: Collection[Span]) -> "Sentence":
        return self.only(place for place, token in enumerate(self.tokens) if not token.span.lies_in(spans))

    def typed_stretch(self, first: int, end: int) -> Span:
        """The words between two characters of what was typed."""
        words = self.wording.words_within(first, end)
        return Span("words", words.start, words.stop)

    def typed_spans(self, name: str) -> list[Span]:
        """Where a pattern matches what was typed, rather than the tags."""
        return [self.typed_stretch(*found.span()) for found in pattern(name).finditer(self.wording.typed.lower())]

    def pieces(self, joint: str) -> list["Sentence"]:
        """The stretches between the matches of a pattern. Each keeps the joint that follows it."""
        wholes = [*self.terms, *(found.span() for found in self.find("never_apart"))]
        wholes += self.typed_spans("with_a_file_ending")
        wholes += [stretch(a, b) for a, b in pairwise(self.of_kind("level")) if b.start - a.stop <= _LONGEST_JOINT]
        joints = [found for found in self.find(joint) if not any(_splits(found.span(), whole) for whole in wholes)]
        stops = dict.fromkeys([*(found.places().stop for found in joints), len(self.tokens)])
        pieces = (self.only(range(start, stop)) for start, stop in zip([0, *stops], stops, strict=False))
        return [piece for piece in pieces if any(token.tag[0].isalnum() for token in piece.tokens)]


def _splits(joint: Span, whole: Span) -> bool:
    return whole.start < joint.start and joint.stop <= whole.stop
