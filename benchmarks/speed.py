"""Times leastwise beside pandas + statsmodels and R, as whole processes taking turns.

uv sync --compile-bytecode && uv run benchmarks/speed.py [ROW...]
"""

import argparse
import fcntl
import json
import os
import pty
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

LEASTWISE = str(Path(sys.executable).with_name("leastwise"))
MAKE_TABLE = str(Path(__file__).with_name("tables.py"))
STATSMODELS = """
import sys, numpy, pandas, statsmodels.{module} as sm
path = sys.argv[1]
table = {read}
{fit}
"""
OLS = 'y = table.pop("y"); print(sm.OLS(y, sm.add_constant(table)).fit().summary())'
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("already know")
Empty().run()
"""
TURNS = ["what about 15?", "when will it reach 200?", "add 9, 125", "the last one should be 130", "can I trust this?"]
TURNS += ["remove the last row", "what is a residual?", "show the data", "which curve fits best?", *["undo"] * 3]


@dataclass(frozen=True)
class Row:
    """One job, as each program is given it."""

    label: str
    table: str  # a kind in tables.py
    rows: int
    reach: float | None = None  # the share of statsmodels' time to stay within
    predictors: int = 1
    options: tuple[str, ...] = ()
    read: str = "pandas.read_csv(path)"
    fit: str | None = OLS
    module: str = "api"
    in_r: str | None = "lm(y ~ ., read.csv(path))"
    repeats: int = 3


ROWS = {
    "small": Row("14 rows", "plain", 14, 0.16, repeats=7),
    "plain": Row("1 million rows", "plain", 10**6, 0.35, repeats=5),
    "money": Row(
        "1 million rows of dates and dollars",
        "money",
        10**6,
        0.5,
        read='pandas.read_csv(path, parse_dates=["x"])',
        fit='table["x"] = (table["x"] - table["x"].min()).dt.days\n'
        f'table["y"] = table["y"].str.replace("[$,]", "", regex=True).astype(float)\n{OLS}',
        in_r='lm(as.numeric(gsub("[$,]", "", y)) ~ as.Date(x), read.csv(path))',
    ),
    "digits": Row("1 million rows, 17 digits", "doubles", 10**6, 1.0),
    "category": Row(
        "1 million rows, a number and 20 levels",
        "category",
        10**6,
        0.4,
        options=("--x", "group"),
        module="formula.api",
        fit='print(sm.ols("y ~ x + group", table).fit().summary())',
    ),
    "yes-no": Row(
        "1 million rows, yes or no, 5 predictors",
        "yes-no",
        10**6,
        0.6,
        predictors=5,
        fit='y = table.pop("y") == "yes"; print(sm.Logit(y, sm.add_constant(table)).fit().summary())',
        in_r='glm(y == "yes" ~ ., binomial, read.csv(path))',
    ),
    "wide": Row("2,000 rows, 50 predictors, 17 digits", "doubles", 2000, 1.0, predictors=50),
    "spaced": Row(
        "200,000 rows, spaced",
        "spaced",
        200_000,
        1.0,
        read=r'pandas.read_csv(path, sep=r"\s+")',
        in_r="lm(y ~ ., read.table(path, header = TRUE))",
    ),
    "xlsx": Row(
        "200,000 rows, xlsx", "xlsx", 200_000, 1.0, read='pandas.read_excel(path, engine="calamine")', in_r=None
    ),
    "cubic": Row(
        "1 million rows, cubic",
        "plain",
        10**6,
        options=("--degree", "3"),
        fit='print(sm.OLS(table["y"], numpy.vander(table["x"], 4)).fit().summary())',
        in_r="lm(y ~ poly(x, 3, raw = TRUE), read.csv(path))",
    ),
    "ten-predictors": Row("1 million rows, 10 predictors", "plain", 10**6, predictors=10),
    "ten-million": Row("10 million rows", "plain", 10**7, fit=None, in_r=None),
}


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    mebibytes: float


def run(command):
    start = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"{command[0]} failed: {errors.read().decode()[-500:]}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def make_table(folder, row):
    """In a process of its own, since a child's peak memory starts from its parent's."""
    path = folder / f"{row.table}-{row.rows}-{row.predictors}.{'xlsx' if row.table == 'xlsx' else 'csv'}"
    if not path.exists():
        subprocess.run([sys.executable, MAKE_TABLE, path, row.table, str(row.rows), str(row.predictors)], check=True)
    return path


def side_by_side(row, path, repeats, with_r):
    columns = [word for i in range(row.predictors) for word in ("--x", f"x{i or ''}")]
    commands = {"leastwise": [LEASTWISE, "fit", path, *columns, "--y", "y", *row.options]}
    if row.fit:
        script = STATSMODELS.format(module=row.module, read=row.read, fit=row.fit)
        commands["statsmodels"] = [sys.executable, "-c", script, path]
    if row.in_r and with_r:
        commands["R"] = ["Rscript", "-e", f"path <- commandArgs(TRUE); print(summary({row.in_r}))", path]
    turns = [{name: run(command) for name, command in commands.items()} for _ in range(repeats or row.repeats)]
    costs = {
        name: Cost(*map(statistics.median, zip(*(turn[name] for turn in turns), strict=True))) for name in commands
    }
    ours = costs["leastwise"]
    print(row.label + (f" (to reach: {row.reach} of statsmodels)" if row.reach else ""))
    for name, cost in costs.items():
        line = f"  {name:12}{cost.seconds:6.2f} s, processor {cost.processor_seconds:5.2f} s, {cost.mebibytes:5.0f} MiB"
        if cost is not ours:
            line += f"; ratio {ours.seconds / cost.seconds:.2f}"
            line += f", processor {ours.processor_seconds / cost.processor_seconds:.2f}"
        print(line, flush=True)


def first_screen(command):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
    start, seen = time.perf_counter(), b""
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ) as child:
        while b"already know" not in seen:
            seen += os.read(ours, 65536)
        seconds = time.perf_counter() - start
        child.kill()
    os.close(ours)
    os.close(theirs)
    return seconds


def turn_times(opening, turns):
    with subprocess.Popen(
        [LEASTWISE, "chat", "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as chat:
        chat.stdout.readline()
        seconds = []
        for text in [opening, *turns]:
            start = time.perf_counter()
            print(json.dumps({"text": text}), file=chat.stdin, flush=True)
            chat.stdout.readline()
            seconds.append(time.perf_counter() - start)
    return seconds[1:]


def conversation(million, repeats):
    launches = [(first_screen([LEASTWISE]), first_screen([sys.executable, "-c", EMPTY_APP])) for _ in range(repeats)]
    ours, empty = map(statistics.median, zip(*launches, strict=True))
    print(f"launch: {ours:.2f} s; an empty Textual app {empty:.2f} s; ratio {ours / empty:.2f}")
    bare = statistics.median(run([sys.executable, "-c", ""]).seconds for _ in range(20))
    small = turn_times("/examples salesmen", TURNS * 10)
    slow, usual = statistics.quantiles(small, n=20)[-1], statistics.median(small)
    print(
        f"turn: median {usual * 1e3:.1f} ms, 95th percentile {slow * 1e3:.1f} ms; "
        f"bare Python {bare * 1e3:.1f} ms; ratio {slow / bare:.2f}"
    )
    large = statistics.median(turn_times(str(million), [f"predict y at x = {x}" for x in range(100, 130)]))
    print(f"prediction on a million rows: {large * 1e3:.1f} ms; {large / usual:.2f} of the median small turn")


def main():
    jobs = [*ROWS, "conversation"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="ROW", help=f"of {', '.join(jobs)}; by default, all")
    parser.add_argument("--repeats", type=int, help="how often to run each program")
    parser.add_argument("--without-r", action="store_true")
    parser.add_argument("--tables", type=Path, help="a folder in which to keep the tables between runs")
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(jobs):
        parser.error(f"no such row: {', '.join(unknown)}")
    if not shutil.which("Rscript"):
        print("R is not installed, so it is left out.")
    with_r = bool(shutil.which("Rscript")) and not options.without_r
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.tables or Path(scratch)
        folder.mkdir(exist_ok=True)
        os.environ["LEASTWISE_HOME"] = scratch
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        # An editable install leaves the project's own modules to be compiled on first use.
        subprocess.run([sys.executable, "-m", "compileall", "-q", "assistant", "tools", "prompts"], check=True)
        for job in options.jobs or jobs:
            if job == "conversation":
                conversation(make_table(folder, ROWS["plain"]), options.repeats or 9)
            else:
                side_by_side(ROWS[job], make_table(folder, ROWS[job]), options.repeats, with_r)


if __name__ == "__main__":
    main()
