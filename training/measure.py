"""How many requests and word problems are answered rightly, passed over, or answered wrongly.

    uv run training/measure.py [FILE]...

With no file it counts the unseen ones; with files it also lists their misses. Each is played into a real conversation.
A yes-or-no question is answered with yes, except after a sentence that should change nothing.

    right     everything that was asked for was done, and nothing else
    needless  the same, but after an `unanswered` block
    missed    something was not done, and the reply said so or asked
    wrong     another view, figure, estimate or edit was given, or a part was dropped in silence
"""

import sys
import tempfile
from collections import Counter
from contextlib import chdir
from pathlib import Path

from corpus import UNSEEN, read, rows_of
from leastwise_assistant import commands
from leastwise_assistant.commands import Confirm, Context, deeds
from leastwise_assistant.commands.figures import FindFigures
from leastwise_assistant.conversation import Conversation
from leastwise_assistant.saving import Store

LABELS = {
    "AddRows": "add", "Change": "change", "Remove": "remove", "Swap": "swap", "UseColumns": "columns", "Name": "rename",
    "Retitle": "rename", "UseModel": "model", "SetConfidence": "confidence", "SetLimit": "limit", "Define": "define",
    "SetLettering": "lettering", "Derive": "derive", "ShowWithout": "without",
    "Export": "export", "Saved": "studies", "Guess": "guess", "Quiz": "quiz", "New": "new", "Quit": "quit",
    "DefineFigure": "define", "ShowWorking": "derive", "QuizOn": "quiz", "SetProblem": "quiz",
}  # fmt: skip
# What else answers a label.
OF_THE_FIT = {f"figure {key}" for key in ("equation", "slope", "intercept", "r", "r_squared", "strength")}
ALSO = {"fit": OF_THE_FIT, "swap": {"columns"}, "best_model": {"model"}, "examples": {"new"}}
ALSO |= {"trust": {"figure conditions"}, "residuals": {"figure residual"}, "statistics": {"figure coefficients"}}
# The label of these does not spell out what should happen.
VAGUE = {
    "incomplete",
    "ask",
    "relative",
    "turn_round",
    "adjust",
    "remove_beyond",
    "keep_only",
    "save",
    "undo",
    "redo",
    "without",
}


class Recorded(Conversation):
    """It keeps what it has carried out."""

    def __init__(self, store, study):
        super().__init__(store, study=study)
        self.context = Context(last_row=study.size - 1, entering=False) if study.size else Context()
        self.done = []

    def _carry_out_one(self, turn, command):
        super()._carry_out_one(turn, command)
        if not isinstance(command, commands.Part | commands.Then | Confirm | commands.Choose | commands.Story):
            self.done += deeds((command,))


def _did(command):
    match command:
        case commands.Ask(questions):
            return [f"{given} {float(values[0]):.6g}" for given, values, _ in questions]
        case commands.Show(view):
            return [view]
        case FindFigures(requests):
            return [f"figure {request.figure}" for request in requests]
    return [LABELS.get(type(command).__name__, type(command).__name__)]


def _wanted(part):
    """Each thing that must be done, as the set of deeds that would do it."""
    asked = [{f"{given} {float(value):.6g}"} for given, value in part.questions]
    match part.label:
        case "predict" | "solve":
            return asked
        case "story":
            return [{"add"}, *asked]
        case "figure":
            return [{f"figure {key}"} for key in part.detail.split()]
        case "chat" | "impossible":
            return []
    return [{part.label, *ALSO.get(part.label, ())}]


def _rounded(rows):
    return [[value and f"{float(value):.9g}" for value in row] for row in rows]


def judge(store, phrasing):
    conversation = Recorded(store, phrasing.study)
    blocks = conversation.hear(phrasing.text).blocks
    if phrasing.label not in ("chat", "impossible") and isinstance(conversation.context.pending, Confirm):
        blocks += conversation.hear("yes").blocks
    done = {deed for command in conversation.done for deed in _did(command)}
    done -= {"rename", "new", "fit"} if phrasing.label == "story" else set()
    wanted = [ways for part in phrasing.parts for ways in _wanted(part)]
    rows, owned_up = rows_of(conversation.study), blocks[0].kind == "unanswered"
    models = [part.detail for part in phrasing.parts if part.label == "model" and part.detail]
    is_as_meant = _rounded(rows) == _rounded(phrasing.rows) and models[-1:] in ([], [conversation.study.model.name])
    if any(part.label == "impossible" for part in phrasing.parts):
        is_frank = owned_up or not done
        return "right" if is_frank and rows in (phrasing.rows, rows_of(phrasing.study)) else "wrong"
    if done - set().union(*wanted) or not (
        is_as_meant or done.isdisjoint({"add", "change", "remove", "swap", "model"})
    ):
        return "missed" if owned_up and rows == rows_of(phrasing.study) and phrasing.label == "chat" else "wrong"
    if all(ways & done for ways in wanted):
        return "needless" if owned_up and wanted else "right"
    return "missed" if owned_up or not done or conversation.context.pending or phrasing.label == "story" else "wrong"


def measure(phrasings):
    """Each phrasing whose outcome its label spells out, with its verdict."""
    judged = [phrasing for phrasing in phrasings if phrasing.label not in VAGUE]
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):  # a sentence may ask for an export
        store = Store(Path(scratch))
        return [(phrasing, judge(store, phrasing)) for phrasing in judged]


if __name__ == "__main__":
    named = [Path(name).resolve() for name in sys.argv[1:]]
    for path in named or UNSEEN:
        verdicts = measure(read([path]))
        for phrasing, verdict in verdicts:
            if named and verdict != "right":
                print(f"  {verdict}: {phrasing.label} {phrasing.detail} | {phrasing.text}")
        print(path.stem, dict(Counter(verdict for _, verdict in verdicts)), "of", len(verdicts))
