"""The numbers of a word problem, each with what stands around it."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from statistics import fmean, median

from leastwise.data.units import conversion, find_unit
from leastwise_assistant.understand.ranking.features import general_form
from leastwise_assistant.understand.spans.quantities import Quantity
from leastwise_assistant.understand.spans.sentence import Sentence, Token
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_assistant.understand.text.words import stem


@dataclass(frozen=True, eq=False)
class Number:
    quantity: Quantity
    sentence: Sentence
    place: int
    is_weak: bool  # "one", "no" or "third", which may be no number at all

    @property
    def text(self) -> str:
        return self.sentence.tokens[self.place].text

    def _nearest(self, places: range) -> str:
        tags = (self.sentence.tokens[place].tag for place in places if 0 <= place < len(self.sentence.tokens))
        return next((tag for tag in tags if not pattern("story_filler").fullmatch(tag)), "")

    @cached_property
    def before(self) -> str:
        return self._nearest(range(self.place - 1, self.place - 4, -1))

    @cached_property
    def after(self) -> str:
        return self._nearest(range(self.place + 1, self.place + 3))

    @cached_property
    def noun(self) -> str:
        """What it counts, if the next word says."""
        return stem(self.after) if is_noun(self.after) else ""

    @cached_property
    def mark(self) -> str:
        """What it is counted in, if it says."""
        if self.quantity.moment:
            return self.quantity.moment.kind
        if self.quantity.unit:
            return self.quantity.unit.dimension
        return "time" if pattern("numbered_time").fullmatch(self.before) else ""

    @cached_property
    def size(self) -> float:
        return math.asinh(float(self.quantity.amount) * 2)

    @cached_property
    def is_year(self) -> bool:
        return bool(re.fullmatch(r"1[89]\d\d|20\d\d", self.text))

    @cached_property
    def is_in_question(self) -> bool:
        opening = pattern("story_question").search(self.sentence.tagged)
        return bool(opening) and len(self.sentence.tagged[: opening.start() if opening else 0].split()) <= self.place

    @cached_property
    def signs(self) -> list[str]:
        """What is noticed about it alone."""
        words = ["^", "^", *(general_form(token) for token in self.sentence.tokens), "$", "$"]
        far, near, own, following, beyond = words[self.place : self.place + 5]
        found = [f"-2:{far}", f"-1:{near}", f"--:{far} {near}", f"+1:{following}", f"+2:{beyond}", f"mark {self.mark}"]
        found += [name for name in ("given_that", "outcome") if pattern(name).fullmatch(self.before)]
        found += [name for name in ("goal_value", "condition", "counts_rows") if self.sentence.has_at(name, self.place)]
        facts = {
            f"weak {own}": self.is_weak,
            "weak": self.is_weak,
            "spelt": self.text[0].isalpha(),
            "year": self.is_year,
            "counts": bool(self.noun),
            "in question": self.is_in_question,
            "ends in ?": words[-3] == "?",
            "alone": len(self.sentence.numbers) == 1,
        }
        return found + [name for name, holds in facts.items() if holds]


def is_noun(word: str) -> bool:
    return word.isalpha() and word.islower() and not pattern("not_a_noun").fullmatch(word)


def sentences_of(whole: Sentence) -> list[Sentence]:
    stops = [place for place, token in enumerate(whole.tokens) if token.tag in (".", "?", "!", ";")]
    places = (
        range(start + 1, min(stop + 1, len(whole.tokens))) for start, stop in pairwise([-1, *stops, len(whole.tokens)])
    )
    return [whole.only(own) for own in places if own]


def numbers_in(whole: Sentence) -> Iterator[Number]:
    # After "in its first week", every ordinal counts weeks.
    counted = pattern("ordinal_time").search(whole.tagged)

    def weak(token: Token) -> Quantity | None:
        if token.rows:
            return Quantity(Fraction(token.rows[0] + 1), find_unit(counted["unit"]) if counted else None)
        return Quantity(Fraction(1)) if token.text == "one" else token.implied

    for sentence in sentences_of(whole):
        quantities = _with_shared_scales(sentence)
        for place, token in enumerate(sentence.tokens):
            if quantity := quantities.get(place) or weak(token):
                yield Number(quantity, sentence, place, is_weak=not token.quantity)


def _with_shared_scales(sentence: Sentence) -> dict[int, Quantity]:
    """In "135, 178 and 232 thousand", all three are thousands."""
    found = dict(sentence.numbers)
    for later, earlier in pairwise(reversed(found)):
        scale, own = found[later].scale, found[earlier]
        is_bare = own.scale == 1 < scale and abs(own.amount) * scale < 10 * abs(found[later].amount)
        if is_bare and own.unit is None and sentence.has_at("next_in_list", later):
            found[earlier] = replace(own, amount=own.amount * scale, scale=scale)
    return found


def in_unit_of(number: Number, group: Sequence[Number]) -> Number:
    """So that "half an hour" can be compared with minutes."""
    unit = next(filter(None, (other.quantity.unit or find_unit(other.before) for other in group)), None)
    if unit and number.quantity.unit and (factor := conversion(number.quantity.unit, unit)):
        return replace(number, quantity=Quantity(number.quantity.amount * factor, unit))
    return number


def kinship(number: Number, group: Sequence[Number]) -> float:
    """How well a number goes with a group: by its unit, the words beside it, and its size."""
    others = [other for other in group if other is not number]
    if not others:
        return 0
    marks = {other.mark for other in others} - {""}
    if not number.mark:
        score = -0.5 if marks else 0.0
    elif number.mark in marks:
        score = 2
    else:
        score = -4 if marks else -1.5
    if number.noun and any(other.noun for other in others):
        score += 2.5 * sum(other.noun == number.noun for other in others) / len(others) or -1.5
    if all(other.is_year for other in others):
        score += 1.5 if number.is_year else -3
    score += 1.5 * number.before.isalpha() * fmean([other.before == number.before for other in others])
    return score + 1.5 - min(abs(number.size - median(other.size for other in others)), 5) * 0.9
