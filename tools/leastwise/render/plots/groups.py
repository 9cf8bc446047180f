"""Fits with groups: a curve for each, or each one's mean."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np

from leastwise.data.column import Floats, Integers
from leastwise.document.ruler import Ruler
from leastwise.document.scene import NO_POINTS, Group, Scene
from leastwise.fitting.fitted import Case, Fitted
from leastwise.infer.analysis import Analysis
from leastwise.infer.effects import typical_case
from leastwise.infer.estimates import Estimate
from leastwise.render.plots.rows import points_of, replicates, scattered
from leastwise.render.plots.rulers import rulers
from leastwise.render.plots.settings import PlotSettings
from leastwise.render.plots.tracing import SAMPLES, along, banded_curve, bare_curve, fitted_means, sampled
from leastwise.render.voice import voice_of

MOST_GROUPS = 12
MOST_BANDED = 3  # more bands than this hide one another


def count_groups(fit: Fitted, besides: int) -> int:
    return math.prod(len(levels) for place, levels in fit.labels.items() if place != besides)


def _each_group(fit: Fitted, besides: int) -> Iterator[tuple[str, dict[int, Fraction], Integers]]:
    """The name, labels and rows of each group that has any."""
    places, voice = [place for place in fit.labels if place != besides], voice_of(fit)
    for levels in product(*(fit.labels[place] for place in places)):
        held = dict(zip(places, levels, strict=True))
        if len(members := np.flatnonzero(fit.members(held))):
            yield ", ".join(voice.xs[place].named(level) for place, level in held.items()), held, members


def case_with(fit: Fitted, held: Mapping[int, Fraction]) -> Case:
    return tuple(held.get(place, value) for place, value in enumerate(typical_case(fit)))


def with_group_curves(
    scene: Scene, analysis: Analysis, estimates: Sequence[Estimate], settings: PlotSettings, *beyond: float
) -> Scene:
    data, fit, (place,) = analysis.data, analysis.fit, analysis.fit.numbers
    x, y, groups = data.xs[place].floats(), data.y.floats(), []
    for name, held, members in _each_group(fit, place):
        # Each curve runs as far as its own rows do, and on to any estimate.
        reached = [float(e.case[place]) for e in estimates if e.case and all(e.case[p] == v for p, v in held.items())]
        xs = sampled(fit, place, scene.x, SAMPLES // 2, [x[members].min(), x[members].max(), *reached, *beyond])
        cases = along(case_with(fit, held), place, xs)
        if count_groups(fit, place) <= MOST_BANDED:
            curve = banded_curve(name, analysis, xs, cases, with_single=False)
        else:
            curve = bare_curve(name, fit, xs, cases)
        bars = settings.error_bars and replicates(x[members], y[members], settings.error_bars, analysis.confidence)
        groups.append(
            Group(name, NO_POINTS if bars else points_of(data, x, y, (scene.x, scene.y), members), curve, bars)
        )
    return replace(scene, points=NO_POINTS, groups=groups)


def level_ruler(fit: Fitted, place: int, title: str) -> Ruler:
    """An axis with a place for each of a predictor's groups."""
    variable, levels = fit.data.x_variables[place], fit.labels[place]
    return Ruler(title, -0.6, len(levels) - 0.4, "category", levels=tuple(map(variable.level_name, levels)))


def level_places(fit: Fitted, place: int) -> Floats:
    """Where each row falls on that axis."""
    places = np.zeros(fit.n)
    for position, level in enumerate(fit.labels[place]):
        places[fit.members({place: level})] = position
    return places


def means_scene(analysis: Analysis, settings: PlotSettings) -> tuple[Scene, Floats]:
    """For a model of groups alone: the first grouping along the axis, and any others in colours. Also each row's x."""
    data, fit = analysis.data, analysis.fit
    across, up = rulers(data, 0, settings, fit)
    frame, y, places = (level_ruler(fit, 0, across.title), up), data.y.floats(), level_places(fit, 0)
    sets = list(_each_group(fit, 0)) if data.several else [("", {}, np.arange(fit.n))]
    width, x, groups = 0.7 / len(sets), places.copy(), []
    for position, (name, held, members) in enumerate(sets):
        shift = (position - (len(sets) - 1) / 2) * width
        x[members] = scattered(places[members] + shift, width * 0.4)
        bars = settings.error_bars and replicates(
            places[members] + shift, y[members], settings.error_bars, analysis.confidence
        )
        cases = [case_with(fit, {**held, 0: level}) for level in fit.labels[0]]
        bars = bars or fitted_means(analysis, np.arange(len(cases), dtype=float) + shift, cases)
        groups.append(Group(name, points_of(data, x, y, frame, members), error_bars=bars))
    scene = Scene(*frame, title=settings.title)
    if data.several:
        return replace(scene, groups=groups), x
    return replace(scene, points=groups[0].points, error_bars=groups[0].error_bars), x
