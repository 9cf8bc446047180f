"""Derivations, homework without the data, and the two ways to practise."""

from dataclasses import replace
from fractions import Fraction

from leastwise.document.numbers import in_full, number
from leastwise.document.parts import Equation, Walkthrough
from leastwise.figures.practice import quiz_items, squared_error
from leastwise.figures.summary import line_from
from leastwise.fitting.linear import LinearFit
from leastwise.model.choice import LINE
from leastwise.problems import LeastwiseError
from leastwise.render.equation import line_text
from leastwise.render.plots import guess_scene
from leastwise.render.voice import voice_of
from leastwise.toolbox import answers
from leastwise.toolbox.results import DerivationResult
from leastwise_assistant import commands
from leastwise_assistant.dialogue.editing import rows_table
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.study import Study
from leastwise_prompts import say

_MOST_QUIZ_ROWS = 30
_TRIES = 3


@handler
def derive(turn: Turn, command: commands.Derive) -> None:
    study = replace(turn.study, model=command.model or turn.study.model)
    if turn.context.summary and not study.size and not command.model:
        turn.do(commands.FromSummary(turn.context.summary))
        return
    if command.topic == "fit":
        analysis = study.analysis() if study.size > study.model.degree else None
        result, steps = answers.derivation_result(study.model, analysis, study.lettering)
    else:
        from leastwise.algebra.working import Working

        analysis = study.analysis()
        steps = Working(analysis, study.lettering).steps(command.topic, _case(turn, command))
        findings = answers.worded(analysis.findings, voice_of(analysis.fit))
        result = DerivationResult(summary=turn.words("working"), findings=findings, steps=answers.step_records(steps))
    turn.show("derivation", Walkthrough(steps), *result.findings, data=result.model_dump())


def _case(turn: Turn, command: commands.Derive) -> tuple[Fraction, ...]:
    """The case that was named, else the last one asked about, else the first row."""
    data, asked = turn.study.dataset(), turn.study.asked
    if len(command.case) == len(data.xs):
        return tuple(value - variable.origin for value, variable in zip(command.case, data.x_variables, strict=True))
    return (turn.study.estimates(asked[-1])[0].case if asked else ()) or data.case(0)


@handler
def from_summary(turn: Turn, command: commands.FromSummary) -> None:
    is_new = command.given != turn.context.summary
    turn.note(summary=command.given)
    try:
        line = line_from(command.given)
    except LeastwiseError as problem:
        if problem.reason != "summary_lacks":
            raise
        turn.show("text", problem.message("chat"))
        return
    result, steps = answers.summary_result(line, command.at, turn.study.lettering)
    if is_new or not (command.at or command.targets):
        turn.show("derivation", Walkthrough(steps), data=result.model_dump())
    paragraphs = answers.describe_summary(line, command.at)[1]
    for y in command.targets:
        figures = {"x": line.solve(y), "y": y, "constant": line.constant, "slope": line.slope}
        paragraphs.append(say("derivation.summary.solved", **{name: number(v, 7) for name, v in figures.items()}))
    turn.show("estimates" if command.at else "fit", *paragraphs, *result.findings, data=result.model_dump())


def line_fit(study: Study) -> LinearFit:
    if len(study.xs) > 1:
        raise LeastwiseError("invalid_arguments", "practice_needs_one")
    fit = replace(study, model=LINE).analysis().fit
    if not isinstance(fit, LinearFit) or fit.labels:
        raise LeastwiseError("invalid_arguments", "practice_needs_one")
    return fit


@handler
def guess(turn: Turn, command: commands.Guess) -> None:
    fit = line_fit(turn.study)
    voice, last = voice_of(fit), turn.context.guess_error
    if command.line:
        error = squared_error(fit, *command.line)
        trend = "first" if last is None else "better" if error < last else "worse" if error > last else "same"
        equation = Equation(f"{voice.y.symbol} = {line_text(*command.line, voice.x.symbol)}")
        verdict = turn.words(f"guess.{trend}", error=error, last=last)
        turn.show("plot", equation, guess_scene(fit.data, *command.line), verdict)
        turn.note(guess_error=(last := error), guessing=True, entering=False)
    if command.reveal or (command.line and last == fit.squared_error):
        key = "only_best" if last is None else "perfect" if last == fit.squared_error else "compared"
        extra = (last or 0) - fit.squared_error
        turn.show("text", turn.words(f"guess.{key}", best=fit.squared_error, extra=extra), Equation(voice.equation))
        turn.note(guess_error=None, guessing=False)
    elif command.line:
        turn.say("guess.again")
    else:
        turn.cues.guess = fit
        turn.say("guess.start")
        turn.note(guess_error=None, guessing=True, entering=False, quiz_item=None)


@handler
def quiz(turn: Turn, command: commands.Quiz) -> None:
    if command.move == "stop":
        turn.note(quiz_item=None)
        turn.say("quiz.stopped")
        return
    fit = line_fit(turn.study)
    if fit.n > _MOST_QUIZ_ROWS or fit.data.x_variable.kind in ("date", "month_year"):
        raise LeastwiseError("invalid_arguments", "no_quiz", most=_MOST_QUIZ_ROWS)
    items, place = quiz_items(fit), turn.context.quiz_item
    if command.move == "start" or place is None:
        turn.show(
            "table", turn.words("quiz.start", n=fit.n), rows_table(turn.study, range(turn.study.size), abridge=False)
        )
        turn.note(quiz_item=0, quiz_tries=0, begun_rows=(), entering=False, guessing=False)
        return
    item = items[place]
    if command.move == "hint":
        turn.say(f"quiz.hints.{item.name}")
        return
    verdict = "skipped" if command.move == "skip" else item.judge(command.answer)
    if verdict not in ("right", "skipped"):
        turn.say(f"quiz.slips.{verdict}", hint=turn.words(f"quiz.hints.{item.name}"))
        turn.note(quiz_tries=turn.context.quiz_tries + 1)
        if turn.context.quiz_tries < _TRIES:
            return
    shown = in_full(item.value) if item.is_total else number(item.value, 6)
    turn.say("quiz.right" if verdict == "right" else "quiz.told", value=shown)
    turn.note(quiz_item=place + 1 if place + 1 < len(items) else None, quiz_tries=0)
    if turn.context.quiz_item is None:
        turn.show("text", turn.words("quiz.end"), Equation(voice_of(fit).equation))
