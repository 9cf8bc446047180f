"""The ANOVA table, the coefficients, a figure for many rows, and the tables of working."""

from collections.abc import Sequence

from leastwise.document.numbers import number
from leastwise.document.table import TextTable
from leastwise.figures import sheet
from leastwise.figures.expression import Quantity
from leastwise.figures.finding import Answer
from leastwise.figures.sheet import FIGURES
from leastwise.figures.source import Listed, Source, Term
from leastwise.render.figures.teller import Teller, p_text, shown
from leastwise.render.figures.values import interval_ends, value_text
from leastwise_prompts import lookup

ANOVA: dict[str, tuple[Quantity, ...]] = {
    "regression": (sheet.df_regression, sheet.ssr, sheet.msr, sheet.f, sheet.f_p),
    "residual": (sheet.df, sheet.sse, sheet.mse),
    "total": (sheet.df_total, sheet.sst),
}


def _cell(answer: Answer, quantity: Quantity) -> str:
    request = answer.focus.request
    if not (worked := answer.solver.find(quantity)):
        return "–"
    if FIGURES[quantity.figure].domain == "probability":
        return p_text(worked, request.p_rounding or request.rounding, 1 - answer.focus.level).removeprefix("= ")
    return shown(worked, request.rounding)


def anova_table(answer: Answer, teller: Teller) -> TextTable:
    header = list(lookup("sentences.figures.tables.anova"))
    rows = [
        [teller.words(f"tables.sources.{source}"), *(_cell(answer, quantity) for quantity in quantities)]
        for source, quantities in ANOVA.items()
    ]
    return TextTable(header, [row + [""] * (len(header) - len(row)) for row in rows])


def coefficient_table(answers: Sequence[Answer], teller: Teller) -> TextTable:
    level = teller.voice.say("sentences.level", level=float(answers[0].focus.level))
    header = [heading.format(level=level) for heading in lookup("sentences.figures.tables.coefficients")]
    rows = [
        [row_label(term, teller), *(_cell(answer, quantity) for quantity in answer.quantities)]
        for answer in answers
        if (term := answer.source.term(answer.focus.subject))
    ]
    return TextTable(header, rows)


def row_label(term: Term, teller: Teller) -> str:
    return teller.words("titles.per", name=term.label, unit=term.period.name) if term.period else term.label


def rows_table(answers: Sequence[Answer], teller: Teller) -> TextTable:
    """One figure, for each of several rows."""
    voice, first = teller.voice, answers[0]
    with_fitted = first.figure.name == "residual"
    header = [teller.words("tables.row"), *(amounts.label for amounts in [*voice.xs, voice.y])]
    header += [teller.symbol(sheet.fitted)] if with_fitted else []
    rows = []
    for answer in answers:
        request = answer.focus.request
        pairs = zip([*voice.xs, voice.y], [*request.x, request.y], strict=True)
        row = [str(answer.focus.row), *(amounts.cell(value) for amounts, value in pairs)]  # type: ignore[arg-type]
        row += [_cell(answer, sheet.fitted)] if with_fitted else []
        if answer.figure.form == "interval":
            row.append(teller.words("tables.range", **dict(zip(("low", "high"), interval_ends(answer), strict=True))))
        else:
            row.append(value_text(answer, worked) if (worked := answer.worked[0]) else "–")
        rows.append(row)
    return TextTable([*header, lookup(f"figures.{first.figure.name}.name")], rows)


def listing_table(source: Source, kind: Listed) -> TextTable | None:
    if not (listed := source.listing(kind)):
        return None
    header = list(lookup(f"sentences.figures.tables.{kind}"))
    rows = [[str(row), *(number(value, 7) for value in values)] for row, values in listed.rows.items()]
    rows += [] if listed.is_whole else [["…"] * len(header)]
    return TextTable(header, [*rows, ["Σ", *("" if total is None else number(total, 12) for total in listed.totals)]])
