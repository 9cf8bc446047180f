"""Starting values, drawn so that each unknown's part of the equation matters somewhere in the data."""

import math

import numpy as np

from leastwise.data.column import Floats, Mask
from leastwise.fitting.search.balances import RESPONSE, Balance, balances_of
from leastwise.fitting.search.equation import Columns, Equation
from leastwise.fitting.search.points import Points
from leastwise.formula.tree import Expression, inputs_of
from leastwise.formula.values import floats_of
from leastwise.memo import remembered

_DECADES = (0, 0.002, 0.4, 1, 2)  # how far a draw strays from its balance
_CHANCES_AMONG_ROWS = (0.5, 0, 0.25, 0.18, 0.07)  # where the rival is data, as a peak's centre is some x
_CHANCES = (0, 0.08, 0.42, 0.35, 0.15)
_MOST_BINS, _PADDING, _PEAKS = 2**17, 8, 12


class Drawer:
    """Seeded, so that every run draws the same; and a change of units changes its draws to match."""

    def __init__(self, equation: Equation, points: Points) -> None:
        self.equation, self.points, self.random = equation, points, np.random.default_rng(0)

    def fresh(self, count: int) -> Floats:
        blank = np.ones((count, len(self.equation.names)))
        return self._redrawn(blank, blank > 0)

    def varied(self, parents: Floats, count: int) -> Floats:
        """Good trials with some unknowns drawn again, which moves one peak or wave and keeps the others."""
        trials = parents[self.random.integers(len(parents), size=count)]
        searched = np.array(self.equation.searched)
        chosen = self.random.random(trials.shape) < self.random.uniform(0, 0.5, (count, 1))
        chosen[np.arange(count), self.random.choice(searched, count)] = True
        return self._redrawn(trials, chosen)

    @np.errstate(all="ignore")
    def _redrawn(self, trials: Floats, chosen: Mask) -> Floats:
        for balance in balances_of(self.equation):
            i = self.equation.names.index(balance.name)
            drawn = self._drawn(balance, trials)
            trials[:, i] = np.where(
                chosen[:, i], np.abs(drawn) if self.equation.is_positive[i] else drawn, trials[:, i]
            )
        return trials

    def _drawn(self, balance: Balance, trials: Floats) -> Floats:
        count, random = len(trials), self.random
        known = dict(zip(self.equation.names, trials.T, strict=True))

        def value(expression: Expression, case: Columns, unknown: float = 1) -> Floats:
            return floats_of(expression, case, known | {balance.name: np.asarray(unknown)})

        case = self._cases(count)
        part, rival = value(balance.part, case), value(balance.rival, case)
        power = np.log2(value(balance.part, case, 2) / part)
        chances = _CHANCES_AMONG_ROWS if balance.setting == "sum" and inputs_of(balance.rival) else _CHANCES
        stray = 10 ** (random.choice(_DECADES, count, p=chances) * random.normal(size=count))
        signs = np.where(random.random(count) < (0.7 if balance.setting == "sum" else 0.6), 1, -1)
        if balance.setting == "base":
            wanted = np.exp(signs * stray / (rival - value(balance.rival, self._cases(count))))
            without = value(balance.part, case, 0)
            return np.asarray((wanted - without) / (part - without))
        if balance.setting != "sum" and (places := inputs_of(balance.part)):
            # Where x is far from zero, as years are, what counts is how much the part changes from row to row.
            part = np.where(random.random(count) < 0.7, part - value(balance.part, self._cases(count)), part)
            if balance.setting == "wave":
                low, high = ({place: ends[side] for place, ends in self.points.ends.items()} for side in (0, 1))
                sweep = value(balance.part, high) - value(balance.part, low)
                part, stray = np.where(sweep != 0, sweep, part), np.ones(count)
                rival = 2 * math.pi * self._cycles(places[0], count)
        return np.asarray(np.abs(rival / part) ** (1 / power) * stray * signs * np.where(rival < 0, -1, 1))

    def _cases(self, count: int) -> Columns:
        """Rows of the data, places between two of them, and places a little beyond."""
        random, columns = self.random, {**self.points.columns, RESPONSE: self.points.y}
        first, second = random.integers(len(self.points), size=(2, count))
        kind = random.random(count)
        shares = np.select([kind < 0.3, kind < 0.8], [0, random.random(count)], random.uniform(-1, 2, count))
        return {place: column[first] + shares * (column[second] - column[first]) for place, column in columns.items()}

    def _cycles(self, place: int, count: int) -> Floats:
        """How many waves span the data: a peak of its periodogram, any number that it can show, or very few."""
        random, most = self.random, self.points.most_cycles(place)
        kind, peaks = random.random(count), _strongest_cycles(self.points, place)
        likely = peaks[(random.random(count) ** 2 * len(peaks)).astype(int)] + random.normal(0, 0.08, count)
        few = np.exp(random.uniform(math.log(0.05), math.log(5), count))
        return np.asarray(np.select([kind < 0.45, kind < 0.75], [likely, random.uniform(0, most, count)], few))


@remembered
def _strongest_cycles(points: Points, place: int) -> Floats:
    low, high = points.ends[place]
    if low == high:
        return np.ones(1)
    positions, most = (points.columns[place] - low) / (high - low), points.most_cycles(place)
    bins = min(2 ** math.ceil(math.log2(16 * most + 1)), _MOST_BINS)
    centred = positions - positions.mean()
    swings = points.y - points.y.mean() - centred * (centred @ points.y) / (centred @ centred)
    binned = np.bincount(np.rint(positions * bins).astype(int), swings)
    strength = np.abs(np.fft.rfft(binned, bins * _PADDING))[: int(most * _PADDING) + 2]
    peaks = 1 + np.flatnonzero((strength[1:-1] >= strength[:-2]) & (strength[1:-1] >= strength[2:]))
    return peaks[np.argsort(-strength[peaks])[:_PEAKS]] / _PADDING if len(peaks) else np.ones(1)
