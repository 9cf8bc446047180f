"""Amounts whose sign or size is in the words around them, written as plain numbers."""

import re
from fractions import Fraction

from leastwise.data.units import find_unit
from leastwise.document.numbers import in_full
from leastwise_assistant.study import Study
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_prompts import lookup

_FREEZING_FAHRENHEIT = 32


def with_plain_amounts(text: str, study: Study) -> str:
    """The text is in lower case."""
    text, variables = _with_plain_ordinals(text), [study.variable(place) for place in study.chosen]
    if _has_gains_too(text, study):
        text = pattern("a_loss").sub(r"made -\g<amount>", text)
        text = re.sub(r"(?<=[\d,:])([ \t])\(([$€£]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)\)", r"\1-\2", text)
    freezing = _FREEZING_FAHRENHEIT if any(variable.unit == find_unit("°f") for variable in variables) else 0

    def below(found: re.Match[str]) -> str:
        value = (freezing if found["freezing"] else 0) - Fraction(found["amount"])
        return in_full(value, group=False).replace("−", "-") + (found["degrees"] or "")

    text = pattern("degrees_below").sub(below, text)
    if any(variable.unit and variable.unit.dimension == "temperature" for variable in variables):
        text = pattern("freezing_point").sub(f"{freezing} degrees", text)
    return pattern("coins_too").sub(r"\g<lead>\g<whole>.\g<coins> \g<currency>", text)


def _with_plain_ordinals(text: str) -> str:
    """ "Twenty-first" is the 21st, and not a 20 beside a first."""
    return pattern("an_ordinal_in_two").sub(
        lambda found: f"{lookup('lexicon.numbers')[found['tens']] + lookup('lexicon.ordinals')[found['units']]}th", text
    )


def _has_gains_too(text: str, study: Study) -> bool:
    """Only then is a loss of 500 the number −500. y's name tells; until it has one, the text does."""
    if study.unnamed:
        return bool(pattern("can_be_a_loss").search(text))
    name = study.variable(study.chosen[-1]).label.lower()
    return bool(pattern("can_be_a_loss").search(name)) and not pattern("counts_losses").search(name)
