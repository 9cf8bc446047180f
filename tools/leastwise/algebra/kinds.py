"""The derivation that each kind of model calls for."""

from leastwise.algebra.derivation import Derivation, derive
from leastwise.algebra.likelihood import likelihood_steps
from leastwise.algebra.seasons import season_steps
from leastwise.arithmetic.exact import dot, invert
from leastwise.document.steps import Step
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.fitting.yes_no import YesNoFit
from leastwise.model.choice import SEASONAL, YES_NO, Model
from leastwise.model.specification import specify, stand_in_variables
from leastwise.render.lettering import Lettering


def derive_any(model: Model, fit: Fitted | None, lettering: Lettering) -> Derivation:
    match fit:
        case YesNoFit():
            return _ending_at(fit, likelihood_steps(fit.terms, fit, lettering))
        case SeasonalFit():
            return _ending_at(fit, season_steps(fit))
        case None if model.name == YES_NO:
            return Derivation(likelihood_steps(list(specify(model, stand_in_variables(model)).terms), None, lettering))
        case None if model.name == SEASONAL:
            return Derivation(season_steps(None))
    return derive(model, fit, lettering)


def _ending_at(fit: YesNoFit | SeasonalFit, steps: list[Step]) -> Derivation:
    """With the normal equations of the last weighted fit, whose answer no longer moves."""
    matrix = fit.ordinary.matrix if isinstance(fit, SeasonalFit) and not fit.persistence else invert(fit.inverse)
    return Derivation(steps, solution=fit.solution, matrix=matrix, rhs=[dot(row, fit.solution) for row in matrix])
