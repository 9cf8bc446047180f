"""Columns made from others, in words: "price per area", "the average of rep1 and rep2", "weight in kg"."""

from leastwise.data.units import find_unit, scale_word
from leastwise.document.numbers import in_full
from leastwise.formula.tokens import quoted
from leastwise_assistant.commands import UseColumns
from leastwise_assistant.commands.terms import Compute, Convert, Rescale, Stack
from leastwise_assistant.study import Study
from leastwise_assistant.understand.frames.figures.mentions import mentions_in
from leastwise_assistant.understand.frames.frame import Frame, cannot, frame
from leastwise_assistant.understand.frames.plots import typed_span
from leastwise_assistant.understand.frames.wordings import columns_in, each_found, first_found
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Found, Token
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_prompts import listing, lookup, say

_SIGNS = {"ratio": " / ", "product": " * ", "difference": " - ", "total": " + ", "mean": " + "}


def _definition(study: Study, found: Found, columns: list[int]) -> tuple[str, str]:
    way = next(way for way in _SIGNS if found[way] or found[f"{way}_of"])
    labels = [study.variable(column).label for column in columns]
    arithmetic = _SIGNS[way].join(quoted(study.variable(column).name) for column in columns)
    name = say(f"dialogue.computing.names.{way}", first=labels[0], last=labels[-1], names=listing(labels))
    return name, f"({arithmetic}) / {len(columns)}" if way == "mean" else arithmetic


@frame()
def from_other_columns(clause: Clause) -> Frame | None:
    study, sentence = clause.study, clause.sentence
    found = first_found(sentence, "column_arithmetic")
    is_typed_out = "=" in sentence.quote(sentence.extent)
    if not found or is_typed_out or sentence.numbers or not (order := first_found(sentence, "column_order")):
        return None
    if any(mention.is_described for mention in mentions_in(sentence)):
        return None  # "the variable cost per unit" is a slope
    if found["total"] and order["predicted"]:
        return None  # "model rent on area plus floor" has two predictors
    columns = columns_in(found)
    is_for_two = not (found["mean_of"] or found["total_of"])
    if len(columns) < 2 or (is_for_two and len(columns) > 2) or any(study.variable(c).levels for c in columns):
        return None
    name, arithmetic = _definition(study, found, columns)
    places = [series.name for series in study.columns]
    new = places.index(name) if name in places else len(places)
    xs, y = _roles(clause, found, columns, new) if not (order["made"] or order["made_too"]) else ((), None)
    if name in places:
        return Frame((UseColumns(xs, y),), (sentence.extent,)) if y is not None else None
    if order["predicted"] and not found.places().start > order.places().start:
        return None
    named = [span for span in sentence.of_kind("column") if span.value in (*xs, y)]
    return Frame((Compute(name, arithmetic, xs, y),), (found.span(), order.span(), *named))


@frame()
def spoken_arithmetic(clause: Clause) -> Frame | None:
    """ "Add a monthly pay column, salary divided by 12". Without a name of its own, it goes by its arithmetic."""
    study, sentence = clause.study, clause.sentence
    sums = [found for found in each_found(sentence, "column_in_words") if columns_in(found)]
    if not (sums and sentence.has("column_is_made")) or sentence.without([sums[-1].span()]).numbers:
        return None
    words = [_in_arithmetic(study, sentence.tokens[place]) for place in sums[-1].places()]
    arithmetic = " ".join(filter(None, words)) + ")" * sum(word.endswith("(") for word in words)
    if sums[-1]["signed"] and "-" not in arithmetic:
        return None  # "minus 5" is one number, so a number with no word before it must be such
    named = pattern("column_name").search(clause.typed.lower())
    is_named = named and not typed_span(clause, *named.span(named.lastgroup or 0)).meets(sums[-1].span())
    name = clause.typed[slice(*named.span(named.lastgroup or 0))] if named and is_named else None
    return Frame((Compute((name or sentence.quote(sums[-1].span())).strip(), arithmetic),), (sentence.extent,))


def _in_arithmetic(study: Study, token: Token) -> str:
    if token.quantity:
        return in_full(token.quantity.amount, group=False).replace("−", "-")
    if token.column is not None:
        return quoted(study.variable(token.column).name)
    return str(lookup("lexicon.column_signs").get(token.text, token.text))


def _roles(clause: Clause, found: Found, sources: list[int], new: int) -> tuple[tuple[int, ...], int | None]:
    """Where the words say so, or else in the place of the columns that it came from."""
    study, tokens = clause.study, clause.sentence.tokens
    before, after = (
        list(dict.fromkeys(token.column for token in side if token.column is not None))
        for side in (tokens[: found.places().start], tokens[found.places().stop :])
    )
    if before:
        return (*before[1:], new, *after), before[0]
    if after:
        return tuple(after), new
    spare = [place for place in range(len(study.columns)) if place not in sources and not study.variable(place).levels]
    if study.y is None or study.y in sources:
        return tuple(x for x in study.xs if x not in sources) or tuple(spare if len(spare) == 1 else study.xs), new
    return (*(x for x in study.xs if x not in sources), new), study.y


@frame()
def in_another_unit(clause: Clause) -> Frame | None:
    """Of the column that is named; after a word such as "convert", of the only one that the unit could be for."""
    study, sentence = clause.study, clause.sentence
    if sentence.numbers or sentence.of_kind("figure") or sentence.has("column_is_asked_of"):
        return None
    for found in sentence.find("column_conversion"):
        if not (unit := find_unit(spelling := sentence.quote(found.span("unit")))):
            continue
        named = sentence.without([found.span()]).columns
        among = named or (range(len(study.columns)) if sentence.has("column_converting") else ())
        alike = [
            c for c in among if (own := study.variable(c).unit) and own != unit and own.dimension == unit.dimension
        ]
        if len(alike) == 1 or (len(alike := named) == 1 and sentence.has("column_converting")):
            was = find_unit(sentence.quote(found.span("was"))) if found["was"] else None
            return Frame((Convert(alike[0], unit, spelling, was),), (sentence.extent,))
    return None


@frame()
def in_thousands(clause: Clause) -> Frame | None:
    study, sentence = clause.study, clause.sentence
    found = first_found(sentence, "column_in_thousands")
    if not found or sentence.numbers or sentence.of_kind("figure") or sentence.has("column_is_asked_of"):
        return None
    old, new = columns_in(found, "column")[0], len(study.columns)
    variable = study.variable(old)
    if variable.kind != "number" or variable.levels or variable.measure.scale > 1:
        return None
    unit = say("dialogue.computing.scaled", scale=found["scale"], unit=variable.unit_text) if variable.unit_text else ""
    arithmetic = f"{quoted(variable.name)} / {scale_word(found['scale'])}"
    *xs, y = (new if place == old else place for place in study.chosen)
    roles = (tuple(xs), y) if old in study.chosen else ((), None)
    return Frame((Compute(f"{variable.label} ({unit or found['scale']})", arithmetic, *roles),), (sentence.extent,))


@frame()
def to_every_value(clause: Clause) -> Frame | None:
    """ "Add 5 to every grade", "divide sales by 1000"."""
    if not (found := first_found(clause.sentence, "column_rescaled")) or len(columns := columns_in(found)) != 1:
        return None
    (column,), (place,) = columns, found.numbers()
    series, quantity = clause.study.columns[column], clause.sentence.numbers[place]
    if series.variable.kind != "number" or not series.known or quantity.moment or quantity.amount <= 0:
        return None
    if found["times"] or found["divide"]:
        factor = quantity.amount if found["times"] else 1 / quantity.amount
        return None if quantity.unit else Frame((Rescale(column, factor),), (found.span(),))
    is_in_its_unit = quantity.unit in (None, series.variable.unit) and series.variable.measure.scale == 1
    shift = quantity.amount if found["add"] else -quantity.amount
    return Frame((Rescale(column, shift=shift),), (found.span(),)) if is_in_its_unit else None


@frame()
def less_the_blank(clause: Clause) -> Frame | None:
    is_asked = clause.study.has_roles and clause.sentence.has("column_less_the_blank") and not clause.sentence.numbers
    return cannot("computing.blank", clause.sentence.extent) if is_asked else None


@frame()
def replicates(clause: Clause) -> Frame | None:
    if not (found := first_found(clause.sentence, "column_replicates")):
        return None
    columns = columns_in(found) or _alike(clause.study)
    return Frame((Stack(tuple(columns)),), (found.span(),)) if len(columns) > 1 else None


def _alike(study: Study) -> list[int]:
    """Columns whose names differ only in their last character or their digits, as rep1 and rep2 do."""
    stems = [
        variable.label.rstrip("0123456789") if variable.label[-1].isdigit() else variable.label[:-1]
        for variable in study.variables
    ]
    repeated = {stem for stem in stems if stem and stems.count(stem) > 1}
    return [place for place, stem in enumerate(stems) if stem in repeated] if len(repeated) == 1 else []
