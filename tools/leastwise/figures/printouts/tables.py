"""Finds a printout's tables, and puts each number under its heading."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, get_args

from leastwise.figures.printouts.cells import Row, Token, compiled, field_at, is_all
from leastwise_prompts import lookup

Kind = Literal["coefficients", "anova", "model", "columns"]

_WORD = re.compile(r"[^\s|]+")
_ENDS_WORD = r"(?![^\s|])"
_RULE = re.compile(r"[-=_+|:\s]*")
_LONGEST_LABEL = 6  # words
_NOT_FOR_A_CONSTANT = ("standardised_coefficient", "vif")


@dataclass(frozen=True)
class Heading:
    figure: str
    start: int
    end: int
    field: int
    level: Fraction | None = None


@dataclass(frozen=True)
class Entry:
    label: str
    numbers: list[tuple[Heading, str]]


@dataclass(frozen=True)
class Table:
    kind: Kind
    header: str
    entries: list[Entry]
    lines: range


def anova_row(label: str) -> str | None:
    return next((kind for kind, row in lookup("printouts.anova").items() if is_all(row["label"], label)), None)


def is_constant(label: str) -> bool:
    return bool(is_all(lookup("printouts.constant"), label))


def tables_in(lines: list[str]) -> Iterator[Table]:
    place = 0
    while place < len(lines):
        table = next((table for kind in get_args(Kind) if (table := _table_at(lines, place, kind))), None)
        if table:
            yield table
        place = table.lines.stop if table else place + 1


def _table_at(lines: list[str], place: int, kind: Kind) -> Table | None:
    headings = _headings(lines[place], kind)
    if not headings:
        return None
    entries: list[Entry] = []
    end = place + 1
    for later, line in enumerate(lines[place + 1 :], place + 1):
        if _RULE.fullmatch(line):
            if entries and not line.strip() and kind != "anova":
                break
            continue
        row = Row.of(line, len(headings))
        if not _belongs(row, kind, len(headings)):
            break
        entries.append(Entry(row.label, list(_numbers(row, headings, kind))))
        end = later + 1
        if kind == "model":
            break
    table = Table(kind, lines[place], entries, range(place, end))
    return table if _is_what_it_seems(table, {heading.figure for heading in headings}) else None


def _headings(line: str, kind: Kind) -> list[Heading]:
    """Empty unless the line is headings from end to end, but for the first column's."""
    headings: list[Heading] = []
    leading: list[str] = []
    place = 0
    while word := _WORD.search(line, place):
        matches = [
            (found, figure)
            for figure, patterns in lookup(f"printouts.headings.{kind}").items()
            for pattern in patterns
            if (found := compiled(pattern + _ENDS_WORD).match(line, word.start()))
        ]
        if not matches:
            if headings or len(leading) > 2:
                return []
            leading.append(word[0])
            place = word.end()
            continue
        found, figure = max(matches, key=lambda match: match[0].end())
        level = found.groupdict().get("level")
        share = Fraction(level) / 100 if level and re.fullmatch(r"\d\d(?:\.\d{1,3})?", level) else None
        for name in ("low", "high") if figure == "interval" else (figure,):
            headings.append(Heading(name, found.start(), found.end(), field_at(line, found.start()), share))
        place = found.end()
    is_headed = len(leading) < 2 or is_all(lookup("printouts.row_headings"), " ".join(leading))
    return headings if is_headed else []


def _belongs(row: Row, kind: Kind, columns: int) -> bool:
    if kind == "model":
        return not row.label and len(row.cells) == columns
    if not row.label or len(row.words) > _LONGEST_LABEL or is_all(lookup("printouts.part_label"), row.label):
        return False
    if kind == "anova" and anova_row(row.label):
        return True
    return len(row.cells) >= min(2, columns) or (is_constant(row.label) and bool(row.cells))


def _is_what_it_seems(table: Table, figures: set[str]) -> bool:
    """A table of data can have headings such as "b", "t" or "mean" too."""
    labels = [entry.label for entry in table.entries]
    match table.kind:
        case "coefficients":
            has_tests = {"se", "t", "two_sided_p"} <= figures
            return "coefficient" in figures and bool(labels) and (has_tests or any(map(is_constant, labels)))
        case "anova":
            return len(figures) > 1 and "residual" in map(anova_row, labels)
        case "model":
            return len(figures) > 1 and "r_squared" in figures and bool(labels) and len(table.entries[0].numbers) > 1
    return "mean" in figures and bool(figures & {"sd", "variance"}) and len(labels) == 2


def _numbers(row: Row, headings: list[Heading], kind: Kind) -> Iterator[tuple[Heading, str]]:
    for heading, cell in _under_headings(row, headings, _expected(row, headings, kind)):
        if cell.number is not None and heading.figure != "other":
            yield heading, cell.number


def _expected(row: Row, headings: list[Heading], kind: Kind) -> list[Heading]:
    """The columns that such a row fills."""
    if kind == "anova" and (source := anova_row(row.label)):
        return [heading for heading in headings if heading.figure in lookup(f"printouts.anova.{source}.figures")]
    if is_constant(row.label):
        return [heading for heading in headings if heading.figure not in _NOT_FOR_A_CONSTANT]
    return headings


def _under_headings(row: Row, headings: list[Heading], expected: list[Heading]) -> list[tuple[Heading, Token]]:
    """By their number where that settles it; else by tabs or bars; else by where they stand; else from the left."""
    cells = row.cells
    for columns in (expected, headings):
        if len(cells) == len(columns):
            return list(zip(columns, cells, strict=True))
    if cells and cells[0].field > row.words[-1].field and headings[-1].field:
        # A header's empty first cell is often lost in copying.
        shift = max(row.words[-1].field + 1 - headings[0].field, 0)
        by_field = {heading.field + shift: heading for heading in headings}
        return [(by_field[cell.field], cell) for cell in cells if cell.field in by_field]
    nearest = [min(expected, key=lambda heading: _distance(heading, cell)) for cell in cells if expected]
    if "  " in row.line.strip() and len(set(nearest)) == len(cells):
        return list(zip(nearest, cells, strict=True))
    return list(zip(expected, cells, strict=False))


def _distance(heading: Heading, cell: Token) -> int:
    """Columns can be aligned on either side."""
    return min(abs(heading.start - cell.start), abs(heading.end - cell.end))
