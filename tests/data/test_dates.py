import pytest

from leastwise.data.dates import read_moment
from leastwise.data.reader import read_values
from leastwise.data.values import read_value


@pytest.mark.parametrize(
    "text",
    [
        "Q2 2024",
        "2024Q2",
        "2024-Q2",
        "2024 Q2",
        "2Q24",
        "2Q2024",
        "Q2-24",
        "Q2 '24",
        "2nd quarter 2024",
        "Apr-Jun 2024",
    ],
)
def test_a_quarter_is_its_first_month(text):
    moment = read_moment(text)
    assert (moment.kind, moment.value("dmy"), moment.is_quarter) == ("month_year", 2024 * 12 + 4, True)


@pytest.mark.parametrize(
    ("text", "same"),
    [("2024-S2", "Jul 2024"), ("2024M7", "Jul 2024"), ("Nov-Jan 2024", "Nov 2023"), ("2024-W05", "2024-01-29")],
)
def test_another_period_is_its_start(text, same):
    assert read_moment(text) == read_moment(same)


@pytest.mark.parametrize("text", ["Q5 2024", "Q2", "Q12", "2024-H3", "2023-W53", "S1-24"])
def test_a_code_is_no_period(text):
    assert read_moment(text) is None


def test_a_column_knows_that_it_was_written_in_quarters():
    assert read_values("when", ["Q4 2023", "Q1 2024"]).variable.in_quarters
    assert not read_values("when", ["Oct 2023", "Jan 2024"]).variable.in_quarters


@pytest.mark.parametrize(
    ("days", "asked", "after_first"),
    [
        (["2025-12-20", "2026-01-03"], "17 Jan", 28),
        (["2025-12-20", "2026-01-03"], "Dec 25th", 5),
        (["2024-01-01", "2025-12-31"], "1 Feb", 366 + 31),
    ],
)
def test_a_day_with_no_year_is_its_first_turn_in_the_data_or_its_last_year(days, asked, after_first):
    series = read_values("day", days)
    assert read_value(asked, series.variable, series.known) - series.known.low == after_first
