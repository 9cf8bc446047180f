"""The steps that need no data: from one point's error to the normal equations and, for a line, their solution."""

from collections.abc import Iterator

import sympy
from sympy import Expr, Symbol

from leastwise.algebra.setup import Setup
from leastwise.algebra.sums import Sigma, n
from leastwise.algebra.typeset import step
from leastwise.document.maths import Formula, Over
from leastwise.document.steps import Line, Step
from leastwise_prompts import listing

E, e = Symbol("E"), Symbol("e")
_MOST_TOLD_SINGLY = 3  # with more unknowns than this, their like steps are taken together


def partial(of: Symbol, by: Symbol) -> Formula:
    return [Over(["∂", of.name], ["∂", by.name])]


def tag(index: int) -> str:
    return f"({index + 1})"


def symbolic_steps(setup: Setup) -> Iterator[Step]:
    line, names = setup.setter.line, listing([unknown.name for unknown in setup.setter.unknowns])
    if not setup.model.is_rational:
        yield _logarithms(setup)
    yield step(
        "error",
        [line(setup.y_hat, "=", setup.fitted), line(e, "=", setup.y - setup.y_hat, "=", setup.error)],
        unknowns=names,
        y=setup.y,
        y_hat=setup.y_hat,
    )
    yield step(
        "total", [line(e, "=", setup.error, fresh=False), line(E, "=", Sigma(e**2), "=", setup.total)], unknowns=names
    )
    places = range(len(setup.unknowns))
    if len(places) <= _MOST_TOLD_SINGLY:
        for place in places:
            yield step(
                "slope",
                [line(E, "=", setup.total, fresh=False), *_chain_rule(setup, place)],
                unknown=setup.unknowns[place],
            )
        for place in places:
            key = "zero_constant" if setup.terms[place] == 1 else "zero"
            yield step(key, _set_to_zero(setup, place), unknown=setup.unknowns[place])
    else:
        yield step("slopes", [_chain_rule(setup, place)[-1] for place in places])
    if len(places) > 1:
        key = "normal" if len(places) <= _MOST_TOLD_SINGLY else "zero_all"
        equations = [
            line(left, "=", right, tag=tag(place)) for place, (left, right) in enumerate(setup.normal_equations)
        ]
        yield step(key, equations, count=len(places), unknowns=names)
    if len(setup.xs) == setup.model.degree == 1:
        yield from _solve_line(setup) if setup.model.intercept else [_solve_through_origin(setup)]


def _logarithms(setup: Setup) -> Step:
    model, line = setup.model, setup.setter.line
    x, y, a, b = Symbol("x"), Symbol("y"), setup.multiplier, setup.unknowns[1]
    capitals = {sympy.log(x): setup.xs[0]} if model.log_x else {}
    straightened = a + b * (sympy.log(x) if model.log_x else x)
    lines = [line(y, "=", straightened)]
    if model.log_y:
        curve = a * (x**b if model.log_x else sympy.exp(b * x))
        straightened = sympy.expand_log(sympy.log(curve), force=True)
        capitals = {sympy.log(y): setup.y, sympy.log(a): setup.unknowns[0]} | capitals
        lines = [line(y, "=", curve), line(sympy.log(y), "=", straightened)]
    lines += [line(capital, "=", logarithm) for logarithm, capital in capitals.items()]
    return step("logarithms" if model.log_y else "log_x", [*lines, line(setup.y, "=", straightened.subs(capitals))])


def _factored_slope(setup: Setup, place: int) -> tuple[Expr, Expr]:
    """A partial derivative as a number times one sum, by the chain rule."""
    weight, summand = ((e**2).diff(e) * setup.error.diff(setup.unknowns[place])).as_coeff_Mul()
    return weight, Sigma(summand.subs(e, setup.error))


def _chain_rule(setup: Setup, place: int) -> list[Line]:
    line, unknown = setup.setter.line, setup.unknowns[place]
    weight, total = _factored_slope(setup, place)
    outer: Formula = ["Σ", *setup.setter.lay((e**2).diff(e)), "·", *partial(e, unknown)]
    return [
        line(partial(E, unknown), "=", outer, [",", "      "], partial(e, unknown), "=", setup.error.diff(unknown)),
        line(partial(E, unknown), "=", weight * total),
    ]


def _set_to_zero(setup: Setup, place: int) -> list[Line]:
    line, zero = setup.setter.line, sympy.S.Zero
    weight, total = _factored_slope(setup, place)
    left, right = setup.normal_equations[place]
    return [
        line(weight * total, "=", zero, fresh=False),
        line(total, "=", zero),
        line(setup.split(total), "=", zero),
        line(left, "=", right, tag=tag(place)),
    ]


def line_formulas(setup: Setup) -> tuple[Expr, Expr]:
    """The constant in terms of the slope, and the slope in sums alone."""
    (constant, slope), (first, second) = setup.unknowns, (left - right for left, right in setup.normal_equations)
    (constant_is,) = sympy.solve(first, constant)
    (slope_is,) = sympy.solve(second.subs(constant, constant_is), slope)
    top, bottom = sympy.fraction(sympy.cancel(slope_is))
    sign = sympy.sign(bottom.coeff(n * Sigma(setup.xs[0] ** 2)))
    return constant_is, sympy.expand(sign * top) / sympy.expand(sign * bottom)


def _solve_line(setup: Setup) -> Iterator[Step]:
    line, (constant, slope), (x,), y = setup.setter.line, setup.unknowns, setup.xs, setup.y
    first, second = setup.normal_equations
    constant_is, slope_is = line_formulas(setup)
    x_bar, y_bar = setup.x_bar, setup.y_bar
    with_means = sympy.expand(constant_is.subs({Sigma(x): n * x_bar, Sigma(y): n * y_bar}))
    lines = [line(first[0], "=", first[1], tag=tag(0), fresh=False), line(constant, "=", constant_is, "=", with_means)]
    yield step("solve_constant", lines, constant=constant, x_bar=x_bar, y_bar=y_bar)
    substituted = second[0].subs(constant, constant_is)
    top, bottom = sympy.fraction(slope_is)
    lines = [
        line(second[0], "=", second[1], tag=tag(1), fresh=False),
        line(substituted, "=", second[1]),
        line(sympy.expand(substituted * n), "=", second[1] * n),
        line(slope * bottom, "=", top),
        line(slope, "=", slope_is),
    ]
    yield step("solve_slope", lines, constant=constant, slope=slope)


def _solve_through_origin(setup: Setup) -> Step:
    ((left, right),), (slope,), line = setup.normal_equations, setup.unknowns, setup.setter.line
    lines = [line(left, "=", right, tag=tag(0), fresh=False), line(slope, "=", *sympy.solve(left - right, slope))]
    return step("solve_origin", lines, slope=slope)
