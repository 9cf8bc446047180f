"""Results from typed values. The conversation, the command line and the tools all come through here."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from leastwise.arithmetic.exact import to_float
from leastwise.data.table import Series, Table, Unusable, names
from leastwise.data.variable import Variable
from leastwise.document.numbers import number
from leastwise.document.parts import Equation, Notice, Part, plain_text
from leastwise.document.steps import Step
from leastwise.figures.summary import SummaryLine
from leastwise.fitting.linear import least_squares
from leastwise.infer.analysis import Analysis, Estimate
from leastwise.infer.coefficients import x_origin
from leastwise.infer.findings import Finding, strongest_first
from leastwise.model.choice import LINE, Model
from leastwise.render.amounts import Amounts
from leastwise.render.equation import line_text
from leastwise.render.lettering import Lettering
from leastwise.render.prose import describe_comparison, describe_estimate, describe_fit
from leastwise.render.tables import term_names
from leastwise.render.voice import FitVoice, Voice, model_name, voice_of
from leastwise.toolbox import results
from leastwise_prompts import say

_LONGEST_EXACT_BITS = 4000  # a longer fraction helps nobody, and Python refuses to print one three times that


def worded(findings: Iterable[Finding], voice: Voice) -> list[Notice]:
    """Strongest first, and each said once."""
    messages = {voice.message(finding): finding for finding in strongest_first(findings)}
    return [Notice(code=f.code, severity=f.severity, message=text, rows=list(f.rows)) for text, f in messages.items()]


def summary_of(parts: Iterable[Part], findings: Iterable[Notice]) -> str:
    labelled = (say(f"sentences.labels.{finding.severity}", message=finding.message) for finding in findings)
    return "\n".join([*(part.text if isinstance(part, Equation) else plain_text(part) for part in parts), *labelled])


def _exact(value: Fraction) -> str | None:
    return str(value) if max(abs(value.numerator), value.denominator).bit_length() < _LONGEST_EXACT_BITS else None


def fit_result(analysis: Analysis) -> results.FitResult:
    fit, voice = analysis.fit, voice_of(analysis.fit)
    findings = worded(analysis.findings, voice)
    return results.FitResult(
        summary=summary_of(describe_fit(analysis), findings),
        findings=findings,
        model=fit.model.name,
        n=fit.n,
        df=fit.df,
        equation=voice.equation,
        coefficients=[
            results.Coefficient(term=term, exact=_exact(value) if fit.model.is_rational else None, **vars(coefficient))
            for term, value, coefficient in zip(term_names(fit), fit.solution, analysis.coefficients, strict=True)
        ],
        r=fit.r,
        r_squared=fit.r_squared,
        residual_sd=fit.residual_sd,
        f=fit.f,
        p=fit.p,
        x_origin=x_origin(fit),
        checks=[results.Check(code=check.code, status=check.status) for check in analysis.checks],
    )


def _interval(ends: tuple[Fraction, Fraction] | None) -> list[float] | None:
    held = [value for end in ends or () if (value := to_float(end)) is not None]
    return held if len(held) == 2 else None


def estimates_result(analysis: Analysis, estimates: Sequence[Estimate]) -> results.EstimatesResult:
    voice = voice_of(analysis.fit)
    findings = worded([*(finding for e in estimates for finding in e.findings), *analysis.findings], voice)
    paragraphs = [paragraph for estimate in estimates for paragraph in describe_estimate(analysis, estimate)]
    records = [
        results.Estimate(
            given=e.given,
            x=e.case[0] if len(e.case) == 1 else None,
            y=e.y,
            x_label=voice.x.iso(e.case[0]) if len(e.case) == 1 else None,
            case=list(map(float, e.case)) if len(e.case) > 1 else None,
            mean_interval=_interval(e.mean_interval),
            single_interval=_interval(e.single_interval),
            findings=worded([*e.findings, *analysis.findings], voice),
        )
        for e in estimates
    ]
    summary = summary_of(paragraphs, findings)
    return results.EstimatesResult(summary=summary, findings=findings, equation=voice.equation, estimates=records)


def comparison_result(analysis: Analysis) -> results.ComparisonResult:
    comparison = analysis.comparison
    chosen = comparison.recommended.fit
    judged = comparison.line if chosen.model == LINE else Analysis(analysis.data, chosen.model, analysis.confidence)
    findings = worded(judged.findings, voice_of(judged.fit))
    candidates = [
        results.Candidate(
            model=candidate.fit.model.name,
            intercept=candidate.fit.model.intercept,
            equation=FitVoice(candidate.fit).equation,
            leave_one_out_error=candidate.error,
            far_y=None if comparison.far_x is None else candidate.fit.at((comparison.far_x,)),
        )
        for candidate in comparison.candidates
    ]
    return results.ComparisonResult(
        summary=summary_of(describe_comparison(analysis), findings),
        findings=findings,
        recommended=chosen.model.name,
        candidates=candidates,
        far_x=comparison.far_x,
    )


def step_records(steps: Sequence[Step]) -> list[results.Step]:
    return [results.Step(title=s.title, explanation=s.explanation, text=s.text, latex=s.latex) for s in steps]


def derivation_result(
    model: Model, analysis: Analysis | None, lettering: Lettering
) -> tuple[results.DerivationResult, list[Step]]:
    from leastwise.algebra.derivation import derive

    if analysis is None:
        steps = derive(model, None, lettering).steps
        summary = say("derivation.in_symbols", model=model_name(model), count=len(steps))
        return results.DerivationResult(summary=summary, findings=[], steps=step_records(steps)), steps
    fit = least_squares(analysis.data, replace(model, method="log")) if model.direct else analysis.fit
    derivation = derive(fit.model, fit, lettering)
    findings = worded(analysis.findings, voice_of(analysis.fit))
    told = say(
        "derivation.with_data", model=model_name(model), count=len(derivation.steps), equation=FitVoice(fit).equation
    )

    def strings(values: Iterable[Fraction]) -> list[str]:
        return [(model.is_rational and _exact(v)) or number(v, 15, group=False).replace("−", "-") for v in values]

    result = results.DerivationResult(
        summary=summary_of([told, *[say("derivation.not_direct")] * model.direct], findings),
        findings=findings,
        steps=step_records(derivation.steps),
        matrix=[strings(row) for row in fit.matrix],
        rhs=strings(fit.rhs),
        solution=strings(derivation.solution),
    )
    return result, derivation.steps


def describe_summary(line: SummaryLine, at: Sequence[Fraction]) -> tuple[str, list[str], Voice]:
    voice = Voice([Amounts(Variable("x"))], Amounts(Variable("y")))
    equation = "y = " + line_text(line.constant, line.slope, "x")
    paragraphs = [say("derivation.summary.answer", equation=equation)]
    if line.r is not None:
        paragraphs.append(voice.say("derivation.summary.with_r", r=line.r, r_squared=line.r_squared))
    paragraphs += [say("derivation.summary.at", x=number(x, 12), y=number(line.at(x), 7)) for x in at]
    return equation, paragraphs, voice


def summary_result(
    line: SummaryLine, at: Sequence[Fraction], lettering: Lettering = "a+bx"
) -> tuple[results.SummaryResult, list[Step]]:
    from leastwise.algebra.working import summary_steps

    equation, paragraphs, voice = describe_summary(line, at)
    findings, steps = worded(line.findings, voice), summary_steps(line, at, lettering)
    terms = {say("sentences.terms.constant"): line.constant, "x": line.slope}
    result = results.SummaryResult(
        summary=summary_of(paragraphs, findings),
        findings=findings,
        equation=equation,
        coefficients=[results.Coefficient(term=t, estimate=value, exact=_exact(value)) for t, value in terms.items()],
        r=line.r,
        estimates=[results.Estimate(given="x", x=x, y=line.at(x), findings=findings) for x in at],
        steps=step_records(steps),
    )
    return result, steps


def reading_notes(table: Table) -> list[str]:
    return [say(f"sentences.reading.{key}", **facts) for key, facts in table.notes]


def describe_reading(table: Table) -> list[str]:
    return [say("sentences.reading.read", rows=table.size, columns=names(table.columns)), *reading_notes(table)]


def _column_description(column: Series | Unusable) -> results.ColumnDescription:
    if isinstance(column, Unusable):
        kind = "text" if column.is_text else "ambiguous"
        return results.ColumnDescription(name=column.name, kind=kind, range=None, blanks=column.blanks)
    known = column.known
    ends = (
        [Amounts(column.variable, known).iso(end) or float(end) for end in (known.low, known.high)] if known else None
    )
    return results.ColumnDescription(
        name=column.name, kind=column.variable.kind, range=ends, blanks=len(column) - len(known)
    )


def table_result(table: Table) -> results.TableResult:
    findings = [
        Notice(code=column.problem.code, severity="warning", message=column.problem.message(), rows=[])
        for column in table.candidates
        if isinstance(column, Unusable)
    ]
    return results.TableResult(
        summary=summary_of(describe_reading(table), findings),
        findings=findings,
        columns=[_column_description(column) for column in table.columns],
        n=table.size,
        first_rows=table.preview,
    )
