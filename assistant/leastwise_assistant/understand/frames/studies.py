"""Examples and saved studies."""

import re

from leastwise_assistant.commands import New, Saved, Show
from leastwise_assistant.understand.frames.frame import Frame, binder
from leastwise_assistant.understand.ranking.parses import Parse
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.text.patterns import pattern, word_list
from leastwise_prompts import lookup


@binder("examples")
def bind_example(clause: Clause, parse: Parse) -> Frame:
    words = set(re.findall(r"[a-z]{3,}", clause.typed.lower())) - word_list("not_a_title")
    numbers = [quantity.amount for quantity in clause.sentence.numbers.values()]
    found = [
        key
        for place, (key, entry) in enumerate(lookup("examples").items(), 1)
        if place in numbers or words & set(re.findall(r"[a-z]+", f"{key} {entry['title'].lower()}"))
    ]
    return Frame((New(found[0]) if len(found) == 1 else Show("examples"),))


@binder("studies")
def bind_saved(clause: Clause, parse: Parse) -> Frame:
    if not (found := pattern("saved_study").search(clause.typed.lower())):
        return Frame((Saved("list"),))
    which = pattern("the_latest").sub("", found["which"] or found["first"] or found["title"] or "").strip(" \"'.?")
    if found["delete"]:
        return Frame((Saved("delete", which) if which else Saved("list"),))
    return Frame((Saved("open", which),))
