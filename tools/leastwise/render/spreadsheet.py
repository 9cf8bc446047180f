"""A fit as a spreadsheet formula."""

from fractions import Fraction

from leastwise.data.variable import Variable
from leastwise.document.parts import Code, Part
from leastwise.fitting.fitted import Fitted
from leastwise.formula.printing import SPREADSHEET, written_out
from leastwise.formula.tree import Expression, inputs_of
from leastwise.infer.effects import typical_case, with_value
from leastwise.render.equation import exact_equation, printed_equation
from leastwise.render.voice import voice_of
from leastwise_prompts import listing, say

_SERIAL_OF_1970 = 25_569


def describe_formula(fit: Fitted) -> list[Part]:
    """Which cell holds what, and then the formula."""
    voice = voice_of(fit)
    inputs = [
        say(f"sentences.spreadsheet.{x.variable.kind}", name=x.variable.name, cell=_cell(place))
        for place, x in enumerate(voice.xs)
    ]
    return [
        voice.say("sentences.spreadsheet.opening", inputs=listing(inputs)),
        Code("spreadsheet", spreadsheet_formula(fit)),
    ]


def _cell(place: int) -> str:
    return f"{'A' * (place // 26)}{chr(ord('A') + place % 26)}2"


def _counted(cell: str, variable: Variable) -> str:
    """A spreadsheet's own date, as the days or months that the fit counts."""
    if variable.kind == "date":
        return f"({cell}-{float(variable.origin + _SERIAL_OF_1970):.15g})"
    if variable.kind == "month_year":
        return f"((YEAR({cell})-{variable.origin // 12})*12+MONTH({cell}))"
    return cell


def spreadsheet_formula(fit: Fitted) -> str:
    """For a sheet whose predictors start in cell A2. Of the person's text it holds only levels, as quoted strings."""
    variables = fit.data.x_variables
    cells = [_counted(_cell(place), variable) for place, variable in enumerate(variables)]

    def level(of: Expression, value: Fraction) -> str:
        variable = variables[inputs_of(of)[0]]
        if variable.kind != "category":
            return SPREADSHEET.number(value)
        return '"' + variable.level_name(value).replace('"', '""') + '"'

    equation = exact_equation(fit, shifted=printed_equation(fit).is_shifted).rounded(15)
    formula = written_out(equation.in_y, cells, SPREADSHEET, level)
    if len(variables) == 1:
        zero = with_value(typical_case(fit), 0, Fraction(0))
        # A dose-response curve has a value at zero, though its equation divides by x.
        if fit.numbers and equation.at(zero) is None and (limit := fit.at(zero)) is not None:
            return f"=IF({cells[0]}=0,{float(limit):.15g},{formula})"
    return "=" + formula
