"""Which figures a clause names or describes, and which of those it asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from leastwise.figures.sheet import FIGURES
from leastwise_assistant.understand.spans.sentence import Found, Sentence
from leastwise_assistant.understand.spans.span import Span, stretch
from leastwise_assistant.understand.text.patterns import compiled, word_list
from leastwise_assistant.understand.text.words import plain, split
from leastwise_prompts import lookup

COEFFICIENTS = ("slope", "intercept")


@dataclass(frozen=True)
class Mention:
    figure: str
    span: Span
    called: str = ""
    is_described: bool = False


def takes(figure: str) -> set[str]:
    return set(FIGURES[figure].takes)


@cache
def _names(figure: str) -> dict[str, str]:
    """Its names as the lexicon spells them, by their plain words."""
    entry = lookup(f"figures.{figure}")
    return {" ".join(split(plain(name))): name for name in [*entry.get("written", ())[::-1], *entry.get("called", ())]}


def _is_meant(hint: Span, sentence: Sentence) -> bool:
    """An everyday word names a figure only in a figure's place: "the mean score", "what is n?"."""
    if sentence.before(hint, "as_a_verb"):
        return False
    if FIGURES[str(hint.value)].about == "column":
        joined = sentence.after(hint, "and_the")
        is_listed = joined and any(term.start == joined.span().stop for term in sentence.of_kind("figure", "hint"))
        if is_listed or sentence.after(hint, "of_a_column"):
            return True
    if hint.value == "intercept" and sentence.after(hint, "as_a_noun"):
        return True
    is_last = hint.stop == sentence.extent.stop or sentence.after(hint, "ends_a_piece")
    is_first = hint.start == sentence.extent.start or sentence.before(hint, "asked_outright")
    is_a_symbol = sentence.quote(hint).isupper() and hint.length == 1 and len(sentence.quote(hint)) > 1
    is_a_word = sentence.wording.words[hint.start] in word_list("only_in_capitals")
    return is_a_symbol or (bool(is_first and is_last) and not is_a_word)


def _named(sentence: Sentence) -> Iterator[Mention]:
    for term in sentence.of_kind("figure", "hint"):
        if term.value in FIGURES and (term.kind == "figure" or _is_meant(term, sentence)):
            words = " ".join(sentence.wording.words[term.start : term.stop])
            yield Mention(str(term.value), term, _names(str(term.value)).get(words, ""))


def _described(sentence: Sentence) -> Iterator[Mention]:
    for figure, source in lookup("lexicon.descriptions").items():
        for match in compiled(source).finditer(sentence.tagged):
            found = Found(sentence.tokens, match)
            if figure == "equation" and any(t.value == "x_on_y" and t.meets(found.span()) for t in sentence.terms):
                continue
            if figure == "equation":  # its words may hold a model, which is for others to claim
                yield Mention(figure, sentence.tokens[found.places()[0]].span, is_described=True)
            else:
                yield Mention(figure, found.span(), is_described=True)


def mentions_in(sentence: Sentence) -> list[Mention]:
    """In the order of the text. A description takes in the names within it, as "share of the variance" does."""
    named, kept = [own for own in _named(sentence) if not sentence.before(own.span, "not_wanted")], list[Mention]()
    for mention in _described(sentence):
        is_in_a_name = any(other.span.covers(mention.span) for other in named)
        meets_two = sum(other.span.length > 2 and other.span.meets(mention.span) for other in named) > 1
        if not (is_in_a_name or meets_two) and not any(mention.span.meets(other.span) for other in kept):
            kept.append(mention)
    for mention in named:
        if inside := next((other for other in kept if other.is_described and other.span.meets(mention.span)), None):
            kept[kept.index(inside)] = replace(inside, span=stretch(inside.span, mention.span))
        else:
            kept.append(mention)
    for mention in (mention for mention in named if mention.figure.endswith("_x")):  # "the means of x and of y"
        other, found = f"{mention.figure[:-1]}y", sentence.after(mention.span, "and_of_y")
        if found and other in FIGURES and not any(found.span().meets(each.span) for each in kept):
            kept.append(Mention(other, sentence.tokens[found.places()[-1]].span, is_described=True))
    return sorted(kept, key=lambda mention: mention.span.start)


def _next_in_a_list(mention: Mention, sentence: Sentence, others: Sequence[Mention]) -> Mention | None:
    joint = sentence.after(mention.span, "and_the")
    return next((other for other in others if joint and other.span.start == joint.span().stop), None)


def _is_setting(mention: Mention, sentence: Sentence, others: Sequence[Mention]) -> bool:
    """Whether it only says what another figure is of, or what it is to be found from."""
    if mention.is_described and mention.figure != "slope":
        return False
    if mention.figure == "equation":
        if sentence.has("equal_to_blanks"):
            return False
        if sentence.has("solving_it") and sentence.numbers:
            return True
        is_object = sentence.before(mention.span, "as_what_to_find") and not sentence.after(
            mention.span, "as_a_subject"
        )
        is_joined_on = sentence.before(mention.span, "and_the") or sentence.before(mention.span, "and_that_one")
        heads_a_list = _next_in_a_list(mention, sentence, others) and not sentence.before(mention.span, "as_a_setting")
        is_listed = is_joined_on or heads_a_list or mention.span.start <= sentence.extent.start + 1
        return not (is_object or (is_listed and not sentence.after(mention.span, "as_a_subject")))
    if sentence.before(mention.span, "as_a_means"):
        return bool(others)
    is_of_it = any("coefficient" in takes(other.figure) and other.figure not in COEFFICIENTS for other in others)
    if mention.figure in (*COEFFICIENTS, "coefficient") and is_of_it and len(others) == 1:
        both = sentence.only(sentence.places_of(stretch(mention.span, others[0].span)))
        if not both.has("as_well_as") or (sentence.has("narrowed_down") and not both.has("and_then")):
            return True  # "how precise is the slope, as a standard error?"
    if mention.figure == "residual" and sentence.after(mention.span, "stated_after"):
        return any(other.figure == "observed" for other in others)
    for other in (other for other in others if other.span.stop < mention.span.start):
        # "How many degrees of freedom does the residual have?"
        between = sentence.only(sentence.places_of(Span("words", other.span.stop, mention.span.start)))
        if mention.figure in lookup("lexicon.about").get(other.figure, ()) and not between.has("in_a_list"):
            return True
    following = next((other for other in others if other.span.start == mention.span.stop), None)
    if following and mention.figure in (*COEFFICIENTS, *lookup("lexicon.about").get(following.figure, ())):
        return "coefficient" in takes(following.figure)  # "the slope's p-value"
    is_later = any(other.span.start < mention.span.start and other.figure != "equation" for other in others)
    return is_later and bool(sentence.before(mention.span, "as_a_setting"))


def _renames(mention: Mention, previous: Mention) -> bool:
    """ "The slope β", "the offset (intercept)"."""
    return mention.figure == previous.figure and mention.span.start - previous.span.stop <= 1


def sorted_out(sentence: Sentence, mentions: Sequence[Mention]) -> tuple[list[Mention], list[Mention]]:
    """Those that are asked for, and those that are their setting. In a list, each goes with the one before it."""
    asked: list[Mention] = []
    setting: list[Mention] = []
    for previous, mention in zip([None, *mentions], mentions, strict=False):
        is_paired = previous and _next_in_a_list(previous, sentence, [mention]) and mention.figure in COEFFICIENTS
        if previous and is_paired and previous.figure in ("slope_se", "intercept_se"):
            asked.append(Mention(f"{mention.figure}_se", mention.span))
        elif previous in setting and previous.figure in COEFFICIENTS and (is_paired or _renames(mention, previous)):
            setting.append(mention)
        else:
            is_setting = _is_setting(mention, sentence, [other for other in mentions if other is not mention])
            (setting if is_setting else asked).append(mention)
    return asked, setting
