"""Using some of the rows: until further notice, or for one answer."""

from dataclasses import replace

from leastwise.formula.filters import rows_where
from leastwise_assistant import commands
from leastwise_assistant.commands.context import Job
from leastwise_assistant.commands.terms import Among, CountRows, UseRows
from leastwise_assistant.dialogue.supposing import keep_aside, try_on
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.row_filter import conditions_of, joined, narrowed
from leastwise_assistant.study import Study
from leastwise_assistant.terms import Terms, with_formula


def _filtered(study: Study, where: str, leaves_out: bool = False) -> tuple[Study, list[str]]:
    """Also the predictors that had to go, since only one of their groups is left."""
    study = replace(study, where=narrowed(study, where, leaves_out))
    if not study.has_roles:
        return study, []
    data = study.dataset()
    fixed = [place for place, x in zip(study.xs, data.xs, strict=True) if data.n and not x.span]
    if not fixed or len(fixed) == len(study.xs):
        return study, []
    names = [study.variable(place).label for place in fixed]
    if terms := Terms.in_use(study):
        return with_formula(study, terms.without_columns(fixed).formula), names
    if study.model.formula:
        return study, []
    return replace(study, xs=tuple(x for x in study.xs if x not in fixed), asked=()), names


def _with_roles(study: Study, command: UseRows) -> Study:
    if command.y is None or (command.xs, command.y) == (study.xs, study.y):
        return study
    return with_formula(study, Terms.plain(study, command.xs, command.y).formula)


def _count(study: Study, where: str) -> int:
    return int(rows_where(where, study.columns, next(iter(study.xs), None), study.y).sum())


def _job(study: Study) -> Job:
    return study.xs, study.y, study.model


def _bring_groups_back(turn: Turn) -> None:
    """What a filter took out of the model returns when the filter changes, unless the model has changed since."""
    if (simplified := turn.context.simplified) and simplified[1] == _job(turn.study):
        xs, _, model = simplified[0]
        turn.study = replace(turn.study, xs=xs, model=model, asked=())
    turn.note(simplified=None)


@handler
def use_rows(turn: Turn, command: UseRows) -> None:
    _bring_groups_back(turn)
    if command.where is None:
        turn.study = replace(turn.study, where=None)
        turn.say("rows.all_left" if turn.study.removed_rows else "rows.all", n=turn.study.size)
    else:
        study = replace(turn.study, where=None) if command.stands_alone else turn.study
        whole = _with_roles(study, command)
        study, fixed = _filtered(whole, command.where, command.leaves_out)
        turn.study = study
        turn.say("rows.some", where=study.where, count=_count(study, study.where or ""), n=study.size)
        if fixed:
            turn.say("rows.one_group", names=fixed)
            turn.note(simplified=(_job(whole), _job(study)))
    if turn.study.has_roles:
        turn.do(commands.Show("fit"))


@handler
def among(turn: Turn, command: Among) -> None:
    study, fixed = _filtered(turn.study, command.where)
    trial = try_on(turn, study)
    # A case has a value for each of the study's predictors, and so cannot do without one.
    lacks_a_value = fixed and any(isinstance(deed, commands.Ask) for deed in commands.deeds(command.reading))
    if not lacks_a_value:
        trial.do(*command.reading)
    if lacks_a_value or isinstance(trial.context.pending, commands.AskCase):
        turn.do(commands.Unanswered((commands.Tell("unanswered.whole_case"),)))
        return
    turn.say("supposing", action=turn.words("rows.among", where=command.where))
    turn.blocks += trial.blocks
    keep_aside(turn, trial)
    turn.note(homework=trial.context.homework, entering=False)


@handler
def count_rows(turn: Turn, command: CountRows) -> None:
    study = turn.study
    if where := joined([*conditions_of(study), *filter(None, [command.where])]):
        turn.say("rows.counted", where=where, count=_count(study, where), n=study.size)
    else:
        turn.say("rows.in_all", n=study.size)
