"""Every way to read a request: an intent, and what each number and row in it is for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, permutations, product
from typing import Literal, NamedTuple

from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.levels import named_singly
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_prompts import lookup

# "old" is a value that is to be replaced; "key" is one that only finds its row; "index" is a row's own number.
Job = Literal["asked", "added", "new", "old", "key", "index", "row", "extreme"]

_MOST_LOOSE = 6  # of more numbers than this, only tidy arrangements are tried
_MOST_ROWS = _MOST_COLUMNS = 3  # that one value can stand for


class Use(NamedTuple):
    place: int
    job: Job
    column: int | None = None


@dataclass(frozen=True)
class Parse:
    """With no uses and no rows, the intent is there but its parts are not."""

    intent: str
    uses: tuple[Use, ...] = ()
    rows: tuple[int, ...] = ()
    shape: tuple[str, ...] = ("bare",)  # facts about it as a whole


def parses(clause: Clause) -> Iterator[Parse]:
    """Those that use numbers or rows."""
    yield from _asks(clause)
    yield from _additions(clause)
    if not clause.study.size:
        return
    sentence, in_hand = clause.sentence, clause.context.last_row
    pointers = [pointer for place in range(len(sentence.tokens)) for pointer in pointers_at(clause, place)]
    pointers = [p for p in pointers if p.use.job == "key" or not sentence.has_at("disowned", p.use.place)]
    # "Row 3" leaves no doubt about which row is meant.
    if named := {
        r for token in clause.sentence.tokens if pattern("surely_a_row").match(token.text) for r in token.rows
    }:
        pointers, in_hand = [pointer for pointer in pointers if set(pointer.rows) <= named], None
    yield from _changes(clause, pointers, in_hand)
    pointers = [pointer for pointer in pointers if not sentence.has_at("disowned", pointer.use.place)]
    for uses, rows, shape in _selections(clause, pointers, in_hand):
        yield Parse("remove", uses, rows, shape)
        if len(rows) == 1:
            yield Parse("without", uses, rows, shape)


def _joints(clause: Clause, places: Sequence[int]) -> set[str]:
    """What stands between each place and the next."""
    tokens = clause.sentence.tokens
    gaps = ([token.tag for token in tokens[a + 1 : b]] for a, b in pairwise(sorted(places)))
    return {f"joint {' '.join(gap)}" if len(gap) < 3 else f"gap {len(gap).bit_length()}" for gap in gaps}


def _is_a_level(clause: Clause, place: int) -> bool:
    """Of confidence, which "the level at 75 metres" is not."""
    quantity = clause.sentence.tokens[place].quantity
    has_a_size = quantity and quantity.unit and quantity.unit.name != "percent"
    return not has_a_size and clause.sentence.has_at("at_a_level", place)


def _asks(clause: Clause) -> Iterator[Parse]:
    study, numbers = clause.study, clause.stated
    if len(study.xs) != 1:
        if uses := tuple(Use(place, "asked", next(iter(columns))) for place, columns in numbers.items() if columns):
            yield Parse("ask", uses, shape=("case",))
        return
    lists: list[list[int]] = []
    for place in numbers:
        if not (lists and clause.sentence.has_at("next_value", place)):
            lists.append([])
        lists[-1].append(place)
    wanted = (place for place in clause.possible if not clause.sentence.has_at("disowned", place))
    runs = [*([place] for place in wanted), *(run for run in lists if len(run) > 1)]
    for run in (run for run in runs if not _is_a_level(clause, run[-1])):
        for column in (c for c in study.chosen if all(c in clause.possible[place] for place in run)):
            units = {clause.possible[place][column][1].unit for place in run}
            shape = (f"count {min(len(run), 3)}", f"units {len(units)}", *_joints(clause, run))
            yield Parse("ask", tuple(Use(place, "asked", column) for place in run), shape=shape)


def _layouts(clause: Clause, places: Sequence[int]) -> Iterator[tuple[str, list[int]]]:
    """The column of each number: row after row, or one column's list after another's."""
    chosen = clause.study.chosen
    count = len(places) // len(chosen)
    likeliest = tuple(next(iter(clause.possible[place])) for place in places[: len(chosen)])
    orders = (
        list(permutations(chosen)) if len(chosen) < 4 else [o for o in (chosen, likeliest) if set(o) == set(chosen)]
    )
    for rows in product(orders, repeat=count) if len(places) <= _MOST_LOOSE else ([o] * count for o in orders):
        name = "mixed" if len(set(rows)) > 1 else "in order" if rows[0] == chosen else "turned"
        yield name, [column for order in rows for column in order]
    for order in orders if count > 1 else ():
        yield "lists" if order == chosen else "lists turned", [column for column in order for _ in range(count)]


def _additions(clause: Clause) -> Iterator[Parse]:
    width = len(clause.study.chosen)
    # "A single one" or "none" can make up a row that is one number short.
    numbers = clause.possible if len(clause.stated) == width - 1 else clause.stated
    places = [place for place in numbers if numbers[place]]
    for size in range(width, len(places) + 1, width):
        subsets: list[Sequence[int]] = [places[:size], places[-size:]] if size > len(places) - width else []
        for subset in combinations(places, size) if len(places) <= _MOST_LOOSE else subsets:
            for layout, columns in _layouts(clause, subset):
                uses = tuple(Use(place, "added", column) for place, column in zip(subset, columns, strict=True))
                if all(use.column in numbers[use.place] for use in uses):
                    known = {clause.side(c) for p, _, c in uses if c is not None and clause.rows_holding[p].get(c)}
                    joints = {f"{joint} {layout}" for joint in _joints(clause, subset[:width])}
                    shape = (f"count {min(size // width, 3)}", layout, f"known {''.join(sorted(known))}", *joints)
                    yield Parse("add", uses, shape=(*shape, *_joints(clause, subset)))


class Pointer(NamedTuple):
    use: Use
    rows: tuple[int, ...]


def pointers_at(clause: Clause, place: int) -> Iterator[Pointer]:
    """The rows that a token could name: by number, by name, by a value, as the highest or lowest, or as the outlier."""
    token, study = clause.sentence.tokens[place], clause.study
    if token.rows:
        yield Pointer(Use(place, "row"), token.rows)
    else:
        holding = [(column, rows) for column, rows in clause.rows_holding.get(place, {}).items() if rows]
        for column, rows in holding[:_MOST_COLUMNS]:
            yield from (Pointer(Use(place, "key", column), (row,)) for row in rows[:_MOST_ROWS])
    named = named_singly(clause.sentence, study).items()
    yield from (Pointer(Use(place, "row"), (row,)) for level, row in named if level.start == token.start)
    if token.quantity and token.quantity.amount.denominator == 1 and 1 <= token.quantity.amount <= study.size:
        yield Pointer(Use(place, "index"), (int(token.quantity.amount) - 1,))
    analysis = study.analysis_if_any() if pattern("flagged_row").fullmatch(token.text) else None
    if analysis and analysis.flagged_rows:
        yield Pointer(Use(place, "row"), tuple(sorted(row - 1 for row in analysis.flagged_rows)))
    yield from _extremes(clause, place)


def _extremes(clause: Clause, place: int) -> Iterator[Pointer]:
    """ "The cheapest" is the lowest in the column that measures money; failing that, in any."""
    word, study = clause.sentence.tokens[place].text, clause.study
    for end, table in lookup("lexicon.extremes").items():
        if measures := [measure for measure, words in table.items() if word in words.split()]:
            measured = [column for column in study.chosen if clause.dimensions[column] in measures]
            for column in measured or study.chosen[-_MOST_COLUMNS:]:
                rows = study.rows_at_the_end(column, end)[:_MOST_ROWS]
                yield from (Pointer(Use(place, "extreme", column), (row,)) for row in rows)


def _changes(clause: Clause, pointers: list[Pointer], in_hand: int | None) -> Iterator[Parse]:
    study, numbers = clause.study, clause.stated
    if len(numbers) > max(_MOST_LOOSE, len(study.chosen) + 1):
        return
    wanted = [place for place in numbers if not clause.sentence.has_at("disowned", place)]
    cells = [Use(place, "new", column) for place in wanted for column in list(numbers[place])[:_MOST_COLUMNS]]
    renewals = [*combinations(cells, 1), *combinations(cells[: 2 * _MOST_LOOSE], 2)]
    if 2 < len(study.chosen) <= len(numbers):
        last = zip(list(numbers)[-len(study.chosen) :], study.chosen, strict=True)
        renewals.append(tuple(Use(place, "new", column) for place, column in last if column in numbers[place]))
    rows = set([pointer.rows[0] for pointer in pointers if len(pointer.rows) == 1][: 2 * _MOST_LOOSE])
    for row, new in product(sorted(rows if in_hand is None else rows | {in_hand}), renewals):
        places, columns = {use.place for use in new}, {use.column for use in new}
        if not new or min(len(places), len(columns)) < len(new):
            continue
        if any(row in clause.rows_holding[p].get(c, ()) for p, _, c in new if c is not None):
            continue
        found = {p.use.place: p.use for p in reversed(pointers) if p.rows == (row,) and p.use.place not in places}
        finders = [use for use in found.values() if use.job != "index"] or list(found.values())[:1]
        finders = [use._replace(job="old") if use.job == "key" and use.column in columns else use for use in finders]
        if finders or row == in_hand:
            uses = tuple(sorted([*new, *finders], key=lambda use: use.place))
            yield Parse("change", uses, (row,), _shape_of_change(clause, row, uses))


def _shape_of_change(clause: Clause, row: int, uses: Sequence[Use]) -> tuple[str, ...]:
    shape = [" ".join(use.job for use in uses), *(f"{a.job} before {b.job}" for a, b in pairwise(uses))]
    shape += [f"{a.job} {joint} {b.job}" for a, b in pairwise(uses) for joint in _joints(clause, (a.place, b.place))]
    new = [(use.place, use.column) for use in uses if use.job == "new" and use.column is not None]
    shape.append("sets " + "".join(clause.side(column) for _, column in new))
    for place, column in new:
        series, amount = clause.study.columns[column], clause.stated[place][column][0].amount
        if 0 <= row < len(series) and (current := series[row]) is not None:
            # A correction is usually small beside the value that it corrects.
            shape.append(
                f"moves {min(int(32 * abs(amount - current) / (max(abs(amount), abs(current)) or 1)), 31).bit_length()}"
            )
        else:
            shape.append("moves 0")
    return (*shape, "in hand") if len(new) == len(uses) else tuple(shape)


def _selections(
    clause: Clause, pointers: list[Pointer], in_hand: int | None
) -> Iterator[tuple[tuple[Use, ...], tuple[int, ...], tuple[str, ...]]]:
    """Sets of rows: those of one pointer, of two, or of all the pointers of one kind."""
    if in_hand is not None and clause.sentence.has("that_row"):
        yield (), (in_hand,), ("in hand",)
    kinds = dict.fromkeys(pointer.use[1:] for pointer in pointers)
    alike = [tuple(pointer for pointer in pointers if pointer.use[1:] == kind) for kind in kinds]
    groups = [*combinations(pointers, 1), *combinations(pointers[: _MOST_LOOSE * 2], 2), *(g for g in alike if g[2:])]
    for group in groups:
        uses = tuple(pointer.use for pointer in group)
        if len({use.place for use in uses}) == len(uses):
            rows = tuple(sorted({row for pointer in group for row in pointer.rows}))
            accord = "one" if len(uses) == 1 else "agree" if len(rows) == 1 else "differ"
            kin = "alike" if len({use[1:] for use in uses}) == 1 else "unlike"
            joints = (f"{accord} {joint}" for joint in _joints(clause, [use.place for use in uses]))
            yield uses, rows, (f"{accord} {kin}", *joints)
