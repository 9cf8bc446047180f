"""The steps that need no data: from one point's error to the normal equations and, for a line, their solution."""

from collections.abc import Iterator

import sympy
from sympy import Expr, Symbol

from leastwise.algebra.setup import Setup
from leastwise.algebra.sums import Sigma
from leastwise.algebra.translation import to_sympy
from leastwise.algebra.typeset import step
from leastwise.document.maths import Formula, Over
from leastwise.document.steps import Line, Step
from leastwise.formula.tree import Expression, Input, Operation
from leastwise.memo import remembered
from leastwise_prompts import listing

E, e = Symbol("E"), Symbol("e")
_MOST_TOLD_SINGLY = 3  # with more unknowns than this, their like steps are taken together


def partial(of: Symbol, by: Symbol) -> Formula:
    return [Over(["∂", of.name], ["∂", by.name])]


def tag(index: int) -> str:
    return f"({index + 1})"


@remembered
def symbolic_steps(setup: Setup) -> tuple[Step, ...]:
    return tuple(_steps(setup))


def _steps(setup: Setup) -> Iterator[Step]:
    line, names = setup.setter.line, listing([unknown.name for unknown in setup.setter.unknowns])
    yield from _new_letters(setup)
    yield step(
        "error",
        [line(setup.y_hat, "=", setup.fitted), line(e, "=", setup.y - setup.y_hat, "=", setup.error)],
        unknowns=names,
        y=setup.y,
        y_hat=setup.y_hat,
    )
    yield step(
        "total" if setup.weight == 1 else "weighted_total",
        [line(e, "=", setup.error, fresh=False), line(E, "=", Sigma(setup.weight * e**2), "=", setup.total)],
        unknowns=names,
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
            key = "zero_constant" if setup.terms[place] == setup.weight == 1 else "zero"
            yield step(key, _set_to_zero(setup, place), unknown=setup.unknowns[place])
    else:
        yield step("slopes", [_chain_rule(setup, place)[-1] for place in places])
    if len(places) > 1:
        key = "normal" if len(places) <= _MOST_TOLD_SINGLY else "zero_all"
        equations = [
            line(left, "=", right, tag=tag(place)) for place, (left, right) in enumerate(setup.normal_equations)
        ]
        yield step(key, equations, count=len(places), unknowns=names)
    if len(setup.terms) == 1:
        yield _solve_through_origin(setup)
    elif set(setup.terms) == {1, setup.xs[0]}:
        yield from _solve_line(setup)


def _new_letters(setup: Setup) -> Iterator[Step]:
    line, y = setup.setter.line, Symbol("y")
    symbols: dict[Expression, Expr] = {**setup.inputs, Input(len(setup.inputs)): y}
    groups = [letter for base, letter in setup.letters.items() if isinstance(base, Operation) and base.sign == "="]
    meanings = {letter: to_sympy(base, symbols) for base, letter in setup.letters.items() if letter not in groups}
    meanings[setup.y] = to_sympy(setup.fitted_y, symbols)
    meanings = {letter: meaning for letter, meaning in meanings.items() if letter != meaning}
    straightened = line(setup.y, "=", setup.fitted)
    if setup.specification.multiplies:
        meanings[setup.unknowns[0]] = sympy.log(setup.multiplier)
    spelt_out = setup.fitted.xreplace(meanings)
    lines = [line(meanings.get(setup.y, y), "=", spelt_out), *(line(new, "=", old) for new, old in meanings.items())]
    if setup.specification.multiplies:
        curve = sympy.Mul(*(_undone(summand) for summand in sympy.Add.make_args(spelt_out)))
        yield step("logarithms", [line(y, "=", curve), *lines, straightened])
    elif meanings:
        is_log_x = list(meanings.values()) == [sympy.log(Symbol("x"))]
        yield step("log_x" if is_log_x else "new_letters", [*lines, straightened])
    if groups:
        yield step("groups", [straightened], letters=listing([letter.name for letter in groups]))


def _undone(summand: Expr) -> Expr:
    """e to this power, with b·ln x written as x to the b."""
    logarithms = [factor for factor in sympy.Mul.make_args(summand) if isinstance(factor, sympy.log)]
    return logarithms[0].args[0] ** (summand / logarithms[0]) if logarithms else sympy.exp(summand)


def _factored_slope(setup: Setup, place: int) -> tuple[Expr, Expr]:
    """A partial derivative as a number times one sum, by the chain rule."""
    weight, summand = ((setup.weight * e**2).diff(e) * setup.error.diff(setup.unknowns[place])).as_coeff_Mul()
    return weight, Sigma(summand.subs(e, setup.error))


def _chain_rule(setup: Setup, place: int) -> list[Line]:
    line, unknown = setup.setter.line, setup.unknowns[place]
    weight, total = _factored_slope(setup, place)
    outer: Formula = ["Σ", *setup.setter.lay((setup.weight * e**2).diff(e)), "·", *partial(e, unknown)]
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


def _constant_first(setup: Setup) -> tuple[list[Symbol], list[tuple[Expr, Expr]]]:
    """A line's unknowns and normal equations, whichever way round it was typed."""
    order = 1 if setup.terms[0] == 1 else -1
    return setup.unknowns[::order], setup.normal_equations[::order]


def line_formulas(setup: Setup) -> tuple[Expr, Expr]:
    """The constant in terms of the slope, and the slope in sums alone."""
    (constant, slope), equations = _constant_first(setup)
    first, second = (left - right for left, right in equations)
    (constant_is,) = sympy.solve(first, constant)
    (slope_is,) = sympy.solve(second.subs(constant, constant_is), slope)
    top, bottom = sympy.fraction(sympy.cancel(slope_is))
    sign = sympy.sign(bottom.coeff(setup.count * Sigma(setup.weight * setup.xs[0] ** 2)))
    return constant_is, sympy.expand(sign * top) / sympy.expand(sign * bottom)


def _solve_line(setup: Setup) -> Iterator[Step]:
    line, (x,), y, count, weight = setup.setter.line, setup.xs, setup.y, setup.count, setup.weight
    (constant, slope), (first, second) = _constant_first(setup)
    first_tag, second_tag = (tag(setup.unknowns.index(unknown)) for unknown in (constant, slope))
    constant_is, slope_is = line_formulas(setup)
    x_bar, y_bar = setup.x_bar, setup.y_bar
    with_means = sympy.expand(constant_is.subs({Sigma(weight * x): count * x_bar, Sigma(weight * y): count * y_bar}))
    lines = [
        line(first[0], "=", first[1], tag=first_tag, fresh=False),
        line(constant, "=", constant_is, "=", with_means),
    ]
    key = "solve_constant" if weight == 1 else "solve_weighted_constant"
    yield step(key, lines, constant=constant, x_bar=x_bar, y_bar=y_bar, equation=first_tag)
    substituted = second[0].subs(constant, constant_is)
    top, bottom = sympy.fraction(slope_is)
    lines = [
        line(second[0], "=", second[1], tag=second_tag, fresh=False),
        line(substituted, "=", second[1]),
        line(sympy.expand(substituted * count), "=", second[1] * count),
        line(slope * bottom, "=", top),
        line(slope, "=", slope_is),
    ]
    yield step(
        "solve_slope", lines, constant=constant, slope=slope, equation=second_tag, count=count if weight == 1 else "Σw"
    )


def _solve_through_origin(setup: Setup) -> Step:
    ((left, right),), (slope,), line = setup.normal_equations, setup.unknowns, setup.setter.line
    lines = [line(left, "=", right, tag=tag(0), fresh=False), line(slope, "=", *sympy.solve(left - right, slope))]
    return step("solve_origin", lines, slope=slope)
