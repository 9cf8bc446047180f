"""What is said of a term that others are built on, as an interaction is on its parts."""

from collections.abc import Iterator

from leastwise.figures import sheet
from leastwise.figures.finding import Answer
from leastwise.figures.from_fit import FitSource
from leastwise.model.terms import Power, Term
from leastwise.render.figures.teller import Teller, p_text, shown
from leastwise.render.voice import term_name
from leastwise_prompts import listing

_OF_ONE_COEFFICIENT = ("coefficient", "t", "p", "test", "interval", "odds_ratio", "odds_ratio_interval")


def _names_built_on(answer: Answer) -> list[str]:
    source, subject = answer.source, answer.focus.subject
    if not (isinstance(source, FitSource) and source.term(subject)):
        return []
    return [term_name(term, source.x_variables) for term in source.built_on(subject)]


def dropped_together(answer: Answer, teller: Teller) -> Iterator[str]:
    """Of a test of a whole term. A table of coefficients shows another p, so that is given too."""
    source, subject = answer.source, answer.focus.subject
    if not (isinstance(source, FitSource) and (others := _names_built_on(answer))):
        return
    yield teller.words("built_on.dropped", term=source.whole_term_name(subject), others=listing(others))
    t, p = (answer.solver.find(figure[subject]) for figure in (sheet.t, sheet.two_sided_p))
    if t and p and source.fit.terms.count(source.model_term(subject)) == 1:
        facts = {"symbol": teller.symbol(t.quantity), "t": shown(t), "p": p_text(p, None, 1 - answer.focus.level)}
        yield teller.words("built_on.alone", where=_where_it_holds(source, subject, teller), **facts)


def holds_only_where(answer: Answer, teller: Teller) -> Iterator[str]:
    """Of a figure about one coefficient that was asked for by name."""
    source, subject = answer.source, answer.focus.subject
    is_asked = answer.figure.name in _OF_ONE_COEFFICIENT and answer.focus.request.coefficient
    if is_asked and isinstance(source, FitSource) and (others := _names_built_on(answer)):
        where = _where_it_holds(source, subject, teller)
        yield teller.words("built_on.only", term=source.whole_term_name(subject), others=listing(others), where=where)


def _where_it_holds(source: FitSource, subject: str, teller: Teller) -> str:
    """Where the terms that are built on it come to nothing."""
    own, labels, places = source.model_term(subject), source.fit.labels, []
    for term in source.built_on(subject):
        for factor in term.factors:
            if factor in own.factors:
                continue
            part = Term((Power(factor.base) if isinstance(factor, Power) else factor,))
            levels = labels.get(part.inputs[0])
            value = source.x_variables[part.inputs[0]].level_name(levels[0]) if levels else "0"
            places.append(teller.words("built_on.place", name=term_name(part, source.x_variables), value=value))
    return listing(list(dict.fromkeys(places)))
