"""From terms to the columns of a linear fit, and to the working basis that those are combinations of."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from leastwise.arithmetic.exact import Matrix, Vector, cross_products
from leastwise.data.column import Column, Floats, Integers, chunks, multiply
from leastwise.data.dataset import Dataset
from leastwise.fitting.axes import Axis, Groups, axis_of, groups_of
from leastwise.fitting.fitted import Case, Rows
from leastwise.formula.values import UndefinedError, value_at
from leastwise.limits import enforce
from leastwise.model.terms import Grouping, Term
from leastwise.progress import advance


class Product(NamedTuple):
    """Powers of numbers, counted only in the rows of certain groups."""

    powers: tuple[tuple[Axis, int], ...] = ()
    levels: tuple[tuple[Groups, int], ...] = ()


class Piece(NamedTuple):
    """What one coefficient multiplies."""

    term: Term
    product: Product


def expanded(whole: Product, moves: Mapping[Axis, tuple[Fraction, Fraction]]) -> Iterator[tuple[Product, Fraction]]:
    """The product in terms of new numbers, where each old one is `start + new × stretch`."""
    for exponents in product(*(range(power + 1) for _, power in whole.powers)):
        weight = Fraction(1)
        for (axis, power), exponent in zip(whole.powers, exponents, strict=True):
            start, stretch = moves[axis]
            weight *= math.comb(power, exponent) * start ** (power - exponent) * stretch**exponent
        powers = tuple(
            (axis, exponent) for (axis, _), exponent in zip(whole.powers, exponents, strict=True) if exponent
        )
        yield Product(powers, whole.levels), weight


class Design:
    def __init__(self, data: Dataset, terms: Sequence[Term], known: Term | None = None) -> None:
        self.n, self.axes, self.groups = data.n, list[Axis](), list[Groups]()
        self.pieces: list[Piece] = []
        for place, term in enumerate(terms):
            self.pieces += self._pieces(data, term, terms[:place], any(not other.factors for other in terms))
            enforce("coefficients", len(self.pieces))
        self.known = None if known is None else self._pieces(data, known, (), True)[0]
        self._moves = {axis: (axis.centre, axis.radius) for axis in self.axes}
        self.basis = [Product()]
        for piece in [*self.pieces, *filter(None, [self.known])]:
            enforce("coefficients", math.prod(power + 1 for _, power in piece.product.powers))
            self.basis += [part for part, _ in expanded(piece.product, self._moves)]
        self.basis = list(dict.fromkeys(self.basis))
        # The basis also holds the lower terms that a model leaves out, and may be twice its size.
        enforce("coefficients", len(self.basis) // 2)
        enforce("term_digits", math.ceil(math.log10(max(self.reaches))))

    def _pieces(self, data: Dataset, term: Term, earlier: Sequence[Term], has_constant: bool) -> list[Piece]:
        powers: Counter[Axis] = Counter()
        for factor in term.powers:
            powers[axis_of(data, factor.base)] += factor.power
        self.axes += [axis for axis in powers if axis not in self.axes]
        choices = []
        for grouping in term.groupings:
            groups = groups_of(data, grouping.expression)
            if groups not in self.groups:
                self.groups.append(groups)
            first = 1 if _has_margin(term, grouping, earlier, has_constant) else 0
            choices.append([(groups, level) for level in range(first, len(groups.levels))])
        enforce("coefficients", math.prod(map(len, choices)))
        ordered = tuple(sorted(powers.items(), key=lambda pair: self.axes.index(pair[0])))
        # The first grouping's levels vary fastest, as in R.
        cells = [levels[::-1] for levels in product(*reversed(choices))]
        spare = list(_last_levels_spanned(term, choices, earlier))
        return [Piece(term, Product(ordered, cell)) for cell in cells if not any(last <= set(cell) for last in spare)]

    @property
    def is_exact(self) -> bool:
        return all(axis.is_exact for axis in self.axes)

    @cached_property
    def reaches(self) -> list[int]:
        return [math.prod(axis.reach**power for axis, power in part.powers) for part in self.basis]

    def in_basis(self, piece: Piece) -> Vector:
        weights = dict(expanded(piece.product, self._moves))
        nothing = Fraction(0)
        return [weights[part] * piece.term.multiple if part in weights else nothing for part in self.basis]

    def at(self, case: Case, but: Axis | None = None) -> Vector:
        """The basis at a case, leaving one axis out of each product if asked."""
        positions = {axis: 1 if axis is but else axis.position(value_at(axis.expression, case)) for axis in self.axes}
        codes = {groups: self._code(groups, case) for groups in self.groups}
        return [
            math.prod((positions[axis] ** power for axis, power in part.powers), start=Fraction(1))
            if all(codes[groups] == level for groups, level in part.levels)
            else Fraction(0)
            for part in self.basis
        ]

    def _code(self, groups: Groups, case: Case) -> int:
        if (value := value_at(groups.expression, case)) not in groups.levels:
            raise UndefinedError(groups.expression)
        return groups.levels.index(value)

    def integers(self, rows: Rows) -> list[Integers]:
        centred = {axis: axis.integers(rows) for axis in self.axes}
        found = {Product(): np.ones(self._count(rows), dtype=np.int64)}
        for part in self.basis[1:]:
            if part.powers:
                axis, lower = _one_lower(part)
                found[part] = centred[axis] if lower == Product() else multiply(found[lower], centred[axis])
            else:
                found[part] = _members(part, rows).astype(np.int64)
        return list(found.values())

    def floats(self, rows: Rows) -> Floats:
        """One line of the result for each function of the basis."""
        positions = {axis: axis.positions(rows) for axis in self.axes}
        found, places = np.empty((len(self.basis), self._count(rows))), self._places
        found[0] = 1
        for line, part in zip(found[1:], self.basis[1:], strict=True):
            if part.powers:
                axis, lower = _one_lower(part)
                np.multiply(found[places[lower]], positions[axis], out=line)
            else:
                line[:] = _members(part, rows)
        return found

    @cached_property
    def _places(self) -> dict[Product, int]:
        return {part: place for place, part in enumerate(self.basis)}

    def _count(self, rows: Rows) -> int:
        return len(range(self.n)[rows]) if isinstance(rows, slice) else len(rows)

    def moments(self, response: Axis, weights: Column | None) -> Matrix:
        """The exact sums of products of the basis and, last, the response's position."""
        reaches = [*self.reaches, response.reach]
        totals = np.zeros((len(reaches), len(reaches)), dtype=object)
        for rows in chunks(self.n):
            advance("fitting", rows.start / self.n)
            columns = [*self.integers(rows), response.integers(rows)]
            totals += cross_products(columns, None if weights is None else weights.integers[rows])
        step = Fraction(1) if weights is None else weights.step
        return [
            [Fraction(total * step.numerator, a * b * step.denominator) for total, b in zip(row, reaches, strict=True)]
            for row, a in zip(totals.tolist(), reaches, strict=True)
        ]


def _has_margin(term: Term, grouping: Grouping, earlier: Sequence[Term], has_constant: bool) -> bool:
    """R's rule: a grouping's first level gets no coefficient where an earlier term already stands for it."""
    if rest := set(term.factors) - {grouping}:
        return any(rest <= set(other.factors) for other in earlier)
    return has_constant or any(other.groupings and not other.powers for other in earlier)


def _last_levels_spanned(
    term: Term, choices: Sequence[list[tuple[Groups, int]]], earlier: Sequence[Term]
) -> Iterator[set[tuple[Groups, int]]]:
    """The cells of a:b can add up to an earlier term, such as the constant. As in R, the last has no coefficient."""
    for other in earlier:
        beyond = [own for factor, own in zip(term.groupings, choices, strict=True) if factor not in other.factors]
        have_every_level = all(own and own[0][1] == 0 for own in beyond)
        if len(beyond) > 1 and have_every_level and set(other.powers) == set(term.powers):
            yield {own[-1] for own in beyond}


def _one_lower(part: Product) -> tuple[Axis, Product]:
    """An axis, and the part of the basis that it multiplies to give this one."""
    *others, (axis, power) = part.powers
    return axis, Product(tuple(others if power == 1 else [*others, (axis, power - 1)]), part.levels)


def _members(part: Product, rows: Rows) -> Integers:
    return np.asarray(reduce(np.logical_and, (groups.codes[rows] == level for groups, level in part.levels)))
