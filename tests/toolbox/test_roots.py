"""Nothing outside a root, and nothing hidden inside one, is read or even said to exist."""

import os
from itertools import product
from pathlib import Path

import pytest

import leastwise
from support import CSV


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "data"
    for name in ("data/sales.csv", "data/2024/Rainfall.csv", "data/.env", "data/.git/rain.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(CSV)
    (tmp_path / "data-private.csv").write_text("secret,more\n1,2\n3,4\n")
    links = {
        "loop": "loop",
        "out.csv": "../data-private.csv",
        "gone.csv": "../absent.csv",
        "up": "..",
        "sly.csv": "loop/../out.csv",
        "env.csv": ".env",
        "alias.csv": "sales.csv",
    }
    for name, target in links.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.csv")
    return root


def describe(file, roots):
    return leastwise.call("describe_table", {"file": str(file)}, roots)


def test_a_file_inside_a_root_is_read_however_it_is_named(root):
    for file in ("sales.csv", root / "sales.csv", "./sales.csv", "alias.csv", "2024/../sales.csv", "data/sales.csv"):
        assert describe(file, [root])["n"] == describe(file, str(root))["n"] == 6
    assert describe("rain.csv", [root / ".git"])["n"] == 6


@pytest.mark.parametrize(
    "file",
    ["out.csv", "gone.csv", "sly.csv", "loop/../out.csv", "loop/../gone.csv", "up/absent.csv", "../absent.csv", "a\0b"],
)
def test_a_path_that_leads_outside_is_refused_whether_or_not_a_file_is_there(root, file):
    assert describe(file, [root]) == describe(root.parent / "data-private.csv", [root])
    assert describe(file, [root])["error"]["code"] == "file_not_allowed"


def test_no_mixture_of_links_and_dots_leads_outside(root):
    steps = ["loop", "..", "up", "absent", "2024", "."]
    for *folders, name in product(steps, steps, steps, ["out.csv", "sly.csv", "data-private.csv"]):
        assert "error" in describe(Path(*folders, name), [root])


@pytest.mark.parametrize("file", [".env", ".absent", ".git/rain.csv", "env.csv", "2024/../.env"])
def test_hidden_files_are_refused(root, file):
    assert describe(file, [root])["error"]["code"] == "file_not_allowed"


@pytest.mark.parametrize("roots", [(), "", [""], [" "]])
def test_a_blank_root_is_no_root(root, roots):
    assert "no root folder" in describe("data/sales.csv", roots)["error"]["message"]


def test_a_missing_file_is_met_with_near_names_that_may_be_read(root):
    assert describe("rain.xlsx", [root])["error"]["message"].endswith('Did you mean "2024/Rainfall.csv"?')
    assert describe("pipe.csv", [root])["error"]["code"] == "unreadable_table"
    assert describe("zzz.csv", [root])["error"]["code"] == "unreadable_table"
