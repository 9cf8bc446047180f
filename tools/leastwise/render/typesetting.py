"""A fit's equation, with its layout for a page that can typeset it."""

from fractions import Fraction

from leastwise.document.maths import Formula
from leastwise.document.parts import Equation
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.formula.layout import laid_out
from leastwise.formula.tree import Expression, inputs_of
from leastwise.render.equation import Held, printed_equation
from leastwise.render.voice import FitVoice


def typeset_equation(voice: FitVoice, held: Held = ()) -> Equation:
    """Of the whole fit, or of the group that has the `held` values."""

    def level(of: Expression, value: Fraction) -> str:
        return voice.xs[inputs_of(of)[0]].variable.level_name(value)

    fit = voice.fit
    printed = printed_equation(fit.trend if isinstance(fit, SeasonalFit) and not held else fit, held)
    left = laid_out(printed.scale.forward, [voice.y.symbol])
    formula: Formula = [*left, " = ", *laid_out(printed.expression, [x.symbol for x in voice.xs], level)]
    if not held:
        return Equation(voice.equation, [*formula, *voice.in_words])
    group = ", ".join(voice.xs[place].named(value) for place, value in held)
    return Equation(voice.group_equation(held), [f"{group}:", " ", *formula])
