"""Results from typed values. The conversation, the command line and the tools all come through here."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from leastwise.arithmetic.exact import to_float
from leastwise.data.table import Series, Table, Unusable
from leastwise.document.numbers import Rounding, number
from leastwise.document.parts import Equation, Notice, Part, plain_text
from leastwise.document.steps import Step
from leastwise.infer.analysis import Analysis, Comparison
from leastwise.infer.coefficients import Coefficient
from leastwise.infer.effects import Test, term_tests
from leastwise.infer.estimates import Estimate
from leastwise.infer.findings import Finding, strongest_first
from leastwise.model.choice import Model
from leastwise.render.amounts import Amounts
from leastwise.render.coefficient_names import term_names
from leastwise.render.comparing import describe_comparison
from leastwise.render.estimates import MOST_IN_SENTENCES, describe_estimates, said_once
from leastwise.render.lettering import Lettering
from leastwise.render.prose import describe_fit, describe_rows
from leastwise.render.voice import FitVoice, model_name, term_name, voice_of
from leastwise.toolbox import periods, results
from leastwise.toolbox.particulars import particulars
from leastwise.toolbox.remarks import describe_reading, worded
from leastwise_prompts import say

_LONGEST_EXACT_BITS = 4000  # a longer fraction helps nobody, and Python refuses to print one three times that


def summary_of(parts: Iterable[Part], findings: Iterable[Notice]) -> str:
    labelled = (say(f"sentences.labels.{finding.severity}", message=finding.message) for finding in findings)
    return "\n".join([*(part.text if isinstance(part, Equation) else plain_text(part) for part in parts), *labelled])


def exact_text(value: Fraction) -> str | None:
    return str(value) if max(abs(value.numerator), value.denominator).bit_length() < _LONGEST_EXACT_BITS else None


def _term_test(name: str, test: Test) -> results.TermTest:
    return results.TermTest(term=name, df=test.df, f=test.f, p=test.p)


def _coefficient(term: str, coefficient: Coefficient, is_exact: bool) -> results.Coefficient:
    figures = {name: value for name, value in vars(coefficient).items() if name != "inputs"}
    exact = exact_text(coefficient.estimate) if is_exact and coefficient.estimate is not None else None
    return results.Coefficient(term=term, exact=exact, **figures)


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
            _coefficient(*pair, fit.is_exact) for pair in zip(term_names(fit), analysis.coefficients, strict=True)
        ],
        r=fit.r,
        r_squared=fit.r_squared,
        residual_sd=fit.residual_sd,
        f=fit.f,
        p=fit.p,
        x_origin=fit.x_origin,
        checks=[results.Check(code=check.code, status=check.status) for check in analysis.checks],
        terms=[_term_test(term_name(term, fit.data.x_variables), test) for term, test in term_tests(fit).items()],
        **particulars(analysis),
    )


def _interval(ends: tuple[Fraction, Fraction] | None) -> list[float] | None:
    held = [value for end in ends or () if (value := to_float(end)) is not None]
    return held if len(held) == 2 else None


def estimates_result(
    analysis: Analysis, estimates: Sequence[Estimate], rounding: Rounding | None = None
) -> results.EstimatesResult:
    voice = voice_of(analysis.fit, rounding)
    own = [finding for estimate in estimates for finding in estimate.findings]
    spoken = said_once(own) if len(estimates) > MOST_IN_SENTENCES else {finding: finding for finding in own}
    notices = {finding: worded([finding], voice)[0] for finding in {*spoken.values(), *analysis.findings}}

    def notices_of(findings: Iterable[Finding]) -> list[Notice]:
        ordered = strongest_first([*(spoken[finding] for finding in findings), *analysis.findings])
        return list({notices[finding].message: notices[finding] for finding in ordered}.values())

    records = [_estimate(estimate, voice, notices_of(estimate.findings)) for estimate in estimates]
    summary = summary_of(
        [*describe_estimates(analysis, estimates, voice), *describe_rows(analysis, voice)], notices_of(own)
    )
    return results.EstimatesResult(
        summary=summary, findings=notices_of(own), equation=voice.equation, estimates=records
    )


def with_periods(
    result: results.EstimatesResult, analysis: Analysis, estimates: Sequence[Estimate], ahead: int | None, total: bool
) -> results.EstimatesResult:
    """With the estimates' total, if asked, and what the coming periods assume."""
    told, summed = periods.remarks(analysis, estimates, ahead, total)
    result = result.model_copy(update={"summary": "\n".join([*told, result.summary])})
    if summed is None:
        return result
    low, high = summed.interval or (None, None)
    return result.model_copy(update={"total": results.Total(y=summed.value, low=low, high=high)})


def _estimate(estimate: Estimate, voice: FitVoice, findings: list[Notice]) -> results.Estimate:
    has_one_x = estimate.case and (estimate.given == "y" or len(estimate.case) == 1)
    x, amounts = estimate.case[estimate.place] if has_one_x else None, voice.xs[estimate.place]
    case = [
        a.cell(v) if a.variable.kind == "category" else float(v) for a, v in zip(voice.xs, estimate.case, strict=False)
    ]
    return results.Estimate(
        given=estimate.given,
        x=None if amounts.variable.kind == "category" else x,
        y=estimate.y,
        x_label=None if x is None else amounts.iso(x),
        case=case if len(case) > 1 else None,
        mean_interval=_interval(estimate.mean_interval),
        single_interval=_interval(estimate.single_interval),
        findings=findings,
    )


def comparison_result(analysis: Analysis, comparison: Comparison) -> results.ComparisonResult:
    chosen, variables = comparison.recommended.fit, analysis.data.x_variables
    judged = analysis if comparison.recommended.test else analysis.under(chosen.model)
    findings = worded(judged.findings, voice_of(judged.fit))
    candidates = [
        results.Candidate(
            model=candidate.fit.model.name,
            intercept=candidate.fit.is_centred,
            equation=voice_of(candidate.fit).equation,
            leave_one_out_error=candidate.error,
            far_y=None if comparison.far_x is None else candidate.fit.at((comparison.far_x,)),
            formula=candidate.fit.model.formula,
            weights=candidate.fit.model.weights,
            dropped=candidate.test
            and _term_test(" + ".join(term_name(t, variables) for t in candidate.dropped), candidate.test),
        )
        for candidate in comparison.candidates
    ]
    return results.ComparisonResult(
        summary=summary_of(describe_comparison(analysis, comparison), findings),
        findings=findings,
        recommended=chosen.model.name,
        candidates=candidates,
        far_x=comparison.far_x,
        errors_in_logs=comparison.in_logs,
    )


def step_records(steps: Sequence[Step]) -> list[results.Step]:
    return [results.Step(title=s.title, explanation=s.explanation, text=s.text, latex=s.latex) for s in steps]


def derivation_result(
    model: Model, analysis: Analysis | None, lettering: Lettering
) -> tuple[results.DerivationResult, list[Step]]:
    from leastwise.algebra.kinds import derive_any

    derivation = derive_any(analysis.model if analysis else model, analysis.fit if analysis else None, lettering)
    steps = derivation.steps
    if analysis is None:
        summary = say("derivation.in_symbols", model=model_name(model), count=len(steps))
        return results.DerivationResult(summary=summary, findings=[], steps=step_records(steps)), steps
    fit, voice = analysis.fit, voice_of(analysis.fit)
    findings = worded(analysis.findings, voice)
    told = say("derivation.with_data", model=model_name(analysis.model), count=len(steps), equation=voice.equation)

    def strings(values: Iterable[Fraction]) -> list[str]:
        return [(fit.is_exact and exact_text(v)) or number(v, 15, group=False).replace("−", "-") for v in values]

    result = results.DerivationResult(
        summary=summary_of([told], findings),
        findings=findings,
        steps=step_records(steps),
        matrix=[strings(row) for row in derivation.matrix],
        rhs=strings(derivation.rhs),
        solution=strings(derivation.solution),
    )
    return result, steps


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
