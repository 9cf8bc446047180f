"""Single rows: one that is out of line, and one that is in charge."""

from contextlib import suppress
from functools import cached_property

import numpy as np

from leastwise.arithmetic.distributions import f_tail, t_critical
from leastwise.data.column import Floats, Integers
from leastwise.data.dataset import MOST_NAMED_ROWS
from leastwise.fitting.fitted import Fitted, RowFit
from leastwise.fitting.methods import refitted
from leastwise.fitting.rows import every_row, rounding_scatter
from leastwise.formula.tree import Input
from leastwise.infer.checks.verdict import ALARM, Check, firmness, unfit_for, verdict
from leastwise.infer.contest import is_wide_throughout
from leastwise.infer.findings import Finding, Severity
from leastwise.problems import LeastwiseError

_MOST_QUOTED = 3  # coefficients, in an equation inside a sentence
_ALWAYS_REMOTE = 0.92  # leverage; at 0.9, 8% of clean lines through five random x were flagged


class Strays:
    """Both checks of one fit, which share the per-row work."""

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

    def _removed_by_chance(self, level: float) -> float:
        """The removed error at which a row's externally studentised residual reaches this level's critical t."""
        critical = float(t_critical(level, self.fit.df - 1)) ** 2
        return self.n * critical / (self.fit.df - 1 + critical)

    def outlier(self) -> Check:
        if skipped := unfit_for("outlier", self.fit, least_df=2):
            return skipped
        df = self.fit.df - 1
        critical = float(t_critical(1 - ALARM / self.n, df)) ** 2
        suspects = np.flatnonzero(self.removed_error > self._removed_by_chance(1 - ALARM / self.n))
        removed = self.removed_error[suspects]
        floor = rounding_scatter(self.fit, suspects)
        with np.errstate(over="ignore"):
            t_squared = removed / np.maximum(np.maximum((self.n - removed) / df, floor**2), 1e-200)
        flagged = suspects[np.argsort(-t_squared)[: int((t_squared > critical).sum())]]
        if not len(flagged):
            return verdict("outlier")
        severity, wording = firmness(self.n * f_tail(float(t_squared.max()), 1, df))
        return verdict("outlier", self._row_finding("outlier", severity, [wording], flagged))

    def influential_point(self) -> Check:
        if skipped := unfit_for("influential_point", self.fit):
            return skipped
        remote = np.flatnonzero(self.rows.slack < 1 - min(3 * len(self.fit.solution) / self.n, _ALWAYS_REMOTE) - 1e-12)
        is_bent = any(not isinstance(factor.base, Input) for term in self.fit.terms for factor in term.powers)
        is_diluted = not self.data.several and is_wide_throughout(self.data.x)
        if (is_bent or is_diluted or self.fit.specification.curve is not None or self.fit.weights) and self.fit.df > 1:
            # Curves, weights and serial dilutions make an end of x remote, so there a row must also be out of line.
            out_of_line = self.removed_error[remote] > self._removed_by_chance(1 - ALARM)
            remote = remote[out_of_line | (self.rows.slack[remote] == 0)]
        distances = self.cooks_distance(remote)
        flagged = remote[np.argsort(-distances)[: int((distances > 1).sum())]]
        if not len(flagged):
            return verdict("influential_point")
        others = self.without(int(flagged[0]))
        sentence = "alone" if others is None else "whole_group" if others.labels != self.fit.labels else "plain"
        finding = self._row_finding("influential_point", "caution" if others else "warning", [sentence], flagged)
        return verdict("influential_point", finding)
