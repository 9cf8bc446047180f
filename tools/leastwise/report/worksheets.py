"""Different problems for a class, and their answer key."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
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
from leastwise.report.writing import write_files
from leastwise_prompts import say

MOST_WORKSHEETS = 200
USUAL_PARTS = tuple(map(Request, ("equation", "r", "r_squared", "fitted", "residual", "s", "test")))

Pages = dict[str, list[Part]]


def worksheet_files(
    path: Path, count: int, seed: int, requests: Sequence[Request], lettering: Lettering
) -> dict[Path, bytes]:
    """The worksheets under this name, and the key beside them."""
    if not 1 <= count <= MOST_WORKSHEETS:
        raise cannot("worksheet_count", most=MOST_WORKSHEETS)
    if path.suffix.lower() not in (".html", ".htm", ".md", ".tex"):
        raise cannot("worksheet_format")
    sheets, key = worksheets(count, seed, requests, lettering)
    return {
        path: _written(say("practice.worksheet.title"), sheets, path, paged=True),
        path.with_stem(f"{path.stem}-key"): _written(
            say("practice.worksheet.key_title", seed=seed), key, path, paged=False
        ),
    }


def export_worksheets(
    path: Path,
    count: int,
    seed: int,
    requests: Sequence[Request] = (),
    replace: bool = False,
    lettering: Lettering = "a+bx",
) -> list[Path]:
    files = worksheet_files(path, count, seed, requests, lettering)
    write_files(files, replace)
    return list(files)


def worksheets(
    count: int, seed: int, requests: Sequence[Request] = (), lettering: Lettering = "a+bx"
) -> tuple[Pages, Pages]:
    sheets: Pages = {}
    key: Pages = {}
    for number, problem in enumerate(islice(problems(seed), count), 1):
        heading = say("practice.worksheet.heading", number=number, title=problem.title)
        teller = Teller(source := source_of(Analysis(problem.data)), lettering)
        roles = teller.voice.say("practice.worksheet.roles")
        sheets[heading], key[heading] = (
            [say("practice.worksheet.name"), f"{problem.story} {roles}", _table(problem)],
            [],
        )
        for letter, request in zip(ascii_lowercase, map(problem.completed, requests or USUAL_PARTS), strict=False):
            answers = find(request, source)
            asked = " ".join(question(answer, teller) for answer in answers)
            sheets[heading].append(part := say("practice.worksheet.part", letter=letter, question=asked))
            key[heading] += [part, *told([Outcome(request, answers)], lettering)]
    return sheets, key


def _table(problem: Problem) -> TextTable:
    columns = (problem.x, problem.y)
    rows = [[str(row + 1), *(str(series.column[row]) for series in columns)] for row in range(len(problem.x))]
    return TextTable([say("sentences.figures.tables.row"), *(series.variable.name for series in columns)], rows)


def _written(title: str, pages: Pages, path: Path, paged: bool) -> bytes:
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
