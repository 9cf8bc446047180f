"""Completing a half-typed path."""

import glob
import re
from itertools import islice
from pathlib import Path

_ENDINGS = (".csv", ".tsv", ".txt", ".dat", ".md", ".xlsx", ".xls", ".ods")


def completions(text: str) -> list[str]:
    """The text completed to each folder or data file that it could be the start of."""
    found = re.fullmatch(r"((?:/?open|load|read|import) )?(.*)", text, re.IGNORECASE | re.DOTALL)
    lead, start = (found[1] or "", found[2]) if found else ("", text)
    if len(text) > 500 or not (lead or len(start) > 2 or start.startswith((".", "~"))):
        return []
    try:
        full = str(Path.home()) + start[1:] if start.startswith("~/") else start
        paths = sorted(islice(glob.iglob(glob.escape(full) + "*"), 500))  # noqa: PTH207
        fitting = [(path, "/" if Path(path).is_dir() else "") for path in paths if path.isprintable()]
    except (OSError, ValueError, RuntimeError):
        return []
    return [
        lead + start + path[len(full) :] + slash for path, slash in fitting if slash or path.lower().endswith(_ENDINGS)
    ]
