"""Questions whose value is counted from another: "a year later", "two weeks after 3 May", "down 20"."""

from dataclasses import replace
from fractions import Fraction

from leastwise.data.dates import months_later
from leastwise.data.units import Unit, conversion, find_unit, unit_spellings
from leastwise_assistant.commands import Ask, Choose, Confirm, Show, Tell, Unanswered
from leastwise_assistant.study import Asked, Study
from leastwise_assistant.understand.frames.frame import Frame, cannot
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.patterns import pattern

NO_START = Frame((Unanswered((Tell("relative"),), offers=((Show("fit"),),)),))


def later(study: Study, start: Fraction, amount: Fraction, unit: Unit) -> Fraction:
    """The x that comes so long after another. Among dates, whole months follow the calendar."""
    variable = study.variable(study.xs[0])
    months = amount * (conversion(unit, unit_spellings()["month"]) or 0)
    if variable.kind == "date" and unit.name in ("month", "quarter", "year") and months.denominator == 1:
        return months_later(start, int(months))
    return start + amount * (conversion(unit, variable.unit or unit) or 1)


def _ask_later(study: Study, start: Fraction, amount: Fraction, unit: Unit) -> tuple[Ask]:
    return (Ask((Asked("x", (later(study, start, amount, unit),)),)),)


def _lengths_of_time(clause: Clause) -> dict[int, tuple[Fraction, Unit]]:
    """By their places, the amounts that could be added to x."""
    own = clause.study.variable(clause.study.xs[0]).unit
    quantities = {place: token.quantity or token.implied for place, token in enumerate(clause.sentence.tokens)}
    return {p: (q.amount, q.unit) for p, q in quantities.items() if q and q.unit and own and conversion(q.unit, own)}


def _start(clause: Clause, length_place: int) -> tuple[Fraction | None, Span]:
    """The x of the first row or value that is named after a length of time."""
    study, tokens = clause.study, clause.sentence.tokens
    place = next(at for at in range(length_place + 1, len(tokens)) if tokens[at].rows or tokens[at].quantity)
    token, x = tokens[place], study.xs[0]
    if token.rows:
        return (study.columns[x][token.rows[0]] if 0 <= token.rows[0] < study.size else None), token.span
    return (clause.stated[place][x].placed.amount if clause.likeliest_column(place) == x else None), token.span


def _ahead(clause: Clause) -> tuple[Fraction, Unit, Span] | None:
    """ "In five years", "next month"."""
    sentence, own = clause.sentence, clause.study.variable(clause.study.xs[0]).unit
    for place, length in _lengths_of_time(clause).items():
        if place in sentence.numbers and sentence.has_at("from_now", place):
            return *length, sentence.tokens[place].span
    if sentence.numbers or not (found := pattern("next_unit").search(sentence.text)):
        return None
    unit = find_unit(found["unit"] or found["ahead"])
    word = next(token for token in sentence.tokens if (found["unit"] or found["ahead"]) in token.text)
    return (Fraction(1), unit, word.span) if unit and own and conversion(unit, own) else None


def counted_on(clause: Clause) -> Frame | None:
    """From a time that is named; else from the last question; else, on a calendar, from the end of the data."""
    study, sentence, context = clause.study, clause.sentence, clause.context
    for place, (amount, unit) in _lengths_of_time(clause).items():
        if found := pattern("counted_from").search(sentence.around(place)):
            start, named = _start(clause, place)
            if start is not None:
                reading = _ask_later(study, start, -amount if found["back"] else amount, unit)
                return Frame(reading, (sentence.tokens[place].span, named))
    if not (ahead := _ahead(clause)):
        return None
    amount, unit, span = ahead
    goes_on, known = pattern("onwards").search(sentence.text), study.columns[study.xs[0]].known
    if goes_on and context.last_was == "x":
        return Frame(_ask_later(study, context.last_asked[-1].values[0], amount, unit), (span,))
    if known and (goes_on or study.amounts(study.xs[0]).is_calendar):
        return Frame((Confirm(_ask_later(study, known.high, amount, unit), Tell("confirm_from_last")),), (span,))
    return None


def with_comparatives(sentence: Sentence) -> Sentence:
    """ "Hotter" may have been taken for the name of a variable."""
    tokens = [replace(t, column=None) if pattern("comparative").fullmatch(t.text) else t for t in sentence.tokens]
    return replace(sentence, tokens=tokens)


def as_a_change(clause: Clause) -> Frame | None:
    """Where the words make a number a rise or fall: y's counts from the data, and an x's from the last question."""
    study = clause.study
    sentence = with_comparatives(clause.sentence)
    place = next((place for place in sentence.numbers if sentence.has_at("a_difference", place)), None)
    if place is None or not (candidates := clause.stated[place]) or not study.has_roles:
        return None
    quantity, claimed = sentence.numbers[place], sentence.spans_at([place])
    is_percent = quantity.unit == find_unit("%")
    subjects = [column for column in candidates if pattern("moved_by").search(sentence.around(place, column))]
    column = next(iter(subjects), study.chosen[-1] if is_percent else next(iter(candidates)))
    if column not in candidates or (column != study.y and not subjects and not sentence.has_at("compared", place)):
        return None  # in "will it grow by 2030", the number is no change
    if column != study.y and len(study.xs) > 1 and not (subjects or candidates[column].evidence.is_firm):
        named = [x for x in clause.sentence.columns if x in study.xs and x in candidates]
        if len(named) != 1:
            return cannot("change_in_which", *claimed)
        column = named[0]
    placed, known = candidates[column].placed, study.columns[column].known
    is_share = is_percent and quantity.unit != study.variable(column).unit
    if len(sentence.numbers) > 1 or not known or placed.value.kind != "number" or (placed.foreign and not is_share):
        return NO_START

    def moved(start: Fraction) -> Fraction:
        size = abs(start) * quantity.amount / 100 if is_share else placed.amount
        return start - size if sentence.has_at("a_fall", place) else start + size

    if column == study.y:
        targets = {"first": moved(known[0]), "last": moved(known[-1])} | ({} if is_share else {"itself": placed.amount})
        return Frame((_which_start(study, targets),), claimed)
    if column not in study.xs or clause.context.last_was != "x":
        return NO_START
    case = zip(study.xs, clause.context.last_asked[-1].values, strict=True)
    return Frame((Ask((Asked("x", tuple(moved(value) if x == column else value for x, value in case)),)),), claimed)


def _which_start(study: Study, targets: dict[str, Fraction]) -> Choose:
    amounts = study.amounts(study.chosen[-1])
    labels = tuple(Tell(f"change_from.{key}", {"value": amounts.amount(value)}) for key, value in targets.items())
    readings = tuple((Ask((Asked("y", (value,)),)),) for value in targets.values())
    return Choose(readings, Tell("change_from.which"), labels)
