"""What holds for one answer alone: other rows, another model, a confidence level, a rounding."""

from collections.abc import Sequence
from dataclasses import replace

from leastwise.data.table import Series
from leastwise.render.voice import model_name
from leastwise.toolbox.inputs import confidence_of
from leastwise_assistant import commands
from leastwise_assistant.blocks import Cues
from leastwise_assistant.commands.parts import Diluted
from leastwise_assistant.dialogue.editing import check_row
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.kept import AskedAside
from leastwise_assistant.study import Study
from leastwise_prompts import listing

_MOST_LISTED = 6


def _leaving_out(turn: Turn, rows: Sequence[int]) -> str:
    if len(rows) > _MOST_LISTED:
        return turn.words("actions.keep", kept=turn.study.size - len(rows), n=turn.study.size)
    return turn.words(
        "actions.leave_out" if len(rows) == 1 else "actions.leave_out_several", rows=[r + 1 for r in rows]
    )


def try_on(turn: Turn, study: Study) -> Turn:
    """A turn on a copy of the study, which starts with no figures so that those asked of it can be told apart."""
    copy = replace(study, figures=(), extras=())
    return replace(turn, study=copy, blocks=[], is_trial=True)


def keep_aside(turn: Turn, trial: Turn) -> None:
    """For the report."""
    tried, last = trial.study, trial.context.last_asked
    asked = () if last is turn.context.last_asked else last
    asides = [extra.wanted for extra in tried.extras if isinstance(extra.wanted, AskedAside)]
    if tried.figures or asked:
        asides.append(AskedAside(tried.xs, tried.model, tried.where, tried.rows_ignored, tried.figures, asked))
    for aside in asides:
        turn.study = turn.study.with_extra(aside)


@handler
def suppose(turn: Turn, command: commands.Suppose) -> None:
    study, actions = replace(turn.study, model=command.model or turn.study.model), []
    if command.model:
        actions.append(turn.words("actions.model", model=model_name(command.model)))
    if rows := command.rows_left_out:
        check_row(study, max(rows))
        study = replace(study, rows_ignored=(*study.rows_ignored, *rows))
        actions.append(_leaving_out(turn, rows))
    if command.row_added:
        cells = zip(study.chosen, command.row_added, strict=True)
        study = study.with_rows_added({place: Series.of(study.variable(place), [value]) for place, value in cells})
        actions.append(turn.words("actions.include", values=replace(turn, study=study).describe_row(study.size - 1)))
    trial = replace(try_on(turn, study), cues=Cues())
    trial.do(*command.reading)
    if isinstance(trial.context.pending, commands.AskCase):
        turn.do(commands.Unanswered((commands.Tell("unanswered.whole_case"),)))
        return
    turn.say("supposing", action=listing(actions))
    turn.blocks += trial.blocks
    if not command.row_added:  # a made-up row has no place in a report
        keep_aside(turn, trial)
    turn.note(homework=trial.context.homework, entering=False)


@handler
def at_level(turn: Turn, command: commands.AtLevel) -> None:
    usual = turn.study.confidence
    turn.study = replace(turn.study, confidence=confidence_of(command.confidence))
    turn.do(*command.reading)
    turn.study = replace(turn.study, confidence=usual)


@handler
def rounded(turn: Turn, command: commands.Rounded) -> None:
    usual, turn.rounding = turn.rounding, command.rounding
    turn.do(*command.reading)
    turn.rounding = usual


@handler
def quietly(turn: Turn, command: commands.Quietly) -> None:
    said = len(turn.blocks)
    turn.do(*command.reading)
    turn.blocks[said:] = [block for block in turn.blocks[said:] if block.kind != "fit"]


@handler
def diluted(turn: Turn, command: Diluted) -> None:
    turn.do(*command.reading)
    amounts = turn.study.amounts(turn.study.xs[0])
    for estimate in (one for asked in turn.context.last_asked for one in turn.study.estimates(asked) if one.case):
        original = estimate.case[0] * command.times
        turn.say("undiluted", times=command.times, value=amounts.to_four_digits(original).amount(original))
