"""Text as a grid of cells: CSV with any usual separator, Markdown tables and columns set apart by spaces."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from leastwise.data.cells import read_cell
from leastwise.data.layout import Grid, is_value
from leastwise.problems import LeastwiseError

WIDE_SPACE, SPACE = "  ", " "
_SEPARATORS = ("\t", ";", "|", ",", WIDE_SPACE, SPACE)
_RULE = re.compile(r"[-=+:|─━┼ ]{3,}")
_SAMPLE_CHARACTERS = 50_000


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == WIDE_SPACE:
        return (re.split(r"[ \t]{2,}|\t", line.strip()) for line in lines)
    if separator == SPACE:
        return (_words(line) for line in lines)
    if separator == "|":
        return (_markdown_cells(line) for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _words(line: str) -> list[str]:
    """A line's cells: quoted text, a date with its time, and a name with its bracketed unit each stay whole."""
    cell = r'"[^"]*"|\S+ \d\d?:\d\d\S*(?: [AaPp][Mm]\b)?|[^\W\d]\S* [(\[][^\d)\]][^)\]]{0,20}[)\]]|[^ \t\n]+'
    return [word.strip('"') for word in re.findall(cell, line.removeprefix("# "))]


def _markdown_cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
    return [cell.replace("\\|", "|").strip(' *`"') for cell in cells]


def rows_of(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    try:
        for row in _split(lines, separator):
            cells = [cell.strip() for cell in row]
            is_rule = cells and _RULE.fullmatch(cells[0] * (3 if separator == "|" else 1))
            if not (is_rule and _RULE.fullmatch("".join(cells) * 3)):
                yield cells
    except csv.Error:
        raise LeastwiseError("unreadable_table", "open_quote") from None


def refuse_swallowed_rows(cells: Iterable[str], separator: str) -> None:
    """A stray quotation mark makes one cell of all the rows up to the next."""
    for cell in cells:
        lines = cell.split("\n") if "\n" in cell or (separator in cell and cell.endswith(separator)) else ()
        if any(sum(is_value(part) for part in line.split(separator)) > 1 for line in lines):
            raise LeastwiseError("unreadable_table", "open_quote")


def find_separator(text: str) -> str:
    """The separator that leaves the most rows with two values, and then the fewest broken numbers."""
    sample = text[:_SAMPLE_CHARACTERS]

    def merit(separator: str) -> tuple[int, int]:
        rows = list(islice(rows_of(io.StringIO(sample), separator), 60))
        values = [[cell for cell in row if read_cell(cell)] for row in rows]
        broken = sum(bool(re.search(r"\d", cell)) and not is_value(cell) for row in rows for cell in row)
        return sum(len(row) > 1 for row in values), -broken

    present = [separator for separator in _SEPARATORS if separator in sample] or [","]
    merits = {separator: merit(separator) for separator in present}
    best = max(merits, key=merits.__getitem__)
    # A tab or a semicolon is rarely there by accident, while commas and spaces also live inside cells.
    deliberate = [s for s in present if s in "\t;|" and merits[s][0] * 2 >= max(merits[best][0], 1)]
    if not deliberate and best in (SPACE, WIDE_SPACE) and _has_comma_header(sample):
        return ","
    return deliberate[0] if deliberate else best


def _has_comma_header(sample: str) -> bool:
    """Whether a line of names has just as many commas as the lines with digits."""
    lines = sample.split("\n", 60)[:60]
    data = [line.count(",") for line in lines if re.search(r"\d", line)]
    usual = max(set(data), key=data.count, default=0)
    return usual > 0 and any(line.count(",") == usual and not re.search(r"\d", line) for line in lines)


def mend_spaced(grid: Grid, lines: list[str]) -> Grid:
    """Among spaces an empty cell leaves no trace, so a short row's values cannot be placed: it becomes a gap."""
    widths = [len(row) for row in grid if sum(map(is_value, row)) > 1]
    if not widths:
        return grid
    width = max(set(widths), key=widths.count)
    wide = {tuple(_words(line)): re.split(r"\s{2,}", line.strip()) for line in lines[:50]}
    mended = []
    for row in grid:
        if len(row) != width and len(wide.get(tuple(row), [])) == width:
            row = wide[tuple(row)]
        names_all_but_the_first = len(row) == width - 1 > 1 and not any(map(is_value, row))
        if (
            row
            and not names_all_but_the_first
            and (len(row) < width or (len(row) > width and sum(map(is_value, row)) < 2))
        ):
            row = [" ".join(row)]
        mended.append(row)
    return mended
