"""A message of several pieces: which could be requests, and which only hold for the others."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import pairwise

from leastwise_assistant.commands import Suppose, Tell, deeds
from leastwise_assistant.commands.terms import Among, UseRows
from leastwise_assistant.understand.frames.filters import some_rows
from leastwise_assistant.understand.frames.frame import Frame, Modifier
from leastwise_assistant.understand.gate.second_opinion import called_for
from leastwise_assistant.understand.hearing.pieces import weighed_pieces
from leastwise_assistant.understand.reading.deciding import modified, modifiers_of, read_clause
from leastwise_assistant.understand.reading.outcome import Outcome
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.shapes import is_plainly_asked
from leastwise_assistant.understand.spans.span import stretch
from leastwise_assistant.understand.text.patterns import pattern

_SURELY_GOES_ON, _GOES_ON, _OPENS, _SURELY_OPENS = 0.03, 0.1, 0.35, 0.9  # chances that a piece opens a further request
_MAY_BE_TALK = 0.25
REFUSED = (Tell("no_change"),)


def _cut_at(piece: Sentence, starts: Collection[int]) -> list[Sentence]:
    """At each of these words that has more than a joint before it."""
    places = [place for place, token in enumerate(piece.tokens) if token.start in starts]
    cuts = [0]
    for place in places:
        cuts += [] if piece.only(range(cuts[-1], place)).has("no_words_left") else [place]
    return [piece.only(range(*ends)) for ends in pairwise([*cuts, len(piece.tokens)])]


@dataclass
class Message:
    """Its pieces lie between the joints; a run of pieces is read as one clause."""

    clause: Clause
    _read: dict[tuple[int, int], Outcome] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._weighed = weighed_pieces(self.clause)
        starts = {own.words.extent.start for own in self._weighed[1:] if own.opening > _OPENS}
        self.pieces = [part for piece in self.clause.pieces for part in _cut_at(piece, starts)]
        worded = [place for place, piece in enumerate(self.pieces) if not piece.has("no_words_left")]
        openings = [place for place in worded[1:] if self._opens_a_request(place)]
        # The runs of pieces that the weights hear as one request each.
        self.requests = [range(*ends) for ends in pairwise([*worded[:1], *openings, len(self.pieces)])]
        self.shared = {
            place: found for place, piece in enumerate(self.pieces) if (found := self._only_modifiers(piece))
        }
        asking = [place for place in range(len(self.pieces)) if self._could_ask(place) and not self._is_idle(place)]
        asking = [place for place in asking if place == asking[0] or not self._says_it_again(place)]
        asking += [own[0] for own in self.requests if openings and {*asking, *self.shared}.isdisjoint(own)]
        self.heads = sorted(asking)

    def chance_of_opening(self, start: int, stop: int) -> float:
        """Of a further request, at the likeliest place in these pieces."""
        extents = [piece.extent for piece in self.pieces[start:stop]]
        return max((own.opening for own in self._weighed if any(map(own.words.extent.meets, extents))), default=0)

    def _opens_a_request(self, place: int) -> bool:
        previous, piece = self.pieces[place - 1 : place + 1]
        if (piece.has("goes_on") and not piece.has("asks_to_see")) or (
            previous.has("a_means") and not self.is_joined_on(place)
        ):
            return False  # "…, and report all three"; "using a straight line, estimate…"
        if previous.has("request_form") and piece.has("an_order") and piece.has("besides_the_rest"):
            return True
        has_its_form = self.is_joined_on(place) and piece.has("request_form")
        return self.chance_of_opening(place, place + 1) > (_GOES_ON if has_its_form else _OPENS)

    def surely_opens(self, start: int, stop: int) -> bool:
        return self.chance_of_opening(start, stop) > _SURELY_OPENS

    def opens_later(self, start: int, stop: int) -> bool:
        """Whether the first of these pieces belongs to the request before them."""
        return (
            self.chance_of_opening(start, start + 1) < _SURELY_GOES_ON
            and self.surely_opens(start + 1, stop)
            and not self.pieces[start].has("no_words_left")
        )

    def is_all_of_a_piece(self, place: int) -> bool:
        """Whether the message only lists the terms of one model, and this piece is among them."""
        piece, is_heard_as_one = self.pieces[place], called_for(self.clause) == {"formula"}
        has_its_own_form = piece.has("request_form") or piece.of_kind("figure", "chart") or piece.has("edit_words")
        return is_heard_as_one and not has_its_own_form and self.chance_of_opening(1, len(self.pieces)) < _OPENS

    def is_surely_one_request(self, start: int, stop: int) -> bool:
        has_an_opening = any(start < own.start < stop for own in self.requests[1:])
        return not has_an_opening and self.chance_of_opening(start + 1, stop) < _GOES_ON

    def _is_idle(self, place: int) -> bool:
        """Not so surely an aside as to be left out, but too likely one to be answered."""
        piece = self.pieces[place]
        chances = [own.aside for own in self._weighed if own.words.extent.meets(piece.extent)]
        counts = is_plainly_asked(self.clause, piece) or (piece.has("refusal") and piece.has("edit_words"))
        return min(chances, default=0) > _MAY_BE_TALK and not counts

    def _says_it_again(self, place: int) -> bool:
        """Whether it only goes on with the request before it, as "…and refit" does."""
        piece = self.pieces[place]
        if piece.numbers or piece.rows or self.chance_of_opening(place, place + 1) > _SURELY_GOES_ON:
            return False
        own, earlier = (called_for(self.clause.with_only(words)) for words in (piece, self.words(0, place)))
        return bool(earlier) and own <= earlier and not piece.has("bids_an_edit")

    def _could_ask(self, place: int) -> bool:
        piece = self.pieces[place]
        if place in self.shared or (place and piece.has("goes_on")):
            return False
        is_added = self.is_joined_on(place) and not piece.has("remark")
        is_an_edit = piece.rows and piece.numbers and piece.has("edit_words")
        is_plain = self.clause.is_addressed(piece.extent) or piece.has("refusal") or piece.has("told_to_edit")
        return bool(is_plain or is_an_edit or (is_added and (not piece.numbers or piece.has("a_prediction"))))

    def _only_modifiers(self, piece: Sentence) -> list[Modifier]:
        """ "Using the first six rows, …" holds for every question beside it."""
        found = modifiers_of(self.clause.with_only(piece)) if len(self.pieces) > 1 else []
        rest = piece.without([span for modifier in found for span in modifier.claimed])
        is_an_order = piece.has("an_order") or not (piece.has("a_means") or piece.has("instead"))
        chooses_a_model = is_an_order and piece.of_kind("model", "fitting")
        is_lasting = chooses_a_model or piece.has("lasting_order")
        if is_lasting or not pattern("nothing_more").fullmatch(rest.tagged) or self._must_last(piece, found):
            return []
        return list({modifier.claimed[0].stop: modifier for modifier in reversed(found)}.values())

    def _must_last(self, piece: Sentence, modifiers: list[Modifier]) -> bool:
        """ "Use the rows from 4 h on, and fit an exponential": a later request cannot carry it for one answer."""
        place = self.pieces.index(piece)
        later = (self.read(own.start, own.stop) for own in self.requests if own.start > place)
        is_needed = any(deeds(own.frame.reading) and not modified(own, modifiers) for own in later)
        return is_needed and any(isinstance(command, UseRows) for command in self.alone(place).frame.reading)

    def words(self, start: int, stop: int) -> Sentence:
        whole = self.clause.sentence
        places = whole.places_of(stretch(self.pieces[start].extent, self.pieces[stop - 1].extent))
        while len(places) > 1 and pattern("loose_end").fullmatch(whole.tokens[places[-1]].tag):
            places.pop()
        while len(places) > 1 and whole.tokens[places[0]].tag == "and":
            places.pop(0)
        if not self.pieces[stop - 1].columns and (found := whole.only(places).find("besides_the_rest")):
            places = [place for order, place in enumerate(places) if order not in found[-1].places()]
        if self.pieces[start].has("verbless"):  # in "change 4 to 5 and 7 to 8", the second borrows the verb
            places = [*(place for found in whole.find("change_verb")[:1] for place in found.places()), *places]
        return whole.only(dict.fromkeys(places))

    def read(self, start: int, stop: int) -> Outcome:
        if (start, stop) not in self._read:
            is_whole = stop - start == len(self.pieces)
            clause = self.clause if is_whole else self.clause.narrowed(self.words(start, stop))
            is_refused = stop - start == 1 and not is_whole and clause.sentence.has("refusal") and not some_rows(clause)
            refused = Outcome(clause, Frame(REFUSED, (clause.sentence.extent,)))
            self._read[start, stop] = refused if is_refused else read_clause(clause)
        return self._read[start, stop]

    def alone(self, place: int) -> Outcome:
        return self.read(place, place + 1)

    def is_joined_on(self, place: int) -> bool:
        return bool(self.clause.sentence.before(self.pieces[place].extent, "and_then"))

    def shared_with(self, outcome: Outcome) -> list[Modifier]:
        """The modifiers that stand by themselves, before this part or at the end, and of a kind that it lacks."""
        own, start = {type(modifier.wrapper) for modifier in outcome.modifiers}, outcome.clause.sentence.extent.start
        places = [p for p in self.shared if p == len(self.pieces) - 1 or self.pieces[p].extent.start < start]
        found = [modifier for place in places for modifier in self.shared[place]]
        found += self._opening_rows if 0 < start < self.clause.sentences[0].extent.stop else []
        return [modifier for modifier in found if type(modifier.wrapper) not in own]

    @property
    def _opening_rows(self) -> list[Modifier]:
        """ "Use the first five years to fit a line and predict 2020" holds to the end of its sentence."""
        found = [] if 0 in self.shared else modifiers_of(self.clause.with_only(self.pieces[0]))
        of_rows = (modifier for modifier in found if isinstance(modifier.wrapper, Suppose | Among))
        opening = [modifier for modifier in of_rows if min(span.start for span in modifier.claimed) == 0]
        return opening if self.pieces[0].has("a_purpose") else []
