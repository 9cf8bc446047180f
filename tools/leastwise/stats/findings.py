"""Coded findings, and those that follow from a fit's totals alone."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from leastwise.data.dataset import Dataset
from leastwise.stats.exact import invert
from leastwise.stats.fit import Fit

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


def fit_findings(fit: Fit, confidence: float) -> Iterator[Finding]:
    data = fit.data
    yield from weak_correlation(fit.r, fit.explained_share)
    if fit.p is not None and fit.p > 1 - confidence:
        yield Finding("not_significant", "warning", facts={"p": fit.p, "n": fit.n})
    if fit.squared_error > fit.variation:
        yield Finding("worse_than_average", "warning", facts={"mean": fit.mean_y})
    if fit.df < _FEW_DF:
        yield Finding("few_points", "caution", ("plain" if fit.df else "none_to_spare",), {"n": fit.n})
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
