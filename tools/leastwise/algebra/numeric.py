"""The steps on the person's own numbers: the worksheet, the elimination, the answer and the proof."""

from collections.abc import Iterator
from fractions import Fraction

import sympy
from sympy import Expr, Symbol

from leastwise.algebra.setup import Setup
from leastwise.algebra.sums import Sigma, fraction, n, rational
from leastwise.algebra.symbolic import e, tag
from leastwise.algebra.typeset import Typesetter, step
from leastwise.data.text import one_line
from leastwise.document.maths import Formula, Over, Raised, flat
from leastwise.document.numbers import in_full, number
from leastwise.document.steps import Line, Step
from leastwise.document.table import TextTable
from leastwise.fitting.linear import LinearFit
from leastwise.formula.printing import written_out
from leastwise.formula.tree import Call, Expression, Input, Number, Operation, inputs_of
from leastwise.render.voice import FitVoice
from leastwise_prompts import listing, say

_MOST_ROWS = 10
_MOST_SHOWN_IN_FULL = 5  # unknowns; past that, an elimination shows only the next equation


def shown_rows(count: int) -> list[int | None]:
    """Every row of short data; of long data, both ends, with None for the gap."""
    return list(range(count)) if count <= _MOST_ROWS else [0, 1, 2, 3, 4, None, count - 2, count - 1]


class Worked:
    def __init__(self, setup: Setup, fit: LinearFit) -> None:
        self.setup, self.fit = setup, fit
        self.setter = setup.setter if fit.is_exact else setup.setter.rounding()
        self.totals: dict[Expr, Expr] = {}
        for term, row, right in zip(setup.terms, fit.matrix, fit.rhs, strict=True):
            products = zip([*setup.terms, setup.y], [*row, right], strict=True)
            sums = {setup.split(Sigma(setup.weight * term * other)): rational(total) for other, total in products}
            self.totals |= {(parts := key.as_coeff_Mul())[1]: total / parts[0] for key, total in sums.items()}
        self.equations = [
            (left.xreplace(self.totals), right.xreplace(self.totals)) for left, right in setup.normal_equations
        ]
        self.pivots: list[Expr] = []
        self.solution: dict[Symbol, Expr] = {}

    def steps(self) -> Iterator[Step]:
        yield self._worksheet()
        yield step("totals", [line for place in range(len(self.equations)) for line in self._equation(place)])
        yield from self._eliminate()
        yield from self._substitute_back()
        if self.setup.specification.multiplies:
            yield self._undo_logarithm()
        yield self._answer()
        yield self._minimum()

    def _worksheet(self) -> Step:
        setup, fit = self.setup, self.fit
        sums = {total.args[0]: value for total, value in self.totals.items() if total != n}
        products = sorted(
            sums.keys() - {*setup.xs, setup.y, setup.weight},
            key=lambda p: (p.has(setup.y), sympy.total_degree(p), str(p)),
        )
        columns = [*setup.xs, setup.y, *setup.weight.free_symbols, *products]

        def cell(value: Expr) -> str:
            return in_full(fraction(value)) if fit.is_exact else number(fraction(value), 7)

        rows = []
        for index in shown_rows(fit.n):
            if index is None:
                rows.append(["…"] * (len(columns) + 1))
                continue
            case = fit.data.case(index)
            values = setup.values_at(case) | {setup.y: rational(setup.y_value(case, fit.data.y[index]))}
            if fit.weights:
                values[setup.weight] = rational(fit.weights[index])
            rows.append([str(fit.data.row_number(index)), *(cell(column.xreplace(values)) for column in columns)])
        rows.append(["Σ", *(cell(sums[column]) if column in sums else "" for column in columns)])
        table = TextTable([say("sentences.tables.row"), *(flat(self.setter.lay(column)) for column in columns)], rows)
        return step("worksheet", [table], n=fit.n, meanings=self._meanings())

    def _meanings(self) -> str:
        voice, setup = FitVoice(self.fit), self.setup
        names = [amounts.symbol for amounts in [*voice.xs, voice.y]]

        def meaning(expression: Expression, letter: Symbol) -> str:
            match expression:
                case Call("log", Input(place)):
                    return say("derivation.is_log_of", letter=letter, name=names[place])
                case Operation("=", grouping, Number(value)):
                    variable = self.fit.data.x_variables[inputs_of(grouping)[0]]
                    return say(
                        "derivation.is_group", letter=letter, name=variable.label, level=variable.level_name(value)
                    )
            return say("derivation.is", letter=letter, name=written_out(expression, names))

        told = [meaning(*pair) for pair in [*setup.letters.items(), (setup.fitted_y, setup.y)]]
        if weights := self.fit.model.weights:
            told.append(say("derivation.is", letter=setup.weight, name=one_line(weights)))
        return listing(told)

    def _equation(self, place: int, fresh: bool = True) -> list[Line]:
        """An equation exactly and, where it is new and has fractions, in decimals too."""
        left, right = self.equations[place]
        lines = [
            self.setter.line(
                left, "=" if self.setter.is_exact(left, right) else "≈", right, tag=tag(place), fresh=fresh
            )
        ]
        decimals = self.setter.rounding()
        if fresh and any(isinstance(part, Over) for part in lines[0].formula):
            lines.append(decimals.line(left, "≈", right, fresh=False))
        return lines

    def _value(self, value: Expr) -> list[Expr | str | Formula]:
        exact: list[Expr | str | Formula] = ["=" if self.setter.is_exact(value) else "≈", value]
        is_fraction = any(isinstance(part, Over) for part in self.setter.lay(value))
        return [*exact, "≈", self.setter.rounding().lay(value)] if is_fraction else exact

    def _eliminate(self) -> Iterator[Step]:
        size = len(self.equations)
        for place, unknown in enumerate(self.setup.unknowns):
            pivot_left, pivot_right = self.equations[place]
            self.pivots.append(pivot_left.coeff(unknown))
            lines = self._equation(place, fresh=False)
            for other in range(place + 1, size):
                left, right = self.equations[other]
                times = left.coeff(unknown) / self.pivots[-1]
                before = self._equation(other, fresh=False)
                self.equations[other] = (sympy.expand(left - times * pivot_left), right - times * pivot_right)
                if size <= _MOST_SHOWN_IN_FULL or other == place + 1:
                    sign = " + " if times < 0 else " − "
                    move: Formula = [tag(other), sign, *self.setter.lay(abs(times)), " × ", tag(place), ":"]
                    lines += [*before, Line(move, fresh=False), *self._equation(other)]
            if place < size - 1:
                key = "eliminate" if size <= _MOST_SHOWN_IN_FULL else "eliminate_abridged"
                yield step(key, lines, unknown=unknown, pivot=tag(place))

    def _substitute_back(self) -> Iterator[Step]:
        for place, unknown in reversed(list(enumerate(self.setup.unknowns))):
            left, right = self.equations[place]
            lines = self._equation(place, fresh=False)
            key = "back" if self.solution else "last"
            if self.solution:
                filled = Typesetter(self.setter.unknowns, self.setter.digits, self.solution)
                lines.append(
                    filled.line(left, "=" if self.setter.is_exact(left, right, *self.solution.values()) else "≈", right)
                )
            (self.solution[unknown],) = sympy.linsolve([left.xreplace(self.solution) - right], [unknown]).args[0]
            lines.append(self.setter.line(unknown, *self._value(self.solution[unknown])))
            yield step(key, lines, unknown=unknown, equation=tag(place))

    def _undo_logarithm(self) -> Step:
        capital, multiplier = self.setup.unknowns[0], self.setup.multiplier
        (undone,) = sympy.solve(sympy.log(multiplier) - capital, multiplier)
        value = undone.xreplace(self.solution).evalf(20)
        filled = Typesetter(digits=7, values=self.solution).lay(undone)
        worked_out = ["≈", value] if abs(self.solution[capital]) < 700 else []
        lines = [
            self.setter.line(capital, "=", sympy.log(multiplier), fresh=False),
            self.setter.line(multiplier, "=", undone, "≈", filled, *worked_out),
        ]
        return step("undo_logarithm", lines, capital=capital, multiplier=multiplier)

    def _answer(self) -> Step:
        fitted = self.setup.fitted.xreplace(self.solution)
        by_term = Typesetter(
            [term.as_coeff_Mul()[1] for term in self.setup.terms if not term.is_Number], self.setter.digits
        )
        exact = by_term.line(self.setup.y_hat, "=" if self.setter.is_exact(fitted) else "≈", fitted)
        voice = FitVoice(self.fit)
        notes = [say("derivation.shifted")] if voice.printed.is_shifted else []
        return step("answer", [exact, voice.equation, *notes])

    def _minimum(self) -> Step:
        setup, line = self.setup, self.setter.line
        lines = []
        for unknown, slope in list(zip(setup.unknowns, setup.slopes, strict=True))[:_MOST_SHOWN_IN_FULL]:
            second: Formula = [Over(["∂", Raised(["2"]), "E"], ["∂", unknown.name, Raised(["2"])])]
            bend = slope.diff(unknown)
            lines.append(line(second, "=", bend, *self._value(bend.xreplace(self.totals)), ">", sympy.S.Zero))
        parts: list[Line | str] = list(lines)
        if len(self.pivots) > 1:
            parts.append(
                say("derivation.pivots", values=listing([number(fraction(pivot), 7) for pivot in self.pivots]))
            )
        if self.fit.is_centred:
            errors = setup.split(Sigma(setup.weight * setup.error))
            parts.append(
                line(Sigma(setup.weight * e), "=", errors, "=", errors.xreplace(self.totals).xreplace(self.solution))
            )
        return step("minimum" if self.fit.is_centred else "minimum_origin", parts)

    @property
    def coefficients(self) -> list[Fraction]:
        return [fraction(self.solution[unknown]) for unknown in self.setup.unknowns]
