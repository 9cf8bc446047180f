"""A stretch of words that means something."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Span:
    """`start` and `stop` count the message's words. The value depends on the kind:

    number   a Quantity
    row      the rows' places
    column   its place
    level    the category's column, and the level's place among its levels
    formula  the typed text of "mpg ~ wt * hp" or "y = a + b/x"
    filter   the typed text of "Species = setosa and Year >= 2000"
    dilution nothing; its words give the factor
    words    nothing; a frame claims such a stretch to say that it has read all of it

    Any other kind is a table under [terms] in the lexicon, and the value is a key of that table.
    """

    kind: str
    start: int
    stop: int
    value: Hashable = None

    @property
    def length(self) -> int:
        return self.stop - self.start

    def covers(self, other: "Span") -> bool:
        return self.start <= other.start and other.stop <= self.stop

    def meets(self, other: "Span") -> bool:
        return self.start < other.stop and other.start < self.stop

    def lies_in(self, spans: Iterable["Span"]) -> bool:
        return any(span.covers(self) for span in spans)


def stretch(*spans: Span) -> Span:
    """From the first of these to the last, with the words between."""
    return Span("words", min(span.start for span in spans), max(span.stop for span in spans))
