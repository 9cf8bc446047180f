from fractions import Fraction

import pytest

import leastwise
from support import codes

KILNS = """kiln,heat,hours,yield
Old,1,4,12.1
old,2,3,13.9
Old,3,6,16.2
Old,4,5,17.8
New,5,4,6.1
New,6,7,7.8
NEW,7,3,10.3
New,8,6,11.9
"""


def fitted(**arguments):
    return leastwise.call("fit_regression", {"table": KILNS} | arguments)


def test_a_column_of_words_is_measured_from_its_first_level_whatever_the_case():
    result = fitted(x_columns=["heat", "kiln"], y_column="yield")
    assert [c["term"] for c in result["coefficients"]] == ["constant", "heat", "kiln = Old"]
    assert result["coefficients"][2]["exact"] == "2767/200"
    assert "13.84 higher for Old" in result["summary"]
    assert "kiln = Old:  yield = 10.09 + 1.965 × heat" in result["summary"]


def test_groups_that_turn_the_slope_round_are_a_warning():
    (warning,) = (f for f in fitted(x_columns=["heat"], y_column="yield")["findings"] if f["code"] == "groups_disagree")
    assert (warning["severity"], "control for kiln" in warning["message"]) == ("warning", True)
    assert "groups_disagree" not in str(fitted(x_columns=["heat"], y_column="yield", where="kiln = old"))


def test_groups_alone_give_a_table_of_means():
    result = leastwise.fit(["b", "a", "b", "a", "c", "c"], [5, 1, 7, 3, 10, 14], x_name="plot")
    rows = [line.split()[:3] for line in result.summary.splitlines() if line[:2] in ("a ", "b ", "c ")]
    assert rows == [["a", "2", "2"], ["b", "2", "6"], ["c", "2", "12"]]


def test_every_january_is_one_group():
    months = ["Jan", "May", "Sep"] * 3
    result = leastwise.fit({"month": months, "sales": [1, 5, 9, 2, 6, 10, 3, 7, 11]}, formula="sales ~ factor(month)")
    assert [(c.term, c.estimate) for c in result.coefficients[1:]] == [("month = May", 4), ("month = September", 8)]


def test_x_is_found_in_each_group_or_with_the_others_held():
    each = leastwise.call("solve_for_x", {"table": KILNS, "formula": "yield ~ heat + kiln", "targets": [12]})
    assert [(e["case"][1], round(e["x"], 3)) for e in each["estimates"]] == [("New", 8.014), ("Old", 0.973)]
    plane = {"a": [1, 2, 3, 5], "b": [2, 1, 4, 3]}
    assert leastwise.solve(plane, [8, 7, 18, 19], 20, case=[None, 2]).estimates[0].x == 7


def test_several_readings_of_one_unknown_narrow_its_range():
    x, y = [1, 2, 3, 4, 5, 6], [10.3, 19.8, 30.1, 40.4, 49.7, 60.2]
    (one,), (four,) = (
        leastwise.solve(x, y, **how).estimates for how in ({"targets": 35}, {"readings": [34, 35, 35, 36]})
    )
    widths = [high - low for low, high in (one.mean_interval, four.single_interval, one.single_interval)]
    assert four.x == one.x
    assert widths[1] ** 2 - widths[0] ** 2 == pytest.approx((widths[2] ** 2 - widths[0] ** 2) / 4, rel=1e-3)


@pytest.mark.parametrize(
    ("formula", "y", "exact"),
    [
        ("y = a + b/x", [7, 4, 3, "2.5"], ["1", "6"]),
        ("y = ax^2 + bx + e", [6, 11, 18, 27], ["1", "2", "3"]),
        ("y = 2x + c", [5, 7, 9, 11], ["3"]),
        ("y = p - q x/2", [9, 8, 7, 6], ["10", "2"]),
        ("y = 1/2 g x²", [5, 20, 45, 80], ["10"]),
        ("1/y = a + b*x", ["0.5", "0.25", "1/6", "0.125"], ["0", "2"]),
    ],
)
def test_an_equation_that_is_linear_in_its_unknowns_is_exact_and_derived(formula, y, exact):
    assert [c.exact for c in leastwise.fit([1, 2, 3, 4], y, formula=formula).coefficients] == exact
    assert leastwise.derive([1, 2, 3, 4], y, formula=formula).solution == exact


@pytest.mark.parametrize(
    "options",
    [
        {"formula": "yield ~ heat * kiln"},
        {"formula": "yield ~ heat", "weights": "1/x^2"},
        {"formula": "yield ~ heat + hours", "weights": "hours"},
        {"formula": "yield = m heat + b", "weights": "1/x"},
    ],
)
def test_groups_and_weights_are_derived_to_the_fits_own_fractions(options):
    derived = leastwise.call("derive_least_squares", {"table": KILNS} | options)
    assert derived["solution"] == [c["exact"] for c in fitted(**options)["coefficients"]]
    assert ("Σw" in str(derived["steps"])) == ("weights" in options)


def test_solving_any_terms_inverts_predicting():
    x, y = [1, 2, 3, 4, 6, 9], [9.1, 6.2, 5.8, 6.1, 7.4, 9.9]
    options = {"formula": "y = a + b/x + c*x"}
    found = leastwise.solve(x, y, 7, **options).estimates
    assert len(found) == 2
    for estimate in found:
        assert leastwise.predict(x, y, estimate.x, **options).estimates[0].y == pytest.approx(7, rel=1e-13)
        edges = [leastwise.predict(x, y, end, **options).estimates[0].mean_interval for end in estimate.mean_interval]
        assert [min(abs(edge - 7) for edge in band) for band in edges] == pytest.approx([0, 0], abs=1e-9)
    assert "trough" in leastwise.solve(x, y, 4, **options).summary


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ("kiln = new", 4),
        ("kiln != 'New' or heat >= 8", 5),
        ("2 <= heat < 6 and row != 3", 3),
        ("not (hours in (3, 4))", 4),
        ("yield / heat > 1.4 & kiln not in (old)", 2),
    ],
)
def test_a_filter_picks_rows_and_skips_none(where, rows):
    result = fitted(x_columns=["heat"], y_column="yield", where=where)
    assert (result["n"], "rows_skipped" in str(result["findings"])) == (rows, False)
    assert f"only the {rows} rows where" in result["summary"]


@pytest.mark.parametrize(
    ("where", "rows"),
    [("day >= 2024", 4), ("day <= 2023", 2), ("day = March 2024", 2), ("day > 2024-03-01", 2), ("day != Dec", 4)],
)
def test_a_year_or_a_month_in_a_filter_is_the_whole_of_it(where, rows):
    days = ["2023-12-01", "2023-12-31", "2024-01-01", "2024-03-01", "2024-03-31", "2024-04-01"]
    assert leastwise.fit(days, [1, 3, 2, 5, 4, 7], x_name="day", where=where).n == rows


def test_a_row_that_a_finding_doubts_can_be_left_out_and_the_others_keep_their_numbers():
    x, y = range(1, 9), [2.1, 40, 5.9, 8.1, 9.9, 12.1, 19, 15.9]
    (finding,) = (f for f in leastwise.fit(x, y, where="row != 2").findings if f.code == "outlier")
    assert finding.rows == [7]


def test_computed_columns_are_exact_and_replicates_are_stacked():
    table = "conc,rep1 (mV),rep2 (mV),rep3 (mV)\n1,1,2,2\n2,4,4,3\n3,6,5,6\n"
    mean = leastwise.call(
        "fit_regression", {"table": table, "computed": ["mean = (rep1+rep2+rep3)/3"], "formula": "mean ~ conc"}
    )
    stacked = leastwise.call("fit_regression", {"table": table, "replicates": ["rep1", "rep2", "rep3"]})
    assert [Fraction(c["exact"]) for c in mean["coefficients"]] == [Fraction(-1, 3), 2]
    assert (stacked["n"], stacked["equation"][:5]) == (9, "rep =")
    assert [c["exact"] for c in stacked["coefficients"]] == [c["exact"] for c in mean["coefficients"]]


def test_uneven_scatter_is_offered_the_weights_that_suit_it():
    x = [level for level in (1, 3, 10, 30, 100, 300) for _ in range(4)]
    y = [round(5 * level * (1 + wobble), 4) for level, wobble in zip(x, [0.03, -0.04, 0.01, -0.02] * 6, strict=True)]
    assert "by 1/x^2 would suit" in leastwise.fit(x, y).summary
    assert "uneven_spread" not in codes(leastwise.fit(x, y, weights="1/x^2"))


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ({"formula": "yield ~ heat + hour"}, "invalid_arguments", '"yield ~ heat + ▸hour"'),
        ({"formula": "yield ~ heat + (hours"}, "invalid_arguments", "bracket is still open"),
        ({"formula": "yield ~ heat/hours"}, "invalid_arguments", "I(a/b)"),
        ({"formula": "yield = a*tanh(heat)"}, "invalid_arguments", '"tanh" is no function'),
        ({"formula": "yield ~ log(kiln)"}, "invalid_arguments", "holds words"),
        ({"formula": "yield^2 ~ heat"}, "invalid_arguments", "computed"),
        ({"formula": "yield ~ heat", "x_columns": ["hours"]}, "invalid_arguments", "does not use"),
        ({"formula": "yield ~ heat", "model": "power"}, "invalid_arguments", "one or the other"),
        ({"formula": "yield ~ log(heat - 2)"}, "outside_domain", "row 1"),
        ({"formula": "yield = a + b/(heat - 3)"}, "outside_domain", "row 3"),
        ({"formula": "yield = a + b + c*heat"}, "dependent_predictors", "unknown b"),
        ({"formula": "yield ~ log(heat) + log(heat^2)"}, "dependent_predictors", "heat"),
        ({"formula": "yield ~ heat", "where": "kiln = Older"}, "invalid_arguments", '"New" and "Old"'),
        ({"formula": "yield ~ heat", "where": "heat > 20"}, "too_few_points", "Widen the filter"),
        ({"formula": "yield ~ heat", "where": "heat"}, "invalid_arguments", "as a filter"),
        ({"formula": "yield ~ heat", "weights": "hours - 4"}, "outside_domain", "Row 2"),
    ],
)
def test_a_mistake_names_its_cause(arguments, code, words):
    error = fitted(**arguments)["error"]
    assert (error["code"], words in error["message"]) == (code, True), error


@pytest.mark.parametrize(
    ("where", "rows"),
    [("cyl != rotary", 5), ("cyl = 'Rotary'", 2), ("cyl = rotary or cyl > 4", 4), ("cyl not in (rotary, 4)", 2)],
)
def test_a_filter_can_name_a_word_among_numbers(where, rows):
    table = "w,p,cyl\n1,2,4\n2,3,rotary\n3,5,6\n4,4,4\n5,8,\n6,9,rotary\n7,9,8\n8,12,4"
    assert leastwise.call("fit_regression", {"table": table, "formula": "p ~ w", "where": where})["n"] == rows
