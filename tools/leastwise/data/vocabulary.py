"""The lists of words in table_words.toml."""

import re
from functools import cache

from leastwise_prompts import lookup


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(lookup(f'table_words.{kind}'))})(?!\w)", re.IGNORECASE)


def is_word_for(kind: str, text: str) -> bool:
    return bool(_pattern(kind).fullmatch(text))


def has_word_for(kind: str, text: str) -> bool:
    return bool(_pattern(kind).search(text))
