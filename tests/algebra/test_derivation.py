import shutil
import subprocess
from pathlib import Path

import pytest
import sympy
from rich.cells import cell_len

import leastwise
from leastwise.algebra.derivation import derive
from leastwise.algebra.setup import setup_of
from leastwise.algebra.sums import Sigma, n
from leastwise.document.steps import Line, as_latex, as_text
from leastwise.model.choice import LINE
from support import MODELS, X, Y, analyse

LETTERINGS = ["a+bx", "ax+b", "mx+b", "b0+b1x"]
OTHER = [2, 9, 4, 1, 8, 3]
ANALYSES = [*(analyse(X, Y, **options) for options in MODELS), analyse(X, Y, OTHER)]
POINTS = [(2, 7, 3), (3, 1, 8), (5, 4, 6), (9, 2, 20), (10, 5, 17)]


def lines(steps, *keys):
    return [part for step in steps if step.key in keys for part in step.parts if isinstance(part, Line)]


def on_points(expression, setup):
    """Every Σ really added up, over a few points."""
    rows = [dict(zip([*setup.xs, setup.y], (*point[: len(setup.xs)], point[-1]), strict=True)) for point in POINTS]
    return sympy.expand(
        expression.replace(Sigma, lambda term: sum(term.subs(row) for row in rows)).subs(n, len(POINTS))
    )


@pytest.mark.parametrize("lettering", LETTERINGS)
@pytest.mark.parametrize("analysis", ANALYSES)
def test_the_steps_end_at_the_fits_own_coefficients(analysis, lettering):
    derivation = derive(analysis.model, analysis.fit, lettering)
    assert derivation.solution == analysis.fit.solution
    assert all(step.title and step.explanation and step.why and step.text for step in derivation.steps)
    assert max(map(cell_len, as_text(derivation.steps).splitlines())) <= 78


@pytest.mark.parametrize("analysis", ANALYSES)
def test_each_derivative_and_normal_equation_follows_from_the_error(analysis):
    setup, steps = setup_of(analysis.fit, "a+bx"), derive(analysis.model, analysis.fit).steps
    total = on_points(lines(steps, "total")[-1].sides[-1], setup)
    slopes = [on_points(line.sides[0], setup) for line in lines(steps, "slope", "slopes") if line.sides[0].has(Sigma)]
    assert slopes == [total.diff(unknown) for unknown in setup.unknowns]
    rearranged = [step for step in steps if step.key in ("zero", "zero_constant")] or steps
    for place, slope in enumerate(slopes):
        shown = rearranged[place].parts if rearranged is not steps else [lines(steps, "zero_all")[place]]
        for left, right in (line.sides for line in shown):
            assert sympy.cancel(on_points(left - right, setup) / slope) in (1, sympy.S.Half, -sympy.S.Half)


def test_every_line_of_the_symbolic_solution_holds_at_the_best_line():
    setup = setup_of(analyse(X, Y).fit, "a+bx")
    total = on_points(setup.total, setup)
    best = sympy.solve([total.diff(unknown) for unknown in setup.unknowns])
    best |= {sympy.Symbol("x̄"): sympy.Rational(29, 5), sympy.Symbol("ȳ"): sympy.Rational(54, 5)}
    shown = lines(derive(LINE).steps, "solve_constant", "solve_slope")
    assert len(shown) == 7
    assert all(len({on_points(side, setup).subs(best) for side in line.sides}) == 1 for line in shown)


@pytest.mark.parametrize("analysis", [analysis for analysis in ANALYSES if len(analysis.fit.solution) > 1])
def test_every_equation_of_the_elimination_holds_at_the_solution(analysis):
    setup = setup_of(analysis.fit, "a+bx")
    solution = dict(zip(setup.unknowns, map(sympy.Rational, analysis.fit.solution), strict=True))
    shown = [
        line
        for line in lines(derive(analysis.model, analysis.fit).steps, "totals", "eliminate", "last", "back")
        if line.sides
    ]
    assert len(shown) >= 8
    assert all(line.sides[0].subs(solution) == line.sides[1] for line in shown)


@pytest.mark.parametrize(
    ("lettering", "model"), [("a+bx", "a + bx"), ("ax+b", "ax + b"), ("mx+b", "mx + b"), ("b0+b1x", "b₀ + b₁x")]
)
def test_each_lettering_writes_the_line_its_own_way(lettering, model):
    assert f"ŷ = {model}\n" in leastwise.derive(lettering=lettering).steps[0].text


def test_the_slope_formula_is_the_textbooks():
    assert [row.strip(" b=─") for row in leastwise.derive().steps[-1].text.splitlines()[-3::2]] == [
        "nΣxy − ΣxΣy",
        "nΣx² − (Σx)²",
    ]


def test_long_data_is_abridged_but_fully_totalled():
    worksheet = next(s for s in leastwise.derive(range(1000), range(1000)).steps if s.title == "The worksheet").text
    assert (len(worksheet.splitlines()), "499,500" in worksheet) == (10, True)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("name", ["quadratic", "exponential"])
def test_the_latex_compiles_whatever_the_names(name):
    analysis = analyse(X, Y, x_name=r"\input{/nowhere} 50% & $_^~#", y_name="売上 café (€)", name=name)
    Path("steps.tex").write_text(as_latex(derive(analysis.model, analysis.fit).steps), encoding="utf-8")
    done = subprocess.run(["pdflatex", "-halt-on-error", "steps.tex"], capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout[-600:]
