"""The sheets of an xlsx, xls or ods workbook, as they look: with percentages, merged cells and filters."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import replace

from leastwise.data.cells import Cells
from leastwise.data.sheets import UNSAVED, Sheet
from leastwise.data.sorts import Sort
from leastwise.data.table import Table, Unusable
from leastwise.limits import enforce
from leastwise.problems import LeastwiseError


def read_sheets(content: bytes) -> dict[str, Sheet]:
    """The visible sheets, by name."""
    try:
        return _read(content)
    except (LeastwiseError, MemoryError):
        raise
    except BaseException as error:
        # Damage shows as an error of any kind, and in calamine as a panic, which is no Exception.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise LeastwiseError("unreadable_table", "bad_workbook") from None
        raise


def _read(content: bytes) -> dict[str, Sheet]:
    if not content.startswith(b"PK"):
        from leastwise.data.xls import read_xls

        return read_xls(content)
    archive = zipfile.ZipFile(io.BytesIO(content))
    enforce("file_bytes", sum(entry.file_size for entry in archive.infolist()))
    names = archive.namelist()
    if "content.xml" in names:
        from leastwise.data.ods import read_ods

        return read_ods(archive)
    if any(name.lower().endswith((".csv", ".tsv")) for name in names):
        raise LeastwiseError("unreadable_table", "archive")
    from leastwise.data.xlsx import read_xlsx

    return read_xlsx(archive, content)


def refuse_unsaved(table: Table, columns: Sequence[Cells]) -> Table:
    """A column with formulas that were never worked out is not left out in silence: to use it is an error."""
    read = list(table.columns)
    for place, cells in enumerate(columns):
        if any(cells.texts[rows[0]] == UNSAVED for rows in cells.alike(Sort.MISSING)):
            problem = LeastwiseError("unreadable_table", "unsaved_formulas", column=cells.name)
            read[place] = Unusable(cells.name, problem, cells.counts[Sort.BLANK])
    return replace(table, columns=tuple(read))
