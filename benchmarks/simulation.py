"""How often the 95% intervals hold their target, and how often each check cries wolf on clean data.

uv run benchmarks/simulation.py [--sets N] [--jobs N] [SCENE...]
"""

import argparse
import math
import sys
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from leastwise.data.column import Column
from leastwise.data.dataset import Dataset
from leastwise.data.variable import Variable
from leastwise.infer.analysis import Analysis
from leastwise.infer.checks import LEAST_POINTS, run_checks
from leastwise.model.choice import Model
from leastwise.problems import LeastwiseError

SIZES = (5, 6, 8, 10, 15, 20, 30)
MOST_ALARMS = 0.06
SEASONS = 6 * np.sin(np.arange(12))


def even(n, random):
    return [np.round(np.linspace(1, 10, n), 4)]


def scattered(count):
    return lambda n, random: list(np.round(random.uniform(1, 10, (count, n)), 3))


def months(n, random):
    return [np.arange(1.0, n + 1)]


def noisy(size):
    return lambda truth, random: truth + random.normal(0, size, len(truth))


def multiplied(truth, random):
    return truth * np.exp(random.normal(0, 0.1, len(truth)))


def running_on(truth, random):
    """Each error keeps 60% of the one before."""
    errors = random.normal(0, 2, len(truth))
    for i in range(1, len(errors)):
        errors[i] = 0.6 * errors[i - 1] + 0.8 * errors[i]
    return truth + errors


def tossed(truth, random):
    return (random.random(len(truth)) < truth).astype(float)


@dataclass(frozen=True)
class Scene:
    """Data that the model suits. One more row than is fitted is drawn, at `ahead` past the data or else at 7."""

    model: str
    truth: Callable
    observe: Callable
    xs: Callable = even
    sizes: tuple = SIZES
    kind: str = "number"
    ahead: int = 0
    cover: tuple = (0.95, 0.95)  # a method that is not exact is allowed a range


def line(*xs):
    return 20 + 3 * sum(xs)


SCENES = {
    "linear": Scene("linear", line, noisy(2)),
    "linear, random x": Scene("linear", line, noisy(2), scattered(1)),
    "linear, repeated x": Scene("linear", line, noisy(2), lambda n, _: [np.arange(n) % 5 * 2.0 + 1], (10, 15, 30)),
    "three predictors": Scene("linear", line, noisy(2), scattered(3), (10, 20, 50)),
    "line on months": Scene("linear", line, noisy(2), months, (24, 36, 60), "month_year"),
    "quadratic": Scene("quadratic", lambda x: 20 + 3 * x - 0.4 * x * x, noisy(2)),
    "logarithmic": Scene("logarithmic", lambda x: 20 + 8 * np.log(x), noisy(1)),
    "exponential": Scene("exponential", lambda x: np.exp(2 + 0.2 * x), multiplied),
    "power": Scene("power", lambda x: 7 * x**1.5, multiplied),
    "michaelis_menten": Scene(
        "michaelis_menten", lambda x: 50 * x / (3 + x), noisy(1), sizes=(8, 15, 30), cover=(0.94, 0.96)
    ),
    "yes_no": Scene(
        "yes_no", lambda x: 1 / (1 + np.exp(2.5 - 0.5 * x)), tossed, sizes=(20, 50, 200), cover=(0.94, 0.99)
    ),
    "seasonal": Scene(
        "seasonal",
        lambda x: 100 + x / 2 + SEASONS[x.astype(int) % 12],
        running_on,
        months,
        (24, 36, 60),
        "month_year",
        ahead=3,
        cover=(0.88, 0.96),
    ),
    "linear, wide y": Scene(
        "linear", lambda x: 3 * x + 2, noisy(0.5), lambda n, _: [np.round(np.geomspace(1, 5000, n), 2)], (12, 20, 30)
    ),
}


def column(values):
    return Column(np.rint(values * 10**4).astype(np.int64), Fraction(1, 10**4))


def one_set(scene, n, random):
    """What was tested, and what came out true."""
    xs = scene.xs(n, random)
    extra = np.arange(n + 1.0, n + scene.ahead + 1) if scene.ahead else [7.0]
    longer = [np.append(x, extra) for x in xs]
    truth = scene.truth(*longer)
    y = scene.observe(truth, random)
    variables = tuple(Variable(f"x{place}", scene.kind) for place in range(len(xs)))
    analysis = Analysis(Dataset(variables, Variable("y"), tuple(map(column, xs)), column(y[:n])), Model.of(scene.model))
    mean, single = analysis.bands(tuple(Fraction(x[-1]) for x in longer))
    outcomes = {check.code: bool(check.finding) for check in run_checks(analysis.fit) if not check.why_not}
    # A forecast's own mean moves with the latest error, so only its range for one value has a fixed target.
    if mean and not scene.ahead:
        outcomes["mean"] = mean[0] <= truth[-1] <= mean[1]
    if single:
        outcomes["single"] = single[0] <= y[-1] <= single[1]
    return outcomes


def simulate(job):
    name, n, sets = job
    random = np.random.default_rng([list(SCENES).index(name), n])
    tried, found = Counter(), Counter()
    for _ in range(sets):
        try:
            outcomes = one_set(SCENES[name], n, random)
        except LeastwiseError:
            continue
        tried.update(list(outcomes))
        found.update(key for key, outcome in outcomes.items() if outcome)
    return tried, found


def out_of_bounds(scene, tried, found):
    for key, count in tried.items():
        low, high = (0, MOST_ALARMS) if key in LEAST_POINTS else scene.cover
        slack = 3.5 * math.sqrt(0.05 * 0.95 / count)  # what chance alone can add to a rate
        if not low - slack <= found[key] / count <= high + slack:
            yield key


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"of: {'; '.join(SCENES)}")
    parser.add_argument("--sets", type=int, default=500, help="data sets for each scene and size")
    parser.add_argument("--jobs", type=int, help="processes; by default, one for each core")
    options = parser.parse_args()
    held = True
    with ProcessPoolExecutor(options.jobs) as pool:
        for name in options.scenes or SCENES:
            counts = list(pool.map(simulate, [(name, n, options.sets) for n in SCENES[name].sizes]))
            tried, found = (sum(side, Counter()) for side in zip(*counts, strict=True))
            strays = [
                f"{key} is out" for pair in [*counts, (tried, found)] for key in out_of_bounds(SCENES[name], *pair)
            ]
            rates = [f"{key} {found[key] / tried[key]:.1%}" for key in ("mean", "single", *LEAST_POINTS) if tried[key]]
            print(f"{name}: {', '.join([*rates, *strays])}", flush=True)
            held &= not strays
    sys.exit(not held)


if __name__ == "__main__":
    main()
