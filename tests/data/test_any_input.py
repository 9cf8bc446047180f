"""Whatever is read gives a value or a clear error."""

from decimal import Decimal
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from leastwise.data.cells import read_cell
from leastwise.data.numbers import Written, read_number
from leastwise.data.reader import read_bytes, read_text
from leastwise.problems import LeastwiseError
from leastwise.toolbox.answers import table_result
from leastwise_assistant.understand.text.lines import read_line
from support import is_explained

CELLS = st.one_of(
    st.text("0123456789.,-+eE() $%/:'k", max_size=12),
    st.sampled_from(
        ["", "x", "Total", "Jan", "May 2024", "2024-02-30", "1/2/24 25:61", "n/a", '"', "date", "kg", "٣", "²"]
    ),
    st.integers(-99, 9999).map(str),
)


@given(st.one_of(CELLS, st.text(max_size=30)))
def test_any_cell_is_a_value_or_nothing_or_too_large(cell):
    try:
        found = read_cell(cell)
        assert found is None or isinstance(found.value("." if isinstance(found, Written) else "dmy"), Fraction)
    except LeastwiseError as problem:
        assert problem.code == "too_large"


@given(st.integers(-(10**18), 10**18), st.integers(1, 8), st.sampled_from([",.", ".,", " ,", "'."]))
def test_a_written_number_reads_back_exactly(digits, places, marks):
    value = Decimal(digits).scaleb(-places)
    text = f"{value:,f}".translate(str.maketrans(",.", marks))
    assert read_number(text).value(marks[1]) == Fraction(value)


@given(st.lists(st.lists(CELLS, max_size=5), max_size=7), st.sampled_from([",", ";", "\t", " ", "|", "  "]))
def test_any_table_is_described_or_refused(rows, separator):
    try:
        assert table_result(read_text("\n".join(map(separator.join, rows)))).n <= max([len(rows), 60])
    except LeastwiseError as problem:
        assert is_explained(problem.message())


@given(st.sampled_from([b"", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\xff\xfe", b"1,2\n"]), st.binary(max_size=200))
def test_any_bytes_are_read_or_refused(start, rest):
    try:
        table = read_bytes(start + rest)
        assert table.columns and table.size <= len(start + rest)
    except LeastwiseError as problem:
        assert is_explained(problem.message())


@given(st.text("0123456789x+-*/(). e^", max_size=20))
def test_any_equation_is_parsed_or_refused(text):
    assert all(isinstance(part, Fraction) for part in read_line(f"y = {text}") or ())


@given(
    st.integers(-999, 999), st.integers(-999, 999), st.sampled_from(["{a} + {b}x", "{b}*x + {a}", "x*{b}/1 + ({a})"])
)
def test_a_written_line_reads_back(a, b, form):
    b = abs(b) if form.startswith("x") else b
    assert read_line("y = " + form.format(a=a / 100, b=b / 100).replace("/1", "")) == (
        Fraction(a, 100),
        Fraction(b, 100),
    )
