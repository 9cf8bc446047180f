"""The data, the predictions and the coefficients, as sheets for other programs."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from leastwise.arithmetic.exact import to_float
from leastwise.data.column import Column, chunks
from leastwise.document.numbers import Real, level_text
from leastwise.document.sheets import Heading, Sheet
from leastwise.figures.finding import find
from leastwise.figures.request import Request
from leastwise.figures.source import Source
from leastwise.fitting.rows import fitted_and_errors
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.infer.findings import strongest_first
from leastwise.progress import advance
from leastwise.render.amounts import Amounts
from leastwise.render.coefficient_names import term_names
from leastwise.render.figures.tables import ANOVA
from leastwise.render.voice import FitVoice, voice_of
from leastwise.report.new_rows import NewRows
from leastwise_prompts import lookup, reworded, say

_ENDS = ("mean_low", "mean_high", "single_low", "single_high")


def _plain(value: Real | None) -> str:
    return "" if (held := to_float(value)) is None else f"{held:.15g}"


def _heading(amounts: Amounts, name: str = "") -> Heading:
    kind = amounts.variable.kind
    return Heading(name or amounts.variable.name, kind if kind in ("number", "date") else "text")


def _cell(amounts: Amounts, value: Fraction | None) -> str:
    if value is None:
        return ""
    return _plain(value) if amounts.variable.kind == "number" else amounts.iso(value) or ""


def data_sheet(analysis: Analysis) -> Sheet:
    voice, data = voice_of(analysis.fit), analysis.data
    columns: list[tuple[Amounts, Column]] = list(zip([*voice.xs, voice.y], data.columns, strict=True))

    def rows() -> Iterator[Sequence[str]]:
        for part in chunks(data.n):
            advance("writing", part.start / data.n)
            cells = [amounts.plain_cells(column.take(part)) for amounts, column in columns]
            fitted = [[f"{value:.15g}" for value in each.tolist()] for each in fitted_and_errors(analysis.fit, part)]
            yield from zip(*cells, *fitted, strict=True)

    headings = [*(_heading(amounts) for amounts, _ in columns), *map(Heading, lookup("sentences.tables.estimates"))]
    return Sheet(say("report.sheets.data"), headings, rows())


def coefficients_sheet(analysis: Analysis) -> Sheet:
    level = level_text(analysis.confidence)
    term, *figures = (name.format(level=level) for name in lookup("sentences.tables.coefficients"))
    rows = [
        [name, *map(_plain, (c.estimate, c.std_error, c.t, c.p, c.low, c.high))]
        for name, c in zip(term_names(analysis.fit), analysis.coefficients, strict=True)
    ]
    return Sheet(say("report.sheets.coefficients"), [Heading(term, "text"), *map(Heading, figures)], rows)


def anova_sheet(source: Source) -> Sheet:
    solver = find(Request("anova"), source)[0].solver
    first, *figures = lookup("sentences.figures.tables.anova")
    rows = [
        [say(f"sentences.figures.tables.sources.{name}"), *(_plain(solver.value(each)) for each in quantities)]
        + [""] * (len(figures) - len(quantities))
        for name, quantities in ANOVA.items()
    ]
    return Sheet(say("report.sheets.anova"), [Heading(first, "text"), *map(Heading, figures)], rows)


def _range_headings(analysis: Analysis, like: Heading) -> list[Heading]:
    level = level_text(analysis.confidence)
    ends = [like._replace(name=say(f"report.sheets.{end}", level=level)) for end in _ENDS]
    return [*ends, Heading(say("report.sheets.warnings"), "text")]


def _ranges(analysis: Analysis, estimate: Estimate, voice: FitVoice) -> list[str]:
    """The ends of both intervals, and the warnings: the estimate's own, and those about the fit."""
    amounts = voice.y if estimate.given == "x" else voice.xs[estimate.place]
    ends = [*(estimate.mean_interval or (None, None)), *(estimate.single_interval or (None, None))]
    findings = [*estimate.findings, *(finding for finding in analysis.findings if finding.severity == "warning")]
    with reworded("third_person"):
        return [*(_cell(amounts, end) for end in ends), " ".join(map(voice.message, strongest_first(findings)))]


def estimates_sheet(analysis: Analysis, estimates: Sequence[Estimate]) -> Sheet:
    """Each is a whole row of the data's columns, and names the one that was estimated."""
    voice = voice_of(analysis.fit)
    variables = [*voice.xs, voice.y]
    sought = [voice.y if estimate.given == "x" else voice.xs[estimate.place] for estimate in estimates]

    def row(estimate: Estimate, found: Amounts) -> list[str]:
        case = estimate.case or [estimate.held.get(place) for place in range(len(voice.xs))]
        cells = [_cell(amounts, value) for amounts, value in zip(variables, [*case, estimate.y], strict=True)]
        return [*cells, found.variable.name, *_ranges(analysis, estimate, voice)]

    kinds = {_heading(amounts).kind for amounts in sought}
    ends = _range_headings(analysis, Heading("", kinds.pop() if len(kinds) == 1 else "text"))
    headings = [*map(_heading, variables), Heading(say("report.sheets.estimated"), "text"), *ends]
    return Sheet(say("report.sheets.predictions"), headings, map(row, estimates, sought))


def new_rows_sheet(new_rows: NewRows) -> Sheet:
    """Each row as it was written, and then its estimate. It is repeated for each further solution."""
    analysis, voice = new_rows.analysis, voice_of(new_rows.analysis.fit)
    sought = [*voice.xs, voice.y][new_rows.sought]
    found = _heading(sought, say("report.sheets.estimate", name=sought.variable.name))
    written = [Heading(column.name, "text") for column in new_rows.table.columns]
    if not new_rows.table.has_header:
        written = [Heading(amounts.variable.name, "text") for amounts in voice.xs]

    def rows() -> Iterator[list[str]]:
        for cells, estimates, problem in new_rows.answers():
            if problem:
                yield [*cells, *[""] * (1 + len(_ENDS)), problem.message("chat")]
            for estimate in estimates:
                value = estimate.y if new_rows.is_forward else estimate.case[estimate.place] if estimate.case else None
                yield [*cells, _cell(sought, value), *_ranges(analysis, estimate, voice)]

    return Sheet(say("report.sheets.predictions"), [*written, found, *_range_headings(analysis, found)], rows())
