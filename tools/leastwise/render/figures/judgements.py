"""The parts of an exercise that ask for a judgement. They are answered from the checks and the findings."""

from collections.abc import Iterator

from leastwise.document.numbers import percent
from leastwise.figures.finding import Answer
from leastwise.figures.from_fit import FitSource
from leastwise.figures.registry import When
from leastwise.figures.residuals import MOST_FOR_SHAPIRO
from leastwise.infer.checks import Check
from leastwise.render.figures.meanings import strength_of
from leastwise.render.figures.teller import Teller, shown

_CHECKS = {"linear": "curved", "independent": "serial_correlation", "spread": "uneven_spread"}
_CONDITIONS = ("linear", "independent", "normal", "spread", "random")
_ALARM = 0.05


def told_judgement(answer: Answer, teller: Teller) -> list[str]:
    match answer.figure.name:
        case "strength":
            return [_strength(answer, teller)]
        case "reliability":
            return [_reliability(answer, teller)]
        case "conditions":
            return _conditions(answer, teller)
    return [teller.words("causation.answer")]


def _strength(answer: Answer, teller: Teller) -> str:
    r = answer.first
    if When.LINE not in answer.source.model_holds:
        key = "unsigned"
    else:
        key = "positive" if r.value > 0 else "negative" if r.value else "none"
    value = shown(r, answer.focus.request.rounding)
    return teller.words(f"strength.{key}", r=value, percent=percent(r.value), strength=strength_of(r.value))


def _reliability(answer: Answer, teller: Teller) -> str:
    source, case = answer.source, answer.focus.request.x
    if not isinstance(source, FitSource):
        return teller.words("reliability.unknown" if case else "reliability.unknown_anywhere", case=case)
    found, data = source.findings([answer.focus]), source.data
    is_several = data.several or bool(source.fit.labels)
    is_doubtful = any(finding.severity == "warning" for finding in found)
    if not case:
        key = "anywhere_doubtful" if is_doubtful else "anywhere_several" if is_several else "anywhere"
    elif any(finding.code == "extrapolation" for finding in found):
        key = "outside_several" if is_several else "outside"
    else:
        key = "inside_doubtful" if is_doubtful else "inside_several" if is_several else "inside"
    return teller.words(f"reliability.{key}", case=case, span=(data.x.low, data.x.high))


def _conditions(answer: Answer, teller: Teller) -> list[str]:
    source = answer.source
    if not isinstance(source, FitSource):
        return [teller.words("conditions.unseen"), *(teller.words(f"conditions.names.{name}") for name in _CONDITIONS)]
    judged = list(_judged(source, teller))
    statuses = [status for _, status, _ in judged]
    verdict = "not_met" if "concern" in statuses else "met" if statuses.count("passed") > 1 else "too_few"
    lines = [
        teller.words(f"conditions.{status}", condition=teller.words(f"conditions.names.{name}"), evidence=evidence)
        for name, status, evidence in judged
    ]
    return [teller.words(f"conditions.{verdict}"), *lines, teller.words("conditions.plots")]


def _judged(source: FitSource, teller: Teller) -> Iterator[tuple[str, str, str]]:
    """Each condition, with its status and the evidence."""
    checks = {check.code: check for check in source.analysis.checks}
    for name in _CONDITIONS:
        if name == "normal":
            yield name, *_normality(source, checks.get("outlier"), teller)
        elif not (check := checks.get(_CHECKS.get(name, ""))) or (name == "independent" and check.why_not):
            yield name, "cannot_tell", ""
        elif check.status == "not_checked":
            yield name, "too_few_to_check" if check.why_not == "too_few" else "not_checked", ""
        else:
            yield name, check.status, teller.words(f"conditions.evidence.{name}.{check.status}")


def _normality(source: FitSource, outlier: Check | None, teller: Teller) -> tuple[str, str]:
    if outlier and outlier.finding:
        return "concern", teller.words("conditions.evidence.normal.outlier", row=outlier.finding.rows[0])
    if source.fit.n > MOST_FOR_SHAPIRO:
        return "passed", teller.words("conditions.evidence.normal.many")
    if When.STUDENT not in source.model_holds or source.fit.df < 3 or not (shapiro := source.residuals.shapiro):
        return "not_checked", ""
    status = "concern" if shapiro[1] < _ALARM else "passed"
    return status, teller.words(f"conditions.evidence.normal.{status}", p=shapiro[1])
