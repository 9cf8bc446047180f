import re
from dataclasses import replace
from fractions import Fraction

from leastwise.document.parts import plain_text
from leastwise.report.contents import build_report
from leastwise.report.dossier import Dossier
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


def test_many_predictions_move_off_the_first_page_but_their_warning_stays():
    analysis = analyse(X, Y)
    report = build_report(
        Dossier(analysis, [analysis.predict((Fraction(x),)) for x in range(5, 35)], with_derivation=False)
    )
    assert "30 predictions" in words(report.front)
    assert "far outside" in words(report.front)
    assert "334.7" in words({"": report.sections["The predictions in full"]})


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
