"""Putting files on disk, and never over another without leave."""

import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path

from leastwise.data.text import one_line
from leastwise.problems import LeastwiseError
from leastwise.progress import advance
from leastwise_prompts import listing


def write_files(files: Mapping[Path, bytes], replace: bool, sources: Sequence[Path] = ()) -> None:
    """No source is ever replaced."""
    for target in files:
        if any(_is_same_file(target, source) for source in sources):
            raise LeastwiseError("invalid_arguments", "own_source", path=one_line(str(target), 200))
    advance("writing", 1)
    existing = [one_line(str(path), 200) for path in files if path.exists() or path.is_symlink()]
    if existing and not replace:
        raise LeastwiseError("invalid_arguments", "file_exists", path=listing(existing))
    for path, content in files.items():
        # Written beside it first, so that a full disk cannot cost the file that it replaces.
        draft = path.with_name(f".{secrets.token_hex(4)}.tmp")
        try:
            draft.touch(path.stat().st_mode & 0o777 if path.exists() else 0o666)
            draft.write_bytes(content)
            draft.replace(path)
        except OSError as error:
            if draft.exists():
                draft.unlink()
            raise LeastwiseError(
                "invalid_arguments", "cannot_write", path=one_line(str(path), 200), why=error.strerror
            ) from None


def _is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False
