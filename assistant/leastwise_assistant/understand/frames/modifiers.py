"""What a question can carry for its own answer alone: its rows, model, confidence level and rounding."""

from fractions import Fraction

from leastwise.data.units import find_unit
from leastwise.document.numbers import Rounding
from leastwise_assistant.commands import AtLevel, Rounded, Suppose
from leastwise_assistant.commands.parts import Diluted
from leastwise_assistant.understand.frames.frame import Modifier, modifier
from leastwise_assistant.understand.frames.models import named_model
from leastwise_assistant.understand.frames.selection import compared_rows, named_rows
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.quantities import Quantity
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.span import Span, stretch
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_prompts import lookup

_MOST_DIGITS = 15
_LOWEST_BARE_LEVEL = 80  # percent


def _widened(sentence: Sentence, span: Span, lead: str, tail: str) -> Span:
    """With the words around it that only introduce it."""
    edges = (sentence.before(span, lead), sentence.after(span, tail))
    return stretch(span, *(edge.span() for edge in edges if edge))


def with_its_words(sentence: Sentence, rounding: Span) -> Span:
    return _widened(sentence, rounding, "before_rounding", "after_a_modifier")


def rounding_of(sentence: Sentence, term: Span) -> Rounding | None:
    words = sentence.wording.words[term.start : term.stop]
    if term.value == "nearest":
        known = lookup("lexicon.nearest")
        digits = next((known[word] for word in reversed(words) if word in known), 0)
        return Rounding(digits) if words[-1] in known or words[-1].isalpha() else None
    counts = (int(word[:3]) if word.isdecimal() else lookup("lexicon.numbers").get(word) for word in words)
    count, is_significant = next((count for count in counts if count is not None), None), term.value == "significant"
    if count is None or count > _MOST_DIGITS or (is_significant and not count):
        return None
    return Rounding(count, is_significant)


@modifier
def rounded(clause: Clause) -> Modifier | None:
    sentence = clause.sentence
    asked = {term: rounding_of(sentence, term) for term in sentence.of_kind("rounding")}
    if not (rounding := next(iter(asked.values()), None)):
        return None
    terms = [term for term in asked if asked[term] == rounding]
    return Modifier(Rounded((), rounding), tuple(with_its_words(sentence, term) for term in terms))


def _can_only_be_a_level(clause: Clause, quantity: Quantity) -> bool:
    """The 90% of "the prediction interval at 30, 90%", where no column is a percentage."""
    is_a_high_share = quantity.unit == find_unit("%") and quantity.amount >= _LOWEST_BARE_LEVEL
    has_shares = any(variable.is_percentage for variable in clause.study.variables)
    return is_a_high_share and not has_shares and clause.sentence.has("of_an_interval")


def stated_level(clause: Clause) -> tuple[Fraction, Span] | None:
    """ "90% confidence", "at the 5% level" and "α = 0.05" each give the confidence, as a share."""
    sentence = clause.sentence
    for place, quantity in sentence.numbers.items():
        is_named = sentence.has_at("at_a_level", place) and quantity.unit in (None, find_unit("%"))
        is_listed = (
            not quantity.unit and 1 <= quantity.amount < _LOWEST_BARE_LEVEL and sentence.has_at("last_of_some", place)
        )
        if (is_named and not is_listed) or _can_only_be_a_level(clause, quantity):
            share = quantity.amount / 100 if quantity.unit or quantity.amount >= 1 else quantity.amount
            if 0 < share < 1:
                span = _widened(sentence, sentence.tokens[place].span, "before_a_level", "after_a_level")
                return max(share, 1 - share), span
    return None


@modifier
def at_a_level(clause: Clause) -> Modifier | None:
    level = stated_level(clause)
    return level and Modifier(AtLevel((), level[0]), (level[1],))


@modifier
def with_a_model(clause: Clause) -> Modifier | None:
    model, claimed = named_model(clause)
    if model is None or model == clause.study.model_in_use:
        return None
    spans = (_widened(clause.sentence, span, "before_a_model", "after_a_model") for span in claimed)
    return Modifier(Suppose((), model), tuple(spans))


@modifier
def without_rows(clause: Clause) -> Modifier | None:
    sentence = clause.sentence
    for found in sentence.find("leaving_out"):
        scope = found.span("rows" if found["rows"] else "passive")
        if (chosen := named_rows(clause, scope)) and chosen.rows:
            rest = sentence.after(chosen.span, "rest_of_a_name")
            claimed = stretch(sentence.tokens[found.places()[0]].span, chosen.span, *([rest.span()] if rest else []))
            return Modifier(Suppose((), rows_left_out=chosen.rows), (claimed if found["rows"] else found.span(),))
    return None


@modifier
def only_some_rows(clause: Clause) -> Modifier | None:
    sentence, size = clause.sentence, clause.study.size
    gone = [found.span() for found in sentence.find("leaving_out")]
    changes = [found.span() for found in sentence.find("over_a_stretch")]
    for found in sentence.find("keeping_only"):
        scope = found.span("rows")
        names_rows = any(sentence.tokens[place].rows for place in found.places("rows"))
        chosen = named_rows(clause, scope) if names_rows else compared_rows(clause, scope)
        if not chosen or chosen.span.lies_in([*gone, *changes]):
            continue
        if 1 < len(kept := set(chosen.rows)) < size and max(kept) < size:
            rest = sentence.after(chosen.span, "rest_of_a_name")
            claimed = stretch(sentence.tokens[found.places()[0]].span, chosen.span, *([rest.span()] if rest else []))
            return Modifier(Suppose((), rows_left_out=tuple(row for row in range(size) if row not in kept)), (claimed,))
    return None


@modifier
def diluted(clause: Clause) -> Modifier | None:
    for span in clause.sentence.of_kind("dilution") if len(clause.study.xs) == 1 else ():
        found = pattern("a_dilution").search(clause.sentence.quote(span).lower())
        taken = Fraction(found["taken"] or 1) if found else 0
        if found and taken and (times := Fraction(found[found.lastgroup or 0]) / taken) > 1:
            return Modifier(Diluted((), times), (span,))
    return None
