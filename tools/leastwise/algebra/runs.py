"""The step that takes a seasonal fit from ordinary least squares to errors that run on."""

from leastwise.algebra.typeset import step
from leastwise.document.maths import Formula, Group
from leastwise.document.numbers import number
from leastwise.document.steps import Line, Step
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.render.voice import voice_of


def runs_steps(fit: SeasonalFit) -> list[Step]:
    if not fit.persistence:
        return []

    def less_before(letter: str) -> Formula:
        return [letter, " − ", "k", letter, "′"]

    lines = [
        Line(["e", " = ", "k", "e", "′", " + ", "u"]),
        Line([*less_before("y"), " = ", "Σ", "b", Group(less_before("x")), " + ", "u"]),
        Line(["k", " = ", number(fit.persistence)]),
    ]
    return [step("runs", lines, equation=voice_of(fit).equation)]
