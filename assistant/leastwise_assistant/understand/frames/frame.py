"""A frame is one way to read a clause: the commands that it gives, and the spans that it used to give them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from leastwise_assistant.commands import Reading, Tell, Unanswered, Wrapper
from leastwise_assistant.understand.ranking.parses import Parse
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.span import Span

_LONGEST_PHRASE = 7  # words


@dataclass(frozen=True)
class Frame:
    reading: Reading
    claimed: tuple[Span, ...] = ()  # a claim takes in every span that it covers

    @property
    def phrases(self) -> tuple[Span, ...]:
        """The shorter claims. A longer one may take in words that the frame does not know."""
        return tuple(claim for claim in self.claimed if claim.length <= _LONGEST_PHRASE)


@dataclass(frozen=True)
class Modifier:
    """What holds for one question alone, such as its rows. The question is read with the claimed words taken out."""

    wrapper: Wrapper  # with an empty reading, for the question to fill
    claimed: tuple[Span, ...]


FrameReader = Callable[[Clause], Frame | None]
ModifierReader = Callable[[Clause], Modifier | None]
Binder = Callable[[Clause, Parse], Frame | None]


class Named(NamedTuple):
    read: FrameReader
    yields_to: tuple[str, ...]
    is_general: bool


NAMED: list[Named] = []
MODIFIERS: list[ModifierReader] = []
BINDERS: dict[str, Binder] = {}


def frame(*, yields_to: tuple[str, ...] = (), is_general: bool = False) -> Callable[[FrameReader], FrameReader]:
    """Registers a frame that finds its own head among the spans, and so needs no learning.

    The reading that leaves least unused wins. On a tie this frame does, unless the weights are sure of an intent that
    it yields to: "what does the slope mean?" names a figure, but asks for a definition. A general frame, such as that
    of any figure, also gives way to one for the case in hand: "do the slopes differ?" does not ask for the slope.
    """

    def register(read: FrameReader) -> FrameReader:
        NAMED.append(Named(read, yields_to, is_general))
        return read

    return register


def modifier(read: ModifierReader) -> ModifierReader:
    MODIFIERS.append(read)
    return read


def binder(intent: str) -> Callable[[Binder], Binder]:
    """Registers the frame of an intent that the weights rank. A new one needs phrasings, and retraining."""

    def register(bind: Binder) -> Binder:
        BINDERS[intent] = bind
        return bind

    return register


def cannot(key: str, *claimed: Span, **facts: object) -> Frame:
    """The request was understood, but lacks something. `key` names the sentence that says what."""
    return Frame((Unanswered((Tell(key, facts),)),), claimed)


def used_by(clause: Clause, parse: Parse) -> tuple[Span, ...]:
    spans = clause.sentence.spans_at(use.place for use in parse.uses)
    return (*spans, *(level for level in clause.sentence.of_kind("level") if any(map(level.meets, spans))))
