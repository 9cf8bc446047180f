"""Learns which kinds of thing a request's words call for; rewrites kinds.json.

    uv run training/learn_kinds.py

Tagging needs the learnt words, so run learn.py first.
"""

import json
import sys
from collections import defaultdict
from multiprocessing import Pool
from pathlib import Path

import leastwise_prompts
from corpus import PHRASINGS, read
from fingerprint import fingerprint_of_kinds
from leastwise_assistant.commands import Context
from leastwise_assistant.understand.ranking.kinds import features, kinds_by_name
from leastwise_assistant.understand.spans.clause import clause_of
from weights import Labelling, fit

LEARNT = Path(leastwise_prompts.__file__).with_name("kinds.json")
# Any other label is a view's name, or of no kind.
LABELS = {
    "estimate": "predict solve ask turn_round", "line": "relative", "unknowns": "unknowns", "plot": "axes",
    "definition": "define", "working": "derive", "export": "export", "quiz": "quiz", "addition": "add",
    "model": "model formula columns weights swap best_model", "rows": "where remove remove_beyond keep_only without",
    "correction": "change adjust", "column": "compute", "confidence": "confidence",
}  # fmt: skip
KINDS = {label: kind for kind, labels in LABELS.items() for label in labels.split()}
OF_NO_KNOWN_KIND = {"story", "impossible", "incomplete"}


def kinds_in(phrasing):
    for part in phrasing.parts:
        if part.label == "figure":
            yield from (kinds_by_name().get(f"figure.{key}") for key in part.detail.split())
        else:
            yield KINDS.get(part.label) or kinds_by_name().get(part.label)


def lessons_in(path):
    """Each message without its asides, and each of its requests alone."""
    phrasings = (own for whole in read([path]) for own in {p.text: p for p in (whole.gist, *whole.requests)}.values())
    return [
        (p.study.key, features(clause_of(p.text, p.study, Context())), set(kinds_in(p)) - {None})
        for p in phrasings
        if OF_NO_KNOWN_KIND.isdisjoint(part.label for part in p.parts)
    ]


def learn(paths):
    with Pool() as pool:
        lessons = [lesson for own in pool.map(lessons_in, paths, chunksize=1) for lesson in own]
    by_feature = defaultdict(dict)
    for kind, weights in fit(Labelling(lessons), sparsity=0.6, shrinkage=1, dropout=0.1).items():
        for feature, weight in weights.items():
            by_feature[feature][kind] = weight
    learnt = {"weights": by_feature, "fingerprint": fingerprint_of_kinds()}
    LEARNT.write_text(json.dumps(learnt, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"{len(lessons):,} requests gave {sum(map(len, by_feature.values())):,} weights")


if __name__ == "__main__":
    learn(list(map(Path, sys.argv[1:])) or PHRASINGS)
