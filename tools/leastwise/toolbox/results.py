"""What each tool returns. Numbers have full precision, and what is undefined is null."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, PrivateAttr, field_serializer

from leastwise.arithmetic.exact import to_float
from leastwise.document.parts import Notice, Part
from leastwise.infer.checks import Status

Float = Annotated[float | None, BeforeValidator(to_float)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


@dataclass(frozen=True)
class _Display:
    """Makes a result's parts when a notebook asks. It is no part of the result's value, and is not pickled."""

    parts: Callable[[], Sequence[Part]] | None = field(default=None, compare=False)

    def __reduce__(self) -> tuple[type["_Display"], tuple[()]]:
        return _Display, ()


class Result(Record):
    summary: str
    findings: list[Notice]
    _display: _Display = PrivateAttr(default=_Display())

    def shown_as(self, parts: Callable[[], Sequence[Part]]) -> Self:
        shown = self.model_copy()
        shown._display = _Display(parts)
        return shown

    def _repr_html_(self) -> str:
        from leastwise.document.html import fragment

        return str(fragment(self._display.parts() if self._display.parts else self.summary.splitlines()))


class Coefficient(Record):
    term: str
    estimate: Float
    exact: str | None = None
    std_error: Float = None
    t: Float = None
    p: Float = None
    low: Float = None
    high: Float = None


class Check(Record):
    code: str
    status: Status


class TermTest(Record):
    term: str
    df: int
    f: Float
    p: Float


class OddsRatio(Record):
    change: str
    ratio: Float
    low: Float
    high: Float


class YesNo(Record):
    event: str
    odds_ratios: list[OddsRatio]
    share_right: Float
    share_right_by_guessing: Float


class SeasonEffect(Record):
    season: str
    effect: Float


class Seasonal(Record):
    multiplies: bool
    effects: list[SeasonEffect]
    persistence: Float
    last_cycle_miss: Float
    repeating_miss: Float


class FitResult(Result):
    model: str
    n: int
    df: int
    equation: str
    coefficients: list[Coefficient]
    r: Float
    r_squared: Float
    residual_sd: Float
    f: Float
    p: Float
    x_origin: Float
    checks: list[Check]
    terms: list[TermTest]
    yes_no: YesNo | None = None
    seasonal: Seasonal | None = None


class Estimate(Record):
    given: Literal["x", "y"]
    x: Float
    y: Float
    x_label: str | None = None
    case: list[float | str] | None = None
    mean_interval: list[float] | None = None
    single_interval: list[float] | None = None
    findings: list[Notice]

    @field_serializer("findings")
    def _by_code(self, findings: list[Notice]) -> list[Notice]:
        """Their words are among the result's own findings, and would cost a model as much again for each estimate."""
        return [replace(finding, message="") for finding in findings]


class Total(Record):
    y: Float
    low: Float
    high: Float


class EstimatesResult(Result):
    equation: str
    estimates: list[Estimate]
    total: Total | None = None


class Candidate(Record):
    model: str
    intercept: bool
    equation: str
    leave_one_out_error: Float
    far_y: Float
    formula: str | None = None
    weights: str | None = None
    dropped: TermTest | None = None


class ComparisonResult(Result):
    recommended: str
    candidates: list[Candidate]
    far_x: Float
    errors_in_logs: bool = False


class Step(Record):
    title: str
    explanation: str
    text: str
    latex: str


class DerivationResult(Result):
    steps: list[Step]
    matrix: list[list[str]] | None = None
    rhs: list[str] | None = None
    solution: list[str] | None = None


class SummaryResult(Result):
    equation: str
    coefficients: list[Coefficient]
    r: Float
    estimates: list[Estimate]
    steps: list[Step]


class ColumnDescription(Record):
    name: str
    kind: Literal["number", "date", "month", "month_year", "text", "ambiguous"]
    range: list[float] | list[str] | None
    blanks: int


class TableResult(Result):
    columns: list[ColumnDescription]
    column_count: int = 0
    n: int
    first_rows: list[list[str]]


class TableFile(Record):
    file: str
    bytes: int


class TablesResult(Result):
    tables: list[TableFile]


class PlotResult(Result):
    png_base64: str | None = None
