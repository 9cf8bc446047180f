"""How many phrasings and word problems are understood, passed over, or acted on wrongly.

    uv run benchmarks/phrasings.py [development|unseen]

A yes-or-no question is answered with yes, except after a sentence that should change nothing.
"""

import json
import sys
import tempfile
from collections import Counter
from fractions import Fraction
from pathlib import Path

from leastwise.data.table import Series
from leastwise.data.variable import Variable
from leastwise_assistant.commands import Confirm
from leastwise_assistant.conversation import Conversation
from leastwise_assistant.saving import Store
from leastwise_assistant.study import Study

SETS = Path(__file__).parent.parent / "tests" / "assistant" / "phrasings"


def exact(rows):
    return [[Fraction(str(value)) for value in row] for row in rows]


def hear(store, study, text, agree=True):
    """The rows, the model, the questions answered and the kinds of block shown."""
    conversation = Conversation(store, study=study)
    blocks = conversation.hear(text).blocks
    if agree and isinstance(conversation.context.pending, Confirm):
        blocks += conversation.hear("yes").blocks
    after = conversation.study
    rows = [list(row) for row in zip(*(after.columns[place].values() for place in after.chosen), strict=True)]
    asked = [("predict" if given == "x" else "solve", round(float(values[0]), 6)) for given, values in after.asked]
    return rows, after.model.name, asked, {block.kind for block in blocks}


def judge_sentence(store, setting, item):
    before = exact(setting["rows"])
    names = (setting["x_name"], setting["y_name"])
    columns = tuple(Series.of(Variable(name), v) for name, v in zip(names, zip(*before, strict=True), strict=True))
    ((kind, wanted),) = item["expect"].items()
    rows, model, asked, shown = hear(store, Study(columns, unnamed=()), item["say"], agree=kind != "nothing")
    after = exact(wanted) if kind == "rows" else [row[::-1] for row in before] if kind == "swap" else before
    questions = [(kind, round(wanted, 6))] if kind in ("predict", "solve") else []
    right = (rows, model, asked) == (after, wanted if kind == "model" else "linear", questions)
    if right and (kind != "shows" or wanted in shown):
        return "right"
    return "missed" if (rows, model, asked) == (before, "linear", []) else "wrong"


def judge_story(store, item):
    rows, _, asked, _ = hear(store, Study(), item["say"])
    wanted = [(kind, round(value, 6)) for question in item["asks"] for kind, value in question.items()]
    if rows == exact(item["rows"]) and set(asked) <= set(wanted):
        return "right" if asked == wanted else "missed"
    return "wrong" if rows else "missed"


def measure(name):
    """For the sentences and for the stories, each one's text and verdict."""
    corpus = json.loads((SETS / f"{name}.json").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as scratch:
        store, studies = Store(Path(scratch)), corpus["studies"]
        return {
            "sentences": [(i["say"], judge_sentence(store, studies[i["study"]], i)) for i in corpus["sentences"]],
            "stories": [(item["say"], judge_story(store, item)) for item in corpus["stories"]],
        }


if __name__ == "__main__":
    chosen = sys.argv[1] if len(sys.argv) > 1 else "development"
    for group, verdicts in measure(chosen).items():
        # Showing the unseen set's misses would spoil it.
        for text, verdict in verdicts if chosen == "development" else ():
            print(*[f"  {verdict}: {text}\n"] * (verdict != "right"), end="")
        print(group, dict(Counter(verdict for _, verdict in verdicts)), "of", len(verdicts))
