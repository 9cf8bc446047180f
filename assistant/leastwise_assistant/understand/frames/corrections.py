"""Second thoughts about the last turn. The weights know nothing of that turn, so these are read by rule."""

from leastwise_assistant.commands import Remove, Undo
from leastwise_assistant.understand.frames.asking import bind_ask
from leastwise_assistant.understand.frames.frame import Frame, frame
from leastwise_assistant.understand.ranking.parses import Parse, Use
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_assistant.understand.text.words import plain
from leastwise_prompts import lookup


@frame()
def several_steps_back(clause: Clause) -> Frame | None:
    if not (found := pattern("several_steps").fullmatch(plain(clause.typed).strip(" .!"))):
        return None
    counts = lookup("lexicon.numbers") | lookup("lexicon.implied")
    steps = int(counts.get(found["count"], found["count"]))
    return Frame((Undo(found["verb"] == "redo"),) * steps, (clause.sentence.extent,))


@frame()
def another_row(clause: Clause) -> Frame | None:
    """ "Sorry, I meant row 3", after a removal."""
    sentence = clause.sentence
    if clause.context.last_was != "removal" or not pattern("other_row").fullmatch(sentence.tagged):
        return None
    meant = [t for place, t in enumerate(sentence.tokens) if t.rows and not sentence.has_at("disowned", place)]
    rows = meant[0].rows
    # "The last one" has moved since the removal, but a row's number has not.
    is_numbered = all(pattern("row_number").match(token.text) for token in meant)
    if not (is_numbered and 0 <= min(rows) <= max(rows) <= clause.study.size):
        return None
    return Frame((Undo(), Remove(rows)), (sentence.extent,))


@frame()
def another_value(clause: Clause) -> Frame | None:
    """ "No, I meant 15", after an estimate."""
    sentence = clause.sentence
    if clause.context.last_was not in ("x", "y") or not pattern("bare_correction").fullmatch(sentence.tagged):
        return None
    if clause.repeats_the_question and not sentence.columns:
        return None
    again = ask_again(clause, next(place for place in sentence.numbers if not sentence.has_at("disowned", place)))
    return again and Frame(again.reading, (sentence.extent,))


def ask_again(clause: Clause, place: int) -> Frame | None:
    """The last question with a new number: the same way round, unless the words say otherwise."""
    study, candidates = clause.study, clause.possible[place]
    named = [column for column, (_, evidence) in candidates.items() if evidence.is_firm]
    if clause.sentence.has_at("at_a_value", place):
        named += study.xs
    as_before = study.chosen[-1] if clause.context.last_was == "y" else study.chosen[0]
    column = named[0] if named else as_before
    if len(study.xs) > 1 or column not in candidates or column not in study.chosen:
        return None
    return bind_ask(clause, Parse("ask", (Use(place, "asked", column),)))
