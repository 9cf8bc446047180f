"""Coded findings, and those that follow from a fit's totals alone."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal

import numpy as np

from leastwise.arithmetic.distributions import f_tail
from leastwise.data.dataset import Dataset
from leastwise.fitting.designed import DesignedFit
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.methods import fit_specification
from leastwise.fitting.rows import sample_of
from leastwise.formula.tree import inputs_of
from leastwise.model.scales import PLAIN
from leastwise.model.terms import CONSTANT
from leastwise.problems import LeastwiseError

Severity = Literal["note", "caution", "warning"]

WEAK_R = Fraction(7, 10)
_NO_ACCIDENT = 0.01
_FEW_DF = 3
_MOST_INFLATION = 10
_STRENGTH = ("warning", "caution", "note")


@dataclass(frozen=True, eq=False)
class Finding:
    code: str
    severity: Severity
    sentences: tuple[str, ...] = ("plain",)  # keys under its code in findings.toml
    facts: Mapping[str, object] = field(default_factory=dict)
    rows: tuple[int, ...] = ()


def strongest_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: _STRENGTH.index(finding.severity))


def weak_correlation(r: Fraction | None, r_squared: Fraction | None, p: float | None = None) -> Iterator[Finding]:
    if r_squared is not None and r_squared < WEAK_R**2:
        sentence = "real" if p is not None and p < _NO_ACCIDENT else "plain"
        yield Finding("weak_correlation", "warning", (sentence,), {"r": r, "r_squared": r_squared, "p": p})


def rows_skipped(data: Dataset) -> Iterator[Finding]:
    if data.skipped:
        facts = {"count": data.skipped_count, "skipped": data.skipped}
        sentence = "one" if data.skipped_count == 1 else "plain" if data.skipped_count <= 5 else "many"
        yield Finding("rows_skipped", "caution", (sentence,), facts, tuple(skip.row for skip in data.skipped))


def chance_findings(n: int, df: int, p: float | None, confidence: float) -> Iterator[Finding]:
    if p is not None and p > 1 - confidence:
        yield Finding("not_significant", "warning", facts={"p": p, "n": n})
    if df < _FEW_DF:
        yield Finding("few_points", "caution", ("plain" if df else "none_to_spare",), {"n": n})


def _misses_origin(fit: Fitted) -> Iterator[Finding]:
    with suppress(LeastwiseError):
        free = fit_specification(fit.data, fit.model, fit.specification.with_terms(CONSTANT))
        gain = fit.squared_error - free.squared_error
        if gain > free.squared_error and (not free.squared_error or f_tail(gain / free.variance, 1, free.df) < 0.01):
            yield Finding("misses_origin", "caution", facts={"constant": free.solution[-1]})


def fit_findings(fit: Fitted, confidence: float, misses_pattern: bool = False) -> Iterator[Finding]:
    """Where a fit misses a clear pattern, its r and p say nothing of how closely x and y are linked."""
    data = fit.data
    weak = weak_correlation(fit.r, fit.explained_share, fit.p if fit.is_centred else None)
    for finding in [*weak, *chance_findings(fit.n, fit.df, fit.p, confidence)]:
        is_of_link = finding.code in ("weak_correlation", "not_significant")
        yield replace(finding, sentences=("misses_pattern",)) if misses_pattern and is_of_link else finding
    if fit.squared_error > fit.variation:
        yield Finding("worse_than_average", "warning", facts={"mean": fit.mean_y})
    elif not fit.is_centred and fit.df > 1 and fit.specification.scale == PLAIN:
        yield from _misses_origin(fit)
    if not fit.variation:
        yield Finding("constant_y", "caution", facts={"value": data.y[0]})
    elif fit.df and not fit.squared_error:
        yield Finding("perfect_fit", "note", facts={"n": fit.n})
    if data.y_variable.levels:
        yield Finding(
            "counted_as_one", "note", facts=dict(zip(("other", "event"), data.y_variable.levels, strict=True))
        )


def data_findings(fit: Fitted) -> Iterator[Finding]:
    """Those that hold however the rows were fitted."""
    yield from rows_skipped(fit.data)
    if isinstance(fit, DesignedFit) and len(fit.data.xs) > 1 and fit.numbers:
        yield from _collinear(fit)


def _collinear(fit: DesignedFit) -> Iterator[Finding]:
    """Among each predictor's first term alone: a square or an interaction moves with its parts by design."""
    firsts: dict[int, int] = {}
    places = []
    for place, part in enumerate(fit.design.basis):
        factors = [*(axis.expression for axis, _ in part.powers), *(groups.expression for groups, _ in part.levels)]
        inputs = inputs_of(factors[0]) if len(factors) == 1 else []
        if len(inputs) == 1 and (part.levels or firsts.setdefault(inputs[0], place) == place):
            places.append(place)
    rows = sample_of(fit.n)
    weights = fit.weights.floats(rows) if fit.weights else None
    spreads = np.atleast_2d(np.cov(fit.design.floats(rows)[places], aweights=weights, ddof=0))
    sizes = np.sqrt(spreads.diagonal())
    if len(places) < 2 or not sizes.all():
        return
    strengths, directions = np.linalg.eigh(spreads / np.outer(sizes, sizes))
    inflations = dict(zip(places, directions**2 @ (1 / np.maximum(strengths, 1e-15)), strict=True))
    inflated = {fit.data.x_variables[x].label: inflations[place] for x, place in firsts.items()}
    if names := [name for name, inflation in inflated.items() if inflation > _MOST_INFLATION]:
        yield Finding("collinear", "caution", facts={"names": names, "inflation": max(inflated.values())})
