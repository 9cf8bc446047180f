"""What each tool returns. Numbers have full precision, and what is undefined is null."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict

from leastwise.arithmetic.exact import to_float
from leastwise.document.parts import Notice
from leastwise.infer.checks import Status

Float = Annotated[float | None, BeforeValidator(to_float)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Result(Record):
    summary: str
    findings: list[Notice]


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


class Estimate(Record):
    given: Literal["x", "y"]
    x: Float
    y: Float
    x_label: str | None = None
    case: list[float | str] | None = None
    mean_interval: list[float] | None = None
    single_interval: list[float] | None = None
    findings: list[Notice]


class EstimatesResult(Result):
    equation: str
    estimates: list[Estimate]


class Candidate(Record):
    model: str
    intercept: bool
    equation: str
    leave_one_out_error: Float
    far_y: Float
    formula: str | None = None
    dropped: TermTest | None = None


class ComparisonResult(Result):
    recommended: str
    candidates: list[Candidate]
    far_x: Float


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
    n: int
    first_rows: list[list[str]]


class PlotResult(Result):
    png_base64: str | None = None
