"""Right digits in the worst coefficient of each of NIST's linear sets, beside statsmodels and R.

uv run benchmarks/accuracy.py FOLDER

The folder holds one JSON file a set, with `model`, `degree`, `intercept`, `x` (columns by name), `y` and
`certified.coefficients`, all numbers as strings. The sets are NIST's Statistical Reference Datasets (StRD).
"""

import json
import math
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import statsmodels.api as sm

import leastwise

R = "d <- as.matrix(read.table(file('stdin'))); cat(sprintf('%.17g', coef(lm(d[, 1] ~ 0 + d[, -1]))))"


def right_digits(found, certified):
    errors = [abs(value / float(truth) - 1) for value, truth in zip(found, certified, strict=True)]
    return 0 if any(map(math.isnan, errors)) else min(max(-math.log10(max(*errors, 1e-99)), 0), 15)


def main():
    warnings.simplefilter("ignore")
    print("| Set | leastwise | statsmodels | R |\n|---|--:|--:|--:|")
    for path in sorted(Path(sys.argv[1]).glob("*.json")):
        case = json.loads(path.read_text())
        if case["model"] == "power":
            continue
        degree, y = case["degree"] or 1, np.array(case["y"], dtype=float)
        ours = leastwise.fit(case["x"], case["y"], degree=degree, intercept=case["intercept"])
        terms = [np.array(x, dtype=float) ** power for x in case["x"].values() for power in range(1, degree + 1)]
        design = np.column_stack([np.ones(len(y))] * case["intercept"] + terms)
        found = [[c.estimate for c in ours.coefficients], sm.OLS(y, design).fit().params]
        if shutil.which("Rscript"):
            table = "\n".join(" ".join(map(repr, row)) for row in np.column_stack([y, design]).tolist())
            printed = subprocess.run(
                ["Rscript", "-e", R], input=table, capture_output=True, text=True, check=True
            ).stdout
            found.append([float(word.replace("NA", "nan")) for word in printed.split()])
        digits = [f"{right_digits(values, case['certified']['coefficients']):.1f}" for values in found]
        print(f"| {path.stem} | {' | '.join(digits)} |")


if __name__ == "__main__":
    main()
