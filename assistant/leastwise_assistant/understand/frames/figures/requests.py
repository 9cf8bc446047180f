"""From the figures that a clause mentions to requests, with their slots filled."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from leastwise.document.numbers import Rounding
from leastwise.figures.request import Case, Request, Tail
from leastwise.figures.sheet import FIGURES
from leastwise.model.choice import SEASONAL
from leastwise_assistant.understand.frames.figures.asked import CORRELATIONS, STATISTICS, TESTED, Mentioned, is_test
from leastwise_assistant.understand.frames.figures.changes import predictor_name
from leastwise_assistant.understand.frames.figures.follow_ups import just_asked
from leastwise_assistant.understand.frames.figures.hypotheses import (
    asks_for_a_test,
    read_hypotheses,
)
from leastwise_assistant.understand.frames.figures.mentions import COEFFICIENTS, Mention, takes
from leastwise_assistant.understand.frames.figures.slots import last_case
from leastwise_assistant.understand.frames.modifiers import rounding_of, with_its_words
from leastwise_assistant.understand.frames.wordings import columns_in
from leastwise_assistant.understand.hearing.chances import CLEAR, heard
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.lines import read_line
from leastwise_prompts import lookup

OF_THE_EQUATION = {"equation", "coefficient", *COEFFICIENTS}
_OF_NEW_VALUES = ("every_value_changed", "in_other_units")
# Any figure can be asked "for" or "in" one of these without changing what it is.
_MERE_SETTINGS = ("equation", "anova", "interval", "coefficients", "t", "test")


class Asking(Mentioned):
    """One clause's requests. `slots.claimed` grows as they are read."""

    @property
    def _last_requests(self) -> Sequence[Request]:
        last = self.clause.context.homework.last
        return last.requests if last else ()

    def _level(self) -> Fraction | None:
        """ "And the margin of error?" is at the level that was last asked for."""
        earlier = (request.level for request in self._last_requests if self.sentence.has("same_level"))
        return self.level or next(filter(None, earlier), None)

    @cached_property
    def _hypotheses(self) -> tuple[Fraction, Tail]:
        """Those of the test just made, where its p or its critical value is asked for and no other is stated."""
        tests = [request for request in just_asked(self.clause.context) if is_test(request.figure)]
        stated = read_hypotheses(self.slots)
        is_bare = stated == (Fraction(0), "two") and not (self.setting or asks_for_a_test(self.sentence))
        is_the_same = stated == (Fraction(0), "two") and self.sentence.has("of_the_same_test")
        is_the_same |= is_bare and self.sentence.has("of_that_test")
        return (tests[-1].null, tests[-1].tail) if tests and is_the_same else stated

    @cached_property
    def is_turned_round(self) -> bool:
        """Whether it speaks of the line that predicts x from y."""
        study = self.clause.study
        if any(mention.figure == "x_on_y" for mention in self.asked):
            return False  # that line is asked for by its own name
        for found in self.sentence.find("on_another"):
            named = [column for place in found.places() if (column := self.sentence.tokens[place].column) is not None]
            if len(study.xs) == 1 and named == list(study.chosen):
                return True
        self.slots.claimed += (switched := [found.span() for found in self.sentence.find("the_other_way")])
        for found in self.sentence.find("roles_reversed"):
            if columns_in(found, "column") == [study.xs[0] if found["response"] else study.y]:
                self.slots.claimed.append(found.span())
                return True
        return bool(switched) or any(mention.figure == "x_on_y" for mention in self.setting)

    def _meant(self, mention: Mention) -> str:
        """The figure, once what it is asked of is known."""
        figure, about = mention.figure, lookup("lexicon.about")
        named = [span.value for span in self.sentence.of_kind("column") if mention.span.covers(span)]
        if figure == "x_intercept" and named == [self.clause.study.y] and self.sentence.has("an_axis"):
            figure = "intercept"
        if figure == "slope_se" and self._typed_unknown(mention):
            return "se"  # in y = ax + b, the b is no slope
        is_a_line = self.clause.study.model_in_use.name == "linear"
        if figure == "growth_rate" and is_a_line and not self.sentence.has("as_a_percentage"):
            figure = "slope"
        if figure == "s" and mention.called.lower() == "se":
            figure = "se"
        if self.change and self.change.figure == "slope":
            figure = {"change_interval": "interval", "change_se": "se"}.get(figure, figure)
        if figure == "coefficient" and self._coefficients(mention) == [""]:
            figure = "equation"  # "the coefficients" are all of them
        others = [*self.setting, *(other for other in self.asked if other.figure in ("r", "spearman", "f", "f_test"))]
        names_a_coefficient = any(other.figure in COEFFICIENTS for other in (*self.setting, *self.asked))
        for other in others:
            if other.figure in about.get(figure, ()) and not (names_a_coefficient and other.figure == "r"):
                return str(about[figure][other.figure])
        has_several = len(self.clause.study.xs) > 1 or self.clause.study.model_in_use.name == SEASONAL
        if figure == "test" and self.sentence.has("of_the_whole_model") and has_several:
            return "f_test"
        is_beside_one = self._tests or any(other.figure == "coefficient" for other in (*self.asked, *self.setting))
        is_beside_one |= len(self.asked) > 1 and bool(self.sentence.before(mention.span, "of_the_last"))
        if figure == "se" and self._coefficients(mention) == [""] and not is_beside_one:
            return self._likeliest_of("s", "slope_se", "intercept_se")
        if figure in ("interval", "margin") and self._is_about_a_case(mention):
            is_single = self.sentence.has("a_single_case") and not self.sentence.has("a_mean_case")
            kind = "prediction" if is_single else "mean"
            is_of_y = self.unplaced and all(map(self.slots.is_of_y, self.unplaced))
            return "solved_x_interval" if is_of_y else f"{kind}_{figure}"
        if self.is_turned_round:
            figure = lookup("lexicon.turned_round").get(figure, figure)
        return figure

    def _likeliest_of(self, usual: str, *others: str) -> str:
        """The usual one, unless it is hardly heard and just one of the others is."""
        chances = {figure: heard(self.clause)[f"figure.{figure}"] for figure in (usual, *others)}
        clear = [figure for figure in others if chances[figure] > CLEAR]
        return clear[0] if len(clear) == 1 and chances[usual] < 1 - CLEAR else usual

    def _is_about_a_case(self, mention: Mention) -> bool:
        if any(other.figure in (*COEFFICIENTS, "coefficient") for other in (*self.asked, *self.setting)):
            return False
        if self.sentence.of_kind("parameter") or self.sentence.has("of_a_claim"):
            return False
        refers_back = self.clause.context.last_was == "x" and not set(self.sentence.columns) & set(self.clause.study.xs)
        return bool(self.unplaced) or refers_back

    def _typed_unknown(self, mention: Mention) -> str | None:
        """The R0 of "the standard error of R0", in an equation that the person typed; or a letter of the line."""
        study = self.clause.study
        right = (study.model.formula or "").partition("=")[2]
        following = self.sentence.after(mention.span, "of_a_word")
        last = following.places()[-1] if following else self.sentence.places_of(mention.span)[-1]
        token = self.sentence.tokens[last]
        typed = self.sentence.quote(token.span)
        ending = r"(?!\d)" if len(typed) == 1 else r"\b"  # b may stand against its x, as in bx
        name = typed if re.search(rf"\b{re.escape(typed)}{ending}", right) else None
        if study.model_in_use.name == "linear" and not self.sentence.after(token.span, "any_word"):
            name = lookup("lexicon.letters").get(study.lettering, {}).get(typed)
        if token.column is not None or not name:
            return None
        self.slots.claimed.append(token.span)
        return name

    def _coefficients(self, mention: Mention) -> list[str]:
        """Those that a standard error, interval or test is of. With none named, the slope."""
        study = self.clause.study
        named = [other.figure for other in self.setting if other.figure in COEFFICIENTS]
        named = named or [other.figure for other in self.asked if other.figure in COEFFICIENTS and other is not mention]
        if unknowns := self.sentence.of_kind("parameter") if mention.figure != "interval" else []:
            self.slots.claimed += unknowns
            return [str(term.value) for term in unknowns]
        if unknown := self._typed_unknown(mention):
            return [unknown]
        columns = [column for column in self.sentence.columns if column in study.xs] if len(study.xs) > 1 else []
        if columns:
            return [predictor_name(self.clause, column) for column in columns]
        if not named and self.sentence.has("of_that_test"):
            tests = (request for request in just_asked(self.clause.context) if is_test(request.figure))
            named = [request.coefficient for request in tests if request.coefficient]
        if not named and (self.sentence.before(mention.span, "of_the_last") or self.sentence.has("is_it")):
            named = [request.figure for request in self._last_requests if request.figure in COEFFICIENTS]
        if not named and self.sentence.quote(mention.span).lower().endswith("errors"):
            return ["intercept", "slope"]
        is_of_x = not named and self.sentence.after(mention.span, "for_a_predictor")
        return list(dict.fromkeys(named)) or ["slope" if is_of_x and study.xs[0] in self.sentence.columns else ""]

    def _columns(self, mention: Mention, figure: str) -> tuple[str, ...]:
        """Those named after it, as far as the next figure that has its own; failing that, any."""
        study, levels = self.clause.study, self.sentence.of_kind("level")
        spans = [span for span in self.sentence.of_kind("column") if not span.lies_in(levels)]
        spans = [span for span in spans if not self.sentence.before(span, "as_a_divisor")]
        later = [span for span in spans if span.start >= mention.span.stop]
        ends = (other.span.start for other in self.asked if later and other.span.start > later[0].start)
        end = min(ends, default=self.sentence.extent.stop)
        own = [span for span in later if span.start < end] or spans
        places = list(dict.fromkeys(int(str(span.value)) for span in own))
        if FIGURES[figure].about != "column":
            places = [*places, study.chosen[-1]] if len(places) == 1 and places != [study.y] else places
            is_the_line = set(places) == set(study.chosen) and study.model_in_use.name != SEASONAL
            if len(places) != 2 or is_the_line:
                return ()
        self.slots.claimed += own
        roles = {study.y: "y", study.xs[0]: "x"} if len(study.xs) == 1 else {}
        return tuple(roles.get(place) or study.variable(place).name for place in places)

    @cached_property
    def _of_rows(self) -> Request:
        """The rows or the point, which all the figures of rows in one clause share."""
        if rows := self.slots.rows():
            return Request("", rows=rows)
        needs_y = any("y" in takes(mention.figure) for mention in self.asked)
        is_a_point = needs_y and len(self.slots.free) == 2 and not self.slots.are_rows_of_x()
        x, y = self.slots.point() if is_a_point else ((), None)
        if needs_y and len(self.slots.free) == 1 and self.sentence.has("an_actual_value") and last_case(self.clause):
            x, y = last_case(self.clause), self.slots.target()
        return Request("", x=x, y=y)

    @cached_property
    def _cases(self) -> list[Case]:
        return self.slots.cases() or [last_case(self.clause)]

    def _placed(self, request: Request, mention: Mention) -> list[Request]:
        """With the rows, the point, or each value of x that it is asked at."""
        slots = takes(request.figure)
        if "residual" in slots:
            stated = (self.slots.stated_after(other.span) for other in (*self.asked, *self.setting))
            request = replace(request, residual=next((value for value in stated if value is not None), None))
        if "rows" in slots and (self._of_rows.rows or self._of_rows.x):
            at = self._of_rows
            return [replace(request, rows=at.rows, x=at.x, y=at.y if "y" in slots else None)]
        if FIGURES[request.figure].about == "column" and "x" in slots:
            column = self.clause.study.chosen[-1 if request.columns == ("y",) else 0]
            return [replace(request, x=(v,)) for place in self.slots.free if (v := self.slots.take(place, column))]
        if "rows" in slots and not self.slots.free and self.sentence.has("of_residuals_at_large"):
            return [request]
        if "x" in slots:
            return [replace(request, x=case) for case in self._cases]
        if "y" in slots:
            return [replace(request, y=self.slots.target())]
        if request.figure == "x_on_y" and self.slots.free:
            return [replace(request, figure="x_on_y_estimate", called="", y=self.slots.target())]
        return [request]

    def _rounding(self, mention: Mention) -> Rounding | None:
        """The next one, if it stands in the figure's own sentence or in one that names no other figure."""
        terms = self.sentence.of_kind("rounding")
        later = [term for term in terms if term.start > mention.span.start]
        for term in later[:1] or terms[-1:]:
            own = next(sentence.extent for sentence in self.clause.sentences if sentence.extent.meets(term))
            rivals = [other for other in self.asked if own.meets(other.span) and other.figure not in STATISTICS]
            is_a_test = is_test(mention.figure) and any(other.figure in STATISTICS for other in self.asked)
            if (own.meets(mention.span) or not rivals) and not (is_a_test and len(terms) > 1):
                self.slots.claimed.append(with_its_words(self.sentence, term))
                return rounding_of(self.sentence, term)
        return None

    def _someone_elses_line(self) -> Request | None:
        for span in self.sentence.of_kind("formula"):
            if line := read_line(str(span.value)):
                self.slots.claimed.append(span)
                return Request("line_sse", line=line)
        return None

    def _requests_for(self, mention: Mention) -> Iterator[Request]:
        figure = self._meant(mention)
        slots = takes(figure)
        request = Request(figure, mention.called if figure == mention.figure else "")
        if figure in ("sse", "line_sse"):
            is_in_use = figure == "line_sse" and self.sentence.has("of_that_line")
            request = self._someone_elses_line() or (Request("sse") if is_in_use else request)
        if figure in lookup("lexicon.recoded") and self.recoding:
            request = Request(lookup("lexicon.recoded")[figure], recoding=self.recoding)
        elif self.recoding and figure not in CORRELATIONS and any(map(self.sentence.has, _OF_NEW_VALUES)):
            request = replace(request, recoding=self.recoding)  # to be refused, and not ignored
        if self.change and ("change" in slots or figure == self.change.figure):
            request = replace(self.change, figure=figure)
        if "level" in slots or figure in STATISTICS:
            request = replace(request, level=self._level())
        if is_test(figure) or figure in STATISTICS:
            request = replace(request, null=self._hypotheses[0])  # one that cannot be tested is refused, not ignored
        if "tail" in slots and (FIGURES[figure].form != "interval" if self._tests else figure.endswith("critical")):
            request = replace(request, tail=self._hypotheses[1])
        if "columns" in slots:
            request = replace(request, columns=self._columns(mention, figure))
        is_percent = FIGURES[figure].domain == "share" and self.sentence.has("as_a_percentage") and not self.level
        request = replace(request, rounding=self._rounding(mention), as_percent=is_percent)
        is_of_one = "coefficient" in slots or (figure == "slope" and len(self.clause.study.xs) > 1)
        for name in self._coefficients(mention) if is_of_one and not request.coefficient else [request.coefficient]:
            yield from self._placed(replace(request, coefficient="" if name == "slope" else name), mention)

    def _is_left_to_others(self, request: Request) -> bool:
        """A plain prediction is an estimate, a residual of no row is a plot, and trust in general is a view."""
        is_placed = bool(request.rows or request.x)
        if request.figure == "fitted":
            return not request.rows and len(self.asked) == 1
        if request.figure == "reliability":
            return not (self.slots.claimed and request.x) and not (request.x and self.sentence.has("the_estimate"))
        if request.figure == "anova" and not any(term.value == "anova" for term in self.sentence.terms):
            return bool(self.clause.study.size) and self.sentence.has("some_table")  # beside data, it may be any
        if request.figure == "observed":
            return request.residual is None
        return request.figure == "residual" and not is_placed and not self.sentence.has("one_residual")

    def _is_understood(self, mention: Mention, requests: Sequence[Request]) -> bool:
        """Whether a figure in the setting played its part. "The median of the residuals" is no median of y."""
        about = lookup("lexicon.about")
        if mention.figure in _MERE_SETTINGS or is_test(mention.figure) or mention.is_described:
            return True
        if self.sentence.before(mention.span, "as_a_means") or mention.figure == "x_on_y":
            return True
        given = {request.figure for request in requests}
        if mention.figure in given or (mention.figure == "r" and "strength" in given):
            return True
        if any(mention.figure in about.get(other.figure, ()) for other in self.asked):
            return True
        slots = {slot for request in requests for slot in takes(request.figure)}
        if mention.figure in (*COEFFICIENTS, "coefficient"):
            return bool(slots & {"coefficient", "level"}) or any(
                r.figure in ("df", "r", "conditions") for r in requests
            )
        return "x" in slots or (self._tests and mention.figure in TESTED) or "level" in slots

    def requests(self) -> list[Request]:
        found: list[Request] = []
        needs_x = any("x" in takes(self._meant(m)) and FIGURES[m.figure].about != "column" for m in self.asked)
        for mention in self.asked:
            if needs_x and (mention.span.kind == "hint" or mention.figure == "mean_y"):
                self.slots.claimed.append(mention.span)  # "an interval for the mean score at 5 hours"
                continue
            before = len(self.slots.claimed)
            own = [request for request in self._requests_for(mention) if not self._is_left_to_others(request)]
            found += own
            self.slots.claimed[before:] = [*self.slots.claimed[before:], mention.span] if own else []
        self.slots.claimed += [mention.span for mention in self.setting if self._is_understood(mention, found)]
        self.slots.claimed += [own.span() for own in self.sentence.find("checking") if found]
        # "The slope (b1)" names one figure twice.
        return list({replace(request, called=""): request for request in reversed(found)}.values())[::-1]

    @property
    def claimed(self) -> tuple[Span, ...]:
        return tuple(self.slots.claimed)
