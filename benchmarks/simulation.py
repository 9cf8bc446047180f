"""How often the 95% intervals hold their target, and how often each check cries wolf on clean data.

uv run benchmarks/simulation.py [--sets N]
"""

import argparse
import math
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction

import numpy as np

from leastwise.data.column import Column
from leastwise.data.dataset import Dataset
from leastwise.data.variable import Variable
from leastwise.infer.analysis import Analysis
from leastwise.infer.checks import LEAST_POINTS
from leastwise.model.choice import Model

SIZES = (5, 6, 8, 10, 15, 20, 30)
# Each true curve, on the scale where its noise is added, and the size of that noise.
TRUTHS = {
    "linear": (lambda x: 20 + 3 * x, 2),
    "quadratic": (lambda x: 20 + 3 * x - 0.4 * x * x, 2),
    "logarithmic": (lambda x: 20 + 8 * math.log(x), 1),
    "exponential": (lambda x: 2 + 0.2 * x, 0.1),
    "power": (lambda x: 2 + 1.5 * math.log(x), 0.1),
}
AT = 7
CHECK_EVERY = 4  # the checks are the slow part, and their rates need fewer digits


def simulate(job):
    name, n, spacing, sets = job
    (truth, noise), model = TRUTHS[name], Model.of(name)
    random = np.random.default_rng([list(TRUTHS).index(name), n, spacing == "even"])
    tally = Counter()

    def observed(scaled):
        return math.exp(scaled) if model.name in ("exponential", "power") else scaled

    for number in range(sets):
        x = [1 + Fraction(9 * i, n - 1) for i in range(n)]
        if spacing == "random":
            x = [Fraction(int(value), 1000) for value in random.integers(1000, 10_000, n)]
        y = [Fraction(round(observed(truth(float(value)) + random.normal(0, noise)) * 10**4), 10**4) for value in x]
        analysis = Analysis(Dataset((Variable("x"),), Variable("y"), (Column.of(x),), Column.of(y)), model)
        mean, single = analysis.bands((Fraction(AT),))
        tally["mean"] += mean[0] <= observed(truth(AT)) <= mean[1]
        tally["single"] += single[0] <= observed(truth(AT) + random.normal(0, noise)) <= single[1]
        if number % CHECK_EVERY == 0:
            tally.update(check.code for check in analysis.checks if check.status == "concern")
    return {
        key: tally[key] / sets * (CHECK_EVERY if key in LEAST_POINTS else 1)
        for key in ("mean", "single", *LEAST_POINTS)
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=10_000, help="data sets for each model, size and spacing")
    sets = parser.parse_args().sets
    jobs = [(name, n, "even", sets) for name in TRUTHS for n in SIZES] + [("linear", n, "random", sets) for n in SIZES]
    with ProcessPoolExecutor() as pool:
        results = dict(zip(jobs, pool.map(simulate, jobs), strict=True))
    held = True
    for name, spacing in dict.fromkeys((job[0], job[2]) for job in jobs):
        rates = [result for job, result in results.items() if (job[0], job[2]) == (name, spacing)]
        covers = [rate[key] for rate in rates for key in ("mean", "single")]
        alarms = {code: max(rate[code] for rate in rates) for code in LEAST_POINTS}
        held &= min(covers) >= 0.94 and max(covers) <= 0.96 and max(alarms.values()) <= 0.08
        worst = ", ".join(f"{code} {rate:.1%}" for code, rate in alarms.items())
        print(f"{name}, {spacing} x: coverage {min(covers):.1%} to {max(covers):.1%}; most false alarms: {worst}")
    sys.exit(not held)


if __name__ == "__main__":
    main()
