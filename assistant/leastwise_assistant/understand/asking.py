"""Questions of the fit. Predicting and solving are one request: the number's variable sets the direction."""

from fractions import Fraction

from leastwise.data.units import conversion, find_unit
from leastwise_assistant.commands import Ask, AskCase, Choose, Confirm, Reading, Show, Tell
from leastwise_assistant.study import Asked, Study
from leastwise_assistant.understand.request import Request, notes
from leastwise_assistant.understand.roles import Evidence, Placed, remoteness
from leastwise_assistant.understand.words import pattern

_CLEAR_LEAD = 1.0
_FIRM = 3
_ADRIFT = -2.5  # the nearness of a number some seven spans from the data


def _asked(study: Study, column: int, amount: Fraction) -> Asked:
    return Asked("y" if column == study.y else "x", (amount,))


def _lead(options: dict[int, tuple[Placed, Evidence]]) -> float:
    """How clearly the likeliest column wins; 0 where the unit or the words say one thing and the question another."""
    first, *others = (evidence for _, evidence in options.values())
    if not others:
        return 9
    stated, asked = first.stated - others[0].stated, first.asked - others[0].asked
    at_odds = (stated <= -_FIRM and abs(stated + asked) < _FIRM) or (
        asked <= -_FIRM - 0.5 and stated + asked < 3 * _FIRM
    )
    # Faint words do not outweigh a number that lies among the other variable's values and far from this one's.
    out_of_place = first.nearness < -0.6 and others[0].nearness > -0.1 and stated < 2.5 and asked < _FIRM + 0.5
    return 0 if at_odds or out_of_place else first.total - others[0].total


def bind_ask(request: Request, only: int | None = None) -> Reading:
    """`only` names the column, where a slash command has settled it."""
    study, sentence = request.study, request.sentence
    unused = [
        c
        for o in request.options.values()
        for c, (_, evidence) in o.items()
        if c not in study.chosen and evidence.stated > 2
    ]
    if unused:
        return (Tell("not_in_use", {"name": study.variable(unused[0]).label}),)
    if sentence.has("relative_question"):
        return (Tell("relative"), Show("fit"))
    if len(study.xs) > 1:
        return _bind_case(request)
    if relative := _from_the_last_row(request):
        return relative
    in_use = {
        place: {c: o for c, o in options.items() if c in study.chosen} for place, options in request.options.items()
    }
    wanted = {p: o for p, o in in_use.items() if o and not pattern("disowned").search(sentence.around(p))}
    if only is not None:
        wanted = {place: {only: options[only]} for place, options in wanted.items() if only in options}
    if not wanted or not study.has_roles or sentence.rows:
        return ()
    surest = max(wanted.values(), key=_lead)
    column, (_, evidence) = next(iter(surest.items()))
    sides = {next(iter(options)) for options in wanted.values() if _lead(options) >= _FIRM}
    unsure = _lead(surest) < _CLEAR_LEAD or len(sides) > 1
    unstated = all(e.stated <= 0 and e.asked < _FIRM for _, e in surest.values())
    if unstated and sentence.has("follow_up") and request.context.last_was in ("x", "y"):
        # The last question's direction carries over, unless the number is as near the other variable's values.
        column = study.chosen[request.context.last_was == "y"]
        nearness = {c: e.nearness for c, (_, e) in surest.items()}
        own = nearness.pop(column, -9)
        unsure = own < max(nearness.values(), default=-9) + (0.3 if own < -0.8 else -0.3)
    if unsure:
        return (Choose(tuple(filter(None, (_reading(request, wanted, c, strict=len(sides) > 1) for c in surest)))),)
    reading = _reading(request, wanted, column)
    # Neither a unit nor a name nor the range ties the number to this study.
    adrift = evidence.stated <= 0 and evidence.asked <= 1 and evidence.nearness < _ADRIFT and not sentence.columns
    return (
        (Choose((reading,)),) if reading and adrift and only is None and not sentence.has("plain_question") else reading
    )


def _reading(
    request: Request, wanted: dict[int, dict[int, tuple[Placed, Evidence]]], column: int, strict: bool = False
) -> Reading:
    study = request.study
    fitting = {p: o[column] for p, o in wanted.items() if column in o and (not strict or next(iter(o)) == column)}
    listed = request.sentence.has("list_of_numbers")
    if len(fitting) > 1 and not listed:
        # Of "I ran 3 tests; what about 40 degrees?", only the number with its unit is meant.
        best = max(evidence.stated for _, evidence in fitting.values())
        fitting = {place: item for place, item in fitting.items() if item[1].stated > best - 2}
        near = {place: item for place, item in fitting.items() if item[1].nearness > _ADRIFT}
        fitting = near or fitting
    placed = {place: item for place, (item, _) in fitting.items()}
    ask = Ask(tuple(_asked(study, column, item.value.amount) for item in placed.values()))
    for place, item in placed.items():
        text, moment = request.sentence.tokens[place].text, request.sentence.numbers[place].moment
        if item.foreign:
            return (_which_unit(study, column, item, text),)
        if moment and moment.in_doubt:
            return (Choose(tuple((Ask((_asked(study, column, moment.value(order)),)),) for order in moment.readings)),)
    return (*notes(placed.values()), ask) if placed else ()


def _which_unit(study: Study, column: int, item: Placed, text: str) -> Confirm | Tell:
    variable = study.variable(column)
    facts = {"text": text, "name": variable.label, "unit": variable.unit_text}
    if not (factor := conversion(item.foreign, variable.unit) if item.foreign and variable.unit else None):
        return Tell("other_unit", facts)
    value = item.value.amount * factor
    return Confirm(
        (Ask((_asked(study, column, value),)),), Tell("convert", facts | {"value": study.amounts(column).amount(value)})
    )


def _from_the_last_row(request: Request) -> Reading:
    """On a calendar, "in five years" counts from somewhere. The end of the data is likely, and is checked."""
    study, sentence = request.study, request.sentence
    if (
        not study.has_roles
        or not (known := study.columns[study.xs[0]].known)
        or not study.amounts(study.xs[0]).is_calendar
    ):
        return ()
    own = study.variable(study.xs[0]).unit
    spans = [(q.amount, q.unit) for q in sentence.numbers.values() if q.unit and q.amount < 1000]
    if not sentence.numbers and (found := pattern("next_unit").search(sentence.text)):
        spans = [(Fraction(1), unit) for unit in [find_unit(found["unit"])] if unit]
    for amount, unit in spans:
        if own and (factor := conversion(unit, own)):
            return (Confirm((Ask((Asked("x", (known.high + amount * factor,)),)),), Tell("confirm_from_last")),)
    return ()


def _bind_case(request: Request) -> Reading:
    """Values go to the predictors that they name; one for each, with no names, go in order."""
    study, pending = request.study, request.context.pending
    values = dict(pending.values) if isinstance(pending, AskCase) else {}
    loose, used = [], []
    for options in filter(None, request.options.values()):
        column, (placed, evidence) = max(options.items(), key=lambda item: item[1][1].stated)
        if evidence.stated < 2 or sum(other.stated == evidence.stated for _, other in options.values()) > 1:
            loose.append(options)
        elif column == study.y:
            return (Ask((Asked("y", (placed.value.amount,)),)),)
        else:
            used.append((column, placed))
    if (
        len(loose) == 1
        and not pending
        and (request.sentence.has("aiming") or (not used and next(iter(loose[0])) == study.y))
        and study.y in loose[0]
    ):
        return (Ask((Asked("y", (loose[0][study.chosen[-1]][0].value.amount,)),)),)
    missing = [column for column in study.xs if column not in values and column not in dict(used)]
    if len(loose) == len(missing) or (loose and isinstance(pending, AskCase)):
        used += [
            (column, options[column][0]) for column, options in zip(missing, loose, strict=False) if column in options
        ]
    elif len(loose) == 1:
        near = [c for c in missing if c in loose[0] and remoteness(study, c, loose[0][c][0].value.amount) < 0.7]
        used += [(column, loose[0][column][0]) for column in near if len(near) == 1]
    # A value in another unit is left out, so that it is asked for again.
    values |= {column: placed.value.amount for column, placed in used if not placed.foreign}
    if request.sentence.has("follow_up") and request.context.last_was == "x" and used:
        values = dict(zip(study.xs, request.context.last_asked[-1].values, strict=True)) | values
    return (*notes(placed for _, placed in used), AskCase(values))


def bind_turned(request: Request) -> Reading:
    """ "No, I meant sales": the last number, the other way round."""
    study, asked, named = request.study, request.context.last_asked, request.sentence.columns
    if request.context.last_was not in ("x", "y") or len(study.xs) > 1 or request.sentence.numbers:
        return ()
    given = study.chosen[asked[-1].given == "y"]
    column = next((column for column in named if column != given), study.chosen[asked[-1].given == "x"])
    return (Ask(tuple(_asked(study, column, question.values[0]) for question in asked)),)
