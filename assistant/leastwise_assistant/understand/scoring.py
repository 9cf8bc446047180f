"""How likely each parse of a request is."""

import math
from collections.abc import Iterable
from functools import cache

from leastwise_assistant.understand.asking import repeats_the_question
from leastwise_assistant.understand.features import Features, Observer, parts
from leastwise_assistant.understand.parses import Parse, parses
from leastwise_assistant.understand.request import Request
from leastwise_assistant.understand.settings import named_terms
from leastwise_prompts import learnt

# The weights come from sentences on their own; these are what the conversation adds, in the same log-odds.
_SAME_WAY_AGAIN = 2.0
_MORE_DATA = _NO_FIT_TO_SHOW = 3.0
_WRONG_WAY_ROUND = 6.0


def candidates(request: Request, intents: Iterable[str]) -> list[Parse]:
    wanted = list(intents)
    return list(dict.fromkeys([*map(Parse, wanted), *(parse for parse in parses(request) if parse.intent in wanted)]))


def _leaning(request: Request, parse: Parse) -> float:
    context = request.context
    if parse.intent == "add":
        return _MORE_DATA * (context.entering and bool(parse.uses))
    if parse.intent == "turn_round":
        return _WRONG_WAY_ROUND * (repeats_the_question(request) and request.sentence.has("objection"))
    if parse.intent == "define":
        return _NO_FIT_TO_SHOW * (request.study.size < 2 and bool(named_terms(request.sentence)))
    if parse.intent != "ask" or not request.sentence.has("follow_up"):
        return 0
    sides = {request.side(use.column) for use in parse.uses if use.column is not None}
    return _SAME_WAY_AGAIN * ((sides == {context.last_was}) + (context.last_was in ("x", "y")))


def worth(label: str, features: Features) -> float:
    weights: dict[str, float] = learnt()["weights"].get(label, {})
    return sum(weights.get(feature, 0) * value for feature, value in features.items())


def shares(scores: list[float]) -> list[float]:
    """From log-odds to chances that add up to 1."""
    best = max(scores)
    odds = [math.exp(score - best) for score in scores]
    total = sum(odds)
    return [odd / total for odd in odds]


def chances(request: Request, among: list[Parse]) -> list[tuple[Parse, float]]:
    """Likeliest first."""
    observe = cache(Observer(request))
    worth_of = cache(lambda view, label: worth(label, observe(view)))
    scores = [sum(worth_of(*part) for part in parts(request, parse)) + _leaning(request, parse) for parse in among]
    return sorted(zip(among, shares(scores), strict=True), key=lambda item: -item[1])
