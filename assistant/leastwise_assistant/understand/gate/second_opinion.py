"""A frame needs only a few words, and may fit a request for something else. So all the words are heard as well."""

from collections.abc import Iterator

from leastwise.model.choice import YES_NO
from leastwise_assistant.commands import Ask, Reading, deeds
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.gate.certainties import claims_any, gives_figures_as_ordered, is_beyond_doubt
from leastwise_assistant.understand.gate.choices import doubt_of_choices
from leastwise_assistant.understand.gate.kinds import deeds_in, models_in
from leastwise_assistant.understand.hearing.chances import CLEAR, heard, heard_at
from leastwise_assistant.understand.hearing.network import network
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.span import Span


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


def _doubts_of_values(clause: Clause, reading: Reading) -> Iterator[float]:
    """Not of dates, chances or cases of several values, of which the network has heard few."""
    study, is_dated = clause.study, any(quantity.moment for quantity in clause.sentence.numbers.values())
    if is_dated or study.model_in_use.name == YES_NO or len(study.xs) > 1:
        return
    if (values := _values_asked(clause, reading)) and all(values.values()):
        yield heard(clause)["worked_out"]
        for (side, _), places in values.items():
            yield min(1 - heard_at(clause, place)[f"given.{side}"] for place in places)


def _doubts(clause: Clause, reading: Reading) -> list[float]:
    """For each thing that it does, the chance that the words do not call for that."""
    of_kinds = (1 - sum(heard(clause)[kind] for kind in deed.answers) for deed in deeds_in(reading) if deed.answers)
    return [*of_kinds, *_doubts_of_values(clause, reading)]


def is_called_for(clause: Clause, reading: Reading) -> bool:
    return max(_doubts(clause, reading), default=1) < 1 - CLEAR


def is_uncalled_for(clause: Clause, frame: Frame) -> bool:
    if is_beyond_doubt(clause, frame) or gives_figures_as_ordered(clause, frame):
        return False
    return max(_doubts(clause, frame.reading), default=0) > CLEAR


def is_mistaken(clause: Clause, frame: Frame) -> bool:
    """In what it does, or in what it makes of each column."""
    chooses_wrongly = not is_beyond_doubt(clause, frame) and doubt_of_choices(clause, frame.reading) > CLEAR
    return chooses_wrongly or is_uncalled_for(clause, frame)


def _kinds_given(clause: Clause, frame: Frame) -> set[str]:
    given = {kind for deed in deeds_in(frame.reading) for kind in (*deed.answers, *deed.also_gives)}
    chosen, models = models_in(frame.reading), {kind for kind in network().kinds if kind.startswith("model.")}
    given |= chosen if chosen and chosen <= models else models
    if claims_any(clause, frame, "model"):
        given.add("model")  # to name the one in use is to choose it
    if claims_any(clause, frame, "level", "row"):
        given.add("where")
    if claims_any(clause, frame, "figure") and (len(clause.pieces) == 1 or clause.pieces[-1].has("a_pronoun")):
        given.add("define")  # a figure comes with its meaning
    if given & {"predict", "solve"} and len(clause.stated) == 1:
        given |= {"predict", "solve"}  # one number is not asked both ways
    return given


def left_undone(clause: Clause, frame: Frame) -> dict[str, Span]:
    """Each kind of thing that is called for and not done, with the piece that calls for it most."""
    undone = () if is_beyond_doubt(clause, frame) else sorted(called_for(clause) - _kinds_given(clause, frame))
    return {kind: max(clause.pieces, key=lambda own: heard(clause.with_only(own))[kind]).extent for kind in undone}
