"""Questions of the fit. Predicting and solving are one request: the number's variable sets the direction."""

from fractions import Fraction
from itertools import islice

from leastwise.data.units import find_unit
from leastwise.document.numbers import number
from leastwise_assistant.commands import Ask, AskCase, Choose, Confirm, Reading, Show, ShowResiduals, Tell
from leastwise_assistant.study import Asked, Study
from leastwise_assistant.understand.parses import Parse
from leastwise_assistant.understand.relative import as_a_change, counted_on
from leastwise_assistant.understand.request import Request, notes
from leastwise_assistant.understand.roles import Placed, likely_conversions, remoteness
from leastwise_assistant.understand.words import pattern


def _asked(study: Study, column: int, amount: Fraction) -> Asked:
    return Asked("y" if column == study.y else "x", (amount,))


def bind_ask(request: Request, parse: Parse) -> Reading:
    study, sentence = request.study, request.sentence
    for options in request.options.values():
        for column, (_, evidence) in options.items():
            if column not in study.chosen and evidence.stated > 2:
                return (Tell("not_in_use", {"name": study.variable(column).label}),)
    if not study.has_roles:
        return ()
    if change := as_a_change(request):
        return change
    if len(study.xs) > 1:
        return _bind_case(request)
    if relative := counted_on(request):
        return relative
    if not parse.uses or (side := parse.uses[0].column) is None:
        return (Tell("which_value"),)
    placed = {use.place: request.placings[use.place][side][0] for use in parse.uses}
    for place, item in placed.items():
        if item.foreign:
            return (_which_unit(study, side, item, sentence.tokens[place].text),)
        if place in sentence.numbers and (moment := sentence.numbers[place].moment) and moment.in_doubt:
            return (Choose(tuple((Ask((_asked(study, side, moment.value(order)),)),) for order in moment.readings)),)
        if len(placed) == 1 and (doubt := _unit_unknown(request, place, side)):
            return (doubt,)
    if side != study.y and sentence.has("residual"):
        return bind_residuals(request)
    reading = (
        *notes(placed.values()),
        *_unmet(request, study.chosen[side != study.y]),
        Ask(tuple(dict.fromkeys(_asked(study, side, item.amount) for item in placed.values()))),
    )
    is_at_odds = any(pattern("asks_for_itself").search(sentence.around(place, side)) for place in placed)
    return (Confirm(reading),) if is_at_odds else reading


def _unmet(request: Request, answered: int) -> Reading:
    """What the question asks for that the answer will not give."""
    sentence, variable = request.sentence, request.study.variable(answered)
    told = [Tell("not_a_rate", {"name": variable.label})] if sentence.has("a_rate") else []
    found = pattern("answer_in").search(sentence.text)
    wanted, own = find_unit(found["unit"]) if found else None, variable.unit
    if wanted and own and wanted != own and wanted.dimension == own.dimension and variable.kind == "number":
        told.append(Tell("own_unit", {"unit": variable.unit_text}))
    return tuple(told)


def bind_residuals(request: Request) -> Reading:
    """Those of the rows that are named, by number or by their x; else the plot of them all."""
    study, sentence = request.study, request.sentence
    held = [row for place in request.options for row in request.holders[place].get(study.chosen[0], ())]
    if rows := sentence.rows or (held if len(study.xs) == 1 else []):
        return (ShowResiduals(tuple(dict.fromkeys(rows))),)
    return (Tell("which_residual"),) if sentence.numbers and sentence.has("residual") else (Show("residuals"),)


def _which_unit(study: Study, column: int, item: Placed, text: str) -> Confirm | Tell:
    variable = study.variable(column)
    facts = {"text": text, "name": variable.label, "unit": variable.unit_text}
    if item.converted is None:
        return Tell("other_unit", facts)
    facts["value"] = study.amounts(column).amount(item.converted)
    return Confirm((Ask((_asked(study, column, item.converted),)),), Tell("convert", facts))


def _unit_unknown(request: Request, place: int, column: int) -> Choose | None:
    study, token = request.study, request.sentence.tokens[place]
    quantity = token.quantity or token.implied
    if not (quantity and quantity.unit and (others := likely_conversions(study, column, quantity))):
        return None
    amounts = dict(islice(others.items(), 2)) | {quantity.unit: quantity.amount}
    return Choose(
        tuple((Ask((_asked(study, column, amount),)),) for amount in amounts.values()),
        Tell("counted_in_what", {"name": study.variable(column).label}),
        tuple(Tell("counted_in", {"unit": unit.name, "value": number(amount)}) for unit, amount in amounts.items()),
    )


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
    sentence = request.sentence
    asks_for_an_x = any(t.column in study.xs and sentence.has_at("is_sought", p) for p, t in enumerate(sentence.tokens))
    if (
        len(loose) == 1
        and not pending
        and (request.sentence.has("aiming") or asks_for_an_x or (not used and next(iter(loose[0])) == study.y))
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


def repeats_the_question(request: Request) -> bool:
    """Whether an estimate has just been given, and any number here is one that it was for."""
    asked = {question.values[0] for question in request.context.last_asked}
    amounts = ({placed.amount for placed, _ in options.values()} for options in request.options.values())
    return request.context.last_was in ("x", "y") and all(own & asked for own in amounts)


def bind_turned(request: Request) -> Reading:
    """ "No, I meant the other one": the last number, the other way round."""
    study, asked = request.study, request.context.last_asked
    if not repeats_the_question(request) or len(study.xs) > 1:
        return ()
    column = study.chosen[asked[-1].given == "x"]
    return (Ask(tuple(_asked(study, column, question.values[0]) for question in asked)),)
