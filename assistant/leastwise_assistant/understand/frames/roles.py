"""Which column is predicted, and from which."""

from itertools import pairwise

from leastwise.model.choice import YES_NO
from leastwise_assistant.commands import Ask, Quietly, Show, Swap, Tell, Then, UseColumns, UseModel
from leastwise_assistant.commands.forecasts import Forecast
from leastwise_assistant.understand.frames.frame import Frame, binder, frame
from leastwise_assistant.understand.frames.models import named_model
from leastwise_assistant.understand.frames.wordings import columns_in
from leastwise_assistant.understand.ranking.parses import Parse
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Token
from leastwise_assistant.understand.spans.span import Span

_LETTERS = ("x", "y")


def _target(clause: Clause, wanted: list[int]) -> int | None:
    """The column to predict: the present one, unless the words name another."""
    sentence, y = clause.sentence, clause.study.y
    for found in sentence.find("as_outcome"):
        return columns_in(found)[0]
    if sentence.has("as_predictor"):
        return wanted[-1] if len(wanted) > 1 and not sentence.has("as_well") else y
    if wanted and sentence.has("target_last"):
        return wanted[-1]
    return wanted[0] if wanted and (sentence.has("as_target") or y is None) else y


def _by_its_letter(clause: Clause, letter: Token, name: Token) -> Frame | None:
    """ "Change x to rainfall"."""
    study = clause.study
    if name.column in study.chosen:
        return Frame((Swap(),))
    if name.column is None or len(study.chosen) != 2:
        return None
    x, y = (name.column if place == letter.column else place for place in study.chosen)
    return Frame(
        (UseColumns((x,), y),), (name.span, *(s for s in clause.sentence.of_kind("column") if s.value == letter.column))
    )


def _as_dummies(clause: Clause) -> list[Span]:
    """A column of words enters as dummy variables in any case."""
    has_words = any(clause.study.variable(column).levels for column in clause.sentence.columns)
    methods = clause.sentence.of_kind("method") if has_words else []
    return [term for term in methods if term.value == "groups" and "variable" in clause.sentence.quote(term)]


@binder("columns")
def bind_columns(clause: Clause, parse: Parse) -> Frame | None:
    """ "Predict price from area and rooms", "also use rooms", "leave out age"."""
    sentence, study = clause.sentence, clause.study
    mentions = {place: token for place, token in enumerate(sentence.tokens) if token.column is not None}
    named, claimed = sentence.columns, (*sentence.spans_at(mentions), *_as_dummies(clause))
    for one, other in pairwise(mentions.values()):
        letter, name = (one, other) if one.text in _LETTERS else (other, one)
        is_a_role = letter.text in _LETTERS and name.text not in _LETTERS and not sentence.has("as_well")
        if is_a_role and letter.column != name.column:
            return _by_its_letter(clause, letter, name)
    has_values = sentence.rows or not all(map(clause.is_mere_count, sentence.numbers))
    if not (named or sentence.has("everything_else")) or has_values:
        return None
    unwanted = {token.column for place, token in mentions.items() if sentence.has_at("left_out", place)}
    wanted = [column for column in named if column not in unwanted]
    y = _target(clause, wanted)
    wanted = [column for column in wanted if column != y]
    if sentence.has("of_new_columns") or len(sentence.of_kind("level")) == 1:
        return None
    if sentence.has("everything_else"):
        wanted = list(range(len(study.columns)))
    elif not wanted or sentence.has("as_well"):
        wanted = [*study.xs, *wanted]
    xs = tuple(column for column in dict.fromkeys(wanted) if column != y and column not in unwanted)
    if (xs, y) == (study.xs, study.y) and named and unwanted.issuperset(named):
        return Frame((Tell("already_out", {"name": study.variable(named[-1]).label}),), claimed)
    adds_nothing = (xs, y) == (study.xs, study.y) and sentence.has("as_well") and not set(named) & set(xs)
    if y is None or y in unwanted or adds_nothing or not (xs or y != study.y):
        return None
    return Frame((Swap() if (y, *xs) == study.chosen else UseColumns(xs, y),), claimed)


@binder("swap")
def bind_swap(clause: Clause, parse: Parse) -> Frame:
    """Words that say which way round may describe the fit as it stands."""
    study, sentence = clause.study, clause.sentence
    says_which = len(sentence.columns) == 2 and sentence.has("as_target") and not sentence.has("the_other_way_round")
    return Frame((UseColumns(study.xs, study.y),) if says_which and sentence.columns[0] == study.y else (Swap(),))


@frame(yields_to=("columns", "plot", "define", "chat"), is_general=True)
def another_predictor(clause: Clause) -> Frame | None:
    """A column that is not in use, and a word of bringing it in."""
    study, sentence = clause.study, clause.sentence
    spare = [column for column in sentence.columns if column not in study.chosen]
    if not (spare and study.has_roles and sentence.has("bringing_in")) or sentence.has("no_new_predictor"):
        return None
    claimed = (*sentence.of_kind("column"), *(found.span() for found in sentence.find("bringing_in")))
    return Frame((UseColumns((*study.xs, *spare), study.y),), claimed)


@frame()
def one_for_another(clause: Clause) -> Frame | None:
    """ "Swap hp for disp" leaves the other predictors as they are."""
    study = clause.study
    for found in clause.sentence.find("one_for_another"):
        (old,), (new,) = (
            (columns_in(found, "old") or columns_in(found, "gone")),
            (columns_in(found, "new") or columns_in(found, "come")),
        )
        if old in study.xs and new not in study.chosen:
            return Frame((UseColumns(tuple(new if x == old else x for x in study.xs), study.y),), (found.span(),))
    return None


@frame()
def the_same_of_another(clause: Clause) -> Frame | None:
    """ "Same for costs" predicts costs, and asks the last question of them."""
    study, sentence = clause.study, clause.sentence
    if not (sentence.has("same_for_a_column") and study.has_roles) or (y := sentence.columns[0]) in study.chosen:
        return None
    again = [command for command in clause.context.last_question if isinstance(command, Ask | Forecast)]
    is_forwards = all(asked.given == "x" for asked in clause.context.last_asked)
    return Frame((UseColumns(study.xs, y), *(again[-1:] if is_forwards else ())), (sentence.extent,))


@frame()
def does_one_drive_another(clause: Clause) -> Frame | None:
    """Before any are chosen, the question itself says which column is which."""
    for found in clause.sentence.find("one_drives_another") if not clause.study.has_roles else ():
        *xs, y = columns_in(found)
        return Frame((UseColumns(tuple(xs), y),), (found.span(),)) if xs else None
    return None


@frame()
def what_it_depends_on(clause: Clause) -> Frame | None:
    """Of a column that is not being predicted. With no predictors named, they are asked for."""
    for found in (*clause.sentence.find("one_depends_on_others"), *clause.sentence.find("what_drives_it")):
        y, *xs = columns_in(found)
        return Frame((UseColumns(tuple(xs), y),), (found.span(),)) if y != clause.study.y else None
    return None


@frame()
def over_the_dates(clause: Clause) -> Frame | None:
    """Before any columns are chosen, "forecast sales for next year" means from the table's one column of dates."""
    study, sentence = clause.study, clause.sentence
    dates = [column for column in range(len(study.columns)) if study.amounts(column).is_calendar]
    if study.has_roles or len(dates) != 1 or not sentence.has("over_time"):
        return None
    if len(named := [column for column in sentence.columns if column not in dates]) != 1:
        return None
    return Frame((UseColumns((dates[0],), named[0]), Then(clause.typed)), (sentence.extent,))


@frame(yields_to=("derive", "plot", "export"), is_general=True)
def one_on_another(clause: Clause) -> Frame | None:
    """ "The regression of hours on score" says which way round, and that may be how they are already."""
    sentence, study = clause.sentence, clause.study
    if not (found := sentence.find("one_on_another") or sentence.find("on_one_alone")) or sentence.numbers:
        return None
    y, *xs = dict.fromkeys(c for place in found[0].places() if (c := sentence.tokens[place].column) is not None)
    is_as_it_is = (tuple(xs), y) == (study.xs, study.y) and not sentence.has("orders_an_estimate")
    command = Show("fit") if is_as_it_is else UseColumns(tuple(xs), y)
    equations = [term for term in sentence.of_kind("figure") if term.value == "equation"]
    has_two_answers = study.columns[y].known.distinct(3) == 2  # and so gets that model unasked
    models = [term for term in sentence.of_kind("model") if has_two_answers and term.value in ("logistic", YES_NO)]
    model, naming = named_model(clause)
    if xs and model and not models and sentence.has("orders_an_estimate"):
        return Frame((Quietly((command,)), UseModel(model)), (found[0].span(), *naming))
    return Frame((command,), (found[0].span(), *equations, *models)) if xs else None
