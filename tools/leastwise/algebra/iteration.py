"""The derivation for a curve: its normal equations, why no formula solves them, and one step of the iteration."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

import numpy as np
import sympy
from sympy import Expr, Symbol

from leastwise.algebra.numeric import shown_rows
from leastwise.algebra.setup import numbered, unknown_letter
from leastwise.algebra.sums import Sigma, rational
from leastwise.algebra.symbolic import E, e, partial, tag
from leastwise.algebra.translation import to_sympy
from leastwise.algebra.typeset import Typesetter, step
from leastwise.arithmetic.exact import Matrix, Vector, dot
from leastwise.data.column import Floats
from leastwise.document.maths import subscript
from leastwise.document.numbers import number, significant
from leastwise.document.steps import Line, Step
from leastwise.document.table import TextTable
from leastwise.fitting.curves import CurveFit
from leastwise.fitting.search.equation import prepared
from leastwise.fitting.search.polish import Tangent, tangent_at
from leastwise.formula.functions import LOGARITHMS
from leastwise.formula.tree import Call, Expression, Input, Number, Operation, Unknown, inputs_of, rebuilt
from leastwise.infer.unknowns import groups_in
from leastwise.model.specification import Specification
from leastwise.render.voice import FitVoice
from leastwise_prompts import listing, say

_ZERO = sympy.S.Zero
_MOST_ROUNDS = 6


class CurveSetup:
    def __init__(self, specification: Specification, is_weighted: bool) -> None:
        assert specification.curve is not None
        self.equation = prepared(specification.curve)
        places = sorted(inputs_of(specification.curve))
        self.xs = {place: Symbol(numbered("x", i, len(places)), real=True) for i, place in enumerate(places)}
        self.unknowns = _symbols(self.equation.names)
        symbols: dict[Expression, Expr] = {Input(place): x for place, x in self.xs.items()}
        symbols |= dict(zip(map(Unknown, self.equation.names), self.unknowns, strict=True))
        self.curve = to_sympy(rebuilt(specification.curve, _in_natural_logarithms), symbols)
        self.y, self.y_hat = to_sympy(specification.scale.forward, {Input(0): Symbol("y")}), Symbol("ŷ")
        self.weight: Expr = Symbol("w") if is_weighted else sympy.S.One
        self.slopes = [self.curve.diff(unknown) for unknown in self.unknowns]
        prime = "′" if "g" in map(str, self.unknowns) else ""
        self.gs = [Symbol("g" + subscript(place + 1) + prime) for place in self.places]
        self.moves = [Symbol("Δ" + unknown.name) for unknown in self.unknowns]
        self.setter = Typesetter([*self.unknowns, *self.moves])

    @property
    def places(self) -> range:
        return range(len(self.unknowns))

    def steps(self) -> Iterator[Step]:
        line, names, weight = self.setter.line, listing([unknown.name for unknown in self.unknowns]), self.weight
        error = [*self.setter.lay(self.y), " − ", self.y_hat.name]
        lines = [line(self.y_hat, "=", self.curve), line(e, "=", error)]
        yield step("error", lines, unknowns=names, y=self.y, y_hat=self.y_hat)
        total = line(E, "=", Sigma(weight * e**2), "=", Sigma(weight * (self.y - self.curve) ** 2))
        yield step("curve_total" if weight == 1 else "weighted_total", [total], unknowns=names)
        slopes = zip(self.gs, self.unknowns, self.slopes, strict=True)
        lines = [line(g, "=", partial(self.y_hat, unknown), "=", slope) for g, unknown, slope in slopes]
        yield step("curve_slopes", [line(self.y_hat, "=", self.curve, fresh=False), *lines])
        yield step("curve_normal", [line for place in self.places for line in self._normal_equation(place)])
        if searched := self.equation.searched:
            inside = listing([self.unknowns[place].name for place in searched])
            shown = [line(self.gs[place], "=", self.slopes[place], fresh=False) for place in searched]
            yield step("curve_stuck", shown, unknowns=inside)
        tangent = self.y_hat + sympy.Add(*(g * move for g, move in zip(self.gs, self.moves, strict=True)))
        matrix = [[Sigma(weight * g * other) for other in self.gs] for g in self.gs]
        equations = self.step_equations(self.setter, matrix, [Sigma(weight * g * e) for g in self.gs], "=")
        yield step("curve_tangent", [line([say("derivation.new_y_hat")], "≈", tangent), *equations])

    def _normal_equation(self, place: int) -> list[Line]:
        line, slope = self.setter.line, -2 * Sigma(self.weight * e * self.gs[place])
        summand = (self.weight * (self.y - self.curve) * self.slopes[place]).as_coeff_Mul()[1]
        return [
            line(partial(E, self.unknowns[place]), "=", slope, "=", _ZERO),
            line(Sigma(summand), "=", _ZERO, tag=tag(place)),
        ]

    def step_equations(
        self, setter: Typesetter, matrix: Sequence[Sequence[Expr]], rhs: Sequence[Expr], sign: str
    ) -> list[Line]:
        lefts = (sympy.Add(*(entry * move for entry, move in zip(row, self.moves, strict=True))) for row in matrix)
        return [setter.line(left, sign, right) for left, right in zip(lefts, rhs, strict=True)]


def _symbols(names: Sequence[str]) -> list[Symbol]:
    letters: list[str] = []
    for letter in map(unknown_letter, names):
        letters.append(letter + "′" * sum(other.rstrip("′") == letter.rstrip("′") for other in letters))
    return [Symbol(letter, real=True) for letter in letters]


def _in_natural_logarithms(node: Expression) -> Expression:
    """sympy can differentiate only those."""
    if isinstance(node, Call) and node.function in LOGARITHMS[1:]:
        base = Number(Fraction(node.function.removeprefix("log")))
        return Operation("/", Call("log", node.operand), Call("log", base))
    return node


class WorkedCurve:
    """The iteration on the person's own numbers, or on the first group's."""

    def __init__(self, setup: CurveSetup, fit: CurveFit) -> None:
        self.setup, self.fit, self.found = setup, fit, fit.curves[0]
        self.voice, self.group = FitVoice(fit), groups_in(fit)[0]
        self.setter = setup.setter.rounding(6)

    def steps(self) -> Iterator[Step]:
        if rounds := self._rounds():
            yield self._worksheet(rounds[0])
            yield self._one_step(*rounds[:2])
            yield self._repeated(rounds)
        equation = self.voice.group_equation(self.group) if self.group else self.voice.equation
        yield step("curve_answer", [*self._values(self.found.values), equation])

    def _iterated(self, values: Floats) -> Iterator[Tangent]:
        while tangent := tangent_at(self.found.equation, self.found.points, values):
            yield tangent
            values = values + tangent.step

    def _rounds(self) -> list[Tangent]:
        """From the roughest rounding of the answer that every step improves on."""
        best = self.found.tangent
        for digits in range(1, 9):
            guess = np.array([float(significant(value, digits)) for value in best.values.tolist()])
            rounds = list(islice(self._iterated(guess), _MOST_ROUNDS))
            errors = np.array([tangent.error for tangent in rounds])
            if len(rounds) < _MOST_ROUNDS or (np.diff(errors) > 100 * best.noise).any():
                continue
            if errors[-1] - best.error <= max(best.error, errors[0] / 1e6) / 1e3:
                return rounds
        return []

    def _values(self, values: Floats, symbols: Sequence[Symbol] = ()) -> list[Line]:
        pairs = zip(symbols or self.setup.unknowns, map(_exactly, values), strict=True)
        return [self.setter.line(symbol, "=" if self.setter.is_exact(value) else "≈", value) for symbol, value in pairs]

    def _worksheet(self, guess: Tangent) -> Step:
        setup, data, points = self.setup, self.fit.data, self.found.points
        members = np.flatnonzero(self.fit.members(dict(self.group))) if self.group else range(data.n)
        header = [say("sentences.tables.row"), *map(str, setup.xs.values()), str(setup.y).replace("log", "ln")]
        header += [*map(str, [*setup.weight.free_symbols, setup.y_hat, e, *setup.gs])]
        rows = []
        for index in shown_rows(len(points)):
            if index is None:
                rows.append(["…"] * len(header))
                continue
            row = points.taken(slice(index, index + 1))
            height = self.found.equation.heights(row.columns, guess.values[None]).item()
            weights = [] if row.root_weights is None else (row.root_weights**2).tolist()
            slopes = self.found.equation.slopes(row.columns, guess.values[None]).ravel().tolist()
            given = [*(row.columns[place].item() for place in setup.xs), row.y.item()]
            worked = [*weights, height, row.y.item() - height, *slopes]
            cells = [*(number(value, 10, group=False) for value in given), *(number(value, 5) for value in worked)]
            rows.append([str(data.row_number(int(members[index]))), *cells])
        names = [(x, self.voice.xs[place].symbol) for place, x in setup.xs.items()] + [("y", self.voice.y.symbol)]
        meanings = listing([say("derivation.is", letter=letter, name=name) for letter, name in names])
        only = [say("derivation.first_group", group=self.voice.xs[p].named(level)) for p, level in self.group]
        return step("curve_guess", [*only, *self._values(guess.values), TextTable(header, rows)], meanings=meanings)

    def _one_step(self, before: Tangent, after: Tangent) -> Step:
        sums = [list(map(_exactly, row)) for row in before.triangle.T @ before.triangle][:-1]
        equations = self.setup.step_equations(self.setter, [row[:-1] for row in sums], [row[-1] for row in sums], "≈")
        lines = [*equations, *self._values(before.step, self.setup.moves), *self._values(after.values)]
        return step("curve_step", lines, before=number(before.error, 6), after=number(after.error, 6))

    def _repeated(self, rounds: list[Tangent]) -> Step:
        header = [say("derivation.round"), *map(str, self.setup.unknowns), E.name]
        rows = [[number(value, 7) for value in [*tangent.values.tolist(), tangent.error]] for tangent in rounds]
        rows = [[str(place), *row] for place, row in enumerate(rows) if not place or row != rows[place - 1]]
        return step("curve_repeat", [TextTable(header, rows)])


def normal_equations(fit: CurveFit) -> tuple[Matrix, Vector]:
    """Of the curve taken as straight at its answer. They are written for the unknowns, and not for their moves."""
    size, matrix, rhs = len(fit.names), [], []
    for group, curve in enumerate(fit.curves):
        triangle = [list(map(Fraction, column)) for column in curve.tangent.triangle.T.tolist()]
        for column in triangle[:-1]:
            *sums, pull = (dot(column, other) for other in triangle)
            matrix.append([Fraction(0)] * len(fit.solution))
            matrix[-1][size * group : size * (group + 1)] = sums
            rhs.append(dot(matrix[-1], fit.solution) + pull)
    return matrix, rhs


def _exactly(value: float) -> Expr:
    return rational(Fraction(f"{value:.15g}"))
