import pickle

import pandas as pd

import leastwise
from support import X, Y

FRAME = pd.DataFrame({"<b>staff</b>": X, "shop": list("aabbab"), "sold": Y})
FORMULA = "sold ~ `<b>staff</b>` + shop"


def test_a_fit_of_a_frame_shows_equations_tables_and_a_plot():
    html = leastwise.fit(FRAME, formula=FORMULA)._repr_html_()
    assert all(tag in html for tag in ("<math", "<table", '<img class="plot"'))
    assert "&lt;b&gt;staff" in html
    assert "<b>staff" not in html


def test_predictions_for_a_frame_show_as_a_table_with_their_warnings():
    new = pd.DataFrame({"shop": list("aba"), "<b>staff</b>": [4, 6, 90]})
    html = leastwise.predict(FRAME, formula=FORMULA, at=new)._repr_html_()
    assert "<table" in html
    assert "far outside" in html


def test_steps_and_figures_are_typeset():
    assert "<mfrac>" in leastwise.derive(X, Y)._repr_html_()
    assert "<math" in leastwise.find_figures("sse", X, Y, working=True)._repr_html_()


def test_a_result_is_still_a_plain_value():
    result = leastwise.fit(X, Y)
    result._repr_html_()
    again = pickle.loads(pickle.dumps(result))
    assert again == result == leastwise.fit(X, Y)
    assert "8.326" in again._repr_html_()
