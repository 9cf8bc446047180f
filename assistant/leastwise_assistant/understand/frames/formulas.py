"""A formula, a new column or weights, as they were typed. Their own grammar says where they start and end."""

import re
from collections.abc import Iterator
from functools import partial

from leastwise.formula.parsing import bound, parse
from leastwise.formula.tokens import quoted
from leastwise.formula.tree import Expression, Input, inputs_of, unknowns_of
from leastwise.model.choice import Model
from leastwise.problems import LeastwiseError
from leastwise_assistant.commands import Tell, Unanswered, UseModel
from leastwise_assistant.commands.terms import Compute, UseBestWeights, UseFormula, UseWeights
from leastwise_assistant.study import Study
from leastwise_assistant.understand.frames.frame import Frame, frame
from leastwise_assistant.understand.frames.models import form_of, named_model
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_prompts import lookup

_SIGN = re.compile(r"~|(?<![<>!=])=(?!=)")
_END_OF_PROSE = re.compile(r"[,;?!](?:\s|$)|(?<![~+]\s)(?<![~+])[.:](?:\s|$)|$")
_MOST_WORDS_LEFT = 8


def _parsed(text: str, study: Study) -> Expression | None:
    try:
        return bound(parse(text, study.variables), next(iter(study.xs), None), study.y)
    except LeastwiseError:
        return None


def _characters(clause: Clause) -> tuple[str, int, int]:
    """All that was typed, and where this clause lies in it."""
    wording, extent = clause.sentence.wording, clause.sentence.extent
    return wording.typed, wording.offsets[extent.start][0], wording.offsets[extent.stop - 1][1]


def _end_of_arithmetic(clause: Clause, start: int) -> int:
    """It ends with its sentence, or at an everyday word that is no part of a column's name."""
    typed, _, end = _characters(clause)
    ending = _END_OF_PROSE.search(typed, start, end)
    end = ending.start() if ending else end
    offsets = clause.sentence.wording.offsets
    names = [(offsets[span.start][0], offsets[span.stop - 1][1]) for span in clause.sentence.of_kind("column")]
    for word in pattern("formula_ends_at").finditer(typed.lower(), start, end):
        if not any(first < word.start() < last for first, last in names):
            return word.start()
    return end


def _left_sides(typed: str, first: int, sign: int) -> Iterator[int]:
    """Where the left side could start, farthest first."""
    return (word.start() for word in list(re.compile(r"\S+").finditer(typed, first, sign))[-_MOST_WORDS_LEFT:])


@frame()
def typed_formula(clause: Clause) -> Frame | None:
    study, (typed, first, end) = clause.study, _characters(clause)
    if not (sign := _SIGN.search(typed, first, end)):
        return None
    stop = _end_of_arithmetic(clause, sign.end())
    right = typed[sign.end() : stop].strip()
    if not right or (sign[0] == "~" and re.fullmatch(r"[\d.,]+ ?\w*", right)):
        return None
    for start in _left_sides(typed, first, sign.start()):
        left = _parsed(f"0 = {typed[start : sign.start()]}" if sign[0] == "=" else typed[start : sign.start()], study)
        if left and inputs_of(left) and not unknowns_of(left):
            text, claimed = typed[start:stop].strip(), clause.sentence.typed_stretch(start, stop)
            if (form := form_of(text, study)) and not named_model(clause)[1]:
                return Frame((UseModel(Model.of(form)),), (claimed,))
            return Frame((UseFormula(text),), (claimed,)) if _is_to_be_fitted(clause, text, right) else None
    if sign[0] == "~":
        return _with_whole_names(clause)
    return _new_column(clause, typed[first : sign.start()], right, clause.sentence.typed_stretch(first, stop))


def _with_whole_names(clause: Clause) -> Frame | None:
    """In "bugs ~ points * squad", each may be one word of a longer name."""
    sentence = clause.sentence
    for span in sentence.of_kind("formula")[:1]:
        text = str(span.value)
        for token in (token for token in sentence.tokens if token.column is not None and span.covers(token.span)):
            name = quoted(clause.study.variable(int(token.column or 0)).name)
            text = re.sub(rf"`[^`]*`|\b{re.escape(sentence.quote(token.span))}\b", partial(_unless_quoted, name), text)
        left = _parsed(text.partition("~")[0], clause.study)
        return Frame((UseFormula(text),), (span,)) if left and inputs_of(left) and not unknowns_of(left) else None
    return None


def _unless_quoted(name: str, found: re.Match[str]) -> str:
    return found[0] if found[0].startswith("`") else name


def _is_to_be_fitted(clause: Clause, text: str, right: str) -> bool:
    """Not a value such as "hours = 5", nor a textbook's form of a model that has a name."""
    if "~" in text:
        return True
    if not re.search(r"[^\W\d]", right) or not re.search(r"[-+*/^×(−²]|[^\W\d]x\b| x\b", right):
        return False
    if any(span.kind == "formula" for span in named_model(clause)[1]):
        return False
    expression = _parsed(f"0 = {right}", clause.study)
    return expression is None or bool(inputs_of(expression) and unknowns_of(expression))


def _by_name(arithmetic: str, study: Study) -> str:
    """A column outlasts the present choice of x and y."""
    labels = {variable.label.lower() for variable in study.variables}
    places = {
        letter: place for letter, place in zip("xy", (study.chosen[0], study.y), strict=True) if letter not in labels
    }
    names = {letter: quoted(study.variable(place).name) for letter, place in places.items() if place is not None}
    return re.sub(r"`[^`]*`|\b[xy]\b", lambda found: names.get(found[0], found[0]), arithmetic)


def _new_column(clause: Clause, before: str, arithmetic: str, claimed: Span) -> Frame | None:
    expression = _parsed(arithmetic, clause.study)
    if not expression or unknowns_of(expression) or not inputs_of(expression) or isinstance(expression, Input):
        return None
    lead = pattern("column_lead").match(before.lower())
    name = before[lead.end() if lead else 0 :].strip(' `":')
    return (
        Frame((Compute(name, _by_name(arithmetic, clause.study)),), (claimed,))
        if 0 < len(name.split()) <= 4 and name.lower() != "weights"
        else None
    )


@frame()
def spoken_column(clause: Clause) -> Frame | None:
    """ "New column: salary divided by 12". It is named by its arithmetic."""
    typed, first, end = _characters(clause)
    if not (lead := pattern("column_wanted").search(typed.lower(), first, end)):
        return None
    stop = _end_of_arithmetic(clause, lead.end())
    text = _as_arithmetic(written := typed[lead.end() : stop].strip(" :"))
    expression = _parsed(text, clause.study)
    if not expression or isinstance(expression, Input) or not inputs_of(expression) or unknowns_of(expression):
        return None
    return Frame((Compute(written, _by_name(text, clause.study)),), (clause.sentence.typed_stretch(first, stop),))


@frame(yields_to=("define",))
def weights(clause: Clause) -> Frame | None:
    sentence, (typed, first, end) = clause.sentence, _characters(clause)
    if found := pattern("weights_off").search(typed.lower(), first, end):
        model, named = named_model(clause)
        return Frame((UseWeights(None, model),), (sentence.typed_stretch(*found.span()), *named))
    if not (found := pattern("weights_on").search(typed.lower(), first, end)):
        return None
    asking = sentence.typed_stretch(*found.span())
    if (found["by"] or found[0] == "weight") and sentence.before(asking, "weight_as_a_noun"):
        return None
    terms = [term for term in sentence.of_kind("method") if term.value == "weights"]
    if rule := _reciprocal_in_words(clause) or _rule_for_weights(clause):
        text, stretch = rule
        model, named = named_model(clause.with_only(sentence.without([stretch])))
        return Frame((UseWeights(text, model),), (asking, stretch, *named, *terms))
    if found["by"] or "/" in typed[first:end] or "weights" in found[0].split()[2:]:
        return Frame((Unanswered((Tell("terms.which_weights"),)),), (sentence.extent,))
    model, named = named_model(clause)
    return Frame((UseBestWeights(model),), (asking, *named))


def _reciprocal_in_words(clause: Clause) -> tuple[str, Span] | None:
    """ "The inverse square of concentration", by any name that the column goes by."""
    sentence = clause.sentence
    for found in sentence.find("weights_in_words"):
        column, is_squared = sentence.tokens[found.places("column")[0]], found["square"] or found["squared"]
        amounts = {sentence.numbers[place].amount for place in found.numbers()}
        if column.column is not None and amounts <= {1, 2}:
            name = column.text if column.text in "xy" else quoted(clause.study.variable(column.column).name)
            is_whole = not sentence.after(found.span(), "weights_go_on")
            return (f"1/{name}^2" if is_squared else f"1/{name}", found.span()) if is_whole else None
    return None


def _rule_for_weights(clause: Clause) -> tuple[str, Span] | None:
    """The first arithmetic on columns that is a reciprocal, or else that follows a word such as "by"."""
    typed, first, end = _characters(clause)
    rules = []
    for word in re.compile(r"[^\s(=:]+").finditer(typed, first, end):
        stop = _end_of_arithmetic(clause, word.start())
        written = typed[word.start() : stop]
        text = _as_arithmetic(written if "(" in written else written.partition(")")[0])
        is_led = text.startswith("1/") or pattern("weights_lead").search(typed[first : word.start()].lower())
        expression = _parsed(text, clause.study) if is_led else None
        if expression and inputs_of(expression) and not unknowns_of(expression):
            rules.append((text, clause.sentence.typed_stretch(word.start(), stop)))
    return min(rules, key=lambda rule: not rule[0].startswith("1/"), default=None)


def _as_arithmetic(spoken: str) -> str:
    for source, sign in lookup("lexicon.spoken_signs").items():
        spoken = re.sub(rf"(?i)\s*(?<![^\W\d])(?:{source})(?!\w)\s*", sign, spoken)
    return re.sub(r"(?i)\b([xy])2\b", r"\1^2", spoken).strip()
