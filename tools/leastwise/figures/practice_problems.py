"""Fresh problems whose numbers are friendly: whole x and y, whole means, and a line that comes out exactly."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from leastwise.data.dataset import Dataset
from leastwise.data.table import Series
from leastwise.data.variable import Variable
from leastwise.figures.request import Request
from leastwise.figures.sheet import FIGURES
from leastwise_prompts import lookup

_ROW, _CHANGE = 2, 3
_SIZES = (5, 6, 6, 7)
_LEAST_R_SQUARED = Fraction(7, 10)


@dataclass(frozen=True)
class Problem:
    title: str
    story: str
    x: Series
    y: Series
    unseen_x: int  # inside the data, and in no row

    @property
    def data(self) -> Dataset:
        return Dataset.of([self.x], self.y)

    def completed(self, request: Request) -> Request:
        """A figure that was named without its numbers gets some from this problem."""
        needs = FIGURES[request.figure].needs
        if "change" in needs and request.change is None:
            return replace(request, change=Fraction(_CHANGE))
        if request.x or request.rows or request.y is not None:
            return request
        if needs >= {"x", "y"}:
            return replace(request, rows=(_ROW,))
        if "y" in needs:
            return replace(request, y=self.y.column[_ROW] + 1)
        return replace(request, x=(Fraction(self.unseen_x),)) if "x" in needs else request


def fresh_seed() -> int:
    """Of few enough digits to write on a board."""
    return random.SystemRandom().randrange(10**6)


def problems(seed: int) -> Iterator[Problem]:
    """Without end, and no two alike. The same seed always gives the same ones."""
    chance, seen = random.Random(seed), set()
    settings = list(lookup("practice.settings").values())
    while True:
        for setting in chance.sample(settings, len(settings)):
            xs, ys = _rows(setting, chance)
            if (key := (*xs, *ys)) not in seen:
                seen.add(key)
                x, y = (
                    Series.of(Variable(setting[f"{role}_name"]), list(map(Fraction, values)))
                    for role, values in (("x", xs), ("y", ys))
                )
                unseen = chance.choice(sorted(set(range(xs[0], xs[-1])) - set(xs)))
                yield Problem(setting["title"], setting["story"].format(n=len(xs)), x, y, unseen)


def _rows(setting: dict[str, Any], chance: random.Random) -> tuple[list[int], list[int]]:
    """Errors that add to zero and are unrelated to x leave the least-squares line exactly where it was put."""
    (first, last), reach = setting["x"], setting["scatter"]
    while True:
        xs = sorted(chance.sample(range(first, last + 1), n := chance.choice(_SIZES)))
        errors = [chance.randint(-reach, reach) for _ in xs[1:]]
        errors.append(-sum(errors))
        is_even = not sum(xs) % n and not sum(x * e for x, e in zip(xs, errors, strict=True))
        if not is_even or abs(errors[-1]) > reach or sum(map(bool, errors)) < n - 1 or xs[-1] - xs[0] < n:
            continue
        slope, intercept = chance.randint(*setting["slope"]), chance.randint(*setting["intercept"])
        explained = slope**2 * sum((x - sum(xs) // n) ** 2 for x in xs)
        if Fraction(explained, explained + sum(e * e for e in errors)) >= _LEAST_R_SQUARED:
            return xs, [intercept + slope * x + e for x, e in zip(xs, errors, strict=True)]
