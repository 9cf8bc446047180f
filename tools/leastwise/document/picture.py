"""A plot as a PNG, SVG or PDF picture."""

import io
import math
import textwrap
import threading
import warnings
from typing import Any, Literal

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from leastwise.data.column import Floats
from leastwise.data.text import one_line
from leastwise.document import palette
from leastwise.document.palette import Style, style_of
from leastwise.document.ruler import BREAK_SHARE, Ruler
from leastwise.document.scene import Curve, ErrorBars, Key, Panels, Plot, Points, Scene

Format = Literal["png", "svg", "pdf"]

WIDTH, HEIGHT = 7.2, 4.5  # inches
PRINT_DPI, SCREEN_DPI = 300, 110
_LEAST_PANEL, _MOST_PANEL = 1.6, 2.6  # their heights
_LEGEND_LETTERS, _KEY_LETTERS = 105, 7  # across the picture; and for a key's sample and gaps
_LOW, _MOST_KEYS_BESIDE = 3.5, 8
_LONGEST_LABEL = 24
_DENSE = 300  # a curve of more points than this turns often, and is drawn thin
_CROWD = 1000  # more points than this are drawn small, and as pixels
_MARKERS = {"circle": "o", "square": "s", "triangle": "^", "diamond": "D", "wedge": "v", "pentagon": "p"}
_PLAIN = Style(palette.INK, "circle", False, ())
_FITTED = Style(palette.CURVE, "circle", False, ())
_GREYED = Style(palette.GREYED, "circle", False, ())
_FLAGGED: dict[str, Any] = {"marker": "o", "ms": 11, "mfc": "none", "mec": palette.ALERT, "mew": 1.4, "ls": ""}
_MARKED: dict[str, Any] = {"marker": "D", "ms": 6.5, "mfc": palette.MARK, "mec": palette.INK, "mew": 0.7, "ls": ""}
_SETTINGS: Any = {
    "text.parse_math": False,  # a $ in a name is no maths
    "font.size": 9.5,
    "text.color": palette.INK,
    "axes.labelcolor": palette.INK,
    "axes.labelsize": 10.5,
    "axes.edgecolor": palette.INK,
    "xtick.color": palette.INK,
    "ytick.color": palette.INK,
    "pdf.fonttype": 42,  # journals refuse Type 3
    "svg.hashsalt": "leastwise",
}
_NO_DATE: dict[Format, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_DRAWING = threading.Lock()  # matplotlib's settings and font caches are not safe to share between threads


def picture(plot: Plot, form: Format, dpi: int = PRINT_DPI, height: float = HEIGHT) -> bytes:
    """The same plot always gives the same bytes. Panels keep as near to `height` as they can."""
    with _DRAWING, rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # a name may hold a letter that the font lacks
        figure = _panels(plot, height) if isinstance(plot, Panels) else _single(plot, height)
        output = io.BytesIO()
        figure.savefig(output, format=form, dpi=dpi, metadata=_NO_DATE[form])
    return output.getvalue()


def _figure(height: float) -> Figure:
    return Figure(figsize=(WIDTH, height), layout=ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.07))


def _single(scene: Scene, height: float) -> Figure:
    figure = _figure(height)
    axes = figure.add_subplot()
    _draw(axes, scene)
    # A low picture has no height to spare for its keys.
    has_keys_beside = height < _LOW and 0 < len(scene.legend) <= _MOST_KEYS_BESIDE
    _frame(axes, scene, WIDTH * (0.75 if has_keys_beside else 1), height)
    _headings(axes, scene)
    if scene.legend:
        _legend(figure, scene, has_keys_beside)
    return figure


def _legend(figure: Figure, scene: Scene, is_beside: bool) -> None:
    handles: list[Any] = [_handle(key, scene) for key in scene.legend]
    texts = [textwrap.shorten(key.text, 90, placeholder="…") for key in scene.legend]
    look: dict[str, Any] = {"frameon": False, "fontsize": 8.5, "columnspacing": 1.2, "handletextpad": 0.5}
    if is_beside:
        texts = [textwrap.fill(text, 22, max_lines=2, placeholder="…") for text in texts]
        figure.legend(handles, texts, loc="outside right upper", labelspacing=0.7, **look)
        return
    widths = [len(text) + _KEY_LETTERS for text in texts]
    columns = len(texts) if sum(widths) <= _LEGEND_LETTERS else max(min(4, _LEGEND_LETTERS // max(widths)), 1)
    figure.legend(handles, texts, loc="outside lower center", ncols=columns, **look)


def _panels(panels: Panels, height: float) -> Figure:
    rows = math.ceil(len(panels.scenes) / panels.columns)
    figure = _figure(min(max(height, _LEAST_PANEL * rows), _MOST_PANEL * rows + 0.7))
    for place, scene in enumerate(panels.scenes):
        axes = figure.add_subplot(rows, panels.columns, place + 1)
        _draw(axes, scene, size=0.75)
        _frame(axes, scene, WIDTH / panels.columns, figure.get_figheight() / rows)
        if place % panels.columns:
            axes.set_ylabel("")
            axes.tick_params(labelleft=False)
        if keys := [key for key in scene.legend if key.role.startswith("group")]:
            handles = [_handle(key, scene) for key in keys]
            axes.legend(handles, [key.text for key in keys], fontsize=7, framealpha=0.8, edgecolor="none")
    if panels.title:
        figure.suptitle(textwrap.fill(panels.title, 70), x=0.01, ha="left", fontsize=12, fontweight="bold")
    if panels.subtitle:
        figure.supxlabel(textwrap.fill(panels.subtitle, 110), x=0.01, ha="left", fontsize=8.5, color=palette.FAINT)
    return figure


def _headings(axes: Axes, scene: Scene) -> None:
    lines = textwrap.wrap(scene.subtitle, 90, max_lines=2, placeholder=" …")
    if lines:
        placing: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points", "va": "bottom"}
        axes.annotate("\n".join(lines), (0, 1), (0, 6), color=palette.FAINT, fontsize=9, **placing)
    if scene.title:
        title = textwrap.fill(scene.title, 62)
        axes.set_title(title, loc="left", fontsize=12, fontweight="bold", pad=9 + 12 * len(lines))


def _placed(ruler: Ruler, values: Floats) -> Floats:
    # Far beyond the frame, a line's end would overflow the pixel counts.
    return np.clip(ruler.shares(values), -50, 50)


def _draw(axes: Axes, scene: Scene, size: float = 1) -> None:
    for start, stop in scene.outside:
        axes.axvspan(start, stop, color=palette.SHADE, linewidth=0, zorder=0)
    for bar in scene.bars:
        (left, right), (bottom, top) = scene.x.shares([bar.left, bar.right]), scene.y.shares([0, bar.height])
        axes.bar(left, top - bottom, right - left, bottom, align="edge", color=palette.CURVE, edgecolor="white")
    for place, curve in enumerate(scene.curves):
        _curve(axes, scene, curve, style_of(place) if place else _FITTED)
    count = sum(len(layer.points) for layer in scene.layers)
    size *= 1 if count <= 60 else 0.75 if count <= _CROWD else 0.35
    _points(axes, scene, scene.greyed, _GREYED, size * 0.8)
    # Beside their means, the rows step back.
    _points(axes, scene, scene.points, _PLAIN, size, 0.4 if scene.error_bars or count > _CROWD else 0.85)
    if scene.error_bars:
        _error_bars(axes, scene, scene.error_bars, _FITTED if scene.points else _PLAIN)
    for place, group in enumerate(scene.groups):
        _points(axes, scene, group.points, style_of(place), size, 0.45 if group.error_bars else 0.9)
        if group.curve:
            _curve(axes, scene, group.curve, style_of(place))
        if group.error_bars:
            _error_bars(axes, scene, group.error_bars, style_of(place))
    axes.plot(scene.x.shares(scene.flagged.x), scene.y.shares(scene.flagged.y), zorder=5, **_FLAGGED)
    _marks(axes, scene)


def _line(style: Style) -> dict[str, Any]:
    return {"color": style.colour, "linewidth": 1.7, "linestyle": (0, style.dashes) if style.dashes else "-"}


def _marker(style: Style, size: float = 1) -> dict[str, Any]:
    fill = "white" if style.is_hollow else style.colour
    edge = size if style.is_hollow else 0
    return {"marker": _MARKERS[style.shape], "ms": 5.5 * size, "mfc": fill, "mec": style.colour, "mew": edge}


def _alpha(role: str, curve: Curve) -> float:
    """Of two bands, the wider is the fainter."""
    return 0.09 if role == "single_band" and curve.mean_band else 0.2


def _curve(axes: Axes, scene: Scene, curve: Curve, style: Style) -> None:
    x = _placed(scene.x, curve.x)
    for role, band in (("single_band", curve.single_band), ("mean_band", curve.mean_band)):
        if band:
            edges = _placed(scene.y, band.low), _placed(scene.y, band.high)
            axes.fill_between(x, *edges, color=style.colour, alpha=_alpha(role, curve), linewidth=0, zorder=1)
    thinner: dict[str, Any] = {"linewidth": 0.7} if len(x) > _DENSE else {}
    axes.plot(x, _placed(scene.y, curve.y), zorder=2, **_line(style) | thinner)


def _points(axes: Axes, scene: Scene, points: Points, style: Style, size: float, alpha: float = 1) -> None:
    x, y = scene.x.shares(points.x), scene.y.shares(points.y)
    axes.plot(x, y, linestyle="", alpha=alpha, zorder=3, rasterized=len(points) > _CROWD, **_marker(style, size))


def _error_bars(axes: Axes, scene: Scene, bars: ErrorBars, style: Style) -> None:
    x, (y, low, high) = scene.x.shares(bars.x), (_placed(scene.y, values) for values in (bars.y, bars.low, bars.high))
    reach = np.abs([y - low, high - y])
    axes.errorbar(x, y, reach, fmt="none", ecolor=style.colour, elinewidth=1.2, capsize=3.5, capthick=1.2, zorder=4)
    axes.plot(x, y, linestyle="", zorder=4, **_marker(style, 1.2))


def _marks(axes: Axes, scene: Scene) -> None:
    """A few estimates get lines to both axes, to be read off by."""
    x, y = scene.x.shares(scene.marks.x), scene.y.shares(scene.marks.y)
    is_few = len(x) <= 3
    for across, up in zip(x, y, strict=True) if is_few else ():
        axes.plot([0, across, across], [up, up, 0], color=palette.MARK, linewidth=0.9, linestyle=(0, (3, 2)), zorder=2)
    axes.plot(x, y, zorder=6, **(_MARKED if is_few else _MARKED | {"ms": 4.5}))


def _frame(axes: Axes, scene: Scene, width: float, height: float) -> None:
    longest = max((len(tick.label) for tick in scene.x.ticks(7)), default=1)
    room, upward_room = int(width * 10.5), int((height - 0.7) * 11)  # in letters
    across = scene.x.ticks(min(room // (longest + 3), 9) if scene.x.kind != "category" else int(width * 2))
    for axis, ruler, ticks in ((axes.xaxis, scene.x, across), (axes.yaxis, scene.y, scene.y.ticks(8))):
        labels = [one_line(tick.label, _LONGEST_LABEL) for tick in ticks]
        axis.set_ticks(ruler.shares([tick.value for tick in ticks]), labels)
        axis.set_ticks(ruler.shares(ruler.minor_ticks()), minor=True)
        axis.set_label_text(_wrapped(ruler.title, upward_room if axis is axes.yaxis else room))
    if len(across) * (longest + 1) > room:
        for label in axes.get_xticklabels():
            label.set(rotation=35, horizontalalignment="right", rotation_mode="anchor")
    for ruler, spot, text in ((scene.x, (BREAK_SHARE, 0), "//"), (scene.y, (0, BREAK_SHARE), "=")):
        if ruler.has_zero:
            gap = {"facecolor": "white", "edgecolor": "none", "pad": 0}
            axes.annotate(text, spot, ha="center", va="center", bbox=gap, zorder=7)
    axes.set(xlim=(0, 1), ylim=(0, 1))
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color=palette.GRID, linewidth=0.7)


def _wrapped(title: str, room: int) -> str:
    """A title that must break does so before its unit."""
    name, bracket, unit = title.partition(" (")
    if bracket and len(title) > room >= max(len(name), len(unit)):
        return f"{name}\n({unit}"
    return textwrap.fill(title, room, max_lines=3)


def _handle(key: Key, scene: Scene) -> Artist | tuple[Artist, Artist]:
    kind = key.role.rstrip("0123456789")
    place = int(key.role.removeprefix(kind) or 0)
    match kind:
        case "group":
            line = _line(style_of(place)) if scene.groups[place].curve else {"linestyle": ""}
            return Line2D([], [], **line, **_marker(style_of(place)))
        case "curve" | "rival":
            return Line2D([], [], **_line(style_of(place + 1) if kind == "rival" else _FITTED))
        case "mean_band" | "single_band":
            if not scene.curves:
                return Patch(color=palette.FAINT, alpha=0.25, linewidth=0)
            return Patch(color=palette.CURVE, alpha=_alpha(kind, scene.curves[0]) * 1.3, linewidth=0)
        case "error_bars":
            style = _FITTED if scene.points else _PLAIN
            bar = Line2D([], [], linestyle="", marker="|", markersize=12, markeredgewidth=1.2, color=style.colour)
            return bar, Line2D([], [], linestyle="", **_marker(style))
        case "flagged":
            return Line2D([], [], **_FLAGGED)
        case "mark":
            return Line2D([], [], **_MARKED)
        case "greyed":
            return Line2D([], [], linestyle="", **_marker(_GREYED))
    return Patch(facecolor=palette.SHADE, edgecolor=palette.GREYED, linewidth=0.5)
