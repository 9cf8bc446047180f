"""Numbers such as −999 that stand for no value."""

import re
from collections.abc import Collection, Iterable
from fractions import Fraction
from typing import Literal

import numpy as np

from leastwise.data.cells import Cells, MissingCodes
from leastwise.data.column import Column
from leastwise.data.cycles import is_in_order
from leastwise.data.table import Series
from leastwise.data.variable import Variable
from leastwise.data.vocabulary import has_word_for
from leastwise.problems import AmbiguityError
from leastwise_prompts import lookup

_Verdict = Literal["code", "doubt", "value"]

_NUMBER = re.compile(r"(?<![\w.-])-?\d{1,12}(?:\.\d{1,9})?(?:[eE]\+?\d\d)?(?![\w-]|\.\d)")
_LIKE_A_CODE = re.compile(r"-|9\.?[789]|888|777|(?:88|77)$")
_DEFINING = tuple(
    form.replace("NUMBER", r"[\"']?(?<![\w.-])(-?\d{1,12}(?:\.\d{1,9})?)(?![\w%-]|\.\d)[\"']?").replace(
        "MISSING", f"(?:{'|'.join(lookup('table_words.missing_code'))})"
    )
    for form in lookup("table_words.defining_a_code")
)
_USUAL = frozenset(map(Fraction, lookup("words.missing_codes")))
_SHORT_CODES = tuple(map(Fraction, (-9, -8, -7, -1)))
_MOST_CODES = 3
_FEWEST_FOR_A_GAP = 5
_FEWEST_OTHERS = 3


def _is_about(line: str, name: str, names: Collection[str]) -> bool:
    """A note that names some columns is about those alone."""
    labels = {own: re.escape(Variable(own).label) for own in names}
    named = [own for own, label in labels.items() if label[1:] and re.search(rf"(?i)\b{label}\b", line)]
    return name in named or not named


def declared_codes(lines: Iterable[str], name: str, names: Collection[str]) -> set[Fraction]:
    """The codes in notes such as "Missing: -999" and "0 = no data". A count of missing values, or a year, is none."""
    declaring = [line.replace("−", "-") for line in lines]
    mentioned = (text for line in declaring for text in _NUMBER.findall(line))
    own = [line for line in declaring if _is_about(line, name, names)]
    defined = (text for line in own for form in _DEFINING for text in re.findall(form, line, re.IGNORECASE))
    return {*filter(_looks_like_a_code, map(Fraction, mentioned)), *map(Fraction, defined)}


def _looks_like_a_code(value: Fraction) -> bool:
    return value in _USUAL or bool(_LIKE_A_CODE.match(f"{float(value):.12g}"))


def _nines(value: Fraction) -> int:
    """How many digits the value has, if they are all nines."""
    digits = f"{float(abs(value)):.12f}".rstrip("0").replace(".", "").lstrip("0")
    return len(digits) if set(digits) == {"9"} else 0


def without_codes(cells: Cells, series: Series, declared: Collection[Fraction], choice: MissingCodes | None) -> Series:
    """A code such as −999 is always the lowest or the highest of its column, but a 0 may lie anywhere."""
    ordinary = [code for code in sorted(declared) if not _looks_like_a_code(code)]
    for _ in range(_MOST_CODES if choice != "keep" else 0):
        ends = (series.known.low, series.known.high) if series.known else ()
        suspects = (*ends, *(code for code in ordinary if series.known.matches(code).any()))
        code = next((value for value in suspects if _is_code(series, value, declared, choice)), None)
        if code is None:
            break
        holds_code = series.column.matches(code) & series.present
        cells.note("code_skipped", text=cells.texts[int(holds_code.argmax())])
        series = cells.with_gaps(series.variable, series.column, series.present & ~holds_code)
    return series


def _is_code(series: Series, value: Fraction, declared: Collection[Fraction], choice: MissingCodes | None) -> bool:
    verdict = _judge(series, value, value in declared)
    if verdict == "doubt" and choice is None:
        facts = {"column": series.name, "text": f"{float(value):.12g}"}
        raise AmbiguityError(
            "maybe_declared" if value in declared else "maybe_code", "missing_codes", ["skip", "keep"], **facts
        )
    return verdict != "value"


def _judge(series: Series, value: Fraction, is_declared: bool) -> _Verdict:
    digits = 4 if value in _USUAL else _nines(value)
    if not is_declared and value not in _SHORT_CODES and (digits < 2 or 0 < value < 99):
        return "value"
    is_this = series.known.matches(value)
    others, is_repeated = series.known.take(~is_this), bool(is_this.sum() > 1)
    if is_declared and not _looks_like_a_code(value):
        return _judge_ordinary(value, series.known, others)
    if is_declared:
        return "code" if digits > 2 or not others or _stands_apart(value, others) else "value"
    if value in _SHORT_CODES:
        return _judge_short(value, others, is_repeated)
    others = _without_other_codes(others, value)
    if len(others) < _FEWEST_OTHERS:
        return "code" if value < 0 and digits > 2 and (value <= -99 or not others) else "value"
    verdict = (_judge_negative if value < 0 else _judge_positive)(value, digits, others, is_repeated)
    unit = series.variable.unit
    if verdict != "value" and unit and unit.dimension == "money":  # prices often end in nines
        return "doubt" if value < 0 else "value"
    return "doubt" if verdict == "code" and value > 0 and has_word_for("price", series.name) else verdict


def _judge_ordinary(value: Fraction, known: Column, others: Column) -> _Verdict:
    """The notes may not say which column a declared 0 is in, and it may be the first of some days or doses."""
    gaps = np.diff(np.unique(others.integers))
    if not len(gaps):
        return "doubt"
    if max(others.low - value, value - others.high) > 2 * int(gaps.max()) * others.step:
        return "code"
    return "value" if is_in_order(known.integers) else "doubt"


def _judge_short(value: Fraction, others: Column, is_repeated: bool) -> _Verdict:
    """A survey's −1 or −9 could as well be measured. It is doubted only below a wide gap, with no other negative."""
    for code in _SHORT_CODES:
        others = others.take(~others.matches(code)) if others and others.low == code else others
    levels = others.distinct(_FEWEST_FOR_A_GAP * 2)
    if len(others) < _FEWEST_FOR_A_GAP or levels < 2 or others.low < 0:
        return "value"
    usual_gap = others.span / (levels - 1)
    return "doubt" if others.low - value > (3 if is_repeated else 6) * usual_gap else "value"


def _judge_negative(value: Fraction, digits: int, others: Column, is_repeated: bool) -> _Verdict:
    is_far = others.low - value > others.span and value < 2 * others.low
    if not is_far and not (value <= -99 and others.low >= 0):
        return "value"
    is_plain = digits > 2 and (value <= -99 or -value > 10 * max(others.high, -others.low))
    return "code" if is_plain or is_repeated else "doubt"


def _judge_positive(value: Fraction, digits: int, others: Column, is_repeated: bool) -> _Verdict:
    """The fewer its nines, the further a single value must be from the rest."""
    times = 2 if is_repeated else {2: 10, 3: 5}.get(digits, 3)
    if value - others.high <= others.span or value <= times * others.high:
        return "value"
    return "code" if is_repeated and value > 10 * others.high else "doubt"


def _without_other_codes(others: Column, value: Fraction) -> Column:
    """Beside −999, a −99 is no measure of how far the real values reach."""
    nearest = (others.low if value < 0 else others.high) if others else Fraction(0)
    is_code = nearest * value > 0 and abs(nearest) >= 99 and (_nines(nearest) > 1 or nearest in _USUAL)
    return others.take(~others.matches(nearest)) if is_code else others


def _stands_apart(value: Fraction, others: Column) -> bool:
    """A declared 99 or −1 may be a real value in another column, where it is next to the rest."""
    return value < 0 <= others.low or max(others.low - value, value - others.high) * 4 > others.span
