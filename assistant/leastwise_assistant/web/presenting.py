"""A reply as the page takes it: parts as escaped HTML, and plots and rows as numbers for the script to draw."""

from typing import Any

from markupsafe import Markup

from leastwise.document.html import part_html
from leastwise.document.maths import flat
from leastwise.document.parts import Equation, Part, Walkthrough
from leastwise.document.scene import Panels, Scene
from leastwise.document.steps import Line, Step
from leastwise.document.table import TextTable
from leastwise_assistant import grid
from leastwise_assistant.blocks import Block
from leastwise_assistant.conversation import Reply
from leastwise_assistant.library import all_entries, studies_table
from leastwise_assistant.saving import Store
from leastwise_assistant.view import View
from leastwise_assistant.web.guessing import HANDLES, Game
from leastwise_assistant.web.plots import plot_json
from leastwise_prompts import lookup, say

Json = dict[str, Any]

PAGE_ROWS = 100
_MOST_SPARE_COLUMNS = 20


def blocks_json(reply: Reply, time_limit: float | None) -> list[Json]:
    """`time_limit` is given where the turn ran past it."""
    blocks = reply.blocks
    if reply.finished:
        # The last block says how to come back from a shell.
        blocks = [*blocks[:-1], Block("text", [say("web.goodbye")])]
    if time_limit is not None:
        blocks = [*blocks, Block("unanswered", [say("web.out_of_time", most=time_limit)])]
    plots = [part for block in blocks for part in block.parts if isinstance(part, Scene | Panels)]
    in_pane = plots[0] if len(plots) == 1 and reply.cues.pane in ("plot", "residuals") else None
    return [_block(block, in_pane) for block in blocks]


def _block(block: Block, in_pane: Part | None) -> Json:
    options = block.data.get("options") if block.kind == "question" else None
    parts = [part for part in block.parts if part is not in_pane and not (options and isinstance(part, TextTable))]
    return {"kind": block.kind, "parts": [_part(part) for part in parts], "options": options}


def _part(part: Part) -> Json:
    match part:
        case Scene() | Panels():
            return {"plot": plot_json(part)}
        case Walkthrough(steps):
            return {"steps": [_step(step) for step in steps]}
    return {"html": part_html(part)}


def _step(step: Step) -> Json:
    html = Markup().join(_line(part) if isinstance(part, Line) else part_html(part) for part in step.parts)
    return {"title": step.title, "explanation": step.explanation, "why": step.why, "html": html}


def _line(line: Line) -> Markup:
    """As an equation, which wraps to whatever width the page has."""
    maths = part_html(Equation(flat(line.formula), line.formula))
    row = Markup('<div class="line {}">{}<span class="tag">{}</span></div>')
    return row.format("fresh" if line.fresh else "carried", maths, line.tag)


def side_json(view: View, game: Game | None) -> Json:
    has_rivals = isinstance(view.plot, Scene) and len(view.plot.curves) > 1  # and the first need not be the fit
    return {
        "is_blank": view.reply.study.is_blank,
        "plot": view.plot and plot_json(view.plot),
        "residuals": view.residuals and plot_json(view.residuals),
        "equation": part_html(view.equation) if view.equation and not has_rivals else None,
        "figures": view.figures,
        "game": game and {"plot": plot_json(game.scene), "handles": [float(share) for share in HANDLES]},
        "grid": grid_json(view, 0),
    }


def grid_json(view: View, first: int) -> Json:
    """A page of rows. The columns in use come first, and then some of the others."""
    study = view.reply.study
    spare = [place for place in range(len(study.columns)) if place not in study.chosen]
    places = [*study.chosen, *spare][: len(study.xs) + 1 + _MOST_SPARE_COLUMNS]
    rows = grid.rows_of(study, view.analysis, range(first, min(first + PAGE_ROWS, study.size)), places)
    return {
        "size": study.size,
        "first": first,
        "page": PAGE_ROWS,
        "columns": [{"place": p, "name": study.columns[p].name, "in_use": p in study.chosen} for p in places],
        "estimates": lookup("sentences.tables.estimates") if view.analysis else [],
        "can_add": study.has_roles,
        "rows": [row._asdict() for row in rows],
    }


def studies_json(store: Store) -> list[Json]:
    entries = all_entries(store)
    return [
        {"which": entry.folder_name, "title": title, "rows": rows, "changed": changed}
        for entry, (_, title, rows, changed) in zip(entries, studies_table(entries).rows, strict=True)
    ]
