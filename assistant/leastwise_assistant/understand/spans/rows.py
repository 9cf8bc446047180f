"""Finding the rows that a sentence points to."""

from fractions import Fraction
from typing import Literal

import numpy as np

from leastwise.data.units import conversion, find_unit, scale_word
from leastwise_assistant.study import Study
from leastwise_assistant.understand.spans.columns import Names
from leastwise_assistant.understand.spans.quantities import Quantity
from leastwise_assistant.understand.spans.sentence import Token
from leastwise_assistant.understand.text.patterns import compiled, pattern
from leastwise_prompts import lookup


def _ordinal(words: list[str], place: int) -> tuple[int, int] | None:
    if words[place] in (ordinals := lookup("lexicon.ordinals")):
        return ordinals[words[place]], place + 1
    if words[place].isdecimal() and words[place + 1 : place + 2] in (["st"], ["nd"], ["rd"], ["th"]):
        return int(words[place][:9]), place + 2
    return None


def _count(words: list[str], place: int) -> int | None:
    word = words[place] if place < len(words) else ""
    return int(word[:9]) if word.isdecimal() else lookup("lexicon.numbers").get(word)


def _counts_rows(words: list[str], place: int, size: int) -> bool:
    count, rest = _count(words, place) or 0, words[place + 1 :]
    is_a_time = bool(rest) and (unit := find_unit(rest[0])) is not None and unit.dimension == "time"
    return count > 1 and (count <= size or is_a_time) and bool(pattern("counted_rows").match(" ".join(rest)))


def _so_many(study: Study, words: list[str], place: int, end: Literal[1, -1]) -> tuple[list[int], int]:
    """The first (1) or last (−1) so many rows; or those of so many years or days, where a column counts time."""
    count, unit = _count(words, place) or 0, find_unit([*words[place + 1 :], ""][0])
    for series in (study.columns[column] for column in (*study.xs, *range(len(study.columns)))):
        own = series.variable.unit
        if unit and own and unit.dimension == "time" and series.known and (factor := conversion(unit, own)):
            edge = series.known.low + count * factor if end > 0 else series.known.high - count * factor
            inside = series.column.beyond(edge, -end)
            if end > 0 and series.known.low == 0:  # the first 30 minutes of a run take in the thirtieth
                inside |= series.column.matches(edge)
            inside &= series.present
            return [row + 1 for row in np.flatnonzero(inside).tolist()], place + 2
    count = min(count, study.size)
    start = 0 if end > 0 else study.size - count
    return list(range(start + 1, start + count + 1)), place + 1


def _numbers_a_case(words: list[str], place: int, length: int, names: Names) -> bool:
    """ "Participant 6" is a row, but the student of "give the student 6 hours" is not."""
    number, following = words[place + length], [*words[place + length + 1 :], "."][0]
    has_an_article = place and words[place - 1] in ("a", "an", "the")
    counts_something = (
        find_unit(following) or scale_word(following) or following == "dozen" or names.part(following) is not None
    )
    is_free = names.part(words[place]) is None and not has_an_article and not counts_something
    return is_free and number.isdecimal() and len(number) < 4 and 0 < int(number) <= names.study.size


def read_rows(words: list[str], place: int, size: int, names: Names) -> tuple[list[Token], int] | None:
    """ "row 3", "rows 2 to 4", "the third one", "the last two", "second to last"."""
    numbers: list[int] = []
    rest = " ".join(words[place:][:8])
    if found := pattern("last").match(rest):
        after = place + len(found[0].split())
        if after < len(words) and find_unit(words[after]) and names.part(words[after]) is None:
            return None
        numbers = [size - 1 if found["before"] else size]
        if _counts_rows(words, after, size):
            numbers, after = _so_many(names.study, words, after, -1)
    elif pattern("top_row").match(rest):
        numbers, after = [1], place + 1
        if _counts_rows(words, after, size):
            numbers, after = _so_many(names.study, words, after, 1)
    elif ordinal := _ordinal(words, place):
        number, after = ordinal
        following = words[after] if after < len(words) else ""
        is_time = (unit := find_unit(following)) and unit.dimension == "time"
        hyphened = words[after + 1] if following == "-" and after + 1 < len(words) else ""  # "first-parity cows"
        if hyphened and names.part(hyphened) is not None:
            return [Token(" ".join(words[place:after]), Quantity(Fraction(number)))], after
        column = names.part(following) if following else None
        is_spare = column is not None and column not in names.study.chosen and not names.study.variable(column).levels
        if (is_time or is_spare or number > size) and column is not None:
            return [Token(" ".join(words[place:after]), Quantity(Fraction(number), unit if is_time else None))], after
        if (0 < size < number and not compiled("<row_noun>|ones?|degree|order|-").fullmatch(following)) or not pattern(
            "ordinal_row"
        ).search(" ".join([*words[:place][-1:], "IT", following])):
            return [Token("".join(words[place:after]))], after
        numbers = [number]
        if number == 1 and _counts_rows(words, after, size):
            numbers, after = _so_many(names.study, words, after, 1)
    elif (found := pattern("a_case_number").match(rest)) and _numbers_a_case(
        words, place, len(found[0].split()), names
    ):
        after = place + len(found[0].split())
        numbers, after = [int(words[after])], after + 1
    elif (found := pattern("row_number").match(rest)) and not pattern("new_row").search(" ".join(words[: place + 1])):
        numbers, after = _row_list(words, place + len(found[0].split()), size, plural=words[place].endswith("s"))
        if numbers and numbers[0] > size and not pattern("surely_a_row").match(rest):
            return None
    if not numbers:
        return None
    if after < len(words) and compiled("<row_noun>|ones?").fullmatch(words[after]):
        after += 1
    text = " ".join(words[place:after])
    return [Token(text, rows=tuple(number - 1 for number in numbers))], after


def read_labelled_row(words: list[str], place: int, study: Study) -> tuple[list[Token], int] | None:
    """ "The week 1 total row": one that is known by the words in a cell that could not be read."""
    end = next((end for end in range(place + 1, min(place + 6, len(words))) if words[end] in ("row", "line")), None)
    if end is None:
        return None
    labels = [(row, text) for column in study.chosen for row, text in study.columns[column].unread.items()]
    wanted = "".join(words[place:end])
    rows = {row for row, text in labels if "".join(text.lower().split()) == wanted}
    return ([Token(" ".join(words[place : end + 1]), rows=tuple(rows))], end + 1) if len(rows) == 1 else None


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
