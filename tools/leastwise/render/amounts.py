"""A variable's values in its own terms: "$7.644 million", "15 salesmen", "in June"."""

import math
import re
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from leastwise.data.column import Column
from leastwise.data.dates import DAY_SECONDS, MONTH_NAMES, to_datetime
from leastwise.data.units import find_unit
from leastwise.data.variable import Variable
from leastwise.document.numbers import Rounding, in_full, is_short, number, order_of, round_to, significant, written
from leastwise_prompts import lookup, say


def singular(noun: str) -> str | None:
    """The singular of an English plural, or None if it does not look like one."""
    irregular: dict[str, str] = lookup("words.singulars")
    if noun.lower() in irregular:
        return irregular[noun.lower()]
    for ending, replacement in (("men", "man"), ("ies", "y"), (r"(ch|sh|x|ss)es", r"\1"), (r"([^siu])s", r"\1")):
        if len(noun) > 3 and re.search(f"{ending}$", noun):
            return re.sub(f"{ending}$", replacement, noun)
    return None


@dataclass(frozen=True, eq=False)
class Amounts:
    variable: Variable
    column: Column | None = None  # its data, which sets how many digits matter
    relative: bool = False  # whether small values deserve as many digits as large ones
    rounding: Rounding | None = None  # as someone asked for it
    is_label: bool = False  # its values only say which group a row is in

    @property
    def label(self) -> str:
        return self.variable.label

    @property
    def heading(self) -> str:
        """Over a column of its estimates."""
        return self.variable.name

    @cached_property
    def is_year(self) -> bool:
        named = bool(re.search(r"\b(?:year|yr|season)s?\b", self.label, re.IGNORECASE))
        return named and self.variable.kind == "number" and bool(self.column and 1000 <= self.column.low <= 2500)

    @property
    def is_calendar(self) -> bool:
        return self.is_year or self.variable.kind not in ("number", "category")

    @property
    def names_groups(self) -> bool:
        return self.is_label or self.variable.kind == "category"

    @cached_property
    def counted_noun(self) -> str | None:
        """The plural that follows a number, as in "15 salesmen" or "3 hours studied"."""
        noun = re.sub(r"^(?:number of|no\.? of|#|count of) ?", "", self.label, flags=re.IGNORECASE)
        words = noun.split()
        plural = bool(words) and (singular(words[0]) or (len(words) == 2 and singular(words[1])))
        bare = self.variable.name == self.label and not self.is_calendar
        return noun if plural and bare else None

    @property
    def is_whole(self) -> bool:
        return bool(self.column and self.column.grain >= 1)

    @property
    def is_count(self) -> bool:
        return self.is_whole and self.counted_noun is not None and self.variable.unit is None

    def place(self, value: Fraction) -> int:
        """The last decimal place worth showing: four digits, more where the data varies only in later ones."""
        span = self.column.span if self.column else Fraction(0)
        order = order_of(value if self.relative else max(abs(value), span))
        place = min(order - 3, max(order - 6, 0))
        near_data = span and self.column and abs(value - self.column.low) < span * 10**6
        place = min(place, order_of(span) - 2) if near_data else place
        return -2 if place == -1 and self._is_money and self.variable.measure.scale == 1 else place

    @property
    def _is_money(self) -> bool:
        return bool(re.fullmatch(r"[A-Z]{0,2}[$€£¥₹]", self.variable.measure.text))

    def digits(self, value: Fraction, exact: bool = False) -> str:
        if self.rounding and not exact:
            return self.rounding.text(value, group=not self.is_year)
        recorded = self.column and abs(value) < 10**15 and (value / self.column.grain).denominator == 1
        if exact or recorded:
            return in_full(value, group=not self.is_year)
        rounded = round_to(value, self.place(value))
        return written(rounded, group=not self.is_year) if rounded or not value else number(value, 2)

    def cell(self, value: Fraction) -> str:
        """As a table shows it: whole, and without its unit."""
        return self.iso(value) or self.digits(value, exact=True)

    def estimate_cell(self, value: Fraction) -> str:
        return self.iso(value) or self.digits(value)

    def bare(self, value: Fraction, exact: bool = False) -> str:
        """Rounded as in a sentence, but without its unit."""
        return self._calendar(value) or self.digits(value, exact)

    def plain_cells(self, column: Column) -> list[str]:
        """As another program reads them: every digit, no thousands marks, an ordinary minus sign."""
        place = order_of(column.step)
        if self.variable.kind == "number" and column.step == Fraction(10) ** place:
            return [f"{Decimal(f'{integer}e{place}'):f}" for integer in column.integers.tolist()]
        return [self._exact_iso(value) or written(significant(value, 17), False).replace("−", "-") for value in column]

    def _exact_iso(self, value: Fraction) -> str | None:
        """With any fraction of a second."""
        if self.variable.kind != "date" or not self._has_times:
            return self.iso(value)
        part = (value + self.variable.origin) * DAY_SECONDS % 1
        whole = self.iso(value - part / DAY_SECONDS)
        return whole + in_full(part, group=False).removeprefix("0") if whole and part else whole

    def amount(self, value: Fraction, exact: bool = False) -> str:
        return self._calendar(value) or self.with_unit(self.digits(value, exact))

    def with_unit(self, digits: str) -> str:
        measure, scale = self.variable.measure, ""
        if measure.scale > 1:
            value = Fraction(digits.replace(",", "").replace("−", "-"))
            word = lookup("sentences.scales").get(str(measure.scale)) if abs(value) >= 1 else None
            digits, scale = (digits, f" {word}") if word else (written(value * measure.scale), "")
        if self._is_money:
            if not scale and not self.rounding and re.search(r"\.\d$", digits):
                digits += "0"
            return re.sub(r"^(−?)", lambda sign: sign[1] + measure.text, digits) + scale
        unit = singular(measure.text) or measure.text if digits == "1" and not scale else measure.text
        return digits + scale + (unit if unit in ("", "%", "°") else f" {unit}")

    def to_four_digits(self, value: Fraction) -> "Amounts":
        """For an answer, which keeps four digits however near zero it is beside the data."""
        is_coarse = self.variable.kind == "number" and not self._is_money and self.place(value) > order_of(value) - 3
        return replace(self, relative=True) if value and is_coarse and not self.is_year else self

    def as_tabled(self, value: Fraction | None) -> str:
        """An aside with the table's own figure, where the amount is told with its scale multiplied out."""
        scale = self.variable.measure.scale
        if not value or scale == 1 or (str(scale) in lookup("sentences.scales") and abs(value) >= 1):
            return ""
        return say("sentences.as_tabled", digits=self.to_four_digits(value).digits(value), unit=self.variable.unit_text)

    def between(self, low: Fraction, high: Fraction, exact: bool = False) -> str:
        """Two amounts, with their unit said once."""
        first, last = self.amount(low, exact), self.amount(high, exact)
        is_rounded_here = not exact and not self.rounding and self.variable.kind == "number"
        if is_rounded_here and 0 < high - low < 10 * Fraction(10) ** self.place(high):
            # A narrow range needs more digits, or its ends would look the same.
            first, last = (self.amount(round_to(end, order_of(high - low) - 1), exact=True) for end in (low, high))
        unit = f" {self.variable.measure.text}"
        return say("sentences.range", low=first.removesuffix(unit) if last.endswith(unit) else first, high=last)

    def difference(self, change: Fraction) -> str:
        if self.variable.kind == "number":
            has_cents = self._is_money and self.variable.measure.scale == 1 and order_of(change) == 2
            return self.with_unit(number(change, 5 if has_cents else 4))
        return say(f"sentences.step.{'days' if self.variable.kind == 'date' else 'months'}", count=number(change))

    def named(self, value: Fraction, exact: bool = False) -> str:
        """The value with as much of the name as it needs to stand alone."""
        amount = self.amount(value, exact or (is_short(value, 8) and not self.rounding))
        if self.names_groups and not self.is_calendar:
            return f"{self.label} = {amount}"
        if self.is_calendar:
            return amount
        if self.counted_noun:
            return f"{amount} {(singular(self.counted_noun) if value == 1 else None) or self.counted_noun}"
        return f"{self.label} = {amount}" if len(self.label) <= 2 else f"{self.label} {amount}"

    def at(self, value: Fraction, exact: bool = False) -> str:
        if self.names_groups:
            return say("sentences.place.for", value=self.named(value, exact))
        calendar = (
            "on" if self.variable.kind == "date" else "in" if value.denominator == 1 or not self.is_year else "at"
        )
        return say(f"sentences.place.{calendar if self.is_calendar else 'at'}", value=self.named(value, exact))

    def iso(self, value: Fraction) -> str | None:
        """The tools' `x_label`."""
        if self.variable.kind == "number":
            return None
        if self.names_groups:
            return self.variable.level_name(value)
        if self.variable.kind == "date":
            if (moment := self._moment(value)) is None:
                return None
            return moment.isoformat(" ") if self._has_times else moment.date().isoformat()
        year, month = divmod(math.floor(value + self.variable.origin) - 1, 12)
        if self.variable.in_quarters:
            return f"Q{month // 3 + 1} {number(year, group=False)}"
        return (
            MONTH_NAMES[month] if self.variable.kind == "month" else f"{MONTH_NAMES[month]} {number(year, group=False)}"
        )

    @cached_property
    def _has_times(self) -> bool:
        return bool(self.column and self.column.step.denominator > 1)

    def _moment(self, value: Fraction) -> datetime | None:
        return to_datetime(value + self.variable.origin)

    def _calendar(self, value: Fraction) -> str | None:
        if self.names_groups:
            return self.iso(value)
        if self.variable.kind == "date":
            if (moment := self._moment(value)) is None:
                return say("sentences.calendar.off", days=number(value))
            day = f"{moment.day} {MONTH_NAMES[moment.month - 1]} {moment.year}"
            return f"{day} {moment.time().isoformat().removesuffix(':00')}" if self._has_times else day
        if self.variable.kind == "month" and (years := (math.floor(value) - 1) // 12):
            key = {1: "next_year", -1: "last_year"}.get(years, "years_on" if years > 0 else "years_back")
            return say(f"sentences.calendar.{key}", month=self.iso(value), years=number(abs(years)))
        return self.iso(value)

    @cached_property
    def step(self) -> tuple[Fraction, str]:
        """A natural step of x, and its name in "each extra …"."""
        variable, measure = self.variable, self.variable.measure
        if variable.kind == "date":
            span = self.column.span if self.column else Fraction(0)
            units = [find_unit(name) for name in ("minute", "hour", "day", "week", "month", "year")]
            days = [(unit.size / 86_400, unit.name) for unit in units if unit and unit.size]
            gap = span / max(len(self.column or ()) - 1, 1)
            # Few enough of them in the span to picture, and no finer than the rows are apart.
            finest = max((size for size, _ in days if size <= gap * Fraction(11, 10)), default=0)
            fitting = (step for step in days if step[0] >= finest and span < step[0] * (200 if step[0] <= 1 else 36))
            return next(fitting, days[-1])
        if variable.in_quarters:
            return Fraction(3), "quarter"
        if variable.kind != "number" or self.is_year:
            return Fraction(1), "year" if self.is_year else "month"
        if measure.text or measure.scale > 1:
            return Fraction(1), say(
                "sentences.step.measured",
                step=re.sub(r"^1 (?![mbt]r?illion)", "", self.with_unit("1")),
                name=self.label,
            )
        if self.counted_noun:
            words = self.counted_noun.split()
            place = 0 if singular(words[0]) else 1
            return Fraction(1), " ".join([*words[:place], singular(words[place]) or "", *words[place + 1 :]])
        return Fraction(1), self.label if variable.unit and find_unit(self.label) else say(
            "sentences.step.unit", name=self.label
        )

    @property
    def symbol(self) -> str:
        """What stands for the variable in an equation."""
        if self.variable.kind == "number" or self.names_groups:
            return f"[{self.label}]" if re.search(r"[-+*/×^=]", self.label) else self.label
        start = self.amount(Fraction(0 if self.variable.kind == "date" else 1))
        if self.variable.in_quarters:
            return say("sentences.symbol.quarters", start=start, next=self.amount(Fraction(4)))
        return say(f"sentences.symbol.{self.variable.kind}", name=self.label, start=start)
