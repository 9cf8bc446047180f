"""What each tool takes. The descriptions are in tools.toml."""

import json
import re
from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainValidator, WithJsonSchema, model_validator

from leastwise.data.dates import DateOrder
from leastwise.data.numbers import spell
from leastwise.model.choice import FAMILIES, Method
from leastwise.render.lettering import Lettering


def parse_json(text: str | bytes) -> Any:
    """JSON whose numbers keep every digit that was sent."""
    return json.loads(text, parse_float=spell, parse_int=str, parse_constant=str)


def _cell(value: object) -> str:
    if isinstance(value, bool | list | tuple | dict):
        raise ValueError("each value must be a number or a string")
    return "" if value is None else value if isinstance(value, str) else spell(value)


def listed(value: object) -> object:
    """Models often send an array as a string of JSON, or one value bare."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return parse_json(value)
    return [value] if isinstance(value, str | int | float) else value


def _settings(value: object) -> object:
    """{"bottom": 0} as ["bottom = 0"]."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        with suppress(ValueError, RecursionError):
            value = parse_json(value)
    return [f"{name} = {_cell(own)}" for name, own in value.items()] if isinstance(value, dict) else value


def _word(value: object) -> object:
    """One of a list of words, whatever its case and spacing."""
    return "".join(value.lower().split()) if isinstance(value, str) else value


def _model(value: object) -> str:
    name = re.sub(r"[\s-]+", "_", str(value).strip().lower())
    if name not in FAMILIES:
        raise ValueError(f"it must be one of {', '.join(FAMILIES)}")
    return name


def _is_blank(value: object) -> bool:
    if isinstance(value, list):
        return all(item in (None, "", []) for item in value)
    return value is None or (isinstance(value, str) and value.strip() in ("", "[]"))


AnyCase = BeforeValidator(_word)
Number = Annotated[str, PlainValidator(_cell), WithJsonSchema({"type": "number"})]
Name = Annotated[str, PlainValidator(_cell), WithJsonSchema({"type": "string"})]
Value = Annotated[str, PlainValidator(_cell), WithJsonSchema({"anyOf": [{"type": "number"}, {"type": "string"}]})]
Values = Annotated[list[Value], BeforeValidator(listed)]
Names = Annotated[list[Name], BeforeValidator(listed)]
ModelName = Annotated[str, PlainValidator(_model), WithJsonSchema({"type": "string", "enum": list(FAMILIES)})]


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_means_default(cls, sent: Any) -> Any:
        """Models fill the arguments that they do not need with null, "" or []."""
        if not isinstance(sent, dict):
            return sent
        # Arrays of data stay as they are, since one with no values is a fault of its own.
        kept = [name for name in ("x", "y") if isinstance(sent.get(name), list)]
        return {name: value for name, value in sent.items() if name in kept or not _is_blank(value)}


class TableArguments(Arguments):
    x: Values | None = None
    y: Values | None = None
    x_name: Name | None = None
    y_name: Name | None = None
    table: str | None = None
    file: str | None = None
    x_columns: Names | None = None
    y_column: Name | None = None
    sheet: Name | None = None
    date_order: Annotated[DateOrder, AnyCase] | None = None
    decimal: Annotated[Literal["point", "comma"], AnyCase] | None = None
    missing_codes: Annotated[Literal["skip", "keep"], AnyCase] | None = None


class FitArguments(TableArguments):
    model: ModelName | None = None
    degree: int | None = None
    intercept: bool = True
    method: Annotated[Method, AnyCase] = "log"
    confidence: Number = "0.95"
    formula: str | None = None
    where: str | None = None
    weights: str | None = None
    fixed: Annotated[Names, BeforeValidator(_settings)] | None = None
    computed: Names | None = None
    replicates: Names | None = None


class LimitArguments(FitArguments):
    y_min: Number | None = None
    y_max: Number | None = None


class PredictArguments(LimitArguments):
    at: Values | None = None
    cases: Annotated[list[Values], BeforeValidator(listed)] | None = None
    ahead: int | None = None
    total: bool = False


class SolveArguments(LimitArguments):
    targets: Values | None = None
    readings: Values | None = None
    case: Values | None = None


class CompareArguments(FitArguments):
    smaller: str | None = None


class DeriveArguments(FitArguments):
    lettering: Annotated[Lettering, AnyCase] = "a+bx"


class PlotArguments(FitArguments):
    kind: Annotated[Literal["fit", "residuals"], AnyCase] = "fit"
    log_x: bool | None = None
    log_y: bool | None = None
    error_bars: Annotated[Literal["sd", "se", "ci"], AnyCase] | None = None
    title: Name | None = None


class ListArguments(Arguments):
    containing: Name | None = None


class DescribeArguments(TableArguments):
    containing: Name | None = None


class SummaryArguments(Arguments):
    n: Number | None = None
    sum_x: Number | None = None
    sum_y: Number | None = None
    sum_xx: Number | None = None
    sum_xy: Number | None = None
    sum_yy: Number | None = None
    mean_x: Number | None = None
    mean_y: Number | None = None
    sd_x: Number | None = None
    sd_y: Number | None = None
    r: Number | None = None
    s_xx: Number | None = None
    s_xy: Number | None = None
    s_yy: Number | None = None
    slope: Number | None = None
    constant: Number | None = None
    at: Values | None = None
