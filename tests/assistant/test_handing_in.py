"""A file is written or declined, and a report holds what was asked for, in a reader's words."""

import csv
import shutil
import subprocess
from pathlib import Path

import pytest

from leastwise.render.rows_used import numbers_text
from leastwise_assistant.conversation import Conversation
from leastwise_assistant.saving import Store
from support import talk

SIX = "x,y\n1,3\n2,5\n3,4\n4,8\n5,9\n6,13\n"
SUMS = "Sxx = 120, Sxy = -84, Syy = 70, n = 9, x bar = 5, y bar = 20. Find SSE."
# R's USAccDeaths
DEATHS = """
9007 8106 8928 9137 10017 10826 11317 10744 9713 9938 9161 8927 7750 6981 8038 8422 8714 9512 10120 9823 8743
9129 8710 8680 8162 7306 8124 7870 9387 9556 10093 9620 8285 8466 8160 8034 7717 7461 7767 7925 8623 8945
10078 9179 8037 8488 7874 8647 7792 6957 7726 8106 8890 9299 10625 9302 8314 8850 8265 8796 7836 6892 7791
8192 9115 9434 10484 9827 9110 9070 8633 9240
"""
MONTHLY = "month,deaths\n" + "".join(f"{1973 + i // 12}-{i % 12 + 1:02},{y}\n" for i, y in enumerate(DEATHS.split()))
DENSITIES = "0.017 0.018 0.121 0.124 0.206 0.215 0.377 0.374 0.614 0.609 1.019 1.001 1.334 1.364 1.73 1.71"  # R's DNase
DOSES = [0.04882812, 0.1953125, 0.390625, 0.78125, 1.5625, 3.125, 6.25, 12.5]
ASSAY = "conc,density\n" + "".join(f"{DOSES[i // 2]},{y}\n" for i, y in enumerate(DENSITIES.split()))


def opened(table):
    conversation = Conversation()
    Path("rows.csv").write_text(table)
    talk(conversation, "rows.csv")
    return conversation


def report_after(conversation, *turns):
    talk(conversation, *turns, "write a report to out.md")
    return Path("out.md").read_text(encoding="utf-8").replace("\\", "")


def rows_of(name):
    return list(csv.reader(Path(name).read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    ("turns", "called", "names"),
    [
        (["save the normal plot as qq.png"], "the normal plot", ["qq.png"]),
        (["save the histogram of the residuals as a PDF"], "the histogram", ["histogram.pdf"]),
        (["save the normal plot and the histogram as svg"], "the histogram", ["normal-plot.svg", "histogram.svg"]),
        (["export the ANOVA table to Excel"], "the ANOVA table", ["anova.xlsx"]),
        (["export the coefficients and standard errors"], "the coefficients", ["coefficients.csv"]),
        (["save the plot with the confidence band"], "the plot", ["plot.png"]),
        (["normal plot", "save it as n.svg"], "the normal plot", ["n.svg"]),
        (["give me the ANOVA table", "export it to Excel"], "the ANOVA table", ["anova.xlsx"]),
    ],
)
def test_the_thing_that_was_named_is_written(turns, called, names):
    assert f"I wrote {called}" in talk(opened(SIX), *turns)
    assert all(Path(name).stat().st_size for name in names)


def test_the_anova_table_has_plain_numbers():
    talk(opened(SIX), "export the ANOVA table to table.csv")
    _, regression, _, total = rows_of("table.csv")
    assert float(regression[2]) == pytest.approx(33**2 / 17.5)
    assert total == ["Total", "5", "70", "", "", ""]


@pytest.mark.parametrize(
    "text",
    [
        "export the correlation to Excel",
        "export the standardized residuals to z.csv",
        "save a histogram of x as h.png",
        "export the model comparison as csv",
    ],
)
def test_what_has_no_file_is_declined(text):
    block = opened(SIX).hear(text).blocks[0]
    assert block.kind == "unanswered"
    assert "I wrote no file" in block.parts[0]


def test_known_figures_export_their_steps_and_anova_table_and_decline_the_rest():
    conversation = Conversation()
    talk(conversation, SUMS, "export the steps to latex", "export the ANOVA table")
    assert "11.2" in Path("steps.tex").read_text(encoding="utf-8")
    assert rows_of("anova.csv")[2][:4] == ["Residual", "7", "11.2", "1.6"]
    assert "known figures" in talk(conversation, "write a report")


def test_a_total_is_in_the_report_even_after_a_restart():
    talk(opened(MONTHLY), "what is the total for the next 6 months?")
    report = report_after(Conversation(Store()), "resume")
    assert all(figure in report for figure in ("50,269", "46,007", "54,925"))


def test_plots_and_answers_about_other_rows_are_in_the_report():
    asked = ["what is the correlation?", "what is the correlation for x > 2", "what is the slope without row 3?"]
    talk(opened(SIX), *asked, "normal plot")
    main, aside = report_after(Conversation(Store()), "resume").split("With other rows or another model")
    assert "0.9429" in main
    assert "0.9778" not in main
    assert all(told in aside for told in ("(n = 4)", "0.9778", "It leaves out row 3.", "1.814"))
    assert Path("out-normal.png").exists()


def test_the_methods_give_a_tests_own_sides_and_alpha():
    report = report_after(opened(SIX), "test at 1% whether the slope exceeds 1")
    assert "slope > 1 (one-sided t test, α = 0.01)" in report
    assert "tests of coefficients are two-sided" not in report


def test_a_row_that_is_ignored_for_one_answer_is_not_called_blank():
    reply = opened(f"{SIX}7,n/a\n").hear("what is the slope without row 3?")
    (skipped,) = (f for block in reply.blocks for f in block.data.get("findings", ()) if f["code"] == "rows_skipped")
    assert skipped["rows"] == [7]


@pytest.mark.parametrize(
    ("turns", "data", "methods"),
    [
        (["use the rows where row != 3"], "Row 3 was left out.", "Row 3 was excluded."),
        (
            ["use the rows where row != 3", "use the rows where row != 1"],
            "Rows 1 and 3 were left out.",
            "Rows 1 and 3 were excluded.",
        ),
        (
            ["use the rows where row != 3", "only use rows where x >= 2"],
            "where x ≥ 2, apart from row 3.",
            "Row 3 was excluded.",
        ),
    ],
)
def test_rows_that_were_left_out_by_number_are_named(turns, data, methods):
    report = report_after(opened(SIX), *turns)
    assert data in report
    assert methods in report
    assert "!=" not in report


def test_many_rows_are_named_in_runs():
    assert numbers_text([3, 4, 7, 8, 9, 10]) == "3, 4 and 7 to 10"
    assert numbers_text(range(1, 100, 2)) == "1, 3, 5, 7, 9, 11, 13, 15 and 42 others"


@pytest.mark.skipif(not (shutil.which("chromium") and shutil.which("pdftotext")), reason="no Chromium or pdftotext")
@pytest.mark.parametrize(
    ("table", "turns"),
    [
        (ASSAY, ["fit a dose-response curve", *(f"what conc gives density {y}" for y in (0.5, 1, 2))]),
        (MONTHLY, ["forecast next year", "what is the total for the next 6 months?"]),
    ],
    ids=["assay", "forecast"],
)
def test_the_first_page_is_printed_on_one_sheet(table, turns):
    talk(opened(table), *turns, "write a report")
    printing = ["chromium", "--headless", "--no-sandbox", "--user-data-dir=profile", "--print-to-pdf=out.pdf"]
    subprocess.run([*printing, Path("report.html").resolve().as_uri()], check=True, capture_output=True, timeout=120)
    first = subprocess.run(["pdftotext", "-l", "1", "out.pdf", "-"], check=True, capture_output=True, text=True).stdout
    assert "No row was left out." in " ".join(first.split())
    assert "0.9885 to 1.27" in first or "7,683 to 8,915" in first
