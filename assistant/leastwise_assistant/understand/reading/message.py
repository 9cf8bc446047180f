"""A message of several pieces: which could be requests, and which only hold for the others."""

from dataclasses import dataclass, field, replace

from leastwise_assistant.commands import Suppose, Tell, UseColumns
from leastwise_assistant.commands.terms import Among, UseFormula, UseRows, UseWeights
from leastwise_assistant.understand.frames.filters import some_rows
from leastwise_assistant.understand.frames.frame import Frame, Modifier
from leastwise_assistant.understand.reading.asides import names_something
from leastwise_assistant.understand.reading.deciding import Outcome, modifiers_of, read_clause
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.shapes import has_strange_words
from leastwise_assistant.understand.spans.span import stretch
from leastwise_assistant.understand.text.patterns import pattern

_OF_THE_FIT = (UseColumns, UseFormula, UseRows, UseWeights)
REFUSED = (Tell("no_change"),)


@dataclass
class Message:
    """Its pieces lie between the joints; a run of pieces is read as one clause."""

    clause: Clause
    _read: dict[tuple[int, int], Outcome] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.pieces = self.clause.pieces
        self.shared = {
            place: found for place, piece in enumerate(self.pieces) if (found := self._only_modifiers(piece))
        }
        asking = [place for place in range(len(self.pieces)) if self._could_ask(place)]
        self.settings = [place for place in range(max(asking, default=0)) if self._sets_the_fit(place)]
        self.heads = sorted({*asking, *self.settings})

    def _sets_the_fit(self, place: int) -> bool:
        """Whatever its form: "sleep in the model too, then the residual plot"."""
        piece = self.pieces[place]
        names_some = piece.columns or piece.of_kind("level") or piece.has("all_the_predictors")
        if place in self.shared or not names_some or piece.has("remark") or has_strange_words(self.clause, piece):
            return False
        alone, study = self.alone(place), self.clause.study
        is_new = any(command != UseColumns(study.xs, study.y) for command in alone.frame.reading)
        is_a_setting = all(isinstance(command, _OF_THE_FIT) for command in alone.frame.reading)
        return is_new and is_a_setting and not alone.left

    def _could_ask(self, place: int) -> bool:
        piece = self.pieces[place]
        if place in self.shared or (place and piece.has("goes_on")) or piece.has("an_apology"):
            return False
        if piece.has("leads_on") and not (piece.spans or piece.has("request_form")):
            return self._leads_to_a_request(place) and (self._is_addressed(piece) or self._opens_a_list(place))
        is_added = self.is_joined_on(place) and not piece.has("remark")
        is_an_edit = piece.rows and piece.numbers and piece.has("edit_words")
        is_plain = self._is_addressed(piece) or piece.has("refusal") or piece.has("told_to_edit")
        return bool(is_plain or is_an_edit or (is_added and (not piece.numbers or piece.has("a_prediction"))))

    def _is_addressed(self, piece: Sentence) -> bool:
        """A few strange words between commas are an aside: "…, heaven help me, …"."""
        is_set_off = not (self.clause.sentence.before(piece.extent, "and_then") or piece.has("ends_a_request"))
        is_an_aside = is_set_off and not (names_something(piece) or piece.numbers or piece.has("request_form"))
        return self.clause.is_addressed(piece.extent) and not (is_an_aside and has_strange_words(self.clause, piece))

    def _opens_a_list(self, place: int) -> bool:
        return not place and self.pieces[place].has("of_something")

    def _leads_to_a_request(self, place: int) -> bool:
        following = self.pieces[place + 1 : place + 2]
        return any(self.clause.is_addressed(own.extent) or not own.has("remark") for own in following)

    def _only_modifiers(self, piece: Sentence) -> list[Modifier]:
        """ "Using the first six rows, …" holds for every question beside it."""
        found = modifiers_of(replace(self.clause, sentence=piece)) if len(self.clause.pieces) > 1 else []
        rest = piece.without([span for modifier in found for span in modifier.claimed])
        is_an_order = piece.has("an_order") or not (piece.has("a_means") or piece.has("instead"))
        chooses_a_model = is_an_order and piece.of_kind("model", "fitting")
        is_lasting = chooses_a_model or piece.has("lasting_order")
        return found if pattern("nothing_more").fullmatch(rest.tagged) and not is_lasting else []

    def words(self, start: int, stop: int) -> Sentence:
        whole = self.clause.sentence
        places = whole.places_of(stretch(self.pieces[start].extent, self.pieces[stop - 1].extent))
        while pattern("loose_end").fullmatch(whole.tokens[places[-1]].tag):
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
        found = [] if 0 in self.shared else modifiers_of(replace(self.clause, sentence=self.pieces[0]))
        of_rows = (modifier for modifier in found if isinstance(modifier.wrapper, Suppose | Among))
        opening = [modifier for modifier in of_rows if min(span.start for span in modifier.claimed) == 0]
        return opening if self.pieces[0].has("a_purpose") else []
