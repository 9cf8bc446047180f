"""Chances, the x that gives a chance, and odds ratios, where y is a yes or a no."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from leastwise.data.units import find_unit
from leastwise.model.choice import YES_NO
from leastwise_assistant.commands import Ask, AskCase, Context, Reading, Tell, wrapped
from leastwise_assistant.commands.outcomes import OfTheOther, ShowGuesses, ShowOddsRatio
from leastwise_assistant.study import Asked
from leastwise_assistant.understand.frames.cases import named_levels, read_case
from leastwise_assistant.understand.frames.frame import Frame, cannot, frame
from leastwise_assistant.understand.frames.ranges import from_one_to_another
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.words import split, stem
from leastwise_prompts import lookup


def _applies(clause: Clause) -> bool:
    study = clause.study
    return (
        study.model_in_use.name == YES_NO
        and not clause.sentence.has("orders_an_edit")
        and bool(study.analysis_if_any())
    )


def _kin(name: str) -> tuple[set[str], set[str]]:
    """The stems that mean an outcome of this name, and those that mean its opposite."""
    own = {stem(word) for word in split(name.lower()) if word.isalpha() and len(word) > 2}
    for pair in lookup("lexicon.opposite_outcomes"):
        one, other = ({stem(word) for word in side.split()} for side in pair)
        if own & (one | other):
            return (own | one, other) if own & one else (own | other, one)
    return own, set()


def _outcomes(clause: Clause) -> dict[Span, bool]:
    """The words that name an outcome, and whether each is the event."""
    study, sentence = clause.study, clause.sentence
    variable = study.analysis().data.y_variable
    other, event = variable.levels
    # Where the answers are only yes and no, the column's name says what happened.
    is_bare = event.lower() in lookup("lexicon.bare_answers")
    (yes, not_yes), (no, not_no) = _kin(variable.label if is_bare else event), _kin("" if is_bare else other)
    found: dict[Span, bool] = {}
    for span in sentence.of_kind("level"):
        if isinstance(span.value, tuple) and span.value[0] == study.y:
            found[span] = study.variable(span.value[0]).levels[span.value[1]] == event
    for token in sentence.tokens:
        if token.column in (None, study.y) and not token.span.lies_in(found):
            word = stem(token.text)
            if word in yes | not_no or word in no | not_yes:
                found[token.span] = word in yes or (word in not_no and word not in no)
    for stated in sentence.find("outcome_is_number"):
        place = stated.numbers()[0]
        if sentence.tokens[stated.places()[0]].column == study.y and sentence.tokens[place].text in variable.levels:
            found = {stated.span(): sentence.tokens[place].text == event}
    return found


def _of_the_event(clause: Clause) -> tuple[bool, tuple[Span, ...]]:
    """Whether the question is about the event or about the other outcome, and the words that say so."""
    if not (outcomes := _outcomes(clause)):
        return True, ()
    span = max(outcomes, key=lambda span: (not outcomes[span], span.start))
    denial = clause.sentence.before(span, "outcome_denied")
    return outcomes[span] != bool(denial), (*outcomes, *([denial.span()] if denial else []))


def _stated_chances(clause: Clause) -> Iterator[tuple[Fraction, Span]]:
    study, sentence = clause.study, clause.sentence
    for found in sentence.find("even_chance"):
        if all(sentence.numbers[place].amount == 50 for place in found.numbers()):
            yield Fraction(1, 2), found.span()
            return
    for name in ("chance_one_in", "odds_to"):
        for found in sentence.find(name):
            first, second = [Fraction(1), *(sentence.numbers[place].amount for place in found.numbers())][-2:]
            if first > 0 and (second > first or name == "odds_to"):
                yield first / (second if name == "chance_one_in" else first + second), found.span()
                return
    x_has_percent = any(study.variable(x).is_percentage for x in study.xs)
    for place, quantity in sentence.numbers.items():
        is_named = sentence.has_at("is_a_chance", place)
        is_percent = quantity.unit == find_unit("%")
        if sentence.has_at("at_a_level", place) and not is_named:
            continue
        if is_percent and (is_named or not (x_has_percent or sentence.has_at("a_share_of_something", place))):
            yield quantity.amount / 100, sentence.tokens[place].span
        elif is_named and not quantity.unit and not quantity.moment:
            yield quantity.amount / 100 if quantity.amount > 1 else quantity.amount, sentence.tokens[place].span


def _solving(clause: Clause, chances: list[Fraction]) -> Frame | None:
    case = read_case(replace(clause, context=Context()))
    *said, command = case.reading
    if not isinstance(command, AskCase):
        return None
    held = tuple(sorted((clause.study.xs.index(column), value) for column, value in command.values.items()))
    return Frame((*said, Ask(tuple(Asked("y", (chance,), held) for chance in chances))), case.claimed)


def _about(is_event: bool, reading: Reading) -> Reading:
    return reading if is_event else wrapped(reading, OfTheOther(()))


@frame(yields_to=("derive", "define", "limit", "confidence", "add", "change", "remove", "keep_only", "columns"))
def chance(clause: Clause) -> Frame | None:
    if not _applies(clause) or _ratio_terms(clause):
        return None
    sentence, (is_event, outcomes) = clause.sentence, _of_the_event(clause)
    words = [found.span() for found in sentence.find("chance_word")]
    chances = dict(_stated_chances(clause))
    is_a_question = outcomes and sentence.has("asks_of_an_outcome")
    if not (words or chances or is_a_question) or sentence.has("mere_chance"):
        return None
    if not (rest := sentence.without([*words, *outcomes, *chances.values()])).tokens:
        rest = sentence.only([0])
    inner = clause.with_only(rest)
    if chances:
        found = _solving(inner, list(chances))
    elif rest.numbers or named_levels(inner)[1] or sentence.has("asks_for_a_chance"):
        found = from_one_to_another(inner) or read_case(inner)
    else:
        return None
    return found and Frame(_about(is_event, found.reading), (*found.claimed, *words, *outcomes, *chances.values()))


def _ratio_terms(clause: Clause) -> list[Span]:
    sentence = clause.sentence
    terms = [term for term in sentence.of_kind("figure") if str(term.value).startswith("odds_ratio")]
    return [*terms, *(found.span() for found in sentence.find("change_in_odds"))]


@frame(yields_to=("derive",))
def odds_ratio(clause: Clause) -> Frame | None:
    if not (_applies(clause) and (terms := _ratio_terms(clause))):
        return None
    study, sentence = clause.study, clause.sentence
    (is_event, outcomes), (levels, level_spans) = _of_the_event(clause), named_levels(clause)
    intervals = [term for term in sentence.of_kind("figure") if str(term.value).endswith("interval")]
    claimed = (*terms, *outcomes, *intervals, *(found.span() for found in sentence.find("chance_word")))
    places = [place for place in sentence.numbers if not sentence.has_at("at_a_level", place)]
    columns = [column for column in sentence.columns if column in study.xs] or list(levels)
    if not columns and places:
        columns = [x for x in study.xs if not study.variable(x).levels]
    if len(columns) > 1 and places:
        return cannot("odds_of_which", sentence.extent)
    commands = [ShowOddsRatio(column) for column in columns] or [ShowOddsRatio()]
    if len(levels) == 1:
        ((column, (after, *others)),) = levels.items()
        before = others[0] if others else Fraction(0 if after else 1)
        commands, claimed = [ShowOddsRatio(column, between=(before, after))], (*claimed, *level_spans[:2])
    elif columns and (placed := [value.amount for place in places[:2] if (value := clause.value(place, columns[0]))]):
        commands = [_stated_change(clause, columns[0], placed)]
        claimed = (*claimed, *sentence.spans_at(places[: len(placed)]))
    defined = (Tell("odds_ratio_means"),) if sentence.has("odds_defined") else ()
    return Frame((*defined, *_about(is_event, tuple(commands))), claimed)


def _stated_change(clause: Clause, column: int, amounts: list[Fraction]) -> ShowOddsRatio:
    """ "From 100 to 150" ends on its second number, and "150 against 100" on its first."""
    if len(amounts) == 1:
        return ShowOddsRatio(column, step=-abs(amounts[0]) if clause.sentence.has("step_down") else amounts[0])
    first, second = amounts
    return ShowOddsRatio(
        column, between=(second, first) if clause.sentence.has("one_against_another") else (first, second)
    )


@frame(yields_to=("define",))
def guesses(clause: Clause) -> Frame | None:
    found = clause.sentence.find("how_often_right")
    return Frame((ShowGuesses(),), tuple(one.span() for one in found)) if found and _applies(clause) else None


@frame()
def out_of_a_total(clause: Clause) -> Frame | None:
    return cannot("unanswered.out_of", clause.sentence.extent) if clause.sentence.has("outcome_out_of") else None
