"""Rough sizes in print, so that the first page is filled and does not run over."""

from collections.abc import Iterable

from leastwise.document.maths import Formula, Group, Over, Root
from leastwise.document.parts import Equation, Notice
from leastwise.document.table import TextTable
from leastwise.report.outline import Item, Sections

_PAGE_INCHES = 9.9  # of US Letter, which is shorter than A4
_TITLE_AND_CAPTION, _HEADING, _LINE, _ROW, _GAP = 1.15, 0.36, 0.18, 0.225, 0.07
_LEAST_PLOT, _MOST_PLOT = 2.3, 4.5
_PAGE_LETTERS = 100
_ROWS_IN_ONE_COLUMN = 7


def inches_of(items: Iterable[Item]) -> float:
    return sum(map(_inches, items))


def _inches(item: Item) -> float:
    if isinstance(item, TextTable):
        return (len(item.rows) + 1) * _ROW + 3 * _GAP
    if isinstance(item, Equation) and item.formula:
        return (len(item.text) // _PAGE_LETTERS + _storeys(item.formula)) * _LINE + 3 * _GAP
    text = item.text if isinstance(item, Equation) else item.message if isinstance(item, Notice) else str(item)
    return (len(text) // _PAGE_LETTERS + 1) * _LINE + (_GAP if isinstance(item, str) else 3 * _GAP)


def _storeys(formula: Formula) -> int:
    """How many lines high its fractions make it."""
    overs = [_storeys(part.top) + _storeys(part.bottom) for part in formula if isinstance(part, Over)]
    return max([1, *overs, *(_storeys(part.inside) for part in formula if isinstance(part, Group | Root))])


def room_for_a_plot(sections: Sections) -> float:
    taken = _TITLE_AND_CAPTION + sum(_HEADING + inches_of(items) for items in sections.values() if items)
    return min(max(_PAGE_INCHES - taken, _LEAST_PLOT), _MOST_PLOT)


def side_by_side(item: Item) -> Item:
    """A long, narrow table in two halves."""
    if not isinstance(item, TextTable) or len(item.rows) <= _ROWS_IN_ONE_COLUMN or item.split(_PAGE_LETTERS // 2)[1:]:
        return item
    half, width = (len(item.rows) + 1) // 2, len(item.header)
    right = [*item.rows[half:], [""] * width]
    rows = [[*first, "", *second] for first, second in zip(item.rows[:half], right, strict=False)]
    text_columns = (*item.text_columns, *(place + width + 1 for place in item.text_columns))
    return TextTable([*item.header, "", *item.header], rows, text_columns)
