"""The parts of the docs that come from the code. Run this file to rewrite them."""

from itertools import groupby
from pathlib import Path

import leastwise
from leastwise.document.markup import markdown_text
from leastwise.document.steps import as_text
from leastwise.figures.sheet import FIGURES
from leastwise.model.choice import LINE
from leastwise.toolbox import answers, inputs
from leastwise.toolbox.arguments import FitArguments
from leastwise.toolbox.settings import Settings
from leastwise_prompts import lookup

DOCS = Path(__file__).parent.parent / "docs"
MARK = "<!-- generated -->\n"


def derivation():
    example = lookup("examples.salesmen")
    settings = Settings.of(FitArguments(**{key: example[key] for key in ("x", "y", "x_name", "y_name")}))
    analysis = inputs.analyse(settings, inputs.load_table(settings, []))
    return f"\n```text\n{as_text(answers.derivation_result(LINE, analysis, 'a+bx')[1])}\n```\n"


def shape(schema):
    if "enum" in schema:
        return " or ".join(f"`{value}`" for value in schema["enum"])
    if "anyOf" in schema:
        return " or ".join(map(shape, schema["anyOf"]))
    if "properties" in schema:
        return "{" + ", ".join(f"`{name}`" for name in schema["properties"]) + "}"
    return f"[{shape(schema['items'])}]" if "items" in schema else schema["type"]


def tools():
    lines, arguments = [], {}
    for tool in leastwise.tool_schemas():
        takes, returns = tool["inputSchema"]["properties"], tool["outputSchema"]["properties"]
        arguments |= takes
        lines += ["", f"## {tool['name']}", "", tool["description"], ""]
        lines += ["Takes " + ", ".join(f"`{name}`" for name in takes) + ".", "", "| Returns | Type |", "|---|---|"]
        lines += [f"| `{name}` | {shape(s)} |" for name, s in returns.items() if name not in ("summary", "findings")]
    lines += ["", "## Arguments", "", "| Argument | Type | Meaning |", "|---|---|---|"]
    return (
        "\n".join(lines + [f"| `{name}` | {shape(s)} | {s['description']} |" for name, s in arguments.items()]) + "\n"
    )


def figures():
    lines = []
    for family, members in groupby(FIGURES.values(), lambda f: f.family):
        lines += ["", f"### {family.capitalize()}", "", "| Figure | Key | What it is |", "|---|---|---|"]
        entries = ((figure.name, lookup(f"figures.{figure.name}")) for figure in members)
        lines += [
            f"| {markdown_text(w['name'])} | `{key}` | {markdown_text(w['definition'])} |"
            for key, w in entries
            if "called" in w
        ]
    return "\n".join(lines) + "\n"


def pages():
    parts = {DOCS / "figures.md": figures(), DOCS / "derivations.md": derivation(), DOCS / "tools.md": tools()}
    return {path: path.read_text(encoding="utf-8").partition(MARK)[0] + MARK + part for path, part in parts.items()}


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
