"""The requests in a run of pieces that its one frame would pass over."""

from leastwise_assistant.commands import Ask, AskCase, Confirm, Export, Question, Reading, Show, UseModel, deeds
from leastwise_assistant.commands.figures import figures_asked
from leastwise_assistant.commands.reports import SetPlot
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.gate.accounting import is_shown_by
from leastwise_assistant.understand.gate.second_opinion import called_for, left_undone
from leastwise_assistant.understand.reading.message import Message
from leastwise_assistant.understand.reading.options import edits
from leastwise_assistant.understand.reading.outcome import Outcome
from leastwise_assistant.understand.spans.sentence import Sentence


def lost(message: Message, start: int, stop: int) -> list[int]:
    """Their places."""
    return _by_form_or_opening(message, start, stop) or _by_their_kinds(message, start, stop)


def _by_their_kinds(message: Message, start: int, stop: int) -> list[int]:
    """Where the run and one of its pieces both call for something that is not done."""
    whole = message.read(start, stop)
    heads = _unnoticed(message, [head for head in message.heads if start <= head < stop], start, stop)
    if len(heads) < 2:
        return []
    undone = left_undone(whole.clause, whole.whole_frame).keys()
    return [head for head in heads if undone & called_for(message.alone(head).clause)]


def _by_form_or_opening(message: Message, start: int, stop: int) -> list[int]:
    by_form = _by_their_form(message, start, stop)
    if message.is_surely_one_request(start, stop):
        is_a_list = any(map(message.is_joined_on, range(start + 1, stop)))
        return [head for head in by_form if _asks_beyond_doubt(message, head, is_a_list)]
    within = [range(max(own.start, start), min(own.stop, stop)) for own in message.requests]
    within = [own for own in within if not set(own).isdisjoint(message.heads)]
    missed = (own for own in within if len(within) > 1 and not _is_met(message, own, start, stop))
    return by_form + [min(set(own) & set(message.heads)) for own in missed if set(own).isdisjoint(by_form)]


def _bids_a_change(piece: Sentence) -> bool:
    corrects_a_row = bool(piece.rows and piece.numbers) and piece.has("edit_words") and not piece.has("refusal")
    return corrects_a_row or piece.has("bids_a_setting") or (piece.has("an_order") and piece.has("bids_an_edit"))


def _asks_beyond_doubt(message: Message, head: int, is_a_list: bool) -> bool:
    """The weights never overrule these. The fit and the help are what a stray phrase is most often taken for."""
    piece, alone = message.pieces[head], message.alone(head)
    if _bids_a_change(piece):
        return True
    is_vague = alone.frame.reading in ((Show("fit"),), (Show("help"),)) and not piece.terms
    return alone.is_sure and (piece.has("an_order") or ((is_a_list or piece.has("request_form")) and not is_vague))


def _is_met(message: Message, request: range, start: int, stop: int) -> bool:
    """Whether the frame of a longer run does what these pieces would do alone."""
    whole, alone = message.read(start, stop), message.read(request.start, request.stop)
    done, own, words = deeds(whole.frame.reading), deeds(alone.frame.reading), alone.clause.sentence
    if not _unnoticed(message, list(request), start, stop):
        return True
    claims = (claim for claim in whole.frame.claimed if words.extent.meets(claim))
    if not any(words.spans or words.extent.covers(claim) for claim in claims):
        return bool(own) and _is_among(own, done)
    if any(isinstance(command, Export) for command in done) and not words.has("request_form"):
        return True  # one more thing to be saved
    is_surely_apart = request.start == start and message.surely_opens(start + 1, stop)
    is_dropped = not own or not _figures_in(own) <= _figures_in(done)
    return not (_was_plundered(alone, done) or (is_surely_apart and is_dropped))


def _is_among(own: Reading, done: Reading) -> bool:
    shown = [Show(command.shows) for command in done if isinstance(command, SetPlot) and command.shows]
    return all(command in (*done, *shown) for command in own)


def _figures_in(reading: Reading) -> set[str]:
    return {request.figure for request in figures_asked(reading)}


def _by_their_form(message: Message, start: int, stop: int) -> list[int]:
    frame, heads = message.read(start, stop).frame, [head for head in message.heads if start <= head < stop]
    used = [place for place in range(start, stop) if any(map(message.pieces[place].extent.meets, frame.claimed))]
    others = _unnoticed(message, [head for head in heads if head not in used], start, stop)
    if _has_values(message, frame) and not any(message.pieces[place].has("request_form") for place in used):
        # Its values came from a statement, so the words that ask for it are elsewhere.
        form = "edit_words" if edits(frame.reading) else "asks_for_a_value"
        own = [head for head in others if message.pieces[head].has(form) and not _names_a_figure(message, head)]
        others = [head for head in others if head not in own[:1]]
    done, is_the_request = deeds(frame.reading), len(others) == 1 and not used
    passed_over = [head for head in others if not is_the_request and _is_another_request(message, head, done)]
    asking = [head for head in heads if head in used and _asks_outright(message, head, frame)]
    return passed_over + [head for head in asking if len(heads) > 1 and _was_plundered(message.alone(head), done)]


def _names_a_figure(message: Message, head: int) -> bool:
    return message.is_joined_on(head) and bool(_figures_in(deeds(message.alone(head).frame.reading)))


def _unnoticed(message: Message, heads: list[int], start: int, stop: int) -> list[int]:
    """Those that say more than a modifier took from them. A model does not count: it may be meant for good."""
    modifiers = (each for each in message.read(start, stop).modifiers if not getattr(each.wrapper, "model", None))
    taken = [span for modifier in modifiers for span in modifier.claimed]
    return [head for head in heads if not message.pieces[head].without(taken).has("no_words_left")]


def _has_values(message: Message, frame: Frame) -> bool:
    return any(span.lies_in(frame.claimed) for span in message.clause.sentence.of_kind("number", "row"))


def _asks_outright(message: Message, head: int, frame: Frame) -> bool:
    piece = message.pieces[head]
    is_set_apart = edits(frame.reading) or message.is_joined_on(head)
    return piece.has("request_form") or (is_set_apart and message.clause.seeks(piece))


def _was_plundered(alone: Outcome, done: Reading) -> bool:
    """Whether the frame took its values from a whole request of another kind."""
    kinds = set(map(type, done))
    if "fitted" in _figures_in(done):
        kinds.add(Ask)
    if Ask in kinds:
        kinds.add(AskCase)  # which is a part of one case
    return alone.is_sure and not alone.left and not kinds.issuperset(map(type, deeds(alone.frame.reading)))


def _is_another_request(message: Message, head: int, done: Reading) -> bool:
    piece, alone = message.pieces[head], message.alone(head)
    if piece.has("points_back"):  # "…, so add it" is met by any change of the rows or terms
        return all(isinstance(command, Question | UseModel) for command in done)
    own = deeds(alone.frame.reading)
    if not own and piece.has("refusal"):
        return bool(done)
    if not own and _bids_a_change(piece):
        return True
    if not alone.is_sure or _is_among(own, done):
        return False
    if piece.has("request_form") or piece.has("asks_of_that"):
        return True
    is_listed = message.is_joined_on(head) or piece.has("leads_on")
    is_a_guess = any(isinstance(command, Confirm) for command in alone.frame.reading) and not is_listed
    return not (is_a_guess or any(is_shown_by(term, command) for term in piece.terms for command in done))
