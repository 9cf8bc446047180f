"""The results of `find_figures` and `line_from_summary`. Every front end comes through here."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from leastwise.data.table import Series, Table
from leastwise.document.parts import Equation, Notice, Part
from leastwise.document.steps import Step
from leastwise.figures import sheet
from leastwise.figures.finding import Answer, Outcome, find, find_all
from leastwise.figures.from_fit import FitSource
from leastwise.figures.from_known import KnownSource, known_source
from leastwise.figures.names import figure_of, implication
from leastwise.figures.request import Known, Request
from leastwise.figures.source import Focus, Source, cannot
from leastwise.infer.analysis import Analysis
from leastwise.problems import Audience, LeastwiseError
from leastwise.render.figures.hypotheses import degrees_of_freedom
from leastwise.render.figures.teller import Teller, source_of
from leastwise.render.figures.telling import refusal, told
from leastwise.render.figures.working import steps_for
from leastwise.render.lettering import Lettering
from leastwise.toolbox import answers, inputs, results
from leastwise.toolbox.figure_arguments import known_of, request_of
from leastwise.toolbox.figure_shapes import Figure, FiguresArguments, FiguresResult, Value
from leastwise.toolbox.remarks import worded
from leastwise.toolbox.settings import Settings
from leastwise_prompts import say

# Warnings about the fit do not bear on figures that would be the same under any model.
_OF_THE_COLUMNS = ("spearman", "kendall", "sum_d_squared", "spearman_test", "causation")


@dataclass(frozen=True)
class Found:
    """Answers to some requests, to be told in whichever way is wanted."""

    source: Source
    outcomes: Sequence[Outcome]
    lettering: Lettering = "a+bx"

    @cached_property
    def answers(self) -> list[Answer]:
        return [answer for outcome in self.outcomes for answer in outcome.answers]

    @cached_property
    def parts(self) -> list[Part]:
        return told(self.outcomes, self.lettering)

    @cached_property
    def notices(self) -> list[Notice]:
        of_the_fit = [
            answer.focus
            for answer in self.answers
            if answer.source is self.source
            and answer.figure.family != "sums"
            and answer.figure.name not in _OF_THE_COLUMNS
        ]
        findings = self.source.findings(of_the_fit) if self.answers else []
        if isinstance(self.source, FitSource) and not of_the_fit:
            findings = [finding for finding in findings if finding.code == "rows_skipped"]
        return worded(findings, Teller(self.source).voice)

    def refusals(self, audience: Audience) -> list[str]:
        return [refusal(outcome, audience) for outcome in self.outcomes if outcome.problem]

    def steps(self, in_full: bool = True) -> list[Step]:
        return steps_for(self.answers, self.lettering, in_full)

    def result(self, steps: Sequence[Step] = ()) -> FiguresResult:
        refusals = self.refusals("tool")
        return FiguresResult(
            summary=answers.summary_of([*refusals, *self.parts], self.notices),
            findings=self.notices,
            figures=[_record(answer) for answer in self.answers],
            unanswered=refusals,
            steps=answers.step_records(steps),
        )


def _record(answer: Answer) -> Figure:
    figure, source, subject = answer.figure, answer.source, answer.focus.subject
    worked = [one for one in answer.all_worked if one]
    of: str | None
    if figure.about == "column" or (figure.form == "value" and subject and not source.term(subject)):
        of = source.variable(subject).name
    else:
        of = term.label if (term := source.term(subject)) else None
    fields: dict[str, object] = {}
    if figure.form == "value":
        fields = {"value": worked[0].value}
    elif figure.form == "interval":
        tail = answer.focus.request.tail
        fields = {
            "low": None if tail == "less" else worked[0].value,
            "high": None if tail == "greater" else worked[1].value,
        }
    elif figure.form == "test":
        statistic, p = (answer.solver.value(quantity) for quantity in answer.quantities[:2])
        fields = {"value": statistic, "p": p, "verdict": "reject" if answer.rejects else "do not reject"}
        worked += degrees_of_freedom(answer)
    is_by_term = figure.name == "equation" and len(worked) > 2
    parts = [
        Value(
            name=term.label if is_by_term and (term := source.term(one.quantity.of)) else figure_of(one.quantity),
            value=one.value,
        )
        for one in (worked if figure.form not in ("value", "interval") else ())
    ]
    return Figure(name=figure.name, of=of, row=answer.focus.row, parts=parts, **fields)


def found_for(
    arguments: FiguresArguments, analysis: Analysis | None, table: Table | None = None, lettering: Lettering = "a+bx"
) -> Found:
    """From data or from known figures, never both. It fails only if nothing at all can be answered."""
    known = known_of(arguments)
    if bool(known) == bool(analysis):
        raise cannot("data_or_known")
    columns = [column for column in (table.columns if table else ()) if isinstance(column, Series)]
    source = source_of(analysis, columns) if analysis else known_source(known)
    settings = Settings.of(arguments)
    options = inputs.asking_options(settings, table) if table else inputs.read_options(settings)
    stated = "confidence" in arguments.model_fields_set
    level = (
        Fraction(str(inputs.confidence_of(inputs.number_of("confidence", arguments.confidence)))) if stated else None
    )
    found = Found(
        source,
        find_all([request_of(wanted, source, options, level) for wanted in arguments.figures], source),
        lettering,
    )
    if not found.answers:
        raise next((outcome.problem for outcome in found.outcomes if outcome.problem), cannot("no_figures_asked"))
    return found


def summary_result(known: Known, at: Sequence[Fraction]) -> results.SummaryResult:
    if not known:
        raise cannot("no_summary")
    source = known_source(known)
    _refuse_impossible(source)
    (line,) = find(Request("equation"), source)
    predictions = [answer for x in at for answer in find(Request("fitted", x=(x,)), source)]
    outcomes = [Outcome(answer.focus.request, [answer]) for answer in (line, *predictions)]
    outcomes[1:1] = [outcome for outcome in find_all([Request("r")], source) if outcome.answers]
    found = Found(source, outcomes)
    notices = worded([*source.findings([]), *source.line_findings()], Teller(source).voice)
    terms = {say("sentences.terms.constant"): sheet.intercept, "x": sheet.slope}
    return results.SummaryResult(
        summary=answers.summary_of(found.parts, notices),
        findings=notices,
        equation=next(part.text for part in found.parts if isinstance(part, Equation)),
        coefficients=[
            results.Coefficient(term=term, estimate=value, exact=answers.exact_text(value))
            for term, quantity in terms.items()
            if (value := line.solver.value(quantity)) is not None
        ],
        r=line.solver.value(sheet.r),
        estimates=[
            results.Estimate(given="x", x=x, y=answer.solver.value(sheet.fitted), findings=notices)
            for x, answer in zip(at, predictions, strict=True)
        ],
        steps=answers.step_records(found.steps()),
    )


def _refuse_impossible(source: KnownSource) -> None:
    if source.impossible:
        raise cannot("impossible_figures", **implication(source.impossible[0]))
    solver = source.solver(Focus(Request("")))
    if solver.value(sheet.s_xx) == 0:
        raise LeastwiseError("constant_x", "constant_x", name="x")
    if solver.value(sheet.df) == 0 and solver.value(sheet.sse):
        raise cannot("two_points_miss")
