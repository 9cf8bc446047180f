"""Every kind of model, taken to R, to Python and to a spreadsheet, gives leastwise's own numbers there."""

import contextlib
import io
import json
import math
import random
import re
import shutil
import subprocess
import tokenize
import warnings
from datetime import date, timedelta
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from leastwise.data.reader import read_text
from leastwise.render.spreadsheet import spreadsheet_formula
from leastwise.report.dossier import Dossier
from leastwise.report.export import files_of
from leastwise.toolbox import inputs
from leastwise.toolbox.arguments import FitArguments
from leastwise.toolbox.settings import Settings


def table(rows=36):
    draw, lines, run = random.Random(5), ['dose (mg),"data",site,w,month,day,y,sold,ok,sure,effect'], 0
    for row in range(rows):
        dose, age, site = 1 + row % 9, draw.randint(20, 60), ["=north", 'so"uth\\', "east"][row // 2 % 3]
        run = 0.7 * run + draw.gauss(0, 0.03)
        y = 3 + 2 * dose + age / 10 + len(site) + draw.gauss(0, dose / 4)
        sold = (100 + 2 * row) * (1 + 0.3 * math.sin(row * math.pi / 6)) * math.exp(run)
        effect = 100 * dose / (len(site) / 2 + dose) + draw.gauss(0, 1)
        ok, sure = draw.random() < dose / 10, dose > 5
        when = f"{2020 + row // 12}-{row % 12 + 1:02}", date(2024, 1, 1) + timedelta(3 * row)
        cells = [dose, age, '"' + site.replace('"', '""') + '"', 1 + row % 3, *when, f"{y:.2f}", f"{sold:.1f}"]
        lines.append(",".join(map(str, [*cells, *(["no", "yes"][answer] for answer in (ok, sure)), f"{effect:.1f}"])))
    return "\n".join(lines)


ONE = {"x_columns": ["dose"], "y_column": "y"}
STUDIES = {
    "line": ONE,
    "origin": ONE | {"intercept": False},
    "cubic": ONE | {"degree": 3},
    "power": ONE | {"model": "power"},
    "direct": ONE | {"model": "exponential", "method": "direct"},
    "dates": {"x_columns": ["day"], "y_column": "sold", "model": "quadratic"},
    "terms": {"formula": "sqrt(y) ~ dose * site + log(data) + I(1/dose)", "where": "row != 3"},
    "means": {"formula": "y ~ 0 + factor(w)"},
    "rule": ONE | {"weights": "1/x^2"},
    "reweighted": ONE | {"weights": "1/y^2"},
    "weighted": ONE | {"weights": "w"},
    "typed": {"formula": "y = lambda + b/dose + dose/3"},
    "enzyme": {"x_columns": ["dose"], "y_column": "effect", "model": "michaelis_menten", "weights": "1/y"},
    "dose_response": {"x_columns": ["dose"], "y_column": "effect", "model": "dose_response", "fixed": ["bottom=0"]},
    "curves": {"x_columns": ["dose", "site"], "y_column": "effect", "model": "plateau"},
    "yes_no": {"formula": "ok ~ dose + site"},
    "counted": {"x_columns": ["dose"], "y_column": "ok", "weights": "w"},
    "separated": {"x_columns": ["dose"], "y_column": "sure"},
    "seasonal": {"x_columns": ["month"], "y_column": "sold", "model": "seasonal"},
    "long": {"formula": "y ~ dose + site", "rows": 240},
}


@cache
def study(name):
    options = dict(STUDIES[name])
    analysis = inputs.analyse(
        Settings.of(FitArguments(**{k: v for k, v in options.items() if k != "rows"})),
        read_text(table(options.get("rows", 36))),
    )
    data, fit = analysis.data, analysis.fit
    beyond = tuple(x.high + 2 if place in fit.numbers else x.high for place, x in enumerate(data.xs))
    estimates = [analysis.predict(case) for case in (data.case(4), beyond)]
    if not data.several and fit.numbers and name != "seasonal":
        estimates += analysis.solve(fit.at((data.x.low + data.x.span * Fraction(2, 5),)))[:1]
    return analysis, estimates


def written(name, ending):
    for path, content in files_of(Dossier(*study(name)), name + ending).items():
        Path(path).write_bytes(content)
    return Path(name + ending).read_text(encoding="utf-8")


def assert_same(name, coefficients, predictions, last_printed):
    analysis, estimates = study(name)
    ours = sorted(map(float, analysis.fit.solution))
    assert sorted(coefficients) == pytest.approx(ours, rel=1e-4), name
    assert predictions == pytest.approx([float(e.y) for e in estimates[:2]], rel=1e-5), name
    if estimates[2:]:
        assert float(last_printed.split()[-1]) == pytest.approx(float(estimates[2].case[0]), rel=1e-5), name


def test_the_studies_are_of_every_kind():
    assert study("separated")[0].fit.is_separated
    assert study("seasonal")[0].fit.persistence
    assert "read.csv" in written("long", ".R")


@pytest.mark.parametrize("name", STUDIES)
def test_the_python_script_gives_the_same_numbers(name):
    names, printed = {}, io.StringIO()
    with contextlib.redirect_stdout(printed), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(written(name, ".py"), names)
    coefficients = names["fit"].params if "fit" in names else names["unknowns"]
    assert_same(name, list(coefficients), names["predicted"](names["new"]).tolist(), printed.getvalue())


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_the_r_scripts_give_the_same_numbers():
    for name in STUDIES:
        written(name, ".R")
    runner = """for (name in commandArgs(TRUE)) local({
      printed <- capture.output(source(paste0(name, ".R"), local = TRUE, encoding = "UTF-8"))
      numbers <- function(values) paste(format(as.vector(values), digits = 15), collapse = ",")
      cat("[[", numbers(coef(fit)), "],[", numbers(predicted(new)), "]]\t", tail(printed, 1), "\n")
    })"""
    Path("all.R").write_text(runner)
    done = subprocess.run(["Rscript", "all.R", *STUDIES], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    for name, line in zip(STUDIES, done.stdout.splitlines(), strict=True):
        numbers, printed = line.split("\t")
        assert_same(name, *json.loads(numbers), printed)


def in_a_spreadsheet(formula, cells):
    """The few functions that a formula uses, with dates as a spreadsheet numbers them."""

    def day(serial):
        return date(1899, 12, 30) + timedelta(int(serial))

    functions = {"EXP": math.exp, "LN": math.log, "SQRT": math.sqrt, "ABS": abs, "INT": math.floor, "SIN": math.sin}
    functions |= {"MOD": lambda a, b: a % b, "YEAR": lambda s: day(s).year, "MONTH": lambda s: day(s).month}
    pieces = re.split(r'("(?:[^"]|"")*")', formula.removeprefix("="))
    code = "".join(
        repr(piece[1:-1].replace('""', '"')) if place % 2 else piece.replace("^", "**").replace("=", "==")
        for place, piece in enumerate(pieces)
    )
    functions["IF"] = lambda condition, then, otherwise: then if condition else otherwise
    return eval(code, functions | {"PI": lambda: math.pi} | cells)


def cell(variable, value):
    if variable.kind == "month_year":
        year, month = divmod(int(value + variable.origin) - 1, 12)
        return (date(year, month + 1, 1) - date(1899, 12, 30)).days
    if variable.kind == "date":
        return float(value + variable.origin) + 25_569
    return variable.level_name(value) if variable.kind == "category" else float(value)


@pytest.mark.parametrize("name", STUDIES)
def test_the_spreadsheet_formula_gives_the_same_predictions(name):
    analysis, estimates = study(name)
    for estimate in estimates[:2]:
        cells = {
            f"{c}2": cell(*pair) for c, *pair in zip("ABCD", analysis.data.x_variables, estimate.case, strict=False)
        }
        assert in_a_spreadsheet(spreadsheet_formula(analysis.fit), cells) == pytest.approx(float(estimate.y), rel=1e-9)


def test_a_name_cannot_set_the_encoding_of_a_python_script():
    analysis = inputs.analyse(Settings(), read_text("coding: utf-7 +AAo-raise SystemExit,y\n1,2\n2,5\n3,7\n"))
    script = files_of(Dossier(analysis), "s.py")["s.py"]
    assert tokenize.detect_encoding(io.BytesIO(script).readline)[0] == "utf-8"
