"""The requests that the weights rank: act on one that is sure, confirm a likely one, and else offer a choice."""

import math
from dataclasses import replace

from leastwise_assistant.commands import (
    Choose,
    Confirm,
    Question,
    Reading,
    Show,
    Tell,
    Unsure,
    deeds,
)
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.gate.accounting import checked, unused
from leastwise_assistant.understand.gate.second_opinion import called_for, is_called_for
from leastwise_assistant.understand.ranking.scoring import candidates
from leastwise_assistant.understand.reading.options import (
    Option,
    bind,
    changes_nothing,
    edits,
    leads,
    offers_of,
)
from leastwise_assistant.understand.reading.outcome import Outcome, gated
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.shapes import has_strange_words
from leastwise_assistant.understand.text.patterns import compiled
from leastwise_assistant.understand.text.words import general_words
from leastwise_prompts import lookup

# Chances. They only choose among frames; whether a frame answers the whole question is for the gate to say.
_WORTH_OFFERING, _ENOUGH_TO_CONFIRM, _ENOUGH_TO_SHOW, _ENOUGH_TO_ACT = 0.04, 0.4, 0.55, 0.87
_NO_PLAIN_ESTIMATE = ("refusal", "musing", "asks_a_change", "orders_an_edit", "what_about", "so_many_more")
_CLEAR_EVIDENCE = 2.5  # more for one column than for the other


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
    return outcome if frame and deeds(frame.reading) and not (outcome := gated(clause, frame)).left else None


def _is_seconded(clause: Clause, option: Option) -> bool:
    return (option.intent == "ask" and _asks_plainly(clause)) or is_called_for(clause, option.frame.reading)


def _likeliest(clause: Clause, meant: list[Option]) -> Frame | None:
    best = meant[0]
    if changes_nothing(best.frame.reading):
        return best.frame if best.chance > _ENOUGH_TO_SHOW and not _is_a_stab(clause, best) else None
    if best.intent == "columns" and _asks_strangely(clause):
        return None
    if best.intent == "remove" and clause.sentence.has("filter_order") and not _is_cued(clause, best):
        return None  # "take the first five" keeps them
    is_likely = best.chance > _ENOUGH_TO_SHOW and leads(meant)
    if (best.chance > _ENOUGH_TO_ACT or (is_likely and _is_seconded(clause, best))) and _may_act(clause, best):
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
    asks_more = any(piece.has("an_order") and not piece.has("refusal") for piece in clause.pieces[1:])
    if sentence.has("refusal") and not (asks_more or sentence.has("asks_for_a_reason")):
        return (Tell("no_change"),)
    if offers and _is_hesitant(clause) and not all(map(changes_nothing, offers)):
        return (Choose(offers, Tell("hesitant")),)
    is_remark = sum(token.text in general_words() for token in sentence.tokens) > 2 or sentence.has("pleasantry")
    is_remark &= not sentence.of_kind("dilution")
    if idle > _ENOUGH_TO_ACT and not offers and is_remark and not (sentence.has("wanting") or sentence.has("an_order")):
        return (Tell("small_talk"),)
    hinted = sorted(called_for(clause) & lookup("dialogue.hints").keys()) if clause.study.has_roles else []
    if hinted and not offers:
        return (Unsure(clause.typed, (), f"hints.{hinted[0]}"),)
    usual = [(Show(view),) for view in ("fit", "data", "help") if clause.study.size > 1]
    return (Unsure(clause.typed, offers_of([*offers, *usual])),)


def sure_intent(options: list[Option]) -> str | None:
    return options[0].intent if options and options[0].chance > _ENOUGH_TO_SHOW else None


def by_weights(clause: Clause, options: list[Option]) -> Outcome:
    idle = sum(option.chance for option in options if option.intent == "chat")
    meant = [option for option in options if option.intent != "chat" and option.chance > _WORTH_OFFERING]
    frame = _likeliest(clause, meant) if meant and meant[0].chance > idle else None
    is_a_weak_estimate = frame and meant[0].intent == "ask" and (frame != meant[0].frame or not deeds(frame.reading))
    if (is_a_weak_estimate or not frame) and (plain := _plain_estimate(clause)):
        return plain
    if frame:
        return gated(clause, frame)
    left = unused(clause, meant[0].frame if meant else Frame(()))
    declined = [item for item in left if item.is_asked_for or (item.reason, item.span.kind) == ("column", "words")]
    if declined and clause.addressed and not clause.sentence.has("refusal"):
        return Outcome(clause, Frame(()), declined)
    is_near = meant and meant[0].chance > idle and _is_cued(clause, meant[0])
    nearest = deeds(meant[0].frame.reading) if is_near else ()
    return Outcome(clause, Frame(_in_doubt(clause, meant, idle)), left, is_sure=False, nearest=nearest)
