"""The older Excel format, through xlrd, which unlike calamine tells how cells are shown."""

import io
from datetime import timedelta
from typing import Any

import xlrd

from leastwise.data.grid import Grid
from leastwise.data.sheets import Sheet, cell_text, fill_merged, is_percentage_format, percentage

_LONGEST_DURATION = 60  # days; a smaller number in a date's format is a length of time


def read_xls(content: bytes) -> dict[str, Sheet]:
    book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    filtered = {name.scope for name in book.name_obj_list if name.name == "_FilterDatabase"}
    return {
        sheet.name: _sheet(book, sheet, sheet.number in filtered) for sheet in book.sheets() if not sheet.visibility
    }


def _sheet(book: Any, source: Any, has_filter: bool) -> Sheet:
    rows = [[_text(book, cell) for cell in row] for row in source.get_rows()]
    fill_merged(rows, (((top, left), (bottom - 1, right - 1)) for top, bottom, left, right in source.merged_cells))
    hidden = {row for row, about in source.rowinfo_map.items() if about.hidden}
    filtered = {row for row in hidden if has_filter and not source.rowinfo_map[row].outline_level}
    return Sheet(Grid.of(rows), filtered, hidden - filtered)


def _text(book: Any, cell: Any) -> str:
    match cell.ctype:
        case xlrd.XL_CELL_NUMBER:
            form = book.format_map.get(book.xf_list[cell.xf_index].format_key)
            return (
                percentage(cell.value)
                if form and is_percentage_format(form.format_str or "")
                else cell_text(cell.value)
            )
        case xlrd.XL_CELL_DATE if cell.value < _LONGEST_DURATION:
            return cell_text(timedelta(days=cell.value))
        case xlrd.XL_CELL_DATE:
            return str(xlrd.xldate_as_datetime(cell.value, book.datemode)).removesuffix(" 00:00:00")
        case xlrd.XL_CELL_BOOLEAN:
            return str(bool(cell.value))
        case xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code.get(cell.value, ""))
    return str(cell.value)
