"""What is noticed about a sentence, a number in it, and a number as one variable's. The weights are learnt."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise

from leastwise_assistant.understand.ranking.parses import Parse
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Token
from leastwise_assistant.understand.text.patterns import compiled, pattern
from leastwise_assistant.understand.text.words import general_words, stem
from leastwise_prompts import lookup

Features = dict[str, float]
# The sentence (); an intent's cues (its name); a parse's shape; a token (place,); a token as a column's (place, column)
Aspect = str | tuple[int, ...] | tuple[str, ...]

_WITH_PARTS = {"ask": "ask", "add": "add", "change": "change", "remove": "remove", "without": "remove"}
_WINDOW = 4
_USUAL_FEATURES = 40


def parts(clause: Clause, parse: Parse) -> Iterator[tuple[Aspect, str]]:
    """A parse scores the sum of these: each an aspect, and the set of weights by which its features count."""
    family = _WITH_PARTS.get(parse.intent)
    yield (), parse.intent
    yield parse.intent, "cued"
    if family:
        yield parse.shape, family
    if family and parse.shape[-1] in ("bare", "in hand"):
        yield (), f"{family} {parse.shape[-1]}"
    for place, job, column in parse.uses:
        yield (place,), f"{family} {job}"
        if column is not None:
            # What ties a number to a variable is partly the same, whatever is to be done with it.
            yield from (((place, column), label) for label in ("belongs", f"{family} {job}"))
    used = {use.place for use in parse.uses}
    for place, token in enumerate(clause.sentence.tokens):
        if (token.quantity or token.rows) and place not in used:
            yield (place,), f"{family} idle" if family else "chat idle" if parse.intent == "chat" else "idle"


@lru_cache(maxsize=4096)
def _word(text: str) -> str:
    """Only words that turn up on many subjects are told apart."""
    return stem(text) if text in general_words() else text if text == "CLOCK" or not text[0].isalnum() else "WORD"


def general_form(token: Token) -> str:
    return _word(token.text) if token.tag == token.text else token.tag


@lru_cache(maxsize=4096)
def _class(text: str) -> str | None:
    return next(
        (f"<{name}>" for name in lookup("lexicon.signs.classes") if compiled(f"<{name}>").fullmatch(text)), None
    )


def _pairs(words: Sequence[str]) -> Iterator[str]:
    return (f"{a} {b}" for a, b in pairwise(words))


def _marked(mark: str, words: Iterable[str]) -> list[str]:
    return [f"{mark}:{word}" for word in words]


def _true(facts: Mapping[str, object]) -> list[str]:
    return [name for name, holds in facts.items() if holds]


def _evened(names: Iterable[str]) -> Features:
    """Of a few features each counts for more, and of many for less."""
    distinct = dict.fromkeys(names)
    return dict.fromkeys(distinct, (_USUAL_FEATURES / len(distinct)) ** 0.5)


class Observer:
    """The features of each aspect of one request."""

    def __init__(self, clause: Clause) -> None:
        self.clause, self.tokens = clause, clause.sentence.tokens

    def __call__(self, aspect: Aspect) -> Features:
        match aspect:
            case ():
                return _evened(self._sentence())
            case str(intent):
                return dict.fromkeys(self._cued(intent), 1)
            case (int(place),):
                return dict.fromkeys(self._token(place), 1)
            case (int(place), int(column)):
                return self._as_column(place, column)
        return dict.fromkeys(_marked("shape", map(str, aspect)), 1)

    def _words(self, column: int | None = None) -> list[str]:
        def word(token: Token) -> str:
            is_named = token.column is not None and column is not None
            return ("THIS" if token.column == column else "OTHER") if is_named else general_form(token)

        return [word(token) for token in self.tokens]

    @cached_property
    def _pieces(self) -> list[range]:
        """Each token's stretch between marks of punctuation."""
        stops = [place + 1 for place, token in enumerate(self.tokens) if pattern("pause").fullmatch(token.tag)]
        spans = [range(start, stop) for start, stop in pairwise([0, *stops, len(self.tokens)])]
        return [span for span in spans for _ in span]

    @cached_property
    def _negated(self) -> set[int]:
        negations = [place for place, token in enumerate(self.tokens) if pattern("negation").fullmatch(token.tag)]
        return {later for place in negations for later in range(place + 1, self._pieces[place].stop)}

    @cached_property
    def _cues(self) -> dict[str, dict[str, re.Match[str]]]:
        """A name counts as the ordinary word too: "show the steps" may be about the steps even in a study of steps."""
        sentence = self.clause.sentence
        as_words = " ".join(token.text if token.column is not None else token.tag for token in sentence.tokens)
        texts = dict.fromkeys([sentence.tagged, sentence.tagged if sentence.numbers else as_words])
        found = {
            intent: {n: match for n, cue in cues.items() for text in texts if (match := compiled(cue).search(text))}
            for intent, cues in lookup("lexicon.cues").items()
        }
        return {intent: matches for intent, matches in found.items() if matches}

    def _cued(self, intent: str) -> Iterator[str]:
        """These are the same for every intent, so that a rare one learns from the common ones."""
        if matches := list(self._cues.get(intent, {}).values()):
            rest = matches[0].re.sub("", matches[0].string).split()
            others = sum(word.isalpha() and word.islower() and not pattern("light").fullmatch(word) for word in rest)
            yield from (f"cues {min(len(matches), 2)}", f"rivals {min(len(self._cues) - 1, 2)}")
            yield from (f"other words {min(others.bit_length(), 4)}", f"words {min(len(matches[0][0].split()), 3)}")
            yield from _true({"opens": any(match.start() == 0 for match in matches), "negated": self._negated})

    def _sentence(self) -> Iterator[str]:
        sentence, study, words = self.clause.sentence, self.clause.study, self._words()
        classed = [_class(token.tag) or word for token, word in zip(self.tokens, words, strict=True)]
        yield from ("always", f"length {len(words).bit_length()}", f"numbers {min(len(sentence.numbers), 4)}")
        for line in (words, classed):
            yield from (f"not:{word}" if place in self._negated else word for place, word in enumerate(line))
            yield from _pairs(["^", *line, "$"])
            yield from _marked("opens", (line[span.start] for span in self._pieces))
            yield from _marked("last", (line[place] for span in self._pieces[-1:] for place in span))
        content = [
            word for token, word in zip(self.tokens, classed, strict=True) if not pattern("light").fullmatch(token.tag)
        ]
        yield from _marked("near", [*_pairs(content), *map(" ".join, zip(content, content[2:], strict=False))])
        yield from _marked("sign", filter(sentence.has, lookup("lexicon.signs.patterns")))
        yield from _marked("cue", (f"{intent} {number}" for intent, found in self._cues.items() for number in found))
        # Terms count by their kind alone, so that a new one needs no learning.
        yield from _marked("term", (term.kind for term in sentence.of_kind(*lookup("lexicon.signs.terms"))))
        yield from _true({"names the model": any(t.value == study.model.name for t in sentence.of_kind("model"))})
        named = [token for token in self.tokens if token.column is not None]
        yield from _marked("name", (_word(token.text) for token in named if token.text in general_words()))
        yield from (f"names {self.clause.side(t.column)}" for t in named if t.column is not None)
        yield from _true({"implies a number": any(t.implied for t in self.tokens), "several": len(study.columns) > 2})

    def _context(self, words: list[str], place: int) -> Iterator[str]:
        kept = [at for at, token in enumerate(self.tokens) if not compiled("<rough>").fullmatch(token.tag)]
        before = ["^", "^", *(words[at] for at in kept if at < place)]
        after = [*(words[at] for at in kept if at > place), "$", "$"]
        yield from (f"-1:{before[-1]}", f"+1:{after[0]}", f"-2:{before[-2]}", f"+2:{after[1]}")
        yield from (f"--:{before[-2]} {before[-1]}", f"++:{after[0]} {after[1]}", f"-+:{before[-1]} {after[0]}")
        yield from _marked("before", before[-_WINDOW - 1 :])
        yield from _marked("after", after[:_WINDOW])

    def _token(self, place: int) -> Iterator[str]:
        token, words, piece = self.tokens[place], self._words(), self._pieces[place]
        yield from self._context(words, place)
        yield f"is {words[place]}"
        yield from _marked("beside", (_class(self.tokens[at].tag) or "" for at in piece))
        yield from _marked("previous", words[:place][-1:])
        yield from _true({"in the last clause": piece.stop == len(words), "negated": place in self._negated})
        yield from _true({"in a question": words[piece.stop - 1] == "?"})
        if place in self.clause.possible and (quantity := token.quantity or token.implied):
            if not token.quantity:
                yield from ("implied", f"implied {min(quantity.amount, 2)}")
            evidence = [evidence for _, evidence in self.clause.possible[place].values()]
            yield f"stated {round(max((e.stated for e in evidence), default=-9) / 2)}"
            yield f"unit {max((e.unit for e in evidence), default=-9)}"
            yield f"remoter {self._band(self._nearness(place) - max(map(self._nearness, self.clause.possible)))}"
            yield f"held {any(self.clause.rows_holding[place].values())}"
            yield f"later numbers {min(sum(at > place for at in self.clause.stated), 2)}"
            if not any(map(str.isdigit, token.text)):
                yield f"spelt {_word(token.text) if quantity.amount < 3 else ''}"

    def _nearness(self, place: int) -> float:
        """It only ever counts beside another number's or another column's, since people do ask far outside the data."""
        return max((evidence.nearness for _, evidence in self.clause.possible[place].values()), default=-9)

    def _band(self, nearness: float) -> str:
        if self.clause.study.size < 3:
            return "unknown"
        return str(sum(nearness < -step for step in (0, 0.3, 0.7, 1.2, 2, 3)))

    def _as_column(self, place: int, column: int) -> Features:
        clause, words = self.clause, self._words(column)
        side, line = clause.side(column), [*words[:place], "IT", *words[place + 1 :]]
        content = [w for token, w in zip(self.tokens, line, strict=True) if not pattern("light").fullmatch(token.tag)]
        triples = map(" ".join, zip(["^", *content], content, [*content[1:], "$"], strict=False))
        named = [
            *self._context(words, place),
            *_pairs(["^", *line, "$"]),
            *_marked("near", [*_pairs(content), *triples]),
        ]
        found = [f"is {side}", *(text for text in named if "THIS" in text or "OTHER" in text)]
        found += _marked(side, self._context(self._words(), place))
        wording = _evened(_marked(side, [*self._words(), *_pairs(self._words())]))
        asking = [f"{a} {b}" for a, b in pairwise(self._words()) if a in ("how", "when", "what", "which")]
        for whose in dict.fromkeys(f"{'this' if c == column else 'other'} {d}" for c, d in clause.dimensions.items()):
            found += _marked(whose, asking)
        if place not in clause.possible:
            return dict.fromkeys(found, 1)
        placed, evidence = clause.possible[place][column]
        behind = evidence.nearness - self._nearness(place)
        found += [f"unit {evidence.unit}", f"remoter {self._band(behind)}"]
        has_range = clause.study.size > 2
        found += _true({"inside": has_range and not evidence.nearness, "held": clause.rows_holding[place].get(column)})
        found += _true({"foreign": placed.foreign, "converted": placed.note})
        if known := clause.study.columns[column].known:
            found += _true({"finer": (placed.amount / min(known.grain, Fraction(1))).denominator > 1})
        measures = {"unit": evidence.unit, "beside": evidence.beside, "asked": evidence.asked}
        measures["nearness"] = 3 * behind if has_range else 0
        halved = {name: value / 2 for name, value in (wording | measures).items() if value}
        return dict.fromkeys(found, 1) | halved
