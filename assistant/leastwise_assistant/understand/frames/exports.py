"""Files to write, files of new rows to predict for, and code."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from leastwise.report.forms import ENDINGS, Content, content_for, usual_name
from leastwise_assistant.commands import Reading
from leastwise_assistant.commands.reports import Export, PredictFrom, SetPlot, ShowCode
from leastwise_assistant.files import FileName
from leastwise_assistant.understand.frames.frame import Frame, binder, cannot, frame
from leastwise_assistant.understand.frames.plots import plot_settings, typed_span
from leastwise_assistant.understand.ranking.parses import Parse
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Found, Sentence
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.patterns import compiled, pattern
from leastwise_prompts import lookup

_QUOTED_NAME = r"""["'“](?P<quoted>[^"'“”]+\.\w{1,4})["'”]"""
_BARE_NAME = r"(?<!\S)(?P<bare>\S+\.(?:[A-Za-z]{2,4}|[Rr]))(?=[.,!?]*(?:\s|$))"
_FILE_NAME = re.compile(f"{_QUOTED_NAME}|{_BARE_NAME}")
_MOST_NAME_WORDS = 4
_READABLE = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".dat")
_LANGUAGES: tuple[Literal["r", "python"], ...] = ("r", "python")


class _Named(NamedTuple):
    name: str
    span: Span
    lead: str  # the word before it


def _file_names(clause: Clause) -> Iterator[_Named]:
    """A name has spaces only in quotes, or straight after a word such as "as" and with no word of a sentence in it."""
    for found in _FILE_NAME.finditer(clause.typed):
        start, stop = found.span("quoted" if found["quoted"] else "bare")
        before = list(re.finditer(r"\S+", clause.typed[: found.start()]))[-_MOST_NAME_WORDS:]
        lead = before[-1][0].lower() if before else ""
        for place in reversed(range(len(before))) if found["bare"] else ():
            word = before[place][0].lower()
            if pattern("before_a_file_name").fullmatch(word):
                start, lead = before[place + 1].start() if before[place + 1 :] else start, word
                break
            if pattern("never_in_a_file_name").fullmatch(word) or not re.fullmatch(r"[\w()&-]+", word):
                break
        yield _Named(clause.typed[start:stop], typed_span(clause, start, stop), lead)


def _first(table: str, sentence: Sentence) -> tuple[Any, list[Span]]:
    """The first key of a table in the lexicon whose words are in the sentence, and those words."""
    for key, source in lookup(f"lexicon.exports.{table}").items():
        if matches := list(compiled(source).finditer(sentence.tagged)):
            return key, [Found(sentence.tokens, match).span() for match in matches]
    return None, []


def _language(sentence: Sentence) -> tuple[Literal["r", "python"] | None, list[Span]]:
    for language in _LANGUAGES:
        if found := sentence.find(f"code.{language}"):
            return language, [each.span() for each in found]
    return None, []


def _hinted(name: str) -> Content | None:
    """What a file's name says that it is to hold, as predictions.csv does."""
    path = PurePath(name)
    words, ending = re.sub(r"[\W_]+", " ", path.stem.lower()), path.suffix.lower()
    hints: list[Content] = ["predictions", "coefficients"]
    sources = lookup("lexicon.exports.contents")
    return next((hint for hint in hints if ending in ENDINGS[hint] and compiled(sources[hint]).search(words)), None)


def _export(clause: Clause, named: _Named | None) -> Frame:
    claims = [named.span] if named else []
    sentence, with_derivation = clause.sentence.without(claims), None
    for wish in ("without", "with"):
        if (found := sentence.find(f"derivation.{wish}")) and with_derivation is None:
            with_derivation, claims = wish == "with", [*claims, found[0].span()]
    settings: Reading = ()
    if sentence.tokens and (drawn := plot_settings(clause.narrowed(sentence) if named else clause)):
        settings = tuple(SetPlot(step.changes, None) for step in drawn.reading if isinstance(step, SetPlot))
        claims += drawn.claimed if settings else ()
    sentence = sentence.without(claims)
    content: Content | None
    content, words = _language(sentence)
    if not content:
        content, words = _first("contents", sentence)
    ending, ending_words = _first("endings", sentence)
    if with_derivation is not None or (content == "steps" and ending in (".html", ".pdf")):
        content, with_derivation = "report", with_derivation is not False
    if content == "data" and ending in ENDINGS["residuals"]:
        content = "residuals"
    if named:
        name, content = named.name, content or _hinted(named.name)
    else:
        content = content or _first("otherwise", sentence)[0] or ("plot" if settings else None)
        name = usual_name(content or (content_for(f"file{ending}", None) if ending else "report"), ending or "")
    return Frame((*settings, Export(FileName(name), content, with_derivation)), (*claims, *words, *ending_words))


def _source_of_rows(clause: Clause, names: list[_Named]) -> _Named | None:
    """The file to predict for, if that is what is asked."""
    sentence = clause.sentence.without([named.span for named in names])
    if not sentence.has("asks_for_estimates") or not clause.study.size or sentence.has("opens_a_file"):
        return None
    readable = [named for named in names if PurePath(named.name).suffix.lower() in _READABLE]
    if sentence.has("file_is_sent_out"):
        # In "export the predictions for new.csv to out.csv", only the first is read.
        return next((named for named in readable if named.lead in ("for", "from") or names[1:]), None)
    return next(iter(readable), None)


def _from_rows(clause: Clause, source: _Named, names: list[_Named]) -> Frame:
    sentence = clause.sentence.without([named.span for named in names])
    reading: Reading = (PredictFrom(FileName(source.name)),)
    output = next((named.name for named in names if named is not source), None)
    if output or sentence.has("file_is_sent_out"):
        name = output or usual_name("predictions", _first("endings", sentence)[0] or "")
        reading = (*reading, Export(FileName(name), "predictions"))
    return Frame(
        reading, (*(named.span for named in names), *(found.span() for found in sentence.find("the_new_rows")))
    )


def _with_files(clause: Clause) -> Frame:
    names = list(_file_names(clause))
    if source := _source_of_rows(clause, names):
        return _from_rows(clause, source, names)
    return _export(clause, names[-1] if names else None)


@binder("export")
def bind_export(clause: Clause, parse: Parse) -> Frame:
    return code(clause) or _with_files(clause)


@frame(yields_to=("define", "studies"))
def files(clause: Clause) -> Frame | None:
    names = list(_file_names(clause))
    sentence = clause.sentence.without([named.span for named in names])
    if _source_of_rows(clause, names):
        return _with_files(clause)
    if not names and sentence.has("asks_for_estimates") and not sentence.has("file_is_sent_out"):
        found = sentence.find("a_file_of_rows")
        return cannot("reports.which_file", found[0].span()) if found else None
    content = _language(sentence)[0] or _first("contents", sentence)[0]
    has_form = names or _first("endings", sentence)[0]
    is_sent = sentence.has("file_is_sent") and (content or has_form)
    is_made = sentence.has("file_is_made") and (names or (content and has_form) or content == "report")
    if not (is_sent or is_made) or sentence.has("opens_a_file") or sentence.has("no_export"):
        return None
    return code(clause) or _with_files(clause)


@frame()
def code(clause: Clause) -> Frame | None:
    """It is shown, unless a file is asked for."""
    language, words = _language(clause.sentence)
    if not language or clause.sentence.has("file_is_sent") or any(_file_names(clause)):
        return None
    return Frame((ShowCode(language),), tuple(words))
