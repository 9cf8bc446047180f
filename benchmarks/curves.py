"""Curves with no starting values: NIST's nonlinear sets beside scipy and R, seeded random curves, and speed.

uv run benchmarks/curves.py [FOLDER] [--each N]

The folder holds one JSON file for each of NIST's sets (StRD), with `name`, `formula`, `columns` (by name, y last),
`certified` and `residual_sd`. The peers start every unknown at 1, as they do when given no starting values.
"""

import argparse
import json
import re
import shutil
import subprocess
import time
import warnings
from pathlib import Path

import numpy as np
from scipy.optimize import curve_fit

import leastwise
from leastwise.data.variable import Variable
from leastwise.formula.tree import unknowns_of
from leastwise.formula.values import floats_of
from leastwise.model.formulas import read_formula
from random_curves import NAMED, TYPED, sample

R = "d <- read.csv(file('stdin')); cat(sprintf('%.17g', sigma(nls({formula}, d, start = list({start})))))"
SIZES = (12, 20, 50)


def by_scipy(case):
    """The residual standard deviation that it returns."""
    columns = [np.array(values, dtype=float) for values in case["columns"].values()]
    formula = read_formula(case["formula"], [Variable(name) for name in case["columns"]], 0, len(columns) - 1)
    names, y = unknowns_of(formula.equation), floats_of(formula.scale.forward, columns[-1:])

    def curve(_, *values):
        return floats_of(formula.equation, columns, dict(zip(names, values, strict=True)))

    try:
        values, _ = curve_fit(curve, columns[0], y, np.ones(len(names)))
    except RuntimeError:
        return None
    return np.sqrt(np.sum((curve(None, *values) - y) ** 2) / (len(y) - len(names)))


def by_r(case, table):
    start = ", ".join(f"{name} = 1" for name in dict.fromkeys(re.findall(r"b\d", case["formula"])))
    script = R.format(formula=case["formula"].replace("=", "~"), start=start)
    done = subprocess.run(["Rscript", "-e", script], input=table, capture_output=True, text=True)
    return None if done.returncode else float(done.stdout)


def verdict(residual_sd, case):
    """Lanczos1's residuals are rounding alone, so there only their size can be matched."""
    if residual_sd is None:
        return "gave up"
    return "solved" if residual_sd <= case["residual_sd"] * 1.0001 + 1e-10 else "wrong"


def nist(folder):
    verdicts, digits, seconds = {"leastwise": [], "curve_fit": [], "nls": []}, [], []
    for path in sorted(folder.glob("*.json")):
        case = json.loads(path.read_text())
        table = "\n".join(",".join(row) for row in [case["columns"], *zip(*case["columns"].values(), strict=True)])
        started = time.process_time()
        result = leastwise.fit(case["columns"], formula=case["formula"])
        seconds.append(time.process_time() - started)
        # Some sets have mirror solutions, so the unknowns are compared by size.
        found, certified = np.sort(np.abs([[c.estimate for c in result.coefficients], case["certified"]]))
        digits.append(-np.log10(np.abs(found / certified - 1).max()))
        verdicts["leastwise"].append(verdict(result.residual_sd, case))
        verdicts["curve_fit"].append(verdict(by_scipy(case), case))
        if shutil.which("Rscript"):
            verdicts["nls"].append(verdict(by_r(case, table + "\n"), case))
    for name, own in verdicts.items():
        print(name, {kind: own.count(kind) for kind in ("solved", "wrong", "gave up")})
    print(f"fewest right digits {min(digits):.1f}; slowest {max(seconds):.2f} s")


def holds(low, high, value):
    return (low is None or low <= value) and (high is None or value <= high)


def random_curves(shapes, each):
    """Solved means an error no larger than scipy reaches from the true values."""
    random, tally = np.random.default_rng(2), {}

    def count(kind, *outcomes):
        tally.setdefault(kind, []).extend(outcomes)

    for shape in shapes:
        for number in range(each):
            drawn = sample(shape, random, SIZES[number % len(SIZES)])
            model = {"model" if shape.units else "formula": shape.asked}
            try:
                fit = leastwise.fit(drawn.x, drawn.y, **model)
            except leastwise.LeastwiseError as refusal:
                print(f"  refused: {shape.asked}: {refusal.reason}")
                count("solved", False)
                continue
            is_solved = fit.residual_sd**2 * fit.df <= drawn.least_error * 1.0001
            is_warned = any(finding.code == "poorly_determined" for finding in fit.findings)
            if not is_solved:
                print(f"  missed{', with a warning' if is_warned else ''}: {shape.asked}")
            count("solved", is_solved)
            count("poorly determined", is_warned)
            if shape.units:
                (made,) = leastwise.predict(drawn.x, drawn.y, drawn.new_x, **model).estimates
                count(
                    "unknowns", *(holds(c.low, c.high, v) for c, v in zip(fit.coefficients, drawn.truth, strict=True))
                )
                count("mean", holds(*made.mean_interval, drawn.new_mean))
                count("single", holds(*made.single_interval, drawn.new_y))
    print("; ".join(f"{kind} {sum(own)} of {len(own)} ({np.mean(own):.1%})" for kind, own in tally.items()))


def speed(size, repeats):
    """Of the whole fit, with its intervals and checks."""
    random, medians = np.random.default_rng(3), []
    for shape in NAMED:
        seconds = []
        for drawn in (sample(shape, random, size) for _ in range(repeats)):
            started = time.process_time()
            leastwise.fit(drawn.x, drawn.y, model=shape.asked)
            seconds.append(time.process_time() - started)
        medians.append(np.median(seconds))
    print(f"{size:,} rows: {min(medians):.2f} to {max(medians):.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument(
        "--each", type=int, default=150, help="random curves for each named one; a fifth as many if typed"
    )
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    random_curves(NAMED, options.each)
    random_curves(TYPED, options.each // 5)
    speed(50, 9)
    speed(100_000, 1)
    if options.folder:
        nist(options.folder)


if __name__ == "__main__":
    main()
