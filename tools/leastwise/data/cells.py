"""One column of cells, read in one format that is decided for the column as a whole."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice

import numpy as np

from leastwise.data.calendar_columns import respell
from leastwise.data.categories import category
from leastwise.data.cell_units import read_suffixes
from leastwise.data.column import SAFE_INTEGER, Column, Integers, Mask, magnitude, multiply, pack
from leastwise.data.dates import DateOrder, Kind, Moment, read_moment, run_on
from leastwise.data.numbers import Mark, Written, read_number
from leastwise.data.table import Series, Unusable
from leastwise.data.text import one_line
from leastwise.data.units import find_unit
from leastwise.data.variable import Variable
from leastwise.problems import AmbiguityError, LeastwiseError
from leastwise_prompts import lookup

MISSING = frozenset(lookup("words.missing"))
_SAMPLE = 1000


def read_cell(cell: str) -> Written | Moment | None:
    number = read_number(cell)
    return number if number and not number.suffix else read_moment(cell) or number


def is_total(cell: str) -> bool:
    return len(cell) < 60 and bool(re.fullmatch(lookup("words.total_pattern"), cell, re.IGNORECASE))


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING or cell.startswith("#")


@dataclass(frozen=True)
class Plain:
    """The cells of a long column that are just digits and one `mark`, already read in bulk."""

    digits: Integers
    places: Integers
    found: Mask
    mark: Mark

    @cached_property
    def decides(self) -> bool:
        """Whether some cell's mark cannot be a thousands mark."""
        marked = self.places > 0
        if (marked & (self.places != 3)).any():
            return True
        sizes = np.abs(self.digits[marked])
        return bool(((sizes < 1000) | (sizes >= 1_000_000)).any())


@dataclass
class Cells:
    name: str
    size: int
    texts: dict[int, str]  # by row: every cell that is neither empty nor plain
    plain: Plain | None = None
    notes: list[tuple[str, Mapping[str, object]]] = field(default_factory=list)
    is_respelt: bool = False

    @cached_property
    def values(self) -> dict[int, Written | Moment]:
        sample = [text for text in islice(self.texts.values(), _SAMPLE) if not is_missing(text)]
        if len(sample) == _SAMPLE and not any(map(read_cell, sample)):
            return {}
        readings = {text: read_cell(text) for text in set(self.texts.values())}
        return {row: value for row, text in self.texts.items() if (value := readings[text])}

    @cached_property
    def numbers(self) -> dict[int, Written]:
        return {row: value for row, value in self.values.items() if isinstance(value, Written)}

    @cached_property
    def kind(self) -> Kind | None:
        """What most cells are; None for a column of text."""
        kinds: Counter[Kind] = Counter(v.kind if isinstance(v, Moment) else "number" for v in self.values.values())
        kinds["number"] += int(self.plain.found.sum()) if self.plain else 0
        kind, count = kinds.most_common(1)[0]
        words = sum(row not in self.values and not is_missing(text) for row, text in self.texts.items())
        addresses = len({n.suffix for n in self.numbers.values() if n.suffix and not find_unit(n.suffix)}) > max(
            3, count / 10
        )
        return None if not count or count < words or addresses else kind

    @cached_property
    def mark_evidence(self) -> dict[Mark, str]:
        """For each decimal mark that some cell insists on, one such cell."""
        evidence = {n.marks[0]: self.texts[row] for row, n in self.numbers.items() if len(n.marks) == 1}
        if self.plain and self.plain.decides:
            evidence.setdefault(self.plain.mark, f"0{self.plain.mark}5")
        return evidence if self.kind == "number" else {}

    def read(self, options: "Formats") -> Series | Unusable:
        blanks = self.size - len(self.texts) - (int(self.plain.found.sum()) if self.plain else 0)
        try:
            if not self.is_respelt and (respelt := self._respelt(options.date_order)):
                return respelt.read(replace(options, date_order=None))
            if self.kind is None:
                word = next((text for row, text in self.texts.items() if row not in self.values), "")
                raise LeastwiseError("unreadable_table", "text_column", column=self.name, text=one_line(word, 30))
            return self._numbers(options) if self.kind == "number" else self._moments(self.kind, options.date_order)
        except LeastwiseError as problem:
            return Unusable(self.name, problem, blanks, self._category() if self.kind is None else None)

    def _category(self) -> Series | None:
        words = {text for text in set(self.texts.values()) if not is_missing(text)}
        return category(self.name, self.size, {row: text for row, text in self.texts.items() if text in words})

    def _respelt(self, order: DateOrder | None) -> "Cells | None":
        def forms_of(texts: Iterable[str]) -> dict[str, str]:
            dated = [text for text in dict.fromkeys(texts) if re.search(r"\d", text) and not is_total(text)]
            return respell(self.name, dated, order) if dated else {}

        # A sample rules most columns out cheaply.
        if (
            self.plain
            or not forms_of(islice(self.texts.values(), _SAMPLE))
            or not (forms := forms_of(self.texts.values()))
        ):
            return None
        example = next(iter(forms))
        self.notes.append(("read_as", {"column": self.name, "text": example, "meant": forms[example]}))
        texts = {row: forms.get(text, text) for row, text in self.texts.items()}
        return Cells(self.name, self.size, texts, notes=self.notes, is_respelt=True)

    def _mark(self, options: "Formats") -> Mark:
        evidence = self.mark_evidence
        if options.decimal and len(evidence) != 1:
            return options.decimal
        if len(evidence) == 2:
            facts = {"column": self.name, "point": one_line(evidence["."]), "comma": one_line(evidence[","])}
            raise AmbiguityError("mixed_marks", "decimal", ["point", "comma"], **facts)
        if evidence:
            return next(iter(evidence))
        doubtful = next((number.digits for number in self.numbers.values() if number.in_doubt), None)
        if self.plain and self.plain.places.any():
            digits = str(abs(self.plain.digits[self.plain.places.argmax()]))
            doubtful = f"{digits[:-3]}{self.plain.mark}{digits[-3:]}"
        if doubtful is None:
            return "."
        if "." in doubtful and (options.doubts_points or options.usual_mark == ",") and not options.mark_elsewhere:
            raise AmbiguityError("which_mark", "decimal", ["point", "comma"], column=self.name, text=doubtful)
        mark = options.mark_elsewhere or options.usual_mark
        if "," in doubtful or mark == ",":
            meant = doubtful.replace(mark, "·").replace(",", "").replace(".", "").replace("·", ".")
            self.notes.append(("read_as", {"column": self.name, "text": doubtful, "meant": meant}))
        return mark

    def _numbers(self, options: "Formats") -> Series:
        mark = self._mark(options)
        suffixes = read_suffixes(self.name, self.numbers.values(), has_plain_cells=self.plain is not None)
        scales = suffixes.scales
        if max(scales.values()) > 1:
            self.notes.append(("scaled", {"column": self.name, "suffix": max(scales, key=scales.__getitem__)}))
        scaled = {row: n.scaled(mark) for row, n in self.numbers.items() if mark in n.marks and n.suffix in scales}
        finest = min([0, *(power for _, power in scaled.values())])
        integers, present = np.zeros(self.size, dtype=np.int64), np.zeros(self.size, dtype=bool)
        if plain := self.plain:
            present, places = plain.found.copy(), plain.places
            if mark != plain.mark:
                present &= (places == 0) | (places == 3)
                places = np.zeros_like(places)
            finest = min(finest, -int(places.max()))
            powers = pack([10 ** (-finest - count) for count in range(int(places.max()) + 1)])
            integers = _rescale(plain.digits, places, powers)
        others = pack(
            [i * 10 ** (power - finest) * scales[self.numbers[row].suffix] for row, (i, power) in scaled.items()]
        )
        integers = integers.astype(np.result_type(integers, others), copy=False)
        integers[list(scaled)], present[list(scaled)] = others, True
        return self._series(suffixes.variable, Column(integers, Fraction(10) ** finest), present)

    def _moments(self, kind: Kind, order: DateOrder | None) -> Series:
        moments = {row: v for row, v in self.values.items() if isinstance(v, Moment) and v.kind == kind}
        order = order if order in ("dmy", "mdy") else self._order(moments)
        moments = {row: moment for row, moment in moments.items() if (order or "dmy") in moment.readings}
        values = [moment.value(order or "dmy") for moment in moments.values()]
        if kind == "month":
            values = [Fraction(month) for month in run_on([int(value) for value in values])]
            if max(values) > 12:
                self.notes.append(("months_run_on", {"column": self.name}))
        known = Column.of(values)
        integers, present = np.zeros(self.size, dtype=known.integers.dtype), np.zeros(self.size, dtype=bool)
        integers[list(moments)], present[list(moments)] = known.integers, True
        in_quarters = all(moment.is_quarter for moment in moments.values())
        variable = Variable(self.name, kind, date_order=order, in_quarters=in_quarters)
        return self._series(variable, Column(integers, known.step), present)

    def _order(self, moments: dict[int, Moment]) -> DateOrder | None:
        insisted = {next(iter(moment.readings)) for moment in moments.values() if len(moment.readings) == 1}
        doubtful = next((self.texts[row] for row, moment in moments.items() if moment.in_doubt), None)
        if len(insisted) == 2 or (doubtful and not insisted):
            example = one_line(doubtful or self.texts[next(iter(moments))])
            raise AmbiguityError("date_order", "date_order", ["dmy", "mdy"], column=self.name, text=example)
        order = next(iter(insisted), None)
        if order and doubtful:
            self.notes.append((order, {"column": self.name}))
        return order

    def _series(self, variable: Variable, column: Column, present: Mask) -> Series:
        gaps = np.flatnonzero(~present)[:_SAMPLE].tolist()
        unread = {row: one_line(self.texts[row], 30) for row in gaps if row in self.texts}
        return Series(variable, column, present, unread)


@dataclass(frozen=True)
class Formats:
    """What decides a column's format when its own cells do not."""

    decimal: Mark | None = None
    date_order: DateOrder | None = None
    usual_mark: Mark = "."
    mark_elsewhere: Mark | None = None  # the one mark that the table's other columns insist on
    doubts_points: bool = False  # a workbook would have stored 1.210 as a number, had it taken the point for a decimal


def _rescale(digits: Integers, places: Integers, powers: Integers) -> Integers:
    """Each cell's digits times the power of ten for its count of decimal places."""
    if magnitude(digits) * int(powers[0]) < SAFE_INTEGER:
        return np.asarray(digits * powers[places])
    groups = [(rows := places == count, multiply(digits[rows], int(power))) for count, power in enumerate(powers)]
    integers = np.zeros(len(digits), dtype=np.result_type(*(group for _, group in groups if len(group)), np.int64))
    for rows, group in groups:
        integers[rows] = group
    return integers
