"""What the model may say, and how that becomes commands. It picks among the person's numbers; it adds none."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Literal, cast

from pydantic import BaseModel, ConfigDict

from leastwise.model.choice import Model
from leastwise_assistant import commands
from leastwise_assistant.commands import Confirm, Reading, Tell
from leastwise_assistant.study import Asked, Study
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.gate.accounting import checked
from leastwise_assistant.understand.gate.unknown_words import heeding_unknown_words
from leastwise_assistant.understand.ranking.parses import pointers_at
from leastwise_assistant.understand.spans.clause import Clause, notes
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.spans.tagging import tag

Action = Literal[
    "predict_y", "solve_for_x", "add_row", "change_x", "change_y", "remove_row", "swap",
    "use_linear", "use_quadratic", "use_exponential", "use_power", "use_logarithmic",
    "show_fit", "show_trust", "show_data", "show_plot", "show_comparison", "show_steps", "answer", "nothing",
]  # fmt: skip


class Interpretation(BaseModel):
    model_config = ConfigDict(defer_build=True)

    action: Action
    numbers: list[float]
    row: int | None = None


class InventedError(ValueError):
    """The model gave a figure that is in neither the person's words nor the results."""


def _own_place(number: float, column: int, clause: Clause) -> int:
    """Where the person's own quantity stands that the model points to. Our rules convert it, and not the model's."""
    for place, quantity in clause.sentence.numbers.items():
        if (placed := clause.value(place, column)) and number in (float(quantity.amount), float(placed.amount)):
            return place
    raise InventedError


def _change(found: Interpretation, values: Mapping[int, commands.Value], study: Study) -> commands.Command | None:
    verb, _, subject = found.action.partition("_")
    row = found.row - 1 if found.row and 1 <= found.row <= study.size else None
    match verb:
        case "add":
            return commands.AddRows((tuple(values.values()),))
        case "change" if row is not None:
            return commands.Change(row, values)
        case "remove" if row is not None:
            return commands.Remove((row,))
        case "swap":
            return commands.Swap()
        case "use":
            return commands.UseModel(Model.of(subject))
    return None


def _pointing_to(row: int | None, clause: Clause) -> list[Span]:
    """The spans that name the row which the model chose."""
    places = range(len(clause.sentence.tokens))
    pointers = (pointer for place in places for pointer in pointers_at(clause, place))
    return [clause.sentence.tokens[pointer.use.place].span for pointer in pointers if row and row - 1 in pointer.rows]


def _frame(found: Interpretation, clause: Clause) -> Frame | None:
    study, (x, *_, y), count = clause.study, clause.study.chosen, len(found.numbers)
    verb, _, subject = found.action.partition("_")
    wanted = {"predict_y": [x] * count, "solve_for_x": [y] * count, "add_row": study.chosen}
    columns = (wanted | {"change_x": [x], "change_y": [y]}).get(found.action, [])
    if columns and len(columns) != count:
        return None
    cells = [(_own_place(number, c, clause), c) for number, c in zip(found.numbers, columns, strict=False)]
    placed = [clause.stated[place][column].placed for place, column in cells]
    claimed = clause.sentence.spans_at(place for place, _ in cells)
    if verb in ("predict", "solve") and placed and len(study.xs) == 1:
        ask = commands.Ask(tuple(Asked("x" if verb == "predict" else "y", (item.amount,)) for item in placed))
        return Frame((*notes(placed), ask), claimed)
    if verb == "show":
        return Frame((commands.Derive() if subject == "steps" else commands.Show(cast(commands.ViewName, subject)),))
    change = _change(found, {column: item.value for column, item in zip(columns, placed, strict=True)}, study)
    if change is None or (isinstance(change, commands.Edit) and clause.is_question):
        return None
    models = [term for term in clause.sentence.of_kind("model") if term.value == subject]
    return Frame((Confirm((*notes(placed), change)),), (*claimed, *models, *_pointing_to(found.row, clause)))


def to_commands(found: Interpretation, text: str, study: Study) -> Reading:
    """No commands where the action is not one, or lacks its parts. The others pass the same gate as any reading."""
    if found.action == "nothing":
        return (Tell("no_change"),)
    clause = Clause(text, tag(text, study), study, commands.Context(entering=False))
    frame = _frame(found, clause)
    if not frame:
        return ()
    return heeding_unknown_words(clause, checked(clause, frame), frame.phrases)


def _figures(text: str) -> set[Fraction]:
    spoken = {quantity.amount for quantity in tag(text, Study()).numbers.values() if not quantity.moment}
    digits = re.findall(r"(?:(?<![\w)])-)?\d[\d,]{0,40}(?:\.\d{1,40})?", text.replace("−", "-"))
    return spoken | {Fraction(found.replace(",", "")) for found in digits}


def check_figures(prose: str, *sources: str) -> None:
    """A fall of −5 may be told as a fall of 5, but no figure may gain a minus sign."""
    known = set().union(*map(_figures, sources))
    if _figures(prose) - known - set(map(abs, known)):
        raise InventedError
