"""A sentence as tokens: words, quantities, rows, and mentions of the study's variables."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from leastwise.data.dates import DateOrder, Moment, read_moment, to_datetime
from leastwise.data.units import find_unit
from leastwise_assistant.study import Study
from leastwise_assistant.understand.quantities import Quantity, read_quantity
from leastwise_assistant.understand.words import compiled, is_slip, pattern, plain, respelt, split, stem, vocabulary
from leastwise_prompts import lookup

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY, _TIME = r"\d\d?(?:st|nd|rd|th)?", r"(?:(?:t| | at )\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)?"
MOMENT = re.compile(
    rf"\b(?:(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|{_DAY}[- ](?:of )?{_MONTH},?[- ]\d{{4}}"
    rf"|{_MONTH} {_DAY},? \d{{4}}){_TIME}"
    rf"|{_MONTH}[- ](?:of )?(?:19|20)\d\d|(?:19|20)\d\d-[01]\d|{_MONTH})(?!\w)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Token:
    text: str
    quantity: Quantity | None = None
    column: int | None = None
    row: int | None = None
    partial: bool = False  # one word of a longer name, or a word like it

    @property
    def tag(self) -> str:
        return (
            "NUM"
            if self.quantity
            else "VAR"
            if self.column is not None
            else "ROW"
            if self.row is not None
            else self.text
        )


@dataclass(frozen=True)
class Sentence:
    tokens: Sequence[Token]

    @cached_property
    def tagged(self) -> str:
        return " ".join(token.tag for token in self.tokens)

    @cached_property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens)

    @cached_property
    def numbers(self) -> dict[int, Quantity]:
        return {place: token.quantity for place, token in enumerate(self.tokens) if token.quantity}

    @property
    def rows(self) -> list[int]:
        return [token.row for token in self.tokens if token.row is not None]

    @property
    def columns(self) -> list[int]:
        return list(dict.fromkeys(token.column for token in self.tokens if token.column is not None))

    def has(self, name: str) -> bool:
        return bool(pattern(name).search(self.tagged))

    def clauses(self, breaks: str) -> list["Sentence"]:
        """Cut at each token that the named pattern finds with IT before it."""
        tags = self.tagged.split(" ")
        joints = (place for place, tag in enumerate(tags) if pattern("joint").fullmatch(tag))
        cuts = [place for place in joints if pattern(breaks).search(" ".join([*tags[:place], "IT", *tags[place:]]))]
        parts = (self.tokens[start + 1 : stop + 1] for start, stop in pairwise([-1, *cuts, len(tags)]))
        kept = (
            tokens[:-1] if tokens and tokens[-1].tag != "?" and pattern("joint").fullmatch(tokens[-1].tag) else tokens
            for tokens in parts
        )
        return [Sentence(tokens) for tokens in kept if any(token.tag[0].isalnum() for token in tokens)]

    def around(self, place: int, column: int | None = None) -> str:
        """The tags, with IT at this place; given a column, with THIS for its mentions and OTHER for the rest."""

        def tag(token: Token) -> str:
            return (
                token.tag if token.column is None or column is None else "THIS" if token.column == column else "OTHER"
            )

        return " ".join("IT" if at == place else tag(token) for at, token in enumerate(self.tokens))


def tag(text: str, study: Study) -> Sentence:
    names = _Names(study)
    dated = not study.size or any(series.variable.kind != "number" for series in study.columns)
    words, moments = _words(_with_years(plain(text), study), dated, date_order(study))
    words = [word if names.knows(word) else respelt(word) for word in words]
    tokens: list[Token] = []
    place = 0
    while place < len(words):
        if moment := moments.get(place):
            found, after = [Token(words[place], Quantity(moment.value("dmy"), moment=moment))], place + 1
        else:
            found, after = (
                names.whole(words, place)
                or _rows(words, place, study.size, names)
                or _number(words, place, names)
                or (
                    [Token(words[place], column=names.part(words[place], "".join(words[:place][-1:])), partial=True)],
                    place + 1,
                )
            )
        if found[0].text == "one" and any(token.quantity for token in tokens[-2:]) and tokens[-1].tag in ("NUM", "VAR"):
            found = [Token("one")]
        if found[0].column is not None and tokens and tokens[-1].column == found[0].column:
            found = [Token(f"{tokens.pop().text} {found[0].text}", column=found[0].column)]
        tokens, place = tokens + found, after
    return Sentence(tokens)


def date_order(study: Study) -> DateOrder | None:
    return next((series.variable.date_order for series in study.columns if series.variable.date_order), None)


def _with_years(text: str, study: Study) -> str:
    """Among dates, "3 March" is in the data's last year."""
    dates = [series.known for series in study.columns if series.variable.kind == "date" and series.known]
    if not dates or not (last := to_datetime(dates[0].high)):
        return text
    yearless = rf"(?<![-/.\d])\b(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})\b(?![-/:]|[.,]? ?\d{{4}})"
    return re.sub(yearless, lambda found: dated if read_moment(dated := f"{found[0]} {last.year}") else found[0], text)


def _words(text: str, dated: bool, order: DateOrder | None) -> tuple[list[str], dict[int, Moment]]:
    words: list[str] = []
    moments, start = {}, 0
    for found in MOMENT.finditer(text) if dated else ():
        if (moment := read_moment(found[0])) and not pattern("may_as_verb").match(text, found.start()):
            words += _listed(split(text[start : found.start()]))
            moments[len(words)], start = moment.settled(order), found.end()
            words.append(found[0])
    return words + _listed(split(text[start:])), moments


def _listed(words: list[str]) -> list[str]:
    """In a sentence, 7,99 is two numbers, while 7,990 is one."""
    grouped = re.compile(r"\D*\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?")
    return [part for word in words for part in ([word] if grouped.fullmatch(word) else re.split("(,)", word)) if part]


class _Names:
    """Finds the variables in a sentence: by whole name, by one word of it, by its unit, or as x and y."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.phrases = {tuple(split(plain(series.variable.label))): place for place, series in enumerate(study.columns)}
        if study.has_roles:
            self.phrases = {("x",): study.xs[0], ("y",): study.chosen[-1]} | self.phrases
        self.words = [(word, place) for phrase, place in self.phrases.items() for word in phrase if word.isalpha()]

    def knows(self, word: str) -> bool:
        return any(
            word == known or is_slip(word, known, leniency=2)
            for known, _ in self.words
            if word not in vocabulary() or word == known
        )

    def whole(self, words: list[str], place: int) -> tuple[list[Token], int] | None:
        for phrase in sorted(self.phrases, key=len, reverse=True):
            if (
                phrase
                and tuple(words[place : place + len(phrase)]) == phrase
                and not phrase[0].isdigit() * (len(phrase) == 1)
            ):
                return [Token(" ".join(phrase), column=self.phrases[phrase])], place + len(phrase)
        return None

    def own_unit(self, words: list[str], place: int) -> tuple[list[Token], int] | None:
        """A unit that only a name's brackets tell of, such as mg/L, stands for that variable."""
        for column in self.study.chosen:
            measure = self.study.variable(column).measure
            phrase = [] if measure.unit else split(plain(measure.text))
            if phrase and list(map(stem, words[place : place + len(phrase)])) == list(map(stem, phrase)):
                return [Token(" ".join(phrase), column=column)], place + len(phrase)
        return None

    def part(self, word: str, previous: str = "") -> int | None:
        is_command = pattern("command_word").fullmatch(word) and not pattern("before_a_name").fullmatch(previous)
        is_a_time = previous in ("next", "last", "this") and find_unit(word)
        if not word.isalpha() or is_command or is_a_time or pattern("never_a_name").fullmatch(word):
            return None
        for matches in (_same_stem, _alike, _related):
            if columns := {place for known, place in self.words if matches(word, known)}:
                chosen = columns & set(self.study.chosen) or columns
                return chosen.pop() if len(chosen) == 1 else None
        unit = find_unit(word) if len(word) > 1 else None
        measured = [
            p
            for p in self.study.chosen
            if unit and (own := self.study.variable(p).unit) and own.dimension == unit.dimension
        ]
        exact = [place for place in measured if self.study.variable(place).unit == unit] or measured
        return exact[0] if len(exact) == 1 else None


def _same_stem(word: str, known: str) -> bool:
    return stem(word) == stem(known) and not pattern("never_a_name").fullmatch(known)


def _alike(word: str, known: str) -> bool:
    """A slip, a shortening such as "temp", or a longer form."""
    if word in vocabulary():
        return False
    short, long = sorted((stem(word), stem(known)), key=len)
    return (
        is_slip(word, known, leniency=2)
        or (len(short) >= 4 and short in long)
        or (len(word) >= 3 and known.startswith(word.rstrip("s")))
    )


def _related(word: str, known: str) -> bool:
    return any({stem(word), stem(known)} <= set(map(stem, group.split())) for group in lookup("language.related"))


def _number(words: list[str], place: int, names: _Names) -> tuple[list[Token], int] | None:
    if not (found := read_quantity(words, place)):
        return None
    quantity, after = found
    if words[place:after] == ["one"]:
        neighbours = [*words[max(place - 1, 0) : place], "one", *words[after : after + 1]]
        named = any(names.part(word) is not None for word in neighbours) and not pattern("one_of_them").search(
            " ".join(neighbours)
        )
        if pattern("never_one").search(" ".join(neighbours)) or not (
            named or pattern("one_as_number").search(" ".join(neighbours))
        ):
            return None
    text = " ".join(words[place:after])
    about_time = any(re.search("time|hour", word) for word, _ in names.words)
    if (clock := pattern("clock").match(" ".join(words[after : after + 3]))) and not about_time:
        return [Token("CLOCK")], after + len(clock[0].split())
    for start in range(place + 1, after + 1):
        if (measured := names.own_unit(words, start)) and measured[1] >= after + (quantity.unit is not None):
            return [Token(text, replace(quantity, unit=None) if start < after else quantity), *measured[0]], measured[1]
    tokens = [Token(text, quantity)]
    # In "5 hours" the unit can also be the start of a name.
    if quantity.unit and (named_as := names.whole(words, after - 1)):
        return tokens + named_as[0], named_as[1]
    return tokens, after


def _ordinal(words: list[str], place: int) -> tuple[int, int] | None:
    if words[place] in (ordinals := lookup("language.ordinals")):
        return ordinals[words[place]], place + 1
    if words[place].isdecimal() and words[place + 1 : place + 2] in (["st"], ["nd"], ["rd"], ["th"]):
        return int(words[place][:9]), place + 2
    return None


def _count(words: list[str], place: int) -> int | None:
    word = words[place] if place < len(words) else ""
    return int(word[:9]) if word.isdecimal() else lookup("language.numbers").get(word)


def _rows(words: list[str], place: int, size: int, names: _Names) -> tuple[list[Token], int] | None:
    """ "row 3", "rows 2 to 4", "the third one", "the last two", "second to last"."""
    numbers: list[int] = []
    rest = " ".join(words[place:][:8])
    if found := pattern("last").match(rest):
        after = place + len(found[0].split())
        if after < len(words) and find_unit(words[after]) and names.part(words[after]) is None:
            return None
        numbers = [size - bool(found["before"])]
        if (
            (count := _count(words, after))
            and 1 < count <= size
            and pattern("counted_rows").match(" ".join(words[after + 1 :]))
        ):
            numbers, after = list(range(size - count + 1, size + 1)), after + 1
    elif ordinal := _ordinal(words, place):
        number, after = ordinal
        following = words[after] if after < len(words) else ""
        is_time = (unit := find_unit(following)) and unit.dimension == "time"
        if (is_time or number > size) and names.part(following) is not None:
            return [Token(" ".join(words[place:after]), Quantity(Fraction(number), unit if is_time else None))], after
        if (0 < size < number and not compiled("<row_noun>|ones?|degree|order|-").fullmatch(following)) or not pattern(
            "ordinal_row"
        ).search(" ".join([*words[:place][-1:], "IT", following])):
            return [Token("".join(words[place:after]))], after
        numbers = [number]
        if (
            number == 1
            and (count := _count(words, after))
            and 1 < count <= size
            and pattern("counted_rows").match(" ".join(words[after + 1 :]))
        ):
            numbers, after = list(range(1, count + 1)), after + 1
    elif (found := pattern("row_number").match(rest)) and not pattern("new_row").search(" ".join(words[: place + 1])):
        numbers, after = _row_list(words, place + len(found[0].split()), size, plural=words[place].endswith("s"))
        if numbers and numbers[0] > size and not pattern("surely_a_row").match(rest):
            return None
    if not numbers:
        return None
    after += after < len(words) and bool(compiled("<row_noun>|ones?").fullmatch(words[after]))
    text = " ".join(words[place:after])
    return [Token(text, row=number - 1) for number in numbers], after


def _row_list(words: list[str], place: int, size: int, plural: bool) -> tuple[list[int], int]:
    if (first := _count(words, place)) is None:
        return [], place
    numbers, place = [first], place + 1
    while (later := _count(words, place + 1)) is not None:
        ends_sentence = place + 2 >= len(words) and later <= size
        if words[place] in ("to", "through", "-") and plural:
            numbers += range(numbers[-1] + 1, min(later, size + 1) + 1)
        elif words[place] in (",", "and", "&") and (plural or (ends_sentence and words[place] != ",")):
            numbers.append(later)
        else:
            break
        place += 2
    return numbers, place
