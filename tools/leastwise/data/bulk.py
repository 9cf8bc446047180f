"""The rest of a long file, split by polars. Plain numbers are read here; any other cell goes back as text."""

import io
from collections.abc import Iterator

import numpy as np
import polars as pl

from leastwise.data.cells import Plain
from leastwise.data.column import SAFE_INTEGER
from leastwise.data.delimited import rows_of
from leastwise.data.numbers import Mark

_BLOCK_CHARACTERS = 2**22


def read_bulk(
    text: str, start: int, separator: str, marks: list[Mark | None], first_row: int, most: int
) -> tuple[int, list[tuple[Plain, dict[int, str]]]]:
    """The count of rows, and each column's plain and other cells. Of `most` rows, `first_row` are left free."""
    digits = [np.zeros(most, dtype=np.int64) for _ in marks]
    places = [np.zeros(most, dtype=np.int8) for _ in marks]
    found = [np.zeros(most, dtype=bool) for _ in marks]
    texts: list[dict[int, str]] = [{} for _ in marks]
    size = first_row
    for block in _blocks(text, start):
        frame = _frame(block, separator, len(marks))
        rows = slice(size, size + frame.height)
        for place, (cells, mark) in enumerate(zip(frame.get_columns(), marks, strict=True)):
            others = cells.is_not_null()
            if mark and cells.null_count() < len(cells):
                read = _read_plain(cells, mark, spaced=" " in block)
                digits[place][rows], places[place][rows], found[place][rows] = (part.to_numpy() for part in read)
                others &= ~read["found"]
            pairs = zip(others.arg_true().to_list(), cells.filter(others).to_list(), strict=True)
            texts[place].update((size + row, cell.strip()) for row, cell in pairs if cell.strip())
        size += frame.height
    columns = zip(digits, places, found, marks, texts, strict=True)
    return size, [(Plain(d[:size], p[:size], f[:size], mark or "."), t) for d, p, f, mark, t in columns]


def _blocks(text: str, start: int) -> Iterator[str]:
    """Runs of whole rows, so that only one is held as cells at a time."""
    while start < len(text):
        stop = text.find("\n", start + _BLOCK_CHARACTERS) + 1 or len(text)
        if text.count('"', start, stop) % 2:
            stop = text.find("\n", text.find('"', stop) % (len(text) + 1)) + 1 or len(text)
        yield text[start:stop]
        start = stop


def _frame(block: str, separator: str, width: int) -> pl.DataFrame:
    names = [str(place) for place in range(width)]
    # polars takes the width from the first line, so it gets a header of ours.
    source = io.BytesIO(f"{separator.join(names)}\n{block}".encode(errors="replace"))
    try:
        frame = pl.read_csv(source, separator=separator, infer_schema=False)
    except pl.exceptions.PolarsError:
        # polars takes neither a quotation mark inside a cell nor a longer row, whose extras go in the spare column.
        rows = ([*row[: width - 1], "".join(row[width - 1 :])] for row in rows_of(io.StringIO(block), separator))
        padded = [[cell or None for cell in row] + [None] * (width - len(row)) for row in rows]
        frame = pl.DataFrame(padded, schema=dict.fromkeys(names, pl.String), orient="row")
    return frame.filter(pl.any_horizontal(pl.all().is_not_null()))


def _read_plain(cells: pl.Series, mark: Mark, spaced: bool) -> pl.DataFrame:
    """Each cell's digits, its decimal places, and whether it is a plain number at all."""
    digits, length, mark_at = map(pl.col, ("digits", "length", "mark_at"))
    found = (digits.is_between(-SAFE_INTEGER, SAFE_INTEGER, "none") & mark_at.ne_missing(0) & (length < 40)).fill_null(
        False
    )
    cell = pl.first()
    parts = (
        (cells.str.strip_chars(" ") if spaced else cells)
        .to_frame()
        .select(
            digits=cell.str.replace(mark, "", literal=True).cast(pl.Int64, strict=False),
            length=cell.str.len_bytes(),
            mark_at=cell.str.find(mark, literal=True),
        )
    )
    return parts.select(
        pl.when(found).then(digits).otherwise(0).alias("digits"),
        pl.when(found).then(length - mark_at - 1).fill_null(0).alias("places"),
        found.alias("found"),
    )
