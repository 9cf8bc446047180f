"""The talk around a request, which is left out so that its words cannot sway the reading."""

from collections.abc import Sequence

from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.span import Span

_MOST_IN_PASSING = 40
_NO_NEWS = ("request_form", "supposes", "checking", "orders_an_edit")


def names_something(words: Sentence) -> bool:
    return any(span.kind not in ("hint", "topic", "number") for span in words.spans)


def _gives_a_value(clause: Clause, piece: Sentence) -> bool:
    """The forty of "he has forty years in the trade" is small and spelt out, and nothing ties it to a column."""
    places = [place for place in clause.sentence.places_of(piece.extent) if place in clause.stated]
    is_tied = any(found.evidence.is_firm for place in places for found in clause.stated[place].values())
    tokens, numbers = clause.sentence.tokens, clause.sentence.numbers
    return is_tied or any(tokens[p].text[0].isdigit() or numbers[p].amount > _MOST_IN_PASSING for p in places)


def _is_talk(clause: Clause, piece: Sentence) -> bool:
    if names_something(piece) or _gives_a_value(clause, piece) or piece.has("supposes"):
        return False
    if clause.sentence.before(piece.extent, "within_an_aside"):
        return True
    if piece.has("mere_courtesy") or piece.has("only_urges"):
        return True
    own = next(sentence for sentence in clause.sentences if sentence.extent.meets(piece.extent))
    is_apart = not (names_something(own) or own.has("request_form") or own.has("supposing"))
    return not piece.has("request_form") and (is_apart or piece.has("remark") or piece.has("opens_an_aside"))


def own_news(clause: Clause) -> list[Span]:
    """The sentences that only tell of the person, whatever their numbers: "I left school at 16."."""
    told = (own for own in clause.sentences if own.has("personal") and not (own.columns or own.rows))
    return [
        own.extent for own in told if not any(map(own.has, ("request_form", "supposes", "checking", "orders_an_edit")))
    ]


def asides_of(clause: Clause, kept: Sequence[Span]) -> list[Span]:
    talk = [piece for piece in clause.pieces if _is_talk(clause, piece) and not any(map(piece.extent.meets, kept))]
    leads = [found.span() for found in clause.sentence.find("on_behalf")]
    return [*(piece.extent for piece in talk), *leads]
