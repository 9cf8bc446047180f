"""Parts as HTML, for reports, notebooks and the browser. `Markup.format` escapes everything that is put into it."""

import base64
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from markupsafe import Markup

from leastwise.document.maths import Formula, broken, mathml
from leastwise.document.parts import Code, Equation, Notice, Part, Walkthrough
from leastwise.document.scene import Panels, Plot, Scene
from leastwise.document.steps import WIDTH, Line, Step
from leastwise.document.table import TextTable
from leastwise_prompts import say

PlotDrawer = Callable[[Plot], Markup]

_TABLE_WIDTH = 110  # in letters; a wider one is split


@cache
def stylesheet() -> Markup:
    """It styles only what lies inside an element of the class `leastwise`."""
    return Markup(Path(__file__).with_name("parts.css").read_text(encoding="utf-8"))


def embedded_picture(plot: Plot, description: str = "", height: float | None = None) -> Markup:
    from leastwise.document.picture import HEIGHT, picture

    content = base64.b64encode(picture(plot, "svg", dpi=200, height=height or HEIGHT)).decode()
    image = Markup('<img class="plot" src="data:image/svg+xml;base64,{}" alt="{}">')
    return image.format(content, description or plot.title or say("sentences.plot.alternative"))


def fragment(parts: Iterable[Part]) -> Markup:
    """With its own styles, for somebody else's page."""
    return Markup('<style>{}</style>\n<div class="leastwise">\n{}\n</div>').format(stylesheet(), parts_html(parts))


def parts_html(parts: Iterable[Part], draw: PlotDrawer = embedded_picture) -> Markup:
    return Markup("\n").join(part_html(part, draw) for part in parts)


def part_html(part: Part, draw: PlotDrawer = embedded_picture) -> Markup:
    match part:
        case Equation(text, None):
            return Markup('<p class="equation">{}</p>').format(text)
        case Equation(text, list(formula)):
            return Markup('<p class="equation" role="math" aria-label="{}">{}</p>').format(
                text, _wrapping_maths(formula)
            )
        case Notice():
            label = say(f"sentences.labels.{part.severity}", message="").strip()
            return Markup('<p class="finding {}"><b>{}</b> {}</p>').format(part.severity, label, part.message)
        case Code():
            return Markup('<pre class="code" data-language="{}"><code>{}</code></pre>').format(part.language, part.text)
        case TextTable():
            has_prose = len(part.text_columns) > 1
            return Markup("\n").join(map(_table, [part] if has_prose else part.split(_TABLE_WIDTH)))
        case Scene() | Panels():
            return draw(part)
        case Walkthrough():
            return Markup("\n").join(step_html(step, number) for number, step in enumerate(part.steps, 1))
    return Markup("<p>{}</p>").format(part)


def step_html(step: Step, number: int, width: int = WIDTH) -> Markup:
    body = Markup("\n").join(
        line_html(part, width) if isinstance(part, Line) else part_html(part) for part in step.parts
    )
    whole = Markup('<div class="step"><h3>{}. {}</h3><p>{}</p>\n{}</div>')
    return whole.format(number, step.title, step.explanation, body)


def _maths(formula: Formula) -> Markup:
    return Markup('<math displaystyle="true">{}</math>').format(Markup(mathml(formula)))


def _wrapping_maths(formula: Formula) -> Markup:
    """A browser never breaks a line of MathML, so each term stands in its own."""
    pieces = ([part for part in piece if part != "    "] for piece in broken(formula, 0))
    return Markup("<wbr>").join(map(_maths, pieces))


def line_html(line: Line, width: int = WIDTH) -> Markup:
    row = Markup('<div class="{}"><span>{}</span>{}</div>')
    return Markup("\n").join(
        row.format("maths" if line.fresh else "maths carried", "" if place else line.tag, _maths(piece))
        for place, piece in enumerate(broken(line.formula, width))
    )


def _table(table: TextTable) -> Markup:
    def row(cells: list[str], tag: str) -> Markup:
        cell = Markup('<{0} class="{1}">{2}</{0}>')
        drawn = (
            cell.format(tag, "text" if i in table.text_columns else "number", text) for i, text in enumerate(cells)
        )
        return Markup("<tr>{}</tr>").format(Markup().join(drawn))

    head = Markup("<thead>{}</thead>").format(row(table.header, "th")) if any(table.header) else ""
    body = Markup("\n").join(row(cells, "td") for cells in table.rows)
    return Markup('<div class="table"><table>{}<tbody>\n{}\n</tbody></table></div>').format(head, body)
