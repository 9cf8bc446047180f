"""The rows, a page at a time, to be edited where they stand."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.events import Paste
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.widgets import DataTable, Input

from leastwise.infer.analysis import Analysis
from leastwise.render.row_tables import FLAG
from leastwise_assistant import grid
from leastwise_assistant.commands import Remove
from leastwise_assistant.study import Study
from leastwise_assistant.tui.wiring import Wanted, key
from leastwise_prompts import lookup, say

_PAGE = 100  # a DataTable takes seconds to fill with many thousands


class CellEditor(ModalScreen[str]):
    BINDINGS: ClassVar[list[BindingType]] = [key("escape", "dismiss")]

    def __init__(self, text: str, over: Region) -> None:
        super().__init__()
        self._text, self._over = text, over

    def compose(self) -> ComposeResult:
        editor, width = Input(self._text, compact=True), max(self._over.width, len(self._text) + 2, 12)
        editor.styles.offset = (min(self._over.x, self.app.size.width - width), self._over.y)
        editor.styles.width = width
        yield editor

    def on_mount(self) -> None:
        self.query_one(Input).focus()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value)


class DataGrid(DataTable[Text]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "select_cursor", "edit"),
        key("delete", "remove_row", "remove"),
        key("right_square_bracket", "page(1)", "page"),
        key("left_square_bracket", "page(-1)"),
    ]

    _study = Study()
    _analysis: Analysis | None = None
    _first = 0

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "page" or self._study.size > _PAGE

    def show(self, study: Study, analysis: Analysis | None) -> None:
        if (study, analysis) != (self._study, self._analysis):
            self._study, self._analysis = study, analysis
            self.action_page(0)

    def action_page(self, step: int) -> None:
        study, cursor = self._study, self.cursor_coordinate
        self._first = max(min(self._first + step * _PAGE, (study.size - 1) // _PAGE * _PAGE), 0)
        rows = range(self._first, min(self._first + _PAGE, study.size))
        shown = grid.rows_of(study, self._analysis, rows, study.chosen)
        headings = [study.variable(place).label for place in study.chosen]
        if any(row.estimates for row in shown):
            headings += lookup("sentences.tables.estimates")
        self.clear(columns=True)
        self.add_columns(*(Text(heading, justify="right") for heading in headings))
        for row in shown:
            cells = [Text(text, "dim strike" if row.is_set_aside else "", justify="right") for text in row.cells]
            cells += [Text(text, "dim", justify="right") for text in row.estimates]
            label = Text(f"{row.number} {FLAG}", "bold red") if row.is_flagged else Text(str(row.number), "dim")
            self.add_row(*cells, label=label)
        self.move_cursor(row=cursor.row if not step else 0, column=cursor.column)

    def on_paste(self, event: Paste) -> None:
        event.stop()
        self.post_message(Wanted(event.text))

    def action_remove_row(self) -> None:
        if self.row_count:
            self.post_message(Wanted([Remove((self._first + self.cursor_row,))]))

    def on_data_table_cell_selected(self, event: DataTable.CellSelected) -> None:
        if event.coordinate.column >= len(self._study.chosen):
            self.notify(say("screen.not_editable"))
            return
        row, place = self._first + event.coordinate.row, self._study.chosen[event.coordinate.column]

        def edited(text: str | None) -> None:
            if text and text != str(event.value):
                self.post_message(Wanted([grid.edit(self._study, row, place, text)]))

        over = self._get_cell_region(event.coordinate).translate(self.content_region.offset - self.scroll_offset)
        self.app.push_screen(CellEditor(str(event.value), over), edited)
