"""Terms: each is a product of factors, and has one coefficient, or one for each group."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from leastwise.data.variable import Variable
from leastwise.formula.tree import Call, Expression, Input, Number, Operation, inputs_of, raised
from leastwise.limits import MOST


@dataclass(frozen=True)
class Power:
    base: Expression
    power: int = 1

    @property
    def expression(self) -> Expression:
        return raised(self.base, self.power)


@dataclass(frozen=True)
class Grouping:
    """The rows fall into groups by the value of this expression."""

    expression: Expression
    label: str = ""  # of a season, which is no column's own value
    names: tuple[str, ...] = ()  # of the seasons, which count from 1


Factor = Power | Grouping


@dataclass(frozen=True)
class Term:
    factors: tuple[Factor, ...] = ()
    unknown: str = ""  # its coefficient's name, in a typed equation
    multiple: Fraction = Fraction(1)

    @property
    def inputs(self) -> list[int]:
        return list(dict.fromkeys(place for factor in self.factors for place in inputs_of(factor.expression)))

    @property
    def powers(self) -> list[Power]:
        return [factor for factor in self.factors if isinstance(factor, Power)]

    @property
    def groupings(self) -> list[Grouping]:
        return [factor for factor in self.factors if isinstance(factor, Grouping)]

    @property
    def is_straight(self) -> bool:
        """Whether it is one predictor as it stands."""
        return len(self.factors) == len(self.powers) == 1 and isinstance(self.factors[0].expression, Input)

    @property
    def is_season(self) -> bool:
        return any(grouping.label for grouping in self.groupings)

    def is_built_on(self, other: "Term") -> bool:
        """Whether this is an interaction that holds the other, or another form of the predictor that the other is."""
        is_a_form = other.is_straight and other.inputs[0] in self.inputs and not self.is_season and self != other
        return is_a_form or other.is_within(self)

    def is_within(self, other: "Term") -> bool:
        """Whether the other is an interaction that holds this one."""
        return set(self.factors) < set(other.factors)


CONSTANT = Term()


def power_of(expression: Expression) -> Power:
    match expression:
        case Operation("^", base, Number(power)) if power.denominator == 1 and 1 <= power <= MOST["degree"]:
            return Power(base, power.numerator)
    return Power(expression)


def grouping_of(place: int, variables: Sequence[Variable]) -> Grouping:
    """Months run on from year to year, but as groups every January is the same."""
    is_month = variables[place].kind in ("month", "month_year")
    return Grouping(Call("month", Input(place)) if is_month else Input(place))


def in_order(terms: Sequence[Term]) -> tuple[Term, ...]:
    """Each once; the constant, then single factors, then interactions, as R lists them."""
    distinct: dict[frozenset[Factor], Term] = {}
    for term in terms:
        distinct.setdefault(frozenset(term.factors), term)
    return tuple(sorted(distinct.values(), key=lambda term: len(term.factors)))


def crossed(left: Sequence[Term], right: Sequence[Term]) -> list[Term]:
    return [Term(tuple(dict.fromkeys([*one.factors, *other.factors]))) for one in left for other in right]
