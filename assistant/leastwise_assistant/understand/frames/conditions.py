"""The conditions on rows that some words state: a group, a value, a comparison, a run of rows, or a typed filter."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from leastwise.data.units import Unit, find_unit
from leastwise.document.numbers import in_full
from leastwise.formula.tokens import quoted
from leastwise_assistant.study import Study
from leastwise_assistant.understand.frames.relative import with_comparatives
from leastwise_assistant.understand.frames.wordings import columns_in, each_found
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.levels import levels_in
from leastwise_assistant.understand.spans.sentence import Found
from leastwise_assistant.understand.spans.span import Span, stretch
from leastwise_assistant.understand.spans.values import dimension, place_in, remoteness, same_unit
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_prompts import lookup

_SIGNS = {"above": ">", "below": "<", "least": ">=", "floor": ">=", "most": "<=", "ceiling": "<="}
_TURNED = {"above": "below", "below": "above", "least": "most", "most": "least", "floor": "ceiling", "ceiling": "floor"}
_OPPOSITES = {">": "<=", "<": ">=", ">=": "<", "<=": ">", "=": "!=", "in": "not in"}
_YEARS = range(1500, 2201)
_MOST_GROUPS = 12


class Condition(NamedTuple):
    text: str
    opposite: str
    span: Span
    column: int | None = None
    leaves_one_x: bool = False  # and so nothing to fit

    def turned(self) -> "Condition":
        return Condition(self.opposite, self.text, self.span, self.column)


def _name(study: Study, column: int) -> str:
    labels = [variable.label for variable in study.variables]
    return quoted(labels[column] if labels.count(labels[column]) == 1 else study.variable(column).name)


def _compared(study: Study, column: int, sign: str, value: str, span: Span) -> Condition:
    name = _name(study, column)
    return Condition(f"{name} {sign} {value}", f"{name} {_OPPOSITES[sign]} {value}", span, column)


def _one_of(study: Study, column: int, values: list[str], span: Span) -> Condition:
    if len(values) == 1:
        return _compared(study, column, "=", values[0], span)
    return _compared(study, column, "in", f"({', '.join(values)})", span)


def _as_written(text: str, span: Span, column: int | None = None) -> Condition:
    return Condition(text, f"not ({text})", span, column)


def _without_other_columns(found: Found, own: set[int]) -> Span:
    """The price of "price in South" is no part of the condition, as the district of "district South" is."""
    tokens = [found.tokens[place] for place in found.places()]
    tokens = tokens[1:] if tokens[0].column not in (None, *own) and found["subject"] else tokens
    tokens = tokens[:-1] if tokens[-1].column not in (None, *own) and found["named"] else tokens
    return stretch(*(token.span for token in tokens))


def by_level(clause: Clause) -> Iterator[Condition]:
    study = clause.study
    for found in each_found(clause.sentence, "filter_levels"):
        levels: dict[int, list[str]] = defaultdict(list)
        for span, (column, level) in levels_in(clause.sentence).items():
            if span.meets(found.span()):
                name = study.variable(column).levels[level]
                levels[column].append(name if name.replace(" ", "").isalnum() and " and " not in name else f'"{name}"')
        for column, names in levels.items():
            if len(set(names)) < len(study.variable(column).levels):  # to name every group is to pick none
                condition = _one_of(study, column, names, _without_other_columns(found, set(levels)))
                yield condition.turned() if found["not"] else condition


def _cell(clause: Clause, place: int, column: int, unit: Unit | None = None) -> str | None:
    """The number as the filter's grammar reads it, in `unit` if it has none. Among dates, a year stays a year."""
    study, token, quantity = clause.study, clause.sentence.tokens[place], clause.sentence.numbers[place]
    if study.variable(column).kind != "number":
        is_year = token.text.isdecimal() and int(token.text[:5]) in _YEARS
        return token.text if study.amounts(column).is_calendar and (is_year or quantity.moment) else None
    value = place_in(study, column, replace(quantity, unit=quantity.unit or unit), token.text)
    if not value or (value.foreign and value.converted is None):
        return None
    return in_full(value.amount, group=False).replace("−", "-")


def lies_among(clause: Clause, place: int, column: int) -> bool:
    study, sentence = clause.study, clause.sentence
    value = place_in(study, column, sentence.numbers[place], sentence.tokens[place].text)
    return bool(value and not remoteness(study, column, value.amount))


def column_of(clause: Clause, found: Found) -> int | None:
    """The first that one sign singles out: a unit, a name, a date, a word such as "younger", or the numbers' size."""
    study, sentence, places = clause.study, clause.sentence, found.numbers()
    quantities = [sentence.numbers[place] for place in places]
    able = [column for column in range(len(study.columns)) if all(_cell(clause, p, column) for p in places)]
    if any(quantity.unit and quantity.unit.dimension == "time" for quantity in quantities):  # "8 years" is no year
        able = [c for c in able if not study.amounts(c).is_calendar or any(lies_among(clause, p, c) for p in places)]
    near = [column for column in able if any(lies_among(clause, place, column) for place in places)]
    units = [quantity.unit for quantity in quantities if quantity.unit]
    in_that_unit = [c for c in able if (own := study.variable(c).unit) and any(same_unit(u, own) for u in units)]
    named_for_it = [c for c in able if find_unit(study.variable(c).label.split("_")[-1]) in units]  # weight_kg
    beside = [column for place in found.places() if (column := sentence.tokens[place].column) in able]
    piece = next(piece for piece in clause.pieces if piece.extent.stop > found.span().start)
    is_time = all(q.moment or (q.amount in _YEARS and not q.unit) for q in quantities)
    subject = sentence.tokens[found.places()[0]].column
    ages = [column for column in able if pattern("an_age").search(study.variable(column).label.lower())]
    if sentence.before(found.span(), "aged"):
        return ages[0] if len(ages) == 1 else None
    signs = (
        named_for_it,
        [column for column in near if column == subject and not study.variable(column).unit],
        in_that_unit,
        [column for column in beside if column in near][-1:],
        [column for column in able if is_time and study.amounts(column).is_calendar][:1],
        beside[:1],
        [column for column in piece.columns if column in near],
        [column for column in near if column in ages and not units],
        near,
    )
    return next((columns[0] for columns in signs if len(columns) == 1), None)


def _with_columns(clause: Clause, name: str) -> Iterator[tuple[Found, int, list[str]]]:
    """In "over 10 miles but under 90", one that names no column has its neighbour's."""
    founds = with_comparatives(clause.sentence).find(name)
    columns = [column_of(clause, found) for found in founds]
    column = next((own for own in columns if own is not None), None)
    for found, own in zip(founds, columns, strict=True):
        column = column if own is None else own
        unit = clause.sentence.numbers[found.numbers()[-1]].unit  # "from 1 to 5 mg"
        cells = [] if column is None else [_cell(clause, place, column, unit) for place in found.numbers()]
        if column is not None and None not in cells:
            yield found, column, list(map(str, cells))


def way_of(clause: Clause, comparison: Found, column: int) -> str:
    """Empty for a range. "Slower" is less of a speed, but more of a time."""
    way = next((way for way in _SIGNS if comparison[way]), "")
    kind = "date" if clause.study.amounts(column).is_calendar else dimension(clause.study, column)
    runs_backwards = any(word in comparison.match[0].split() for word in lookup("lexicon.backwards").get(kind, ()))
    return _TURNED[way] if way and runs_backwards else way


def _from_its_subject(found: Found, column: int) -> Span:
    """The shift of "day shift below 4000 units" belongs to another condition."""
    first, *rest = (found.tokens[place] for place in found.places())
    return found.span() if first.column in (None, column) else stretch(*(token.span for token in rest))


def leaves_out_its_ends(clause: Clause, found: Found) -> bool:
    return bool(found["strictly"] or clause.sentence.after(found.span(), "filter_exclusive"))


def by_comparison(clause: Clause) -> Iterator[Condition]:
    for found, column, cells in _with_columns(clause, "filter_comparison"):
        if sign := _SIGNS.get(way_of(clause, found, column)):
            yield _compared(clause.study, column, sign, cells[0], _from_its_subject(found, column))
        else:
            name, ends = _name(clause.study, column), "" if leaves_out_its_ends(clause, found) else "="
            yield _as_written(f"{name} >{ends} {cells[0]} and {name} <{ends} {cells[-1]}", found.span(), column)


def by_sign(clause: Clause) -> Iterator[Condition]:
    for found in clause.sentence.find("filter_by_sign"):
        (column,) = columns_in(found)
        if clause.study.variable(column).kind == "number":
            sign = "=" if found["none"] else "<" if found["below"] or found["under"] else ">"
            yield _compared(clause.study, column, sign, "0", found.span())


def by_value(clause: Clause) -> Iterator[Condition]:
    study = clause.study
    for found, column, cells in _with_columns(clause, "filter_values"):
        if study.variable(column).kind == "number" and not all(
            study.columns[column].rows_holding(Fraction(c)) for c in cells
        ):
            continue
        yield _holding(study, column, cells, found.span())


def by_a_lone_value(clause: Clause) -> Iterator[Condition]:
    """However it is worded, the one number of a filter that sets no bound is a value that some rows hold."""
    study, sentence = clause.study, clause.sentence
    if len(clause.stated) != 1 or sentence.has("filter_sets_a_bound"):
        return
    (place,) = clause.stated
    amounts = (c for c, variable in enumerate(study.variables) if variable.kind == "number" and not variable.levels)
    cells = ((column, _cell(clause, place, column)) for column in amounts)
    held = [(column, cell) for column, cell in cells if cell and study.columns[column].rows_holding(Fraction(cell))]
    if len(held) == 1:
        ((column, cell),) = held
        yield _holding(study, column, [cell], sentence.tokens[place].span)


def _holding(study: Study, column: int, cells: list[str], span: Span) -> Condition:
    leaves_one_x = column in study.chosen and not _holds_groups(study, column)
    return _one_of(study, column, cells, span)._replace(leaves_one_x=leaves_one_x)


def _holds_groups(study: Study, column: int) -> bool:
    """As a year of months does."""
    series = study.columns[column]
    has_few = series.known.distinct(_MOST_GROUPS + 1) <= min(_MOST_GROUPS, study.size // 2 - 1)
    return series.variable.kind != "number" or (len(study.xs) > 1 and has_few)


def by_row(clause: Clause) -> Iterator[Condition]:
    for token in clause.sentence.tokens:
        rows = sorted(row + 1 for row in token.rows)
        if len(rows) == 1:
            yield Condition(f"row = {rows[0]}", f"row != {rows[0]}", token.span, leaves_one_x=True)
        elif rows and rows[-1] - rows[0] == len(rows) - 1:
            yield _as_written(f"{rows[0]} <= row <= {rows[-1]}", token.span)
        elif rows:
            listed = ", ".join(map(str, rows))
            yield Condition(f"row in ({listed})", f"row not in ({listed})", token.span)


def as_typed(clause: Clause) -> Iterator[Condition]:
    return (_as_written(str(span.value), span) for span in clause.sentence.of_kind("filter"))


def distinct(conditions: Iterable[Condition]) -> list[Condition]:
    """In the order of the text. Of two that overlap, the one that was found first."""
    kept: list[Condition] = []
    for condition in conditions:
        if not any(condition.span.meets(other.span) and condition.span != other.span for other in kept):
            kept.append(condition)
    return sorted(kept, key=lambda condition: condition.span.start)
