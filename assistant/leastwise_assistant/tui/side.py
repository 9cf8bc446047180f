"""The pane that follows every change: the plot, the residuals and the data, over the equation."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.events import Key
from textual.widgets import ContentSwitcher, OptionList, Static, Tab, Tabs
from textual.widgets.option_list import Option

from leastwise_assistant.tui.data_grid import DataGrid
from leastwise_assistant.tui.plot import Plot
from leastwise_assistant.tui.prompt import Prompt
from leastwise_assistant.tui.wiring import Wanted
from leastwise_assistant.view import View
from leastwise_prompts import lookup, say

_PAGES = ("plot", "residuals", "data")


class SidePane(Vertical):
    def compose(self) -> ComposeResult:
        yield Static(say("screen.examples"), classes="welcome")
        yield OptionList(
            *(Option(entry["title"], name) for name, entry in lookup("examples").items()), classes="welcome"
        )
        tabs = Tabs(*(Tab(say(f"screen.pages.{page}"), id=f"tab-{page}") for page in _PAGES))
        tabs.can_focus = False
        yield tabs
        with ContentSwitcher(initial="plot"):
            yield Plot(empty=say("screen.no_points"), id="plot")
            yield Plot(empty=say("screen.no_fit"), id="residuals")
            yield DataGrid(id="data")
        yield Static(id="figures")

    def show(self, view: View) -> None:
        self.set_class(view.reply.study.is_blank, "blank")
        self.query_one("#plot", Plot).draw(view.plot)
        self.query_one("#residuals", Plot).draw(view.residuals)
        self.query_one(DataGrid).show(view.reply.study, view.analysis)
        equation = view.equation.text if view.equation else ""
        self.query_one("#figures", Static).update(Content.assemble((equation, "bold"), "\n", view.figures))
        if view.reply.cues.pane:
            self.query_one(Tabs).active = f"tab-{view.reply.cues.pane}"

    def turn_page(self) -> bool:
        """Returns whether the new page takes the keyboard."""
        if self.has_class("blank"):
            return bool(self.query_one(OptionList).focus())
        tabs = self.query_one(Tabs)
        page = _PAGES[(_PAGES.index(tabs.active.removeprefix("tab-")) + 1) % len(_PAGES)]
        tabs.active, self.query_one(ContentSwitcher).current = f"tab-{page}", page
        return page == "data" and bool(self.query_one(DataGrid).focus())

    def on_key(self, event: Key) -> None:
        """Typing always goes to the prompt, so that Enter after it cannot open a cell by mistake."""
        if event.character and event.is_printable and event.character not in "[]":
            event.stop()
            prompt = self.screen.query_one(Prompt)
            self.screen.set_focus(prompt)
            prompt.insert_text_at_cursor(event.character)

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        self.query_one(ContentSwitcher).current = (event.tab.id or "").removeprefix("tab-")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.post_message(Wanted(f"/examples {event.option.id}"))
        self.screen.query_one(Prompt).focus()
