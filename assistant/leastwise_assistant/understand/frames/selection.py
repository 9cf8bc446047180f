"""The rows that some words pick out: by number, by a value, by a comparison, or as the outlier or an extreme."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from leastwise.data.column import Mask
from leastwise_assistant.understand.frames.conditions import column_of, leaves_out_its_ends, way_of
from leastwise_assistant.understand.frames.relative import with_comparatives
from leastwise_assistant.understand.ranking.parses import pointers_at
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.levels import named_singly
from leastwise_assistant.understand.spans.span import Span, stretch
from leastwise_prompts import lookup


@dataclass(frozen=True)
class Selection:
    rows: tuple[int, ...]
    span: Span


def _selection(mask: Mask, span: Span) -> Selection:
    return Selection(tuple(np.flatnonzero(mask).tolist()), span)


def _firm_column(clause: Clause, places: Sequence[int]) -> int | None:
    firm = (column for place in places for column, found in clause.stated[place].items() if found.evidence.is_firm)
    return next(firm, None)


def compared_rows(clause: Clause, within: Span) -> Selection | None:
    """ "Under 8 years", "from 2014 on", "hours between 3 and 9". Several comparisons must all hold."""
    sentence, masks, spans = with_comparatives(clause.sentence), [], []
    for found in (found for found in sentence.find("comparison") if found.span().meets(within)):
        places = found.numbers()
        column = column_of(clause, found)
        values = [clause.value(place, column) for place in places] if column is not None else []
        if column is None or not (amounts := sorted(value.amount for value in values if value)) or None in values:
            return None
        series = clause.study.columns[column]
        below, above = series.column.beyond(amounts[0], -1), series.column.beyond(amounts[-1], 1)
        ways = {"above": above, "below": below, "least": ~below, "most": ~above, "floor": ~below, "ceiling": ~above}
        within_both = series.column.beyond(amounts[0], 1) & series.column.beyond(amounts[-1], -1)
        between = within_both if leaves_out_its_ends(clause, found) else ~below & ~above
        masks.append(ways.get(way_of(clause, found, column), between) & series.present)
        spans.append(found.span())
    return _selection(np.logical_and.reduce(masks), stretch(*spans)) if masks else None


def rows_by_value(clause: Clause, places: Sequence[int]) -> Selection | None:
    """The one row that holds them all, as with "(5, 71)"; else the rows that hold each in its likeliest column."""
    held = [{column: rows for column, rows in clause.rows_holding[place].items() if rows} for place in places]
    if not places or not all(held):
        return None
    span = stretch(*clause.sentence.spans_at(places))
    shared = set.intersection(*(set().union(*columns.values()) for columns in held))
    if len(places) > 1 and shared:
        return Selection(tuple(sorted(shared)), span)
    column = _firm_column(clause, places)
    column = next(iter(held[0])) if column is None else column
    if not all(column in columns for columns in held):
        return None
    series = clause.study.columns[column]
    matches = [series.column.matches(clause.stated[place][column].placed.amount) for place in places]
    return _selection(np.logical_or.reduce(matches) & series.present, span)


def labelled_rows(clause: Clause) -> Selection | None:
    """Where every level that is named is one row's own."""
    levels = named_singly(clause.sentence, clause.study)
    if not levels or len(levels) < len(clause.sentence.of_kind("level")):
        return None
    headings = [span for span in clause.sentence.of_kind("column") if any(span.stop == own.start for own in levels)]
    return Selection(tuple(dict.fromkeys(levels.values())), stretch(*levels, *headings))


def extreme_rows(clause: Clause) -> Selection | None:
    """ "The heaviest", where one column holds weights."""
    study, sentence = clause.study, clause.sentence
    for token, (end, table) in product(sentence.tokens, lookup("lexicon.extremes").items()):
        measures = [measure for measure, words in table.items() if token.text in words.split() and measure != "any"]
        columns = [c for c in study.chosen if clause.dimensions[c] in measures or (measures and c == token.column)]
        if len(columns) == 1 and not sentence.after(token.span, "from_something"):
            return Selection(tuple(study.rows_at_the_end(columns[0], end)), token.span)
    return None


def named_rows(clause: Clause, within: Span) -> Selection | None:
    sentence = clause.sentence
    places = sentence.places_of(within)
    if numbered := [place for place in places if sentence.tokens[place].rows]:
        rows = dict.fromkeys(row for place in numbered for row in sentence.tokens[place].rows)
        return Selection(tuple(rows), stretch(*sentence.spans_at(numbered)))
    if compared := compared_rows(clause, within):
        return compared
    if any(found.span().meets(within) for found in sentence.find("comparison")):
        return None
    if (labelled := labelled_rows(clause)) and within.covers(labelled.span):
        return labelled
    if by_value := rows_by_value(clause, [place for place in places if place in sentence.numbers]):
        return by_value
    for place in (place for place in places if place not in clause.possible):
        pointers = list(pointers_at(clause, place))
        columns = [token.column for token in sentence.tokens[place:][:3] if token.column is not None]
        pointers = [pointer for pointer in pointers if pointer.use.column in columns] or pointers
        if len({pointer.use.column for pointer in pointers}) == 1:
            return Selection(tuple(row for pointer in pointers for row in pointer.rows), sentence.tokens[place].span)
    return None
