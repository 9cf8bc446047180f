import datetime
import io
import random
import re
import time
import zipfile
from fractions import Fraction

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

from leastwise.data.reader import ReadOptions, read_bytes
from leastwise.problems import LeastwiseError
from support import chosen

ROWS = [["x", "y"], [1, 2], [2, 4], [3, 5], [4, 8]]
PAIRS = [tuple(row) for row in ROWS[1:]]


def pairs(content, *names, **options):
    data = chosen(read_bytes(content, ReadOptions(**options)), *names)
    return list(zip(data.x, data.y, strict=True))


def saved(book):
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()


def xlsx(rows=ROWS):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book, book.active


def rewritten(content, change):
    source, output = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    with zipfile.ZipFile(output, "w") as copy:
        for path in source.namelist():
            copy.writestr(path, change(source.read(path)) if "worksheets/" in path else source.read(path))
    return output.getvalue()


def xls(rows=ROWS, form="General"):
    book = xlwt.Workbook()
    sheet = book.add_sheet("s")
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            if cell is not None:
                sheet.write(r, c, cell, xlwt.easyxf(num_format_str=form if c else "General"))
    return book, sheet


def ods(*rows):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="s")
    for cells, attributes in [([{"text": "x"}, {"text": "y"}], {}), *rows]:
        sheet.addElement(row := table.TableRow(**attributes))
        for cell in cells:
            row.addElement(element := table.TableCell(**{key: value for key, value in cell.items() if key != "text"}))
            if "text" in cell:
                element.addElement(text.P(text=cell["text"]))
    book.spreadsheet.addElement(sheet)
    output = io.BytesIO()
    book.write(output)
    return output.getvalue()


def number(value, kind="float", **more):
    return {"valuetype": kind, "value": value, **more}


SHARES = [["x", "y"], [1, 0.45], [2, 0.07], [3, 1.125]]


@pytest.mark.parametrize(("form", "factor"), [("0%", 100), ("0.0%;[Red]-0.0%", 100), ('0.00"%"', 1), ("0.00\\%", 1)])
def test_a_percentage_is_what_the_cell_shows(form, factor):
    book, sheet = xlsx(SHARES)
    for cell in sheet["B"]:
        cell.number_format = form
    shown = [(x, Fraction(str(y)) * factor) for x, y in SHARES[1:]]
    assert pairs(saved(book)) == pairs(saved(xls(SHARES, form)[0])) == shown


def test_an_open_document_has_percentages_durations_merged_cells_and_filters():
    content = ods(
        ([{"valuetype": "time", "timevalue": "PT30H30M00S", "numberrowsspanned": 2}, number(0.45, "percentage")], {}),
        ([{}, number(0.5, "percentage")], {}),
        ([{"valuetype": "time", "timevalue": "PT01H00M00S"}, number(9, "percentage")], {"visibility": "filter"}),
        ([{"valuetype": "time", "timevalue": "PT02H00M00S"}, number(0.07, "percentage")], {}),
        ([{"numbercolumnsrepeated": 1024}], {"numberrowsrepeated": 1_048_000}),
        ([{"numbercolumnsrepeated": 51}, {"text": "stray"}], {}),
    )
    assert pairs(content) == [(30.5, 45), (30.5, 50), (2, 7)]


def test_a_cell_merged_over_rows_belongs_to_each():
    rows = [["x", "y"], [1, 2], [None, 3], [2, 5], [None, 6]]
    book, sheet = xlsx(rows)
    old, old_sheet = xls(rows)
    for row in (1, 3):
        sheet.merge_cells(f"A{row + 1}:A{row + 2}")
        old_sheet.merge(row, row + 1, 0, 0)
    assert pairs(saved(book)) == pairs(saved(old)) == [(1, 2), (1, 3), (2, 5), (2, 6)]


def test_headings_may_be_merged_either_way():
    book, sheet = xlsx([["Report"], ["Year", "Sales"], [None, "Home", "Export"], [2020, 5, 7], [2021, 6, 9]])
    for cells in ("A1:C1", "A2:A3", "B2:C2"):
        sheet.merge_cells(cells)
    assert pairs(saved(book), ["Year"], "Export") == [(2020, 7), (2021, 9)]


def test_rows_that_a_filter_hides_are_left_out_and_named():
    book, sheet = xlsx([["tree", "x", "y"], ["oak", 1, 2], ["pine", 2, 40], ["oak", 3, 5], ["ash", 4, 8]])
    sheet.row_dimensions[3].hidden = True
    assert ("folded", {"count": 1}) in read_bytes(saved(book)).notes
    assert len(pairs(saved(book))) == 4
    sheet.auto_filter.ref = "A1:C5"
    read = read_bytes(saved(book))
    assert [(skip.row, skip.text) for skip in chosen(read).skipped] == [(2, "hidden by the filter")]
    assert read.columns[0].cells.variable.levels == ("ash", "oak")


@pytest.mark.parametrize("form", ["[h]:mm:ss", "h:mm", "h:mm:ss"])
def test_a_duration_over_a_day_is_no_date(form):
    rows = [["x", "y"], [1, 0.25], [2, 1.0], [3, 1.5], [4, 2.125]]
    book, sheet = xlsx(rows)
    for cell in sheet["B"]:
        cell.number_format = form
    assert pairs(saved(book)) == pairs(saved(xls(rows, form)[0])) == [(1, 6), (2, 24), (3, 36), (4, 51)]


def test_times_of_day_and_dates_with_times():
    day = datetime.datetime(2024, 3, 4)
    rows = [["x", "y"], [day, datetime.time(9, 30)], [day + datetime.timedelta(hours=36), datetime.time(14)]]
    assert pairs(saved(xlsx(rows)[0])) == [(0, 9.5), (1.5, 14)]


@pytest.mark.parametrize("stored", [b"<v />", b"<v>0</v>", b""])
def test_formulas_with_no_stored_value_are_named(stored):
    book, _ = xlsx([["x", "y", "z"], *([x, y, f"=B{x + 1}*2"] for x, y in PAIRS)])
    content = rewritten(saved(book), lambda xml: re.sub(rb"<v ?/>|<v></v>", stored, xml))
    assert pairs(content, ["x"], "y") == PAIRS
    with pytest.raises(LeastwiseError, match='"z" has formulas whose results are not stored'):
        pairs(content, ["x"], "z")


def test_formulas_with_stored_values_are_values():
    book, _ = xlsx([["x", "y"], *([x, f"={y}"] for x, y in PAIRS)])
    content = rewritten(saved(book), lambda xml: re.sub(rb"(\d)</f>(<v ?/>|<v></v>)", rb"\1</f><v>\1</v>", xml))
    assert pairs(content) == PAIRS


@pytest.mark.parametrize("stray", ["AZ1048576", "XFD1048576", "XFD2", "A1048576"])
def test_a_stray_cell_far_away_costs_nothing(stray):
    book, sheet = xlsx([["x", "y"], [1, 0.02], [None, 0.04], [3, 0.05], [4, 0.08]])
    sheet[stray] = "oops"
    sheet.merge_cells("A2:A3")
    for row in range(2, 6):
        sheet.cell(row, 2).number_format = "0%"
    content, start = saved(book), time.process_time()
    assert pairs(content) == [(1, 2), (1, 4), (3, 5), (4, 8)]
    assert time.process_time() - start < 1


def test_cells_scattered_too_widely_are_refused():
    book, sheet = xlsx([])
    for place in range(1, 4000):
        sheet.cell(place, place, 1)
    with pytest.raises(LeastwiseError, match="spans more than"):
        read_bytes(saved(book))


@pytest.mark.parametrize(
    "make", [lambda: saved(xlsx()[0]), lambda: saved(xls()[0]), lambda: ods(([number(1)] * 2, {}))]
)
def test_a_workbook_with_bytes_missing_or_changed_is_read_or_refused(make):
    content, chance, reasons = make(), random.Random(1), set()
    for _ in range(60):
        start = chance.randrange(8, len(content))
        damaged = content[:start] + chance.choice([b"", b"\xff\x00"]) + content[start + chance.choice([2, 50, 10**6]) :]
        try:
            read_bytes(damaged)
        except LeastwiseError as problem:
            reasons.add(problem.reason)
    assert "bad_workbook" in reasons


def test_a_sheet_cut_short_inside_a_sound_archive_is_refused():
    content = rewritten(saved(xlsx()[0]), lambda xml: xml[: xml.index(b'<row r="5"')])
    with pytest.raises(LeastwiseError, match="damaged"):
        read_bytes(content)


def test_the_columns_asked_for_tell_which_sheet_is_meant():
    book, _ = xlsx()
    other = book.create_sheet("other")
    for row in [["a", "b"], [1, 7], [2, 9], [3, 10]]:
        other.append(row)
    assert pairs(saved(book), ["a"], "b", columns=("a", "b")) == [(1, 7), (2, 9), (3, 10)]


def test_one_of_a_sheets_tables_is_chosen_by_its_number():
    content = saved(xlsx([*ROWS, [], ["a", "b"], [1, 7], [2, 9], [3, 10]])[0])
    with pytest.raises(LeastwiseError, match=r'"Sheet, table 2" \(with a, b\)'):
        read_bytes(content)
    assert pairs(content, sheet="Sheet, table 2") == pairs(content, sheet="2") == [(1, 7), (2, 9), (3, 10)]
