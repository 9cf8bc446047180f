"""The whole derivation of a model, with or without data."""

from dataclasses import dataclass, field
from fractions import Fraction

from leastwise.algebra.numeric import Worked
from leastwise.algebra.setup import Setup
from leastwise.algebra.symbolic import symbolic_steps
from leastwise.document.steps import Step
from leastwise.fitting.linear import Fit
from leastwise.limits import enforce
from leastwise.model.choice import Model
from leastwise.render.lettering import Lettering


@dataclass(frozen=True)
class Derivation:
    steps: list[Step]
    solution: list[Fraction] = field(default_factory=list)  # as the steps found it


def derive(model: Model, fit: Fit | None = None, lettering: Lettering = "a+bx") -> Derivation:
    """`fit` must be the exact least-squares fit of the model, through logarithms where it has them."""
    predictors = len(fit.data.xs) if fit else 1
    enforce("derived_predictors", predictors)
    setup = Setup(model, predictors, lettering)
    steps = list(symbolic_steps(setup))
    if fit is None:
        return Derivation(steps)
    worked = Worked(setup, fit)
    steps += worked.steps()
    return Derivation(steps, worked.coefficients)
