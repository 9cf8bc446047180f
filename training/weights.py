"""Fitting a log-linear model, which makes the right candidates of each lesson as likely as it can."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

ROUNDS, STEP = 400, 0.3  # these, and the penalties, were chosen on files held back from learning


class Lesson(NamedTuple):
    """One choice to be learnt. Each candidate is a list of parts, and each part is a view with a label."""

    candidates: list[list[tuple]]
    observe: Callable
    right: list[bool]


class Problem:
    """A candidate's score is `sums` @ `cells` @ weights, where a cell is one part's features.

    Each lesson comes with the key of its study. A feature that only one study shows is not learnt.
    """

    def __init__(self, lessons):
        cells, members, right, self.starts, studies = [], [], [], [], defaultdict(set)
        for study, lesson in lessons:
            self.starts.append(len(right))
            right += lesson.right
            own = {}
            members += [[own.setdefault(part, len(cells) + len(own)) for part in c] for c in lesson.candidates]
            seen = {view: lesson.observe(view) for view in dict.fromkeys(view for view, _ in own)}
            cells += [(label, seen[view]) for view, label in own]
            for feature in set().union(*seen.values()):
                studies[feature].add(study)
        self.right = np.array(right)
        self.names = {}
        common = {feature for feature, keys in studies.items() if len(keys) > 1}
        self.cells = _matrix(
            [
                {self.names.setdefault((label, f), len(self.names)): v for f, v in features.items() if f in common}
                for label, features in cells
            ]
        )
        self.sums = _matrix(map(Counter, members))

    def slope(self, weights):
        """Of the loss: the expected features of all parses, less those of the right ones."""
        scores = self.sums @ (self.cells @ weights)
        chances = self._chances(scores) - self._chances(np.where(self.right, scores, -np.inf))
        return self.cells.T @ (self.sums.T @ chances)

    def _chances(self, scores):
        sizes = np.diff(self.starts, append=len(scores))
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, self.starts), sizes))
        return odds / np.repeat(np.add.reduceat(odds, self.starts), sizes)


def _matrix(rows):
    rows = list(rows)
    values = np.fromiter((value for row in rows for value in row.values()), np.float32)
    columns = np.fromiter((column for row in rows for column in row), np.int32)
    return sparse.csr_array((values, columns, np.cumsum([0, *map(len, rows)])))


def fit(problem, sparsity=0.2, shrinkage=0.3, dropout=0.3):
    """AdaGrad, with penalties that hold most weights at zero. Each round hides some features, so none is leant on."""
    random, features = (
        np.random.default_rng(0),
        np.unique(np.array([f for _, f in problem.names], object), return_inverse=True)[1],
    )
    weights, total, travel = (np.full(len(features), start, np.float32) for start in (0, 0, 1))
    for done in range(ROUNDS):
        shown = (random.random(features.max() + 1, np.float32) > dropout)[features] / np.float32(1 - dropout)
        slope = problem.slope(weights * shown) * shown + shrinkage * weights
        travel += slope * slope
        steps = STEP / np.sqrt(travel)
        weights -= steps * slope
        weights = np.sign(weights) * np.maximum(np.abs(weights) - steps * sparsity, 0)
        if done >= ROUNDS / 2:
            total += weights
    table = defaultdict(dict)
    for (label, feature), weight in sorted(zip(problem.names, (total / (ROUNDS / 2)).tolist(), strict=True)):
        if abs(weight) >= 0.03:
            table[label][feature] = round(weight, 2)
    return table
