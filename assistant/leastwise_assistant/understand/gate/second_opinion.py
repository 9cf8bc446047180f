"""A frame needs only a few words, and may fit a request for something else. So all the words are heard as well."""

from leastwise_assistant.commands import deeds
from leastwise_assistant.commands.figures import FindFigures
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.ranking.kinds import described_figures, heard_kinds, kinds_in
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.text.patterns import word_list
from leastwise_prompts import lookup

_FAINT, _CLEAR = 0.2, 0.75  # chances that the words call for a kind of thing


def _claims_any(clause: Clause, frame: Frame, *kinds_of_span: str) -> bool:
    return any(span.meets(claim) for span in clause.sentence.of_kind(*kinds_of_span) for claim in frame.claimed)


def _kinds_of(clause: Clause, frame: Frame) -> set[str]:
    """To name the model in use is to choose it, though no command is needed."""
    kinds = kinds_in(frame.reading)
    return kinds | {"model"} if kinds and _claims_any(clause, frame, "model") else kinds


def _coming_with(kinds: set[str]) -> set[str]:
    return {other for kind in kinds for other in lookup("lexicon.comes_with").get(kind, ())}


def _words_left_over(clause: Clause, frame: Frame) -> int:
    words = (token for token in clause.sentence.tokens if token.is_word and not token.span.lies_in(frame.claimed))
    return sum(token.text not in word_list("grammar") for token in words)


def _gives_figures_at_a_value(clause: Clause, frame: Frame) -> bool:
    """A change or a residual is asked for in much the same words as an estimate."""
    gives_figures = any(isinstance(command, FindFigures) for command in deeds(frame.reading))
    return gives_figures and _claims_any(clause, frame, "number", "row")


def _seldom_fits_by_chance(clause: Clause, frame: Frame) -> bool:
    """It uses most of the words, or gives a figure that is described at length or that uses the person's number."""
    if sum(token.span.lies_in(frame.claimed) for token in clause.sentence.tokens) >= _words_left_over(clause, frame):
        return True
    given = {own.figure for each in deeds(frame.reading) if isinstance(each, FindFigures) for own in each.requests}
    return _gives_figures_at_a_value(clause, frame) or not given.isdisjoint(described_figures(clause))


def is_uncalled_for(clause: Clause, frame: Frame) -> bool:
    """Whether it does a kind of thing that the words hardly call for: "let the slope vary" asks for no slope."""
    kinds = _kinds_of(clause, frame)
    kinds -= {*_coming_with(kinds), *lookup("lexicon.beyond_doubt")}
    if not (kinds and _words_left_over(clause, frame)):
        return False
    if _seldom_fits_by_chance(clause, frame) and not left_undone(clause, frame):
        return False
    return any(heard_kinds(clause)[kind] < _FAINT for kind in kinds)


def called_for(clause: Clause) -> set[str]:
    return {kind for kind, chance in heard_kinds(clause).items() if chance > _CLEAR}


def left_undone(clause: Clause, frame: Frame) -> set[str]:
    """The kinds of thing that the words call for, and the frame does not do."""
    done = _kinds_of(clause, frame)
    done |= {"estimate"} if _gives_figures_at_a_value(clause, frame) else set()
    done |= {"rows"} if done and _claims_any(clause, frame, "level", "row") else set()
    return called_for(clause) - done - _coming_with(done) if done else set()
