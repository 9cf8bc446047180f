"""Columns set apart by spaces, where an empty cell leaves no trace and a cell may hold spaces of its own."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, Self

from leastwise.data.body import Body, Line, find_body
from leastwise.data.grid import Rows
from leastwise.data.sorts import Sort, is_value, shape_of, sort_of

Span = tuple[int, int]
Splitter = Callable[[str], list[Span]]

_LONGEST_VALUE = 6  # words, as in "Fri 5 Jan 2024 9:30 pm"
_MOST_WORDS = 400
_NOT_PLAIN = re.compile(r'[^ -~\t]|["(\[#]|, ')  # what str.split would not treat as `_words` does


def _words(line: str) -> list[Span]:
    """Quoted text stays whole, and so does a name with its unit in brackets."""
    cell = r'"[^"]*"|[^\W\d]\S{0,80} [(\[][^\d)\]][^)\]]{0,20}[)\]]|[^ \t]+'
    return [found.span() for found in re.finditer(cell, line)]


def _wide(line: str) -> list[Span]:
    """What lies between tabs or runs of spaces."""
    return [found.span() for found in re.finditer(r"[^ \t]+(?: [^ \t]+)*", line)]


def _wide_for_words(line: str) -> list[Span]:
    """The same, but numbers are apart even with one space between them: only a name holds spaces."""
    spans = []
    for start, end in _wide(line):
        words = [(start + first, start + last) for first, last in _words(line[start:end])]
        spans += [(start, end)] if sort_of(line[slice(*words[0])]) == Sort.WORD else words
    return spans


def _phrases(line: str) -> list[Span]:
    """Words that are one space apart are joined if they make one value, or are all just words."""
    return _phrases_of_shape(shape_of(line))


@lru_cache(maxsize=1024)
def _phrases_of_shape(line: str) -> list[Span]:
    words, spans = _words(line), list[Span]()
    place = 0
    while place < len(words) <= _MOST_WORDS:
        start, end = words[place]
        count = 1
        for size, (_, last) in enumerate(words[place + 1 : place + _LONGEST_VALUE], 2):
            text = line[start:last]
            if size < len(words) and "  " not in text and re.search(r"[^-+\d., ]", text) and is_value(text):
                end, count = last, size
        is_word = sort_of(line[start:end]) == Sort.WORD and line[start] != '"'
        if is_word and spans and spans[-1][1] == start - 1 and sort_of(line[slice(*spans[-1])]) == Sort.WORD:
            start = spans.pop()[0]
        spans.append((start, end))
        place += count
    return spans or words


def _between_gutters(lines: list[str]) -> Splitter:
    """Cuts where all these lines are blank. A line with a word across such a place is cut into words instead."""
    covered = {place for line in lines for start, end in _words(line) for place in range(start, end)}
    starts = sorted(place for place in covered if place - 1 not in covered)

    def split(line: str) -> list[Span]:
        words, spans = _words(line), [(0, 0)] * len(starts)
        for start, end in words:
            column = bisect_left(starts, end) - 1
            if column < 0 or any(place in covered for place in range(start, starts[column])):
                return words
            spans[column] = (spans[column][0] if spans[column][1] else start, end)
        return spans if words else []

    return split


def _cells(line: str, spans: list[Span]) -> list[str]:
    return [line[start:end].strip('"') for start, end in spans]


class _Trial(NamedTuple):
    """What one splitter makes of the first lines."""

    splitter: Splitter
    body: Body
    regular: dict[int, list[str]]  # the rows that are just like the body's, by their places
    merit: tuple[int, int, int]  # columns of values, up to two; rows with no missed gap; how well the header agrees


def _try(splitter: Splitter, lines: list[str]) -> _Trial | None:
    rows = [Line(_cells(line, splitter(line))) for line in lines]
    if not (body := find_body(rows)):
        return None
    width = Counter(len(row.cells) for row in body.lines).most_common(1)[0][0]
    regular = {
        place: row.cells
        for place, row in enumerate(rows)
        if len(row.cells) == width and body.count_values(row) > 2 * body.count_words(row) and not row.is_comment
    }
    if not regular:
        return None
    whole = sum(not any(map(_is_broken, cells)) for cells in regular.values())
    first = min(regular)
    above = [line.replace("#", " ", 1) for line in lines[:first] if line.strip("# -=")][-2:]
    agreement = max((_agreement(line, splitter(lines[first])) for line in above), default=0)
    return _Trial(splitter, body, regular, (min(len(body.values), 2) if width > 1 else 0, whole, agreement))


def _is_broken(cell: str) -> bool:
    """Whether the cell is a number and then something else, so that a gap has been missed."""
    first, space, _ = cell.partition(" ")
    return bool(space) and is_value(first) and not is_value(cell)


def _agreement(line: str, row: list[Span]) -> int:
    """2 if the line has a word for each cell of the row, and 1 if a phrase. The first cell may have none above it."""
    _, first_end = row[0]
    named = len(row) if line[: first_end + 1].strip() else len(row) - 1
    return 2 if named == len(_words(line)) else 1 if named == len(_wide(line)) > 1 else 0


def _best_trial(lines: list[str]) -> _Trial | None:
    trials = [trial for splitter in (_wide, _wide_for_words, _phrases, _words) if (trial := _try(splitter, lines))]
    if not trials:
        return None
    best = max(trials, key=lambda trial: trial.merit)
    body_lines = [line for line in lines[min(best.regular) : max(best.regular) + 1] if _is_mostly_values(line)]
    if body_lines and (by_gutters := _try(_between_gutters(body_lines), lines)) and by_gutters.merit > best.merit:
        is_ragged = any(not all(cells) for cells in by_gutters.regular.values())
        *_, agreement = by_gutters.merit
        if agreement or not is_ragged:
            return by_gutters
    # Plain words are much the quickest to split.
    return trials[-1] if trials[-1].regular == best.regular else best


def _is_mostly_values(line: str) -> bool:
    words = line.split()
    return not line.startswith("#") and sum(map(is_value, words)) * 3 >= len(words) > 0


@dataclass(frozen=True)
class Spacing:
    """How the rows of the body are split. Any other line is fitted to them."""

    splitter: Splitter
    body: Body | None
    width: int
    spans: list[Span]  # where each column lies; empty if the rows are not lined up

    @classmethod
    def of(cls, lines: list[str]) -> Self:
        if not (trial := _best_trial(lines)):
            return cls(_wide, None, 1, [])
        regular = [lines[place] for place in trial.regular]
        columns = [[span for span in column if span[1]] for column in zip(*map(trial.splitter, regular), strict=True)]
        spans = [(min(start for start, _ in column), max(end for _, end in column)) for column in columns if column]
        is_padded = any("  " in line or line.startswith(" ") for line in regular)
        is_lined_up = is_padded and len(spans) == len(columns) and all(a[1] < b[0] for a, b in pairwise(spans))
        return cls(trial.splitter, trial.body, len(columns), spans if is_lined_up else [])

    def rows(self, lines: list[str]) -> Rows:
        if self.splitter is not _words:
            return [self._row(line) for line in lines]
        rows = ([] if _NOT_PLAIN.search(line) else line.split() for line in lines)
        return [row if len(row) == self.width else self._row(line) for row, line in zip(rows, lines, strict=True)]

    def _row(self, line: str) -> list[str]:
        if marker := re.match(r"\s*#[#\s]*", line):
            first, *others = self._fitted(" " * marker.end() + line[marker.end() :]) or [""]
            return [f"# {first}".strip(), *others]
        return self._fitted(line)

    def _fitted(self, line: str) -> list[str]:
        # A header's names need not stand where the values do, so one word for each column settles it.
        first = [] if re.search(r"\d", line) else [_words]
        for splitter in dict.fromkeys([*first, self.splitter, _words, _wide, _phrases]):
            cells = _without_dressing(_cells(line, splitter(line)), self.width)
            # A sentence may by chance fall into as many phrases as there are columns.
            is_prose = splitter is _phrases and self.body and self.body.count_words(Line(cells))
            if not cells or (len(cells) == self.width and not is_prose):
                return cells
        return self._lined_up(line) or self._unplaced(line)

    def _lined_up(self, line: str) -> list[str] | None:
        """Each piece goes to the column that it stands in or nearest to. Running text stands in several."""
        if not self.spans:
            return None
        cells = [""] * (self.width + 1)
        _, right_edge = self.spans[-1]
        may_be_prose = len(_wide(line)) == 1 and len(_words(line)) != self.width - 1
        for start, end in _wide(line):
            pieces = [(start, end)]
            if sum(left < end and start < right for left, right in self.spans) > 1:
                pieces = [(start + first, start + last) for first, last in _words(line[start:end])]
                if may_be_prose and not all(is_value(line[first:last]) for first, last in pieces[1:]):
                    return None
            for first, last in pieces:
                gaps = [max(left - last, first - right) for left, right in self.spans]
                is_extra = first > right_edge and cells[self.width - 1]
                column = self.width if is_extra else gaps.index(min(gaps))
                cells[column] = f"{cells[column]} {line[first:last]}".strip()
        return cells if cells[-1] else cells[:-1]

    def _unplaced(self, line: str) -> list[str]:
        """A short row's values cannot be told apart, so it stays one cell that is no value, and becomes a gap."""
        cells, whole = _cells(line, _words(line)), line.strip()
        names_all_but_the_first = len(cells) == self.width - 1 > 1 and not any(map(is_value, cells))
        has_more = len(cells) > self.width and self.body and not self.body.count_words(Line(cells))
        if names_all_but_the_first or has_more:
            return cells
        return [f"{whole} …" if len(cells) > 1 and is_value(whole) else whole]


def _without_dressing(cells: list[str], width: int) -> list[str]:
    """A header may have a label or a comment's mark before it, and commas between its names."""
    if len(cells) == width + 1 and re.fullmatch(r"\w+:|[%!;/]+|HDR", cells[0]):
        cells = cells[1:]
    if len(cells) > 1 and all(cell.endswith(",") and not is_value(cell[:-1]) for cell in cells[:-1]):
        return [cell.removesuffix(",") for cell in cells]
    return cells
