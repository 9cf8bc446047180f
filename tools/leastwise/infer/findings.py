"""Coded findings, and those that follow from a fit's totals alone."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal

from leastwise.arithmetic.distributions import f_tail
from leastwise.arithmetic.exact import invert
from leastwise.data.dataset import Dataset
from leastwise.fitting.linear import Fit, least_squares
from leastwise.problems import LeastwiseError

Severity = Literal["note", "caution", "warning"]

WEAK_R = Fraction(7, 10)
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


def weak_correlation(r: Fraction | None, r_squared: Fraction | None) -> Iterator[Finding]:
    if r_squared is not None and r_squared < WEAK_R**2:
        yield Finding("weak_correlation", "warning", facts={"r": r, "r_squared": r_squared})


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


def _misses_origin(fit: Fit) -> Iterator[Finding]:
    with suppress(LeastwiseError):
        free = least_squares(fit.data, replace(fit.model, intercept=True))
        gain = fit.squared_error - free.squared_error
        if gain > free.squared_error and (not free.squared_error or f_tail(gain / free.variance, 1, free.df) < 0.01):
            yield Finding("misses_origin", "caution", facts={"constant": free.solution[0]})


def fit_findings(fit: Fit, confidence: float) -> Iterator[Finding]:
    data = fit.data
    yield from weak_correlation(fit.r, fit.explained_share)
    yield from chance_findings(fit.n, fit.df, fit.p, confidence)
    if fit.squared_error > fit.variation:
        yield Finding("worse_than_average", "warning", facts={"mean": fit.mean_y})
    elif not fit.model.intercept and fit.df > 1:
        yield from _misses_origin(fit)
    if not fit.variation:
        yield Finding("constant_y", "caution", facts={"value": data.y[0]})
    elif fit.df and not fit.squared_error:
        yield Finding("perfect_fit", "note", facts={"n": fit.n})
    yield from rows_skipped(data)
    if data.several:
        yield from _collinear(fit)


def _collinear(fit: Fit) -> Iterator[Finding]:
    places = range(1, len(fit.curve))
    if fit.model.intercept:
        inverse = [row[1:] for row in fit.leverages[1:]]
    else:
        try:
            inverse = invert([[fit.centred(i, j) for j in places] for i in places])
        except ArithmeticError:
            return
    inflations = [inverse[i - 1][i - 1] * fit.centred(i, i) for i in places]
    names = [v.label for v, vif in zip(fit.data.x_variables, inflations, strict=True) if vif > _MOST_INFLATION]
    if names:
        yield Finding("collinear", "caution", facts={"names": names, "inflation": max(inflations)})
