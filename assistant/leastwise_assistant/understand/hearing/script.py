"""What the network is shown: a message's words with what the tagger knows of each, and then the table's headings."""

from collections.abc import Iterator

from leastwise_assistant.understand.hearing.network import Word
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.levels import levels_in
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.words import split

Place = int | Span | None  # a column, some words, or the whole message
_MOST_COLUMNS, _MOST_LEVELS, _MOST_WORDS = 7, 4, 4  # in the table, of a column, and of a name
_FURTHEST = -3  # nearness


class Script:
    """`words` begins with a mark of its own, so the message's word at 0 is at 1."""

    def __init__(self, clause: Clause) -> None:
        self.clause, sentence, study = clause, clause.sentence, clause.study
        named = [*sentence.columns, *(column for column, _ in levels_in(sentence).values())]
        self._columns = list(dict.fromkeys([*study.chosen, *named, *range(len(study.columns))]))[:_MOST_COLUMNS]
        self._spares = sorted(set(self._columns) - set(study.chosen))
        self.words = [Word("[CLS]", frozenset()), *self._message()]
        self.headings: dict[int, range] = {}  # by column, the places of its words
        for column in sorted(self._columns, key=lambda own: (own in self._spares, own == study.y, own)):
            start = len(self.words)
            self.words += self._heading(column)
            self.headings[column] = range(start, len(self.words))

    def _part_of(self, column: int) -> set[str]:
        order = {f"spare {self._spares.index(column)}"} if column in self._spares else set()
        return {self.clause.side(column), *order}

    def _number(self, place: int) -> Iterator[str]:
        clause = self.clause
        yield "number" if place in clause.stated else "implied"
        yield f"likeliest {clause.side(clause.likeliest_column(place))}"
        for column, (placed, evidence) in clause.possible[place].items():
            signs = [f"unit {round(evidence.unit)}", f"near {round(max(evidence.nearness, _FURTHEST))}"]
            signs += ["within"] if not evidence.nearness else []
            signs += ["held"] if clause.rows_holding[place][column] else []
            signs += ["foreign"] if placed.foreign else []
            yield from (f"{clause.side(column)} {sign}" for sign in signs)

    def _message(self) -> Iterator[Word]:
        sentence = self.clause.sentence
        found = [(term, {f"term {term.kind}"}) for term in sentence.terms]
        named = (term for term in sentence.terms if term.kind not in ("level", "formula", "filter"))
        found += [(term, {f"term {term.kind} {term.value}"}) for term in named]
        found += [(span, self._part_of(column)) for span, (column, _) in levels_in(sentence).items()]
        for place, token in enumerate(sentence.tokens):
            if place in self.clause.possible:
                found.append((token.span, set(self._number(place))))
            if token.column is not None:
                found.append((token.span, {"column", *self._part_of(token.column)}))
            if token.rows:
                found.append((token.span, {"row"}))
        for place, word in enumerate(sentence.wording.words):
            signs = {sign for span, own in found if span.start <= place < span.stop for sign in own}
            typed = sentence.wording.quote(place, place + 1)
            yield Word(word, frozenset(signs | ({"capital"} if typed[:1].isupper() else set())))

    def _heading(self, column: int) -> Iterator[Word]:
        variable, signs = self.clause.study.variable(column), {"table", *self._part_of(column)}
        yield Word("[SEP]", frozenset({*signs, f"holds {variable.kind}"}))
        names = [(variable.name, "heading"), *((level, "group") for level in variable.levels[:_MOST_LEVELS])]
        for name, sign in names:
            words = [word for word in split(name.lower()) if word not in "()[]_"]
            yield from (Word(word, frozenset({*signs, sign})) for word in words[:_MOST_WORDS])
