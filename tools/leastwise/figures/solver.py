"""Finds any figure from whichever others are at hand, by the most usual route that the sheet offers."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import count
from typing import Literal, NamedTuple

from leastwise.figures.expression import EACH, Expression, Quantity, evaluate, for_subject, quantities, turned_round
from leastwise.figures.registry import INTERCEPT, SLOPE, Domain, Relation, When, X, Y
from leastwise.figures.sheet import FIGURES, SHEET
from leastwise.problems import LeastwiseError

Origin = Literal["formula", "data", "given", "request"]

_DUST = Fraction(1, 10**30)  # square roots are good to some 40 digits
_BOUNDS: dict[Domain, tuple[int | None, int | None]] = {
    "any": (None, None),
    "count": (0, 10**10),
    "positive": (0, None),
    "not_negative": (0, None),
    "share": (0, 1),
    "probability": (0, 1),
    "correlation": (-1, 1),
}


@dataclass(frozen=True, eq=False)
class Worked:
    """A value together with how it was found, so that the answer and its working cannot differ."""

    quantity: Quantity
    value: Fraction
    origin: Origin
    doubt: Fraction = Fraction(0)  # how far the rounding of known figures may have moved it
    formula: Expression | None = None
    inputs: tuple["Worked", ...] = ()

    def trail(self, seen: set[Quantity] | None = None) -> Iterator["Worked"]:
        """Everything that it rests on, each once and before its uses, and last itself."""
        seen = set() if seen is None else seen
        if self.quantity not in seen:
            seen.add(self.quantity)
            for earlier in self.inputs:
                yield from earlier.trail(seen)
            yield self

    @property
    def givens(self) -> list["Worked"]:
        return [earlier for earlier in self.trail() if earlier.origin == "given"]


# A root is called only if it is needed, since some take a pass over the data. None leaves the figure to its formula;
# a root that raises says that the figure has no value, and why.
Root = Callable[[], Worked | None]


class Cost(NamedTuple):
    unusual: int = 0
    steps: int = 0


@dataclass(frozen=True, eq=False)
class Rule:
    result: Quantity
    formula: Expression
    inputs: tuple[Quantity, ...]
    when: frozenset[When]
    usual: bool
    backwards: bool


def _rules_from(relation: Relation, subjects: Iterable[str]) -> Iterator[Rule]:
    each = [q for q in (relation.result, *quantities(relation.formula)) if q.of == EACH]
    if each and FIGURES[each[0].figure].about == "column":
        subjects = (X, Y)
    for subject in subjects if each else [""]:
        result, formula = for_subject(relation.result, subject), for_subject(relation.formula, subject)
        assert isinstance(result, Quantity)
        for place, (unknown, solved) in enumerate([(result, formula), *turned_round(result, formula)]):
            if unknown.figure not in SHEET.settings:
                inputs = tuple(dict.fromkeys(quantities(solved)))
                yield Rule(unknown, solved, inputs, relation.when, relation.usual and not place, place > 0)


@lru_cache(maxsize=16)
def _sheet_rules(subject: str, relation_count: int) -> list[Rule]:
    subjects = list(dict.fromkeys([SLOPE, INTERCEPT, subject or SLOPE]))
    return [rule for relation in SHEET.relations[:relation_count] for rule in _rules_from(relation, subjects)]


def rules_for(subject: str, holds: frozenset[When], backwards: bool, more: Iterable[Relation] = ()) -> list[Rule]:
    """The formulas that hold, for the line's own coefficients and for `subject`."""
    rules = [
        *_sheet_rules(subject, len(SHEET.relations)),
        *(rule for relation in more for rule in _rules_from(relation, ())),
    ]
    return [rule for rule in rules if rule.when <= holds and (backwards or not rule.backwards)]


def excess(quantity: Quantity, value: Fraction) -> Fraction:
    """How far a value lies outside what the figure can be."""
    low, high = _BOUNDS[FIGURES[quantity.figure].domain]
    if low is not None and value < low:
        return low - value
    return value - high if high is not None and value > high else Fraction(0)


class Solver:
    """`last_resort` has roots that are used only where nothing else will do."""

    def __init__(
        self, roots: Mapping[Quantity, Root], rules: list[Rule], last_resort: Mapping[Quantity, Root] | None = None
    ) -> None:
        self._roots, self._rules, self._last_resort = dict(roots), list(rules), dict(last_resort or {})
        self._found: dict[Quantity, Worked] = {}
        self.impossible: list[Worked] = []  # values that came out beyond their bounds
        self.refusals: dict[Quantity, LeastwiseError] = {}
        self._has_a_route = set(self._routes)

    def has_route(self, quantity: Quantity) -> bool:
        """Whether the formulas lead to it, whatever the numbers."""
        return quantity in self._has_a_route

    @property
    def reachable(self) -> set[Quantity]:
        return self._has_a_route

    def find(self, quantity: Quantity) -> Worked | None:
        """A route that fails, say by a division by zero, is struck out and the next best is tried."""
        while quantity in self._routes:
            try:
                if worked := self._follow(quantity):
                    return worked
            except LeastwiseError as refusal:
                self.refusals[quantity] = refusal
                return None
            del self._routes
        return None

    def value(self, quantity: Quantity) -> Fraction | None:
        return worked.value if (worked := self.find(quantity)) else None

    def would_reach(self, wanted: Iterable[Quantity], more: Iterable[Quantity]) -> bool:
        return set(wanted) <= _cheapest_routes([*self._roots, *more], self._last_resort, self._rules).keys()

    @cached_property
    def _routes(self) -> dict[Quantity, Rule | None]:
        return _cheapest_routes(self._roots, self._last_resort, self._rules)

    def _follow(self, quantity: Quantity) -> Worked | None:
        if quantity in self._found:
            return self._found[quantity]
        if (rule := self._routes[quantity]) is None:
            roots = self._roots if quantity in self._roots else self._last_resort
            if (worked := roots[quantity]()) is None:
                del roots[quantity]
                return None
        else:
            inputs = []
            for needed in rule.inputs:
                if (earlier := self._follow(needed)) is None:
                    return None
                inputs.append(earlier)
            if (worked := self._apply(rule, tuple(inputs))) is None:
                self._rules.remove(rule)
                return None
        self._found[quantity] = worked
        return worked

    def _apply(self, rule: Rule, inputs: tuple[Worked, ...]) -> Worked | None:
        value = evaluate(rule.formula, {earlier.quantity: earlier.value for earlier in inputs})
        if value is None:
            return None
        doubt, domain = _doubt(rule.formula, inputs, value), FIGURES[rule.result.figure].domain
        if (beyond := excess(rule.result, value)) > _DUST:
            self.impossible.append(Worked(rule.result, value, "formula", doubt, rule.formula, inputs))
            return None
        if beyond:
            value = Fraction(round(value))
        if domain == "positive" and not value:
            return None
        if domain == "count":
            # Rounded figures give a count only if they leave no doubt which whole number it is.
            if value.denominator > 1 and not abs(value - round(value)) <= doubt < Fraction(1, 2):
                return None
            value, doubt = Fraction(round(value)), Fraction(0)
        return Worked(rule.result, value, "formula", doubt, rule.formula, inputs)


def _doubt(formula: Expression, inputs: tuple[Worked, ...], value: Fraction) -> Fraction:
    """Each input is moved both ways by its own doubt, and the largest effects are added up."""
    values = {earlier.quantity: earlier.value for earlier in inputs}
    total = Fraction(0)
    for earlier in inputs:
        if earlier.doubt:
            ends = (earlier.value - earlier.doubt, earlier.value + earlier.doubt)
            moved = [evaluate(formula, values | {earlier.quantity: end}) for end in ends]
            total += max(abs(value) + 1 if end is None else abs(end - value) for end in moved)
    return total


def _cheapest_routes(
    roots: Iterable[Quantity], last_resort: Iterable[Quantity], rules: list[Rule]
) -> dict[Quantity, Rule | None]:
    """Dijkstra's search, where a formula can be used once all its inputs have been reached. A root has no rule."""
    users: dict[str, list[Rule]] = defaultdict(list)
    for rule in rules:
        for needed in rule.inputs:
            users[needed.key].append(rule)
    waiting = {rule: len(rule.inputs) for rule in rules}
    order = count()
    queue: list[tuple[Cost, int, Quantity, Rule | None]] = [(Cost(), next(order), root, None) for root in roots]
    queue += [(Cost(unusual=100), next(order), root, None) for root in last_resort]
    costs: dict[str, Cost] = {}
    routes: dict[Quantity, Rule | None] = {}
    while queue:
        cost, _, quantity, route = heapq.heappop(queue)
        if quantity.key in costs:
            continue
        costs[quantity.key], routes[quantity] = cost, route
        for rule in users[quantity.key]:
            waiting[rule] -= 1
            if not waiting[rule] and rule.result.key not in costs:
                spent = [costs[needed.key] for needed in rule.inputs]
                unusual = sum(cost.unusual for cost in spent) + (0 if rule.usual else 1)
                steps = sum(cost.steps for cost in spent) + 1
                heapq.heappush(queue, (Cost(unusual, steps), next(order), rule.result, rule))
    return routes
