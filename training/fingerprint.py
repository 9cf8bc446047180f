"""A digest of what the features notice in a sample of the phrasings. The weights hold the one they were learnt with."""

import hashlib
from pathlib import Path

from corpus import read
from leastwise_assistant.commands import Context
from leastwise_assistant.understand.frames.frame import BINDERS
from leastwise_assistant.understand.hearing.script import Script
from leastwise_assistant.understand.ranking.features import Observer, parts
from leastwise_assistant.understand.ranking.scoring import candidates
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.tagging import tag
from leastwise_assistant.understand.stories import told
from leastwise_assistant.understand.stories.tables import table_features, tables
from leastwise_prompts import lookup

FOLDER = Path(__file__).parent / "phrasings"


def _clause(phrasing):
    study = phrasing.study
    return Clause(phrasing.text, tag(phrasing.text, study), study, Context(last_row=study.size - 1, entering=False))


def _digest(*things):
    return hashlib.sha256(repr(list(things)).encode()).hexdigest()[:16]


def _noticed(phrasing):
    if phrasing.label == "story":
        _, numbers = told(phrasing.text)
        return [table_features(table, numbers) for table in tables(numbers)[:2]]
    clause = _clause(phrasing)
    aspects = {aspect for parse in candidates(clause, sorted(BINDERS)) for aspect, _ in parts(clause, parse)}
    return list(map(Observer(clause), sorted(aspects, key=repr)))


def fingerprint():
    sample = [*list(read([FOLDER / "basics.txt"]))[::20], *list(read([FOLDER / "stories.txt"]))[:3]]
    features = [sorted((name, f"{value:.3f}") for name, value in one.items()) for p in sample for one in _noticed(p)]
    return _digest(features, sorted(BINDERS), lookup("lexicon.cues"))


def fingerprint_of_scripts():
    sample = (Script(_clause(p)) for p in list(read([FOLDER / "chatty.txt"]))[::20])
    return _digest(*([(word.text, sorted(word.signs)) for word in script.words] for script in sample))
