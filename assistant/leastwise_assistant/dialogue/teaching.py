"""Terms, derivations, and guessing the line."""

from dataclasses import replace

from leastwise.document.parts import Equation, Walkthrough
from leastwise.figures.practice import squared_error
from leastwise.figures.request import Request
from leastwise.fitting.linear import LinearFit
from leastwise.model.choice import LINE
from leastwise.problems import LeastwiseError
from leastwise.render.equation import line_text
from leastwise.render.plots import guess_scene
from leastwise.render.typesetting import typeset_equation
from leastwise.render.voice import voice_of
from leastwise.toolbox import answers
from leastwise_assistant import commands
from leastwise_assistant.commands.figures import DefineFigure, ShowWorking
from leastwise_assistant.dialogue.figures import remember
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.study import Study
from leastwise_prompts import lookup


@handler
def define(turn: Turn, command: commands.Define) -> None:
    entry = lookup(f"glossary.{command.term}")
    if "figure" in entry:
        turn.do(DefineFigure(entry["figure"]))
    else:
        turn.show("definition", entry["meaning"], data={"term": entry["name"]})


@handler
def derive(turn: Turn, command: commands.Derive) -> None:
    if turn.context.homework.known_in(turn.study) and not command.model:
        turn.do(ShowWorking((Request("equation"),), in_full=True))
        return
    study = replace(turn.study, model=command.model or turn.study.model)
    analysis = study.analysis() if study.size > study.model.degree else None
    result, steps = answers.derivation_result(study.model, analysis, study.lettering)
    turn.show("derivation", Walkthrough(steps), *result.findings, data=result.model_dump())
    remember(turn, explained=())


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
        turn.show("text", turn.words(f"guess.{key}", best=fit.squared_error, extra=extra), typeset_equation(voice))
        turn.note(guess_error=None, guessing=False)
    elif command.line:
        turn.say("guess.again")
    else:
        turn.cues.guess = fit
        turn.say("guess.start")
        turn.note(guess_error=None, guessing=True, entering=False)
        remember(turn, quiz=None)
