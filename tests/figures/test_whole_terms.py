"""A predictor that acts through several coefficients is tested through all of them."""

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from figure_support import MORE, WALLS, fitted, request, value, values
from leastwise.figures.finding import find_all
from leastwise.render.figures.telling import told

COLUMNS = WALLS | MORE | {"wet": ["no", "yes"] * 6, "green": [0, 1, 0, 0, 1, 1, 1, 0, 1, 1, 1, 0]}
FRAME = pd.DataFrame(COLUMNS)


@pytest.mark.parametrize(
    ("larger", "name", "smaller"),
    [
        ("shade*rain", "shade", "rain"),
        ("shade*side", "side", "shade"),
        ("shade*wet", "wet", "shade"),
        ("shade + I(shade**2) + rain", "shade", "rain"),
    ],
)
def test_a_predictor_is_tested_with_the_terms_built_on_it(larger, name, smaller):
    f, p, _ = smf.ols(f"moss ~ {larger}", FRAME).fit().compare_f_test(smf.ols(f"moss ~ {smaller}", FRAME).fit())
    assert values(fitted(COLUMNS, formula=f"moss ~ {larger}"), "test", coefficient=name)[:2] == pytest.approx([f, p])


def test_its_own_coefficient_says_where_it_holds():
    source, fit = fitted(COLUMNS, formula="moss ~ shade*rain"), smf.ols("moss ~ shade*rain", FRAME).fit()
    assert value(source, "p", coefficient="shade") == pytest.approx(fit.pvalues["shade"])
    for figure in ("p", "test"):
        assert "only where rain is 0" in told(find_all([request(figure, coefficient="shade")], source), "a+bx")[-1]


def test_for_a_yes_or_no_a_category_has_one_likelihood_ratio_test():
    source = fitted(COLUMNS, formula="green ~ shade + side", model="yes_no")
    larger, smaller = (smf.logit(f"green ~ {terms}", FRAME).fit(disp=0) for terms in ("shade + side", "shade"))
    rise = 2 * (larger.llf - smaller.llf)
    assert values(source, "test", coefficient="side")[:2] == pytest.approx([rise, stats.chi2.sf(rise, 2)], rel=1e-5)


@pytest.mark.parametrize("terms", ["wet:side", "0 + wet:side", "shade + wet:side", "shade + shade:wet:side"])
def test_an_interaction_of_categories_needs_no_main_effects(terms):
    fit, wanted = fitted(COLUMNS, formula=f"moss ~ {terms}").fit, smf.ols(f"moss ~ {terms}", FRAME).fit()
    assert [fit.df, float(fit.squared_error)] == pytest.approx([wanted.df_resid, wanted.ssr])


@pytest.mark.parametrize("formula", ["moss ~ side", "moss ~ shade + I(shade**2)"])
def test_a_lone_predictor_needs_no_naming(formula):
    fit = smf.ols(formula, FRAME).fit()
    assert values(fitted(COLUMNS, formula=formula), "test")[:2] == pytest.approx([fit.fvalue, fit.f_pvalue])
