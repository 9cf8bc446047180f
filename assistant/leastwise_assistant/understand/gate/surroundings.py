"""What can be noticed about a word that no frame used: the word itself, its neighbours, and what was asked."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from leastwise.data.units import find_unit
from leastwise_assistant.commands import Reading, Show
from leastwise_assistant.understand.gate.excuses import is_called_by_name
from leastwise_assistant.understand.gate.restrictions import facts_of
from leastwise_assistant.understand.ranking.pieces import weighed_pieces
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.levels import levels_in
from leastwise_assistant.understand.spans.shapes import shape_of
from leastwise_assistant.understand.spans.span import Span, stretch
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_assistant.understand.text.words import plain, request_words, split, stem

_STRANGE = ("WORD", "GROUP", "UNIT", "AIM")
_LOOSELY_NAMED = ("X~", "Y~")  # taken for a column by a word that is not in its name
_TELLING = {"estimate", "unnamed", "loose", "UseRows", "UseColumns", "UseFormula"}  # facts
_BANDS = (0.03, 0.15, 0.4)  # of the chance that a piece is an aside
_REACH = 3  # neighbours on each side


class Surroundings:
    """`used` holds the words that the reading claimed."""

    def __init__(self, clause: Clause, commands: Reading, used: Collection[str]) -> None:
        self.clause, self.tokens, words = clause, clause.sentence.tokens, clause.sentence.wording.words
        self.claimed = [t.span for t in self.tokens if all(word in used for word in words[t.start : t.stop])]
        names = (word for column in clause.study.chosen for word in split(plain(clause.study.variable(column).name)))
        self.names = {stem(word) for word in names if word.isalpha()}
        self.shapes = [shape_of(clause, token, self.claimed) for token in self.tokens]
        self.tags = [self._tag(place) for place in range(len(self.tokens))]
        self.facts = facts_of(clause, commands)
        self.facts |= {f"view {command.view}" for command in commands if isinstance(command, Show)}
        named = {*clause.sentence.columns, *(column for column, _ in levels_in(clause.sentence).values())}
        if any(variable.levels and column not in named for column, variable in enumerate(clause.study.variables)):
            self.facts.add("unnamed groups")  # of which a strange word may be one

    @property
    def _is_dated(self) -> bool:
        return any(self.clause.study.amounts(x).is_calendar for x in self.clause.study.xs)

    def _tag(self, place: int) -> str:
        token, shape = self.tokens[place], self.shapes[place]
        is_named = not {*self.names, *self.clause.context.vouched}.isdisjoint(map(stem, token.text.split()))
        if token.column is not None and token.column not in self.clause.study.chosen:
            is_named |= is_called_by_name(self.clause, token.span)
        if token.quantity:
            return f"NUM{self.clause.side(self.clause.likeliest_column(place))}" if shape == "USED" else "NUM"
        if shape in ("X", "Y"):
            return shape if is_named or token.text in ("x", "y") else f"{shape}~"
        if unit := find_unit(token.text):
            is_named |= shape == "KNOWN" or (unit.dimension == "time" and self._is_dated)
            is_named |= stem(unit.dimension) in self.names  # amps, of a current
        if shape in ("KNOWN", *_STRANGE) and (is_named or stem(token.text) in self.clause.context.subject):
            return "NAME"
        if shape == "WORD" and pattern("a_way_of_moving").fullmatch(token.text):
            return "MOVES"
        return token.tag if shape in ("USED", "KNOWN") else shape

    @cached_property
    def places(self) -> list[int]:
        """Those of the words that could bear on the answer."""
        return [
            place
            for place, (tag, shape) in enumerate(zip(self.tags, self.shapes, strict=True))
            if tag in (*_STRANGE, *_LOOSELY_NAMED) or (shape == "KNOWN" and tag != "NAME" and len(tag) > 2)
        ]

    def _run(self, place: int) -> range:
        """The word, with the strange words on either side of it."""
        start, stop = place, place + 1
        while start and self.tags[start - 1] in _STRANGE:
            start -= 1
        while stop < len(self.tags) and self.tags[stop] in _STRANGE:
            stop += 1
        return range(start, stop)

    def phrase(self, place: int) -> Span:
        return stretch(*self.clause.sentence.spans_at(self._run(place)))

    def _neighbours(self, place: int, reaches: Sequence[tuple[int, int]], with_pointers: bool) -> list[str]:
        """So many tags before the phrase, and so many after it. Pointers are such words as "the" and "my"."""
        run = self._run(place)
        before, after = (
            [tag for tag, _ in groupby(side) if with_pointers or not pattern("a_pointer").fullmatch(tag)]
            for side in (self.tags[: run.start], self.tags[run.stop :])
        )
        before, after, gap = ["^"] * _REACH + before, after + ["$"] * _REACH, "_" if with_pointers else "…"
        return [" ".join([*before[len(before) - back :], gap, *after[:on]]) for back, on in reaches]

    def _piece(self, place: int) -> list[str]:
        span = self.tokens[place].span
        own = next((piece.extent for piece in self.clause.pieces if piece.extent.meets(span)), span)
        return [self.tags[at] for at in self.clause.sentence.places_of(own)]

    def _standing(self, place: int) -> str:
        """Whether it is in the request, in the request's sentence, in the background, and beside a number."""
        clause, span = self.clause, self.tokens[place].span
        sentence = next((own.extent for own in clause.sentences if own.extent.meets(span)), span)
        has_a_number = any(tag.startswith("NUM") for tag in self._piece(place))
        signs = clause.is_addressed(span), clause.is_addressed(sentence), clause.is_background(span, self.claimed)
        return "".join("y" if sign else "n" for sign in (*signs, has_a_number))

    def _close_by(self, place: int) -> Iterator[str]:
        run = self._run(place)
        yield from self._neighbours(place, [(0, 0), (1, 0), (2, 0), (0, 1), (0, 2), (1, 1)], with_pointers=True)
        yield from self._neighbours(place, [(1, 0), (2, 0), (1, 1)], with_pointers=False)
        yield f"stands {self._standing(place)}"
        for piece in (own for own in weighed_pieces(self.clause) if own.words.extent.meets(self.tokens[place].span)):
            yield f"{self._standing(place)} aside {sum(piece.aside > chance for chance in _BANDS)}"
        yield f"run {min(len(run), 3)} {place == run[-1]}"
        yield f"named {'X' in self.tags} {'Y' in self.tags}"
        yield f"shape {self.shapes[place]}"

    def _further_off(self, place: int) -> Iterator[str]:
        token, piece = self.tokens[place], self._piece(place)
        typed, opens = self.clause.sentence.quote(token.span), not place or self.tags[place - 1] in ".?!"
        yield from self._neighbours(place, [(3, 0), (2, 1), (1, 2), (0, 3)], with_pointers=False)
        yield from (f"ends {token.text[-length:]}" for length in (2, 3))
        yield f"capitals {typed[:1].isupper() and not opens} {typed.isupper()}"
        yield f"strange words {min(sum(tag in _STRANGE for tag in self.tags), 6)}"
        yield f"of requests {token.text in request_words()}"
        yield f"length {min(len(self.tags) // 5, 5)}"
        yield f"opens {' '.join(piece[:2])}"
        yield f"piece names {'X' in piece} {'Y' in piece} {self._standing(place)}"
        yield from (f"piece has {tag}" for tag in piece)
        yield from (f"elsewhere {tag}" for tag in self.tags if tag not in piece)
        yield from (f"fact {fact}" for fact in self.facts)

    def features(self, place: int) -> dict[str, float]:
        """Those of its kind of word, and those of the word itself, which is paired with the study's own words."""
        token, tag, close = self.tokens[place], self.tags[place], list(self._close_by(place))
        kind = "strange" if tag in _STRANGE else tag if tag in _LOOSELY_NAMED else "plain"
        asked = "+".join(sorted(self.facts & _TELLING))
        of_its_kind = [*close, *(f"{asked}: {feature}" for feature in close), *self._further_off(place)]
        of_itself = ["", f"{asked}:", f"asked {self.clause.is_addressed(token.span)}", *self.names]
        of_itself += self._neighbours(place, [(1, 0)], with_pointers=False)
        of_itself += [f"({dimension})" for dimension in self.clause.dimensions.values()]
        names = [*(f"{kind} {name}" for name in of_its_kind), *(f"={stem(token.text)} {name}" for name in of_itself)]
        return dict.fromkeys(names, 1.0)
