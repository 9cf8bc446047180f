"""What `find_figures` takes and returns. These load with every tool, and the sheet only when it is used."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from leastwise.figures.request import Tail
from leastwise.toolbox import results
from leastwise.toolbox.arguments import AnyCase, Arguments, FitArguments, Name, Names, Number, listed
from leastwise.toolbox.results import Float, Record

Numbers = Annotated[list[Number], BeforeValidator(listed)]


class Wanted(Arguments):
    name: str
    of: Names | None = None
    rows: Names | None = None
    x: Names | None = None
    y: Number | None = None
    to_x: Names | None = None
    change: Number | None = None
    residual: Number | None = None
    alpha: Number | None = None
    tail: Annotated[Tail, AnyCase] = "two"
    null: Number | None = None
    line: Numbers | None = None
    recoding: Numbers | None = None
    readings: int = 1
    places: int | None = None
    digits: int | None = None


class Stated(Arguments):
    name: str
    value: Number
    of: Name | None = None


def _each_wanted(sent: Any) -> Any:
    """A bare name will do."""
    items = [sent] if isinstance(sent, dict) else listed(sent)
    return (
        [{"name": item} if isinstance(item, str) else item for item in items]
        if isinstance(items, list | tuple)
        else items
    )


def _each_stated(sent: Any) -> Any:
    """So will an object of names and values."""
    is_mapping = isinstance(sent, dict) and "value" not in sent
    return [{"name": name, "value": value} for name, value in sent.items()] if is_mapping else listed(sent)


class FiguresArguments(FitArguments):
    figures: Annotated[list[Wanted], BeforeValidator(_each_wanted)]
    known: Annotated[list[Stated], BeforeValidator(_each_stated)] | None = None
    printout: str | None = None
    working: bool = False


class Value(Record):
    name: str
    value: Float


class Figure(Record):
    name: str
    of: str | None = None
    row: int | None = None
    value: Float = None
    low: Float = None
    high: Float = None
    p: Float = None
    verdict: Literal["reject", "do not reject"] | None = None
    parts: list[Value]


class FiguresResult(results.Result):
    figures: list[Figure]
    unanswered: list[str]
    steps: list[results.Step]
