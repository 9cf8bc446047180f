import re
from dataclasses import replace
from fractions import Fraction

import pytest

from leastwise.data.reader import ReadOptions, read_bytes
from leastwise.document.parts import plain_text
from leastwise.report.contents import build_report
from leastwise.report.dossier import Dossier
from leastwise.report.new_rows import NewRows, reading_for
from leastwise.report.outline import Figure
from support import X, Y, analyse


def words(sections):
    items = (item for items in sections.values() for item in items)
    return " ".join(item.caption if isinstance(item, Figure) else plain_text(item) for item in items)


def test_the_first_page_has_the_answer_the_plot_the_doubts_and_the_data_in_the_third_person():
    analysis = analyse([*X, 9, 10], [*Y[:5], 1120, None, 130], x_name="your price")
    report = build_report(Dossier(analysis, [analysis.predict((Fraction(40),))], source="shops.csv"))
    assert list(report.front) == ["The answer", "Predictions", "How far to trust it", "The data used"]
    assert report.figures[0] in report.front["The answer"]
    for told in ("Row 6", "far outside the data", "7 rows of shops.csv", "left out: row 7", "your price"):
        assert told in words(report.front)
    assert not re.search(r"\bI\b|\b[Yy]our?\b|\?", re.sub("[Yy]our price", "", words(report.front | report.sections)))


def test_rows_that_were_removed_and_values_that_were_changed_are_owned_up_to():
    report = build_report(
        Dossier(analyse(X, Y), [], source="a.csv", removed_rows=2, changed_cells=1, with_derivation=False)
    )
    (told,) = report.front["The data used"]
    assert told.endswith("Another 2 rows were removed before the fit. One value was changed after the file was read.")
    assert "No row was left out" not in told
    assert "2 rows were removed" in report.sections["Methods"][0]


def test_many_predictions_move_off_the_first_page_but_their_warning_stays():
    analysis = analyse(X, Y)
    report = build_report(
        Dossier(analysis, [analysis.predict((Fraction(x),)) for x in range(5, 35)], with_derivation=False)
    )
    assert "listed in full after this page" in words(report.front)
    assert "far outside" in words(report.front)
    assert "334.7" in words({"": report.sections["The predictions in full"]})


@pytest.mark.parametrize("more", ["", "C9,140\nD9,100\n"])
def test_new_rows_keep_their_names_and_one_without_an_estimate_is_owned_up_to(more):
    analysis = analyse(X, Y)
    table = read_bytes(f"sample,y\nA9,100\nB9,\n{more}".encode(), reading_for(analysis.data, ReadOptions()))
    asked = [*analysis.solve(Fraction(100)), analysis.predict((Fraction(10),))]
    report = build_report(Dossier(analysis, asked, new_rows=NewRows(analysis, table), with_derivation=False))
    told = words({"": report.sections.get("The predictions in full", report.front["Predictions"])})
    assert re.search(r"A9\b.*5\.805", told)
    assert told.count("5.805") == (2 if more else 1)
    assert "new rows: B9" in told
    assert "134.9" in told


def test_a_forecasts_first_page_has_the_next_cycle_however_much_was_asked():
    months = [f"{2020 + place // 12}-{place % 12 + 1:02}" for place in range(48)]
    sales = [100 + place + 30 * (place % 12 in (5, 6, 7)) + place * 7 % 5 for place in range(48)]
    analysis = analyse(months, sales, name="seasonal")
    last = analysis.data.x.high
    report = build_report(Dossier(analysis, [analysis.predict((last + step,)) for step in range(1, 25)]))
    assert "July 2024" in words({"": report.front["Predictions"]})
    assert "July 2025" in words({"": report.sections["The predictions in full"]})


def test_the_derivation_is_there_for_a_small_study_or_on_request():
    small, large = Dossier(analyse(X, Y)), Dossier(analyse(X * 5, Y * 5))
    dossiers = [small, replace(small, with_derivation=False), large, replace(large, with_derivation=True)]
    assert ["Where the equation comes from" in build_report(each).sections for each in dossiers] == [
        True,
        False,
        False,
        True,
    ]


def test_the_methods_say_what_was_done():
    analysis = analyse([*X, 4], [*Y, None], name="exponential", weights="1/x")
    (methods,) = build_report(Dossier(analysis, analysis.solve(Fraction(100)), with_derivation=False)).sections[
        "Methods"
    ]
    for told in ("(n = 6)", "natural logarithm of y", "weighted by 1/x", "One row", "Fieller", "leastwise"):
        assert told in methods
