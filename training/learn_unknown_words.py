"""Learns when a word that no frame used bears on the answer; rewrites unknown_words.json.

    uv run training/learn_unknown_words.py

Each request is read as the product reads it, so run this last. One of its unused words is to blame, or none is.
"""

import json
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


def lesson_of(phrasing):
    is_impossible, study = phrasing.label == "impossible", phrasing.study
    marks = list(phrasing.marked("[", "]")) if is_impossible else []
    clause = clause_of(phrasing.text, study, Context(last_row=study.size - 1, entering=False))
    message, (outcome, *others) = requests_in(clause)
    around = None if others else surroundings_of(message.clause, outcome.frame.reading, outcome.words_used)
    # Where nothing is marked, whatever the gate has named may be all that is wrong.
    if not (around and around.places) or (is_impossible and outcome.left and not marks):
        return None
    wording = clause.sentence.wording
    marked = {wording.words[word] for mark in marks for word in wording.words_within(*mark)}
    said = {place: around.tokens[place].text.split()[0] for place in around.places}
    right = [is_impossible and (not marks or said[place] in marked) for place in around.places]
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
