"""Some of the rows, by their groups or values: for good if that is all that is said, and else for one question."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from leastwise_assistant.commands.terms import Among, CountRows, UseRows
from leastwise_assistant.row_filter import conditions_of, joined, subjects_of
from leastwise_assistant.study import Study
from leastwise_assistant.understand.frames.conditions import (
    Condition,
    as_typed,
    by_a_lone_value,
    by_comparison,
    by_level,
    by_row,
    by_sign,
    by_value,
    distinct,
    lies_among,
)
from leastwise_assistant.understand.frames.frame import Frame, Modifier, binder, cannot, frame, modifier
from leastwise_assistant.understand.frames.wordings import columns_in, first_found
from leastwise_assistant.understand.ranking.parses import Parse
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Found, Sentence
from leastwise_assistant.understand.spans.shapes import has_strange_words, names_a_group
from leastwise_assistant.understand.spans.span import Span, stretch
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_prompts import lookup

_NO_PLAIN_FILTER = ("filter_sets_a_limit", "filter_compares_back")


def _words_between(sentence: Sentence, first: Condition, second: Condition) -> set[str]:
    return set(sentence.wording.words[first.span.stop : second.span.start])


def all_kept(sentence: Sentence, conditions: Sequence[Condition]) -> str:
    where = conditions[0].text
    for before, condition in pairwise(conditions):
        where += f" {'or' if 'or' in _words_between(sentence, before, condition) else 'and'} {condition.text}"
    return where


def _all_left_out(sentence: Sentence, conditions: Sequence[Condition]) -> str:
    """ "North and anything over 50" names two sets of rows; "smokers over 50" and "rows where A and B" name one."""
    sets = [[conditions[0]]]
    for before, condition in pairwise(conditions):
        between = _words_between(sentence, before, condition)
        is_of_the_same_rows = between - {"the", "is", "are"} == {"and"} and before.column != condition.column
        is_of_the_same_rows = is_of_the_same_rows and bool(sentence.before(sets[-1][0].span, "filter_one_set"))
        if not (is_of_the_same_rows or between.isdisjoint(("and", "or", ","))):
            sets.append([])
        sets[-1].append(condition)
    return " and ".join(own[0].opposite if len(own) == 1 else f"not ({all_kept(sentence, own)})" for own in sets)


def _usable(left_out: dict[Condition, bool]) -> list[Condition]:
    return [condition for condition, is_out in left_out.items() if is_out or not condition.leaves_one_x]


def _where(sentence: Sentence, left_out: dict[Condition, bool]) -> str:
    """The filter, from each condition and whether its rows are to be left out."""
    runs = groupby({condition.text: condition for condition in _usable(left_out)}.values(), left_out.__getitem__)
    texts = [(_all_left_out if is_out else all_kept)(sentence, list(run)) for is_out, run in runs]
    return " and ".join(f"({text})" if len(texts) > 1 and " or " in text else text for text in texts)


def _orders(clause: Clause) -> list[Sentence]:
    return [piece for piece in clause.pieces if piece.has("filter_order") and not piece.has("filter_deletes_nothing")]


def _stated_in(piece: Sentence, conditions: Sequence[Condition]) -> list[Condition]:
    return [condition for condition in conditions if piece.extent.start <= condition.span.start < piece.extent.stop]


def _is_left_out(clause: Clause, order: Sentence, condition: Condition) -> bool:
    """By the nearest word of keeping or leaving, unless one such as "except" turns that round."""
    levels = order.of_kind("level")  # "without a garage" is itself a group
    ways = [way for way in order.find("filter_way") if not way.span().lies_in(levels)]
    nearest = [way for way in ways if way.span().start <= condition.span.start][-1:] or ways
    passive = clause.sentence.after(condition.span, "filter_negated_after")
    is_out = any(way["out"] for way in nearest) or bool(passive and passive.match[0] != "out")  # "10 km out"
    is_of_the_rest = order.has("filter_the_rest") and not _stated_in(order, [condition])
    return is_out != bool(is_of_the_rest or clause.sentence.before(condition.span, "filter_exception"))


def _carries_on(clause: Clause, piece: Sentence) -> bool:
    return bool(clause.sentence.before(piece.extent, "filter_joint")) or not piece.has("remark")


def _ordered(clause: Clause, orders: Sequence[Sentence], conditions: Sequence[Condition]) -> dict[Condition, bool]:
    """Each condition that an order bears on, and whether it leaves those rows out.

    An order with none of its own, as in "B was faulty, so drop it", points to those of the other pieces. Otherwise
    they count only where they carry on from it: "…, but under 90".
    """
    left_out = dict[Condition, bool]()
    points_elsewhere = orders[-1].has("filter_points") and not any(_stated_in(own, conditions) for own in orders)
    empty = (order for order in orders if not (points_elsewhere or _stated_in(order, conditions)))
    if any(order.has("filter_turns") or order.has("filter_of_some_kind") for order in empty):
        return {}  # it picks rows in a way that was not understood
    order = orders[-1] if points_elsewhere else None
    for piece in clause.pieces:
        if piece in orders:
            order = piece
        elif piece.has("filter_asks_more") or not (points_elsewhere or _carries_on(clause, piece)):
            continue
        if order:
            left_out |= {
                condition: _is_left_out(clause, order, condition) for condition in _stated_in(piece, conditions)
            }
    return left_out


def _names_a_yes_or_no(clause: Clause, words: Sentence) -> bool:
    """The name of such a column picks rows by itself: "furnished flats"."""
    spare = (clause.study.variable(column) for column in words.columns if column not in clause.study.chosen)
    return any({level.lower() for level in variable.levels} == {"yes", "no"} for variable in spare)


def _says_more(clause: Clause, piece: Sentence, spans: Sequence[Span]) -> bool:
    """Whether it asks for something else, or picks rows in a way that was not understood."""
    rest, sentence = piece.without(spans), clause.sentence
    if len(rest.tokens) < len(piece.tokens) or piece in _orders(clause):
        names_more = rest.numbers or rest.rows or rest.of_kind(*lookup("lexicon.asked_for"))
        picks_more = names_a_group(clause, rest) or _names_a_yes_or_no(clause, rest)
        return bool(names_more) or rest.has("filter_asks_more") or picks_more
    if piece.has("filter_deletes_nothing"):
        return False
    if piece.has("filter_of_some_kind") and has_strange_words(clause, piece):
        return True
    if piece.numbers and sentence.before(piece.extent, "filter_then"):
        return True
    if piece.numbers and sentence.before(piece.extent, "filter_joint") and piece.has("filter_goes_on"):
        return True  # "…, and are under 55", of a column that is in doubt
    if piece.has("filter_therefore") or sentence.after(piece.extent, "filter_therefore") or piece.has("remark"):
        return piece.has("request_form")
    is_joined_on = sentence.before(piece.extent, "filter_joint") and has_strange_words(clause, piece)
    names_something = piece.numbers or piece.rows or piece.terms
    return bool(is_joined_on or names_something or piece.has("request_form") or piece.has("filter_asks_more"))


def _conditions(clause: Clause, is_surely_a_filter: bool = False) -> list[Condition]:
    sentence = clause.sentence
    if not clause.study.size or any(map(sentence.has, _NO_PLAIN_FILTER)) or back_in(clause):
        return []
    by_size = [*by_comparison(clause), *by_sign(clause), *by_value(clause), *by_row(clause)]
    by_size += by_a_lone_value(clause) if is_surely_a_filter and not by_size else ()
    if by_size and sentence.has("filter_deletes"):
        return []
    return distinct([*by_level(clause), *by_size, *as_typed(clause)])


@binder("filter")
def bind_filter(clause: Clause, parse: Parse) -> Frame | None:
    """Where the weights hear a filter, it needs no order: "men under 50"."""
    conditions, orders = _conditions(clause, is_surely_a_filter=True), _orders(clause)
    if clause.sentence.has("only_without") and clause.context.last_question:
        return None  # it asks that question again
    stating = [piece for piece in clause.pieces if _stated_in(piece, conditions)]
    if orders:
        stating = [piece for piece in stating if piece in orders or _carries_on(clause, piece)]
    is_turned = any(piece.has("filter_turns") for piece in clause.pieces if piece not in stating)
    orders = orders if is_turned else [piece for piece in clause.pieces if piece in (*orders, *stating)]
    left_out = _ordered(clause, orders, conditions) if conditions and orders else {}
    spans = [condition.span for condition in _usable(left_out)]
    if not (where := _where(clause.sentence, left_out)) or names_a_group(clause, clause.sentence.without(spans)):
        return None
    if any(_says_more(clause, piece, spans) for piece in clause.pieces if piece not in (*orders, *stating)):
        return None
    if clause.sentence.has("filter_hints_at_leaving") and not any(left_out.values()):
        return None
    columns = [span for span in clause.sentence.of_kind("column") if span.value in {own.column for own in conditions}]
    return Frame((UseRows(where, leaves_out=all(left_out.values())),), (*spans, *columns))


@frame(yields_to=("remove", "columns"))
def some_rows(clause: Clause) -> Frame | None:
    sentence = clause.sentence
    if not (orders := _orders(clause)):
        return None
    left_out = _ordered(clause, orders, _conditions(clause))
    spans = [condition.span for condition in _usable(left_out)]
    roles = first_found(sentence.without(spans), "terms_roles")
    spans += [roles.span()] if roles else []
    if not (where := _where(sentence, left_out)) or any(_says_more(clause, piece, spans) for piece in clause.pieces):
        return None
    # What the rows are called, and any reason that is given, play no part.
    y = columns_in(roles, "y") if roles else []
    command = UseRows(where, tuple(columns_in(roles, "xs")), y[0]) if roles and y else UseRows(where)
    return Frame((replace(command, leaves_out=all(left_out.values())),), (sentence.extent,))


@frame()
def before_any_rows(clause: Clause) -> Frame | None:
    is_a_filter = clause.sentence.of_kind("filter") and clause.sentence.has("filter_opens") and not clause.study.size
    return cannot("rows.none_yet", clause.sentence.extent) if is_a_filter else None


@frame()
def every_row(clause: Clause) -> Frame | None:
    found = first_found(clause.sentence, "filter_off")
    found = found or (first_found(clause.sentence, "filter_everything") if clause.study.where else None)
    is_alone = found and pattern("filter_only").fullmatch(clause.sentence.without([found.span()]).tagged)
    return Frame((UseRows(None),), (clause.sentence.extent,)) if is_alone and clause.study.size else None


@frame()
def back_in(clause: Clause) -> Frame | None:
    """ "Put 2023 back" lifts the condition that left it out."""
    sentence, where = clause.sentence, clause.study.where
    named = sentence.of_kind("level", "number")
    if not (where and sentence.has("filter_back")) or len(named) != 1:
        return None
    value = re.escape(sentence.quote(named[0]))
    conditions = conditions_of(clause.study)
    kept = [text for text in conditions if not re.search(rf'(?i)!= "?{value}"?$', text)]
    rest = UseRows(joined(kept), stands_alone=True)
    return Frame((rest,), (sentence.extent,)) if kept != conditions else None


@frame()
def without_a_condition(clause: Clause) -> Frame | None:
    """ "Remove the cyl filter" keeps the others."""
    study, found = clause.study, first_found(clause.sentence, "filter_of_a_column")
    if not (found and study.where):
        return None
    (column,), conditions = columns_in(found), conditions_of(study)
    kept = [text for text in conditions if column not in subjects_of(text, study)]
    return Frame((UseRows(joined(kept), stands_alone=True),), (found.span(),)) if kept != conditions else None


def _counts_values(clause: Clause, counted: Found) -> bool:
    """As "how many grades are over 80?" does, and "how many members are under 18?" does not."""
    is_near = all(lies_among(clause, place, columns_in(counted)[0]) for place in clause.sentence.numbers)
    return is_near and bool(clause.sentence.after(counted.span(), "filter_are_beyond"))


@frame()
def how_many_rows(clause: Clause) -> Frame | None:
    """ "How many people earn over 90k?" counts rows, and is no question of the fit."""
    study, sentence = clause.study, clause.sentence
    if not (study.size and (found := first_found(sentence, "filter_counted"))) or sentence.has("filter_no_count"):
        return None
    is_of_amounts = any(not study.variable(column).levels for column in columns_in(found))
    if sentence.of_kind("figure") or (is_of_amounts and not _counts_values(clause, found)):
        return None
    if left := sentence.after(found.span(), "filter_left"):
        return Frame((CountRows(None),), (found.span(), left.span()))
    conditions = distinct([*by_level(clause), *by_comparison(clause), *by_sign(clause)])
    if not conditions or has_strange_words(clause, sentence.without([found.span(), *(c.span for c in conditions)])):
        return None
    named = sentence.of_kind("column")
    if not {span.value for span in named} <= {condition.column for condition in conditions}:
        return None
    return Frame((CountRows(all_kept(sentence, conditions)),), (found.span(), *named, *(c.span for c in conditions)))


@modifier
def in_some_groups(clause: Clause) -> Modifier | None:
    """A column that the model uses gives the case to predict for, so only the others' values can be a filter."""
    study, sentence, levels = clause.study, clause.sentence, list(by_level(clause))
    if len({condition.column for condition in levels}) < len(levels):
        return None  # two groups of one column are set against each other
    by_size = distinct([*by_comparison(clause), *by_value(clause)])
    values = [condition for condition in by_size if _is_a_label(study, condition.column)]
    left_out, claimed = dict[Condition, bool](), list[Span]()
    for condition in distinct([*levels, *values]):
        negation = sentence.before(condition.span, "filter_negation")
        negation = negation or sentence.after(condition.span, "filter_negated_after")
        span = stretch(condition.span, negation.span()) if negation else condition.span
        lead = sentence.before(span, "filter_lead")
        left_out[condition] = bool(negation)
        claimed.append(stretch(lead.span(), span) if lead else span)
    return Modifier(Among((), _where(sentence, left_out)), tuple(claimed)) if left_out else None


def _is_a_label(study: Study, column: int | None) -> bool:
    if column is None or column in study.chosen:
        return False
    series = study.columns[column]
    return series.variable.kind != "number" or series.known.distinct(study.size) <= study.size // 2
