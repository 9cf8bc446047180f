"""A line that is typed beside the data is a guess at it."""

import re
from fractions import Fraction

from leastwise.data.text import one_line
from leastwise.problems import LeastwiseError
from leastwise_assistant.commands import Guess, Reading
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.text.lines import equations_in


def read_guess(clause: Clause) -> Reading:
    study, sentence = clause.study, clause.sentence
    if study.size < 2 or len(study.chosen) != 2:
        return ()
    if clause.context.guessing and sentence.tagged == "VAR = NUM" and sentence.columns == [study.y]:
        return (Guess((sentence.numbers[2].amount, Fraction(0))),)
    text = re.sub(r"(?i)^guess (?!.*=)", "y = ", clause.typed)
    for place, letter in zip(study.chosen, "xy", strict=True):
        text = re.sub(rf"(?i)(?<![^\W\d]){re.escape(study.variable(place).label)}(?!\w)", letter, text)
    if not (equation := next(equations_in(text), None)):
        return ()
    rest = f"{text[: equation.start]} {text[equation.end :]}"
    if re.search(r"\d", rest) or any(term.value != "equation" for term in sentence.of_kind("figure")):
        return ()
    if not equation.line:
        raise LeastwiseError(
            "invalid_arguments", "bad_equation", text=one_line(text[equation.start : equation.end], 40)
        )
    return (Guess(equation.line),)
