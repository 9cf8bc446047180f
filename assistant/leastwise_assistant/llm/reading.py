"""What the model may say, and how that becomes commands. It picks among the person's numbers; it adds none."""

import re
from fractions import Fraction
from typing import Literal, cast

from pydantic import BaseModel, ConfigDict

from leastwise.model.choice import Model
from leastwise_assistant import commands
from leastwise_assistant.commands import Confirm, Reading, Tell
from leastwise_assistant.study import Asked, Study
from leastwise_assistant.understand.roles import place_in
from leastwise_assistant.understand.sentence import Sentence
from leastwise_assistant.understand.tagging import tag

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


def _own_value(number: float, column: int, sentence: Sentence, study: Study) -> tuple[Reading, commands.Value]:
    """The person's own quantity that the model points to, converted by our rules and not by the model's."""
    for place, quantity in sentence.numbers.items():
        placed = place_in(study, column, quantity, sentence.tokens[place].text)
        if placed and not placed.foreign and number in (float(quantity.amount), float(placed.value.amount)):
            return (placed.note,) if placed.note else (), placed.value
    raise InventedError


def to_commands(found: Interpretation, text: str, study: Study) -> Reading:
    """No commands where the action is not one, or lacks its parts."""
    sentence, (x, *_, y) = tag(text, study), study.chosen
    verb, _, subject = found.action.partition("_")
    columns = {"predict_y": [x] * len(found.numbers), "solve_for_x": [y] * len(found.numbers), "add_row": study.chosen}
    wanted = (columns | {"change_x": [x], "change_y": [y]}).get(found.action, [])
    if wanted and len(wanted) != len(found.numbers):
        return ()
    placed = [
        _own_value(number, column, sentence, study) for number, column in zip(found.numbers, wanted, strict=False)
    ]
    notes, values = [note for told, _ in placed for note in told], [value for _, value in placed]
    row = found.row - 1 if found.row and 1 <= found.row <= study.size else None
    change: commands.Command
    match verb:
        case "predict" | "solve" if values and len(study.xs) == 1:
            return (*notes, commands.Ask(tuple(Asked("x" if verb == "predict" else "y", (v.amount,)) for v in values)))
        case "show":
            return (commands.Derive() if subject == "steps" else commands.Show(cast(commands.View, subject)),)
        case "nothing":
            return (Tell("no_change"),)
        case "add":
            change = commands.AddRows((tuple(values),))
        case "change" if row is not None:
            change = commands.Change(row, {wanted[0]: values[0]})
        case "remove" if row is not None:
            change = commands.Remove((row,))
        case "swap":
            change = commands.Swap()
        case "use":
            change = commands.UseModel(Model.of(subject))
        case _:
            return ()
    return (Confirm((*notes, change)),)


def _figures(text: str) -> set[Fraction]:
    spoken = {quantity.amount for quantity in tag(text, Study()).numbers.values() if not quantity.moment}
    digits = re.findall(r"(?:(?<![\w)])-)?\d[\d,]{0,40}(?:\.\d{1,40})?", text.replace("−", "-"))
    return spoken | {Fraction(found.replace(",", "")) for found in digits}


def check_figures(prose: str, *sources: str) -> None:
    """A fall of −5 may be told as a fall of 5, but no figure may gain a minus sign."""
    known = set().union(*map(_figures, sources))
    if _figures(prose) - known - set(map(abs, known)):
        raise InventedError
