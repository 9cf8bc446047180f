"""A long file is read as a short one is, however its cells are cut and converted."""

import csv
import io
from fractions import Fraction

import numpy as np
import pandas
import polars
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leastwise.data import delimited
from leastwise.data.dates import read_moment
from leastwise.data.grid import Grid
from leastwise.data.numbers import read_number
from leastwise.data.reader import read_bytes, read_text, read_values
from leastwise.data.table import Series
from leastwise.problems import LeastwiseError
from leastwise.progress import Stopped, watching

ODD_CELLS = [
    '"10"',
    ' "10"',
    " 7 ",
    "",
    "n/a",
    "oops",
    '12" pipe',
    '"a, b"',
    '"two\nlines"',
    '"say ""hi"""',
    "(3)",
    "é",
]
ODD_CELLS += ["1e3", "-0.5", "7.1 b", "633*", "$5", "1/2", "9" * 25, "2024-01-05", "#DIV/0!", "-999", '"1,250"', "１２"]


def contents(text, rows):
    try:
        table = read_text(text)
    except LeastwiseError as problem:
        return problem.reason
    columns = [column if isinstance(column, Series) else column.cells or column.problem for column in table.columns]
    return [
        column.reason if isinstance(column, LeastwiseError) else (column.variable, [column[row] for row in rows(table)])
        for column in columns
    ]


@settings(max_examples=60, deadline=None)
@given(st.lists(st.lists(st.sampled_from(ODD_CELLS), min_size=2, max_size=2), max_size=3), st.sampled_from(",;\t"))
def test_odd_rows_read_alike_at_the_top_of_a_short_file_and_deep_in_a_long_one(odd, separator):
    header = [separator.join(["x", "y", "group"])]
    plain = [separator.join([str(row), f"{row * 7 % 10}.5", "ab"[row % 2]]) for row in range(10)]
    odd = [separator.join(["5", *cells]) for cells in odd]
    short = contents("\n".join(header + odd + plain), lambda _: range(len(odd) + 10))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_BLOCK_BYTES", 997)
        long = contents("\n".join(header + plain * 250 + odd + plain), lambda table: range(2500, table.size))
    assert long == short


@given(st.text('15a ,,""\n\n', max_size=30))
def test_the_quick_cut_agrees_with_the_csv_module_or_declines(text):
    if block := delimited.cut_regular(text.encode(), ","):
        grid = Grid.joined([block])
        expected = [
            [cell.strip() for cell in row] or [""] for row in csv.reader(io.StringIO(text), skipinitialspace=True)
        ]
        assert [grid.row(place) for place in range(len(grid))] == (expected or [[""]])


FORMS = ["{:f}", "{:,.2f}", "${:,.2f}", "({:.1f})", "{:.3e}", "{:.18E}", "{!r}", "{:+.4f} kg", "{:.0f}%", "{:.25f}"]


@given(st.lists(st.floats(-1e9, 1e9).filter(lambda v: abs(v) > 1e-60), min_size=1, max_size=20), st.sampled_from(FORMS))
def test_a_column_of_numbers_reads_as_its_cells_do_one_by_one(values, form):
    cells = [form.format(value) for value in values]
    assert read_values("c", cells).values() == [read_number(cell).value() for cell in cells]


@given(
    st.lists(st.datetimes().filter(lambda moment: moment.year > 999), min_size=1, max_size=20),
    st.sampled_from(["%Y-%m-%d", "%Y-%m-%dT%H:%M:%S.%f-03:30", "%d %b %Y %I:%M %p", "%a, %B %d, %Y at %H:%M:%S EST"]),
)
def test_a_column_of_dates_reads_as_its_cells_do_one_by_one(moments, form):
    cells = [moment.strftime(form) for moment in moments]
    assert read_values("c", cells).values() == [read_moment(cell).value("dmy") for cell in cells]


@given(
    st.lists(st.floats(-1e20, 1e20).map(lambda v: round(v, 30)) | st.decimals(-99, 99, places=3).map(float), min_size=1)
)
def test_a_float_means_what_it_prints_as_in_a_list_or_an_array(floats):
    meant = [Fraction(repr(value)) for value in floats]
    assert read_values("c", floats).values() == read_values("c", np.array(floats)).values() == meant


@pytest.mark.parametrize(
    ("values", "meant"),
    [
        (np.array([0.1, np.nan, 2.5], dtype=np.float32), ["0.1", None, "2.5"]),
        (np.array([1.5, np.inf, np.nan]), ["1.5", None, None]),
        (np.array([2**63, 1], dtype=np.uint64), [2**63, 1]),
        ([2**63 + 1, -1], [2**63 + 1, -1]),
        (pandas.Series([1, None, 2**60 + 1], dtype="Int64"), [1, None, 2**60 + 1]),
        (polars.Series([1, None, 2**60 + 1]), [1, None, 2**60 + 1]),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), [1, None, 3]),
        (pandas.Series(pandas.to_datetime(["1970-01-02 00:00", None, "1970-01-03 12:00"])), [1, None, "2.5"]),
        (pandas.Series(pandas.to_timedelta(["10min", "90min"])), [10, 90]),
        (np.array([19700102, 19700103, 19700131, 19700201]), [1, 2, 30, 31]),
        (range(3), [0, 1, 2]),
    ],
)
def test_any_kind_of_array_keeps_its_values_and_its_gaps(values, meant):
    assert read_values("c", values).values() == [None if value is None else Fraction(value) for value in meant]


@pytest.mark.parametrize("separator", [",", "  "])
def test_words_are_levels_but_totals_and_gaps_are_not(separator):
    rows = [(["Low", "none", "LOW", "n/a", "High dose"][row % 5], row % 7) for row in range(3000)]
    text = "\n".join(f"{a}{separator}{b}" for a, b in [("group", "y"), *rows, ("Total", 8994), ("Source: us", "")])
    groups = read_text(text).columns[0].cells
    assert groups.variable.levels == ("High dose", "Low", "none")
    assert groups.values() == [1, 2, 1, None, 0] * 600 + [None]


def test_a_second_table_far_down_is_not_pooled():
    text = "x,y\n" + "1,2\n3,5\n" * 2000 + "\na,b\n1,7\n2,9\n3,10\n"
    with pytest.raises(LeastwiseError, match="several tables"):
        read_text(text)


def test_reading_tells_how_far_it_is_and_can_be_stopped(monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 1000)
    text, shares = "x,y\n" + "1,2\n3,5\n" * 2000, []
    with watching(lambda _, share: shares.append(share)):
        read_text(text)
    assert len(shares) > 15 and shares == sorted(shares) and shares[-1] > 0.8

    def stop(_, share):
        raise Stopped

    with watching(stop), pytest.raises(Stopped):
        read_text(text)


@pytest.mark.parametrize("content", ["名前,値\n、あ,1\n、い,2\n".encode("shift_jis"), "x,y\n1,2\n".encode("utf-32")])
def test_a_file_in_another_encoding_is_told_to_be_saved_as_utf_8(content):
    with pytest.raises(LeastwiseError, match="Save it as UTF-8"):
        read_bytes(content)
