"""`find_figures` and `line_from_summary`: as tools, from Python, and on the command line."""

import json
from pathlib import Path

import pytest

import leastwise
from figure_support import MORE, WALLS
from leastwise_assistant.cli.main import run

DATA = {"x": WALLS["shade"], "y": WALLS["moss"]}
PRINTOUT = Path(__file__).parent / "printouts" / "r.txt"


def test_figures_by_key_name_or_symbol():
    result = leastwise.call("find_figures", DATA | {"figures": ["sse", "Residual sum of squares", "R^2", "SE(b)"]})
    assert [figure["name"] for figure in result["figures"]] == ["sse", "r_squared", "slope_se"]
    assert [figure["value"] for figure in result["figures"]] == pytest.approx([42.5699371, 0.9333368247, 0.02349002826])


def test_a_test_with_its_working():
    wanted = {"name": "test", "null": 0.2, "tail": "Greater", "alpha": 0.01}
    result = leastwise.call("find_figures", DATA | {"figures": [wanted], "working": True})
    (test,) = result["figures"]
    assert (test["value"], test["p"]) == pytest.approx((3.318240, 0.003885), rel=1e-3)
    assert test["verdict"] == "reject" and "b − 0.2" in "".join(step["text"] for step in result["steps"])


def test_what_cannot_be_answered_is_listed_and_comes_first():
    result = leastwise.call("find_figures", {"known": {"slope": 2, "slope_se": 0.5}, "figures": ["t", "interval"]})
    assert result["figures"][0]["value"] == 4
    assert result["summary"].startswith(result["unanswered"][0]) and "Send n" in result["summary"]


def test_a_prediction_carries_its_warnings_and_a_sum_does_not():
    def codes(figure):
        return {finding["code"] for finding in leastwise.call("find_figures", DATA | {"figures": [figure]})["findings"]}

    assert "extrapolation" in codes({"name": "prediction_interval", "x": 900})
    assert not leastwise.find_figures("sum_xy", [1, 2, 3, 4], [1, 3, 2, 1]).findings


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (DATA | {"figures": ["spearmen"]}, "Try spearman"),
        (DATA | {"figures": ["r"], "known": {"n": 5}}, "not both"),
        ({"figures": ["r"]}, "either the data"),
        ({"figures": ["r"], "printout": "1 2\n3 4"}, "cannot find a regression printout"),
        (DATA | {"figures": [{"name": "residual", "rows": ["first"]}]}, "Rows are numbers"),
        (DATA | {"figures": [{"name": "test", "alpha": 5}]}, "between 0 and 1"),
        (DATA | {"figures": [{"name": "test", "tails": 1}]}, "figures"),
    ],
)
def test_a_wrong_call_says_what_to_send(arguments, said):
    assert said in leastwise.call("find_figures", arguments)["error"]["message"]


def test_from_python_with_a_category_and_a_printout():
    result = leastwise.find_figures(
        [{"name": "fitted", "x": [30, "West"]}], WALLS | MORE, formula="moss ~ shade + side"
    )
    predicted = leastwise.predict(WALLS | MORE, at=[[30, "west"]], formula="moss ~ shade + side")
    assert result.figures[0].value == predicted.estimates[0].y
    interval = leastwise.find_figures("interval", printout=PRINTOUT.read_text("utf-8"), confidence=0.9).figures[0]
    assert (interval.of, interval.low) == ("shade", pytest.approx(0.27795 - 1.81246 * 0.02349, abs=1e-5))


def test_dates_are_asked_about_as_they_are_written():
    days = {"x": ["2024-03-01", "2024-03-03", "2024-03-08"], "y": [1, 5, 15]}
    assert leastwise.find_figures([{"name": "fitted", "x": "2024-03-05"}], **days).figures[0].value == 9


def test_the_command_line(capsys):
    Path("walls.csv").write_text("shade,moss\n" + "".join(f"{x},{y}\n" for x, y in zip(*WALLS.values(), strict=True)))
    assert run(["figures", "walls.csv", "--find", "residual:rows=2,3:places=1", "--working"]) == 0
    assert "Residual for row 3 (shade 18) = −1.6\n" in (shown := capsys.readouterr().out) and "From the data" in shown
    assert run(["figures", "--known", "r=-0.5", "--known", "n=14", "--find", "correlation_test", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["figures"][0]["value"] == pytest.approx(-2)
    assert run(["worksheets", "2", "-o", "class.md", "--seed", "4", "--ask", "s_xy"]) == 0
    assert "Sxy" in Path("class-key.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("given", "slope", "y"),
    [
        ({"slope": 0.55, "constant": 2.05}, "11/20", 5.35),
        ({"n": 3, "sum_x": 6, "sum_y": 13, "sum_xx": 14, "sum_xy": 31, "sum_yy": 69}, "5/2", 43 / 3),
        ({"mean_x": 4, "mean_y": 10, "sd_x": 2, "sd_y": 5, "r": -0.8}, "-2", 6),
        ({"mean_x": 4, "mean_y": 10, "s_xx": 30, "s_xy": 10}, "1/3", 32 / 3),
    ],
)
def test_homework_without_the_data(given, slope, y):
    result = leastwise.call("line_from_summary", given | {"at": [6]})
    assert (result["coefficients"][1]["exact"], result["estimates"][0]["y"]) == (slope, y)
    assert "cannot tell whether a prediction lies outside" in result["summary"]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"n": 3, "sum_x": 60, "sum_y": 1, "sum_xx": 14, "sum_xy": 3}, "No data could"),
        ({"n": 3, "sum_x": 6, "sum_y": 13, "sum_xx": 14, "sum_xy": 99, "sum_yy": 69}, "No data could"),
        ({"mean_x": 4, "mean_y": 10, "sd_x": 2, "sd_y": 5, "r": 80}, "between −1 and 1"),
        ({"n": 3, "sum_x": 6, "sum_y": 13}, "sum_xx and sum_xy"),
        ({"n": 2, "sum_x": 3, "sum_y": 3, "sum_xx": 5, "sum_xy": 5, "sum_yy": 9}, "any two points"),
        ({}, "I need some figures"),
    ],
)
def test_summaries_that_cannot_be_right_are_refused(given, words):
    assert words in leastwise.call("line_from_summary", given)["error"]["message"]
