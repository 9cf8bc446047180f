from itertools import islice

import pytest

from figure_support import exact, fitted, request, value
from leastwise.figures.finding import find
from leastwise.figures.practice_problems import problems
from leastwise.figures.quiz import judge, questions
from leastwise.infer.analysis import Analysis
from leastwise.render.figures.teller import source_of
from leastwise.report.worksheets import worksheet_files

SMALL = {"x": [1, 2, 4, 7], "y": [3, 4, 9, 12]}


def test_problems_are_friendly_and_all_different():
    made = list(islice(problems(3), 24))
    assert len({tuple(problem.y.column) for problem in made}) == len(made)
    for problem in made:
        source = source_of(Analysis(problem.data))
        assert all(value(source, name).is_integer() for name in ("mean_x", "mean_y", "slope", "intercept", "sse"))
        assert 0.7 <= value(source, "r_squared") < 1 and problem.data.y.low > 0
        assert problem.data.x.low < problem.unseen_x < problem.data.x.high


@pytest.mark.parametrize(
    ("figure", "reply", "verdict"),
    [
        ("sum_xx", 70, "right"),
        ("sum_xx", 196, "square_of_sum"),
        ("sum_xy", 130, "wrong"),
        ("slope", 1.57, "right"),
        ("slope", -1.57, "sign"),
        ("slope", 0.611, "swapped_slope"),
        ("intercept", 1.4, "rounded_early"),
        ("r", 0.9603, "squared"),
        ("r_squared", 96, "right"),
        ("s", 1.071, "no_root"),
        ("df", 3, "wrong_df"),
    ],
)
def test_the_quiz_knows_the_usual_slips(figure, reply, verdict):
    assert judge(find(request(figure), fitted(SMALL))[0], exact(reply)) == verdict


def test_the_quiz_asks_for_one_number_at_a_time():
    source = fitted(SMALL)
    asked = questions(
        [request("equation"), request("test", level=0.9), request("interval"), request("residual")], source
    )
    assert [one.figure for one in asked] == ["slope", "intercept", "t", "p", "low", "high", *["residual"] * 4]
    assert all(len(find(one, source)[0].worked) == 1 for one in asked)


@pytest.mark.parametrize("ending", ["md", "tex", "html"])
def test_a_seed_gives_the_same_worksheets_and_their_key(ending):
    first, again, other = (worksheet_files(f"class.{ending}", 2, seed) for seed in (7, 7, 8))
    assert first == again != other
    sheets, key = first[f"class.{ending}"], first[f"class-key.{ending}"]
    assert b"Worksheet 2" in sheets and b"The intercept is" in key and b"The intercept is" not in sheets
