"""The recipes in docs/understanding.md, followed on a copy of the source."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap

import pytest

from support import ROOT

NEW_FILES = [
    "prompts/leastwise_prompts/lexicon/midpoint.toml",
    "assistant/leastwise_assistant/commands/midpoint.py",
    "assistant/leastwise_assistant/understand/frames/midpoint.py",
    "assistant/leastwise_assistant/dialogue/midpoint.py",
]
TALK = """
import json, sys
from leastwise.model import choice
choice.FAMILIES["gentle_arc"] = choice.FAMILIES["gaussian"] = choice.FAMILIES["quadratic"]
from leastwise_assistant.conversation import Conversation
from leastwise_assistant.understand import understand
conversation = Conversation()
conversation.hear("/examples salesmen")
replies = {text: [[b.kind, b.text()] for b in conversation.hear(text).blocks] for text in json.loads(sys.argv[1])}
models = {t: understand(t, conversation.study, conversation.context)[-1].model.name for t in json.loads(sys.argv[2])}
print(json.dumps(replies | models))
"""
REQUESTS = [
    "what's the mid-range of salesmen?",
    "mid range of salesmen for the girls",
    "plot it and give the half-way point of x",
]
MODELS = ["try a gentle arc", "fit a bell curve instead"]


@pytest.fixture(scope="module")
def heard(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source")
    for folder in ("assistant", "prompts"):
        shutil.copytree(ROOT / folder, copy / folder)
    recipe = (ROOT / "docs/understanding.md").read_text(encoding="utf-8").partition("## Adding a kind of request")[2]
    for path, code in zip(NEW_FILES, re.findall(r"```(?:toml|py)\n(.*?) *```", recipe, re.DOTALL), strict=True):
        (copy / path).write_text(textwrap.dedent(code), encoding="utf-8")
    paths = os.pathsep.join(str(copy / folder) for folder in ("assistant", "prompts"))
    environment = os.environ | {"PYTHONPATH": paths, "LEASTWISE_HOME": str(copy / "home")}
    arguments = [sys.executable, "-c", TALK, json.dumps(REQUESTS), json.dumps(MODELS)]
    return json.loads(subprocess.run(arguments, env=environment, capture_output=True, text=True, check=True).stdout)


def test_four_new_files_make_a_request_that_is_gated_and_can_be_one_of_several(heard):
    plain, restricted, second = (heard[text] for text in REQUESTS)
    assert [kind for kind, _ in plain] == ["text"]
    assert "7.5" in plain[0][1]
    assert "the girls" in restricted[0][1]
    assert [kind for kind, _ in second] == ["plot", "text"]


def test_a_model_is_understood_once_it_is_in_the_registry(heard):
    assert [heard[text] for text in MODELS] == ["gentle_arc", "gaussian"]
