"""Finding the levels of the study's categories, such as "North" or "setosa"."""

import re
from collections.abc import Collection, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import cast

from leastwise_assistant.study import Study
from leastwise_assistant.understand.spans.lexicon import Lexicon
from leastwise_assistant.understand.spans.sentence import Found, Sentence
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.offsets import Wording
from leastwise_assistant.understand.text.patterns import pattern, word_list
from leastwise_assistant.understand.text.words import split
from leastwise_prompts import lookup

_MOST_LEVELS = 2000  # a column with more holds identifiers, not groups


@lru_cache(maxsize=64)
def _lexicon_of(levels: tuple[str, ...]) -> Lexicon:
    built = Lexicon()
    for place, level in enumerate(levels):
        words = [word for word in split(level.lower()) if word[0].isalnum()]
        if any(map(str.isalpha, "".join(words))):
            built.add_words("level", str(place), words)
        for form, derived in lookup("lexicon.forms_of_levels") if len(words) == 1 else ():
            if found := re.fullmatch(form, words[0]):
                built.add_words("level", str(place), found.expand(derived).split())
        for at in range(2, len(words[0]) - 2) if len(words) == 1 else ():
            built.add_words("level", str(place), [words[0][:at], words[0][at:]])  # "no-till" for "notill"
        for other in lookup("lexicon.other_names_of_levels").get(level.lower(), "").split():
            built.add_words("level", str(place), [other])
    return built


def words_of_levels(levels: tuple[str, ...]) -> Collection[str]:
    """Those that open a level's name."""
    return _lexicon_of(levels).by_first_word.keys() if 0 < len(levels) <= _MOST_LEVELS else ()


def _is_meant(span: Span, wording: Wording, level: str, label: str) -> bool:
    """A level such as "After", "No" or "A" is also an everyday word. It counts where nothing else could be meant."""
    if pattern("controlling_for").fullmatch(" ".join(wording.words[span.start : span.stop + 1])):
        return False
    if span.stop - span.start > 1 or wording.words[span.start] not in word_list("grammar", "plain"):
        return True
    typed = wording.quote(span.start, span.stop)
    is_spelt_so = span.start > 0 and not level.islower() and typed == level != "I"
    is_spelt_so |= len(typed) > 1 and typed.isupper() and not wording.typed.isupper()  # "US", "IT"
    words = [*wording.words[: span.start], "IT", *wording.words[span.stop :]]
    around = " ".join("VAR" if word == label else word for word in words)
    return is_spelt_so or bool(pattern("a_level").search(around))


def find_levels(wording: Wording, study: Study) -> list[Span]:
    """Where a word is one level's own name, it is not another's by abbreviation: "female" is no department F."""
    found = list(_possible_levels(wording, study))
    exact = [span for span, name in found if wording.quote(span.start, span.stop).lower() == name.lower()]
    taken = {(span.start, span.stop) for span in exact}
    return [span for span, _ in found if span in exact or (span.start, span.stop) not in taken]


def _possible_levels(wording: Wording, study: Study) -> Iterator[tuple[Span, str]]:
    for column, series in enumerate(study.columns):
        levels = series.variable.levels
        for span in _lexicon_of(levels).find(wording.words) if 0 < len(levels) <= _MOST_LEVELS else ():
            place = int(str(span.value))
            if _is_meant(span, wording, levels[place], series.variable.label.lower()):
                yield Span("level", span.start, span.stop, (column, place)), levels[place]


def levels_in(sentence: Sentence) -> dict[Span, tuple[int, int]]:
    """Each level that is named, as its column and its place there."""
    return {span: cast(tuple[int, int], span.value) for span in sentence.of_kind("level")}


def named_singly(sentence: Sentence, study: Study) -> dict[Span, int]:
    """The levels that only one row has, as "Norway" in a column of countries, each with that row."""
    levels = levels_in(sentence).items()
    held = {span: study.columns[column].rows_holding(Fraction(place)) for span, (column, place) in levels}
    return {span: rows[0] for span, rows in held.items() if len(rows) == 1}


def _yes_of(study: Study, column: int) -> int | None:
    levels = [level.lower() for level in study.variable(column).levels]
    places = (place for place, level in enumerate(levels) if level in lookup("lexicon.bare_answers"))
    return next(places, None) if len(levels) == 2 else None


def find_answers(sentence: Sentence, study: Study) -> Iterator[Span]:
    """A column of yes and no, named as one of its answers: "smokers", "with a garage", "if it does not rain"."""
    for place, token in enumerate(sentence.tokens):
        if token.column is None or (yes := _yes_of(study, token.column)) is None:
            continue
        if token.column == study.y or sentence.has_at("answer_as_a_column", place):
            continue
        is_plural = token.text.endswith("s") and not study.variable(token.column).label.lower().endswith("s")
        denied, affirmed = (pattern(name).search(sentence.around(place)) for name in ("answer_no", "answer_yes"))
        if (match := denied or affirmed) or is_plural:
            span = Found(sentence.tokens, match).span() if match else token.span
            yield Span("level", span.start, span.stop, (token.column, 1 - yes if denied else yes))
