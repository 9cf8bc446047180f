"""Studies on disk. docs/files.md describes the format."""

import json
import os
import secrets
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from filelock import FileLock
from platformdirs import user_data_path
from pydantic import BaseModel, ConfigDict, Field, model_validator

from leastwise.data.column import Column, pack
from leastwise.data.dates import DateOrder, Kind
from leastwise.data.table import Series
from leastwise.data.text import one_line
from leastwise.data.variable import Limits, Variable
from leastwise.problems import LeastwiseError
from leastwise.render.lettering import Lettering
from leastwise.stats.models import Model
from leastwise_assistant.study import Asked, Role, Study

FORMAT = 1
_DAMAGE = (OSError, ValueError, TypeError, LookupError, ArithmeticError, RecursionError, AttributeError)


class _SavedColumn(BaseModel):
    model_config = ConfigDict(defer_build=True)

    name: str
    kind: Kind
    limits: Limits
    date_order: DateOrder | None


class _SavedStudy(BaseModel):
    model_config = ConfigDict(defer_build=True)

    format: int = FORMAT
    revision: str
    changed: datetime
    title: str
    rows: int
    rows_file: Annotated[str, Field(pattern=r"^rows-[0-9a-f]+\.json$")]
    columns: list[_SavedColumn]
    xs: tuple[int, ...]
    y: int | None
    unnamed: tuple[Role, ...]
    model: Model
    confidence: Annotated[float, Field(gt=0, lt=1)]
    lettering: Lettering
    asked: tuple[Asked, ...]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        places = [*self.xs, *([] if self.y is None else [self.y])]
        sizes = all(len(asked.values) == (len(self.xs) if asked.given == "x" else 1) for asked in self.asked)
        if len(self.columns) < 2 or not set(places) <= set(range(len(self.columns))) or not sizes:
            raise ValueError("the columns do not match")
        Model.of(**asdict(self.model))
        return self


@dataclass(frozen=True)
class Entry:
    key: str
    changed: datetime
    title: str = ""
    x_names: Sequence[str] = ()
    y_name: str = ""
    rows: int = 0
    problem: LeastwiseError | None = None


@dataclass(frozen=True)
class _Held:
    """What this process last read or wrote for a study."""

    folder: Path
    revision: str
    rows_file: str
    content: tuple[Column, ...]


class Store:
    def __init__(self, home: Path | None = None) -> None:
        self.folder = (home or Path(os.environ.get("LEASTWISE_HOME") or user_data_path("leastwise", False))) / "studies"
        self._held: dict[str, _Held] = {}

    def _lock(self) -> FileLock:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.folder / "lock", timeout=20, mode=0o600)

    def save(self, study: Study) -> bool:
        """Returns whether another running copy had changed the study, so that this one became a study of its own."""
        with self._lock():
            held = self._held.get(study.key)
            forked = held is not None and held.folder.exists() and _revision(held.folder) != held.revision
            if held is None or forked or not held.folder.exists():
                held = _Held(self.folder / (secrets.token_hex(6) if held else study.key), "", "", ())
            held.folder.mkdir(mode=0o700, exist_ok=True)
            content, rows_file = tuple(series.column for series in study.columns), held.rows_file
            if content != held.content:
                rows_file = f"rows-{secrets.token_hex(4)}.json"
                _write(held.folder / rows_file, json.dumps([_cells(s) for s in study.columns], separators=(",", ":")))
            saved = _summarise(study, rows_file)
            # Replacing this one file is the moment at which the change happens.
            _write(held.folder / "study.json", saved.model_dump_json(indent=1))
            # Only the study in hand keeps its rows here, so that earlier ones do not stay in memory.
            self._held = {key: _Held(h.folder, h.revision, h.rows_file, ()) for key, h in self._held.items()}
            self._held[study.key] = _Held(held.folder, saved.revision, rows_file, content)
            for path in held.folder.iterdir():
                if path.name.startswith(("rows-", "tmp")) and path.name != rows_file:
                    path.unlink()
        return forked

    def entries(self) -> list[Entry]:
        """The latest first."""
        found = [_entry(path.parent) for path in self.folder.glob("*/study.json")]
        return sorted(found, key=lambda entry: entry.changed, reverse=True)

    def open(self, key: str) -> Study:
        folder = self.folder / key
        saved = _read(folder)
        try:
            cells = json.loads((folder / saved.rows_file).read_bytes())
            columns = tuple(_series(*pair) for pair in zip(saved.columns, cells, strict=True))
            if any(len(series) != saved.rows for series in columns):
                raise ValueError("rows are missing")
        except _DAMAGE:
            raise LeastwiseError("unreadable_table", "damaged_study", path=str(folder)) from None
        # A fresh key keeps this copy apart from any earlier state of the same study in the undo history.
        study = Study(
            columns, saved.xs, saved.y, saved.unnamed, saved.model, saved.confidence, saved.lettering,
            one_line(saved.title), saved.asked,
        )  # fmt: skip
        self._held[study.key] = _Held(folder, saved.revision, saved.rows_file, tuple(s.column for s in columns))
        return study

    def folder_key(self, study: Study) -> str | None:
        return held.folder.name if (held := self._held.get(study.key)) else None

    def delete(self, key: str) -> None:
        with self._lock():
            shutil.rmtree(self.folder / key)


def _summarise(study: Study, rows_file: str) -> _SavedStudy:
    return _SavedStudy(
        revision=secrets.token_hex(6),
        changed=datetime.now(UTC),
        rows=study.size,
        rows_file=rows_file,
        columns=[
            _SavedColumn(name=s.name, kind=s.variable.kind, limits=s.variable.limits, date_order=s.variable.date_order)
            for s in study.columns
        ],
        **{
            name: getattr(study, name)
            for name in ("title", "xs", "y", "unnamed", "model", "confidence", "lettering", "asked")
        },
    )


def _cells(series: Series) -> dict[str, Any]:
    values = series.column.integers.tolist()
    for row in np.flatnonzero(~series.present).tolist():
        values[row] = None
    return {"step": str(series.column.step), "values": values, "unread": series.unread}


def _series(saved: _SavedColumn, cells: dict[str, Any]) -> Series:
    values, step = cells["values"], Fraction(*map(int, cells["step"].split("/")))
    if step <= 0 or not set(map(type, values)) <= {int, type(None)}:
        raise ValueError("not whole multiples of a step")
    present = np.array([value is not None for value in values], dtype=bool)
    unread = {int(row): one_line(text) for row, text in cells["unread"].items()}
    variable = Variable(one_line(saved.name), saved.kind, saved.limits, date_order=saved.date_order)
    return Series(variable, Column(pack([value or 0 for value in values]), step), present, unread)


def _write(path: Path, text: str) -> None:
    """All or nothing, readable by the owner alone."""
    descriptor, temporary = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        Path(temporary).replace(path)
    finally:
        Path(temporary).unlink(missing_ok=True)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _read(folder: Path) -> _SavedStudy:
    try:
        text = (folder / "study.json").read_bytes()
        if json.loads(text)["format"] <= FORMAT:
            return _SavedStudy.model_validate_json(text)
    except _DAMAGE:
        raise LeastwiseError("unreadable_table", "damaged_study", path=str(folder)) from None
    raise LeastwiseError("unreadable_table", "newer_study", path=str(folder))


def _revision(folder: Path) -> str | None:
    try:
        return _read(folder).revision
    except LeastwiseError:
        return None


def _entry(folder: Path) -> Entry:
    try:
        saved = _read(folder)
    except LeastwiseError as problem:
        return Entry(folder.name, datetime.fromtimestamp(folder.stat().st_mtime, UTC), problem=problem)
    names = [one_line(column.name) for column in saved.columns]
    x_names, y_name = [names[place] for place in saved.xs] or names, "" if saved.y is None else names[saved.y]
    return Entry(folder.name, saved.changed.astimezone(UTC), one_line(saved.title), x_names, y_name, saved.rows)
