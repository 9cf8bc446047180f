"""The saved studies, to open, name or delete."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import ModalScreen
from textual.widgets import DataTable, Footer, Static

from leastwise_assistant.commands import Saved
from leastwise_assistant.library import studies_table
from leastwise_assistant.saving import Entry
from leastwise_assistant.tui.prompt import Prompt
from leastwise_assistant.tui.wiring import Wanted, key
from leastwise_prompts import say


class StudiesScreen(ModalScreen[None]):
    AUTO_FOCUS = "DataTable"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "choose('open')", "open", priority=True),
        key("n", "choose('name')", "name"),
        key("delete", "choose('delete')", "delete"),
        key("escape", "dismiss", "close"),
    ]

    def __init__(self, entries: Sequence[Entry]) -> None:
        super().__init__()
        self.entries = entries

    def compose(self) -> ComposeResult:
        yield Static(say("screen.studies"), id="heading")
        yield DataTable[Text](cursor_type="row")
        yield Footer(show_command_palette=False)

    def on_mount(self) -> None:
        table, grid = studies_table(self.entries), self.query_one(DataTable)
        grid.add_columns(*table.header)
        grid.add_rows([map(Text, row) for row in table.rows])

    def on_data_table_row_selected(self) -> None:
        self.action_choose("open")

    def action_choose(self, action: str) -> None:
        chosen = self.entries[self.query_one(DataTable).cursor_row]
        self.app.post_message(Wanted([Saved("delete" if action == "delete" else "open", chosen.folder_name)]))
        if action == "name" and not chosen.problem:
            self.app.screen_stack[0].query_one(Prompt).start_with("/title")
        self.dismiss()
