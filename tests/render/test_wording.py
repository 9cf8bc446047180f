import math
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastwise
from leastwise.document.numbers import number, p_value, percent
from leastwise.document.sketch import sketch_text
from leastwise.render.plots import fit_scene
from leastwise.render.spreadsheet import spreadsheet_formula
from leastwise.render.voice import voice_of
from leastwise_prompts import lookup
from support import MODELS, ROOT, X, Y, analyse


def calculator(text, x):
    """Works an equation out from its printed text, with 60 digits."""
    import mpmath

    for sign, typed in {"×": "*", "−": "-", "^": "**", "²": "**2", "³": "**3", "A2": "x"}.items():
        text = text.replace(sign, typed)
    text = re.sub(r"(?<!\w)\d[\d.]*(?:e-?\d+)?", lambda found: f"mpf('{found[0]}')", text.partition("=")[2])
    with mpmath.workdps(60):
        names = {"mpf": mpmath.mpf, "e": mpmath.e, "ln": mpmath.log, "LN": mpmath.log, "EXP": mpmath.exp}
        return float(eval(text, names | {"x": mpmath.mpf(x)}))


@given(st.integers(0, 10**6), st.sampled_from(MODELS), st.sampled_from([1, 2015, 1_700_000_000]), st.integers(0, 15))
def test_a_printed_equation_reproduces_the_printed_predictions(seed, options, start, step):
    y = np.round(40 * 1.25 ** np.arange(8) * np.random.default_rng(seed).uniform(0.9, 1.1, 8), 1)
    analysis = analyse(range(start, start + 8), y, **options)
    voice, value = voice_of(analysis.fit), analysis.fit.at((Fraction(start + min(step, 14)),))
    printed = float(voice.y.digits(value).replace(",", "").replace("−", "-"))
    assert calculator(voice.equation, start + min(step, 14)) == pytest.approx(printed, abs=10 ** voice.y.place(value))


@pytest.mark.parametrize("options", MODELS)
def test_the_spreadsheet_formula_is_the_fit(options):
    fit = analyse(X, Y, **options).fit
    assert calculator(spreadsheet_formula(fit), 9) == pytest.approx(float(fit.at((Fraction(9),))), rel=1e-12)


def test_a_quadratic_on_years_is_printed_from_its_first_year():
    result = leastwise.fit(range(2019, 2025), [11, 16, 22, 29, 43, 55], x_name="year", model="quadratic")
    assert "(year − 2019)²" in result.equation


@pytest.mark.parametrize(
    ("shown", "text"),
    [
        (number(69404.2), "69,404"),
        (number(Fraction(-5, 2), 1), "−3"),
        (number(2.32e-5), "0.0000232"),
        (number(7e20), "7e20"),
        (percent(0.9697), "97%"),
        (percent(0.99989), "99.99%"),
        (percent(-1), "−100%"),
        (p_value(0.04999), "p = 0.04999"),
        (p_value(1e-300), "p < 1e-300"),
    ],
)
def test_rounding_never_misleads(shown, text):
    assert shown == text


def test_answers_come_back_in_the_persons_own_terms():
    dates = ["2025-01-01", "2025-03-01", "2025-05-01", "2025-10-01"]
    assert "around 12 June 2025" in leastwise.solve(dates, [0, 59, 120, 273], 162.5).summary
    assert "Each extra month goes with a rise of 30.44" in leastwise.fit(dates, [0, 59, 120, 273]).summary
    assert "in February of the next year" in leastwise.solve(["Oct", "Nov", "Dec"], [1, 2, 3], 5).summary
    assert "$2,500" in leastwise.predict([1, 2, 3], [1, 2, 3], 2.5, y_name="cost ($1000)").summary


def test_a_narrow_range_shows_two_different_ends():
    summary = leastwise.predict(range(2000), [1000 * i + i % 2 for i in range(2000)], 1000).summary
    assert "expect 1,000,000.478 to 1,000,000.522" in summary


def test_the_plot_keeps_its_corner_points_and_marks_a_stray_one():
    assert sketch_text(fit_scene(analyse(X, Y))).count("●") == 6
    assert sketch_text(fit_scene(analyse(X, [*Y[:5], 1120]))).count("▲") == 1
    assert "70,000,000,000" in sketch_text(fit_scene(analyse([1, 2, 3], [5e10, 6e10, 7e10])))
    assert sketch_text(fit_scene(analyse([1, 2, 3], [4, 4, 4]))).count("●") == 3


def test_one_stray_point_among_many_is_still_drawn():
    y = [math.sin(i) for i in range(50_000)]
    y[31_234] = 40
    assert fit_scene(analyse(range(50_000), y)).points.y.max() == pytest.approx(40)


def test_every_sentence_that_the_code_names_exists():
    source = "".join(path.read_text() for folder in ("tools", "assistant") for path in (ROOT / folder).rglob("*.py"))
    keys = re.findall(r'(?<![\w.])(?:say|lookup|voice\.say)\(\s*"([\w.]+)"', source)
    keys += [f"dialogue.{key}" for key in re.findall(r'(?:turn\.say|turn\.words|Tell)\(\s*"([\w.]+)"', source)]
    keys += [f"errors.cause.{key}" for key in re.findall(r'LeastwiseError\(\s*"\w+",\s*"(\w+)"', source)]
    keys += [f"lexicon.patterns.{key}" for key in re.findall(r'(?:\.has|pattern)\("(\w+)"', source)]
    assert len(keys) > 300
    assert all(lookup(key) is not None for key in keys)
