"""A sentence as tokens: words, quantities, rows, and mentions of the study's variables."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from leastwise_assistant.understand.quantities import Quantity
from leastwise_assistant.understand.words import pattern


@dataclass(frozen=True)
class Token:
    text: str
    quantity: Quantity | None = None
    column: int | None = None
    rows: tuple[int, ...] = ()
    implied: Quantity | None = None  # what it would be as a number: "nothing", "a week", "the ninth"

    @property
    def tag(self) -> str:
        return "NUM" if self.quantity else "VAR" if self.column is not None else "ROW" if self.rows else self.text


@dataclass(frozen=True)
class Sentence:
    tokens: Sequence[Token]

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

    def has(self, name: str) -> bool:
        return bool(pattern(name).search(self.tagged))

    def has_at(self, name: str, place: int) -> bool:
        return bool(pattern(name).search(self.around(place)))

    def clauses(self, breaks: str) -> list["Sentence"]:
        """Cut at each token that the named pattern finds with IT before it."""
        tags = self.tagged.split(" ")
        joints = (place for place, tag in enumerate(tags) if pattern("joint").fullmatch(tag))
        cuts = [place for place in joints if pattern(breaks).search(" ".join([*tags[:place], "IT", *tags[place:]]))]
        parts = (self.tokens[start + 1 : stop + 1] for start, stop in pairwise([-1, *cuts, len(tags)]))
        kept = (
            tokens[:-1] if tokens and tokens[-1].tag != "?" and pattern("joint").fullmatch(tokens[-1].tag) else tokens
            for tokens in parts
        )
        return [Sentence(tokens) for tokens in kept if any(token.tag[0].isalnum() for token in tokens)]

    def around(self, place: int, column: int | None = None) -> str:
        """The tags, with IT at this place; given a column, with THIS for its mentions and OTHER for the rest."""

        def tag(token: Token) -> str:
            return (
                token.tag if token.column is None or column is None else "THIS" if token.column == column else "OTHER"
            )

        return " ".join("IT" if at == place else tag(token) for at, token in enumerate(self.tokens))
