"""What a request names in passing: "a 90% interval for …", "the regression of x on y", "… using the quadratic"."""

from dataclasses import replace

from leastwise_assistant import commands
from leastwise_assistant.commands import Reading
from leastwise_assistant.understand.request import Request
from leastwise_assistant.understand.sentence import Sentence
from leastwise_assistant.understand.settings import named_model


def with_conditions(request: Request, reading: Reading) -> Reading:
    roles = _other_roles(request)
    first = _other_level(request) + roles
    if roles:  # changing them shows the fit already
        reading = tuple(command for command in reading if command != commands.Show("fit"))
    match reading:
        case (*_, commands.Ask()):
            return first + _supposed(request, reading)
        case (*_, commands.Confirm() as question) if first:
            return (replace(question, reading=first + question.reading),)
    return first + reading


def _other_level(request: Request) -> Reading:
    sentence = request.sentence
    level = next((q.amount for place, q in sentence.numbers.items() if sentence.has_at("at_a_level", place)), None)
    if level is None or request.study.confidence in (float(level), float(level / 100)):
        return ()
    return (commands.SetConfidence(level),)


def _other_roles(request: Request) -> Reading:
    sentence, study = request.sentence, request.study
    if not sentence.has("one_on_another") or sentence.numbers:
        return ()
    y, *xs = sentence.columns
    return (commands.UseColumns(tuple(xs), y),) if xs and (tuple(xs), y) != (study.xs, study.y) else ()


def _supposed(request: Request, reading: Reading) -> Reading:
    """ "… using the quadratic" and "… without row 1" hold for the one question."""
    sentence, current = request.sentence, request.study.model
    words = Sentence([token for token in sentence.tokens if token.tag == token.text])
    model = named_model(replace(request, sentence=words)) if words.has("supposed_model") else None
    model = None if model and (model.name, model.degree) == (current.name, current.degree) else model
    rows = tuple(sentence.rows) if sentence.has("supposed_gone") else ()
    return (commands.Suppose(reading, model, rows),) if model or rows else reading
