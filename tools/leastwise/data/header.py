"""The columns' names, from the lines just above the data."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from leastwise.data.body import Body, Line, is_note_key, is_year
from leastwise.data.sorts import Sort, sort_of
from leastwise.data.text import match_key, one_line
from leastwise.data.units import find_unit, read_measure
from leastwise.data.variable import Variable
from leastwise.data.vocabulary import is_word_for
from leastwise_prompts import lookup

_MOST_ROWS = 6
_MOST_BETWEEN = 2  # lines such as a section's title that may stand between the header and the data


class Header(NamedTuple):
    names: list[str]  # empty where there is none
    start: int  # the place of its first line; without one, of the data's
    others: list[list[str]]  # for each column, whatever else stands above it and so could name it
    lines: Sequence[Line] = ()


def find_header(above: Sequence[Line], body: Body) -> Header:
    places = _block(above, body)
    block = [Line([_without_hash(above[place][0]), *above[place].cells[1:]]) for place in places]
    width = max((len(line.cells) for line in block), default=0)
    others = [[line[column] for line in block] for column in range(width)]
    rows = _below_notes(block, body)
    if not rows:
        title = next((line.cells for line in block if line[0].lower() == "title"), None)
        return Header(["", *map(one_line, title[1:])] if title else [], len(above), others)
    units = [line for place, line in enumerate(rows) if place and _is_units(line, rows[place - 1], body)]
    headings = [line for line in rows if line not in units]
    main = _main(headings, body, has_units=bool(units))
    stacked = _stacked(headings, width)
    uses = Counter(main.cells)
    is_whole = all(main[column] for column in body.values if column > 0)
    names = [main[c] if is_whole and main[c] and uses[main[c]] == 1 else stacked[c] for c in range(width)]
    names[0] = _index_name(above[places[-1] + 1 :], names[0]) or names[0]
    for column in range(width):
        others[column].append(stacked[column])
        name = re.sub("^'(.*)'$", r"\1", names[column])
        names[column] = one_line(_with_unit(name, units[0][column] if units else ""))
    lines = [above[place] for place in places[-len(rows) :]]
    return Header(names, places[-len(rows)], others, lines)


def _without_hash(cell: str) -> str:
    return cell if cell.lower().startswith("# of ") else cell.lstrip("# ")


def _block(above: Sequence[Line], body: Body) -> list[int]:
    """The places of the nearest lines that stand together and spread over the columns."""
    places: list[int] = []
    between = 0
    for place in reversed(range(len(above))):
        line = above[place]
        if line.is_filler or (not line.filled and not places):
            continue
        if places and line.is_comment != above[places[-1]].is_comment:
            break
        if places and body.count_values(line) == len(body.values) and all(line[c] for c in body.columns):
            break
        if _spreads(line, body, is_lowest=not places) or (places and is_note_key(line[0])):
            places.append(place)
        elif places or (between := between + 1) > _MOST_BETWEEN:
            break
    return places[: _MOST_ROWS * 4][::-1]


def _spreads(line: Line, body: Body, is_lowest: bool) -> bool:
    if line.is_comment and len(line.filled) > max(len(row.cells) for row in body.lines):
        return False  # it is a sentence with commas
    over_values = [column for column in line.filled if column in body.values]
    if len(body.columns) == 1:
        return is_lowest and bool(over_values) and not line.is_comment
    if len(line.filled) == 1:
        is_title = line.filled[0] == body.columns[0]
        return bool(over_values) and not is_title
    return bool(over_values)


def _below_notes(block: list[Line], body: Body) -> list[Line]:
    """The block without any notes at its top that pair a name with a value."""
    if not block or _ends_notes(block, body):
        return []
    *upper, lowest = block[-_MOST_ROWS:]
    rows = [lowest, *takewhile(lambda line: not _is_note(line, lowest, body), reversed(upper))][::-1]
    named = {column for line in rows for column in line.filled}
    return rows if len(named.intersection(body.columns)) * 2 >= len(body.columns) else []


def _is_labelled(line: Line) -> bool:
    return line[0].endswith(":") and not line[1].endswith(":")


def _gives_a_value(line: Line) -> bool:
    """As `Rate, 100` does, and `Country, 2020` does not."""
    if len(line.filled) != 2:
        return False
    name, value = line.filled
    return line.sort(name).is_text and line.sort(value).is_value and not is_year(line[value])


def _ends_notes(block: list[Line], body: Body) -> bool:
    """Whether the lowest line is only the last note. `Unit, Price` is a header unless it is one of several such."""
    *upper, lowest = block
    if 0 not in body.values:
        return False
    has_key = is_note_key(lowest[0])
    among_notes = has_key and any(is_note_key(line[0]) for line in upper)
    return _is_labelled(lowest) or among_notes or (_gives_a_value(lowest) and (has_key or bool(upper)))


def _is_note(line: Line, lowest: Line, body: Body) -> bool:
    """Whether a line above the header's lowest is no part of it."""
    corner = body.columns[0]
    is_narrower = line.filled == [corner, corner + 1] and len(lowest.filled) > 2
    has_key = len(line.filled) < 3 and is_note_key(line[corner])
    return is_narrower or has_key or _is_labelled(line) or _gives_a_value(line)


def _is_unit(cell: str) -> bool:
    if cell.lower() in lookup("words.calendar_headings"):
        return False
    measure = read_measure(cell)
    return bool(measure.unit or measure.scale > 1 or is_word_for("unit", cell))


def _is_units(line: Line, above: Line, body: Body) -> bool:
    columns = [c for c in line.filled if line.sort(c) != Sort.MISSING and line[c] != above[c] and c in body.values]
    known = sum(_is_unit(line[column]) for column in columns)
    is_under_names = all(above[column] for column in columns)
    are_short = all(len(line[column]) <= 12 for column in columns)
    is_enough = known == len(columns) or (are_short and known * 2 >= len(columns) and len(columns) > 2)
    has_one = are_short and any(len(line[column]) > 1 and _is_unit(line[column]) for column in columns)
    return known > 0 and is_under_names and (is_enough or (has_one and len(columns) == 2))


def _main(headings: list[Line], body: Body, has_units: bool) -> Line:
    """The line that names most columns: the lowest of those, unless it only abbreviates or explains the one above."""
    counts = [len({line[column] for column in body.columns} - {""}) for line in headings]
    *upper, lowest = (line for line, count in zip(headings, counts, strict=True) if count == max(counts))
    if not upper:
        return lowest
    cells, above = ([line[column] for column in body.columns] for line in (lowest, upper[-1]))
    abbreviates = has_units and all(len(cell) <= 3 for cell in cells)
    is_wordy = len(cells) > 2 and sum(" " in cell for cell in cells) * 2 > len(cells)
    explains = any(cell.endswith("?") for cell in cells) or (is_wordy and not any(" " in cell for cell in above))
    return upper[-1] if abbreviates or explains else lowest


def _stacked(headings: list[Line], width: int) -> list[str]:
    """Each column's headings from the top down. A group's heading also stands for the columns on its right."""
    parts: list[list[str]] = [[] for _ in range(width)]
    for line in headings:
        group = ""
        for column in range(width):
            is_in_group = line is not headings[-1] and headings[-1][column] and headings[-1][column - 1]
            group = line[column] or (group if is_in_group else "")
            parts[column].append(group)
    return [" ".join(dict.fromkeys(filter(None, words))) for words in parts]


def _index_name(between: Sequence[Line], name: str) -> str:
    """pandas puts the name of the first column on a line of its own."""
    lone = [line[0] for line in between if line.filled == [0] and not line.is_empty and not line.is_comment]
    is_time = lone and is_word_for("time", lone[0])
    return lone[0] if is_time or (lone and not name and " " not in lone[0]) else ""


def _with_unit(name: str, unit: str) -> str:
    bare = unit.strip("()[]")
    if sort_of(bare) <= Sort.MISSING or bare.lower() == name.lower() or re.fullmatch("[YMDymd/-]{4,}|MM|DD", bare):
        return name
    is_calendar = name.lower() in lookup("words.calendar_headings")
    return name if is_calendar and not find_unit(bare) else f"{name} ({bare})".strip()


def is_called(name: str, wanted: str) -> bool:
    return match_key(wanted) in (match_key(name), match_key(Variable(name).label))


def named_as_wanted(names: list[str], others: Sequence[Sequence[str]], wanted: Sequence[str]) -> list[str]:
    """A column that is asked for by another of its headings takes that one as its name."""
    names = names + [""] * (len(others) - len(names))
    for name in wanted:
        found = {c: other for c, cells in enumerate(others) for other in cells if other and is_called(other, name)}
        if len(found) == 1 and not any(is_called(own, name) for own in names):
            ((column, other),) = found.items()
            names[column] = one_line(other)
    return names
