import csv
from fractions import Fraction
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from leastwise.problems import LeastwiseError
from leastwise.report.dossier import Dossier
from leastwise.report.export import files_of
from leastwise.report.writing import write_files
from support import X, Y, analyse

NAMES = {"x_name": "=cmd() <script>x</script> $a$", "y_name": "![p](http://localhost/p) | *sold* `x`"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def export(analysis, estimates, path):
    files = {Path(name): content for name, content in files_of(Dossier(analysis, estimates), str(path)).items()}
    write_files(files, replace=False)
    return list(files)


def write(name, **names):
    analysis = analyse(X, Y, **names)
    return export(analysis, [analysis.predict((Fraction(40),))], Path(name))


def test_the_page_holds_the_whole_study_and_needs_no_other_file():
    page = Page(write("r.html")[0].read_text(encoding="utf-8"))
    for words in ("51.67 + 8.326", "384.7", "far outside the data", "Stray points", "std. error", "5,807"):
        assert words in page.text
    assert {"math", "table", "img"} <= page.tags
    assert [address[:5] for address in page.addresses] == ["data:"] * 2


def test_names_stay_text_in_html_and_markdown():
    markdown, *pictures = write("my report.md", **NAMES)
    rendered = Page(MarkdownIt("commonmark").enable("table").render(markdown.read_text(encoding="utf-8")))
    assert rendered.addresses == [picture.name.replace(" ", "%20") for picture in pictures]
    for page in (rendered, Page(write("r.html", **NAMES)[0].read_text(encoding="utf-8"))):
        assert not page.tags & {"script", "a", "em"}
        assert all(name in page.text for name in NAMES.values())


def test_a_name_cannot_break_the_svg():
    assert ElementTree.parse(write("p.svg", x_name="--><b>$", y_name="a & b")[0]).getroot().tag.endswith("svg")


def test_the_csv_has_fitted_values_and_no_formulas():
    header, *rows = csv.reader(write("d.csv", **NAMES)[0].read_text(encoding="utf-8-sig").splitlines())
    assert header[0] == "'" + NAMES["x_name"]
    assert [float(cell) for cell in rows[0]] == pytest.approx([7, 99, 109.9494382, -10.9494382])
    assert len(rows) == 6


@pytest.mark.parametrize("existing", ["r.md", "r-residuals.png"])
def test_nothing_is_written_if_any_file_is_in_the_way(existing):
    Path(existing).write_text("mine")
    with pytest.raises(LeastwiseError, match="would replace"):
        write("r.md")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(existing, "mine")]


@pytest.mark.parametrize(("name", "words"), [("r.docx", "cannot write that kind"), ("no/r.csv", "could not write")])
def test_a_file_that_cannot_be_written_is_explained(name, words):
    with pytest.raises(LeastwiseError, match=words):
        write(name)


def test_the_steps_are_written_as_a_latex_document():
    write("steps.tex")
    document = Path("steps.tex").read_text(encoding="utf-8")
    assert document.startswith("\\documentclass")
    assert "The normal equations" in document


def test_the_csv_keeps_fractions_of_a_second():
    times = ["1969-12-31 23:59:59.75", "2024-03-01 09:00:00", "2024-03-01 09:00:00.000125", "2024-03-01 09:00:59.9"]
    export(analyse(times, [1, 2, 4, 8]), [], Path("d.csv"))
    assert [row[0] for row in csv.reader(Path("d.csv").read_text(encoding="utf-8-sig").splitlines())][1:] == times
