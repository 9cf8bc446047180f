"""The search itself: draw many starts, screen them, run the best downhill, and repeat around what was found."""

from dataclasses import replace

import numpy as np

from leastwise.data.column import Floats
from leastwise.fitting.search.descent import Trials, descended, screened
from leastwise.fitting.search.equation import Equation
from leastwise.fitting.search.found import Found
from leastwise.fitting.search.judge import Judge
from leastwise.fitting.search.long_data import MOST_ROWS, stand_in
from leastwise.fitting.search.mirrors import Order, plainest
from leastwise.fitting.search.points import Points
from leastwise.fitting.search.polish import Tangent, polished, tangent_at
from leastwise.fitting.search.starts import Drawer
from leastwise.problems import LeastwiseError
from leastwise.progress import advance
from leastwise_prompts import listing

_SEARCH_ROWS = 300
_MOST_DRAWS, _MOST_RUNS, _FINALISTS = 2000, 24, 6
_MOST_ROUNDS = 16


@np.errstate(all="ignore")
def search(equation: Equation, points: Points, order: Order = None, hint: Floats | None = None) -> Found:
    """`hint` is the answer for nearly the same rows, which shortens the search."""
    sample, drawer = points.sample(_SEARCH_ROWS), Drawer(equation, points)
    judge = Judge(equation, points)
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


def _explored(judge: Judge, sample: Points, drawer: Drawer, hint: Floats | None) -> tuple[Trials, bool]:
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
