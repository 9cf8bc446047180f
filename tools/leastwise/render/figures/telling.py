"""Answers as the parts of a document: what was asked for comes first, and then what it means."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from leastwise.document.parts import Part
from leastwise.figures import sheet
from leastwise.figures.finding import Answer, Outcome
from leastwise.figures.from_known import KnownSource
from leastwise.figures.registry import INTERCEPT, When
from leastwise.figures.sheet import FIGURES
from leastwise.figures.solver import Worked
from leastwise.problems import Audience
from leastwise.render.figures import tables, values
from leastwise.render.figures.equations import told_equation
from leastwise.render.figures.hypotheses import told_test
from leastwise.render.figures.interactions import holds_only_where
from leastwise.render.figures.judgements import told_judgement
from leastwise.render.figures.seasons import beside_seasons
from leastwise.render.figures.teller import Teller, shown
from leastwise.render.lettering import Lettering
from leastwise_prompts import listing, lookup, say

_MOST_ECHOED = 8
_FOLLOWING = (
    "t",
    "two_sided_p",
    "low",
    "high",
    "f",
    "f_p",
    "msr",
    "mse",
    "multiple_r",
    "adjusted_r_squared",
    "df_total",
    "vif",
    "standardised_coefficient",
    "df_regression",
)
_MOST_IN_SENTENCES = 3  # more rows than this go in a table


def told(outcomes: Sequence[Outcome], lettering: Lettering) -> list[Part]:
    """Neighbouring plain figures are given together, ahead of their meanings. Any other answer stays in one piece."""
    parts: list[Part] = []
    for are_plain, run in groupby((outcome for outcome in outcomes if outcome.answers), _is_plain):
        for together in [list(run)] if are_plain else [[outcome] for outcome in run]:
            meanings: list[str] = []
            for outcome in together:
                figures, more = told_one(outcome.answers, lettering)
                parts += figures
                meanings += [*more, *_remarks(outcome, lettering)]
            parts += dict.fromkeys(meanings)
    return parts


def _is_plain(outcome: Outcome) -> bool:
    return outcome.answers[0].figure.form in ("value", "values", "equation")


def _remarks(outcome: Outcome, lettering: Lettering) -> Iterator[str]:
    if rows := outcome.rows_without:
        key = "row_without" if len(rows) == 1 else "rows_without"
        yield say(f"sentences.figures.{key}", rows=listing(list(map(str, rows))))
    first = outcome.answers[0]
    teller = Teller(first.source, lettering)
    yield from holds_only_where(first, teller)
    if When.SEASONS in first.source.model_holds:
        yield from beside_seasons(first, teller)


def told_one(answers: Sequence[Answer], lettering: Lettering) -> tuple[list[Part], list[str]]:
    """One request's figures, and what they mean."""
    first = answers[0]
    teller, definition = Teller(first.source, lettering), say(f"figures.{first.figure.name}.definition")
    if first.focus.row and len(answers) > _MOST_IN_SENTENCES:
        return [tables.rows_table(answers, teller)], [definition]
    match first.figure.form:
        case "equation":
            equation, *rest = told_equation(first, teller)
            return [equation, *rest], []
        case "judgement":
            return [line for answer in answers for line in told_judgement(answer, teller)], []
        case "test":
            tests = [told_test(answer, teller) for answer in answers]
            return (
                ([line for test in tests for line in test], []) if len(tests) > 1 else ([*tests[0][:2]], tests[0][2:])
            )
        case "table":
            return _table(answers, teller), [definition]
    tell = {"value": values.told_value, "values": values.told_values, "interval": values.told_interval}[
        first.figure.form
    ]
    pairs = [tell(answer, Teller(answer.source, lettering)) for answer in answers]
    pick = first.focus.request.rows
    picked = [teller.words(pick)] if isinstance(pick, str) and pick != "all" else []
    return [lead for lead, _ in pairs], [*picked, *(meaning for _, meaning in pairs)]


def _table(answers: Sequence[Answer], teller: Teller) -> list[Part]:
    first = answers[0]
    if first.figure.name == "anova":
        return [tables.anova_table(first, teller)]
    if first.figure.name == "coefficients":
        return [tables.coefficient_table(answers, teller)]
    totals, rows = values.told_values(first, teller)[0], tables.listing_table(first.source, "sums")
    return [totals, rows] if rows else [totals]


def refusal(outcome: Outcome, audience: Audience) -> str:
    assert outcome.problem is not None
    request, cause = outcome.request, outcome.problem.message(audience)
    if request.figure not in FIGURES:
        return cause
    return say("sentences.figures.cannot", name=request.called or lookup(f"figures.{request.figure}.name"), cause=cause)


def known_figures(source: KnownSource, lettering: Lettering) -> str:
    """What was read, so that a misreading shows. Of a long printout, only what the rest follows from."""
    givens = [Worked(quantity, given.value, "given") for quantity, given in source.givens.items()]
    chief = [given for given in givens if len(givens) <= _MOST_ECHOED or given.quantity.figure not in _FOLLOWING]
    teller = Teller(source, lettering)
    key = "known_of_one" if source.assumes_one_predictor else "known" if chief == givens else "known_and_more"
    return teller.words(
        key, figures=listing([_stated(given, teller) for given in chief]), more=len(givens) - len(chief)
    )


def _stated(given: Worked, teller: Teller) -> str:
    quantity, term = given.quantity, teller.source.term(given.quantity.of)
    if quantity == sheet.direction:
        return teller.words("falling" if given.value < 0 else "rising")
    symbol = teller.symbol(quantity)
    if term and (quantity.figure == "coefficient" or len(teller.source.terms) > 2 or quantity.of == INTERCEPT):
        subject = teller.parameter(quantity.of)
        name = say(f"figures.{quantity.figure}.name")
        symbol = subject if quantity.figure == "coefficient" else teller.words("titles.for", name=name, subject=subject)
    return teller.words("lead.part", symbol=symbol, value=shown(given))
