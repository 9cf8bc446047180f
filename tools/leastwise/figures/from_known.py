"""Figures from other figures, for an exercise or a printout that gives no data."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from typing import NamedTuple

from leastwise.data.variable import Variable
from leastwise.figures import sheet
from leastwise.figures.expression import EACH, Constant, Expression, Quantity
from leastwise.figures.known_terms import TURNED_BACK, Factor, factors, is_plain, term_formula
from leastwise.figures.names import grounds, implication, named_all, value_text
from leastwise.figures.registry import INTERCEPT, SLOPE, Relation, When, X, Y
from leastwise.figures.request import Given, Known, Request
from leastwise.figures.sheet import FIGURES, SHEET
from leastwise.figures.solver import Root, Solver, Worked, excess, rules_for
from leastwise.figures.source import USUAL_LEVEL, Focus, Source, Term, cannot, fixed, undefined
from leastwise.infer.findings import Finding, chance_findings, weak_correlation
from leastwise.limits import enforce
from leastwise.memo import remembered
from leastwise.problems import LeastwiseError

_LEEWAY = 2  # books round along the way, and sometimes cut digits off
_MOST_OFFERED = 4
_PREDICTIONS = ("fitted", "solved_x", "mean_interval", "prediction_interval")
_FLOAT_DUST = Fraction(1, 10**9)
# The sets of figures that exercises give together. What is missing is asked for from the set that is most nearly whole.
_USUAL_SETS = (
    (sheet.n, sheet.sum_x, sheet.sum_y, sheet.sum_xx, sheet.sum_xy, sheet.sum_yy),
    (sheet.mean_x, sheet.mean_y, sheet.sd_x, sheet.sd_y, sheet.r, sheet.n),
    (sheet.mean_x, sheet.mean_y, sheet.s_xx, sheet.s_xy, sheet.s_yy, sheet.n),
    (sheet.intercept, sheet.slope, sheet.slope_se, sheet.se[INTERCEPT], sheet.n, sheet.s, sheet.mean_x),
    (sheet.sse, sheet.sst, sheet.ssr, sheet.n, sheet.direction),
)
# With one predictor, these all have the same sign.
_SIGNED = (sheet.slope, sheet.r, sheet.s_xy, sheet.covariance, sheet.x_on_y_slope, sheet.direction)


class Conflict(NamedTuple):
    given: Worked
    implied: Worked


class Lack(NamedTuple):
    """Any one of `enough` would do; if there is none, all of `together`."""

    enough: list[Quantity]
    together: list[Quantity]


class KnownSource(Source):
    def __init__(self, known: Known) -> None:
        self.known = known
        self.term_labels = _term_labels(known)
        enforce("predictors", len(self.term_labels))
        predictors = [factor.predictor for label in self.term_labels for factor in factors(label)]
        self.x_variables = [Variable(name) for name in dict.fromkeys(predictors)]
        self.y_variable = Variable(known.y_name or Y)
        self.terms = [Term(INTERCEPT, INTERCEPT), *(self._term(label, predictors) for label in self.term_labels)]
        self.givens = {self._quantity(given): given for given in known.figures}
        self.level = next((given.level for given in known.figures if given.level), USUAL_LEVEL)
        self.has_coefficients = any(FIGURES[quantity.figure].about == "coefficient" for quantity in self.givens)
        for quantity, given in self.givens.items():
            _admit(quantity, given.value)

    def _term(self, label: str, predictors: list[str]) -> Term:
        is_straight = is_plain(label) and predictors.count(label) == 1 and self.known.y_scale == "plain"
        names = [variable.name for variable in self.x_variables]
        place = self.term_labels.index(label) + 1
        if len(self.term_labels) == 1:
            return Term(SLOPE, label, (self.x_variables[0].label, X), 0 if is_straight else None)
        return Term(f"b{place}", label, (f"x{place}",), names.index(label) if is_straight else None)

    def _quantity(self, given: Given) -> Quantity:
        figure = FIGURES.get(given.figure)
        if figure is None or figure.form != "value":
            raise cannot("not_a_figure", name=given.figure)
        (quantity,) = figure.shows
        subject = given.of if quantity.of == EACH else quantity.of
        match FIGURES[quantity.figure].about:
            case "column":
                return quantity[self._role(subject or X)]
            case "coefficient" if subject in ("", SLOPE):
                return quantity[self.terms[1].subject]
            case "coefficient":
                return quantity[self.terms_named(subject)[0].subject]
        return quantity

    def _role(self, name: str) -> str:
        for role, variable in ((X, self.x_variables[0]), (Y, self.y_variable)):
            if name.casefold() in (role, variable.name.casefold(), variable.label.casefold()):
                return role
        raise cannot("no_such_known_column", name=name)

    @cached_property
    def term_count(self) -> int:
        """One, unless the figures show otherwise, as an ANOVA table can."""
        if sheet.df_regression in self.givens:
            return int(self.givens[sheet.df_regression].value)
        if any(quantity.figure == "coefficient" for quantity in self.givens):
            return len(self.term_labels)
        return int(self._implied_count or 1)

    @cached_property
    def _implied_count(self) -> Fraction | None:
        rules = rules_for("", frozenset({When.CONSTANT, When.SEVERAL}), backwards=True)
        return Solver(self._roots(self.givens), rules).value(sheet.df_regression)

    @property
    def assumes_one_predictor(self) -> bool:
        """Whether these figures could as well be of several, as n and r² could."""
        others = [quantity for quantity in self.givens if quantity != sheet.n]
        is_of_any_model = all(FIGURES[q.figure].family == "scatter" or q in (sheet.r_squared, sheet.f) for q in others)
        return bool(others) and is_of_any_model and not self._implied_count

    @cached_property
    def model_holds(self) -> frozenset[When]:
        scale, is_simple = self.known.y_scale, self.term_count == 1 and len(self.term_labels) == 1
        in_x_itself = is_simple and is_plain(self.term_labels[0])
        conditions = {
            When.CONSTANT: scale != "logit",
            When.SIMPLE: is_simple and scale != "logit",
            When.SEVERAL: not is_simple,
            When.PLAIN: scale == "plain",
            When.LINE: in_x_itself and scale == "plain",
            When.ANY_LINE: in_x_itself and scale == "plain",
            When.EXPONENTIAL: in_x_itself and scale == "ln",
            When.STUDENT: scale != "logit",
            When.NORMAL: scale == "logit",
        }
        return frozenset(when for when, is_so in conditions.items() if is_so)

    def is_in_table(self, focus: Focus) -> bool:
        return True

    def points(self, focus: Focus) -> list[Focus]:
        if focus.request.rows:
            raise cannot("no_rows_known")
        return [focus]

    def columns(self, names: Sequence[str]) -> list[tuple[Source, str]]:
        return [(self, self._role(name)) for name in names or (X, Y)]

    def pair(self, names: Sequence[str]) -> Source:
        self.columns(names)
        return self

    def solver(self, focus: Focus) -> Solver:
        """What was printed for another level or another hypothesis is used only by way of what it implies."""
        fitting = {quantity: given for quantity, given in self.givens.items() if self._suits(quantity, given, focus)}
        stated = self._as_stated(focus.subject)
        implied: dict[Quantity, Root] = {q: partial(stated.find, q) for q in stated.reachable if not _varies(q)}
        return self._solver(focus, fitting, implied)

    def _solver(self, focus: Focus, givens: dict[Quantity, Given], last_resort: dict[Quantity, Root]) -> Solver:
        assumed = {sheet.df_regression: self.term_count, sheet.ties: 0}
        roots = {quantity: fixed(quantity, value, "request") for quantity, value in assumed.items()}
        roots |= self._roots(givens) | self.settings(focus) | self.change_between(focus)
        rules = rules_for(focus.subject, self.holds(focus), backwards=True, more=self._equation(focus))
        return Solver(roots, rules, last_resort)

    def _as_stated(self, subject: str, without: Quantity | None = None) -> Solver:
        at = next((given.at for given in self.known.figures if given.at), ())
        focus = Focus(Request("", level=self.level, x=at), subject)
        givens = {q: given for q, given in self.givens.items() if q != without and self._suits(q, given, focus)}
        return self._solver(focus, givens, {})

    @staticmethod
    def _roots(givens: dict[Quantity, Given]) -> dict[Quantity, Root]:
        return {q: fixed(q, given.value, "given", _doubt(q, given)) for q, given in givens.items()}

    def _suits(self, quantity: Quantity, given: Given, focus: Focus) -> bool:
        request, slots = focus.request, SHEET.slots_of(quantity)
        if "x" in slots and request.x not in ((), given.at):
            return False
        if quantity.figure in ("p", "r_p"):
            # Its tail is unknown, so it gives way wherever the test can be worked afresh.
            return not self._is_testable
        if quantity == sheet.critical_t and given.level is None:
            return self._is_this_critical_value(given, focus)
        if "level" in slots and ((given.level or self.level) != focus.level or request.tail != "two"):
            return False
        return not ("null" in slots and request.null)

    @cached_property
    def _plain_solver(self) -> Solver:
        givens = {q: given for q, given in self.givens.items() if not _varies(q) or q.figure in ("t", "two_sided_p")}
        return self._solver(Focus(Request("")), givens, {})

    @property
    def _is_testable(self) -> bool:
        return self._plain_solver.has_route(sheet.two_sided_p[SLOPE])

    @property
    def has_only_f(self) -> bool:
        solver = self._plain_solver
        return (
            When.SIMPLE in self.model_holds
            and solver.has_route(sheet.f_p)
            and solver.has_route(sheet.f)
            and not solver.has_route(sheet.t[SLOPE])
        )

    def _is_this_critical_value(self, given: Given, focus: Focus) -> bool:
        """A t* that came with no level is for the question in hand, unless the degrees of freedom say otherwise."""
        steady = {q: other for q, other in self.givens.items() if not _varies(q)}
        worked = self._solver(focus, steady, {}).value(sheet.critical_t)
        return worked is None or abs(worked - given.value) <= _LEEWAY * given.doubt

    def _equation(self, focus: Focus) -> Iterator[Relation]:
        """The formulas for an equation that is more than a line."""
        if When.LINE in self.model_holds or self.term_count != len(self.term_labels):
            return
        case = focus.request.x
        if len(self.x_variables) == 1:
            yield Relation(sheet.fitted, self._formula([sheet.x]))
            yield Relation(sheet.y, self._formula([sheet.solved_x]))
        elif case and all(isinstance(value, Fraction) for value in case):
            yield Relation(sheet.fitted, self._formula([Constant(Fraction(value)) for value in case]))
        name = self.x_variables[0].name
        subjects = {tuple(factors(term.label)): term.subject for term in self.terms[1:]}
        if subjects.keys() == {(Factor(name),), (Factor(name, power=2),)}:
            linear, square = (sheet.coefficient[subjects[(Factor(name, power=k),)]] for k in (1, 2))
            yield Relation(sheet.turning_x, -linear / (2 * square))
            yield Relation(sheet.turning_y, self._formula([sheet.turning_x]))

    def _formula(self, case: Sequence[Expression]) -> Expression:
        values = {variable.name: value for variable, value in zip(self.x_variables, case, strict=True)}
        total: Expression = sheet.intercept
        for term in self.terms[1:]:
            total = total + sheet.coefficient[term.subject] * term_formula(term.label, values)
        return TURNED_BACK[self.known.y_scale](total)

    @cached_property
    def impossible(self) -> list[Worked]:
        """What these figures imply that no data could have, such as an r above 1."""
        solver = self._as_stated("")
        for quantity in (sheet.s_xx, sheet.s_yy, sheet.r, sheet.r_squared, sheet.sse, sheet.df):
            solver.find(quantity)
        return solver.impossible

    def check(self) -> None:
        """Refuses figures that are impossible however they were rounded."""
        for worked in self.impossible:
            if excess(worked.quantity, worked.value) > worked.doubt:
                raise cannot("impossible_figures", **implication(worked))
        if When.SIMPLE in self.model_holds:
            self._check_signs()

    def _check_signs(self) -> None:
        steady = {quantity: given for quantity, given in self.givens.items() if not _varies(quantity)}
        solver = self._solver(Focus(Request("")), steady, {})
        sure = [worked for q in _SIGNED if (worked := solver.find(q)) and abs(worked.value) > worked.doubt]
        sure.sort(key=lambda worked: len(worked.givens))
        rising, falling = ([worked for worked in sure if worked.value * side > 0] for side in (1, -1))
        if rising and falling:
            raise cannot("opposite_signs", rising=grounds(rising[0]), falling=grounds(falling[0]))

    @cached_property
    def conflict(self) -> Conflict | None:
        """The plainest case of a figure that the others contradict, beyond what rounding can explain."""
        conflicts = []
        for quantity, given in self.givens.items():
            if quantity.figure in ("p", "r_p", "t_critical") or (given.level or self.level) != self.level:
                continue
            subject = quantity.of if FIGURES[quantity.figure].about == "coefficient" else ""
            implied = self._as_stated(subject, without=quantity).find(quantity)
            if implied and implied.givens:
                allowed = _LEEWAY * (implied.doubt + _doubt(quantity, given)) + _FLOAT_DUST * abs(given.value)
                if abs(implied.value - given.value) > allowed:
                    conflicts.append(Conflict(Worked(quantity, given.value, "given"), implied))
        return min(conflicts, key=lambda conflict: len(conflict.implied.givens), default=None)

    def findings(self, foci: Sequence[Focus]) -> list[Finding]:
        found = []
        if self.conflict:
            facts = implication(self.conflict.implied) | {"stated": value_text(self.conflict.given)}
            found.append(Finding("figures_disagree", "warning", facts=facts))
        elif self.impossible:
            found.append(Finding("figures_disagree", "warning", ("impossible",), implication(self.impossible[0])))
        is_predicting = any(focus.request.figure in _PREDICTIONS for focus in foci)
        return found + self.line_findings() if is_predicting else found

    def line_findings(self) -> list[Finding]:
        """What anyone who predicts from these figures should know."""
        solver = self._as_stated("")
        r, n, df, p = (solver.value(quantity) for quantity in (sheet.r, sheet.n, sheet.df, sheet.f_p))
        found = list(weak_correlation(r, solver.value(sheet.r_squared))) if r is not None else []
        if n is not None and df is not None:
            found += chance_findings(int(n), int(df), None if p is None else float(p), float(self.level))
        return [*found, Finding("range_unknown", "note")]

    def why_not(self, focus: Focus, solver: Solver, wanted: Sequence[Quantity]) -> LeastwiseError:
        missing = [quantity for quantity in wanted if not solver.has_route(quantity)]
        if not missing:
            if solver.impossible:
                return cannot("impossible_figures", **implication(solver.impossible[0]))
            return undefined(solver)
        if missing == [sheet.r] and (size := solver.find(sheet.multiple_r)):
            return cannot("sign_unknown", size=value_text(size))
        lack = self._lack(focus, solver, missing)
        if lack.enough:
            return cannot("one_more", **named_all(lack.enough[:_MOST_OFFERED], "or"))
        return cannot("several_more", **named_all(lack.together, "and")) if lack.together else cannot("needs_data")

    def _lack(self, focus: Focus, solver: Solver, missing: list[Quantity]) -> Lack:
        own = [figure[focus.subject] for figure in (sheet.coefficient, sheet.se) if self.term(focus.subject)]
        equation = [sheet.coefficient[term.subject] for term in self.terms]
        sets = sorted(_USUAL_SETS, key=lambda usual: -sum(quantity in self.givens for quantity in usual))
        candidates = dict.fromkeys([*sets[0], *own, *(quantity for usual in sets for quantity in usual), *equation])
        unknown = [quantity for quantity in candidates if not solver.has_route(quantity)]
        if not solver.would_reach(missing, unknown):
            return Lack([], [])
        if enough := [q for q in unknown if q not in missing and solver.would_reach(missing, [q])]:
            return Lack([quantity for quantity in enough if quantity in sets[0]] or enough, [])
        for quantity in reversed(unknown[:]):
            fewer = [other for other in unknown if other != quantity]
            if solver.would_reach(missing, fewer):
                unknown = fewer
        return Lack([], unknown)


@remembered
def known_source(known: Known) -> KnownSource:
    source = KnownSource(known)
    source.check()
    return source


def _term_labels(known: Known) -> list[str]:
    """A bare "slope" belongs to the one named term, unless that is a power or the like."""
    about_terms = [g for g in known.figures if g.figure in FIGURES and FIGURES[g.figure].about == "coefficient"]
    named = list(dict.fromkeys(given.of for given in about_terms if given.of not in ("", SLOPE, INTERCEPT)))
    has_slope = any(g.figure == SLOPE or (g.figure == "coefficient" and g.of in ("", SLOPE)) for g in known.figures)
    if not named:
        return [known.x_name or X]
    if has_slope and not any(map(is_plain, named)):
        return [factors(named[0])[0].predictor, *named]
    return named


def _varies(quantity: Quantity) -> bool:
    """Whether it depends on what is asked, as a margin does on the level."""
    return bool(SHEET.slots_of(quantity) - {"coefficient", "columns"})


def _doubt(quantity: Quantity, given: Given) -> Fraction:
    is_exact = FIGURES[quantity.figure].domain == "count" or quantity == sheet.direction
    return Fraction(0) if is_exact else given.doubt


def _admit(quantity: Quantity, value: Fraction) -> None:
    domain = FIGURES[quantity.figure].domain
    if quantity == sheet.n and (value.denominator > 1 or value < 2):
        raise cannot("bad_count")
    if excess(quantity, value) or (domain == "count" and value.denominator > 1) or (domain == "positive" and not value):
        raise cannot(f"impossible_{domain}", **implication(Worked(quantity, value, "given")))


def swapped(known: Known) -> Known:
    """With x and y exchanged in the figures of each column, for a table of means whose roles were guessed."""
    roles = {X: Y, Y: X}
    figures = (
        replace(g, of=roles.get(g.of, g.of)) if FIGURES[g.figure].about == "column" else g for g in known.figures
    )
    return replace(known, figures=tuple(figures), x_name=known.y_name, y_name=known.x_name)
