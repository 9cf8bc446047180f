"""The data in an exercise: down the page, across it, as lists in its sentences, or as pairs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise, takewhile
from typing import NamedTuple

from leastwise.data.cells import read_cell
from leastwise.data.units import find_unit

_VALUE = r"[-−–]?[$€£]?[-−–]?(?:\d{1,3}(?:,\d{3})+(?![\d,]*,\d\d?\b)(?!\d)|\d+|(?=\.\d))(?:\.\d+)?%?"
_BETWEEN = r"(?:,? and |[ \t]*[,;|&][ \t]*| [/–—-] |[ \t]+)"
_RUN = re.compile(rf"(?<![\w.^/]){_VALUE}(?:{_BETWEEN}{_VALUE}){{2,}}(?![\w/])")
_PAIR = rf"\( *({_VALUE}) *[,;] *({_VALUE}) *\)"
_PAIRS = re.compile(rf"{_PAIR}(?:(?:[\s,;]|and){{0,8}}{_PAIR})+")
_PAIR_OF_NAMES = re.compile(r"\(([^\W\d][^(),]{0,40}), *([^\W\d][^(),]{0,40})\)")
_MEASURE_OF = re.compile(r" (?P<unit>[^\s.,;]+)(?: of (?P<name>[^\W\d]+))?")  # "… and 5.0 kg of fruit"
_ROW_NAME = re.compile(r"^[^\W\d]+: ")
_ONE_COLUMN = re.compile(rf"^(?P<heading>[^\W\d][^\n]{{0,60}})(?P<cells>(?:\n *{_VALUE} *$){{3,}})", re.MULTILINE)
_CELLS_DOWN = re.compile(
    rf"^(?P<headings>(?:[^\W\d][^\n.:?]{{0,40}}\n){{2,4}})(?P<cells>(?: *{_VALUE} *(?:\n|$))+)", re.MULTILINE
)
_TIGHT_PAIRS = re.compile(r"^(?:[ \t]*-?[\d.]{1,12},-?[\d.]{1,12}(?![^ \t\n])){4,}[ \t]*$", re.MULTILINE)
_DECIMAL = r"[-−]?\d{1,9}(?:,\d{1,9})?"
_COMMA_DECIMALS = re.compile(
    rf"^[^\W\d][^\n\d]{{0,60}}(?P<cells>{_DECIMAL}(?:(?:; *|[ \t]+){_DECIMAL}){{2,}})[ .]*$", re.MULTILINE
)
_BEFORE_A_PAIR = re.compile(rf"(?<=[^\W\d]): (?={_VALUE}, {_VALUE}$)")  # "Old Town: 5.5, 47"
_RULE = re.compile(r"[-–—=+|: \t]*")
_MOST_LABEL_WORDS = 8
_LEAST_ROWS = 3


class Listed(NamedTuple):
    heading: str  # or the words before it, where it stands in a sentence
    cells: list[str]
    is_in_prose: bool = False
    unit: str = ""  # one that follows the last value


@dataclass(frozen=True)
class Layout:
    columns: Sequence[Listed]
    spans: Sequence[tuple[int, int]]  # the characters that it takes up
    labels: Listed | None = None  # the rows' own names

    @property
    def size(self) -> int:
        return len(self.columns) * len(self.columns[0].cells)


def _is_value(cell: str) -> bool:
    return read_cell(cell) is not None


def _cells(line: str) -> list[str]:
    """Cut at the most deliberate separator that the line has."""
    line = _BEFORE_A_PAIR.sub(", ", line.strip().strip("|"))
    outside_brackets = r"(?![^()]*\))"
    commas = r"," if not re.search(r"\d[ \t]+[-−$€£]?\d", line) else r", "
    for separator in (r"\|", r"\t", r";", r" {2,}", r", ", commas, r" "):
        cells = [cell.strip(" *,") for cell in re.split(separator + outside_brackets, line)]
        if len(cells := [cell for cell in cells if cell]) > 1:
            return [piece for cell in cells for piece in (cell.split() if _is_several(cell) else [cell])]
    return [line]


def _is_several(cell: str) -> bool:
    return not _is_value(cell) and all(map(_is_value, cell.split()))


def _headings(line: str, row: list[str]) -> list[str] | None:
    """One for each value in the row, if the line can be their headings."""
    places = [place for place, cell in enumerate(row) if _is_value(cell)]
    after_brackets = [cell.strip() for cell in re.findall(r"[^()]+\([^()]*\)|[^()]+$", line.strip()) if cell.strip()]
    if line.rstrip().endswith((".", ":", "?")):
        return None
    for cells in (_cells(line), after_brackets):
        if len(cells) == len(row):
            return [cells[place] for place in places]
        if len(places) <= len(cells) <= len(places) + 1 and len(row) > len(places):
            return cells[-len(places) :]
    return None


def _down(text: str) -> Iterator[Layout]:
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    lines = [(place, line) for place, line in enumerate(text.split("\n")) if not _RULE.fullmatch(line)]
    rows = [_cells(line) for _, line in lines]

    def width(at: int) -> int:
        words = sum(len(cell.split()) for cell in rows[at] if not _is_value(cell))
        return sum(map(_is_value, rows[at])) if words <= _MOST_LABEL_WORDS / 2 else 0

    for count, run in groupby(range(len(rows)), key=width):
        block = list(run)
        first, last = block[0], block[-1]
        if count >= 2 and len(block) >= max(_LEAST_ROWS, count if count > 4 else 0):
            headings = _headings(lines[first - 1][1], rows[first]) if first else None
            values = zip(*([cell for cell in rows[at] if _is_value(cell)] for at in block), strict=True)
            columns = [Listed(name, list(cells)) for name, cells in zip(headings or [""] * count, values, strict=True)]
            top = lines[first - 1 if headings else first][0]
            span = starts[top], starts[lines[last][0] + 1] - 1
            yield Layout(columns, [span], _labels(lines[first - 1][1] if headings else "", [rows[at] for at in block]))


def _labels(heading_line: str, rows: Sequence[list[str]]) -> Listed | None:
    names = [" ".join(takewhile(lambda cell: not _is_value(cell), row)) for row in rows]
    if not all(names) or len(set(names)) < len(names):
        return None
    headings = _cells(heading_line)
    return Listed(headings[0] if len(headings) > sum(map(_is_value, rows[0])) else "", names)


def _alike_lines(text: str) -> Iterator[Layout]:
    """Lines that differ only in their numbers: "Shift 1: 16 agents, 410 calls"."""
    lines = list(re.finditer(r"[^\n]+", text))
    for words, run in groupby(lines, key=lambda line: re.split(_VALUE, _ROW_NAME.sub("", line[0]).strip(" .,;"))):
        block = list(run)
        if (
            len(words) > 2
            and len(block) >= _LEAST_ROWS
            and all(re.search(r"[^\W\d]", "".join(pair)) for pair in pairwise(words))
        ):
            names = [_name_between(before, after) for before, after in pairwise(words)]
            values = zip(*(re.findall(_VALUE, line[0]) for line in block), strict=True)
            columns = [Listed(name, list(cells)) for name, cells in zip(names, values, strict=True)]
            yield Layout(columns, [(block[0].start(), block[-1].end())])


def _one_under_another(text: str) -> Iterator[Layout]:
    """Each variable down the page in turn, under its heading."""
    blocks = list(_ONE_COLUMN.finditer(text))
    columns = [Listed(block["heading"].strip(" :"), block["cells"].split()) for block in blocks]
    if len(columns) > 1 and len({len(listed.cells) for listed in columns}) == 1:
        yield Layout(columns, [block.span() for block in blocks])


def _a_cell_to_a_line(text: str) -> Iterator[Layout]:
    """As a table comes out of some web pages: its headings, and then its rows, with every cell on its own line."""
    for found in _CELLS_DOWN.finditer(text):
        headings, cells = found["headings"].strip().split("\n"), found["cells"].split()
        if (width := len(headings)) > 1 and len(cells) >= width * _LEAST_ROWS and not len(cells) % width:
            yield Layout([Listed(name, cells[at::width]) for at, name in enumerate(headings)], [found.span()])


def _tight_pairs(text: str) -> Iterator[Layout]:
    """A line such as "56,83 61,76 78,116", where some of the commas cannot be grouping thousands."""
    for found in _TIGHT_PAIRS.finditer(text):
        xs, ys = zip(*(pair.split(",") for pair in found[0].split()), strict=True)
        if any(len(y) != len("000") for y in ys):
            yield Layout([Listed("", list(xs)), Listed("", list(ys))], [found.span()])


def _name_between(before: str, after: str) -> str:
    """The word that a number counts, or else the one that leads up to it."""
    found = re.match(r" ?([^\W\d][^\s,;:]*)", after) or re.search(r"([^\W\d]\w*)[ :=]*$", before)
    return found[1] if found else ""


def _listed(text: str, run: re.Match[str], since: int) -> tuple[Listed, tuple[int, int]]:
    """A run of values with the words that lead up to it, and the characters to take out of the text."""
    lead = re.split(r"\n|(?<=[a-z)]{2}[.?!]) ", text[since : run.start()])[-1]
    label = re.sub(r"^(?:[\s|;,.*]|and\b|[Ff]or\b)+|[\s|:=*\[{(]+$", "", lead)
    ends_its_line = not text[run.end() :].partition("\n")[0].strip(" \t|.]})")
    is_led = lead.rstrip(" [{(").endswith((":", "=")) or (
        ends_its_line and not re.search(r"\b(?:were|are|of|was)$", label)
    )
    cells = re.findall(_VALUE, run[0])
    if is_led and (letter := re.search(r"(?:^|(?<=[^,(] ))[xy]$", label)) and len(label.split()) > 2:
        label = letter[0]
    label = label.rpartition(": ")[2]
    if not is_led or len(label.split()) > _MOST_LABEL_WORDS:
        measured = _MEASURE_OF.match(text, run.end())
        if measured and (find_unit(measured["unit"]) or measured["unit"].isupper()):
            return Listed(measured["name"] or label, cells, is_in_prose=True, unit=measured["unit"]), run.span()
        return Listed(label, cells, is_in_prose=True), run.span()
    return Listed(label, cells), (text.rindex(label, 0, run.start()) if label else run.start(), run.end())


def _across(text: str) -> Iterator[Layout]:
    runs = list(_RUN.finditer(text))
    found = [_listed(text, run, since) for run, since in zip(runs, [0, *(run.end() for run in runs)], strict=False)]
    joined: dict[object, Listed] = {}
    for place, (listed, _) in enumerate(found):  # a long table goes on in a second block, under the same headings
        key = listed.heading if listed.heading and not listed.is_in_prose else place
        joined[key] = listed._replace(cells=joined[key].cells + listed.cells) if key in joined else listed
    for length in {len(listed.cells) for listed in joined.values()}:
        columns = [listed for listed in joined.values() if len(listed.cells) == length]
        if 2 <= len(columns) < length and any(re.search(r"[^\W\d]", listed.heading) for listed in columns):
            headings = {listed.heading for listed in columns}
            yield Layout(columns, [span for listed, span in found if listed.heading in headings])


def _across_under_dates(text: str) -> Iterator[Layout]:
    """Two lines of cells, of which the first holds months or dates."""
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    lines = [(place, _cells(line)) for place, line in enumerate(text.split("\n")) if not _RULE.fullmatch(line)]
    for (top, first), (bottom, second) in pairwise(lines):
        are_headed = all(not _is_value(cells[0]) and all(map(_is_value, cells[1:])) for cells in (first, second))
        if are_headed and len(first) == len(second) > _LEAST_ROWS:
            columns = [Listed(cells[0].rstrip(":"), cells[1:]) for cells in (first, second)]
            yield Layout(columns, [(starts[top], starts[bottom + 1] - 1)])


def _pairs(text: str) -> Iterator[Layout]:
    for found in _PAIRS.finditer(text):
        named = _PAIR_OF_NAMES.findall(text[: found.start()])  # but "(m², x)" is one variable's unit and letter
        names = next((pair for pair in named if len({"x", "y"} & set(pair)) != 1), ("", ""))
        sides = zip(*re.findall(_PAIR, found[0]), strict=True)
        yield Layout([Listed(name, list(cells)) for name, cells in zip(names, sides, strict=True)], [found.span()])


def _stacked(layout: Layout) -> Layout:
    """Blocks side by side, under the same headings, are one table."""
    merged: dict[object, Listed] = {}
    for place, listed in enumerate(layout.columns):
        key = listed.heading or place
        merged[key] = listed._replace(cells=merged[key].cells + listed.cells) if key in merged else listed
    is_even = len({len(listed.cells) for listed in merged.values()}) == 1
    return Layout(list(merged.values()), layout.spans) if is_even and 1 < len(merged) < len(layout.columns) else layout


def _with_decimal_points(text: str) -> str:
    """One line of "1,5; 2,8; 3,1" may be pairs, but two, each under a heading, have decimal commas."""
    lists = list(_COMMA_DECIMALS.finditer(text))
    for found in lists if len(lists) > 1 else ():
        if re.search(r",\d\d?\b|\b0,", found["cells"]):
            text = text[: found.start("cells")] + found["cells"].replace(",", ".") + text[found.end("cells") :]
    return text


def find_layout(text: str) -> Layout | None:
    """The one that holds the most values."""
    text = _with_decimal_points(text)
    layouts = [*_pairs(text), *_across(text), *map(_stacked, _down(text)), *_across_under_dates(text)]
    layouts += [*_alike_lines(text), *_one_under_another(text), *_a_cell_to_a_line(text), *_tight_pairs(text)]
    return max(layouts, key=lambda layout: layout.size, default=None)
