"""The line from summaries of data that is not at hand, as homework gives them."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from leastwise.problems import LeastwiseError
from leastwise.stats.exact import root
from leastwise.stats.findings import Finding, weak_correlation
from leastwise_prompts import listing

Form = Literal["sums", "moments", "equation"]

NEEDS: dict[Form, tuple[str, ...]] = {
    "sums": ("n", "sum_x", "sum_y", "sum_xx", "sum_xy"),
    "moments": ("mean_x", "mean_y", "sd_x", "sd_y", "r"),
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
        return [*weak_correlation(self.r, self.r_squared), Finding("range_unknown", "note")]


def line_from(given: Mapping[str, Fraction]) -> SummaryLine:
    form = max(NEEDS, key=lambda candidate: len(given.keys() & set(NEEDS[candidate])))
    # Textbooks give n beside the means too, though the line does not need it.
    spare = {"sums": {"sum_yy"}, "moments": {"n"}, "equation": set()}[form]
    if not given or given.keys() - set(NEEDS[form]) - spare:
        raise LeastwiseError("invalid_arguments", "one_summary")
    if missing := [name for name in NEEDS[form] if name not in given]:
        raise LeastwiseError("invalid_arguments", "summary_lacks", missing=listing(missing))
    if form == "equation":
        return SummaryLine(form, given, given["constant"], given["slope"])
    return _from_sums(given) if form == "sums" else _from_moments(given)


def _from_sums(given: Mapping[str, Fraction]) -> SummaryLine:
    n, sum_x, sum_y, sum_xx, sum_xy = (given[name] for name in NEEDS["sums"])
    if n.denominator > 1 or n < 2:
        raise LeastwiseError("invalid_arguments", "bad_count")
    spread_x, together = n * sum_xx - sum_x**2, n * sum_xy - sum_x * sum_y
    if spread_x < 0:
        raise LeastwiseError("invalid_arguments", "impossible_squares", letter="x")
    if not spread_x:
        raise LeastwiseError("constant_x", "constant_x", name="x")
    slope = together / spread_x
    r = r_squared = None
    if "sum_yy" in given:
        spread_y = n * given["sum_yy"] - sum_y**2
        if spread_y < 0:
            raise LeastwiseError("invalid_arguments", "impossible_squares", letter="y")
        if together**2 > spread_x * spread_y or (n == 2 and together**2 != spread_x * spread_y):
            raise LeastwiseError("invalid_arguments", "impossible_products")
        if spread_y:
            r_squared = together**2 / (spread_x * spread_y)
            r = root(r_squared) * (-1 if together < 0 else 1)
    return SummaryLine("sums", given, (sum_y - slope * sum_x) / n, slope, r, r_squared)


def _from_moments(given: Mapping[str, Fraction]) -> SummaryLine:
    mean_x, mean_y, sd_x, sd_y, r = (given[name] for name in NEEDS["moments"])
    if abs(r) > 1:
        raise LeastwiseError("invalid_arguments", "impossible_r")
    if sd_x <= 0 or sd_y <= 0:
        raise LeastwiseError("invalid_arguments", "impossible_sd")
    slope = r * sd_y / sd_x
    return SummaryLine("moments", given, mean_y - slope * mean_x, slope, r, r * r)
