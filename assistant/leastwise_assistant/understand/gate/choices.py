"""Whether a new model or filter does with each column what the words call for."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from leastwise.formula.filters import rows_where
from leastwise.formula.functions import LOGARITHMS
from leastwise.formula.parsing import bound, parse
from leastwise.formula.rows_aside import conditions_in
from leastwise.formula.tree import ONE, ZERO, Call, Expression, Operation, inputs_of, nodes
from leastwise.model.choice import FAMILIES, Model
from leastwise.problems import LeastwiseError
from leastwise_assistant.commands import Reading, Swap, UseColumns, UseModel, deeds
from leastwise_assistant.commands.terms import Among, UseFormula, UseRows
from leastwise_assistant.study import Study
from leastwise_assistant.understand.gate.kinds import steps_of
from leastwise_assistant.understand.hearing.chances import chances_of
from leastwise_assistant.understand.hearing.script import Place
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.levels import levels_in


class Claim(NamedTuple):
    """What a reading takes to be so, of a column, of some words, or with no place of the whole request."""

    output: str
    place: Place
    holds: bool


def _parsed(text: str, study: Study) -> Expression:
    return bound(parse(text, study.variables), study.xs[0], study.y)


def _of_terms(study: Study, predictors: set[int], logged: set[int], interact: bool, constant: bool) -> Iterator[Claim]:
    yield Claim("formula.interaction", None, interact)
    yield Claim("formula.origin", None, not constant)
    for column in range(len(study.columns)):
        yield Claim("column.predictor", column, column in predictors)
        yield Claim("column.logged", column, column in logged)


def claims_of_formula(text: str, study: Study) -> Iterator[Claim]:
    formula = _parsed(text, study)
    if not (isinstance(formula, Operation) and formula.sign == "~"):
        return
    logs = (node for node in nodes(formula) if isinstance(node, Call) and node.function in LOGARITHMS)
    steps = [node for node in nodes(formula.right) if isinstance(node, Operation)]
    interact = any(step.sign in "*:" and len(inputs_of(step)) > 1 for step in steps)
    lacks_a_constant = any((step.sign, step.right) == ("-", ONE) or ZERO in (step.left, step.right) for step in steps)
    logged = {column for log in logs for column in inputs_of(log)}
    yield from _of_terms(study, set(inputs_of(formula.right)), logged, interact, not lacks_a_constant)


def claims_of_model(model: Model, xs: tuple[int, ...], y: int | None, study: Study) -> Iterator[Claim]:
    if (family := FAMILIES.get(model.name)) and not family.equation and y is not None:
        logged = {*(xs if family.of_x else ()), *([y] if family.scale == "log" else ())}
        yield from _of_terms(study, set(xs), logged, False, model.intercept)


def _of_condition(condition: str, column: int, clause: Clause) -> Iterator[Claim]:
    """Which way round it is."""
    series, kept = clause.study.columns[column], rows_where(condition, clause.study.columns)
    if series.variable.levels:
        named = {span: level for span, (own, level) in levels_in(clause.sentence).items() if own == column}
        for span, level in named.items():
            yield Claim("level.kept", span, bool(kept[series.rows_holding(Fraction(level))].any()))
    else:
        for end, value in {"lowest": series.known.low, "highest": series.known.high}.items():
            yield Claim(f"column.keeps_{end}", column, bool(kept[series.rows_holding(value)].any()))


def claims_of_filter(where: str, clause: Clause) -> Iterator[Claim]:
    """None where rows are picked by their numbers, which may stand for any column."""
    study = clause.study
    columns = {condition: inputs_of(_parsed(condition, study)) for condition in conditions_in(where)}
    if not all(columns.values()):
        return
    for column in range(len(study.columns)):
        conditions = [condition for condition in columns if column in columns[condition]]
        yield Claim("column.filtered", column, bool(conditions))
        if conditions and all(columns[condition] == [column] for condition in conditions):
            yield from _of_condition(" and ".join(conditions), column, clause)


def _claims_of_terms(commands: Reading, study: Study) -> Iterator[Claim]:
    """Only of a step away from the plain line, since the network is not shown the model in use."""
    if len(study.xs) > 1 or study.model_in_use != Model.of("linear"):
        return
    xs, y, model = study.xs, study.y, study.model
    for command in commands:
        match command:
            case UseFormula(formula):
                yield from claims_of_formula(formula, study)
                return
            case UseColumns():
                xs, y = command.xs, command.y
            case Swap():
                return
            case UseModel():
                model = command.model
    if y == study.y and (xs, model) != (study.xs, study.model):
        yield from claims_of_model(model, xs, y, study)


def _doubt_of(claim: Claim, clause: Clause) -> float:
    return abs(claim.holds - chances_of(clause, claim.place).get(claim.output, claim.holds))


def _doubt_of_its_way(claims: list[Claim], clause: Clause) -> float:
    """That a filter on one column keeps just the rows that it should leave out. Nothing finer is heard well enough."""
    filtered = [claim for claim in claims if claim.output == "column.filtered" and claim.holds]
    ways = [_doubt_of(claim, clause) for claim in claims if claim.output != "column.filtered"]
    return min(1 - _doubt_of(filtered[0], clause), *ways) if len(filtered) == 1 and ways else 0


def doubt_of_choices(clause: Clause, reading: Reading) -> float:
    """The chance that one is mistaken."""
    where = " and ".join(step.where for step in steps_of(reading) if isinstance(step, UseRows | Among) and step.where)
    try:
        doubts = [_doubt_of(claim, clause) for claim in _claims_of_terms(deeds(reading), clause.study)]
        return max([_doubt_of_its_way([*claims_of_filter(where, clause)], clause) if where else 0, *doubts])
    except LeastwiseError:
        return 0  # carrying it out will say what is wrong
