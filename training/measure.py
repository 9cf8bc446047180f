"""How many phrasings and word problems are understood, passed over, or acted on wrongly.

    uv run training/measure.py [FILE]...

With no file it counts the unseen ones; with files it also lists their misses. Each is played into a real conversation.
A yes-or-no question is answered with yes, except after a sentence that should change nothing.
"""

import sys
import tempfile
from collections import Counter
from contextlib import chdir
from pathlib import Path

from corpus import UNSEEN, read, rows_of
from leastwise_assistant.commands import Confirm, Context
from leastwise_assistant.conversation import Conversation
from leastwise_assistant.saving import Store

BLOCKS = {"fit": "fit", "data": "table", "plot": "plot", "derive": "derivation", "define": "definition"}
BLOCKS["comparison"] = "comparison"
MEASURED = {*BLOCKS, "predict", "solve", "add", "change", "remove", "swap", "model", "chat", "story"}


def judge(store, phrasing):
    before = phrasing.study
    conversation = Conversation(store, study=before)
    conversation.context = Context(last_row=before.size - 1, entering=False) if before.size else Context()
    blocks = conversation.hear(phrasing.text).blocks
    if phrasing.label != "chat" and isinstance(conversation.context.pending, Confirm):
        blocks += conversation.hear("yes").blocks
    after = conversation.study
    rows, asked = rows_of(after), [(given, round(float(values[0]), 6)) for given, values in after.asked]
    wanted = [(given, round(float(value), 6)) for given, value in phrasing.questions]
    model = phrasing.detail if phrasing.label == "model" else "linear"
    is_shown = phrasing.label not in BLOCKS or BLOCKS[phrasing.label] in [block.kind for block in blocks]
    if (rows, after.model.name, asked) == (phrasing.rows, model, wanted) and is_shown:
        return "right"
    is_untouched = (rows, after.model, asked) == (rows_of(before), before.model, [])
    is_unfinished = phrasing.label == "story" and rows == phrasing.rows and set(asked) <= set(wanted)
    return "missed" if is_untouched or is_unfinished else "wrong"


def measure(phrasings):
    """Each phrasing whose outcome its label spells out, with its verdict."""
    judged = [p for p in phrasings if p.label in MEASURED and (p.detail or p.label != "model")]
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):  # a sentence may be taken to ask for an export
        store = Store(Path(scratch))
        return [(phrasing, judge(store, phrasing)) for phrasing in judged]


if __name__ == "__main__":
    named = list(map(Path, sys.argv[1:]))
    for path in named or UNSEEN:
        verdicts = measure(read([path]))
        for phrasing, verdict in verdicts if named else ():
            print(*[f"  {verdict}: {phrasing.text}\n"] * (verdict != "right"), end="")
        print(path.stem, dict(Counter(verdict for _, verdict in verdicts)), "of", len(verdicts))
