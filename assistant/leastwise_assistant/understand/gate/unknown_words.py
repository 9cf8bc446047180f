"""Whether a word that no rule caught makes it another question: "how much rent?" of sale prices."""

from collections.abc import Sequence

from leastwise.data.text import one_line
from leastwise_assistant.commands import Choose, Confirm, Question, Reading, Tell, Unanswered, Vouch, deeds
from leastwise_assistant.commands.figures import figures_asked
from leastwise_assistant.understand.gate.accounting import chooses
from leastwise_assistant.understand.hearing.chances import heard_at, hearing_of
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Token
from leastwise_assistant.understand.spans.shapes import shape_of
from leastwise_assistant.understand.spans.span import Span, stretch
from leastwise_assistant.understand.text.patterns import word_list
from leastwise_assistant.understand.text.words import stem

# Chances that some word bears on the answer.
_WORTH_ASKING, _WORTH_NAMING, _SURE = 0.3, 0.5, 0.7
_OF_THE_PHRASE = 0.1  # a neighbour's chance, as a share of the likeliest word's

_LONGEST_QUOTE = 60


def _could_mislead(clause: Clause, reading: Reading) -> bool:
    """Whether it answers, or chooses rows or terms. To say that data shows no cause is already to decline."""
    commands = deeds(reading)
    answers = chooses(reading) or any(isinstance(command, Question) for command in commands)
    is_open = any(isinstance(command, Choose) for command in reading)
    figures = (request.figure for request in figures_asked(commands))
    return answers and clause.study.has_roles and not is_open and "causation" not in figures


def _is_accounted_for(clause: Clause, token: Token, phrases: Sequence[Span]) -> bool:
    """A word that is only like a column's name may mean something else."""
    names = " ".join(variable.label for variable in clause.study.variables).lower()
    return f" {token.text}" in f" {names}" or (token.column is None and token.span.lies_in(phrases))


def _suspects(clause: Clause, phrases: Sequence[Span]) -> list[int]:
    """The places of the words that no frame knew, and that the person has not vouched for, nor used in the exercise."""
    known = {*clause.context.vouched, *clause.context.subject}
    phrases = [*phrases, *(found.span() for found in clause.sentence.find("a_claimant"))]

    return [
        place
        for place, token in enumerate(clause.sentence.tokens)
        if token.tag[0].isalnum() and not known.issuperset(map(stem, token.text.split()))
        if token.text not in word_list("grammar") and not _is_accounted_for(clause, token, phrases)
    ]


def _most_telling(clause: Clause, places: list[int]) -> Span:
    """The likeliest word, with its likely neighbours and any strange words that qualify it."""
    chances = {place: heard_at(clause, place)["unknown"] for place in places}
    first = last = max(places, key=chances.__getitem__)
    likely = {place for place in places if chances[place] > _OF_THE_PHRASE * chances[first]}
    strange = {place for place in places if shape_of(clause, clause.sentence.tokens[place], ()) == "WORD"}
    while first - 1 in likely | strange:
        first -= 1
    while last + 1 in likely:
        last += 1
    return stretch(*clause.sentence.spans_at((first, last)))


def heeding_unknown_words(clause: Clause, reading: Reading, phrases: Sequence[Span]) -> Reading:
    """The reading after a word on such a phrase; or, where it may only be the person's way of talking, a question."""
    if not (_could_mislead(clause, reading) and (places := _suspects(clause, phrases))):
        return reading
    chance = hearing_of(clause).within(clause.sentence.spans_at(places))["unknown"]
    if chance <= _WORTH_ASKING:
        return reading
    phrase = _most_telling(clause, places)
    text = one_line(clause.sentence.quote(phrase), _LONGEST_QUOTE)
    named = [str(why.facts.get("text")) for own in reading if isinstance(own, Unanswered) for why in own.reasons]
    if any(word in quote for word in text.split() for quote in named):
        return reading
    # An exercise is answered in one go, and a reply has room for one question.
    can_ask = not (named or clause.context.subject or any(isinstance(command, Confirm) for command in reading))
    why = (Tell("unanswered.unknown", {"text": text}),)
    if chooses(reading):
        return (Unanswered(why, offers=(reading,)),) if chance > _WORTH_NAMING and can_ask else reading
    if chance > (_SURE if can_ask else _WORTH_NAMING):
        return (Unanswered(why), *reading)
    if can_ask:
        stems = frozenset(map(stem, clause.sentence.wording.words[phrase.start : phrase.stop]))
        return (Confirm((Vouch(stems), *reading), Tell("confirm_despite", {"text": text})),)
    return reading
