"""What a column holds, and so which reader it goes to."""

import re
from dataclasses import dataclass
from functools import cached_property

from leastwise.data.calendar_columns import read_days_of_year, read_times
from leastwise.data.categories import category_of
from leastwise.data.cells import Cells, Formats
from leastwise.data.duration_columns import read_durations
from leastwise.data.durations import read_duration
from leastwise.data.month_names import are_months_abroad, in_english, is_month_abroad
from leastwise.data.number_columns import Numbers
from leastwise.data.numbers import Mark, read_number
from leastwise.data.packed_times import as_times
from leastwise.data.short_years import short_seasons
from leastwise.data.sorts import ORDINALS, Sort, unmarked
from leastwise.data.table import Series, Unusable
from leastwise.data.totals import mentions_total
from leastwise.data.vocabulary import is_word_for
from leastwise.problems import AmbiguityError, LeastwiseError

_CODE = re.compile(r"\d\d?[A-Za-e]")
_USUAL_DENOMINATORS = frozenset({2, 3, 4, 5, 6, 8, 10, 16, 32, 64, 100})


@dataclass(eq=False)
class ColumnReader:
    cells: Cells

    @cached_property
    def sort(self) -> Sort:
        """What most cells hold; WORD for a column of text."""
        if self._names_months_abroad:
            return Sort.TIME
        cells, counts = self.cells, self.cells.counts
        values = {
            Sort.NUMBER: counts[Sort.NUMBER] + (counts[Sort.PHRASE] if self._counts_one_thing() else 0),
            Sort.TIME: counts[Sort.TIME],
            Sort.DURATION: counts[Sort.DURATION],
        }
        sort = max(values, key=values.__getitem__)
        if counts[Sort.DURATION] and sort == Sort.NUMBER and read_duration(cells.first(Sort.NUMBER)):
            return Sort.DURATION  # 45 min, 50 min, 1 h 5 min
        words = counts[Sort.WORD] + counts[Sort.PHRASE] + counts[Sort.NUMBER] - values[Sort.NUMBER]
        # However often it comes, one word among several numbers is a way to write a gap, such as "ND".
        if values[sort] < words and (values[sort] < 3 or cells.count_shapes(Sort.WORD, Sort.PHRASE) > 1):
            return Sort.WORD
        return sort if values[sort] and not (self._holds_pairs() or self._holds_codes()) else Sort.WORD

    @cached_property
    def _names_months_abroad(self) -> bool:
        if not is_month_abroad(self.cells.first(Sort.WORD, Sort.PHRASE)):
            return False
        return are_months_abroad(self.cells.distinct(Sort.WORD, Sort.PHRASE, Sort.NUMBER, Sort.TIME).texts)

    def _counts_one_thing(self) -> bool:
        """5 apples and 7 apples are numbers, but not 5 Elm St and 7 Oak Rd, nor 1st and 2nd beside Crew."""
        counts = self.cells.counts
        if not counts[Sort.PHRASE] or counts[Sort.NUMBER] > counts[Sort.PHRASE]:
            return True
        words = [
            self.cells.texts[rows[0]] for rows in self.cells.alike(Sort.WORD) if len(rows) * 5 > counts[Sort.PHRASE]
        ]
        if not all(map(mentions_total, words)):
            return False
        numbers = (read_number(unmarked(self.cells.texts[rows[0]])) for rows in self.cells.alike(Sort.PHRASE))
        suffixes = {number.suffix.lower() for number in numbers if number}
        return suffixes <= ORDINALS or len({suffix.rstrip("s.") for suffix in suffixes}) == 1

    @cached_property
    def _slashed(self) -> list[tuple[str, str]]:
        """The two parts of each different cell, if all are such as 3/8."""
        if not re.fullmatch(r"\d+/\d+", self.cells.first(Sort.NUMBER)):
            return []
        texts = self.cells.distinct(Sort.NUMBER).texts
        parts = [(found[1], found[2]) for text in texts if (found := re.fullmatch(r"(\d{1,5})/(\d{1,5})", text))]
        return parts if len(parts) == len(texts) else []

    def _holds_pairs(self) -> bool:
        """A blood pressure of 120/80 is no fraction."""
        pairs = [(int(above), int(below)) for above, below in self._slashed]
        return len({below for _, below in pairs}) > 1 and all(above > max(below, 31) for above, below in pairs)

    def _holds_codes(self) -> bool:
        """Classes 7A and 7B are groups, while 7K and 7M are sizes, and 7C and 7F temperatures."""
        if not _CODE.fullmatch(self.cells.first(Sort.NUMBER, Sort.PHRASE)):
            return False
        texts = self.cells.distinct(Sort.NUMBER, Sort.PHRASE).texts
        letters = {text[-1].upper() for text in texts}
        are_measures = len(letters) == 1 or letters <= set("KMBT") or letters <= set("CFK")
        return all(map(_CODE.fullmatch, texts)) and not are_measures

    @cached_property
    def _numbers(self) -> Numbers:
        return Numbers(self.cells)

    @property
    def marks(self) -> set[Mark]:
        """The decimal marks that some cell insists on."""
        return set(self._numbers.mark_evidence) if self.sort == Sort.NUMBER else set()

    def read(self, formats: Formats) -> Series | Unusable:
        cells = self.cells
        try:
            if self.sort in (Sort.NUMBER, Sort.WORD) and (seasons := short_seasons(cells)):
                return seasons
            match self.sort:
                case Sort.NUMBER:
                    return self._slashed_days(formats) or as_times(
                        cells, self._numbers.read(formats), formats.date_order
                    )
                case Sort.TIME if self._names_months_abroad:
                    return read_times(cells.with_words_as(Sort.TIME), formats.date_order, in_english)
                case Sort.TIME:
                    return read_times(cells, formats.date_order)
                case Sort.DURATION:
                    return read_durations(cells)
            word = cells.first(Sort.WORD, Sort.PHRASE) or cells.first(Sort.NUMBER, Sort.MISSING)
            raise LeastwiseError("unreadable_table", "text_column", column=cells.name, text=word)
        except LeastwiseError as problem:
            words = category_of(cells) if problem.reason == "text_column" else None
            return Unusable(cells.name, problem, cells.counts[Sort.BLANK], words)

    def _slashed_days(self, formats: Formats) -> Series | None:
        """3/8 is a fraction among 1/4 and 1/2, but a day among 3/1 and 3/15."""
        name, pairs = self.cells.name, [(int(first), int(second)) for first, second in self._slashed]
        readings = {"mdy": pairs, "dmy": [(second, first) for first, second in pairs]}
        possible = [o for o, days in readings.items() if days and all(1 <= m <= 12 and 1 <= d <= 31 for m, d in days)]
        is_named = is_word_for("time", name)
        is_padded = any(part.startswith("0") for pair in self._slashed for part in pair)
        are_shares = all(above <= below and below in _USUAL_DENOMINATORS for above, below in pairs)
        if not possible or (are_shares and not is_named and not is_padded):
            return None
        example = self.cells.first(Sort.NUMBER)
        if not is_named and not is_padded and all(above < below for above, below in pairs):
            raise LeastwiseError("ambiguous_table", "day_or_fraction", column=name, text=example)
        if len({second for _, second in pairs}) * 3 <= len(pairs) and possible == ["mdy"]:
            raise LeastwiseError("ambiguous_table", "day_or_year", column=name, text=example)
        if len(possible) > 1 and formats.date_order not in possible:
            raise AmbiguityError("date_order", "date_order", ["dmy", "mdy"], column=name, text=example)
        order = possible[0] if len(possible) == 1 else str(formats.date_order)
        return read_days_of_year(self.cells, self.cells.distinct(Sort.NUMBER), readings[order])
