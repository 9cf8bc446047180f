"""From requests to answers: which figure is meant, of which coefficients, columns and rows, and its value."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from leastwise.figures import sheet
from leastwise.figures.expression import EACH, Quantity
from leastwise.figures.meant import as_meant, merged, not_taken
from leastwise.figures.registry import INTERCEPT, SLOPE, Figure, When, X, Y
from leastwise.figures.request import Request
from leastwise.figures.sheet import FIGURES
from leastwise.figures.solver import Solver, Worked
from leastwise.figures.source import Focus, Source, cannot
from leastwise.limits import enforce
from leastwise.problems import LeastwiseError
from leastwise_prompts import listing


@dataclass(frozen=True)
class Answer:
    figure: Figure
    focus: Focus
    source: Source
    solver: Solver

    @property
    def quantities(self) -> list[Quantity]:
        return [q[self.focus.subject] if q.of == EACH else q for q in self.figure.shows]

    @property
    def worked(self) -> list[Worked | None]:
        """One for each quantity; a table or a test can have gaps."""
        return [self.solver.find(quantity) for quantity in self.quantities]

    @property
    def first(self) -> Worked:
        """Of a figure that is one number, that number with its working."""
        worked = self.solver.find(self.quantities[0])
        assert worked is not None
        return worked

    @property
    def value(self) -> Fraction:
        return self.first.value

    @property
    def all_worked(self) -> list[Worked | None]:
        """As `worked`, but an equation has every coefficient."""
        if self.figure.name != "equation":
            return self.worked
        return [self.solver.find(sheet.coefficient[term.subject]) for term in self.source.terms]

    @property
    def has_value(self) -> bool:
        return all(self.solver.find(quantity) for quantity in _essential(self))

    @property
    def rejects(self) -> bool:
        """A test's verdict."""
        p = self.solver.value(self.quantities[1])
        assert p is not None
        return p <= 1 - self.focus.level


@dataclass(frozen=True)
class Outcome:
    request: Request
    answers: Sequence[Answer] = ()
    problem: LeastwiseError | None = None
    rows_without: Sequence[int] = ()


def find_all(requests: Sequence[Request], source: Source) -> list[Outcome]:
    """One that cannot be answered does not stop the others."""
    enforce("estimates", len(requests))
    outcomes = []
    for request in merged(requests):
        try:
            outcomes.append(_outcome(request, source))
        except LeastwiseError as problem:
            outcomes.append(Outcome(request, problem=problem))
    return outcomes


def find(request: Request, source: Source) -> Sequence[Answer]:
    """Raises, with the reason, where there is none."""
    return _outcome(request, source).answers


def _outcome(request: Request, source: Source) -> Outcome:
    if request.figure not in FIGURES:
        raise cannot("not_a_figure", name=request.figure)
    tried = list(_attempts(request, source))
    answers = [answer for answer in tried if answer.has_value]
    gaps = [answer for answer in tried if not answer.has_value]
    # Among many rows, one may lack the figure, as a blank standard lacks a recovery.
    if not answers or not all(answer.focus.row for answer in gaps):
        raise _why_not(gaps[0]) if gaps else cannot("no_meaning")
    return Outcome(request, answers, rows_without=[answer.focus.row for answer in gaps if answer.focus.row])


def _attempts(asked: Request, source: Source) -> Iterator[Answer]:
    request = as_meant(asked, source)
    figure = FIGURES[request.figure]
    for owner, subject in _subjects(request, figure, source):
        counted = request if figure.about == "column" else owner.from_origin(request)
        for point in owner.points(_with_change(Focus(counted, subject), owner)):
            yield Answer(figure, point, owner, owner.solver(point))


def _subjects(request: Request, figure: Figure, source: Source) -> Iterator[tuple[Source, str]]:
    roles = {quantity.of for quantity in figure.shows}
    if figure.about == "column":
        yield from source.columns(request.columns)
    elif figure.form == "value" and roles <= {X, Y}:
        yield from source.columns(list(roles))
    elif request.columns and "columns" in figure.takes:
        yield source.pair(request.columns), ""
    elif _is_of_the_columns_alone(figure, source):
        yield source.pair((X, Y)), ""
    elif not source.uses(request.columns):
        raise not_taken("columns")
    elif figure.name == "coefficients":
        yield from ((source, term.subject) for term in source.terms)
    elif figure.name.startswith(("partial_f", "partial_chi_square")):
        yield from ((source, subject) for subject in source.whole_terms(request.coefficient))
    elif figure.about and len(request.to_x) > 1:
        yield source, SLOPE
    elif figure.about:
        terms = source.terms_named(request.coefficient)
        # A change along a curve is one figure, however many coefficients there are.
        is_one = "to_x" in figure.takes and len(source.x_variables) == 1
        yield from ((source, term.subject) for term in (terms[:1] if is_one else terms))
    else:
        if request.coefficient:
            _admit_coefficient(request, figure, source)
        if roles == {INTERCEPT}:
            source.terms_named(INTERCEPT)
        yield source, ""


def _is_of_the_columns_alone(figure: Figure, source: Source) -> bool:
    """Seasons come unasked, and must not take away the test or the interval of a plain correlation."""
    is_of_a_pair = "columns" in figure.takes and figure.name not in ("r", "r_squared", "strength")
    return is_of_a_pair and When.SEASONS in source.model_holds and len(source.x_variables) == 1


def _admit_coefficient(request: Request, figure: Figure, source: Source) -> None:
    """Naming the only predictor, or the coefficient that the figure is of anyway, changes nothing."""
    named = {term.subject for term in source.terms_named(request.coefficient)}
    own = {quantity.of for quantity in figure.shows}
    if not (named <= own or named == {SLOPE} or figure.name in ("df", "t_critical")):
        raise not_taken("coefficient")


def _with_change(focus: Focus, source: Source) -> Focus:
    """A change can be given by its size, by its two ends, or by its start and its size."""
    request = focus.request
    for case in (request.x, request.to_x):
        if case and len(case) != len(source.x_variables) and request.figure != "z_score":
            raise cannot("case_incomplete", names=listing([variable.label for variable in source.x_variables]))
    if request.to_x and not request.x:
        raise cannot("needs_x")
    if len(request.x) != 1 or not isinstance(start := request.x[0], Fraction):
        return focus
    if request.to_x and isinstance(end := request.to_x[0], Fraction):
        return focus.but(change=end - start)
    return focus if request.change is None else focus.but(to_x=(start + request.change,))


def _why_not(answer: Answer) -> LeastwiseError:
    request, wanted = answer.focus.request, _essential(answer)
    for quantity in wanted:
        if quantity in answer.solver.refusals:
            return answer.solver.refusals[quantity]
    for slot in sorted(answer.figure.needs):
        if getattr(request, slot) in (None, ()) and not (slot == "change" and request.to_x):
            return cannot(f"needs_{slot}")
    return answer.source.why_not(answer.focus, answer.solver, wanted)


def _essential(answer: Answer) -> list[Quantity]:
    figure, quantities = answer.figure, answer.quantities
    if figure.form == "test":
        return [quantities[1]]
    if figure.name == "equation":
        return [sheet.coefficient[term.subject] for term in answer.source.terms]
    if figure.name == "anova":
        return [sheet.ssr, sheet.sse, sheet.df, sheet.df_regression]
    if figure.name == "coefficients":
        return quantities[:1]
    return quantities
