"""The one reader, for files, pastes and the tools' `table` argument."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

from leastwise.data.arrays import read_array
from leastwise.data.cells import Cells, Formats, MissingCodes, Note
from leastwise.data.choosing import choose_table
from leastwise.data.dates import DateOrder
from leastwise.data.delimited import has_row_names, read_grid
from leastwise.data.framing import data_columns
from leastwise.data.layout import Layout
from leastwise.data.listings import text_listing, workbook_listing
from leastwise.data.numbers import Mark, local_mark
from leastwise.data.periods import with_period
from leastwise.data.table import Series, Table, Unusable
from leastwise.data.tabulate import tabulate
from leastwise.data.text import one_line
from leastwise.limits import enforce
from leastwise.problems import LeastwiseError

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BEYOND_ASCII = re.compile(rb"(?<![A-Za-z\xa1-\xff])[\xa1-\xff]{3,}+(?![A-Za-z])")
_BYTES_SEEN = 100_000
_MARKUP = re.compile(rb'\s*(?:<(?:\?xml|!doctype|html|table)|\[?\s*\{\s*"|%PDF|\{\\rtf)', re.IGNORECASE)


@dataclass(frozen=True)
class ReadOptions:
    """Answers to the questions that a table can leave open."""

    decimal: Literal["point", "comma"] | None = None
    date_order: DateOrder | None = None
    sheet: str | None = None  # or one of several tables
    missing_codes: MissingCodes | None = None
    columns: tuple[str, ...] = ()  # the names that will be asked for, which can tell which table or header is meant
    headings: tuple[str, ...] = ()  # some of which it is known to have: every row below them is kept as it stands

    @property
    def mark(self) -> Mark | None:
        return None if self.decimal is None else "." if self.decimal == "point" else ","

    @property
    def formats(self) -> Formats:
        return Formats(self.mark, self.date_order, self.missing_codes)


UNDECIDED = ReadOptions()


class _Split(NamedTuple):
    """The chosen table of a text, cut into cells."""

    layout: Layout
    columns: list[Cells]
    separator: str
    notes: list[Note]


def read_file(path: Path, options: ReadOptions = UNDECIDED) -> Table:
    shown = one_line(str(path), 200)
    try:
        if not path.is_file():
            raise LeastwiseError("unreadable_table", "not_a_file" if path.exists() else "no_such_file", path=shown)
        enforce("file_bytes", path.stat().st_size)
        return read_bytes(path.read_bytes(), options)
    except OSError as error:
        raise LeastwiseError("unreadable_table", "cannot_open", path=shown, why=error.strerror) from None


def read_bytes(content: bytes, options: ReadOptions = UNDECIDED) -> Table:
    enforce("file_bytes", len(content))
    if content.startswith(_WORKBOOK_SIGNATURES):
        return _read_workbook(content, options)
    if options.headings:
        return text_listing(_decoded(content).removeprefix("\ufeff"), options.headings, options.formats)
    content = content if content.isascii() and not _is_binary(content) else _encoded(_decoded(content))
    split = _split(content, options)
    del content  # a long file need not be held beside its columns
    return _text_table(split, options)


def read_text(text: str, options: ReadOptions = UNDECIDED) -> Table:
    return _text_table(_split(_encoded(text), options), options)


def read_values(name: str, values: Iterable[object], options: ReadOptions = UNDECIDED) -> Series | Unusable:
    """A program's list or array of numbers, strings or dates, as a column."""
    return read_array(one_line(name), values, options.formats)


def _is_binary(content: bytes) -> bool:
    """Text may hold a stray zero byte, but not many."""
    return content[:1000].count(0) > 2


def _decoded(content: bytes) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    # Bytes are never valid UTF-8 by accident, though the library's own ranking can take a minus sign for three letters.
    decoded = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if decoded is None or (decoded.encoding == "cp1252" and _is_another_script(content)):
        raise LeastwiseError("unreadable_table", "not_text")
    return str(decoded)


def _is_another_script(content: bytes) -> bool:
    """Read as Windows-1252, Russian, Greek or Chinese comes out as whole words of accented letters."""
    words = (word.decode("cp1252", "replace") for word in _BEYOND_ASCII.findall(content[:_BYTES_SEEN]))
    foreign = {word for word in words if sum(map(str.isalpha, set(word))) > 1}
    return len(foreign) > 1 or any(len(word) > len("ÅÄÖ") for word in foreign)


def _encoded(text: str) -> bytes:
    return text.removeprefix("\ufeff").encode(errors="replace")


def _split(content: bytes, options: ReadOptions) -> _Split:
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    enforce("rows", content.count(b"\n") - 1)
    if _is_binary(content):
        raise LeastwiseError("unreadable_table", "not_text")
    if _MARKUP.match(content[:1000]):
        raise LeastwiseError("unreadable_table", "not_a_table")
    if not content or content.isspace():
        raise LeastwiseError("unreadable_table", "empty_table")
    grid, separator = read_grid(content)
    found, notes = choose_table({"": grid}, options.sheet, options.columns)
    return _Split(
        found.layout, data_columns(found.layout, separator, has_row_names(content, separator)), separator, notes
    )


def _text_table(split: _Split, options: ReadOptions) -> Table:
    formats = replace(options.formats, usual_mark="," if split.separator == ";" else local_mark())
    table = with_period(tabulate(split.layout, split.columns, formats), options.columns)
    return replace(table, notes=(*split.notes, *table.notes))


def _read_workbook(content: bytes, options: ReadOptions) -> Table:
    from leastwise.data.workbook import read_sheets, refuse_unsaved

    sheets = read_sheets(content)
    if options.headings:
        grids = {name: sheet.grid for name, sheet in sheets.items()}
        return workbook_listing(grids, options.sheet, options.headings, options.formats)
    found, notes = choose_table({name: sheet.grid for name, sheet in sheets.items()}, options.sheet, options.columns)
    sheet = sheets[found.sheet]
    columns = data_columns(found.layout, None, has_row_names=False)
    formats = replace(options.formats, usual_mark=local_mark(), doubts_points=True)
    table = refuse_unsaved(tabulate(found.layout, columns, formats, sheet.filtered), columns)
    if folded := sheet.folded.intersection(found.layout.rows.tolist() if sheet.folded else ()):
        notes.append(("folded", {"count": len(folded)}))
    return with_period(replace(table, notes=(*notes, *table.notes)), options.columns)
