"""The commands. Each imports what it needs only when it runs, so that every one starts quickly."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from leastwise.limits import MOST
from leastwise.problems import LeastwiseError
from leastwise_assistant.cli import options as o
from leastwise_assistant.cli.streams import prepare_streams, progress
from leastwise_assistant.opening import Opening

app = typer.Typer(
    add_completion=False, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    plain: o.Plain = False,
    resume: o.Resume = False,
    llm: o.Llm = None,
    llm_url: o.LlmUrl = None,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Regression in plain language. With no command, it leads you through a study."""
    if version:
        from importlib import metadata

        print("leastwise", metadata.version("leastwise"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        chat(context, None, plain, False, resume, llm, llm_url)


@app.command()
def chat(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A file to start from.")] = None,
    plain: o.Plain = False,
    json_lines: Annotated[bool, typer.Option("--json", help="JSON Lines in and out, for programs.")] = False,
    resume: o.Resume = False,
    llm: o.Llm = None,
    llm_url: o.LlmUrl = None,
) -> None:
    """Be led through a study."""
    before = context.find_root().params
    opening = Opening(file, resume or before["resume"], llm or before["llm"], llm_url or before["llm_url"])
    has_screen = sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    if json_lines or plain or before["plain"] or not has_screen or not sys.stdout.encoding.lower().startswith("utf"):
        from leastwise_assistant.cli.line_mode import run_json, run_plain

        (run_json if json_lines else run_plain)(*opening.begin())
    else:
        from leastwise_assistant.tui.app import LeastwiseApp

        screen = LeastwiseApp(opening)
        if farewell := screen.run():
            print(farewell, file=sys.stderr)
        raise typer.Exit(screen.return_code or 0)


@app.command()
def fit(
    context: typer.Context,
    file: o.File,
    x_columns: o.XColumns = None,
    y_column: o.YColumn = None,
    at: o.At = None,
    target: o.Target = None,
    y_min: o.YMin = None,
    y_max: o.YMax = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    model: o.Model = None,
    degree: o.Degree = None,
    intercept: o.Intercept = True,
    method: o.Method = "log",
    confidence: o.Confidence = "0.95",
    sheet: o.Sheet = None,
    date_order: o.DateOrder = None,
    decimal: o.Decimal = None,
) -> None:
    """Fit a file, and predict from it, with no questions."""
    with progress():
        from leastwise_assistant.cli import one_shot

        outcome = one_shot.run_study(context.params)
        result = one_shot.as_json(outcome) if as_json else one_shot.as_prose(outcome)
    print(outcome.reading, file=sys.stderr)
    print(result)


@app.command()
def derive(
    context: typer.Context,
    file: Annotated[str | None, typer.Argument(metavar="[FILE]", help="Data to work the steps on.")] = None,
    form: Annotated[Literal["text", "markdown", "latex"], typer.Option("--format", help="How to write it.")] = "text",
    lettering: o.Lettering = "a+bx",
    x_columns: o.XColumns = None,
    y_column: o.YColumn = None,
    model: o.Model = None,
    degree: o.Degree = None,
    intercept: o.Intercept = True,
    sheet: o.Sheet = None,
    date_order: o.DateOrder = None,
    decimal: o.Decimal = None,
) -> None:
    """Derive least squares step by step: in symbols, and on a file's numbers."""
    with progress():
        from leastwise.render import steps
        from leastwise.toolbox import answers, inputs
        from leastwise_assistant.cli import one_shot

        outcome = one_shot.run_study(context.params) if file else None
        wanted = inputs.model_of(one_shot.arguments_of(context.params))
        result, found = answers.derivation_result(wanted, outcome.analysis if outcome else None, lettering)
    if outcome:
        print(outcome.reading, *(finding.message for finding in result.findings), sep="\n", file=sys.stderr)
    print(
        steps.as_latex(found)
        if form == "latex"
        else steps.as_markdown(found)
        if form == "markdown"
        else steps.as_text(found)
    )


@app.command()
def report(
    context: typer.Context,
    file: o.File,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A report (.html, .md), the plot (.png, .svg) or the data (.csv).")
    ],
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    x_columns: o.XColumns = None,
    y_column: o.YColumn = None,
    at: o.At = None,
    target: o.Target = None,
    y_min: o.YMin = None,
    y_max: o.YMax = None,
    lettering: o.Lettering = "a+bx",
    model: o.Model = None,
    degree: o.Degree = None,
    intercept: o.Intercept = True,
    method: o.Method = "log",
    confidence: o.Confidence = "0.95",
    sheet: o.Sheet = None,
    date_order: o.DateOrder = None,
    decimal: o.Decimal = None,
) -> None:
    """Write a report on a file."""
    with progress():
        from leastwise.report.export import export
        from leastwise_assistant.cli import one_shot

        outcome = one_shot.run_study(context.params)
        written = export(outcome.analysis, outcome.estimates, output, force, lettering=lettering)
    print(outcome.reading, file=sys.stderr)
    print(*written, sep="\n")


@app.command()
def tools(
    form: Annotated[
        Literal["mcp", "openai", "anthropic", "gemini"], typer.Option("--format", help="Whose form.")
    ] = "mcp",
) -> None:
    """Print the tools' JSON schemas."""
    from leastwise.toolbox.schemas import tool_schemas

    print(json.dumps(tool_schemas(form), indent=2))


@app.command()
def call(tool: Annotated[str, typer.Argument(help="A name from `leastwise tools`.")], roots: o.Roots = None) -> None:
    """Call a tool: JSON arguments on standard input, the JSON result on standard output."""
    from leastwise.toolbox import dispatch

    result = dispatch.call(tool, sys.stdin.buffer.read(MOST["message_bytes"] + 1), roots or ())
    print(json.dumps(result, allow_nan=False))
    raise typer.Exit("error" in result)


@app.command()
def mcp(roots: o.Roots = None) -> None:
    """Serve the tools over MCP, on standard input and output."""
    from leastwise.mcp_server import serve

    serve(roots or ())


def main() -> None:
    prepare_streams()
    try:
        app()
    except LeastwiseError as problem:
        print(f"{problem.message('shell')} [{problem.code}]", file=sys.stderr)
        sys.exit(1)
