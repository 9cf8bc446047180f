"""The check on a model's own sentences: every figure in them must be one that it was given, for the same thing."""

import re
from collections.abc import Sequence

from leastwise.data.units import find_unit
from leastwise_assistant.llm.reading import InventedError, check_figures
from leastwise_prompts import lookup

_NUMBER = r"(?<![\d.,])\d[\d,]{0,40}(?:\.\d{1,40})?"
_WORD = r"\b[a-z]{1,12}\b"


def check_prose(prose: str, sources: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """A row's cells count only in a sentence that quotes them all, or a column of 1 to 20 would vouch for anything."""
    for sentence in re.split(r"(?<=[.!?]) ", prose):
        numbers = _numbers(sentence)
        quoted = [" ".join(row) for row in rows if _numbers(" ".join(row)) <= numbers]
        given = [*sources, *quoted]
        check_figures(_without_idioms(sentence, len(rows)), *given)
        if _multiples(sentence) - _multiples(" ".join(sources)):
            raise InventedError
        measures = set().union(*(_measures(source) | _labelled(source) for source in sources))
        if any(number not in _numbers(" ".join(quoted)) for number, _ in _measures(sentence) - measures):
            raise InventedError


def _numbers(text: str) -> set[str]:
    return set(map(_plain, re.findall(_NUMBER, text)))


def _plain(number: str) -> str:
    return number.replace(",", "")


def _without_idioms(sentence: str, size: int) -> str:
    """Neither a row that exists nor the "one" of "one more" is a figure."""
    without_rows = re.sub(r"\b[Rr]ow (\d{1,9})\b", lambda row: "it" if int(row[1]) <= size else row[0], sentence)
    return re.sub(r"\b[Oo]ne\b(?! (?:hundred|thousand|million|billion|per ?cent))", "a", without_rows)


def _multiples(text: str) -> set[str]:
    """Words such as "double", which are figures with no digits."""
    words = set(re.findall(_WORD, text.lower()))
    return {multiple for multiple, forms in lookup("dialogue.llm.multiples").items() if words.intersection(forms)}


def _measures(text: str) -> set[tuple[str, str]]:
    """Each percentage and length of time: a count of 12 points is no source for "12%" or "12 years"."""
    found = re.findall(rf"({_NUMBER})[ -]?(%|per ?cent|[a-z]{{1,12}}\b)", text.lower())
    return {(_plain(number), unit) for number, word in found if (unit := _unit(word))}


def _labelled(text: str) -> set[tuple[str, str]]:
    """The same, written as "month 40"."""
    found = re.findall(rf"({_WORD}) ({_NUMBER})", text.lower())
    return {(_plain(number), unit) for word, number in found if (unit := _unit(word))}


def _unit(word: str) -> str | None:
    if word.replace(" ", "") in ("%", "percent"):
        return "%"
    unit = find_unit(word)
    return unit.name if unit and unit.dimension == "time" else None
