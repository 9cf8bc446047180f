"""Learns from the phrasings which words are general, and what each feature is worth; rewrites learnt.json.

    uv run training/learn.py

The model is log-linear over a request's parses. It makes the parses that do what the label says as likely as it can.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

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

LEARNT = Path(leastwise_prompts.__file__).with_name("learnt.json")
WAYS = {"change": ("adjust",), "remove": ("remove_beyond", "keep_only")}  # other intents with the same outcome
LEAST_STUDIES = 5  # that must use a word
ROUNDS, STEP, SPARSITY, SHRINKAGE, DROPOUT = 400, 0.3, 0.2, 0.3, 0.3  # chosen on files held back from learning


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


class Lesson(NamedTuple):
    """One choice to be learnt. Each candidate is a list of parts, and each part is a view with a label."""

    candidates: list[list[tuple]]
    observe: Callable
    right: list[bool]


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


class Problem:
    """A candidate's score is `sums` @ `cells` @ weights, where a cell is one part's features."""

    def __init__(self, phrasings):
        cells, members, right, self.starts, studies = [], [], [], [], defaultdict(set)
        for phrasing in phrasings:
            for lesson in (story_lessons if phrasing.label == "story" else request_lessons)(phrasing):
                self.starts.append(len(right))
                right += lesson.right
                own = {}
                members += [[own.setdefault(part, len(cells) + len(own)) for part in c] for c in lesson.candidates]
                seen = {view: lesson.observe(view) for view in dict.fromkeys(view for view, _ in own)}
                cells += [(label, seen[view]) for view, label in own]
                for feature in set().union(*seen.values()):
                    studies[feature].add(phrasing.study.key)
        self.right = np.array(right)
        self.names = {}
        common = {feature for feature, keys in studies.items() if len(keys) > 1}
        self.cells = _matrix(
            [
                {self.names.setdefault((label, f), len(self.names)): v for f, v in features.items() if f in common}
                for label, features in cells
            ]
        )
        self.sums = _matrix(map(Counter, members))

    def slope(self, weights):
        """Of the loss: the expected features of all parses, less those of the right ones."""
        scores = self.sums @ (self.cells @ weights)
        chances = self._chances(scores) - self._chances(np.where(self.right, scores, -np.inf))
        return self.cells.T @ (self.sums.T @ chances)

    def _chances(self, scores):
        sizes = np.diff(self.starts, append=len(scores))
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, self.starts), sizes))
        return odds / np.repeat(np.add.reduceat(odds, self.starts), sizes)


def _matrix(rows):
    rows = list(rows)
    values = np.fromiter((value for row in rows for value in row.values()), np.float32)
    columns = np.fromiter((column for row in rows for column in row), np.int32)
    return sparse.csr_array((values, columns, np.cumsum([0, *map(len, rows)])))


def fit(problem):
    """AdaGrad, with penalties that hold most weights at zero. Each round hides some features, so none is leant on."""
    random, features = (
        np.random.default_rng(0),
        np.unique(np.array([f for _, f in problem.names], object), return_inverse=True)[1],
    )
    weights, total, travel = (np.full(len(features), start, np.float32) for start in (0, 0, 1))
    for done in range(ROUNDS):
        shown = (random.random(features.max() + 1, np.float32) > DROPOUT)[features] / np.float32(1 - DROPOUT)
        slope = problem.slope(weights * shown) * shown + SHRINKAGE * weights
        travel += slope * slope
        steps = STEP / np.sqrt(travel)
        weights -= steps * slope
        weights = np.sign(weights) * np.maximum(np.abs(weights) - steps * SPARSITY, 0)
        if done >= ROUNDS / 2:
            total += weights
    table = defaultdict(dict)
    for (label, feature), weight in sorted(zip(problem.names, (total / (ROUNDS / 2)).tolist(), strict=True)):
        if abs(weight) >= 0.03:
            table[label][feature] = round(weight, 2)
    return table


def can_teach(phrasing):
    """The weights rank one request at a time, and only the gate can tell an impossible estimate from a possible one."""
    return not phrasing.more and not (phrasing.label == "impossible" and any(map(str.isdigit, phrasing.text)))


def learn(paths):
    phrasings = [phrasing for phrasing in read(paths) if can_teach(phrasing)]
    # Tagging needs the words, so they are settled first.
    learnt = {"words": " ".join(general_words([p for p in phrasings if p.label != "story"]))}
    words.learnt = lambda: learnt
    learnt["weights"] = fit(Problem(phrasings))
    learnt["fingerprint"] = fingerprint()
    LEARNT.write_text(json.dumps(learnt, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"{len(phrasings):,} phrasings gave {sum(map(len, learnt['weights'].values())):,} weights")


if __name__ == "__main__":
    learn(list(map(Path, sys.argv[1:])) or PHRASINGS)
