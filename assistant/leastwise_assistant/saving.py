"""Studies on disk: saved all or nothing, shared safely between running copies, and kept a while once deleted."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from weakref import ref

from filelock import FileLock
from platformdirs import user_data_path

from leastwise.data.column import Column
from leastwise.data.text import one_line
from leastwise.problems import LeastwiseError
from leastwise_assistant import saved_format
from leastwise_assistant.saved_format import STUDY_FILE, SavedStudy, Stamp, read_summary, summarise
from leastwise_assistant.study import BegunRows, Study

KEPT_FOR = timedelta(days=30)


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
    kept_until: datetime | None = None  # for one that was deleted


@dataclass(frozen=True)
class _Known:
    """What this process last read or wrote for a study."""

    folder: Path
    saved: SavedStudy
    columns: tuple[ref[Column], ...]  # weakly, so that a study which was left does not stay in memory

    def has_rows_of(self, study: Study) -> bool:
        return [column() for column in self.columns] == [series.column for series in study.columns]


class Store:
    def __init__(self, home: Path | None = None) -> None:
        self.folder = (home or Path(os.environ.get("LEASTWISE_HOME") or user_data_path("leastwise", False))) / "studies"
        self._bin = self.folder / "deleted"
        self._known: dict[str, _Known] = {}  # by the study's key

    def _lock(self) -> FileLock:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.folder / "lock", timeout=20, mode=0o600)

    def _remember(self, study: Study, folder: Path, saved: SavedStudy) -> None:
        self._known[study.key] = _Known(folder, saved, tuple(ref(series.column) for series in study.columns))

    def save(self, study: Study, begun_rows: BegunRows = ()) -> bool:
        """Returns whether another running copy had changed the study, so that this one became a study of its own."""
        known = self._known.get(study.key)
        restated = summarise(study, begun_rows, known.saved) if known and known.has_rows_of(study) else None
        if known and known.folder.exists() and restated == known.saved:
            return False
        with self._lock():
            if known:
                self._take_from_bin(known.folder.name)
            known = known if known and known.folder.exists() else None
            overtaken = known is not None and _revision(known.folder) != known.saved.revision
            if known and restated and restated.differs_only_in_questions(known.saved):
                # A question keeps the revision, so that it never sets two copies at odds.
                if not overtaken:
                    _write_summary(known.folder, restated)
                self._remember(study, known.folder, restated)
                return False
            self._write_revision(study, begun_rows, None if overtaken else known)
            self._erase_expired()
        return overtaken

    def _write_revision(self, study: Study, begun_rows: BegunRows, earlier: _Known | None) -> None:
        folder = earlier.folder if earlier else self.folder / secrets.token_hex(6)
        folder.mkdir(mode=0o700, exist_ok=True)
        if earlier and earlier.has_rows_of(study) and (folder / earlier.saved.rows_file).exists():
            rows_file, checksum = earlier.saved.rows_file, earlier.saved.rows_checksum
        else:
            content = saved_format.rows_content(study)
            rows_file, checksum = f"rows-{secrets.token_hex(4)}.json", saved_format.checksum(content)
            _write(folder / rows_file, content)
        saved = summarise(study, begun_rows, Stamp(secrets.token_hex(6), datetime.now(UTC), rows_file, checksum))
        # Replacing this one file is the moment at which the change happens.
        _write_summary(folder, saved)
        self._remember(study, folder, saved)
        for path in folder.iterdir():
            if path.name.startswith(("rows-", "tmp")) and path.name != rows_file:
                # Windows keeps a file that another program has open. The next save tries again.
                with suppress(OSError):
                    path.unlink()

    def entries(self) -> list[Entry]:
        """The studies that are not deleted, the latest first."""
        return _entries(self.folder)

    def deleted_entries(self) -> list[Entry]:
        self._erase_expired()
        return [replace(entry, kept_until=_kept_until(self._bin / entry.folder_name)) for entry in _entries(self._bin)]

    def open(self, folder_name: str) -> Study:
        folder = self.folder / folder_name
        saved = read_summary(folder)
        study = saved_format.read_study(folder, saved)
        # If it has changed elsewhere, its new key keeps undo from writing this copy's older state over it.
        unchanged = (key for key, k in self._known.items() if (k.folder, k.saved.revision) == (folder, saved.revision))
        study = replace(study, key=next(unchanged, study.key))
        self._remember(study, folder, saved)
        return study

    def folder_name(self, study: Study) -> str | None:
        return known.folder.name if (known := self._known.get(study.key)) else None

    def begun_rows(self, study: Study) -> BegunRows:
        """The half-entered rows that were saved with it."""
        return known.saved.begun_rows if (known := self._known.get(study.key)) else ()

    def delete(self, folder_name: str) -> None:
        with self._lock():
            self._bin.mkdir(mode=0o700, exist_ok=True)
            # The folder's own time says when it was deleted.
            os.utime(self.folder / folder_name)
            (self.folder / folder_name).rename(self._bin / folder_name)

    def restore(self, folder_name: str) -> None:
        with self._lock():
            self._take_from_bin(folder_name)

    def erase(self, folder_name: str) -> None:
        """Removes a deleted study for good."""
        with self._lock():
            shutil.rmtree(self._bin / folder_name)

    def _take_from_bin(self, folder_name: str) -> None:
        if (self._bin / folder_name).exists():
            (self._bin / folder_name).rename(self.folder / folder_name)

    def _erase_expired(self) -> None:
        for folder in self._bin.glob("*"):
            with suppress(OSError):
                if _kept_until(folder) < datetime.now(UTC):
                    shutil.rmtree(folder)


def _kept_until(deleted: Path) -> datetime:
    return _modified(deleted) + KEPT_FOR


def _modified(folder: Path) -> datetime:
    return datetime.fromtimestamp(folder.stat().st_mtime, UTC)


def _write_summary(folder: Path, saved: SavedStudy) -> None:
    _write(folder / STUDY_FILE, saved.model_dump_json(indent=1).encode())


def _write(path: Path, content: bytes) -> None:
    """All or nothing, readable by the owner alone."""
    descriptor, temporary = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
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


def _revision(folder: Path) -> str | None:
    try:
        return read_summary(folder).revision
    except LeastwiseError:
        return None


def _entries(parent: Path) -> list[Entry]:
    found = [_entry(path.parent) for path in parent.glob(f"*/{STUDY_FILE}")]
    return sorted((entry for entry in found if not entry.is_blank), key=lambda entry: entry.changed, reverse=True)


def _entry(folder: Path) -> Entry:
    try:
        saved = read_summary(folder)
    except LeastwiseError as problem:
        return Entry(folder.name, _modified(folder), problem=problem)
    names = [one_line(column.name) for column in saved.columns]
    x_names, y_name = [names[place] for place in saved.xs] or names, "" if saved.y is None else names[saved.y]
    changed = saved.changed.astimezone(UTC)
    entry = Entry(folder.name, changed, one_line(saved.title), x_names, y_name, saved.rows, saved.is_blank)
    try:
        saved_format.check_rows(folder, saved)
    except LeastwiseError as problem:
        return replace(entry, problem=problem)
    return entry
