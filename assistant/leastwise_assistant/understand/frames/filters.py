"""Some of the rows, by their groups or values: for good if that is all that is said, and else for one question."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from leastwise.document.numbers import in_full
from leastwise.formula.tokens import quoted
from leastwise_assistant.commands.terms import Among, UseRows
from leastwise_assistant.study import Study
from leastwise_assistant.understand.frames.frame import Frame, Modifier, frame, modifier
from leastwise_assistant.understand.frames.relative import with_comparatives
from leastwise_assistant.understand.frames.wordings import columns_in, each_found, first_found, levels_in
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Found
from leastwise_assistant.understand.spans.span import Span, stretch
from leastwise_assistant.understand.text.patterns import pattern, word_list
from leastwise_prompts import lookup

Condition = tuple[str, Span]
_SIGNS = {"above": ">", "below": "<", "least": ">=", "floor": ">=", "most": "<=", "ceiling": "<="}


def _name(study: Study, column: int) -> str:
    labels = [variable.label for variable in study.variables]
    return quoted(labels[column] if labels.count(labels[column]) == 1 else study.variable(column).name)


def _is_negated(clause: Clause, span: Span) -> Span | None:
    found = clause.sentence.before(span, "filter_negation") or clause.sentence.after(span, "filter_negated_after")
    return found.span() if found else None


def _negatable(clause: Clause, text: str, span: Span) -> Condition:
    negation = _is_negated(clause, span)
    return (f"not ({text})", stretch(negation, span)) if negation else (text, span)


def _by_level(clause: Clause) -> Iterator[Condition]:
    study = clause.study
    for found in each_found(clause.sentence, "filter_levels"):
        levels: dict[int, list[str]] = defaultdict(list)
        for span, (column, level) in levels_in(clause.sentence).items():
            if span.meets(found.span()):
                name = study.variable(column).levels[level]
                levels[column].append(name if name.replace(" ", "").isalnum() and " and " not in name else f'"{name}"')
        negation = _is_negated(clause, found.span())
        is_negated, span = bool(negation) != bool(found["not"]), stretch(found.span(), *filter(None, [negation]))
        for column, names in levels.items():
            if len(set(names)) == len(study.variable(column).levels):
                continue  # to name every group is to pick none
            if len(names) == 1:
                yield f"{_name(study, column)} {'!=' if is_negated else '='} {names[0]}", span
            else:
                yield f"{_name(study, column)} {'not in' if is_negated else 'in'} ({', '.join(names)})", span


def _by_answer(clause: Clause) -> Iterator[Condition]:
    """ "Smokers" and "non-smokers", where the column smoker holds yes or no."""
    for found in clause.sentence.find("filter_answer"):
        (column,) = columns_in(found)
        levels = clause.study.variable(column).levels
        yes = [level for level in levels if level.lower() in lookup("lexicon.bare_answers")]
        is_plural = (
            clause.sentence.quote(found.span()).lower().endswith(f"{clause.study.variable(column).label.lower()}s")
        )
        if len(levels) == 2 and yes and is_plural:
            yield _negatable(
                clause, f"{_name(clause.study, column)} {'!=' if found['no'] else '='} {yes[0]}", found.span()
            )


def _cell(clause: Clause, place: int, column: int) -> str | None:
    """The number as the filter's grammar reads it. Among dates, a year stays a year."""
    token, amounts = clause.sentence.tokens[place], clause.study.amounts(column)
    if amounts.variable.kind != "number":
        is_year = token.text.isdecimal() and len(token.text) == 4
        return token.text if is_year or (token.quantity and token.quantity.moment) else None
    value = clause.value(place, column)
    return in_full(value.amount, group=False).replace("−", "-") if value else None


def _column_of(clause: Clause, found: Found) -> int | None:
    """The one that is named, or that the numbers are firmly of; for a year or a date, the calendar's."""
    study, places = clause.study, found.numbers()
    firm = [column for place in places for column, one in clause.stated[place].items() if one.evidence.is_firm]
    quantities = [clause.sentence.numbers[place] for place in places]
    is_time = all(q.moment or (1500 <= q.amount <= 2200 and not q.unit) for q in quantities)
    calendars = [c for c in range(len(study.columns)) if is_time and study.amounts(c).is_calendar]
    compared = [c for place in found.places() if (c := clause.sentence.tokens[place].column) is not None]  # "younger"
    return next(iter([*columns_in(found), *firm, *calendars, *compared]), None)


def _by_value(clause: Clause, name: str) -> Iterator[Condition]:
    for found in with_comparatives(clause.sentence).find(name):
        column = _column_of(clause, found)
        cells = [] if column is None else [_cell(clause, place, column) for place in found.numbers()]
        if column is None or None in cells:
            continue
        # With one value of a predictor there is nothing to fit, so "just 5 hours" is no filter. A year of months is.
        is_one_value = name == "filter_values" and not _is_negated(clause, found.span())
        if is_one_value and column in clause.study.chosen and not _holds_groups(clause.study, column):
            continue
        label, sign = _name(clause.study, column), next((sign for way, sign in _SIGNS.items() if found[way]), None)
        if name == "filter_values":
            text = f"{label} = {cells[0]}" if len(cells) == 1 else f"{label} in ({', '.join(map(str, cells))})"
        else:
            text = f"{label} {sign} {cells[0]}" if sign else f"{label} >= {cells[0]} and {label} <= {cells[-1]}"
        yield _negatable(clause, text, found.span())


def _holds_groups(study: Study, column: int) -> bool:
    series = study.columns[column]
    return series.variable.kind != "number" or (
        len(study.xs) > 1 and series.known.distinct(13) < min(13, study.size // 2)
    )


def _by_row(clause: Clause) -> Iterator[Condition]:
    for token in clause.sentence.tokens:
        rows, span = sorted(token.rows), token.span
        if len(rows) > 1 and rows[-1] - rows[0] == len(rows) - 1 and not _is_negated(clause, span):
            yield f"{rows[0] + 1} <= row <= {rows[-1] + 1}", span


def _typed(clause: Clause) -> Iterator[Condition]:
    return (_negatable(clause, str(span.value), span) for span in clause.sentence.of_kind("filter"))


def _joined(clause: Clause, conditions: list[Condition]) -> tuple[str, tuple[Span, ...]]:
    """Of two that overlap, the earlier in the list counts. A stated "or" joins its neighbours."""
    kept: list[Condition] = []
    for text, span in conditions:
        if not any(span.meets(other) and span != other for _, other in kept) and text not in dict(kept):
            kept.append((text, span))
    kept.sort(key=lambda condition: condition[1].start)
    words = clause.sentence.wording.words
    where = kept[0][0] if kept else ""
    for (_, before), (text, span) in pairwise(kept):
        where += f" {'or' if 'or' in words[before.stop : span.start] else 'and'} {text}"
    return where, tuple(span for _, span in kept)


def _beside_the_point(clause: Clause, conditions: tuple[Span, ...]) -> list[Span]:
    """A reason that is given, and the few words that say what the rows are: "only students who studied 3 hours"."""
    remarks = (piece for piece in clause.pieces if piece.has("remark") and not piece.has("request_form"))
    reasons = [piece.extent for piece in remarks if not piece.spans and not any(map(piece.extent.meets, conditions))]
    found = clause.sentence.without([*conditions, *reasons]).find("filter_head")
    words = (clause.sentence.quote(noun.span()).lower().removesuffix("s") for noun in found)
    return [*reasons, *([noun.span() for noun in found[:1]] if word_list("groups").isdisjoint(words) else ())]


@frame(yields_to=("remove",))
def some_rows(clause: Clause) -> Frame | None:
    sentence = clause.sentence
    if not clause.study.size or not first_found(sentence, "filter_order"):
        return None
    by_value = [*_by_value(clause, "filter_comparison"), *_by_value(clause, "filter_values")]
    where, claimed = _joined(
        clause, [*_by_level(clause), *_by_answer(clause), *by_value, *_typed(clause), *_by_row(clause)]
    )
    if not where:
        return None
    rest = sentence.without([*claimed, *_beside_the_point(clause, claimed)])
    roles = first_found(rest, "terms_roles")
    if not pattern("filter_only").fullmatch((rest.without([roles.span()]) if roles else rest).tagged):
        return None
    if roles and (y := columns_in(roles, "y")):
        return Frame((UseRows(where, tuple(columns_in(roles, "xs")), y[0]),), (sentence.extent,))
    return None if roles else Frame((UseRows(where),), (sentence.extent,))


@frame()
def every_row(clause: Clause) -> Frame | None:
    found = first_found(clause.sentence, "filter_off")
    is_alone = found and pattern("filter_only").fullmatch(clause.sentence.without([found.span()]).tagged)
    return Frame((UseRows(None),), (clause.sentence.extent,)) if is_alone and clause.study.size else None


@frame()
def back_in(clause: Clause) -> Frame | None:
    """ "Put 2023 back" lifts the condition that left it out."""
    sentence, where = clause.sentence, clause.study.where
    named = sentence.of_kind("level", "number")
    if not (where and sentence.has("filter_back")) or len(named) != 1 or " or " in where:
        return None
    value = re.escape(sentence.quote(named[0]))
    conditions = where.split(" and ")
    kept = [text for text in conditions if not re.search(rf'(?i)(?:!= |^not \(.* = )"?{value}"?\)?$', text)]
    rest = UseRows(" and ".join(kept) or None, stands_alone=True)
    return Frame((rest,), (sentence.extent,)) if kept != conditions else None


@modifier
def in_some_groups(clause: Clause) -> Modifier | None:
    """A column that the model uses gives the case to predict for, so only the others' values can be a filter."""
    study = clause.study
    equal = [
        pair
        for pair in _by_value(clause, "filter_values")
        if all(c not in study.chosen and _repeats_itself(study, c) for c in _columns(clause, pair[1]))
    ]
    by_level = list(_by_level(clause))
    if len({text.split(" = ")[0] for text, _ in by_level}) < len(by_level):
        return None  # two groups of one column are set against each other
    where, claimed = _joined(clause, [*by_level, *_by_answer(clause), *equal])
    edges = (clause.sentence.before(span, "filter_lead") for span in claimed)
    return Modifier(Among((), where), (*claimed, *(edge.span() for edge in edges if edge))) if where else None


def _repeats_itself(study: Study, column: int) -> bool:
    series = study.columns[column]
    return series.variable.kind != "number" or series.known.distinct(study.size) <= study.size // 2


def _columns(clause: Clause, within: Span) -> list[int]:
    return [token.column for token in clause.sentence.tokens if token.column is not None and within.covers(token.span)]
