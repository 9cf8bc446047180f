"""Text as a grid of cells: CSV with any usual separator, tables drawn with bars, and columns set apart by spaces."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from leastwise.data.body import Line, find_body
from leastwise.data.grid import Block, Grid, Rows
from leastwise.data.numbers import read_number
from leastwise.data.sorts import is_value
from leastwise.data.spaced import Spacing
from leastwise.problems import LeastwiseError
from leastwise.progress import advance

SPACE = " "
_BARS = "|│┆║┃"
_SAMPLE_BYTES = 200_000
_SAMPLE_LINES = (60, 300, 2000)  # each is tried where the one before holds little but notes
_BLOCK_BYTES = 2**20
_QUOTE, _NEWLINE = ord('"'), ord("\n")


def read_grid(content: bytes) -> tuple[Grid, str]:
    """From UTF-8 with plain line ends: the cells, and what separated them."""
    lines = content[:_SAMPLE_BYTES].decode(errors="replace").split("\n")
    if len(content) > _SAMPLE_BYTES and len(lines) > 2:
        lines.pop()
    for size in _SAMPLE_LINES:
        separator, merit = _find_separator(lines[:size])
        if len(lines) <= size or (merit.rows * 3 > size and (merit.columns > 1 or size > _SAMPLE_LINES[0])):
            break
    if separator not in (SPACE, "|"):
        return Grid.joined(_csv_blocks(content, separator)), separator
    split = Spacing.of(lines[:size]).rows if separator == SPACE else _barred_rows
    return Grid.joined(Block.of(split(text.split("\n"))) for text in _texts(content)), separator


def _block_end(content: bytes, start: int, size: int) -> int:
    advance("reading", start / len(content) / 3)
    return content.find(b"\n", start + size) + 1 or len(content)


def _texts(content: bytes) -> Iterator[str]:
    start = 0
    while start < len(content):
        stop = _block_end(content, start, _BLOCK_BYTES // 8)  # far slower to split than CSV
        yield content[start:stop].decode(errors="replace").removesuffix("\n")
        start = stop


def _barred_rows(lines: list[str]) -> Rows:
    rows = []
    for line in lines:
        cells = re.split(rf"(?<!\\)[{_BARS}]", re.sub(f"^[{_BARS}]|[{_BARS}]$", "", line.strip()))
        is_rule = re.fullmatch(r"[-=+:| ─-╿]{3,}", line) and re.search("[-=─━═╌]", line)
        if not is_rule:
            rows.append([re.sub(r'^(\*\*|`|")(.*)\1$', r"\2", cell.replace("\\|", "|").strip()) for cell in cells])
    return rows


def _csv_blocks(content: bytes, separator: str) -> Iterator[Block]:
    """The csv module says what the cells are. A block whose quotes are all regular is cut far faster by numpy."""
    source = io.BytesIO(content)
    while (start := source.tell()) < len(content):
        stop = _block_end(content, start, _BLOCK_BYTES)
        if block := cut_regular(content[start:stop], separator):
            source.seek(stop)
            yield block
            continue
        rows = []
        for row in _csv_rows((line.decode(errors="replace") for line in iter(source.readline, b"")), separator):
            _refuse_swallowed_rows(row, separator)
            rows.append(row)
            if source.tell() >= stop:
                break
        yield Block.of(rows)


def _csv_rows(lines: Iterator[str], separator: str) -> Iterator[list[str]]:
    # A lone quotation mark in a comment opens nothing.
    lines = (line.replace('"', "") if line.startswith("#") and line.count('"') % 2 else line for line in lines)
    try:
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=True)
    except csv.Error:
        raise LeastwiseError("unreadable_table", "open_quote") from None


def cut_regular(content: bytes, separator: str) -> Block | None:
    """None unless every quotation mark is one of a pair that encloses a whole cell on one line."""
    content = content if content.endswith(b"\n") else content + b"\n"
    codes = np.frombuffer(content, dtype=np.uint8)
    ends = np.flatnonzero((codes == ord(separator)) | (codes == _NEWLINE))
    quotes = np.flatnonzero(codes == _QUOTE) if b'"' in content else ends[:0]
    if len(quotes):
        is_enclosed = np.searchsorted(quotes, ends) % 2 == 1
        if (codes[ends[is_enclosed]] == _NEWLINE).any():
            return None
        ends = ends[~is_enclosed]
    starts = np.concatenate([[0], ends[:-1] + 1])
    widths = np.diff(np.flatnonzero(codes[ends] == _NEWLINE), prepend=-1)
    if len(quotes):
        is_quoted = (codes[starts] == _QUOTE) & (codes[ends - 1] == _QUOTE)
        if 2 * np.count_nonzero(is_quoted) != len(quotes):
            return None
        starts, ends = starts + is_quoted, ends - is_quoted
    return Block(content, starts, ends - starts, widths)


def _refuse_swallowed_rows(row: list[str], separator: str) -> None:
    """A stray quotation mark makes one cell of all the rows up to the next."""
    for cell in row:
        lines = cell.split("\n") if "\n" in cell else ()
        if any(sum(is_value(part.strip()) for part in line.split(separator)) > 1 for line in lines):
            raise LeastwiseError("unreadable_table", "open_quote")


def _sample_rows(lines: list[str], separator: str) -> Rows:
    if separator == SPACE:
        return Spacing.of(lines).rows(lines)
    if separator == "|":
        return _barred_rows(lines)
    rows = _csv_rows((f"{line}\n" for line in lines), separator)
    return [[cell.strip() for cell in row] for row in islice(rows, len(lines))]


class _Merit(NamedTuple):
    """Of the body that a separator gives."""

    columns: int = 0  # of values, up to two
    rows: int = 0
    wholeness: float = 0  # less, the more digits are left in cells that are no values
    is_headed: bool = False


def _find_separator(lines: list[str]) -> tuple[str, _Merit]:
    text = "\n".join(lines)
    present = [mark for mark in "\t;|," if mark in text or (mark == "|" and re.search(f"[{_BARS}]", text))]
    are_amounts = all(_is_amount(line) for line in lines if re.search(r"\d", line))
    marks = [*present, SPACE] if SPACE in text and not are_amounts else present
    merits = {mark: _merit(_sample_rows(lines, mark)) for mark in marks}
    best = max(merits, key=lambda mark: merits[mark]._replace(is_headed=False), default=",")
    if not (most := merits.get(best, _Merit())).columns:
        return max(present, key=text.count, default=","), most
    for mark in present:
        own = merits[mark]
        # A tab or a semicolon is rarely there by accident, while commas and spaces also live inside cells.
        is_deliberate = mark != "," and (own.columns == most.columns or own.is_headed)
        if own.columns and own.rows * 2 >= most.rows and (is_deliberate or (best == SPACE and own.is_headed)):
            return mark, own
    return best, most


def _is_amount(line: str) -> bool:
    """Such as 5 kg, which is one cell."""
    number = read_number(line)
    return bool(number and len(number.suffix) > 1 and is_value(line.strip()) and line.strip().count(" ") <= 1)


def _merit(rows: Rows) -> _Merit:
    lines = [Line(row) for row in rows]
    body = find_body(lines)
    if not body or max(len(line.cells) for line in body.lines) < 2:
        return _Merit()
    labels = [line[column] for line in body.lines for column in body.labels]
    if sum(bool(re.search(r"\d {2,}-?\d", label)) for label in labels) >= len(body.lines):
        return _Merit()  # the columns are lined up with spaces, and these marks only help
    rows_with_values = sum(body.count_values(line) >= min(len(body.values), 2) for line in lines)
    broken = sum(bool(re.search(r"\d", label)) for label in labels)
    width = len(body.lines[-1].filled)
    is_headed = any(len(line.filled) == width and not body.count_values(line) for line in lines[: body.start][-3:])
    columns = min(len(body.values), 2) if rows_with_values > 1 or len(lines) < 4 else 1
    return _Merit(columns, rows_with_values, -broken / len(body.lines), is_headed)


def has_row_names(content: bytes, separator: str) -> bool:
    """Whether, as R writes them, each row starts with a quoted cell and goes on to an unquoted number."""
    rows = content[:_SAMPLE_BYTES].split(b"\n", 6)[1:6]
    mark = re.escape(separator).encode()
    name = rb'"[^"]+"' if content.startswith(b'"') else rb'"\d+"'
    return all(re.match(rb"%s.*?%s(?:-?\d|NA)" % (name, mark), row) for row in rows if row)
