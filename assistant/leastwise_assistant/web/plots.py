"""A plot as shares of its frame, so that the script needs to know nothing of logarithms, dates or statistics."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from leastwise.data.column import Floats
from leastwise.document.palette import style_of
from leastwise.document.ruler import BREAK_SHARE, Ruler
from leastwise.document.scene import Curve, ErrorBars, Group, Panels, Plot, Points, Scene
from leastwise.memo import remembered

Json = dict[str, Any]

_TICK_COUNTS = (3, 5, 9)  # the script takes the most that fit
_CROWD = 3000
_GRID = 150  # in a crowd, points that share a cell of this grid are sent as one
_FAR = 50  # frames


@remembered
def plot_json(plot: Plot) -> Json:
    scenes = plot.scenes if isinstance(plot, Panels) else [plot]
    return {"title": plot.title, "subtitle": plot.subtitle, "scenes": [_scene(scene) for scene in scenes]}


def _scene(scene: Scene) -> Json:
    x, y = scene.x, scene.y
    plain = Group("", scene.points, None, scene.error_bars)
    return {
        "x": _ruler(x),
        "y": _ruler(y),
        "curves": [_curve(scene, curve) | {"style": _style(place)} for place, curve in enumerate(scene.curves)],
        "plain": _group(scene, plain),
        "groups": [_group(scene, group) | {"style": _style(place)} for place, group in enumerate(scene.groups)],
        "bars": [[*_placed(x, [bar.left, bar.right]), *_placed(y, [0, bar.height])] for bar in scene.bars],
        "flagged": _points(scene, scene.flagged),
        "marks": _points(scene, scene.marks),
        "greyed": _points(scene, scene.greyed),
        "outside": scene.outside,
        "show_errors": scene.show_errors,
        "legend": scene.legend,
    }


def _placed(ruler: Ruler, values: Floats | Sequence[float]) -> list[float | None]:
    shares = np.clip(ruler.shares(values), -_FAR, _FAR).round(4)
    return [None if share != share else share for share in shares.tolist()]  # JSON has no NaN


def _ruler(ruler: Ruler) -> Json:
    choices = []
    for most in _TICK_COUNTS:
        ticks = ruler.ticks(most)
        shares = _placed(ruler, [tick.value for tick in ticks])
        choices.append([[share, tick.label] for share, tick in zip(shares, ticks, strict=True)])
    return {
        "title": ruler.title,
        "ticks": choices,
        "minor": _placed(ruler, ruler.minor_ticks()),
        "break": BREAK_SHARE if ruler.has_zero else None,
    }


def _style(place: int) -> Json:
    """The page has its own colour for each place, in light and in dark."""
    style = style_of(place)
    return {"place": place, "shape": style.shape, "is_hollow": style.is_hollow, "dashes": style.dashes}


def _group(scene: Scene, group: Group) -> Json:
    return {
        "points": _points(scene, group.points),
        "curve": group.curve and _curve(scene, group.curve),
        "error_bars": _error_bars(scene, group.error_bars) if group.error_bars else [],
    }


def _points(scene: Scene, points: Points) -> list[tuple[float | None, float | None, int | None]]:
    if len(points) > _CROWD:
        across, up = np.round(scene.x.shares(points.x) * _GRID), np.round(scene.y.shares(points.y) * _GRID)
        points = points.take(np.unique(across * (_GRID + 1) + up, return_index=True)[1])
    rows = [None] * len(points) if points.rows is None else points.rows.tolist()
    return list(zip(_placed(scene.x, points.x), _placed(scene.y, points.y), rows, strict=True))


def _curve(scene: Scene, curve: Curve) -> Json:
    bands = {"single_band": curve.single_band, "mean_band": curve.mean_band}
    return {
        "x": _placed(scene.x, curve.x),
        "y": _placed(scene.y, curve.y),
        "bands": {role: [_placed(scene.y, b.low), _placed(scene.y, b.high)] for role, b in bands.items() if b},
    }


def _error_bars(scene: Scene, bars: ErrorBars) -> list[tuple[float | None, ...]]:
    heights = (_placed(scene.y, values) for values in (bars.y, bars.low, bars.high))
    return list(zip(_placed(scene.x, bars.x), *heights, strict=True))
