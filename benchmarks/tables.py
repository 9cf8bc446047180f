"""Writes one of the seeded tables that speed.py times: tables.py PATH KIND ROWS PREDICTORS"""

import sys
from pathlib import Path

import numpy
import openpyxl
import polars


def write(path, kind, rows, predictors):
    random = numpy.random.default_rng(1)
    xs = {f"x{i or ''}": random.uniform(1, 1000, rows) for i in range(predictors)}
    y = 50 + 2.5 * sum(xs.values()) + random.normal(0, 20, rows)
    columns = xs | {"y": y}
    if kind == "money":
        days = numpy.sort(random.integers(0, 9000, rows))
        dollars = 200 + 0.5 * days + random.normal(0, 40, rows)
        columns = {"x": numpy.datetime64("2000-01-01") + days, "y": [f"${amount:,.2f}" for amount in dollars]}
    elif kind == "category":
        levels = random.integers(0, 20, rows)
        columns |= {"group": [f"site {chr(ord('A') + level)}" for level in levels], "y": y + 10 * levels}
    elif kind == "yes-no":
        log_odds = (y - y.mean()) / y.std()
        columns["y"] = numpy.where(random.logistic(size=rows) < log_odds, "yes", "no")

    if kind == "spaced":
        numpy.savetxt(path, numpy.column_stack([xs["x"], y]), fmt="%10.2f", header=f"{'x':>10} {'y':>10}", comments="")
    elif kind == "xlsx":
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in [("x", "y"), *numpy.column_stack([xs["x"], y]).round(2).tolist()]:
            sheet.append(row)
        book.save(path)
    else:
        polars.DataFrame(columns).write_csv(path, float_precision=None if kind == "doubles" else 2)


if __name__ == "__main__":
    write(Path(sys.argv[1]), sys.argv[2], *map(int, sys.argv[3:]))
