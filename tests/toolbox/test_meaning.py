"""A call is answered as it was meant, or refused with the way forward."""

import numpy
import pandas
import polars
import pytest

import leastwise
from support import CSV, X, Y

DATA = {"x": X, "y": Y}
BODIES = "\n60,165\n72,178\n55,160\n80,183\n68,170"
TWO = {"staff": X, "adverts": [1, 4, 0, 2, 3, 1]}
SEVERAL = {"table": "a,b,y\n1,2,3\n2,1,5\n3,5,6\n4,4,9", "x_columns": ["a", "b"]}
HALF_YEAR = {"x": ["Jan", "Feb", "Mar", "Apr", "May", "Jun"], "y": Y}


def asked_at(arguments):
    return [estimate["x"] for estimate in leastwise.call("predict_y", arguments)["estimates"]]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("weight,height", {"x_name": "height", "y_name": "weight"}),
        ("weight,height", {"x_name": "Height (cm)"}),
        ("Weight (kg),Height (cm)", {"y_name": "weight"}),
        ("weight,height", {"x_name": "stature", "x_columns": ["height"]}),
    ],
)
def test_a_name_that_is_a_heading_selects_its_column(header, names):
    result = leastwise.call("predict_y", {"table": header + BODIES, "at": [175]} | names)
    assert result["estimates"][0]["y"] == pytest.approx(70.94298746)


def test_any_other_name_is_a_label():
    result = leastwise.call("fit_regression", {"table": CSV, "x_name": "staff", "y_name": "cars"})
    assert result["equation"] == "cars = 51.67 + 8.326 × staff"


@pytest.mark.parametrize(
    ("arguments", "values"),
    [
        (HALF_YEAR | {"at": ["Dec", "Jan"]}, [12, 13]),
        (HALF_YEAR | {"at": "Sep, Dec, Mar, Jun"}, [9, 12, 15, 18]),
        (HALF_YEAR | {"at": ["Sep", "Mar"]}, [9, 15]),
        (HALF_YEAR | {"at": ["Jul", "Jan", "Jul"]}, [7, 13, 19]),
        (HALF_YEAR | {"at": ["Aug", "Jul", "Jun"]}, [8, 7, 6]),
        ({"table": "year,v\n98,1\n99,2\n00,4", "at": ["05", "95", 2010]}, [2005, 1995, 2010]),
        ({"table": "season,v\n18/19,1\n19/20,2\n20/21,4", "at": ["23/24", "2024/25"]}, [2023, 2024]),
        ({"table": "hour,v\n22,1\n23,2\n0,4", "at": [3, 20, 26]}, [27, 20, 26]),
        ({"table": "time,v\n11:00,1\n12:00,2\n1:00,4", "at": ["3:30", "9:00", "4:00 pm", "3:00 am"]}, [15.5, 9, 16, 3]),
        (HALF_YEAR | {"at": ["Dec", "Nov"]}, [12, 11]),
        (HALF_YEAR | {"at": ["Mar", "Jan"]}, [3, 1]),
        (DATA | {"at": "7, 8"}, [7, 8]),
        (DATA | {"at": "7,8,9"}, [7, 8, 9]),
        (DATA | {"at": "7,8", "decimal": "point"}, [7, 8]),
        (DATA | {"at": "7,8", "decimal": "comma"}, [7.8]),
        ({"table": "x;y\n1,5;2\n2,5;4\n3;7", "at": "7,8"}, [7.8]),
        ({"x": [900, 1200, 1400], "y": [1, 2, 4], "at": ["1,500", "1,000,000"]}, [1500, 10**6]),
        ({"x": ["2024-01", "2024-02", "2024-03"], "y": [1, 2, 4], "at": [202409]}, [9]),
        ({"x": ["2024-01-01", "2024-01-03"], "y": [1, 2], "at": [20240131, "Jan 5, 2024"]}, [30, 4]),
        ({"x": ["Q1 2023", "Q2 2023", "Q3 2023"], "y": [1, 2, 4], "at": ["Q2 2024"]}, [16]),
        ({"table": "week,y\nWeek 1,2\nWeek 2,4\nWeek 3,7", "at": ["Week 9"]}, [9]),
    ],
)
def test_values_are_asked_about_as_they_were_meant(arguments, values):
    assert asked_at(arguments) == values


def test_blanks_mean_not_given_and_words_have_no_case():
    blanks = {
        "x": [],
        "y": "",
        "file": " ",
        "x_columns": [""],
        "y_column": "",
        "cases": [[]],
        "degree": "",
        "sheet": "",
    }
    words = {"model": "Linear", "method": "LOG", "decimal": "Point", "date_order": "DMY"}
    plain = {"table": CSV, "at": [15]}
    assert leastwise.call("predict_y", plain | blanks | words) == leastwise.call("predict_y", plain)
    assert leastwise.call("fit_regression", {"x": [], "y": []})["error"]["code"] == "too_few_points"


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("predict_y", DATA | {"at": "7,8"}, "one value of x, or several"),
        ("predict_y", {"x": [50, 150, 250], "y": [1, 2, 4], "at": "100,200,300"}, "or several"),
        ("solve_for_x", DATA | {"targets": "90,95"}, "or several"),
        ("solve_for_x", DATA | {"targets": []}, "Values of y to reach"),
        ("line_from_summary", {"slope": 2, "constant": 1, "at": "7,8"}, "or several"),
        ("line_from_summary", {"sum_x2": 5}, 'Send "sum_xx" instead'),
        ("line_from_summary", {"sum_z": 5}, "The arguments are"),
        ("line_from_summary", {"median_x": 5}, "The arguments are"),
        ("predict_y", DATA | {"x_min": 0}, "The arguments are"),
        ("fit_regression", {"table": CSV, "x_column": "sold"}, 'Send "x_columns" instead'),
        ("fit_regression", {"table": CSV, "x": "salesmen", "y": "sold"}, "as x_columns and y_column"),
        ("fit_regression", {"x1": X, "x2": X, "y": Y}, "x_columns"),
        ("fit_regression", {"x": [[1, 2], [2, 5]], "y": [1, 2]}, "x_columns"),
        ("predict_y", SEVERAL | {"at": [[1, 2]]}, "send cases"),
        ("predict_y", SEVERAL | {"at": [1, 2]}, "as cases"),
        ("fit_regression", {"table": "weight_kg,height_cm" + BODIES, "x_name": "height"}, "x_columns"),
        ("fit_regression", {"table": CSV, "x_columns": ["salesmen"], "x_name": "sold"}, "x_columns"),
        ("fit_regression", {"table": "w,height (cm)" + BODIES, "x_name": "height (m)"}, "another unit"),
    ],
)
def test_an_error_points_to_what_was_meant_and_to_nothing_else(tool, arguments, words):
    error = leastwise.call(tool, arguments)["error"]
    assert (error["code"], words in error["message"]) == ("invalid_arguments", True), error


def test_a_form_of_schema_is_the_one_named_or_an_error():
    assert leastwise.tool_schemas("OpenAI") == leastwise.tool_schemas("openai")
    with pytest.raises(leastwise.LeastwiseError, match="openai-responses, anthropic"):
        leastwise.tool_schemas("claude")


NEW = {"notes": ["a", "b"], "adverts": [2, 3], "Staff": [9, 10]}


@pytest.mark.parametrize(
    "at",
    [
        NEW,
        pandas.DataFrame(NEW),
        polars.DataFrame(NEW),
        pandas.DataFrame(NEW).to_dict("records"),
        [row for _, row in pandas.DataFrame(NEW).iterrows()],
        numpy.array([[9, 2], [10, 3]]),
    ],
)
def test_cases_are_read_by_row_and_matched_by_name(at):
    assert [estimate.case for estimate in leastwise.predict(TWO, Y, at).estimates] == [[9, 2], [10, 3]]


@pytest.mark.parametrize("frame", [pandas.DataFrame, polars.DataFrame])
def test_a_frame_of_one_column_is_that_column(frame):
    sold = frame({"sold": Y})
    assert leastwise.fit(frame(TWO), sold, x_name="staff").equation == "sold = 51.67 + 8.326 × staff"
    assert [estimate.x for estimate in leastwise.predict(X, Y, frame({"0": [9, 10]})).estimates] == [9, 10]
    assert [estimate.y for estimate in leastwise.solve(X, sold, frame({"sold": [90, 95]})).estimates] == [90, 95]
    with pytest.raises(leastwise.LeastwiseError, match="the fit needs staff and adverts"):
        leastwise.predict(TWO, Y, frame({"staff": [9], "price": [2]}))


@pytest.mark.parametrize("y", ["123456", set(Y), TWO])
def test_what_is_no_column_is_refused(y):
    with pytest.raises(leastwise.LeastwiseError, match="one column of values"):
        leastwise.fit(X, y)
