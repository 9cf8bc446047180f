"""A message as a sequence of frames: the fewest that leave least unused."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from leastwise_assistant.commands import (
    Ask,
    Change,
    Confirm,
    Part,
    Question,
    Quietly,
    Reading,
    Remove,
    Suppose,
    Tell,
    Then,
    UseModel,
    deeds,
)
from leastwise_assistant.commands.figures import FindFigures
from leastwise_assistant.commands.terms import Among
from leastwise_assistant.understand.frames.filters import some_rows
from leastwise_assistant.understand.frames.frame import Frame, Modifier
from leastwise_assistant.understand.gate.accounting import Unused, is_shown_by
from leastwise_assistant.understand.gate.restrictions import has_strange_words
from leastwise_assistant.understand.reading.deciding import Outcome, modified, modifiers_of, read_clause
from leastwise_assistant.understand.reading.options import edits
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.span import Span, stretch
from leastwise_assistant.understand.text.patterns import pattern

_LONGEST_RUN = 7  # pieces in one request of several
_REFUSED = (Tell("no_change"),)
_UNFINISHED = 0.5  # what it costs to withhold an answer, give none, or guess at an edit


@dataclass(frozen=True)
class _Cut:
    cost: float
    outcomes: tuple[Outcome, ...] = ()


@dataclass
class _Message:
    """Its pieces lie between the joints; a run of pieces is read as one clause."""

    clause: Clause
    _read: dict[tuple[int, int], Outcome] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.pieces = self.clause.pieces
        self.shared = {
            place: found for place, piece in enumerate(self.pieces) if (found := self._only_modifiers(piece))
        }
        self.heads = [place for place in range(len(self.pieces)) if self._could_ask(place)]

    def _could_ask(self, place: int) -> bool:
        piece = self.pieces[place]
        if place in self.shared or (place and piece.has("goes_on")):
            return False
        if not place and piece.has("leads_on") and piece.has("of_something") and not piece.spans:
            return True
        is_added = self.clause.sentence.before(piece.extent, "and_then") and not piece.has("remark")
        is_an_edit = piece.rows and piece.numbers and piece.has("edit_words")
        is_plain = self.clause.is_addressed(piece.extent) or piece.has("refusal") or piece.has("told_to_edit")
        return bool(is_plain or is_an_edit or (is_added and (not piece.numbers or piece.has("a_prediction"))))

    def _only_modifiers(self, piece: Sentence) -> list[Modifier]:
        """ "Using the first six rows, …" holds for every question beside it."""
        found = modifiers_of(replace(self.clause, sentence=piece)) if len(self.clause.pieces) > 1 else []
        rest = piece.without([span for modifier in found for span in modifier.claimed])
        is_an_order = piece.has("an_order") or not (piece.has("a_means") or piece.has("instead"))
        chooses_a_model = is_an_order and piece.of_kind("model", "fitting")
        is_lasting = chooses_a_model or piece.has("lasting_order")
        return found if pattern("nothing_more").fullmatch(rest.tagged) and not is_lasting else []

    def _words(self, start: int, stop: int) -> Sentence:
        whole = self.clause.sentence
        places = whole.places_of(stretch(self.pieces[start].extent, self.pieces[stop - 1].extent))
        while pattern("loose_end").fullmatch(whole.tokens[places[-1]].tag):
            places.pop()
        while len(places) > 1 and whole.tokens[places[0]].tag == "and":
            places.pop(0)
        if self.pieces[start].has("verbless"):  # in "change 4 to 5 and 7 to 8", the second borrows the verb
            places = [*(place for found in whole.find("change_verb")[:1] for place in found.places()), *places]
        return whole.only(dict.fromkeys(places))

    def read(self, start: int, stop: int) -> Outcome:
        if (start, stop) not in self._read:
            is_whole = stop - start == len(self.pieces)
            clause = self.clause if is_whole else self.clause.narrowed(self._words(start, stop))
            is_refused = stop - start == 1 and not is_whole and clause.sentence.has("refusal") and not some_rows(clause)
            refused = Outcome(clause, Frame(_REFUSED, (clause.sentence.extent,)))
            self._read[start, stop] = refused if is_refused else read_clause(clause)
        return self._read[start, stop]

    def lost(self, start: int, stop: int) -> list[int]:
        """The pieces that are requests in their own right, and of which the run's frame took no notice."""
        outcome, run = self.read(start, stop), range(start, stop)
        in_passing = (each for each in outcome.modifiers if not getattr(each.wrapper, "model", None))
        frame, set_apart = outcome.frame, [span for modifier in in_passing for span in modifier.claimed]
        used = [place for place in run if any(map(self.pieces[place].extent.meets, frame.claimed))]
        others = [head for head in self.heads if head in run and head not in used]
        others = [head for head in others if not self.pieces[head].without(set_apart).has("no_words_left")]
        if self._has_values(frame) and not any(self.pieces[place].has("request_form") for place in used):
            # Its values came from a statement, so the words that ask for it are elsewhere.
            form = "edit_words" if edits(frame.reading) else "asks_for_a_value"
            own = next((h for h in others if self.pieces[h].has(form) and not self._is_about_something_else(h)), None)
            others = [head for head in others if head != own]
        is_alone = len(others) == 1 and not used
        lost = [head for head in others if not is_alone and self._is_another_request(head, frame)]
        asking = [head for head in self.heads if head in used and self._asks_outright(self.pieces[head], frame)]
        return lost + [head for head in asking if len(asking) > 1 and self._was_plundered(head, frame)]

    def _asks_outright(self, piece: Sentence, frame: Frame) -> bool:
        return piece.has("request_form") or (edits(frame.reading) and self.clause.seeks(piece))

    def _was_plundered(self, head: int, frame: Frame) -> bool:
        """Whether the frame took its values from a whole request of another kind."""
        alone = self.read(head, head + 1)
        kinds = set(map(type, deeds(alone.frame.reading)))
        done = deeds(frame.reading)
        figures = [request.figure for each in done if isinstance(each, FindFigures) for request in each.requests]
        kinds -= {Ask} if "fitted" in figures else set()
        return alone.is_sure and not alone.left and bool(kinds - set(map(type, done)))

    def _has_values(self, frame: Frame) -> bool:
        return any(span.lies_in(frame.claimed) for span in self.clause.sentence.of_kind("number", "row"))

    def _is_about_something_else(self, head: int) -> bool:
        """ "…, and who made the standards?"."""
        piece = self.pieces[head]
        is_joined_on = self.clause.sentence.before(piece.extent, "and_then") and not piece.has("a_statement")
        follows_a_request = any(asking.start < piece.extent.start for asking in self.clause.addressed)
        return bool(is_joined_on) and follows_a_request and has_strange_words(self.clause, piece)

    def _is_another_request(self, head: int, frame: Frame) -> bool:
        piece, done = self.pieces[head], deeds(frame.reading)
        if piece.has("refusal") and not deeds(self.read(head, head + 1).frame.reading):
            return bool(done)
        if piece.has("points_back"):
            return all(isinstance(command, Question) for command in done)
        alone = self.read(head, head + 1)
        if piece.has("asks_of_that") and not (piece.spans and deeds(alone.frame.reading)):
            return self._is_about_something_else(head) or (alone.is_sure and bool(deeds(alone.frame.reading)))
        is_joined_on = bool(self.clause.sentence.before(piece.extent, "and_then"))
        is_unmistakable = piece.has("bids_an_edit") or (is_joined_on and piece.has("opens_with_wh"))
        if not deeds(alone.frame.reading) and (is_unmistakable or self._is_about_something_else(head)):
            return True
        is_listed = is_joined_on or piece.has("leads_on")
        is_other = any(command not in done for command in deeds(alone.frame.reading))
        if not alone.is_sure:
            # An order that is not understood is owned up to, unless it may be this same request.
            is_unlike = bool(alone.nearest) and not set(map(type, alone.nearest)) & set(map(type, done))
            is_foreign = piece.has("leads_on") and has_strange_words(self.clause, piece) and not piece.numbers
            is_foreign |= is_joined_on and piece.has("asks_whether_so")
            return is_foreign or (is_unlike and (piece.has("an_order") or is_listed))
        if piece.has("request_form"):
            return is_other
        is_a_guess = any(isinstance(command, Confirm) for command in alone.frame.reading)
        is_shown = any(is_shown_by(term, command) for term in piece.terms for command in done)
        return is_other and not ((is_a_guess and not is_listed) or is_shown)

    def cost(self, start: int, stop: int) -> float:
        outcome = self.read(start, stop)
        lost, is_idle = self.lost(start, stop), not outcome.is_sure
        # "Keep only these rows, then predict" is not for one answer alone.
        lasting = [piece.extent for piece in self.pieces[start:stop] if piece.has("lasting_order")]
        cut_short = any(span.meets(own) for span in lasting for each in outcome.modifiers for own in each.claimed)
        is_a_guess = edits(outcome.frame.reading) and not outcome.clause.sentence.has("edit_words")
        is_unfinished = outcome.is_withheld or is_idle or is_a_guess
        return len(outcome.left) + len(lost) + (1 if cut_short else 0) + (_UNFINISHED if is_unfinished else 0)

    def can_stand(self, start: int, stop: int) -> bool:
        if not any(start <= head < stop for head in self.heads) or self.pieces[start].has("points_back"):
            return False
        outcome = self.read(start, stop)
        if not outcome.is_sure:
            return bool(outcome.nearest and outcome.clause.sentence.has("request_form"))
        return bool(deeds(outcome.frame.reading) or outcome.left or outcome.frame.claimed)

    def best_cut(self) -> _Cut:
        size = len(self.pieces)
        whole = _Cut(self.cost(0, size), (self._owning_up(0, size),))

        @cache
        def from_piece(start: int) -> _Cut | None:
            if start == size:
                return _Cut(0)
            cuts = [
                _Cut(self.cost(start, stop) + rest.cost, (self._owning_up(start, stop), *rest.outcomes))
                for stop in range(start + 1, min(start + _LONGEST_RUN, size) + 1)
                if (rest := from_piece(stop)) and self.can_stand(start, stop)
            ]
            return min(cuts, key=lambda cut: (cut.cost, len(cut.outcomes)), default=None)

        if not whole.cost or len(self.heads) < 2 or self.clause.sentence.has("taken_back"):
            return whole
        cut = from_piece(0)
        # A later part is read again in its turn, when it may make more sense; so on a tie nothing need be lost.
        return cut if cut and (cut.cost < whole.cost or (cut.cost == whole.cost and self.lost(0, size))) else whole

    def _owning_up(self, start: int, stop: int) -> Outcome:
        outcome = self.read(start, stop)
        lost = [head for head in self.lost(start, stop) if self.read(head, head + 1).frame.reading != _REFUSED]
        supposed = [span for modifier in outcome.modifiers for span in modifier.claimed]
        spans = [self._words(head, head + 1).extent for head in lost]
        spans = [span for span in spans if not any(map(span.meets, supposed))]
        left = [item for item in outcome.left if item.is_asked_for or not item.span.lies_in(spans)]
        return replace(outcome, left=[*left, *(Unused(span, "request") for span in spans)])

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


def _as_one_edit(readings: Sequence[Reading]) -> Reading:
    """Row numbers mean the table as it stood, so removals are gathered and come after the other edits."""
    steps = [command for reading in readings for command in reading]
    if len(readings) > 1 and any(isinstance(command, Confirm) for command in steps):
        inner = [step for command in steps for step in (command.reading if isinstance(command, Confirm) else [command])]
        return (Confirm(_as_one_edit([tuple(inner)])),)
    removed = tuple(row for command in steps if isinstance(command, Remove) for row in command.rows)
    if not removed:
        return tuple(steps)
    changes = [command for command in steps if isinstance(command, Change)]
    return (*changes, Remove(removed), *(command for command in steps if not isinstance(command, Change | Remove)))


def _quoted(clause: Clause, spans: Sequence[Span]) -> str:
    return "".join(f", {clause.sentence.quote(span)}" for span in spans)


def _sets_a_model(reading: Reading) -> bool:
    return bool(reading) and all(isinstance(command, UseModel) for command in reading)


def _in_turn(message: _Message, outcomes: Sequence[Outcome]) -> list[Reading]:
    """Each later part is understood in its turn, as if it had been typed then; but edits go together."""
    groups: list[list[Reading]] = []
    is_editing = False
    for outcome in outcomes:
        if groups and outcome.clause.sentence.has("uses_it"):
            groups[-1] = [(Quietly(reading),) if _sets_a_model(reading) else reading for reading in groups[-1]]
        shared, is_edit = message.shared_with(outcome), edits(outcome.frame.reading)
        if is_edit and is_editing:
            groups[-1].append(outcome.reading)
        elif groups:
            spans = [span for modifier in shared for span in modifier.claimed]
            groups.append([(Then(outcome.clause.typed + _quoted(outcome.clause, spans)),)])
        else:
            for modifier in shared:
                outcome = modified(outcome, [modifier]) or outcome
            groups.append([outcome.reading])
        is_editing = is_edit and len(groups) == 1
    return [_as_one_edit(group) if len(group) > 1 else group[0] for group in groups]


def read_message(clause: Clause) -> Reading:
    if len(clause.pieces) < 2:
        return read_clause(clause).reading
    message = _Message(clause)
    outcomes = message.best_cut().outcomes
    wanted = [outcome for outcome in outcomes if outcome.frame.reading != _REFUSED] or outcomes[:1]
    readings = _in_turn(message, wanted) if len(wanted) > 1 else [wanted[0].reading]
    return readings[0] if len(readings) == 1 else tuple(map(Part, readings))
