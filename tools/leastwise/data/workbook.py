"""The sheets of an xlsx, xls or ods workbook, as grids of text."""

import io
import math
import re
import zipfile
import zlib

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from leastwise.data.layout import Grid
from leastwise.data.numbers import spell
from leastwise.limits import enforce
from leastwise.problems import LeastwiseError

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')


def read_sheets(content: bytes) -> dict[str, Grid]:
    try:
        if content.startswith(b"PK"):
            _refuse_huge(zipfile.ZipFile(io.BytesIO(content)))
        book = _open(content)
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        return {name: [list(map(_text, row)) for row in book.get_sheet_by_name(name).to_python()] for name in visible}
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        raise LeastwiseError("unreadable_table", "bad_workbook") from None


def _open(content: bytes) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(content))
    except CalamineError:
        # calamine refuses an ods whose repeats span too many cells, but does not say that this is why.
        if content.startswith(b"PK") and "content.xml" in (archive := zipfile.ZipFile(io.BytesIO(content))).namelist():
            repeats = (
                re.findall(rb'number-%s-repeated="(\d{1,12})"' % way, archive.read("content.xml"))
                for way in (b"rows", b"columns")
            )
            enforce("cells", math.prod(max(map(int, counts), default=1) for counts in repeats))
        raise


def _refuse_huge(archive: zipfile.ZipFile) -> None:
    """A sheet is held as a full rectangle, so one far-off cell in a tiny file can ask for all the memory there is."""
    enforce("file_bytes", sum(entry.file_size for entry in archive.infolist()))
    for entry in archive.infolist():
        if "worksheets/" not in entry.filename:
            continue
        height = width = 0
        with archive.open(entry) as sheet:
            block = b""
            while more := sheet.read(2**22):
                block = block[-200:] + more
                cells = _FILLED_CELL.findall(block)
                height = max([height, *(int(row) for _, row in cells)])
                width = max([width, *map(_column_number, {letters for letters, _ in cells})])
                enforce("cells", height * width)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _text(cell: object) -> str:
    # Spreadsheets keep 15 significant digits; any beyond those are binary dust.
    return spell(f"{cell:.15g}") if isinstance(cell, float) else str(cell).strip()
