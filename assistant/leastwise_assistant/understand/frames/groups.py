"""Setting groups against each other: two of them under the model, or the means of all."""

from fractions import Fraction

from leastwise.data.table import Series
from leastwise.figures.request import Request
from leastwise.formula.tokens import quoted
from leastwise_assistant.commands.figures import FindFigures
from leastwise_assistant.commands.terms import Among, ShowGroupMeans
from leastwise_assistant.study import Study
from leastwise_assistant.understand.frames.frame import Frame, frame
from leastwise_assistant.understand.frames.wordings import columns_in, first_found
from leastwise_assistant.understand.spans.clause import Clause, notes
from leastwise_assistant.understand.spans.levels import levels_in
from leastwise_assistant.understand.spans.span import stretch

_MOST_GROUPS = 12


def _usual(series: Series, level: int) -> Fraction | str:
    return series.variable.levels[level] if series.variable.levels else (series.known.low + series.known.high) / 2


@frame()
def between_two_groups(clause: Clause) -> Frame | None:
    """ "How much more does IT earn than Sales?", with the other predictors as stated, or else at their middle."""
    study, sentence, levels = clause.study, clause.sentence, levels_in(clause.sentence)
    columns = {column for column, _ in levels.values()}
    if len(levels) != 2 or len(columns) > 1 or not columns <= set(study.xs):
        return None
    if not (found := first_found(sentence, "terms_two_groups")) or sentence.of_kind("figure"):
        return None
    owners = {place: clause.likeliest_column(place) for place in sentence.numbers}
    placed = {c: value for place, c in owners.items() if c in study.xs and (value := clause.value(place, c))}
    if len(placed) < len(owners):
        return None
    to_x, x = (
        tuple(
            placed[p].amount if p in placed else _usual(study.columns[p], level if p in columns else 0)
            for p in study.xs
        )
        for _, level in levels.values()
    )
    requests = tuple(Request(figure, x=x, to_x=to_x) for figure in ("change", "change_interval"))
    claimed = (stretch(*levels, found.span()), *sentence.spans_at(owners))
    return Frame((*notes(placed.values()), FindFigures(requests)), claimed)


@frame()
def group_means(clause: Clause) -> Frame | None:
    study = clause.study
    if not (found := first_found(clause.sentence, "terms_group_means")):
        return None
    levels = [pair for span, pair in levels_in(clause.sentence).items() if span.meets(found.span())]
    groups = columns_in(found, "groups") or list(dict.fromkeys(column for column, _ in levels))
    y = next((column for column in columns_in(found) if column not in groups), study.y)
    # "Average price per area" is a ratio, so there the groups must be words.
    if y is None or not all(
        study.variable(c).levels or (not found["per"] and has_few_values(study, c)) for c in groups
    ):
        return None
    means = ShowGroupMeans(y, tuple(groups))
    if levels and len(levels) < len(names := study.variable(groups[0]).levels):
        chosen = ", ".join(f'"{names[level]}"' for column, level in levels if column == groups[0])
        return Frame((Among((means,), f"{quoted(study.variable(groups[0]).name)} in ({chosen})"),), (found.span(),))
    return Frame((means,), (found.span(),))


def has_few_values(study: Study, column: int) -> bool:
    return study.columns[column].known.distinct(_MOST_GROUPS + 1) <= min(_MOST_GROUPS, study.size // 2)
