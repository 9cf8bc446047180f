"""Using some of the rows: until further notice, or for one answer."""

from contextlib import suppress
from dataclasses import replace

from leastwise.formula.filters import rows_where
from leastwise.formula.parsing import parse
from leastwise.formula.tree import inputs_of, unknowns_of
from leastwise.problems import LeastwiseError
from leastwise_assistant import commands
from leastwise_assistant.commands.terms import Among, UseRows
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.study import Study
from leastwise_assistant.terms import Terms, with_formula


def _subjects(where: str, study: Study) -> set[int | str]:
    condition = parse(where, study.variables)
    return {*inputs_of(condition), *unknowns_of(condition)}


def _narrowed(study: Study, where: str) -> str:
    """A new condition replaces those on the same columns, and joins the others. One that leaves out only joins."""
    conditions = [study.where] if study.where else []
    if study.where and " or " not in study.where:
        with suppress(LeastwiseError):
            conditions = [part for part in study.where.split(" and ") if _subjects(part, study)]
    leaves_out = where.startswith("not (") or " != " in where or " not in " in where
    others = [part for part in conditions if part != where]
    kept = [part for part in others if leaves_out or not _subjects(part, study) & _subjects(where, study)]
    return " and ".join(f"({part})" if kept and " or " in part else part for part in [*kept, where])


def _filtered(study: Study, where: str) -> tuple[Study, list[str]]:
    """Also the predictors that had to go, since only one of their groups is left."""
    study = replace(study, where=_narrowed(study, where))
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


@handler
def use_rows(turn: Turn, command: UseRows) -> None:
    if command.where is None:
        turn.study = replace(turn.study, where=None)
        turn.say("rows.all", n=turn.study.size)
    else:
        study = replace(turn.study, where=None) if command.stands_alone else turn.study
        turn.study, fixed = _filtered(_with_roles(study, command), command.where)
        study = turn.study
        count = int(rows_where(study.where or "", study.columns, next(iter(study.xs), None), study.y).sum())
        turn.say("rows.some", where=study.where, count=count, n=study.size)
        if fixed:
            turn.say("rows.one_group", names=fixed)
    if turn.study.has_roles:
        turn.do(commands.Show("fit"))


@handler
def among(turn: Turn, command: Among) -> None:
    study, fixed = _filtered(turn.study, command.where)
    trial = replace(turn, study=study, blocks=[], is_trial=True)
    # A case has a value for each of the study's predictors, and so cannot do without one.
    lacks_a_value = fixed and any(isinstance(deed, commands.Ask) for deed in commands.deeds(command.reading))
    if not lacks_a_value:
        trial.do(*command.reading)
    if lacks_a_value or isinstance(trial.context.pending, commands.AskCase):
        turn.do(commands.Unanswered((commands.Tell("unanswered.whole_case"),)))
        return
    turn.say("supposing", action=turn.words("rows.among", where=command.where))
    turn.blocks += trial.blocks
    turn.note(homework=trial.context.homework, entering=False)
