"""A report as Markdown, with its pictures in files beside it."""

from pathlib import PurePath
from urllib.parse import quote

from leastwise.document.markup import markdown_table, markdown_text
from leastwise.document.parts import Code, Equation, Notice, Walkthrough, plain_text
from leastwise.document.steps import as_markdown
from leastwise.document.table import TextTable
from leastwise.report.outline import Figure, Item, Report
from leastwise_prompts import say


def picture_beside(path: PurePath, figure: Figure) -> PurePath:
    return path.with_name(f"{path.stem}-{figure.name}.png")


def as_markdown_page(report: Report, path: PurePath) -> str:
    blocks = [f"# {markdown_text(report.title)}", markdown_text(report.byline)]
    for heading, items in (report.front | report.sections).items():
        blocks += [f"## {markdown_text(heading)}", *(_block(item, path) for item in items)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _block(item: Item, path: PurePath) -> str:
    match item:
        case str():
            return markdown_text(item)
        case Equation():
            return f"> **{markdown_text(item.text)}**"
        case Notice():
            return "> " + markdown_text(say(f"sentences.labels.{item.severity}", message=item.message))
        case TextTable():
            return markdown_table(item)
        case Figure():
            return f"![{item.name}]({quote(picture_beside(path, item).name)})\n\n{markdown_text(item.caption)}"
        case Walkthrough():
            return as_markdown(item.steps, level=3)
    # Indented, since no text can close such a block as it could a fenced one.
    text = item.text if isinstance(item, Code) else plain_text(item)
    return "\n".join("    " + line for line in text.splitlines())
