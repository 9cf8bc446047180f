"""Values that come round again: months, weeks, days of the year, hours of the day, and two-digit years."""

from itertools import accumulate, pairwise

import numpy as np

from leastwise.data.column import Integers

_YEARS_APART = 25


def is_in_order(values: Integers) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def laps_in_sequence(values: Integers, cycle: int) -> Integers:
    """How often each value has come round, if the list moves on by short steps in one direction, as 51, 52, 1 does."""
    for direction in () if is_in_order(values) else (1, -1):
        changes = np.diff(values) * direction
        steps, wraps = changes % cycle, changes < 0
        is_steady = steps.max() * 3 <= cycle and steps[wraps].max() <= 2 * steps[~wraps].max(initial=1)
        # Whole rounds that each start from the beginning are more likely one for each of several subjects.
        starts_afresh = (values[1:][wraps] == values[0]).all()
        if is_steady and not starts_afresh:
            laps = np.concatenate([[0], np.cumsum(wraps)]) * direction
            return np.asarray(laps - laps.min())
    return np.zeros(len(values), dtype=np.int64)


def steps_evenly(values: Integers, cycle: int) -> bool:
    """Whether the values go round in one direction, all by one short step."""
    steps = np.diff(values) % cycle
    steps = steps[steps != 0]
    return bool(len(steps) > 1 and (steps == steps[0]).all() and min(steps[0], cycle - steps[0]) * 4 < cycle)


def laps(values: Integers, cycle: int) -> Integers:
    """The same, and also for values in any order that all lie close around the turn of the cycle."""
    found = laps_in_sequence(values, cycle)
    return found if found.any() or is_in_order(values) else _laps_if_close(values, cycle)


def _laps_if_close(values: Integers, cycle: int) -> Integers:
    first, gap = after_widest_gap(values)
    return ((values < first) & (gap * 3 >= cycle * 2)).astype(np.int64)


def after_widest_gap(values: Integers) -> tuple[int, int]:
    """The value that follows the widest gap, and that gap."""
    ordered = np.unique(values)
    gaps = np.diff(ordered, prepend=ordered[0])
    return int(ordered[gaps.argmax()]), int(gaps.max())


def run_on(months: list[int]) -> list[int]:
    """Month numbers that pass December where the list does, in either direction. A shuffled list is one year."""
    if months in (sorted(months), sorted(months, reverse=True)):
        return months
    for direction in (1, -1):
        steps = [(later - earlier) * direction % 12 for earlier, later in pairwise(months)]
        longest = max(steps)
        is_forwards = direction == 1
        is_short = longest <= (3 if is_forwards else 2)
        is_regular = longest <= 6 and (len(set(steps)) == 1 or (is_forwards and sum(steps) < 12))
        if is_short or is_regular:
            counted = list(accumulate((step * direction for step in steps), initial=months[0]))
            years_back = (min(counted) - 1) // 12
            return [month - 12 * years_back for month in counted]
    return [month + 12 * lap for month, lap in zip(months, _laps_if_close(np.array(months), 12).tolist(), strict=True)]


def century_too_late(years: Integers) -> Integers:
    """Of two-digit years taken for 1950 to 2049, those that belong before 1950 with the rest, as 44 does with 53."""
    around = years.min() + 100 - years.max()
    first, gap = after_widest_gap(years)
    is_sorted = is_in_order(years) and len(np.unique(years)) > 2
    if around >= min(gap, _YEARS_APART) or is_sorted:
        return np.zeros(len(years), dtype=bool)
    return np.asarray(years >= first)
