"""What is noticed about a sentence, a number in it, and a number as one variable's. The weights are learnt."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise

from leastwise_assistant.understand.parses import Parse
from leastwise_assistant.understand.request import Request
from leastwise_assistant.understand.sentence import Token
from leastwise_assistant.understand.settings import named_terms
from leastwise_assistant.understand.words import compiled, general_words, pattern, stem
from leastwise_prompts import lookup

Features = dict[str, float]
# The sentence (); an intent's cues (its name); a parse's shape; a token (place,); a token as a column's (place, column)
View = str | tuple[int, ...] | tuple[str, ...]

_WITH_PARTS = {"ask": "ask", "add": "add", "change": "change", "remove": "remove", "without": "remove"}
_WINDOW = 4
_USUAL_FEATURES = 40


def parts(request: Request, parse: Parse) -> Iterator[tuple[View, str]]:
    """A parse scores the sum of these: each a view, and the set of weights by which its features count."""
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
    for place, token in enumerate(request.sentence.tokens):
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
        (f"<{name}>" for name in lookup("language.signs.classes") if compiled(f"<{name}>").fullmatch(text)), None
    )


def _pairs(words: Sequence[str]) -> Iterator[str]:
    return (f"{a} {b}" for a, b in pairwise(words))


def _marked(mark: str, words: Iterable[str]) -> list[str]:
    return [f"{mark}:{word}" for word in words]


def _evened(names: Iterable[str]) -> Features:
    """Of a few features each counts for more, and of many for less."""
    distinct = dict.fromkeys(names)
    return dict.fromkeys(distinct, (_USUAL_FEATURES / len(distinct)) ** 0.5)


class Observer:
    """The features of each view of one request."""

    def __init__(self, request: Request) -> None:
        self.request, self.tokens = request, request.sentence.tokens

    def __call__(self, view: View) -> Features:
        match view:
            case ():
                return _evened(self._sentence())
            case str(intent):
                return dict.fromkeys(self._cued(intent), 1)
            case (int(place),):
                return dict.fromkeys(self._token(place), 1)
            case (int(place), int(column)):
                return self._as_column(place, column)
        return dict.fromkeys(_marked("shape", map(str, view)), 1)

    def _words(self, column: int | None = None) -> list[str]:
        def word(token: Token) -> str:
            is_named = token.column is not None and column is not None
            return ("THIS" if token.column == column else "OTHER") if is_named else general_form(token)

        return [word(token) for token in self.tokens]

    @cached_property
    def _clauses(self) -> list[range]:
        """Each token's stretch between marks of punctuation."""
        stops = [place + 1 for place, token in enumerate(self.tokens) if pattern("pause").fullmatch(token.tag)]
        spans = [range(start, stop) for start, stop in pairwise([0, *stops, len(self.tokens)])]
        return [span for span in spans for _ in span]

    @cached_property
    def _negated(self) -> set[int]:
        negations = [place for place, token in enumerate(self.tokens) if pattern("negation").fullmatch(token.tag)]
        return {later for place in negations for later in range(place + 1, self._clauses[place].stop)}

    @cached_property
    def _cues(self) -> dict[str, dict[int, re.Match[str]]]:
        """A name counts as the ordinary word too: "show the steps" may be about the steps even in a study of steps."""
        sentence = self.request.sentence
        texts = dict.fromkeys([sentence.tagged, sentence.tagged if sentence.numbers else sentence.text])
        found = {
            intent: {n: match for n, cue in enumerate(cues) for text in texts if (match := compiled(cue).search(text))}
            for intent, cues in lookup("cues").items()
        }
        return {intent: matches for intent, matches in found.items() if matches}

    def _cued(self, intent: str) -> Iterator[str]:
        """These are the same for every intent, so that a rare one learns from the common ones."""
        if matches := list(self._cues.get(intent, {}).values()):
            rest = matches[0].re.sub("", matches[0].string).split()
            others = sum(word.isalpha() and word.islower() and not pattern("light").fullmatch(word) for word in rest)
            yield from (f"cues {min(len(matches), 2)}", f"rivals {min(len(self._cues) - 1, 2)}")
            yield from (f"other words {min(others.bit_length(), 4)}", f"words {min(len(matches[0][0].split()), 3)}")
            yield from ["opens"] * any(match.start() == 0 for match in matches) + ["negated"] * bool(self._negated)

    def _sentence(self) -> Iterator[str]:
        sentence, study, words = self.request.sentence, self.request.study, self._words()
        classed = [_class(token.tag) or word for token, word in zip(self.tokens, words, strict=True)]
        yield from ("always", f"length {len(words).bit_length()}", f"numbers {min(len(sentence.numbers), 4)}")
        for line in (words, classed):
            yield from (f"not:{word}" if place in self._negated else word for place, word in enumerate(line))
            yield from _pairs(["^", *line, "$"])
            yield from _marked("opens", (line[span.start] for span in self._clauses))
            yield from _marked("last", (line[place] for span in self._clauses[-1:] for place in span))
        content = [
            word for token, word in zip(self.tokens, classed, strict=True) if not pattern("light").fullmatch(token.tag)
        ]
        yield from _marked("near", [*_pairs(content), *map(" ".join, zip(content, content[2:], strict=False))])
        yield from _marked("sign", filter(sentence.has, lookup("language.signs.patterns")))
        yield from _marked("cue", (f"{intent} {number}" for intent, found in self._cues.items() for number in found))
        yield from _marked(
            "model", (key for key, p in lookup("language.models").items() if compiled(p).search(sentence.text))
        )
        yield from ["names a term"] * bool(named_terms(sentence))
        named = [token for token in self.tokens if token.column is not None]
        yield from _marked("name", (_word(token.text) for token in named if token.text in general_words()))
        yield from (f"names {self.request.side(t.column)}" for t in named if t.column is not None)
        yield from ["implies a number"] * any(token.implied for token in self.tokens)
        yield from ["several"] * (len(study.columns) > 2)

    def _context(self, words: list[str], place: int) -> Iterator[str]:
        kept = [at for at, token in enumerate(self.tokens) if not compiled("<rough>").fullmatch(token.tag)]
        before = ["^", "^", *(words[at] for at in kept if at < place)]
        after = [*(words[at] for at in kept if at > place), "$", "$"]
        yield from (f"-1:{before[-1]}", f"+1:{after[0]}", f"-2:{before[-2]}", f"+2:{after[1]}")
        yield from (f"--:{before[-2]} {before[-1]}", f"++:{after[0]} {after[1]}", f"-+:{before[-1]} {after[0]}")
        yield from _marked("before", before[-_WINDOW - 1 :])
        yield from _marked("after", after[:_WINDOW])

    def _token(self, place: int) -> Iterator[str]:
        token, words, clause = self.tokens[place], self._words(), self._clauses[place]
        yield from self._context(words, place)
        yield f"is {words[place]}"
        yield from _marked("beside", (_class(self.tokens[at].tag) or "" for at in clause))
        yield from _marked("previous", words[:place][-1:])
        yield from ["in the last clause"] * (clause.stop == len(words)) + ["negated"] * (place in self._negated)
        yield from ["in a question"] * (words[clause.stop - 1] == "?")
        if place in self.request.placings and (quantity := token.quantity or token.implied):
            yield from ["implied", f"implied {min(quantity.amount, 2)}"] * (not token.quantity)
            evidence = [evidence for _, evidence in self.request.placings[place].values()]
            yield f"stated {round(max((e.stated for e in evidence), default=-9) / 2)}"
            yield f"unit {max((e.unit for e in evidence), default=-9)}"
            yield f"remoter {self._band(self._nearness(place) - max(map(self._nearness, self.request.placings)))}"
            yield f"held {any(self.request.holders[place].values())}"
            yield f"later numbers {min(sum(at > place for at in self.request.options), 2)}"
            if not any(map(str.isdigit, token.text)):
                yield f"spelt {_word(token.text) if quantity.amount < 3 else ''}"

    def _nearness(self, place: int) -> float:
        """It only ever counts beside another number's or another column's, since people do ask far outside the data."""
        return max((evidence.nearness for _, evidence in self.request.placings[place].values()), default=-9)

    def _band(self, nearness: float) -> str:
        if self.request.study.size < 3:
            return "unknown"
        return str(sum(nearness < -step for step in (0, 0.3, 0.7, 1.2, 2, 3)))

    def _as_column(self, place: int, column: int) -> Features:
        request, words = self.request, self._words(column)
        side, line = request.side(column), [*words[:place], "IT", *words[place + 1 :]]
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
        for whose in dict.fromkeys(f"{'this' if c == column else 'other'} {d}" for c, d in request.dimensions.items()):
            found += _marked(whose, asking)
        if place not in request.placings:
            return dict.fromkeys(found, 1)
        placed, evidence = request.placings[place][column]
        behind = evidence.nearness - self._nearness(place)
        found += [f"unit {evidence.unit}", f"remoter {self._band(behind)}"]
        found += ["inside"] * (not evidence.nearness and request.study.size > 2)
        found += ["foreign"] * bool(placed.foreign) + ["converted"] * bool(placed.note)
        found += ["held"] * bool(request.holders[place].get(column))
        if known := request.study.columns[column].known:
            found += ["finer"] * ((placed.amount / min(known.grain, Fraction(1))).denominator > 1)
        measures = {"unit": evidence.unit, "beside": evidence.beside, "asked": evidence.asked}
        measures["nearness"] = 3 * behind * (request.study.size > 2)
        halved = {name: value / 2 for name, value in (wording | measures).items() if value}
        return dict.fromkeys(found, 1) | halved
