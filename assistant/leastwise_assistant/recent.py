"""The last few fits of one study, which all its states share, so that a question or an undo need not fit again."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from leastwise.data.dataset import Dataset
from leastwise.infer.analysis import Analysis
from leastwise.model.choice import Model

Kept = TypeVar("Kept")
_MOST_KEPT = 2


class Recent:
    def __init__(self) -> None:
        self._datasets: dict[Hashable, Dataset] = {}
        self._analyses: dict[Hashable, Analysis] = {}
        self.cautioned: Analysis | None = None  # whose cautions and notes the person has been told

    def dataset(self, key: Hashable, make: Callable[[], Dataset]) -> Dataset:
        return _recalled(self._datasets, key, make)

    def analysis(self, data: Dataset, model: Model, confidence: float) -> Analysis:
        return _recalled(self._analyses, (data, model, confidence), lambda: Analysis(data, model, confidence))


def _recalled(kept: dict[Hashable, Kept], key: Hashable, make: Callable[[], Kept]) -> Kept:
    found = kept[key] = kept.pop(key) if key in kept else make()
    for stale in list(kept)[:-_MOST_KEPT]:
        del kept[stale]
    return found
