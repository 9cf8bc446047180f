"""A report's predictions: those of a table of new rows, under their own names, and then those that were asked for."""

from collections.abc import Sequence
from itertools import groupby

from leastwise.document.parts import Notice, Part
from leastwise.document.table import TextTable
from leastwise.infer.estimates import Estimate
from leastwise.render.estimates import MOST_IN_SENTENCES, describe_estimates, said_once
from leastwise.render.voice import FitVoice
from leastwise.report.dossier import Dossier
from leastwise.toolbox.remarks import worded
from leastwise_prompts import listing, say

_MOST_NEW_ROWS = 500
_MOST_NAMED = 10  # of the rows that have no estimate


def describe_predictions(dossier: Dossier, voice: FitVoice) -> tuple[list[Part], list[Notice]]:
    """With their warnings, each said once."""
    ranges = voice.say("report.calibration_ranges", level=dossier.analysis.confidence)
    parts, estimates = _new_rows(dossier, ranges)
    listed = {(estimate.given, estimate.case, estimate.y) for estimate in estimates}
    asked = [estimate for estimate in dossier.estimates if (estimate.given, estimate.case, estimate.y) not in listed]
    for _, grouped in groupby(sorted(asked, key=_direction), key=_direction):
        alike = list(grouped)
        told = describe_estimates(dossier.analysis, alike, voice, with_terms=not parts)
        parts += _for_a_reader(told, alike, ranges)
        estimates += alike
    findings = [finding for estimate in estimates for finding in estimate.findings]
    return parts, worded(said_once(findings).values() if len(estimates) > MOST_IN_SENTENCES else findings, voice)


def _direction(estimate: Estimate) -> tuple[str, int, int]:
    return estimate.given, estimate.readings, estimate.place


def _new_rows(dossier: Dossier, ranges: str) -> tuple[list[Part], list[Estimate]]:
    if not (new_rows := dossier.new_rows):
        return [], []
    if new_rows.table.size > _MOST_NEW_ROWS:
        return [say("report.too_many_new_rows", n=new_rows.table.size)], []
    rows = list(new_rows.answers())
    estimates = [estimate for row in rows for estimate in row.estimates]
    parts = _for_a_reader(new_rows.described(rows), estimates, ranges) if estimates else []
    if lacking := [new_rows.name_of(row) or str(number) for number, row in enumerate(rows, 1) if row.problem]:
        names = lacking if len(lacking) <= _MOST_NAMED else [*lacking[:_MOST_NAMED], say("report.others")]
        parts.append(say("report.no_estimate", count=len(lacking), n=len(rows), names=listing(names)))
    return parts, estimates


def _for_a_reader(parts: list[Part], estimates: Sequence[Estimate], calibration_ranges: str) -> list[Part]:
    """An estimate and its ranges make one paragraph, and a table of solutions says which range is whose."""
    if not any(isinstance(part, TextTable) for part in parts):
        each = len(parts) // len(estimates) if len(parts) % len(estimates) == 0 else len(parts)
        return [" ".join(map(str, parts[start : start + each])) for start in range(0, len(parts), each)]
    if estimates[0].given == "y" and any(estimate.single_interval for estimate in estimates):
        return [*parts[:-1], calibration_ranges]
    return parts
