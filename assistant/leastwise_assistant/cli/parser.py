"""The commands and their options. Options are named as the tools' arguments are."""

import os
from argparse import (
    SUPPRESS,
    ArgumentParser,
    ArgumentTypeError,
    BooleanOptionalAction,
    _ActionsContainer,
    _SubParsersAction,
)
from pathlib import Path
from typing import Any

from leastwise.model.choice import FAMILIES
from leastwise.report.forms import ENDINGS
from leastwise_prompts import say

_PROVIDERS = ["mcp", "openai", "openai-responses", "anthropic", "gemini"]


def _add(parser: _ActionsContainer, flags: str, dest: str, **settings: Any) -> None:
    parser.add_argument(*flags.split(), dest=dest, help=say(f"usage.options.{dest}"), **settings)


def _folder(text: str) -> Path:
    if not text or not (path := Path(text).expanduser()).is_dir():
        raise ArgumentTypeError(say("usage.options.not_a_folder", path=text))
    return path


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(say("usage.options.not_a_port", text=text))
    return int(text)


def _web_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help=say("usage.options.start_file"))
    _add(parser, "--port", "port", type=_port, metavar="N")
    _add(parser, "--no-browser", "open_browser", action="store_false")
    _add(parser, "--share", "share", action="store_true")
    _opening_options(parser)


def _chat_options(parser: ArgumentParser) -> None:
    # With no defaults here, one given before the word "chat" still counts.
    _add(parser, "--plain", "plain", action="store_true", default=SUPPRESS)
    _opening_options(parser)


def _opening_options(parser: ArgumentParser) -> None:
    _add(parser, "--resume", "resume", action="store_true", default=SUPPRESS)
    llm = parser.add_argument_group(say("usage.groups.llm"))
    _add(llm, "--llm", "llm", metavar="PROVIDER:MODEL", default=SUPPRESS)
    _add(llm, "--llm-url", "llm_url", metavar="URL", default=SUPPRESS)


def _study_options(parser: ArgumentParser, estimates: bool, with_values: bool = True) -> None:
    parser.add_argument("file", metavar="FILE", nargs=None if estimates else "?", help=say("usage.options.file"))
    data = parser.add_argument_group(say("usage.groups.data"))
    _add(data, "--x", "x_columns", action="append", metavar="COL")
    _add(data, "--y", "y_column", metavar="COL")
    _add(data, "--sheet", "sheet", metavar="NAME")
    _add(data, "--date-order", "date_order", choices=["dmy", "mdy", "ymd"])
    _add(data, "--decimal", "decimal", choices=["point", "comma"])
    _add(data, "--missing-codes", "missing_codes", choices=["skip", "keep"])
    _add(data, "--where", "where", metavar="FILTER")
    _add(data, "--computed", "computed", action="append", metavar="'NAME = …'")
    _add(data, "--replicate", "replicates", action="append", metavar="COL")
    model = parser.add_argument_group(say("usage.groups.model"))
    _add(model, "--model", "model", type=str.lower, choices=list(FAMILIES), metavar="M")
    _add(model, "--formula", "formula", metavar="FORMULA")
    _add(model, "--weights", "weights", metavar="RULE")
    _add(model, "--fixed", "fixed", action="append", metavar="NAME=VALUE")
    _add(model, "--degree", "degree", type=int, metavar="N")
    _add(model, "--no-intercept", "intercept", action="store_false")
    if estimates:
        _add(model, "--method", "method", choices=["log", "direct"])
        _add(model, "--confidence", "confidence", metavar="LEVEL")
        questions = parser.add_argument_group(say("usage.groups.questions"))
        if with_values:
            _add(questions, "--at", "at", action="append", metavar="X")
            _add(questions, "--ahead", "ahead", type=int, metavar="N")
            _add(questions, "--total", "total", action="store_true")
            _add(questions, "--target", "targets", action="append", metavar="Y")
            _add(questions, "--reading", "readings", action="append", metavar="Y")
            _add(questions, "--case", "case", metavar="'A;?;C'")
        _add(questions, "--y-min", "y_min", metavar="Y")
        _add(questions, "--y-max", "y_max", metavar="Y")


def _report_options(report: ArgumentParser) -> None:
    _add(report, "-o --output", "output", type=Path, required=True, metavar="OUT")
    _add(report, "--content", "content", choices=list(ENDINGS), metavar="WHAT")
    _add(report, "--force", "force", action="store_true")
    _add(report, "--title", "title", default="", metavar="TEXT")
    _add(report, "--find", "report_figures", action="append", metavar="FIGURE")
    _add(report, "--derivation", "derivation", action=BooleanOptionalAction)
    plot = report.add_argument_group(say("usage.groups.plot"))
    for axis in "xy":
        _add(plot, f"--log-{axis}", f"log_{axis}", action=BooleanOptionalAction)
        _add(plot, f"--{axis}-label", f"{axis}_label", default="", metavar="TEXT")
    _add(plot, "--error-bars", "error_bars", nargs="?", const="sd", choices=["sd", "se", "ci"])


def _predict_options(predict: ArgumentParser) -> None:
    _add(predict, "--from", "new_rows", required=True, metavar="NEW")
    _add(predict, "--from-sheet", "new_sheet", metavar="NAME")
    _add(predict, "-o --output", "predictions", type=Path, metavar="OUT")
    _add(predict, "--force", "force", action="store_true")
    _study_options(predict, estimates=True, with_values=False)


def _figure_commands(commands: "_SubParsersAction[ArgumentParser]") -> None:
    figures, worksheets = (_command(commands, name) for name in ("figures", "worksheets"))
    _add(figures, "--find", "find", action="append", required=True, metavar="FIGURE")
    _add(figures, "--known", "known", action="append", metavar="NAME=VALUE")
    _add(figures, "--printout", "printout", type=Path, metavar="FILE")
    _add(figures, "--method", "method", choices=["log", "direct"])
    _add(figures, "--confidence", "confidence", metavar="LEVEL")
    _add(figures, "--working", "working_style", nargs="?", const="text", choices=["text", "markdown", "latex"])
    _add(figures, "--json", "json", action="store_true")
    _study_options(figures, estimates=False)
    worksheets.add_argument("count", type=int, metavar="N", help=say("usage.options.count"))
    _add(worksheets, "-o --output", "worksheets", type=Path, required=True, metavar="OUT")
    _add(worksheets, "--seed", "seed", type=int, metavar="N")
    _add(worksheets, "--ask", "ask", action="append", metavar="FIGURE")
    _add(worksheets, "--force", "force", action="store_true")
    for command in (figures, worksheets):
        _add(command, "--lettering", "lettering", choices=["a+bx", "ax+b", "mx+b", "b0+b1x"], default="a+bx")


def _command(commands: "_SubParsersAction[ArgumentParser]", name: str) -> ArgumentParser:
    about = say(f"usage.commands.{name}")
    return commands.add_parser(name, help=about, description=about, allow_abbrev=False)


def build_parser() -> ArgumentParser:
    parser = ArgumentParser("leastwise", description=say("usage.about"), epilog=say("usage.ending"), allow_abbrev=False)
    _add(parser, "--version", "version", action="store_true")
    _chat_options(parser)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    parser.set_defaults(command="chat", file=None, json_lines=False, plain=False, resume=False, at=None)
    parser.set_defaults(targets=None, readings=None, case=None, ahead=None, total=False)
    parser.set_defaults(llm=os.environ.get("LEASTWISE_LLM"), llm_url=os.environ.get("LEASTWISE_LLM_URL"))
    chat, fit, predict, derive, report, tools, call, mcp = (
        _command(commands, name) for name in ("chat", "fit", "predict", "derive", "report", "tools", "call", "mcp")
    )
    _figure_commands(commands)
    _web_options(_command(commands, "web"))
    chat.add_argument("file", metavar="FILE", nargs="?", type=Path, help=say("usage.options.start_file"))
    _add(chat, "--json", "json_lines", action="store_true")
    _chat_options(chat)
    _add(fit, "--json", "json", action="store_true")
    _add(derive, "--format", "style", choices=["text", "markdown", "latex"], default="text")
    _report_options(report)
    _predict_options(predict)
    for command in (derive, report):
        _add(command, "--lettering", "lettering", choices=["a+bx", "ax+b", "mx+b", "b0+b1x"], default="a+bx")
    for command in (fit, derive, report):
        _study_options(command, estimates=command is not derive)
    _add(tools, "--format", "provider", type=str.lower, choices=_PROVIDERS, default="mcp")
    call.add_argument("tool", metavar="TOOL", help=say("usage.options.tool"))
    for command in (call, mcp):
        _add(command, "--root", "roots", action="append", type=_folder, default=[], metavar="DIR")
    return parser
