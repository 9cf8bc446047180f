"""The rows, a page at a time, to be edited where they stand."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.events import Paste
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.widgets import DataTable, Input

from leastwise.data.numbers import local_mark
from leastwise.data.values import read_value
from leastwise.infer.analysis import Analysis
from leastwise.problems import LeastwiseError
from leastwise.render.tables import FLAG, row_estimates
from leastwise_assistant.commands import Change, Command, Refuse, Remove, Value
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
        estimates = self._estimates(rows)
        self.clear(columns=True)
        headings = [study.variable(place).label for place in study.chosen] + lookup(
            "sentences.tables.estimates"
        ) * bool(estimates)
        self.add_columns(*(Text(heading, justify="right") for heading in headings))
        columns = [(study.amounts(place), study.columns[place]) for place in study.chosen]
        for row in rows:
            flagged = self._analysis is not None and row + 1 in self._analysis.flagged_rows
            cells = [Text("" if (v := series[row]) is None else a.cell(v), justify="right") for a, series in columns]
            cells += [Text(text, "dim", justify="right") for text in estimates.get(row, [])]
            self.add_row(*cells, label=Text(f"{row + 1}{f' {FLAG}' * flagged}", "bold red" if flagged else "dim"))
        self.move_cursor(row=cursor.row if not step else 0, column=cursor.column)

    def _estimates(self, rows: range) -> dict[int, list[str]]:
        if not self._analysis:
            return {}
        data = self._analysis.data
        span = range(data.index_of(rows.start), data.index_of(rows.stop))
        values = row_estimates(self._analysis.fit, slice(span.start, span.stop)) if span else []
        return {data.row_number(index) - 1: cells for index, cells in zip(span, values, strict=True)}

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
                self.post_message(Wanted([self._change(row, place, text)]))

        over = self._get_cell_region(event.coordinate).translate(self.content_region.offset - self.scroll_offset)
        self.app.push_screen(CellEditor(str(event.value), over), edited)

    def _change(self, row: int, place: int, text: str) -> Command:
        series = self._study.columns[place]
        try:
            amount = read_value(text, series.variable, series.known, mark=local_mark())
        except LeastwiseError as problem:
            return Refuse(problem)
        return Change(row, {place: Value(amount, series.variable.kind)})
