"""calamine gives an xlsx workbook's values. How they are shown is looked up in its XML."""

import io
import re
import zipfile
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise
from xml.etree import ElementTree

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from leastwise.data.grid import Block, Grid, Rows
from leastwise.data.sheets import UNSAVED, Sheet, cell_text, fill_merged, is_percentage_format, percentage
from leastwise.limits import enforce
from leastwise.progress import advance

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,12})"[^<>]*(?<!/)>')
_EMPTY_CELL = re.compile(rb"<(?:\w+:)?c [^<>]*/>")
_REFERENCE = re.compile(rb'(?:(?<= r=")|(?<= ref=")|(?<=\d:))([A-Z]{0,3})(\d{1,12})(?=[":])')
_BUILT_IN_PERCENTAGES = {"9", "10"}
_SMALL_AREA = 500_000  # cells; calamine holds a sheet as a full rectangle, however few of them are filled
_BLOCK_ROWS = 50_000


def read_xlsx(archive: zipfile.ZipFile, content: bytes) -> dict[str, Sheet]:
    paths = _sheet_paths(archive)
    sources = {path: archive.read(path) for path in paths.values()}
    if closed := {path: _without_gaps(xml) for path, xml in sources.items() if _is_sparse(xml)}:
        sources |= closed
        content = _repacked(archive, closed)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    styles = _percentage_styles(archive)
    # A program that does not work formulas out may store 0 for each, and ask for them to be worked out on opening.
    is_stale = bool(re.search(rb'fullCalcOnLoad="(?:1|true)"', archive.read(_path_of(archive, "workbook.xml"))))
    return {
        about.name: _sheet(book.get_sheet_by_name(about.name), sources.pop(paths[about.name]), styles, is_stale)
        for about in book.sheets_metadata
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet
    }


def _path_of(archive: zipfile.ZipFile, ending: str) -> str:
    return next((path for path in archive.namelist() if path.lower().endswith(ending.lower())), "")


def _parsed(archive: zipfile.ZipFile, ending: str) -> ElementTree.Element:
    return ElementTree.fromstring(archive.read(_path_of(archive, ending)))


def _sheet_paths(archive: zipfile.ZipFile) -> dict[str, str]:
    targets = {link.get("Id"): link.get("Target", "") for link in _parsed(archive, "workbook.xml.rels")}
    paths = {}
    for sheet in _parsed(archive, "workbook.xml").iterfind(".//{*}sheet"):
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        if link:
            paths[sheet.get("name", "")] = _path_of(archive, targets[link].lstrip("./"))
    return paths


def _percentage_styles(archive: zipfile.ZipFile) -> list[int]:
    if not _path_of(archive, "styles.xml"):
        return []
    styles = _parsed(archive, "styles.xml")
    own = {form.get("numFmtId"): form.get("formatCode", "") for form in styles.iterfind("{*}numFmts/*")}
    forms = [style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/*")]
    return [
        place
        for place, form in enumerate(forms)
        if (is_percentage_format(own[form]) if form in own else form in _BUILT_IN_PERCENTAGES)
    ]


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _column_letters(number: int) -> bytes:
    return _column_letters((number - 1) // 26) + bytes([ord("A") + (number - 1) % 26]) if number else b""


def _is_sparse(xml: bytes) -> bool:
    width = max(map(_column_number, set(re.findall(rb' r="([A-Z]{1,3})', xml))), default=1)
    height = max(map(int, set(re.findall(rb' r="[A-Z]{0,3}(\d{4,12})"', xml))), default=1000)
    filled = xml.count(b"c>")
    enforce("sheet_cells", filled)
    return width * height > max(_SMALL_AREA, 2 * filled)


def _closing_up(used: Iterable[int]) -> Callable[[int], int]:
    """New numbers for rows or columns, which leave at most one empty between any two that are used."""
    olds = [0, *sorted(used)]
    news = list(accumulate((min(later - earlier, 2) for earlier, later in pairwise(olds)), initial=0))

    def renumbered(old: int) -> int:
        place = bisect_right(olds, old) - 1
        return news[place] if olds[place] == old else news[place] + 1

    return renumbered


def _without_gaps(xml: bytes) -> bytes:
    cells = _FILLED_CELL.findall(xml)
    rows, columns = {int(row) for _, row in cells}, set(map(_column_number, {letters for letters, _ in cells}))
    new_row, new_column = _closing_up(rows), _closing_up(columns)
    enforce("sheet_cells", new_row(max(rows, default=0)) * new_column(max(columns, default=0)))

    def moved(reference: re.Match[bytes]) -> bytes:
        return b"%s%d" % (_column_letters(new_column(_column_number(reference[1]))), new_row(int(reference[2])))

    def with_new_references(tag: re.Match[bytes]) -> bytes:
        return _REFERENCE.sub(moved, tag[0])

    return re.sub(rb'<[^<>]* r(?:ef)?="[^<>]*>', with_new_references, _EMPTY_CELL.sub(b"", xml))


def _repacked(archive: zipfile.ZipFile, changed: dict[str, bytes]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as copy:
        for path in dict.fromkeys(archive.namelist()):
            copy.writestr(path, changed.get(path) or archive.read(path))
    return output.getvalue()


def _sheet(source: CalamineSheet, xml: bytes, percentage_styles: list[int], is_stale: bool) -> Sheet:
    values = source.to_python(skip_empty_area=False)
    for row, column in _styled(xml, percentage_styles):
        share = values[row][column] if row < len(values) and column < len(values[row]) else None
        if isinstance(share, float):
            values[row][column] = percentage(share)
    rows: Rows = []
    for start in range(0, len(values), _BLOCK_ROWS):
        advance("reading", start / len(values) / 3)
        block = values[start : start + _BLOCK_ROWS]
        rows += [[cell if isinstance(cell, str) else cell_text(cell) for cell in row] for row in block]
    for row, column in _unsaved(xml, is_stale):
        rows.extend([] for _ in range(row + 1 - len(rows)))
        rows[row].extend([""] * (column + 1 - len(rows[row])))
        rows[row][column] = UNSAVED
    if b"mergeCell " in xml:
        fill_merged(rows, source.merged_cell_ranges or ())
    grid = Grid.joined(Block.of(rows[start : start + _BLOCK_ROWS]) for start in range(0, len(rows), _BLOCK_ROWS))
    tags = re.findall(rb'row( [^<>]*\bhidden="(?:1|true)"[^<>]*)>', xml) if b"hidden=" in xml else []
    hidden = {
        int(found[1]) - 1 for tag in tags if b"outlineLevel" not in tag and (found := re.search(rb' r="(\d+)', tag))
    }
    every = {int(found[1]) - 1 for tag in tags if (found := re.search(rb' r="(\d+)', tag))}
    filtered = hidden if re.search(rb"autoFilter|tablePart|filterMode", xml if tags else b"") else set()
    return Sheet(grid, filtered, every - filtered)


def _places(tags: Iterable[bytes]) -> Iterator[tuple[int, int]]:
    for tag in tags:
        if found := re.search(rb'\br="([A-Z]{1,3})(\d{1,12})"', tag):
            yield int(found[2]) - 1, _column_number(found[1]) - 1


def _styled(xml: bytes, styles: list[int]) -> Iterator[tuple[int, int]]:
    any_style = "|".join(map(str, styles)).encode()
    return _places(re.findall(rb'c ((?:[^<>]* )?s="(?:%s)"[^<>]*)>' % any_style, xml) if styles else ())


def _unsaved(xml: bytes, is_stale: bool) -> Iterator[tuple[int, int]]:
    """The cells that hold a formula and no result. One whose result is an empty text says so."""
    if b"f>" not in xml:
        return _places(())
    xml = re.sub(rb"<(/?)\w+:", rb"<\1", xml) if b":c>" in xml else xml
    formulas = re.findall(rb"<c ([^<>]*)>\s*<f\b[^<>]*>(?:[^<>]*</f>)?\s*(?:<v>([^<>]*))?", xml)
    all_zero = is_stale and all(value in (b"", b"0") for _, value in formulas)
    return _places(tag for tag, value in formulas if (all_zero or not value) and b't="str"' not in tag)
