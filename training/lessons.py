"""What a label and its marks say of the stretches of a message: which outputs hold there, and which do not."""

from contextlib import suppress
from typing import NamedTuple

from leastwise.model.choice import FAMILIES, Model
from leastwise.problems import LeastwiseError
from leastwise_assistant.commands import Context
from leastwise_assistant.understand.gate.choices import claims_of_filter, claims_of_formula, claims_of_model
from leastwise_assistant.understand.hearing.script import Script
from leastwise_assistant.understand.spans.clause import clause_of
from leastwise_assistant.understand.spans.span import Span

SAME_KIND = {
    "relative": "figure.change", "columns": "formula", "keep_only": "remove", "remove_beyond": "remove",
    "adjust": "change", "best_model": "comparison", "glossary": "define",
}  # fmt: skip
SAME_KIND |= dict.fromkeys(
    ["undo", "redo", "save", "studies", "new", "quit", "examples", "guess", "lettering", "limit", "rename"], "other"
)
SAME_FIGURE = {"mean_x": "mean", "mean_y": "mean", "sd_x": "sd", "sd_y": "sd", "se": "slope_se", "coefficient": "slope"}
UNTAUGHT = {"story", "ask", "turn_round", "incomplete"}  # these labels do not say which kind
OF_NO_KIND = {"chat", "impossible", "possible"}
GIVEN = {"predict": "x", "solve": "y"}
ONE_WORD = 0.25  # the weight of what is judged word by word, beside what is judged once in a message
TOO_SHORT_FOR_AN_ASIDE = 6  # words
KINDS = "kinds"  # stands for every kind that is not said to hold


class Fact(NamedTuple):
    places: list[int]  # among the script's words
    holding: set[str]
    judged: set[str]  # these do not hold, unless they are among those that do
    weight: float = 1


class Lesson(NamedTuple):
    words: list
    facts: list[Fact]


def fact(places, output, holds):
    return Fact(list(places), {output} if holds else set(), {output})


def kinds_of(part):
    if part.label == "figure":
        return {f"figure.{SAME_FIGURE.get(key, key)}" for key in part.detail.split()}
    if part.label == "model":
        return {"model", *(f"model.{name}" for name in part.detail.split()[:1])}
    return set() if part.label in OF_NO_KIND else {SAME_KIND.get(part.label, part.label)}


class Teacher:
    def __init__(self, phrasing, is_marked):
        self.phrasing, self.is_marked, study = phrasing, is_marked, phrasing.study
        self.clause = clause_of(phrasing.text, study, Context(last_row=study.size - 1, entering=False))
        self.script = Script(self.clause)
        self.message = range(1, len(self.clause.sentence.wording.words) + 1)
        self.asides = self._marked("{", "}")
        self.labels = {part.label for part in phrasing.parts}
        starts = (self._within(start, start + 1) for start, _ in phrasing.marked("¦", ""))
        self.openings = [own[0] for own in starts if own]

    def _within(self, first, end):
        return [word + 1 for word in self.clause.sentence.wording.words_within(first, end)]

    def _marked(self, opening, closing):
        return {word for marks in self.phrasing.marked(opening, closing) for word in self._within(*marks)}

    def kinds(self):
        parts, asking = self.phrasing.parts, [place for place in self.message if place not in self.asides]
        if self.labels & {"impossible", "possible"}:
            return
        yield Fact(sorted(self.asides), set(), {KINDS})
        yield Fact(asking, {kind for part in parts for kind in kinds_of(part)}, {KINDS})
        if 0 < len(self.openings) == len(parts) - 1:
            for part, start, stop in zip(parts, [0, *self.openings], [*self.openings, self.message.stop], strict=True):
                yield Fact([place for place in asking if start <= place < stop], kinds_of(part), {KINDS})

    def pieces(self):
        if self.is_marked:
            yield from (fact([place], "aside", True)._replace(weight=ONE_WORD) for place in sorted(self.asides))
        if self.is_marked or (len(self.message) <= TOO_SHORT_FOR_AN_ASIDE and "chat" not in self.labels):
            yield fact((place for place in self.message if place not in self.asides), "aside", False)
        if len(self.openings) == len(self.phrasing.more):
            yield from (fact([place], "opening", True) for place in self.openings)
            if self.is_marked or not self.phrasing.more:
                yield fact((place for place in self.message if place not in self.openings), "opening", False)
        else:
            yield fact(self.message, "opening", True)

    def unknown_words(self):
        """With no brackets, any word outside the asides may be the one that the data knows nothing of."""
        marked = self._marked("[", "]") if self.phrasing.label == "impossible" else set()
        blamed = marked or (set(self.message) - self.asides if "impossible" in self.labels else set())
        yield fact(sorted(blamed), "unknown", True)
        yield fact((place for place in self.message if place not in blamed), "unknown", False)
        yield fact(sorted(marked - self.asides), "aside", False)

    def values(self):
        """Which numbers are the values to estimate at, and whether any such value has to be worked out."""
        lacks_its_values = any(part.label in GIVEN and not part.detail for part in self.phrasing.parts)
        if lacks_its_values or self.labels & {"impossible", "possible"}:
            return
        clause, asked = self.clause, [question for part in self.phrasing.parts for question in part.questions]
        meant = {
            place: {(clause.side(column), placed.amount) for column, (placed, _) in columns.items()}.intersection(asked)
            for place, columns in clause.possible.items()
        }
        is_worked_out = not set().union(*meant.values()).issuperset(asked)
        yield fact(self.message if asked else (), "worked_out", is_worked_out)
        for question in asked:
            places = [clause.sentence.tokens[place].start + 1 for place in meant if question in meant[place]]
            yield fact(places, f"given.{question[0]}", True)
            yield fact(places if len(places) == 1 else (), "aside", False)
        for side in () if is_worked_out else GIVEN.values():
            others = (place for place in meant if all(given != side for given, _ in meant[place]))
            yield fact((clause.sentence.tokens[place].start + 1 for place in others), f"given.{side}", False)

    def _claims(self):
        study = self.phrasing.study
        details = {
            own: [p.detail for p in self.phrasing.parts if p.label == own] for own in ("formula", "model", "where")
        }
        if all(details["where"]) and details["where"]:
            yield from claims_of_filter(" and ".join(details["where"]), self.clause)
        match details["formula"], details["model"]:
            case [formula], [] if formula:
                yield from claims_of_formula(formula, study)
            case [], [name] if name in FAMILIES and FAMILIES[name].degree:
                yield from claims_of_model(Model.of(name), study.xs, study.y, study)

    def choices(self):
        """What a model or a filter does with each column."""
        with suppress(LeastwiseError):  # a writer's formula can be one that leastwise does not read
            for output, place, holds in self._claims():
                if isinstance(place, Span):
                    yield fact(range(place.start + 1, place.stop + 1), output, holds)
                else:
                    yield fact(self.message if place is None else self.script.headings.get(place, ()), output, holds)

    def lesson(self):
        facts = [*self.kinds(), *self.pieces(), *self.unknown_words(), *self.values(), *self.choices()]
        return Lesson(self.script.words, [own for own in facts if own.places])


def can_teach(phrasing):
    return UNTAUGHT.isdisjoint(part.label for part in phrasing.parts)
