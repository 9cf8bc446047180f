"""A follow-up such as "and 2024?" or "and by gender?" is the last question again, with one thing put for another."""

import re
from collections.abc import Hashable

from leastwise_assistant.commands import Ask
from leastwise_assistant.understand.frames.figures.follow_ups import the_same_again
from leastwise_assistant.understand.spans.clause import Clause, clause_of
from leastwise_assistant.understand.spans.quantities import Quantity
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.patterns import pattern

_FIGURES = re.compile(r"\d[\d,.]*\d|\d")
_YEARS = range(1800, 2201)


def _sort(clause: Clause, span: Span) -> Hashable:
    """Only things of one sort can stand for each other."""
    if isinstance(quantity := span.value, Quantity):
        is_a_time = bool(quantity.moment) or (quantity.amount in _YEARS and not quantity.unit)
        return "time" if is_a_time else "share" if quantity.unit and quantity.unit.name == "percent" else "number"
    if span.kind == "column" and isinstance(span.value, int):
        return "groups" if clause.study.variable(span.value).levels else "column"
    return ("level", span.value[0]) if span.kind == "level" and isinstance(span.value, tuple) else span.kind


def _things(clause: Clause) -> list[Span]:
    sentence = clause.sentence
    coefficients = [Span("coefficient", f.span().start, f.span().stop) for f in sentence.find("a_coefficient_by_name")]
    spans = [*sentence.of_kind("number", "row", "level"), *coefficients]
    return [*spans, *(span for span in sentence.of_kind("column") if not span.lies_in(spans))]


def _counterpart(last: Clause, sort: Hashable) -> Span | None:
    """Of two groups that were compared, the second gives way; of several columns, the one that is not y."""
    alike = [span for span in _things(last) if _sort(last, span) == sort]
    if len(alike) > 1:
        alike = alike[-1:] if alike[0].kind == "level" else [span for span in alike if span.value != last.study.y]
    return alike[0] if len(alike) == 1 else None


def _is_a_fragment(clause: Clause, things: list[Span], last: Clause) -> bool:
    """Any word that leads into it must be the last question's own: "at 7" does not follow "the change per 10"."""
    rest = clause.sentence.without(things)
    if not (things and (found := pattern("a_fragment").fullmatch(rest.tagged))):
        return False
    return not found["lead"] or found["lead"] in last.sentence.wording.words


def _keeps_its_unit(new: Span, old: Span) -> bool:
    now, before = new.value, old.value
    return isinstance(now, Quantity) and isinstance(before, Quantity) and bool(before.unit) and not now.unit


def in_full(clause: Clause) -> str | None:
    """The whole question that a fragment stands for."""
    context = clause.context
    if not context.last_words or not clause.sentence.has("opens_a_fragment") or the_same_again(clause):
        return None
    last, things = clause_of(context.last_words, clause.study, context), _things(clause)
    if last.sentence.has("opens_a_fragment") or not _is_a_fragment(clause, things, last):
        return None
    # A plain estimate is followed up by the number's own evidence, unless the words carry its unit on.
    is_an_estimate = all(isinstance(command, Ask) for command in context.last_question)
    text = context.last_words
    for new in things:
        if not (old := _counterpart(last, _sort(clause, new))):
            return None
        was, said = last.sentence.quote(old), clause.sentence.quote(new)
        if _keeps_its_unit(new, old) and _FIGURES.fullmatch(said) and (figures := _FIGURES.search(was)):
            said = was.replace(figures[0], said, 1)
            is_an_estimate &= not clause.sentence.before(new, "a_fragments_lead")
        places = list(re.finditer(rf"(?<![\w.]){re.escape(was)}(?!\w)", text))
        if len(places) != 1:
            return None
        text = text[: places[0].start()] + said + text[places[0].end() :]
    return None if is_an_estimate else text
