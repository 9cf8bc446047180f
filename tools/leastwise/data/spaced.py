"""Columns set apart by spaces, where an empty cell leaves no trace and a cell may hold spaces of its own."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from leastwise.data.body import Body, Line, find_body
from leastwise.data.grid import Rows
from leastwise.data.sorts import Sort, is_value, sort_of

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


_SPLITTERS = (_wide, _wide_for_words, _phrases, _words)


def _cells(line: str, spans: list[Span]) -> list[str]:
    return [line[start:end].strip('"') for start, end in spans]


@dataclass(frozen=True)
class Spacing:
    """How the rows of the body are split. Any other line is fitted to them."""

    splitter: Splitter
    body: Body | None
    width: int
    spans: list[Span]  # where each column lies; empty if the rows are not lined up

    @classmethod
    def of(cls, lines: list[str]) -> Self:
        trials = {splitter: [Line(_cells(line, splitter(line))) for line in lines] for splitter in _SPLITTERS}
        judged = {splitter: _judge(rows, lines) for splitter, rows in trials.items()}
        splitter = max(judged, key=lambda splitter: judged[splitter][0])
        _, body, regular = judged[splitter]
        if not regular:
            return cls(_wide, None, 1, [])
        if all(trials[_words][place] == trials[splitter][place] for place in regular):
            splitter = _words
        columns = zip(*(splitter(lines[place]) for place in regular), strict=True)
        spans = [(min(start for start, _ in column), max(end for _, end in column)) for column in columns]
        is_padded = any("  " in lines[place] or lines[place].startswith(" ") for place in regular)
        is_lined_up = is_padded and all(left[1] < right[0] for left, right in pairwise(spans))
        return cls(splitter, body, len(spans), spans if is_lined_up else [])

    def rows(self, lines: list[str]) -> Rows:
        if self.splitter is not _words:
            return [self._row(line) for line in lines]
        rows = ([] if _NOT_PLAIN.search(line) else line.split() for line in lines)
        return [row if len(row) == self.width else self._row(line) for row, line in zip(rows, lines, strict=True)]

    def _row(self, line: str) -> list[str]:
        if marker := re.match(r"\s*#+", line):
            first, *others = self._row(" " * marker.end() + line[marker.end() :].replace("#", "№")) or [""]
            return [cell.replace("№", "#") for cell in (f"# {first}".strip(), *others)]
        for splitter in dict.fromkeys([self.splitter, _words, _wide, _phrases]):
            cells = _cells(line, splitter(line))
            if len(cells) == self.width + 1 and re.fullmatch(r"\w+:|[%!;/]+|HDR", cells[0]):
                cells.pop(0)
            if all(cell.endswith(",") and not is_value(cell[:-1]) for cell in cells[:-1]):
                cells = [cell.removesuffix(",") for cell in cells]
            if not cells or (len(cells) == self.width and not self._is_prose(cells, splitter)):
                return cells
        return self._lined_up(line) or self._unplaced(line)

    def _is_prose(self, cells: list[str], splitter: Splitter) -> bool:
        """A sentence may by chance fall into as many phrases as there are columns."""
        return splitter is _phrases and bool(self.body and self.body.count_words(Line(cells)))

    def _lined_up(self, line: str) -> list[str] | None:
        """Each piece goes to the column that it stands in or nearest to. Running text stands in several."""
        if not self.spans:
            return None
        cells = [""] * (self.width + 1)
        is_running = len(_wide(line)) == 1 and len(words := _words(line)) > 1 and len(words) != self.width - 1
        for start, end in _wide(line):
            pieces = [(start, end)]
            if len(self._columns_under(start, end)) > 1:
                pieces = [(start + first, start + last) for first, last in _words(line[start:end])]
                if is_running and not all(is_value(line[slice(*piece)]) for piece in pieces[1:]):
                    return None
            for first, last in pieces:
                gaps = [max(left - last, first - right) for left, right in self.spans]
                column = gaps.index(min(gaps))
                if first > self.spans[-1][1] and cells[self.width - 1]:
                    column = self.width
                cells[column] = f"{cells[column]} {line[first:last]}".strip()
        return cells if cells[-1] else cells[:-1]

    def _columns_under(self, start: int, end: int) -> list[Span]:
        return [(left, right) for left, right in self.spans if left < end and start < right]

    def _unplaced(self, line: str) -> list[str]:
        """A short row's values cannot be told apart, so it stays one cell, and becomes a gap."""
        cells = _cells(line, _words(line))
        row = Line(cells)
        names_all_but_the_first = len(cells) == self.width - 1 > 1 and not any(map(is_value, cells))
        has_more = len(cells) > self.width and self.body and not self.body.count_words(row)
        if names_all_but_the_first or has_more:
            return cells
        return [line.strip()] if len(cells) == 1 else [f"{line.strip()} …" if is_value(line.strip()) else line.strip()]


def _judge(rows: list[Line], lines: list[str]) -> tuple[tuple[int, int, bool], Body | None, list[int]]:
    """How well a splitter does, the body that it finds, and the places of the rows that are just like that."""
    body = find_body(rows)
    if not body:
        return (0, 0, False), None, []
    width = Counter(len(row.cells) for row in body.lines).most_common(1)[0][0]
    regular = [
        place
        for place, row in enumerate(rows)
        if len(row.cells) == width and body.count_values(row) > 2 * body.count_words(row) and not row.is_comment
    ]
    broken = sum(any(map(_is_broken, rows[place].cells)) for place in regular)
    above = [line.lstrip("# ") for line in lines[: regular[0]] if line.strip("# -=")][-2:] if regular else []
    is_headed = any(len(splitter(line)) == width for line in above for splitter in (_wide, _words))
    return (min(len(body.values), 2) if width > 1 else 0, len(regular) - broken, is_headed), body, regular


def _is_broken(cell: str) -> bool:
    """Whether the cell is a number and then something else, so that a gap has been missed."""
    first, space, _ = cell.partition(" ")
    return bool(space) and sort_of(first).is_value and not is_value(cell)
