"""Files to write, files of new rows to predict for, and code."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from leastwise.data.text import one_line
from leastwise.figures.request import Request
from leastwise.report.forms import ENDINGS, Content, content_for, usual_name
from leastwise_assistant.commands import Reading, Show, Tell, Unanswered
from leastwise_assistant.commands.figures import FindFigures, PlotResiduals
from leastwise_assistant.commands.reports import Export, PredictFrom, SetPlot, ShowCode, ShowMethods
from leastwise_assistant.files import FileName
from leastwise_assistant.understand.frames.frame import Frame, binder, cannot, frame
from leastwise_assistant.understand.frames.plots import read_settings
from leastwise_assistant.understand.ranking.parses import Parse
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Found, Sentence
from leastwise_assistant.understand.spans.span import Span, stretch
from leastwise_assistant.understand.text.patterns import compiled, pattern
from leastwise_prompts import lookup

_QUOTED_NAME = r"""["'“](?P<quoted>[^"'“”]+\.\w{1,4})["'”]"""
_BARE_NAME = r"(?<!\S)(?P<bare>\S+\.(?:[A-Za-z]{2,4}|[Rr]))(?=[.,!?]*(?:\s|$))"
_FILE_NAME = re.compile(f"{_QUOTED_NAME}|{_BARE_NAME}")
_MOST_NAME_WORDS = 4
_READABLE = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".dat")
_PLOTS_OF_RESIDUALS = ("normal", "histogram")
_LANGUAGES: tuple[Literal["r", "python"], ...] = ("r", "python")


class _Named(NamedTuple):
    name: str
    span: Span
    lead: str  # the word before it


def _file_names(clause: Clause) -> Iterator[_Named]:
    """A name has spaces only in quotes, or straight after a word such as "as" and with no word of a sentence in it."""
    wording = clause.sentence.wording
    for found in _FILE_NAME.finditer(wording.typed):
        start, stop = found.span("quoted" if found["quoted"] else "bare")
        before = list(re.finditer(r"\S+", wording.typed[: found.start()]))[-_MOST_NAME_WORDS:]
        lead, longer = before[-1][0].lower() if before else "", start
        for word in reversed(before) if found["bare"] else ():
            if pattern("before_a_file_name").fullmatch(word[0].lower()):
                start, lead = longer, word[0].lower()
                break
            if pattern("never_in_a_file_name").fullmatch(word[0].lower()) or not re.fullmatch(r"[\w()&-]+", word[0]):
                break
            longer = word.start()
        words = wording.words_within(start, stop)
        if clause.sentence.places_of(span := Span("words", words.start, words.stop)):
            yield _Named(wording.typed[start:stop], span, lead)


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
    hints: list[Content] = ["predictions", "coefficients", "anova", "normal", "histogram"]
    sources = lookup("lexicon.exports.contents")
    return next((hint for hint in hints if ending in ENDINGS[hint] and compiled(sources[hint]).search(words)), None)


def _without_a_file(clause: Clause, content: Content | None, claims: list[Span]) -> Span | None:
    """Something named that the file would not hold. Left to another frame, it would be shown and never written."""
    sentence, shown = clause.sentence, [*lookup("lexicon.shows.Export"), *lookup("lexicon.idle")]
    if content == "histogram" and sentence.columns and not sentence.has("of_the_residuals"):
        return stretch(*sentence.of_kind("chart"), *sentence.of_kind("column"))
    named = [term for term in sentence.of_kind("figure") if f"figure.{term.value}" not in shown]
    named += [term for term in sentence.of_kind("chart") if term.value in _PLOTS_OF_RESIDUALS]
    named += [] if content else [found.span() for found in sentence.find("only_on_screen")]
    return next((term for term in named if not (term.lies_in(claims) or clause.is_background(term, claims))), None)


def _just_shown(clause: Clause, ending: str | None) -> Content | None:
    """The "it" of "save it as a PDF"."""
    content: Content
    match clause.context.last_question:
        case (PlotResiduals(kind),):
            content = kind
        case (Show("residuals"),):
            content = "residuals"
        case (Show("plot"),) if not ending or ending in ENDINGS["plot"]:
            return "plot" if clause.sentence.has("what_was_shown") else None
        case (FindFigures((Request("anova"),)),):
            content = "anova"
        case _:
            return None
    return content if ending in ENDINGS[content] and clause.sentence.has("what_was_shown") else None


def _export(clause: Clause, named: _Named | None) -> Frame:
    claims = [named.span] if named else []
    sentence, with_derivation = clause.sentence.without(claims), None
    for wish in ("without", "with"):
        if (found := sentence.find(f"derivation.{wish}")) and with_derivation is None:
            with_derivation, claims = wish == "with", [*claims, found[0].span()]
    settings: Reading = ()
    if sentence.tokens and (drawn := read_settings(clause.narrowed(sentence) if named else clause)):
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
    written_as = PurePath(named.name).suffix.lower() if named else ending
    content = content or _just_shown(clause, written_as)
    if written_as == ".pdf" and (content == "report" or not (content or named or settings)):
        offers = (
            (Export(FileName(usual_name("report")), "report", with_derivation),),
            (Export(FileName(usual_name("plot", ".pdf")), "plot"),),
        )
        return Frame((Unanswered((Tell("reports.no_pdf"),), offers),), (*claims, *words, *ending_words))
    also: list[Content] = []  # as in "save the normal plot and the histogram"
    other, other_words = _first("contents", sentence.without(words))
    if not named and content in _PLOTS_OF_RESIDUALS and other in _PLOTS_OF_RESIDUALS:
        also, words = [other], [*words, *other_words]
    held = lookup("lexicon.exports.holds").get(content, ())
    figures = [term for term in sentence.of_kind("figure") if term.value in held]
    words += [term for term in figures if sentence.before(term, "held_in_a_file")]
    if lacking := _without_a_file(clause, content, [*claims, *words, *ending_words]):
        return cannot("reports.no_such_file", clause.sentence.extent, text=one_line(clause.sentence.quote(lacking)))
    if named:
        name, content = named.name, content or _hinted(named.name)
    else:
        content = content or _first("otherwise", sentence)[0] or ("plot" if settings else None)
        if content is None and ending in ENDINGS["predictions"] and clause.context.last_asked:
            content = "predictions"  # "export them to Excel", straight after some were given
        name = usual_name(content or (content_for(f"file{ending}", None) if ending else "report"), ending or "")
    exports = [Export(FileName(name), content, with_derivation)]
    exports += [Export(FileName(usual_name(other, ending or "")), other) for other in also]
    return Frame((*settings, *exports), (*claims, *words, *ending_words))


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
    claims = [named.span for named in names]
    sentence = clause.sentence.without(claims)
    reading: Reading = (PredictFrom(FileName(source.name)),)
    output = next((named.name for named in names if named is not source), None)
    if output or sentence.has("file_is_sent_out"):
        name = output or usual_name("predictions", _first("endings", sentence)[0] or "")
        reading = (*reading, Export(FileName(name), "predictions"))
    claims += [found.span() for words in ("the_new_rows", "file_is_sent_out") for found in sentence.find(words)]
    return Frame(reading, tuple(claims))


def _with_files(clause: Clause) -> Frame:
    names = list(_file_names(clause))
    if source := _source_of_rows(clause, names):
        return _from_rows(clause, source, names)
    if len(names) < 2:
        return _export(clause, next(iter(names), None))
    # Each name takes the words since the one before it.
    sentence, ends = clause.sentence, [0, *(named.span.stop for named in names[:-1]), clause.sentence.extent.stop]
    parts = (sentence.only(sentence.places_of(Span("words", *edges))) for edges in pairwise(ends))
    frames = [_export(clause.narrowed(part), named) for part, named in zip(parts, names, strict=True)]
    return Frame(sum((each.reading for each in frames), ()), sum((each.claimed for each in frames), ()))


@binder("export")
def bind_export(clause: Clause, parse: Parse) -> Frame | None:
    contents = _first("contents", clause.sentence)[1]
    is_only_an_occasion = contents and all(_is_an_occasion(clause, span) for span in contents)
    if clause.sentence.has("report_as_a_verb") or (is_only_an_occasion and clause.sentence.of_kind("figure")):
        return None
    return code(clause) or _with_files(clause)


def _is_an_occasion(clause: Clause, content: Span) -> bool:
    """The report of "the report is due" and of "for my lab report" is what an answer is wanted for."""
    is_a_remark = clause.sentence.after(content, "is_due") and not clause.is_addressed(content)
    return bool(is_a_remark or clause.sentence.before(content, "for_an_occasion"))


@binder("save")
def bind_save(clause: Clause, parse: Parse) -> Frame:
    """The study needs no saving, but the plot that was just shown, or a copy in some format, does."""
    is_of_a_file = _just_shown(clause, None) or _first("endings", clause.sentence)[0]
    return _with_files(clause) if is_of_a_file else Frame((Tell("always_saved"),))


@frame(yields_to=("define", "studies"))
def files(clause: Clause) -> Frame | None:
    names = list(_file_names(clause))
    sentence = clause.sentence.without([named.span for named in names])
    if _source_of_rows(clause, names):
        return _with_files(clause)
    if not names and sentence.has("asks_for_estimates") and not sentence.has("file_is_made"):
        found = sentence.find("a_file_of_rows")
        return cannot("reports.which_file", found[0].span()) if found else None
    sentence = sentence.without([span for span in _first("contents", sentence)[1] if _is_an_occasion(clause, span)])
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


@frame()
def spreadsheet_formula(clause: Clause) -> Frame | None:
    sentence = clause.sentence
    words = sentence.find("a_formula") and sentence.find("a_spreadsheet")
    return Frame((Show("formula"),), (*(found.span() for found in words),)) if words else None


@frame()
def methods(clause: Clause) -> Frame | None:
    words = clause.sentence.find("the_methods")
    return Frame((ShowMethods(),), (words[0].span(),)) if words and not clause.sentence.has("file_is_sent") else None
