"""A sentence as commands: act on a reading that is sure, and ask about one that is not."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import get_args

from leastwise.problems import LeastwiseError
from leastwise_assistant import commands
from leastwise_assistant.commands import Choose, Confirm, Reading, Refuse, Show, Tell, Unsure
from leastwise_assistant.understand import asking, editing, relative, settings
from leastwise_assistant.understand.conditions import with_conditions
from leastwise_assistant.understand.corrections import read_correction
from leastwise_assistant.understand.parses import Parse
from leastwise_assistant.understand.request import Request
from leastwise_assistant.understand.scoring import candidates, chances
from leastwise_assistant.understand.sentence import Sentence
from leastwise_assistant.understand.words import general_words, pattern, vocabulary

# Chances. Showing the wrong thing costs little; an estimate or an edit must be surer.
_ENOUGH_TO_SHOW, _ENOUGH_TO_CONFIRM, _ENOUGH_TO_ACT = 0.3, 0.4, 0.87
_CLEAR_LEAD = 8  # times the chance of the next best action
_WORTH_OFFERING, _WORTH_BINDING = 0.04, 0.002
_TERSE_WORDS = 2  # besides numbers, rows and names
_HARMLESS = (
    Show,
    commands.ShowResiduals,
    commands.Suppose,
    commands.Define,
    commands.Derive,
    commands.SetLettering,
    Tell,
    Refuse,
)

# Each gives no commands where the sentence lacks what the request needs.
Binder = Callable[[Request, Parse], Reading]


def _always(*reading: commands.Command) -> Binder:
    return lambda request, parse: reading


def _whole(bind: Callable[[Request], Reading]) -> Binder:
    return lambda request, parse: bind(request)


BINDERS: dict[str, Binder] = {
    **{view: _always(Show(view)) for view in get_args(commands.View)},
    "residuals": _whole(asking.bind_residuals),
    "ask": asking.bind_ask,
    "relative": _whole(relative.bind_relative),
    "turn_round": _whole(asking.bind_turned),
    "add": editing.bind_add,
    "change": editing.bind_change,
    "remove": editing.bind_remove,
    "without": editing.bind_without,
    "adjust": _whole(editing.bind_adjust),
    "remove_beyond": _whole(editing.bind_remove_beyond),
    "keep_only": _whole(editing.bind_keep_only),
    "swap": _always(commands.Swap()),
    "columns": _whole(settings.bind_columns),
    "model": _whole(settings.bind_model),
    "best_model": _whole(settings.bind_best_model),
    "rename": _whole(settings.bind_rename),
    "limit": _whole(settings.bind_limit),
    "confidence": _whole(settings.bind_confidence),
    "define": _whole(settings.bind_define),
    "derive": _whole(settings.bind_derive),
    "lettering": _whole(settings.bind_lettering),
    "export": _whole(settings.bind_export),
    "examples": _whole(settings.bind_example),
    "studies": _whole(settings.bind_saved),
    "guess": _always(commands.Guess()),
    "quiz": _always(commands.Quiz()),
    "undo": _always(commands.Undo()),
    "redo": _always(commands.Undo(forwards=True)),
    "new": _always(commands.New()),
    "quit": _always(commands.Quit()),
    "save": _always(Tell("always_saved")),
    "chat": _always(Tell("small_talk")),
}


@dataclass
class Option:
    intent: str
    reading: Reading
    chance: float


def bind(request: Request, parse: Parse) -> Reading:
    # Where the words say which goes on which, they may already be that way round.
    if parse.intent in ("swap", "columns") and request.sentence.has("one_on_another"):
        return with_conditions(request, (Show("fit"),))
    try:
        reading = BINDERS[parse.intent](request, parse)
        is_about_the_fit = parse.intent in ("ask", "fit", "statistics", "derive", "plot") and _is_action(reading)
        return with_conditions(request, reading) if is_about_the_fit else reading
    except LeastwiseError as problem:
        return (Refuse(problem),)


def weighed(request: Request, among: list[Parse]) -> list[Option]:
    """Likeliest first. Parses that would do the same are one option."""
    options: list[Option] = []
    for parse, chance in chances(request, among):
        if chance > _WORTH_BINDING and (reading := bind(request, parse)):
            if same := next((option for option in options if _deeds(option.reading) == _deeds(reading)), None):
                same.chance += chance
            else:
                options.append(Option(parse.intent, reading, chance))
    return sorted(options, key=lambda option: -option.chance)


def _deeds(reading: Reading) -> Reading:
    return tuple(command for command in reading if not isinstance(command, Tell)) or reading


def _is_action(reading: Reading) -> bool:
    return bool(reading) and not isinstance(reading[-1], Tell | Unsure | Refuse)


def _is_harmless(reading: Reading) -> bool:
    return all(isinstance(command, _HARMLESS) for command in reading)


def _offers(readings: Iterable[Reading]) -> tuple[Reading, ...]:
    """Up to three, each without a question of its own."""
    offers: list[Reading] = []
    for reading in filter(_is_action, readings):
        last = reading[-1]
        inner = last.readings if isinstance(last, Choose) else [last.reading if isinstance(last, Confirm) else reading]
        offers += [offer for offer in inner if _deeds(offer) not in map(_deeds, offers)]
    return tuple(offers[:3])


def _has_doubts(sentence: Sentence, option: Option) -> bool:
    """However an edit scores, it is not made unasked beside a "don't", a "maybe" or a question."""
    if option.intent in ("ask", "without", "limit") or isinstance(option.reading[-1], commands.Ask):
        return False
    # "6 staff made 950" could be a second observation.
    is_statement = option.intent == "change" and not (sentence.rows or sentence.has("correcting"))
    return is_statement or any(map(sentence.has, ("refusal", "musing", "asking_whether")))


def _leads(options: list[Option]) -> bool:
    rivals = (option.chance for option in options[1:] if _is_action(option.reading))
    return options[0].chance > _CLEAR_LEAD * max(rivals, default=0)


def _decide(request: Request, options: list[Option]) -> Reading:
    sentence = request.sentence
    if sentence.has("withdrawn"):
        return (Tell("no_change"),)
    idle = sum(option.chance for option in options if option.intent == "chat")
    meant = [option for option in options if option.intent != "chat" and option.chance > _WORTH_OFFERING]
    offers = _offers(option.reading for option in meant)
    if meant and (best := meant[0]).chance > idle:
        if _is_harmless(best.reading):
            if best.chance > _ENOUGH_TO_SHOW:
                return best.reading
        elif best.chance > _ENOUGH_TO_ACT and not _has_doubts(sentence, best):
            return best.reading
        elif best.chance > _ENOUGH_TO_CONFIRM and _leads(meant):
            return best.reading if isinstance(best.reading[-1], Confirm | Choose) else (Confirm(best.reading),)
        if offers and sum(option.chance for option in meant[:3]) > _ENOUGH_TO_ACT:
            return (Choose(offers),)
    if sentence.has("refusal"):
        return (Tell("no_change"),)
    if offers and (sentence.has("musing") or sentence.has("asking_whether")):
        return (Choose(offers, Tell("hesitant")),)
    is_remark = sum(token.text in general_words() for token in sentence.tokens) > 2 or sentence.has("pleasantry")
    if idle > _ENOUGH_TO_ACT and not offers and is_remark and not sentence.has("wanting"):
        return (Tell("small_talk"),)
    usual = [(Show(view),) for view in ("fit", "data", "help")] if request.study.size > 1 else []
    return (Unsure(request.typed, _offers([*offers, *usual])),)


def read_as(request: Request, intent: str) -> Reading:
    """Where a slash command or an open question has settled the intent."""
    side = {"predict": "x", "solve": "y"}.get(intent)
    bare, *others = candidates(request, ["ask" if side else intent])
    if side and len(request.study.xs) == 1:
        others = [parse for parse in others if request.side(parse.uses[0].column) == side]
    options = weighed(request, [parse for parse in others if parse.uses] or [bare])
    if options and not _leads(options) and (offers := _offers(o.reading for o in options)):
        return (Choose(offers),)
    return options[0].reading if options else ()


def _read_clause(request: Request) -> Reading:
    stray = pattern("stray_word").fullmatch(request.sentence.tagged)
    word = stray and (stray["first"] or stray["second"])
    if word and word not in vocabulary() and (request.context.entering or "," in request.typed):
        return (Tell("stray_word", {"word": word}),)
    return read_correction(request) or _decide(request, weighed(request, candidates(request, BINDERS)))


def _is_addressed(clause: Sentence) -> bool:
    """Whether it has the form of a request, rather than of the background to one."""
    words = sum(token.tag[0].isalnum() for token in clause.tokens if token.tag == token.text)
    return clause.has("request_form") or (words <= _TERSE_WORDS and not clause.has("remark"))


def _stands_alone(clause: Sentence, reading: Reading) -> bool:
    is_doubtful = isinstance(reading[-1], Confirm) and not clause.has("request_form")
    return _is_action(reading) and not is_doubtful and not isinstance(reading[-1], Choose)


def _with_verbs(clauses: list[Sentence]) -> list[Sentence]:
    """In "change 4 to 5 and 7 to 8", the second clause borrows the verb."""
    verbs = [token for clause in clauses[:1] for token in clause.tokens if pattern("change_verb").fullmatch(token.tag)]
    return [Sentence([*verbs[:1], *clause.tokens]) if clause.has("verbless") else clause for clause in clauses]


def read_request(request: Request) -> Reading:
    """Separate requests are read separately, as long as each stands on its own; otherwise the text is one request."""
    clauses = _with_verbs(request.sentence.clauses("clause_break"))
    wanted = [clause for clause in clauses if not clause.has("refusal")]
    addressed = list(filter(_is_addressed, wanted))
    # In "7 km took 31 minutes, log it", the last clause has no object of its own.
    is_loose = any(clause.has("points_back") for clause in clauses[1:]) or request.sentence.has("taken_back")
    if len(clauses) <= 6 and len(addressed) + len(clauses) - len(wanted) > 1 and not is_loose:
        readings: list[Reading] = []
        for clause in addressed:
            # What follows a change of roles must be read with the new ones.
            if clause.numbers and any(isinstance(c, commands.Swap | commands.UseColumns) for r in readings for c in r):
                readings.append((commands.Then(clause.text),))
            else:
                readings.append(_read_clause(replace(request, sentence=clause)))
        done = [(c, r) for c, r in zip(addressed, readings, strict=True) if _stands_alone(c, r)]
        left = [clause for clause in wanted if clause not in [c for c, _ in done]]
        if done and not any(clause.numbers or clause.rows for clause in left) and (done[1:] or not left):
            return _in_turn([reading for _, reading in done])
    return _read_clause(request)


def _in_turn(readings: list[Reading]) -> Reading:
    """Row numbers mean the table as it stood, so removals are gathered and come after the other edits."""
    steps = [
        command for place, reading in enumerate(readings) if reading not in readings[:place] for command in reading
    ]
    if any(isinstance(command, Confirm) for command in steps) and len(readings) > 1:
        inner = [step for command in steps for step in (command.reading if isinstance(command, Confirm) else [command])]
        return (Confirm(_in_turn([tuple(inner)])),)
    removed = tuple(row for command in steps if isinstance(command, commands.Remove) for row in command.rows)
    if not removed:
        return tuple(steps)
    changes = [command for command in steps if isinstance(command, commands.Change)]
    rest = [command for command in steps if not isinstance(command, commands.Change | commands.Remove)]
    return (*changes, commands.Remove(removed), *rest)
