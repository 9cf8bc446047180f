"""What a check reports."""

from dataclasses import dataclass
from typing import Literal

from leastwise.fitting.fitted import Fitted
from leastwise.infer.findings import Finding, Severity

Status = Literal["concern", "passed", "not_checked"]
Reason = Literal["too_few", "exact", "not_applicable", "allowed_for", "behind_bend"]

ALARM, FIRM = 0.05, 0.01
LEAST_SHARE = 0.05  # a pattern that explains less is not worth a warning, however certain
LEAST_POINTS = {
    "outlier": 5,
    "curved": 4,
    "seasonal": 4,
    "influential_point": 5,
    "uneven_spread": 15,
    "serial_correlation": 10,
}


@dataclass(frozen=True)
class Check:
    code: str
    status: Status
    finding: Finding | None = None
    why_not: Reason | None = None


def verdict(code: str, finding: Finding | None = None) -> Check:
    return Check(code, "concern" if finding else "passed", finding)


def not_checked(code: str, reason: Reason) -> Check:
    return Check(code, "not_checked", why_not=reason)


def unfit_for(code: str, fit: Fitted, least_df: int = 1) -> Check | None:
    """Where the fit leaves too little to judge by."""
    if fit.n < LEAST_POINTS[code] or fit.df < least_df:
        return not_checked(code, "too_few")
    return None if fit.squared_error else not_checked(code, "exact")


def firmness(p: float) -> tuple[Severity, str]:
    return ("warning", "firm") if p < FIRM else ("caution", "mild")
