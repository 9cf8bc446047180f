"""Learns when a word that no frame used bears on the answer; rewrites unknown_words.json.

    uv run training/learn_unknown_words.py

Each request is read as the product reads it, so run this last. One of its unused words is to blame, or none is.
"""

import json
import sys
from dataclasses import replace
from multiprocessing import Pool
from pathlib import Path

import leastwise_prompts
from corpus import MARKED, PHRASINGS, read
from fingerprint import fingerprint_of_surroundings
from leastwise_assistant.commands import Context
from leastwise_assistant.understand.gate.unknown_words import surroundings_of
from leastwise_assistant.understand.reading.sequence import requests_in
from leastwise_assistant.understand.spans.clause import clause_of
from leastwise_assistant.understand.spans.levels import levels_in
from leastwise_assistant.understand.spans.tagging import tag
from weights import Lesson, Problem, fit

LEARNT = Path(leastwise_prompts.__file__).with_name("unknown_words.json")
NO_QUESTIONS = {"story", "add", "change", "remove", "chat", "incomplete", "rename", "compute"}


def _hiding(study, column):
    series = study.columns[column]
    levels = tuple(f"#{place}" for place in range(len(series.variable.levels)))
    hidden = replace(series, variable=replace(series.variable, name="#", levels=levels))
    return replace(study, columns=(*study.columns[:column], hidden, *study.columns[column + 1 :]))


def made_impossible(phrasing):
    """The same request of a table that has other names for a spare column that it uses, and for that one's groups."""
    sentence, study = tag(phrasing.text, phrasing.study), phrasing.study
    spans = {span: span.value for span in sentence.of_kind("column")}
    spans |= {span: column for span, (column, _) in levels_in(sentence).items()}
    for column in sorted(set(spans.values()) - set(study.chosen)):
        if any(study.variable(column).name in part.detail for part in phrasing.parts):
            words = sentence.words_of(span for span in spans if spans[span] == column)
            yield replace(phrasing, label="impossible", more=(), study=_hiding(study, column)), words


def lesson_of(phrasing, marked=frozenset()):
    is_impossible, study = phrasing.label == "impossible", phrasing.study
    clause = clause_of(phrasing.text, study, Context(last_row=study.size - 1, entering=False))
    wording = clause.sentence.wording
    if is_impossible:
        marked |= {wording.words[word] for mark in phrasing.marked("[", "]") for word in wording.words_within(*mark)}
    message, (outcome, *others) = requests_in(clause)
    around = None if others else surroundings_of(message.clause, outcome.frame.reading, outcome.words_used)
    # Where nothing is marked, whatever the gate has named may be all that is wrong.
    if not (around and around.places) or (is_impossible and outcome.left and not marked):
        return None
    said = {place: around.tokens[place].text.split()[0] for place in around.places}
    right = [is_impossible and (not marked or said[place] in marked) for place in around.places]
    if is_impossible and not any(right):
        return None
    seen = {place: around.features(place) for place in around.places}
    return Lesson([*([(place, "word")] for place in seen), []], seen.__getitem__, [*right, not is_impossible])


def lessons_in(path):
    lessons = []
    for whole in (phrasing for phrasing in read([path]) if phrasing.label not in NO_QUESTIONS):
        own = [] if whole.more else [lesson_of(whole)]
        own += [lesson_of(*hidden) for hidden in made_impossible(whole)] if whole.detail else []
        lessons += [(whole.study.key, lesson) for lesson in own if lesson]
    return lessons


def learn(paths):
    with Pool() as pool:
        lessons = [lesson for own in pool.map(lessons_in, paths, chunksize=1) for lesson in own]
    learnt = {"weights": fit(Problem(lessons))["word"], "fingerprint": fingerprint_of_surroundings()}
    LEARNT.write_text(json.dumps(learnt, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"{len(lessons):,} requests gave {len(learnt['weights']):,} weights")


if __name__ == "__main__":
    learn(list(map(Path, sys.argv[1:])) or [*PHRASINGS, *MARKED])
