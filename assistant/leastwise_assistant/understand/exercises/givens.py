"""Figures that an exercise states in its sentences: "n = 14", "a slope of 0.38 with a standard error of 0.15"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from leastwise.data.units import Unit, find_unit
from leastwise.figures.request import Given
from leastwise.figures.sheet import FIGURES
from leastwise_assistant.study import Study
from leastwise_assistant.understand.frames.figures.mentions import COEFFICIENTS, Mention, mentions_in
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.span import Span, stretch
from leastwise_assistant.understand.text.lines import CONSTANT, Written, places_of
from leastwise_prompts import lookup

_EARLIEST_YEAR = 1800


@dataclass(frozen=True)
class Stated:
    given: Given
    span: Span
    unit: str = ""  # as it was typed


def of_equation(written: Written) -> list[Given]:
    constant = written.terms.get(CONSTANT)
    givens = [Given("intercept", *constant) if constant else Given("intercept", Fraction(0))]
    named = {name: coefficient for name, coefficient in written.terms.items() if name != CONSTANT}
    if written.line or (len(named) == 1 and all(map(str.isalpha, named))):
        return [*givens, *(Given("slope", *coefficient) for coefficient in named.values())]
    in_order = sorted(named.items(), key=lambda term: term[0].partition("^")[2])
    return [*givens, *(Given("coefficient", *coefficient, of=name) for name, coefficient in in_order)]


def of_both_lines(lines: Sequence[tuple[Fraction, Fraction]]) -> list[Given]:
    """The line of y on x is the flatter of the two, since r² is at most 1, and they cross at the means."""
    (intercept, slope), (other_intercept, other_slope) = sorted(lines, key=lambda line: abs(line[1]))
    mean_x = (other_intercept - intercept) / (slope - other_slope)
    values = {"intercept": intercept, "slope": slope, "mean_x": mean_x, "mean_y": intercept + slope * mean_x}
    return [Given(figure, value) for figure, value in (values | {"x_on_y_slope": 1 / other_slope}).items()]


def _mentions(sentence: Sentence) -> list[Mention]:
    """Before a number, even an everyday word such as "mean" is a figure."""
    named = mentions_in(sentence)
    hints = [Mention(str(t.value), t) for t in sentence.of_kind("hint") if t.value in lookup("lexicon.stated_hints")]
    every = [*named, *(hint for hint in hints if not hint.span.lies_in(other.span for other in named))]
    every += [Mention("mean", found.span()) for found in sentence.find("both_means")]
    letters = [] if sentence.has("other_lettering") else sentence.find("bare_letter")
    if any(found["slope"] for found in letters):  # as in y = a + bx
        every += [Mention("slope" if found["slope"] else "intercept", found.span()) for found in letters]
    for found in sentence.find("the_same_figure"):  # "the variance of x is 4, and that of y is 9"
        earlier = [mention for mention in every if mention.span.stop <= found.span().start]
        figures = ("se" if m.figure.endswith("_se") else m.figure.removesuffix("_x") for m in earlier[-1:])
        every += [Mention(figure, found.span()) for figure in figures]
    every = [m for m in every if m.figure != "n" or not sentence.before(m.span, "already_counted")]
    every = [replace(m, figure="slope") if m.figure == "coefficient" else m for m in every]
    of_the_fit = (mention for mention in every if mention.figure not in ("equation", "residual", "observed"))
    return sorted(of_the_fit, key=lambda mention: mention.span.start)


def _number(sentence: Sentence, place: int, figure: str) -> tuple[Fraction, int | None]:
    quantity, places = sentence.numbers[place], places_of(sentence.tokens[place].text)
    is_a_share = FIGURES[figure].domain in ("share", "correlation") or figure in ("adjusted_r_squared", "p")
    if is_a_share and quantity.unit == find_unit("%"):
        return quantity.amount / 100, (places or 0) + 2
    return quantity.amount, places


def _unit(sentence: Sentence, place: int) -> str:
    return sentence.tokens[place].text.rpartition(" ")[2] if sentence.numbers[place].unit else ""


def _figure(mention: Mention, before: Sequence[Mention], after: Sequence[Mention]) -> str:
    """A bare "standard error" is that of the coefficient beside it."""
    figure = mention.figure
    owners = [m.figure for m in (*after[:1], *before[::-1][:1]) if m.figure in COEFFICIENTS]
    if figure == "se" or (figure == "s" and mention.called == "se" and owners and not after):
        return f"{owners[0]}_se" if owners else "s"
    if figure == "s" and before and before[-1].figure == "mean" and mention.called == "s":
        return "sd"  # "a mean of 18 (s = 6)"
    return "two_sided_p" if figure == "p" else figure


def _limits(sentence: Sentence, mention: Mention) -> Iterator[Stated]:
    """ "A 95% interval for the slope is (0.84, 3.16)"."""
    shares = (quantity.amount / 100 for quantity in sentence.numbers.values() if quantity.unit == find_unit("%"))
    if (link := sentence.after(mention.span, "given_interval")) and (level := next(shares, None)):
        of = "intercept" if "intercept" in link.match[0] else ""
        for figure, place in zip(("low", "high"), link.numbers()[-2:], strict=True):
            given = Given(figure, *_number(sentence, place, figure), of=of, level=level)
            yield Stated(given, sentence.tokens[place].span)


def _in_sentence(sentence: Sentence) -> Iterator[Stated]:
    """What follows "test whether" or "H0:" is supposed, and not known."""
    doubts = [found.span().start for found in sentence.find("in_doubt")]
    end = min([*doubts, *(term.start for term in sentence.of_kind("hypothesis")), sentence.extent.stop])
    mentions = [mention for mention in _mentions(sentence) if mention.span.start < end]
    for at, mention in enumerate(mentions):
        if mention.figure == "interval":
            yield from _limits(sentence, mention)
        if mention.figure == "mean_point" and (point := sentence.after(mention.span, "given_point")):
            for figure, place in zip(("mean_x", "mean_y"), point.numbers(), strict=True):
                yield Stated(Given(figure, *_number(sentence, place, figure)), stretch(mention.span, point.span()))
        link = sentence.after(mention.span, "given_as")
        values = [*link.numbers("value"), *link.numbers("bare")] if link else []
        places = [place for place in values if not sentence.has_at("at_a_level", place)]
        if not (link and places) or link.span().stop > end:
            continue
        within = [other for other in mentions[at + 1 :] if other.span.meets(link.span())]
        if any(other.figure not in COEFFICIENTS or mention.figure in COEFFICIENTS for other in within):
            continue  # in "a correlation of r = 0.5", the number is r's
        is_an_owner = at and mention.figure in COEFFICIENTS and sentence.before(mention.span, "of_the")
        figure = _figure(mention, mentions[:at], within)
        if FIGURES[figure].form == "value" and not (is_an_owner and mentions[at - 1].figure in ("se", "t", "p")):
            for place in places if FIGURES[figure].about == "column" else places[:1]:
                span = stretch(mention.span, sentence.tokens[place].span)
                role = (
                    "xy"[places.index(place)]
                    if FIGURES[figure].about == "column" and link["bare"].count("NUM") > 1
                    else ""
                )
                yield Stated(Given(figure, *_number(sentence, place, figure), role), span, _unit(sentence, place))


def _with_columns(stated: Sequence[Stated], sentence: Sentence, study: Study) -> Iterator[Stated]:
    """A mean or a standard deviation is of the variable named in or just before it; failing that, x comes first."""
    taken: set[tuple[str, str]] = set()
    role = ""
    for previous, item in zip([None, *stated], stated, strict=False):
        figure = item.given.figure
        if FIGURES[figure].about != "column" or item.given.of:
            yield item
            continue
        since = previous.span.stop if previous else 0
        named = [span for span in sentence.of_kind("column") if since <= span.start < item.span.stop]
        inside = [span for span in named if span.start >= item.span.start][:1]
        roles = ["y" if span.value == study.y else "x" for span in inside or named[-1:]]
        role = next((role for role in (*roles, role, "x", "y") if role and (figure, role) not in taken), "x")
        taken.add((figure, role))
        yield replace(item, given=replace(item.given, of=role))


def stated_in(sentence: Sentence, study: Study) -> list[Stated]:
    stated = [item for own in sentence.pieces("full_stop") for item in _in_sentence(own)]
    for found in sentence.find("reported_test"):  # "F(1, 58) = 9.62"
        figures = ["df_regression", "df", found["statistic"]][-len(found.numbers()) :]
        pairs = zip(figures, found.numbers(), strict=True)
        stated += [Stated(Given(figure, *_number(sentence, place, figure)), found.span()) for figure, place in pairs]
    for found in sentence.find("share_explained"):
        if not any(item.span.meets(found.span()) for item in stated):
            stated.append(Stated(Given("r_squared", *_number(sentence, found.numbers()[0], "r_squared")), found.span()))
    return list(_with_columns(sorted(stated, key=lambda item: item.span.start), sentence, study))


def direction_in(sentence: Sentence) -> list[Given]:
    """ "The slope is negative", outside any question."""
    statements = (own for own in sentence.pieces("full_stop") if not own.has("request_form"))
    found = next((found for own in statements for found in own.find("stated_direction")), None)
    return [Given("direction", Fraction(-1 if "negative" in found.match[0] else 1))] if found else []


def _can_number_rows(unit: Unit) -> bool:
    """ "Over 12 months" counts the rows, and "chirps in 15 seconds" does not."""
    return unit.dimension == "time" and unit.name not in ("second", "minute")


def count_in(sentence: Sentence, stated: Sequence[Stated]) -> list[Stated]:
    """The 26 of "for 26 tide pools", outside any question."""
    statements = [own for own in sentence.pieces("full_stop") if not (own.has("an_order") or "?" in own.tagged)]
    for name, own in product(("a_sample_of", "so_many_cases"), statements):
        for found in own.find(name):
            (place,) = found.numbers()
            quantity, span = own.numbers[place], own.tokens[place].span
            is_countable = not quantity.unit or (_can_number_rows(quantity.unit) and found["lead"])
            is_asked_at = any(piece.extent.covers(span) and piece.has("opens_with_wh") for piece in own.pieces("joint"))
            is_free = not (quantity.moment or is_asked_at) and all(span.stop != item.span.stop for item in stated)
            if is_countable and is_free and quantity.amount.denominator == 1 and 2 < quantity.amount < _EARLIEST_YEAR:
                return [Stated(Given("n", quantity.amount), span)]
    return []
