"""A figure as a question, for the quiz and for worksheets."""

from leastwise.document.maths import flat
from leastwise.document.numbers import number
from leastwise.figures.finding import Answer
from leastwise.figures.names import words_of
from leastwise.render.figures.hypotheses import hypotheses
from leastwise.render.figures.teller import Teller
from leastwise.render.figures.titles import full_name
from leastwise.render.figures.working import in_letters


def question(answer: Answer, teller: Teller) -> str:
    figure, request = answer.figure, answer.focus.request
    if figure.form == "test":
        null, other = hypotheses(answer, teller)
        return teller.words("ask.test", alpha=number(1 - answer.focus.level, 8), null=null, other=other)
    if figure.name == "equation":
        return teller.words("ask.equation")
    asked = [
        teller.words(
            f"ask.{figure.form if figure.form in ('table', 'judgement') else 'plain'}", name=full_name(answer, teller)
        )
    ]
    conditions = {
        "y": request.y if not answer.focus.row else None,
        "change": request.change,
        "null": request.null or None,
        request.tail: request.tail if request.tail != "two" else None,
        "alpha": 1 - answer.focus.level if figure.name.endswith("critical") else None,
    }
    asked += [teller.words(f"ask.given.{name}", value=value) for name, value in conditions.items() if value is not None]
    return " ".join(asked)


def hint(answer: Answer, teller: Teller) -> str:
    worked = answer.first
    definition = str(words_of(worked.quantity)["definition"])
    if worked.formula is None:
        return teller.words("ask.hint_from_rows", definition=definition)
    formula = f"{teller.symbol(worked.quantity)} = {flat(in_letters(worked, teller))}"
    return teller.words("ask.hint", formula=formula, definition=definition)
