"""The conversation's side of figures, by way of its commands."""

from pathlib import Path

import pytest

from figure_support import exact, request, stated
from leastwise.figures.request import Known
from leastwise_assistant import commands
from leastwise_assistant.commands.figures import (
    DefineFigure,
    ExportWorksheets,
    FindFigures,
    PlotResiduals,
    QuizOn,
    SetProblem,
    ShowWorking,
)
from leastwise_assistant.files import FileName
from support import contents, said

PRINTED = stated(slope=2.5, slope_se=0.5, n=12)


@pytest.fixture
def shop(conversation):
    conversation.perform([commands.New("salesmen")])
    return conversation


def do(conversation, *wanted):
    return said(conversation.perform(wanted))


def find(*names, **fields):
    return FindFigures(tuple(request(name, **fields) for name in names))


def test_a_figures_block_holds_the_tools_result(shop):
    (block,) = shop.perform([find("s_xy", "slope")]).blocks
    assert (block.kind, [figure["value"] for figure in block.data["figures"]]) == ("figures", [494, 741 / 89])


def test_what_cannot_be_answered_comes_first(shop):
    assert [block.kind for block in shop.perform([find("sse", "half_life")]).blocks] == ["unanswered", "figures"]


def test_how_is_brief_and_then_goes_back_to_the_data(shop):
    do(shop, find("s"))
    assert do(shop, ShowWorking()).startswith("s = √MSE = √65.133 = 8.071")
    assert "From the data" in do(shop, ShowWorking())


def test_how_follows_a_prediction_and_a_restricted_figure(shop):
    shop.hear("predict at 9")
    assert "ŷ = a + b × x" in do(shop, ShowWorking())
    do(shop, commands.Suppose((find("mean_x"),), rows_left_out=(0,)))
    assert "39/5 = 7.8" in do(shop, ShowWorking())


def test_known_figures_stay_until_the_data_changes(shop):
    assert "t statistic for the slope = 5" in do(shop, FindFigures((request("t"),), PRINTED)).replace(" (t)", "")
    assert "Slope = 2.5" in (reply := do(shop, find("slope"))) and "not from the table" in reply
    do(shop, commands.Remove((0,)))
    assert "Slope = 2.5" not in do(shop, find("slope"))


def test_known_figures_can_be_put_aside(shop):
    do(shop, FindFigures(known=PRINTED), FindFigures(known=Known()))
    assert "Slope = 8.326" in do(shop, find("slope"))


def test_a_definition_follows_the_value_where_there_is_one(conversation):
    assert do(conversation, DefineFigure("sse")).startswith("SSE, the residual sum")
    do(conversation, commands.New("salesmen"))
    assert do(conversation, DefineFigure("sse")).startswith("Error sum of squares (SSE) = 260.53 SSE, the residual sum")


def test_with_nothing_to_work_from_it_asks_for_something(conversation):
    assert "Give me the data first" in do(conversation, find("sse"))


@pytest.mark.parametrize("kind", ["histogram", "normal"])
def test_plots_of_the_residuals(shop, kind):
    assert [block.kind for block in shop.perform([PlotResiduals(kind)]).blocks] == ["plot"]


def test_an_edit_ends_the_quiz(shop):
    do(shop, QuizOn(()))
    do(shop, commands.Remove((0,)))
    assert shop.context.homework.quiz is None


def test_a_quiz_on_named_figures(shop):
    do(shop, QuizOn((request("s"), request("df"))))
    assert "Take its square root" in do(shop, commands.Quiz("answer", exact(65.13)))
    assert "s = √MSE" in do(shop, commands.Quiz("hint"))
    assert "It is 8.071" in do(shop, commands.Quiz("skip"))
    assert "That was the last one" in do(shop, commands.Quiz("answer", exact(4)))


def test_a_fresh_problem_is_a_new_study_and_the_old_one_is_kept(shop):
    before = shop.study
    assert "×" not in do(shop, SetProblem(seed=1))
    assert shop.study.key != before.key and shop.context.homework.quiz
    do(shop, commands.Undo())
    assert contents(shop.study) == contents(before)


def test_worksheets_ask_before_replacing(conversation):
    assert "Seed 3" in do(conversation, ExportWorksheets(1, FileName("class.md"), 3))
    reply = conversation.perform([ExportWorksheets(2, FileName("class.md"), 3)])
    assert reply.blocks[-1].data["about"] == "confirm" and "Worksheet 2" not in Path("class.md").read_text("utf-8")
    conversation.hear("yes")
    assert "Worksheet 2" in Path("class.md").read_text("utf-8")


def test_a_test_and_an_interval_each_stay_in_one_piece(shop):
    reply = do(shop, find("test", "interval"))
    assert reply.index("significant evidence") < reply.index("confidence interval") < reply.index("That is")
