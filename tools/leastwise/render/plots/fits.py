"""The plot that suits a fit, its residuals, and its rivals."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from leastwise.data.column import Floats, chunks
from leastwise.data.dataset import Dataset
from leastwise.document.ruler import Ruler
from leastwise.document.scene import NO_POINTS, Curve, Plot, Points, Scene
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.rows import fitted_and_errors
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.formula.printing import written_out
from leastwise.formula.values import floats_of
from leastwise.infer.analysis import Analysis, Comparison
from leastwise.infer.estimates import Estimate
from leastwise.infer.forecasts import next_cycle
from leastwise.memo import remembered
from leastwise.model.scales import LOG_ODDS, PLAIN
from leastwise.problems import LeastwiseError
from leastwise.render.plots.chances import observed_shares
from leastwise.render.plots.effects import effect_panels
from leastwise.render.plots.groups import MOST_GROUPS, count_groups, means_scene, with_group_curves
from leastwise.render.plots.rows import MOST_MEANS, data_scene, points_of, replicates, rows_scene
from leastwise.render.plots.rulers import main_place, refuse_impossible_axes, rulers
from leastwise.render.plots.seasons import with_forecast
from leastwise.render.plots.settings import AS_IT_COMES, PlotSettings
from leastwise.render.plots.tracing import SAMPLES, along, banded_curve, bare_curve, sampled
from leastwise.render.voice import model_name, voice_of


def fits_one_scene(fit: Fitted) -> bool:
    """Whether one pair of axes can show every predictor."""
    return _is_one_series(fit) or (len(fit.numbers) <= 1 and count_groups(fit, main_place(fit)) <= MOST_GROUPS)


def _is_one_series(fit: Fitted) -> bool:
    """Whether it is a seasonal fit with one row for each period, and so is best shown along time."""
    return isinstance(fit, SeasonalFit) and fit.clock.column.distinct(fit.n) == fit.n


def refuse_impossible(settings: PlotSettings, data: Dataset, fit: Fitted | None) -> None:
    """A setting that was asked for is never quietly passed over."""
    refuse_impossible_axes(settings, data, fit)
    if not settings.error_bars or fit is None or fit.specification.scale == LOG_ODDS:
        return
    if not fits_one_scene(fit) or isinstance(fit, SeasonalFit):
        raise LeastwiseError("invalid_arguments", "no_error_bars_here")
    place = main_place(fit)
    if replicates(data.xs[place].floats(), data.y.floats(), "sd", 0.95) is None:
        raise LeastwiseError("invalid_arguments", "no_replicates", name=data.x_variables[place].label, most=MOST_MEANS)


def fit_plot(analysis: Analysis, estimates: Sequence[Estimate] = (), settings: PlotSettings = AS_IT_COMES) -> Plot:
    if fits_one_scene(analysis.fit):
        return fit_scene(analysis, estimates, settings)
    return effect_panels(analysis, settings)


def fit_scene(analysis: Analysis, estimates: Sequence[Estimate] = (), settings: PlotSettings = AS_IT_COMES) -> Scene:
    """Where one scene cannot show every predictor, observed values against fitted ones."""
    data, fit = analysis.data, analysis.fit
    if not fits_one_scene(fit):
        return _against_fitted(analysis, settings)
    if not fit.numbers:
        scene, x = means_scene(analysis, settings)
        return _with_room(replace(scene, flagged=_flagged(analysis, x, data.y.floats())))
    place = main_place(fit)
    marks = Points.of([(float(e.case[place]), float(e.y)) for e in estimates if e.case and e.y is not None])
    scene = _rows(analysis, settings)
    scene = replace(scene, x=scene.x.reaching(marks.x.tolist()), marks=marks)
    if isinstance(fit, SeasonalFit) and (_is_one_series(fit) or not fit.labels):
        return _with_room(with_forecast(scene, analysis, fit, estimates))
    if isinstance(fit, SeasonalFit):
        # Each group runs on for a cycle, as it would to an estimate there.
        end = float(next_cycle(fit)[-1][place])
        return _with_room(
            with_group_curves(replace(scene, x=scene.x.reaching([end])), analysis, estimates, settings, end)
        )
    if fit.labels:
        return _with_room(with_group_curves(scene, analysis, estimates, settings))
    is_straight = fit.specification.is_line and not (scene.x.is_log or scene.y.is_log)
    xs = sampled(fit, 0, scene.x, SAMPLES // 3 if is_straight else SAMPLES, [scene.x.low, scene.x.high])
    scene = replace(scene, curves=[banded_curve(model_name(fit.model), analysis, xs, along((), 0, xs))])
    if fit.specification.scale == LOG_ODDS:
        counts = data.weights.floats() if data.weights else None
        return replace(scene, error_bars=observed_shares(data.x.floats(), data.y.floats(), counts, analysis.confidence))
    if settings.error_bars and (
        bars := replicates(data.x.floats(), data.y.floats(), settings.error_bars, analysis.confidence)
    ):
        scene = replace(scene, points=NO_POINTS, error_bars=bars)
    return _with_room(scene)


@remembered
def _rows(analysis: Analysis, settings: PlotSettings) -> Scene:
    data, place = analysis.data, main_place(analysis.fit)
    flagged = _flagged(analysis, data.xs[place].floats(), data.y.floats()) if analysis.flagged_rows else NO_POINTS
    return replace(rows_scene(data, place, settings, analysis.fit), flagged=flagged)


def _flagged(analysis: Analysis, x: Floats, y: Floats) -> Points:
    rows = sorted(analysis.flagged_rows)
    places = [analysis.data.index_of(row - 1) for row in rows]
    return Points(x[places], y[places], np.array(rows))


def _with_room(scene: Scene) -> Scene:
    """With a y axis long enough for the estimates, the error bars, and the curves where they run among the data."""
    heights = scene.marks.y.tolist()
    low, high = scene.covered if scene.covered and not scene.groups else (-np.inf, np.inf)
    for curve in filter(None, (layer.curve for layer in scene.layers)):
        heights += curve.y[(curve.x >= low) & (curve.x <= high)].tolist() if not scene.y.is_log else []
    for bars in filter(None, (owner.error_bars for owner in scene.layers)):
        heights += [*bars.low.tolist(), *bars.high.tolist()]
    return replace(scene, y=scene.y.reaching(heights))


def _fitted_and_errors(fit: Fitted) -> Floats:
    return np.concatenate([fitted_and_errors(fit, rows) for rows in chunks(fit.n)], axis=1)


@remembered
def _against_fitted(analysis: Analysis, settings: PlotSettings) -> Scene:
    data, voice = analysis.data, voice_of(analysis.fit)
    fitted, observed = _fitted_and_errors(analysis.fit)[0], data.y.floats()
    ruler = rulers(data, main_place(analysis.fit), settings, analysis.fit)[1].reaching([fitted.min(), fitted.max()])
    x, y = (replace(ruler, title=voice.say(f"sentences.plot.{key}")) for key in ("fitted", "observed"))
    guide = Curve(voice.say("sentences.plot.perfect"), x.spread(2), x.spread(2))
    points, flagged = points_of(data, fitted, observed, (x, y)), _flagged(analysis, fitted, observed)
    return Scene(x, y, points, [guide], flagged=flagged, title=settings.title)


@remembered
def residual_scene(analysis: Analysis, settings: PlotSettings = AS_IT_COMES) -> Scene:
    """Against x or, with several predictors or groups, against the fitted values."""
    data, fit, voice = analysis.data, analysis.fit, voice_of(analysis.fit)
    fitted, errors = _fitted_and_errors(fit)
    if data.several or fit.labels:
        across, x = (
            fitted,
            replace(rulers(data, main_place(fit), settings, fit)[1], title=voice.say("sentences.plot.fitted")),
        )
        x = replace(x, is_log=x.is_log and fitted.min() > 0).around([fitted.min(), fitted.max()])
    else:
        across, x = data.x.floats(), rulers(data, 0, settings, fit)[0]
    errors, title = _as_fitted(fit, fitted, errors)
    y = Ruler(title).around([-np.abs(errors).max(), np.abs(errors).max()])
    guide = Curve("", x.spread(2), np.zeros(2))
    return Scene(x, y, points_of(data, across, errors, (x, y)), [guide], flagged=_flagged(analysis, across, errors))


def _as_fitted(fit: Fitted, fitted: Floats, errors: Floats) -> tuple[Floats, str]:
    """The errors that the fit takes to be evenly scattered, and their name. In y's own units they would fan out."""
    scale, voice = fit.specification.scale, voice_of(fit)
    if scale == LOG_ODDS or (scale == PLAIN and not fit.weights):
        return errors, voice.say("sentences.plot.residual")
    scaled = np.nan_to_num(
        floats_of(scale.forward, [fit.data.y.floats()]) - floats_of(scale.forward, [fitted]), posinf=0, neginf=0
    )
    if fit.weights is None:
        return scaled, voice.say("sentences.plot.scaled_residual", scaled=written_out(scale.forward, [voice.y.symbol]))
    weights = fit.weights.floats()
    return scaled * np.sqrt(weights / weights.mean()), voice.say("sentences.plot.weighted_residual")


def comparison_scene(analysis: Analysis, comparison: Comparison, settings: PlotSettings = AS_IT_COMES) -> Scene:
    if comparison.far_x is None:
        return fit_scene(analysis, (), settings)
    scene = rows_scene(analysis.data, 0, settings, comparison.recommended.fit)
    x = scene.x.reaching([float(comparison.far_x)])
    ranked = sorted(comparison.candidates, key=lambda candidate: candidate is not comparison.recommended)
    xs = x.spread(SAMPLES)
    curves = [bare_curve(model_name(each.fit.model), each.fit, xs, along((), 0, xs)) for each in ranked]
    # Room to see the curves part, without letting the wildest one flatten the data.
    ends = np.clip(scene.y.shares([curve.y[-1] for curve in curves]), 0 if scene.y.is_log else -1, 2)
    return replace(scene, x=x, y=scene.y.reaching(scene.y.values_at(ends).tolist()), curves=curves)


def guess_scene(data: Dataset, constant: Fraction, slope: Fraction) -> Scene:
    scene = data_scene(data, PlotSettings(log_x=False, log_y=False))
    xs = scene.x.spread(2)
    line = Curve("", xs, np.array([float(constant + slope * Fraction(x)) for x in xs.tolist()]))
    return replace(scene, curves=[line], covered=None, show_errors=True)
