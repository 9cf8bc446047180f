"""Times leastwise beside pandas + statsmodels and R, as whole processes taking turns.

uv sync --compile-bytecode && uv run benchmarks/speed.py [--quick]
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
from pathlib import Path

LEASTWISE = str(Path(sys.executable).with_name("leastwise"))
STATSMODELS = """
import sys, numpy, pandas, statsmodels.api as sm
table = pandas.read_csv(sys.argv[1]); y = table.pop("y")
x = numpy.vander(table["x"], int(sys.argv[2]) + 1) if sys.argv[2] != "1" else sm.add_constant(table)
print(sm.OLS(y, x).fit().summary())
"""
R = """a <- commandArgs(TRUE); d <- read.csv(a[1])
print(summary(lm(if (a[2] == "1") y ~ . else y ~ poly(x, as.integer(a[2]), raw = TRUE), d)))"""
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("already know")
Empty().run()
"""
# In a process of its own, since a child's peak memory starts from its parent's.
MAKE_TABLE = """
import sys, numpy, polars
rows, predictors, digits = map(int, sys.argv[2:])
random = numpy.random.default_rng(1)
xs = {f"x{i or ''}": random.uniform(1, 1000, rows) for i in range(predictors)}
table = polars.DataFrame(xs | {"y": 50 + 2.5 * sum(xs.values()) + random.normal(0, 20, rows)})
table.write_csv(sys.argv[1], float_precision=digits or None)
"""
TURNS = ["what about 15?", "when will it reach 200?", "add 9, 125", "the last one should be 130", "can I trust this?"]
TURNS += ["remove the last row", "what is a residual?", "show the data", "which curve fits best?", *["undo"] * 3]


def run(command):
    """Seconds and peak MiB."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {command[:3]}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def make_table(folder, rows, predictors=1, digits=2):
    path = folder / f"{rows}-{predictors}-{digits}.csv"
    if not path.exists():
        subprocess.run([sys.executable, "-c", MAKE_TABLE, path, *map(str, (rows, predictors, digits))], check=True)
    return path


def side_by_side(label, path, repeats, degree=1, predictors=1, peers=True):
    columns = [word for i in range(predictors) for word in ("--x", f"x{i or ''}")]
    commands = {"leastwise": [LEASTWISE, "fit", path, *columns, "--y", "y", "--degree", str(degree)]}
    if peers:
        commands["statsmodels"] = [sys.executable, "-c", STATSMODELS, path, str(degree)]
        if shutil.which("Rscript"):
            commands["R"] = ["Rscript", "-e", R, path, str(degree)]
    runs = [{name: run(command) for name, command in commands.items()} for _ in range(repeats)]
    medians = {name: statistics.median(turn[name][0] for turn in runs) for name in commands}
    cells = [f"{name} {medians[name]:.2f} s, {max(turn[name][1] for turn in runs):.0f} MiB" for name in commands]
    ratios = [f"{medians['leastwise'] / medians[name]:.2f} of {name}" for name in list(commands)[1:]]
    print(f"{label}: {'; '.join(cells + ratios)}", flush=True)
    return medians["leastwise"]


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
    bare = statistics.median(run([sys.executable, "-c", ""])[0] for _ in range(20))
    small = turn_times("/examples salesmen", TURNS * 10)
    slow, usual = statistics.quantiles(small, n=20)[-1], statistics.median(small)
    print(
        f"turn: median {usual * 1e3:.1f} ms, 95th percentile {slow * 1e3:.1f} ms; "
        f"bare Python {bare * 1e3:.1f} ms; ratio {slow / bare:.2f}"
    )
    large = statistics.median(turn_times(str(million), [f"predict y at x = {x}" for x in range(100, 130)]))
    print(f"prediction on a million rows: {large * 1e3:.1f} ms; {large / usual:.2f} of the median small turn")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out ten million rows and the harder tables")
    quick = parser.parse_args().quick
    if not shutil.which("Rscript"):
        print("R is not installed, so it is left out.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["LEASTWISE_HOME"] = scratch
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        # An editable install leaves the project's own modules to be compiled on first use.
        subprocess.run([sys.executable, "-m", "compileall", "-q", "assistant", "tools", "prompts"], check=True)
        side_by_side("14 rows", make_table(folder, 14), 7)
        million = side_by_side("1 million rows", make_table(folder, 10**6), 5)
        conversation(make_table(folder, 10**6), 9)
        if not quick:
            ten_million = side_by_side("10 million rows", make_table(folder, 10**7), 3, peers=False)
            print(f"  {ten_million / million:.1f} times the time of 1 million")
            side_by_side("1 million rows, 17 digits", make_table(folder, 10**6, digits=0), 3)
            side_by_side("1 million rows, cubic", make_table(folder, 10**6), 3, degree=3)
            side_by_side("1 million rows, 10 predictors", make_table(folder, 10**6, 10), 3, predictors=10)


if __name__ == "__main__":
    main()
