"""A report as one HTML page that needs no other file."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from leastwise.document.html import embedded_picture, part_html, stylesheet
from leastwise.report.outline import Figure, Item, Report


def _item_html(item: Item) -> Markup:
    if not isinstance(item, Figure):
        return part_html(item)
    image = embedded_picture(item.plot, item.caption, item.height)
    return Markup("<figure>{}<figcaption>{}</figcaption></figure>").format(image, item.caption)


def as_html(report: Report) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    return environment.get_template("page.html").render(report=report, draw=_item_html, parts_style=stylesheet())
