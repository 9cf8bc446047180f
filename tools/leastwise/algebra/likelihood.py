"""How logistic regression's equations come from the likelihood, and their solution in a study's numbers."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from leastwise.algebra.typeset import step
from leastwise.data.column import Floats, chunks
from leastwise.document.maths import Formula, Group, Over, Raised, subscript
from leastwise.document.numbers import number
from leastwise.document.steps import Line, Step
from leastwise.document.table import TextTable
from leastwise.fitting.likelihood import chances
from leastwise.fitting.yes_no import YesNoFit
from leastwise.model.terms import Term
from leastwise.render.coefficient_names import term_names
from leastwise.render.lettering import Lettering
from leastwise.render.voice import voice_of
from leastwise_prompts import listing, lookup, say

_MOST_WRITTEN = 4  # unknowns, for the weighted equations to be written out
_MOST_ROUNDS = 12
_LINE_LETTERS = {"a+bx": ("a", "b"), "ax+b": ("b", "a"), "mx+b": ("b", "m")}  # the constant, and the slope
_EQUALS, _PLUS, _MINUS = " = ", " + ", " − "


@dataclass(frozen=True)
class _Unknown:
    letter: str
    column: Formula  # what it multiplies; empty for the constant


def _unknowns(terms: list[Term], lettering: Lettering) -> list[_Unknown]:
    count = sum(bool(term.factors) for term in terms)
    unknowns, place = [], 0
    for term in terms:
        if term.factors:
            place += 1
        index = place if term.factors else 0
        letter = (
            _LINE_LETTERS[lettering][index] if count == 1 and lettering in _LINE_LETTERS else "b" + subscript(index)
        )
        unknowns.append(_Unknown(letter, ["x" if count == 1 else "x" + subscript(index)] if index else []))
    return unknowns


def _added(summands: list[Formula]) -> Formula:
    return [part for summand in summands for part in (_PLUS, *summand)][1:]


def likelihood_steps(terms: list[Term], fit: YesNoFit | None, lettering: Lettering) -> list[Step]:
    """`terms` has one entry for each coefficient."""
    unknowns = _unknowns(terms, lettering)
    counted: Formula = ["m"] if fit and fit.weights else []
    other: Formula = ["1", _MINUS, "p"]
    miss = Group(["y", _MINUS, "p"])
    log_chance: Formula = ["y", "u", _MINUS, "ln ", Group(["1", _PLUS, "e", Raised(["u"])])]
    model = [
        Line(["u", _EQUALS, *_added([[unknown.letter, *unknown.column] for unknown in unknowns])]),
        Line(["ln ", Group([Over(["p"], other)]), _EQUALS, "u"]),
        Line(["p", _EQUALS, Over(["1"], ["1", _PLUS, "e", Raised(["−", "u"])])]),
    ]
    one_row = [
        Line(["P", _EQUALS, "p", Raised(["y"]), " × ", Group(other), Raised(["1", _MINUS, "y"])]),
        Line(["ln ", "P", _EQUALS, "y", "ln ", "p", _PLUS, Group(["1", _MINUS, "y"]), "ln ", Group(other)]),
        Line(["ln ", "P", _EQUALS, *log_chance]),
    ]
    slopes = [
        Line([Over(["∂", "ln ", "L"], ["∂", u.letter]), _EQUALS, "Σ", *counted, *u.column, miss, _EQUALS, "0"])
        for u in unknowns
    ]
    working = [
        Line(["w", _EQUALS, *counted, "p", Group(other)]),
        Line(["z", _EQUALS, "u", _PLUS, Over(["y", _MINUS, "p"], ["p", Group(other)])]),
    ]
    steps = [
        step("likelihood.model", [*model, *([_legend(fit, unknowns)] if fit else [])]),
        step("likelihood.one_row", one_row),
        step("likelihood.total", [Line(["ln ", "L", _EQUALS, "Σ", *counted, Group(log_chance)])]),
        step("likelihood.peak", slopes),
        step("likelihood.newton", [*working, *_weighted_equations(unknowns)]),
    ]
    return [*steps, *_in_numbers(fit, unknowns)] if fit else steps


def _legend(fit: YesNoFit, unknowns: list[_Unknown]) -> str:
    named = zip(unknowns, term_names(fit), strict=True)
    letters = [say("derivation.is", letter=unknown.column[0], name=name) for unknown, name in named if unknown.column]
    if fit.weights:
        letters.append(say("derivation.is", letter="m", name=fit.model.weights))
    return listing([*letters, voice_of(fit).say("derivation.likelihood.is_event")]) + "."


def _weighted_equations(unknowns: list[_Unknown]) -> Iterator[Line | str]:
    if len(unknowns) > _MOST_WRITTEN:
        yield say("derivation.likelihood.many", count=len(unknowns))
        return
    for row in unknowns:
        sums: list[Formula] = []
        for unknown in unknowns:
            columns = [*row.column, Raised(["2"])] if row.column and unknown is row else [*row.column, *unknown.column]
            sums.append([unknown.letter, "Σ", "w", *columns])
        yield Line([*_added(sums), _EQUALS, "Σ", "w", *row.column, "z"])


def _in_numbers(fit: YesNoFit, unknowns: list[_Unknown]) -> Iterator[Step]:
    header = [say("derivation.likelihood.round"), *(u.letter for u in unknowns), say("derivation.likelihood.deviance")]
    yield step(f"likelihood.{'runaway' if fit.is_separated else 'rounds'}", [TextTable(header, _rounds(fit), ())])
    equation = voice_of(fit).equation
    answer = [Line([u.letter, " ≈ ", number(value, 7)]) for u, value in zip(unknowns, fit.solution, strict=True)]
    if fit.is_separated:
        error = Group(["y", _MINUS, "p", _PLUS, "h", Group([Over(["1"], ["2"]), _MINUS, "p"])])
        equations = [Line(["Σ", *unknown.column, error, _EQUALS, "0"]) for unknown in unknowns]
        yield step("likelihood.firth", [*equations, *answer], equation=equation)
        return
    sums = zip(term_names(fit), _column_sums(fit).tolist(), strict=True)
    rows = [[name, number(with_y, 7), number(with_p, 7)] for name, (with_y, with_p) in sums]
    yield step(
        "likelihood.answer", [*answer, TextTable(lookup("derivation.likelihood.header"), rows)], equation=equation
    )


def _rounds(fit: YesNoFit) -> list[list[str]]:
    coordinates = np.zeros(len(fit.solution))
    rows: list[list[str]] = []
    for count in range(_MOST_ROUNDS // 2 if fit.is_separated else _MOST_ROUNDS):
        here = fit.trials.slope(coordinates)
        cells = [number(value, 6) for value in [*(fit.to_solution @ coordinates).tolist(), here.deviance]]
        rows.append([str(count), *cells])
        if count and cells == rows[-2][1:]:
            break
        coordinates = coordinates + np.linalg.lstsq(here.information, here.score)[0]
    return rows


def _column_sums(fit: YesNoFit) -> Floats:
    """For each coefficient, its column summed with y and with p."""
    pieces = np.array([fit.design.in_basis(piece) for piece in fit.design.pieces], dtype=float)
    totals = np.zeros((len(pieces), 2))
    for rows in chunks(fit.n):
        counts = fit.weights.floats(rows) if fit.weights else 1.0
        outcomes = np.stack([fit.data.y.floats(rows), chances(fit.log_odds(rows))]) * counts
        totals += pieces @ fit.design.floats(rows) @ outcomes.T
    return np.where(np.abs(totals) > 1e-9 * np.abs(pieces).sum(axis=1, keepdims=True), totals, 0)
