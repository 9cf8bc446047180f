"""The whole derivation of a model, with or without data."""

from dataclasses import dataclass, field
from fractions import Fraction

from leastwise.algebra.iteration import CurveSetup, WorkedCurve, normal_equations
from leastwise.algebra.numeric import Worked
from leastwise.algebra.setup import Setup, setup_of
from leastwise.algebra.symbolic import symbolic_steps
from leastwise.arithmetic.exact import Matrix, Vector
from leastwise.document.steps import Step
from leastwise.fitting.curves import CurveFit
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.linear import LinearFit
from leastwise.model.choice import Model
from leastwise.model.direct import direct_specification
from leastwise.model.specification import specify, stand_in_variables
from leastwise.render.lettering import Lettering


@dataclass(frozen=True)
class Derivation:
    steps: list[Step]
    solution: list[Fraction] = field(default_factory=list)  # as the steps found it
    matrix: Matrix = field(default_factory=list)
    rhs: Vector = field(default_factory=list)


def derive(model: Model, fit: Fitted | None = None, lettering: Lettering = "a+bx") -> Derivation:
    if fit is None:
        variables = stand_in_variables(model)
        specification = specify(model, variables)
        if specification.curve is None and model.method == "direct":
            specification = direct_specification(specification, variables[:-1])
        if specification.curve is not None:
            return Derivation(list(CurveSetup(specification, bool(model.weights)).steps()))
        setup = Setup(specification, specification.terms, len(variables) - 1, lettering, bool(model.weights))
        return Derivation(list(symbolic_steps(setup)))
    if isinstance(fit, CurveFit):
        curve = CurveSetup(fit.specification, fit.weights is not None)
        return Derivation([*curve.steps(), *WorkedCurve(curve, fit).steps()], fit.solution, *normal_equations(fit))
    assert isinstance(fit, LinearFit)
    worked = Worked(setup := setup_of(fit, lettering), fit)
    steps = [*symbolic_steps(setup), *worked.steps()]
    return Derivation(steps, worked.coefficients, fit.matrix, fit.rhs)
