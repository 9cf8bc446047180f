"""A fit's equation, with just enough digits that a calculator reproduces the printed predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from leastwise.arithmetic.exact import exp, ln
from leastwise.arithmetic.polynomials import recentre
from leastwise.document.numbers import in_full, order_of, significant, superscript, written
from leastwise.fitting.linear import Fit
from leastwise.infer.coefficients import x_origin
from leastwise.model.choice import Model
from leastwise.render.amounts import Amounts

_COMFORTABLE_DIGITS = 7


@dataclass(frozen=True)
class Equation:
    model: Model
    shifts: tuple[Fraction, ...]  # each x is counted from here (on a log scale, divided by it), unless it is 0
    weights: tuple[Fraction, ...]  # the constant or multiplier, then each term's coefficient

    def rounded(self, digits: int) -> "Equation":
        return replace(self, weights=tuple(significant(weight, digits) for weight in self.weights))

    def at(self, case: Sequence[Fraction]) -> Fraction | None:
        pairs = zip(case, self.shifts, strict=True)
        xs = [ln(x / (shift or 1)) if self.model.log_x else x - shift for x, shift in pairs]
        terms = [x**power for x in xs for power in range(1, self.model.degree + 1)]
        total = sum((weight * term for weight, term in zip(self.weights[1:], terms, strict=True)), Fraction(0))
        if not self.model.log_y:
            return self.weights[0] + total
        return None if (growth := exp(total)) is None else self.weights[0] * growth

    def text(self, names: Sequence[str]) -> str:
        """The right-hand side."""
        sign = "/" if self.model.log_x else None
        xs = [
            f"({name} {sign or ('−' if shift > 0 else '+')} {in_full(abs(shift), group=False)})" if shift else name
            for name, shift in zip(names, self.shifts, strict=True)
        ]
        first, *weights = (written(weight, group=False) for weight in self.weights)
        if self.model.log_y:
            power = f"({weights[0]})" if self.weights[1] < 0 else weights[0]
            return f"{first} × {_whole(xs[0])}^{power}" if self.model.log_x else f"{first} × e^({weights[0]} × {xs[0]})"
        if self.model.log_x:
            xs = [f"ln{x}" if shift else f"ln({x})" for x, shift in zip(xs, self.shifts, strict=True)]
        powers = range(1, self.model.degree + 1)
        terms = [x if power == 1 else _whole(x) + superscript(power) for x in xs for power in powers]
        parts = [f"{weight} × {term}" for weight, term in zip(weights, terms, strict=True) if weight != "0"]
        return " + ".join([first] * (first != "0") + parts).replace(" + −", " − ") or "0"

    def formula(self) -> str:
        """For a spreadsheet whose x values start in cell A2. It holds none of the person's text."""
        cells = [f"{'A' * (place // 26)}{chr(ord('A') + place % 26)}2" for place in range(len(self.shifts))]
        text = self.rounded(15).text(cells).replace("e^(", "EXP(").replace("ln(", "LN(")
        for power in range(12, 1, -1):
            text = text.replace(superscript(power), f"^{power}")
        return "=" + text.replace(" ", "").replace("×", "*").replace("−", "-")


def line_text(constant: Fraction, slope: Fraction, name: str) -> str:
    return Equation(Model(), (Fraction(0),), (constant, slope)).rounded(7).text([name])


def _whole(name: str) -> str:
    return f"({name})" if " " in name and name[0] not in "([" else name


def exact_equation(fit: Fit, shifted: bool = False) -> Equation:
    model, data = fit.model, fit.data
    shifted = shifted or bool(x_origin(fit)) or (model.log_y and abs(fit.solution[0]) > 600)
    shifts = tuple(x.low if shifted else Fraction(0) for x in data.xs)
    weights = list(fit.solution) if model.intercept else [Fraction(0), *fit.solution]
    if shifted and model.degree > 1:
        weights = recentre(weights, shifts[0])
    elif shifted:
        weights[0] = fit.scaled_at(shifts)
    if model.log_y:
        weights[0] = exp(weights[0]) or Fraction(0)
    return Equation(model, shifts, tuple(weights))


def printed_equation(fit: Fit, y: Amounts) -> Equation:
    """The plain form where it is short enough, and otherwise whichever of it and the shifted form is shorter."""
    probes = [(case, value) for case in _probes(fit) if (value := fit.at(case)) is not None]
    values = [value for _, value in probes]
    # A curve that crosses zero is shown most finely there.
    finest = y.place(Fraction(0) if min(values) < 0 < max(values) else min(values, key=abs))

    def digits_needed(equation: Equation) -> int:
        def reproduces(rounded: Equation) -> bool:
            misses = (abs((rounded.at(case) or 0) - value) for case, value in probes)
            if y.relative:
                # The digits shown are at their finest just below a power of ten.
                shares = (Fraction(10) ** (y.place(value) - order_of(value) - 1) for value in values)
                return all(2 * m <= share * value for m, share, value in zip(misses, shares, values, strict=True))
            return 2 * max(misses) <= Fraction(10) ** finest

        most = 40 if fit.model.is_rational else 15
        return next((digits for digits in range(4, most) if reproduces(equation.rounded(digits))), most)

    plain = exact_equation(fit)
    digits = digits_needed(plain)
    if digits > _COMFORTABLE_DIGITS or abs(order_of(plain.weights[0])) > 12 * fit.model.log_y + 99 * (
        not fit.model.log_y
    ):
        shifted = exact_equation(fit, shifted=True)
        if fit.model.intercept and (fewer := digits_needed(shifted)) < digits + 2 * fit.model.log_y:
            return shifted.rounded(fewer)
    return plain.rounded(digits)


def _probes(fit: Fit) -> list[tuple[Fraction, ...]]:
    """The data's range and one span beyond each end; with several predictors, each one's ends in turn too."""
    xs = fit.data.xs
    along = [tuple(x.low + x.span * Fraction(step, 3) for x in xs) for step in range(-3, 7)]
    crossed = [tuple(x.high if x is one else x.low for x in xs) for one in xs[:10]] if fit.data.several else []
    return [case for case in along + crossed if case[0] > 0 or not fit.model.log_x]
