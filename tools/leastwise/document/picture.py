"""A scene as a PNG or SVG picture."""

import io
import threading
import warnings
from itertools import cycle
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from leastwise.document.scene import Scene
from leastwise_prompts import say

_INK, _CURVE, _ALERT, _MARK = "#1f2937", "#2563eb", "#dc2626", "#b45309"
_GROUP_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")  # Okabe and Ito's
_DRAWING = threading.Lock()  # matplotlib's font caches are not safe to share between threads


def picture(scene: Scene, kind: Literal["png", "svg"], title: str = "") -> bytes:
    with _DRAWING, warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # a name may hold a letter that the font lacks
        figure = Figure(figsize=(7.2, 4.2), dpi=110, layout="constrained")
        axes = figure.add_subplot()
        _draw(axes, scene)
        _frame(axes, scene, title)
        output = io.BytesIO()
        figure.savefig(output, format=kind, metadata={"Date": None} if kind == "svg" else None)
    return output.getvalue()


def _draw(axes: Axes, scene: Scene) -> None:
    for band, name, alpha in ((scene.band, "single_band", 0.1), (scene.mean_band, "mean_band", 0.22)):
        if band:
            label = say(f"sentences.plot.{name}")
            axes.fill_between(scene.curves[0].x, *band, color=_CURVE, alpha=alpha, linewidth=0, label=label)
    for bar in scene.bars:
        axes.bar(bar.left, bar.height, bar.right - bar.left, align="edge", color=_CURVE, edgecolor="white")
    for place, curve in enumerate(scene.curves):
        axes.plot(curve.x, curve.y, "--" if place else "-", color=None if place else _CURVE, label=curve.name)
    if scene.covered:
        for start, stop in ((scene.x.low, scene.covered[0]), (scene.covered[1], scene.x.high)):
            if stop - start > (scene.x.high - scene.x.low) * 0.06:
                axes.axvspan(start, stop, color="#9ca3af", alpha=0.15, linewidth=0, label=say("sentences.plot.outside"))
    if scene.greyed:
        axes.scatter(*scene.greyed, s=18, color="#c4c8cf", linewidths=0, label=say("sentences.plot.greyed"))
    for group, colour, marker in zip(scene.groups, cycle(_GROUP_COLOURS), "os^Dv<>pPXh*", strict=False):
        axes.plot(group.curve.x, group.curve.y, color=colour)
        axes.scatter(*group.points, s=24, color=colour, marker=marker, linewidths=0, zorder=3, label=group.name)
    crowded = len(scene.points[0]) > 1000
    axes.scatter(*scene.points, s=3 if crowded else 26, color=_INK, linewidths=0, zorder=3, rasterized=crowded)
    for points, marker, colour, name in ((scene.flagged, "^", _ALERT, "flagged"), (scene.marks, "D", _MARK, "mark")):
        if points:
            xs, ys = zip(*points, strict=True)
            axes.scatter(xs, ys, s=60, marker=marker, color=colour, zorder=4, label=say(f"sentences.plot.{name}"))


def _frame(axes: Axes, scene: Scene, title: str) -> None:
    # parse_math keeps a $ in a name from being read as maths.
    axes.set_title(title, loc="left", fontsize=10, parse_math=False)
    for axis, ruler in ((axes.xaxis, scene.x), (axes.yaxis, scene.y)):
        ticks = ruler.ticks(7)
        axis.set_ticks([value for value, _ in ticks], [label for _, label in ticks], parse_math=False)
        axis.set_label_text(ruler.title, parse_math=False)
    axes.set(xlim=(scene.x.low, scene.x.high), ylim=(scene.y.low, scene.y.high))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    entries = {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
    if len(entries) > 1:
        legend = axes.legend(
            entries.values(),
            entries,
            frameon=False,
            fontsize=8,
            loc="upper center",
            bbox_to_anchor=(0.5, -0.14),
            ncols=3,
        )
        for text in legend.get_texts():
            text.set_parse_math(False)
