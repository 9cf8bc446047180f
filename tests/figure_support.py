"""Sources from plain lists, and figures as floats."""

from fractions import Fraction

from leastwise.data.reader import read_text
from leastwise.figures.finding import find
from leastwise.figures.from_known import known_source
from leastwise.figures.request import Given, Known, Request
from leastwise.render.figures.teller import source_of
from leastwise.toolbox import inputs
from leastwise.toolbox.arguments import FitArguments
from leastwise.toolbox.settings import Settings

WALLS = {
    "shade": [5, 12, 18, 25, 33, 41, 48, 56, 64, 70, 77, 85],
    "moss": [4.1, 7.9, 6.2, 11.8, 10.3, 15.7, 12.9, 18.8, 22.4, 19.1, 24.6, 28.3],
}
MORE = {"rain": [3, 8, 2, 9, 4, 7, 1, 6, 9, 2, 5, 8], "side": ["north", "east", "west"] * 4}


def exact(value):
    return Fraction(str(value))


def fitted(columns=WALLS, **arguments):
    lines = [columns, *zip(*columns.values(), strict=True)]
    table = read_text("\n".join("\t".join(map(str, line)) for line in lines))
    series = [column.usable() for column in table.columns]
    return source_of(inputs.analyse(Settings.of(FitArguments(**arguments)), table), series)


def stated(**figures):
    """Each as rounded to the places that it is written to."""
    givens = (Given(name, exact(value), len(str(value).partition(".")[2])) for name, value in figures.items())
    return Known(tuple(givens))


def known(**figures):
    return known_source(stated(**figures))


def request(figure, **fields):
    for name, value in fields.items():
        if name in ("x", "to_x", "line"):
            fields[name] = tuple(
                v if isinstance(v, str) else exact(v) for v in (value if isinstance(value, list) else [value])
            )
        elif isinstance(value, int | float) and name != "readings" and not isinstance(value, bool):
            fields[name] = exact(value)
    return Request(figure, **fields)


def values(source, figure, **fields):
    return [float(w.value) for answer in find(request(figure, **fields), source) for w in answer.all_worked if w]


def value(source, figure, **fields):
    (only,) = values(source, figure, **fields)
    return only
