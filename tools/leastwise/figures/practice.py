"""The error of a guessed line."""

from fractions import Fraction

from leastwise.data.dataset import Dataset
from leastwise.figures.finding import find
from leastwise.figures.from_columns import PairSource
from leastwise.figures.request import Request
from leastwise.fitting.fitted import Fitted
from leastwise.memo import remembered


@remembered
def _source(data: Dataset) -> PairSource:
    return PairSource(data)


def squared_error(best: Fitted, constant: Fraction, slope: Fraction) -> Fraction:
    (answer,) = find(Request("line_sse", line=(constant, slope)), _source(best.data))
    return answer.value
