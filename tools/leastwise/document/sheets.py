"""Tables for other programs, as CSV or xlsx. Text stays text in both."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from leastwise.document.markup import spreadsheet_text
from leastwise.problems import LeastwiseError

MOST_WORKBOOK_ROWS = 1_048_575  # Excel's, less the header
_LONGEST_EXACT = 15  # digits that a spreadsheet keeps
_FIRST_DATE = datetime(1900, 3, 1)  # spreadsheets disagree about the days before


class Heading(NamedTuple):
    name: str
    kind: Literal["number", "date", "text"] = "number"


@dataclass(frozen=True)
class Sheet:
    """A cell is a plain number, an ISO date, any text, or empty. The rows can be read only once."""

    name: str
    headings: Sequence[Heading]
    rows: Iterable[Sequence[str]]


def as_csv(sheet: Sheet) -> str:
    output = io.StringIO()
    # Quoted names stay in one cell even where a spreadsheet splits at semicolons.
    csv.writer(output, quoting=csv.QUOTE_ALL).writerow(spreadsheet_text(heading.name) for heading in sheet.headings)
    worded = [place for place, heading in enumerate(sheet.headings) if heading.kind == "text"]
    csv.writer(output).writerows((_guarded(row, worded) for row in sheet.rows) if worded else sheet.rows)
    return output.getvalue()


def _guarded(row: Sequence[str], places: Sequence[int]) -> list[str]:
    cells = list(row)
    for place in places:
        cells[place] = cells[place] if _number(cells[place]) is not None else spreadsheet_text(cells[place])
    return cells


def _number(cell: str) -> float | None:
    """None unless a spreadsheet would show the same thing: 007 and a 16-digit id are not numbers."""
    digits = cell.removeprefix("-")
    whole, _, part = digits.partition(".")
    is_plain = (whole + part).isdecimal() and digits.isascii() and (whole == "0" or whole[:1] not in ("", "0"))
    return float(cell) if is_plain and len((whole + part).strip("0")) <= _LONGEST_EXACT else None


def as_xlsx(sheets: Sequence[Sheet]) -> bytes:
    from xlsxwriter import Workbook

    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as workbook:
        for sheet in sheets:
            _add_sheet(workbook, sheet)
    return output.getvalue()


def _add_sheet(workbook: Any, sheet: Sheet) -> None:
    """Only the typed `write_…` methods are used, since plain `write` takes "=…" for a formula."""
    page, bold = workbook.add_worksheet(sheet.name), workbook.add_format({"bold": True, "bottom": 1})
    day, moment = (workbook.add_format({"num_format": form}) for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))
    page.freeze_panes(1, 0)
    for column, heading in enumerate(sheet.headings):
        page.write_string(0, column, heading.name, bold)
        page.set_column(column, column, min(max(len(heading.name) + 3, 19 if heading.kind == "date" else 12), 40))
    for row, cells in enumerate(sheet.rows, 1):
        if row > MOST_WORKBOOK_ROWS:
            raise LeastwiseError("too_large", "too_long_for_xlsx", most=MOST_WORKBOOK_ROWS)
        for column, (heading, cell) in enumerate(zip(sheet.headings, cells, strict=True)):
            if not cell:
                continue
            if heading.kind == "date" and (date := datetime.fromisoformat(cell)) >= _FIRST_DATE:
                page.write_datetime(row, column, date, moment if ":" in cell else day)
            elif heading.kind == "number" or _number(cell) is not None:
                page.write_number(row, column, float(cell))
            else:
                page.write_string(row, column, cell)
