"""A column of words as a category: each cell becomes the place of its level."""

from collections.abc import Iterable, Mapping

import numpy as np

from leastwise.data.column import Column
from leastwise.data.table import Series
from leastwise.data.text import level_key, one_line
from leastwise.data.variable import Variable

MOST_LEVELS = 5000  # past this, the words are names or notes and not groups
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def category(name: str, size: int, words: Mapping[int, str]) -> Series | None:
    """From the words of the rows that have one. None where there are too many different ones."""
    spellings = dict.fromkeys(words.values())
    if not 0 < len(spellings) <= MOST_LEVELS:
        return None
    levels = in_order(spellings)
    places = {level_key(level): place for place, level in enumerate(levels)}
    codes = {spelling: places[level_key(spelling)] for spelling in spellings}
    integers, present = np.zeros(size, dtype=np.int64), np.zeros(size, dtype=bool)
    integers[list(words)], present[list(words)] = [codes[word] for word in words.values()], True
    return Series(Variable(name, "category", levels=levels), Column(integers), present)


def in_order(spellings: Iterable[str]) -> tuple[str, ...]:
    """Each level once, as first spelt: weekdays in their own order, and other words in the alphabet's."""
    levels: dict[str, str] = {}
    for spelling in spellings:
        levels.setdefault(level_key(spelling), one_line(spelling))
    days = {key: place for key in levels for place, day in enumerate(_WEEKDAYS) if len(key) > 1 and day.startswith(key)}
    keys = sorted(levels, key=days.__getitem__) if len(days) == len(levels) else sorted(levels)
    return tuple(levels[key] for key in keys)
