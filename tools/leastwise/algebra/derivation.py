"""The whole derivation of a model, with or without data."""

from dataclasses import dataclass, field
from fractions import Fraction

from leastwise.algebra.numeric import Worked
from leastwise.algebra.setup import Setup, setup_of
from leastwise.algebra.symbolic import symbolic_steps
from leastwise.document.steps import Step
from leastwise.fitting.linear import LinearFit
from leastwise.model.choice import Model
from leastwise.model.specification import specify, stand_in_variables
from leastwise.problems import LeastwiseError
from leastwise.render.lettering import Lettering


@dataclass(frozen=True)
class Derivation:
    steps: list[Step]
    solution: list[Fraction] = field(default_factory=list)  # as the steps found it


def derive(model: Model, fit: LinearFit | None = None, lettering: Lettering = "a+bx") -> Derivation:
    if fit is None:
        variables = stand_in_variables(model)
        if (specification := specify(model, variables)).curve:
            raise LeastwiseError("invalid_arguments", "not_linear")
        setup = Setup(specification, specification.terms, len(variables) - 1, lettering, bool(model.weights))
        return Derivation(list(symbolic_steps(setup)))
    worked = Worked(setup := setup_of(fit, lettering), fit)
    steps = [*symbolic_steps(setup), *worked.steps()]
    return Derivation(steps, worked.coefficients)
