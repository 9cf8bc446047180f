"""Learns from the phrasings which words are general, and what each feature is worth; rewrites learnt.json.

    uv run training/learn.py

The model is log-linear over a request's parses. It makes the parses that do what the label says as likely as it can.
"""

import json
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import leastwise_prompts
from corpus import PHRASINGS, read, rows_of
from fingerprint import fingerprint
from leastwise_assistant import commands
from leastwise_assistant.understand.frames.frame import BINDERS, Frame
from leastwise_assistant.understand.ranking.features import Observer, parts
from leastwise_assistant.understand.ranking.scoring import candidates
from leastwise_assistant.understand.reading.options import bind
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.tagging import tag
from leastwise_assistant.understand.stories import told
from leastwise_assistant.understand.stories.questions import question_features
from leastwise_assistant.understand.stories.tables import table_features, tables
from leastwise_assistant.understand.text import words
from leastwise_prompts import lookup
from weights import Lesson, Problem, fit

LEARNT = Path(leastwise_prompts.__file__).with_name("learnt.json")
WAYS = {"change": ("adjust",), "remove": ("remove_beyond", "keep_only")}  # other intents with the same outcome
LEAST_STUDIES = 5  # that must use a word


def general_words(phrasings):
    """Without common slips, and without subject words: those that name variables, unless the rules speak of them."""
    users = defaultdict(set)
    for phrasing in phrasings:
        for word in filter(str.isalpha, words.split(words.plain(phrasing.text))):
            users[word].add(phrasing.study.key)
    names = {phrasing.study.key: " ".join(series.name for series in phrasing.study.columns) for phrasing in phrasings}
    namers = Counter(word for name in names.values() for word in set(map(words.stem, words.split(words.plain(name)))))
    ruled = words.words_in(*(lookup(f"lexicon.{table}") for table in ("cues", "classes", "patterns")))
    least = {word: max(LEAST_STUDIES, 0 if word in ruled else 20 * namers[words.stem(word)]) for word in users}
    counts = {word: len(keys) for word, keys in users.items() if len(keys) >= least[word]}
    common = sorted(counts, key=lambda word: (-counts[word], word))
    meant = [word for word, keys in users.items() if len(keys) > 15]
    return [w for w in common if not any(words.is_slip(w, m) and len(users[m]) > 6 * counts[w] for m in meant)]


def outcome(study, frame):
    """The rows after a frame's commands, and the questions that they ask."""
    rows, asked = rows_of(study), []
    for command in frame.reading if frame else ():
        match command:
            case commands.Confirm(inner):
                return outcome(study, Frame(inner))
            case commands.Ask(questions):
                asked += [(given, values[0]) for given, values, _ in questions]
            case commands.AddRows(added):
                rows += [[value.amount for value in row] for row in added]
            case commands.Change(row, values) if 0 <= row < len(rows):
                rows[row] = [
                    values[c].amount if c in values else v for c, v in zip(study.chosen, rows[row], strict=True)
                ]
            case commands.Remove(gone):
                rows = [row for place, row in enumerate(rows) if place not in gone]
    return rows, asked


def are_right(phrasing, clause, parses):
    """Where no parse makes the edit that is meant, the best that can be done is to ask for the rest."""
    bare = [parse.intent == phrasing.intent and not parse.uses and not parse.rows for parse in parses]
    if phrasing.label in ("predict", "solve", "add", "change", "remove"):
        kin, wanted = (phrasing.intent, *WAYS.get(phrasing.intent, ())), (phrasing.rows, phrasing.questions)
        right = [parse.intent in kin and outcome(phrasing.study, bind(clause, parse)) == wanted for parse in parses]
    else:
        is_whole = phrasing.label != "incomplete"
        right = [is_whole and parse.intent == phrasing.intent and bool(parse.uses or parse.rows) for parse in parses]
    return right if any(right) or phrasing.questions else bare


def request_lessons(phrasing):
    """With the last row in hand, as after typing it; and an addition before there is any data, too."""
    settings = [(phrasing, commands.Context(last_row=phrasing.study.size - 1, entering=False))]
    if phrasing.label == "add":
        empty = phrasing.study.without_rows(range(phrasing.study.size))
        settings.append((replace(phrasing, study=empty), commands.Context()))
    for setting, context in settings:
        clause = Clause(setting.text, tag(setting.text, setting.study), setting.study, context)
        parses = candidates(clause, BINDERS)
        if any(right := are_right(setting, clause, parses)):
            yield Lesson([list(parts(clause, p)) for p in parses], Observer(clause), right)


def story_lessons(phrasing):
    """Which table it holds; then, given that, what each other number asks."""

    def stands_for(number, value):
        return value in (number.quantity.amount, number.quantity.amount / number.quantity.scale)

    whole, numbers = told(phrasing.text)
    found, wanted = tables(numbers), [value for side in zip(*phrasing.rows, strict=True) for value in side]
    right = [len(t.xs) == len(phrasing.rows) and all(map(stands_for, t.xs + t.ys, wanted)) for t in found]
    if not any(right):
        return
    yield Lesson([[(table, "table")] for table in found], partial(table_features, numbers=numbers), right)
    table = found[right.index(True)]
    others = [number for number in numbers if number not in table.xs + table.ys]
    for number in others:
        sides = [any(given == side and stands_for(number, v) for given, v in phrasing.questions) for side in "xy"]
        features = question_features(number, table, others, whole)
        yield Lesson([[(0, "question")], [(1, "question")], []], features.__getitem__, [*sides, not any(sides)])


def lessons_of(phrasing):
    return story_lessons(phrasing) if phrasing.label == "story" else request_lessons(phrasing)


def can_teach(phrasing):
    """The weights rank one request at a time, and only the gate can tell an impossible estimate from a possible one."""
    return not phrasing.more and not (phrasing.label == "impossible" and any(map(str.isdigit, phrasing.text)))


def learn(paths):
    phrasings = [request for phrasing in read(paths) for request in phrasing.requests if can_teach(request)]
    # Tagging needs the words, so they are settled first.
    learnt = {"words": " ".join(general_words([p for p in phrasings if p.label != "story"]))}
    words.learnt = lambda: learnt
    learnt["weights"] = fit(Problem((p.study.key, lesson) for p in phrasings for lesson in lessons_of(p)))
    learnt["fingerprint"] = fingerprint()
    LEARNT.write_text(json.dumps(learnt, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"{len(phrasings):,} phrasings gave {sum(map(len, learnt['weights'].values())):,} weights")


if __name__ == "__main__":
    learn(list(map(Path, sys.argv[1:])) or PHRASINGS)
