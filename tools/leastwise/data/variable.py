"""What a column means: its name, its unit, whether it is a date, and what values are possible."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from leastwise.data.dates import MONTH_NAMES, DateOrder, Kind, to_datetime
from leastwise.data.units import Measure, Unit, find_unit, read_measure
from leastwise.data.vocabulary import has_word_for
from leastwise.problems import LeastwiseError

_BRACKETED = re.compile(r"(.+?) ?[(\[]([^()\[\]]+)[)\]]")
_WORDED = re.compile(r"(.+?)(?: in|,) (.+)|(.+) ([%$€£])")
_RATE_IN_A_NAME = re.compile(r"_([^\W_]+?)_(?:per_)?([^\W_]+)$")  # conc_mg_L
# A lone letter is a unit only after what it measures: the m of revenue_m is millions.
_LETTER_IN_A_NAME = re.compile(
    r"(?:distance|length|height|depth|width|altitude|elevation|diameter)_(m)$|(?:mass|weight)_(g)$"
    r"|(?:time|duration)_([sh])$|volume_(l)$"
)


@dataclass(frozen=True)
class Limits:
    """What the person knows to be possible. A limit replaces the guess on its side."""

    low: Fraction | None = None
    high: Fraction | None = None
    guess_low: bool = True
    guess_high: bool = True

    def __post_init__(self) -> None:
        if self.low is not None and self.high is not None and self.low > self.high:
            raise LeastwiseError("invalid_arguments", "crossed_limits")


@dataclass(frozen=True)
class Variable:
    name: str
    kind: Kind = "number"
    limits: Limits = field(default_factory=Limits)
    origin: Fraction = Fraction(0)  # the day or month that counts as 0
    date_order: DateOrder | None = None  # how its dates were written, where that is known
    levels: tuple[str, ...] = ()  # of a category, whose values are places in this list
    in_quarters: bool = False  # months with years that were written as quarters; each is its quarter's first month
    cycle: int = 0  # where the numbers as written started again, if they were counted on past that

    def level_name(self, value: Fraction) -> str:
        """What a group is called, where this variable says which group a row is in."""
        if self.kind == "category":
            return self.levels[int(value)]
        if self.kind in ("month", "month_year"):
            return MONTH_NAMES[(int(value) - 1) % 12]
        if self.kind == "date" and (moment := to_datetime(value + self.origin)):
            return moment.date().isoformat()
        return f"{float(value):.12g}"

    @cached_property
    def _parts(self) -> tuple[str, str]:
        if found := _BRACKETED.fullmatch(self.name):
            return found[1], found[2]
        if found := _WORDED.fullmatch(self.name):
            label, unit = found[1] or found[3], found[2] or found[4]
            if find_unit(unit) or read_measure(unit).scale > 1:
                return label, unit
        return self.name, ""

    @property
    def label(self) -> str:
        """The name without its unit."""
        return self._parts[0]

    @property
    def measure(self) -> Measure:
        is_in_millions = self._parts[1].lower() == "m" and has_word_for("large_amounts", self.label.replace("_", " "))
        return Measure("", 10**6) if is_in_millions else read_measure(self._parts[1])

    @cached_property
    def unit(self) -> Unit | None:
        """The unit in the brackets, or else the one in the name itself, as in "hours studied"."""
        if self.kind == "category":
            return None
        if self.kind != "number":
            return find_unit("day" if self.kind == "date" else "month")
        if self.measure.text:
            return self.measure.unit
        if whole := find_unit(self.label):
            return whole if len(self.label) > 1 else None
        if (rate := _RATE_IN_A_NAME.search(self.label.lower())) and all(map(find_unit, rate.groups())):
            return find_unit("/".join(rate.groups()))
        if letter := _LETTER_IN_A_NAME.search(self.label.lower()):
            return find_unit(letter[letter.lastindex or 0])
        words = re.findall(r"[^\W_]+", re.split(r"(?i)\b(?:per|an?|each)\b|/", self.label)[0])
        units = (find_unit(word) for word in words if len(word) > 1 and word.lower() != "in")  # mM is not mm
        return next(filter(None, units), None)

    @property
    def unit_text(self) -> str:
        return self._parts[1] or (f"{self.unit.name}s" if self.unit else "")

    @property
    def is_percentage(self) -> bool:
        return bool(re.search(r"%|\bper ?cent|\bpct\b", self.name, re.IGNORECASE))
