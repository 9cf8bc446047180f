"""Word problems: the pairs in a paragraph, and the questions asked of them."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from statistics import StatisticsError, correlation, fmean, median

from leastwise.data.table import Series
from leastwise.data.units import find_unit
from leastwise.data.variable import Variable
from leastwise_assistant.commands import Context, Reading, Story, Value
from leastwise_assistant.study import Asked, Study
from leastwise_assistant.understand.quantities import Quantity
from leastwise_assistant.understand.request import Request
from leastwise_assistant.understand.roles import place_in
from leastwise_assistant.understand.sentence import Sentence, Token
from leastwise_assistant.understand.tagging import tag
from leastwise_assistant.understand.words import pattern, stem
from leastwise_prompts import lookup

_MOST_NUMBERS = 80
_SKIP = 1.5  # what it costs to call a number a stray


@dataclass(frozen=True, eq=False)
class _Number:
    quantity: Quantity
    text: str
    sentence: int
    place: int
    before: str  # the nearest word that is not filler, on each side
    after: str
    joined: bool  # whether only a comma or "and" parts it from the number before
    is_goal: bool
    is_condition: bool  # as in "when it was 18 degrees"

    @property
    def mark(self) -> str:
        """What it is counted in, if it says."""
        if self.quantity.moment:
            return self.quantity.moment.kind
        if self.quantity.unit:
            return self.quantity.unit.dimension
        return "time" if pattern("numbered_time").fullmatch(self.before) else ""

    @property
    def size(self) -> float:
        return math.asinh(float(self.quantity.amount) * 2)


Pairs = list[tuple[_Number, _Number]]


def _numbers(sentence: Sentence, index: int, start: int, stop: int) -> list[_Number]:
    def word(places: range) -> str:
        tags = (sentence.tokens[place].tag for place in places if 0 <= place < len(sentence.tokens))
        return next((tag for tag in tags if not pattern("story_filler").fullmatch(tag)), "")

    return [
        _Number(
            q,
            sentence.tokens[p].text,
            index,
            p,
            word(range(p - 1, p - 4, -1)),
            word(range(p + 1, p + 3)),
            bool(pattern("next_in_list").search(sentence.around(p))),
            bool(pattern("goal_value").search(sentence.around(p))),
            bool(pattern("condition").search(sentence.around(p))),
        )
        for p, q in sentence.numbers.items()
        if start <= p < stop and not pattern("counts_rows").search(sentence.around(p))
    ]


def _is_noun(word: str) -> bool:
    return word.isalpha() and word.islower() and not pattern("not_a_noun").fullmatch(word)


def _is_year(number: _Number) -> bool:
    return bool(re.fullmatch(r"1[89]\d\d|20\d\d", number.text))


def _kinship(number: _Number, group: Sequence[_Number]) -> float:
    """How well a number goes with a group: by its unit, the words beside it, and its size."""
    others = [other for other in group if other is not number]
    if not others:
        return 0
    marks = {other.mark for other in others} - {""}
    score = (2 if number.mark in marks else -4 if marks else -1.5) if number.mark else -0.5 * bool(marks)
    nouns = {stem(other.after) for other in others if _is_noun(other.after)}
    if _is_noun(number.after) and nouns:
        score += 2.5 * sum(stem(other.after) == stem(number.after) for other in others) / len(others) or -1.5
    if all(map(_is_year, others)):
        score += 1.5 if _is_year(number) else -3
    score += 1.5 * number.before.isalpha() * fmean(other.before == number.before for other in others)
    return score + 1.5 - min(abs(number.size - median(other.size for other in others)), 5) * 0.9


def _pair_up(numbers: list[_Number], groups: tuple[Sequence[_Number], Sequence[_Number]]) -> tuple[float, Pairs]:
    """The best way to pair neighbours, in either order, passing over strays."""
    kin = [[_kinship(number, group) for group in groups] for number in numbers]
    best: list[tuple[float, Pairs]] = [(0, [])]
    for end in range(len(numbers)):
        ways = [(best[end][0] - _SKIP, best[end][1])]
        for start in range(max(end - 2, 0), end):
            cost = _SKIP * (end - start - 1) + 1.5 * (numbers[start].sentence != numbers[end].sentence)
            for a, b in ((start, end), (end, start)):
                gain = kin[a][0] + kin[b][1] - cost - 0.3 * (a > b)
                ways.append((best[start][0] + gain, [*best[start][1], (numbers[a], numbers[b])]))
        best.append(max(ways, key=lambda way: way[0]))
    return best[-1]


def _trend(pairs: Pairs) -> float:
    try:
        return abs(
            correlation(*([float(number.quantity.amount) for number in side] for side in zip(*pairs, strict=True)))
        )
    except (StatisticsError, TypeError, OverflowError):
        return 0


def _lists(numbers: list[_Number], respectively: bool) -> Pairs:
    """Neighbouring lists of the same length. Two lists of two are lists only if the problem says so."""
    runs: list[list[_Number]] = []
    for number in numbers:
        if number.joined and runs and len({number.mark, runs[-1][-1].mark} - {""}) < 2:
            runs[-1].append(number)
        else:
            runs.append([number])
    long = [run for run in runs if len(run) >= (2 if respectively or len(numbers) == 4 else 3)]
    pairs: Pairs = []
    while len(long) > 1:
        first = long.pop(0)
        if len(first) == len(long[0]):
            second = long.pop(0)
            sides = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
            crossed = _kinship(first[-1], sides[1]) > _kinship(first[-1], sides[0])
            pairs += zip(second, first, strict=True) if crossed else zip(first, second, strict=True)
    return pairs


def _find_pairs(numbers: list[_Number], respectively: bool) -> Pairs:
    if listed := _lists(numbers, respectively):
        rest = [number for number in numbers if not any(number in pair for pair in listed)]
        first, second = zip(*listed, strict=True)
        return sorted(listed + _pair_up(rest, (first, second))[1], key=lambda pair: numbers.index(pair[0]))
    results = []
    for a, b in list(pairwise(numbers))[:8]:
        pairs = [(a, b)]
        for _ in range(3):
            score, found = _pair_up(numbers, ([pair[0] for pair in pairs], [pair[1] for pair in pairs]))
            pairs = found or pairs
        results.append((score + 1.5 * len(pairs) * _trend(pairs) ** 2, pairs))
    return max(results, key=lambda result: result[0], default=(0, []))[1]


def _known_side(side: Sequence[_Number], other: Sequence[_Number], asked: Sequence[_Number]) -> float:
    """How much this side looks like the thing that is known or controlled."""
    amounts, marks = [number.quantity.amount for number in side], {number.mark for number in side}
    # Only the first number of a list has words before it.
    leads = ["when" if number.is_condition else number.before for number in side if not number.joined] or [""]
    places = [(mine.sentence, mine.place) < (its.sentence, its.place) for mine, its in zip(side, other, strict=True)]
    signs = {
        "calendar": bool(marks & {"date", "month", "month_year"}) or all(map(_is_year, side)),
        "time": "time" in marks,
        "money_or_share": bool(marks & {"money", "other"}),
        "given": fmean(
            bool(pattern("given_that").fullmatch(word)) and (word, *marks) != ("for", "money") for word in leads
        ),
        "outcome": fmean(bool(pattern("outcome").fullmatch(word)) for word in leads),
        "first": places[0] + fmean(places),
        "even_steps": len({later - earlier for earlier, later in pairwise(amounts)}) == 1,
        "asked_from": bool(asked) and (_kinship(asked[0], side) > _kinship(asked[0], other)) != asked[0].is_goal,
        "rising": amounts == sorted(amounts),
    }
    return float(sum(lookup("language.known_side")[sign] * strength for sign, strength in signs.items()))


def _name(side: Sequence[_Number], subjects: list[str]) -> str:
    """From what the numbers count or measure; else from one of the problem's `subjects`, which it uses up."""
    if side[0].quantity.moment or all(map(_is_year, side)):
        return {"date": "date", "": "year"}.get(side[0].mark, "month")
    units = Counter(number.quantity.unit.name for number in side if number.quantity.unit)
    counted = Counter(number.after for number in side if _is_noun(number.after))
    named = Counter(n.before for n in side if _is_noun(n.before) and not pattern("outcome").fullmatch(n.before))
    if not units and side[0].mark == "time":
        return side[0].before
    if not units and (counted or max(named.values(), default=0) > 1):
        return (counted or named).most_common(1)[0][0]
    unit = units.most_common(1)[0][0] if units else ""
    unit = str(lookup("language.unit_names").get(unit, unit and f"{unit}s"))
    if not subjects or (unit and side[0].mark == "time"):
        return unit
    return f"{subjects.pop(0)} ({unit})" if unit else subjects.pop(0)


def _values(side: Sequence[_Number], name: str) -> list[Value] | None:
    """In the name's unit; None where another unit would have to be guessed at."""
    blank = Study((Series.of(Variable(name)),))
    placed = [place_in(blank, 0, number.quantity, number.text) for number in side]
    values = [item.value for item in placed if item and not item.foreign]
    return values if len(values) == len(side) and len({value.kind for value in values}) == 1 else None


def _questions(text: str, asked: list[_Number], sides: Sequence[Sequence[_Number]], study: Study) -> list[Asked]:
    """Each number is weighed in its own clause, now that the variables have names."""
    clauses = [Request(text, clause, study, Context()) for clause in tag(text, study).clauses("next_question")]
    weighed = [
        (clause.sentence.numbers[place], options) for clause in clauses for place, options in clause.options.items()
    ]
    found: list[Asked] = []
    for number in reversed(asked):
        while weighed and weighed[-1][0].amount != number.quantity.amount:
            weighed.pop()
        options = {c: option for c, option in (weighed.pop()[1] if weighed else {}).items() if not option[0].foreign}
        scores = {
            column: evidence.total + max(_kinship(number, sides[column]) * 0.7, -2)
            for column, (_, evidence) in options.items()
        }
        if scores:
            column = max(scores, key=scores.__getitem__)
            found.insert(0, Asked("y" if column else "x", (options[column][0].value.amount,)))
    return list(dict.fromkeys(found))


def _with_ordinals_counted(sentence: Sentence) -> Sentence:
    """After "in its first week", every ordinal counts weeks."""
    found = pattern("ordinal_time").search(sentence.tagged)
    if not found:
        return sentence
    unit = find_unit(found["unit"])
    return Sentence(
        [t if t.row is None else Token(t.text, Quantity(Fraction(t.row + 1), unit)) for t in sentence.tokens]
    )


def _question_start(sentence: Sentence, after_data: bool) -> int:
    """Where the data ends in this sentence."""
    opening = pattern("story_question").search(sentence.tagged)
    if not opening:
        return 0 if after_data and sentence.tagged.endswith("?") else len(sentence.tokens)
    cut = len(sentence.tagged[: opening.start()].split())
    # In "if we had 4, what would we take?" the question's number comes before it.
    before = sum(place < cut for place in sentence.numbers)
    return 0 if before < 2 + (after_data and sentence.has("list_of_numbers")) else cut


def read_story(text: str, study: Study) -> Reading:
    whole = _with_ordinals_counted(tag(text, Study(xs=(), y=None)))
    if not 4 <= len(whole.numbers) <= _MOST_NUMBERS:
        return ()
    data: list[_Number] = []
    asked: list[_Number] = []
    stops = [place for place, token in enumerate(whole.tokens) if token.tag in (".", "?", "!", ";")]
    for index, (start, stop) in enumerate(pairwise([-1, *stops, len(whole.tokens)])):
        sentence = Sentence(whole.tokens[start + 1 : stop + 1])
        cut = _question_start(sentence, after_data=len(data) >= 4)
        data += _numbers(sentence, index, 0, cut)
        asked += _numbers(sentence, index, cut, len(sentence.tokens))
    pairs = _find_pairs(data, whole.has("respectively"))
    if len(pairs) > 1 and not asked and whole.has("story_question"):
        # "We are inviting 55. What will it cost?" sets up its question beforehand.
        last = [number for number in data if number.sentence == data[-1].sentence]
        earlier = [pair for pair in pairs if not set(pair) & set(last)]
        a, b = [pair[0] for pair in earlier], [pair[1] for pair in earlier]
        if len(earlier) > 1 and len({_kinship(number, a) > _kinship(number, b) for number in last}) == 1:
            pairs, asked = earlier, last
    if len(pairs) < 2 + (not asked) or len(pairs) * 3 < len(data):
        return ()
    first, second = zip(*pairs, strict=True)
    sides = (
        (first, second) if _known_side(first, second, asked) >= _known_side(second, first, asked) else (second, first)
    )
    if not study.size and not study.unnamed and len(study.chosen) == 2:
        names = [study.variable(place).name for place in study.chosen]
    else:
        subjects = [
            found["noun"] for found in pattern("story_subject").finditer(whole.tagged) if _is_noun(found["noun"])
        ]
        y_name, x_name = _name(sides[1], subjects[:1]), _name(sides[0], [])
        names = [x_name or "x", f"y ({y_name})" if y_name and y_name == x_name else y_name or "y"]
    xs, ys = (_values(side, name) for side, name in zip(sides, names, strict=True))
    if not xs or not ys:
        return ()
    columns = (
        Series.of(Variable(name, values[0].kind), [v.amount for v in values])
        for name, values in zip(names, (xs, ys), strict=True)
    )
    questions = _questions(text, asked, sides, replace(Study(), columns=tuple(columns), unnamed=()))
    unused = tuple(number.text for number in data if number not in asked and not any(number in pair for pair in pairs))
    return (Story((names[0], names[1]), tuple(zip(xs, ys, strict=True)), tuple(questions), unused),)
