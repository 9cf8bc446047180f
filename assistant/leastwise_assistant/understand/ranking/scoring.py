"""How likely each parse of a request is."""

import math
from collections.abc import Iterable
from functools import cache

from leastwise_assistant.understand.ranking.features import Features, Observer, parts
from leastwise_assistant.understand.ranking.parses import Parse, parses
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_prompts import learnt

# The weights come from sentences on their own; these are what the conversation adds, in the same log-odds.
_ANOTHER_QUESTION = _SAME_WAY_AGAIN = _AMONG_ITS_VALUES = 2.0
_MORE_DATA = _NO_FIT_TO_SHOW = 3.0
_WRONG_WAY_ROUND = 6.0


def candidates(clause: Clause, intents: Iterable[str]) -> list[Parse]:
    wanted = list(intents)
    return list(dict.fromkeys([*map(Parse, wanted), *(parse for parse in parses(clause) if parse.intent in wanted)]))


def _leaning(clause: Clause, parse: Parse) -> float:
    context, sentence = clause.context, clause.sentence
    match parse.intent:
        case "add" if context.entering and parse.uses:
            return _MORE_DATA
        case "turn_round" if clause.repeats_the_question and sentence.has("objection"):
            return _WRONG_WAY_ROUND
        case "define" if clause.study.size < 2 and sentence.terms:
            return _NO_FIT_TO_SHOW
        case "ask" if context.last_was in ("x", "y") and sentence.has("follow_up"):
            uses = [(use.place, use.column) for use in parse.uses if use.column is not None]
            if {clause.side(column) for _, column in uses} != {context.last_was}:
                return _ANOTHER_QUESTION
            is_inside = not any(clause.possible[place][column].evidence.nearness for place, column in uses)
            return _ANOTHER_QUESTION + _SAME_WAY_AGAIN + (_AMONG_ITS_VALUES if is_inside else 0)
    return 0


def worth(label: str, features: Features) -> float:
    weights: dict[str, float] = learnt()["weights"].get(label, {})
    return sum(weights.get(feature, 0) * value for feature, value in features.items())


def shares(scores: list[float]) -> list[float]:
    """From log-odds to chances that add up to 1."""
    best = max(scores)
    odds = [math.exp(score - best) for score in scores]
    total = sum(odds)
    return [odd / total for odd in odds]


def chances(clause: Clause, among: list[Parse]) -> list[tuple[Parse, float]]:
    """Likeliest first."""
    observe = cache(Observer(clause))
    worth_of = cache(lambda aspect, label: worth(label, observe(aspect)))
    scores = [sum(worth_of(*part) for part in parts(clause, parse)) + _leaning(clause, parse) for parse in among]
    return sorted(zip(among, shares(scores), strict=True), key=lambda item: -item[1])
