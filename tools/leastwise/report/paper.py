"""Rough sizes in print, so that the first page is filled and does not run over."""

from collections.abc import Iterable

from leastwise.document.maths import Formula, Group, Over, Root
from leastwise.document.parts import Equation, plain_text
from leastwise.document.table import TextTable
from leastwise.report.outline import Figure, Item, Sections

_PAGE_INCHES = 9.7  # of US Letter, which is shorter than A4, less a little for these sizes' errors
_TITLE, _HEADING, _LINE, _ROW, _GAP = 0.6, 0.4, 0.18, 0.225, 0.07
_LEAST_PLOT, _MOST_PLOT = 2.3, 4.5
_PAGE_LETTERS = 100
_TYPE_SIZES = (1, 0.96, 0.92, 0.88)  # the last is 8.2 points
_ROWS_IN_ONE_COLUMN = 7


def inches_of(items: Iterable[Item], type_size: float = 1) -> float:
    """A figure counts only for its caption."""
    return type_size * sum(_inches(item, int(_PAGE_LETTERS / type_size)) for item in items)


def _inches(item: Item, letters: int) -> float:
    if isinstance(item, TextTable):
        return (len(item.rows) + 1) * _ROW + 3 * _GAP
    if isinstance(item, Figure):
        return _inches(item.caption, letters) + _GAP
    if isinstance(item, Equation) and item.formula:
        return (len(item.text) // letters + _storeys(item.formula)) * _LINE + 3 * _GAP
    text = item.text if isinstance(item, Equation) else plain_text(item)
    return (len(text) // letters + 1) * _LINE + (_GAP if isinstance(item, str) else 2 * _GAP)


def _storeys(formula: Formula) -> int:
    """How many lines high its fractions make it."""
    overs = [_storeys(part.top) + _storeys(part.bottom) for part in formula if isinstance(part, Over)]
    return max([1, *overs, *(_storeys(part.inside) for part in formula if isinstance(part, Group | Root))])


def _inches_left(sections: Sections, type_size: float) -> float:
    filled = [items for items in sections.values() if items]
    headings = (_TITLE + _HEADING * len(filled)) * type_size
    return _PAGE_INCHES - headings - sum(inches_of(items, type_size) for items in filled)


def type_that_fits(sections: Sections) -> float | None:
    """The largest that leaves room for the plot."""
    return next((size for size in _TYPE_SIZES if _inches_left(sections, size) >= _LEAST_PLOT), None)


def room_for_a_plot(sections: Sections, type_size: float) -> float:
    return min(max(_inches_left(sections, type_size), _LEAST_PLOT), _MOST_PLOT)


def side_by_side(item: Item) -> Item:
    """A long, narrow table in two halves."""
    if not isinstance(item, TextTable) or len(item.rows) <= _ROWS_IN_ONE_COLUMN or item.split(_PAGE_LETTERS // 2)[1:]:
        return item
    half, width = (len(item.rows) + 1) // 2, len(item.header)
    right = [*item.rows[half:], [""] * width]
    rows = [[*first, "", *second] for first, second in zip(item.rows[:half], right, strict=False)]
    text_columns = (*item.text_columns, *(place + width + 1 for place in item.text_columns))
    return TextTable([*item.header, "", *item.header], rows, text_columns)
