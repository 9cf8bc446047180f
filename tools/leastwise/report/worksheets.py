"""Different problems for a class, and their answer key."""

from collections.abc import Sequence
from itertools import islice
from pathlib import PurePath
from string import ascii_lowercase

from leastwise.document.parts import Equation, Part
from leastwise.document.steps import Step, as_latex
from leastwise.document.table import TextTable
from leastwise.figures.finding import Outcome, find
from leastwise.figures.practice_problems import Problem, problems
from leastwise.figures.request import Request
from leastwise.figures.source import cannot
from leastwise.infer.analysis import Analysis
from leastwise.render.figures.asking import question
from leastwise.render.figures.teller import Teller, source_of
from leastwise.render.figures.telling import told
from leastwise.render.lettering import Lettering
from leastwise.report.markdown import as_markdown_page
from leastwise.report.outline import Report
from leastwise_prompts import say

MOST_WORKSHEETS = 200
USUAL_PARTS = tuple(map(Request, ("equation", "r", "r_squared", "fitted", "residual", "s", "test")))

Pages = dict[str, list[Part]]


def worksheet_files(
    name: str, count: int, seed: int, requests: Sequence[Request] = (), lettering: Lettering = "a+bx"
) -> dict[str, bytes]:
    """The worksheets under this name, and the key beside them."""
    path = PurePath(name)
    if not 1 <= count <= MOST_WORKSHEETS:
        raise cannot("worksheet_count", most=MOST_WORKSHEETS)
    if path.suffix.lower() not in (".html", ".htm", ".md", ".tex"):
        raise cannot("worksheet_format")
    sheets: Pages = {}
    key: Pages = {}
    for number, problem in enumerate(islice(problems(seed), count), 1):
        heading = say("practice.worksheet.heading", number=number, title=problem.title)
        sheets[heading], key[heading] = _sheet_and_key(problem, requests or USUAL_PARTS, lettering)
    key_title = say("practice.worksheet.key_title", seed=seed)
    return {
        name: _written(say("practice.worksheet.title"), sheets, path, paged=True),
        str(path.with_stem(f"{path.stem}-key")): _written(key_title, key, path, paged=False),
    }


def _sheet_and_key(
    problem: Problem, requests: Sequence[Request], lettering: Lettering
) -> tuple[list[Part], list[Part]]:
    source = source_of(Analysis(problem.data))
    teller = Teller(source, lettering)
    story = teller.voice.say("practice.worksheet.story", story=problem.story)
    sheet: list[Part] = [say("practice.worksheet.name"), story, _table(problem)]
    key: list[Part] = []
    for letter, request in zip(ascii_lowercase, map(problem.completed, requests), strict=False):
        answers = find(request, source)
        asked = " ".join(question(answer, teller) for answer in answers)
        sheet.append(say("practice.worksheet.part", letter=letter, question=asked))
        key += [sheet[-1], *told([Outcome(request, answers)], lettering)]
    return sheet, key


def _table(problem: Problem) -> TextTable:
    columns = (problem.x, problem.y)
    rows = [[str(row + 1), *(str(series.column[row]) for series in columns)] for row in range(len(problem.x))]
    return TextTable([say("sentences.figures.tables.row"), *(series.variable.name for series in columns)], rows)


def _written(title: str, pages: Pages, path: PurePath, paged: bool) -> bytes:
    if path.suffix.lower() == ".tex":
        steps = [Step("", heading, "", "", list(map(_for_latex, parts))) for heading, parts in pages.items()]
        return as_latex(steps, title, paged).encode()
    report = Report(title, {heading: list(parts) for heading, parts in pages.items()}, paged)
    if path.suffix.lower() == ".md":
        return as_markdown_page(report, path).encode()
    from leastwise.report.page import as_html

    return as_html(report).encode()


def _for_latex(part: Part) -> str | TextTable:
    assert isinstance(part, str | TextTable | Equation)
    return part.text if isinstance(part, Equation) else part
