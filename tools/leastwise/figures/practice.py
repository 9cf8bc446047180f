"""The arithmetic of practice: a guessed line's error, and a quiz that knows the usual slips."""

from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from leastwise.arithmetic.exact import dot
from leastwise.fitting.linear import LinearFit

QUIZ_ORDER = ("sum_x", "sum_y", "sum_xx", "sum_xy", "slope", "intercept")


def squared_error(line: LinearFit, constant: Fraction, slope: Fraction) -> Fraction:
    """E for any line: the least E, plus what straying from the best line adds."""
    gap = [constant - line.solution[0], slope - line.solution[1]]
    return line.squared_error + dot(gap, [dot(row, gap) for row in line.matrix])


def _roundings(value: Fraction, fewest: int, most: int = 20) -> set[Fraction]:
    """The value rounded, or cut off, at each count of significant digits."""
    contexts = (Context(digits, way) for digits in range(fewest, most + 1) for way in (ROUND_HALF_UP, ROUND_DOWN))
    return {value, *(Fraction(c.divide(Decimal(value.numerator), Decimal(value.denominator))) for c in contexts)}


@dataclass(frozen=True)
class QuizItem:
    name: str
    value: Fraction
    slips: list[tuple[str, Fraction]]

    @property
    def is_total(self) -> bool:
        return self.name.startswith("sum")

    def judge(self, answer: Fraction) -> str:
        """`right`, the name of the slip that gives this answer, or `wrong`."""
        # A whole total that is one digit out is a slip of addition, not a rounding.
        fewest = max(len(str(abs(int(self.value)))), 3) if self.is_total else 2
        if answer in _roundings(self.value, fewest):
            return "right"
        slips = [*self.slips, ("sign", -self.value)]
        return next((name for name, value in slips if answer in _roundings(value, 2)), "wrong")


def quiz_items(line: LinearFit) -> list[QuizItem]:
    ((n, sum_x), (_, sum_xx)), (sum_y, sum_xy), (constant, slope) = line.matrix, line.rhs, line.solution
    sum_yy, top = line.variation + sum_y**2 / n, n * sum_xy - sum_x * sum_y
    slope_slips = [("swapped_slope", top / (n * line.variation))] if line.variation else []
    slope_slips += [("upside_down", 1 / slope)] if slope else []
    slope_slips += [("square_of_sum_below", top / ((n - 1) * sum_x**2))] if sum_x else []
    early = [("rounded_early", (sum_y - rough * sum_x) / n) for rough in _roundings(slope, 1, 6) - {slope}]
    answers = [
        (sum_x, [("other_column", sum_y)]),
        (sum_y, [("other_column", sum_x)]),
        (sum_xx, [("square_of_sum", sum_x**2), ("other_column", sum_yy)]),
        (sum_xy, [("product_of_sums", sum_x * sum_y)]),
        (slope, slope_slips),
        (constant, [("swapped_means", (sum_x - slope * sum_y) / n), ("no_division", sum_y - slope * sum_x), *early]),
    ]
    return [QuizItem(name, *answer) for name, answer in zip(QUIZ_ORDER, answers, strict=True)]
