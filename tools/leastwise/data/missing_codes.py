"""Numbers such as −999 that stand for no value."""

import re
from collections.abc import Collection, Iterable
from fractions import Fraction

from leastwise.data.cells import Cells, MissingCodes
from leastwise.data.column import Column
from leastwise.data.table import Series
from leastwise.problems import AmbiguityError
from leastwise_prompts import lookup

_NUMBER = re.compile(r"(?<![\w.-])-?\d{1,12}(?:\.\d{1,9})?(?:[eE]\+?\d\d)?(?![\w-]|\.\d)")
_LIKE_A_CODE = re.compile(r"-|9\.?[789]|888|777|(?:88|77)$")
_USUAL = frozenset(map(Fraction, lookup("words.missing_codes")))
_MOST_CODES = 3
_FEWEST_OTHERS = 3


def declared_codes(lines: Iterable[str]) -> set[Fraction]:
    """The codes in notes such as "Missing: -999". A count of missing values, or a year, is none."""
    mentions = re.compile(lookup("words.missing_code_pattern"), re.IGNORECASE)
    texts = (text for line in lines if mentions.search(line) for text in _NUMBER.findall(line.replace("−", "-")))
    return {Fraction(text) for text in texts if _LIKE_A_CODE.match(text) or Fraction(text) in _USUAL}


def _nines(value: Fraction) -> int:
    """How many digits the value has, if they are all nines."""
    digits = f"{float(abs(value)):.12f}".rstrip("0").replace(".", "").lstrip("0")
    return len(digits) if set(digits) == {"9"} else 0


def without_codes(cells: Cells, series: Series, declared: Collection[Fraction], choice: MissingCodes | None) -> Series:
    """A code is always the lowest or the highest of its column, so only those are looked at."""
    for _ in range(_MOST_CODES if choice != "keep" else 0):
        ends = (series.known.low, series.known.high) if series.known else ()
        code = next((end for end in ends if _is_code(series, end, declared, choice)), None)
        if code is None:
            break
        holds_code = series.column.matches(code) & series.present
        cells.note("code_skipped", text=cells.texts[int(holds_code.argmax())])
        series = cells.with_gaps(series.variable, series.column, series.present & ~holds_code)
    return series


def _is_code(series: Series, value: Fraction, declared: Collection[Fraction], choice: MissingCodes | None) -> bool:
    digits = 4 if value in _USUAL else _nines(value)
    if value not in declared and (digits < 2 or 0 < value < 99):
        return False
    is_this = series.known.matches(value)
    others = series.known.take(~is_this)
    if value in declared:
        return digits > 2 or not others or _stands_apart(value, others, share=Fraction(1, 4))
    others = _without_other_codes(others, value)
    if len(others) < _FEWEST_OTHERS:
        return value < 0 and digits > 2
    if not _stands_apart(value, others, share=Fraction(1)):
        return False
    is_repeated, is_money = is_this.sum() > 1, series.variable.unit and series.variable.unit.dimension == "money"
    nearest = -others.low if value < 0 else others.high
    if value < 0:
        is_suspect, is_sure = -value > 2 * nearest, digits > 2 or is_repeated
    else:
        least = 2 if is_repeated else 3 if digits > 3 else 5 if digits > 2 else 10
        is_suspect, is_sure = value > least * nearest and not is_money, is_repeated and value > 5 * nearest
    if is_suspect and not is_sure and choice is None:
        facts = {"column": series.name, "text": f"{float(value):.12g}"}
        raise AmbiguityError("maybe_code", "missing_codes", ["skip", "keep"], **facts)
    return is_suspect


def _without_other_codes(others: Column, value: Fraction) -> Column:
    """Beside −999, a −99 is no measure of how far the real values reach."""
    nearest = (others.low if value < 0 else others.high) if others else Fraction(0)
    is_code = nearest * value > 0 and abs(nearest) >= 99 and (_nines(nearest) > 1 or nearest in _USUAL)
    return others.take(~others.matches(nearest)) if is_code else others


def _stands_apart(value: Fraction, others: Column, share: Fraction) -> bool:
    """Whether it is the only negative value, or further from the others than this share of their range."""
    return value < 0 <= others.low or max(others.low - value, value - others.high) > share * others.span
