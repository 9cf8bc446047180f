"""The talk around a request, which is left out so that its words can neither sway the reading nor draw a remark."""

from itertools import groupby

from leastwise_assistant.understand.gate.second_opinion import called_for
from leastwise_assistant.understand.hearing.pieces import weighed_pieces
from leastwise_assistant.understand.spans.clause import Clause, clause_of
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.shapes import is_plainly_asked, names_something
from leastwise_assistant.understand.spans.span import stretch
from leastwise_assistant.understand.text.labels import without_loose_end
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_prompts import lookup

_LIKELY, _SURE = 0.6, 0.9  # chances that a piece is an aside
_FAR_OFF = -2  # nearness, as of "12 years" to a column of calendar years


def _goes_on_from_a_remark(clause: Clause, piece: Sentence) -> bool:
    """ "I had to go and let the dog out" gives no order."""
    earlier = [own for own in weighed_pieces(clause) if own.words.extent.stop == piece.extent.start]
    return any(own.aside > _SURE and own.words.tokens[-1].text == "and" for own in earlier)


def _always_counts(clause: Clause, piece: Sentence) -> bool:
    """Whatever the weights say: a plain request, a numbered row, a file, a correction, or a span of these kinds."""
    if is_plainly_asked(clause, piece) and (names_something(piece) or not _goes_on_from_a_remark(clause, piece)):
        return True
    numbers_a_row = any(token.rows and pattern("surely_a_row").match(token.text) for token in piece.tokens)
    names_a_file = any(map(piece.extent.meets, clause.sentence.typed_spans("with_a_file_ending")))
    return (
        numbers_a_row
        or names_a_file
        or piece.has("a_correction")
        or piece.has("a_restriction")
        or bool(piece.of_kind(*lookup("lexicon.never_aside")))
    )


def _gives_a_value(clause: Clause, piece: Sentence) -> bool:
    stated = (clause.stated[place] for place in clause.sentence.places_of(piece.extent) if place in clause.stated)
    evidence = (found.evidence for columns in stated for found in columns.values())
    return any(not own.nearness or (own.is_firm and own.nearness > _FAR_OFF) for own in evidence)


def _is_weighty(clause: Clause, piece: Sentence) -> bool:
    has_its_form = any(map(piece.has, ("refusal", "musing", "taken_back", "sets_a_bound")))
    return has_its_form or _gives_a_value(clause, piece) or bool(called_for(clause.narrowed(piece)))


def _is_an_aside(clause: Clause, piece: Sentence, chance: float) -> bool:
    is_likely = chance > _SURE or (chance > _LIKELY and not _is_weighty(clause, piece))
    return is_likely and not _always_counts(clause, piece)


def _may_be_pointed_to(piece: Sentence, rest: Sentence) -> bool:
    """As by a later "take it out", "test that", or "What is it for these data?"."""
    if piece.numbers and rest.has("of_a_claim"):
        return True
    if edits := rest.find("edits_it"):
        names_a_case = piece.spans or any(token.implied for token in piece.tokens)
        return bool(names_a_case) and piece.extent.start < edits[-1].span().start
    return rest.has("a_pronoun") and not rest.spans and names_something(piece)


def without_asides(clause: Clause) -> Clause:
    """A message that is all talk stays as it is."""
    sentence = clause.sentence
    talk = [own.words for own in weighed_pieces(clause) if _is_an_aside(clause, own.words, own.aside)]
    rest = sentence.without([piece.extent for piece in talk])
    asides = [piece.extent for piece in talk if not _may_be_pointed_to(piece, rest)]
    asides += [found.span() for found in sentence.find("on_behalf")]
    if not asides or sentence.without(asides).has("no_request_left"):
        return clause
    runs = groupby((token.span for token in sentence.tokens), lambda span: span.lies_in(asides))
    kept = [without_loose_end(sentence.quote(stretch(*run))) for is_an_aside, run in runs if not is_an_aside]
    text = " ".join(words if words.endswith((".", "?", "!")) else f"{words}," for words in kept if words)
    return clause_of(text.removesuffix(","), clause.study, clause.context) if any(map(str.isalnum, text)) else clause
