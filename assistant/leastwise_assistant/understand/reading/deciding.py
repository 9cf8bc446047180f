"""One clause as one frame with its modifiers: act on a reading that is sure, and ask about one that is not."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from leastwise.problems import LeastwiseError
from leastwise_assistant.commands import (
    Ask,
    Choose,
    Confirm,
    Question,
    Reading,
    Refuse,
    Show,
    Tell,
    Unsure,
    deeds,
    wrapped,
)
from leastwise_assistant.understand.frames.frame import BINDERS, MODIFIERS, NAMED, Frame, Modifier, cannot
from leastwise_assistant.understand.gate.accounting import Unused, checked, owned_up, unused
from leastwise_assistant.understand.ranking.scoring import candidates
from leastwise_assistant.understand.reading.options import (
    Option,
    bind,
    changes_nothing,
    edits,
    leads,
    offers_of,
    ranked,
)
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.shapes import has_strange_words
from leastwise_assistant.understand.text.patterns import compiled, pattern
from leastwise_assistant.understand.text.words import general_words, vocabulary
from leastwise_prompts import lookup

# Chances. They only choose among frames; whether a frame answers the whole question is for the gate to say.
_WORTH_OFFERING, _ENOUGH_TO_CONFIRM, _ENOUGH_TO_SHOW, _ENOUGH_TO_ACT = 0.04, 0.4, 0.55, 0.87
_NO_PLAIN_ESTIMATE = ("refusal", "musing", "asks_a_change", "orders_an_edit", "what_about", "so_many_more")
_CLEAR_EVIDENCE = 2.5  # more for one column than for the other


@dataclass(frozen=True)
class Outcome:
    clause: Clause
    frame: Frame
    left: Sequence[Unused] = field(default_factory=list)
    is_sure: bool = True  # whether it is known what was asked, even if that cannot be done
    nearest: Reading = ()  # if it is not, what the likeliest frame would do
    modifiers: Sequence[Modifier] = ()

    @property
    def reading(self) -> Reading:
        return owned_up(self.clause, self.frame.reading, self.left) if self.is_sure else self.frame.reading

    @property
    def words_used(self) -> set[str]:
        claims = [*self.frame.claimed, *(span for modifier in self.modifiers for span in modifier.claimed)]
        return self.clause.sentence.words_of(claims)

    @property
    def is_withheld(self) -> bool:
        return bool(deeds(self.frame.reading)) and any(item.is_asked_for for item in self.left)

    @property
    def doubt(self) -> tuple[int, bool]:
        """A frame that says what it lacks has still understood more than a guess has."""
        return len(self.left) + (0 if self.is_sure else 1), not self.is_sure

    @property
    def shortfall(self) -> tuple[int, bool]:
        return len(self.left), not (self.is_sure and deeds(self.frame.reading))


def _gated(clause: Clause, frame: Frame) -> Outcome:
    left = unused(clause, frame)
    if deeds(frame.reading):
        return Outcome(clause, frame, left)
    # Where a frame does nothing, it says why itself, unless something was asked for by a name that it cannot take.
    declined = [item for item in left if item.is_asked_for]
    return Outcome(clause, Frame(()), declined) if declined else Outcome(clause, frame, left, is_sure=not left)


def _is_hesitant(clause: Clause) -> bool:
    return clause.sentence.has("musing") or clause.sentence.has("asking_whether")


def _has_words_of_editing(clause: Clause, frame: Frame) -> bool:
    """Beside the values, or as an order: the "should" of "I should like to know" is neither."""
    beside = (own for own in clause.sentences if any(map(own.extent.meets, frame.claimed)))
    is_beside = any(own.has("edit_words") and not own.has("if_we_did") for own in beside)
    return is_beside or any(map(clause.sentence.has, ("orders_an_edit", "edits_it", "opens_with_adding")))


def _may_act(clause: Clause, option: Option) -> bool:
    """However a change scores, it is not made unasked beside a "don't", a "maybe" or a question."""
    sentence, reading = clause.sentence, option.frame.reading
    if option.intent == "limit" or all(isinstance(command, Question) for command in deeds(reading)):
        return True
    # "6 staff made 950" could be a correction, a second observation, or only news.
    is_more_data = clause.context.entering and option.intent == "add"
    if option.intent == "change" and sentence.has("adding") and not sentence.has("replacing"):
        return False
    is_of_a_row = sentence.rows and len(clause.sentences) == 1
    is_told_to = is_more_data or is_of_a_row or _has_words_of_editing(clause, option.frame) or not edits(reading)
    return bool(is_told_to) and not (sentence.has("refusal") or _is_hesitant(clause))


def _asks_strangely(clause: Clause) -> bool:
    """Whether the words that ask, apart from any background, hold one that is not known."""
    asking = [piece for piece in clause.pieces if clause.is_addressed(piece.extent)] or clause.pieces
    return any(has_strange_words(clause, piece) for piece in asking)


def _is_cued(clause: Clause, option: Option) -> bool:
    """Whether some word points to its intent. Bare values need none to be a row, or something to estimate at."""
    form = {"add": "request_form", "ask": "an_order"}.get(option.intent)
    if form and not any(piece.has(form) for piece in clause.pieces):
        return True
    cues = lookup("lexicon.cues").get(option.intent, {}).values()
    return any(compiled(cue).search(view) for cue in cues for view in (clause.sentence.tagged, clause.sentence.text))


def _is_a_stab(clause: Clause, option: Option) -> bool:
    """A view that no word points to is no answer to a question about something unknown."""
    is_a_view = any(isinstance(command, Show) for command in option.frame.reading)
    if option.intent == "help" and clause.sentence.has("does_it_help"):
        return True
    is_unsure = option.chance < _ENOUGH_TO_ACT or (option.intent == "fit" and clause.sentence.has("asks_an_amount"))
    is_doubtful = is_a_view and is_unsure and _asks_strangely(clause)
    return (option.intent == "without" or is_doubtful) and not _is_cued(clause, option)


def _asks_plainly(clause: Clause) -> bool:
    """Whether it has the form of a request for an estimate, and of nothing else."""
    sentence = clause.sentence
    is_a_question = sentence.has("asks_for_an_estimate") or (len(clause.pieces) == 1 and clause.seeks(sentence))
    is_asked = sentence.has("orders_an_estimate") or (is_a_question and not _asks_strangely(clause))
    return is_asked and not any(map(sentence.has, _NO_PLAIN_ESTIMATE))


def _plain_estimate(clause: Clause) -> Outcome | None:
    """Whatever the weights doubt, a question whose one number is clearly one column's asks for an estimate."""
    study = clause.study
    if not _asks_plainly(clause) or len(clause.stated) != 1 or len(study.chosen) != 2 or not study.has_roles:
        return None
    ((place, columns),) = clause.stated.items()
    x, y = (columns[c].evidence.total if c in columns else -math.inf for c in study.chosen)
    # With no rows to hold a number against, a question is a prediction unless it says otherwise.
    lead = x - y + (0 if study.size else 2 * _CLEAR_EVIDENCE)
    if not abs(lead) >= _CLEAR_EVIDENCE:
        return None
    use = (place, study.chosen[0 if lead > 0 else 1])
    parses = (p for p in candidates(clause, ["ask"]) if [(own.place, own.column) for own in p.uses] == [use])
    frame = next((bind(clause, parse) for parse in parses), None)
    return outcome if frame and deeds(frame.reading) and not (outcome := _gated(clause, frame)).left else None


def _likeliest(clause: Clause, meant: list[Option]) -> Frame | None:
    best = meant[0]
    if changes_nothing(best.frame.reading):
        return best.frame if best.chance > _ENOUGH_TO_SHOW and not _is_a_stab(clause, best) else None
    if best.intent == "columns" and _asks_strangely(clause):
        return None
    is_plain = best.intent == "ask" and leads(meant) and _asks_plainly(clause)
    is_plain |= best.intent in ("rename", "add") and leads(meant) and clause.sentence.has("bids_plainly")
    if best.chance > (_ENOUGH_TO_SHOW if is_plain else _ENOUGH_TO_ACT) and _may_act(clause, best):
        return best.frame
    if not (best.chance > _ENOUGH_TO_CONFIRM and leads(meant) and _is_cued(clause, best)):
        return None
    asks_already = isinstance(best.frame.reading[-1], Confirm | Choose)
    return best.frame if asks_already else replace(best.frame, reading=(Confirm(best.frame.reading),))


def _in_doubt(clause: Clause, meant: list[Option], idle: float) -> Reading:
    """A choice among the nearest readings, or the word that nothing was asked."""
    sentence = clause.sentence
    offers = offers_of(checked(clause, option.frame) for option in meant)
    if offers and meant[0].chance > idle and sum(option.chance for option in meant[:3]) > _ENOUGH_TO_ACT:
        return (Choose(offers),)
    if sentence.has("refusal"):
        return (Tell("no_change"),)
    if offers and _is_hesitant(clause) and not all(map(changes_nothing, offers)):
        return (Choose(offers, Tell("hesitant")),)
    is_remark = sum(token.text in general_words() for token in sentence.tokens) > 2 or sentence.has("pleasantry")
    is_remark &= not sentence.of_kind("dilution")
    if idle > _ENOUGH_TO_ACT and not offers and is_remark and not (sentence.has("wanting") or sentence.has("an_order")):
        return (Tell("small_talk"),)
    usual = [(Show(view),) for view in ("fit", "data", "help") if clause.study.size > 1]
    return (Unsure(clause.typed, offers_of([*offers, *usual])),)


def _by_weights(clause: Clause, options: list[Option]) -> Outcome:
    idle = sum(option.chance for option in options if option.intent == "chat")
    meant = [option for option in options if option.intent != "chat" and option.chance > _WORTH_OFFERING]
    frame = _likeliest(clause, meant) if meant and meant[0].chance > idle else None
    is_a_weak_estimate = frame and meant[0].intent == "ask" and (frame != meant[0].frame or not deeds(frame.reading))
    if (is_a_weak_estimate or not frame) and (plain := _plain_estimate(clause)):
        return plain
    if frame:
        return _gated(clause, frame)
    left = unused(clause, meant[0].frame if meant else Frame(()))
    declined = [item for item in left if item.is_asked_for or (item.reason, item.span.kind) == ("column", "words")]
    if declined and clause.addressed and not clause.sentence.has("refusal"):
        return Outcome(clause, Frame(()), declined)
    is_near = meant and meant[0].chance > idle and _is_cued(clause, meant[0])
    nearest = deeds(meant[0].frame.reading) if is_near else ()
    return Outcome(clause, Frame(_in_doubt(clause, meant, idle)), left, is_sure=False, nearest=nearest)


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


def _by_name(clause: Clause, sure_of: str | None) -> Iterator[tuple[Outcome, bool]]:
    """Each named frame's outcome, and whether it yields on a tie."""
    for read, yields_to, _ in sorted(NAMED, key=lambda named: named.is_general):
        try:
            frame = read(clause)
        except LeastwiseError as problem:
            frame = Frame((Refuse(problem),), (clause.sentence.extent,))
        if frame and _is_asked(clause, frame, sure_of == "chat") and not _is_of_the_wrong_kind(clause, frame):
            yield _gated(clause, frame), sure_of in yields_to


def _as_it_stands(clause: Clause) -> Outcome:
    options = ranked(clause, candidates(clause, BINDERS))
    if clause.is_question:
        options = [option for option in options if not edits(option.frame.reading)]
    sure_of = options[0].intent if options and options[0].chance > _ENOUGH_TO_SHOW else None
    named = list(_by_name(clause, sure_of))
    eager, yielding = ([outcome for outcome, yields in named if yields == wanted] for wanted in (False, True))
    by_weights = _by_weights(clause, options)
    return min([*eager, by_weights, *yielding], key=lambda outcome: outcome.doubt)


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
            inner = _as_it_stands(replace(clause, sentence=rest))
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
    best, others = _as_it_stands(clause), _with_modifiers(clause)
    while any(best.shortfall) and (other := next(others, None)):
        best = min(best, other, key=lambda outcome: outcome.shortfall)
    return best


def read_as(clause: Clause, intent: str) -> Reading:
    """Where a slash command or an open question has settled the intent."""
    side = {"predict": "x", "solve": "y"}.get(intent)
    bare, *others = candidates(clause, ["ask" if side else intent])
    if side and len(clause.study.xs) == 1:
        others = [parse for parse in others if clause.side(parse.uses[0].column) == side]
    options = ranked(clause, [parse for parse in others if parse.uses] or [bare])
    if not options:
        declined = _gated(clause, Frame(()))
        return declined.reading if declined.is_sure else ()
    if not leads(options) and (offers := offers_of(checked(clause, option.frame) for option in options)):
        return (Choose(offers),)
    outcome = _gated(clause, options[0].frame)
    fuller = read_clause(clause) if outcome.left and side == "x" else outcome
    return (fuller if fuller.shortfall < outcome.shortfall and not edits(fuller.reading) else outcome).reading
