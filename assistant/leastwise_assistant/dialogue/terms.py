"""Formulas and weights, and questions about the model's terms."""

from dataclasses import replace

from leastwise.document.numbers import percent
from leastwise.document.table import TextTable
from leastwise.infer.compare import terms_lacking
from leastwise.infer.effects import Test, joint_test, predictor_test
from leastwise.infer.weighting import best_weights
from leastwise.model.choice import LINE
from leastwise.model.terms import Term, crossed, grouping_of
from leastwise.problems import LeastwiseError
from leastwise.render.cells import p_cell, shown
from leastwise.render.meaning import describe_meaning
from leastwise.render.voice import voice_of
from leastwise_assistant import commands
from leastwise_assistant.commands.terms import (
    CompareSlopes,
    CompareWith,
    RankPredictors,
    ShowGroupMeans,
    UseBestWeights,
    UseFormula,
    UseWeights,
)
from leastwise_assistant.dialogue.answering import show_comparison
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.study import Study
from leastwise_assistant.terms import Terms, with_formula
from leastwise_prompts import lookup


@handler
def use_formula(turn: Turn, command: UseFormula) -> None:
    before = Terms.in_use(turn.study)
    turn.study = with_formula(turn.study, command.formula)
    if before and (after := Terms.in_use(turn.study)) and len(before.terms) < len(after.terms):
        turn.note(extended=(before.formula, after.formula))
    turn.note(last_asked=(), last_was=None, begun_rows=())
    if turn.context.entering and turn.study.size < 2:
        turn.say("model_later", model=turn.study)
        return
    turn.study.analysis()
    turn.say("roles")
    turn.do(commands.Show("fit"))


@handler
def use_weights(turn: Turn, command: UseWeights) -> None:
    turn.study = replace(turn.study, model=replace(command.model or turn.study.model, weights=command.rule))
    turn.study.analysis()
    if command.rule is None:
        turn.say("terms.unweighted")
    turn.do(commands.Show("fit"))


@handler
def use_best_weights(turn: Turn, command: UseBestWeights) -> None:
    unweighted = replace(turn.study, model=replace(command.model or turn.study.model, weights=None))
    if (rule := best_weights(unweighted.analysis().fit)) is None:
        turn.do(commands.Unanswered((commands.Tell("terms.no_best_weights"),)))
        return
    turn.say("terms.best_weights", rule=rule)
    turn.do(UseWeights(rule, command.model))


def _terms_in_use(study: Study) -> Terms:
    study.analysis()
    if (terms := Terms.in_use(study)) is None:
        raise LeastwiseError("invalid_arguments", "no_terms")
    return terms


def _test_facts(test: Test, df: int) -> dict[str, object]:
    if test.f is None:
        raise LeastwiseError("invalid_arguments", "no_scatter_left")
    return {"f": test.f, "terms": test.df, "df": df, "p": test.p}


def _effects_to_compare(terms: Terms, command: CompareSlopes) -> list[Term]:
    """The named predictor's terms; otherwise the numbers', or failing those the other categories'."""
    if command.effect_of is not None:
        terms = terms.with_columns([command.effect_of]).keeping(lambda term: term.inputs == [command.effect_of])
    others = [term for term in terms.terms if term.factors and command.column not in term.inputs]
    if not others:
        raise LeastwiseError("invalid_arguments", "no_slopes")
    return [term for term in others if not term.groupings] or others


@handler
def compare_slopes(turn: Turn, command: CompareSlopes) -> None:
    terms = _terms_in_use(turn.study).as_groups(command.column)
    effects = _effects_to_compare(terms, command)
    crossings = crossed(effects, [Term((terms.factor_of(command.column),))])
    trial = with_formula(turn.study, terms.adding([*effects, *crossings]).formula)
    analysis, place = trial.analysis(), trial.xs.index(command.column)
    fit, others = analysis.fit, dict.fromkeys(column for term in effects for column in term.inputs)
    partners = {trial.xs.index(column) for column in others}
    shared = [i for i, term in enumerate(fit.terms) if place in term.inputs and partners & set(term.inputs)]
    facts = _test_facts(test := joint_test(fit, shared), fit.df)
    kind = "slopes" if command.effect_of is None and all(term.powers for term in effects) else "effects"
    verdict = "differ" if (test.p or 0) <= 1 - analysis.confidence else "alike"
    names = {"name": trial.variable(command.column).label, "others": [trial.variable(other).label for other in others]}
    answer = turn.words(f"terms.{kind}_{verdict}", **names, **facts)
    _, *equations = describe_meaning(analysis, voice_of(fit))
    turn.show("table", answer, *equations)


@handler
def compare_with(turn: Turn, command: CompareWith) -> None:
    own, other = _terms_in_use(turn.study), with_formula(turn.study, command.formula)
    if len(_terms_in_use(other).terms) > len(own.terms):
        analysis, smaller = other.analysis(), own.formula
        turn.say("terms.larger", formula=command.formula)
    else:
        analysis, smaller = turn.study.analysis(), command.formula
    show_comparison(turn, analysis, analysis.against(terms_lacking(analysis.fit, smaller)))


@handler
def rank_predictors(turn: Turn, command: RankPredictors) -> None:
    """By what each adds once all the others are in, which no change of units can alter."""
    _terms_in_use(turn.study)
    fit = turn.study.analysis().fit
    tests = {
        variable.label: test
        for place, variable in enumerate(fit.data.x_variables)
        if (test := predictor_test(fit, place))
    }
    if len(tests) < 2 or not fit.variation:
        raise LeastwiseError("invalid_arguments", "one_to_rank")
    ranked = sorted(tests.items(), key=lambda pair: -pair[1].gain)
    rows = [[name, percent(test.gain / fit.variation), shown(test.f), p_cell(test.p)] for name, test in ranked]
    (first, best), *_ = ranked
    answer = turn.words("terms.ranked", name=first, share=best.gain / fit.variation)
    turn.show("table", answer, TextTable(lookup("dialogue.terms.ranks"), rows), turn.words("terms.ranking"))


@handler
def show_group_means(turn: Turn, command: ShowGroupMeans) -> None:
    terms = Terms.plain(turn.study, [], command.y)
    for column in command.groups:
        terms = terms.as_groups(column).adding(
            crossed(terms.terms, [Term((grouping_of(column, turn.study.variables),))])
        )
    analysis = with_formula(replace(turn.study, y=command.y, model=LINE), terms.formula).analysis()
    turn.show("table", *reversed(describe_meaning(analysis, voice_of(analysis.fit, turn.rounding))))
