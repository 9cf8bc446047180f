"""What an answer is called: by the person's own name for it, with whatever says which one it is."""

from typing import Any

from leastwise.figures.finding import Answer
from leastwise.figures.names import figure_of
from leastwise.figures.registry import INTERCEPT, SLOPE
from leastwise.figures.sheet import FIGURES
from leastwise.render.figures.teller import Teller
from leastwise_prompts import lookup

_PER_UNIT = ("coefficient", "se", "margin", "low", "high")
_OF_THE_PERIOD = {"growth_rate": "per", "growth_factor": "per"}
_OF_THE_PERIOD |= dict.fromkeys(["doubling_time", "half_life", "x_change"], "counted_in")


def entry_of(answer: Answer) -> str:
    """The key of the words for an answer. The coefficient of a line's x has the slope's."""
    figure = answer.figure
    if figure.form != "value" or figure.about == "column":
        return figure.name
    (quantity,) = answer.quantities
    term = answer.source.term(quantity.of)
    is_otherwise_named = term and (term.is_unknown or (quantity.of == SLOPE and not term.is_slope))
    return quantity.figure if is_otherwise_named else figure_of(quantity)


def title(answer: Answer, teller: Teller) -> str:
    """To begin a line with. A capital would change a symbol."""
    name = full_name(answer, teller)
    first_word = name.split()[0].split("-")[0]
    is_a_word = len(first_word) > 2 and first_word.isalpha() and first_word.islower()
    is_a_symbol = first_word in lookup(f"figures.{entry_of(answer)}").get("written", ())
    return name[0].upper() + name[1:] if is_a_word and not is_a_symbol else name


def full_name(answer: Answer, teller: Teller) -> str:
    figure, focus, request = answer.figure, answer.focus, answer.focus.request
    name = _with_subject(answer, teller)
    if unit := _calendar_unit(answer):
        name = teller.words("titles.per", name=name, unit=unit)
    elif figure.name in _OF_THE_PERIOD and (period := _calendar_period(answer)):
        name = teller.words(f"titles.{_OF_THE_PERIOD[figure.name]}", name=name, unit=period)
    if focus.row:
        name = teller.words("titles.row", name=name, row=focus.row, case=request.x)
    elif request.to_x:
        name = teller.words("titles.span", name=name, start=request.x, end=request.to_x)
    elif request.x and figure.about != "column":
        name = teller.words("titles.at", name=name, case=request.x)
    states_level = (
        "level" in figure.takes and not figure.name.endswith("critical") and figure.form in ("value", "interval")
    )
    return teller.words("titles.level", name=name, level=float(focus.level)) if states_level else name


def _calendar_unit(answer: Answer) -> str:
    """A seasonal trend is counted in its period; any other slope in days, or along months or quarters in months."""
    quantity = answer.quantities[0] if answer.figure.form in ("value", "interval") else None
    term = answer.source.term(quantity.of) if quantity and quantity.figure in _PER_UNIT else None
    if term and term.period:
        return term.period.name
    if term is None or term.predictor is None:
        return ""
    kind = answer.source.x_variables[term.predictor].kind
    return str(lookup("sentences.figures.titles.units").get(kind, ""))


def _calendar_period(answer: Answer) -> str:
    source, subject = answer.source, answer.focus.subject or SLOPE
    term, variable = source.term(subject), source.x_variables[source.predictor_of(subject)]
    return term.period.name if term and term.period and variable.kind != "number" else ""


def _with_subject(answer: Answer, teller: Teller) -> str:
    request, entry, subject = answer.focus.request, entry_of(answer), answer.focus.subject or SLOPE
    words, about, term = lookup(f"figures.{entry}"), FIGURES[entry].about, answer.source.term(subject)
    # "Standard error" alone will not do for the entry "standard error of the slope".
    name = request.called if request.called and about == answer.figure.about else _own_name(words, teller)
    if about == "column":
        return teller.words("titles.of", name=name, subject=answer.source.variable(subject).label)
    if about is None or "to_x" in answer.figure.takes:
        return teller.words("titles.between", name=name) if len(request.columns) == 2 else name
    if term and entry == "coefficient":
        return term.label if term.is_unknown else teller.words("titles.of", name=name, subject=term.label)
    is_of_predictor = term and words.get("of_predictor") and subject != INTERCEPT
    return teller.words(
        "titles.for", name=name, subject=term.label if term and is_of_predictor else teller.subject_name(subject)
    )


def _own_name(words: dict[str, Any], teller: Teller) -> str:
    """With its symbol, where that is one that people write."""
    symbol, name = words.get("symbol"), str(words["name"])
    is_in_name = symbol == name.replace("-", " ").split()[0]
    return (
        teller.words("titles.with_symbol", name=name, symbol=symbol)
        if symbol in words.get("written", ()) and not is_in_name
        else name
    )
