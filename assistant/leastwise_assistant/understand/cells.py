"""What the three kinds of edit share: which column a number goes in, and which rows a sentence means."""

from collections.abc import Sequence
from itertools import permutations

from leastwise.problems import LeastwiseError
from leastwise_assistant.commands import Choose, Reading, Tell, Value
from leastwise_assistant.understand.request import Request
from leastwise_assistant.understand.roles import Placed
from leastwise_assistant.understand.words import pattern

ORDER = 2.5  # the evidence that x coming first is worth


def value_for(request: Request, place: int, column: int) -> Value:
    """A month name stays one, so that it runs on from its neighbour."""
    moment = request.sentence.numbers[place].moment
    is_month = moment and moment.kind == "month"
    return Value(moment.value("dmy"), "month") if moment and is_month else request.options[place][column][0].value


def assign(request: Request, places: Sequence[int]) -> tuple[dict[int, int], float] | None:
    """Which number goes in which column, and by what margin. The order of the columns counts for a little."""
    chosen = request.study.chosen
    orders = permutations(places) if len(places) <= 3 else [tuple(places)]
    scored = [
        (
            sum((e := request.options[p][c][1]).stated + e.nearness * 0.6 for c, p in zip(chosen, order, strict=True))
            + ORDER * (rank == 0),
            order,
        )
        for rank, order in enumerate(orders)
        if all(column in request.options[place] for column, place in zip(chosen, order, strict=True))
    ]
    if not scored:
        return None
    (best, order), *others = sorted(scored, key=lambda item: -item[0])
    return dict(zip(chosen, order, strict=True)), best - (others[0][0] if others else -99)


def checked(request: Request, cells: dict[int, int]) -> list[Placed]:
    for column, place in cells.items():
        text, moment = request.sentence.tokens[place].text, request.sentence.numbers[place].moment
        if request.options[place][column][0].foreign:
            raise LeastwiseError("invalid_arguments", "other_unit", text=text, name=request.study.variable(column).name)
        if moment and moment.in_doubt:
            raise LeastwiseError("ambiguous_table", "doubtful_date", text=text)
    return [request.options[place][column][0] for column, place in cells.items()]


def rows_matching(request: Request, place: int, column: int) -> set[int]:
    """The rows that hold this number in this column, unless the words give it to another."""
    options = request.options[place]
    holders = {c: set(request.study.columns[c].rows_holding(placed.value.amount)) for c, (placed, _) in options.items()}
    firmest = max((options[c][1].stated for c in options if holders[c]), default=0)
    fits = column in options and options[column][1].unit > -3 and options[column][1].stated > firmest - 2
    return holders[column] if fits else set()


def rows_holding(request: Request, place: int) -> set[int]:
    return {row for column in request.study.chosen for row in rows_matching(request, place, column)}


def described_rows(request: Request) -> list[int]:
    """Rows named by number, as the outlier, as the highest or lowest, or as "that one"."""
    sentence, study = request.sentence, request.study
    if sentence.rows or not study.size:
        return sentence.rows
    if sentence.has("flagged_row") and (analysis := study.analysis_if_any()) and analysis.flagged_rows:
        return sorted(row - 1 for row in analysis.flagged_rows)
    for name, pick in (("highest", max), ("lowest", min)):
        if pattern(name).search(sentence.text) and not any(rows_holding(request, place) for place in sentence.numbers):
            # With no variable named, it counts only where every column points to the same row.
            columns = [study.columns[place] for place in sentence.columns[-1:] or study.chosen]
            ends = [set(s.rows_holding(pick(s.known.low, s.known.high))) for s in columns if s.known]
            return sorted(set.intersection(*ends)) if ends else []
    return []


def one_or_ask(readings: list[Reading], prompt: str = "choose") -> Reading:
    return (
        readings[0]
        if len(readings) == 1
        else (Choose(tuple(filter(None, readings[:3])), Tell(prompt)),)
        if readings
        else ()
    )
