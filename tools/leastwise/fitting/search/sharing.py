"""What it costs to make several groups' curves share one unknown."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from leastwise.fitting.search.descent import descended
from leastwise.fitting.search.equation import prepared
from leastwise.fitting.search.found import Found
from leastwise.fitting.search.long_data import MOST_ROWS
from leastwise.fitting.search.points import Points
from leastwise.formula.tree import Expression, Input, Number, Operation, Unknown, substituted, sum_of, times

_MOST_GROUPS = 12


def cost_of_sharing(curves: Sequence[Found], index: int) -> float:
    """The extra squared error, with the other unknowns refitted; for much data, going by the standard errors."""
    if len(curves) > _MOST_GROUPS or sum(len(curve.points) for curve in curves) > MOST_ROWS:
        values = np.array([curve.values[index] for curve in curves])
        precisions = np.array([curve.tangent.spreads[index] for curve in curves]) ** -2
        return float(precisions @ (values - np.average(values, weights=precisions)) ** 2)
    own, group_place = curves[0].equation, max(curves[0].points.columns) + 1
    shared, groups = own.names[index], range(len(curves))
    memberships = [Operation("=", Input(group_place), Number(Fraction(group))) for group in groups]
    each_groups: dict[Expression, Expression] = {
        Unknown(name): sum_of(times(memberships[group], Unknown(f"{name} {group}")) for group in groups)
        for name in own.names
        if name != shared
    }
    positive = own.positive | {f"{name} {group}" for name in own.positive for group in groups}
    joint = prepared(substituted(own.expression, each_groups), positive)
    apart = {f"{name} {group}": curves[group].values[i] for group in groups for i, name in enumerate(own.names)}
    # From each group's value of the shared unknown, with the others' own; and from each group's curve for all.
    starts = [[apart.get(name, curve.values[index]) for name in joint.names] for curve in curves]
    copies = [1 if name == shared else len(curves) for name in own.names]
    starts += [np.repeat(curve.values, copies).tolist() for curve in curves]
    errors = descended(joint, _together(curves, group_place), np.array(starts), 200, 1e-10).errors
    return float(errors.min()) - sum(curve.tangent.error for curve in curves)


def _together(curves: Sequence[Found], group_place: int) -> Points:
    each = [curve.points for curve in curves]
    columns = {place: np.concatenate([points.columns[place] for points in each]) for place in each[0].columns}
    columns[group_place] = np.repeat(np.arange(len(each), dtype=float), [len(points) for points in each])
    root_weights = np.concatenate([points.weighted(np.ones(len(points))) for points in each])
    return Points(columns, np.concatenate([points.y for points in each]), root_weights)
