"""Where a typed formula or filter starts and ends. Whether it is well formed is for its own grammar to say."""

import re
from collections.abc import Iterator

from leastwise_assistant.study import Study
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.offsets import Wording

_PIECE = re.compile(r"`[^`]*`|\"[^\"]*\"|\d+\.\d+|\w+(?:\.\w+)*|[<>!=]=|\*\*|\S")
_OPERATORS = {"+", "-", "−", "*", "**", "/", "^", "×", "·", ":"}
_COMPARISONS = {"=", "==", "!=", "≠", "<", "<=", "≤", ">", ">=", "≥"}

Pieces = list[re.Match[str]]


def _reach(pieces: Pieces, start: int, step: int) -> int:
    """The farthest piece of the expression next to `start`. It ends where two names stand with a space between."""
    opening, closing = "()" if step > 0 else ")("
    last, depth, place = start, 0, start + step
    while 0 <= place < len(pieces):
        piece, previous = pieces[place], pieces[place - step]
        is_joined = previous[0] in _OPERATORS or (step > 0 and previous[0] in ("ln", "log")) or place - step == start
        touches = piece.start() == previous.end() or piece.end() == previous.start()
        if piece[0] == opening and (depth or is_joined or touches):
            depth += 1
        elif piece[0] == closing and depth:
            depth -= 1
        elif not (depth or _goes_on(piece[0], is_joined, touches, step)):
            break
        if not depth and piece[0] not in _OPERATORS:
            last = place
        place += step
    return last


def _goes_on(piece: str, is_joined: bool, touches: bool, step: int) -> bool:
    if piece in _OPERATORS:
        return piece != ":" or (touches and step > 0)
    is_operand = piece[0].isalnum() or piece[0] in '`"_' or (piece == "." and is_joined)
    is_factor = step > 0 and piece in ("x", "ln", "log", "exp", "sin", "cos", "sqrt")
    return is_operand and (is_joined or touches or is_factor)


def _kind(left: str, sign: str, right: Pieces, study: Study) -> str | None:
    labels = {study.variable(place).label.lower() for place in range(len(study.columns))}
    words = {*labels, *(word for label in labels for word in label.split())}
    if sign == "~":
        return "formula" if left and not right[0][0][0].isdigit() else None
    names = [piece[0] for piece in right if any(map(str.isalpha, piece[0]))]
    is_blank = any(piece[0].startswith("__") for piece in right)
    if (
        sign == "="
        and names
        and not is_blank
        and (len(right) > 1 or names[0].endswith("x"))
        and {"y", "ŷ", *words} & _names_in(left)
    ):
        return "formula"
    return "filter" if left.strip("`").lower() in {*labels, "row", "x", "y"} else None


def _names_in(text: str) -> set[str]:
    return {piece.strip("`").lower() for piece in _PIECE.findall(text)}


def _stretches(typed: str, study: Study) -> list[tuple[str, int, int]]:
    """Each one's kind and characters. Filters that are joined by "and" or "or" are one."""
    pieces, found = list(_PIECE.finditer(typed)), list[tuple[str, int, int]]()
    for place, piece in enumerate(pieces):
        if (piece[0] != "~" and piece[0] not in _COMPARISONS) or (found and piece.start() < found[-1][2]):
            continue
        first, last = _reach(pieces, place, -1), _reach(pieces, place, 1)
        start, left = pieces[first].start(), typed[pieces[first].start() : piece.start()].strip()
        runs_on = piece[0] == "=" and any(following[0] == "=" for following in pieces[last + 1 : last + 2])
        if last > place and not runs_on and (kind := _kind(left, piece[0], pieces[place + 1 : last + 1], study)):
            if found and kind == found[-1][0] == "filter" and typed[found[-1][2] : start].strip() in ("and", "or"):
                start = found.pop()[1]
            found.append((kind, start, pieces[last].end()))
    return found


def find_formulas(wording: Wording, study: Study) -> Iterator[Span]:
    for kind, start, end in _stretches(wording.typed, study):
        if words := wording.words_within(start, end):
            yield Span(kind, words.start, words.stop, wording.typed[start:end])
