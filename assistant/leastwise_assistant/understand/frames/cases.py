"""An estimate from several predictors: which number is whose."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product

from leastwise_assistant.commands import Ask, AskCase
from leastwise_assistant.study import Asked, Study
from leastwise_assistant.understand.frames.frame import Frame, frame
from leastwise_assistant.understand.spans.clause import Clause, notes
from leastwise_assistant.understand.spans.levels import levels_in
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.spans.values import remoteness
from leastwise_assistant.understand.text.patterns import pattern

_MOST_GROUPS = 12  # with no group named, each of so many is answered for
_NAMED = 2  # the evidence that names a column
_NEAR, _FAR = 0.7, 2  # remoteness


def _is_awaited(clause: Clause) -> bool:
    """Whether the predictors' values have just been asked for."""
    return isinstance(clause.context.pending, AskCase)


def _named_column(clause: Clause, place: int) -> int | None:
    following = next((token.column for token in clause.sentence.tokens[place + 1 : place + 2]), None)
    has_a_unit = clause.sentence.numbers[place].unit is not None
    if has_a_unit and following in clause.study.xs and following is not None and clause.value(place, following):
        return following  # "10 years experience", though an age is in years too
    stated = {column: candidate.evidence.stated for column, candidate in clause.stated[place].items()}
    firmest = [column for column, evidence in stated.items() if evidence == max(stated.values()) >= _NAMED]
    return firmest[0] if len(firmest) == 1 else None


def _after_their_names(clause: Clause) -> dict[int, int]:
    """In "tenure 12 paying 80", 12 stands between two names; the run's ends say which is its own."""
    tokens = clause.sentence.tokens
    places = (place for found in clause.sentence.find("names_then_values") for place in found.numbers())
    pairs = ((place, tokens[place - 1].column) for place in places)
    return {p: c for p, c in pairs if c is not None and c in clause.study.xs and clause.value(p, c)}


def _sought(clause: Clause) -> set[int | None]:
    """The predictors whose value is asked for."""
    sentence = clause.sentence
    named = {token.column for place, token in enumerate(sentence.tokens) if sentence.has_at("is_sought", place)}
    return named & set(clause.study.xs)


def _is_a_target(clause: Clause, place: int, is_alone: bool) -> bool:
    """Whether a number that names no column is a value of y."""
    study, sentence = clause.study, clause.sentence
    if _is_awaited(clause) or study.y not in clause.stated[place]:
        return False
    is_likeliest = is_alone and clause.likeliest_column(place) == study.y
    return bool(_sought(clause)) or sentence.has("aiming") or is_likeliest


def _could_be_of(clause: Clause, place: int, column: int) -> bool:
    """Not if it is far from all of the column's values, and among those of y, unless it was asked for."""
    study, options = clause.study, clause.stated[place]
    if column not in options or _is_awaited(clause) or study.y not in options:
        return column in options
    own, of_y = (remoteness(study, c, options[c].placed.amount) for c in (column, study.chosen[-1]))
    return own < _FAR or of_y > _NEAR


def _shared_out(clause: Clause, loose: list[int], missing: list[int]) -> dict[int, int]:
    """One number for each missing predictor go in order; a lone one goes to the only column that it lies near."""
    if len(loose) == len(missing) or _is_awaited(clause):
        pairs = zip(loose, missing, strict=False)
        return {place: column for place, column in pairs if _could_be_of(clause, place, column)}
    if len(loose) != 1:
        return {}
    values = {column: value for column in missing if (value := clause.value(loose[0], column))}
    near = [column for column, value in values.items() if remoteness(clause.study, column, value.amount) < _NEAR]
    return {loose[0]: near[0]} if len(near) == 1 else {}


def _groups(study: Study) -> dict[int, list[Fraction]]:
    """The values of each predictor that only says which group a row is in."""
    analysis = study.analysis_if_any()
    return {study.xs[place]: levels for place, levels in analysis.fit.labels.items()} if analysis else {}


def named_levels(clause: Clause) -> tuple[dict[int, list[Fraction]], tuple[Span, ...]]:
    """The groups of the model's own categories that the words pick, and the spans that do."""
    levels: dict[int, list[Fraction]] = {}
    spans = {span: pair for span, pair in levels_in(clause.sentence).items() if pair[0] in clause.study.xs}
    for column, level in spans.values():
        levels.setdefault(column, []).append(Fraction(level))
    return levels, tuple(spans)


def _solving(clause: Clause, targets: list[int], columns: dict[int, int], levels: dict[int, list[Fraction]]) -> Frame:
    study = clause.study
    placed = {
        place: value
        for place, column in columns.items()
        if column in study.xs and (value := clause.value(place, column))
    }
    choices = levels | {columns[place]: [value.amount] for place, value in placed.items()}
    amounts = {place: value for place in targets if (value := clause.value(place, study.chosen[-1]))}
    questions = tuple(
        Asked("y", (target.amount,), tuple(sorted(zip(map(study.xs.index, choices), held, strict=True))))
        for target in amounts.values()
        for held in product(*choices.values())
    )
    reading = (*notes([*placed.values(), *amounts.values()]), Ask(questions))
    return Frame(reading if questions else (AskCase({}, "y"),), clause.sentence.spans_at([*placed, *amounts]))


def read_case(clause: Clause) -> Frame:
    study, sentence, context = clause.study, clause.sentence, clause.context
    groups, (levels, level_spans) = _groups(study), named_levels(clause)
    places = [place for place in clause.stated if clause.stated[place] and not sentence.has_at("at_a_level", place)]
    places = [place for place in places if not sentence.has_at("so_many_ahead", place)]
    places = [place for place in places if not sentence.has_at("a_move_of_a_column", place)]  # "with ads down 2"
    columns = {place: column for place in places if (column := _named_column(clause, place)) is not None}
    columns |= _after_their_names(clause)
    loose = [place for place in places if place not in columns]
    if len(loose) > 1 and (sought := _sought(clause)) and not _is_awaited(clause):
        # What is asked for has no value, so the numbers are the other predictors' and then the target.
        rest = [x for x in study.xs if x not in (*sought, *columns.values()) and not study.variable(x).levels]
        if len(loose) == len(rest) + 1 and study.y not in columns.values():
            likeliest = {place: clause.likeliest_column(place) for place in loose}
            target = next((place for place in reversed(loose) if likeliest[place] not in rest), loose[-1])
            columns |= _shared_out(clause, [place for place in loose if place != target], rest)
            loose = [target]
    targets = [place for place, column in columns.items() if column == study.y]
    if len(loose) == 1 and _is_a_target(clause, loose[0], is_alone=not columns):
        targets += loose
    if targets:
        solving = _solving(clause, targets, columns, levels)
        return Frame(solving.reading, (*solving.claimed, *level_spans))

    earlier = dict(context.pending.values) if isinstance(context.pending, AskCase) else {}
    missing = [x for x in study.xs if x not in (*earlier, *columns.values()) and not study.variable(x).levels]
    numbers = [x for x in study.xs if x not in groups]
    if len(numbers) == 1 and len(loose) != len(missing):
        columns |= {place: numbers[0] for place in loose if numbers[0] in clause.stated[place]}
    else:
        columns |= _shared_out(clause, loose, missing)
    # A value in another unit is left out, so that it is asked for again.
    placed = {place: value for place, c in columns.items() if c in study.xs and (value := clause.value(place, c))}
    choices = dict(levels)
    for place, value in placed.items():
        choices.setdefault(columns[place], []).append(value.amount)
    if (sentence.has("follow_up") or not placed) and context.last_was == "x" and choices:
        earlier = dict(zip(study.xs, context.last_asked[-1].values, strict=True)) | earlier
    choices = {column: [value] for column, value in earlier.items()} | choices
    if all(x in choices for x in numbers):
        choices = {column: values for column, values in groups.items() if len(values) <= _MOST_GROUPS} | choices
    claimed = (*sentence.spans_at(placed), *level_spans)
    if not all(x in choices for x in study.xs):
        # It is asked for the rest, and then answers for one case; so a second value for a column is left unused.
        firsts = {columns[place]: place for place in reversed(placed)}
        firsts_claimed = (*sentence.spans_at(firsts.values()), *level_spans[: len(levels)])
        return Frame(
            (*notes(placed.values()), AskCase({c: values[0] for c, values in choices.items()})), firsts_claimed
        )
    return Frame((*notes(placed.values()), Ask(_cases(choices, study.xs, set(columns.values())))), claimed)


def _cases(choices: dict[int, list[Fraction]], xs: Sequence[int], stated: set[int]) -> tuple[Asked, ...]:
    """Stated lists of one length pair up, as in "2 rooms and 50 m², or 3 and 80". Any others are crossed."""
    lists = [x for x in xs if x in stated and len(choices[x]) > 1]
    cases = list(product(*(enumerate(choices[x]) for x in xs)))
    if len({len(choices[x]) for x in lists}) == 1:
        cases = [case for case in cases if len({case[xs.index(x)][0] for x in lists}) == 1]
    return tuple(dict.fromkeys(Asked("x", tuple(value for _, value in case)) for case in cases))


@frame()
def for_a_group(clause: Clause) -> Frame | None:
    """ "And for After?", or the answer to "which Insul?"."""
    _, spans = named_levels(clause)
    is_all_there_is = spans and pattern("only_a_group").fullmatch(clause.sentence.without(spans).tagged)
    has_a_case = (
        clause.context.last_was == "x" or _is_awaited(clause) or len(_groups(clause.study)) == len(clause.study.xs)
    )
    return read_case(clause) if is_all_there_is and has_a_case else None


@frame()
def one_unknown(clause: Clause) -> Frame | None:
    """Several readings of y: all of one sample, unless the words say that there are several."""
    study, sentence = clause.study, clause.sentence
    if not study.has_roles or not sentence.has("one_unknown"):
        return None
    y = study.chosen[-1]
    placed = {
        place: value
        for place in sentence.numbers
        if not sentence.has_at("at_a_level", place) and (value := clause.value(place, y))
    }
    is_of_x = any(_named_column(clause, place) not in (None, y) for place in placed)
    is_asked = any(column in study.xs for column in sentence.columns) or sentence.has("request_form")
    if is_of_x or len(placed) < 2 or not is_asked:
        return None
    levels, level_spans = named_levels(clause)
    held = tuple((study.xs.index(column), values[0]) for column, values in levels.items())
    readings = tuple(value.amount for value in placed.values())
    each = [(reading,) for reading in readings] if sentence.has("several_unknowns") else [readings]
    mentions = [span for span in sentence.of_kind("column") if span.value in study.chosen]
    told = [found.span() for found in sentence.find("one_unknown")]
    return Frame(
        (*notes(placed.values()), Ask(tuple(Asked("y", own, held) for own in each))),
        (*sentence.spans_at(placed), *level_spans[: len(levels)], *mentions, *told),
    )


@frame()
def one_reading(clause: Clause) -> Frame | None:
    """ "My unknown read 0.2" asks for its x, though it is only a statement."""
    study, sentence = clause.study, clause.sentence
    if len(study.xs) != 1 or not (study.has_roles and sentence.has("only_a_reading")):
        return None
    if not (value := clause.value(next(iter(sentence.numbers)), study.chosen[-1])):
        return None
    return Frame((*notes([value]), Ask((Asked("y", (value.amount,)),))), (sentence.extent,))
