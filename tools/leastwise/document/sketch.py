"""A scene drawn in characters, with Braille dots for the curves."""

from typing import NamedTuple

import numpy as np

from leastwise.data.column import Floats
from leastwise.data.text import one_line
from leastwise.document.scene import Bar, Curve, Point, Ruler, Scene

_DOT_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
_BRAILLE = 0x2800
_RIVAL_SIGNS = "+x~*^:=;"
_GROUP_SIGNS = "●○■□◇★△×+#%@"


class Cell(NamedTuple):
    character: str = " "
    role: str = "blank"  # also: axis, title, point, flagged, mark, curve, outside, error, greyed, rival0, …, group0, …
    in_band: bool = False


def sketch(scene: Scene, width: int, height: int) -> list[list[Cell]]:
    legend = _legend(scene, width)
    rows = max(height - 4 - len(legend), 2)
    y_ticks = scene.y.ticks(max(rows // 2, 2))
    margin = max((len(label) for _, label in y_ticks), default=0)
    canvas = _Canvas(scene, max(width - margin - 1, 4), rows)
    labels = {canvas.row(value): label for value, label in y_ticks}
    lines = [_text(one_line(scene.y.title, width), "title")]
    for row, cells in enumerate(canvas.cells):
        lines.append(_text(f"{labels.get(row, ''):>{margin}}{'┤' if row in labels else '│'}", "axis") + cells)
    lines += _x_axis(scene.x, canvas, margin)
    return [*lines, _text(one_line(scene.x.title, width).rjust(width), "title"), *legend]


def sketch_text(scene: Scene, width: int = 64, height: int = 18) -> str:
    return "\n".join("".join(cell.character for cell in line).rstrip() for line in sketch(scene, width, height))


def _text(text: str, role: str) -> list[Cell]:
    return [Cell(character, role) for character in text]


def _legend(scene: Scene, width: int) -> list[list[Cell]]:
    lines: list[list[Cell]] = []
    entries = [
        _text(f"{_GROUP_SIGNS[place]} {group.name}  ", f"group{place}") for place, group in enumerate(scene.groups)
    ]
    if len(scene.curves) > 1:
        entries.append(_text(f"⠒ {scene.curves[0].name}  ", "curve"))
        entries += [_text(f"{_RIVAL_SIGNS[i]} {curve.name}  ", f"rival{i}") for i, curve in enumerate(scene.curves[1:])]
    for entry in entries:
        if not lines or len(lines[-1]) + len(entry) > width + 2:
            lines.append([])
        lines[-1] += entry
    return lines


def _x_axis(ruler: Ruler, canvas: "_Canvas", margin: int) -> list[list[Cell]]:
    rule, labels = ["─"] * canvas.width, ""
    longest = max((len(label) for _, label in ruler.ticks(6)), default=1)
    for value, label in ruler.ticks(max(canvas.width // (longest + 3), 2)):
        column = canvas.column(value)
        start = min(max(margin + 1 + column - len(label) // 2, 0), margin + 1 + canvas.width - len(label))
        if start > len(labels) or not labels:
            rule[column], labels = "┬", labels.ljust(start) + label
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
            self._curve(scene.curves[0])
        if scene.show_errors:
            self._errors(scene.curves[0])
        for place, group in enumerate(scene.groups):
            self._curve(group.curve, f"group{place}")
        if scene.greyed:
            self._points(scene.greyed, "·", "greyed")
        for place, group in enumerate(scene.groups):
            self._points(group.points, _GROUP_SIGNS[place], f"group{place}")
        self._points(scene.points, "●" if len(scene.points[0]) < 300 else "•", "point")
        self._signs(scene.flagged, "▲", "flagged")
        self._signs(scene.marks, "◆", "mark")
        if scene.band:
            self._shade(scene.curves[0].x, *scene.band)

    def _columns(self, x: Floats) -> Floats:
        return (x - self.scene.x.low) / (self.scene.x.high - self.scene.x.low) * self.width

    def _rows(self, y: Floats) -> Floats:
        return (self.scene.y.high - y) / (self.scene.y.high - self.scene.y.low) * self.height

    def column(self, x: float) -> int:
        return int(np.clip(self._columns(np.array(x)), 0, self.width - 1))

    def row(self, y: float) -> int:
        return int(np.clip(self._rows(np.array(y)), 0, self.height - 1))

    def _xs(self, per_column: int) -> Floats:
        count = self.width * per_column
        return self.scene.x.low + (np.arange(count) + 0.5) / count * (self.scene.x.high - self.scene.x.low)

    def _heights(self, x: Floats, y: Floats, per_column: int) -> Floats:
        return self._rows(np.interp(self._xs(per_column), x, y, left=np.nan, right=np.nan))

    def _put(self, row: int, column: int, character: str, role: str) -> None:
        if 0 <= row < self.height and 0 <= column < self.width:
            self.cells[row][column] = Cell(character, role)

    def _points(self, points: tuple[Floats, Floats], character: str, role: str) -> None:
        spots = np.unique(np.stack([self._rows(points[1]), self._columns(points[0])]).astype(int), axis=1)
        for row, column in spots.T.tolist():
            self._put(row, column, character, role)

    def _signs(self, points: list[Point], character: str, role: str) -> None:
        for x, y in points:
            self._put(self.row(y), self.column(x), character, role)

    def _bar(self, bar: Bar) -> None:
        left = self.column(bar.left)
        # The last column is left empty, to part it from the next bar.
        for column in range(left, max(self.column(bar.right) - 1, left + 1)):
            for row in range(self.row(bar.height), self.height) if bar.height else ():
                self._put(row, column, "█", "curve")

    def _curve(self, curve: Curve, role: str = "curve") -> None:
        fine = 8
        low, high = self.scene.covered or (-np.inf, np.inf)
        for step, (x, depth) in enumerate(zip(self._xs(fine), self._heights(curve.x, curve.y, fine), strict=True)):
            column, outside = step // fine, not low <= x <= high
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
        for x, y in list(zip(*self.scene.points, strict=True))[:300]:
            start, stop = sorted((self.row(y), self.row(float(np.interp(x, curve.x, curve.y)))))
            for row in range(start + 1, stop):
                self._put(row, self.column(x), "│", "error")

    def _shade(self, x: Floats, low: Floats, high: Floats) -> None:
        for column, (bottom, top) in enumerate(zip(self._heights(x, low, 1), self._heights(x, high, 1), strict=True)):
            for row in range(self.height):
                if top <= row + 0.5 <= bottom:
                    self.cells[row][column] = self.cells[row][column]._replace(in_band=True)
