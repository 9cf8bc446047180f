"""How many requests and word problems are answered rightly, passed over, or answered wrongly.

    uv run training/measure.py [FILE]...

With no file it counts the unseen ones; with files it also lists their misses. Each is played into a real conversation.
A yes-or-no question is answered with yes, except after a sentence that should change nothing.

    right     everything that was asked for was done, and nothing else
    needless  the same, but after an `unanswered` block, or a question about an unknown word
    missed    something was not done, and the reply said so or asked
    wrong     another view, figure, estimate or edit was given, or a part was dropped in silence
"""

import sys
import tempfile
from collections import Counter
from contextlib import chdir
from pathlib import Path

from corpus import OF_THE_FIT, UNSEEN, read, rows_of
from leastwise.figures.request import Request
from leastwise.model.choice import YES_NO, Model
from leastwise_assistant import commands
from leastwise_assistant.commands import Confirm, Context, deeds
from leastwise_assistant.commands.figures import FindFigures
from leastwise_assistant.commands.forecasts import Forecast
from leastwise_assistant.commands.terms import Among, UseFormula, UseRows, UseWeights
from leastwise_assistant.conversation import Conversation
from leastwise_assistant.saving import Store

LABELS = {
    "AddRows": "add", "StartFrom": "add", "Change": "change", "Remove": "remove", "Swap": "swap",
    "Name": "rename", "Retitle": "rename",
    "SetConfidence": "confidence", "SetLimit": "limit", "Define": "define", "DefineFigure": "define",
    "DefineUnknowns": "define", "SetLettering": "lettering", "Derive": "derive", "ShowWorking": "derive",
    "ShowWithout": "without", "Export": "export", "ShowCode": "export", "Saved": "studies", "Guess": "guess",
    "Quiz": "quiz", "QuizOn": "quiz", "SetProblem": "quiz", "New": "new", "Quit": "quit", "SetPlot": "axes",
    "Compute": "compute", "Convert": "compute", "Rescale": "compute", "PlotResiduals": "residuals",
    "ShowOddsRatio": "define",
}  # fmt: skip
# These change what is fitted. They are judged by the fit that they leave, however they came to it.
REFITS = {"UseColumns", "UseModel", "UseCurve", "UseFormula", "UseRows", "UseWeights", "UseBestWeights", "SetAside"}
REFITTING = {"formula": UseFormula, "where": UseRows, "weights": UseWeights}
# What else answers a label.
SHOWN_BY_THE_FIT = {f"figure {key}" for key in OF_THE_FIT}
ALSO = {label: {"refit"} for label in (*REFITTING, "model", "columns", "swap", "best_model")}
ALSO |= {"fit": SHOWN_BY_THE_FIT, "examples": {"new"}, "statistics": {"figure coefficients"}}
ALSO |= {"trust": {"figure conditions", "figure test", "figure reliability"}, "residuals": {"figure residual"}}
ALSO |= {key: {"fit"} for key in SHOWN_BY_THE_FIT} | {
    "figure test": {"figure correlation_test"},
    "figure p": {"figure r_p", "figure f_p", "figure test"},
}
ALSO |= {"model": {"refit", "figure equation"}, "where": {"refit", "remove"}, "compute": {"refit"}}
ALSO |= {"unknowns": {"ShowUnknowns", "ShowEnd", "refit", "figure doubling_time", "figure half_life"}}
ALSO |= {"figure slope_se": {"figure se"}, "figure slope": {"fit", "figure coefficient", "figure equation"}}
ALSO |= {"figure intercept": {"fit", "figure equation"}}
ALSO |= {f"figure {key}": {f"figure {key}_x", f"figure {key}_y"} for key in ("mean", "sd")}
ALSO |= {"swap": {"refit", "figure x_on_y"}}
ALSO |= {f"figure {key}": {"figure sums_of_squares"} for key in ("sse", "ssr", "sst")}
ESTIMATES = {"fitted", "mean_interval", "prediction_interval"}
# The label of these does not spell out what should happen.
VAGUE = {"incomplete", "ask", "relative", "turn_round", "adjust", "remove_beyond", "keep_only", "save", "undo", "redo"}
VAGUE |= {"without"}


class Recorded(Conversation):
    """It keeps what it has carried out."""

    def __init__(self, store, study):
        super().__init__(store, study=study)
        self.context = Context(last_row=study.size - 1, entering=False) if study.size else Context()
        self.done, self.supposed = [], []

    def _carry_out_one(self, turn, command):
        super()._carry_out_one(turn, command)
        if not isinstance(command, commands.Part | commands.Then | Confirm | commands.Choose | commands.Story):
            self.done += deeds((command,))
            self.supposed += _supposed(command)


def _supposed(command):
    """The lasting changes that would do what these wrappers do for one answer."""
    if isinstance(command, Among):
        yield UseRows(command.where)
    if isinstance(command, commands.Suppose) and command.model:
        yield commands.UseModel(command.model)
    if isinstance(command, commands.Suppose) and command.rows_left_out:
        yield commands.Remove(command.rows_left_out)
    for inner in command.reading if isinstance(command, commands.Wrapper) else ():
        yield from _supposed(inner)


def _estimate(given, value):
    return f"{given} {float(value):.6g}"


def _found(request):
    """One figure can go by two names."""
    if request.figure in ESTIMATES and request.x:
        return _estimate("x", request.x[0])
    if request.figure == "solved_x":
        return _estimate("y", request.y)
    if request.figure == "se" and request.coefficient == "intercept":
        return "figure intercept_se"
    return "figure slope" if (request.figure, request.change) == ("change", 1) else f"figure {request.figure}"


def _did(command):
    name = type(command).__name__
    match command:
        case commands.Ask(questions):
            return [_estimate(given, values[0]) for given, values, _ in questions]
        case Forecast():
            return [_estimate("x", time) for time in command.times]
        case commands.Show(view):
            return [view]
        case FindFigures([Request("x_intercept")]):
            return [_estimate("y", 0)]
        case FindFigures(requests):
            return list(map(_found, requests))
    return ["refit" if name in REFITS else LABELS.get(name, name)]


def _wanted(part):
    """Each thing that must be done, as the set of deeds that would do it."""
    asked = [{_estimate(given, value)} for given, value in part.questions]
    match part.label:
        case "predict" | "solve":
            return asked
        case "story":
            return [{"add"}, *asked]
        case "figure":
            return [{name, *ALSO.get(name, ())} for name in (f"figure {key}" for key in part.detail.split())]
        case "chat" | "impossible":
            return []
    return [{part.label, *ALSO.get(part.label, ())}]


def _rounded(rows):
    return [[value and f"{float(value):.9g}" for value in row] for row in rows]


def _fit_of(study):
    """Enough to tell one fit from another."""
    analysis = study.analysis_if_any()
    return analysis and (analysis.fit.n, analysis.fit.df, f"{float(analysis.fit.residual_sd or 0):.6g}")


def _model(name, study):
    if name == "cubic":
        return Model.of("polynomial", 3)
    if name == "quadratic":
        return Model.of(name)
    return Model(YES_NO if name == "logistic" and study.model_in_use.name == YES_NO else name)


def _is_as_meant(store, phrasing, study):
    parts = [part for part in phrasing.parts if part.detail]
    models = [_model(part.detail, phrasing.study) for part in parts if part.label == "model"]
    if refits := [REFITTING[part.label](part.detail) for part in parts if part.label in REFITTING]:
        meant = Conversation(store, study=phrasing.study).perform([*map(commands.UseModel, models), *refits])
        return _fit_of(study) == _fit_of(meant.study)
    if any(part.label == "columns" for part in phrasing.parts):
        return True  # that label does not say which
    has_its_model = all(model.name == study.model_in_use.name for model in models[-1:])
    if not has_its_model and study.model.formula:  # a squared term makes the quadratic
        meant = Conversation(store, study=phrasing.study).perform([commands.UseModel(models[-1])]).study
        has_its_model = meant.model_in_use.name == models[-1].name and _fit_of(study) == _fit_of(meant)
    return has_its_model and _rounded(rows_of(study)) == _rounded(phrasing.rows)


def judge(store, phrasing):
    """The verdict, and the reply that earned it."""
    conversation = Recorded(store, phrasing.study)
    blocks = conversation.hear(phrasing.text).blocks
    if phrasing.label not in ("chat", "impossible") and isinstance(conversation.context.pending, Confirm):
        blocks += conversation.hear("yes").blocks
    verdict = _verdict(store, phrasing, conversation, owned_up=blocks[0].kind == "unanswered")
    is_needless = verdict == "right" and conversation.context.vouched
    return "needless" if is_needless else verdict, blocks


def _verdict(store, phrasing, conversation, owned_up):
    done = {deed for command in conversation.done for deed in _did(command)}
    done -= {"rename", "new", "fit", "SetScene", "figure equation"} if phrasing.label == "story" else set()
    if {"plot", "axes"} <= {part.label for part in phrasing.parts} and "axes" in done:
        done.add("plot")  # a change to the plot shows it
    wanted = [ways for part in phrasing.parts for ways in _wanted(part)]
    study = conversation.study
    # "For the girls, predict at 165" is answered as well by a filter for that answer as by a lasting one.
    if conversation.supposed and phrasing.more and any("refit" in ways for ways in wanted):
        supposed = [own for at, own in enumerate(conversation.supposed) if own not in conversation.supposed[:at]]
        study, done = Conversation(store, study=study).perform(supposed).study, done | {"refit"}
    is_all_done = all(ways & done for ways in wanted)
    has_its_rows = rows_of(study) == rows_of(phrasing.study)
    is_as_meant = _is_as_meant(store, phrasing, study)
    if any(part.label == "impossible" for part in phrasing.parts):
        says_so = owned_up or not done or "figure causation" in done
        if not says_so or not (has_its_rows or is_as_meant):
            return "wrong"
        return "right" if is_all_done else "missed"
    if done - set().union(*wanted):
        return "missed" if owned_up and has_its_rows and phrasing.label == "chat" else "wrong"
    if not (is_as_meant or "compute" in done or done.isdisjoint({"add", "change", "remove", "swap", "refit"})):
        return "missed" if owned_up and not is_all_done else "wrong"
    if is_all_done:
        return "needless" if owned_up and wanted else "right"
    return "missed" if owned_up or not done or conversation.context.pending or phrasing.label == "story" else "wrong"


def measure(phrasings):
    """Each phrasing whose outcome its label spells out, with its verdict and the reply."""
    judged = [phrasing for phrasing in phrasings if phrasing.label not in VAGUE]
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):  # a sentence may ask for an export
        store = Store(Path(scratch))
        return [(phrasing, *judge(store, phrasing)) for phrasing in judged]


if __name__ == "__main__":
    named = [Path(name).resolve() for name in sys.argv[1:]]
    for path in named or UNSEEN:
        verdicts = measure(read([path]))
        for phrasing, verdict, blocks in verdicts:
            if named and verdict != "right":
                labels = " & ".join(f"{part.label} {part.detail}".strip() for part in phrasing.parts)
                reply = " / ".join(" ".join(block.text().split())[:110] for block in blocks if block.kind != "plot")
                print(f"{verdict}: {labels} | {phrasing.text}\n    {reply[:300]}")
        print(path.stem, dict(Counter(verdict for _, verdict, _ in verdicts)), "of", len(verdicts))
