"""Plots' settings, exports, new rows and code, as they are asked for."""

import csv
from fractions import Fraction
from pathlib import Path

import pytest

from leastwise.figures.request import Request
from leastwise.render.plots import PlotSettings
from leastwise_assistant.commands import Export, Show, deeds
from leastwise_assistant.commands.figures import FindFigures, ShowWorking
from leastwise_assistant.commands.reports import PredictFrom, SetPlot, ShowCode, ShowMethods
from leastwise_assistant.conversation import Conversation
from leastwise_assistant.files import FileName
from leastwise_assistant.saving import Store
from leastwise_assistant.understand import understand
from support import said, talk

STANDARDS = "conc (mg/L),signal\n" + "".join(
    f"{conc},{2 * conc + 1 + error}\n" for conc in (1, 2, 5, 10, 20) for error in (-0.2, 0.1, 0.3)
)


@pytest.fixture
def lab():
    conversation = Conversation()
    Path("standards.csv").write_text(STANDARDS)
    talk(conversation, "standards.csv")
    return conversation


def meant(conversation, text):
    reading = understand(text, conversation.study, conversation.context, conversation.files.holds)
    assert reading == deeds(reading), reading
    return reading


def written(name, content=None, with_derivation=None):
    return Export(FileName(name), content, with_derivation)


SETTINGS = {
    "log-log axes": {"log_x": True, "log_y": True},
    "plot it on log axes": {"log_x": True, "log_y": True},
    "use a log scale for both axes": {"log_x": True, "log_y": True},
    "show me a log-log plot": {"log_x": True, "log_y": True},
    "put signal on a log scale": {"log_y": True},
    "use a log scale for x": {"log_x": True},
    "make the y axis logarithmic": {"log_y": True},
    "log x axis please": {"log_x": True},
    "can I have a semi-log plot?": {"log_x": False, "log_y": True},
    "go back to linear axes": {"log_x": False, "log_y": False},
    "turn off the log scale": {"log_x": False, "log_y": False},
    "log x axis and linear y axis": {"log_x": True, "log_y": False},
    "don't use log axes": {"log_x": False, "log_y": False},
    "show means ± SD": {"error_bars": "sd"},
    "add error bars": {"error_bars": "sd"},
    "show the replicates as means with error bars": {"error_bars": "sd"},
    "plot with SEM error bars": {"error_bars": "se"},
    "standard error bars": {"error_bars": "se"},
    "use 95% CI error bars": {"error_bars": "ci"},
    "confidence interval bars": {"error_bars": "ci"},
    "remove the error bars": {"error_bars": None},
    'title the plot "Signal and conc, run 3"': {"title": "Signal and conc, run 3"},
    "set the plot title to Nitrate standards 2026": {"title": "Nitrate standards 2026"},
    "add the title Run 4 to the graph": {"title": "Run 4"},
    "remove the title": {"title": ""},
    "label the x axis Nitrate (mg/L)": {"x_label": "Nitrate (mg/L)"},
    "label the x-axis Nitrate and the y-axis A540": {"x_label": "Nitrate", "y_label": "A540"},
    "the y axis should say Absorbance at 540 nm": {"y_label": "Absorbance at 540 nm"},
}
REQUESTS = {
    "write a report": written("report.html", "report"),
    "write a report without the derivation": written("report.html", "report", False),
    "export the report with the steps": written("report.html", "report", True),
    "export the predictions": written("predictions.csv", "predictions"),
    "export the predictions to Excel": written("predictions.xlsx", "predictions"),
    "save the forecast in a spreadsheet": written("predictions.xlsx", "predictions"),
    "export the data as xlsx": written("fitted.xlsx", "data"),
    "export the fitted values": written("fitted.csv", "data"),
    "export the coefficients": written("coefficients.csv", "coefficients"),
    "save the plot as a PDF": written("plot.pdf", "plot"),
    "save the residual plot as svg": written("residuals.svg", "residuals"),
    "export the steps to LaTeX": written("steps.tex", "steps"),
    "save the plot as Figure 2.png": written("Figure 2.png", "plot"),
    "export the predictions to a file called out.csv": written("out.csv", "predictions"),
    "please give me the plot fig1.png": written("fig1.png", "plot"),
    "I would like a copy in results.xlsx": written("results.xlsx"),
    'write "the final report.html"': written("the final report.html"),
    "/export my report.html": written("my report.html"),
    "/export predictions.csv": written("predictions.csv", "predictions"),
    "/export": written("report.html"),
    "put the predictions in a csv": written("predictions.csv", "predictions"),
    "export the statistics table as csv": written("coefficients.csv", "coefficients"),
    "what's the formula for Excel?": Show("formula"),
    "give me a methods paragraph": ShowMethods(),
    "can I get that in R?": ShowCode("r"),
    "export the R code": written("study.R", "r"),
    "save the python script as fit.py": written("fit.py", "python"),
    "give me the R code": ShowCode("r"),
    "how would I do this in R?": ShowCode("r"),
    "show me the Python code": ShowCode("python"),
    "predict for the values in unknowns.csv": PredictFrom(FileName("unknowns.csv")),
    "predict signal for each row of new 2.xlsx": PredictFrom(FileName("new 2.xlsx")),
    "work out the concentrations for the samples in plate7.csv": PredictFrom(FileName("plate7.csv")),
}


def test_each_way_of_asking_is_understood_with_nothing_left_over(lab):
    wanted = {text: (SetPlot(changes),) for text, changes in SETTINGS.items()}
    wanted |= {text: (command,) for text, command in REQUESTS.items()}
    found = {text: understand(text, lab.study, lab.context) for text in wanted}
    assert {text: reading for text, reading in found.items() if reading != wanted[text]} == {}


def test_settings_and_files_can_come_in_one_sentence(lab):
    assert meant(lab, "save the plot with log axes as p.png") == (
        SetPlot({"log_x": True, "log_y": True}, None),
        written("p.png", "plot"),
    )
    assert meant(lab, "export the plot with error bars as f.svg")[1:] == (written("f.svg", "plot"),)
    assert meant(lab, "save the plot as a.png and the data as b.xlsx") == (written("a.png", "plot"), written("b.xlsx"))
    Path("the plate.csv").write_text("signal\n4\n9\n")
    assert "predictions.xlsx" in talk(lab, 'estimate conc for the readings in "the plate.csv" and export to Excel')
    assert meant(lab, "predict for new.csv and save them to out.xlsx") == (
        PredictFrom(FileName("new.csv")),
        written("out.xlsx", "predictions"),
    )


def test_a_log_axis_changes_no_fit_and_is_asked_about_where_unclear(lab):
    assert "Which axis" in talk(lab, "use a log scale")
    assert "y axis is now logarithmic" in talk(lab, "b")
    assert (lab.study.model.name, lab.study.plot) == ("linear", PlotSettings(log_y=True))
    talk(lab, "undo")
    assert lab.study.plot == PlotSettings()


def test_a_setting_that_cannot_be_drawn_is_refused(lab):
    talk(lab, "/new", "x,y\n1,-2\n2,3\n3,9\n4,11")
    assert "below zero" in talk(lab, "log-log axes")
    assert "several rows with the same x" in talk(lab, "add error bars")
    assert lab.study.plot == PlotSettings()


def test_the_plots_settings_are_saved(lab):
    talk(lab, "add error bars", "title the plot Run 4", "log x axis")
    again = Conversation(Store())
    talk(again, "resume")
    assert again.study.plot == PlotSettings(log_x=True, error_bars="sd", title="Run 4")


def rows_in(name):
    return list(csv.DictReader(Path(name).read_text(encoding="utf-8-sig").splitlines()))


def test_the_predictions_are_exported_and_not_the_fitted_values(lab):
    assert "no predictions" in talk(lab, "export the predictions")
    talk(lab, "predict at 7", "what conc gives a signal of 100?", "export the predictions")
    forward, backward = rows_in("predictions.csv")
    assert (forward["conc (mg/L)"], forward["estimated"]) == ("7", "signal")
    assert float(forward["signal"]) == pytest.approx(15 + 0.2 / 3)
    assert (backward["signal"], backward["estimated"]) == ("100", "conc (mg/L)")
    assert "outside the data" in backward["warnings"]


def test_a_long_file_of_unknowns_is_answered_in_full_and_never_written_over(lab):
    Path("unknowns.csv").write_text("sample,signal\n" + "".join(f"{i:03},{5 + i / 10}\n" for i in range(250)))
    before = lab.study
    assert "first 60 of 250 rows" in talk(lab, "predict for the values in unknowns.csv")
    assert lab.study == before
    talk(lab, "export the predictions")
    rows = rows_in("predictions.csv")
    assert [row["sample"] for row in rows] == [f"{i:03}" for i in range(250)]
    assert float(rows[10]["estimated conc (mg/L)"]) == pytest.approx((6 - 1 - 0.2 / 3) / 2)
    assert "will not write over" in talk(lab, "export the predictions to unknowns.csv")


def test_a_row_with_no_estimate_is_owned_up_to_first(lab):
    Path("new.csv").write_text("id,conc\na,3\nb,\nc,4\nd,6\n")
    reply = lab.hear("predict for the values in new.csv")
    assert reply.blocks[0].kind == "unanswered"
    assert "Row 2 has no estimate" in said(reply)
    assert [asked.values for asked in lab.study.asked] == [(3,), (4,), (6,)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("export the report as a PDF", "choose Print"),
        ("save the plot as plot.csv", "cannot hold the plot"),
        ("give me the matlab code", "R or Python"),
        ("what is an error bar?", "Error bars draw"),
    ],
)
def test_a_file_never_holds_something_other_than_what_was_asked_for(lab, text, words):
    assert words in talk(lab, text)
    assert [path.name for path in Path().glob("*.*")] == ["standards.csv"]


def test_the_report_holds_the_figures_that_were_asked_for_even_after_a_restart(lab):
    lab.perform([FindFigures((Request("test", null=Fraction(19, 10), tail="greater"), Request("s_xx")))])
    again = Conversation(Store())
    talk(again, "resume", "export the report as r.md")
    report = Path("r.md").read_text(encoding="utf-8")
    figures = report.partition("## Figures and tests")[2].partition("##")[0]
    assert "1.9" in figures
    assert "723.6" in figures
    assert again.study.figures == lab.study.figures


def test_the_working_last_shown_is_what_is_exported_as_steps(lab):
    lab.perform([FindFigures((Request("s_xx"),)), ShowWorking()])
    talk(lab, "export the steps")
    steps = Path("steps.tex").read_text(encoding="utf-8")
    assert "723.6" in steps
    assert "normal equations" not in steps
