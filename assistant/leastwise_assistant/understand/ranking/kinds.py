"""Which kinds of thing a request's words call for, whatever any frame makes of them. The weights are learnt."""

import math
from collections import Counter
from functools import cache
from itertools import groupby, pairwise

from leastwise.memo import remembered
from leastwise_assistant.commands import Command, Reading, Show, deeds
from leastwise_assistant.commands.figures import FindFigures
from leastwise_assistant.understand.ranking.pieces import tag_at
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.text.patterns import compiled
from leastwise_prompts import learnt, lookup


@cache
def kinds_by_name() -> dict[str, str]:
    return {name: kind for kind, names in lookup("lexicon.kinds").items() for name in names}


def _names_of(command: Command) -> list[str]:
    if isinstance(command, FindFigures):
        return [f"figure.{request.figure}" for request in command.requests]
    return [command.view if isinstance(command, Show) else type(command).__name__]


def kinds_in(reading: Reading) -> set[str]:
    """A command or a figure that is not listed has none, so that a new one needs no learning."""
    names = (name for command in deeds(reading) for name in _names_of(command))
    return {kinds_by_name()[name] for name in names if name in kinds_by_name()}


@remembered
def described_figures(clause: Clause) -> list[str]:
    descriptions = lookup("lexicon.descriptions").items()
    return [figure for figure, source in descriptions if compiled(source).search(clause.sentence.tagged)]


def features(clause: Clause) -> set[str]:
    """Runs of its words: as they are, with subject words and terms masked, and with each term as its key."""
    sentence, keyed = clause.sentence, clause.sentence.of_kind(*lookup("lexicon.signs.keyed"))
    words, masked = ([tag_at(clause, at, mask) for at in range(len(sentence.tokens))] for mask in (False, True))
    keys = [
        next((f"{term.kind}.{term.value}" for term in keyed if term.meets(token.span)), tag)
        for token, tag in zip(sentence.tokens, masked, strict=True)
    ]
    found = {f"a {term.kind}" for term in sentence.terms}
    found |= {f"describes {figure}" for figure in described_figures(clause)}
    for tags in (words, masked, keys):
        line = ["^", *(tag for tag, _ in groupby(tags)), "$"]
        found.update(line, map(" ".join, pairwise(line)))
        found.update(map(" ".join, zip(line, line[1:], line[2:], strict=False)) if tags is not words else ())
    return found


@remembered
def heard_kinds(clause: Clause) -> dict[str, float]:
    """Each kind's own chance, since a request can call for several."""
    weights, scores = learnt("kinds")["weights"], Counter[str]()
    for name in features(clause):
        scores.update(weights.get(name, {}))
    return {kind: (1 + math.tanh(scores[kind] / 2)) / 2 for kind in lookup("lexicon.kinds")}
