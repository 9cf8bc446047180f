"""A plot drawn in characters, with Braille dots for the curves."""

import math
import textwrap
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from leastwise.data.column import Floats
from leastwise.data.text import one_line
from leastwise.document.ruler import BREAK_SHARE, Ruler
from leastwise.document.scene import Band, Bar, Curve, ErrorBars, Panels, Plot, Points, Scene

_DOT_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
_BRAILLE = 0x2800
_RIVAL_SIGNS = "+x~*^:=;%&@#"
_GROUP_SIGNS = "●○■□◇★△×+#%@"
_SIGNS = {"curve": "⠒", "error_bars": "┼"}
_SIGNS |= {f"group{place}": sign for place, sign in enumerate(_GROUP_SIGNS)}
_SIGNS |= {f"rival{place}": sign for place, sign in enumerate(_RIVAL_SIGNS)}
_HEIGHT = 18
_PANEL_WIDTH, _PANEL_HEIGHT, _LEAST_PANEL_HEIGHT = 30, 13, 8


class Cell(NamedTuple):
    character: str = " "
    role: str = "blank"  # also axis, title, heading, point and error, and the roles of a legend's keys
    in_band: bool = False


Lines = list[list[Cell]]


def sketch(plot: Plot, width: int, height: int | None) -> Lines:
    """With no height, it takes what suits it."""
    heading = [_text(one_line(plot.title, width), "heading")] if plot.title else []
    room = None if height is None else height - len(heading)
    return heading + (_panels(plot, width, room) if isinstance(plot, Panels) else _scene(plot, width, room or _HEIGHT))


def sketch_text(plot: Plot, width: int = 64, height: int | None = None) -> str:
    return "\n".join("".join(cell.character for cell in line).rstrip() for line in sketch(plot, width, height))


def _scene(scene: Scene, width: int, height: int) -> Lines:
    legend = _legend(scene, width)
    rows = max(height - 4 - len(legend), 2)
    y_ticks = scene.y.ticks(max(rows // 2, 2))
    margin = max((len(tick.label) for tick in y_ticks), default=0)
    canvas = _Canvas(scene, max(width - margin - 1, 4), rows)
    labels = {canvas.row(tick.value): tick.label for tick in y_ticks}
    lines = [_text(one_line(scene.y.title, width), "title")]
    for row, cells in enumerate(canvas.cells):
        lines.append(_text(f"{labels.get(row, ''):>{margin}}{'┤' if row in labels else '│'}", "axis") + cells)
    lines += _x_axis(scene.x, canvas, margin)
    return [*lines, _text(one_line(scene.x.title, width).rjust(width), "title"), *legend]


def _panels(panels: Panels, width: int, height: int | None) -> Lines:
    """As many rows of them as there is room for."""
    columns = 2 if width >= 2 * _PANEL_WIDTH else 1
    rows = math.ceil(len(panels.scenes) / columns)
    rows = rows if height is None else max(min(rows, height // _LEAST_PANEL_HEIGHT), 1)
    each, lines = width // columns, []
    for start in range(0, rows * columns, columns):
        first, *others = panels.scenes[start : start + columns]
        scenes = [first, *(replace(scene, y=replace(scene.y, title="")) for scene in others)]
        drawn = [_scene(scene, each - 2, _PANEL_HEIGHT if height is None else height // rows) for scene in scenes]
        for row in range(max(map(len, drawn))):
            pieces = [panel[row][:each] if row < len(panel) else [] for panel in drawn]
            lines.append([cell for piece in pieces for cell in [*piece, *[Cell()] * (each - len(piece))]])
    notes = textwrap.wrap(panels.subtitle, width) if height is None else []
    return [*lines, *(_text(note, "title") for note in notes)]


def _text(text: str, role: str) -> list[Cell]:
    return [Cell(character, role) for character in text]


def _legend(scene: Scene, width: int) -> Lines:
    lines: Lines = []
    for key in scene.legend:
        if key.role not in _SIGNS or (key.role == "curve" and len(scene.curves) == 1):
            continue
        entry = _text(f"{_SIGNS[key.role]} {one_line(key.text, max(width - 2, 4))}  ", key.role)
        if not lines or len(lines[-1]) + len(entry) > width + 2:
            lines.append([])
        lines[-1] += entry
    return lines


def _x_axis(ruler: Ruler, canvas: "_Canvas", margin: int) -> Lines:
    rule, labels = ["─"] * canvas.width, ""
    longest = max((len(tick.label) for tick in ruler.ticks(6)), default=1)
    for value, label in ruler.ticks(max(canvas.width // (longest + 3), 2)):
        column = canvas.column(value)
        start = min(max(margin + 1 + column - len(label) // 2, 0), margin + 1 + canvas.width - len(label))
        if start > len(labels) or not labels:
            rule[column], labels = "┬", labels.ljust(start) + label
    if ruler.has_zero:
        rule[int(BREAK_SHARE * canvas.width)] = "≈"
    return [_text(" " * margin + "└" + "".join(rule), "axis"), _text(labels, "axis")]


class _Canvas:
    def __init__(self, scene: Scene, width: int, height: int) -> None:
        self.scene, self.width, self.height = scene, width, height
        self.cells = [[Cell()] * width for _ in range(height)]
        for bar in scene.bars:
            self._bar(bar)
        for place, rival in enumerate(scene.curves[1:]):
            self._rival(rival, place)
        if scene.curves:
            self._curve(scene.curves[0], "curve")
        if scene.show_errors:
            self._errors(scene.curves[0])
        for place, group in enumerate(scene.groups):
            if group.curve:
                self._curve(group.curve, f"group{place}")
        self._points(scene.greyed, "·", "greyed")
        for place, group in enumerate(scene.groups):
            self._points(group.points, "·" if group.error_bars else _GROUP_SIGNS[place], f"group{place}")
            if group.error_bars:
                self._error_bars(group.error_bars, _GROUP_SIGNS[place], f"group{place}")
        self._points(scene.points, "·" if scene.error_bars else "●" if len(scene.points) < 300 else "•", "point")
        if scene.error_bars:
            self._error_bars(scene.error_bars, "●", "error_bars")
        self._points(scene.flagged, "▲", "flagged")
        self._points(scene.marks, "◆", "mark")
        if scene.curves and (band := scene.curves[0].single_band or scene.curves[0].mean_band):
            self._shade(scene.curves[0].x, band)

    def _columns(self, x: Floats | float) -> Floats:
        return self.scene.x.shares(x) * self.width

    def _rows(self, y: Floats | float) -> Floats:
        return (1 - self.scene.y.shares(y)) * self.height

    def column(self, x: float) -> int:
        return int(np.clip(self._columns(x), 0, self.width - 1))

    def row(self, y: float) -> int:
        return int(np.clip(self._rows(y), 0, self.height - 1))

    def _heights(self, x: Floats, y: Floats, per_column: int) -> Floats:
        steps = (np.arange(self.width * per_column) + 0.5) / per_column
        return np.interp(steps, self._columns(x), self._rows(y), left=np.nan, right=np.nan)

    def _put(self, row: int, column: int, character: str, role: str) -> None:
        if 0 <= row < self.height and 0 <= column < self.width:
            self.cells[row][column] = Cell(character, role)

    def _points(self, points: Points, character: str, role: str) -> None:
        spots = np.floor(np.clip([self._rows(points.y), self._columns(points.x)], -1, self.width + self.height))
        for row, column in np.unique(spots.astype(int), axis=1).T.tolist():
            self._put(row, column, character, role)

    def _error_bars(self, bars: ErrorBars, character: str, role: str) -> None:
        for x, low, high in zip(bars.x.tolist(), bars.low.tolist(), bars.high.tolist(), strict=True):
            if math.isfinite(low) and math.isfinite(high):
                top, bottom = self.row(high), self.row(low)
                for row in range(top, bottom + 1):
                    self._put(row, self.column(x), "┬" if row == top else "┴" if row == bottom else "│", role)
        self._points(Points(bars.x, bars.y), character, role)

    def _bar(self, bar: Bar) -> None:
        left = self.column(bar.left)
        # The last column is left empty, to part it from the next bar.
        for column in range(left, max(self.column(bar.right) - 1, left + 1)):
            for row in range(self.row(bar.height), self.height) if bar.height else ():
                self._put(row, column, "█", "curve")

    def _curve(self, curve: Curve, role: str) -> None:
        fine = 8
        first, last = self._columns(np.array(self.scene.covered)) * fine if self.scene.covered else (-np.inf, np.inf)
        for step, depth in enumerate(self._heights(curve.x, curve.y, fine)):
            column, outside = step // fine, not first <= step + 0.5 <= last
            # Dashes set extrapolation apart even without colour.
            if not 0 <= depth < self.height or (outside and step % fine >= fine // 2):
                continue
            before = ord(self.cells[int(depth)][column].character) - _BRAILLE
            dots = _DOT_BITS[int(depth % 1 * 4)][step % fine * 2 // fine] | (before if 0 <= before < 256 else 0)
            self._put(int(depth), column, chr(_BRAILLE + dots), "outside" if outside else role)

    def _rival(self, curve: Curve, place: int) -> None:
        for column, depth in enumerate(self._heights(curve.x, curve.y, 1)):
            if 0 <= depth < self.height and column % 2 == place % 2:
                self._put(int(depth), column, _RIVAL_SIGNS[place], f"rival{place}")

    def _errors(self, curve: Curve) -> None:
        shown = self.scene.points.take(slice(300))
        for x, y in zip(shown.x.tolist(), shown.y.tolist(), strict=True):
            start, stop = sorted((self.row(y), self.row(float(np.interp(x, curve.x, curve.y)))))
            for row in range(start + 1, stop):
                self._put(row, self.column(x), "│", "error")

    def _shade(self, x: Floats, band: Band) -> None:
        edges = zip(self._heights(x, band.low, 1), self._heights(x, band.high, 1), strict=True)
        for column, (bottom, top) in enumerate(edges):
            for row in range(self.height):
                if top <= row + 0.5 <= bottom:
                    self.cells[row][column] = self.cells[row][column]._replace(in_band=True)
