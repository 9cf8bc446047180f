"""A sentence as commands: cut it into clauses, rank what each could mean, and bind the first that fits."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import get_args

from leastwise.problems import LeastwiseError
from leastwise_assistant import commands
from leastwise_assistant.commands import Choose, Reading, Refuse, Show, Tell, Unsure
from leastwise_assistant.understand import adding, asking, changing, removing, settings
from leastwise_assistant.understand.ranking import rank
from leastwise_assistant.understand.request import Binder, Request
from leastwise_assistant.understand.sentence import Sentence
from leastwise_assistant.understand.words import pattern
from leastwise_prompts import lookup

_SURE = 0.5
_FAIRLY_SURE = 0.36
_WORTH_OFFERING = 0.12
_TERSE_WORDS = 4  # besides numbers, rows and names
_CONSEQUENTIAL = (commands.Ask, commands.AddRows, commands.Change, commands.Remove, commands.Swap, commands.UseModel)


def _always(*reading: commands.Command) -> Binder:
    return lambda request: reading


def _one_way(request: Request, side: int) -> Reading:
    return asking.bind_ask(request, only=request.study.chosen[side])


BINDERS: dict[str, Binder] = {
    **{view: _always(Show(view)) for view in get_args(commands.View)},
    "ask": asking.bind_ask,
    "predict": partial(_one_way, side=0),
    "solve": partial(_one_way, side=-1),
    "turn_round": asking.bind_turned,
    "add": adding.bind_add,
    "change": changing.bind_change,
    "remove": removing.bind_remove,
    "without": removing.bind_without,
    "swap": settings.bind_swap,
    "columns": settings.bind_columns,
    "model": settings.bind_model,
    "rename": settings.bind_rename,
    "limit": settings.bind_limit,
    "confidence": settings.bind_confidence,
    "define": settings.bind_define,
    "derive": settings.bind_derive,
    "lettering": settings.bind_lettering,
    "export": settings.bind_export,
    "examples": settings.bind_example,
    "studies": settings.bind_saved,
    "guess": _always(commands.Guess()),
    "quiz": _always(commands.Quiz()),
    "undo": _always(commands.Undo()),
    "redo": _always(commands.Undo(forwards=True)),
    "new": _always(commands.New()),
    "quit": _always(commands.Quit()),
    "save": _always(Tell("always_saved")),
    "best_model": settings.bind_best_model,
    "chat": _always(Tell("small_talk")),
}


def _candidates(request: Request) -> Iterator[tuple[str, float, Reading]]:
    """Each request that the sentence has the parts for, likeliest first."""
    lacking: tuple[str, float, Reading] | None = None  # a likelier one without its parts, in case no other is sure
    for name, score in rank(request.sentence):
        if lacking and score < _SURE:
            yield lacking
        if score < _WORTH_OFFERING:
            return
        try:
            if reading := BINDERS[name](request):
                yield name, score, reading
            elif score >= 2 * _SURE and (hint := lookup(f"intents.{name}").get("lacking")):
                lacking = lacking or (name, score, (Tell(hint),))
        except LeastwiseError as problem:
            if score >= _SURE and not request.sentence.has("musing"):
                if problem.reason != "no_such_value":
                    yield name, score, (Refuse(problem),)
                lacking = lacking or (name, score, (Refuse(problem),))


def _hesitates(sentence: Sentence, acts: str) -> bool:
    if acts == "edit":
        return sentence.has("musing") or sentence.has("asking_whether")
    return sentence.has("musing") and not sentence.has("direct_question")


def _is_addressed(sentence: Sentence, acts: str) -> bool:
    """Whether it has the form of a request. A statement may only be a remark, so it is checked before it counts."""
    is_terse = sum(token.tag[0].isalnum() for token in sentence.tokens if token.tag == token.text) <= _TERSE_WORDS
    return sentence.has(f"{acts}_form") or (is_terse and not sentence.has("remark"))


def _read_clause(request: Request) -> Reading:
    sentence, nearest = request.sentence, []
    for name, score, reading in _candidates(request):
        acts = lookup(f"intents.{name}").get("acts")
        if acts == "edit" and sentence.has("open_question"):
            continue
        # Showing the wrong thing costs little, so a request to see something needs less certainty.
        if score < (_FAIRLY_SURE if isinstance(reading[-1], Show) and sentence.has("wanting") else _SURE):
            nearest += [reading] * _is_action(reading)
        elif name != "chat" and sentence.has("refusal") and name not in ("limit", "define", "derive", "help"):
            return (Tell("no_change"),)
        elif acts and _is_action(reading) and _hesitates(sentence, acts):
            return (Choose(tuple(_plain(reading)), Tell("hesitant")),)
        elif acts and isinstance(reading[-1], _CONSEQUENTIAL) and not _is_addressed(sentence, acts):
            return (commands.Confirm(reading),)
        else:
            return reading
        if len(nearest) == 3:
            break
    if sentence.has("refusal"):
        return (Tell("no_change"),)
    if request.context.entering and (stray := pattern("stray_word").fullmatch(sentence.tagged)):
        return (Tell("stray_word", {"word": stray["first"] or stray["second"]}),)
    defaults = [(Show(view),) for view in ("fit", "data", "help")] if request.study.size > 1 else []
    offers = [plain for reading in [*nearest, *defaults] for plain in _plain(reading)]
    return (
        Unsure(request.typed, tuple(offer for place, offer in enumerate(offers) if offer not in offers[:place])[:3]),
    )


def _plain(reading: Reading) -> list[Reading]:
    """Without a question of its own, so that it can be offered in another."""
    match reading[-1]:
        case Choose(readings):
            return list(readings)
        case commands.Confirm(inner):
            return [inner]
    return [reading]


def _is_action(reading: Reading) -> bool:
    return not isinstance(reading[-1], Tell | Unsure | Refuse)


def read_request(request: Request) -> Reading:
    """Separate requests are read separately, as long as each stands on its own; otherwise the text is one request."""
    clauses = request.sentence.clauses("clause_break")
    # In "7 km took 31 minutes, log it", the last clause has no object of its own.
    if 1 < len(clauses) <= 6 and not any(clause.has("points_back") for clause in clauses[1:]):
        readings = [_read_clause(replace(request, sentence=clause)) for clause in clauses]
        # What follows a change of roles must be read with the new ones.
        if any(isinstance(command, commands.Swap | commands.UseColumns) for command in readings[0]):
            readings[1:] = [
                (commands.Then(c.text),) if c.numbers else r for c, r in zip(clauses[1:], readings[1:], strict=True)
            ]
        actions = [reading for reading in readings if _is_action(reading)]
        idle = [clause for clause, reading in zip(clauses, readings, strict=True) if not _is_action(reading)]
        needed = any((clause.numbers or clause.rows) and not clause.has("refusal") for clause in idle)
        # "It says 22 for tomorrow. What will we make?" is one request.
        if any(clause.has("direct_question") for clause in idle) and len(request.sentence.numbers) == 1:
            return _read_clause(request)
        if actions and not needed and not request.sentence.has("taken_back"):
            return _in_turn(actions)
        if needed and len(actions) == 1 and isinstance(actions[0][-1], commands.Ask):
            return actions[0]
    return _read_clause(request)


def _in_turn(readings: list[Reading]) -> Reading:
    """Row numbers mean the table as it stood, so removals are gathered and come after the other edits."""
    steps = [
        command for place, reading in enumerate(readings) if reading not in readings[:place] for command in reading
    ]
    if any(isinstance(command, commands.Confirm) for command in steps) and len(readings) > 1:
        inner = [
            step
            for command in steps
            for step in (command.reading if isinstance(command, commands.Confirm) else [command])
        ]
        return (commands.Confirm(_in_turn([tuple(inner)])),)
    removed = tuple(row for command in steps if isinstance(command, commands.Remove) for row in command.rows)
    if not removed:
        return tuple(steps)
    changes = [command for command in steps if isinstance(command, commands.Change)]
    rest = [command for command in steps if not isinstance(command, commands.Change | commands.Remove)]
    return (*changes, commands.Remove(removed), *rest)
