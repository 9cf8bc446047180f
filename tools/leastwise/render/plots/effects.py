"""With several predictors: a panel for each one's effect, with the others held fixed."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from leastwise.data.column import Floats, Integers, chunks
from leastwise.document.numbers import order_of, round_to
from leastwise.document.scene import NO_POINTS, Group, Panels, Scene
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.rows import fitted_and_errors
from leastwise.formula.values import floats_of
from leastwise.infer.analysis import Analysis
from leastwise.infer.effects import predictor_test, with_value
from leastwise.memo import remembered
from leastwise.model.scales import LOG_ODDS
from leastwise.render.plots.groups import MOST_BANDED, case_with, level_places, level_ruler
from leastwise.render.plots.rows import points_of, scattered
from leastwise.render.plots.rulers import rulers
from leastwise.render.plots.settings import PlotSettings
from leastwise.render.plots.tracing import along, banded_curve, bare_curve, fitted_means, sampled
from leastwise.render.voice import voice_of

_MOST_PANELS = 9
_MOST_CURVES = 6
_SAMPLES = 30


@remembered
def effect_panels(analysis: Analysis, settings: PlotSettings) -> Panels:
    """Each point is its row's residual, added to the curve: a partial residual."""
    fit, voice = analysis.fit, voice_of(analysis.fit)
    places = sorted(sorted(range(len(fit.data.xs)), key=lambda place: _doubt(fit, place))[:_MOST_PANELS])
    fitted = np.concatenate([fitted_and_errors(fit, rows)[0] for rows in chunks(fit.n)])
    residuals = _scaled(fit, fit.data.y.floats()) - _scaled(fit, fitted)
    scenes = [_panel(analysis, place, settings, residuals) for place in places]
    up = scenes[0].y
    if up.kind != "chance":
        up = up.around([end for scene in scenes for end in _extent(scene)])
    held = [voice.xs[place].named(levels[0]) for place, levels in fit.labels.items()]
    notes = [voice.say("sentences.plot.held_groups" if held else "sentences.plot.held", groups=held)]
    if len(places) < len(fit.data.xs):
        notes.append(voice.say("sentences.plot.clearest", shown=len(places), count=len(fit.data.xs)))
    return Panels([replace(scene, y=up) for scene in scenes], settings.title, " ".join(notes))


def _doubt(fit: Fitted, place: int) -> float:
    test = predictor_test(fit, place)
    return 1 if test is None or test.p is None else test.p


def _scaled(fit: Fitted, y: Floats) -> Floats:
    return floats_of(fit.specification.scale.forward, [y])


def _extent(scene: Scene) -> list[float]:
    values = [owner.points.y for owner in scene.layers]
    values += [layer.curve.y for layer in scene.layers if layer.curve]
    for bars in (owner.error_bars for owner in scene.layers):
        values += [bars.y, bars.low, bars.high] if bars else []
    every = np.concatenate(values)
    every = every[np.isfinite(every) & ((every > 0) | (not scene.y.is_log))]
    return [every.min(), every.max()] if len(every) else []


def _partner(fit: Fitted, place: int) -> tuple[int, Sequence[Fraction]] | None:
    """The first predictor that this one's effect depends on, and the values to show it at."""
    partners = (other for term in fit.terms if place in term.inputs for other in term.inputs if other != place)
    if (other := next(partners, None)) is None:
        return None
    if other in fit.labels:
        return (other, fit.labels[other]) if len(fit.labels[other]) <= _MOST_CURVES else None
    column = fit.data.xs[other]
    sixths = np.quantile(column.floats(), [1 / 6, 1 / 2, 5 / 6], method="nearest").tolist()
    return other, sorted({round_to(value, order_of(column.span) - 1) for value in sixths})


def _panel(analysis: Analysis, place: int, settings: PlotSettings, residuals: Floats) -> Scene:
    fit, data = analysis.fit, analysis.data
    across = rulers(data, place, settings, fit)[0]
    if place in fit.labels:
        across, x = level_ruler(fit, place, across.title), level_places(fit, place)
    else:
        x = data.xs[place].floats()
    frame = Scene(across, rulers(data, next(iter(fit.numbers), 0), settings, fit)[1])
    if (partner := _partner(fit, place)) is None:
        only = _effect(analysis, frame, place, {}, x, residuals, np.arange(fit.n), 1)
        return replace(frame, points=only.points, curves=[only.curve] if only.curve else [], error_bars=only.error_bars)
    other, values = partner
    if other in fit.labels:
        nearest = level_places(fit, other)
    else:
        nearest = np.abs(data.xs[other].floats()[:, None] - np.array(values, dtype=float)).argmin(axis=1)
    groups = []
    for position, value in enumerate(values):
        members = np.flatnonzero(nearest == position)
        shift = (position - (len(values) - 1) / 2) * 0.6 / len(values) if place in fit.labels else 0
        group = _effect(analysis, frame, place, {other: value}, x, residuals, members, len(values), shift)
        groups.append(replace(group, name=voice_of(fit).xs[other].named(value)))
    return replace(frame, groups=groups)


def _effect(
    analysis: Analysis,
    frame: Scene,
    place: int,
    held: dict[int, Fraction],
    x: Floats,
    residuals: Floats,
    members: Integers,
    among: int,
    shift: float = 0,
) -> Group:
    fit, case = analysis.fit, case_with(analysis.fit, held)
    if place in fit.labels:
        xs = np.arange(len(fit.labels[place]), dtype=float)
        bars = fitted_means(analysis, xs + shift, [with_value(case, place, level) for level in fit.labels[place]])
        group, heights, drawn_x = Group("", NO_POINTS, None, bars), bars.y, scattered(x + shift, 0.3 / among)
    else:
        xs = sampled(fit, place, frame.x, _SAMPLES, [x.min(), x.max()])
        cases = along(case, place, xs)
        is_banded = among <= MOST_BANDED
        curve = banded_curve("", analysis, xs, cases, False) if is_banded else bare_curve("", fit, xs, cases)
        group, heights, drawn_x = Group("", NO_POINTS, curve), curve.y, x
    if fit.specification.scale == LOG_ODDS:
        return group  # a yes or a no has no residual on that scale
    on_curve = np.interp(frame.x.shares(x), frame.x.shares(xs), _scaled(fit, heights))
    y = floats_of(fit.specification.scale.backward, [on_curve + residuals])
    drawable = members[np.isfinite(y[members])]
    return replace(group, points=points_of(fit.data, drawn_x, y, (frame.x, frame.y), drawable))
