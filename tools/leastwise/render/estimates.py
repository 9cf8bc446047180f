"""Predictions and solutions in words: a few as sentences, and more as one table."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from leastwise.document.numbers import number
from leastwise.document.parts import Part
from leastwise.document.table import TextTable
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.infer.findings import Finding
from leastwise.infer.forecasts import latest_alike
from leastwise.model.scales import PLAIN, Interval
from leastwise.render.amounts import Amounts
from leastwise.render.cells import NOTHING
from leastwise.render.voice import FitVoice
from leastwise_prompts import lookup, say

MOST_IN_SENTENCES = 2


def describe_estimates(
    analysis: Analysis, estimates: Sequence[Estimate], voice: FitVoice, with_terms: bool = True
) -> list[Part]:
    """`with_terms` adds the textbook's names for the two ranges."""
    if len(estimates) > MOST_IN_SENTENCES and len({estimate.given for estimate in estimates}) == 1:
        return _as_table(analysis, estimates, voice, with_terms)
    is_plain = len(estimates) == 1 and voice.y.rounding is None and not analysis.data.where
    answers: list[Part] = []
    ranges: list[Part] = []
    for estimate in estimates:
        answer = (
            _prediction(analysis, estimate, voice, is_plain) if estimate.given == "x" else _solution(estimate, voice)
        )
        answers.append(" ".join(answer))
        if told := " ".join(_ranges(analysis, estimate, voice, with_terms and not ranges)):
            is_one = len(estimates) == 1
            ranges.append(told if is_one else voice.say("sentences.ranges_of", case=estimate.case, ranges=told))
    return [*answers, *ranges]


def _prediction(analysis: Analysis, estimate: Estimate, voice: FitVoice, is_plain: bool) -> Iterator[str]:
    yield voice.say(
        "sentences.predict.answer", case=estimate.case, value=estimate.y, tabled=voice.y.as_tabled(estimate.y)
    )
    if isinstance(fit := analysis.fit, SeasonalFit):
        # The average of every season and year says little of one period.
        if is_plain and (alike := latest_alike(fit, estimate.case)):
            yield voice.say("seasonal.last_time", place=voice.at_value(fit.clock.place, alike[0]), value=alike[1])
    elif is_plain and estimate.y is not None and voice.y.variable.kind == "number":
        mean = analysis.fit.mean_y
        same = voice.y.digits(estimate.y) == voice.y.digits(mean)
        key = "at_average" if same else "above_average" if estimate.y > mean else "below_average"
        gap = round(abs(estimate.y - mean), -voice.y.place(max(abs(estimate.y), abs(mean))))
        yield voice.say(f"sentences.predict.{key}", gap=voice.y.with_unit(number(gap, 12)), mean=mean)


def _solution(estimate: Estimate, voice: FitVoice) -> Iterator[str]:
    x = voice.xs[estimate.place]
    if estimate.readings > 1:
        yield voice.say("sentences.solve.readings", count=estimate.readings, mean=estimate.y)
    held = [voice.xs[place].named(value, exact=True) for place, value in estimate.held.items()]

    def with_held(text: str) -> str:
        return voice.say("sentences.solve.held", value=text, values=held) if held else text

    facts = {"name": x.label, "target": voice.y.amount(estimate.y or Fraction(0), exact=estimate.readings == 1)}
    if not estimate.case:
        yield voice.say("sentences.solve.none", name=x.label, target=with_held(facts["target"]))
        return
    value = estimate.case[estimate.place]
    x, is_whole = x.to_four_digits(value), value.denominator == 1
    if x.is_year and not is_whole:
        key = "early_in" if value % 1 < Fraction(1, 2) else "late_in"
    elif x.variable.kind != "number" and not is_whole:
        key = "date" if x.variable.kind == "date" else "month"
    else:
        key = "answer"
    year = number(math.floor(value), group=False)
    yield voice.say(
        f"sentences.solve.{key}",
        value=with_held(x.amount(value)),
        place=with_held(x.at(value) + x.as_tabled(value)),
        year=year,
        count=value,
        **facts,
    )
    if x.is_count and not is_whole and value > 0 and voice.fit.specification.degree == 1:
        yield voice.say("sentences.solve.count", whole=x.named(Fraction(math.ceil(value))))


def _ranges(analysis: Analysis, estimate: Estimate, voice: FitVoice, with_terms: bool) -> Iterator[str]:
    topic = "predict" if estimate.given == "x" else "solve"
    amounts = voice.y if estimate.given == "x" else voice.xs[estimate.place]
    single = "unknown" if estimate.readings > 1 else "single"
    for key, interval in ((_centre(analysis), estimate.mean_interval), (single, estimate.single_interval)):
        if interval and interval[0] != interval[1]:
            form = "named" if with_terms and key in lookup(f"sentences.{topic}.named") else "plain"
            yield voice.say(
                f"sentences.{topic}.{form}.{key}", range=amounts.between(*interval), level=analysis.confidence
            )


def _centre(analysis: Analysis) -> str:
    """Turned back from another scale, the middle of the band is a median and no longer a mean."""
    return "mean" if analysis.fit.specification.scale == PLAIN else "typical"


def _as_table(analysis: Analysis, estimates: Sequence[Estimate], voice: FitVoice, with_terms: bool) -> list[Part]:
    is_forward = estimates[0].given == "x"
    sought = voice.y if is_forward else voice.xs[estimates[0].place]

    def cell(amounts: Amounts, value: Fraction | None, exact: bool = False) -> str:
        return NOTHING if value is None else amounts.bare(value, exact)

    def ends(interval: Interval | None) -> str:
        return (
            say("sentences.range", low=cell(sought, interval[0]), high=cell(sought, interval[1]))
            if interval
            else NOTHING
        )

    def row(estimate: Estimate) -> list[str]:
        if is_forward:
            given, found = [cell(x, v, True) for x, v in zip(voice.xs, estimate.case, strict=True)], estimate.y
        else:
            given = [cell(voice.y, estimate.y, True), *(cell(voice.xs[p], v, True) for p, v in estimate.held.items())]
            found = estimate.case[estimate.place] if estimate.case else None
        return [
            *given,
            cell(sought.to_four_digits(found) if found else sought, found),
            ends(estimate.mean_interval),
            ends(estimate.single_interval),
        ]

    known = voice.xs if is_forward else [voice.y, *(voice.xs[place] for place in estimates[0].held)]
    header = [
        *(a.heading for a in [*known, sought]),
        *(voice.say(f"sentences.tables.{k}") for k in (_centre(analysis), "single")),
    ]
    rows = [row(estimate) for estimate in estimates]
    opening = voice.say("sentences.predict.table" if is_forward else "sentences.solve.table", name=sought.label)
    if not any(estimate.mean_interval or estimate.single_interval for estimate in estimates):
        return [opening, TextTable(header[:-2], [cells[:-2] for cells in rows])]
    if not any(estimate.single_interval for estimate in estimates):
        header, rows = header[:-1], [cells[:-1] for cells in rows]
    closing = voice.say(
        f"sentences.predict.{'named' if with_terms and is_forward else 'plain'}.table", level=analysis.confidence
    )
    return [opening, TextTable(header, rows), closing]


def said_once(findings: Iterable[Finding]) -> dict[Finding, Finding]:
    """For each finding, the one that speaks for all of its kind."""
    kinds: dict[tuple[object, ...], list[Finding]] = {}
    for finding in findings:
        # Targets on either side of a curve, or in different groups, come nearest to different values.
        nearest = finding.facts.get("level", finding.facts.get("turn_y"))
        kinds.setdefault((finding.code, finding.sentences[0], id(finding.facts.get("of")), nearest), []).append(finding)
    speakers = [(kind, _for_all(kind)) for kind in kinds.values()]
    return {finding: speaker for kind, speaker in speakers for finding in kind}


def _for_all(kind: list[Finding]) -> Finding:
    first = kind[0]
    values = {
        value
        for finding in kind
        if isinstance(value := finding.facts.get("value", finding.facts.get("target")), Fraction)
    }
    many = f"{first.sentences[0]}_many"
    if len(values) < 2 or many not in lookup(f"findings.{first.code}"):
        return first
    facts = {**first.facts, "count": len(values), "values": (min(values), max(values))}
    return replace(first, sentences=(many, *first.sentences[1:]), facts=facts)
