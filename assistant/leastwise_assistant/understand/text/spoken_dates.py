"""Dates as they are said, such as "3 March" or "the end of next June", written out against the study's own."""

import re
from calendar import monthrange
from datetime import MAXYEAR, MINYEAR, date, timedelta

from leastwise.data.dates import MONTH_NAMES, MONTHS, first_day, to_datetime
from leastwise_assistant.study import Study
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_prompts import lookup

_JUST_BEFORE = timedelta(days=92)  # a date this close before the data belongs to it, not to the year after


def with_full_dates(text: str, study: Study) -> str:
    """The text is in lower case."""
    series = next((s for s in study.columns if s.variable.kind in ("date", "month_year") and s.known), None)
    if series is None:
        return text
    has_days = series.variable.kind == "date"
    low, high = (to_datetime(end if has_days else first_day(end)) for end in (series.known.low, series.known.high))
    if not (low and high and MINYEAR < high.year < MAXYEAR):
        return text
    earliest = low.date() if pattern("future").search(text) else _a_little_before(low.date())

    def in_full(found: re.Match[str]) -> str:
        day = found["day_before"] or found["day_after"]
        is_vague = found["part"] or found["next"] or found["relative"] or (day and not found["year"])
        if not is_vague or (day and not has_days):
            return found[0]
        month = MONTHS[found["month"][:3]]
        number = int(day or lookup("lexicon.parts_of_a_month").get(found["part"], 1))
        start = high.date() + timedelta(days=1) if found["next"] else earliest
        year = _stated_year(found, high.year) or _likely_year((month, number if has_days else 1), start, high.date())
        month_and_year = f"{MONTH_NAMES[month - 1].lower()} {year}"
        if not (has_days and (day or found["part"])):
            return month_and_year
        return f"{number if day else min(number, monthrange(year, month)[1])} {month_and_year}"

    text = pattern("months_of_a_year").sub(_with_both_years, text)
    text = pattern("spoken_quarter").sub(lambda found: MONTH_NAMES[int(found["quarter"]) * 3 - 3].lower(), text)
    text = pattern("end_of_a_year").sub(
        lambda end: f"end of december {_stated_year(end, high.year) or high.year}", text
    )
    if has_days:
        text = pattern("numeric_day").sub(rf"\g<0>/{high.year}", text)
        text = pattern("day_alone").sub(rf"\g<lead> \g<day> {MONTH_NAMES[high.month - 1].lower()} {high.year}", text)
    return pattern("spoken_date").sub(in_full, text)


def _with_both_years(found: re.Match[str]) -> str:
    """ "November to February 1961" starts in 1960."""
    runs_over = MONTHS[found["first"][:3]] > MONTHS[found["last"][:3]]
    first_year = int(found["year"]) - 1 if runs_over else found["year"]
    return f"{found['first']} {first_year} {found['link'].strip().replace('-', 'to')} {found['last']} {found['year']}"


def _a_little_before(day: date) -> date:
    return day - min(_JUST_BEFORE, day - date(day.year, 1, 1))


def _stated_year(found: re.Match[str], latest: int) -> int | None:
    if found["relative"]:
        return latest + int(lookup("lexicon.relative_years")[found["relative"]])
    return int(found["year"]) if found["year"] else None


def _likely_year(month_and_day: tuple[int, int], start: date, end: date) -> int:
    """Its last turn between `start` and `end`; failing that, its first turn after."""
    year = end.year - 1 if month_and_day > (end.month, end.day) else end.year
    return year if (year, *month_and_day) >= (start.year, start.month, start.day) else year + 1
