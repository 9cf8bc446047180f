"""An exponential or a power law as a curve in y itself."""

from collections.abc import Sequence

from leastwise.data.variable import Variable
from leastwise.formula.tree import Call, Expression, Operation, Unknown, product_of, sum_of, times
from leastwise.limits import enforce
from leastwise.model.specification import Specification, grouping_beside


def direct_specification(logged: Specification, predictors: Sequence[Variable]) -> Specification:
    """From the line in ln y, which has a term in each x or in each ln x."""
    bases = [factor.base for term in logged.terms for factor in term.powers]
    enforce("unknowns", len(bases) + 1)
    powers: list[Expression] = []
    rates: list[Expression] = []
    for number, base in enumerate(bases, 1):
        unknown = Unknown(f"b{number}" if len(bases) > 1 else "b")
        if isinstance(base, Call):
            powers.append(Operation("^", base.operand, unknown))
        else:
            rates.append(times(unknown, base))
    curve = product_of([Unknown("a"), *powers, *([Call("exp", sum_of(rates))] if rates else [])])
    return Specification(curve=curve, curve_groups=grouping_beside(curve, predictors), weights=logged.weights)
