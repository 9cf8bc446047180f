"""Months named in other languages. Alone, "Mars" or "set" is just a word, so only a whole column can tell."""

import re
from functools import cache

from leastwise.data.dates import MONTH_NAMES, read_moment, read_yearless
from leastwise_prompts import lookup

_WORD = re.compile(r"[^\W\d_]+")
_FEWEST_MONTHS = 3
_MOST_LOOKED_AT = 500


@cache
def _english_names() -> dict[str, str]:
    months = zip(MONTH_NAMES, lookup("table_words.months_abroad"), strict=True)
    return {name: english[:3] for english, names in months for name in names.split()}


def in_english(text: str) -> str:
    """ "15 de enero de 2024" as "15 Jan 2024"."""
    plain = re.sub(r"(?<=\d)er\b| del?(?= )|(?<=[^\W\d])\.(?=-)", "", text)
    return _WORD.sub(lambda word: _english_names().get(word[0].lower(), word[0]), plain)


def is_month_abroad(text: str) -> bool:
    english = in_english(text)
    return english != text and _is_time(english)


def are_months_abroad(texts: list[str]) -> bool:
    """Whether a column's different texts, but for a total or a remark, are dates that name their months."""
    texts = texts[:_MOST_LOOKED_AT]
    times = list(filter(_is_time, map(in_english, texts)))
    months = {word.lower() for time in times for word in _WORD.findall(time)}
    are_whole_dates = all(len(re.findall(r"\d+", time)) > 1 and re.search(r"\d{4}", time) for time in times)
    return len(times) >= 0.75 * len(texts) and (len(months) >= _FEWEST_MONTHS or are_whole_dates)


def _is_time(text: str) -> bool:
    return bool(read_moment(text) or read_yearless(text))
