import re
import tomllib

import pytest

import leastwise
from figure_support import WALLS, fitted, value
from leastwise.figures import sheet
from leastwise.figures.sheet import FIGURES, SHEET
from leastwise_prompts import lookup
from support import ROOT


def test_every_figure_has_its_words_and_no_words_are_spare():
    words = lookup("figures")
    assert words.keys() == FIGURES.keys()
    for name, figure in FIGURES.items():
        assert words[name]["name"] and words[name]["definition"]
        assert figure.form != "value" or words[name]["symbol"]


@pytest.fixture
def added():
    """The manual's recipe, followed to the letter."""
    recipe = (ROOT / "docs/figures.md").read_text("utf-8").partition("## Adding a figure")[2]
    formula, words = (re.search(rf"```{kind}\n(.*?)```", recipe, re.DOTALL)[1].strip() for kind in ("py", "toml"))
    count = len(SHEET.relations)
    exec(formula, dict(vars(sheet)))
    lookup("figures").update(tomllib.loads(words))
    yield
    del SHEET.relations[count:], FIGURES["relative_error"], lookup("figures")["relative_error"]


def test_a_figure_is_added_in_two_files(added):
    found = leastwise.find_figures("relative scatter", WALLS["shade"], WALLS["moss"], y_name="moss", working=True)
    assert found.figures[0].value == pytest.approx(value(fitted(), "s") / 15.175)
    assert "out by 13.60% of the average moss" in found.summary
    assert found.steps[-1].latex.count(r"\frac") == 2
    assert leastwise.find_figures("s", known={"relative_error": 0.1, "mean_y": 40}).figures[0].value == 4
