"""The derivation of a trend with seasons. One equation stands for every season's, or there would be dozens of steps."""

import numpy as np

from leastwise.algebra.typeset import step
from leastwise.document.maths import Formula, Group, Over, Raised
from leastwise.document.numbers import number
from leastwise.document.steps import Line, Step
from leastwise.document.table import TextTable
from leastwise.fitting.axes import groups_of
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.render.voice import voice_of
from leastwise_prompts import lookup, say

_EQUALS, _PLUS, _MINUS = " = ", " + ", " − "


def season_steps(fit: SeasonalFit | None) -> list[Step]:
    error = Group(["y", _MINUS, "s", _MINUS, "b", "x"])
    across, up = Group(["x", _MINUS, "x̄"]), Group(["y", _MINUS, "ȳ"])
    equations = [
        Line(["E", _EQUALS, "Σ", error, Raised(["2"])]),
        Line([Over(["∂", "E"], ["∂", "s"]), _EQUALS, "−", "2", "Σ", error, _EQUALS, "0"]),
        Line([Over(["∂", "E"], ["∂", "b"]), _EQUALS, "−", "2", "Σ", "x", error, _EQUALS, "0"]),
    ]
    solved = [
        Line(["s", _EQUALS, "ȳ", _MINUS, "b", "x̄"]),
        Line(["b", _EQUALS, Over(["Σ", across, up], ["Σ", across, Raised(["2"])])]),
    ]
    scale = "log_" if fit and fit.specification.multiplies else ""
    model = Line(["y", _EQUALS, "s", _PLUS, "b", "x", _PLUS, "e"])
    steps = [step(f"seasons.{scale}model", [model], name=fit and fit.data.y_variable.label)]
    # The short solution holds only for a constant, one slope and one set of seasons, all weighted alike.
    if fit is None or (len(fit.specification.terms) == 3 and not fit.weights):
        steps += [step("seasons.equations", equations), step("seasons.solved", solved)]
    else:
        steps.append(step("seasons.equations", [*equations, say("derivation.seasons.others")]))
    if fit is None or fit.persistence:
        steps.append(_runs(fit))
    if fit:
        steps.append(step(f"seasons.{scale}answer", [_constants(fit)], equation=voice_of(fit).equation))
    return steps


def _runs(fit: SeasonalFit | None) -> Step:
    def less_before(letter: str) -> Formula:
        return [letter, _MINUS, "k", letter, "′"]

    lines = [
        Line(["e", _EQUALS, "k", "e", "′", _PLUS, "u"]),
        Line([*less_before("y"), _EQUALS, *less_before("s"), _PLUS, "b", Group(less_before("x")), _PLUS, "u"]),
    ]
    return step("seasons.runs", [*lines, Line(["k", _EQUALS, number(fit.persistence)])] if fit else lines)


def _constants(fit: SeasonalFit) -> TextTable:
    rows, average = [], fit.trend.solution[0]
    for cycle, effects in fit.average_effects.items():
        counts = np.bincount(groups_of(fit.data, cycle.grouping.expression).codes).tolist()
        for (level, effect), count in zip(effects.items(), counts, strict=True):
            rows.append(
                [cycle.grouping.names[int(level) - 1], f"{count:,}", number(average + effect, 6), number(effect)]
            )
    return TextTable(lookup("derivation.seasons.header"), rows)
