"""How figures, tests and their working read."""

import math
import re

import pytest

from figure_support import MORE, WALLS, exact, fitted, known, request
from leastwise.document.numbers import Rounding
from leastwise.document.parts import Equation, plain_text
from leastwise.document.steps import as_latex
from leastwise.figures.finding import find_all
from leastwise.figures.request import Recoding
from leastwise.figures.sheet import FIGURES
from leastwise.render.figures.plots import histogram_scene, normal_scene
from leastwise.render.figures.teller import digits_of
from leastwise.render.figures.working import lines_of
from leastwise.toolbox.figure_answers import Found
from leastwise_prompts import lookup
from support import is_explained

NEEDED = {"x": 33, "y": 10.3, "change": 4, "residual": 1, "line": [3, 0.25], "recoding": Recoding(exact(5), exact(10))}
ASKED_BY_NAME = [name for name in FIGURES if "called" in lookup(f"figures.{name}")]


def found(source, *requests):
    return Found(source, find_all(requests, source))


def said(source, figure, **fields):
    answer = found(source, request(figure, **fields))
    return "\n".join([*answer.refusals("chat"), *map(plain_text, answer.parts)])


@pytest.mark.parametrize(
    ("value", "rounding", "text"),
    [
        ("0.05680387983", None, "0.05680"),
        ("91.6", None, "91.6"),
        ("-1234567.891", None, "−1,234,568"),
        ("0.0000176930", None, "1.7693e-5"),
        ("0.00001769304871", None, "1.769e-5"),
        ("9.99996123456", None, "10.00"),
        ("2.5", Rounding(3), "2.500"),
        ("1540.5", Rounding(0), "1,541"),
        ("0.000212345678", Rounding(3), "0.000 (0.0002123)"),
        ("12345", Rounding(2, significant=True), "12,000"),
    ],
)
def test_digits(value, rounding, text):
    assert digits_of(exact(value), rounding) == text


def test_a_figure_comes_first_under_the_name_that_was_used():
    assert said(fitted(), "slope", called="gradient").splitlines() == [
        "Gradient = 0.2779",
        "For each extra unit of shade, predicted moss rises by 0.2779.",
    ]
    assert "residual sum" in said(fitted(), "ssr")
    assert said(fitted(), "r_squared", as_percent=True, rounding=Rounding(1)).split("\n")[0].endswith("= 93.3%")


def test_a_blank_standard_has_no_recovery_and_the_others_have():
    told = said(fitted({"x": [0, 1, 2, 4, 8], "y": [0.02, 0.11, 0.19, 0.42, 0.8]}), "recovery")
    assert told.count("%\n") == 4 and "no value for row 1" in told


def test_a_slope_along_dates_names_its_unit():
    source = fitted({"day": ["2024-01-01", "2024-01-11", "2024-01-31"], "y": [1, 6, 16]})
    assert said(source, "slope").startswith("Slope (per day) = 0.5")
    assert said(source, "median", columns=("day",)).startswith("Median of day = 11 January 2024")


def test_each_of_several_is_named():
    several = fitted(WALLS | MORE, formula="moss ~ shade + rain")
    assert said(several, "mean_x").splitlines()[:2] == ["Mean of shade = 44.5", "Mean of rain = 5.333"]
    assert said(several, "slope", called="slope", coefficient="rain").startswith("Slope of rain = ")
    assert "held fixed" in said(several, "interval", coefficient="rain")
    assert said(fitted(), "sum_x", columns=("y",)).startswith("Sum of moss = 182.1")


def test_a_figure_on_another_scale_says_so():
    assert "logarithm" in said(fitted(model="exponential"), "s") and "logarithm" not in said(fitted(), "sse")
    assert "flatters" in said(fitted(intercept=False), "r_squared")


def test_a_test_reads_as_a_teacher_would_mark_it():
    assert said(fitted(), "test", null=0.25, tail="greater").splitlines() == [
        "t = 1.190 with 10 degrees of freedom, and p = 0.1308 (one-sided).",
        "Do not reject H₀ (slope = 0.25) in favour of H₁ (slope > 0.25): p is above α = 0.05. "
        "The critical value is t* = 1.812.",
        "The data does not show that in predicting moss from shade, the slope is above 0.25, "
        "though it does not rule that out.",
    ]
    rejected = said(fitted(), "correlation_test", level=0.99)
    assert "Reject H₀ (ρ = 0)" in rejected and "not" not in rejected


def test_a_test_takes_in_its_own_t_and_p():
    asked = [request("test", null=0.25), request("t", rounding=Rounding(1)), request("p", rounding=Rounding(2))]
    (first, *_) = found(fitted(), *asked).parts
    assert first == "t = 1.2 with 10 degrees of freedom, and p = 0.26 (two-sided)."


def test_p_shows_which_side_of_alpha_it_lies():
    assert "p = 0.05000" in said(known(t=2.2281, df=10), "test") and "0.050003" in said(known(t=2.2281, df=10), "test")


def test_an_equation_in_years_gives_back_its_predictions():
    source = fitted({"year": [2011, 2012, 2013, 2015, 2016, 2019, 2020], "rate": [3.1, 3.6, 3.4, 4.4, 4.3, 5.6, 5.7]})
    intercept, slope = (float(n.replace(",", "")) for n in re.findall(r"[\d,]+\.\d+", said(source, "equation"))[:2])
    assert slope * 2018 - intercept == pytest.approx(float(source.fit.at((exact(2018),))), abs=1e-3)


@pytest.mark.parametrize(
    ("columns", "figure", "fields", "cause"),
    [
        ({"x": [1, 2, 3], "y": [2, 4, 6]}, "interval", {}, "exactly on the fit"),
        ({"x": [1, 2], "y": [2, 5]}, "s", {}, "No degrees of freedom"),
        ({"x": [1, 2, 3], "y": [4, 4, 4]}, "r", {}, "y never changes"),
        (WALLS, "residual", {"x": 34}, "No row"),
        (WALLS, "residual", {"rows": (13,)}, "Row 13"),
        (WALLS, "sse", {"x": 5}, "does not depend on a value of x"),
        (WALLS, "prediction_interval", {}, "a value of x"),
        (WALLS, "test", {"coefficient": "rain"}, 'no coefficient for "rain"'),
        (WALLS, "lack_of_fit_test", {}, "share the same x"),
        (WALLS, "half_life", {}, "no meaning"),
    ],
)
def test_a_figure_with_no_value_says_why(columns, figure, fields, cause):
    assert cause in said(fitted(columns), figure, **fields)


SOURCES = {
    "line": lambda: fitted(),
    "exact": lambda: fitted({"x": [1, 2, 33], "y": [2, 4, 66]}),
    "power": lambda: fitted(model="power"),
    "groups": lambda: fitted(WALLS | MORE, formula="moss ~ shade * side"),
    "yes or no": lambda: fitted({"x": WALLS["shade"], "y": [0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1]}),
    "weighted": lambda: fitted(weights="1/x^2"),
    "sums": lambda: known(n=6, sum_x=46, sum_y=693, sum_xx=412, sum_xy=5807, sum_yy=84415),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_every_figure_is_told_and_worked_or_else_refused(kind):
    source = SOURCES[kind]()
    for name in ASKED_BY_NAME:
        fields = {slot: NEEDED[slot] for slot in FIGURES[name].needs}
        if "x" in fields and kind == "groups" and name != "z_score":
            fields["x"] = [33, "east"]
        answer = found(source, request(name, **fields))
        steps = answer.steps()
        result = answer.result(steps)
        assert result.figures or result.unanswered, name
        assert all(is_explained(refusal) and refusal in result.summary for refusal in result.unanswered), name
        assert not re.search(r"\bNone\b|\b(?:nan|inf)\b|\{\w+\}", result.summary), name
        latex = as_latex(steps)
        assert latex.isascii() and latex.count("{") == latex.count("}"), name
        assert not re.search(r"\^\{[^{}]*\}\^", latex), name  # which TeX refuses


def as_python(formula):
    text = re.sub(r"√([\d.]+)", r"√(\1)", formula).replace("√", "sqrt").replace("²", "**2")
    return re.sub(r"\|([^|]+)\|", r"abs(\1)", text.translate(str.maketrans("−×", "-*")))


def test_the_working_holds_on_a_calculator():
    asked = [request(name, x=50) for name in ("prediction_interval", "leverage")]
    asked += [request(name) for name in ("equation", "anova", "r", "adjusted_r_squared", "intercept_se", "lod")]
    lines = [line.text.split(" = ") for line in lines_of(found(fitted(), *asked).steps()) if isinstance(line, Equation)]
    sums = [
        (sides[2], sides[3].replace(",", "")) for sides in lines if len(sides) == 4 and not re.search("[Pt]", sides[2])
    ]
    assert len(sums) > 15
    for formula, result in sums:
        half_unit = 0.5001 * 10.0 ** -len(result.partition(".")[2])
        assert eval(as_python(formula), {"sqrt": math.sqrt}) == pytest.approx(
            float(as_python(result)), abs=2 * half_unit
        )


def test_brief_working_is_the_last_formula_and_full_working_starts_from_the_data():
    answer = found(fitted(), request("t", null=0.25))
    assert lines_of(answer.steps(in_full=False)) == [
        Equation("t = (b − 0.25) / SE(b) = (0.27795 − 0.25) / 0.02349 = 1.190")
    ]
    assert [step.key for step in answer.steps()][:3] == ["start", "s_xy", "squared_deviations"]


def test_the_conditions_name_what_fails():
    bent = fitted({"x": list(range(1, 13)), "y": [x * x + x % 3 for x in range(1, 13)]})
    assert "✗ Shape" in said(bent, "conditions") and "✗" not in said(fitted(), "conditions")


def test_reliability_tells_interpolation_from_extrapolation():
    assert [said(fitted(), "reliability", x=x)[:3] for x in (50, 500)] == ["Yes", "No."]


def test_the_plots_hold_every_residual():
    fit = fitted().fit
    assert sum(bar.height for bar in histogram_scene(fit).bars) == fit.n
    assert "█" in plain_text(histogram_scene(fit))
    points = normal_scene(fit).points
    assert points.x[0] == pytest.approx(-1.7317, abs=1e-4)  # R's qqnorm
    assert (points.y**2).sum() == pytest.approx(float(fit.squared_error))
