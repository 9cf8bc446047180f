"""Tables in and out, from the command line."""

import csv
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

import leastwise
from leastwise_assistant.cli.main import run
from support import CSV, X, Y


@pytest.fixture
def predict(capsys):
    def predicted(new, *options, data=CSV):
        Path("data.csv").write_text(data, encoding="utf-8")
        Path("new.csv").write_text(new, encoding="utf-8")
        status = run(["predict", "data.csv", "--from", "new.csv", *options])
        printed = capsys.readouterr()
        return printed.err if status else list(csv.DictReader(printed.out.splitlines()))

    return predicted


def numbers(row, *names):
    return [float(row[name]) for name in names]


def test_each_new_row_keeps_its_cells_and_gains_its_estimate_ranges_and_warnings(predict):
    near, far = predict("id,Salesmen,note\n007,9,=1+1\n008,40,\n")
    (wanted,) = leastwise.predict(X, Y, at=9).estimates
    assert (near["id"], near["note"], near["warnings"]) == ("007", "'=1+1", "")
    assert numbers(near, "estimated sold") == pytest.approx([wanted.y])
    assert numbers(near, "mean low (95%)", "mean high (95%)") == pytest.approx(wanted.mean_interval)
    assert numbers(near, "single low (95%)", "single high (95%)") == pytest.approx(wanted.single_interval)
    assert "far outside the data" in far["warnings"]


def test_x_is_solved_for_with_every_solution_and_no_cap(predict):
    assert len(predict("sold\n" + "".join(f"{90 + k / 10}\n" for k in range(300)))) == 300
    rows = predict("y\n5\n50\n", "--model", "quadratic", data="x,y\n1,0\n2,5\n3,8\n4,9\n5,8\n6,5\n")
    assert [(row["y"], row["estimated x"]) for row in rows] == [("5", "2"), ("5", "6"), ("50", "")]
    assert "never reaches" in rows[2]["warnings"]


def test_a_row_that_cannot_be_answered_says_why_and_keeps_its_place(predict):
    data = "x,g,y\n1,a,2\n2,b,7\n3,a,6\n4,b,12\n5,a,9\n"
    rows = predict("g,x\nB,2\nc,3\na,\na,<5\nb,4\na,1\n", "--formula", "y ~ x + g", data=data)
    assert [bool(row["estimated y"]) for row in rows] == [True, False, False, False, True, True]
    assert all(words in row["warnings"] for words, row in zip(('"c"', "No x", "<5"), rows[1:], strict=False))


def test_dates_are_read_in_the_datas_own_order_and_written_as_dates(predict):
    data = "day,level\n01/03/2024,10\n11/03/2024,20\n21/03/2024,30.5\n31/03/2024,40\n"
    (row,) = predict("day\n05/04/2024\n", data=data)
    assert float(row["estimated level"]) == pytest.approx(45.225)
    predict("level\n25.125\n", "-o", "out.xlsx", data=data)
    assert openpyxl.load_workbook("out.xlsx").active["B2"].value == datetime(2024, 3, 16)


@pytest.mark.parametrize(
    ("new", "words"),
    [
        ("staff\n3\n4\n", 'need the columns "mass (kg)"'),
        ("id,mass\na,1,250\n", "more cells"),
        ("mass (g)\n300\n400\n", "same unit"),
        ("mass\n3 lb\n4 lb\n", "same unit"),
    ],
)
def test_new_rows_of_something_else_are_refused(predict, new, words):
    assert words in predict(new, data="mass (kg),cost\n1,3\n2,5\n3,8\n")


@pytest.mark.parametrize("name", ["data.csv", "new.csv"])
def test_neither_source_is_written_over(predict, name):
    assert "will not write over" in predict("salesmen\n9\n10\n", "-o", name, "--force")


def test_a_workbook_holds_numbers_as_numbers_and_text_as_text():
    Path("d.csv").write_text("=x(),kind,y\n1,=A1,2\n2,@b,7\n3,=A1,6\n4,@b,12\n5,=A1,9\n")
    for name in ("out.xlsx", "out.csv"):
        assert run(["report", "d.csv", "--x", "=x()", "--x", "kind", "--y", "y", "-o", name]) == 0
    book = openpyxl.load_workbook("out.xlsx")
    assert book.sheetnames == ["Data", "Coefficients"]
    assert [(cell.value, cell.data_type) for cell in book["Data"][2][:3]] == [(1, "n"), ("=A1", "s"), (2, "n")]
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    assert [row[1] for row in csv.reader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines())][1:3] == [
        "'=A1",
        "'@b",
    ]


def test_a_csv_holds_the_predictions_that_were_asked_for_unless_told_otherwise():
    Path("d.csv").write_text(CSV)
    run(["report", "d.csv", "--at", "9", "-o", "asked.csv"])
    run(["report", "d.csv", "--at", "9", "-o", "all.csv", "--content", "data"])
    assert [len(Path(name).read_text(encoding="utf-8").splitlines()) for name in ("asked.csv", "all.csv")] == [2, 7]


@pytest.mark.parametrize(
    ("new", "wanted"),
    [
        ("Plate 7, read on Monday\n\nwell,salesmen\nA1,\nA2,4\nA3,OVER\n", [None, 4, None]),
        ("\ufeffid;salesmen\r\na;4,5\r\nTotal;4,5\r\n", [4.5, 4.5]),
        ("salesmen\n4,5\n\n6\n", [4.5, 6]),
        ("id\tsalesmen\tsold\na, b\t4\t\nc\t5\t120\n", [4, 5]),
        ("4\n5\n", [4, 5]),
    ],
)
def test_no_new_row_is_lost_however_the_file_was_saved(predict, new, wanted):
    found = [float(row["estimated sold"] or "nan") for row in predict(new)]
    line = [float("nan") if x is None else 9197 / 178 + 741 / 89 * x for x in wanted]
    assert found == pytest.approx(line, nan_ok=True)


def test_new_rows_may_hold_only_words_or_months(predict):
    rows = predict("g\nb\na\n", data="g,y\na,1\na,3\nb,10\nb,12\n")
    assert [row["estimated y"] for row in rows] == ["11", "2"]
    rows = predict("month\nJan 2025\nFeb 2025\n", data="month,y\nOct 2024,1\nNov 2024,2\nDec 2024,3\n")
    assert [row["estimated y"] for row in rows] == ["4", "5"]


def test_new_rows_are_found_on_the_sheet_of_a_workbook_that_has_their_headings(capsys):
    Path("data.csv").write_text("day,dose,y\n2024-03-01,1,2\n2024-03-02,3,7\n2024-03-03,2,6\n2024-03-04,5,13\n")
    book = openpyxl.Workbook()
    book.active.append(["read me"])
    for row in (["id", "day", "dose"], ["007", datetime(2024, 3, 5), 1.25]):
        (book["new"] if "new" in book else book.create_sheet("new")).append(row)
    book.save("new.xlsx")
    assert run(["predict", "data.csv", "--formula", "y ~ day + dose", "--from", "new.xlsx"]) == 0
    (row,) = csv.DictReader(capsys.readouterr().out.splitlines())
    assert (row["id"], row["day"][:10], float(row["estimated y"])) == ("007", "2024-03-05", pytest.approx(6.5))
