"""The body of a table: the longest run of rows of one shape. All else is found by working outwards from it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from leastwise.data.sorts import Sort, sort_of
from leastwise.data.vocabulary import is_word_for

WIDEST_LOOK = 400  # cells of a row that are enough to tell its shape
_FEWEST_ROWS = 3


@dataclass(frozen=True)
class Line:
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def sort(self, column: int) -> Sort:
        return self.sorts[column] if column < len(self.sorts) else Sort.BLANK

    @cached_property
    def sorts(self) -> list[Sort]:
        return [sort_of(cell) for cell in self.cells[:WIDEST_LOOK]]

    @cached_property
    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]

    @cached_property
    def is_comment(self) -> bool:
        return self[0].startswith("#") and (self.sort(0) != Sort.MISSING or len(self.filled) == 1)

    @cached_property
    def is_filler(self) -> bool:
        """A ruled line, or one that only tells a program the columns' types."""
        cells = [self.cells[column] for column in self.filled]
        if len(cells) > 1 and all(is_word_for("type", cell) for cell in cells):
            return not all(re.fullmatch(r"\d+[sd]|[A-Za-z]+", cell) for cell in cells)
        return bool(cells) and all(re.fullmatch(r"[-=+_~*─━┼# ]{3,}|#", cell) for cell in cells)

    @property
    def is_empty(self) -> bool:
        return not self.filled or self.is_filler


class Body(NamedTuple):
    lines: list[Line]  # the run
    start: int  # the place of its first line
    values: dict[int, Sort]  # the columns that hold values, in order
    labels: list[int]  # those that hold words

    @property
    def key(self) -> int:
        return next(iter(self.values))

    @property
    def columns(self) -> list[int]:
        return sorted([*self.values, *self.labels])

    def count_values(self, line: Line) -> int:
        return sum(not self._is_word(line, column) and line.sort(column) > Sort.WORD for column in self.values)

    def count_words(self, line: Line) -> int:
        """How many of the line's cells are words where the body has values."""
        return sum(self._is_word(line, column) for column in self.values)

    def _is_word(self, line: Line, column: int) -> bool:
        sort, usual = line.sort(column), self.values[column]
        return sort != usual and (sort.is_text or (sort == Sort.TIME and usual != Sort.DURATION))


def find_body(lines: Sequence[Line]) -> Body | None:
    """Lines that start with #, and cells such as "5 apples", are taken for data only if nothing else is."""
    bodies = (
        max(_runs(lines, with_comments, with_phrases), key=_merit, default=None)
        for with_comments, with_phrases in ((False, False), (False, True), (True, False))
    )
    found = []
    for body in filter(None, bodies):
        if len(body.lines) > 1:
            return body
        found.append(body)
    return max(found, key=lambda body: len(body.lines), default=None)


def _merit(body: Body) -> tuple[bool, int, int]:
    """Notes of a name and a number may outnumber the rows, but they have only one column of values."""
    is_table = len(body.values) > 1 and len(body.lines) >= _FEWEST_ROWS
    return is_table, len(body.values) * len(body.lines), body.start


def _runs(lines: Sequence[Line], with_comments: bool, with_phrases: bool) -> Iterator[Body]:
    run: list[Line] = []
    start, shape = 0, dict[int, Sort]()
    for place, line in enumerate(lines):
        if line.is_empty or (line.is_comment and not with_comments):
            continue
        own = {
            column: Sort.WORD if sort == Sort.PHRASE and not with_phrases else sort
            for column, sort in enumerate(line.sorts)
            if sort > Sort.MISSING
        }
        fits = all(shape.get(column, sort) == sort for column, sort in own.items())
        if run and not fits:
            yield _body(run, start, shape)
            run, shape = [], {}
        if any(sort > Sort.WORD for sort in own.values()):
            start = start if run else place
            run.append(line)
            shape |= own
    if run:
        yield _body(run, start, shape)


def _body(run: list[Line], start: int, shape: dict[int, Sort]) -> Body:
    """A column with only the odd cell, such as a remark in the margin, is no part of the shape."""
    counts = {column: sum(bool(line[column]) for line in run) for column in sorted(shape)}
    fullest = max(count for column, count in counts.items() if shape[column] > Sort.WORD)
    usual = [column for column, count in counts.items() if count * 2 > fullest]
    values = {column: shape[column] for column in usual if shape[column] > Sort.WORD}
    return Body(run, start, values, [column for column in usual if column not in values])


def find_top(lines: Sequence[Line], body: Body) -> int:
    """Where the rows of data begin. Rows with gaps or stray words count only if a header stands above them."""
    top = body.start
    doubtful: list[int] = []  # the rows above `top` that may or may not be data
    for place in reversed(range(body.start)):
        line = lines[place]
        is_remark = line.is_comment and not body.lines[0].is_comment
        if line.is_empty or (is_remark and not (doubtful and _is_full_header(line, body))):
            continue
        values, words = body.count_values(line), body.count_words(line)
        if (values and not words) or (values > 3 * words and line.sort(body.key).is_value):
            top, doubtful = place, []
        elif (values and not line[0].endswith(":")) or not words or _has_known_label(line, body):
            doubtful.append(place)
            if sum(_is_named_number(lines[row], body) for row in doubtful[-_FEWEST_ROWS:]) == _FEWEST_ROWS:
                break
        elif len(body.values) == 1 or len({line[column] for column in body.values}) > 1:
            headers = [above for above in lines[max(place - 2, 0) : place + 1] if _is_full_header(above, body)]
            could_be_notes = any(body.count_words(lines[row]) for row in doubtful)
            if any(not (could_be_notes and is_note_key(header[0])) for header in headers):
                first = min(doubtful, default=top)
                if set(lines[first].cells) - {""} == {"-"}:  # a row of units, of which there are none
                    first += 1
                is_close = bool(lines[place + 1].filled) and not is_note_key(line[0])
                return first if is_close else _past_headings(lines, body, first, keeps_gaps=True)
            if len(line.filled) > 1 or len(body.columns) == 1 or not lines[place + 1].filled:
                break
    return _past_headings(lines, body, top, keeps_gaps=len(body.values) < 3)


def _is_named_number(line: Line, body: Body) -> bool:
    """As in the note `Scan speed, 400`."""
    return len(body.values) > 1 and len(line.filled) == 2 and line.sort(body.key).is_text


def _has_known_label(line: Line, body: Body) -> bool:
    """`North, pending` is a row among others of North, though it holds no value."""
    return len(body.values) == 1 and any(line[c] and line[c] == row[c] for c in body.labels for row in body.lines)


def _is_full_header(line: Line, body: Body) -> bool:
    names = [line[column] for column in body.values]
    return all(names) and len(set(names)) * 2 > len(names) and not body.count_values(line)


def is_note_key(cell: str) -> bool:
    return cell.endswith((":", "=")) or is_word_for("note", cell)


def _past_headings(lines: Sequence[Line], body: Body, top: int, keeps_gaps: bool) -> int:
    """Some lines at the top only look like data: a count of rows, or headings that are years or doses."""
    for place in range(top, min(top + 20, len(lines))):
        line = lines[place]
        if line.is_empty or line.is_comment:
            continue
        if body.count_values(line) * 2 > len(body.values):
            below = [later for later in body.lines if later is not line and later.cells != line.cells]
            if heads_by_values(line, body, below):
                return place + 1
            return top if keeps_gaps else place
    return top


def is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(?:1[89]|20)\d\d(?: ?[\[(*].*| [a-z])?", cell))


def heads_by_values(line: Line, body: Body, below: Sequence[Line]) -> bool:
    """Whether a line of numbers is a header, as "region, 2023, 2024" and "sample, 10, 20, 50" are."""
    columns = [column for column in body.values if line[column] and body.values[column] == Sort.NUMBER]
    if not below or not columns or (len(below) < 2 and len(columns) < 3):
        return False
    if all(is_year(line[column]) for column in columns):
        years = [int(line[column][:4]) for column in columns]
        steps = [later - earlier for earlier, later in pairwise(years)]
        is_orderly = all(0 < step <= 25 for step in steps) or all(-25 <= step < 0 for step in steps)
        like_years = [sum(is_year(row[column]) for row in below) * 2 > len(below) for column in columns]
        return is_orderly and sum(like_years) * 2 < len(columns) and (bool(steps) or _is_label_heading(line))
    corner = body.columns[0]
    if len(columns) < 2 or len(below) < 2 or corner in columns:
        return False
    if all(line[column][-1].isalpha() and not any(row[column][-1:].isalpha() for row in below) for column in columns):
        return True
    if not all(line[column].isdecimal() and len(line[column]) < 9 for column in columns):
        return False
    doses = [int(line[column]) for column in columns]
    is_rising = doses == sorted(set(doses))
    return is_rising and (not line[corner] or _is_label_heading(line))


def _is_label_heading(line: Line) -> bool:
    return is_word_for("label", line[0])
