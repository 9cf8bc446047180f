"""Questions whose value is counted from another: "a year later", "two weeks after 3 May", "down 20"."""

from fractions import Fraction

from leastwise.data.dates import months_later
from leastwise.data.units import Unit, conversion, find_unit, unit_spellings
from leastwise_assistant.commands import Ask, Choose, Confirm, Reading, Show, Tell
from leastwise_assistant.study import Asked, Study
from leastwise_assistant.understand.request import Request
from leastwise_assistant.understand.sentence import Sentence, Token
from leastwise_assistant.understand.words import pattern

_NO_START = (Tell("relative"), Show("fit"))


def counted_on(request: Request) -> Reading:
    """From a time that is named; else from the last question; else, on a calendar, from the end of the data."""
    study, sentence, context = request.study, request.sentence, request.context
    own, known = study.variable(study.xs[0]).unit, study.columns[study.xs[0]].known
    quantities = {place: token.quantity or token.implied for place, token in enumerate(sentence.tokens)}
    spans = {p: (q.amount, q.unit) for p, q in quantities.items() if q and q.unit and own and conversion(q.unit, own)}
    for place, (amount, unit) in spans.items():
        if (found := pattern("counted_from").search(sentence.around(place))) and (
            start := _start(request, place)
        ) is not None:
            return (_after(study, start, -amount if found["back"] else amount, unit),)
    ahead = [span for place, span in spans.items() if place in sentence.numbers and sentence.has_at("from_now", place)]
    if not sentence.numbers and (found := pattern("next_unit").search(sentence.text)):
        named = find_unit(found["unit"] or found["ahead"])
        ahead = [(Fraction(1), named)] if named and own and conversion(named, own) else []
    if ahead and context.last_was == "x" and pattern("onwards").search(sentence.text):
        return (_after(study, context.last_asked[-1].values[0], *ahead[0]),)
    if ahead and known and (study.amounts(study.xs[0]).is_calendar or pattern("onwards").search(sentence.text)):
        return (Confirm((_after(study, known.high, *ahead[0]),), Tell("confirm_from_last")),)
    return ()


def _start(request: Request, span_place: int) -> Fraction | None:
    """The x of the first row or value that is named after the span."""
    study = request.study
    x = study.xs[0]
    for place, token in list(enumerate(request.sentence.tokens))[span_place + 1 :]:
        if token.rows:
            return study.columns[x][token.rows[0]] if 0 <= token.rows[0] < study.size else None
        if token.quantity:
            options = request.options[place]
            return options[x][0].amount if next(iter(options), None) == x else None
    return None


def _after(study: Study, start: Fraction, amount: Fraction, unit: Unit) -> Ask:
    """Among dates, whole months follow the calendar."""
    variable = study.variable(study.xs[0])
    months = amount * (conversion(unit, unit_spellings()["month"]) or 0)
    if variable.kind == "date" and unit.name in ("month", "quarter", "year") and months.denominator == 1:
        return Ask((Asked("x", (months_later(start, int(months)),)),))
    return Ask((Asked("x", (start + amount * (conversion(unit, variable.unit or unit) or 1),)),))


def bind_relative(request: Request) -> Reading:
    return as_a_change(request) or _NO_START


def as_a_change(request: Request) -> Reading:
    """Where the words make a number a rise or fall: y's counts from the data, and an x's from the last question."""
    study, sentence = request.study, request.sentence
    # "Hotter" may have been taken for the name of a variable.
    sentence = Sentence([Token(t.text) if pattern("comparative").fullmatch(t.text) else t for t in sentence.tokens])
    place = next((place for place in sentence.numbers if sentence.has_at("a_difference", place)), None)
    if place is None or not (options := request.options[place]) or not study.has_roles:
        return ()
    quantity = sentence.numbers[place]
    is_percent = quantity.unit == find_unit("%")
    subjects = [column for column in options if pattern("moved_by").search(sentence.around(place, column))]
    column = next(iter(subjects), study.chosen[-1] if is_percent else next(iter(options)))
    if column not in options or (column != study.y and not subjects and not sentence.has_at("compared", place)):
        return ()  # in "will it grow by 2030", the number is no change
    placed, known = options[column][0], study.columns[column].known
    is_share = is_percent and quantity.unit != study.variable(column).unit
    if len(sentence.numbers) > 1 or not known or placed.value.kind != "number" or (placed.foreign and not is_share):
        return _NO_START

    def moved(start: Fraction) -> Fraction:
        size = abs(start) * quantity.amount / 100 if is_share else placed.amount
        return start - size if sentence.has_at("a_fall", place) else start + size

    if column == study.y:
        targets = {"first": moved(known[0]), "last": moved(known[-1])} | ({} if is_share else {"itself": placed.amount})
        amount = study.amounts(column).amount
        labels = tuple(Tell(f"change_from.{key}", {"value": amount(value)}) for key, value in targets.items())
        readings = tuple((Ask((Asked("y", (value,)),)),) for value in targets.values())
        return (Choose(readings, Tell("change_from.which"), labels),)
    if column not in study.xs or request.context.last_was != "x":
        return _NO_START
    case = zip(study.xs, request.context.last_asked[-1].values, strict=True)
    return (Ask((Asked("x", tuple(moved(value) if x == column else value for x, value in case)),)),)
