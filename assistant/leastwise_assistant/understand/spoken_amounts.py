"""Amounts whose sign or size is in the words around them, written as plain numbers."""

import re
from fractions import Fraction

from leastwise.data.units import find_unit
from leastwise.render.numbers import in_full
from leastwise_assistant.study import Study
from leastwise_assistant.understand.words import pattern

_FREEZING_FAHRENHEIT = 32


def with_plain_amounts(text: str, study: Study) -> str:
    """The text is in lower case."""
    variables = [study.variable(place) for place in study.chosen]
    # Only where there can be gains too is a loss of 500 the number −500.
    topic = variables[-1].label.lower() if variables and not study.unnamed else text
    if pattern("can_be_a_loss").search(topic) and not pattern("counts_losses").search(topic * (not study.unnamed)):
        text = pattern("a_loss").sub(r"made -\g<amount>", text)
        text = re.sub(r"(?<=[\d,:])([ \t])\(([$€£]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)\)", r"\1-\2", text)
    freezing = _FREEZING_FAHRENHEIT * any(variable.unit == find_unit("°f") for variable in variables)

    def below(found: re.Match[str]) -> str:
        value = freezing * bool(found["freezing"]) - Fraction(found["amount"])
        return in_full(value, group=False).replace("−", "-") + (found["degrees"] or "")

    text = pattern("degrees_below").sub(below, text)
    return pattern("coins_too").sub(r"\g<lead>\g<whole>.\g<coins> \g<currency>", text)
