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


LINE = Model()
UNNAMED = Model(is_open=True)
