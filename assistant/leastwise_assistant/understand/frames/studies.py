"""Files, examples and saved studies."""

import re
from pathlib import Path

from leastwise_assistant.commands import Export, New, Saved, Show
from leastwise_assistant.understand.frames.frame import Frame, binder
from leastwise_assistant.understand.ranking.parses import Parse
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.patterns import compiled, pattern, word_list
from leastwise_prompts import lookup

_FILE_NAME = re.compile(r"""["']([^"']+\.\w{2,4})["']|(?<!\S)(\S+\.[A-Za-z]{2,4})(?=[.,!?]*(?:\s|$))""")


def _file_name(typed: str) -> str | None:
    if spaced := pattern("spaced_file_name").fullmatch(typed.lower().rstrip(" .")):
        return typed[slice(*spaced.span("name"))]
    named = _FILE_NAME.search(typed)
    return named and (named[1] or named[2])


@binder("export")
def bind_export(clause: Clause, parse: Parse) -> Frame:
    sentence = clause.sentence
    if name := _file_name(clause.typed):
        start = sentence.wording.typed.rfind(name)
        words = sentence.wording.words_within(start, start + len(name))
        return Frame((Export(Path(name).expanduser()),), (Span("words", words.start, words.stop),))
    forms = (key for key, source in lookup("lexicon.exports").items() if compiled(source).search(sentence.text))
    return Frame((Export(Path(lookup(f"lexicon.file_names.{next(forms, 'html')}"))),))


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
