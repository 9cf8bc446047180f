"""Seeded curves with known unknowns, in random units."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from leastwise.data.column import Floats

Random = np.random.Generator


class Shape(NamedTuple):
    """On x from 0 to about 10, before any change of units."""

    asked: str  # a model's name, or an equation
    curve: Callable[..., Floats]
    unknowns: dict[str, tuple[float, float]]  # the range that each is drawn from
    units: str = ""  # of each unknown, for a named curve: y, x, w (a width of x), r (a rate) or 1
    may_move: bool = False  # whether x may start far from 0
    least_unit: float = -6  # of x, as a power of ten; below it, a double could not hold the unknowns


def logged(x: Floats) -> Floats:
    return np.log(np.maximum(x, 1e-30))


NAMED = [
    Shape("michaelis_menten", lambda x, v, k: v * x / (k + x), {"Vmax": (1, 3), "Km": (0.4, 4)}, "yw"),
    Shape(
        "plateau",
        lambda x, p, s, k: p + (s - p) * np.exp(-k * x),
        {"plateau": (-1, 1), "start": (2, 4), "k": (0.2, 1)},
        "yyr",
    ),
    Shape(
        "logistic",
        lambda x, t, k, m: t / (1 + np.exp(-k * (x - m))),
        {"top": (1, 3), "k": (0.7, 2), "midpoint": (3, 6)},
        "yrx",
        may_move=True,
    ),
    Shape(
        "dose_response",
        lambda x, b, t, e, h: b + (t - b) / (1 + np.exp(h * (logged(e) - logged(x)))),
        {"bottom": (0, 1), "top": (2, 4), "EC50": (2, 4), "hill": (2, 4)},
        "yyw1",
    ),
    Shape(
        "gaussian",
        lambda x, h, c, w: h * np.exp(-((x - c) ** 2) / (2 * w**2)),
        {"height": (1, 3), "centre": (3, 7), "width": (0.7, 2)},
        "yxw",
        may_move=True,
    ),
    Shape(
        "sine",
        lambda x, m, a, s, p: m + a * np.sin(2 * np.pi * (x - s) / p),
        {"middle": (-3, 3), "amplitude": (1, 3), "shift": (-0.4, 0.4), "period": (2, 7)},
        "yyxw",
    ),
]
TYPED = [
    Shape("y = a(1 − e^(−bx))", lambda x, a, b: a * (1 - np.exp(-b * x)), {"a": (1, 3), "b": (0.2, 1)}),
    Shape("y = a + b*c^x", lambda x, a, b, c: a + b * c**x, {"a": (1, 3), "b": (1, 3), "c": (0.4, 0.8)}, least_unit=-2),
    Shape("y = a*x^b + c", lambda x, a, b, c: a * x**b + c, {"a": (1, 3), "b": (0.3, 3), "c": (-3, 3)}),
    Shape(
        "y = c/(1 + a*exp(-b*x))",
        lambda x, c, a, b: c / (1 + a * np.exp(-b * x)),
        {"c": (1, 3), "a": (10, 200), "b": (0.7, 1.5)},
    ),
    Shape(
        "y = a*exp(-b*exp(-c*x))",
        lambda x, a, b, c: a * np.exp(-b * np.exp(-c * x)),
        {"a": (1, 3), "b": (3, 20), "c": (0.4, 1)},
    ),
    Shape(
        "y = V*x^n/(K^n + x^n)", lambda x, v, n, k: v * x**n / (k**n + x**n), {"V": (1, 3), "n": (1, 4), "K": (2, 5)}
    ),
    Shape(
        "y = V*x/(K + x + x^2/J)",
        lambda x, v, k, j: v * x / (k + x + x**2 / j),
        {"V": (1, 3), "K": (0.5, 2), "J": (2, 6)},
    ),
    Shape(
        "y = A*(exp(-k*x) - exp(-m*x))",
        lambda x, a, k, m: a * (np.exp(-k * x) - np.exp(-m * x)),
        {"A": (1, 3), "k": (0.1, 0.4), "m": (1, 2)},
    ),
    Shape(
        "y = a*exp(-b*x)*cos(w*x + p) + c",
        lambda x, a, b, w, p, c: a * np.exp(-b * x) * np.cos(w * x + p) + c,
        {"a": (1, 3), "b": (0.05, 0.3), "w": (1, 3), "p": (-3, 3), "c": (-3, 3)},
    ),
    Shape(
        "y = a + b*x + c*sin(w*x + p)",
        lambda x, a, b, c, w, p: a + b * x + c * np.sin(w * x + p),
        {"a": (1, 3), "b": (-1, 1), "c": (1, 3), "w": (1, 3), "p": (-3, 3)},
        may_move=True,
    ),
    Shape(
        "y = a/(1 + ((x - m)/w)^2) + b",
        lambda x, a, m, w, b: a / (1 + ((x - m) / w) ** 2) + b,
        {"a": (1, 3), "m": (3, 7), "w": (0.5, 2), "b": (-3, 3)},
        may_move=True,
    ),
    Shape(
        "y = a*exp(-((x - m)/s)^2) + b*exp(-((x - n)/t)^2)",
        lambda x, a, m, s, b, n, t: a * np.exp(-(((x - m) / s) ** 2)) + b * np.exp(-(((x - n) / t) ** 2)),
        {"a": (1, 3), "m": (2, 4), "s": (0.8, 1.5), "b": (1, 3), "n": (6, 8), "t": (0.8, 1.5)},
        may_move=True,
    ),
    Shape(
        "y = a*(1 - exp(-(x/b)^c))",
        lambda x, a, b, c: a * (1 - np.exp(-((x / b) ** c))),
        {"a": (1, 3), "b": (2, 6), "c": (1, 4)},
    ),
    Shape(
        "y = a + b*log(x + c)",
        lambda x, a, b, c: a + b * np.log(x + c),
        {"a": (1, 3), "b": (1, 3), "c": (0.2, 3)},
        may_move=True,
    ),
    Shape(
        "y = exp(a + b/(x + c))", lambda x, a, b, c: np.exp(a + b / (x + c)), {"a": (1, 3), "b": (-9, -3), "c": (1, 4)}
    ),
    Shape(
        "y = a + b*atan(k*(x - m))",
        lambda x, a, b, k, m: a + b * np.arctan(k * (x - m)),
        {"a": (1, 3), "b": (1, 3), "k": (0.5, 3), "m": (3, 7)},
        may_move=True,
    ),
    Shape(
        "y = d + (a - d)/(1 + (x/c)^b)^g",
        lambda x, d, a, c, b, g: d + (a - d) / (1 + (x / c) ** b) ** g,
        {"d": (2, 4), "a": (0, 1), "c": (2, 4), "b": (2, 4), "g": (0.5, 2)},
    ),
    Shape(
        "y = a + b*x + c*abs(x - m)",
        lambda x, a, b, c, m: a + b * x + c * np.abs(x - m),
        {"a": (1, 3), "b": (-1, 1), "c": (0.5, 2), "m": (3, 7)},
        may_move=True,
    ),
]


class Sample(NamedTuple):
    x: list[float]
    y: list[float]
    truth: list[float]  # the unknowns in these units, for a named curve
    least_error: float  # what scipy reaches when started at the truth
    new_x: float
    new_mean: float
    new_y: float


def sample(shape: Shape, random: Random, size: int) -> Sample:
    from scipy.optimize import least_squares

    truth = np.array([random.uniform(*ends) for ends in shape.unknowns.values()])
    x = np.linspace(0, 10, size) if random.random() < 0.5 else (np.arange(size) + random.random(size)) * 10 / size
    x = np.append(x, random.uniform(0, 10))
    means = shape.curve(x, *truth)
    y = means + random.normal(0, np.ptp(means) * random.uniform(0.005, 0.06), size + 1)
    with np.errstate(all="ignore"):
        found = least_squares(lambda values: shape.curve(x[:-1], *values) - y[:-1], truth, xtol=1e-12, ftol=1e-12)
    x_unit, y_unit = 10 ** random.uniform([shape.least_unit, -6], 6)
    start = random.choice([0, 0, 50, 2000]) if shape.may_move else 0
    factors = {"y": y_unit, "x": x_unit, "w": x_unit, "r": 1 / x_unit, "1": 1}
    scaled = [(value + (start if u == "x" else 0)) * factors[u] for value, u in zip(truth, shape.units, strict=False)]
    x, y = (x + start) * x_unit, y * y_unit
    return Sample(
        x[:-1].tolist(), y[:-1].tolist(), scaled, 2 * found.cost * y_unit**2, x[-1], means[-1] * y_unit, y[-1]
    )
