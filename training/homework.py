"""How many homework questions and whole exercises get their numbers, in a real conversation.

    uv run training/homework.py [FILE]

With no file it counts the unseen ones; with one it also lists the misses. A yes-or-no question is answered with yes.

    right   every number is there, rightly rounded, and so is any verdict; or an impossible question is declined
    asked   the same, but after a question about an unknown word
    missed  it is not, and the reply says so or asks
    wrong   something else is given as if it were the answer

A number is matched by its size alone, since a reply may say "falls by 3" for −3.
"""

import json
import re
import sys
import tempfile
from collections import Counter
from contextlib import chdir
from decimal import Decimal
from pathlib import Path

from leastwise_assistant.commands import Confirm
from leastwise_assistant.conversation import Conversation
from leastwise_assistant.saving import Store

UNSEEN = Path(__file__).parent / "unseen" / "homework.json"
ANSWERS = {"fit", "estimates", "figures", "plot", "comparison", "derivation"}


def _numbers_in(text):
    for digits, percent in re.findall(r"(?<![\w.])(\d[\d,]*(?:\.\d+)?(?:e[-−]?\d+)?)(%?)", text):
        value = Decimal(digits.replace(",", "").replace("−", "-"))
        yield from (value, value / 100) if percent else (value,)


def _has(text, wanted, places=None):
    for value in _numbers_in(text):
        last = value.as_tuple().exponent
        gap = abs(float(value) - abs(wanted))
        is_fine = (
            last == -places if places is not None else len(value.as_tuple().digits) > 2 or gap < abs(wanted) / 1000
        )
        if is_fine and gap <= 0.5001 * 10.0**last:
            return True
    return wanted == 0 and " 0" in text


def _reply(store, study, text, agree=True):
    conversation = Conversation(store)
    if study:
        pairs = "\n".join(f"{x}\t{y}" for x, y in study["rows"])
        for turn in (study["x_name"], study["y_name"], pairs, "done"):
            conversation.hear(turn)
    blocks = conversation.hear(text).blocks
    if agree and isinstance(conversation.context.pending, Confirm):
        blocks += conversation.hear("yes").blocks
    text = " ".join(" ".join(block.text().split()) for block in blocks if block.kind != "plot")
    return blocks, text, bool(conversation.context.vouched)


def _is_frank(blocks):
    return blocks[0].kind == "unanswered" or ANSWERS.isdisjoint(block.kind for block in blocks)


def judge(store, kind, study, item):
    blocks, text, was_asked = _reply(store, study, item["say"], agree=kind != "beyond")
    if kind == "beyond":
        return "right" if _is_frank(blocks) else "wrong"
    if kind == "exercises":
        places = range(-2, 7) if item.get("rounded") else [None]
        numbers = [number for part in item["parts"] for number in part]
        is_right = all(_has(text, number) or any(_has(text, number, p) for p in places) for number in numbers)
    else:
        verdict = "do not reject" if "Do not reject" in text else "reject" if "Reject" in text else None
        is_right = all(_has(text, number, item.get("places")) for number in item["numbers"])
        is_right = is_right and item.get("verdict") in (None, verdict) and blocks[0].kind != "unanswered"
    if is_right:
        return "asked" if was_asked else "right"
    return "missed" if _is_frank(blocks) else "wrong"


def measure(path, kind, every=1):
    """Each item of one kind, with its verdict."""
    homework = json.loads(path.read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        store, studies = Store(Path(scratch)), homework["studies"]
        return [(item, judge(store, kind, studies.get(item.get("study")), item)) for item in homework[kind][::every]]


if __name__ == "__main__":
    named = [Path(name).resolve() for name in sys.argv[1:2]]
    for kind in ("questions", "beyond", "exercises"):
        verdicts = measure(named[0] if named else UNSEEN, kind)
        for item, verdict in verdicts if named else ():
            if verdict != "right":
                print(f"  {verdict}: {' '.join(item['say'].split())[:200]}")
        print(kind, dict(Counter(verdict for _, verdict in verdicts)), "of", len(verdicts))
