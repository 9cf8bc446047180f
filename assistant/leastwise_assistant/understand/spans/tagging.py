"""From text to a tagged sentence."""

import re
from dataclasses import replace
from fractions import Fraction

from leastwise.data.dates import DateOrder, Moment, read_moment
from leastwise.data.units import find_unit
from leastwise.model.choice import YES_NO
from leastwise_assistant.study import Study
from leastwise_assistant.understand.spans.columns import Names
from leastwise_assistant.understand.spans.formulas import find_formulas
from leastwise_assistant.understand.spans.levels import find_answers, find_levels
from leastwise_assistant.understand.spans.lexicon import lexicon
from leastwise_assistant.understand.spans.lookalikes import without_codes, without_counts, without_loose_names
from leastwise_assistant.understand.spans.quantities import Quantity, read_quantity
from leastwise_assistant.understand.spans.rows import read_labelled_row, read_rows
from leastwise_assistant.understand.spans.sentence import Sentence, Token
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.spans.values import remoteness
from leastwise_assistant.understand.text.offsets import Wording
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_assistant.understand.text.spoken_amounts import with_plain_amounts
from leastwise_assistant.understand.text.spoken_dates import with_full_dates
from leastwise_assistant.understand.text.words import plain, respelt, split
from leastwise_prompts import lookup

_CALENDAR = ("date", "month", "month_year")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY, _TIME = r"\d\d?(?:st|nd|rd|th)?", r"(?:(?:t| | at )\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)?"
MOMENT = re.compile(
    rf"\b(?:(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|{_DAY}[- ](?:of )?{_MONTH},?[- ]\d{{4}}"
    rf"|{_MONTH} {_DAY},? \d{{4}}){_TIME}"
    rf"|{_MONTH}[- ](?:of )?(?:19|20)\d\d|(?:19|20)\d\d-[01]\d|{_MONTH})(?!\w)",
    re.IGNORECASE,
)


def tag(text: str, study: Study) -> Sentence:
    names = Names(study)
    dated = not study.size or any(series.variable.kind in _CALENDAR for series in study.columns)
    words, moments = _words(
        _with_decimal_points(written_out(plain(names.for_symbols(text)), study), study), dated, date_order(study)
    )
    for apart in () if moments else (names.apart_from_power, names.apart_from_non):
        words = [part for word in words for part in apart(word)]
    wording = Wording(
        text,
        [
            word if names.knows(word) or names.is_in_a_level(word) else respelt(word)
            for word in names.with_times_signs(words)
        ],
    )
    terms = [term for term in lexicon().find(wording.words) if not names.include(wording.words, term)]
    terms = [_in_this_study(term, study) for term in terms]
    terms += _dilutions(wording) if not names.knows("dilution") else []
    tokens = _tokens(list(wording.words), moments, [t for t in terms if t.kind not in ("hint", "topic")], names)
    # The "s" of "5 s" is a unit, and no figure.
    terms = [term for term in terms if not term.lies_in(token.span for token in tokens if token.span.kind != "words")]
    # Nor is the t of "y = ae^(bt)".
    typed = list(find_formulas(wording, study))
    formulas = [span for span in typed if span.kind == "formula"]
    terms = [term for term in terms if term.kind != "figure" or not term.lies_in(formulas)]
    equations = [span for span in formulas if "=" in str(span.value)]
    # Nor is the "monthly" of a column called "monthly fee" a group.
    long_names = [token.span for token in tokens if " " in token.text and tuple(token.text.split()) in names.phrases]
    answers = [answer for answer in find_answers(Sentence(tokens, wording), study) if not answer.lies_in(typed)]
    levels = [level for level in find_levels(wording, study) if not level.lies_in([*equations, *long_names, *answers])]
    terms = [*terms, *sorted([*levels, *answers], key=lambda span: span.start), *typed]
    return without_codes(Sentence(tokens, wording, terms), names)


def _dilutions(wording: Wording) -> list[Span]:
    """By the typed words, since "1:10" is otherwise a time of day."""
    return [replace(span, kind="dilution") for span in Sentence((), wording).typed_spans("a_dilution")]


def _in_this_study(term: Span, study: Study) -> Span:
    """Of a yes or a no, "logistic" means the regression and not the growth curve."""
    is_the_regression = (term.kind, term.value) == ("model", "logistic") and study.model_in_use.name == YES_NO
    return replace(term, value=YES_NO) if is_the_regression else term


def _tokens(words: list[str], moments: dict[int, Moment], terms: list[Span], names: Names) -> list[Token]:
    tokens: list[Token] = []
    place = 0
    while place < len(words):
        term = next((term for term in terms if term.start <= place < term.stop), None)
        if term:
            found, after = _in_a_term(words, place, term, names)
        elif moment := moments.get(place):
            found, after = [Token(words[place], Quantity(moment.value("dmy"), moment=moment))], place + 1
        else:
            # No number or row reaches into a term of several words, as "0.05" would into "t test".
            end = next((t.start for t in terms if t.start > place and t.stop - t.start > 1), len(words))
            found, after = (
                read_labelled_row(words, place, names.study)
                or names.whole(words, place)
                or _outside_terms(words[:end], place, names)
            )
        found = [replace(token, start=place, stop=after) for token in found]
        recent = [token for token in tokens[-3:] if token.text != "-"][-2:]
        if found[0].text == "one" and any(token.quantity for token in recent) and tokens[-1].tag in ("NUM", "VAR"):
            found = [Token("one", start=place, stop=after)]
        compares = words[after : after + 1] == ["than"]  # "routes longer than"
        if found[0].column is not None and tokens and tokens[-1].column == found[0].column and not compares:
            earlier = tokens.pop()
            found = [replace(earlier, text=f"{earlier.text} {found[0].text}", stop=after)]
        tokens, place = tokens + found, after
    tokens = without_counts(without_loose_names(tokens, names))
    return [
        token if token.span.lies_in(terms) else replace(token, implied=_implied(tokens[: place + 1][-3:]))
        for place, token in enumerate(tokens)
    ]


def _in_a_term(words: list[str], place: int, term: Span, names: Names) -> tuple[list[Token], int]:
    """The numbers in "EC50", "one-sided" and "2 decimal places" are no values."""
    if term.kind == "model":
        return [Token(" ".join(words[place : term.stop]), is_model=True)], term.stop
    column = names.part(words[place]) if term.value == "transform" and words[place - 1] == "(" else None
    return names.whole(words[: term.stop], place) or ([Token(words[place], column=column)], place + 1)


def _outside_terms(words: list[str], place: int, names: Names) -> tuple[list[Token], int]:
    return (
        names.symbol(words, place)
        or read_rows(words, place, names.study.size, names)
        or _number(words, place, names)
        or ([Token(words[place], column=names.part(words[place], words[place - 1] if place else ""))], place + 1)
    )


def written_out(text: str, study: Study) -> str:
    """Lower-case text, with its spoken amounts and dates in the forms that the readers know."""
    return with_full_dates(with_plain_amounts(text, study), study)


def _implied(tokens: list[Token]) -> Quantity | None:
    """The number that the last of these tokens could stand for."""
    token, text = tokens[-1], " ".join(token.text for token in tokens)
    if token.quantity or pattern("no_as_an_answer").search(text):
        return None
    if found := pattern("one_unit").search(text):
        return Quantity(Fraction(1), unit) if (unit := find_unit(found["unit"])) else None
    if found := re.fullmatch(r"(\d{1,9}) ?(?:st|nd|rd|th)", token.text):
        return Quantity(Fraction(found[1]))
    amount = (lookup("lexicon.ordinals") | lookup("lexicon.implied")).get(token.text)
    return None if amount is None else Quantity(Fraction(amount))


def date_order(study: Study) -> DateOrder | None:
    return next((series.variable.date_order for series in study.columns if series.variable.date_order), None)


def _with_decimal_points(text: str, study: Study) -> str:
    """In a question, "5,5 km" is one number, as is "36,8" among values of 35 to 40. In an edit they could be pairs."""
    if pattern("editing").search(text) or pattern("adding").search(text):
        return text

    def written(found: re.Match[str]) -> str:
        whole, tail = f"{found[1]}.{found[2]}", Fraction(found[2])
        fits_better = any(remoteness(study, c, Fraction(whole)) < 1 < remoteness(study, c, tail) for c in study.chosen)
        return whole if find_unit(found[3]) or fits_better else found[0]

    return re.sub(r"(?<![\d,.(])(\d{1,9}),(\d\d?)(?![\d,.)])(?= ?([a-z°%€/]*))", written, text)


def _words(text: str, dated: bool, order: DateOrder | None) -> tuple[list[str], dict[int, Moment]]:
    words: list[str] = []
    moments, start = {}, 0
    for found in MOMENT.finditer(text) if dated else ():
        if (moment := read_moment(found[0])) and not pattern("may_as_verb").match(text, found.start()):
            words += _listed(split(text[start : found.start()]))
            moments[len(words)], start = moment.settled(order), found.end()
            words.append(found[0])
    return words + _listed(split(text[start:])), moments


def _listed(words: list[str]) -> list[str]:
    """In a sentence, 7,99 is two numbers, while 7,990 is one."""
    grouped = re.compile(r"\D*\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?")
    return [part for word in words for part in ([word] if grouped.fullmatch(word) else re.split("(,)", word)) if part]


def _number(words: list[str], place: int, names: Names) -> tuple[list[Token], int] | None:
    if not (found := read_quantity(words, place)):
        return None
    quantity, after = found
    if words[place:after] == ["one"]:
        neighbours = [*words[max(place - 1, 0) : place], "one", *words[after : after + 1]]
        named = any(names.part(word) is not None for word in neighbours) and not pattern("one_of_them").search(
            " ".join(neighbours)
        )
        if pattern("never_one").search(" ".join(neighbours)) or not (
            named or pattern("one_as_number").search(" ".join(neighbours))
        ):
            return None
    text = " ".join(words[place:after])
    about_time = any(re.search("time|hour", word) for word, _ in names.words)
    if (clock := pattern("clock").match(" ".join(words[after : after + 3]))) and not about_time:
        return [Token("CLOCK")], after + len(clock[0].split())
    for start in range(place + 1, after + 1):
        unit_tokens, end = names.own_unit(words, start) or ([], 0)
        if end > after or (end == after and quantity.unit is None):
            return [Token(text, replace(quantity, unit=None) if start < after else quantity), *unit_tokens], end
    tokens = [Token(text, quantity)]
    # In "5 hours" the unit can also be the start of a name.
    if quantity.unit and (named_as := names.whole(words, after - 1)):
        return tokens + named_as[0], named_as[1]
    return tokens, after
