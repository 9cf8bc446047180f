"""A fit's equation, with just enough digits that a calculator reproduces the printed predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from leastwise.arithmetic.exact import exp
from leastwise.document.numbers import order_of, significant
from leastwise.fitting.fitted import Case, Fitted, Form
from leastwise.fitting.linear_forms import CONSTANT_NAME
from leastwise.formula.printing import written_out
from leastwise.formula.tree import (
    ZERO,
    Call,
    Expression,
    Input,
    Number,
    Operation,
    Unknown,
    inputs_of,
    plus,
    product_of,
)
from leastwise.formula.values import value_at
from leastwise.infer.effects import typical_case, with_value
from leastwise.memo import remembered
from leastwise.model.scales import PLAIN, Scale
from leastwise.render.amounts import Amounts

Held = tuple[tuple[int, Fraction], ...]  # a group's values, for its own equation
_FEWEST_DIGITS, _COMFORTABLE_DIGITS = 4, 7


@dataclass(frozen=True)
class Printed:
    """y on this scale equals this form."""

    scale: Scale
    form: Form
    is_shifted: bool = False

    def rounded(self, digits: int) -> "Printed":
        values = {name: significant(value, digits) for name, value in self.form.values.items()}
        return replace(self, form=Form(self.form.template, values))

    @cached_property
    def expression(self) -> Expression:
        return self.form.expression

    def at(self, case: Case) -> Fraction | None:
        try:
            return self.scale.back(value_at(self.expression, case))
        except ArithmeticError:
            return None

    @property
    def in_y(self) -> Expression:
        return self.scale.undone(self.expression)


def exact_equation(fit: Fitted, held: Held = (), shifted: bool = False) -> Printed:
    specification = fit.specification
    shifted = shifted or bool(specification.multiplies and (fit.x_origin or abs(fit.solution[0]) > 600))
    form = fit.form(dict(held), shifted)
    if specification.multiplies:
        return Printed(PLAIN, _multiplied_out(form), shifted)
    return Printed(specification.scale, form, shifted)


def _multiplied_out(form: Form) -> Form:
    """ln y = A + b ln x + c z, as y = a × x^b × e^(c z)."""
    summands: list[Expression] = []
    rest = form.template
    while isinstance(rest, Operation) and rest.sign == "+":
        summands, rest = [rest.right, *summands], rest.left
    factors: list[Expression] = [Unknown(CONSTANT_NAME)]
    exponent: Expression = ZERO
    for summand in [rest, *summands]:
        match summand:
            case Operation("*", Unknown() as power, Call("log", base)):
                factors.append(Operation("^", base, power))
            case Operation():
                exponent = plus(exponent, summand)
    multiplier = exp(form.values.get(CONSTANT_NAME, Fraction(0))) or Fraction(0)
    template = product_of(factors if exponent == ZERO else [*factors, Call("exp", exponent)])
    return Form(template, {**form.values, CONSTANT_NAME: multiplier})


@remembered
def printed_equation(fit: Fitted, held: Held = ()) -> Printed:
    """The plain form where it is short enough, and otherwise whichever of it and the shifted form is shorter."""
    plain = exact_equation(fit, held)
    # A curve may have a value only as a limit, as (EC50/x)^hill has at 0, where no calculator could check it.
    cases = [case for case in _probes(fit, dict(held)) if fit.specification.curve is None or plain.at(case) is not None]
    probes = {case: value for case in cases if (value := fit.at(case)) is not None}
    digits = _digits_needed(fit, plain, probes)
    # A multiplier such as 3e-47 is hard to read, so there a longer shifted form is still the better.
    is_unwieldy = fit.specification.multiplies and abs(order_of(plain.form.values[CONSTANT_NAME])) > 12
    if (digits > _COMFORTABLE_DIGITS or is_unwieldy) and fit.is_centred and not fit.terms[0].unknown:
        shifted = exact_equation(fit, held, shifted=True)
        fewer = _digits_needed(fit, shifted, probes)
        if fewer < (digits + 2 if fit.specification.multiplies else digits):
            return shifted.rounded(fewer)
    return plain.rounded(digits)


def _digits_needed(fit: Fitted, equation: Printed, probes: Mapping[Case, Fraction]) -> int:
    y = Amounts(fit.data.y_variable, fit.data.y, relative=fit.has_relative_errors)
    values = list(probes.values()) or [Fraction(0)]
    # A curve that crosses zero is shown most finely there.
    finest = Fraction(10) ** y.place(Fraction(0) if min(values) < 0 < max(values) else min(values, key=abs))

    def allowance(value: Fraction) -> Fraction:
        if fit.specification.curve is not None and not y.relative:
            return Fraction(10) ** y.place(value)
        # On a log scale, the digits shown are at their finest just below a power of ten.
        return abs(value) * Fraction(10) ** (y.place(value) - order_of(value) - 1) if y.relative else finest

    def reproduces(rounded: Printed) -> bool:
        return all(2 * abs((rounded.at(case) or 0) - value) <= allowance(value) for case, value in probes.items())

    most = 40 if fit.is_exact else 15
    return next((digits for digits in range(_FEWEST_DIGITS, most) if reproduces(equation.rounded(digits))), most)


def _probes(fit: Fitted, held: Mapping[int, Fraction]) -> list[Case]:
    """The data's range and one span beyond each end; with several predictors, each one's ends in turn too."""
    xs, typical = fit.data.xs, [held.get(place, value) for place, value in enumerate(typical_case(fit))]

    def along(share: Fraction) -> Case:
        return tuple(x.low + x.span * share if place in fit.numbers else typical[place] for place, x in enumerate(xs))

    probes = [along(Fraction(step, 3)) for step in range(-3, 7)]
    if fit.specification.curve is not None:
        # Before its start, a decay grows without bound, and nobody asks about it there.
        probes = [
            case for case in probes if all(value >= 0 or value >= x.low for value, x in zip(case, xs, strict=True))
        ]
    if len(fit.numbers) > 1:
        lowest = along(Fraction(0))
        probes += [with_value(lowest, place, xs[place].high) for place in fit.numbers[:10]]
    for place in fit.labels.keys() - held.keys():
        probes += [with_value(along(Fraction(1)), place, level) for level in fit.labels[place][:12]]
    return probes


def equation_text(equation: Printed, xs: Sequence[Amounts], y: Amounts) -> str:
    def level(of: Expression, value: Fraction) -> str:
        return xs[inputs_of(of)[0]].variable.level_name(value)

    left = written_out(equation.scale.forward, [y.symbol])
    return f"{left} = {written_out(equation.expression, [x.symbol for x in xs], level=level)}"


def line_text(constant: Fraction, slope: Fraction, name: str) -> str:
    constant, slope = significant(constant, 7), significant(slope, 7)
    rise = Operation("*", Number(slope), Input(0)) if slope else ZERO
    return written_out(plus(Number(constant), rise), [name])
