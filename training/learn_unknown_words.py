"""Learns when a word that no frame used bears on the answer; rewrites unknown_words.json.

    uv run training/learn_unknown_words.py

Each request is read as the product reads it, so run learn.py first. One of its unused words is to blame, or none is.
"""

import json
import re
import sys
from multiprocessing import Pool
from pathlib import Path

import leastwise_prompts
from corpus import MARKED, PHRASINGS, read
from fingerprint import fingerprint_of_surroundings
from leastwise_assistant.commands import Context
from leastwise_assistant.understand.gate.unknown_words import surroundings_of
from leastwise_assistant.understand.reading.sequence import requests_in
from leastwise_assistant.understand.spans.clause import clause_of
from weights import Lesson, Problem, fit

LEARNT = Path(leastwise_prompts.__file__).with_name("unknown_words.json")
NO_QUESTIONS = {"story", "add", "change", "remove", "chat", "incomplete", "rename", "compute", "where"}


def unmarked(text):
    """The text without its brackets, and the characters that stood within them."""
    bare, marks = "", []
    for order, part in enumerate(re.split(r"[\[\]]", text)):
        marks += [(len(bare), len(bare + part))] if order % 2 else []
        bare += part
    return bare, marks


def lesson_of(phrasing):
    is_impossible, study = phrasing.label == "impossible", phrasing.study
    text, marks = unmarked(phrasing.text) if is_impossible else (phrasing.text, [])
    clause = clause_of(text, study, Context(last_row=study.size - 1, entering=False))
    _, (outcome, *others) = requests_in(clause)
    around = None if others else surroundings_of(clause, outcome.frame.reading, outcome.words_used)
    # Where nothing is marked, whatever the gate has named may be all that is wrong.
    if not (around and around.places) or (is_impossible and outcome.left and not marks):
        return None
    marked = {word for mark in marks for word in clause.sentence.wording.words_within(*mark)}
    right = [is_impossible and (not marks or around.tokens[place].start in marked) for place in around.places]
    if is_impossible and not any(right):
        return None
    seen = {place: around.features(place) for place in around.places}
    return Lesson([*([(place, "word")] for place in seen), []], seen.__getitem__, [*right, not is_impossible])


def lessons_in(path):
    phrasings = (phrasing for phrasing in read([path]) if not phrasing.more and phrasing.label not in NO_QUESTIONS)
    return [(phrasing.study.key, lesson) for phrasing in phrasings if (lesson := lesson_of(phrasing))]


def learn(paths):
    with Pool() as pool:
        lessons = [lesson for own in pool.map(lessons_in, paths, chunksize=1) for lesson in own]
    learnt = {"weights": fit(Problem(lessons))["word"], "fingerprint": fingerprint_of_surroundings()}
    LEARNT.write_text(json.dumps(learnt, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"{len(lessons):,} requests gave {len(learnt['weights']):,} weights")


if __name__ == "__main__":
    learn(list(map(Path, sys.argv[1:])) or [*PHRASINGS, *MARKED])
