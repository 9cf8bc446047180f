"""Which files a tool may read: those inside a root folder, unless they are hidden."""

import difflib
import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from leastwise.data.text import one_line
from leastwise.problems import LeastwiseError
from leastwise_prompts import listing

Roots = Sequence[Path]

_TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xlsm", ".xls", ".ods")
_MOST_SEARCHED = 2000  # names looked at for one that is near a missing file's


def as_roots(given: Sequence[str | Path] | str | Path) -> list[Path]:
    # One string would otherwise be taken letter by letter, and its "/" would open the whole disk.
    folders = [given] if isinstance(given, str | Path) else given
    # An unset variable gives "", which Path would take for the working folder.
    return [Path(folder) for folder in folders if str(folder).strip()]


def allowed_path(file: str, roots: Roots) -> Path:
    """The file with its links resolved, if that lies inside a root. A relative path starts from a root."""
    if not roots:
        raise LeastwiseError("file_not_allowed", "no_root")
    folders = [folder for root in roots if (folder := _real(root))]
    paths = [path for start in [*folders, Path()] if (path := _real(start / file))]
    inside = [path for path in paths if any(path.is_relative_to(folder) for folder in folders)]
    if not inside:
        raise LeastwiseError("file_not_allowed", "outside_roots", roots=listing([str(root) for root in roots]))
    visible = [path for path in inside if any(_is_visible(path, folder) for folder in folders)]
    if not visible or Path(file).name.startswith("."):
        raise LeastwiseError("file_not_allowed", "hidden_file")
    for path in visible:
        if path.exists():
            return path
    if near := _near_names(Path(file).name, folders):
        raise LeastwiseError("unreadable_table", "near_files", path=one_line(file, 200), files=listing(near, "or"))
    return visible[0]


def tables_under(roots: Roots, containing: str) -> Iterator[tuple[str, int]]:
    """The name and size of each file that `allowed_path` would accept, and whose ending is a table's."""
    if not roots:
        raise LeastwiseError("file_not_allowed", "no_root")
    folders = list(dict.fromkeys(folder for root in roots if (folder := _real(root))))
    for folder in folders:
        for path in _visible_paths(folder):
            # With several roots, a relative name could mean another root's file.
            relative = path.relative_to(folder).as_posix()
            is_wanted = path.suffix.lower() in _TABLE_ENDINGS and containing.casefold() in relative.casefold()
            if is_wanted and relative.isprintable() and path.is_file():
                yield str(path) if folders[1:] else relative, path.stat().st_size


def _real(path: Path) -> Path | None:
    """The path with no link left in it. At a loop of links, realpath gives up and leaves the rest unresolved."""
    try:
        real = Path(os.path.realpath(path))
        return None if any(part.is_symlink() for part in (real, *real.parents)) else real
    except (OSError, ValueError, RecursionError):
        return None


def _is_visible(path: Path, folder: Path) -> bool:
    """Names that start with a dot, such as .env and .ssh, are where secrets are kept."""
    return path.is_relative_to(folder) and not any(part.startswith(".") for part in path.relative_to(folder).parts)


def _near_names(name: str, folders: Roots) -> list[str]:
    by_stem: dict[str, list[Path]] = {}
    for folder in folders:
        for path in islice(_visible_paths(folder), _MOST_SEARCHED):
            by_stem.setdefault(path.stem.casefold(), []).append(path.relative_to(folder))
    stems = difflib.get_close_matches(Path(name[:200]).stem.casefold(), by_stem)
    return [f'"{one_line(path.as_posix(), 200)}"' for stem in stems for path in by_stem[stem]][:3]


def _visible_paths(root: Path) -> Iterator[Path]:
    for folder, subfolders, files in islice(os.walk(root), _MOST_SEARCHED):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        paths = (Path(folder, name) for name in sorted(files) if not name.startswith("."))
        yield from (path for path in paths if not path.is_symlink())
