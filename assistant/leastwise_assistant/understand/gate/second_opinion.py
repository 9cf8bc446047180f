"""A frame needs only a few words, and may fit a request for something else. So all the words are heard as well."""

from collections.abc import Iterator
from typing import NamedTuple

from leastwise.model.choice import YES_NO
from leastwise_assistant.commands import Ask, Reading, deeds
from leastwise_assistant.commands.figures import FindFigures
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.gate.choices import doubt_of_choices
from leastwise_assistant.understand.gate.kinds import deeds_in, models_in
from leastwise_assistant.understand.hearing.chances import CLEAR, heard, heard_at
from leastwise_assistant.understand.hearing.network import network
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.patterns import word_list
from leastwise_prompts import lookup


class Doubt(NamedTuple):
    """That something is left undone, which these words call for; or, with no words, that the wrong thing is done."""

    chance: float
    kind: str
    words: Span | None = None


def called_for(clause: Clause) -> set[str]:
    return {kind for kind in network().kinds if heard(clause)[kind] > CLEAR}


def _values_asked(clause: Clause, reading: Reading) -> dict[tuple[str, object], list[int]]:
    """Each value to estimate at, with the places of the numbers that state it."""
    asks = (command for command in deeds(reading) if isinstance(command, Ask))
    asked = {(own.given, own.values[0]) for ask in asks for own in ask.questions if len(own.values) == 1}
    stated = {
        place: {(clause.side(column), placed.amount) for column, (placed, _) in columns.items()}
        for place, columns in clause.possible.items()
    }
    return {value: [place for place in stated if value in stated[place]] for value in asked}


def _of_what_is_done(clause: Clause, reading: Reading) -> Iterator[Doubt]:
    chances = heard(clause)
    for deed in deeds_in(reading):
        if deed.answers:
            yield Doubt(1 - min(1, sum(chances[kind] for kind in deed.answers)), "-" + min(deed.answers))
    is_a_chance = clause.study.model_in_use.name == YES_NO
    if is_a_chance or any(quantity.moment for quantity in clause.sentence.numbers.values()):
        return  # "1 in 4" and "next January" are rightly worked out
    if (values := _values_asked(clause, reading)) and all(values.values()):
        yield Doubt(chances["worked_out"], "worked_out")
        for (side, _), places in values.items():
            yield Doubt(min(1 - heard_at(clause, place)[f"given.{side}"] for place in places), "value")


def is_called_for(clause: Clause, reading: Reading) -> bool:
    return max((doubt.chance for doubt in _of_what_is_done(clause, reading)), default=1) < 1 - CLEAR


def _uses_every_word(clause: Clause, frame: Frame) -> bool:
    words = (token for token in clause.sentence.tokens if token.is_word and token.text not in word_list("grammar"))
    is_an_estimate = any(isinstance(command, Ask) for command in deeds(frame.reading))  # which needs no word
    return not is_an_estimate and all(token.span.lies_in(frame.phrases) for token in words)


def _is_beyond_doubt(clause: Clause, frame: Frame) -> bool:
    done = deeds_in(frame.reading)
    # To recode every value is asked in the words of a change, which is all that the network hears in them.
    is_rare = not all(deed.answers for deed in done) or clause.sentence.has("every_value_changed")
    is_spelt_out = _uses_every_word(clause, frame) or _claims_any(clause, frame, "formula", "filter")
    if is_rare or is_spelt_out or not (done and clause.study.has_roles):
        return True
    # Where nothing at all is heard, a number is still estimated at, and a figure that is asked for is given.
    trusted = (Ask, FindFigures) if clause.addressed else (Ask,)
    is_trusted = all(isinstance(own, trusted) for own in deeds(frame.reading))
    return is_trusted and max(heard(clause)[kind] for kind in ("other", "worked_out", *network().kinds)) < 0.5


def is_uncalled_for(clause: Clause, frame: Frame) -> bool:
    doubts = () if _is_beyond_doubt(clause, frame) else _of_what_is_done(clause, frame.reading)
    return any(doubt.chance > CLEAR for doubt in doubts)


def _claims_any(clause: Clause, frame: Frame, *kinds_of_span: str) -> bool:
    return any(span.meets(claim) for span in clause.sentence.of_kind(*kinds_of_span) for claim in frame.claimed)


def _kinds_given(clause: Clause, frame: Frame) -> set[str]:
    given = {kind for deed in deeds_in(frame.reading) for kind in (*deed.answers, *deed.also_gives)}
    chosen = models_in(frame.reading)
    named = {kind for kind in network().kinds if kind.startswith("model.")}
    given |= chosen if chosen and chosen <= named else named
    # To name the model in use is to choose it; a figure comes with its meaning, and can be of some rows.
    given |= {"model"} if _claims_any(clause, frame, "model") else set()
    given |= {"define"} if _claims_any(clause, frame, "figure") and len(clause.pieces) == 1 else set()
    given |= {"predict", "solve"} if {"predict", "solve"} & given and len(clause.stated) == 1 else set()
    return given | ({"where"} if _claims_any(clause, frame, "level", "row") else set())


def _calling_for(clause: Clause, kind: str) -> Span:
    """The piece that calls for it most."""
    return max(clause.pieces, key=lambda piece: heard(clause.with_only(piece))[kind]).extent


def _of_what_is_not_done(clause: Clause, frame: Frame) -> Iterator[Doubt]:
    for kind in sorted(called_for(clause) - _kinds_given(clause, frame)):
        yield Doubt(heard(clause)[kind], kind, _calling_for(clause, kind))


def doubts_of(clause: Clause, frame: Frame) -> list[Doubt]:
    if _is_beyond_doubt(clause, frame):
        return []
    found = [*_of_what_is_done(clause, frame.reading), *_of_what_is_not_done(clause, frame)]
    found.append(Doubt(doubt_of_choices(clause, frame.reading), "choice"))
    return [doubt for doubt in found if doubt.chance > CLEAR]


def bears_on_the_rest(doubt: Doubt) -> bool:
    return doubt.kind.partition(".")[0] in lookup("lexicon.kinds.bearing_on_the_rest")
