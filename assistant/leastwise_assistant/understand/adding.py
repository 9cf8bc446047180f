"""Adding rows by word of mouth."""

from itertools import permutations

from leastwise_assistant.commands import AddRows, Choose, Confirm, Reading
from leastwise_assistant.understand.cells import (
    ORDER,
    assign,
    checked,
    rows_holding,
    value_for,
)
from leastwise_assistant.understand.changing import changes
from leastwise_assistant.understand.request import Request, notes
from leastwise_assistant.understand.words import pattern

_NEAR = -2.0  # nearness above this is within a few spans of the data


def _in_lists(request: Request, places: list[int]) -> bool:
    """Whether all of one variable's values come first, as in "10 and 11 give 290 and 322"."""
    likeliest = [next(iter(request.options[place]), None) for place in places]
    half = len(places) // 2
    sorted_out = len(set(likeliest[:half])) == len(set(likeliest[half:])) == 1 and likeliest[0] != likeliest[-1]
    return sorted_out and not request.sentence.has("bare_pairs")


def bind_add(request: Request) -> Reading:
    sentence, width = request.sentence, len(request.study.chosen)
    places = [place for place in sentence.numbers if not pattern("counts_rows").search(sentence.around(place))]
    if (
        not places
        or len(places) % width
        or (sentence.rows and not sentence.has("adding"))
        or not set(sentence.columns) <= set(request.study.chosen)
    ):
        return ()
    if sentence.has("respectively") or (len(places) > width and _in_lists(request, places)):
        count = len(places) // width
        # A list's unit or name comes after its last number, which therefore settles the order for them all.
        last = assign(request, places[count - 1 :: count])
        firsts = [places.index(place) - count + 1 for place in last[0].values()] if last else []
        lists = [
            {column: places[first + row] for column, first in zip(request.study.chosen, firsts, strict=True)}
            for row in range(count)
            if last
        ]
        return (
            _adding(request, lists)
            if lists and all(c in request.options[p] for cells in lists for c, p in cells.items())
            else ()
        )
    assigned = [assign(request, places[start : start + width]) for start in range(0, len(places), width)]
    rows = [found[0] for found in assigned if found]
    return _adding(request, rows) if len(rows) == len(assigned) else ()


def _adding(request: Request, rows: list[dict[int, int]]) -> Reading:
    """`rows` gives each column's number, by its place in the sentence."""
    sentence = request.sentence
    placed = [item for cells in rows for item in checked(request, cells)]
    adding = (
        *notes(placed),
        AddRows(tuple(tuple(value_for(request, p, c) for c, p in cells.items()) for cells in rows)),
    )
    evidence = [request.options[place][column][1] for cells in rows for column, place in cells.items()]
    named, near = sum(e.stated >= 2 for e in evidence), all(e.nearness > _NEAR for e in evidence)
    if (
        sentence.has("add_verb")
        or (sentence.has("adding") and near)
        or (named == len(evidence) and near and request.context.entering)
    ):
        return adding
    if len(rows) > 1:
        return (Confirm(adding),) if near else ()
    # It may be the correction of a row that shares a value with it, or have its numbers the other way round.
    places = list(rows[0].values())
    others = [
        reading
        for old, new in permutations(places, 2)
        for row in sorted(rows_holding(request, old))[:1]
        for reading in changes(request, row, [new], [old])[:1]
    ]
    if (
        len(places) == 2
        and (found := assign(request, places))
        and found[1] < ORDER + 1
        and not sentence.has("pair_of_numbers")
    ):
        turned = zip(request.study.chosen, reversed(places), strict=True)
        others.append((AddRows((tuple(value_for(request, p, c) for c, p in turned),)),))
    if others:
        return (Choose((adding, *others[:2])),)
    return (Confirm(adding),) if near or named == len(evidence) else ()
