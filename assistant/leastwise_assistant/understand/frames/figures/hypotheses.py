"""A test's value under H₀, and its tail."""

from fractions import Fraction
from typing import cast

from leastwise.data.units import find_unit
from leastwise.figures.request import Tail
from leastwise_assistant.understand.frames.figures.slots import Slots
from leastwise_assistant.understand.frames.relative import with_comparatives
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Found, Sentence
from leastwise_assistant.understand.spans.span import Span

_LARGEST_ALPHA = Fraction(20)  # percent
_ONE_SIDED = ("a_sign", "whether_it_moves", "more_goes_with", "less_goes_with")
_SIGNED = ("slope", "coefficient", "r", "t", "s_xy", "direction")
_OPPOSITE: dict[Tail, Tail] = {"less": "greater", "greater": "less", "two": "two"}
# "At least 2" is what H₀ says, so the alternative lies the other way.
_TAILS: dict[str, Tail] = {"two": "two", "greater": "greater", "less": "less", "floor": "less", "ceiling": "greater"}


def asks_for_a_test(sentence: Sentence) -> list[Span]:
    """The words that do. The "significant" of "3 significant figures" is not among them."""
    found = [
        found
        for found in sentence.find("asks_for_a_test")
        if not any(map(found.span().meets, sentence.of_kind("rounding")))
    ]
    words = ([sentence.tokens[place] for place in own.places() if sentence.tokens[place].is_word] for own in found)
    return [tokens[-1].span for tokens in words]


def is_of_significance(sentence: Sentence, level: Span) -> bool:
    """Whether a level is written as a test's is: 5% or 0.05, and not 95%."""
    amounts = (sentence.numbers[place].amount for place in sentence.places_of(level) if place in sentence.numbers)
    return any(amount <= _LARGEST_ALPHA / 100 or 1 <= amount <= _LARGEST_ALPHA for amount in amounts)


def _tail_of(found: Found) -> Tail:
    return next(tail for name, tail in _TAILS.items() if found[name])


def _is_in_another_request(clause: Clause, place: int) -> bool:
    """The 4 of "test the slope, and predict at 4" is no value under H₀."""
    own = next((piece for piece in clause.pieces if clause.sentence.tokens[place].span.meets(piece.extent)), None)
    if own is None or len(clause.addressed) < 2 or not (own.has("an_order") or own.has("opens_with_wh")):
        return False
    return not (asks_for_a_test(own) or own.of_kind("hypothesis") or own.has("a_relation"))


def _is_in_units_of_x(clause: Clause, place: int) -> bool:
    """A slope is never 64 m², where x is the area."""
    units = {clause.side(column): found.evidence.unit for column, found in clause.stated[place].items()}
    return units.get("x", 0) > 0 > units.get("y", -1) and clause.sentence.numbers[place].unit is not None


def _is_a_loss(clause: Clause, place: int) -> bool:
    """ "Costs 4 marks" and "improves by 2 s" give a size alone, and go the way of the data."""
    sentence = clause.sentence
    if sentence.has_at("a_loss_of", place):
        return True
    gives_a_size = sentence.has_at("a_size_alone", place) and not sentence.has_at("a_gain_of", place)
    return gives_a_size and _way_it_leans(clause, Fraction(0)) == "less"


def _null(slots: Slots) -> tuple[Fraction, bool]:
    """The value, and whether it was told as a loss, as in "cars lose $1,200 a year"."""
    clause, sentence = slots.clause, slots.clause.sentence
    places = [place for place in slots.free if not sentence.before(sentence.tokens[place].span, "for_each")]
    slots.claimed += [
        sentence.tokens[p].span for p in slots.free if p not in places and sentence.numbers[p].amount == 1
    ]
    is_a_claim = (
        asks_for_a_test(sentence)
        or sentence.of_kind("hypothesis")
        or sentence.has("a_relation")
        or sentence.has("a_test")
    )
    places = [place for place in places if is_a_claim or sentence.has_at("a_value_to_test", place)]
    places = [place for place in places if not sentence.has_at("a_variable_s_value", place)]
    places = [place for place in places if not _is_in_units_of_x(clause, place)]
    if not any(clause.study.variable(column).is_percentage for column in clause.study.chosen):
        places = [place for place in places if sentence.numbers[place].unit != find_unit("%")]
    if not (places := [place for place in places if not _is_in_another_request(clause, place)]):
        return Fraction(0), False
    markers = [term for term in sentence.of_kind("hypothesis") if term.value == "null"]
    stated = [place for place in places if markers and sentence.tokens[place].start > markers[0].start]
    place = stated[0] if stated else places[-1]
    if stated:  # the story of the claim may put it in other terms
        own = next(each.extent for each in clause.sentences if each.extent.meets(markers[0]))
        slots.claimed += [span for span in sentence.spans_at(places) if span.stop <= own.start]
    quantity = sentence.numbers[place]
    same = [other for other in places if abs(sentence.numbers[other].amount) == abs(quantity.amount)]
    slots.claimed += sentence.spans_at(same)
    converted = clause.value(place, clause.study.chosen[-1]) if quantity.unit or quantity.scale > 1 else None
    amount = converted.amount if converted and converted.value.kind == "number" else quantity.amount
    is_signed = stated or any(sentence.numbers[other].amount < 0 for other in same)
    is_a_loss = not is_signed and any(_is_a_loss(clause, other) for other in same)
    return (-amount if is_a_loss else amount), bool(is_a_loss and amount)


def _way_it_leans(clause: Clause, null: Fraction) -> Tail:
    """For "one-tailed" with no word on which: the side on which the estimate lies."""
    if analysis := clause.study.analysis_if_any():
        return "less" if (analysis.coefficients[-1].estimate or 0) < null else "greater"
    known = clause.context.homework.known_in(clause.study).figures
    signed = (given.value for given in known if given.figure in _SIGNED and given.of != "intercept")
    return "less" if next(signed, null) < null else "greater"


def _stated_tail(sentence: Sentence, is_a_loss: bool, used: list[Span]) -> Tail | None:
    """From the alternative's own words; failing those, from any comparison."""
    markers = [term for term in sentence.of_kind("hypothesis") if term.value == "alternative"]
    markers += [found.span() for found in sentence.find("the_alternative")]
    relations = [found for found in sentence.find("a_relation") if not found.span().lies_in([*sentence.terms, *used])]
    alternatives = [found for found in relations if markers and found.span().start > markers[0].start]
    if not (found := next(iter(alternatives or relations[::-1]), None)):
        return None
    return _OPPOSITE[_tail_of(found)] if is_a_loss else _tail_of(found)


def read_hypotheses(slots: Slots) -> tuple[Fraction, Tail]:
    sentence = slots.clause.sentence
    levels = [span for span in slots.claimed if is_of_significance(sentence, span)]  # "at p < 0.01" is no alternative
    null, is_a_loss = _null(slots)
    named = {term.value for term in sentence.of_kind("tail")}
    if sides := named - {"one"}:
        return null, cast(Tail, min(map(str, sides)))
    if tail := _stated_tail(sentence, is_a_loss, levels):
        return null, tail
    words = [] if null else [found for name in _ONE_SIDED for found in with_comparatives(sentence).find(name)]
    words += sentence.find("a_direction") if named and not null else []
    if words:
        other = sentence.after(words[0].span(), "as_the_other_moves")  # "sales rise as the price falls"
        return null, _OPPOSITE[_tail_of(words[0])] if other and other["less"] else _tail_of(words[0])
    return null, _way_it_leans(slots.clause, null) if named else "two"
