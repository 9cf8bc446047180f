"""Pairs that were copied wrongly, left out or put in, where only the sums of the data are known."""

import re
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from leastwise.figures.amending import Pair
from leastwise_assistant.understand.text.patterns import pattern

_NUMBER = r"[-−]?\d{1,15}(?:\.\d{1,15})?"
_PAIR = re.compile(rf"\( ?(?:x ?= ?)?({_NUMBER}), ?(?:y ?= ?)?({_NUMBER}) ?\)", re.IGNORECASE)


class Amendment(NamedTuple):
    removed: list[Pair]
    added: list[Pair]
    start: int  # of the words that state it
    end: int


def _pair_of(found: re.Match[str]) -> Pair:
    return Fraction(found[1].replace("−", "-")), Fraction(found[2].replace("−", "-"))


def amendment_in(text: str) -> Amendment | None:
    """None unless the words say which pairs go and which come."""
    if not (found := list(_PAIR.finditer(text))):
        return None
    pairs, start, end = list(map(_pair_of, found)), found[0].start(), found[-1].end()
    lead, joints = text[:start].lower(), [text[a.end() : b.start()].lower() for a, b in pairwise(found)]
    for split, joint in enumerate(joints, 1):
        if pattern("amend_wrong_follows").search(joint):
            return Amendment(pairs[split:], pairs[:split], start, end)
        if pattern("amend_right_follows").search(joint) and pattern("amend_wrong_follows").search(lead):
            return Amendment(pairs[:split], pairs[split:], start, end)
    order = pattern("amend_order").search(lead)
    if not order or not all(pattern("amend_joint").fullmatch(joint.strip()) for joint in joints):
        return None
    return Amendment([], pairs, order.start(), end) if order["add"] else Amendment(pairs, [], order.start(), end)
