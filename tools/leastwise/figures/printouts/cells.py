"""A printout's lines, cut into words and numbers that remember where they stood."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from leastwise.data.numbers import Mark, read_number
from leastwise_prompts import lookup

NUMBER = r"(?:< ?)?[-+]?(?:\d{1,20}(?:,\d{1,20}){0,5})?(?:[.,]\d{1,20}|(?<=\d))(?:[eE][-+]?\d{1,3})?(?: ?%)?"
_CELL = re.compile(rf"[(\[]?\$?(?P<number>{NUMBER})(?:[a-c]|\*{{1,3}})?[,)\]]?")
_TOKEN = re.compile(r"(?:[<≠] )?[^\s|]+")
_STARS = re.compile(r"\*{1,3}|\.")


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace(" +", r"\s+").replace("[- ]", r"[-\s]").replace(" ", " ?"), re.IGNORECASE)


def is_all(patterns: str | list[str], text: str) -> re.Match[str] | None:
    """The match of whichever pattern covers the whole text."""
    listed = [patterns] if isinstance(patterns, str) else patterns
    return next((found for pattern in listed if (found := compiled(pattern).fullmatch(text))), None)


class Printed(NamedTuple):
    value: Fraction
    places: int


def printed(text: str, mark: Mark) -> Printed | None:
    """None for a bound, such as "<2e-16", or for a number that is not well formed."""
    digits = text.removesuffix("%").strip().replace("," if mark == "." else ".", "").replace(",", ".")
    if text.startswith("<") or digits.count(".") > 1:
        return None
    number = Decimal(digits).scaleb(-2) if text.endswith("%") else Decimal(digits)
    return Printed(Fraction(number), -int(number.as_tuple().exponent))


def decimal_mark(text: str) -> Mark:
    """A comma, if some number in a tabbed line needs one and none needs a point."""
    cells = (cell for line in text.splitlines() if "\t" in line for cell in line.split("\t") if len(cell) < 40)
    marks = {written.marks for cell in cells if (written := read_number(cell))}
    return "," if (",",) in marks and (".",) not in marks else "."


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int
    field: int  # how many tabs or bars come before it

    @property
    def number(self) -> str | None:
        return found["number"] if (found := _CELL.fullmatch(self.text)) and not self.is_blank else None

    @property
    def is_blank(self) -> bool:
        return bool(re.fullmatch(lookup("printouts.blank"), self.text))

    @property
    def is_cell(self) -> bool:
        return self.is_blank or self.number is not None or self.text.startswith("≠")


def field_at(line: str, offset: int) -> int:
    return line.count("\t", 0, offset) + line.count("|", 0, offset)


@dataclass(frozen=True)
class Row:
    line: str
    words: list[Token]
    cells: list[Token]

    @classmethod
    def of(cls, line: str, most_cells: int) -> "Row":
        """The cells are the numbers and blanks that end the line, and the words before them are its label."""
        tokens = [Token(t[0], t.start(), t.end(), field_at(line, t.start())) for t in _TOKEN.finditer(line)]
        if len(tokens) > 2 and _STARS.fullmatch(tokens[-1].text) and len(tokens) > most_cells + 1:
            tokens.pop()
        first = len(tokens)
        while first and tokens[first - 1].is_cell and len(tokens) - first < most_cells:
            first -= 1
        # A label can end in a number or be a single capital, as "X Variable 1" and "X" do.
        while first < len(tokens) - 1 and _goes_on(tokens[:first], tokens[first], tokens[first + 1]):
            first += 1
        return cls(line, tokens[:first], tokens[first:])

    @property
    def label(self) -> str:
        """Without the model's number, which SPSS puts before the first row."""
        words = self.words[1:] if self.words and self.words[0].text.isdigit() else self.words
        return " ".join(word.text for word in words)


def _goes_on(label: list[Token], token: Token, following: Token) -> bool:
    if not label:
        return token.text.isalpha()
    return token.field == label[-1].field and token.field < following.field and token.start == label[-1].end + 1
