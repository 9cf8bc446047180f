"""How a figure was found: each formula in letters, then in numbers, then its value."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from leastwise.document.maths import Formula, flat
from leastwise.document.numbers import is_short, significant, written
from leastwise.document.parts import Equation
from leastwise.document.steps import Line, Step
from leastwise.document.table import TextTable
from leastwise.figures import sheet
from leastwise.figures.expression import SUBTRACT, Expression, Operation, Quantity, evaluate
from leastwise.figures.finding import Answer
from leastwise.figures.names import described, figure_of, words_of
from leastwise.figures.sheet import FIGURES, SHEET
from leastwise.figures.solver import Worked
from leastwise.figures.source import Listed
from leastwise.render.figures.layout import Layout
from leastwise.render.figures.tables import listing_table
from leastwise.render.figures.teller import DIGITS, Teller, last_place, shown
from leastwise.render.lettering import Lettering

_MOST_DIGITS = 14
_MOST_ANSWERS = 12
_SUMS = (sheet.sum_x, sheet.sum_y, sheet.sum_xx, sheet.sum_yy, sheet.sum_xy)
_LISTED: dict[str, Listed] = dict.fromkeys(["sse", "durbin_watson", "mae", "mape", "residual_sum"], "residuals")
_LISTED |= {"sum_d_squared": "ranks"}
_UNSHOWN = (sheet.direction, sheet.ties)


def steps_for(answers: Sequence[Answer], lettering: Lettering, in_full: bool = True) -> list[Step]:
    """In full, they go back to the data or the known figures; otherwise only to the figures of the fit itself."""
    steps: dict[tuple[str, str], Step] = {}
    for answer in answers[:_MOST_ANSWERS]:
        for step in _steps(answer, Teller(answer.source, lettering), in_full):
            steps.setdefault((step.title, step.text), step)
    return _with_one_start(list(steps.values()))


def lines_of(steps: Sequence[Step]) -> list[Equation | TextTable | str]:
    """The steps at their briefest: each formula on one line."""
    parts = (part for step in steps for part in step.parts)
    return [Equation(flat(part.formula), part.formula) if isinstance(part, Line) else part for part in parts]


def _with_one_start(steps: list[Step]) -> list[Step]:
    """Each answer starts from its own few figures, which are better listed once."""
    starts = [step for step in steps if step.key == "start"]
    if len(starts) < 2:
        return steps
    parts = {_identity(part): part for step in starts for part in step.parts}
    first = starts[0]
    return [Step(first.key, first.title, first.explanation, first.why, list(parts.values()))] + [
        step for step in steps if step.key != "start"
    ]


def _identity(part: Line | TextTable | str) -> str:
    return flat(part.formula) if isinstance(part, Line) else part if isinstance(part, str) else part.text()


def _steps(answer: Answer, teller: Teller, in_full: bool) -> Iterator[Step]:
    seen: set[Quantity] = set()
    asked = [worked for worked in answer.all_worked if worked]
    trail = [earlier for worked in asked for earlier in worked.trail(seen) if earlier.origin != "request"]
    trail = [worked for worked in trail if worked.quantity not in _UNSHOWN]
    if not in_full:
        trail = [worked for worked in trail if worked in asked or _is_the_questions_own(worked)]
    starts = [w for w in trail if w.origin == "given" or (w.origin == "data" and w.quantity in (sheet.n, *_SUMS))]
    starts.sort(key=lambda worked: list(FIGURES).index(figure_of(worked.quantity)))
    if starts:
        yield _start(starts, teller)
    for worked in trail:
        if worked not in starts and not _is_renaming(worked, teller):
            yield _step(worked, teller, with_rows=worked.origin == "data" or (in_full and worked in asked))


def _is_the_questions_own(worked: Worked) -> bool:
    """Such as t* or a prediction, which would not have been seen unless this had been asked."""
    return worked.formula is not None and bool(SHEET.slots_of(worked.quantity) - {"coefficient", "columns"})


def _is_renaming(worked: Worked, teller: Teller) -> bool:
    return isinstance(worked.formula, Quantity) and teller.symbol(worked.formula) == teller.symbol(worked.quantity)


def _start(starts: list[Worked], teller: Teller) -> Step:
    parts: list[Line | TextTable | str] = []
    if any(w.origin == "data" and w.quantity in _SUMS for w in starts) and (
        table := listing_table(teller.source, "sums")
    ):
        parts.append(table)
    parts += [Line([teller.symbol(w.quantity), " = ", _put_in(w.value, _MOST_DIGITS)]) for w in starts]
    key = "start.given" if starts[0].origin == "given" else "start.data"
    return Step(
        "start", teller.words(f"{key}.title"), teller.words(f"{key}.explanation"), teller.words(f"{key}.why"), parts
    )


def _step(worked: Worked, teller: Teller, with_rows: bool) -> Step:
    words, name = words_of(worked.quantity), described(worked.quantity)
    parts: list[Line | TextTable | str] = [Line(worked_out(worked, teller))]
    if with_rows and (kind := _LISTED.get(worked.quantity.figure)) and (table := listing_table(teller.source, kind)):
        parts.insert(0, table)
    if (term := teller.source.term(worked.quantity.of)) and len(teller.source.terms) > 2:
        name = teller.words("titles.for", name=name, subject=term.label)
    why = words.get("why") or teller.words(f"why.{'formula' if worked.formula else 'measured'}")
    return Step(worked.quantity.figure, name[0].upper() + name[1:], words["definition"], why, parts)


def in_letters(worked: Worked, teller: Teller) -> Formula:
    values = {earlier.quantity: earlier.value for earlier in worked.inputs}

    def letter(quantity: Quantity) -> Formula:
        is_a_number = quantity in (sheet.null, sheet.tails)
        return [_put_in(values[quantity], _MOST_DIGITS) if is_a_number else teller.symbol(quantity)]

    assert worked.formula is not None
    return Layout(letter, values)(_without_zero_null(worked.formula, values))


def worked_out(worked: Worked, teller: Teller) -> Formula:
    """Such as t = (b − 2) / SE(b) = (3.0917 − 2) / 0.61463 = 1.776."""
    sides: list[Formula] = [[teller.symbol(worked.quantity)]]
    if worked.formula is not None:
        values = {earlier.quantity: earlier.value for earlier in worked.inputs}
        digits = _digits_needed(worked, values)
        in_numbers = Layout(lambda quantity: [_put_in(values[quantity], digits)], values)
        sides += [in_letters(worked, teller), in_numbers(_without_zero_null(worked.formula, values))]
    sides.append([shown(worked)])
    distinct = list({flat(side): side for side in sides}.values())
    if isinstance(worked.formula, Quantity):
        distinct = [*distinct[:2], sides[-1]]
    return [part for side in distinct for part in (" = ", *side)][1:]


def _without_zero_null(formula: Expression, values: dict[Quantity, Fraction]) -> Expression:
    """b − 0 is written b, and α / 1 is written α."""
    if not isinstance(formula, Operation):
        return formula
    last = formula.operands[-1]
    if (last == sheet.null and formula.operator is SUBTRACT and not values[sheet.null]) or (
        last == sheet.tails and values[sheet.tails] == 1
    ):
        return formula.operands[0]
    return Operation(formula.operator, tuple(_without_zero_null(operand, values) for operand in formula.operands))


def _put_in(value: Fraction, digits: int) -> str:
    return written(value if is_short(value, max(digits, 9)) else significant(value, digits), group=False)


def _digits_needed(worked: Worked, values: dict[Quantity, Fraction]) -> int:
    """The fewest with which a calculator gives the result as it is shown."""
    assert worked.formula is not None
    if FIGURES[worked.quantity.figure].domain == "probability":
        return DIGITS + 1
    last = last_place(worked)
    for digits in range(DIGITS + 1, _MOST_DIGITS):
        rounded = {q: v if is_short(v, 9) else significant(v, digits) for q, v in values.items()}
        again = evaluate(worked.formula, rounded)
        if again is not None and abs(again - worked.value) <= Fraction(10) ** last / 2:
            return digits
    return _MOST_DIGITS
