"""The search itself: draw many starts, screen them, run the best downhill, and repeat around what was found."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from leastwise.data.column import Floats
from leastwise.fitting.search.descent import Trials, descended, screened
from leastwise.fitting.search.equation import Equation
from leastwise.fitting.search.long_data import MOST_ROWS, stand_in
from leastwise.fitting.search.mirrors import Order, plainest
from leastwise.fitting.search.points import Points
from leastwise.fitting.search.polish import Tangent, polished, tangent_at
from leastwise.fitting.search.starts import Drawer
from leastwise.formula.tree import Operation, inputs_of, nodes, unknowns_of
from leastwise.formula.values import floats_of
from leastwise.problems import LeastwiseError
from leastwise.progress import advance
from leastwise_prompts import listing

_SEARCH_ROWS = 300
_MOST_DRAWS, _MOST_RUNS, _FINALISTS = 2000, 24, 6
_MOST_ROUNDS = 16
_ODDS_AGAINST_WILD = 1000
_WEAK = 1e-6


@dataclass(frozen=True, eq=False)
class Found:
    equation: Equation
    points: Points
    tangent: Tangent
    rivals: Floats  # where other starts came to rest
    is_exhaustive: bool  # whether the search had stopped finding better curves
    farthest: Floats  # where the search ended, which is beyond the values if they were reined in

    @property
    def values(self) -> Floats:
        return self.tangent.values

    @property
    def is_sound(self) -> bool:
        return self.tangent.is_settled and self.farthest is self.values

    @cached_property
    def run_on(self) -> Floats:
        """How much farther the error went on falling along each unknown, unless that was in a mirror image."""
        is_mirrored = (self.farthest * self.values)[self.equation.searched].min(initial=0) < 0
        return np.zeros(len(self.values)) if is_mirrored else self.farthest - self.values

    @cached_property
    def is_still_falling(self) -> bool:
        """The least error can also lie at a corner, or where the equation ends, and there its slope is not zero."""
        if self.tangent.is_settled:
            return False
        sample, start = stand_in(self.equation, self.points, self.tangent), self.values[None]
        before, after = (descended(self.equation, sample, start, steps).errors[0] for steps in (0, 100))
        return bool(before - after > self.tangent.error / len(self.points) / 100)

    @cached_property
    def loose(self) -> list[int]:
        """With no scatter to judge by: the unknowns that are tangled, or that the curve hardly depends on."""
        tangent = self.tangent
        idle = [
            i for i in self.equation.searched if abs(self.values[i]) * tangent.lengths[i] < _WEAK * self.points.size
        ]
        runaways = np.flatnonzero(np.abs(self.run_on) > np.abs(self.values) / 2).tolist()
        return sorted({*tangent.tangled(_WEAK), *runaways, *(i for i in idle if self.equation.is_size[i])})


@np.errstate(all="ignore")
def search(equation: Equation, points: Points, order: Order = None, hint: Floats | None = None) -> Found:
    """`hint` is the answer for nearly the same rows, which shortens the search."""
    sample, drawer = points.sample(_SEARCH_ROWS), Drawer(equation, points)
    judge = _Judge(equation, points)
    rested, is_exhaustive = _explored(judge, sample, drawer, hint)
    if not len(rested.values):
        raise LeastwiseError("no_convergence", "no_start")
    final = points.sample(MOST_ROWS)
    finalists = judge(final, descended(equation, final, _distinct(rested).best(_FINALISTS).values, 300))
    for values in finalists.best(_FINALISTS).values:
        if tangent := _finished(equation, points, plainest(equation, sample, values, order)):
            _refuse_tangled(equation, sample, tangent, drawer)
            nearer, rivals = _reined_in(equation, points, tangent, drawer, order), _distinct(rested).best(_MOST_RUNS)
            return Found(equation, points, nearer, rivals.values, is_exhaustive, tangent.values)
    raise LeastwiseError("no_convergence", "no_start")


@np.errstate(all="ignore")
def continued(found: Found, points: Points) -> Found:
    """For the same rows under slightly different weights."""
    equation, values = found.equation, found.values
    if not found.is_sound:
        values = screened(equation, points, values[None]).values[0]  # it has run far enough already
    elif len(points) <= MOST_ROWS:
        values = descended(equation, points, values[None], 100).values[0]
    tangent = (_finished if found.is_sound else tangent_at)(equation, points, values)
    if not tangent:
        raise LeastwiseError("no_convergence", "no_start")
    return replace(found, points=points, tangent=tangent, farthest=tangent.values if found.is_sound else found.farthest)


def _finished(equation: Equation, points: Points, values: Floats) -> Tangent | None:
    """Long data's answer may lie round a bend from its sample's, where straight steps cannot follow."""
    here = polished(equation, points, values)
    for _ in range(_MOST_ROUNDS if len(points) > MOST_ROWS else 0):
        if not here or here.is_settled:
            break
        ahead = descended(equation, stand_in(equation, points, here), here.values[None], 100, 1e-4).values[0]
        there = polished(equation, points, ahead)
        if not there or there.error > here.error * (1 - 1e-3 / len(points)):
            break
        here = there
    return here


def _explored(judge: "_Judge", sample: Points, drawer: Drawer, hint: Floats | None) -> tuple[Trials, bool]:
    """Starts that agree prove nothing, so it goes on for a round for each searched unknown after its last gain."""
    equation, size = judge.equation, len(judge.equation.searched)
    if not size:
        return screened(equation, sample, drawer.fresh(1)), True
    draws, runs = min(200 * size**2, _MOST_DRAWS), min(6 * size, _MOST_RUNS)
    patience = 1 if hint is not None else min(size, _MOST_ROUNDS // 2)
    rested = Trials(np.empty((0, len(equation.names))), np.empty(0))
    if hint is not None:
        rested = judge(sample, descended(equation, sample, hint[None], 60)).best(1)
    last_gain = 0
    for number in range(_MOST_ROUNDS):
        if len(rested.values) and number >= last_gain + patience:
            return rested, True
        advance("searching", number / (last_gain + patience + 1))
        starts = drawer.fresh(draws)
        if number % 2 and len(rested.values):
            starts[draws // 4 :] = drawer.varied(_distinct(rested).best(3).values, draws - draws // 4)
        ranked = judge(sample, screened(equation, sample, starts)).best(draws // 3).values
        if not len(ranked):
            continue
        # The very best starts tend to share one valley, so the others are spread down the ranking.
        picks = np.unique(np.geomspace(1, len(ranked), runs).astype(int) + np.arange(runs) - 1)
        ends = judge(sample, descended(equation, sample, ranked[picks[picks < len(ranked)]], 40))
        if number and ends.errors.min() < rested.errors.min(initial=np.inf) * 0.999 - 1e-20 * sample.size**2:
            last_gain = number
        rested = rested.joined(ends).best(200)
    return rested, False


def _reined_in(equation: Equation, points: Points, best: Tangent, drawer: Drawer, order: Order) -> Tangent:
    """Where the error falls for ever as an unknown grows, the first values that fit as well as makes no difference."""
    is_sound = best.is_settled and not best.tangled(1e-9) and best.bulk < 1e6 * points.size
    is_cut_short = best.is_out_of_range and best.promise > best.error / 10
    if is_sound or is_cut_short or not equation.searched:
        return best
    sample = stand_in(equation, points, best)
    least = screened(equation, sample, best.values[None]).errors[0]
    enough = least + best.error * min(1e-5, 1e-3 / len(points)) + 1e-10 * sample.variation + best.noise / len(points)
    draws = screened(equation, points.sample(_SEARCH_ROWS), drawer.fresh(200)).best(64).values[::8]
    ends = descended(equation, sample, draws, 100, enough=enough) if len(draws) else Trials(draws, np.empty(0))
    for values in ends.values[np.argsort(-ends.errors)][np.sort(-ends.errors) >= -enough]:
        tangent = tangent_at(equation, points, plainest(equation, sample, values, order))
        if tangent and (tangent.doubt < best.doubt / 10 or tangent.bulk < best.bulk / 10):
            return tangent
    return best


def _distinct(trials: Trials) -> Trials:
    """One of each error, from trials that are in order."""
    is_new = np.diff(trials.errors, prepend=-np.inf) > 1e-5 * trials.errors
    return Trials(trials.values[is_new], trials.errors[is_new])


class _Judge:
    """A wild curve can pass near the points by luck, and so must fit far better than a tame one to be chosen.

    It is wild if it has a pole among the rows, or swings faster than they can show.
    """

    def __init__(self, equation: Equation, points: Points) -> None:
        self.equation, self.points = equation, points
        quotients = [node for node in nodes(equation.expression) if isinstance(node, Operation) and node.sign == "/"]
        self.divisors = [q.right for q in quotients if unknowns_of(q.right) and inputs_of(q.right)]

    @np.errstate(all="ignore")
    def __call__(self, sample: Points, trials: Trials) -> Trials:
        named, is_wild = self.equation.named(trials.values), np.zeros(len(trials.values), dtype=bool)
        for divisor in self.divisors:
            values = floats_of(divisor, sample.columns, named)
            is_wild |= (values.min(axis=1) < 0) & (values.max(axis=1) > 0)
        for phase in self.equation.phases:
            cycles = np.ptp(floats_of(phase, self.points.ends, named), axis=1) / (2 * np.pi)
            is_wild |= cycles > max(self.points.most_cycles(place) for place in inputs_of(phase))
        handicap = _ODDS_AGAINST_WILD ** (2 / max(len(sample) - len(self.equation.names), 1))
        # Among exact fits too, the tame one wins.
        return Trials(
            trials.values, np.where(is_wild, trials.errors * handicap + 1e-16 * sample.size**2, trials.errors)
        )


def _refuse_tangled(equation: Equation, sample: Points, best: Tangent, drawer: Drawer) -> None:
    """Unknowns that do one job between them, as in a·b·x, are tangled at any values, and not only at the best."""
    if not best.tangled(1e-9):
        return
    trials = screened(equation, sample, drawer.fresh(400)).best(100).values[::4]
    linear = trials[:, equation.linear]
    trials[:, equation.linear] = np.where(linear == 0, 1, linear) * drawer.random.uniform(0.5, 2, linear.shape)
    tangles = [tangent.tangled(1e-12) for trial in trials if (tangent := tangent_at(equation, sample, trial))]
    if tangles and all(tangles):
        names = [equation.names[i] for i in max(tangles, key=tangles.count)]
        reason = "tangled_unknowns" if len(names) > 1 else "idle_unknown"
        raise LeastwiseError("dependent_predictors", reason, names=listing(names))
