"""Words that look like a value or a column's name, and are neither."""

from dataclasses import replace
from itertools import pairwise

from leastwise.data.units import find_unit
from leastwise_assistant.understand.spans.columns import Names
from leastwise_assistant.understand.spans.sentence import Sentence, Token
from leastwise_assistant.understand.text.patterns import pattern


def without_codes(sentence: Sentence, names: Names) -> Sentence:
    """Class 7A, HEK293, S-N and mPa.s hold no value and no figure. USD500 and DAY12 do hold a value."""
    codes = []
    for found in pattern("a_code").finditer(sentence.wording.typed):
        head = (found["head"] or "").lower()
        codes += [] if find_unit(head) or names.knows(head) else [sentence.typed_stretch(*found.span())]
    codes += [level for level in sentence.of_kind("level") if " " not in sentence.quote(level)]
    tokens = [replace(token, quantity=None) if token.span.lies_in(codes) else token for token in sentence.tokens]
    letters = [term for term in sentence.of_kind("figure") if term.length == 1 and term.lies_in(codes)]
    return replace(sentence, tokens=tokens, terms=[term for term in sentence.terms if term not in letters])


def without_loose_names(tokens: list[Token], names: Names) -> list[Token]:
    """Beside a column's own name, a word that is only related to another is part of the phrase: "parking spaces"."""

    def is_loose(token: Token) -> bool:
        return token.column is not None and token.text.isalpha() and names.is_only_related(token.text)

    def is_a_name(token: Token) -> bool:
        return token.column is not None and not is_loose(token)

    def is_part_of_a_name(place: int) -> bool:
        before, after = tokens[:place][-2:], tokens[place + 1 : place + 3]
        follows_one = bool(before) and is_a_name(before[-1]) and not before[0].quantity
        return follows_one or (len(after) == 2 and after[0].text == "of" and is_a_name(after[1]))

    return [
        replace(token, column=None) if is_loose(token) and is_part_of_a_name(place) else token
        for place, token in enumerate(tokens)
    ]


def without_counts(tokens: list[Token]) -> list[Token]:
    """Beside the figures themselves, the three of "my three samples" only counts them."""
    if not any(token.quantity and not token.text.isalpha() for token in tokens):
        return tokens
    counts = {
        place
        for place, (token, following) in enumerate(pairwise(tokens))
        if token.quantity and pattern("counts_the_values").fullmatch(f"{token.text} {following.tag}")
    }
    return [replace(token, quantity=None) if place in counts else token for place, token in enumerate(tokens)]
