"""Input that is data and nothing else: typed pairs, a pasted table, or a file's path."""

import re
import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from urllib.parse import unquote

from leastwise.data.cells import read_cell
from leastwise.data.dates import DateOrder, read_moment
from leastwise.data.numbers import Mark, Written, local_mark, read_number
from leastwise.document.numbers import in_full
from leastwise.problems import LeastwiseError
from leastwise_assistant.commands import AddRows, AddValues, Choose, Load, Name, Reading, Tell, Value
from leastwise_assistant.files import FileName
from leastwise_assistant.study import Study
from leastwise_assistant.understand.exercises.stand_in import read_of_figures
from leastwise_assistant.understand.reading.deciding import read_as
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.tagging import MOMENT, date_order, written_out
from leastwise_assistant.understand.text.patterns import pattern

_DATA_FILE = re.compile(r".*\.(?:csv|tsv|txt|dat|tab|md|xlsx|xlsm|xls|ods)", re.IGNORECASE)
_LONGEST_TYPED = 200_000  # characters; more than this comes as a table, a row a line
_PAIRED = re.compile(r"; ?[-\d]|\),? ?\(|\d,\d+ +[-\d]")  # "1, 2; 3, 4", "(1, 2) (3, 4)" or "1,2 3,4"
_DIGITS = re.compile(r"[-+−]?[.,]*+\d[\d.,]*+(?:[eE][-+]?\d+)?")


def read_path(text: str, is_file: Callable[[str], bool]) -> Reading:
    """A path as typed, or as a terminal pastes a dropped file: quoted, with backslashes, or as a file: address."""
    opening = pattern("opening_a_file").match(text.lower())
    for written in dict.fromkeys([text, text[opening.end() :].strip() if opening else text]):
        spellings = [written, written.strip("'\"")]
        with suppress(ValueError):
            spellings += [words[0]] if len(words := shlex.split(written)) == 1 else []
        paths = [unquote(s[7:]) if s.startswith("file://") else s for s in spellings]
        existing = [path for path in paths if re.search(r"[./\\]", path) and is_file(path)]
        named = _DATA_FILE.fullmatch(paths[-1]) and (" " not in written or written != text or written[0] in "'\"/~")
        if existing or named:
            return (Load(FileName((existing or paths[::-1])[0])),)
    return ()


def is_table(text: str) -> bool:
    """Several lines, most of which are cells rather than sentences."""
    lines = [line for line in text.split("\n", 200)[:200] if line.strip()]

    def is_cells(line: str) -> bool:
        pieces = [piece for piece in re.split(r"[\s,;|]+", line[:500]) if piece]
        values = sum(read_cell(piece.strip('"*')) is not None for piece in pieces)
        return values > 0 and (values * 2 > len(pieces) or bool(re.search(r"\S[,;]\S|[\t|]", line)))

    cells = sum(map(is_cells, lines))
    return (
        len(lines) > 1
        and cells > 0
        and cells * 2 >= len(lines) - (3 if cells > 1 else 0)
        and not pattern("a_question").search(lines[-1].lower())
    )


def _groupings(text: str) -> list[list[str]]:
    """Each way to cut a run such as 1,750,239 into well-formed numbers, from the most numbers to the fewest."""
    parts = text.split(",")
    if len(parts) > 6:
        return [parts]
    cuts = [[parts[0]]]
    for part in parts[1:]:
        cuts = [longer for cut in cuts for longer in ([*cut, part], [*cut[:-1], f"{cut[-1]},{part}"])]
    return [
        cut
        for cut in cuts
        if all((n := read_number(piece)) and "." in n.marks and not re.match(r"0\d\d", piece) for piece in cut)
    ]


def _pieces(text: str) -> list[str] | None:
    """The values' texts, if the text holds nothing else. A comma inside a piece is still to be decided."""
    if len(text) > _LONGEST_TYPED:
        return None
    if "\t" in text and all(read_cell(cell) for cell in text.split("\t") if cell):
        return [cell for cell in text.split("\t") if cell]
    marked = MOMENT.sub(lambda found: f" {found[0].replace(' ', '_').replace(',', '')} ", text)
    marked = re.sub(r"\(([^(),]*),([^(),]*)\)", r" \1 \2 ", marked)
    separators = r"[\s;:|&=→()\[\]{}]+|->|=>|,(?=\s|$)|(?<=\s),|(?<=\s)[-/](?=\s)|\band\b"
    cut = re.split(rf"(?<!\S)(\S{{1,20}}_\S+|\d{{4}}-\d\d-\d\dT\S+)|{separators}", marked)
    pieces = [piece.replace("_", " ").removesuffix(".") for piece in cut if piece]
    return pieces if pieces and all(_DIGITS.fullmatch(piece) or read_moment(piece) for piece in pieces) else None


def _value(piece: str, mark: Mark, order: DateOrder | None) -> Value | None:
    found = read_cell(piece)
    if isinstance(found, Written):
        return Value(found.value(mark))
    if (found := found and found.settled(order)) and found.in_doubt:
        raise LeastwiseError("ambiguous_table", "doubtful_date", text=piece)
    return found and Value(found.value("dmy"), found.kind)


def _rows(study: Study, pieces: Sequence[str], mark: Mark, width: int) -> Reading:
    values = [value for piece in pieces if (value := _value(piece, mark, date_order(study)))]
    if len(values) < len(pieces):
        return ()
    told = [
        Tell("read_as", {"text": p, "value": in_full(v.amount, group=False)})
        for p, v in zip(pieces, values, strict=True)
        if "," in p
    ]
    if width == 1:
        return (*told[:2], AddValues(tuple(values)))
    return () if len(values) % width else (*told[:2], AddRows(tuple(zip(*[iter(values)] * width, strict=True))))


def read_typed_values(text: str, study: Study, awaited: int) -> Reading:
    """Pairs in any usual form. `awaited` is how many values would finish the rows already begun."""
    if not (pieces := _pieces(text)):
        return ()
    width, by_semicolon = len(study.chosen), ";" in text
    mark: Mark = "," if by_semicolon and not re.search(r",\s", text) else local_mark()
    apart = [part for piece in pieces for part in piece.split(",")]
    if awaited and (found := next((p for p in (pieces, apart) if len(p) == awaited), None)):
        return _rows(study, found, mark, 1)
    if len(pieces) == 1:
        if "," not in pieces[0]:
            return _rows(study, pieces, mark, 1)
        ways = [apart] if len(apart) == width and not re.match(r"0\d\d", apart[-1]) else _groupings(pieces[0])
        readings = [_rows(study, way, ".", width) for way in ways if len(way) == width] or [
            _rows(study, ways[0], ".", width if len(ways[0]) > 1 else 1) for _ in ways[:1]
        ]
    elif all(piece.count(",") == width - 1 for piece in pieces) and not re.search(r",\s|\t", text):
        # "7,99 12,152" is two pairs, but "1,750 2,390" and "1,5;2,5" are one.
        numbers = [read_number(piece) for piece in pieces]
        whole = _rows(study, pieces, mark, width) if all(n and mark in n.marks for n in numbers) else ()
        readings = [whole] if whole and len(pieces) == width else [_rows(study, apart, ".", width), whole]
    else:
        readings = [_rows(study, pieces, mark, width) or _rows(study, apart, ".", width)]
    if readings := [reading for reading in readings if reading]:
        return readings[0] if len(readings) == 1 else (Choose(tuple(readings[:3])),)
    return (Tell("odd_values", {"count": len(apart if len(pieces) == 1 else pieces), "width": width}),)


def _read_lists(text: str, study: Study, awaited: int) -> Reading:
    """ "x = 1, 2, 3", perhaps followed by y's list. A variable that has no name yet takes the list's."""
    if len(text) > _LONGEST_TYPED or not (
        listed := re.fullmatch(r"([^\d=:]{1,60})[=:]([^=:]+?)(?:(?:and )?\b([^\W\d][^\d=:]{0,59}[=:].+))?", text)
    ):
        return ()
    role, name = "y" if awaited else "x", listed[1].strip()
    column = study.chosen[1 if awaited and len(study.chosen) > 1 else 0]
    pieces = _pieces(re.sub(r",(?!\d{3}\b)", " ", listed[2]).strip(" .")) or []
    is_unnamed = role in study.unnamed and not study.size
    if is_unnamed and (pattern("a_word_for_data").search(name.lower()) or _PAIRED.search(listed[2])):
        return () if listed[3] else read_typed_values(listed[2], study, awaited)
    if len(pieces) < 2 or not (is_unnamed or name.lower() in (study.variable(column).label.lower(), role)):
        return ()
    rest = _read_lists(listed[3], study, len(pieces)) if listed[3] and not awaited else ()
    values = _rows(study, pieces, local_mark(), 1)
    naming = [Name(column, name)] if is_unnamed else []
    return (*naming, *values, *rest) if values and bool(rest) == bool(listed[3]) else ()


def read_data(text: str, study: Study, awaited: int) -> Reading:
    if "\n" not in text:
        return _read_lists(text, study, awaited) or read_typed_values(text, study, awaited)
    several_a_line = re.search(r"\(\s*-?[\d.]+\s*,\s*-?[\d.]+\s*\)|\d, -?[\d.]+; ", text)
    return (read_typed_values(text, study, awaited) if several_a_line else ()) or (
        (Load(text),) if is_table(text) else ()
    )


def _typed_plainly(clause: Clause) -> str:
    """With "3 March" and "minus five" in the forms that the readers know."""
    plainer = written_out(clause.typed.lower(), clause.study)
    return plainer if "\n" not in clause.typed and plainer != clause.typed.lower() else clause.typed


def _read_follow_up(clause: Clause) -> Reading:
    """A lone number after an estimate asks for another."""
    sentence, context = clause.sentence, clause.context
    if context.homework.known_in(clause.study) and sentence.tagged in ("NUM", "and NUM") and not context.begun_rows:
        return read_of_figures(clause, "predict")
    is_follow_up = sentence.tagged == "and NUM" or (sentence.tagged == "NUM" and context.last_was in ("x", "y"))
    return read_as(clause, "ask") if is_follow_up and not context.entering and not context.begun_rows else ()


def read_values_in(clause: Clause) -> Reading:
    """A message that holds values and no request."""
    sentence, study, context = clause.sentence, clause.study, clause.context
    if context.homework.quiz and sentence.numbers and not sentence.has("editing"):
        return (Tell("quiz.one_number"),)
    if not context.entering and sentence.tagged == "NUM → NUM":
        return ()
    if (slip := pattern("letter_for_digit").search(clause.typed.lower())) and len(clause.typed.split()) <= len(
        study.chosen
    ):
        return (Tell("stray_word", {"word": clause.typed[slice(*slip.span())]}),)
    if follow_up := _read_follow_up(clause):
        return follow_up
    if slip := pattern("slip_in_a_pair").fullmatch(clause.typed.lower()):
        return read_data(f"{slip['first']}, {slip['meant']}", study, 0)
    typed = _typed_plainly(clause)
    if typed == clause.typed and pattern("yearless_pair").fullmatch(typed.lower()) and len(study.chosen) == 2:
        return (Tell("which_year"),)
    if typed == clause.typed and not study.unnamed and (found := pattern("pair_with_a_clock").fullmatch(typed)):
        return (Tell("minutes_and_seconds", {"text": found["clock"]}),)
    if order := pattern("add_these").match(typed.lower()):
        listed = read_data(typed[order.end() :], study, 0)
        return listed if listed and isinstance(listed[-1], AddRows | Choose) else ()
    match read_data(typed, study, context.awaited):
        case (*_, AddValues((_,))) if study.unnamed:
            return (Tell("not_a_name"),)
        case reading:
            return reading
