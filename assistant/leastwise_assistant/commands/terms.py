"""The model's terms and weights, the rows in use, and columns made from others."""

from dataclasses import dataclass, field
from fractions import Fraction

from leastwise.data.units import Unit
from leastwise.model.choice import Model
from leastwise_assistant.commands import Edit, Question, Setting, Wrapper


@dataclass(frozen=True)
class UseFormula(Setting):
    formula: str


@dataclass(frozen=True)
class UseWeights(Setting):
    rule: str | None  # None takes them off
    model: Model | None = None


@dataclass(frozen=True)
class UseBestWeights(Setting):
    model: Model | None = None


@dataclass(frozen=True)
class UseRows(Setting):
    where: str | None  # None lifts the filter
    xs: tuple[int, ...] = ()  # the roles, where they are named with it
    y: int | None = None
    stands_alone: bool = False  # in place of the present filter, rather than joined to it
    leaves_out: bool = field(default=False, compare=False)  # and so undoes no earlier condition


@dataclass(frozen=True)
class CountRows(Question):
    where: str | None  # besides the filter in use


@dataclass(frozen=True)
class Among(Wrapper):
    """With a filter for these questions alone."""

    where: str


@dataclass(frozen=True)
class Compute(Setting):
    """A new column, which comes last. Until then, the roles may name it by that place."""

    name: str
    arithmetic: str
    xs: tuple[int, ...] = ()
    y: int | None = None


@dataclass(frozen=True)
class Convert(Edit):
    column: int
    unit: Unit
    spelling: str
    stated_unit: Unit | None = None  # what it is in now, where its name does not say


@dataclass(frozen=True)
class Rescale(Edit):
    """Every value of a column is multiplied by the factor, and then has the shift added."""

    column: int
    factor: Fraction = Fraction(1)
    shift: Fraction = Fraction(0)


@dataclass(frozen=True)
class Stack(Edit):
    columns: tuple[int, ...]


@dataclass(frozen=True)
class CompareSlopes(Question):
    """Whether an effect differs between the groups of this column."""

    column: int
    effect_of: int | None = None  # the other predictor, if one is named


@dataclass(frozen=True)
class CompareWith(Question):
    """The model in use against this formula, whichever of them is the larger."""

    formula: str


@dataclass(frozen=True)
class RankPredictors(Question):
    pass


@dataclass(frozen=True)
class ShowGroupMeans(Question):
    y: int
    groups: tuple[int, ...]
