"""Where figures come from: a fit, a pair of columns, or figures that are already known."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, NamedTuple

from leastwise.data.variable import Variable
from leastwise.figures import sheet
from leastwise.figures.expression import Constant, Quantity
from leastwise.figures.registry import INTERCEPT, SLOPE, When, X, Y
from leastwise.figures.request import Request
from leastwise.figures.solver import Origin, Root, Solver, Worked
from leastwise.infer.findings import Finding
from leastwise.problems import LeastwiseError
from leastwise_prompts import listing

USUAL_LEVEL = Fraction(95, 100)
MOST_LISTED = 20
Listed = Literal["sums", "ranks", "residuals"]
_SIDES = {"less": -1, "two": 0, "greater": 1}


def cannot(reason: str, **facts: object) -> LeastwiseError:
    return LeastwiseError("invalid_arguments", reason, **facts)


class Period(NamedTuple):
    """The unit of time that a trend is told in."""

    size: Fraction  # in x's own units
    name: str


@dataclass(frozen=True)
class Term:
    """One coefficient."""

    subject: str  # its key on the sheet
    label: str
    names: tuple[str, ...] = ()  # what else picks it out, such as its predictor or its level
    predictor: int | None = None  # where the coefficient is simply the change in y for each unit of this one
    is_unknown: bool = False  # it has a name of its own in the equation, as Km has
    is_season: bool = False
    period: Period | None = None  # of a seasonal model's trend

    @property
    def is_slope(self) -> bool:
        """Whether it is told as a slope, and not as just a coefficient."""
        return self.predictor is not None or self.period is not None

    @property
    def step(self) -> Fraction:
        """How much of its predictor the coefficient is counted for."""
        return self.period.size if self.period else Fraction(1)


@dataclass(frozen=True)
class Focus:
    """A request, narrowed to one coefficient or column and one point. Its x and y count from the data's origin."""

    request: Request
    subject: str = ""
    row: int | None = None  # counted from 1

    @property
    def level(self) -> Fraction:
        return self.request.level or USUAL_LEVEL

    def but(self, **changes: object) -> "Focus":
        return replace(self, request=replace(self.request, **changes))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Listing:
    """The first rows of a table of working, by their numbers, and the totals of all its rows."""

    rows: dict[int, list[Fraction]]
    totals: list[Fraction | None]
    is_whole: bool


def fixed(quantity: Quantity, value: Fraction | float | int, origin: Origin, doubt: Fraction = Fraction(0)) -> Root:
    return lambda: Worked(quantity, Fraction(value), origin, doubt)


class Source(ABC):
    x_variables: Sequence[Variable]
    y_variable: Variable
    terms: Sequence[Term]
    level: Fraction = USUAL_LEVEL
    has_coefficients: bool = True
    is_one_effect: bool = False  # several coefficients make up a lone predictor's effect, which can be tested

    @property
    @abstractmethod
    def model_holds(self) -> frozenset[When]: ...

    @abstractmethod
    def solver(self, focus: Focus) -> Solver: ...

    @abstractmethod
    def points(self, focus: Focus) -> list[Focus]:
        """The rows or the point that a request for this figure is about."""

    @abstractmethod
    def columns(self, names: Sequence[str]) -> list[tuple["Source", str]]:
        """For each of these columns, or for all in use, a source and the column's role in it."""

    @abstractmethod
    def pair(self, names: Sequence[str]) -> "Source": ...

    @abstractmethod
    def why_not(self, focus: Focus, solver: Solver, wanted: Sequence[Quantity]) -> LeastwiseError: ...

    @abstractmethod
    def findings(self, foci: Sequence[Focus]) -> list[Finding]:
        """What bears on answers about these points."""

    @property
    def has_only_f(self) -> bool:
        """Whether the slope can be tested by F but not by t, as when its sign is unknown."""
        return False

    def from_origin(self, request: Request) -> Request:
        """With its x and y as the source counts them."""
        return request

    def listing(self, kind: Listed) -> Listing | None:
        """The rows behind a figure, for working by hand."""
        return None

    def term(self, subject: str) -> Term | None:
        return next((term for term in self.terms if term.subject == subject), None)

    def variable(self, role: str) -> Variable:
        return self.x_variables[0] if role == X else self.y_variable

    def predictor_of(self, subject: str) -> int:
        """The place of the predictor that a coefficient is the slope of; failing that, of the first."""
        term = self.term(subject)
        return 0 if term is None or term.predictor is None else term.predictor

    def terms_named(self, name: str) -> list[Term]:
        """With no name, every one but the constant and the seasons'."""
        wanted = name.casefold().strip()
        labelled = [term for term in self.terms if wanted in (term.label.casefold(), term.subject)]
        if found := labelled or [term for term in self.terms if wanted in map(str.casefold, term.names)]:
            return found
        if wanted in ("", SLOPE):
            return [term for term in self.terms if term.subject != INTERCEPT and not term.is_season]
        if wanted == INTERCEPT:
            raise cannot("no_intercept")
        raise cannot("no_such_coefficient", name=name, names=listing([term.label for term in self.terms]))

    def uses(self, names: Sequence[str]) -> bool:
        """Whether these are all among the model's own columns."""
        variables = [*self.x_variables, self.y_variable]
        own = {X, Y, *(text.casefold() for variable in variables for text in (variable.name, variable.label))}
        return {name.casefold() for name in names} <= own

    def is_tested_whole(self, name: str) -> bool:
        """Whether what has this name acts through several coefficients, as a category does."""
        return len(self.terms_named(name)) > 1

    def whole_terms(self, name: str) -> list[str]:
        """One subject for each term with this name, though a category has several coefficients."""
        return [term.subject for term in self.terms_named(name)]

    def whole_term_name(self, subject: str) -> str:
        return term.label if (term := self.term(subject)) else subject

    def holds(self, focus: Focus) -> frozenset[When]:
        request, term = focus.request, self.term(focus.subject or SLOPE)
        conditions = {
            When.AGAINST_ZERO: not request.null,
            When.TWO_SIDED: request.tail == "two",
            When.ONE_SIDED: request.tail != "two",
            When.STRAIGHT: term is not None and term.predictor is not None and not self._moves_others(focus),
            When.IN_TABLE: self.is_in_table(focus),
            When.NEW_POINT: not self.is_in_table(focus),
        }
        holds = self.model_holds | {when for when, is_so in conditions.items() if is_so}
        # From one date to another the season changes too, so the trend alone does not give the change.
        return holds - {When.STRAIGHT, When.EXPONENTIAL} if When.SEASONS in holds and request.to_x else holds

    def is_in_table(self, focus: Focus) -> bool:
        return focus.row is not None

    def _moves_others(self, focus: Focus) -> bool:
        return len(focus.request.to_x) > 1

    def settings(self, focus: Focus) -> dict[Quantity, Root]:
        """What the request itself supplies."""
        values = dict(_settings(focus))
        if sheet.step in values and (term := self.term(focus.subject or SLOPE)):
            values[sheet.step] /= term.step
        return {quantity: fixed(quantity, value, "request") for quantity, value in values.items()}

    def change_between(self, focus: Focus) -> dict[Quantity, Root]:
        """Along a curve, a change is the difference between two predictions."""
        request, quantity = focus.request, sheet.change[focus.subject or SLOPE]
        if not request.to_x or When.STRAIGHT in self.holds(focus):
            return {}

        def root() -> Worked | None:
            start, end = (self.solver(focus.but(x=x, to_x=())).value(sheet.fitted) for x in (request.x, request.to_x))
            if start is None or end is None:
                return None
            return Worked(quantity, end - start, "formula", formula=Constant(end) - Constant(start))

        return {quantity: root}


def undefined(solver: Solver) -> LeastwiseError:
    """Why a formula that applies has no value."""
    for quantity, reason in (
        (sheet.s_xx, "x_never_changes"),
        (sheet.s_yy, "y_never_changes"),
        (sheet.df, "nothing_spare"),
        (sheet.sse, "no_scatter_left"),
        (sheet.slope, "flat_line"),
    ):
        if solver.value(quantity) == 0:
            return cannot(reason)
    return cannot("undefined_figure")


def _settings(focus: Focus) -> Iterator[tuple[Quantity, Fraction | int]]:
    request = focus.request
    yield sheet.alpha, 1 - focus.level
    yield sheet.side, _SIDES[request.tail]
    yield sheet.tails, 2 if request.tail == "two" else 1
    yield sheet.null, request.null
    yield sheet.readings, request.readings
    if len(request.x) == 1 and isinstance(x := request.x[0], Fraction):
        yield sheet.x, x
        yield sheet.value, x
    for quantity, value in (
        (sheet.y, request.y),
        *((setting, request.change) for setting in (sheet.step, sheet.rise, sheet.z_x)),
        (sheet.stated_residual, request.residual),
    ):
        if value is not None:
            yield quantity, value
    if request.line:
        yield from zip((sheet.their_constant, sheet.their_slope), request.line, strict=True)
    if recoding := request.recoding:
        yield from ((sheet.x_shift, recoding.x_shift), (sheet.x_scale, recoding.x_scale))
        yield from ((sheet.y_shift, recoding.y_shift), (sheet.y_scale, recoding.y_scale))
