import io
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image
from scipy import stats

from leastwise.data.reader import read_text
from leastwise.document.palette import style_of
from leastwise.document.picture import picture
from leastwise.document.ruler import Ruler
from leastwise.document.scene import Panels
from leastwise.document.sketch import sketch, sketch_text
from leastwise.render.plots import PlotSettings, data_scene, fit_plot, residual_scene
from leastwise.toolbox import inputs
from leastwise.toolbox.arguments import FitArguments
from leastwise.toolbox.settings import Settings
from support import X, Y, analyse

BODIES = [0.01, 0.03, 0.2, 0.5, 1, 3, 4, 20, 90, 600, 5000]
BRAINS = [0.3, 0.5, 2.9, 4, 9, 22, 19, 90, 250, 900, 5500]
DOSES = [0, 0.01, 0.1, 0.3, 1, 3, 10, 100]


def study(rows, **options):
    return inputs.analyse(
        Settings.of(FitArguments(**options)), read_text("\n".join(",".join(map(str, row)) for row in rows))
    )


def logs(scene):
    return scene.x.is_log, scene.y.is_log


def labels(ruler, most=7):
    return [tick.label for tick in ruler.ticks(most)]


@pytest.mark.parametrize(
    ("x", "y", "model", "wanted"),
    [
        (BODIES, BRAINS, {}, (True, True)),
        (BODIES, BRAINS, {"name": "power"}, (True, True)),
        (range(1, 2001, 40), range(3, 6003, 120), {}, (False, False)),  # three decades, but evenly spread
        ([1, 2, 3, 4, 5, 60_000], [2, 4, 5, 9, 11, 90_000], {}, (False, False)),  # one slip of the keys
        (range(10), [3**k + k for k in range(10)], {"name": "exponential"}, (False, True)),
        (DOSES, [100, 97, 90, 76, 50, 26, 11, 3], {"name": "dose_response"}, (True, False)),
    ],
)
def test_axes_are_logarithmic_unasked_only_where_the_data_spans_decades(x, y, model, wanted):
    assert logs(fit_plot(analyse(list(x), list(y), **model))) == wanted


def test_a_choice_of_axes_overrides_the_data():
    assert logs(fit_plot(analyse(BODIES, BRAINS), (), PlotSettings(log_x=False))) == (False, True)
    assert logs(data_scene(analyse(X, Y).data, PlotSettings(log_y=True))) == (False, True)


def test_every_row_is_inside_a_log_frame_and_zero_stands_before_a_break():
    scene = fit_plot(analyse(DOSES, [100, 97, 90, 76, 50, 26, 11, 3], name="dose_response"))
    shares = scene.x.shares(scene.points.x)
    assert shares[0] > 0 and (np.diff(shares) > 0).all() and shares[-1] < 1
    assert shares[2] - shares[1] == pytest.approx(shares[7] - shares[6])
    assert labels(scene.x) == ["0", "0.01", "0.1", "1", "10", "100"]
    assert sketch_text(scene).count("●") == len(DOSES)


@pytest.mark.parametrize(
    ("x", "wanted"),
    [
        (["2011-03-17", "2014-06-01", "2016-11-30"], ["2011", "2012", "2013", "2014", "2015", "2016", "2017"]),
        (["2024-01-17", "2024-03-01", "2024-05-20"], ["Feb 2024", "Mar 2024", "Apr 2024", "May 2024"]),
        (["2024-01-02", "2024-01-17", "2024-01-25"], ["1 Jan 2024", "8 Jan", "15 Jan", "22 Jan"]),
        (
            ["2024-03-01 20:30", "2024-03-02 01:00", "2024-03-02 07:10"],
            ["1 Mar 20:00", "22:00", "2 Mar 00:00", "02:00", "04:00", "06:00"],
        ),
        (["Feb 1949", "Jul 1955", "Dec 1960"], ["1950", "1952", "1954", "1956", "1958", "1960"]),
        (["Q2 2023", "Q4 2023", "Q2 2024"], ["Q2 2023", "Q3 2023", "Q4 2023", "Q1 2024", "Q2 2024"]),
    ],
)
def test_dates_are_marked_on_whole_years_months_weeks_or_hours(x, wanted):
    assert labels(data_scene(analyse(x, [1, 3, 4]).data).x) == wanted


def test_a_log_axis_of_many_decades_is_marked_in_powers():
    assert labels(Ruler("", is_log=True).around([1e-9, 1e9]), 4) == ["10⁻⁸", "10⁻⁴", "10⁰", "10⁴", "10⁸"]


@pytest.mark.parametrize("spread", ["sd", "se", "ci"])
def test_error_bars_are_those_of_the_replicates(spread):
    first = [2.0, 2.6, 3.5]
    scene = fit_plot(analyse([1, 1, 1, 2, 2, 3], [*first, 5, 6, 9]), (), PlotSettings(error_bars=spread))
    reach = {"sd": np.std(first, ddof=1), "se": stats.sem(first), "ci": stats.sem(first) * stats.t.ppf(0.975, 2)}
    bars = scene.error_bars
    assert (bars.y[0], bars.high[0] - bars.y[0]) == pytest.approx((2.7, reach[spread]))
    assert np.isnan(bars.low[2])
    assert not len(scene.points)
    assert "┬" in sketch_text(scene).partition("└")[0]


def test_each_point_knows_its_row_past_gaps_filters_and_groups():
    rows = [["x", "g", "y"], [1, "a", 2], [2, "b", ""], [3, "a", 7], [4, "b", 5], [5, "a", 9], [6, "b", 9], [7, "b", 8]]
    scene = fit_plot(study(rows, formula="y ~ x + g", where="x != 6"))
    assert [group.points.rows.tolist() for group in scene.groups] == [[1, 3, 5], [4, 7]]
    assert scene.greyed.rows.tolist() == [6]


def test_groups_differ_without_their_colours():
    assert len({style_of(place)[1:3] for place in range(12)}) == 12


def test_each_panel_shows_one_effect_with_the_other_held_fixed():
    a, b = [1, 2, 3, 4, 5, 6, 7, 8], [2, 1, 5, 3, 8, 5, 9, 12]
    analysis = analyse(a, [10 - 2 * p + 3 * q + p % 2 / 10 for p, q in zip(a, b, strict=True)], b)
    plot = fit_plot(analysis)
    assert isinstance(plot, Panels)
    # Against the first predictor alone y rises, but its own effect is a fall.
    for scene, slope in zip(plot.scenes, analysis.fit.solution[1:], strict=True):
        assert np.polyfit(scene.points.x, scene.points.y, 1)[0] == pytest.approx(float(slope))
        assert np.polyfit(scene.curves[0].x, scene.curves[0].y, 1)[0] == pytest.approx(float(slope))
    assert len(sketch(plot, 40, 17)) <= 17


def test_a_seasonal_plot_runs_on_for_a_cycle_with_a_band_only_there():
    months = [f"{2020 + k // 12}-{k % 12 + 1:02}" for k in range(36)]
    analysis = analyse(months, [100 + k + 30 * (k % 12 == 6) + k * 7 % 5 for k in range(36)], name="seasonal")
    (curve,) = fit_plot(analysis).curves
    assert curve.x.tolist() == list(range(1, 49))
    assert np.isnan(curve.single_band.low).tolist() == [True] * 36 + [False] * 12
    assert curve.y[42] == pytest.approx(float(analysis.fit.at((Fraction(43),))))


def test_a_yes_or_no_plot_sets_observed_shares_beside_the_chance():
    rows = [["dose", "cured"], *([dose, "yes" if k < 2 * dose else "no"] for dose in (1, 2, 3, 4) for k in range(10))]
    scene = fit_plot(study(rows))
    assert labels(scene.y)[::5] == ["0%", "100%"]
    assert scene.error_bars.y.tolist() == pytest.approx([0.2, 0.4, 0.6, 0.8])
    wilson = stats.binomtest(2, 10).proportion_ci(method="wilson")
    assert (scene.error_bars.low[0], scene.error_bars.high[0]) == pytest.approx(tuple(wilson))


def test_a_wave_is_traced_finely_enough_to_be_seen():
    x = np.arange(300) / 3
    (curve,) = fit_plot(
        analyse(x.round(4).tolist(), (np.sin(x * 2) + x * 7 % 0.1).round(3).tolist(), name="sine")
    ).curves
    assert np.diff(curve.x).max() < np.pi / 8


def test_a_log_fits_residuals_are_those_of_the_logs():
    line = np.polyfit(np.log(BODIES), np.log(BRAINS), 1)
    scene = residual_scene(analyse(BODIES, BRAINS, name="power"))
    assert scene.points.y == pytest.approx(np.log(BRAINS) - np.polyval(line, np.log(BODIES)))


def test_pictures_are_large_enough_to_print_and_the_same_every_time():
    scene = fit_plot(analyse(X, Y), (), PlotSettings(title=r"$\bad{ 5"))
    assert Image.open(io.BytesIO(picture(scene, "png"))).width >= 1600
    assert picture(scene, "pdf").startswith(b"%PDF")
    assert picture(scene, "svg") == picture(scene, "svg")
