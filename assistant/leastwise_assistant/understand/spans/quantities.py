"""Numbers in a sentence: digits or words, with their scales and units."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from leastwise.data.dates import Moment
from leastwise.data.numbers import local_mark, read_number
from leastwise.data.units import Unit, conversion, find_unit, scale_word
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_prompts import lookup

_HALF = Fraction(1, 2)


@dataclass(frozen=True)
class Quantity:
    amount: Fraction
    unit: Unit | None = None
    scale: int = 1  # already part of the amount
    moment: Moment | None = None


def _at(words: list[str], place: int) -> str:
    return words[place] if 0 <= place < len(words) else ""


def _past(words: list[str], place: int, *optional: str) -> int:
    """The place after one of these words, if one stands here."""
    return place + 1 if _at(words, place) in optional else place


def _fraction(words: list[str], place: int) -> tuple[Fraction, int]:
    """ "and a half" or "1/2", if it comes next."""
    if re.fullmatch(r"\d+ (?:1 / [2348]|2 / 3|3 / [48]|[57] / 8)", " ".join(words[place - 1 : place + 3])):
        return Fraction(int(words[place]), int(words[place + 2])), place + 3
    for phrase, value in lookup("lexicon.fractions").items():
        parts = phrase.split()
        if words[place : place + len(parts)] == parts:
            return Fraction(value), place + len(parts)
    return Fraction(0), place


def _spelt(words: list[str], place: int) -> tuple[Fraction, int] | None:
    """A number below a hundred, in words."""
    numbers: dict[str, int] = lookup("lexicon.numbers")
    if _at(words, place) not in numbers:
        return None
    value, place = Fraction(numbers[words[place]]), place + 1
    ones = _past(words, place, "-")
    if value >= 20 and 0 < numbers.get(_at(words, ones), 0) < 10:
        value, place = value + numbers[words[ones]], ones + 1
    if _at(words, place) == "point":
        size = Fraction(1)
        while numbers.get(_at(words, place + 1), 10) < 10:
            size, place = size / 10, place + 1
            value += numbers[words[place]] * size
        if size < 1:
            place += 1
    return value, place


def _multiplier(word: str) -> int | None:
    # "Mils" are millilitres or miles, and never millions.
    return 12 if word == "dozen" else None if word == "mils" else scale_word(word)


def _head(words: list[str], place: int) -> tuple[Quantity, int] | None:
    word, following = words[place], _at(words, place + 1)
    if any(map(str.isdigit, word)) and (written := read_number(word)):
        value, unit = written.value(local_mark()), find_unit(written.currency)
        below = _at(words, place + 2)
        if following == "/" and below.isdecimal() and int(below[:9]) and value < int(below[:9]) <= 16:
            return Quantity(value / int(below), unit), place + 3
        return Quantity(value, unit), place + 1
    if words[place : place + 3] == ["three", "quarters", "of"] and _at(words, place + 3) in ("a", "an"):
        return Quantity(3 * _HALF / 2), place + 4
    if word in ("half", "quarter") and _at(words, place - 1) != "and":
        after = _past(words, _past(words, place + 1, "of", "-"), "a", "an")
        if _multiplier(_at(words, after)) or find_unit(_at(words, after)) or (word == "half" and after > place + 1):
            return Quantity(_HALF if word == "half" else _HALF / 2), after
    if word in ("a", "an"):
        stands_alone = pattern("before_a_unit").fullmatch(_at(words, place - 1)) or _fraction(words, place + 2)[0]
        counts = find_unit(following) and following not in ("quarter", "second") and stands_alone
        if following == "couple":
            return Quantity(Fraction(2)), _past(words, place + 2, "of")
        return (Quantity(Fraction(1)), place + 1) if _multiplier(following) or counts else None
    if word in ("dozen", "hundred", "thousand") and not pattern("names_a_scale").fullmatch(_at(words, place - 1)):
        return Quantity(Fraction(1)), place
    spelt = _spelt(words, place)
    return spelt and (Quantity(spelt[0]), spelt[1])


def _scaled(words: list[str], value: Fraction, place: int) -> tuple[Fraction, int, int]:
    """Carries on through "and a half", "thousand", "hundred and five"."""
    total, largest = Fraction(0), 1
    while True:
        part, place = _fraction(words, place)
        value += -part if value < 0 else part
        if not (scale := _multiplier(_at(words, place))):
            return total + value, place, largest
        value, place, largest = value * scale, place + 1, max(largest, scale if scale >= 1000 else 1)
        if scale >= 1000:
            total, value = total + value, Fraction(0)
        # In "52 thousand and one with ten years", the one is a person.
        is_pronoun = pattern("never_one").match(" ".join(words[place + 1 : place + 3]))
        if not is_pronoun and (rest := _spelt(words, _past(words, place, "and"))):
            value, place = value + rest[0], rest[1]


def _is_given_a_value(words: list[str], after: int) -> bool:
    """In "n = 10 s = 3", the s is no unit; in "2 hours = how many?", the hours are."""
    return _at(words, after) == "=" and _at(words, after + 1) not in ("how", "what", "?")


def _unit(words: list[str], place: int) -> tuple[Unit | None, int]:
    place_of_word = _past(words, place, "-")
    if _at(words, place_of_word) == ".":
        return None, place
    for length in (4, 3, 2, 1):
        phrase = " ".join(words[place_of_word : place_of_word + length])
        if (
            place_of_word + length <= len(words)
            and phrase not in ("in", ".")
            and (unit := find_unit(phrase))
            and phrase[-1] != "."
            and not _is_given_a_value(words, place_of_word + length)
        ):
            return unit, place_of_word + length
    return None, place


def read_quantity(words: list[str], place: int) -> tuple[Quantity, int] | None:
    """The quantity that starts at this word, and the place after it."""
    negative = words[place] in ("minus", "negative") and place + 1 < len(words)
    if not (head := _head(words, place + 1 if negative else place)):
        return None
    amount, place, scale = _scaled(words, head[0].amount, head[1])
    unit = head[0].unit
    if unit and _at(words, place) in ("m", "b"):
        scale = 10 ** (6 if words[place] == "m" else 9)
        amount, place = amount * scale, place + 1
    spoken_unit, after = _unit(words, place)
    if spoken_unit and unit in (None, spoken_unit):
        part, place = _fraction(words, after)
        amount, unit = amount + part, spoken_unit
    if words[place : place + 2] == ["below", "zero"]:
        negative, place = True, place + 2
    quantity = Quantity(-amount if negative else amount, unit, scale)
    return _with_smaller_unit(words, quantity, place)


def _with_smaller_unit(words: list[str], quantity: Quantity, place: int) -> tuple[Quantity, int]:
    """ "1 hour and 30 minutes" is one quantity."""
    start = _past(words, place, "and")
    if quantity.unit and start < len(words) and (rest := _head(words, start)):
        unit, after = _unit(words, rest[1])
        factor = conversion(unit, quantity.unit) if unit else None
        # In "30 km and 4 mm", the two are a pair.
        if factor and Fraction(1, 60) <= factor < 1 and 0 < rest[0].amount * factor < 1:
            return replace(quantity, amount=quantity.amount + rest[0].amount * factor), after
    return quantity, place
