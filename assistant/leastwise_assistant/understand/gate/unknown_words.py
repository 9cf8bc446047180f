"""Whether a word that no frame used and no rule caught makes it another question: "how much rent?" of sale prices."""

from collections.abc import Collection

from leastwise.data.text import one_line
from leastwise_assistant.commands import Choose, Confirm, Question, Reading, Tell, Unanswered, Vouch, deeds
from leastwise_assistant.understand.gate.accounting import chooses
from leastwise_assistant.understand.gate.surroundings import Surroundings
from leastwise_assistant.understand.ranking.scoring import shares
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.words import stem
from leastwise_prompts import learnt

# Chances that the word bears on the answer.
_WORTH_ASKING, _WORTH_NAMING, _SURE = 0.3, 0.5, 0.7
_LONGEST_QUOTE = 60


def surroundings_of(clause: Clause, reading: Reading, used: Collection[str]) -> Surroundings | None:
    """None where the reading neither answers nor chooses rows or terms, or leaves the choice to the person."""
    commands = deeds(reading)
    answers = chooses(reading) or any(isinstance(command, Question) for command in commands)
    is_open = any(isinstance(command, Choose) for command in reading)
    return Surroundings(clause, commands, used) if answers and clause.study.has_roles and not is_open else None


def _most_telling(around: Surroundings) -> tuple[Span, float]:
    """The likeliest phrase, and the chance that any bears on the answer."""
    weights: dict[str, float] = learnt("unknown_words")["weights"]
    scores = {place: sum(weights.get(name, 0) for name in around.features(place)) for place in around.places}
    return around.phrase(max(scores, key=scores.__getitem__)), 1 - shares([0, *scores.values()])[0]


def heeding_unknown_words(clause: Clause, reading: Reading, used: Collection[str]) -> Reading:
    """The reading after a word on such a phrase; or, where it may only be the person's way of talking, a question."""
    around = surroundings_of(clause, reading, used)
    if not (around and around.places) or "causation" in around.facts:  # that answer is already a refusal
        return reading
    phrase, chance = _most_telling(around)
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
    if chance > _WORTH_ASKING and can_ask:
        stems = frozenset(map(stem, clause.sentence.wording.words[phrase.start : phrase.stop]))
        return (Confirm((Vouch(stems), *reading), Tell("confirm_despite", {"text": text})),)
    return reading
