"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

_READING, _MODEL, _LLM = "Reading the file", "The model", "A language model (off unless you ask)"

File = Annotated[str, Argument(metavar="FILE", help="A CSV, text or spreadsheet file; - is standard input.")]
XColumns = Annotated[list[str] | None, Option("--x", help="A column to predict from. Repeat it for several.")]
YColumn = Annotated[str | None, Option("--y", help="The column to predict.")]
Sheet = Annotated[str | None, Option(help="Which sheet of a workbook.", rich_help_panel=_READING)]
DateOrder = Annotated[
    Literal["dmy", "mdy"] | None, Option(help="For dates such as 03/04/2024.", rich_help_panel=_READING)
]
Decimal = Annotated[Literal["point", "comma"] | None, Option(help="The decimal mark.", rich_help_panel=_READING)]

Model = Annotated[
    Literal["linear", "quadratic", "polynomial", "exponential", "power", "logarithmic"] | None,
    Option(
        metavar="NAME",
        help="linear (the default), quadratic, polynomial, exponential, power or logarithmic.",
        rich_help_panel=_MODEL,
    ),
]
Degree = Annotated[int | None, Option(help="A polynomial's degree, 1 to 12.", rich_help_panel=_MODEL)]
Intercept = Annotated[bool, Option(help="Without one, the fit goes through the origin.", rich_help_panel=_MODEL)]
Method = Annotated[
    Literal["log", "direct"], Option(help="How to fit an exponential or a power.", rich_help_panel=_MODEL)
]
Confidence = Annotated[str, Option(metavar="LEVEL", help="The level of every interval.", rich_help_panel=_MODEL)]

At = Annotated[list[str] | None, Option(help="Predict y at this x. With several predictors: '2000;3'.")]
Target = Annotated[list[str] | None, Option(help="Find the x that gives this y.")]
YMin = Annotated[str | None, Option(metavar="Y", help="The lowest possible y.")]
YMax = Annotated[str | None, Option(metavar="Y", help="The highest possible y.")]
Lettering = Annotated[Literal["a+bx", "ax+b", "mx+b", "b0+b1x"], Option(help="The letters that your textbook uses.")]
Roots = Annotated[
    list[Path] | None, Option("--root", exists=True, file_okay=False, help="A folder whose files may be read.")
]

Plain = Annotated[bool, Option("--plain", help="Plain lines instead of the full screen.")]
Resume = Annotated[bool, Option("--resume", help="Reopen the latest study.")]
Llm = Annotated[
    str | None,
    Option(
        metavar="PROVIDER:MODEL",
        envvar="LEASTWISE_LLM",
        help="Ask this model about whatever is not understood.",
        rich_help_panel=_LLM,
    ),
]
LlmUrl = Annotated[
    str | None,
    Option(
        metavar="URL",
        envvar="LEASTWISE_LLM_URL",
        help="Its server, if that speaks OpenAI's protocol.",
        rich_help_panel=_LLM,
    ),
]
