"""Each recipe in docs/architecture.md, followed on a copy of the packages."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from support import ROOT

PACKAGES = ("tools/leastwise", "assistant/leastwise_assistant", "prompts/leastwise_prompts")


def follow(heading, folder):
    """Makes each edit that the section shows: a path, the line to add below, and the new lines."""
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package)
    section = (ROOT / "docs/architecture.md").read_text().split(f"## {heading}\n")[1].split("\n## ")[0]
    edits = re.findall(r"In `(\S+)`, below `(.+?)`:\n\n```\w+\n(.+?)```", section, re.DOTALL)
    for path, anchor, lines in edits:
        before, found, after = (folder / path).read_text().partition(anchor + "\n")
        assert found, anchor
        (folder / path).write_text(before + found + lines + after)
    return len(edits)


def test_a_new_model_takes_two_files_and_works_everywhere(tmp_path):
    assert follow("Adding a model", tmp_path) == 2
    typed = ["x", "y", "1 7\n2 4.1\n3 2.9\n4 2.5\n6 2", "use the reciprocal model", "at 5", "when is y 5?", "/steps"]
    done = subprocess.run(
        [sys.executable, "-c", "from leastwise_assistant.cli.main import main; main()", "chat", "--json"],
        input="".join(json.dumps({"text": text}) + "\n" for text in typed),
        env=os.environ | {"PYTHONPATH": os.pathsep.join(str((tmp_path / package).parent) for package in PACKAGES)},
        capture_output=True,
        text=True,
    )
    blocks = [block for line in done.stdout.splitlines() for block in json.loads(line)["blocks"]]
    (*_, fit), (forward, back), (steps,) = (
        [block["data"] for block in blocks if block["kind"] == kind] for kind in ("fit", "estimates", "derivation")
    )
    a, b = (coefficient["estimate"] for coefficient in fit["coefficients"])
    assert (fit["model"], round(a), round(b)) == ("reciprocal", 1, 6)
    assert (forward["estimates"][0]["y"], back["estimates"][0]["x"]) == pytest.approx((a + b / 5, b / (5 - a)))
    assert steps["solution"] == [coefficient["exact"] for coefficient in fit["coefficients"]]
