"""Changing the model's terms in words: groups, squares, logarithms and interactions. Each comes down to a formula."""

from dataclasses import replace
from functools import reduce

from leastwise.formula.tree import ONE, Call, Expression, Input, Operation
from leastwise.model.scales import PLAIN, SCALES
from leastwise.model.terms import Power, Term, crossed
from leastwise_assistant.commands.terms import (
    CompareSlopes,
    CompareWith,
    RankPredictors,
    UseFormula,
)
from leastwise_assistant.study import Study
from leastwise_assistant.terms import Terms, with_formula
from leastwise_assistant.understand.frames.frame import Frame, cannot, frame
from leastwise_assistant.understand.frames.groups import has_few_values
from leastwise_assistant.understand.frames.wordings import (
    columns_in,
    each_found,
    first_found,
    starting_terms,
)
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.levels import levels_in
from leastwise_assistant.understand.spans.sentence import Found, Sentence
from leastwise_assistant.understand.spans.span import Span

_MOST_GROUPS = 12


def _changed(clause: Clause, terms: Terms, claimed: tuple[Span, ...]) -> Frame:
    """ "Does it help to add…?" asks, and so changes nothing."""
    own = next((own for own in clause.sentences if any(map(own.extent.meets, claimed))), clause.sentence)
    if asking := first_found(own, "terms_worth_it"):
        return Frame((CompareWith(terms.formula),), (*claimed, asking.span()))
    return Frame((UseFormula(terms.formula),), claimed)


def _grouping_meant(clause: Clause, found: Found) -> int | None:
    """The column that is named, or whose levels are; else the only one that could be meant."""
    study, sentence = clause.study, clause.sentence
    named = [*(c for c in columns_in(found) if c != study.y), *(column for column, _ in levels_in(sentence).values())]
    named += [column for column in sentence.columns if _is_grouping(study, column)]
    named.sort(key=lambda column: column in study.xs and not _is_grouping(study, column))
    in_use = [place for place in study.xs if _is_grouping(study, place)]
    spare = [place for place, v in enumerate(study.variables) if 1 < len(v.levels) <= _MOST_GROUPS and place != study.y]
    return next((choice[0] for choice in (named[:1], in_use, spare) if len(choice) == 1), None)


def _is_grouping(study: Study, column: int) -> bool:
    terms = Terms.in_use(study)
    return column != study.y and not isinstance((terms or Terms.plain(study, [], 0)).factor_of(column), Power)


@frame()
def control_for(clause: Clause) -> Frame | None:
    if not (found := first_found(clause.sentence, "terms_control")):
        return None
    terms, claimed = starting_terms(clause, found.span())
    named = [
        *columns_in(found),
        *(column for span, (column, _) in levels_in(clause.sentence).items() if span.meets(found.span())),
    ]
    added = [column for column in dict.fromkeys(named) if terms and column not in (terms.y, *terms.columns)]
    if not (terms and added):
        return None
    terms = terms.with_columns(added)
    if (labels := first_found(clause.sentence, "terms_category")) and not labels["number"]:
        terms, claimed = reduce(Terms.as_groups, columns_in(labels), terms), (*claimed, labels.span())
    return _changed(clause, terms, claimed)


@frame(yields_to=("plot",))
def a_line_for_each(clause: Clause) -> Frame | None:
    found = first_found(clause.sentence, "terms_for_each") or _apart_from_its_groups(clause)
    if not found or first_found(clause.sentence, "terms_slopes_differ"):
        return None
    terms, claimed = starting_terms(clause, found.span())
    if terms is None or (column := _grouping_meant(clause, found)) is None or column == terms.y:
        return None
    if not _is_grouping(clause.study, column) and found.match[0].startswith("by "):
        return None
    if len(terms.without_columns([column]).terms) < 2:
        return None
    claimed += (*_mentions(clause, column), *(own.span() for own in clause.sentence.find("terms_of_each_line")))
    claimed += _methods(clause, "groups", "interaction")
    if parallel := first_found(clause.sentence, "terms_parallel"):
        claimed += (parallel.span(),)
    if parallel or found["parallel"] or found["offsets"]:
        return _changed(clause, terms.without_columns([column]).as_groups(column), claimed)
    return _changed(clause, terms.for_each(column), claimed)


def _apart_from_its_groups(clause: Clause) -> Found | None:
    """ "Give weekdays and weekends different slopes"."""
    sentence = clause.sentence
    names_groups = levels_in(sentence) or any(clause.study.variable(column).levels for column in sentence.columns)
    return first_found(sentence, "terms_own_lines") if names_groups and not sentence.has("terms_a_question") else None


def _methods(clause: Clause, *keys: str) -> tuple[Span, ...]:
    return tuple(term for term in clause.sentence.of_kind("method") if term.value in keys)


def _mentions(clause: Clause, column: int) -> tuple[Span, ...]:
    """The column, and its levels if all of them are named."""
    levels = [span for span, (own, _) in levels_in(clause.sentence).items() if own == column]
    is_all = len({span.value for span in levels}) == len(clause.study.variable(column).levels)
    return (*(span for span in clause.sentence.of_kind("column") if span.value == column), *(levels if is_all else ()))


@frame()
def slopes_differ(clause: Clause) -> Frame | None:
    if not (found := first_found(clause.sentence, "terms_slopes_differ")) or not Terms.in_use(clause.study):
        return None
    if clause.sentence.numbers.keys() - set(found.numbers("count")):
        return None
    if (column := _grouping_meant(clause, found)) is None:
        return cannot("curves.which_groups", clause.sentence.extent) if "slopes" in found.match[0] else None
    if not (_is_grouping(clause.study, column) or has_few_values(clause.study, column)):
        return None  # of two amounts, it asks about their interaction
    levels = levels_in(clause.sentence).keys() - set(_mentions(clause, column))
    if levels and len(clause.study.variable(column).levels) != 2:
        return None  # two levels of several are another question, which the gate then declines
    others = [own for own in clause.sentence.columns if own not in (column, clause.study.y)]
    if len(others) == 1 and column in columns_in(found) and all(_is_grouping(clause.study, own) for own in others):
        command = CompareSlopes(others[0], effect_of=column)  # "does the effect of tension depend on wool?"
        return Frame((command,), (found.span(), *clause.sentence.of_kind("column")))
    return Frame((CompareSlopes(column),), (found.span(), *levels, *_mentions(clause, column)))


@frame()
def as_a_category(clause: Clause) -> Frame | None:
    if not (found := first_found(clause.sentence, "terms_category")):
        return None
    terms, claimed = starting_terms(clause, found.span())
    if terms is None or terms.y in (columns := columns_in(found)):
        return None
    for column in columns:
        terms = terms.using(column, Power(Input(column))) if found["number"] else terms.as_groups(column)
    return _changed(clause, terms, claimed)


def _transformed(found: Found, of: Expression) -> Power:
    if found["square"] or found["cube"] or found["squared"] or found["cubed"]:
        return Power(of, 2 if found["square"] or found["squared"] else 3)
    if found["reciprocal"]:
        return Power(Operation("/", ONE, of))
    return Power(Call("sqrt" if found["root"] else "log10" if found["ten"] else "log", of))


@frame(yields_to=("plot", "ask"))
def transforms(clause: Clause) -> Frame | None:
    """A power joins the plain term, and a logarithm or a root takes its place."""
    sentence = clause.sentence
    mentions = [found for found in each_found(sentence, "terms_transform") if _is_well_formed(found)]
    if not mentions or sentence.of_kind("chart") or first_found(sentence, "terms_no_transform"):
        return None
    without_words = [
        sentence.tokens[place].span
        for found in mentions
        for place in found.places()
        if sentence.tokens[place].column is None
    ]
    terms, claimed = starting_terms(clause, *without_words)
    if terms is None:
        return None
    is_dropped, is_added = (bool(first_found(sentence, name)) for name in ("terms_dropping", "terms_adding"))
    # "Use weight, weight squared and power" names a plain term beside them.
    plain = [span for span in sentence.of_kind("column") if sentence.before(span, "terms_and") and not is_dropped]
    is_added &= not (plain or first_found(sentence.without(without_words), "terms_roles"))  # they are all new
    operands = [(found, column) for found in mentions for column in _of(sentence, found, terms)]
    factors = [(column, _transformed(found, Input(column))) for found, column in operands]
    factors = [(column, factor) for column, factor in factors if not clause.study.variable(column).levels] or factors
    in_use = {factor for term in terms.terms for factor in term.factors}
    # To ask whether a term that is there is needed is to try the model without it.
    is_dropped |= bool(first_found(sentence, "terms_worth_it")) and all(factor in in_use for _, factor in factors)
    for column, factor in factors:
        if (changed := _with_transform(terms, column, factor, is_dropped, is_added)) is None:
            return None
        terms = changed
    if terms == Terms.in_use(clause.study) and sentence.of_kind("figure"):
        return None  # "the coefficient on log price" only names a term
    terms = terms.with_columns(
        [c for c in (int(str(span.value)) for span in plain) if c not in (terms.y, *terms.columns)]
    )
    return _changed(clause, terms, (*claimed, *plain, *(found.span() for found in mentions)))


def _of(sentence: Sentence, found: Found, terms: Terms) -> list[int]:
    if sentence.before(found.span(), "terms_before_a_noun") and "of" not in found.match[0].split():
        return columns_in(found)[:1]  # "use log dose and pH" leaves pH as it is
    is_of_all = found["both"] or found["every"]
    return columns_in(found) or ([*terms.columns, terms.y] if is_of_all else [terms.y] if found["response"] else [])


@frame()
def the_squared_term(clause: Clause) -> Frame | None:
    """Of a formula, where no column need be named. In the quadratic itself, it is a coefficient like any other."""
    sentence, terms = clause.sentence, Terms.in_use(clause.study)
    if not (found := first_found(sentence, "terms_the_square")) or not (terms and clause.study.model.formula):
        return None
    without = terms.keeping(lambda term: all(factor.power != 2 for factor in term.powers))
    if without == terms or sentence.columns:
        return None
    if dropping := first_found(sentence, "terms_dropping"):
        return _changed(clause, without, (found.span(), dropping.span()))
    return _changed(clause, without, (found.span(),)) if first_found(sentence, "terms_worth_it") else None


def _is_well_formed(found: Found) -> bool:
    """The number of "x ^ 2" must be its power, and that of "1 / x" one."""
    wanted = 2 if found["squared"] else 1 if found["reciprocal"] else 10
    return all(token.quantity.amount == wanted for place in found.places() if (token := found.tokens[place]).quantity)


def _with_transform(terms: Terms, column: int, factor: Power, is_dropped: bool, is_added: bool) -> Terms | None:
    if column == terms.y:
        scale = next((scale for scale in SCALES.values() if scale.of(Input(column)) == factor.expression), None)
        return replace(terms, scale=PLAIN if is_dropped else scale) if scale else None
    if is_dropped:
        smaller = terms.keeping(lambda term: factor not in term.factors)
        return smaller if column in smaller.columns else terms.using(column, Power(Input(column)))
    if factor.power > 1:
        return terms.adding(Term((Power(factor.base, power),)) for power in range(1, factor.power + 1))
    return terms.adding([Term((factor,))]) if is_added else terms.using(column, factor)


@frame(yields_to=("define",))
def interaction(clause: Clause) -> Frame | None:
    if not (found := first_found(clause.sentence, "terms_interaction")):
        return None
    terms, claimed = starting_terms(clause, found.span())
    if terms is None:
        return None
    columns = [column for column in columns_in(found) if column != terms.y]
    claimed += _methods(clause, "interaction")
    if len(columns) < 2:  # "add sleep and its interaction with hours"
        columns = [column for column in clause.sentence.columns if column != terms.y]
        claimed += tuple(clause.sentence.of_kind("column"))
        if len(columns) > 1 and not columns_in(found) and set(columns).isdisjoint(terms.columns):
            return cannot("terms.which_interaction", *claimed)
    if len(columns) == len(terms.columns) == 1 and columns != terms.columns:  # "an interaction with sex"
        columns = [*terms.columns, *columns]
    present = [term for term in terms.terms if len(term.inputs) > 1 and set(columns) <= set(term.inputs)]
    without = terms.keeping(lambda term: term not in present)
    if present and (asking := first_found(clause.sentence, "terms_worth_it")):
        return Frame((CompareWith(without.formula),), (*claimed, asking.span()))
    if first_found(clause.sentence, "terms_dropping"):
        return Frame((UseFormula(without.formula),), claimed)
    if len(columns := columns or terms.columns) < 2 or (len(columns) > 2 and not columns_in(found)):
        return cannot("terms.which_interaction", *claimed)
    for mention in filter(_is_well_formed, each_found(clause.sentence, "terms_transform")):
        for column in columns_in(mention)[:1]:  # "log dose, sex and their interaction"
            factor = _transformed(mention, Input(column))
            terms = _with_transform(terms, column, factor, is_dropped=False, is_added=False) or terms
            claimed += (mention.span(),)
    crossing = Terms.plain(clause.study, [], terms.y).terms
    for column in columns:
        crossing = (*crossing, *crossed(crossing, [Term((terms.factor_of(column),))]))
    return _changed(clause, terms.adding(crossing), claimed)


@frame()
def against_another(clause: Clause) -> Frame | None:
    """ "Is it better than just wt?", "do I need hp?", "would age help?"."""
    if not (found := first_found(clause.sentence, "terms_against")) or not (terms := Terms.in_use(clause.study)):
        return None
    named = [column for column in columns_in(found) if column != terms.y]
    if found["only"]:
        other = terms.without_columns([column for column in terms.columns if column not in named]).with_columns(named)
    else:
        other = terms.without_columns(named) if set(named) <= set(terms.columns) else terms.with_columns(named)
    if not named or not other.columns or other.terms == terms.terms:
        return None
    return Frame((CompareWith(other.formula),), (found.span(),))


@frame()
def some_together(clause: Clause) -> Frame | None:
    """ "Are drat and gear jointly significant?" is not the test of the whole model."""
    if not (found := first_found(clause.sentence, "terms_jointly")) or not (terms := Terms.in_use(clause.study)):
        return None
    named = columns_in(found)
    is_a_part = set(named) < set(terms.columns)
    return Frame((CompareWith(terms.without_columns(named).formula),), (found.span(),)) if is_a_part else None


@frame()
def intercepts_differ(clause: Clause) -> Frame | None:
    found = first_found(clause.sentence, "terms_intercepts_differ")
    return cannot("unanswered.intercepts", clause.sentence.extent) if found else None


@frame()
def if_it_were_added(clause: Clause) -> Frame | None:
    """ "Is sex significant?", of a column that the model lacks."""
    if not (found := first_found(clause.sentence, "terms_significant")) or not (terms := Terms.in_use(clause.study)):
        return None
    (column,) = columns_in(found)
    is_spare = column not in (terms.y, *terms.columns)
    return Frame((CompareWith(terms.with_columns([column]).formula),), (found.span(),)) if is_spare else None


@frame()
def without_the_logarithm(clause: Clause) -> Frame | None:
    found, terms = first_found(clause.sentence, "terms_the_log"), Terms.in_use(clause.study)
    if not (found and terms) or terms.scale == PLAIN:
        return None
    return Frame((UseFormula(replace(terms, scale=PLAIN).formula),), (found.span(),))


@frame()
def what_came_last(clause: Clause) -> Frame | None:
    """ "Is it needed?", "take it out again": the terms that were just added, or else the last predictor."""
    if not (found := first_found(clause.sentence, "terms_the_last")) or not (terms := Terms.in_use(clause.study)):
        return None
    before, after = clause.context.extended
    if after != terms.formula:
        if found["out"] or len(clause.study.xs) < 2:
            return None
        before = terms.without_columns(clause.study.xs[-1:]).formula
    return Frame((UseFormula(before) if found["out"] else CompareWith(before),), (found.span(),))


def _is_larger(formula: str, terms: Terms) -> bool:
    other = Terms.in_use(with_formula(terms.study, formula))
    return other is not None and len(other.terms) > len(terms.terms)


@frame()
def what_was_just_tried(clause: Clause) -> Frame | None:
    """ "Does flow add anything?", and then "put it in"."""
    if not (found := first_found(clause.sentence, "terms_take_it_on")) or not (terms := Terms.in_use(clause.study)):
        return None
    claimed = (found.span(), *_methods(clause, "interaction"))
    match clause.context.last_question:
        case (CompareWith(formula),) if _is_larger(formula, terms):
            return Frame((UseFormula(formula),), claimed)
        case (CompareSlopes(column, None),) if column != terms.y:
            return Frame((UseFormula(terms.for_each(column).formula),), claimed)
    return None


@frame()
def what_was_just_doubted(clause: Clause) -> Frame | None:
    """ "Do I need age?", and then "drop it"."""
    found, terms = first_found(clause.sentence, "terms_let_it_go"), Terms.in_use(clause.study)
    match clause.context.last_question:
        case (CompareWith(formula),) if found and terms and not _is_larger(formula, terms):
            return Frame((UseFormula(formula),), (found.span(),))
    return None


@frame()
def what_matters_most(clause: Clause) -> Frame | None:
    found = first_found(clause.sentence, "terms_importance")
    return Frame((RankPredictors(),), (found.span(),)) if found and not clause.sentence.numbers else None
