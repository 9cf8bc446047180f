"""Readings that show only in a whole column, or in two; and the ordinary columns that look like them."""

import pytest

import leastwise
from leastwise.data.reader import read_bytes, read_text
from leastwise.problems import LeastwiseError
from support import run


def column(name, cells, note=""):
    rows = "".join(f"{place},{cell}\n" for place, cell in enumerate(cells.split(), 11))
    return read_text(f"{note}\nplace,{name}\n{rows}").find(name)


def values(*arguments):
    return [None if value is None else float(value) for value in column(*arguments).usable().values()]


@pytest.mark.parametrize(
    ("name", "cells", "meant"),
    [
        ("year", "98 99 00 01", [1998, 1999, 2000, 2001]),
        ("Year", "98 99 0 1", [1998, 1999, 2000, 2001]),
        ("model year", "05 85 00 92", [2005, 1985, 2000, 1992]),
        ("yr", "20 00 80 60", [2020, 2000, 1980, 1960]),
        ("class", "'95 '99 '04", [1995, 1999, 2004]),
        ("x", "98 99 00 01", [1998, 1999, 2000, 2001]),
        ("season", "98/99 99/00 00/01", [1998, 1999, 2000]),
        ("season", "98-99 99-00 00-01", [1998, 1999, 2000]),
        ("x", "18/19 19/20 20/21", [2018, 2019, 2020]),
        ("season", "48/49 49/50 50/51", [1948, 1949, 1950]),
        ("time", "11:30 12:15 1:00 1:45", [11.5, 12.25, 13, 13.75]),
        ("time", "2:00 1:00 12:00 11:00", [14, 13, 12, 11]),
        ("hour", "21 23 23 0 2", [21, 23, 23, 24, 26]),
        ("hour", "1 24 23", [25, 24, 23]),
        ("time", "11 12 1 2", [11, 12, 13, 14]),
        ("day", "29 30 1 2", [29, 30, 31, 32]),
        ("quarter", "3 4 1 2", [3, 4, 5, 6]),
        ("Week number", "51 52 1 2", [51, 52, 53, 54]),
        ("Hour (UTC)", "22 23 0 1", [22, 23, 24, 25]),
        ("week", "2 1 52 51", [54, 53, 52, 51]),
        ("cap", "470n 680n 1.0u", [470e-9, 680e-9, 1e-6]),
        ("cap", "680p 1n 100n 2.2µ", [680e-12, 1e-9, 1e-7, 2.2e-6]),
        ("amps", "500u 20m 1.5", [5e-4, 0.02, 1.5]),
        ("rate", "500k 20M 1G", [5e5, 2e7, 1e9]),
    ],
)
def test_a_column_that_goes_round_or_changes_scale_keeps_its_order(name, cells, meant):
    assert values(name, cells) == meant


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("year", "70 76 82"),
        ("year", "0 10 25 50 75 99"),
        ("year", "0 1 2 5 10 80"),
        ("Year", "1 5 10 25 99"),
        ("years", "90 95 0 5"),
        ("score", "97 98 99 0 1 2"),
        ("score", "85 92 08"),
        ("hours", "10 11 12 1 2"),
        ("hour", "0 6 12 18 0 6 12 18"),
        ("hour", "8 2 11 5"),
        ("time", "9 12 3 6"),
        ("day", "28 7 14 21"),
    ],
)
def test_ordinary_numbers_stay_as_written(name, cells):
    assert values(name, cells) == list(map(float, cells.split()))


def test_lookalikes_keep_their_own_reading():
    assert values("bore", "15/16 31/32 63/64") == [15 / 16, 31 / 32, 63 / 64]
    assert values("rate", "7.1 7.2p 7.4u 7.5") == [7.1, 7.2, 7.4, 7.5]
    assert values("time (min)", "11:00 12:00 1:00 2:00") == [11, 12, 1, 2]
    assert column("age", "18-19 19-20 20-21").usable().variable.kind == "category"


@pytest.mark.parametrize(
    ("name", "cells", "note", "reason"),
    [
        ("year", "0 1 2 97 98 99", "", "which_century"),
        ("lap", "11:00 12:00 1:00 2:00", "", "clock_or_length"),
        ("cap", "470p 680p 1.0u", "", "prefix_or_flag"),
        ("v", "99 129 149 999 999", "", "maybe_code"),
        ("price", "19 29 49 999 999", "", "maybe_code"),
        ("v", "-3 2 0 5", "# 0 = no data", "maybe_declared"),
        ("hour", "8 10 12 1 3 5", "", "round_or_amount"),
        ("Month", "6 9 12 3", "", "round_or_amount"),
        ("Time", "9:30 10:15 11:40 1:50 2:45", "", "clock_or_length"),
        ("v", "5.1p 5.3p 5.9f", "", "prefix_or_flag"),
        ("v", "4 0 9 2", "# 0 = no data", "maybe_declared"),
    ],
)
def test_two_readings_are_asked_about(name, cells, note, reason):
    problem = column(name, cells, note).problem
    assert (problem.code, problem.reason) == ("ambiguous_table", reason)
    assert name in problem.message()


@pytest.mark.parametrize("note", ["# 0 = no data", '# "0" means not measured', "# Missing values are coded as 0."])
def test_a_declared_zero_is_skipped_but_not_as_the_first_of_a_series(note):
    assert values("v", "81 83 0 86", note) == [81, 83, None, 86]
    assert values("dose", "0 1 2 4", note) == [0, 1, 2, 4]


@pytest.mark.parametrize("note", ["# Missing values: 0", "# 0 missing", "# missing = 0"])
def test_a_count_of_missing_values_is_no_code(note):
    assert values("v", "81 83 0 86", note) == [81, 83, 0, 86]


@pytest.mark.parametrize(
    ("names", "encoding"), [("рост,вес", "cp1251"), ("ύψος,βάρος", "cp1253"), ("身高,体重", "gbk")]
)
def test_another_script_must_be_saved_as_utf_8(names, encoding):
    with pytest.raises(LeastwiseError) as refusal:
        read_bytes(f"{names}\n1,2\n3,5".encode(encoding))
    assert "UTF-8" in refusal.value.message()


@pytest.mark.parametrize("name", ["produção", "þýðing", "jäääär", "±°µ", "£££"])
def test_western_names_are_no_other_script(name):
    assert read_bytes(f"{name},y\n1,2\n3,5".encode("cp1252")).columns[0].name == name


def by_seasons(seasons, year_cell=lambda year, place: year):
    seasons, rows = seasons.split(), []
    for year in range(2020, 2024):
        for place, season in enumerate(seasons):
            rows.append(f"{year_cell(year, place)},{season},{100 + len(rows) + 30 * (place % 4) + len(rows) ** 2 % 7}")
    return f"Year,{'Quarter' if len(seasons) == 4 else 'Month'},sales\n" + "\n".join(rows)


@pytest.mark.parametrize(
    "seasons",
    ["Q1 Q2 Q3 Q4", "1 2 3 4", "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec", "1 2 3 4 5 6 7 8 9 10 11 12"],
)
def test_a_year_and_a_season_are_one_time(seasons):
    table, second = by_seasons(seasons), seasons.split()[1]
    name, x = ("Quarter", 52) if len(seasons.split()) == 4 else ("Month", 50)
    coming = leastwise.call("predict_y", {"table": table, "ahead": 2})
    named = {"table": table, "x_columns": ["Year", name], "y_column": "sales"}
    asked = leastwise.call("predict_y", named | {"cases": [[2024, second]]})
    assert (leastwise.call("fit_regression", named)["model"], coming["estimates"][1]["x"]) == ("seasonal", x)
    assert asked["estimates"][0]["y"] == coming["estimates"][1]["y"]
    assert "Year" in leastwise.call("fit_regression", named | {"model": "linear"})["equation"]


def test_the_command_line_takes_the_year_and_the_season_apart_or_together():
    options = ["--x", "Year", "--x", "Quarter", "--y", "sales", "--at", "2026,3", "--at", "Q1 2027"]
    printed = run("fit", "-", *options, stdin=by_seasons("Q1 Q2 Q3 Q4")).stdout
    assert "Q3 2026" in printed
    assert "Q1 2027" in printed


def test_a_year_written_once_holds_for_its_seasons():
    table = by_seasons("Q1 Q2 Q3 Q4", lambda year, place: "" if place else year)
    assert read_text(table).find("Period").values() == list(range(2020 * 12 + 1, 2024 * 12, 3))


def test_fiscal_years_are_not_joined_as_if_they_began_in_january():
    assert len(read_text(by_seasons("Apr May Jun Jul Aug Sep Oct Nov Dec Jan Feb Mar")).columns) == 3


def test_seasons_are_not_chosen_where_a_predictor_leaves_no_room_for_them():
    rows = (row.split(",") for row in by_seasons("Q1 Q2 Q3 Q4").splitlines()[1:])
    table = "Year,when,sales\n" + "".join(f"{year},{quarter} {year},{sales}\n" for year, quarter, sales in rows)
    result = leastwise.call("fit_regression", {"table": table, "x_columns": ["Year", "when"], "y_column": "sales"})
    assert result["model"] == "linear"


def test_the_year_is_not_predicted_from_its_own_periods():
    result = leastwise.call("fit_regression", {"table": "Year,Quarter\n2020,Q3\n2020,Q4\n2021,Q1\n2021,Q2"})
    assert result["error"]["code"] == "unreadable_table"


def test_a_declared_zero_is_a_code_only_as_and_where_it_was_declared():
    assert values("rain", "0 12 14 0 15", "# 0 = no rain, NA = not recorded") == [0, 12, 14, 0, 15]
    assert values("rain", "0 12 14 0 15", "# place: 0 = no data") == [0, 12, 14, 0, 15]


def test_a_year_and_a_month_of_different_things_are_not_joined():
    assert len(read_text("Model year,Sale month,Price\n2015,1,50\n2018,5,58\n2012,9,38\n2020,12,64").columns) == 3


def test_a_case_keeps_the_order_of_its_columns_where_the_year_and_the_month_stand_apart():
    table = "Year,Store,Month,S\n2020,1,1,3\n2020,2,5,5\n2021,4,2,9\n2021,3,8,10\n2022,1,3,14\n2022,5,9,20"
    columns = {"x_columns": ["Year", "Store", "Month"], "y_column": "S"}
    result = leastwise.call("predict_y", {"table": table, **columns, "cases": [[2023, 2, 11]]})
    assert result["estimates"][0]["case"] == [2023, 2, 11]


def test_sizes_are_no_seasons():
    assert max(values("Size", "36/37 37/38 38/39")) < 50
