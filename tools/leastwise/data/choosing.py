"""Which of the tables in a file is meant."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from leastwise.data.across import upright
from leastwise.data.cells import Note
from leastwise.data.grid import Grid
from leastwise.data.layout import Layout, find_layouts, find_words
from leastwise.data.sorts import Sort
from leastwise.data.text import match_key, one_line
from leastwise.problems import AmbiguityError, LeastwiseError
from leastwise_prompts import listing, say


class Found(NamedTuple):
    """One of the tables in a file."""

    sheet: str
    layout: Layout
    part: str  # which of its sheet's tables it is, if there are several

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (self.sheet, self.part)))

    def answers_to(self, name: str) -> bool:
        """Such as "Sheet1, table 2", "table 2" or "2"."""
        return match_key(name) in map(match_key, (self.name, self.part, *self.part.split()[1:]))


def choose_table(grids: Mapping[str, Grid], name: str | None, wanted: tuple[str, ...]) -> tuple[Found, list[Note]]:
    """The table that is named, or that has the columns that are, or else the only real one."""
    named = [sheet for sheet in grids if name is not None and match_key(sheet) == match_key(name)]
    tables = [found for sheet in named or grids for found in _tables(sheet, grids[sheet], wanted)]
    tables = tables or [Found(sheet, words, "") for sheet in named or grids if (words := find_words(grids[sheet]))]
    if not tables:
        raise LeastwiseError("unreadable_table", "no_numbers")
    chosen = tables
    if name is not None and not named:
        chosen = [found for found in tables if found.answers_to(name)]
        if not chosen and len(grids) == len(tables) == 1 and not tables[0].sheet:
            chosen = tables
        if not chosen:
            facts = {"name": one_line(name), "sheets": _quoted(filter(None, [*grids, *_parts(tables)]))}
            raise LeastwiseError("invalid_arguments", "no_such_sheet", **facts)
    best = max(_standing(found, wanted) for found in chosen)
    found, *rivals = (found for found in chosen if _standing(found, wanted) == best)
    if rivals:
        names = [table.name for table in (found, *rivals)]
        if not _parts([found, *rivals]):
            raise AmbiguityError("which_sheet", "sheet", names, sheets=_quoted(names))
        raise AmbiguityError("which_table", "sheet", names, tables=listing([*map(_described, (found, *rivals))]))
    is_one_of_several = found.part or (len(grids) > 1 and not named)
    return found, [("table" if found.part else "sheet", {"name": one_line(found.name)})] if is_one_of_several else []


def _tables(sheet: str, grid: Grid, wanted: tuple[str, ...]) -> list[Found]:
    """Beside a table, a smaller block is taken for notes unless it has a header and is a table in its own right."""
    layouts = [upright(layout, wanted) for layout in find_layouts(grid, wanted)]
    if not layouts:
        return []
    main = max(layouts, key=lambda layout: (_count_valued(layout) > 1, layout.size * _count_valued(layout)))
    layouts = [layout for layout in layouts if layout is main or _rivals(layout, main, wanted)]
    if len(layouts) == 1:
        return [Found(sheet, main, "")]
    parts = [layout.title or say("words.table", place=place) for place, layout in enumerate(layouts, 1)]
    return [Found(sheet, layout, part) for layout, part in zip(layouts, parts, strict=True)]


def _count_valued(layout: Layout) -> int:
    return sum(sum(cells.counts[Sort.PHRASE :]) * 2 > layout.size for cells in layout.columns)


def _rivals(layout: Layout, main: Layout, wanted: tuple[str, ...]) -> bool:
    if layout.title or layout.count_named(wanted) > main.count_named(wanted):
        return True
    lists_results = layout.body.columns[0] in layout.body.labels and main.body.columns[0] in main.body.values
    is_table = layout.size >= min(main.size, 3) and _count_valued(layout) >= min(_count_valued(main), 2)
    is_alike = layout.header.names == main.header.names
    is_part_of_notes = main.header.names and not layout.header.names and layout.rows[0] < main.rows[0]
    return is_alike or (is_table and not lists_results and not is_part_of_notes)


def _standing(found: Found, wanted: tuple[str, ...]) -> tuple[int, bool, bool]:
    layout = found.layout
    return layout.count_named(wanted), layout.size > 1, _count_valued(layout) > 1


def _parts(tables: Collection[Found]) -> list[str]:
    return [found.name for found in tables if found.part]


def _described(found: Found) -> str:
    names = [cells.name for cells in found.layout.columns if cells.name][:4]
    key = "words.table_with_columns" if names and not found.layout.title else "words.table_with_rows"
    return say(key, name=one_line(found.name), rows=found.layout.size, columns=", ".join(names))


def _quoted(names: Iterable[str]) -> str:
    return listing([f'"{one_line(name)}"' for name in names])
