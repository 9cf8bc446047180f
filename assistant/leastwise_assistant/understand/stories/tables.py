"""The tables that a word problem's numbers could make, and what is noticed about each."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import StatisticsError, correlation, fmean
from typing import NamedTuple

from leastwise_assistant.understand.ranking.features import Features, general_form
from leastwise_assistant.understand.stories.numbers import Number, kinship

Pairs = tuple[tuple[Number, Number], ...]

_SKIP = 1.5  # what it costs to call a number a stray
_SEEDS = 6
_MOST_LEFT_OVER = 5


class Table(NamedTuple):
    xs: tuple[Number, ...]
    ys: tuple[Number, ...]


def _pair_up(numbers: Sequence[Number], seeds: Pairs) -> Pairs:
    """The best way to pair neighbours like the seeds, in either order, passing over strays."""
    kin = [[kinship(number, group) for group in zip(*seeds, strict=True)] for number in numbers]
    skips = [0 if number.is_weak else _SKIP for number in numbers]
    best: list[tuple[float, Pairs]] = [(0, ())]
    for end, last in enumerate(numbers):
        ways = [(best[end][0] - skips[end], best[end][1])]
        for start in range(max(end - 3, 0), end):
            cost = sum(skips[start + 1 : end])
            if numbers[start].sentence is not last.sentence:
                cost += 1.5
            for a, b, reversal in ((start, end, 0), (end, start, 0.3)):
                gain = kin[a][0] + kin[b][1] - cost - reversal
                ways.append((best[start][0] + gain, (*best[start][1], (numbers[a], numbers[b]))))
        best.append(max(ways, key=lambda way: way[0]))
    return best[-1][1]


def _lists(numbers: Sequence[Number]) -> Iterator[Pairs]:
    """Neighbouring lists of the same length: alone, and with the pairs that the other numbers make."""
    runs: list[list[Number]] = []
    for number in numbers:
        is_next = runs and number.sentence.has_at("next_in_list", number.place)
        if not (is_next and len({number.mark, runs[-1][-1].mark} - {""}) < 2):
            runs.append([])
        runs[-1].append(number)
    long, pairs = [run for run in runs if len(run) > 1], Pairs()
    while len(long) > 1:
        if len(first := long.pop(0)) == len(long[0]):
            second = long.pop(0)
            crossed = kinship(first[-1], [b for _, b in pairs]) > kinship(first[-1], [a for a, _ in pairs])
            pairs += tuple(zip(second, first, strict=True) if crossed else zip(first, second, strict=True))
            rest = [number for number in numbers if not any(number in pair for pair in pairs)]
            yield pairs
            for others in (rest, [number for number in rest if not number.is_in_question]):
                yield tuple(sorted(pairs + _pair_up(others, pairs), key=lambda pair: numbers.index(pair[0])))


def _pairings(numbers: Sequence[Number]) -> Iterator[Pairs]:
    yield from _lists(numbers)
    for start in range(min(len(numbers), _SEEDS)):
        alternating = tuple(zip(numbers[start::2], numbers[start + 1 :: 2], strict=False))
        settled = alternating[:1]
        for _ in range(2 if settled else 0):
            settled = _pair_up(numbers, settled) or settled
        for pairs in (alternating, settled):
            yield from (pairs[first : len(pairs) - last] for first in (0, 1) for last in (0, 1, 2))


def tables(numbers: Sequence[Number]) -> list[Table]:
    strong = [number for number in numbers if not number.is_weak]
    told = [number for number in numbers if not number.is_in_question]
    pools = dict.fromkeys(map(tuple, (numbers, strong, told, [number for number in told if number in strong])))
    found = dict.fromkeys(pairs for pool in pools for pairs in _pairings(pool) if len(pairs) > 1)
    sides = (tuple(zip(*pairs, strict=True)) for pairs in found)
    kept = [(a, b) for a, b in sides if sum(n not in a + b for n in strong) <= max(_MOST_LEFT_OVER, len(a))]
    return list(dict.fromkeys(Table(*order) for a, b in kept for order in ((a, b), (b, a))))


def looseness(table: Table) -> float:
    """The share of the variation that a line through the table leaves."""
    try:
        return 1 - correlation(*([float(number.quantity.amount) for number in side] for side in table)) ** 2
    except (StatisticsError, OverflowError):
        return 1


def _of_side(side: Sequence[Number]) -> Counter[str]:
    amounts = [number.quantity.amount for number in side]
    steps = [later - earlier for earlier, later in pairwise(amounts)]
    digits = fmean(len(f"{abs(float(amount)):g}".replace(".", "").strip("0")) for amount in amounts)
    found = Counter(sign for number in side for sign in number.signs)
    whole = {
        "rising": min(steps) > 0,
        "falling": max(steps) < 0,
        "even steps": len(set(steps)) == 1 < len(steps),
        "repeats": len(set(amounts)) < len(amounts),
        "whole": all(amount.denominator == 1 for amount in amounts),
        f"digits {round(digits * 2)}": True,
        **{f"measures {mark}": True for mark in {number.mark for number in side}},
    }
    return found + Counter({name: len(side) for name, holds in whole.items() if holds})


def _between(a: Number, b: Number, numbers: Sequence[Number]) -> list[str]:
    order = "xy" if numbers.index(a) < numbers.index(b) else "yx"
    if a.sentence is not b.sentence:
        return [order, "apart"]
    tokens = a.sentence.tokens[min(a.place, b.place) + 1 : max(a.place, b.place)]
    words = [general_form(token) for token in tokens]
    return [order, f"gap {len(words).bit_length()}", *(f"{order} {word}" for word in dict.fromkeys(words))]


def table_features(table: Table, numbers: Sequence[Number]) -> Features:
    size, used = len(table.xs), {*table.xs, *table.ys}
    shares = Counter(sign for pair in zip(*table, strict=True) for sign in _between(*pair, numbers))
    for name, side in zip("xy", table, strict=True):
        shares.update({f"{name} {sign}": count for sign, count in _of_side(side).items()})
    found: Features = {sign: count / size for sign, count in shares.items()}
    kin = [kinship(number, side) for side in table for number in side]
    found |= {"kinship": fmean(kin), "least kinship": min(kin) / 2, "rows": min(size, 8)}
    found |= {"tightness": -math.log10(max(looseness(table), 1e-3)) if size > 2 else 0, f"rows {min(size, 4)}": 1}
    found |= {"one order": shares["xy"] in (0, size), "x smaller": table.xs[-1].size < table.ys[-1].size}
    found[f"marks {table.xs[0].mark} {table.ys[0].mark}"] = 1
    counts = Counter(f"used {sign}" for number in used for sign in number.signs if sign[0].isalpha())
    first, last = (pick(map(numbers.index, used)) for pick in (min, max))
    for place, number in enumerate(numbers):
        if number not in used:
            to_x, to_y = (kinship(number, side) for side in table)
            where = "weak" if number.is_weak else "early" if place < first else "late" if place > last else "amid"
            counts.update([f"left {where}", f"left {where} {round(max(to_x, to_y, -2) / 2)}"])
            counts.update(f"left {sign}" for sign in number.signs)
            counts[f"asks from {'x' if to_x > to_y else 'y'} {'goal_value' in number.signs}"] += number.is_in_question
    return found | {sign: count / 2 for sign, count in counts.items()}
