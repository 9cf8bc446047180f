"""Columns made from others: by arithmetic, in another unit, or by stacking replicates."""

from dataclasses import replace
from fractions import Fraction

from leastwise.data.column import Column
from leastwise.data.units import Unit, conversion
from leastwise.formula.columns import without_offset
from leastwise.formula.computed import defined, stacked
from leastwise.formula.parsing import parse
from leastwise.formula.tree import inputs_of
from leastwise.model.choice import Model
from leastwise.problems import LeastwiseError
from leastwise_assistant import commands
from leastwise_assistant.commands.terms import Compute, Convert, Rescale, Stack
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.study import Study

_FROM_KELVINS = {
    "kelvin": (Fraction(1), Fraction(0)),
    "celsius": (Fraction(1), Fraction("-273.15")),
    "fahrenheit": (Fraction(9, 5), Fraction("-459.67")),
}


@handler
def compute(turn: Turn, command: Compute) -> None:
    study = turn.study
    series = defined(f"{command.name} = {command.arithmetic}", study.columns)
    definition = f"{series.name} = {command.arithmetic}"
    turn.study = replace(study, columns=(*study.columns, series), computed=(*study.computed, definition))
    turn.say("computing.made", definition=definition)
    if command.xs or command.y is not None:
        turn.do(commands.UseColumns(command.xs, command.y))
    else:
        turn.say("computing.how", name=series.variable.label)


def _change_of_unit(old: Unit | None, new: Unit) -> tuple[Fraction, Fraction] | None:
    """What to multiply by, and then to add."""
    if old and old.name in _FROM_KELVINS and new.name in _FROM_KELVINS:
        (old_size, old_zero), (size, zero) = _FROM_KELVINS[old.name], _FROM_KELVINS[new.name]
        return size / old_size, zero - old_zero * size / old_size
    factor = conversion(old, new) if old else None
    return (factor, Fraction(0)) if factor else None


def _rescaled(study: Study, place: int, factor: Fraction, shift: Fraction) -> Study:
    series = study.columns[place]
    variable = series.variable
    texts = [text.partition(" = ")[2] for text in study.computed] + ([study.where] if study.where else [])
    is_computed = any(definition.startswith(f"{series.name} = ") for definition in study.computed)
    if is_computed or any(place in inputs_of(parse(text, study.variables)) for text in texts):
        raise LeastwiseError("invalid_arguments", "unit_relied_on", name=variable.label)
    low, high = (None if end is None else end * factor + shift for end in (variable.limits.low, variable.limits.high))
    old = series.column
    column = without_offset(Column(old.integers, old.step * factor, old.offset * factor + shift))
    variable = replace(variable, limits=replace(variable.limits, low=low, high=high))
    return replace(study.with_column(place, replace(series, column=column, variable=variable)), asked=())


@handler
def convert(turn: Turn, command: Convert) -> None:
    place, variable = command.column, turn.study.variable(command.column)
    change = _change_of_unit(variable.unit or command.stated_unit, command.unit)
    if variable.kind != "number" or not change:
        raise LeastwiseError("invalid_arguments", "cannot_convert", name=variable.label, unit=command.spelling)
    study = _rescaled(turn.study, place, change[0] * variable.measure.scale, change[1])
    label = variable.label if variable.measure.text or not variable.unit else command.unit.dimension
    turn.study = study.renamed(place, f"{label} ({command.spelling})")
    turn.note(last_asked=(), last_was=None)
    turn.say("computing.converted", old=variable.name, new=turn.study.columns[place].name)


@handler
def rescale(turn: Turn, command: Rescale) -> None:
    before, place = turn.study, command.column
    turn.study = _rescaled(before, place, command.factor, command.shift)
    turn.note(last_asked=(), last_was=None)
    old, new = (
        study.amounts(place).amount(study.columns[place].known[0], exact=True) for study in (before, turn.study)
    )
    turn.say("computing.rescaled", name=before.variable(place).label, old=old, new=new)
    if place in turn.study.chosen and turn.study.analysis_if_any():
        turn.do(commands.Show("fit"))


@handler
def stack(turn: Turn, command: Stack) -> None:
    study = turn.study
    columns = stacked(study.columns, command.columns)
    others = [place for place in range(len(study.columns)) if place not in command.columns]
    if not others:
        raise LeastwiseError("invalid_arguments", "only_replicates")
    xs = tuple(others.index(x) for x in study.xs if x in others) or ((0,) if len(others) == 1 else ())
    # Row numbers change, and formulas may name the columns that are gone.
    model = Model.of() if study.model.formula else replace(study.model, weights=None)
    turn.study = replace(
        study, columns=tuple(columns), xs=(), y=len(others), model=model, where=None, computed=(), asked=()
    )
    names = [study.variable(place).label for place in command.columns]
    turn.say("computing.stacked", names=names, name=columns[-1].name, n=turn.study.size)
    turn.do(commands.UseColumns(xs, len(others)))
