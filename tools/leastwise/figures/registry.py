"""What an entry on the sheet is, and the words for making one. The entries are in `sheet.py`."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Literal, get_args

from leastwise.figures.expression import EACH, Expression, Quantity, quantities

# The fields of a `Request` that a figure can use. Every figure can also be rounded.
Slot = Literal[
    "coefficient", "columns", "rows", "x", "y", "residual", "change", "to_x", "level", "tail", "null", "line",
    "recoding", "readings",
]  # fmt: skip
About = Literal["coefficient", "column"]
Form = Literal["value", "values", "interval", "test", "equation", "table", "judgement"]
Domain = Literal["any", "count", "positive", "not_negative", "share", "correlation", "probability"]

SLOPE, INTERCEPT, X, Y = "slope", "intercept", "x", "y"
_WITHOUT_DEFAULT: frozenset[Slot] = frozenset({"x", "y", "residual", "change", "line", "recoding"})


class When(Enum):
    """What must be true of the model, or of the request, for a formula to hold."""

    LINE = auto()  # y = a + bx, fitted without weights
    ANY_LINE = auto()  # the same, but perhaps with weights or through the origin
    SIMPLE = auto()  # a constant and one term, perhaps on a log scale
    SEVERAL = auto()  # more than one term, or a curve
    CONSTANT = auto()  # linear in its coefficients, of which one is a constant
    ORIGIN = auto()  # linear, but without one
    PLAIN = auto()  # fitted to y itself, without weights
    STRAIGHT = auto()  # the coefficient is the change in y for each unit of its predictor
    EXPONENTIAL = auto()
    LOGGED = auto()  # the coefficients are those of ln y
    SEASONS = auto()  # the slope is that of a trend, beside an effect for each season
    NEAR_ZERO = auto()  # a line whose data lies near x = 0, so that its intercept means something
    STUDENT = auto()  # the scatter is estimated, so tests use t
    NORMAL = auto()  # tests use z, as for a yes or no
    AGAINST_ZERO = auto()
    TWO_SIDED = auto()
    ONE_SIDED = auto()
    IN_TABLE = auto()  # the point is one of those fitted
    NEW_POINT = auto()


@dataclass(frozen=True)
class Relation:
    """`result = formula`. A `usual` one is how textbooks define the result, and is preferred in working."""

    result: Quantity
    formula: Expression
    when: frozenset[When] = frozenset()
    usual: bool = True


@dataclass(frozen=True)
class Figure:
    name: str
    family: str
    form: Form
    shows: tuple[Quantity, ...]
    takes: frozenset[Slot] = frozenset()
    about: About | None = None
    domain: Domain = "any"

    @property
    def needs(self) -> frozenset[Slot]:
        """What a request must give. Rows can stand for x and y, and two values of x for a change."""
        return self.takes & _WITHOUT_DEFAULT


@dataclass
class Sheet:
    figures: dict[str, Figure] = field(default_factory=dict)
    relations: list[Relation] = field(default_factory=list)
    settings: dict[str, Slot] = field(default_factory=dict)  # the quantities that a request supplies
    family: str = ""

    def setting(self, name: str, slot: Slot) -> Quantity:
        self.settings[name] = slot
        return Quantity(name)

    def figure(
        self,
        name: str,
        formula: Expression | None = None,
        *when: When,
        about: About | None = None,
        domain: Domain = "any",
        takes: Iterable[Slot] = (),
    ) -> Quantity:
        """One number. With no formula, or where `when` does not hold, it comes straight from the data or the fit."""
        quantity = Quantity(name, EACH if about else "")
        inputs = list(quantities(formula)) if formula else []
        self._add(Figure(name, self.family, "value", (quantity,), frozenset(takes), about, domain), inputs)
        if formula:
            self.usually(quantity, formula, *when)
        return quantity

    def named(self, name: str, quantity: Quantity, formula: Expression | None = None, *when: When) -> Quantity:
        """One coefficient's or column's figure that has a name of its own, as x̄ has."""
        self._add(Figure(name, self.family, "value", (quantity,)), [quantity])
        if formula:
            self.usually(quantity, formula, *when)
        return quantity

    def group(self, name: str, form: Form, *shows: Quantity, takes: Iterable[Slot] = ()) -> None:
        """Figures that are given together: the ends of an interval, or a test's statistic, p and critical value."""
        about = next((self.figures[quantity.figure].about for quantity in shows if quantity.of == EACH), None)
        if form == "table":
            self._add(Figure(name, self.family, form, shows, frozenset(takes)), ())
        else:
            self._add(Figure(name, self.family, form, shows, frozenset(takes), about), shows)

    def usually(self, result: Quantity, formula: Expression, *when: When) -> None:
        self.relations.append(Relation(result, formula, frozenset(when)))

    def also(self, result: Quantity, formula: Expression, *when: When) -> None:
        """A further way to a figure, for when the usual one lacks something."""
        self.relations.append(Relation(result, formula, frozenset(when), usual=False))

    def slots_of(self, quantity: Quantity) -> frozenset[Slot]:
        if quantity.figure in self.settings:
            return frozenset({self.settings[quantity.figure]})
        slots = self.figures[quantity.figure].takes
        return slots - {"coefficient"} if quantity.of != EACH else slots

    def _add(self, figure: Figure, inputs: Iterable[Quantity]) -> None:
        """A figure takes whatever its inputs take, but for the choice of rows and columns."""
        takes = set(figure.takes)
        for quantity in inputs:
            takes |= self.slots_of(quantity) - {"rows", "columns"}
        if figure.about:
            takes.add("coefficient" if figure.about == "coefficient" else "columns")
        assert figure.name not in self.figures and takes <= set(get_args(Slot))
        self.figures[figure.name] = replace(figure, takes=frozenset(takes))
