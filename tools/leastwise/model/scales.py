"""The scales on which y can be fitted, and the way back from each."""

from dataclasses import dataclass
from fractions import Fraction

from leastwise.formula.functions import LOGARITHMS
from leastwise.formula.tree import ONE, Call, Expression, Input, Negative, Number, Operation, raised, substituted
from leastwise.formula.values import value_at

Interval = tuple[Fraction, Fraction]
_IT = Input(0)


@dataclass(frozen=True)
class Scale:
    name: str
    forward: Expression
    backward: Expression
    floor: Fraction | None = None  # the least value on the scale that has a way back

    @property
    def is_logarithmic(self) -> bool:
        """Whether a difference on it is a ratio of y."""
        return self.name in LOGARITHMS

    @property
    def has_ratios(self) -> bool:
        """Whether a difference on it is a ratio, of y or of its odds."""
        return self.is_logarithmic or self == LOG_ODDS

    def ratio(self, difference: Fraction) -> Fraction | None:
        return (LOG if self == LOG_ODDS else self).back(difference)

    def of(self, y: Expression) -> Expression:
        return substituted(self.forward, {_IT: y})

    def undone(self, scaled: Expression) -> Expression:
        return substituted(self.backward, {_IT: scaled})

    def to(self, y: Fraction) -> Fraction | None:
        try:
            return value_at(self.forward, (y,))
        except ArithmeticError:
            return None

    def back(self, scaled: Fraction) -> Fraction | None:
        """None where y would be too large to hold."""
        try:
            return value_at(self.backward, (scaled if self.floor is None else max(scaled, self.floor),))
        except ArithmeticError:
            return None

    def interval_back(self, low: Fraction, high: Fraction) -> Interval | None:
        first, middle, last = self.back(low), self.back((low + high) / 2), self.back(high)
        if first is None or middle is None or last is None:
            return None
        # A reciprocal turns an interval round, and tears one that holds zero.
        return (min(first, last), max(first, last)) if min(first, last) <= middle <= max(first, last) else None


PLAIN = Scale("plain", _IT, _IT)
LOG = Scale("log", Call("log", _IT), Call("exp", _IT))
# No formula can name this one: a y of 0 or 1 has no log-odds of its own.
LOG_ODDS = Scale(
    "log_odds",
    Call("log", Operation("/", _IT, Operation("-", ONE, _IT))),
    Operation("/", ONE, Operation("+", ONE, Call("exp", Negative(_IT)))),
    floor=Fraction(-690),
)
SCALES = {
    scale.name: scale
    for scale in (
        PLAIN,
        LOG,
        Scale("log10", Call("log10", _IT), Operation("^", Number(Fraction(10)), _IT)),
        Scale("log2", Call("log2", _IT), Operation("^", Number(Fraction(2)), _IT)),
        Scale("sqrt", Call("sqrt", _IT), raised(_IT, 2), floor=Fraction(0)),
        Scale("reciprocal", Operation("/", ONE, _IT), Operation("/", ONE, _IT)),
    )
}
