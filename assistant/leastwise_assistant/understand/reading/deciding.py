"""One clause as one frame with its modifiers: of all the frames that fit, the one that leaves least in doubt."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from leastwise.memo import remembered
from leastwise.problems import LeastwiseError
from leastwise_assistant.commands import (
    Ask,
    Choose,
    Context,
    Reading,
    Refuse,
    Tell,
    deeds,
    wrapped,
)
from leastwise_assistant.understand.frames.frame import BINDERS, MODIFIERS, NAMED, Frame, Modifier, cannot
from leastwise_assistant.understand.gate.accounting import checked
from leastwise_assistant.understand.gate.second_opinion import is_called_for, is_mistaken, is_uncalled_for, left_undone
from leastwise_assistant.understand.ranking.scoring import candidates
from leastwise_assistant.understand.reading.everyday import by_weights, sure_intent
from leastwise_assistant.understand.reading.heard import by_hearing
from leastwise_assistant.understand.reading.options import (
    Option,
    edits,
    leads,
    offers_of,
    ranked,
)
from leastwise_assistant.understand.reading.outcome import Outcome, gated
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_assistant.understand.text.words import vocabulary


def _is_asked(clause: Clause, frame: Frame, is_chat: bool) -> bool:
    """A name that is only mentioned, as in "the slope looks steep", asks for nothing."""
    if any(claim.covers(clause.sentence.extent) for claim in frame.claimed):
        return True
    if clause.sentence.has("refusal"):
        return False
    if any(clause.sentence.before(claim, "wanted_by_another") for claim in frame.claimed):
        return True
    if not clause.addressed:
        used = sum(token.span.lies_in(frame.claimed) for token in clause.sentence.tokens)
        return not is_chat or 2 * used > len(clause.sentence.tokens)
    asking = [own.extent for own in clause.sentences if clause.is_addressed(own.extent)]
    is_beside = any(claim.meets(extent) for claim in frame.claimed for extent in asking) and len(frame.claimed) > 1
    return any(map(clause.is_addressed, frame.claimed)) or is_beside or clause.only_refers_back


def _is_of_the_wrong_kind(clause: Clause, frame: Frame) -> bool:
    """A question makes no edit, and "row 6 should read 7.8 and 279" asks for no estimate."""
    is_a_correction = clause.sentence.has("corrects_a_row") and any(isinstance(c, Ask) for c in deeds(frame.reading))
    return is_a_correction or (clause.is_question and edits(frame.reading))


def _by_name(clause: Clause, sure_of: str | None) -> list[tuple[Outcome, bool]]:
    """Each named frame's outcome, and whether it yields on a tie. Of two particular ones, the fuller is first."""
    found = []
    for read, yields_to, is_general in NAMED:
        try:
            frame = read(clause)
        except LeastwiseError as problem:
            frame = Frame((Refuse(problem),), (clause.sentence.extent,))
        if frame and _is_asked(clause, frame, sure_of == "chat") and not _is_of_the_wrong_kind(clause, frame):
            size = len(clause.sentence.words_of(frame.claimed)) if deeds(frame.reading) and not is_general else 0
            found.append(((is_general, -size), gated(clause, frame), sure_of in yields_to))
    return [(outcome, yields) for _, outcome, yields in sorted(found, key=lambda own: own[0])]


@remembered
def _options(clause: Clause) -> list[Option]:
    options = ranked(clause, candidates(clause, BINDERS))
    return [option for option in options if not (clause.is_question and edits(option.frame.reading))]


def _rivals(clause: Clause) -> list[Outcome]:
    """Of two that leave as much in doubt, the earlier is to be taken."""
    options = _options(clause)
    named = _by_name(clause, sure_intent(options))
    eager, yielding = ([outcome for outcome, yields in named if yields == wanted] for wanted in (False, True))
    return [*eager, by_weights(clause, options), *yielding]


def follows_on(outcome: Outcome) -> bool:
    """Whether it draws on the conversation so far, of which the weights know nothing."""
    clause = outcome.clause
    afresh = replace(clause, context=Context(last_row=clause.context.last_row, entering=False), cut_from=clause.whole)
    return afresh.context != clause.context and all(own.frame != outcome.frame for own in _rivals(afresh))


def _as_it_stands(clause: Clause) -> Outcome:
    """A frame that the words do not call for gives way to one that they do."""
    first, *others = sorted(_rivals(clause), key=lambda outcome: outcome.doubt)
    if not is_uncalled_for(clause, first.frame):
        return first
    seconded = (own for own in others if own.is_sure and is_called_for(clause, own.frame.reading))
    other = next(seconded, None)
    return other if other and not follows_on(first) else first


def modifiers_of(clause: Clause) -> list[Modifier]:
    found: list[Modifier] = []
    for read in MODIFIERS:
        try:
            modifier = read(clause)
        except LeastwiseError:
            continue  # its spans stay unclaimed, so the gate names them
        if modifier:
            found.append(modifier)
    return found


def modified(outcome: Outcome, modifiers: Sequence[Modifier]) -> Outcome | None:
    """None where the outcome is not a question that can carry them all."""
    reading = outcome.frame.reading
    for modifier in modifiers:
        if not (reading := wrapped(reading, modifier.wrapper)):
            return None
    return replace(outcome, frame=replace(outcome.frame, reading=reading), modifiers=(*outcome.modifiers, *modifiers))


def _with_modifiers(clause: Clause) -> Iterator[Outcome]:
    found = modifiers_of(clause)
    for modifiers in (some for size in range(len(found), 0, -1) for some in combinations(found, size)):
        rest = clause.sentence.without([span for modifier in modifiers for span in modifier.claimed])
        if pattern("nothing_more").fullmatch(rest.tagged):
            inner = Outcome(clause, Frame(() if clause.sentence.has("bids_rows_out") else clause.context.last_question))
        else:
            inner = _as_it_stands(clause.with_only(rest))
        if outcome := modified(inner, modifiers):
            yield outcome


def read_clause(clause: Clause) -> Outcome:
    sentence = clause.sentence
    stray = pattern("stray_word").fullmatch(sentence.tagged)
    word = stray and (stray["first"] or stray["second"])
    if word and word not in vocabulary() and not sentence.terms and (clause.context.entering or "," in clause.typed):
        return Outcome(clause, cannot("stray_word", word=word))
    if sentence.has("withdrawn"):
        return Outcome(clause, Frame((Tell("no_change"),), (sentence.extent,)))

    def faults(outcome: Outcome) -> tuple[int, bool, bool]:
        frame = outcome.whole_frame
        return *outcome.shortfall, is_mistaken(clause, frame) or bool(left_undone(clause, frame))

    best, others = _as_it_stands(clause), _with_modifiers(clause)
    while any(faults(best)) and (other := next(others, None)):
        best = min(best, other, key=faults)
    is_open = not best.is_sure or (is_uncalled_for(clause, best.whole_frame) and not follows_on(best))
    return (by_hearing(clause, _options(clause)) if is_open else None) or best


def read_as(clause: Clause, intent: str) -> Reading:
    """Where a slash command or an open question has settled the intent."""
    side = {"predict": "x", "solve": "y"}.get(intent)
    bare, *others = candidates(clause, ["ask" if side else intent])
    if side and len(clause.study.xs) == 1:
        others = [parse for parse in others if clause.side(parse.uses[0].column) == side]
    options = ranked(clause, [parse for parse in others if parse.uses] or [bare])
    if not options:
        declined = gated(clause, Frame(()))
        return declined.reading if declined.is_sure else ()
    if not leads(options) and (offers := offers_of(checked(clause, option.frame) for option in options)):
        return (Choose(offers),)
    outcome = gated(clause, options[0].frame)
    fuller = read_clause(clause) if outcome.left and side == "x" else outcome
    return (fuller if fuller.shortfall < outcome.shortfall and not edits(fuller.reading) else outcome).reading
