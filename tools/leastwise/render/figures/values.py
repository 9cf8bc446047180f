"""One number, several, or an interval: first under its name, and then what it means."""

from fractions import Fraction
from typing import Any

from leastwise.document.numbers import Rounding, order_of
from leastwise.figures import sheet
from leastwise.figures.finding import Answer
from leastwise.figures.names import figure_of, words_of
from leastwise.figures.registry import INTERCEPT, SLOPE, When, X
from leastwise.figures.sheet import FIGURES
from leastwise.figures.solver import Worked
from leastwise.render.amounts import Amounts
from leastwise.render.figures.teller import Teller, p_text, percent_of, shown
from leastwise_prompts import listing, lookup, say

_UNCENTRED = ("r_squared", "adjusted_r_squared", "unexplained_share", "sst", "ssr", "sums_of_squares")
_OF_A_COLUMNS_KIND = ("mean", "median", "minimum", "maximum")  # those of dates are dates
_STRONG, _MODERATE = Fraction(7, 10), Fraction(4, 10)


def strength_of(r: Fraction) -> str:
    size = abs(r)
    grade = "perfect" if size == 1 else "strong" if size >= _STRONG else "moderate" if size >= _MODERATE else "weak"
    return str(lookup(f"sentences.figures.strengths.{grade}"))


def entry_of(answer: Answer) -> str:
    """The key of the words for an answer. The coefficient of a line's x has the slope's."""
    if answer.figure.form != "value":
        return answer.figure.name
    (quantity,) = answer.quantities
    if FIGURES[quantity.figure].about == "column" and answer.focus.request.columns not in ((), (quantity.of,)):
        return quantity.figure
    term = answer.source.term(quantity.of)
    is_otherwise_named = term and (term.is_unknown or (quantity.of == SLOPE and term.predictor is None))
    return quantity.figure if is_otherwise_named or answer.figure.about == "column" else figure_of(quantity)


def title(answer: Answer, teller: Teller) -> str:
    name = full_name(answer, teller)
    return name if _is_symbol(name.split()[0], lookup(f"figures.{entry_of(answer)}")) else name[0].upper() + name[1:]


def full_name(answer: Answer, teller: Teller) -> str:
    """Under the name that the person used, with whatever says which one it is."""
    figure, focus, request = answer.figure, answer.focus, answer.focus.request
    entry = entry_of(answer)
    words = lookup(f"figures.{entry}")
    is_as_asked = request.figure in (figure.name, entry) and (figure.about is None) == (FIGURES[entry].about is None)
    name = request.called if request.called and is_as_asked else _own_name(words)
    if FIGURES[entry].about == "column":
        variable = answer.source.x_variables[0] if focus.subject == X else answer.source.y_variable
        name = teller.words("titles.of", name=name, subject=variable.label)
    elif FIGURES[entry].about == "coefficient" and "to_x" not in figure.takes:
        name = _of_coefficient(name, entry, focus.subject or SLOPE, teller)
    elif len(request.columns) == 2:
        name = teller.words("titles.between", name=name)
    if focus.row:
        name = teller.words("titles.row", name=name, row=focus.row, case=request.x)
    elif request.to_x:
        name = teller.words("titles.span", name=name, start=request.x, end=request.to_x)
    elif request.x and figure.about != "column":
        name = teller.words("titles.at", name=name, case=request.x)
    if figure.form == "interval" or "margin" in figure.name or figure.name in ("low", "high"):
        name = teller.words("titles.level", name=name, level=float(focus.level))
    return name


def _own_name(words: dict[str, Any]) -> str:
    """With its symbol, where that is one that people write."""
    has_symbol = words.get("symbol") in words.get("written", ()) and not words["name"].startswith(words["symbol"])
    return say("sentences.figures.titles.with_symbol", **words) if has_symbol else str(words["name"])


def _is_symbol(word: str, words: dict[str, Any]) -> bool:
    return len(word.split("-")[0]) <= 2 or not word.replace("-", "").isalpha() or word in words.get("written", ())


def _of_coefficient(name: str, entry: str, subject: str, teller: Teller) -> str:
    term = teller.source.term(subject)
    if entry == "coefficient" and term:
        return term.label if term.is_unknown else teller.words("titles.of", name=name, subject=term.label)
    if (
        subject != INTERCEPT
        and term
        and entry in ("vif", "odds_ratio", "partial_r", "standardised_coefficient", "x_change")
    ):
        return teller.words("titles.for", name=name, subject=term.label)
    return teller.words("titles.for", name=name, subject=teller.subject_name(subject))


def value_text(answer: Answer, worked: Worked) -> str:
    request = answer.focus.request
    if request.as_percent or words_of(worked.quantity).get("shown_as") == "percent":
        return percent_of(worked.value, request.rounding)
    if worked.quantity.figure in _OF_A_COLUMNS_KIND:
        variable = answer.source.x_variables[0] if worked.quantity.of == X else answer.source.y_variable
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


def meaning(answer: Answer, teller: Teller) -> str:
    """In terms of these variables where the entry says how and that holds for the model; else the definition."""
    entry, holds = entry_of(answer), answer.source.holds(answer.focus)
    words, worked = lookup(f"figures.{entry}"), answer.first
    if entry == "interval" and When.STRAIGHT in holds and answer.focus.request.tail == "two":
        return _slope_interval_meaning(answer, teller)
    if entry == "residual" and not worked.value:
        return teller.words("on_the_line")
    is_flat = "falling" in words and not worked.value
    if "meaning" not in words or is_flat or not {When[name] for name in words.get("holds", "").split()} <= holds:
        return " ".join([words["definition"], *_scale_note(answer, teller)])
    key = "falling" if worked.value < 0 and "falling" in words else "meaning"
    try:
        sentence = teller.voice.say(f"figures.{entry}.{key}", **_slots(answer, worked, teller))
    except KeyError:  # known figures can lack something that the sentence uses
        return str(words["definition"])
    is_partial = (
        When.STRAIGHT in holds and len(answer.source.x_variables) > 1 and answer.figure.family in ("line", "changes")
    )
    return " ".join([sentence, *([teller.words("others_fixed")] if is_partial else [])])


def _scale_note(answer: Answer, teller: Teller) -> list[str]:
    if When.ORIGIN in answer.source.model_holds and answer.figure.name in _UNCENTRED:
        return [teller.words("uncentred")]
    is_of_fit = answer.figure.family in ("scatter", "strength") and not answer.focus.request.columns
    is_on_scale = answer.figure.name not in ("df", "spearman", "kendall", "sum_d_squared", "mae", "mape", "line_sse")
    return (
        [teller.words("on_fitted_scale")]
        if is_of_fit and is_on_scale and When.PLAIN not in answer.source.model_holds
        else []
    )


def _slope_interval_meaning(answer: Answer, teller: Teller) -> str:
    low, high = (worked.value for worked in answer.worked if worked)
    slots = _predictor_slots(answer, teller)
    key = "rises" if low > 0 else "falls" if high < 0 else "either"
    least, most = sorted([abs(low), abs(high)]) if key != "either" else (low, high)
    size = slots.pop("step_size")
    return teller.words(
        f"slope_interval.{key}", level=float(answer.focus.level), low=least * size, high=most * size, **slots
    )


def _predictor_slots(answer: Answer, teller: Teller) -> dict[str, Any]:
    term = answer.source.term(answer.focus.subject or SLOPE)
    amounts = teller.voice.xs[term.predictor or 0 if term else 0]
    size, name = amounts.step
    slots = {"step": name, "step_size": size, "predictor": amounts.label}
    if (change := answer.focus.request.change) is not None:
        slots["x_change"] = amounts.difference(change)
    return slots


def _slots(answer: Answer, worked: Worked, teller: Teller) -> dict[str, object]:
    focus, request, value = answer.focus, answer.focus.request, worked.value
    slots = _predictor_slots(answer, teller)
    size = abs(value) * slots["step_size"] if worked.quantity.figure == "coefficient" else abs(value)
    slots |= {"value": value, "size": size, "share": percent_of(abs(value), _for_percent(answer))}
    slots |= {
        "strength": strength_of(value),
        "level": float(focus.level),
        "alpha": 1 - focus.level,
        "null": request.null,
    }
    slots |= {"tail_area": (1 - focus.level) / (2 if request.tail == "two" else 1)}
    slots |= {name: given for name, given in (("case", request.x), ("point_y", request.y)) if given not in ((), None)}
    for quantity in (sheet.n, sheet.df, sheet.df_regression, *([sheet.fitted] if request.x else [])):
        if (known := answer.solver.value(quantity)) is not None:
            slots[quantity.figure] = known
    return slots


def _for_percent(answer: Answer) -> Rounding | None:
    """A share to 3 places is a percentage to 1. Fewer places than 2 can only be meant for the percentage."""
    request = answer.focus.request
    if not request.rounding or request.as_percent or request.rounding.significant or request.rounding.digits < 2:
        return request.rounding
    return Rounding(request.rounding.digits - 2) if request.rounding.digits > 2 else None
