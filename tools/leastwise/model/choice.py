"""A model as someone asks for it, and the list of those that have names. It loads nothing heavy."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from leastwise.limits import enforce
from leastwise.problems import LeastwiseError

Method = Literal["log", "direct"]
TYPED = "formula"  # the name of a model that was typed out
YES_NO, SEASONAL = "yes_no", "seasonal"  # the models that the data can call for; either may take a formula's terms


class Family(NamedTuple):
    """A named model: the powers of each x, or of a function of it, for y on some scale; or else an equation."""

    degree: int | None = 1  # None where the person chooses it
    of_x: str | None = None
    scale: str = "plain"
    equation: str | None = None
    is_compared: bool = False  # whether it competes with the line, unasked
    # The rest is for an equation, whose words are in sentences/named_curves.toml.
    positive: tuple[str, ...] = ()  # the unknowns that stay above zero
    order: tuple[str, str] | None = None  # two unknowns that could change places: the smaller, then the larger
    least_x: Fraction | None = None
    tells_of_start: bool = False  # an unknown is y at x = 0, so an x that is far from 0 is counted from its smallest
    levels_off: bool = False
    also: tuple[tuple[str, str], ...] = ()  # what else is told, each from one positive unknown
    other_form: tuple[tuple[str, str], ...] = ()  # another way to write it, and then that way's letters


FAMILIES: dict[str, Family] = {
    "linear": Family(),
    "quadratic": Family(degree=2, is_compared=True),
    "polynomial": Family(degree=None),
    "exponential": Family(scale="log", is_compared=True),
    "power": Family(of_x="log", scale="log", is_compared=True),
    "logarithmic": Family(of_x="log", is_compared=True),
    YES_NO: Family(),
    SEASONAL: Family(),
}
FAMILIES |= {
    "michaelis_menten": Family(equation="y = Vmax*x/(Km + x)", positive=("Km",), least_x=Fraction(0), levels_off=True),
    "plateau": Family(
        equation="y = plateau + (start - plateau)*exp(-k*x)",
        positive=("k",),
        tells_of_start=True,
        levels_off=True,
        also=(("half_life", "log(2)/k"),),
    ),
    "logistic": Family(
        equation="y = top/(1 + exp(-k*(x - midpoint)))",
        levels_off=True,
        other_form=(("y", "c/(1 + a*exp(-b*x))"), ("c", "top"), ("a", "exp(k*midpoint)"), ("b", "k")),
    ),
    "dose_response": Family(
        equation="y = bottom + (top - bottom)/(1 + (EC50/x)^hill)",
        positive=("EC50",),
        order=("bottom", "top"),
        least_x=Fraction(0),
        levels_off=True,
    ),
    "gaussian": Family(
        equation="y = height*exp(-(x - centre)^2/(2*width^2))",
        positive=("width",),
        also=(("full_width", "sqrt(8*log(2))*width"),),
    ),
    "sine": Family(equation="y = middle + amplitude*sin(2*pi*(x - shift)/period)", positive=("period",)),
}


@dataclass(frozen=True)
class Model:
    """What is saved with a study. `specify` turns it into what is fitted."""

    name: str = "linear"
    degree: int = 1
    intercept: bool = True
    method: Method = "log"
    formula: str | None = None
    weights: str | None = None
    fixed: tuple[tuple[str, Fraction], ...] = ()  # unknowns whose values are given
    is_open: bool = False  # no model was named, so the data may call for another

    @classmethod
    def of(
        cls,
        name: str | None = None,
        degree: int | None = None,
        intercept: bool = True,
        method: Method = "log",
        formula: str | None = None,
        weights: str | None = None,
        fixed: tuple[tuple[str, Fraction], ...] = (),
        is_open: bool = False,
    ) -> "Model":
        """A model from a caller's options, which must agree with one another."""
        is_open = is_open or (name is None and degree is None)
        name = name or ("linear" if degree in (None, 1) else "polynomial")
        if formula:
            name = {"linear": TYPED, "logistic": YES_NO}.get(name, name)
            if name not in (TYPED, YES_NO, SEASONAL):
                raise LeastwiseError("invalid_arguments", "formula_and_model", model=name)
            return cls(name, 1, intercept, "log", formula, weights, fixed, is_open)
        if (family := FAMILIES.get(name)) is None:
            raise LeastwiseError("invalid_arguments", "no_such_model", models=", ".join(FAMILIES))
        if degree is None and family.degree is None:
            raise LeastwiseError("invalid_arguments", "degree_needed")
        if degree is not None and (degree < 1 or family.degree not in (None, degree)):
            raise LeastwiseError("invalid_arguments", "wrong_degree", model=name, degree=degree)
        enforce("degree", degree or 1)
        if not intercept and (family.of_x or family.equation or family.scale != "plain"):
            raise LeastwiseError("invalid_arguments", "needs_constant", model=name)
        method = method if family.scale == "log" else "log"
        return cls(name, degree or family.degree or 1, intercept, method, None, weights, fixed, is_open)


def family_of(model: Model) -> Family:
    """A typed model has none of a named one's rules."""
    return FAMILIES.get(model.name, Family())


LINE = Model()
UNNAMED = Model(is_open=True)
