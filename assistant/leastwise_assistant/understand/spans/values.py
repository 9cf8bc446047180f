"""Which variable a number belongs to, and its value on that variable's scale."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from leastwise.data.column import Column
from leastwise.data.dates import first_day, month_of
from leastwise.data.units import Unit, conversion, find_unit, unit_spellings
from leastwise.data.values import holds_shares, nearest_turn, next_month
from leastwise.data.variable import Variable
from leastwise.document.numbers import in_full
from leastwise_assistant.commands import Tell, Value
from leastwise_assistant.study import Study
from leastwise_assistant.understand.spans.quantities import Quantity
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.text.patterns import compiled, pattern
from leastwise_assistant.understand.text.words import plain
from leastwise_prompts import lookup

_YEAR = re.compile(r"1[89]\d\d|2[01]\d\d")
_OWN_UNIT = 5  # the evidence of a number being in the variable's own unit
_FAR = 0.7  # remoteness
_WILDLY = 20  # times beyond the data; less than that may well be a meant extrapolation


@dataclass(frozen=True)
class Placed:
    value: Value
    note: Tell | None = None  # how it was converted
    foreign: Unit | None = None  # a unit that differs from the variable's, and must be asked about
    converted: Fraction | None = None  # from that unit, where a factor does it

    @property
    def amount(self) -> Fraction:
        return self.value.amount if self.converted is None else self.converted


def dimension(study: Study, column: int) -> str | None:
    """What the column measures, by its unit or else by its name."""
    variable = study.variable(column)
    return variable.unit.dimension if variable.unit else _dimension_named(variable.label)


@lru_cache(maxsize=256)
def _dimension_named(label: str) -> str | None:
    dimensions = lookup("lexicon.dimensions").items()
    return next((name for name, words in dimensions if compiled(words).search(plain(label))), None)


def remoteness(study: Study, column: int, value: Fraction) -> float:
    """0 within the column's range, growing with the logarithm of the distance from it."""
    known = study.columns[column].known
    if not known:
        return 0
    gap = max(known.low - value, value - known.high, Fraction(0)) / (known.span or abs(known.high) or 1)
    below = math.log(known.low / value) / 2 if 0 < value < known.low else 0
    return max(math.log1p(gap), below)


def same_unit(one: Unit, other: Unit) -> bool:
    return one == other or sorted((one.name, other.name)) in lookup("units.alike")


def _is_own_k(variable: Variable, quantity: Quantity, text: str) -> bool:
    """Among kilometres or kelvins, the k of "10k" is the unit and not a thousand."""
    counts_in_k = variable.unit == find_unit("km") or variable.measure.text == "K"
    return counts_in_k and quantity.scale == 1000 and text.endswith("k")


def units_within(variable: Variable) -> list[Unit]:
    """Those that a compound unit, such as mg/L, is made of."""
    return [unit for word in re.split(r"[/ ]", variable.measure.text) if (unit := find_unit(word))]


def _is_foreign(unit: Unit, variable: Variable) -> bool:
    if variable.unit:
        return not same_unit(unit, variable.unit)
    parts = units_within(variable)
    dimensions = {part.dimension for part in parts}
    if len(parts) > 1 and unit.dimension == parts[0].dimension:
        return not any(same_unit(unit, part) for part in parts)  # microlitres, among mL/min
    has_a_unit = dimensions or (variable.measure.text.isalpha() and variable.measure.scale == 1)
    is_akin = unit.dimension in (*dimensions, _dimension_named(variable.label)) or unit.name in ("pound", "percent")
    return bool(has_a_unit) and not is_akin


def _taken_as(study: Study, column: int, text: str, value: Fraction) -> Tell:
    return Tell("taken_as", {"text": text, "value": study.amounts(column).amount(value)})


def _is_scaled_already(study: Study, column: int, quantity: Quantity) -> bool:
    """Among sales of 46 to 78, with no unit, "60 thousand" is 60."""
    known = study.columns[column].known
    if quantity.scale == 1 or not known or study.variable(column).unit_text or study.amounts(column).is_calendar:
        return False
    is_wild = quantity.amount > _WILDLY**2 * known.high > 0
    return is_wild and remoteness(study, column, quantity.amount / quantity.scale) < _FAR


def _on_its_scale(study: Study, column: int, quantity: Quantity, text: str) -> Fraction | None:
    """A half is 50 among percentages, and 4/10 is 4 among marks out of ten."""
    known = study.columns[column].known
    if not known or known.high <= 1 or quantity.unit or not 0 < quantity.amount < 1:
        return None
    if study.variable(column).is_percentage and text.startswith("half"):
        return 100 * quantity.amount
    out_of = re.fullmatch(r"(\d+) / (5|10)", text)
    return Fraction(out_of[1]) if out_of and known.high <= int(out_of[2]) else None


def place_in(study: Study, column: int, quantity: Quantity, text: str) -> Placed | None:
    """The quantity as a value of this column; None if it cannot be one."""
    series = study.columns[column]
    variable, amount = series.variable, quantity.amount
    if variable.levels:
        return None
    if moment := quantity.moment:
        if moment.kind == "month" and variable.kind in ("month", "month_year") and series.known:
            return Placed(Value(next_month(int(amount), series.known), variable.kind))
        if (moment.kind, variable.kind) == ("month", "date") and series.known:
            months = Column.of([month_of(series.known.low), month_of(series.known.high)])
            start = first_day(next_month(int(amount), months))
            return Placed(Value(start, "date"), _taken_as(study, column, text, start))
        if (moment.kind, variable.kind) == ("month_year", "date"):
            return Placed(Value(first_day(amount), "date"))
        return Placed(Value(amount, moment.kind)) if moment.kind == variable.kind or not series.known else None
    if variable.kind in ("date", "month_year"):
        if not _YEAR.fullmatch(text):
            return None
        start = first_day(amount * 12 + 1) if variable.kind == "date" else amount * 12 + 1
        return Placed(Value(start, variable.kind), _taken_as(study, column, text, start))
    if quantity.unit == find_unit("%") and holds_shares(variable, series.known):
        return Placed(Value(amount / 100), Tell("taken_as", {"text": text, "value": in_full(amount / 100)}))
    if (meant := _on_its_scale(study, column, quantity, text)) is not None:
        return Placed(Value(meant), _taken_as(study, column, text, meant))
    if (turn := nearest_turn(amount, variable, series.known)) != amount:
        return Placed(Value(turn), _taken_as(study, column, text, turn))
    unit, own, scale = quantity.unit, variable.unit, variable.measure.scale
    if unit and own and own.dimension == "molar concentration":
        unit = find_unit(unit.name.replace("metre", "molar")) or unit  # the capital of mM is lost by now
    if scale == 1 and variable.name.endswith("_k") and not own and quantity.scale > 1:
        return Placed(Value(amount / 1000), _taken_as(study, column, text, amount / 1000))
    if scale >= 1000 and unit == find_unit("m") != own:
        unit, amount = None, amount * 10**6
    elif _is_own_k(variable, quantity, text):
        amount /= 1000
    foreign = unit if unit and _is_foreign(unit, variable) else None
    factor = conversion(foreign, own) if foreign and own else None
    if foreign and factor and foreign.dimension == "time":
        amount, foreign, factor = amount * factor, None, None
    if scale > 1 and (
        quantity.scale > 1 or remoteness(study, column, amount / scale) < remoteness(study, column, amount)
    ):
        amount /= scale
    elif scale == 1 and _is_scaled_already(study, column, quantity):
        return Placed(Value(amount / quantity.scale), _taken_as(study, column, text, amount / quantity.scale), foreign)
    restated = (amount * scale == quantity.amount and quantity.scale == scale) or variable.measure.text == "K"
    facts = {"text": text, "value": in_full(amount), "unit": variable.unit_text}
    note = Tell("converted", facts) if amount != quantity.amount and not restated else None
    return Placed(Value(amount), note, foreign, factor and amount * factor)


def likely_conversions(study: Study, column: int, quantity: Quantity) -> dict[Unit, Fraction]:
    """Where the name gives no unit and the number is wildly off, the units that would bring it among the data."""
    variable, known = study.variable(column), study.columns[column].known
    unit, amount = quantity.unit, quantity.amount
    if not (unit and known and amount > 0 and known.high > 0) or variable.unit_text or variable.kind != "number":
        return {}
    if known.low / _WILDLY < amount < known.high * _WILDLY and unit.name not in lookup("units.only_spoken"):
        return {}
    factors = {other: conversion(unit, other) for other in unit_spellings().values() if other != unit}
    # A whole factor keeps to one system: grams may be kilograms, but not pounds.
    return {
        other: amount * factor
        for other, factor in factors.items()
        if factor
        and 1 in (factor.numerator, factor.denominator)
        and other.name not in lookup("units.only_spoken")
        and remoteness(study, column, amount * factor) < _FAR
    }


def _unit_evidence(study: Study, column: int, unit: Unit | None) -> float:
    if unit is None:
        return 0
    own, measures = study.variable(column).unit, dimension(study, column)
    if own and same_unit(unit, own):
        return _OWN_UNIT
    # The grams of "g per day".
    if unit == find_unit(re.split(r"/| per ", study.variable(column).measure.text)[0]):
        return 4
    if unit.name == "percent" and holds_shares(study.variable(column), study.columns[column].known):
        return 4
    if measures == unit.dimension or (measures == "money" and unit.name == "pound"):
        return 2.5 if own else 3
    claimed = any(dimension(study, other) == unit.dimension for other in study.chosen)
    return -3 if own or claimed else -1 if measures else 0


@dataclass(frozen=True)
class Evidence:
    """For a number belonging to one column, from each source."""

    unit: float
    beside: float  # the words next to it
    asked: float  # what the question asks for
    nearness: float

    @property
    def stated(self) -> float:
        return self.unit + self.beside

    @property
    def is_firm(self) -> bool:
        """Whether the number's own unit or neighbours name the column."""
        return self.stated > 2

    @property
    def total(self) -> float:
        return self.unit + self.beside + self.asked + self.nearness


@lru_cache(maxsize=256)
def _wording(source: str, view: str, traits: frozenset[str]) -> float:
    rules = lookup(f"lexicon.roles.{source}")
    return float(sum(weight for needs, rule, weight in rules if needs in traits and compiled(rule).search(view)))


class Candidate(NamedTuple):
    """A number as a value of one column."""

    placed: Placed
    evidence: Evidence


def _next_turn(month: Placed, known: Column) -> Placed:
    """The first such month after the data."""
    turns = max((known.high - month.amount) // 12 + 1, 0)
    return Placed(Value(month.amount + 12 * turns, "month"))


def _evidence(sentence: Sentence, place: int, quantity: Quantity, study: Study, column: int, at: Fraction) -> Evidence:
    others = (f"other {dimension(study, other)}" for other in study.chosen if other != column)
    traits = frozenset({"any", "y" if column == study.y else "x", f"this {dimension(study, column)}", *others})
    text, view = sentence.tokens[place].text, sentence.around(place, column)
    nearness = -min(remoteness(study, column, at), 3) * 1.2
    if quantity.moment or _is_own_k(study.variable(column), quantity, text):
        unit: float = _OWN_UNIT
    elif study.amounts(column).is_calendar and _YEAR.fullmatch(text):
        is_far_from_y = study.y is not None and remoteness(study, study.y, at) > _FAR
        signs = (pattern("in_year").search(view), nearness > -1.5, nearness > -1.5 and is_far_from_y)
        unit = 2 + sum(2 for sign in signs if sign)
    else:
        unit = _unit_evidence(study, column, quantity.unit)
    return Evidence(unit, _wording("beside", view, traits), _wording("asked", view, traits), nearness)


def weigh(sentence: Sentence, place: int, quantity: Quantity, study: Study) -> dict[int, Candidate]:
    """Each column that the number could belong to, likeliest first."""
    found = {}
    # A date can point to a row even where dates are no part of the fit.
    dated = [at for at, series in enumerate(study.columns) if quantity.moment and series.variable.kind != "number"]
    is_of_something_else = quantity.unit == find_unit("%") and sentence.has_at("a_share_of_something", place)
    for column in dict.fromkeys([*study.chosen, *sentence.columns, *dated]):
        if is_of_something_else and not study.variable(column).is_percentage:
            continue  # "a 10% discount" is no chance, and no count
        if placed := place_in(study, column, quantity, sentence.tokens[place].text):
            known = study.columns[column].known
            if placed.value.kind == "month" and known and sentence.has_at("next_turn", place):
                placed = _next_turn(placed, known)
            found[column] = Candidate(placed, _evidence(sentence, place, quantity, study, column, placed.amount))
    if any(candidate.evidence.unit >= _OWN_UNIT for candidate in found.values()):
        found = {column: candidate for column, candidate in found.items() if not candidate.placed.foreign}
    return dict(sorted(found.items(), key=lambda item: -item[1].evidence.total))
