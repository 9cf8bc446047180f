"""Second thoughts about the last turn. The weights know nothing of that turn, so these are read by rule."""

from dataclasses import replace

from leastwise_assistant.commands import (
    Choose,
    Confirm,
    Define,
    Reading,
    Remove,
    SetLettering,
    Show,
    Tell,
    Undo,
    Unsure,
    UseModel,
)
from leastwise_assistant.understand.asking import bind_ask, repeats_the_question
from leastwise_assistant.understand.parses import Parse, Use
from leastwise_assistant.understand.request import Request
from leastwise_assistant.understand.words import pattern, plain
from leastwise_prompts import lookup


def read_correction(request: Request) -> Reading:
    """ "No, I meant 15" after an estimate; "sorry, I meant row 3" after a removal."""
    sentence, last_was = request.sentence, request.context.last_was
    if found := pattern("several_steps").fullmatch(plain(request.typed).strip(" .!")):
        counts = lookup("language.numbers") | lookup("language.implied")
        return (Undo(found["verb"] == "redo"),) * int(counts.get(found["count"], found["count"]))
    if last_was == "removal" and pattern("other_row").fullmatch(sentence.tagged):
        meant = [token for place, token in enumerate(sentence.tokens) if not sentence.has_at("disowned", place)]
        rows = next(token.rows for token in meant if token.rows)
        # "The last one" has moved since the removal, but a row's number has not.
        is_numbered = all(pattern("row_number").match(token.text) for token in meant if token.rows)
        return (Undo(), Remove(rows)) if is_numbered and 0 <= min(rows) <= max(rows) <= request.study.size else ()
    if last_was not in ("x", "y") or not pattern("bare_correction").fullmatch(sentence.tagged):
        return ()
    if repeats_the_question(request) and not sentence.columns:
        return ()
    return ask_again(request, next(place for place in sentence.numbers if not sentence.has_at("disowned", place)))


def ask_again(request: Request, place: int) -> Reading:
    """The last question with a new number: the same way round, unless the words say otherwise."""
    study, options = request.study, request.placings[place]
    named = [column for column, (_, evidence) in options.items() if evidence.stated > 2]
    named += study.xs * request.sentence.has_at("at_a_value", place)
    column = named[0] if named else study.chosen[request.context.last_was == "y"]
    if len(study.xs) > 1 or column not in options or column not in study.chosen:
        return ()
    return bind_ask(request, Parse("ask", (Use(place, "asked", column),)))


def amend_story(waiting: Confirm, reading: Reading) -> Reading:
    """A word problem that waits for its yes outlasts an aside, and takes on a model that is named."""
    match reading[-1]:
        case (UseModel() as wanted) | Confirm((UseModel() as wanted,)):
            steps = tuple(wanted if isinstance(step, Show | UseModel) else step for step in waiting.reading)
            return Tell("story.with_model", {"model": wanted}), replace(waiting, reading=steps)
        case Unsure() | Choose():
            return Tell("reserved"), waiting
        case Tell() | Define() | SetLettering():
            return *reading, waiting
    return reading
