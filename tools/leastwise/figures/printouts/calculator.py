"""A graphing calculator's regression screen: the equation's form, then a value for each letter."""

import re
from fractions import Fraction

from leastwise.arithmetic.exact import ln
from leastwise.figures.printouts.cells import NUMBER, compiled, printed
from leastwise.figures.request import Given, Known
from leastwise_prompts import lookup

_GAP = r"(?:[\s,;:]|and |with |where )*"
_ASSIGNMENT = re.compile(rf"{_GAP}(?P<letter>r\^?2|r²|df|[a-z]) ?= ?(?P<number>{NUMBER})", re.IGNORECASE)


def read_screen(text: str) -> tuple[Known, tuple[int, int]] | None:
    screen = lookup("printouts.calculator_screen")
    for layout in lookup("printouts.calculator"):
        if opening := compiled(rf"(?:{screen['title']}\s*)?{layout['form']}(?!\w)").search(text):
            break
    else:
        return None
    end = (compiled(rf"\s*{screen['interval']}").match(text, opening.end()) or opening).end()
    if hypothesis := compiled(rf"\s*{screen['hypothesis']}").match(text, end):
        end = hypothesis.end()
    shown = {}
    while (found := _ASSIGNMENT.match(text, end)) and found["letter"].lower() in layout["letters"] | screen["figures"]:
        if number := printed(found["number"], "."):
            shown[found["letter"].lower()] = number
        end = found.end()
    logged = layout.get("logged", [])
    if not shown.keys() >= layout["letters"].keys() or any(shown[letter].value <= 0 for letter in logged):
        return None
    if hypothesis and hypothesis["side"] in "<>":
        shown.pop("p", None)  # it is one-sided, and t gives it back
    figures = []
    for letter, (value, places) in shown.items():
        if letter in logged:
            figures.append(Given("coefficient", ln(Fraction(value)), of=layout["letters"][letter]))
        elif letter in layout["letters"]:
            figures.append(Given("coefficient", value, places, of=layout["letters"][letter]))
        else:
            figures.append(Given(screen["figures"][letter], value, places))
    return Known(tuple(figures), y_scale="ln" if logged else "plain"), (opening.start(), end)
