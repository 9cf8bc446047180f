"""Every printout in the folder is of the same twelve rows, so each must lead back to R's figures for them."""

import math
from fractions import Fraction
from pathlib import Path

import pytest

from leastwise.figures.finding import find
from leastwise.figures.from_known import known_source
from leastwise.figures.printouts import read_printout
from leastwise.figures.request import Request

FOLDER = Path(__file__).parent / "printouts"
FROM_R = {
    "slope": 0.27794556,
    "intercept": 2.8064226,
    "slope_se": 0.023490028,
    "n": 12,
    "s": 2.0632483,
    "r": 0.96609359,
}
WHOLE = [
    "r",
    "excel",
    "spss",
    "minitab",
    "minitab_old",
    "stata",
    "jmp",
    "datadesk",
    "statcrunch",
    "ti84",
    "statsmodels",
]
STORY = "Moss was measured on 12 walls, at 3 heights.\n\n"
PARTS = "\n(a) Predict moss when shade is 30\nb. Test at 5% whether t = 2\n3. What is s?"


def value(text, figure, **more):
    (answer,) = find(Request(figure, **more), known_source(read_printout(text).known))
    return float(answer.worked[0].value)


def given(text):
    return {(g.figure, g.of): float(g.value) for g in read_printout(text).known.figures}


def left_over(text):
    kept = list(text)
    for start, end in read_printout(text).spans:
        kept[start:end] = " " * (end - start)
    return "".join(kept).split()


@pytest.mark.parametrize("program", WHOLE)
def test_a_printout_gives_the_figures_of_its_data_and_leaves_the_prose(program):
    text = STORY + (FOLDER / f"{program}.txt").read_text(encoding="utf-8") + PARTS
    for figure, wanted in FROM_R.items():
        if (program, figure) != ("statsmodels", "s"):  # which it does not print
            assert value(text, figure) == pytest.approx(wanted, rel=0.025), figure
    assert known_source(read_printout(text).known).conflict is None
    assert left_over(text) == (STORY + PARTS).split()


@pytest.mark.parametrize("program", ["r", "spss", "minitab", "minitab_old", "datadesk", "statcrunch", "statsmodels"])
def test_the_variables_are_named(program):
    source = known_source(read_printout((FOLDER / f"{program}.txt").read_text(encoding="utf-8")).known)
    assert (source.x_variables[0].name, source.y_variable.name) == ("shade", "moss")


def test_the_shorter_printouts_of_r():
    anova, terms, bare = ((FOLDER / f"r_{name}.txt").read_text("utf-8") for name in ("anova", "anova_terms", "bare"))
    assert value(anova, "r_squared") == pytest.approx(0.93334, abs=1e-4)
    assert (value(terms, "df_regression"), value(terms, "n")) == (2, 12)
    assert value(bare, "fitted", x=(Fraction(10),)) == pytest.approx(2.8064 + 2.779)


def test_logarithms_in_an_r_formula_are_turned_back():
    text = (FOLDER / "r_logs.txt").read_text(encoding="utf-8")
    constant, shade, rain = (given(text)["coefficient", term] for term in ("intercept", "ln(shade)", "rain"))
    wanted = math.exp(constant + shade * math.log(30) + rain * 4)
    assert value(text, "fitted", x=(Fraction(30), Fraction(4))) == pytest.approx(wanted)


@pytest.mark.parametrize(
    "table",
    [
        "| Source | SS | df | MS | F |\n|---|---|---|---|---|\n| Regression | ? | 1 | ? | ? |\n"
        "| Error | ? | 8 | 5 | |\n| Total | 100 | ? | | |",
        "Source\tdf\tSS\tMS\tF\nRegression\t1\t\t\t\nResidual\t8\t\t5\nTotal\t\t100",
        "Source      df    SS    MS    F\nModel        1\nError        8           5\nTotal            100",
        "Source of Variation DF SS MS F\nRegression 1 (a) (b) (c)\nError 8 (d) 5\nTotal (e) 100",
        "Source,DF,SS,MS,F\nRegression,1,?,?,?\nError,8,?,5,\nTotal,?,100,,",
        "Source DF SS MS F\nRegression 1 A B C\nError 8 D 5\nTotal E 100",
    ],
)  # fmt: skip
def test_a_partly_blank_anova_table_is_filled_in(table):
    assert [value(table, figure) for figure in ("sse", "ssr", "f", "n")] == [40, 60, 12, 10]


def test_blanks_in_a_table_of_coefficients():
    table = "Predictor Coef SE Coef T P\nConstant 4.0 2.0 2.00 0.06\nX 1.5 ____ 3.00 ____"
    assert value(table, "slope_se") == 0.5


@pytest.mark.parametrize(
    "table",
    [
        "\tMean\tSD\nMass (y)\t20\t4\nLength (x)\t10\t2\nr = 0.5",
        "Variable  n  Mean  Std Dev\nLength  30  10  2\nMass  30  20  4\nCorrelation: 0.5",
        "| | Length | Mass |\n|---|---|---|\n| Mean | 10 | 20 |\n| Standard deviation | 2 | 4 |\nr = .5",
    ],
)
def test_a_table_of_means_and_standard_deviations(table):
    assert (value(table, "slope"), value(table, "intercept")) == (1, 10)
    assert (read_printout(table).known.x_name, read_printout(table).known.y_name) == ("Length", "Mass")


@pytest.mark.parametrize(
    ("screen", "at_2"),
    [
        ("LinReg\ny=ax+b\na=3\nb=1\nr²=.81\nr=.9", 7),
        ("My calculator gave y = a + bx, with a = 3 and b = 1.", 5),
        ("QuadReg\ny=ax²+bx+c\na=2\nb=-1\nc=5\nR²=.99", 11),
        ("LinRegTInt\ny=a+bx\n(-1.2,-.8)\nb=⁻1\ndf=10\ns=1.5\na=4", 2),
        ("ExpReg\ny=a*b^x\na=5\nb=3", 45),
        ("PwrReg\ny=a*x^b\na=5\nb=3", 40),
    ],
)
def test_a_calculators_letters_follow_its_form(screen, at_2):
    assert value(screen, "fitted", x=(Fraction(2),)) == pytest.approx(at_2)


@pytest.mark.parametrize(
    "text",
    [
        "| | Estimate | SE | Pr(>\\|t\\|) |\n|--|--|--|--|\n| **(Intercept)** | 2 | 1 | .1 |\n| x | –3 | 1 | .01 |",
        "Variable Coefficient Std. Error t-Statistic Prob.\nC 2 1 2.0 0.1\nINCOME -3 1 -3.0 0.01",
        "Regression Analysis: Sales versus Ads\nThe regression equation is Sales = 2 - 3 Ads\nS = 6.8 R-Sq = 81.4%",
    ],
)
def test_other_ways_to_print_a_line(text):
    assert (value(text, "intercept"), value(text, "slope")) == (2, -3)


def test_decimal_commas():
    table = "\tB\tStd. Error\tt\tSig.\n(Constant)\t2,806\t1,203\t2,333\t,042\nshade\t,278\t,023\t11,832\t,000"
    assert value(table, "intercept") == 2.806


@pytest.mark.parametrize(
    "text",
    [
        "t\tp\n1\t2\n2\t4\n3\t7",
        "name b t\nAnn 1 2\nBo 2 4\nCy 3 7",
        "group,mean,sd\na,1,2\nb,2,3\nc,3,3",
        "dose mean sd\n1 4.2 0.3\n2 5.1 0.4",
        "site mean sd\nnorth 1 2\nsouth 2 3\neast 4 1",
        "\tx\ty\n1\t2\t4\n2\t3\t9\nMean\t2.5\t6.5\nSD\t0.7\t3.5",
        "Find the mean and SD.\nx 1 2 3\ny 4 5 6",
        "Fit y = ax + b to (1, 2), (2, 4) and (3, 5).",
        "R-squared = 0.8. What is r?",
    ],
)
def test_data_and_prose_are_not_printouts(text):
    assert read_printout(text) is None
