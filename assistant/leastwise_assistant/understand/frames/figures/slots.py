"""What a figure is asked of: a value of x, a point, some rows, a change, some columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import permutations

from leastwise.data.units import conversion, find_unit, scale_word
from leastwise.figures.request import Case, Pick, Recoding
from leastwise_assistant.commands import AskCase, Tell
from leastwise_assistant.understand.frames.cases import read_case
from leastwise_assistant.understand.frames.selection import extreme_rows, labelled_rows, named_rows, rows_by_value
from leastwise_assistant.understand.frames.wordings import columns_in
from leastwise_assistant.understand.spans.clause import Clause, notes
from leastwise_assistant.understand.spans.sentence import Found
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.patterns import pattern


@dataclass
class Slots:
    """Each method reads one kind of slot, and claims the spans that fill it."""

    clause: Clause
    claimed: list[Span] = field(default_factory=list)
    told: list[Tell] = field(default_factory=list)  # how numbers were converted

    @property
    def free(self) -> list[int]:
        """The places of the numbers that nothing has claimed, and that could be a column's."""
        sentence = self.clause.sentence
        taken = [*self.claimed, *(found.span() for found in sentence.find("a_reciprocal"))]
        places = (place for place in sentence.numbers if not sentence.tokens[place].span.lies_in(taken))
        return [place for place in places if not self.clause.is_mere_count(place)]

    def take(self, place: int, column: int) -> Fraction | None:
        if not (value := self.clause.value(place, column)):
            return None
        self.claimed.append(self.clause.sentence.tokens[place].span)
        self.told += [note for note in notes([value]) if isinstance(note, Tell)]
        return value.amount

    def is_of_y(self, place: int) -> bool:
        """By its unit or its neighbours, or else by lying among y's values and far from x's."""
        study, candidates = self.clause.study, self.clause.stated[place]
        if study.y not in candidates or not (xs := [candidates[x].evidence for x in study.xs if x in candidates]):
            return study.y in candidates
        own = candidates[study.y].evidence
        return own.stated + own.nearness > max(x.stated + x.nearness for x in xs) + 1

    def are_rows_of_x(self) -> bool:
        """ "The residuals for 2019 and 2020" are of two rows, and not of one point."""
        holding, x = self.clause.rows_holding, self.clause.study.xs[0]
        is_plural = self.clause.sentence.has("several_residuals")
        return is_plural and all(holding[place].get(x) and not self.is_of_y(place) for place in self.free)

    def cases(self) -> list[Case]:
        """Each value of x; with several predictors, the one case."""
        clause, study = self.clause, self.clause.study
        if len(study.xs) > 1:
            frame = read_case(clause.with_only(clause.sentence.without(self.claimed)))
            ask = frame.reading[-1]
            if not (isinstance(ask, AskCase) and set(ask.values) == set(study.xs)):
                return []
            self.claimed += frame.claimed
            return [tuple(self._as_given(x, ask.values[x]) for x in study.xs)]
        places = [place for place in self.free if not self.is_of_y(place)]
        firm = [p for p in places if (found := clause.stated[p].get(study.xs[0])) and found.evidence.is_firm]
        wanted = _listed_with(clause, firm or places[-1:], places)
        return [(value,) for place in wanted if (value := self.take(place, study.xs[0])) is not None]

    def _as_given(self, column: int, value: Fraction) -> Fraction | str:
        levels = self.clause.study.variable(column).levels
        return levels[int(value)] if levels else value

    def target(self) -> Fraction | None:
        places = [place for place in self.free if self.is_of_y(place)] or self.free
        return self.take(places[0], self.clause.study.chosen[-1]) if places else None

    def point(self) -> tuple[Case, Fraction | None]:
        """An x with its y, whichever way round they are said."""
        study = self.clause.study
        x, y = study.xs[0], study.chosen[-1]
        if len(study.xs) > 1:
            observed = [place for place in self.free if self.is_of_y(place)]
            value = self.take(observed[0], y) if observed else None
            return next(iter(self.cases()), ()), value
        pairs = [(a, b) for a, b in permutations(self.free, 2) if self.clause.value(a, x) and self.clause.value(b, y)]
        if not pairs:
            return next(iter(self.cases()), ()), None

        def likelihood(pair: tuple[int, int]) -> tuple[float, bool]:
            evidence = [self.clause.stated[place][column].evidence for place, column in zip(pair, (x, y), strict=True)]
            return round(sum(item.stated + item.nearness for item in evidence)), pair[0] < pair[1]

        first, second = max(pairs, key=likelihood)
        at = self.take(first, x)
        return (() if at is None else (at,)), self.take(second, y)

    def rows(self) -> tuple[int, ...] | Pick:
        """Rows that are named, or picked by the size of the figure; not those that a value of x could name."""
        clause, sentence = self.clause, self.clause.sentence
        self.claimed += [found.span() for found in sentence.find("counted_things")]
        if labelled := labelled_rows(clause) or extreme_rows(clause):
            self.claimed.append(labelled.span)
            return tuple(row + 1 for row in labelled.rows)
        if any(sentence.after(span, "of_a_rank") for span in sentence.of_kind("row")):
            return ()  # "the second largest" is no row 2
        is_of_y = self.free and all(map(self.is_of_y, self.free))
        is_dated = self.free and all(sentence.numbers[place].moment for place in self.free)
        if sentence.rows or is_of_y or (is_dated and not clause.study.amounts(clause.study.xs[0]).is_calendar):
            chosen = named_rows(clause, sentence.extent) if sentence.rows else rows_by_value(clause, self.free)
        elif self.free:
            return ()
        else:
            return self._picked()
        self.claimed += [chosen.span] if chosen else []
        return tuple(row + 1 for row in chosen.rows) if chosen else ()

    def _picked(self) -> tuple[int, ...] | Pick:
        sentence = self.clause.sentence
        for found in (*sentence.find("the_largest"), *sentence.find("the_smallest")):
            if sentence.after(found.span(), "of_a_column") and (chosen := named_rows(self.clause, found.span())):
                self.claimed.append(chosen.span)
                return tuple(row + 1 for row in chosen.rows)
        if sentence.has("the_largest"):
            signs = sentence.find("with_its_sign")
            return "largest" if len(signs) != 1 else "highest" if signs[0]["highest"] else "lowest"
        if sentence.has("the_smallest"):
            return "smallest"
        if chosen := named_rows(self.clause, sentence.extent) if sentence.has("flagged_row") else None:
            return tuple(row + 1 for row in chosen.rows)
        return "all" if sentence.has("all_the_rows") else ()

    def stated_after(self, span: Span) -> Fraction | None:
        """The −3 of "a residual of −3"."""
        if not (found := self.clause.sentence.after(span, "stated_after")):
            return None
        self.claimed += self.clause.sentence.spans_at(found.numbers()[-1:])
        return self.clause.sentence.numbers[found.numbers()[-1]].amount

    def recoding(self) -> Recoding | None:
        """ "Years since 2015", "t = 0 in 2010", "u = (x − 100)/20", "if x were measured in minutes"."""
        sentence = self.clause.sentence
        for found in sentence.find("coded_from"):
            codes = [*found.numbers("code"), *found.numbers("its_code")]
            (start,) = (sentence.numbers[place].amount for place in found.numbers() if place not in codes)
            self.claimed.append(found.span())
            return Recoding(x_shift=start - sum(sentence.numbers[place].amount for place in codes))
        for found in sentence.find("coded_by"):
            shift, scale = (sentence.numbers[place].amount for place in found.numbers())
            if scale and columns_in(found) == [self.clause.study.xs[0]]:
                self.claimed.append(found.span())
                return Recoding(x_shift=abs(shift), x_scale=scale)
        for found in sentence.find("shifted_by"):
            shift, typed = sentence.numbers[found.numbers()[0]].amount, sentence.quote(found.span())
            if columns_in(found) == [self.clause.study.xs[0]] and any(sign in typed for sign in "-−–"):
                self.claimed.append(found.span())
                return Recoding(x_shift=abs(shift))
        rescaled = map(self._of_every_value, sentence.find("every_value_changed"))
        return next(filter(None, (*rescaled, *map(self._in_other_units, sentence.find("in_other_units")))), None)

    def _of_every_value(self, found: Found) -> Recoding | None:
        """ "If 5 is added to every y", "if each x were doubled"."""
        study, columns, words = self.clause.study, columns_in(found), found.match[0]
        stated = [self.clause.sentence.numbers[place] for place in found.numbers()]
        if len(columns) != 1 or columns[0] not in study.chosen or len(study.xs) > 1:
            return None
        variable = study.variable(columns[0])
        if any(own.amount <= 0 or own.unit not in (None, variable.unit) for own in stated):
            return None
        amount, shift, scale = stated[0].amount if stated else Fraction(2), Fraction(0), Fraction(1)
        if pattern("by_a_factor").search(words):
            scale = amount if pattern("made_smaller").search(words) else 1 / amount
        else:
            shift = amount if pattern("made_smaller").search(words) else -amount
        self.claimed.append(found.span())
        return Recoding(y_shift=shift, y_scale=scale) if columns == [study.y] else Recoding(shift, scale)

    def _in_other_units(self, found: Found) -> Recoding | None:
        study, column = self.clause.study, columns_in(found, "column")[0]
        word = self.clause.sentence.tokens[found.places("unit")[0]].text
        size = Fraction(scale) if (scale := scale_word(word)) else in_steps_of_x(self.clause, column, word)
        if not size or column not in study.chosen or study.variable(column).measure.scale > 1:
            return None
        self.claimed.append(found.span())
        return Recoding(y_scale=size) if column == study.y else Recoding(x_scale=size)


def _listed_with(clause: Clause, chosen: Sequence[int], places: Sequence[int]) -> list[int]:
    """These numbers, and the others in the same list."""
    runs: list[list[int]] = []
    for place in places:
        if not (runs and clause.sentence.has_at("next_value", place)):
            runs.append([])
        runs[-1].append(place)
    return [place for run in runs if set(run) & set(chosen) for place in run]


def last_case(clause: Clause) -> Case:
    """The x of the last answer, for "and its prediction interval?"."""
    context = clause.context
    if context.last_asked:
        return context.last_asked[-1].values if context.last_asked[-1].given == "x" else ()
    requests = context.homework.last.requests if context.homework.last else ()
    return next((request.x for request in reversed(requests) if request.x), ())


def in_steps_of_x(clause: Clause, column: int, word: str) -> Fraction | None:
    """How many of a column's own units make one of these, as with "per decade"."""
    unit, own = find_unit(word), clause.study.variable(column).unit
    return conversion(unit, own) if unit and own else None
