"""A curve's unknowns, what follows from them, and whether the data pins them down."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from leastwise.fitting.fitted import Ends, Fitted
from leastwise.formula.parsing import parse
from leastwise.formula.tree import Expression, filled_in, unknowns_of
from leastwise.formula.values import value_at
from leastwise.infer.effects import typical_case
from leastwise.infer.findings import Finding
from leastwise.infer.section import section_of
from leastwise.model.choice import family_of
from leastwise.model.fixing import curve_words

Group = tuple[tuple[int, Fraction], ...]  # its label, by the place of the predictor that holds it; or nothing


@dataclass(frozen=True)
class Quantity:
    name: str
    group: Group
    value: Fraction
    ends: Ends | None = None  # None where there is no scatter to give a range, or the value was fixed
    is_open: bool = False
    is_fixed: bool = False
    source: str | None = None  # the unknown that it follows from, if it is none itself


def groups_in(fit: Fitted) -> list[Group]:
    return [((place, level),) for place, levels in fit.labels.items() for level in levels] or [()]


def quantities(fit: Fitted, confidence: float) -> list[Quantity]:
    """Each group's unknowns, the fixed ones, and those that a named curve is also told by."""
    groups, found = groups_in(fit), []
    size = len(fit.solution) // len(groups)
    for number, group in enumerate(groups):
        own = {}
        for index in range(number * size, (number + 1) * size):
            name, ends = fit.terms[index].unknown, fit.interval_of(index, confidence) if fit.has_scatter else None
            own[name] = Quantity(name, group, fit.solution[index], ends, fit.is_open(index, confidence))
        own |= {name: Quantity(name, group, value, is_fixed=True) for name, value in fit.specification.fixed}
        found += [*own.values(), *(_derived(name, text, own) for name, text in family_of(fit.model).also)]
    return found


@cache
def _expression(text: str) -> Expression:
    return parse(text, [])


def _derived(name: str, text: str, own: Mapping[str, Quantity]) -> Quantity:
    """It rises or falls steadily with one unknown, and so takes that one's profile interval."""
    expression = _expression(text)
    (source,) = (own[unknown] for unknown in unknowns_of(expression))

    def at(value: Fraction) -> Fraction:
        return value_at(filled_in(expression, {source.name: value}), ())

    ends = None
    if source.ends:
        low, high = (None if end is None else at(end) for end in source.ends)
        ends = (low, high) if at(source.value * 2) > at(source.value) else (high, low)
    return Quantity(name, source.group, at(source.value), ends, source.is_open, source.is_fixed, source.name)


def endings(fit: Fitted, confidence: float) -> list[Quantity]:
    """Where each group's curve levels off as x grows: the unknown that says so, if there is one."""
    if len(fit.numbers) != 1 or not fit.terms[0].unknown:
        return []
    found, unknowns = [], quantities(fit, confidence)
    for group in groups_in(fit):
        case = [dict(group).get(place, value) for place, value in enumerate(typical_case(fit))]
        if (level := section_of(fit, fit.numbers[0], case).limit(1)) is None:
            return []
        own = [quantity for quantity in unknowns if quantity.group == group]
        same = (q for q in own if not q.source and abs(q.value - level) <= abs(level) / 10**9)
        found.append(next(same, Quantity("", group, level, is_open=any(q.is_open for q in own))))
    return found


def poorly_determined(fit: Fitted, confidence: float) -> Iterator[Finding]:
    if not (fit.variation and fit.is_poorly_determined(confidence)):
        return
    loose = [quantity for quantity in quantities(fit, confidence) if quantity.is_open and not quantity.source]
    if not loose:
        yield Finding("poorly_determined", "warning", ("rival",))
        return
    groups = [fit.data.x_variables[place].level_name(level) for quantity in loose for place, level in quantity.group]
    facts = {"unknowns": list(dict.fromkeys(q.name for q in loose)), "groups": list(dict.fromkeys(groups))}
    own = curve_words(fit.model).get("settle")
    sentences = ("in_groups" if groups else "plain", "settle" if own else "settle_typed")
    yield Finding("poorly_determined", "warning", sentences, {**facts, "advice": own})
