"""Fitting a curve to each group, and answering questions about a curve's unknowns."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from leastwise.document.parts import Part
from leastwise.infer.analysis import Analysis
from leastwise.infer.effects import term_tests
from leastwise.infer.levelling import best_levelling
from leastwise.infer.unknowns import Quantity, endings
from leastwise.render.curves import CurveTeller, UnknownWords
from leastwise.render.prose import describe_rows
from leastwise.render.typesetting import typeset_equation
from leastwise.render.voice import model_name, voice_of
from leastwise.toolbox import answers
from leastwise_assistant import commands
from leastwise_assistant.commands.curves import CompareCurves, Curve, DefineUnknowns, ShowEnd, ShowUnknowns, UseCurve
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.study import Study


def _under(study: Study, curve: Curve | None) -> Study:
    if curve is None:
        return study
    return replace(study, model=curve.model, xs=curve.xs, asked=study.asked if curve.xs == study.xs else ())


def _take_up(turn: Turn, study: Study) -> None:
    if study.xs != turn.study.xs:
        turn.note(last_asked=(), last_was=None, begun_rows=())
    turn.study = study


@handler
def use_curve(turn: Turn, command: UseCurve) -> None:
    _take_up(turn, _under(turn.study, command.curve))
    turn.do(commands.UseModel(command.curve.model))


def _answer(turn: Turn, study: Study, parts: Sequence[Part]) -> None:
    """The answer, then which curve it came from if that is a new one, and the warnings about it."""
    analysis, told = study.analysis(), list(parts)
    result = answers.fit_result(analysis)
    is_new = (study.model, study.xs) != (turn.study.model, turn.study.xs)
    if is_new and not analysis.fit.is_poorly_determined(analysis.confidence):
        _take_up(turn, study)
        told.append(turn.words("curves.from" if turn.is_trial else "curves.for_that", model=analysis.fit))
        told += [] if analysis.fit.labels else [typeset_equation(voice_of(analysis.fit))]
    elif is_new:
        told.append(turn.words("curves.tried", model=analysis.fit))
    told += describe_rows(analysis, voice_of(analysis.fit))
    is_first = study.recent.cautioned is not analysis
    notices = [notice for notice in result.findings if is_first or notice.severity == "warning"]
    turn.show("fit", *told, *notices, data=result.model_dump())
    study.recent.cautioned = analysis
    turn.note(entering=False)


def _teller(turn: Turn, analysis: Analysis) -> CurveTeller:
    return CurveTeller(analysis, voice_of(analysis.fit, turn.rounding))


@handler
def show_unknowns(turn: Turn, command: ShowUnknowns) -> None:
    study = _under(turn.study, command.curve)
    teller = _teller(turn, study.analysis())
    if teller.fit.labels:
        _answer(turn, study, [turn.words("curves.by_group", name=teller.grouping), teller.table(command.names)])
    else:
        asked = [quantity for name in command.names for quantity in teller.quantities if quantity.name == name]
        _answer(turn, study, [" ".join(_told(turn, teller, quantity) for quantity in asked)])


def _told(turn: Turn, teller: CurveTeller, quantity: Quantity) -> str:
    name, meaning, ends = quantity.name, teller.meaning(quantity.name), quantity.ends or ()
    key = "open" if quantity.is_open else "explained" if meaning else "value"
    key = "fixed" if quantity.is_fixed else f"{key}_ranged" if any(end is not None for end in ends) else key
    facts = {"value": teller.amount(name, quantity.value), "range": teller.range(quantity), "meaning": meaning}
    return turn.words(f"curves.{key}", name=teller.words_for(name).spoken, level=turn.study.confidence, **facts)


@handler
def define_unknowns(turn: Turn, command: DefineUnknowns) -> None:
    x, y = (turn.study.amounts(place) for place in (turn.study.xs[0], turn.study.chosen[-1]))
    for name in command.names:
        words = UnknownWords(command.model, name)
        meaning = words.meaning(x.label, y.label, x.at(Fraction(0)))
        text = turn.words("curves.definition", name=words.spoken, model=model_name(command.model), meaning=meaning)
        turn.show("definition", text, data={"term": words.label})


@handler
def show_end(turn: Turn, command: ShowEnd) -> None:
    study = _under(turn.study, command.curve)
    if not (ends := endings(study.analysis().fit, study.confidence)):
        study = replace(study, model=best_levelling(study.dataset(), study.model.weights, study.confidence))
        ends = endings(study.analysis().fit, study.confidence)
    teller = _teller(turn, study.analysis())
    _answer(turn, study, [" ".join(_ending(teller, end) for end in ends) or turn.words("curves.end_open")])


def _ending(teller: CurveTeller, end: Quantity) -> str:
    low, high = end.ends or (None, None)
    span = None if low is None or high is None else teller.y.between(low, high)
    key = ("end_open" if end.is_open else "end") + ("_of_group" if end.group else "")
    key += "_ranged" if span and not end.is_open else ""
    facts = {"group": teller.group_name(end.group), "value": end.value, "level": teller.analysis.confidence}
    return teller.voice.say(f"dialogue.curves.{key}", range=span, **facts)


@handler
def compare_curves(turn: Turn, command: CompareCurves) -> None:
    study = _under(turn.study, command.curve)
    teller = _teller(turn, study.analysis())
    ps = {term.unknown: test.p for term, test in term_tests(teller.fit).items()}
    told = [
        turn.words(
            "curves.differs" if p <= 1 - study.confidence else "curves.alike",
            name=teller.words_for(name).label,
            grouping=teller.grouping,
            p=p,
        )
        for name in command.names
        if (p := ps.get(teller.source_of(name), ps[""] if len(ps) == 1 else None)) is not None
    ]
    verdict = " ".join(told or teller.differences()) or turn.words("curves.no_test")
    _answer(turn, study, [verdict, teller.table(command.names)])
