"""A class on loopback: many browsers, each taking a turn every two seconds. It fails if 1 turn in 20 takes 250 ms.

    uv run benchmarks/classroom.py [--browsers 30] [--seconds 60] [--slow 1]

The server is a process of its own, newly started. A turn is timed from when it was due, so a late one cannot hide a
queue. With --slow, that many more browsers upload and fit a long table again and again.
"""

import argparse
import itertools
import json
import os
import random
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

GAP, GOAL = 2.0, 0.25  # seconds
SERVER = """
from leastwise_assistant.web.serving import LOOPBACK, Setup, Tokens, build_server, listen, rehearse
sockets, server = listen([LOOPBACK], 0), build_server(Setup(), Tokens(guest="class"))
rehearse()
print(sockets[0].getsockname()[1], flush=True)
server.run(sockets)
"""


def lesson(chance):
    """One student's study, on numbers of their own."""
    hours = chance.sample(range(1, 30), 14)
    rows = [f"{x}\t{40 + 2 * x + chance.randint(-8, 8)}" for x in hours]
    return [
        {"do": "new"},
        "hours studied",
        "score",
        "\n".join(rows[:-2]),
        rows[-2].replace("\t", ", "),
        "done",
        f"what score would {chance.randint(5, 25)} hours give?",
        "can I trust this?",
        {"do": "leave_out", "row": 2},
        {"do": "put_back", "row": 2},
        "when does the score reach 90?",
        "show me the steps",
        {"do": "edit", "row": 1, "column": 1, "text": "71"},
        "show the residuals",
        "what is a residual?",
        "which curve fits best?",
        "try a quadratic",
        {"do": "undo"},
        "/stats",
        {"do": "export", "name": "data.csv"},
    ]


class Browser:
    def __init__(self, port):
        self.connection, self.key = HTTPConnection("127.0.0.1", port, timeout=120), secrets.token_hex(16)
        self.seen = self.layout = 0
        self.call("state?")

    def call(self, path, body=None):
        address = f"/class/{path}&after={self.seen}"
        self.connection.request("POST" if body else "GET", address, body, {"x-browser": self.key})
        response = self.connection.getresponse()
        state = json.load(response)
        assert response.status == 200, state
        exchange = state["exchanges"][-1]
        assert all(block["kind"] != "unanswered" for block in exchange["blocks"]), exchange
        assert exchange["downloads"] or not exchange["said"].startswith("Download"), exchange
        self.seen, self.layout = exchange["number"], state["side"]["layout"]

    def take(self, step):
        gesture = {"do": "say", "text": step} if isinstance(step, str) else step
        self.call("turn?", json.dumps(gesture | {"layout": self.layout} if "row" in gesture else gesture))


def student(port, seed, start, seconds):
    """Each begins the lesson at a different moment of the first ten seconds."""
    chance = random.Random(seed)
    steps = itertools.chain.from_iterable(lesson(chance) for _ in itertools.count())
    due, times = start + chance.uniform(0, 10), []
    time.sleep(max(due - GAP - time.monotonic(), 0))
    browser = Browser(port)
    for step in itertools.islice(steps, round(seconds / GAP)):
        time.sleep(max(due - time.monotonic(), 0))
        browser.take(step)
        times.append(time.monotonic() - due)
        due += GAP
    return times


def slow_student(port, table, until):
    browser, times = Browser(port), []
    while (began := time.monotonic()) < until:
        browser.call("upload?name=long.csv", table)
        browser.take("which curve fits best?")
        times.append(time.monotonic() - began)
        for step in ("delete this study", "yes", "/delete 1", "yes"):
            browser.take(step)
    return times


def long_table(rows=300_000):
    chance = random.Random(0)
    return "x,y\n" + "".join(
        f"{(x := chance.uniform(1, 99)):.4f},{3 * x + chance.uniform(1, 40):.4f}\n" for _ in range(rows)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("browsers", 30), ("seconds", 60), ("slow", 0)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    table = long_table() if options.slow else ""
    with tempfile.TemporaryDirectory() as home, ThreadPoolExecutor(options.browsers + options.slow) as pool:
        environment = os.environ | {"LEASTWISE_HOME": home, "OPENBLAS_NUM_THREADS": "1"}
        with subprocess.Popen([sys.executable, "-c", SERVER], stdout=subprocess.PIPE, env=environment) as server:
            try:
                port, start = int(server.stdout.readline()), time.monotonic() + GAP
                slow = [pool.submit(slow_student, port, table, start + options.seconds) for _ in range(options.slow)]
                students = [
                    pool.submit(student, port, seed, start, options.seconds) for seed in range(options.browsers)
                ]
                times = [seconds for each in students for seconds in each.result()]
                slow_times = [seconds for each in slow for seconds in each.result()]
            finally:
                server.terminate()
    cuts = statistics.quantiles(times, n=100)
    shown = {"median": cuts[49], "95%": cuts[94], "99%": cuts[98], "slowest": max(times)}
    print(f"{len(times)} turns:", ", ".join(f"{name} {1000 * value:.0f} ms" for name, value in shown.items()))
    print(f"the server's processor time, with its start: {os.times().children_user + os.times().children_system:.1f} s")
    if slow_times:
        print(f"{len(slow_times)} long tables beside them: median {statistics.median(slow_times):.1f} s")
    return int(cuts[94] >= GOAL)


if __name__ == "__main__":
    sys.exit(main())
