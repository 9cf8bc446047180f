"""Which of the figures that a clause mentions are asked for, once its tests, changes and level are taken in."""

from collections.abc import Sequence
from fractions import Fraction

from leastwise.figures.request import Request
from leastwise.figures.sheet import FIGURES
from leastwise_assistant.understand.frames.figures.changes import read_change
from leastwise_assistant.understand.frames.figures.follow_ups import just_asked
from leastwise_assistant.understand.frames.figures.hypotheses import asks_for_a_test, is_of_significance
from leastwise_assistant.understand.frames.figures.mentions import COEFFICIENTS, Mention, sorted_out, takes
from leastwise_assistant.understand.frames.figures.slots import Slots
from leastwise_assistant.understand.frames.modifiers import stated_level
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_prompts import lookup

TESTED = (*COEFFICIENTS, "coefficient", "r", "spearman")
STATISTICS = ("t", "p", "r_t", "r_p", "f_p", "spearman_p")
_OF_A_CHANGE = ("slope", "change", "x_change", "fitted", "mean", "mean_y")
_VERDICTS = ("causation", "durbin_watson")  # "is there evidence?" of these is no test of the slope
CORRELATIONS = ("r", "r_squared", "spearman", "kendall")


def is_test(figure: str) -> bool:
    return FIGURES[figure].form == "test"


class Mentioned:
    """`asked` are the mentions that want an answer, and `setting` those that say what they are of."""

    def __init__(self, clause: Clause, mentions: Sequence[Mention]) -> None:
        self.clause, self.sentence, self.slots = clause, clause.sentence, Slots(clause)
        self.level: Fraction | None = None
        self._significance = []
        if level := stated_level(clause):
            self.level, span = level
            self.slots.claimed.append(span)
            self._significance = [span] if is_of_significance(self.sentence, span) else []
        mentions = [mention for mention in mentions if not self._is_in_passing(mention)]
        can_recode = any(mention.figure in (*lookup("lexicon.recoded"), "coefficient") for mention in mentions)
        self.recoding = self.slots.recoding() if can_recode or self.sentence.has("every_value_changed") else None
        self.asked, self.setting = sorted_out(self.sentence, self._in_their_own_right(mentions))
        if self.sentence.has("checking"):  # "my friend got 0.87 for r. Is that right?"
            checked = [m for m in self.setting if m.figure != "equation" and self._follows_a_number(m)]
            self._move(checked, self.setting, self.asked)
        self._take_in_a_test()
        self._take_in_an_estimate()
        is_of_a_miss = any(mention.figure == "residual" and mention.is_described for mention in self.asked)
        is_of_no_change = self._tests or is_of_a_miss or self.recoding
        self.change = None if is_of_no_change else read_change(self.slots) or self._that_change()
        self._take_in_a_change()
        self._take_in_a_level()
        self.unplaced = self.slots.free  # before any figure takes one

    def _in_their_own_right(self, mentions: Sequence[Mention]) -> list[Mention]:
        """Without those that are part of something else, which are claimed."""
        if any(mention.figure in CORRELATIONS for mention in mentions):  # "the coefficient" is then that one
            self.slots.claimed += [m.span for m in mentions if m.figure == "coefficient" and m.span.length == 1]
        if any(FIGURES[mention.figure].form == "interval" for mention in mentions):
            self.slots.claimed += [found.span() for found in self.sentence.find("contains_zero")]
        if self.recoding:  # these letters are then the coded x
            coded = ("t", "p") if self.sentence.has("p_as_a_code") else ("t",)
            self.slots.claimed += [mention.span for mention in mentions if mention.figure in coded]
        return [mention for mention in mentions if not mention.span.lies_in(self.slots.claimed)]

    def _is_in_passing(self, mention: Mention) -> bool:
        """The t of "t = 3", and an everyday word in the background: "I am playing safe"."""
        if mention.figure in ("t", "p") and self.sentence.after(mention.span, "given_a_value"):
            return True
        is_a_form = mention.figure == "fitted" and self.sentence.after(mention.span, "equal_to_blanks")
        if is_a_form or self.sentence.before(mention.span, "between_blanks"):  # "__ ≤ β1 ≤ __" is where the answer goes
            self.slots.claimed.append(mention.span)
            return True
        if mention.figure == "mean" and self.sentence.has("predicts_a_mean") and self.slots.free:
            return True
        is_everyday = mention.figure == "reliability" or mention.span.kind == "hint"
        return is_everyday and bool(self.clause.addressed) and not self.clause.is_addressed(mention.span)

    @property
    def _tests(self) -> bool:
        return any(is_test(mention.figure) or mention.figure in STATISTICS for mention in self.asked)

    def _take_in_a_test(self) -> None:
        """In "test whether the slope is 2", the slope is what is tested, and is not asked for."""
        is_settled = any(mention.figure in _VERDICTS for mention in self.asked)
        words = [] if is_settled or self.sentence.has("asks_what_it_means") else asks_for_a_test(self.sentence)
        origins = (term for term in self.sentence.of_kind("fitting") if words and term.value == "origin")
        self.setting += [Mention("intercept", term) for term in origins if self.sentence.before(term, "being_tested")]
        has_statistic = any(mention.figure in STATISTICS for mention in self.asked)
        words += [] if has_statistic and not self.level else self.sentence.of_kind("hypothesis")
        if any(request.figure in COEFFICIENTS for request in just_asked(self.clause.context)):
            words += [self.sentence.tokens[found.places()[0]].span for found in self.sentence.find("is_it")]
        is_open = self.sentence.has("a_relation") or "?" in self.sentence.tagged or self.sentence.of_kind("tail")
        if not words and is_open and all(mention.figure in TESTED for mention in self.asked):
            words = self._significance  # "does it differ from 2 at the 5% level?"
        named = [mention for mention in self.setting if is_test(mention.figure)] if words else []
        self._move(named, self.setting, self.asked)
        if words and not any(is_test(mention.figure) for mention in self.asked):
            self.asked.insert(0, Mention("test", words[0], is_described=True))
        if self._tests:
            self.slots.claimed += [*words, *self.sentence.of_kind("hypothesis", "tail")]
            is_tested = words or self.sentence.of_kind("hypothesis")
            tested = [m for m in self.asked if m.figure in TESTED and is_tested and not self._is_ordered(m)]
            self._move([m for m in tested if not self._is_asked_apart(m)], self.asked, self.setting)
            self.asked = [mention for mention in self.asked if mention.figure not in ("reliability", "strength")]

    def _take_in_an_estimate(self) -> None:
        """ "Estimate y at 30, and comment on its reliability" has one x for both."""
        if not self.slots.free or [mention.figure for mention in self.asked] != ["reliability"]:
            return
        (value,) = self.sentence.spans_at(self.slots.free[:1])
        is_apart = not any(
            piece.extent.covers(value) and piece.extent.meets(self.asked[0].span) for piece in self.clause.pieces
        )
        if is_apart or self.sentence.has("opens_with_an_estimate"):
            self.asked.insert(0, Mention("fitted", value, is_described=True))

    def _is_asked_apart(self, mention: Mention) -> bool:
        own = next(sentence for sentence in self.clause.sentences if sentence.extent.meets(mention.span))
        others = (other for other in self.asked if other.figure not in TESTED and other.span.meets(own.extent))
        return own.has("opens_with_wh_or_how") and not (any(others) or asks_for_a_test(own) or own.numbers)

    def _follows_a_number(self, mention: Mention) -> bool:
        return bool(self.sentence.before(mention.span, "a_value_for"))

    def _is_ordered(self, mention: Mention) -> bool:
        found = self.sentence.before(mention.span, "as_an_object")
        return bool(found and found.match[0].split()[0] not in ("test", "is", "are"))

    def _that_change(self) -> Request | None:
        """ "An interval for that difference" is of the change that was just found."""
        earlier = [request for request in just_asked(self.clause.context) if request.figure == "change"]
        found = self.sentence.find("that_change") if earlier else []
        self.slots.claimed += [own.span() for own in found]
        return earlier[-1] if found else None

    def _take_in_a_change(self) -> None:
        """ "The slope per decade" and "an interval for the change" are each one request."""
        if not self.change:
            return
        own = Mention(self.change.figure, self.slots.claimed[-1], is_described=True)
        for mentions in (self.asked, self.setting):
            self.slots.claimed += [mention.span for mention in mentions if mention.figure in _OF_A_CHANGE]
            mentions[:] = [mention for mention in mentions if mention.figure not in _OF_A_CHANGE]
        is_of_it = any({"change", "coefficient"} & takes(m.figure) and m.figure != "coefficient" for m in self.asked)
        if not is_of_it or self.sentence.has("estimates_with"):
            self.asked.append(own)
        if is_of_it:
            self.setting.append(own)

    def _take_in_a_level(self) -> None:
        """ "Estimate the slope with 95% confidence" asks for an interval."""
        if not self.level or self._tests or any("level" in takes(mention.figure) for mention in self.asked):
            return
        if estimated := [mention for mention in self.asked if mention.figure in (*COEFFICIENTS, "r", "change")]:
            self._move(estimated, self.asked, self.setting)
            self.asked.append(Mention("interval", estimated[0].span, is_described=True))
        elif not self.asked and self.slots.free and (found := self.sentence.find("estimate_of_a_mean")):
            self.asked.append(Mention("mean_interval", found[0].span(), is_described=True))

    @staticmethod
    def _move(mentions: Sequence[Mention], source: list[Mention], target: list[Mention]) -> None:
        for mention in mentions:
            source.remove(mention)
            target.append(mention)
