"""Text as the answer to the question that is open."""

import re
from string import ascii_lowercase

from leastwise.data.cells import read_cell
from leastwise.data.dates import MONTHS
from leastwise.data.text import match_key
from leastwise_assistant import commands
from leastwise_assistant.commands import Choose, Confirm, Reading, Tell
from leastwise_assistant.study import Study
from leastwise_assistant.understand.reading.deciding import read_as
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_assistant.understand.text.words import plain
from leastwise_prompts import lookup

_MOST_NAME_WORDS = 16  # enough for a sentence that gives both names


def read_reply(clause: Clause) -> tuple[Reading, str]:
    """The commands that the answer gives, and any text that is left to understand."""
    pending, context, sentence = clause.context.pending, clause.context, clause.sentence
    text = clause.typed.lower()
    lone = (
        pending.reading
        if isinstance(pending, Confirm)
        else pending.readings[0]
        if isinstance(pending, Choose) and len(pending.readings) == 1
        else None
    )
    if lone and (found := pattern("yes").match(text)):
        rest = clause.typed[found.end() :].strip(" ,.!")
        return (
            ((Tell("reserved"), pending), "")
            if pending and pattern("reservation").search(plain(rest))
            else (lone, rest)
        )
    if (pending or context.begun_rows) and pattern("no").fullmatch(text.strip(" .!")):
        return (Tell("no_change") if pending else commands.Undo(),), ""
    if isinstance(pending, Choose) and (chosen := _chosen(clause, pending)):
        return chosen, ""
    if isinstance(pending, commands.AskCase) and sentence.numbers and sentence.has("only_values"):
        return read_as(clause, "solve" if pending.given == "y" else "predict"), ""
    if context.homework.quiz:
        for move in ("hint", "skip", "stop"):
            if sentence.has(move):
                return (commands.Quiz(move),), ""
        amounts = [quantity.amount for quantity in sentence.numbers.values()]
        if sentence.tagged.endswith("NUM / NUM") and amounts[-1]:
            amounts = [amounts[-2] / amounts[-1]]
        if (
            amounts
            and (len(amounts) == 1 or "=" in text)
            and not sentence.rows
            and ("=" in text or not any(sentence.has_at("at_a_level", place) for place in sentence.numbers))
            and not pattern("a_question").search(text.rstrip("?"))
        ):
            return (commands.Quiz("answer", amounts[-1]),), ""
    if context.guessing and (sentence.has("stop") or sentence.has("reveal")):
        return (commands.Guess(reveal=True),), ""
    return (), ""


def _chosen(clause: Clause, choice: Choose) -> Reading:
    text = pattern("choice_filler").sub("", clause.typed.lower())
    letters = re.findall(r"[^\W_]+", text)
    places = [ascii_lowercase.index(letter) for letter in letters if len(letter) == 1 and letter in ascii_lowercase]
    first = choice.readings[0][0]
    named = [
        place
        for place, label in enumerate(choice.labels)
        if isinstance(label, str) and match_key(label) == match_key(clause.typed)
    ]
    if named or len(places) != len(letters):
        places = named or (clause.sentence.rows if clause.sentence.has("only_ordinal") else [])
    picked = [choice.readings[place] for place in places if 0 <= place < len(choice.readings)]
    if isinstance(first, commands.UseColumns):
        if not picked and clause.sentence.has("only_names"):
            named_columns = clause.sentence.columns
            return (
                commands.UseColumns(tuple(named_columns), first.y)
                if first.xs
                else commands.UseColumns((), named_columns[0]),
            )
        if first.xs and clause.sentence.has("everything_else"):
            picked = list(choice.readings)
        if first.xs and len(picked) > 1:
            xs = [x for own, *_ in picked if isinstance(own, commands.UseColumns) for x in own.xs]
            return (commands.UseColumns(tuple(dict.fromkeys(xs)), first.y), *picked[0][1:])
    return picked[0] if len(picked) == len(places) == 1 else ()


def _tidy(name: str) -> str:
    lead = pattern("name_lead").match(name.lower())
    return (name[lead.end() :] if lead else name).strip(" \"'“”.!?") or name


def read_names(text: str, study: Study) -> Reading:
    """The name that was asked for, or both names at once."""
    x, y = study.chosen[0], study.chosen[-1]
    if (read_cell(text) and not re.search(r"[^\W\d]{2}", text)) or text.lower() in MONTHS:
        return (Tell("not_a_name"),)
    if len(study.unnamed) == 2:
        for name in ("names_y_first", "names_x_first", "names_listed"):
            if found := pattern(name).fullmatch(text.lower().rstrip(".?")):
                x_name, y_name = (_tidy(text[slice(*found.span(role))]) for role in "xy")
                both = (commands.Name(x, x_name), commands.Name(y, y_name))
                if name != "names_listed":
                    return both
                labels = (Tell("two_names", {"x_name": x_name, "y_name": y_name}), Tell("one_name", {"name": text}))
                return (Choose((both, (commands.Name(x, _tidy(text)),)), Tell("one_or_two_names"), labels),)
    return (commands.Name(x if study.unnamed[0] == "x" else y, _tidy(text)),)


def could_be_a_name(text: str) -> bool:
    """ "Drop height" and "steps" are names; "show me the steps" is not."""
    words = plain(text).strip(" .!?")
    return (
        len(words.split())
        <= (2 if text.endswith("?") and not pattern("names_x_first").match(words) else _MOST_NAME_WORDS)
        and not pattern("a_request").search(words)
        and words not in lookup("lexicon.never_names")
    )
