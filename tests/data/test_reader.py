import datetime
import io
import zipfile
from fractions import Fraction

import openpyxl
import pandas
import pytest
import xlwt

from leastwise.data.dataset import Dataset
from leastwise.data.reader import ReadOptions, read_bytes, read_text, read_values
from leastwise.data.values import read_value
from leastwise.problems import LeastwiseError
from support import chosen

ROWS = [(1200, "1480.5"), (1350, "1622.25"), (1900, "2310"), (2400, "2975.75")]


def pairs(table, *names):
    data = chosen(table, *names)
    return [(x, y) for x, y in zip(data.x, data.y, strict=True)]


def expected(rows=ROWS):
    return [(Fraction(x), Fraction(y)) for x, y in rows]


def lines(template, separator="\n", decimal="."):
    def grouped(value):
        return f"{float(value):,.2f}".translate(str.maketrans(",.", ".,") if decimal == "," else {})

    return separator.join(
        template.format(x=x, y=y.replace(".", decimal), gx=grouped(x), gy=grouped(y)) for x, y in ROWS
    )


@pytest.mark.parametrize(
    "text",
    [
        "size,rent\n" + lines("{x},{y}"),
        "size,rent\r" + lines("{x},{y}", "\r"),
        "size\trent\r\n" + lines("{x}\t{gy}", "\r\n"),
        "size;rent\n" + lines("{x};{y}", decimal=","),
        "size;rent\n" + lines("{gx};{gy} €", decimal=","),
        "size,rent\n" + lines('"{gx}","${gy}"'),
        "sep=;\nsize;rent\n" + lines("{x};{y}"),
        "| size | rent |\n|---|--:|\n" + lines("| {x} | {y} |"),
        "floor size   monthly rent\n" + lines("  {x}       {y}"),
        lines("{x} {y}"),
        lines("{x} {gy}"),
        lines("{x}, {y}"),
        "Rents in town,,\nsurveyed in spring,,\n,,\n,size,rent\n,sq ft,$\n" + lines(",{x},{y}", "\n,,\n"),
        "size,rent\n" + lines("{x},{y}") + "\nTotal,8388.5\nSource: our own survey",
        "size,rent\n" + lines("{x},{y}") + "\n6850,8388.5",
        "flat,size,rent\n" + lines("Elm,{x},{y}") + "\nAverage,1712.5,2097.125",
        ",size,rent\n" + "\n".join(f"{i},{x},{y}" for i, (x, y) in enumerate(ROWS)),
        "size,rent\n" + lines("{x} sq ft,{y} USD"),
        "size," + lines("{x}", ",") + "\nrent," + lines("{y}", ","),
        lines("{x}", "\t") + "\n" + lines("{y}", "\t"),
        "Rents by town,(units)\ntown,2023,2024\n" + lines("Elm,{x},{y}"),
        "size\trent\n" + "\n".join(f'"{i}"\t{x}\t{y}' for i, (x, y) in enumerate(ROWS, 1)),
        "flat,size,rent\n" + lines("Elm,{x},{y}") + "\n,6850,8388.49\n,1712.5,2097.1",
        "owner,size,rent\n" + lines("Ann,{x},{y}").replace("Ann,2400", "Max,2400"),
        "|size|rent|\n|-|-|\n" + lines("|{x}|{y}|"),
        "Sample rate,100\nChannels,2\nsize,v\n" + lines("{x},{y}"),
        "week,rent\n" + lines("Week {x},{y}"),
        "size,rent\n" + lines("{x},{y}").replace("1350", "１３５０"),
    ],
)
def test_a_table_saved_another_way_reads_the_same(text):
    assert pairs(read_text(text)) == expected()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_survive_any_usual_encoding(encoding):
    table = read_bytes(("Größe;Miete (€)\n" + lines("{x};{y}")).encode(encoding))
    assert [column.name for column in table.columns] == ["Größe", "Miete (€)"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["(12)", "−3", "$(4.50)", "5-"], [-12, -3, -4.5, -5]),
        (["1 234,5", "2 000", "7"], [1234.5, 2000, 7]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["45%", "7.5 %"], [45, 7.5]),
        (["$80k", "$1.2M", "$950"], [80_000, 1_200_000, 950]),
        (["800", "950", "1.1K"], [800, 950, 1100]),
        (["950000", "1.1M"], [950_000, 1_100_000]),
        (["50", "7O", "80"], [50, None, 80]),
        (["2008/09", "2009/10"], [2008, 2009]),
        (["Mar", "Jan", "Sep", "May"], [3, 1, 9, 5]),
        (["1st", "2nd", "3rd", "10th"], [1, 2, 3, 10]),
        (["1 apple", "5 apples"], [1, 5]),
        (["300 K", "310 K"], [300, 310]),
        (["3,217", "0,5"], [3.217, 0.5]),
        (["3,217", "12"], [3217, 12]),
        (["1.5e3", "2E-2", ".5"], [1500, 0.02, 0.5]),
        (["0", "", "n/a", "#DIV/0!", "2"], [0, None, None, None, 2]),
        (["Nov", "December", "jan", "Feb"], [11, 12, 13, 14]),
        (["Feb", "Jan", "Dec"], [14, 13, 12]),
        (["March", "January", "February"], [3, 1, 2]),
    ],
)
def test_a_column_has_one_format(cells, values):
    assert [None if value is None else float(value) for value in read_values("c", cells).values()] == values


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["2024-02-27", "2024-03-01"], 3),
        (["27/02/2024", "01/03/2024"], 3),
        (["02/27/24", "03/01/24"], 3),
        (["01.02.2024", "01.03.2024"], 29),
        (["27 Feb 2024", "Fri, March 1st, 2024"], 3),
        (["27-Feb-24", "1-Mar-24"], 3),
        (["2024-02-27 06:00", "2024-02-27 6:00 PM"], Fraction(1, 2)),
        (["2024-02-27T00:00:00Z", "2024-02-27T08:00:00+02:00"], Fraction(1, 4)),
        (["20240227", "20240301"], 3),
        (["45349", "45352"], 3),
    ],
)
def test_dates_count_days_from_the_earliest(cells, days):
    table = read_text("date\tv\n" + "".join(f"{cell}\t{value}\n" for cell, value in zip(cells, (1, 5), strict=True)))
    assert pairs(table) == [(0, 1), (days, 5)]


@pytest.mark.parametrize(
    "cells",
    [["1st", "2nd", "3rd", "Crew"], ["2WD", "4WD", "FWD"], ["2 doors", "4 wheels"], ["7A", "7B"], ["8X", "9Y"]],
)
def test_words_that_start_with_a_number_are_levels(cells):
    assert read_values("c", cells * 2).cells.variable.levels == tuple(cells)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_table_of_words_alone_is_read_if_they_repeat(separator):
    text = "Trial\ngroup,cured\n" + "drug,yes\ndrug,no\nnone,no\n" * 2 + "\nSource: us"
    group, cured = read_text(text.replace(",", separator)).columns
    assert (group.name, group.cells.variable.levels, cured.cells.values()) == ("group", ("drug", "none"), [1, 0, 0] * 2)


def test_a_lone_minus_sign_does_not_make_utf_8_look_like_another_encoding():
    content = "date,visits\n2024-01-05,10.5\n2024-01-07,−14\n2024-01-09,1900.25\n".encode()
    assert pairs(read_bytes(content)) == expected([(0, "10.5"), (2, -14), (4, "1900.25")])


def test_months_with_years_count_from_the_first_january():
    assert pairs(read_text("m;v\n12.2023;1\n01.2024;2")) == [(12, 1), (13, 2)]
    assert pairs(read_text("m,v\nQ4 2023,1\nQ1 2024,2")) == [(10, 1), (13, 2)]
    assert pairs(read_text("m,v\nNov 2023,1\n2024-02,2\nMar-24,4")) == [(11, 1), (14, 2), (15, 4)]


@pytest.mark.parametrize(
    ("text", "option", "settled"),
    [
        ("d,v\n01/02/2024,1\n03/02/2024,2", ReadOptions(date_order="dmy"), [(0, 1), (2, 2)]),
        ("d,v\n24/01/15,1\n24/01/17,2", ReadOptions(date_order="ymd"), [(0, 1), (2, 2)]),
        ("a;b\n1.750;2\n2.100;3", ReadOptions(decimal="comma"), [(1750, 2), (2100, 3)]),
        ("a;b\n1.5;2\n2,5;3\n4,5;4", ReadOptions(decimal="comma"), [("2.5", 3), ("4.5", 4)]),
    ],
)
def test_two_readings_are_refused_until_an_option_settles_them(text, option, settled):
    with pytest.raises(LeastwiseError) as refusal:
        pairs(read_text(text))
    assert refusal.value.code == "ambiguous_table"
    assert "--d" in refusal.value.message("shell")
    assert pairs(read_text(text, option)) == expected(settled)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a,b\n1,900\n2,1,250\n3,1,400", "spilled_row"),
        ("a,b\n1,5 kg\n2,300 g", "mixed_units"),
        ("a,b (cm)\n1,150\n2,160\n3,170 m", "mixed_units"),
        ("a,b\n1,5 mW\n2,1 MW", "mixed_units"),
        ("a,b\n1,45%\n2,0.5\n3,60%", "some_units"),
        ("a,b\nJan-15,10\nJan-16,20", "day_or_year"),
        ("a,b\n1/5,10\n1/12,20\n1/19,25", "day_or_fraction"),
        ("a,b\n120/80,10\n135/90,20", "text_column"),
        ("size\tscore\n19\t47\t3\n24\t52\t5\n31\t58\t4", "unnamed_column"),
        ('{"x": [1, 2], "y": [3, 4]}', "not_a_table"),
        ('a,b,c\n1,2,x\n2,4,"big\n3,7,x\n4,8,x', "open_quote"),
        ('a,b,c\n1,2,x\n2,4,"\n3,7,"\n4,8,x', "open_quote"),
        ("a,b,c\n1,2,3\n4,5,7", "which_columns"),
        ("a,b\nred,1\nblue,2", "too_few_columns"),
        ("just words\nand more", "no_numbers"),
        (" \n", "empty_table"),
        ("a,b\n1,1e101\n2,3", "number_size"),
        ("a,b\n1," + "1" * 41 + "\n2,3", "too_many_digits"),
    ],
)
def test_a_table_that_cannot_be_used_names_the_cause(text, reason):
    with pytest.raises(LeastwiseError) as refusal:
        pairs(read_text(text))
    assert refusal.value.reason == reason


def test_skipped_rows_keep_their_numbers_even_at_the_top():
    data = chosen(read_text("x,y\n1,\n2,oops\n3,4\n4,6\n5,n/a\n6,9"))
    assert [(skip.row, skip.text) for skip in data.skipped] == [(1, ""), (2, "oops"), (5, "n/a")]
    assert [data.row_number(index) for index in range(data.n)] == [3, 4, 6]


def test_columns_are_found_whatever_their_case_spacing_and_unit():
    table = read_text(" Floor  Area (m²),Rooms,RENT\n50,2,700\n60,3,820")
    assert pairs(table, ["floor_area"], "rent") == [(50, 700), (60, 820)]


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), ("\t", ".")])
def test_a_long_file_is_read_as_exactly_as_a_short_one(separator, mark):
    values = [(Fraction(i), Fraction(i * 7919 % 100_003, 100)) for i in range(30_000)]
    cells = [[str(x), f"{float(y):g}".replace(".", mark)] for x, y in values]
    odd = {20_000: (f"1{mark}5e-20", Fraction(15, 10**21)), 21_000: ("(7)", -7), 22_000: ("9" * 30, 10**30 - 1)}
    for row, (cell, value) in odd.items():
        cells[row][1], values[row] = cell, (row, value)
    cells[25_000][1] = "n/a"
    text = "\n".join(map(separator.join, [["Title"], ["x", "y"], *cells, [], ["Total", "5"]]))
    assert pairs(read_text(text)) == values[:25_000] + values[25_001:]


@pytest.mark.parametrize(
    ("separator", "oddity", "outcome"),
    [
        (";", "6;1.250;", "which_mark"),
        (",", "5,1,,,250", "spilled_row"),
        (",", '5,1,12" pipe', None),
        (",", '5,1,"big', "open_quote"),
    ],
)
@pytest.mark.parametrize("size", [400, 30_000])
def test_an_oddity_far_down_a_long_file_is_treated_as_in_a_short_one(size, separator, oddity, outcome):
    rows = [separator.join(row) for row in [("x", "y", "note"), *((str(i), str(i % 97), "ok") for i in range(size))]]
    text = "\n".join([*rows[:-5], oddity, *rows[-5:]])
    try:
        assert (len(pairs(read_text(text))), outcome) == (size + 1, None)
    except LeastwiseError as problem:
        assert problem.reason == outcome


def test_the_decimal_option_leaves_a_programs_own_numbers_alone():
    assert read_values("c", [1.234, 2.5], ReadOptions(decimal="comma")).values() == [Fraction("1.234"), 2.5]


def save_workbook(sheets):
    book, output = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(output)
    return output.getvalue()


def test_every_kind_of_workbook_reads_the_same(tmp_path):
    rows = [["size", "rent"], *([x, float(y)] for x, y in ROWS)]
    old = xlwt.Workbook()
    sheet = old.add_sheet("rents")
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            sheet.write(r, c, cell)
    old.save("old.xls")
    pandas.DataFrame(rows[1:], columns=rows[0]).to_excel("open.ods", index=False)
    for content in (
        save_workbook({"s": rows}),
        (tmp_path / "old.xls").read_bytes(),
        (tmp_path / "open.ods").read_bytes(),
    ):
        assert pairs(read_bytes(content)) == expected()


def test_a_workbook_gives_dates_and_no_binary_dust():
    rows = [["day", "level"], [datetime.date(2024, 3, 4), 0.1 + 0.2], [datetime.date(2024, 4, 3), 1.234]]
    assert pairs(read_bytes(save_workbook({"s": rows}))) == expected([(0, "0.3"), (30, "1.234")])


@pytest.mark.parametrize("sizes", [[1, 2, 3], [1.5, 2.5, 3.125]])
@pytest.mark.parametrize("first", ["950", 950])
def test_a_point_in_a_workbooks_text_cell_is_in_doubt_whatever_numbers_are_stored_beside_it(sizes, first):
    content = save_workbook({"s": [["size", "rent"], *zip(sizes, [first, "1.210", "1.388"], strict=True)]})
    with pytest.raises(LeastwiseError, match="decimals or thousands"):
        pairs(read_bytes(content))
    for decimal, rents in (("comma", [950, 1210, 1388]), ("point", [950, "1.21", "1.388"])):
        assert pairs(read_bytes(content, ReadOptions(decimal=decimal))) == expected(zip(sizes, rents, strict=True))


def test_stored_numbers_and_text_with_decimal_commas_share_a_column():
    mixed, meant = [2.5, "3,75", 1.234, "1.234"], [2.5, 3.75, Fraction("1.234"), 1234]
    assert read_values("c", mixed).values() == meant
    assert [y for _, y in pairs(read_bytes(save_workbook({"s": [["n", "c"], *enumerate(mixed)]})))] == meant


def test_several_sheets_with_data_need_a_choice():
    content = save_workbook({"notes": [["read me"]], "north": [[1, 2], [2, 5]], "south": [[1, 7], [2, 9]]})
    with pytest.raises(LeastwiseError, match='"north" and "south"'):
        read_bytes(content)
    assert pairs(read_bytes(content, ReadOptions(sheet="South"))) == [(1, 7), (2, 9)]


@pytest.mark.parametrize(("name", "advice"), [("letter.txt", "not a workbook"), ("data.csv", "Unpack it")])
def test_a_zip_that_is_no_workbook_is_named_as_such(name, advice):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr(name, "hello")
    with pytest.raises(LeastwiseError, match=advice):
        read_bytes(output.getvalue())


@pytest.mark.parametrize("cells", [["Nov 2023", "Apr 2024"], ["2023-11-01", "2024-04-01"]])
def test_a_year_is_not_taken_for_a_count_of_months_or_days(cells):
    data = Dataset.of([read_values("when", cells)], read_values("y", [1, 2]))
    assert read_value("400", data.x_variable, data.x) == 400
    with pytest.raises(LeastwiseError, match="It should be a"):
        read_value("2025", data.x_variable, data.x)
