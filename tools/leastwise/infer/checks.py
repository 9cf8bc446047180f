"""The five checks, by rules that hold on small samples."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

import numpy as np

from leastwise.arithmetic.distributions import beta_below, chi_square_tail, f_tail, t_critical
from leastwise.data.column import Floats, Integers, chunks
from leastwise.data.dataset import MOST_NAMED_ROWS
from leastwise.fitting.axes import axis_of
from leastwise.fitting.fitted import Fitted, RowFit
from leastwise.fitting.methods import fit_model, fit_specification, refitted
from leastwise.fitting.rows import every_row, left_out_error, weighted_gradients
from leastwise.formula.tree import Input
from leastwise.formula.values import floats_of
from leastwise.infer.compare import best_curve
from leastwise.infer.findings import Finding, Severity
from leastwise.infer.weighting import best_weights
from leastwise.model.scales import PLAIN
from leastwise.model.terms import CONSTANT, Power, Term
from leastwise.problems import LeastwiseError

Status = Literal["concern", "passed", "not_checked"]

_ALARM, _FIRM = 0.05, 0.01
_LEAST_SHARE = 0.05  # a pattern that explains less is not worth a warning, however certain
_MOST_QUOTED = 3  # coefficients, in an equation inside a sentence
LEAST_POINTS = {"outlier": 5, "curved": 4, "influential_point": 5, "uneven_spread": 15, "serial_correlation": 10}


@dataclass(frozen=True)
class Check:
    code: str
    status: Status
    finding: Finding | None = None
    why_not: Literal["too_few", "exact", "not_applicable", None] = None


def run_checks(fit: Fitted) -> list[Check]:
    """All five, in order, with a stray row and a curve told apart."""
    examiner = Examiner(fit)
    outlier, curved, influential = examiner.outlier(), examiner.curved(), examiner.influential_point()
    if curved.finding and (outlier.finding or influential.finding):
        others = examiner.without(examiner.most_influential)
        if others is None or not Examiner(others).curved().finding:
            curved = Check("curved", "passed")
        elif bent := best_curve(fit.data) if fit.specification.is_line else examiner.next_power:
            outlier = _only_if_shared(outlier, Examiner(bent).outlier())
            influential = _only_if_shared(influential, Examiner(bent).influential_point())
    serial = examiner.serial_correlation(found_curve=bool(curved.finding))
    return [outlier, curved, influential, examiner.uneven_spread(), serial]


def _only_if_shared(check: Check, on_curve: Check) -> Check:
    if check.finding and not (on_curve.finding and check.finding.rows[0] in on_curve.finding.rows):
        return Check(check.code, "passed")
    return check


def _firmness(p: float) -> tuple[Severity, str]:
    return ("warning", "firm") if p < _FIRM else ("caution", "mild")


def _verdict(code: str, finding: Finding | None) -> Check:
    return Check(code, "concern" if finding else "passed", finding)


class Examiner:
    """Runs each check on one fit, sharing the per-row work."""

    def __init__(self, fit: Fitted) -> None:
        self.fit, self.data, self.n = fit, fit.data, fit.n
        self._refits: dict[int, Fitted | None] = {}

    @cached_property
    def rows(self) -> RowFit:
        return every_row(self.fit)

    @cached_property
    def removed_error(self) -> Floats:
        """How much of the squared error, which totals n in these units, leaves with each row."""
        rows = self.rows
        removed = rows.residuals * rows.residuals
        np.divide(removed, rows.slack, out=removed, where=rows.slack > 0)
        return removed

    def cooks_distance(self, rows: Integers | slice) -> Floats:
        slack, terms = self.rows.slack[rows], len(self.fit.solution)
        scaled = self.removed_error[rows] * (1 - slack) * self.fit.df / (terms * self.n)
        distances = np.full(len(slack), np.inf)
        np.divide(scaled, slack, out=distances, where=slack > 1e-290)
        return distances

    @property
    def most_influential(self) -> int:
        return int(self.cooks_distance(slice(None)).argmax())

    def without(self, index: int) -> Fitted | None:
        if index not in self._refits:
            self._refits[index] = None
            with suppress(LeastwiseError):
                self._refits[index] = refitted(self.fit, self.data.without(index))
        return self._refits[index]

    def _skipped(self, code: str, applies: bool = True, enough: bool = True) -> Check | None:
        if self.n < LEAST_POINTS[code] or not enough or not self.fit.df:
            return Check(code, "not_checked", why_not="too_few")
        if not self.fit.squared_error:
            return Check(code, "not_checked", why_not="exact")
        return None if applies else Check(code, "not_checked", why_not="not_applicable")

    def _row_finding(self, code: str, severity: Severity, sentences: list[str], indices: Integers) -> Finding:
        index = int(indices[0])
        rows = tuple(self.data.row_number(int(flagged)) for flagged in indices[:MOST_NAMED_ROWS])
        facts = {
            "row": rows[0],
            "case": self.data.case(index),
            "cells": (*self.data.case(index), self.data.y[index]),
            "others": rows[1:],
        }
        if (refit := self.without(index)) and (expected := refit.at(self.data.case(index))) is not None:
            facts |= {"without": refit, "expected": expected}
            sentences.append("without" if len(refit.solution) <= _MOST_QUOTED else "expected")
        if len(rows) > 1:
            sentences.append("others")
        return Finding(code, severity, tuple(sentences), facts, rows)

    def _rounding_scatter(self, rows: Integers) -> Floats:
        """How far rounding alone scatters these rows, in the residuals' units. No smaller scatter is believed."""
        fit, grain = self.fit, self.data.y.grain
        scatter = np.full(len(rows), float(min(grain / fit.residual_unit, Fraction(10**140))) / math.sqrt(12))
        if (scale := fit.specification.scale) != PLAIN:
            y = self.data.y.floats(rows)
            nudge = np.maximum(np.abs(y), float(grain)) * 1e-6
            scatter *= np.abs(floats_of(scale.forward, [y + nudge]) - floats_of(scale.forward, [y])) / nudge
        return scatter * np.sqrt(fit.weights.floats(rows)) if fit.weights else scatter

    def _removed_by_chance(self, level: float) -> float:
        """The removed error at which a row's externally studentised residual reaches this level's critical t."""
        critical = float(t_critical(level, self.fit.df - 1)) ** 2
        return self.n * critical / (self.fit.df - 1 + critical)

    def outlier(self) -> Check:
        if skipped := self._skipped("outlier", enough=self.fit.df > 1):
            return skipped
        df = self.fit.df - 1
        critical = float(t_critical(1 - _ALARM / self.n, df)) ** 2
        suspects = np.flatnonzero(self.removed_error > self._removed_by_chance(1 - _ALARM / self.n))
        removed = self.removed_error[suspects]
        floor = self._rounding_scatter(suspects)
        with np.errstate(over="ignore"):
            t_squared = removed / np.maximum(np.maximum((self.n - removed) / df, floor**2), 1e-200)
        flagged = suspects[np.argsort(-t_squared)[: int((t_squared > critical).sum())]]
        if not len(flagged):
            return _verdict("outlier", None)
        severity, wording = _firmness(self.n * f_tail(float(t_squared.max()), 1, df))
        return _verdict("outlier", self._row_finding("outlier", severity, [wording], flagged))

    def influential_point(self) -> Check:
        if skipped := self._skipped("influential_point"):
            return skipped
        remote = np.flatnonzero(self.rows.slack < 1 - min(3 * len(self.fit.solution) / self.n, 0.9) - 1e-12)
        is_bent = any(not isinstance(factor.base, Input) for term in self.fit.terms for factor in term.powers)
        if (is_bent or self.fit.weights) and self.fit.df > 1:
            # Logarithms, reciprocals and weights make the smallest x remote, so there a row must also be out of line.
            out_of_line = self.removed_error[remote] > self._removed_by_chance(1 - _ALARM)
            remote = remote[out_of_line | (self.rows.slack[remote] == 0)]
        distances = self.cooks_distance(remote)
        flagged = remote[np.argsort(-distances)[: int((distances > 1).sum())]]
        if not len(flagged):
            return _verdict("influential_point", None)
        others = self.without(int(flagged[0]))
        sentence = "alone" if others is None else "whole_group" if others.labels != self.fit.labels else "plain"
        finding = self._row_finding("influential_point", "caution" if others else "warning", [sentence], flagged)
        return _verdict("influential_point", finding)

    @cached_property
    def next_power(self) -> Fitted | None:
        specification = self.fit.specification
        if specification.sole_base is None:
            return None
        richer = specification.with_terms(Term((Power(specification.sole_base, specification.degree + 1),)))
        try:
            return fit_specification(self.data, self.fit.model, richer)
        except LeastwiseError:
            return None

    def curved(self) -> Check:
        fit = self.fit
        try:
            if fit.model.method == "direct":
                return Examiner(fit_model(self.data, replace(fit.model, method="log"))).curved()
            if fit.specification.sole_base is None:
                return Check("curved", "not_checked", why_not="not_applicable")
            # A missing constant is no bend, so a fit through the origin is judged with one.
            if not fit.is_centred:
                return Examiner(
                    fit_specification(self.data, fit.model, fit.specification.with_terms(CONSTANT))
                ).curved()
        except LeastwiseError:
            return Check("curved", "not_checked", why_not="too_few")
        testable = self.n >= 5 and fit.df > 1
        enough = self.data.x.distinct(4) == 4 and (
            fit.specification.is_line or (testable and self.next_power is not None)
        )
        if skipped := self._skipped("curved", enough=enough):
            return skipped
        p, bends = 1.0, False
        if testable and (richer := self.next_power):
            richer = richer.refit(self.data, fit.weights) if fit.weights else richer
            gain = fit.squared_error - richer.squared_error
            p = f_tail(gain / richer.variance, 1, richer.df) if richer.squared_error else 0.0
            bends = p < _ALARM and gain >= fit.squared_error * Fraction(1, 20)
        better = None
        if fit.specification.is_line and not fit.weights:
            better = best_curve(self.data, left_out_error(fit) / (1 if bends else 5 if self.n > 4 else 10))
        if not (bends or better):
            return _verdict("curved", None)
        severity, wording = _firmness(p)
        advice = "try" if better else "compare"
        return _verdict("curved", Finding("curved", severity, (wording, advice), {"better": better}))

    def uneven_spread(self) -> Check:
        """Koenker's test: do the model's terms predict the squared residuals?"""
        if skipped := self._skipped("uneven_spread"):
            return skipped
        share, df, leaning = self._spread_explained()
        p = chi_square_tail(self.n * share, df) if df else 1.0
        if p >= _ALARM or share < _LEAST_SHARE:
            return _verdict("uneven_spread", None)
        trend = "varies" if self.data.several or self.fit.labels else "grows" if leaning > 0 else "shrinks"
        rule = best_weights(self.fit)
        advice = ("weights",) if rule and rule != self.fit.model.weights else ()
        return _verdict(
            "uneven_spread", Finding("uneven_spread", "caution", (_firmness(p)[1], trend, *advice), {"rule": rule})
        )

    def _spread_explained(self) -> tuple[float, int, float]:
        """The share of the squared residuals that the terms explain, the count of terms, and the lean along x."""
        sums: Floats | float = 0.0
        x, leaning = axis_of(self.data, Input(0)), 0.0
        for rows in chunks(self.n):
            # The squares average 1, so these are their deviations.
            squares = self.rows.residuals[rows] ** 2 - 1
            lines = np.vstack([np.ones(len(squares)), self.fit.gradients(rows), squares])
            sums = sums + lines @ lines.T
            leaning += float(x.positions(rows) @ squares)
        gram = np.asarray(sums)
        sizes = np.sqrt(gram.diagonal()[:-1]).clip(min=1e-300)
        slopes, _, rank, _ = np.linalg.lstsq(
            gram[:-1, :-1] / np.outer(sizes, sizes), gram[:-1, -1] / sizes, rcond=1e-13
        )
        share = float(slopes @ (gram[:-1, -1] / sizes)) / gram[-1, -1] if gram[-1, -1] > self.n * 1e-12 else 0.0
        return min(share, 1.0), int(rank) - 1, leaning

    def serial_correlation(self, found_curve: bool) -> Check:
        order = None if found_curve or self.data.several or self.fit.labels else self._time_order()
        skipped = self._skipped("serial_correlation", applies=order is not None, enough=self.fit.df > 2)
        if skipped or order is None:
            return skipped or _verdict("serial_correlation", None)
        residuals = self.rows.residuals[order]
        lag = float(residuals[1:] @ residuals[:-1]) / self.n
        p = self._durbin_watson_p(residuals, order) if lag >= 0.3 else 1.0
        finding = Finding("serial_correlation", "caution", (_firmness(p)[1], "effect"), {"lag": lag})
        return _verdict("serial_correlation", finding if p < _ALARM else None)

    def _time_order(self) -> Integers | slice | None:
        """The rows by rising x, if x is a date or takes equal steps."""
        x, dated = self.data.x, self.data.x_variable.kind != "number"
        step, remainder = divmod(x.extremes[1] - x.extremes[0], self.n - 1)
        if remainder and not dated:
            return None
        order = slice(None) if (x.integers[1:] >= x.integers[:-1]).all() else np.argsort(x.integers, kind="stable")
        return order if dated or (np.diff(x.integers[order]) == step).all() else None

    def _durbin_watson_p(self, residuals: Floats, order: Integers | slice) -> float:
        """From the beta distribution with the statistic's exact mean and variance, as Durbin and Watson proposed."""
        design = weighted_gradients(self.fit, order)
        steps = np.diff(design)
        bends = np.diff(steps, prepend=0, append=0)
        inverse = np.array(self.fit.leverages, dtype=float)
        first = inverse @ (steps @ steps.T)
        total = 2 * (self.n - 1) - np.trace(first)
        squares = 2 * (3 * self.n - 4) - 2 * np.trace(inverse @ (bends @ bends.T)) + np.trace(first @ first)
        mean = total / self.fit.df
        variance = 2 * (squares - total * mean) / (self.fit.df * (self.fit.df + 2))
        statistic = float(np.sum(np.diff(residuals) ** 2)) / self.n
        return beta_below(statistic / 4, mean / 4, variance / 16) if variance > 0 else 1.0
