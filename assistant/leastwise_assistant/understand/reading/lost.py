"""The requests in a run of pieces that its one frame would pass over."""

from leastwise_assistant.commands import Ask, Confirm, Question, Reading, Show, UseModel, deeds
from leastwise_assistant.commands.figures import FindFigures
from leastwise_assistant.commands.reports import SetPlot
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.gate.accounting import is_shown_by
from leastwise_assistant.understand.reading.asides import names_something
from leastwise_assistant.understand.reading.message import Message
from leastwise_assistant.understand.reading.options import edits
from leastwise_assistant.understand.spans.shapes import has_strange_words


def lost(message: Message, start: int, stop: int) -> list[int]:
    """Their places."""
    frame, heads = message.read(start, stop).frame, [head for head in message.heads if start <= head < stop]
    used = [place for place in range(start, stop) if any(map(message.pieces[place].extent.meets, frame.claimed))]
    others = _unnoticed(message, [head for head in heads if head not in used], start, stop)
    if _has_values(message, frame) and not any(message.pieces[place].has("request_form") for place in used):
        # Its values came from a statement, so the words that ask for it are elsewhere.
        form = "edit_words" if edits(frame.reading) else "asks_for_a_value"
        own = [head for head in others if message.pieces[head].has(form) and not _is_foreign(message, head)]
        others = [head for head in others if head not in own[:1]]
    done = deeds(frame.reading)
    is_the_request = len(others) == 1 and not used and not _names_another(message, others[0], done)
    passed_over = [head for head in others if not is_the_request and _is_another_request(message, head, done)]
    asking = [head for head in heads if head in used and _asks_outright(message, head, frame)]
    return passed_over + [head for head in asking if len(heads) > 1 and _was_plundered(message, head, done)]


def _names_another(message: Message, head: int, done: Reading) -> bool:
    """Whether, by itself, it asks by name for something that is not done."""
    alone = message.alone(head)
    own = deeds(alone.frame.reading)
    return bool(alone.is_sure and alone.frame.claimed and own) and set(map(type, own)).isdisjoint(map(type, done))


def _unnoticed(message: Message, heads: list[int], start: int, stop: int) -> list[int]:
    """Those that say more than a modifier took from them. A model does not count: it may be meant for good."""
    modifiers = (each for each in message.read(start, stop).modifiers if not getattr(each.wrapper, "model", None))
    taken = [span for modifier in modifiers for span in modifier.claimed]
    return [head for head in heads if not message.pieces[head].without(taken).has("no_words_left")]


def _has_values(message: Message, frame: Frame) -> bool:
    return any(span.lies_in(frame.claimed) for span in message.clause.sentence.of_kind("number", "row"))


def _asks_outright(message: Message, head: int, frame: Frame) -> bool:
    piece = message.pieces[head]
    is_an_order = piece.has("request_form") or head in message.settings
    return is_an_order or ((edits(frame.reading) or message.is_joined_on(head)) and message.clause.seeks(piece))


def _was_plundered(message: Message, head: int, done: Reading) -> bool:
    """Whether the frame took its values from a whole request of another kind."""
    alone, kinds = message.alone(head), set(map(type, done))
    if any(request.figure == "fitted" for each in done if isinstance(each, FindFigures) for request in each.requests):
        kinds.add(Ask)
    return alone.is_sure and not alone.left and not kinds.issuperset(map(type, deeds(alone.frame.reading)))


def _is_foreign(message: Message, head: int) -> bool:
    """ "…, and who made the standards?"."""
    clause, piece = message.clause, message.pieces[head]
    follows_a_request = any(asking.start < piece.extent.start for asking in clause.addressed)
    follows_a_request |= head > 0 and clause.seeks(message.pieces[head - 1])
    is_added = follows_a_request and message.is_joined_on(head) and not piece.has("a_statement")
    others = (message.pieces[other] for other in message.heads if other != head)
    is_apart = piece.has("a_question_of_its_own") and not (names_something(piece) or piece.numbers)
    is_apart = is_apart and any(other.has("request_form") for other in others)
    return (is_added or is_apart) and has_strange_words(clause, piece)


def _is_another_request(message: Message, head: int, done: Reading) -> bool:
    piece = message.pieces[head]
    if piece.has("points_back"):  # "…, so add it" is met by any change of the rows or terms
        return all(isinstance(command, Question | UseModel) for command in done)
    alone = message.alone(head)
    own = deeds(alone.frame.reading)
    if piece.has("refusal") and not own:
        return bool(done)
    if piece.has("asks_of_that") and not (piece.spans and own):
        return _is_foreign(message, head) or (alone.is_sure and bool(own))
    if not own and (_is_unmistakable(message, head) or _is_foreign(message, head)):
        return True
    if not alone.is_sure:
        return _is_surely_unlike(message, head, done)
    shown = [Show(command.shows) for command in done if isinstance(command, SetPlot) and command.shows]
    is_other = any(command not in (*done, *shown) for command in own)
    if piece.has("request_form") or head in message.settings:
        return is_other
    is_a_guess = any(isinstance(command, Confirm) for command in alone.frame.reading) and not _is_listed(message, head)
    is_shown = any(is_shown_by(term, command) for term in piece.terms for command in done)
    return is_other and not (is_a_guess or is_shown)


def _is_listed(message: Message, head: int) -> bool:
    return message.is_joined_on(head) or message.pieces[head].has("leads_on")


def _is_unmistakable(message: Message, head: int) -> bool:
    piece = message.pieces[head]
    is_an_order = piece.has("bids_an_edit") or piece.has("bids_a_setting")
    return is_an_order or (message.is_joined_on(head) and piece.has("opens_with_wh"))


def _is_surely_unlike(message: Message, head: int, done: Reading) -> bool:
    """What is not understood is owned up to, unless it may be this same request."""
    piece, nearest = message.pieces[head], message.alone(head).nearest
    if piece.has("leads_on") and not piece.numbers and has_strange_words(message.clause, piece):
        return True
    if message.is_joined_on(head) and (piece.has("asks_whether_so") or piece.has("a_question_of_its_own")):
        return True
    is_unlike = bool(nearest) and set(map(type, nearest)).isdisjoint(map(type, done))
    return is_unlike and (piece.has("an_order") or _is_listed(message, head))
