"""A report as one HTML page that needs no other file."""

import base64
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from leastwise.document.maths import broken, mathml
from leastwise.document.picture import picture
from leastwise.document.steps import WIDTH, Line
from leastwise.report.contents import Figure, Report
from leastwise_prompts import lookup


def _image_address(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(picture(figure.scene, "svg")).decode()


def _maths(line: Line) -> list[Markup]:
    return [Markup(mathml(piece)) for piece in broken(line.formula, WIDTH)]


def as_html(report: Report) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters |= {"image_address": _image_address, "maths": _maths, "kind": lambda item: type(item).__name__}
    return environment.get_template("page.html").render(report=report, labels=lookup("sentences.labels"))
