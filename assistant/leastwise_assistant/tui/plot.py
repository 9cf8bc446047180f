"""A scene, drawn to whatever size there is."""

from itertools import groupby

from textual.content import Content
from textual.widget import Widget

from leastwise.document.scene import Panels, Scene
from leastwise.document.sketch import sketch

_STYLES = {
    "blank": "",
    "axis": "$text-muted",
    "title": "$text-muted",
    "heading": "bold",
    "error_bars": "bold $foreground",
    "point": "$foreground",
    "flagged": "bold $text-error",
    "mark": "bold $text-accent",
    "curve": "bold $text-primary",
    "outside": "$text-warning",
    "error": "$text-error",
    "greyed": "$text-disabled",
}
_IN_TURN = ("$text-primary", "$text-warning", "$text-success", "$text-error", "$text-secondary", "$foreground")
_STYLES |= {f"group{place}": _IN_TURN[place % len(_IN_TURN)] for place in range(12)}
_STYLES |= {f"rival{place}": _IN_TURN[1 + place % (len(_IN_TURN) - 1)] for place in range(12)}
_BAND = " on $primary 16%"


class Plot(Widget):
    def __init__(self, scene: Scene | Panels | None = None, empty: str = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self.scene, self._empty = scene, empty

    def draw(self, scene: Scene | Panels | None) -> None:
        self.scene = scene
        self.refresh()

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return len(sketch(self.scene, width, None)) if self.scene else 1

    def render(self) -> Content:
        if self.scene is None:
            return Content.styled(self._empty, "$text-muted")
        lines = []
        for cells in sketch(self.scene, self.size.width, None if self.has_class("panels") else self.size.height):
            runs = groupby(
                cells[: self.size.width], key=lambda cell: _STYLES[cell.role] + (_BAND if cell.in_band else "")
            )
            lines.append(Content.assemble(*(("".join(cell.character for cell in run), style) for style, run in runs)))
        return Content("\n").join(lines)
