"""Word problems: the pairs in a paragraph, and the questions asked of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from leastwise.data.table import Series
from leastwise.data.units import find_unit
from leastwise.data.variable import Variable
from leastwise_assistant.commands import (
    Choose,
    Confirm,
    Define,
    Reading,
    SetLettering,
    Show,
    Story,
    Tell,
    Unsure,
    UseModel,
    Value,
)
from leastwise_assistant.study import Asked, Study
from leastwise_assistant.understand.ranking.scoring import shares, worth
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.tagging import tag
from leastwise_assistant.understand.spans.values import place_in
from leastwise_assistant.understand.stories.numbers import Number, is_noun, numbers_in
from leastwise_assistant.understand.stories.questions import question_features
from leastwise_assistant.understand.stories.tables import Table, table_features, tables
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_assistant.understand.text.words import stem, vocabulary
from leastwise_prompts import lookup, say

_MOST_NUMBERS = 80
_FAINT = 0.1
_CLEAR_LEAD = 2  # times the chance of the same table the other way round


def _name(side: Sequence[Number], subjects: list[str]) -> str:
    """From what the numbers count or measure; else from one of the problem's `subjects`, which it uses up."""
    if side[0].quantity.moment or all(number.is_year for number in side):
        return {"date": "date", "": "year"}.get(side[0].mark, "month")
    units = Counter(number.quantity.unit.name for number in side if number.quantity.unit)
    counted = Counter(number.after for number in side if is_noun(number.after))
    named = Counter(n.before for n in side if is_noun(n.before) and not pattern("outcome").fullmatch(n.before))
    if not units and side[0].mark == "time":
        return side[0].before
    if not units and (counted or max(named.values(), default=0) > 1):
        return (counted or named).most_common(1)[0][0]
    unit = units.most_common(1)[0][0] if units else ""
    unit = str(lookup("lexicon.unit_names").get(unit, unit and f"{unit}s"))
    if not subjects and side[0].mark == "money":
        return say("dialogue.story.money", unit=unit)
    if not subjects or (unit and side[0].mark == "time"):
        return unit
    return f"{subjects.pop(0)} ({unit})" if unit else subjects.pop(0)


def _values(side: Sequence[Number], name: str) -> list[Value] | None:
    """In the name's unit; None where another unit would have to be guessed at."""
    blank = Study((Series.of(Variable(name)),))
    placed = [place_in(blank, 0, number.quantity, number.text) for number in side]
    values = [item.value for item in placed if item and not item.foreign]
    return values if len(values) == len(side) and len({value.kind for value in values}) == 1 else None


def _questions(whole: Sentence, others: list[Number], table: Table, study: Study) -> dict[Number, Asked]:
    candidates = []
    for number in others:
        scores = [worth("question", features) for features in question_features(number, table, others, whole)]
        column = "xy".index(number.before) if number.before in ("x", "y") else scores.index(max(scores))
        placed = place_in(study, column, number.quantity, number.text)
        if placed and not placed.foreign:
            candidates.append((1 - shares([0, *scores])[0], number, Asked("y" if column else "x", (placed.amount,))))
    # A problem that asks something has a number for it, even if none stands out.
    best = max((chance for chance, _, _ in candidates), default=0)
    enough = min(0.5, max(best, _FAINT)) if whole.has("story_question") else 0.5
    return {number: asked for chance, number, asked in candidates if chance >= enough}


def _story(whole: Sentence, numbers: list[Number], table: Table, study: Study) -> Story | None:
    if not study.size and not study.unnamed and len(study.chosen) == 2:
        names = [study.variable(place).name for place in study.chosen]
    else:
        subjects = [
            found["noun"] for found in pattern("story_subject").finditer(whole.tagged) if is_noun(found["noun"])
        ]
        x_name = _name(table.xs, [])
        sought = (found["noun"] for found in pattern("asked_for").finditer(whole.text) if not find_unit(found["noun"]))
        subjects += [
            noun for noun in sought if is_noun(noun) and noun not in vocabulary() and stem(noun) != stem(x_name)
        ]
        y_name = _name(table.ys, subjects[:1])
        names = [x_name or "x", f"y ({y_name})" if y_name and y_name == x_name else y_name or "y"]
    xs, ys = (_values(side, name) for side, name in zip(table, names, strict=True))
    if not xs or not ys:
        return None
    columns = tuple(
        Series.of(Variable(name, values[0].kind), [value.amount for value in values])
        for name, values in zip(names, (xs, ys), strict=True)
    )
    others = [number for number in numbers if number not in table.xs + table.ys]
    asked = _questions(whole, others, table, Study(columns, unnamed=()))
    unused = tuple(number.text for number in others if number not in asked and not number.is_weak)
    if len(xs) < (2 if asked else 3) or len(unused) > len(xs):
        return None
    return Story((names[0], names[1]), tuple(zip(xs, ys, strict=True)), tuple(dict.fromkeys(asked.values())), unused)


def told(text: str) -> tuple[Sentence, list[Number]]:
    whole = tag(text, Study(xs=(), y=None))
    return whole, list(numbers_in(whole))


def story_in(text: str, study: Study) -> Story | None:
    """The pairs alone, where the questions are read apart."""
    whole, numbers = told(text)
    if len(whole.numbers) < 4 or len(numbers) > _MOST_NUMBERS or not (found := tables(numbers)):
        return None
    story = _story(whole, numbers, max(found, key=lambda table: worth("table", table_features(table, numbers))), study)
    return story and replace(story, questions=())


def read_story(text: str, study: Study) -> Reading:
    whole, numbers = told(text)
    if len(whole.numbers) < 4 or len(numbers) > _MOST_NUMBERS or not (found := tables(numbers)):
        return ()
    chances = dict(zip(found, shares([worth("table", table_features(t, numbers)) for t in found]), strict=True))
    best = max(found, key=chances.__getitem__)
    if not (story := _story(whole, numbers, best, study)):
        return ()
    turned = Table(best.ys, best.xs)
    if chances[best] < _CLEAR_LEAD * chances[turned] and (other := _story(whole, numbers, turned, study)):
        examples = ({"x": table.xs[0].text, "y": table.ys[0].text} for table in (best, turned))
        labels = tuple(Tell("story.way", facts) for facts in examples)
        return (Choose(((story,), (other,)), Tell("story.which_way"), labels),)
    return (story,)


def amend_story(waiting: Confirm, reading: Reading) -> Reading:
    """A word problem that waits for its yes outlasts an aside, and takes on a model that is named."""
    match reading[-1]:
        case (UseModel() as wanted) | Confirm((UseModel() as wanted,)):
            steps = tuple(wanted if isinstance(step, Show | UseModel) else step for step in waiting.reading)
            return Tell("story.with_model", {"model": wanted}), replace(waiting, reading=steps)
        case Unsure() | Choose():
            return Tell("reserved"), waiting
        case Tell() | Define() | SetLettering():
            return *reading, waiting
    return reading
