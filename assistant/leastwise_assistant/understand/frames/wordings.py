"""What the frames for terms, filters and computed columns share: a view of the sentence, and the columns in it."""

from collections.abc import Iterator

from leastwise_assistant.terms import Terms
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Found, Sentence, Token
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.patterns import pattern


def _tag(token: Token, levels: list[Span]) -> str:
    if token.span.lies_in(levels):
        return "LEVEL"
    return token.text.replace(" ", "_") if token.is_model else token.tag


def each_found(sentence: Sentence, name: str) -> Iterator[Found]:
    """Like `find`, but a category's level is LEVEL, and a model's name keeps its own words, joined by _."""
    levels = sentence.of_kind("level")
    tags = " ".join(_tag(token, levels) for token in sentence.tokens)
    return (Found(sentence.tokens, match) for match in pattern(name).finditer(tags))


def first_found(sentence: Sentence, name: str) -> Found | None:
    return next(each_found(sentence, name), None)


def columns_in(found: Found, group: str | int = 0) -> list[int]:
    columns = (found.tokens[place].column for place in found.places(group))
    return list(dict.fromkeys(column for column in columns if column is not None))


def starting_terms(clause: Clause, *claimed: Span) -> tuple[Terms | None, tuple[Span, ...]]:
    """The model that a change applies to: one that the rest of the clause names, or else the one in use."""
    study = clause.study
    if not (found := first_found(clause.sentence.without(claimed), "terms_roles")):
        return Terms.in_use(study), claimed
    (y, *_), xs = (
        columns_in(found, "y") or columns_in(found, "target"),
        columns_in(found, "xs") or columns_in(found, "cause"),
    )
    is_in_use = y == study.y and set(xs) <= set(study.xs) <= set(clause.sentence.columns)
    return (Terms.in_use(study) if is_in_use else None) or Terms.plain(study, xs, y), (*claimed, found.span())
