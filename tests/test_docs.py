"""The manual's examples run, and its generated parts are current."""

import json
import os
import re
import subprocess
from pathlib import Path

import openai
import pytest

import generated_docs
from scripted_server import scripted
from support import LEASTWISE, ROOT, play

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    return [
        code for page in PAGES for code in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    ]


def test_the_generated_pages_are_current():
    for page, text in generated_docs.pages().items():
        assert page.read_text(encoding="utf-8") == text, "run: uv run tests/generated_docs.py"


@pytest.mark.parametrize("script", examples("chat"))
def test_a_conversation_goes_as_shown(script, conversation):
    play(conversation, script)


@pytest.mark.parametrize("script", [script for script in examples("sh") if "--llm" not in script])
def test_a_shell_example_succeeds(script):
    env = os.environ | {"PATH": f"{Path(LEASTWISE).parent}{os.pathsep}{os.environ['PATH']}"}
    assert subprocess.run(["bash", "-ec", script], env=env, capture_output=True).returncode == 0


def test_the_python_examples_run_and_the_loop_relays_a_warning():
    names = {}
    for code in examples("python"):
        exec(code, names)
    arguments = json.dumps({"x": [0, 1, 2, 3], "y": [200, 195, 190, 185], "at": [40]})
    use = {"id": "a", "type": "function", "function": {"name": "predict_y", "arguments": arguments}}
    with scripted({"tool_calls": [use]}, "Zero, supposedly.") as server:
        assert (
            names["answer"](openai.OpenAI(base_url=server.url, api_key="none"), "m", "Month 40?") == "Zero, supposedly."
        )
    assert "probably impossible" in json.loads(server.requests[1]["messages"][-1]["content"])["summary"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]
