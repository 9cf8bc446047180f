"""Everything that the screen or the page shows for one reply, worked out away from the thread that draws it."""

from contextlib import suppress
from dataclasses import dataclass

from leastwise.data.text import one_line
from leastwise.document.parts import Equation
from leastwise.document.scene import Plot, Scene
from leastwise.formula.rows_aside import split_filter
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.problems import LeastwiseError
from leastwise.render.plots import data_scene, fit_plot, residual_scene
from leastwise.render.tables import strength
from leastwise.render.typesetting import typeset_equation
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
    plot: Plot | None = None
    residuals: Scene | None = None
    equation: Equation | None = None
    figures: str = ""


def view_of(reply: Reply, conversation: Conversation, last: View | None = None) -> View:
    """Most turns leave the plot as the `last` view had it, and tracing its bands costs more than they do."""
    study = reply.study
    *xs, y = (study.variable(place).label for place in study.chosen)
    named = study.has_roles and not study.unnamed
    title = study.title or (say("dialogue.studies.untitled", x=listing(xs), y=y) if named else "")
    entries = all_entries(conversation.store) if reply.cues.list_studies else []
    if reply.context.homework.quiz or not (analysis := study.analysis_if_any()):  # the fit holds the quiz's answers
        return View(reply, title, entries, plot=_points_alone(reply))
    plot: Plot | None = _comparison(reply) or _plot_if_same(last, reply)
    plot = plot or fit_plot(analysis, _estimates(reply), study.plot)
    figures = say("screen.figures", strength=strength(analysis.fit), n=analysis.data.n)
    where, rows = split_filter(study.where, study.variables)
    aside = f"{len(rows):,}" if rows else None
    for key, text in (
        ("where", where),
        ("aside", aside),
        ("weights", study.model.weights),
    ):
        figures += say(f"screen.{key}", text=one_line(text)) if text else ""
    equation = typeset_equation(voice_of(analysis.fit))
    return View(reply, title, entries, analysis, plot, residual_scene(analysis, study.plot), equation, figures)


def _points_alone(reply: Reply) -> Scene | None:
    with suppress(LeastwiseError):
        if len(reply.study.xs) == 1 and (data := reply.study.dataset()).n:
            return data_scene(data, reply.study.plot)
    return None


def _comparison(reply: Reply) -> Scene | None:
    parts = (part for block in reply.blocks if block.kind == "comparison" for part in block.parts)
    return next((part for part in parts if isinstance(part, Scene)), None)


def _plot_if_same(last: View | None, reply: Reply) -> Plot | None:
    if last is None:
        return None
    is_same = (last.reply.study, last.reply.context.last_asked) == (reply.study, reply.context.last_asked)
    return last.plot if is_same and not _comparison(last.reply) else None


def _estimates(reply: Reply) -> list[Estimate]:
    with suppress(LeastwiseError):
        return [own for asked in reply.context.last_asked for own in reply.study.estimates(asked, is_bare=True)]
    return []
