"""A y that is a yes or a no: telling one, and counting its event as 1."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from leastwise.data.column import Column
from leastwise.data.text import level_key
from leastwise.data.variable import Variable
from leastwise_prompts import lookup


def _leaning(word: str) -> int:
    """1 for a word like yes, −1 for a word like no, and 0 for any other."""
    key = level_key(word)
    if key in lookup("yes_no.events"):
        return 1
    first_word = key.replace("-", " ").replace("_", " ").partition(" ")[0]
    return -1 if key in lookup("yes_no.non_events") or first_word in lookup("yes_no.negations") else 0


def says_yes_or_no(variable: Variable) -> bool:
    """Unlike two words that name groups, such as male and female."""
    return len(variable.levels) == 2 and len(set(map(_leaning, variable.levels))) == 2


def is_zero_or_one(column: Column) -> bool:
    return bool(column) and column.low == 0 and column.high == 1 and has_two_values(column)


def has_two_values(column: Column) -> bool:
    if not column or not column.span:
        return False
    lowest, highest = column.extremes
    return bool(((column.integers == lowest) | (column.integers == highest)).all())


def as_event(variable: Variable, column: Column) -> tuple[Variable, Column]:
    """A column of two values as 0 and 1. The variable's levels then say what each stands for."""
    other, event = column.low, column.high
    if variable.kind == "category" and _leaning(variable.level_name(other)) > _leaning(variable.level_name(event)):
        other, event = event, other
    levels = (variable.level_name(other), variable.level_name(event))
    counted = replace(variable, kind="number", levels=levels, origin=Fraction(0))
    return counted, Column(column.matches(event).astype(np.int64))
