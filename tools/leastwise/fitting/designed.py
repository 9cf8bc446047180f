"""What is shared by the fits that are a sum of terms, however their coefficients were found."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from leastwise.arithmetic.exact import Matrix, Vector, dot, sandwich, transpose
from leastwise.data.column import Floats, Mask
from leastwise.fitting.design import Design
from leastwise.fitting.fitted import Case, Fitted, Form, Polynomial, Rows
from leastwise.fitting.linear_forms import linear_form
from leastwise.formula.tree import Input, inputs_of
from leastwise.model.scales import PLAIN, SCALES
from leastwise.model.terms import Term


@dataclass(frozen=True, eq=False)
class DesignedFit(Fitted):
    design: Design
    curve: Vector  # the fit, in the basis

    @cached_property
    def terms(self) -> list[Term]:
        return [piece.term for piece in self.design.pieces]

    @cached_property
    def labels(self) -> Mapping[int, list[Fraction]]:
        numbers = {place for axis in self.design.axes for place in inputs_of(axis.expression)}
        levels = {inputs_of(groups.expression)[0]: groups.levels for groups in self.design.groups}
        return {place: levels[place] for place in sorted(levels.keys() - numbers)}

    def members(self, held: Mapping[int, Fraction]) -> Mask:
        groupings = {inputs_of(groups.expression)[0]: groups for groups in self.design.groups}
        tests = [groupings[place].codes == groupings[place].levels.index(value) for place, value in held.items()]
        return np.asarray(np.logical_and.reduce(tests))

    def polynomial_in(self, place: int, case: Case) -> Polynomial | None:
        axes = [axis for axis in self.design.axes if place in inputs_of(axis.expression)]
        scale = next(
            (scale for scale in SCALES.values() if [scale.of(Input(place))] == [a.expression for a in axes]), None
        )
        if place in self.specification.grouped or not scale or not (scale == PLAIN or scale.is_logarithmic):
            return None
        (axis,) = axes
        coefficients = [Fraction(0)] * (1 + max(dict(part.powers).get(axis, 0) for part in self.design.basis))
        for part, weight, others in zip(self.design.basis, self.curve, self.design.at(case, but=axis), strict=True):
            coefficients[dict(part.powers).get(axis, 0)] += weight * others
        return Polynomial(coefficients, lambda position: scale.back(axis.centre + position * axis.radius))

    def scaled_at(self, case: Case) -> Fraction:
        return dot(self.curve, self.design.at(case))

    def gradient_at(self, case: Case) -> Vector:
        return self.design.at(case)

    def gradients(self, rows: Rows) -> Floats:
        return self.design.floats(rows)

    def own_columns(self, rows: Rows) -> Floats:
        """With a constant, whether or not the model has one."""
        basis = self.design.floats(rows)
        if len(self.solution) == len(basis):
            return basis
        in_basis, _ = recombined([self.design.in_basis(piece) for piece in self.design.pieces])
        return np.vstack([basis[0], np.array(in_basis, dtype=float) @ basis])

    def scaled_rows(self, rows: Rows) -> Floats:
        return np.asarray(np.array(self.curve, dtype=float) @ self.design.floats(rows))

    def form(self, held: Mapping[int, Fraction] | None = None, shifted: bool = False) -> Form:
        return linear_form(self.data, self.design, self.solution, held or {}, shifted)

    @cached_property
    def leverages(self) -> Matrix:
        return sandwich(transpose([self.design.in_basis(piece) for piece in self.design.pieces]), self.inverse)

    @property
    def is_centred(self) -> bool:
        return self.specification.has_constant


def recombined(pieces: Matrix) -> tuple[Matrix, Matrix]:
    """The simplest vectors that span the same space, and each one's multiples of the pieces.

    Floats can fit these where they could not fit the pieces themselves, such as the powers of a year.
    """
    size = len(pieces[0])
    rows = [[*piece, *(Fraction(i == j) for j in range(len(pieces)))] for i, piece in enumerate(pieces)]
    kept = []
    for i in range(len(rows)):
        if (pivot := next((place for place in reversed(range(size)) if rows[i][place]), None)) is None:
            continue
        leading = rows[i] = [entry / rows[i][pivot] for entry in rows[i]]
        for j, row in enumerate(rows):
            if j != i and row[pivot]:
                rows[j] = [own - row[pivot] * other if other else own for own, other in zip(row, leading, strict=True)]
        kept.append(i)
    return [rows[i][:size] for i in kept], [rows[i][size:] for i in kept]


def fractions_of(matrix: Floats) -> Matrix:
    return [[Fraction(entry) for entry in row] for row in matrix.tolist()]
