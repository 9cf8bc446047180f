"""A quiz on any figure, which knows the usual slips."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from leastwise.figures import sheet
from leastwise.figures.expression import Expression, Quantity, evaluate, quantities
from leastwise.figures.finding import Answer, find
from leastwise.figures.functions import sqrt, squared, t_above
from leastwise.figures.names import figure_of
from leastwise.figures.request import Request
from leastwise.figures.sheet import FIGURES
from leastwise.figures.source import Source, cannot

BY_HAND = tuple(map(Request, ("sum_x", "sum_y", "sum_xx", "sum_xy", "slope", "intercept")))
_MOST_QUESTIONS = 30

# For each figure, the mistakes that are often made, as the formulas that they amount to.
_SLIPS: dict[Quantity, dict[str, Expression]] = {
    sheet.sum_x: {"other_column": sheet.sum_y},
    sheet.sum_y: {"other_column": sheet.sum_x},
    sheet.sum_xx: {"square_of_sum": squared(sheet.sum_x), "other_column": sheet.sum_yy},
    sheet.sum_yy: {"square_of_sum": squared(sheet.sum_y), "other_column": sheet.sum_xx},
    sheet.sum_xy: {"product_of_sums": sheet.sum_x * sheet.sum_y},
    sheet.s_xx: {"uncorrected": sheet.sum_xx, "other_column": sheet.s_yy},
    sheet.s_yy: {"uncorrected": sheet.sum_yy, "other_column": sheet.s_xx},
    sheet.s_xy: {"uncorrected": sheet.sum_xy},
    sheet.slope: {
        "swapped_slope": sheet.s_xy / sheet.s_yy,
        "upside_down": 1 / sheet.slope,
        "square_of_sum_below": sheet.n * sheet.s_xy / ((sheet.n - 1) * squared(sheet.sum_x)),
    },
    sheet.intercept: {
        "swapped_means": sheet.mean_x - sheet.slope * sheet.mean_y,
        "no_division": sheet.sum_y - sheet.slope * sheet.sum_x,
    },
    sheet.r: {"squared": sheet.r_squared},
    sheet.r_squared: {"not_squared": sheet.multiple_r},
    sheet.sse: {"other_sum": sheet.ssr},
    sheet.ssr: {"other_sum": sheet.sse},
    sheet.df: {"wrong_df": sheet.n - 1},
    sheet.mse: {"wrong_df": sheet.sse / (sheet.n - 1), "over_n": sheet.sse / sheet.n},
    sheet.s: {"no_root": sheet.mse, "wrong_df": sqrt(sheet.sse / (sheet.n - 1)), "over_n": sqrt(sheet.sse / sheet.n)},
    sheet.critical_t: {"one_tail": t_above(sheet.alpha, sheet.df), "wrong_df": t_above(sheet.alpha / 2, sheet.n - 1)},
    sheet.residual: {"backwards": sheet.fitted - sheet.y},
}


def questions(requests: Sequence[Request], source: Source) -> tuple[Request, ...]:
    """One for each number: an interval becomes its two ends, and a figure of every row one for each row."""
    asked = []
    for request in requests:
        answers = find(request, source)
        if not answers[0].figure.shows or answers[0].figure.form == "judgement":
            raise cannot("not_for_a_quiz")
        asked += [question for answer in answers for question in _one_by_one(request, answer)]
    return tuple(dict.fromkeys(asked))[:_MOST_QUESTIONS]


def _one_by_one(request: Request, answer: Answer) -> Iterator[Request]:
    worked = [one for one in answer.all_worked if one]
    if answer.figure.form == "equation":
        worked.reverse()  # the intercept needs the slope
    if answer.focus.row:
        request = replace(request, rows=(answer.focus.row,), x=(), y=None)
    for one in worked[:2] if answer.figure.form == "test" else worked:
        name, subject = figure_of(one.quantity), one.quantity.of
        question = replace(request, figure=name, called="")
        if FIGURES[name].about == "column":
            question = replace(question, columns=(answer.source.variable(subject).name,))
        elif FIGURES[name].about == "coefficient":
            question = replace(question, coefficient=subject)
        # With a level, t and p would stand for the whole test.
        yield question if "level" in FIGURES[name].takes else replace(question, level=None)


def _roundings(value: Fraction, fewest: int, most: int = 20) -> set[Fraction]:
    """The value rounded, or cut off, at each count of significant digits."""
    contexts = (Context(digits, way) for digits in range(fewest, most + 1) for way in (ROUND_HALF_UP, ROUND_DOWN))
    return {value, *(Fraction(c.divide(Decimal(value.numerator), Decimal(value.denominator))) for c in contexts)}


def judge(answer: Answer, reply: Fraction) -> str:
    """`right`, the name of the slip that gives this reply, or `wrong`."""
    worked = answer.first
    value, figure = worked.value, FIGURES[worked.quantity.figure]
    # A whole total that is one digit out is a slip of addition, not a rounding.
    fewest = max(len(str(abs(int(value)))), 3) if figure.name.startswith("sum") or figure.domain == "count" else 2
    if reply in _roundings(value, fewest) or (figure.domain == "share" and reply in _roundings(100 * value, 2)):
        return "right"
    if slip := next((name for name, slipped in _slips(answer) if reply in _roundings(slipped, 2)), None):
        return slip
    # Tables and rounded steps move the last digits of anything that is worked from other figures.
    return "right" if fewest == 2 and abs(reply - value) <= abs(value) / 1000 else "wrong"


def _slips(answer: Answer) -> Iterator[tuple[str, Fraction]]:
    (quantity,), solver = answer.quantities, answer.solver
    for name, formula in {**_SLIPS.get(quantity, {}), "sign": -quantity}.items():
        values = {needed: value for needed in quantities(formula) if (value := solver.value(needed)) is not None}
        if values.keys() == set(quantities(formula)) and (slipped := evaluate(formula, values)) is not None:
            yield name, slipped
    slope, mean_x, mean_y = (solver.value(needed) for needed in (sheet.slope, sheet.mean_x, sheet.mean_y))
    if quantity == sheet.intercept and slope and mean_x and mean_y is not None:
        yield from (("rounded_early", mean_y - rough * mean_x) for rough in _roundings(slope, 1, 6) - {slope})
