"""Random formulas with categories and weights, beside statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st

import leastwise

# Ours, then theirs.
TERMS = [
    ("a", "a"),
    ("b^2", "I(b**2)"),
    ("log(c)", "np.log(c)"),
    ("I(1/a)", "I(1/a)"),
    ("kind", "kind"),
    ("factor(code)", "C(code)"),
    ("a*b", "a*b"),
    ("c*kind", "c*kind"),
    ("kind*factor(code)", "kind*C(code)"),
    ("sqrt(b):c", "np.sqrt(b):c"),
]
SCALES = [("y", "y", np.asarray), ("log(y)", "np.log(y)", np.exp), ("sqrt(y)", "np.sqrt(y)", np.square)]


def frame_of(seed, n=45):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({name: np.round(random.uniform(1, 9, n), 2) for name in "abcw"})
    frame["kind"], frame["code"] = np.resize(["red", "blue", "green"], n), np.resize([4] * 3 + [6] * 3, n)
    frame["y"] = np.round(30 + 2 * frame.a + frame.b * (frame.kind == "red") + random.normal(0, 2, n), 2)
    return frame


@settings(max_examples=settings().max_examples // 2)
@given(
    st.integers(0, 10**6),
    st.lists(st.sampled_from(TERMS), min_size=1, max_size=3, unique=True),
    st.sampled_from(SCALES),
    st.sampled_from([None, "w", "1/w^2"]),
)
def test_a_random_formula_agrees(seed, terms, scale, weights):
    frame, (left, their_left, back) = frame_of(seed), scale
    ours, theirs = (" + ".join(side) for side in zip(*terms, strict=True))
    values = {None: np.ones(len(frame)), "w": frame.w, "1/w^2": 1 / frame.w**2}[weights]
    wanted = smf.wls(f"{their_left} ~ {theirs}", frame, weights=values).fit()
    options = {"formula": f"{left} ~ {ours}"} | ({"weights": weights} if weights else {})

    fit = leastwise.fit(frame, **options)
    assert (fit.df, fit.r_squared, fit.f) == pytest.approx((wanted.df_resid, wanted.rsquared, wanted.fvalue), rel=1e-7)
    assert sorted(c.estimate for c in fit.coefficients) == pytest.approx(sorted(wanted.params), rel=1e-6, abs=1e-9)
    assert sorted(c.std_error for c in fit.coefficients) == pytest.approx(sorted(wanted.bse), rel=1e-6)

    case = pd.DataFrame({"a": [3.5], "b": [2.0], "c": [7.25], "kind": ["green"], "code": [6]})
    (estimate,) = leastwise.predict(frame, at=case, **options).estimates
    band = wanted.get_prediction(case, weights=[values.mean()]).summary_frame().drop(columns="mean_se").iloc[0]
    assert [estimate.y, *estimate.mean_interval, *estimate.single_interval] == pytest.approx(back(band), rel=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_each_term_is_tested_by_dropping_it(seed):
    frame = frame_of(seed)
    whole = smf.ols("y ~ a + b*kind", frame).fit()
    dropped = [whole.compare_f_test(smf.ols(f"y ~ {rest}", frame).fit()) for rest in ("b*kind", "a + b + kind")]
    terms = leastwise.fit(frame, formula="y ~ a + b*kind").terms
    assert [term.term for term in terms] == ["a", "b × kind"]
    assert np.array([(term.f, term.p, term.df) for term in terms]) == pytest.approx(np.array(dropped), rel=1e-7)

    against = leastwise.call(
        "compare_models", {"table": frame.to_csv(), "formula": "y ~ a + b*kind", "smaller": "y ~ a"}
    )
    (test,) = (candidate["dropped"] for candidate in against["candidates"] if candidate["dropped"])
    assert (test["f"], test["p"], test["df"]) == pytest.approx(whole.compare_f_test(smf.ols("y ~ a", frame).fit()))


@pytest.mark.parametrize("power", [1, 2])
def test_weights_from_the_fitted_y_are_iterated_until_they_agree_with_it(power):
    frame = frame_of(3)
    fit = leastwise.fit(frame.a, frame.y, weights=f"1/y^{power}")
    constant, slope = (c.estimate for c in fit.coefficients)
    again = smf.wls("y ~ a", frame, weights=(constant + slope * frame.a) ** -power).fit()
    assert [constant, slope] == pytest.approx(list(again.params), rel=1e-9)


def test_a_new_value_has_the_weight_that_the_rule_gives_it():
    frame = frame_of(5)
    theirs = (
        smf.wls("y ~ a", frame, weights=frame.a**-2).fit().get_prediction(pd.DataFrame({"a": [8]}), weights=[1 / 64])
    )
    (estimate,) = leastwise.predict(frame.a, frame.y, 8, weights="1/X^2").estimates
    assert estimate.single_interval == pytest.approx(theirs.conf_int(obs=True)[0], rel=1e-9)


def test_many_predictors_of_full_doubles_are_solved_in_long_decimals():
    random = np.random.default_rng(0)
    xs = random.normal(size=(120, 30))
    y = xs @ np.arange(30) + random.normal(size=120)
    wanted = np.linalg.lstsq(np.column_stack([np.ones(120), xs]), y)[0]
    assert [c.estimate for c in leastwise.fit(xs, y).coefficients] == pytest.approx(wanted, rel=1e-10)
    with pytest.raises(leastwise.LeastwiseError, match="x31 can be worked out"):
        leastwise.fit(np.column_stack([xs, -xs[:, 3]]), y)
