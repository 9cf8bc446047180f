"""What is noticed about a number outside a word problem's table, as a question about one of its sides."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from leastwise_assistant.understand.ranking.features import Features, general_form
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.stories.numbers import Number, in_unit_of, kinship, sentences_of
from leastwise_assistant.understand.stories.tables import Table
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_assistant.understand.text.words import stem


def _remoteness(number: Number, side: Sequence[Number]) -> float:
    sizes = [other.size for other in side]
    return min(max(min(sizes) - number.size, number.size - max(sizes), 0), 4)


def _question(number: Number, whole: Sentence) -> Sentence:
    """The clause that it stands in, if that asks something; otherwise the next sentence that does."""
    own = number.sentence.tokens[number.place]
    clauses = [clause for sentence in sentences_of(whole) for clause in sentence.pieces("next_question")]
    start = next((at for at, clause in enumerate(clauses) if any(token is own for token in clause.tokens)), 0)
    return next((clause for clause in clauses[start:] if clause.has("story_question")), clauses[start])


def _ties(number: Number, group: Sequence[Number], whose: str, wanted: set[str]) -> Iterator[str]:
    """What the number, and the question that it is in, have in common with one side of the table."""
    labels = {stem(word) for n in group for word in (n.after, n.before, n.text.split()[-1])}
    if wanted & labels:
        yield f"wants {whose}"
    if any(n.quantity.unit == number.quantity.unit is not None for n in group):
        yield f"unit of {whose}"
    if number.mark and number.mark in {n.mark for n in group}:
        yield f"kind of {whose}"
        yield f"kind of {whose} {number.is_in_question} {number.is_weak}"
    if number.noun and number.noun in labels:
        yield f"noun of {whose}"


def question_features(number: Number, table: Table, others: Sequence[Number], whole: Sentence) -> list[Features]:
    """As a value of x, and as a value of y. `others` are all the numbers outside the table."""
    question = _question(number, whole)
    words = [general_form(token) for token in question.tokens]
    openings = [f"{a} {b}" for a, b in pairwise(words) if pattern("wh").fullmatch(a)]
    wanted = {stem(found["noun"]) for found in pattern("asked_for").finditer(question.text)}
    stated = [other for other in others if not other.is_weak and other is not number]
    either = [*number.signs, "asked", f"other questions {any(other.is_in_question for other in stated)}"]
    either += [f"own question {len(question.numbers) > (0 if number.is_weak else 1)}", f"others {min(len(stated), 2)}"]
    if not stated or others.index(stated[-1]) < others.index(number):
        either.append("last")
    found = []
    for name, side, rival in (("x", *table), ("y", *table[::-1])):
        signs = [*either, *(f"{name} {sign}" for sign in [*number.signs, *words, "asked"])]
        for whose, group in (("this", side), ("other", rival)):
            signs += [f"{whose} {mark} {opening}" for mark in {n.mark for n in group} for opening in openings]
            signs += _ties(number, group, whose, wanted)
        here, there = in_unit_of(number, side), in_unit_of(number, rival)
        kin, remote = kinship(here, side), _remoteness(here, side)
        measures = {"kinship": kin / 2, "more kin": (kin - kinship(there, rival)) / 2, "remote": math.sqrt(remote)}
        found.append(dict.fromkeys(signs, 1.0) | measures | {"remoter": max(remote - _remoteness(there, rival), 0)})
    return found
