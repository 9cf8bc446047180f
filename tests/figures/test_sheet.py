from leastwise.figures.sheet import FIGURES
from leastwise_prompts import lookup


def test_every_figure_has_its_words_and_no_words_are_spare():
    words = lookup("figures")
    assert words.keys() == FIGURES.keys()
    for name, figure in FIGURES.items():
        assert words[name]["name"] and words[name]["definition"]
        assert figure.form != "value" or words[name]["symbol"]
