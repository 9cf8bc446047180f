"""What a saved study's two files hold, and how older formats are brought up to date. docs/files.md describes it."""

import json
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self
from urllib.parse import quote, unquote_to_bytes

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from leastwise.data.column import Column, pack
from leastwise.data.dates import DateOrder, Kind
from leastwise.data.table import Series
from leastwise.data.text import one_line
from leastwise.data.variable import Limits, Variable
from leastwise.figures.request import Request
from leastwise.model.choice import Model
from leastwise.problems import LeastwiseError
from leastwise.render.lettering import Lettering
from leastwise.render.plots.settings import PlotSettings
from leastwise_assistant.kept import Extra
from leastwise_assistant.study import Asked, BegunRows, Role, Study

FORMAT = 2
STUDY_FILE = "study.json"

_QUESTIONS = ("asked", "figures", "extras")  # kept for the report; asking changes nothing else
_SETTINGS = (
    "title",
    "removed_rows",
    "changed_cells",
    "xs",
    "y",
    "unnamed",
    "model",
    "confidence",
    "lettering",
    "plot",
    "where",
    "computed",
    *_QUESTIONS,
)
_DAMAGE = (OSError, ValueError, TypeError, LookupError, ArithmeticError, RecursionError, AttributeError)
_QUICK_ROWS = 10_000  # a longer study is checked by its checksum alone, until it is opened


class SavedColumn(BaseModel):
    model_config = ConfigDict(defer_build=True)

    name: str
    kind: Kind
    limits: Limits
    date_order: DateOrder | None
    in_quarters: bool
    cycle: int = 0
    levels: tuple[str, ...]


class SavedStudy(BaseModel):
    model_config = ConfigDict(defer_build=True)

    format: int = FORMAT
    revision: str
    changed: datetime
    title: str
    rows: int
    rows_file: Annotated[str, Field(pattern=r"^rows-[0-9a-f]+\.json$")]
    rows_checksum: int | None
    columns: list[SavedColumn]
    xs: tuple[int, ...]
    y: int | None
    unnamed: tuple[Role, ...]
    model: Model
    confidence: Annotated[float, Field(gt=1e-6, lt=1)]
    lettering: Lettering
    asked: tuple[Asked, ...]
    figures: tuple[Request, ...]
    extras: tuple[Extra, ...] = ()
    plot: PlotSettings
    where: str | None
    computed: tuple[str, ...]
    removed_rows: int = 0
    changed_cells: int = 0
    begun_rows: BegunRows
    sources: tuple[str, ...]  # percent-encoded, since a path need not be text

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        places = [*self.xs, *([] if self.y is None else [self.y])]
        sizes = all(len(a.values) == len(self.xs) if a.given == "x" else a.values for a in self.asked)
        if len(self.columns) < 2 or not set(places) <= set(range(len(self.columns))) or not sizes:
            raise ValueError("the columns do not match")
        lengths = set(map(len, self.begun_rows))
        if len(self.begun_rows) >= len(self.columns) or len(lengths) > 1 or 0 in lengths:
            raise ValueError("the begun rows do not match")
        if not {definition.partition(" = ")[0] for definition in self.computed} <= {c.name for c in self.columns}:
            raise ValueError("a computed column is missing")
        Model.of(**asdict(self.model))
        return self

    def differs_only_in_questions(self, other: "SavedStudy") -> bool:
        return self.model_copy(update={name: getattr(other, name) for name in _QUESTIONS}) == other

    @property
    def is_blank(self) -> bool:
        return not self.rows and not self.begun_rows and len(self.unnamed) == 2


class Stamp(NamedTuple):
    """What a save adds to a study."""

    revision: str
    changed: datetime
    rows_file: str
    rows_checksum: int | None


def _from_format_1(fields: dict[str, Any]) -> dict[str, Any]:
    columns = [column | {"in_quarters": False, "levels": []} for column in fields["columns"]]
    added: dict[str, Any] = {"rows_checksum": None, "where": None, "computed": [], "begun_rows": [], "sources": []}
    added |= {"figures": [], "plot": {}}
    return fields | added | {"format": 2, "columns": columns}


_MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {1: _from_format_1}


def summarise(study: Study, begun_rows: BegunRows, stamp: Stamp | SavedStudy) -> SavedStudy:
    variables = [series.variable for series in study.columns]
    return SavedStudy(
        rows=study.size,
        columns=[SavedColumn(**{name: getattr(v, name) for name in SavedColumn.model_fields}) for v in variables],
        begun_rows=begun_rows,
        sources=tuple(quote(os.fsencode(path)) for path in study.sources),
        **{name: getattr(stamp, name) for name in Stamp._fields},
        **{name: getattr(study, name) for name in _SETTINGS},
    )


def rows_content(study: Study) -> bytes:
    return json.dumps([_cells(series) for series in study.columns], separators=(",", ":")).encode()


def checksum(content: bytes) -> int:
    return zlib.crc32(content)


def read_summary(folder: Path) -> SavedStudy:
    with _reporting_damage(folder):
        fields = json.loads((folder / STUDY_FILE).read_bytes())
        while fields["format"] < FORMAT:
            fields = _MIGRATIONS[fields["format"]](fields)
        if fields["format"] == FORMAT:
            return SavedStudy.model_validate(fields)
    raise LeastwiseError("unreadable_table", "newer_study", path=str(folder))


def read_study(folder: Path, saved: SavedStudy) -> Study:
    with _reporting_damage(folder):
        cells = json.loads(_checked_rows(folder, saved))
        columns = tuple(_series(*pair) for pair in zip(saved.columns, cells, strict=True))
        if any(len(series) != saved.rows for series in columns):
            raise ValueError("rows are missing")
        sources = tuple(Path(os.fsdecode(unquote_to_bytes(source))) for source in saved.sources)
    settings = {name: getattr(saved, name) for name in _SETTINGS}
    settings["title"] = one_line(saved.title)
    return Study(columns, sources=sources, **settings)


def check_rows(folder: Path, saved: SavedStudy) -> None:
    """Raises what opening the study would."""
    if saved.rows_checksum is None or saved.rows <= _QUICK_ROWS:
        read_study(folder, saved)
        return
    with _reporting_damage(folder):
        _checked_rows(folder, saved)


@contextmanager
def _reporting_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise LeastwiseError("unreadable_table", "damaged_study", path=str(folder)) from None


def _checked_rows(folder: Path, saved: SavedStudy) -> bytes:
    content = (folder / saved.rows_file).read_bytes()
    if saved.rows_checksum not in (None, checksum(content)):
        raise ValueError("the rows have changed")
    return content


def _cells(series: Series) -> dict[str, Any]:
    values = series.column.integers.tolist()
    for row in np.flatnonzero(~series.present).tolist():
        values[row] = None
    return {"step": str(series.column.step), "values": values, "unread": series.unread}


def _series(saved: SavedColumn, cells: dict[str, Any]) -> Series:
    values, step = cells["values"], Fraction(*map(int, cells["step"].split("/")))
    if step <= 0 or not set(map(type, values)) <= {int, type(None)}:
        raise ValueError("not whole multiples of a step")
    present = np.array([value is not None for value in values], dtype=bool)
    unread = {int(row): one_line(text) for row, text in cells["unread"].items()}
    if saved.kind == "category" and (step != 1 or not set(values) <= {None, *range(len(saved.levels))}):
        raise ValueError("not places among the levels")
    variable = replace(Variable(**dict(saved)), name=one_line(saved.name), levels=tuple(map(one_line, saved.levels)))
    return Series(variable, Column(pack([value or 0 for value in values]), step), present, unread)
