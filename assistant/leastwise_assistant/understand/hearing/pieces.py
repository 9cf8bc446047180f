"""How likely each piece of a message is to be an aside, or to open a further request."""

from statistics import fmean
from typing import NamedTuple

from leastwise.memo import remembered
from leastwise_assistant.understand.hearing.chances import hearing_of
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.span import Span


class Weighed(NamedTuple):
    words: Sentence
    aside: float
    opening: float


def _weighed(clause: Clause, piece: Sentence) -> Weighed:
    hearing, words = hearing_of(clause), [token for token in piece.tokens if token.tag[0].isalnum()]
    # The joint that ends a piece may be an aside's, or not.
    words = words[:-1] if len(words) > 1 and piece.has("ends_in_a_joint") else words
    chances = [(token, hearing.within([Span("words", token.start, token.start + 1)])["aside"]) for token in words]
    # One number that counts is enough: "…and 60 cm to match the survey".
    aside = min([fmean(chance for _, chance in chances), *(chance for token, chance in chances if token.quantity)])
    return Weighed(piece, aside, hearing.within([piece.extent])["opening"])


@remembered
def weighed_pieces(clause: Clause) -> list[Weighed]:
    """Finer than a clause's own pieces, since a colon, a dash or brackets may set off an aside. Empty for one piece."""
    pieces = clause.sentence.pieces("any_break")
    return [_weighed(clause, piece) for piece in pieces] if len(pieces) > 1 else []
