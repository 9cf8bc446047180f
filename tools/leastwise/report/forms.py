"""The things that can be exported, and the kinds of file that can hold each. It loads nothing heavy."""

from pathlib import PurePath
from typing import Literal, NamedTuple

from leastwise.data.text import one_line
from leastwise.problems import LeastwiseError
from leastwise_prompts import listing, say

Content = Literal[
    "report",
    "plot",
    "residuals",
    "normal",
    "histogram",
    "steps",
    "data",
    "predictions",
    "coefficients",
    "anova",
    "r",
    "python",
]

_PICTURES, _TABLES = (".png", ".svg", ".pdf"), (".csv", ".xlsx")
# An ending by itself means the first thing here that takes it, and a thing by itself takes its first ending.
ENDINGS: dict[Content, tuple[str, ...]] = {
    "report": (".html", ".md", ".htm"),
    "plot": _PICTURES,
    "residuals": _PICTURES,
    "normal": _PICTURES,
    "histogram": _PICTURES,
    "steps": (".tex", ".md"),
    "data": _TABLES,
    "predictions": _TABLES,
    "coefficients": _TABLES,
    "anova": _TABLES,
    "r": (".R",),
    "python": (".py",),
}


class Form(NamedTuple):
    label: str
    name: str
    content: Content


def usual_name(content: Content, ending: str = "") -> str:
    return say(f"report.contents.{content}.stem") + (ending or ENDINGS[content][0])


def every_form() -> list[Form]:
    """For a menu."""
    return [
        Form(say(f"report.contents.{content}.label"), usual_name(content, ending), content)
        for content, endings in ENDINGS.items()
        for ending in endings
        if ending != ".htm"
    ]


def content_for(name: str, content: Content | None) -> Content:
    """What a file of this name is to hold. It is never something other than what was asked for."""
    ending, shown = PurePath(name).suffix.lower(), one_line(name, 200)
    able = [each for each, endings in ENDINGS.items() if ending in map(str.lower, endings)]
    if content is None and not able:
        raise LeastwiseError("invalid_arguments", "unknown_format", path=shown)
    if content == "report" and ending == ".pdf":
        raise LeastwiseError("invalid_arguments", "report_as_pdf")
    if content is not None and content not in able:
        what, endings = say(f"report.contents.{content}.called"), listing(list(ENDINGS[content][:3]), "or")
        raise LeastwiseError("invalid_arguments", "wrong_ending", path=shown, what=what, endings=endings)
    return content or able[0]
