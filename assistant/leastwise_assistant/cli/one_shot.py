"""One study from a file, with no questions: `fit`, `predict`, `derive` and `report`."""

import json
from argparse import Namespace

from leastwise.data.table import Table
from leastwise.document import steps
from leastwise.document.parts import Part, plain_text
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.render import tables
from leastwise.render.estimates import describe_estimates, said_once
from leastwise.render.prose import describe_fit
from leastwise.render.voice import voice_of
from leastwise.toolbox import inputs, periods
from leastwise.toolbox.remarks import describe_reading, worded
from leastwise.toolbox.settings import Settings
from leastwise_assistant.cli.streams import text_width
from leastwise_assistant.cli.tables import read_named


def run(options: Namespace) -> tuple[str, str]:
    """What was read, for standard error; and the result."""
    settings = Settings.of(options)
    if options.file is None:
        return "", _derivation(options, settings, None)
    table = read_table(options.file, settings)
    analysis = inputs.analyse(settings, table)
    voice = voice_of(analysis.fit)
    remarks = " ".join([*describe_reading(table), voice.say("sentences.reading.used", n=analysis.data.n)])
    has_cases = analysis.data.several or len(settings.x_columns or ()) > 1
    cases = [_split(text) if has_cases else [text] for text in options.at or ()]
    asking = inputs.asking_options(settings, table)
    estimates = periods.predictions(analysis, cases, options.ahead, asking) + inputs.solutions(
        analysis, options.targets or (), asking, options.readings or (), _split(options.case) if options.case else ()
    )
    if options.command == "fit":
        return remarks, (_as_json if options.json else _as_prose)(analysis, estimates, options)
    remarks = "\n".join([remarks, *map(plain_text, worded(analysis.findings, voice))])
    if options.command == "derive":
        return remarks, _derivation(options, settings, analysis)
    from leastwise_assistant.cli import exporting

    if options.command == "predict":
        return exporting.predict(options, settings, analysis, remarks)
    return remarks, exporting.report(options, table, analysis, estimates)


def read_table(file: str, settings: Settings) -> Table:
    return read_named(file, inputs.read_options(settings))


def _split(case: str) -> list[str]:
    return case.split(";" if ";" in case else ",")


def _derivation(options: Namespace, settings: Settings, analysis: Analysis | None) -> str:
    from leastwise.toolbox.answers import derivation_result

    found = derivation_result(inputs.model_of(settings), analysis, options.lettering)[1]
    if options.style == "markdown":
        return steps.as_markdown(found)
    return steps.as_latex(found) if options.style == "latex" else steps.as_text(found)


def _as_json(analysis: Analysis, estimates: list[Estimate], options: Namespace) -> str:
    from leastwise.toolbox import answers

    result = answers.fit_result(analysis).model_dump()
    if estimates:
        asked = answers.estimates_result(analysis, estimates)
        asked = answers.with_periods(asked, analysis, estimates, options.ahead, options.total)
        result |= asked.model_dump(include={"estimates", "findings", "total"})
        result["summary"] = answers.summary_of([*describe_fit(analysis), asked.summary], [])
    return json.dumps(result, allow_nan=False, indent=2)


def _as_prose(analysis: Analysis, estimates: list[Estimate], options: Namespace) -> str:
    voice = voice_of(analysis.fit)
    sections: list[list[Part]] = [[*describe_fit(analysis), *worded(analysis.findings, voice)]]
    if estimates and (options.ahead or options.total):
        told, _ = periods.remarks(analysis, estimates, options.ahead, options.total)
        findings = said_once(finding for estimate in estimates for finding in estimate.findings).values()
        sections.append([*told, *describe_estimates(analysis, estimates, voice), *worded(findings, voice)])
    else:
        sections += [[*describe_estimates(analysis, [e], voice), *worded(e.findings, voice)] for e in estimates]
    sections += [[table] for table in (*tables.full_statistics(analysis), tables.report_card(analysis))]
    return "\n\n".join("\n".join(plain_text(part, text_width()) for part in parts) for parts in sections)
