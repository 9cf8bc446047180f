import time
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastwise
from leastwise.data.column import Column
from leastwise.data.variable import Variable
from leastwise.formula.columns import column_of
from leastwise.formula.parsing import parse
from leastwise.formula.printing import READING, TYPING, written_out
from leastwise.formula.tokens import renamed
from leastwise.formula.tree import Input, Negative, Number, Operation
from leastwise.formula.values import value_at

VARIABLES = [Variable("t"), Variable("floor area (sq ft)"), Variable("Petal.Width"), Variable("A")]
NAMES = ["t", "`floor area`", "Petal.Width", "A"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("a(1 − e^(−bt))", "a*(1 - exp(-b*t))"),
        ("ae^-kt + c", "a*exp(-k*t) + c"),
        ("3e^2t", "3*exp(2*t)"),
        ("Vmax t/(Km + t)", "Vmax*t/(Km + t)"),
        ("a/bt", "a/(b*t)"),
        ("1/2 g t²", "1/2*g*t^2"),
        ("b1*t**-2 + e", "b1*t^(-2) + e"),
        ("a + b ln floor area", "a + b*log(`floor area`)"),
        ("a × petal.width ÷ A", "a*Petal.Width/A"),
        ("a sin(2πt/T)", "a*sin(2*pi*t/T)"),
        ("-t^2", "-t^2"),
        ("ab^x", "a*b^x"),
        ("c/(1 + ar^(t-1))", "c/(1 + a*r^(t - 1))"),
        ("a*kd^t + Km^n", "a*kd^t + Km^n"),
        ("a + b sin 2t", "a + b*sin(2*t)"),
        ("a sin bx", "a*sin(b*x)"),
        ("a sin b(t - c)", "a*sin(b*(t - c))"),
        ("a cos 2 pi t/T + c", "a*cos(2*pi*t/T) + c"),
        ("a sin t/t", "a*sin(t)/t"),
        ("a sin t cos 2t", "a*sin(t)*cos(2*t)"),
        ("t sin a + b", "t*sin(a) + b"),
        ("a ln t^2 + b ln(t)^2", "a*log(t^2) + b*log(t)^2"),
        ("a exp(-ln 2 t/h)", "a*exp(-log(2)*t/h)"),
        ("a + blnx + csin2x + cost", "a + b*log(x) + c*sin(2*x) + cost"),
    ],
)
def test_an_equation_is_read_as_it_is_meant_by_hand(typed, meant):
    assert written_out(parse(f"y = {typed}", VARIABLES).right, NAMES, TYPING) == meant


LEAVES = st.sampled_from([Input(0), Input(2), Number(Fraction(3)), Number(Fraction(-5, 2))])
TREES = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds(Negative, inner)
        | st.builds(Operation, st.sampled_from("+-*/"), inner, inner)
        | st.builds(Operation, st.just("^"), inner, st.sampled_from([Number(Fraction(2)), Number(Fraction(-1))]))
    ),
    max_leaves=8,
)
CASE = [Fraction(7, 10), Fraction(0), Fraction(-13), Fraction(0)]


@given(TREES, st.sampled_from([TYPING, READING]))
def test_what_is_printed_reads_back_to_the_same_value_and_columns_agree(tree, notation):
    try:
        value = value_at(tree, CASE)
    except ArithmeticError:
        return
    assert value_at(parse(written_out(tree, NAMES, notation), VARIABLES), CASE) == value
    column, is_exact = column_of(tree, [Column.of([cell, cell]) for cell in CASE], 2)
    assert (column[1], is_exact) == (value, True)


PIECES = [
    "y",
    "x",
    "a",
    "~",
    "=",
    "+",
    "-",
    "*",
    "/",
    "^",
    "(",
    ")",
    "log",
    "I",
    "factor",
    "2",
    "0",
    ":",
    " ",
    "`",
    ".",
]


@given(st.lists(st.sampled_from(PIECES), max_size=9), st.sampled_from(["y ~ ", "y = a + ", ""]), st.booleans())
def test_any_text_gives_a_fit_or_an_error(pieces, start, is_filter):
    arguments = {"where": "x > " + "".join(pieces)} if is_filter else {"formula": start + "".join(pieces)}
    result = leastwise.call("fit_regression", {"x": [1, 2, 3, 5, 8], "y": [2, 3, 7, 8, 15]} | arguments)
    assert result.keys() & {"error", "coefficients"}


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ __import__('os').system('touch ran')",
        "y = a*9^9^9^9*x",
        "y ~ I(x^99999999)",
        "y ~ " + "(" * 490 + "x" + ")" * 490,
        "y = a" + "-" * 390 + "x*",
        "y ~ (" + "+".join(f"I(x+{i})" for i in range(40)) + ")^9",
        "y = a*x*1e999",
    ],
)
def test_a_hostile_formula_is_refused_at_once(formula, tmp_path):
    started = time.process_time()
    assert "error" in leastwise.call("fit_regression", {"x": [1, 2, 3, 5], "y": [2, 3, 7, 8], "formula": formula})
    assert (time.process_time() - started < 3, (tmp_path / "ran").exists()) == (True, False)


def test_a_column_is_renamed_wherever_it_stands():
    assert renamed("y = bt + tan(t)", VARIABLES, 0, "lap time") == "y = b `lap time` + tan(`lap time`)"
