"""What a request names in passing: "a 90% interval for …", "the regression of x on y", "… using the quadratic"."""

from dataclasses import replace

from leastwise_assistant import commands
from leastwise_assistant.commands import Reading
from leastwise_assistant.understand.request import Request
from leastwise_assistant.understand.sentence import Sentence
from leastwise_assistant.understand.settings import named_model


def with_conditions(request: Request, reading: Reading) -> Reading:
    sentence, study = request.sentence, request.study
    levels = [q.amount for place, q in sentence.numbers.items() if sentence.has_at("at_a_level", place)]
    first: Reading = tuple(
        commands.SetConfidence(level)
        for level in levels[:1]
        if study.confidence not in (float(level), float(level / 100))
    )
    named = sentence.columns
    if (
        sentence.has("one_on_another")
        and not sentence.numbers
        and named[1:]
        and (named[1:], named[0]) != ([*study.xs], study.y)
    ):
        first += (commands.UseColumns(tuple(named[1:]), named[0]),)
        reading = tuple(command for command in reading if command != commands.Show("fit"))
    if reading and isinstance(reading[-1], commands.Ask):
        reading = _supposed(request, reading)
    if first and reading and isinstance(last := reading[-1], commands.Confirm):
        return (replace(last, reading=first + last.reading),)
    return first + reading


def _supposed(request: Request, reading: Reading) -> Reading:
    """ "… using the quadratic" and "… without row 1" hold for the one question."""
    sentence, current = request.sentence, request.study.model
    words = Sentence([token for token in sentence.tokens if token.tag == token.text])
    model = named_model(replace(request, sentence=words)) if words.has("supposed_model") else None
    model = None if model and (model.name, model.degree) == (current.name, current.degree) else model
    rows = tuple(sentence.rows) if sentence.has("supposed_gone") else ()
    return (commands.Suppose(reading, model, rows),) if model or rows else reading
