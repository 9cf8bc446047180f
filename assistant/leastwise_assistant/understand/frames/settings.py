"""Names, limits and the confidence level."""

from fractions import Fraction
from typing import Literal

from leastwise_assistant.commands import Name, Retitle, SetConfidence, SetLimit
from leastwise_assistant.understand.frames.frame import Frame, binder, frame
from leastwise_assistant.understand.ranking.parses import Parse
from leastwise_assistant.understand.spans.clause import Clause, notes
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_assistant.understand.text.words import plain

_SIDES: tuple[Literal["low", "high"], ...] = ("low", "high")


@binder("rename")
def bind_rename(clause: Clause, parse: Parse) -> Frame | None:
    found, columns = pattern("new_name").search(clause.typed.lower()), clause.sentence.columns
    if not found or not (name := clause.typed[found.start("name") :].strip(" \"'.“”")):
        return None
    if pattern("this_study").search(plain(clause.typed[: found.start("name")])):
        return Frame((Retitle(name),))
    if not columns:
        return None
    if clause.sentence.has("two_renamings") and (both := pattern("two_new_names").fullmatch(name)):
        return Frame(tuple(map(Name, columns, (both["first"], both["second"]))), (clause.sentence.extent,))
    return Frame((Name(columns[0], name),))


@frame()
def an_order_to_rename(clause: Clause) -> Frame | None:
    found = bind_rename(clause, Parse("rename")) if clause.sentence.has("order_to_rename") else None
    return found and Frame(found.reading, (clause.sentence.extent,))


@binder("limit")
def bind_limit(clause: Clause, parse: Parse) -> Frame | None:
    sentence = clause.sentence
    column = (sentence.columns or clause.study.chosen[-1:])[0]
    placed = {place: value for place in clause.stated if (value := clause.value(place, column))}
    named = tuple(span for span in sentence.of_kind("column") if span.value == column)
    amounts, told = sorted(value.amount for value in placed.values()), notes(placed.values())
    claimed = (*named, *sentence.spans_at(placed))
    if len(amounts) > len(_SIDES):
        return None
    if len(amounts) == len(_SIDES):
        return Frame((*told, *(SetLimit(column, side, at) for side, at in zip(_SIDES, amounts, strict=True))), claimed)
    if sentence.has("lifting") and not sentence.has("forbidding"):
        sides = [side for side in _SIDES if sentence.has(f"{side}_side")] or _SIDES
        return Frame(tuple(SetLimit(column, side, None) for side in sides), claimed)
    is_high = sentence.has("upper_limit")
    if not (is_high or sentence.has("lower_limit")) or not (amounts or sentence.has("sign")):
        return None
    return Frame((*told, SetLimit(column, "high" if is_high else "low", max(amounts, default=Fraction(0)))), claimed)


@binder("confidence")
def bind_confidence(clause: Clause, parse: Parse) -> Frame | None:
    sentence = clause.sentence
    wanted = [place for place in sentence.numbers if not sentence.before(sentence.tokens[place].span, "rejecting")]
    if not wanted or sentence.has("an_interval_of_something"):
        return None
    place = min(wanted, key=lambda place: not sentence.has_at("at_a_level", place))
    level, rejected = sentence.numbers[place], sentence.numbers.keys() - wanted
    if level.amount > 100 and not level.unit:
        return None
    is_one_percent = level.amount == 1 and level.unit  # which is α, and not a share of all
    return Frame(
        (SetConfidence(Fraction(99) if is_one_percent else level.amount),), sentence.spans_at([place, *rejected])
    )
