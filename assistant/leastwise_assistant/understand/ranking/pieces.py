"""How likely each piece of a message is to be an aside, or to open a further request. The weights are learnt."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from leastwise.memo import remembered
from leastwise_assistant.understand.ranking.scoring import shares
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.shapes import shape_of
from leastwise_assistant.understand.text.words import stem
from leastwise_prompts import learnt, lookup

ROLES = ("aside", "opening", "rest")
_STRANGE = ("WORD", "GROUP", "AIM")


def tag_at(clause: Clause, place: int, is_masked: bool) -> str:
    """A token as the weights see it. Masking hides which term it is, or which word of the subject."""
    token = clause.sentence.tokens[place]
    if token.quantity:
        is_firm = any(found.evidence.is_firm for found in clause.stated[place].values())
        return "VALUE" if is_firm else "NUM" if token.text[0].isdigit() or is_masked else token.text
    if token.column is not None:
        return clause.side(token.column).upper()
    terms = [term for term in clause.sentence.terms if token.span.meets(term)]
    if terms and (is_masked or terms[0].kind == "level"):
        return terms[0].kind.upper()
    if not token.is_word:
        return token.text if token.rows and token.text.isalpha() else token.tag
    return "WORD" if is_masked and shape_of(clause, token, ()) in _STRANGE else stem(token.text)


class Pieces:
    """Finer than a clause's own pieces, since an aside may be set off by a colon, a dash or brackets."""

    def __init__(self, clause: Clause) -> None:
        self.clause = clause
        self.all = clause.sentence.pieces("any_break")
        self._words = [self._tags(piece, is_masked=False) for piece in self.all]
        self._shapes = [self._tags(piece, is_masked=True) for piece in self.all]
        self._signs = [set(self._signs_of(place)) for place in range(len(self.all))]

    def _tags(self, piece: Sentence, is_masked: bool) -> list[str]:
        return [tag_at(self.clause, place, is_masked) for place in self.clause.sentence.places_of(piece.extent)]

    def _signs_of(self, place: int) -> Iterator[str]:
        piece, shapes = self.all[place], self._shapes[place]
        yield from (shape for shape in shapes if shape.isupper())
        yield from filter(piece.has, lookup("lexicon.signs.of_a_piece"))
        yield f"length {len(shapes).bit_length()}"
        yield f"strange {min(shapes.count('WORD'), 3)}"
        yield f"ends {shapes[-1] if not shapes[-1].isupper() else ''}"
        yield from ["seeks"] if self.clause.seeks(piece) else []
        yield from ["names nothing"] if not piece.spans else []
        for at in self.clause.sentence.places_of(piece.extent):
            if candidates := self.clause.stated.get(at):
                evidence = next(iter(candidates.values())).evidence
                yield from (f"unit {evidence.unit}", f"near {round(max(evidence.nearness, -3))}")

    def _signs_in(self, places: Sequence[int]) -> set[str]:
        return {sign for place in places for sign in self._signs[place]}

    def features(self, place: int) -> dict[str, float]:
        size, signs, words = len(self.all), self._signs[place], self._words[place]
        joint = self._words[place - 1][-1] if place else "^"
        standing = "first" if not place else "last" if place == size - 1 else "within"
        names = ["always", f"{standing} of {min(size, 4)}", f"{joint} _ {words[-1]}", *words, *signs]
        for line in (words, self._shapes[place]):
            names += map(" ".join, pairwise(["^", *line, "$"]))
            names += [f"{joint} {' '.join(line[:length])} …" for length in (1, 2, 3)]
        names += [f"all {' '.join(words[:-1])}", f"all {' '.join(self._shapes[place])}"]
        names += [f"{context} {sign}" for context in (standing, joint) for sign in signs]
        around = {
            "previous": range(max(place - 1, 0), place),
            "next": range(place + 1, min(place + 2, size)),
            "earlier": range(place),
            "later": range(place + 1, size),
        }
        for side, places in around.items():
            names += [f"{side} {sign}" for sign in self._signs_in(places)]
        others = self._signs_in([*around["earlier"], *around["later"]])
        telling = [sign for sign in signs if sign.isupper() or sign in ("request_form", "seeks")]
        names += [f"{sign} beside {other}" for sign in telling for other in others if " " not in other]
        names += [f"then {' '.join(self._words[at][:length])}" for at in around["next"] for length in (1, 2)]
        names += [f"after {' '.join(self._words[at][:length])}" for at in around["previous"] for length in (1, 2)]
        names += [f"after _ {word}" for at in around["previous"] for word in self._shapes[at][-2:-1]]
        return dict.fromkeys(names, 1.0)


class Weighed(NamedTuple):
    words: Sentence
    aside: float
    opening: float


@remembered
def weighed_pieces(clause: Clause) -> list[Weighed]:
    """Empty for a message of one piece."""
    pieces, weighed = Pieces(clause), list[Weighed]()
    if len(pieces.all) < 2:
        return weighed
    weights = learnt("pieces")["weights"]
    for place, piece in enumerate(pieces.all):
        features = pieces.features(place)
        aside, opening, _ = shares([sum(weights[role].get(name, 0) for name in features) for role in ROLES])
        weighed.append(Weighed(piece, aside, opening))
    return weighed
