"""One widget for each part of a block, and a whole screen for those that need one."""

from collections.abc import Iterator, Sequence

from rich.console import Group
from rich.table import Table
from rich.text import Text
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from leastwise.document.parts import Code, Equation, Notice, Part, Walkthrough
from leastwise.document.scene import Panels, Scene
from leastwise.document.table import TextTable
from leastwise_assistant.blocks import Block
from leastwise_assistant.tui.guessing import GuessScreen
from leastwise_assistant.tui.plot import Plot
from leastwise_assistant.tui.studies import StudiesScreen
from leastwise_assistant.tui.walkthrough import WalkthroughScreen
from leastwise_assistant.view import View
from leastwise_prompts import say


class Grid(Widget):
    """A table whose words wrap, and whose numbers move to a second table rather than be cut."""

    def __init__(self, table: TextTable) -> None:
        super().__init__()
        self.table = table

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        console = self.app.console
        return len(console.render_lines(self._drawn(width), console.options.update(width=max(width, 1), height=None)))

    def render(self) -> Group:
        return self._drawn(self.size.width)

    def _drawn(self, width: int) -> Group:
        has_prose = len(self.table.text_columns) > 1
        return Group(*map(_rich_table, [self.table] if has_prose else self.table.split(width)))


def _rich_table(table: TextTable) -> Table:
    drawn = Table(box=None, show_header=any(table.header), pad_edge=False, header_style="bold")
    for place, heading in enumerate(table.header):
        drawn.add_column(Text(heading), justify="left" if place in table.text_columns else "right", overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(Text, row))
    return drawn


def _widget(part: Part, block: Block) -> Widget:
    match part:
        case Notice():
            sign = Static(say(f"sentences.signs.{part.severity}"), classes="sign")
            return Horizontal(sign, Static(part.message, markup=False), classes=f"finding {part.severity}")
        case Equation():
            return Static(part.text, classes="equation", markup=False)
        case TextTable():
            return Grid(part)
        case Code():
            return Static(part.text, classes="equation", markup=False)
        case Scene():
            return Plot(part)
        case Panels():
            return Plot(part).add_class("panels")
        case Walkthrough():
            return Static(say("screen.walkthrough", count=len(part.steps)), classes="aside")
    leads = block.kind in ("fit", "estimates", "comparison") and part is block.parts[0]
    if block.kind == "question":
        return Static(part, classes="question", markup=False)
    return Static(part, classes="lead" if leads else "", markup=False)


def widgets_for(blocks: Sequence[Block], shown_in_pane: bool) -> list[Widget]:
    def widgets() -> Iterator[Widget]:
        for block in blocks:
            yield from (_widget(part, block) for part in block.parts if not (shown_in_pane and isinstance(part, Scene)))

    return list(widgets())


def screen_for(view: View) -> Screen[None] | None:
    reply = view.reply
    if walkthrough := next((p for block in reply.blocks for p in block.parts if isinstance(p, Walkthrough)), None):
        return WalkthroughScreen(walkthrough.steps)
    if reply.cues.guess:
        return GuessScreen(reply.cues.guess)
    return StudiesScreen(view.entries) if view.entries else None
