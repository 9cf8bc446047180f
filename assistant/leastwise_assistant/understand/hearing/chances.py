"""The chance of each thing that the network listens for, in any stretch of a message."""

from collections.abc import Iterable

import numpy as np

from leastwise.memo import remembered
from leastwise_assistant.understand.hearing.network import network
from leastwise_assistant.understand.hearing.script import Place, Script
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.span import Span

CLEAR = 0.8  # a chance that is acted on
_SUREST = 30  # log odds


class Hearing:
    """Each word gives odds to each output, and those of a stretch are their sum."""

    def __init__(self, clause: Clause) -> None:
        script = Script(clause)
        self._odds = np.exp(network().scores(script.words).astype(float).clip(-_SUREST, _SUREST))
        self._headings = script.headings

    def _chances(self, places: Iterable[int]) -> dict[str, float]:
        odds = self._odds[list(places)].sum(axis=0)
        return dict(zip(network().outputs, (odds / (1 + odds)).tolist(), strict=True))

    def of_column(self, column: int) -> dict[str, float]:
        """Empty for a column of a wide table that the network was not shown."""
        return self._chances(self._headings[column]) if column in self._headings else {}

    def within(self, spans: Iterable[Span]) -> dict[str, float]:
        return self._chances(word + 1 for span in spans for word in range(span.start, span.stop))


@remembered
def _hearing(clause: Clause) -> Hearing:
    return Hearing(clause)


def hearing_of(clause: Clause) -> Hearing:
    """A part of a message is heard amid the rest."""
    return _hearing(clause.whole)


@remembered
def heard(clause: Clause) -> dict[str, float]:
    return hearing_of(clause).within(token.span for token in clause.sentence.tokens)


def chances_of(clause: Clause, place: Place) -> dict[str, float]:
    if isinstance(place, int):
        return hearing_of(clause).of_column(place)
    return hearing_of(clause).within([place]) if place else heard(clause)


def heard_at(clause: Clause, place: int) -> dict[str, float]:
    return hearing_of(clause).within(clause.sentence.spans_at([place]))
