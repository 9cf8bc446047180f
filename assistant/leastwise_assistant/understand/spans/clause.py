"""One request's words, with all that is needed to turn it into commands."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from leastwise_assistant.commands import Context, Reading
from leastwise_assistant.study import Study
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.spans.tagging import tag
from leastwise_assistant.understand.spans.values import Candidate, Placed, dimension, weigh
from leastwise_assistant.understand.text.patterns import pattern

LONGEST_REQUEST = 600  # characters
_MOST_IMPLIED = 4
_TERSE_WORDS = 2  # besides numbers, rows, names and terms


@dataclass(frozen=True)
class Clause:
    typed: str
    sentence: Sentence
    study: Study
    context: Context
    cut_from: "Clause | None" = field(default=None, compare=False, repr=False)

    @property
    def whole(self) -> "Clause":
        return self.cut_from or self

    @cached_property
    def possible(self) -> dict[int, dict[int, Candidate]]:
        """By the place of each number, stated or implied, the columns that it could belong to."""
        implied = [(place, token.implied) for place, token in enumerate(self.sentence.tokens) if token.implied]
        amounts = dict(implied[-_MOST_IMPLIED:]) | self.sentence.numbers
        return {place: weigh(self.sentence, place, amounts[place], self.study) for place in sorted(amounts)}

    @cached_property
    def stated(self) -> dict[int, dict[int, Candidate]]:
        """The same, for the stated numbers alone."""
        return {place: self.possible[place] for place in self.sentence.numbers}

    @cached_property
    def rows_holding(self) -> dict[int, dict[int, list[int]]]:
        """By each number's place, the rows that hold it in each column."""
        return {
            place: {c: self.study.columns[c].rows_holding(placed.amount) for c, (placed, _) in options.items()}
            for place, options in self.possible.items()
        }

    @cached_property
    def dimensions(self) -> dict[int, str | None]:
        return {column: dimension(self.study, column) for column in self.study.chosen}

    @property
    def repeats_the_question(self) -> bool:
        """Whether an estimate has just been given, and any number here is one that it was for."""
        asked = {question.values[0] for question in self.context.last_asked}
        amounts = ({placed.amount for placed, _ in columns.values()} for columns in self.stated.values())
        return self.context.last_was in ("x", "y") and all(own & asked for own in amounts)

    @cached_property
    def pieces(self) -> list[Sentence]:
        """The stretches between commas, full stops and conjunctions."""
        return self.sentence.pieces("joint")

    @cached_property
    def sentences(self) -> list[Sentence]:
        return self.sentence.pieces("full_stop")

    @cached_property
    def addressed(self) -> list[Span]:
        """The pieces that have the form of a request, rather than of the background to one."""
        pieces = [
            piece for piece in self.pieces if piece.has("request_form") or self._is_terse(piece) or self.seeks(piece)
        ]
        return [piece.extent for piece in pieces]

    def seeks(self, piece: Sentence) -> bool:
        """Whether it gives values of one variable and names the other: "the water needed for 10 cm"."""
        places = (
            [place for place in self.sentence.places_of(piece.extent) if place in self.stated] if piece.tokens else []
        )
        given = {self.likeliest_column(place) for place in places}
        is_a_pair = len(self.study.chosen) == 2 and len(given) == 1 and not piece.has("states_something")
        return is_a_pair and not (set(self.study.chosen) - given).isdisjoint(piece.columns)

    def _is_terse(self, piece: Sentence) -> bool:
        """ "The residual plot", "score at 7 hours". With a number, it takes more than a comma to set one apart."""
        words = [token for token in piece.tokens if token.is_word and not token.span.lies_in(piece.terms)]
        is_listed = self.sentence.before(piece.extent, "firm_joint") or self.sentence.after(piece.extent, "and_then")
        if sum(not pattern("mere_link").fullmatch(token.text) for token in words) > _TERSE_WORDS + bool(is_listed):
            return False
        is_a_means = len(self.pieces) > 1 and piece.has("a_means") and not piece.numbers
        if is_a_means or piece.has("remark") or pattern("nothing_more").fullmatch(piece.tagged):
            return False
        is_set_apart = (
            len(self.pieces) == 1
            or is_listed
            or piece.has("ends_a_request")
            or self.sentence.before(piece.extent, "and_then")
        )
        return bool(is_set_apart or piece.terms or not piece.numbers)

    def is_addressed(self, span: Span) -> bool:
        return any(map(span.meets, self.addressed))

    @cached_property
    def only_refers_back(self) -> bool:
        """Whether the words that ask name nothing themselves: "… the residual plot. Can you bring it up?"."""
        asking = [piece for piece in self.pieces if self.is_addressed(piece.extent)]
        return bool(asking) and all(piece.has("goes_on") for piece in asking)

    @cached_property
    def is_question(self) -> bool:
        """Whether it asks something of the data, and for no edit."""
        is_a_test = bool(self.sentence.of_kind("tail", "hypothesis"))
        return is_a_test or (self.sentence.has("asks_of_the_data") and not self.sentence.has("orders_an_edit"))

    def is_background(self, span: Span, claimed: Sequence[Span]) -> bool:
        """Whether the span stands in a statement beside the request, of which no word was used."""
        wanted = (*claimed, *self.addressed)
        piece, sentence = (
            next(p for p in parts if p.extent.stop > span.start or p is parts[-1])
            for parts in (self.pieces, self.sentences)
        )
        if not wanted or any(map(piece.extent.meets, wanted)) or sentence.has("supposing"):
            return False
        if piece.has("only_a_value"):
            return False
        if self.only_refers_back or self.sentence.has("asks_for_what_was_said"):
            return False
        if self.sentence.before(piece.extent, "and_then") and any(map(sentence.extent.meets, self.addressed)):
            return piece.has("remark") or piece.has("a_reason")
        if span.kind in ("figure", "model") and not (piece.has("remark") or piece.has("a_reason")):
            return False
        return not (piece.has("runs_on") or piece.has("leads_on")) or not any(map(sentence.extent.meets, wanted))

    def value(self, place: int, column: int) -> Placed | None:
        """The number at a place as a value of the column, if it can be one without a question about its unit."""
        candidate = self.possible[place].get(column)
        return candidate.placed if candidate and not candidate.placed.foreign else None

    def likeliest_column(self, place: int) -> int | None:
        return next(iter(self.possible[place]), None)

    def is_mere_count(self, place: int) -> bool:
        """The ten of "these ten students" and the two of "two questions" are no values."""
        sentence, quantity = self.sentence, self.sentence.numbers[place]
        has_a_size = quantity.unit and quantity.unit.dimension != "time"  # "these ten days" can count the rows
        if quantity.amount == self.study.size and not has_a_size and sentence.has_at("size_of_the_data", place):
            return True
        is_spelt = sentence.tokens[place].text.isalpha() and not quantity.moment
        return is_spelt and not quantity.unit and 0 < quantity.amount <= 5 and sentence.has_at("a_mere_count", place)

    def with_only(self, sentence: Sentence) -> "Clause":
        return replace(self, sentence=sentence, cut_from=self.whole)

    def narrowed(self, sentence: Sentence) -> "Clause":
        """Some of its words, as a clause of their own."""
        return replace(self.with_only(sentence), typed=sentence.quote(sentence.extent))

    def side(self, column: int | None) -> str:
        return "y" if column == self.study.y else "x" if column in self.study.xs else "spare"


def clause_of(text: str, study: Study, context: Context) -> Clause:
    return Clause(text, tag(text[:LONGEST_REQUEST], study), study, context)


def notes(placed: Iterable[Placed]) -> Reading:
    return tuple(item.note for item in placed if item.note)
