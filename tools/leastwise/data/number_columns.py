"""A column of numbers, in one format that is decided for the column as a whole."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from statistics import median
from typing import NamedTuple

import numpy as np

from leastwise.data.cell_units import read_suffixes
from leastwise.data.cells import Cells, Formats
from leastwise.data.column import SAFE_INTEGER, Column, Integers, Mask, magnitude, multiply, pack
from leastwise.data.grid import Texts
from leastwise.data.numbers import Mark, Written, read_fraction, read_number
from leastwise.data.sorts import Sort, unmarked
from leastwise.data.table import Series
from leastwise.data.text import one_line
from leastwise.limits import LARGEST_EXPONENT, MOST, enforce
from leastwise.problems import AmbiguityError

_SAMPLE = 100
_IRREGULAR = re.compile(r"m\d|[^\D0-9]|^10[\^⁻⁰¹²³⁴⁵⁶⁷⁸⁹]")  # 5 m2, foreign digits, a bare power of ten


class _Alike(NamedTuple):
    """Numbers that are written in one way, and the first of them."""

    rows: Integers
    text: str
    written: Written


class _Scaled(NamedTuple):
    """Some rows' values, as integers times a power of ten."""

    rows: Integers
    integers: Integers
    power: int


@dataclass(eq=False)
class Numbers:
    cells: Cells

    @cached_property
    def _groups(self) -> list[_Alike]:
        groups = []
        for same_shape in self.cells.alike(Sort.NUMBER, Sort.PHRASE):
            for rows in _split_where_digits_matter(self.cells.texts, same_shape):
                text = self.cells.texts[rows[0]]
                if written := read_number(unmarked(text)):
                    groups.append(_Alike(rows, text, written))
        return groups

    @cached_property
    def _sample(self) -> list[Written]:
        """Cells of every shape, roughly in proportion."""
        stride = len(self.cells) // _SAMPLE + 1
        texts = (self.cells.texts[row] for group in self._groups for row in group.rows[::stride].tolist())
        return [written for text in texts if (written := read_number(unmarked(text)))]

    @cached_property
    def mark_evidence(self) -> dict[Mark, str]:
        """For each decimal mark that some cell insists on, one such cell."""
        return {group.written.marks[0]: group.text for group in self._groups[::-1] if len(group.written.marks) == 1}

    def read(self, formats: Formats) -> Series:
        mark = self._mark(formats)
        has_units = any(group.written.suffix or group.written.currency for group in self._groups)
        suffixes = read_suffixes(self.cells.name, self._sample if has_units else [])
        scales = suffixes.scales
        if scaling := [suffix for suffix, scale in scales.items() if scale != 1]:
            self.cells.note("scaled", suffix=max(scaling, key=scales.__getitem__))
        groups = [group for group in self._groups if mark in group.written.marks and group.written.suffix in scales]
        for group in groups:
            if group.written.suffix in suffixes.flags or unmarked(group.text) != group.text:
                self.cells.note("marks_left_out", text=one_line(group.text, 30))
                break
        parts = [
            part._replace(power=part.power + round(math.log10(scales[group.written.suffix])))
            for group in groups
            for part in _scaled(self.cells.texts.take(group.rows), group, mark)
        ]
        column, present = _gathered(parts, len(self.cells))
        if fractions := self._fractions():
            rows, amounts = fractions
            column, present[rows] = _with_values(column, rows, amounts), True
        return self.cells.with_gaps(suffixes.variable, column, present)

    def _fractions(self) -> tuple[Integers, Column] | None:
        if sum(len(group.rows) for group in self._groups) == self.cells.holding(Sort.NUMBER, Sort.PHRASE).sum():
            return None
        found = self.cells.distinct(Sort.NUMBER)
        amounts = [read_fraction(unmarked(text)) for text in found.texts]
        enforce("digits", len(str(math.lcm(*{amount.denominator for amount in amounts if amount}) % 10**100)))
        kept = np.array([amount is not None for amount in amounts], dtype=bool)[found.codes]
        return found.rows[kept], Column.of([amount or Fraction(0) for amount in amounts]).take(found.codes[kept])

    def _mark(self, formats: Formats) -> Mark:
        evidence, name = self.mark_evidence, self.cells.name
        if formats.decimal and len(evidence) != 1:
            return formats.decimal
        if len(evidence) == 2:
            facts = {"column": name, "point": one_line(evidence["."]), "comma": one_line(evidence[","])}
            raise AmbiguityError("mixed_marks", "decimal", ["point", "comma"], **facts)
        if evidence:
            return next(iter(evidence))
        doubtful = next((group.written for group in self._groups if group.written.in_doubt), None)
        if doubtful is None:
            return "."
        mark = self._point_or_thousands(doubtful, formats) if "." in doubtful.digits else formats.mark_elsewhere
        mark = mark or formats.usual_mark
        if "," in doubtful.digits or mark == ",":
            meant = (
                doubtful.digits.replace(",", ".") if mark in doubtful.digits else re.sub("[.,]", "", doubtful.digits)
            )
            self.cells.note("read_as", text=doubtful.digits, meant=meant)
        return mark

    def _point_or_thousands(self, doubtful: Written, formats: Formats) -> Mark:
        """The decimal mark of a column in which every point has three digits after it."""
        whole = [abs(number.value()) for number in self._sample if number.digits.isdigit() and number.value()]
        pointed = [abs(number.value(".")) for number in self._sample if number.in_doubt]
        # Beside 880, 1.200 is nearer in size as 1200 than as 1.2.
        looks_grouped = bool(whole) and median(whole) ** 2 > 1000 * median(pointed) ** 2
        is_euros = "€" in (doubtful.suffix, doubtful.currency) or doubtful.suffix == "EUR"
        if formats.mark_elsewhere == "," or (looks_grouped and is_euros):
            return ","
        is_foreign = formats.doubts_points or formats.usual_mark == "," or doubtful.suffix == "€"
        if looks_grouped or (is_foreign and not formats.mark_elsewhere):
            facts = {"column": self.cells.name, "text": doubtful.digits}
            raise AmbiguityError("which_mark", "decimal", ["point", "comma"], **facts)
        return "."


def _gathered(parts: list[_Scaled], size: int) -> tuple[Column, Mask]:
    """One column, in steps of the finest power, and where it has values. This uses up the parts."""
    finest = min([0, *(part.power for part in parts if part.integers.any())])
    integers, present = np.zeros(size, dtype=np.int64), np.zeros(size, dtype=bool)
    while parts:
        rows, digits, power = parts.pop()
        values = multiply(digits, 10 ** (power - finest)) if power > finest else digits
        integers = integers.astype(np.result_type(integers, values), copy=False)
        integers[rows], present[rows] = values, True
    return _coarsest(integers, finest), present


def _coarsest(integers: Integers, power: int) -> Column:
    """Without the zeros that end every value, as in 1.500000e+00."""
    for digits in (16, 8, 4, 2, 1):
        while digits <= -power and not any((part % 10**digits).any() for part in (integers[:_SAMPLE], integers)):
            integers, power = integers // 10**digits, power + digits
    is_short = integers.dtype == object and all(
        magnitude(part) < SAFE_INTEGER for part in (integers[:_SAMPLE], integers)
    )
    return Column(integers.astype(np.int64) if is_short else integers, Fraction(10) ** power)


def _with_values(column: Column, rows: Integers, values: Column) -> Column:
    both = column.splice(len(column), len(column), values)
    both.integers[rows] = both.integers[len(column) :]
    return both.take(slice(len(column)))


def _split_where_digits_matter(texts: Texts, rows: Integers) -> list[Integers]:
    """Cells of one shape are written in one way, except that 0,125 is no thousand, and 5 m2 is not 5 m3."""
    text = unmarked(texts[rows[0]])
    if _IRREGULAR.search(text):
        return [rows[members] for members in texts.take(rows).by_text().members()]
    if not re.match(r"\D*\d{1,3}[.,](?:\d\d,)*\d{3}(?!\d)", text):
        return [rows]
    starts_with_zero = texts.take(rows).integers(texts.digit_offsets(rows[0])[:1]) == 0
    return [part for part in (rows[starts_with_zero], rows[~starts_with_zero]) if len(part)]


def _scaled(texts: Texts, group: _Alike, mark: Mark) -> list[_Scaled]:
    """The group's digits are read from the places at which its first cell has them."""
    written = group.written
    count = sum(map(str.isdigit, written.digits))
    if _IRREGULAR.search(group.text) or count > MOST["digits"] or len(written.exponent) > 5:
        return _one_by_one(texts, group.rows, mark)
    offsets = texts.digit_offsets(0)[: len(re.findall("[0-9]", unmarked(group.text)))]
    integers = texts.integers(offsets[:count])
    if written.negative:
        integers = -integers
    power = -len(written.digits.partition("." if written.is_stored else mark)[2])
    exponent = written.exponent.lstrip("+-")
    if not exponent:
        return [_Scaled(group.rows, integers, power)]
    if not unmarked(group.text).rstrip(f"{written.suffix} )").endswith(exponent):  # it is raised, as in 10⁻³
        exponents = np.full(len(texts), int(exponent))
    else:
        exponents = texts.integers(offsets[-len(exponent) :])
    parts = []
    for size in np.unique(exponents).tolist():
        same = exponents == size
        if size + count >= LARGEST_EXPONENT:
            parts += _one_by_one(texts.take(same), group.rows[same], mark)
        else:
            parts.append(
                _Scaled(group.rows[same], integers[same], power + (-size if "-" in written.exponent else size))
            )
    return parts


def _one_by_one(texts: Texts, rows: Integers, mark: Mark) -> list[_Scaled]:
    """For the rare numbers that are irregular, or come near a limit."""
    parts = []
    for members in texts.by_text().members():
        if written := read_number(unmarked(texts[members[0]])):
            integer, power = written.scaled(mark)
            parts.append(_Scaled(rows[members], pack([integer] * len(members)), power))
    return parts
