"""Whole stretches of time and their totals, the seasons' effects, and how the forecasts would have done."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby, islice

from leastwise.data.dates import MONTH_NAMES, first_day, month_of
from leastwise.data.units import conversion, find_unit
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.infer.forecasts import Summary, clock_for, next_cycle
from leastwise.limits import MOST, enforce
from leastwise.model.seasons import Clock, clock_of
from leastwise.problems import LeastwiseError
from leastwise_assistant.commands import AskCase, Context
from leastwise_assistant.commands.forecasts import Forecast, ShowBacktest, ShowSeasons
from leastwise_assistant.understand.frames.cases import read_case
from leastwise_assistant.understand.frames.frame import Frame, cannot, frame
from leastwise_assistant.understand.frames.wordings import columns_in
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.quantities import Quantity
from leastwise_assistant.understand.spans.span import Span

Stretch = tuple[Fraction, Fraction]  # where it starts, and where the next does; in the fit's own x
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


@dataclass(frozen=True)
class _Periods:
    times: list[Fraction]
    claimed: tuple[Span, ...]


@dataclass(frozen=True)
class _Calendar:
    """Reads stretches of time against one study's clock."""

    clause: Clause
    clock: Clock

    @property
    def column(self) -> int:
        return self.clause.study.xs[self.clock.place]

    @property
    def last_month(self) -> int | None:
        """Counted from year 0, if x has years."""
        end, kind = self.clock.column.high + self.clock.variable.origin, self.clock.variable.kind
        return int(month_of(end) if kind == "date" else end) if kind in ("date", "month_year") else None

    def months(self, first: int, count: int) -> Stretch:
        variable, ends = self.clock.variable, (Fraction(first), Fraction(first + count))
        start, stop = ((first_day(end) if variable.kind == "date" else end) - variable.origin for end in ends)
        return start, stop

    def times(self, stretch: Stretch) -> list[Fraction]:
        times = list(islice(self.clock.within(*stretch), MOST["estimates"] + 1))
        enforce("estimates", len(times))
        return times

    def stated(self, place: int) -> Stretch | None:
        """All that a number stands for: a year, a quarter, a month or one period."""
        sentence, last = self.clause.sentence, self.last_month
        quantity, text = sentence.numbers[place], sentence.tokens[place].text
        if text.isdecimal() and len(text) == 4 and not quantity.unit and (year := self.clock.year(int(text))):
            return year
        if (moment := quantity.moment) and last and moment.kind in ("month", "month_year"):
            month = int(quantity.amount)
            if moment.kind == "month":
                month = self._next_turn(month, last)
            is_quarter = "q" in sentence.quote(sentence.tokens[place].span).lower() or moment.is_quarter
            return self.months(month, 3 if is_quarter else 1)
        if (moment and moment.in_doubt) or not (placed := self.clause.value(place, self.column)):
            return None
        start = placed.amount - self.clock.variable.origin
        return start, start + self.clock.period * Fraction(3, 4)

    def _next_turn(self, month: int, last: int) -> int:
        """A month with no year is the coming one, unless the words look back."""
        if self.clause.sentence.has("looking_back"):
            return last - (last - month) % 12
        is_under_way = self.clock.variable.kind == "date" and not self.clock.months and (month - last) % 12 == 0
        return last if is_under_way else last + 1 + (month - last - 1) % 12

    def after_the_data(self, length: Quantity) -> list[Fraction] | None:
        clock, unit, own = self.clock, length.unit, self.clock.variable.unit
        if length.moment or length.amount <= 0:
            return None
        if not (unit and own and (factor := conversion(unit, own))):
            if unit or length.amount.denominator > 1:
                return None
            enforce("estimates", int(length.amount))
            return list(islice(clock.coming(), int(length.amount)))
        half = clock.period / 2
        return self.times((clock.column.high + half, clock.column.high + length.amount * factor + half))

    def relative(self, which: str, unit: str) -> list[Fraction] | None:
        """ "Next year" is the calendar year after the data's last; "next week" is the coming seven days."""
        if unit not in _MONTHS_IN or (last := self.last_month) is None:
            return self.after_the_data(Quantity(Fraction(1), find_unit(unit))) if which in ("next", "coming") else None
        size = _MONTHS_IN[unit]
        start = last - (last - 1) % size
        is_over = not self.times((self.clock.after(self.clock.column.high, 1), self.months(start, size)[1]))
        shift = {"next": 1, "coming": 1, "last": 0 if is_over else -1}.get(which, 0)
        times = self.times(self.months(start + shift * size, size))
        return [time for time in times if time > self.clock.column.high] if which == "rest" else times

    def periods(self) -> Iterator[_Periods]:
        """Each way in which the words name some, the most telling first."""
        sentence = self.clause.sentence
        for found in sentence.find("next_few"):
            if times := self.after_the_data(sentence.numbers[found.numbers()[0]]):
                yield _Periods(times, (found.span(),))
        for found in sentence.find("value_range"):
            first, last = (self.stated(place) for place in found.numbers())
            if first and last and first[0] < last[1] and self._is_of_time(found.numbers()[0]):
                yield _Periods(self.times((first[0], last[1])), (found.span(),))
        for found in sentence.find("relative_period"):
            words = [sentence.tokens[place].text for place in found.places()]
            if (unit := find_unit(words[-1])) and (times := self.relative(words[0], unit.name)):
                yield _Periods(times, (found.span(),))
        timed = {
            place: stretch for place in sentence.numbers if self._is_of_time(place) and (stretch := self.stated(place))
        }
        if times := [time for stretch in timed.values() for time in self.times(stretch)]:
            is_the_rest = sentence.has("rest_of_a_period")
            yield _Periods(
                [t for t in times if t > self.clock.column.high or not is_the_rest], sentence.spans_at(timed)
            )

    def _is_of_time(self, place: int) -> bool:
        return self.clause.likeliest_column(place) == self.column and not self.clause.sentence.has_at(
            "at_a_level", place
        )


def _seasonal_fit(clause: Clause) -> SeasonalFit | None:
    analysis = clause.study.analysis_if_any()
    return analysis.fit if analysis and isinstance(analysis.fit, SeasonalFit) else None


def _calendar(clause: Clause) -> _Calendar | None:
    study = clause.study
    if clause.sentence.has("orders_an_edit") or not (analysis := study.analysis_if_any()):
        return None
    if isinstance(analysis.fit, SeasonalFit) or clock_of(analysis.data) or study.amounts(study.xs[0]).is_year:
        with suppress(LeastwiseError):
            return _Calendar(clause, clock_for(analysis.fit))
    return None


def _named_seasons(clause: Clause, fit: SeasonalFit) -> dict[Span, str]:
    """By the words that were typed, since a month's name is also a number."""
    names = {name.lower(): name for cycle in fit.cycles for name in cycle.grouping.names}
    names |= {name[:3]: full for name, full in names.items() if full in MONTH_NAMES and name != "may"}
    words = clause.sentence.wording.words
    spans = (Span("words", start, start + length) for start in range(len(words)) for length in (1, 2))
    typed = {
        span: "".join(words[span.start : span.stop]).removesuffix("s") for span in spans if span.stop <= len(words)
    }
    return {span: names[text] for span, text in typed.items() if text in names and span.meets(clause.sentence.extent)}


def _coming_seasons(clause: Clause, fit: SeasonalFit) -> _Periods | None:
    """ "Next Saturday", "Q3"; or, with none named, the whole of the next cycle."""
    clock, cycle = fit.clock, fit.cycles[0]
    coming = [case[clock.place] for case in next_cycle(fit)]
    if named := _named_seasons(clause, fit):
        times = [t for t in coming if cycle.grouping.names[int(clock.season_of(cycle, t)) - 1] in named.values()]
        return _Periods(times, tuple(named)) if times and not clause.sentence.has("looking_back") else None
    found = clause.sentence.find("bare_forecast")
    return _Periods(coming, (found[0].span(),)) if found else None


def _just_forecast(calendar: _Calendar) -> _Periods | None:
    """ "The total for those"."""
    clause, clock = calendar.clause, calendar.clock
    asked = [question for question in clause.context.last_asked if question.given == "x"]
    times = [question.values[clock.place] - clock.variable.origin for question in asked]
    return _Periods(times, ()) if times and clause.sentence.has("of_those") else None


def _summary(clause: Clause) -> tuple[Summary | None, tuple[Span, ...]]:
    summaries: tuple[Summary, ...] = ("average", "total")
    for summary in summaries:
        if found := clause.sentence.find(f"period_{summary}"):
            return summary, tuple(one.span() for one in found)
    return None, ()


@frame(yields_to=("add", "change", "remove", "keep_only", "limit", "derive"))
def forecast(clause: Clause) -> Frame | None:
    """Other frames read single values and plain ranges; this one adds totals, and follows a seasonal calendar."""
    (summary, summary_words), sentence = _summary(clause), clause.sentence
    if not (calendar := _calendar(clause)) or _asks_of_seasons(clause):
        return None
    if any(found.numbers() or columns_in(found) != [calendar.column] for found in sentence.find("step_size")):
        return None
    fit = _seasonal_fit(clause)
    is_a_change = sentence.has("asks_for_a_change_outright") and (not fit or sentence.has("two_ends"))
    if sentence.has("no_forecast") or is_a_change:
        return None
    periods = next(calendar.periods(), None) or _just_forecast(calendar) or (fit and _coming_seasons(clause, fit))
    if not periods or not periods.times:
        return None
    if not (summary or fit or _are_whole_quarters_or_years(calendar, periods)):
        return None
    column = calendar.clock.column
    if summary == "total" and not fit and column.distinct(len(column)) < len(column):
        return cannot("total_of_repeats", sentence.extent)
    if len(periods.times) == 1:
        summary = None
        if not fit or all(span.kind == "number" and not _is_bare_month(span) for span in periods.claimed):
            return None
    others, claimed = _other_values(calendar, periods.claimed)
    times = tuple(time + calendar.clock.variable.origin for time in dict.fromkeys(periods.times))
    claimed = (*periods.claimed, *summary_words, *claimed)
    if summary == "total" and (split := _in_parts(calendar, times)):
        parts, words = split
        return Frame(tuple(Forecast(part, others, summary, lists_each=False) for part in parts), (*claimed, words))
    return Frame((Forecast(times, others, summary),), claimed)


def _in_parts(calendar: _Calendar, times: Sequence[Fraction]) -> tuple[list[tuple[Fraction, ...]], Span] | None:
    """ "By quarter", "yearly totals": the times of each such stretch, and the words that ask for it."""
    kind, words = calendar.clock.variable.kind, calendar.clause.sentence.wording.words
    for found in calendar.clause.sentence.find("period_by_period") if kind in ("date", "month_year") else ():
        said = " ".join(words[found.span().start : found.span().stop])
        if size := next((months for name, months in _MONTHS_IN.items() if name in said), None):
            runs = groupby(times, lambda time: ((month_of(time) if kind == "date" else time) - 1) // size)
            parts = [tuple(run) for _, run in runs]
            return (parts, found.span()) if 1 < len(parts) < len(times) else None
    return None


def _are_whole_quarters_or_years(calendar: _Calendar, periods: _Periods) -> bool:
    are_numbers = all(span.kind == "number" for span in periods.claimed)
    return (
        are_numbers and calendar.clock.variable.kind == "month_year" and len(periods.times) > len(periods.claimed) > 0
    )


def _is_bare_month(span: Span) -> bool:
    return isinstance(span.value, Quantity) and bool(span.value.moment and span.value.moment.kind == "month")


def _other_values(calendar: _Calendar, used: tuple[Span, ...]) -> tuple[dict[int, Fraction], tuple[Span, ...]]:
    clause = calendar.clause
    if len(clause.study.xs) == 1 or not (rest := clause.sentence.without(used)).tokens:
        return {}, ()
    case = read_case(replace(clause, sentence=rest, context=Context()))
    command = case.reading[-1]
    if isinstance(command, AskCase) and calendar.column not in command.values:
        return dict(command.values), case.claimed
    return {}, ()


def _asks_of_seasons(clause: Clause) -> list[Span]:
    """The patterns see words, and not tags, since a column is often called "month"."""
    sentence = clause.sentence
    tokens = [replace(token, column=None, is_model=False, rows=()) for token in sentence.tokens]
    return [found.span() for found in replace(sentence, tokens=tokens).find("season_effects")]


@frame(yields_to=("define",))
def seasons(clause: Clause) -> Frame | None:
    if not (claimed := _asks_of_seasons(clause)) or not (calendar := _calendar(clause)) or not calendar.clock.cycles:
        return None
    fit = _seasonal_fit(clause)
    named = _named_seasons(clause, fit) if fit else {}
    if clause.sentence.has("one_season_effect") and not named:
        return None
    terms = [term for term in clause.sentence.of_kind("model") if term.value == "seasonal"]
    return Frame((ShowSeasons(tuple(named.values())),), (*claimed, *named, *terms))


@frame(yields_to=("define",))
def backtest(clause: Clause) -> Frame | None:
    sentence = clause.sentence
    if not (found := sentence.find("how_it_would_have_done")) or not (calendar := _calendar(clause)):
        return None
    claimed, length = [one.span() for one in found], None
    for last in sentence.find("last_stretch")[:1]:
        word = sentence.tokens[last.places()[-1]].text
        size = next((sentence.numbers[place] for place in last.numbers()), Quantity(Fraction(1), find_unit(word)))
        if times := calendar.after_the_data(size):
            length = times[-1] - calendar.clock.column.high
            claimed.append(last.span())
    return Frame((ShowBacktest(length),), tuple(claimed))
