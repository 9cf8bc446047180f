"""Learns which pieces of a message are asides, and which open a further request; rewrites pieces.json.

    uv run training/learn_pieces.py

Tagging needs the learnt words, so run learn.py first.
"""

import json
import sys
from multiprocessing import Pool
from pathlib import Path

import leastwise_prompts
from corpus import MARKED, PHRASINGS, read
from fingerprint import fingerprint_of_pieces
from leastwise_assistant.commands import Context
from leastwise_assistant.understand.ranking.pieces import ROLES, Pieces
from leastwise_assistant.understand.spans.clause import clause_of
from weights import Lesson, Problem, fit

LEARNT = Path(leastwise_prompts.__file__).with_name("pieces.json")


def words_marked(phrasing, pieces, opening, closing):
    wording = pieces.clause.sentence.wording
    return {word for marks in phrasing.marked(opening, closing) for word in wording.words_within(*marks)}


def possible_roles(phrasing, pieces):
    """Where pieces are not marked, the label still rules out some roles: no aside holds what is asked for."""
    marked = words_marked(phrasing, pieces, "[", "]") if phrasing.label == "impossible" else set()
    values = {value for part in phrasing.parts for _, value in part.questions}
    for piece in pieces.all:
        holds = any(
            token.start in marked or (token.quantity and token.quantity.amount in values) for token in piece.tokens
        )
        yield [role for role, can_be in zip(ROLES, (not holds, phrasing.more, True), strict=True) if can_be]


def roles_in(phrasing, pieces):
    """A piece is an aside only if all its words are, apart from the joint that ends it."""
    wording, asides = pieces.clause.sentence.wording, words_marked(phrasing, pieces, "{", "}")
    openings = {word for start, _ in phrasing.marked("¦", "") for word in wording.words_within(start, start + 1)}
    for piece in pieces.all:
        words = [token.start for token in piece.tokens if token.tag[0].isalnum()]
        is_an_aside = asides.issuperset(words[:-1] or words) and (words[-1] in asides or piece.has("ends_in_a_joint"))
        opens = any(piece.extent.start <= word < piece.extent.stop for word in openings)
        yield ("opening" if opens else "aside" if is_an_aside else "rest",)


def lessons_of(phrasing, roles_of):
    study = phrasing.study
    pieces = Pieces(clause_of(phrasing.text, study, Context(last_row=study.size - 1, entering=False)))
    for place, roles in enumerate(roles_of(phrasing, pieces) if len(pieces.all) > 1 else ()):
        if len(roles) < len(ROLES):
            seen = {0: pieces.features(place)}
            yield Lesson([[(0, role)] for role in ROLES], seen.__getitem__, [role in roles for role in ROLES])


def lessons_in(path):
    """With and without the asides, since openings are looked for once those are gone."""
    phrasings = (own for whole in read([path]) for own in {p.text: p for p in (whole, whole.gist)}.values())
    roles_of = roles_in if path.parent.name == "pieces" else possible_roles
    return [(p.study.key, lesson) for p in phrasings if p.label != "story" for lesson in lessons_of(p, roles_of)]


def learn(paths):
    with Pool() as pool:
        lessons = [lesson for own in pool.map(lessons_in, paths, chunksize=1) for lesson in own]
    learnt = {"weights": fit(Problem(lessons)), "fingerprint": fingerprint_of_pieces()}
    LEARNT.write_text(json.dumps(learnt, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"{len(lessons):,} pieces gave {sum(map(len, learnt['weights'].values())):,} weights")


if __name__ == "__main__":
    learn(list(map(Path, sys.argv[1:])) or [*PHRASINGS, *MARKED])
