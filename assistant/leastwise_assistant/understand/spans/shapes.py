"""What part each word could play in a request: a column, a unit, a group, a known word, or a strange one."""

from collections.abc import Sequence
from functools import cache

from leastwise.data.units import find_unit
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Sentence, Token
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.spans.values import same_unit, units_within
from leastwise_assistant.understand.text.patterns import compiled, word_list
from leastwise_assistant.understand.text.words import is_slip, request_words, stem
from leastwise_prompts import lookup


@cache
def _stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, word_list(name)))


def shape_of(clause: Clause, token: Token, claimed: Sequence[Span]) -> str:
    """What the patterns under [restrictions] see. The lexicon explains each tag."""
    if token.column is not None:
        unit, own = find_unit(token.text), clause.study.variable(token.column).unit
        is_in_its_name = token.text in clause.study.variable(token.column).label.lower()
        if unit and own and not (same_unit(unit, own) or is_in_its_name or token.span.lies_in(claimed)):
            return "UNIT"
        return "Y" if token.column == clause.study.y else "X"
    if not token.is_word:
        return "USED" if token.span.lies_in(claimed) and token.text[0] not in ",.;:?!()" else token.tag
    if token.span.lies_in(clause.sentence.terms):
        return "TERM"
    if token.span.lies_in(claimed) and token.text not in ("than", "different"):
        return "USED"
    if token.text in word_list("grammar", "plain"):
        return token.text
    names = " ".join(series.name for series in clause.study.columns).lower()
    if any(is_slip(token.text, word, leniency=2) for word in names.split()):
        return "KNOWN"
    if stem(token.text) in clause.context.subject or (len(token.text) > 3 and stem(token.text) in names):
        return "KNOWN"
    if {token.text, token.text.removesuffix("s")} & word_list("groups"):
        return "GROUP"
    if unit := find_unit(token.text):
        variables = map(clause.study.variable, clause.study.chosen)
        return "KNOWN" if any(unit in (variable.unit, *units_within(variable)) for variable in variables) else "UNIT"
    is_a_scrap = len(token.text) < 3 and not clause.sentence.quote(token.span)[1:].isupper()  # but not pH
    if is_a_scrap or stem(token.text) in _stems("plain"):
        return "KNOWN"
    return "AIM" if stem(token.text) in _stems("occasions") else "WORD"


def content_words(sentence: Sentence) -> list[Token]:
    return [token for token in sentence.tokens if token.is_word and token.text not in word_list("grammar")]


def has_strange_words(clause: Clause, piece: Sentence) -> bool:
    unknown = (token for token in piece.tokens if token.text not in request_words())
    return any(shape_of(clause, token, ()) in ("WORD", "GROUP") for token in unknown)


def is_plainly_asked(clause: Clause, piece: Sentence) -> bool:
    """An order, or a question that points to a view, in words that are all known."""
    cues = (cue for view in lookup("lexicon.plain_views") for cue in lookup("lexicon.cues")[view].values())
    is_asked = piece.has("an_order") or (
        piece.has("request_form") and any(compiled(c).search(piece.tagged) for c in cues)
    )
    return is_asked and not (piece.has("only_urges") or has_strange_words(clause, piece))


def names_something(words: Sentence) -> bool:
    return any(span.kind not in ("hint", "topic", "number") for span in words.spans)


def names_a_group(clause: Clause, piece: Sentence) -> bool:
    return any(shape_of(clause, token, ()) == "GROUP" for token in piece.tokens)
