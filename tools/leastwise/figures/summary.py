"""The line from summaries of data that is not at hand, as homework gives them."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from leastwise.arithmetic.distributions import f_tail
from leastwise.arithmetic.exact import root
from leastwise.infer.findings import Finding, chance_findings, weak_correlation
from leastwise.problems import LeastwiseError
from leastwise_prompts import listing, lookup

Form = Literal["sums", "moments", "deviations", "equation"]

NEEDS: dict[Form, tuple[str, ...]] = {
    "sums": ("n", "sum_x", "sum_y", "sum_xx", "sum_xy"),
    "moments": ("mean_x", "mean_y", "sd_x", "sd_y", "r"),
    "deviations": ("mean_x", "mean_y", "s_xx", "s_xy"),
    "equation": ("slope", "constant"),
}


@dataclass(frozen=True)
class SummaryLine:
    form: Form
    given: Mapping[str, Fraction]
    constant: Fraction
    slope: Fraction
    r: Fraction | None = None
    r_squared: Fraction | None = None

    def at(self, x: Fraction) -> Fraction:
        return self.constant + self.slope * x

    @property
    def findings(self) -> list[Finding]:
        found = list(weak_correlation(self.r, self.r_squared))
        if (n := int(self.given.get("n", 0))) >= 2:
            share = self.r_squared
            p = f_tail(share * (n - 2) / (1 - share), 1, n - 2) if n > 2 and share is not None and share < 1 else None
            found += chance_findings(n, n - 2, p, 0.95)
        return [*found, Finding("range_unknown", "note")]

    def solve(self, y: Fraction) -> Fraction:
        if not self.slope:
            raise LeastwiseError("invalid_arguments", "flat_line")
        return (y - self.constant) / self.slope


def line_from(given: Mapping[str, Fraction]) -> SummaryLine:
    form = max(NEEDS, key=lambda candidate: len(given.keys() & set(NEEDS[candidate])))
    # Textbooks give n beside the means too, though the line does not need it.
    spare = {"sums": {"sum_yy"}, "moments": {"n"}, "deviations": {"n", "s_yy"}, "equation": set()}[form]
    if not given or given.keys() - set(NEEDS[form]) - spare:
        raise LeastwiseError("invalid_arguments", "one_summary")
    if missing := [name for name in NEEDS[form] if name not in given]:
        raise LeastwiseError(
            "invalid_arguments",
            "summary_lacks",
            missing=listing(missing),
            signs=listing([lookup(f"words.summaries.{name}") for name in missing]),
        )
    if form == "equation":
        return SummaryLine(form, given, given["constant"], given["slope"])
    return {"sums": _from_sums, "moments": _from_moments, "deviations": _from_deviations}[form](given)


def _from_sums(given: Mapping[str, Fraction]) -> SummaryLine:
    n, sum_x, sum_y, sum_xx, sum_xy = (given[name] for name in NEEDS["sums"])
    if n.denominator > 1 or n < 2:
        raise LeastwiseError("invalid_arguments", "bad_count")
    spread_y = n * given["sum_yy"] - sum_y**2 if "sum_yy" in given else None
    line = _line("sums", given, (sum_x / n, sum_y / n), n * sum_xx - sum_x**2, n * sum_xy - sum_x * sum_y, spread_y)
    if n == 2 and line.r_squared not in (None, 1):
        raise LeastwiseError("invalid_arguments", "impossible_products")
    return line


def _from_deviations(given: Mapping[str, Fraction]) -> SummaryLine:
    return _line(
        "deviations", given, (given["mean_x"], given["mean_y"]), given["s_xx"], given["s_xy"], given.get("s_yy")
    )


def _line(
    form: Form,
    given: Mapping[str, Fraction],
    means: tuple[Fraction, Fraction],
    spread_x: Fraction,
    together: Fraction,
    spread_y: Fraction | None,
) -> SummaryLine:
    if spread_x < 0 or (spread_y or 0) < 0:
        raise LeastwiseError("invalid_arguments", "impossible_squares", letter="x" if spread_x < 0 else "y")
    if not spread_x:
        raise LeastwiseError("constant_x", "constant_x", name="x")
    if spread_y is not None and together**2 > spread_x * spread_y:
        raise LeastwiseError("invalid_arguments", "impossible_products")
    slope, r_squared = together / spread_x, together**2 / (spread_x * spread_y) if spread_y else None
    r = None if r_squared is None else root(r_squared) * (-1 if together < 0 else 1)
    return SummaryLine(form, given, means[1] - slope * means[0], slope, r, r_squared)


def _from_moments(given: Mapping[str, Fraction]) -> SummaryLine:
    mean_x, mean_y, sd_x, sd_y, r = (given[name] for name in NEEDS["moments"])
    if abs(r) > 1:
        raise LeastwiseError("invalid_arguments", "impossible_r")
    if sd_x <= 0 or sd_y <= 0:
        raise LeastwiseError("invalid_arguments", "impossible_sd")
    slope = r * sd_y / sd_x
    return SummaryLine("moments", given, mean_y - slope * mean_x, slope, r, r * r)
