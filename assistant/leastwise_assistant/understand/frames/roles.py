"""Which column is predicted, and from which."""

from itertools import pairwise

from leastwise_assistant.commands import Show, Swap, Tell, UseColumns
from leastwise_assistant.understand.frames.frame import Frame, binder, frame
from leastwise_assistant.understand.frames.wordings import columns_in
from leastwise_assistant.understand.ranking.parses import Parse
from leastwise_assistant.understand.spans.clause import Clause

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


@binder("columns")
def bind_columns(clause: Clause, parse: Parse) -> Frame | None:
    """ "Predict price from area and rooms", "also use rooms", "leave out age"."""
    sentence, study = clause.sentence, clause.study
    mentions = {place: token for place, token in enumerate(sentence.tokens) if token.column is not None}
    named, claimed = sentence.columns, sentence.spans_at(mentions)
    for one, other in pairwise(mentions.values()):
        letter, name = (one, other) if one.text in _LETTERS else (other, one)
        if letter.text in _LETTERS and name.text not in _LETTERS and letter.column != name.column:
            return Frame((Swap(),)) if name.column in study.chosen else None
    if not (named or sentence.has("everything_else")) or sentence.numbers or sentence.rows:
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
    if y is None or y in unwanted or not (xs or y != study.y):
        return None
    return Frame((UseColumns(xs, y),), claimed)


@frame(yields_to=("derive", "plot", "export"), is_general=True)
def one_on_another(clause: Clause) -> Frame | None:
    """ "The regression of hours on score" says which way round, and that may be how they are already."""
    sentence, study = clause.sentence, clause.study
    if not (found := sentence.find("one_on_another")) or sentence.numbers:
        return None
    y, *xs = dict.fromkeys(c for place in found[0].places() if (c := sentence.tokens[place].column) is not None)
    command = Show("fit") if (tuple(xs), y) == (study.xs, study.y) else UseColumns(tuple(xs), y)
    equations = [term for term in sentence.of_kind("figure") if term.value == "equation"]
    return Frame((command,), (found[0].span(), *equations)) if xs else None
