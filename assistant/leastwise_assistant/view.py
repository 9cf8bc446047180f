"""Everything that the screen or the page shows for one reply, worked out away from the thread that draws it."""

from contextlib import suppress
from dataclasses import dataclass

from leastwise.document.scene import Scene
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.problems import LeastwiseError
from leastwise.render.plots import data_scene, fit_scene, residual_scene
from leastwise.render.tables import strength
from leastwise.render.voice import voice_of
from leastwise_assistant.conversation import Conversation, Reply
from leastwise_assistant.library import all_entries
from leastwise_assistant.saving import Entry
from leastwise_prompts import listing, say


@dataclass(frozen=True)
class View:
    reply: Reply
    title: str
    entries: list[Entry]
    analysis: Analysis | None = None
    plot: Scene | None = None
    residuals: Scene | None = None
    equation: str = ""
    figures: str = ""


def view_of(reply: Reply, conversation: Conversation) -> View:
    study = reply.study
    *xs, y = (study.variable(place).label for place in study.chosen)
    named = study.has_roles and not study.unnamed
    title = study.title or (say("dialogue.studies.untitled", x=listing(xs), y=y) if named else "")
    entries = all_entries(conversation.store) if reply.cues.list_studies else []
    if not (analysis := study.analysis_if_any()):
        has_points = len(study.xs) == 1 and study.has_roles and study.dataset().n
        return View(reply, title, entries, plot=data_scene(study.dataset()) if has_points else None)
    estimates: list[Estimate] = []
    with suppress(LeastwiseError):
        estimates = [estimate for asked in reply.context.last_asked for estimate in study.estimates(asked)]
    figures = say("screen.figures", strength=strength(analysis.fit), n=analysis.data.n)
    compared = (p for block in reply.blocks if block.kind == "comparison" for p in block.parts if isinstance(p, Scene))
    plots = next(compared, None) or fit_scene(analysis, estimates), residual_scene(analysis)
    return View(reply, title, entries, analysis, *plots, voice_of(analysis.fit).equation, figures)
