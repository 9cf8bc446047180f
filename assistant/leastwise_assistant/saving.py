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
from typing import Annotated, Any, NamedTuple, Self
from weakref import ref

import numpy as np
from filelock import FileLock
from platformdirs import user_data_path
from pydantic import BaseModel, ConfigDict, Field, model_validator

from leastwise.data.column import Column, pack
from leastwise.data.dates import DateOrder, Kind
from leastwise.data.table import Series
from leastwise.data.text import one_line
from leastwise.data.variable import Limits, Variable
from leastwise.model.choice import Model
from leastwise.problems import LeastwiseError
from leastwise.render.lettering import Lettering
from leastwise_assistant.study import Asked, Role, Study

FORMAT = 1
_SETTINGS = ("title", "xs", "y", "unnamed", "model", "confidence", "lettering", "asked")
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
    confidence: Annotated[float, Field(gt=1e-6, lt=1)]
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


class _Stamp(NamedTuple):
    revision: str
    changed: datetime
    rows_file: str


@dataclass(frozen=True)
class Entry:
    folder_name: str
    changed: datetime
    title: str = ""
    x_names: Sequence[str] = ()
    y_name: str = ""
    rows: int = 0
    is_blank: bool = False
    problem: LeastwiseError | None = None


@dataclass(frozen=True)
class _Known:
    """What this process last read or wrote for a study."""

    folder: Path
    saved: _SavedStudy
    columns: tuple[ref[Column], ...]  # weakly, so that a study which was left does not stay in memory

    def has_rows_of(self, study: Study) -> bool:
        return [column() for column in self.columns] == [series.column for series in study.columns]


class Store:
    def __init__(self, home: Path | None = None) -> None:
        self.folder = (home or Path(os.environ.get("LEASTWISE_HOME") or user_data_path("leastwise", False))) / "studies"
        self._known: dict[str, _Known] = {}  # by the study's key

    def _lock(self) -> FileLock:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.folder / "lock", timeout=20, mode=0o600)

    def _remember(self, study: Study, folder: Path, saved: _SavedStudy) -> None:
        self._known[study.key] = _Known(folder, saved, tuple(ref(series.column) for series in study.columns))

    def save(self, study: Study) -> bool:
        """Returns whether another running copy had changed the study, so that this one became a study of its own."""
        known = self._known.get(study.key)
        if (
            known
            and known.folder.exists()
            and known.has_rows_of(study)
            and _summarise(study, known.saved) == known.saved
        ):
            return False
        with self._lock():
            known = known if known and known.folder.exists() else None
            overtaken = known is not None and _revision(known.folder) != known.saved.revision
            if known and known.has_rows_of(study) and _only_asked(study, known.saved):
                # A question keeps the revision, so that it never sets two copies at odds.
                saved = _summarise(study, known.saved)
                if not overtaken:
                    _write(known.folder / "study.json", saved.model_dump_json(indent=1))
                self._remember(study, known.folder, saved)
                return False
            self._write_revision(study, None if overtaken else known)
        return overtaken

    def _write_revision(self, study: Study, earlier: _Known | None) -> None:
        folder = earlier.folder if earlier else self.folder / secrets.token_hex(6)
        folder.mkdir(mode=0o700, exist_ok=True)
        rows_file = (
            earlier.saved.rows_file if earlier and earlier.has_rows_of(study) else f"rows-{secrets.token_hex(4)}.json"
        )
        if not (folder / rows_file).exists():
            _write(folder / rows_file, json.dumps([_cells(series) for series in study.columns], separators=(",", ":")))
        saved = _summarise(study, _Stamp(secrets.token_hex(6), datetime.now(UTC), rows_file))
        # Replacing this one file is the moment at which the change happens.
        _write(folder / "study.json", saved.model_dump_json(indent=1))
        self._remember(study, folder, saved)
        for path in folder.iterdir():
            if path.name.startswith(("rows-", "tmp")) and path.name != rows_file:
                path.unlink()

    def entries(self) -> list[Entry]:
        """The latest first."""
        found = [_entry(path.parent) for path in self.folder.glob("*/study.json")]
        return sorted((entry for entry in found if not entry.is_blank), key=lambda entry: entry.changed, reverse=True)

    def open(self, folder_name: str) -> Study:
        folder = self.folder / folder_name
        saved = _read(folder)
        try:
            cells = json.loads((folder / saved.rows_file).read_bytes())
            columns = tuple(_series(*pair) for pair in zip(saved.columns, cells, strict=True))
            if any(len(series) != saved.rows for series in columns):
                raise ValueError("rows are missing")
        except _DAMAGE:
            raise LeastwiseError("unreadable_table", "damaged_study", path=str(folder)) from None
        # If it has changed elsewhere, a new key keeps undo from writing this copy's older state over it.
        unchanged = (key for key, k in self._known.items() if (k.folder, k.saved.revision) == (folder, saved.revision))
        settings = {name: getattr(saved, name) for name in _SETTINGS}
        settings["title"] = one_line(saved.title)
        study = Study(columns, **settings, key=next(unchanged, secrets.token_hex(6)))
        self._remember(study, folder, saved)
        return study

    def folder_name(self, study: Study) -> str | None:
        return known.folder.name if (known := self._known.get(study.key)) else None

    def delete(self, folder_name: str) -> None:
        with self._lock():
            shutil.rmtree(self.folder / folder_name)


def _summarise(study: Study, stamp: _Stamp | _SavedStudy) -> _SavedStudy:
    variables = [series.variable for series in study.columns]
    return _SavedStudy(
        revision=stamp.revision,
        changed=stamp.changed,
        rows=study.size,
        rows_file=stamp.rows_file,
        columns=[_SavedColumn(name=v.name, kind=v.kind, limits=v.limits, date_order=v.date_order) for v in variables],
        **{name: getattr(study, name) for name in _SETTINGS},
    )


def _only_asked(study: Study, saved: _SavedStudy) -> bool:
    return _summarise(study, saved).model_copy(update={"asked": saved.asked}) == saved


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
    is_blank = not saved.rows and len(saved.unnamed) == 2
    return Entry(
        folder.name, saved.changed.astimezone(UTC), one_line(saved.title), x_names, y_name, saved.rows, is_blank
    )
