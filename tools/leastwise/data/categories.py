"""A column of words as a category: each cell becomes the place of its level."""

from collections.abc import Iterable

import numpy as np

from leastwise.data.cells import Cells
from leastwise.data.column import Column
from leastwise.data.sorts import Sort, sort_of
from leastwise.data.table import Series
from leastwise.data.text import level_key, one_line
from leastwise.data.variable import Variable
from leastwise_prompts import lookup

MOST_LEVELS = 5000  # past this, the words are names or notes and not groups
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def category_of(cells: Cells) -> Series | None:
    """None where there are too many different words."""
    if len(cells.shape_sorts) > 2 * MOST_LEVELS:
        return None
    rows = np.flatnonzero(~cells.holding(Sort.BLANK))
    groups = cells.texts.take(rows).by_text()
    if len(groups.firsts) > MOST_LEVELS:
        return None
    spellings = [cells.texts[row] for row in rows[groups.firsts].tolist()]
    # Among words, "none" is an answer, and so is "-" beside "+".
    answers = {*lookup("words.answers"), *(["-"] if "+" in spellings else [])}
    words = [spellings[group] for group in np.argsort(groups.firsts).tolist()]
    levels = in_order(word for word in words if sort_of(word) > Sort.MISSING or word.lower() in answers)
    if not levels:
        return None
    places = {level_key(level): place for place, level in enumerate(levels)}
    codes = np.array([places.get(level_key(spelling), -1) for spelling in spellings])[groups.codes]
    return cells.series(Variable(cells.name, "category", levels=levels), rows[codes >= 0], Column(codes[codes >= 0]))


def in_order(spellings: Iterable[str]) -> tuple[str, ...]:
    """Each level once, as first spelt: weekdays in their own order, and other words in the alphabet's."""
    levels: dict[str, str] = {}
    for spelling in spellings:
        levels.setdefault(level_key(spelling), one_line(spelling))
    days = {key: place for key in levels for place, day in enumerate(_WEEKDAYS) if len(key) > 1 and day.startswith(key)}
    keys = sorted(levels, key=days.__getitem__) if len(days) == len(levels) else sorted(levels)
    return tuple(levels[key] for key in keys)
