"""`figures` and `worksheets`, with no questions."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from leastwise.data.text import one_line
from leastwise.document.parts import Part, plain_text
from leastwise.document.steps import as_latex, as_markdown, as_text
from leastwise.figures.practice_problems import fresh_seed
from leastwise.figures.request import Request
from leastwise.figures.source import cannot
from leastwise.report.writing import write_files
from leastwise.toolbox import inputs
from leastwise.toolbox.figure_answers import found_for
from leastwise.toolbox.figure_arguments import figure_named
from leastwise.toolbox.figure_shapes import FiguresArguments
from leastwise.toolbox.remarks import describe_reading
from leastwise.toolbox.settings import Settings
from leastwise.toolbox.validation import validate
from leastwise_assistant.cli.one_shot import read_table
from leastwise_assistant.cli.streams import text_width
from leastwise_prompts import say

_LISTS = ("of", "rows", "x", "to_x", "line", "recoding")


def wanted_figure(text: str) -> dict[str, Any]:
    """`test:null=2:tail=greater`, where a list is parted by semicolons or commas."""
    name, *settings = text.split(":")
    wanted: dict[str, Any] = {"name": name}
    for setting in settings:
        field, value = _pair(setting)
        wanted[field] = value.split(";" if ";" in value else ",") if field in _LISTS else value
    return wanted


def _stated(text: str) -> dict[str, str]:
    """`slope=2.5`, or `se:age=0.3`."""
    figure, value = _pair(text)
    name, _, of = figure.partition(":")
    return {"name": name, "value": value, "of": of}


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise cannot("not_a_setting", text=one_line(text))
    return name.strip(), value.strip()


def figures(options: Namespace) -> tuple[str, str]:
    """What was read and what could not be answered, for standard error; and the result."""
    given = {name: value for name, value in vars(options).items() if name in FiguresArguments.model_fields}
    given |= {"figures": list(map(wanted_figure, options.find)), "known": list(map(_stated, options.known or ()))}
    given["printout"] = options.printout and options.printout.read_text(encoding="utf-8-sig", errors="replace")
    arguments = validate(FiguresArguments, given)
    settings = Settings.of(arguments)
    table = None if options.file is None else read_table(options.file, settings)
    found = found_for(arguments, inputs.analyse(settings, table) if table else None, table, options.lettering)
    remarks = "\n".join([*(describe_reading(table) if table else ()), *found.refusals("shell")])
    steps = found.steps() if options.working_style else []
    if options.json:
        return remarks, json.dumps(found.result(steps).model_dump(), allow_nan=False, indent=2)
    if options.working_style in ("latex", "markdown"):
        remarks = "\n".join([remarks, *map(plain_text, found.notices)]).strip()
        title = say("sentences.figures.working")
        return remarks, as_markdown(steps) if options.working_style == "markdown" else as_latex(steps, title)
    parts: list[Part] = [*found.parts, *found.notices]
    answer = "\n".join(plain_text(part, text_width()) for part in parts)
    return remarks, f"{answer}\n\n{as_text(steps)}" if steps else answer


def worksheets(options: Namespace) -> tuple[str, str]:
    from leastwise.report.worksheets import worksheet_files

    seed = fresh_seed() if options.seed is None else options.seed
    requests = [Request(figure_named(name)) for name in options.ask or ()]
    files = worksheet_files(str(options.worksheets), options.count, seed, requests, options.lettering)
    write_files({Path(name): content for name, content in files.items()}, options.force)
    return say("practice.worksheet.seed", seed=seed), "\n".join(files)
