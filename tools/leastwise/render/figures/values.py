"""One number, several, or an interval: first under its name, and then what it means."""

from leastwise.document.numbers import order_of
from leastwise.figures.finding import Answer
from leastwise.figures.names import words_of
from leastwise.figures.sheet import FIGURES
from leastwise.figures.solver import Worked
from leastwise.render.amounts import Amounts
from leastwise.render.figures.meanings import meaning
from leastwise.render.figures.teller import Teller, p_text, percent_of, shown
from leastwise.render.figures.titles import title
from leastwise_prompts import listing

_OF_A_COLUMNS_KIND = ("mean", "median", "minimum", "maximum")  # those of dates are dates


def value_text(answer: Answer, worked: Worked) -> str:
    request = answer.focus.request
    if request.as_percent or words_of(worked.quantity).get("shown_as") == "percent":
        return percent_of(worked.value, request.rounding)
    if worked.quantity.figure in _OF_A_COLUMNS_KIND:
        variable = answer.source.variable(worked.quantity.of)
        if variable.kind != "number":
            return Amounts(variable).amount(worked.value)
    return shown(worked, request.rounding)


def told_value(answer: Answer, teller: Teller) -> tuple[str, str]:
    """The figure, and its meaning."""
    worked = answer.first
    request = answer.focus.request
    if FIGURES[worked.quantity.figure].domain == "probability":
        sides = f"p_{request.tail}" if "tail" in answer.figure.takes else "plain_p"
        p = p_text(worked, request.rounding or request.p_rounding, 1 - answer.focus.level)
        return teller.words(f"lead.{sides}", name=title(answer, teller), p=p), meaning(answer, teller)
    name = title(answer, teller)
    lead = teller.words("lead.value_at" if " = " in name else "lead.value", name=name, value=value_text(answer, worked))
    return lead, meaning(answer, teller)


def told_values(answer: Answer, teller: Teller) -> tuple[str, str]:
    pairs = [
        teller.words("lead.part", symbol=teller.symbol(worked.quantity), value=value_text(answer, worked))
        for worked in answer.worked
        if worked
    ]
    return teller.words("lead.values", name=title(answer, teller), parts=listing(pairs)), meaning(answer, teller)


def interval_ends(answer: Answer) -> list[str]:
    """A narrow interval needs more digits, or its ends would look the same."""
    low, high = (worked for worked in answer.worked if worked)
    place = order_of(high.value - low.value) - 2
    return [shown(end, answer.focus.request.rounding, place) for end in (low, high)]


def told_interval(answer: Answer, teller: Teller) -> tuple[str, str]:
    low, high = interval_ends(answer)
    lead = teller.words(f"lead.interval_{answer.focus.request.tail}", name=title(answer, teller), low=low, high=high)
    return lead, " ".join([*_as_margin(answer, teller), meaning(answer, teller)])


def _as_margin(answer: Answer, teller: Teller) -> list[str]:
    low = answer.worked[0]
    margins = [earlier for earlier in low.inputs if "margin" in earlier.quantity.figure] if low else []
    if not (low and margins and answer.focus.request.tail == "two"):
        return []
    rounding = answer.focus.request.rounding
    return [teller.words("as_margin", centre=shown(low.inputs[0], rounding), margin=shown(margins[0], rounding))]
