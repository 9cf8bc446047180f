"""Small data and helpers that several tests share."""

import subprocess
import sys
from functools import cache
from pathlib import Path

from leastwise.data.dataset import Dataset
from leastwise.data.reader import read_values
from leastwise.data.roles import choose
from leastwise.infer.analysis import Analysis
from leastwise.model.choice import Model
from leastwise_assistant.conversation import Conversation
from leastwise_prompts import lookup

ROOT = Path(__file__).parent.parent
LEASTWISE = str(Path(sys.executable).with_name("leastwise"))
X, Y = [7, 12, 3, 5, 11, 8], [99, 152, 81, 98, 151, 112]
CSV = "salesmen,sold\n" + "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))
OUR_FAULT = lookup("errors.cause.unexpected").partition("(")[0]
MODELS = [
    {"name": "linear"},
    {"name": "linear", "intercept": False},
    {"name": "quadratic"},
    {"name": "polynomial", "degree": 3},
    {"name": "exponential"},
    {"name": "power"},
    {"name": "logarithmic"},
]


def analyse(x, y, *more_xs, x_name="x", y_name="y", **model):
    xs = [read_values(x_name + "'" * place, values).usable() for place, values in enumerate([x, *more_xs])]
    return Analysis(Dataset.of(xs, read_values(y_name, y).usable()), Model.of(**model))


def chosen(table, *names):
    xs, y = choose(table, *names)
    return Dataset.of([table.columns[x].usable() for x in xs], table.columns[y].usable())


def codes(result):
    return {finding.code for finding in result.findings}


def is_explained(message):
    """Whether a refusal is whole sentences about the input, and no fault of ours."""
    return len(message.split()) > 3 and message.rstrip('"').endswith((".", "?")) and OUR_FAULT not in message


def said(reply):
    text = " ".join(" ".join(block.text() for block in reply.blocks).split())
    assert OUR_FAULT not in text
    return text


def talk(conversation, *texts):
    """What was said in reply to the last text."""
    return [said(conversation.hear(text)) for text in texts][-1]


@cache
def score_from_hours(table):
    conversation = Conversation()
    for text in (table, "predict score from hours"):
        conversation.hear(text)
    return conversation.study


def replies_to(table, *texts):
    """In a fresh conversation about that study."""
    conversation = Conversation(study=score_from_hours(table))
    return [conversation.hear(text) for text in texts]


def rows_of(study):
    columns = [study.columns[place].values() for place in study.chosen]
    return [[None if value is None else float(value) for value in row] for row in zip(*columns, strict=True)]


def contents(study):
    """Everything that a study holds, in a form that compares by value."""
    columns = [(series.variable, series.values(), dict(series.unread)) for series in study.columns]
    return columns, study.xs, study.y, study.unnamed, study.model, study.confidence, study.lettering, study.title


def play(conversation, script):
    """ "> " starts what is typed. Later lines must be in the reply; with "! " they must not; "= " gives the rows."""
    reply = typed = ""
    for line in filter(None, script.splitlines()):
        if line.startswith(">"):
            typed = line[2:]
            reply = talk(conversation, typed.replace("\\n", "\n").replace("\\t", "\t"))
        elif line.startswith("! "):
            assert line[2:] not in reply, typed
        elif line.startswith("="):
            rows = [
                [None if cell == "_" else float(cell) for cell in row.split()] for row in line[1:].split(";") if row
            ]
            assert rows_of(conversation.study) == rows, f"{typed}: {reply}"
        elif not line.startswith("#"):
            assert line in reply, typed


def run(*words, stdin="", **options):
    done = subprocess.run(
        [LEASTWISE, *map(str, words)], input=stdin, capture_output=True, text=True, timeout=120, **options
    )
    assert "Traceback" not in done.stderr
    return done
