"""One study from a file, with no questions: what `fit`, `derive` and `report` share."""

import json
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from leastwise.data.reader import read_bytes, read_file
from leastwise.limits import MOST
from leastwise.render import tables
from leastwise.render.prose import describe_estimate, describe_fit
from leastwise.render.voice import voice_of
from leastwise.stats.analysis import Analysis, Estimate
from leastwise.toolbox import answers, inputs
from leastwise.toolbox.arguments import LimitArguments
from leastwise.toolbox.dispatch import validate
from leastwise_assistant.blocks import Part, plain_text
from leastwise_assistant.cli.streams import text_width


@dataclass(frozen=True)
class Outcome:
    analysis: Analysis
    estimates: list[Estimate]
    reading: str  # what was read, and what was left out


def arguments_of(options: Mapping[str, Any]) -> LimitArguments:
    """A command's options are named as the tools' arguments are."""
    return validate(
        LimitArguments,
        {k: v for k, v in options.items() if k in LimitArguments.model_fields and k != "file" and v != ()},
    )


def run_study(options: Mapping[str, Any]) -> Outcome:
    arguments = arguments_of(options)
    reading = inputs.read_options(arguments)
    if options["file"] == "-":
        table = read_bytes(sys.stdin.buffer.read(MOST["file_bytes"] + 1), reading)
    else:
        table = read_file(Path(options["file"]), reading)
    analysis = inputs.analyse(arguments, table)
    several = analysis.data.several
    cases = [text.split(";" if ";" in text else ",") if several else [text] for text in options.get("at") or ()]
    estimates = inputs.predictions(analysis, cases, reading) + inputs.solutions(
        analysis, options.get("target") or (), reading
    )
    used = voice_of(analysis.fit).say("sentences.reading.used", n=analysis.data.n)
    return Outcome(analysis, estimates, " ".join([*answers.describe_reading(table), used]))


def as_json(outcome: Outcome) -> str:
    fit = answers.fit_result(outcome.analysis).model_dump()
    if outcome.estimates:
        asked = answers.estimates_result(outcome.analysis, outcome.estimates)
        fit |= asked.model_dump(include={"estimates", "findings"}) | {
            "summary": "\n".join([*map(str.strip, describe_fit(outcome.analysis)), asked.summary])
        }
    return json.dumps(fit, allow_nan=False, indent=2)


def as_prose(outcome: Outcome) -> str:
    analysis, voice = outcome.analysis, voice_of(outcome.analysis.fit)
    sections: list[list[Part]] = [[*describe_fit(analysis), *answers.worded(analysis.findings, voice)]]
    sections += [[*describe_estimate(analysis, e), *answers.worded(e.findings, voice)] for e in outcome.estimates]
    sections += [
        [tables.coefficient_table(analysis)],
        [tables.statistics_table(analysis)],
        [tables.report_card(analysis)],
    ]
    return "\n\n".join("\n".join(plain_text(part, text_width()) for part in parts) for parts in sections)
