"""Finding the study's variables in a sentence."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from leastwise.data.units import find_unit
from leastwise.data.variable import Variable
from leastwise_assistant.study import Study
from leastwise_assistant.understand.spans.levels import words_of_levels
from leastwise_assistant.understand.spans.lexicon import lexicon
from leastwise_assistant.understand.spans.sentence import Token
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.patterns import pattern, word_list
from leastwise_assistant.understand.text.words import is_slip, plain, split, stem, vocabulary
from leastwise_prompts import lookup


class Names:
    """A variable may go by its whole name, one word of it, its unit, or x and y."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.phrases = {tuple(split(plain(series.variable.label))): place for place, series in enumerate(study.columns)}
        for phrase, place in list(self.phrases.items()):
            self.phrases.setdefault(tuple(word for word in phrase if word not in "._"), place)  # Petal.Width
            if len(phrase) > 2 and phrase[1].isdigit():  # "Paper 1" is short for "Paper 1 mark"
                self.phrases.setdefault(phrase[:2], place)
            if (initials := _initials(phrase)) and place in study.chosen:
                self.phrases.setdefault((initials,), place)
        if study.has_roles:
            self.phrases = {("x",): study.xs[0], ("y",): study.chosen[-1]} | self.phrases
        self.words = [(word, place) for phrase, place in self.phrases.items() for word in phrase if word[0].isalpha()]

    @cached_property
    def unit_words(self) -> set[str]:
        return {word for variable in self.study.variables for word in split(variable.unit_text.lower())}

    def for_symbols(self, text: str) -> str:
        """With the customary letters of the laboratory, such as T for a period, as the names that they stand for."""
        labels = [self.study.variable(column).label for column in self.study.chosen]
        for symbol, names in lookup("lexicon.symbols").items():
            meant = [label for label in labels if label.lower() in names.split()]
            if len(meant) == 1:
                text = re.sub(symbol, meant[0], text)
        # Only their capitals tell these from an article and a thousand.
        dimensions = {variable.unit.dimension for variable in self.study.variables if variable.unit}
        if "current" in dimensions:
            text = re.sub(r"(?<=\d) ?A\b", " amps", text)
        if "temperature" in dimensions:
            text = re.sub(r"(?<=\d) K\b", " kelvin", text)
        return text

    def knows(self, word: str) -> bool:
        return any(
            word == known or is_slip(word, known, leniency=2)
            for known, _ in self.words
            if word not in vocabulary() or word == known
        )

    def is_in_a_level(self, word: str) -> bool:
        return any(word in words_of_levels(variable.levels) for variable in self.study.variables)

    def whole(self, words: list[str], place: int) -> tuple[list[Token], int] | None:
        for phrase in sorted(self.phrases, key=len, reverse=True):
            is_a_number = len(phrase) == 1 and phrase[0].isdigit()
            said = tuple(words[place : place + len(phrase)])
            is_plural = len(phrase) > 1 and said == (*phrase[:-1], f"{phrase[-1]}s")
            if phrase and (said == phrase or is_plural) and not is_a_number:
                return [Token(" ".join(phrase), column=self.phrases[phrase])], place + len(phrase)
        return None

    def apart_from_power(self, word: str) -> list[str]:
        """ "wt²" is a name and its power."""
        is_raised = word[-1] in "²³" and len(word) > 2 and self.knows(word[:-1]) and not self.knows(word)
        return [word[:-1], word[-1]] if is_raised else [word]

    def apart_from_non(self, word: str) -> list[str]:
        """A "nonsmoker" is no smoker, nor is an "unboxed" set boxed, unless a name or a level is spelt so."""
        rest = re.sub(r"^(?:non|un(?=\w+ed$))", "", word)
        is_its_own_word = word in dict(self.words) or (word in vocabulary() and rest not in dict(self.words))
        if rest == word or len(rest) < 4 or is_its_own_word or self.part(rest) is None:
            return [word]
        levels = (level.lower() for variable in self.study.variables for level in variable.levels)
        return [word] if word.removesuffix("s") in levels else ["non", "-", rest]

    def with_times_signs(self, words: list[str]) -> list[str]:
        """The x of "dose x sex" is no column."""
        named = [word not in ("x", "y") and word in dict(self.words) for word in ["", *words, ""]]
        return ["×" if word == "x" and named[at] and named[at + 2] else word for at, word in enumerate(words)]

    def include(self, words: Sequence[str], term: Span) -> bool:
        """Whether a term is part of a name, as in a study of "power" or of "mean depth"."""
        is_a_letter = len(words[term.start]) == 1 and words[term.start] in dict(self.words)  # T, in "period T"
        is_a_unit = words[term.start] in self.unit_words and len(words[term.start]) > 1  # ha, in "kg/ha"
        # "Maximum", in a study of "max heart rate".
        is_spelt_out = term.kind == "hint" and any(
            len(own) > 2 and words[term.start].startswith(own) for own, _ in self.words
        )
        is_initial = term.length == 1 and (
            is_a_letter or is_a_unit or is_spelt_out or self.symbol(list(words), term.start)
        )
        measures_a_number = is_a_unit and term.start > 0 and words[term.start - 1][-1].isdigit()  # "50 ha:"
        counts_a_column = words[term.start] == "number" and words[term.stop - 1] in dict(self.words)
        return bool(is_initial or measures_a_number or counts_a_column) or any(
            tuple(words[start : start + len(phrase)]) == phrase
            for phrase in self.phrases
            for start in range(max(term.stop - len(phrase), 0), term.start + 1)
        )

    def own_unit(self, words: list[str], place: int) -> tuple[list[Token], int] | None:
        """A unit that only a name's brackets tell of, such as mg/L, stands for that variable."""
        for column in self.study.chosen:
            measure = self.study.variable(column).measure
            phrase = [] if find_unit(measure.text.lower()) else split(plain(measure.text))
            if phrase and list(map(stem, words[place : place + len(phrase)])) == list(map(stem, phrase)):
                return [Token(" ".join(phrase), column=column)], place + len(phrase)
        return None

    def symbol(self, words: list[str], place: int) -> tuple[list[Token], int] | None:
        """In "v = 7" or "HR = ?", initials stand for the one variable that has them."""
        word = words[place]
        is_a_variable = words[place + 1 : place + 2] == ["="] or pattern("t_as_a_variable").match(
            " ".join(words[place:][:3])
        )
        if not is_a_variable or pattern("statistic_letter").fullmatch(word):
            return None
        if word == "s" and not self.study.size:
            return None  # among figures with no data, it is one of them
        columns = {
            column
            for phrase, column in self.phrases.items()
            if column in self.study.chosen and "".join(part[0] for part in phrase).startswith(word)
        }
        return ([Token(word, column=columns.pop())], place + 1) if len(columns) == 1 else None

    def is_only_related(self, word: str) -> bool:
        """As "size" is to an area."""
        return not any(_same_stem(word, known) or _alike(word, known) for known, _ in self.words)

    def part(self, word: str, previous: str = "") -> int | None:
        is_command = pattern("command_word").fullmatch(word) and not pattern("before_a_name").fullmatch(previous)
        is_a_time = previous in ("next", "last", "this") and find_unit(word)
        if not word[0].isalpha() or is_command or is_a_time or pattern("never_a_name").fullmatch(word):
            return None
        for matches in (_same_stem, _alike, _related):
            if columns := {place for known, place in self.words if matches(word, known)}:
                chosen = columns & set(self.study.chosen) or columns
                return chosen.pop() if len(chosen) == 1 else None
        kinds = [p for p in self.study.chosen if _measures(self.study.variable(p), word)]
        if len(kinds) == 1:
            return kinds[0]
        unit = find_unit(word) if len(word) > 1 else None
        measured = [
            p
            for p in self.study.chosen
            if unit and (own := self.study.variable(p).unit) and own.dimension == unit.dimension
        ]
        exact = [place for place in measured if self.study.variable(place).unit == unit] or measured
        return exact[0] if len(exact) == 1 else None


def _initials(phrase: tuple[str, ...]) -> str:
    """The SBP of "systolic blood pressure", unless that is a word, a unit or a term."""
    initials = "".join(word[0] for word in phrase) if all(word.isalpha() for word in phrase) else ""
    is_taken = initials in vocabulary() or initials in lexicon().by_first_word or find_unit(initials)
    return initials if len(initials) > 1 and not (is_taken or initials in word_list("grammar", "plain")) else ""


def _measures(variable: Variable, word: str) -> bool:
    """ "Temperature" names a column in °C, and "bushels" one that is counted in them."""
    if not variable.unit:
        return len(word) > 3 and variable.measure.text.lower() == word
    return word != "time" and word.removesuffix("s") == variable.unit.dimension.split()[-1]


def _same_stem(word: str, known: str) -> bool:
    return stem(word) == stem(known) and not pattern("never_a_name").fullmatch(known)


def _alike(word: str, known: str) -> bool:
    """A slip, a shortening such as "temp", or a longer form."""
    if not (word + known).isalpha():
        return False  # NO2 is no slip for CO2
    if word in vocabulary() or (word.startswith("un") and not known.startswith("un")):
        return False
    short, long = sorted((stem(word), stem(known)), key=len)
    is_a_compound = long.endswith(short) and len(long) - len(short) > 2  # as "rainfall" is, and "blight" is not
    return (
        (is_slip(word, known, leniency=2) and word not in word_list("no_slips"))
        or (len(short) >= 4 and (long.startswith(short) or is_a_compound))
        or (len(word) >= 3 and known.startswith(word.rstrip("s")))
    )


def _related(word: str, known: str) -> bool:
    return stem(known) in _kin(word) and stem(word) in _kin(known)


@lru_cache(maxsize=4096)
def _kin(word: str) -> frozenset[str]:
    groups = [group.split() for group in lookup("lexicon.related")]
    own = [group for group in groups if word in group]  # "far" is no form of "fare"
    alike = own or [group for group in groups if stem(word) in map(stem, group)]
    return frozenset(stem(other) for group in alike for other in group)
