"""An exercise's story and its parts, once the data has been taken out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from leastwise_assistant.commands import Context, Part, Reading, Then
from leastwise_assistant.commands.exercises import SetScene
from leastwise_assistant.study import Study
from leastwise_assistant.understand.frames.figures.mentions import mentions_in, sorted_out
from leastwise_assistant.understand.reading.deciding import modifiers_of
from leastwise_assistant.understand.spans.clause import LONGEST_REQUEST, Clause
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.tagging import tag
from leastwise_assistant.understand.text.labels import Labelled, first_label, labelled_parts
from leastwise_assistant.understand.text.lines import equations_in
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_assistant.understand.text.words import plain, split, stem

GAP = "\ue000"  # stands where the data was
_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\b[a-z]\.[a-z]\.)(?<!\bvs\.)[ \t]+(?=[^\d\s]|\d+%)")
_CODED_VALUE = re.compile(r"\b(?:when|for|at|if) [xt] ?= ?(\d{1,3})\b(?![.,]\d)")
_SOMEBODYS_LINE = re.compile(r"\b([A-Z][a-z]+)['’]s (?:line|model|equation)\b")
_YEAR = re.compile(r"\b(?:in|for|by) (?:the year )?((?:19|20)\d\d)\b")
_BLANK = Study()


@dataclass(frozen=True)
class Questions:
    story: str
    parts: Sequence[Labelled]
    rules: Sequence[str] = ()  # "Round all answers to two places", which holds for every part
    is_coded: bool = False  # whether x already counts from the year that a coding names

    @property
    def reading(self) -> Reading:
        """Each part is understood in its turn, once the study has the data."""
        return tuple(Part((Then(self._in_full(place)),), part.label) for place, part in enumerate(self.parts))

    @property
    def scene(self) -> SetScene:
        return SetScene(frozenset(stem(word) for word in split(plain(self.story)) if word.isalpha()))

    def _in_full(self, place: int) -> str:
        text = " ".join(self.parts[place].text.replace(GAP, " ").split()).strip(" ,;:")
        text, rules = _SOMEBODYS_LINE.sub(self._their_line, text), list(self.rules)
        if pattern("the_belief").search(text.lower()) and not pattern("a_belief").search(text.lower()):
            rules += [line for line in self.story.split("\n") if pattern("a_belief").search(line.lower())][:1]
        if self.is_coded:
            text = _in_code(text, self._coding_before(place, "states_a_coding"))
        elif coding := self._coding_before(place, "a_coding"):
            text = _in_years(text, coding)
            rules += [coding] if _is_of_the_equation(text) else []
        return " ".join([text if text.endswith((".", "?", ")")) or not rules else f"{text}.", *rules])

    def _their_line(self, owner: re.Match[str]) -> str:
        """ "Jack's line" is the one in the sentence that tells of Jack."""
        told = (line for line in self.story.split("\n") if owner[1] in line)
        lines = (line[own.start : own.end] for line in told for own in equations_in(line) if own.line)
        return next((f"the line {line}" for line in lines), owner[0])

    def _coding_before(self, place: int, form: str) -> str:
        """ "Let t be the years since 2016" holds from the story, or the part, that says it."""
        earlier = (own for part in self.parts[:place] for own in _SENTENCE_END.split(part.text))
        lines = [*self.story.split("\n"), *earlier]
        return next((line for line in reversed(lines) if tag(line[:LONGEST_REQUEST], _BLANK).has(form)), "")


def _is_of_the_equation(text: str) -> bool:
    """A coding bears on that, and on no prediction for a year."""
    part = tag(text[:LONGEST_REQUEST], _BLANK)
    figures = {mention.figure for mention in sorted_out(part, mentions_in(part))[0]}
    return not (figures.isdisjoint({"equation", "intercept"}) or part.has("coded_from"))


def _in_years(text: str, coding: str) -> str:
    """With each coded value, as in "when x = 15", as the year that it stands for."""
    start = re.search(r"\d{4}", coding)
    return _CODED_VALUE.sub(lambda found: f"in {int(start[0]) + int(found[1])}", text) if start else text


def _in_code(text: str, coding: str) -> str:
    """With each year as its coded value."""
    start = re.search(r"(?:since|after) (\d{4})", coding)
    return _YEAR.sub(lambda found: f"at x = {int(found[1]) - int(start[1])}", text) if start else text


def without(text: str, spans: Sequence[tuple[int, int]]) -> str:
    kept, done = [], 0
    for start, end in sorted(spans):
        kept += [text[done:start], GAP] if start >= done else []
        done = max(done, end)
    return "".join([*kept, text[done:]])


def _is_a_rule(text: str, sentence: Sentence) -> bool:
    modifiers = modifiers_of(Clause(text, sentence, _BLANK, Context()))
    rest = sentence.without([span for modifier in modifiers for span in modifier.claimed])
    return bool(modifiers) and not sentence.of_kind("model") and bool(pattern("only_a_rule").fullmatch(rest.tagged))


def _asks(sentence: Sentence, follows_data: bool) -> bool:
    """Before the data, an order such as "consider these points" is only part of the story."""
    names_a_task = bool(mentions_in(sentence) or sentence.of_kind("model", "chart", "formula")) or sentence.has(
        "a_task"
    )
    if sentence.has("sets_the_scene"):
        return False
    if sentence.has("request_form"):
        return follows_data or names_a_task or sentence.tagged.endswith("?")
    return follows_data and names_a_task and not sentence.has("a_finite_verb")


def _sentences(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each with the number of its line, and whether it ends after all the data."""
    last_gap, offset = text.rfind(GAP), 0
    for number, line in enumerate(text.split("\n")):
        for piece in _SENTENCE_END.split(line):
            offset = text.index(piece, offset)
            if re.search(r"\w", piece):
                words = " ".join(piece.replace(GAP, " ").split()).strip("|,;: ").removeprefix("- ").lstrip("•* ")
                yield number, words, offset + len(piece.rstrip(f"{GAP} .,;)")) > last_gap >= 0
            offset += len(piece)


def _unlabelled(text: str, is_a_stem: bool = False) -> Questions:
    """The sentences of a line stay together. One that gives a value belongs to the question after it."""
    story, rules, waiting = list[str](), list[str](), list[str]()
    lines: list[tuple[int, str]] = []
    for line, own, follows_data in _sentences(text):
        sentence = tag(own[:LONGEST_REQUEST], _BLANK)
        goes_on = bool(lines) and lines[-1][0] == line and len(lines[-1][1]) + len(own) < LONGEST_REQUEST / 2
        is_a_rule = _is_a_rule(own, sentence)
        if (asks := not is_a_rule and _asks(sentence, follows_data and not is_a_stem)) or (is_a_rule and goes_on):
            words = " ".join([*waiting, own])
            lines.append((line, f"{lines.pop()[1]} {words}" if goes_on else words))
            waiting = [] if asks else waiting
        elif is_a_rule:
            rules.append(own)
        elif (follows_data or lines) and sentence.numbers and not is_a_stem:
            waiting.append(own)
        else:
            story.append(own)
    if lines and waiting:  # "… Give t and p. Use μ = 3."
        lines.append((0, " ".join([lines.pop()[1], *waiting])))
        waiting = []
    return Questions("\n".join([*story, *waiting]), [first_label(words) for _, words in lines], rules)


def questions_in(text: str) -> Questions:
    stem, parts = labelled_parts(text)
    if not parts:
        return _unlabelled(text)
    opening = _unlabelled(stem, is_a_stem=True)
    # "Find (a) the slope and (b) r": an unfinished sentence opens each part.
    lead = opening.parts[-1].text if opening.parts and not stem.endswith((".", "?", "!", GAP, ")")) else ""
    tails = _unlabelled(parts[-1].text.partition("\n")[2])
    if tails.rules and not tails.parts:
        parts[-1] = parts[-1]._replace(text=parts[-1].text.partition("\n")[0])
    own = [Labelled(part.label, f"{lead} {part.text}".strip()) for part in parts]
    rules = [*opening.rules, *(() if tails.parts else tails.rules)]
    # A question ahead of the labelled parts only says what they are about.
    orders = [part for part in (opening.parts[:-1] if lead else opening.parts) if not part.text.endswith("?")]
    return replace(opening, parts=[*orders, *own], rules=rules)
